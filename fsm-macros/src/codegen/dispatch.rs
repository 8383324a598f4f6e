//! Picks the rules that an event, `always`, `when` or `done` fires.
//!
//! The code follows the chart: a `match` finds the active child, whose rules come before or after
//! its parent's. A rule that fires returns, and one that doesn't falls through, so no rule is copied.

use std::collections::BTreeMap;

use fsm_core::chart::{EventId, RuleId, StateId, Trigger};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::calls::Level;
use super::entering::awaits_done;
use super::walk::Visit;
use super::{Generator, position};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Cause {
    Event,
    Always,
    When,
}

impl Generator<'_> {
    pub(super) fn rules_for(&self, cause: Cause) -> Vec<RuleId> {
        let is_caused = |&rule: &RuleId| {
            matches!(
                (cause, &self.chart[rule].trigger),
                (Cause::Event, Trigger::On(_))
                    | (Cause::Always, Trigger::Always)
                    | (Cause::When, Trigger::When)
            )
        };
        self.chart.rule_ids().filter(is_caused).collect()
    }

    /// The body of a function that takes one step for `cause`, and returns its outcome.
    pub(super) fn dispatch_body(&self, cause: Cause) -> TokenStream {
        let rules = self.rules_for(cause);
        let picks = self.pick_alone(cause, &Self::whole(&rules, &|rule| self.chart[rule].source));
        let notice = (cause == Cause::Event).then(|| {
            let name = self.event_name();
            quote!(__observer.ignored(|| #name);)
        });
        let ignored = self.ok(self.ignored());
        quote!(#picks #notice #ignored)
    }

    /// Calls that function. An event is taken from `__event`.
    pub(super) fn dispatch(&self, cause: Cause) -> TokenStream {
        let (name, event) = match cause {
            Cause::Event => ("__on_event", Some(self.event_type())),
            Cause::Always => ("__on_always", None),
            Cause::When => ("__on_when", None),
        };
        let function = self.shared(name, |name| {
            let own = event.as_ref().map(|ty| quote!(mut __event: #ty,)).unwrap_or_default();
            self.step_method(name, &own, &self.dispatch_body(cause))
        });
        self.call(&function, &event.map(|_| quote!(__event,)).unwrap_or_default(), Level::Step)
    }

    pub(super) fn step_method(
        &self,
        name: &Ident,
        own: &TokenStream,
        body: &TokenStream,
    ) -> TokenStream {
        let head = self.method(name, own, Level::Step, &self.outcome_type());
        quote!(#[inline] #head { #body })
    }

    /// Handles the `done` of the state at the position `__finished`.
    pub(super) fn dispatch_done(&self) -> TokenStream {
        let chart = self.chart;
        let arm = |state: StateId| {
            let rules: Vec<_> = chart[state]
                .rules
                .iter()
                .copied()
                .filter(|&rule| matches!(chart[rule].trigger, Trigger::Done))
                .collect();
            let (position, is_finished, rules) =
                (position(state), self.is_finished(state), self.fire_first(&rules));
            quote!(#position if #is_finished => { #rules })
        };
        let (arms, ignored) = (
            chart.state_ids().filter(|&state| awaits_done(chart, state)).map(arm),
            self.ok(self.ignored()),
        );
        let body = quote!(match __finished { #(#arms)* _ => {} } #ignored);
        let function = self.shared("__on_done", |name| {
            self.step_method(name, &quote!(__finished: ::core::primitive::u16,), &body)
        });
        self.call(&function, &quote!(__finished,), Level::Step)
    }

    fn pick_alone(&self, cause: Cause, visit: &Visit<RuleId>) -> TokenStream {
        let own = self.unless_done(visit.state, self.fire_first(visit.own));
        let mut inside = TokenStream::new();
        let mut alone = visit.inside.to_vec();
        if self.chart[visit.state].is_parallel() {
            let groups;
            (groups, alone) = self.find_groups(visit.state, visit.inside);
            inside.extend(groups.iter().map(|group| self.fire_together(cause, visit.state, group)));
        }
        inside.extend(self.descend(
            visit.state,
            &alone,
            &|rule| self.chart[rule].source,
            |inner| self.pick_alone(cause, &inner),
        ));
        if cause == Cause::When { quote!(#own #inside) } else { quote!(#inside #own) }
    }

    /// Splits the rules inside a parallel state into groups that share events and span several
    /// regions, and the rest, which can only fire alone.
    fn find_groups(&self, parallel: StateId, rules: &[RuleId]) -> (Vec<Vec<RuleId>>, Vec<RuleId>) {
        let chart = self.chart;
        let variants: Option<Vec<Vec<EventId>>> =
            rules.iter().map(|&rule| chart[rule].pattern()?.variants()).collect();
        let mut groups: BTreeMap<usize, Vec<RuleId>> = BTreeMap::new();
        let mut links = Links((0..chart.events.len()).collect());
        for pair in variants.iter().flatten().flat_map(|events| events.windows(2)) {
            links.join(pair[0].0, pair[1].0);
        }
        for (index, &rule) in rules.iter().enumerate() {
            let first = variants.as_ref().and_then(|variants| variants[index].first());
            groups.entry(first.map_or(0, |event| links.leader(event.0))).or_default().push(rule);
        }
        let spans_regions = |group: &Vec<RuleId>| {
            self.children_with(parallel, group, &|rule| chart[rule].source).len() > 1
        };
        let (together, alone): (Vec<_>, Vec<_>) = groups.into_values().partition(spans_regions);
        let mut alone = alone.concat();
        alone.sort();
        (together, alone)
    }

    /// Fires the first of one state's rules that is enabled.
    pub(super) fn fire_first(&self, rules: &[RuleId]) -> TokenStream {
        let (carriers, rules) = (
            self.let_carriers(rules),
            self.first_enabled(
                rules,
                |rule| self.fire(rule),
                |rule, body| self.event_arm(rule, body),
            ),
        );
        quote!(#carriers #rules)
    }

    pub(super) fn event_arm(&self, rule: RuleId, body: &TokenStream) -> TokenStream {
        let pattern = self.chart[rule]
            .pattern()
            .map_or_else(|| quote!(()), |pattern| self.event_pattern(pattern));
        match self.guard(rule) {
            Some(guard) => quote!(#pattern if #guard => { #body }),
            None => quote!(#pattern => { #body }),
        }
    }

    /// Runs `body` for the first of one state's rules that is enabled, unless that rule holds.
    pub(super) fn first_enabled(
        &self,
        rules: &[RuleId],
        body: impl Fn(RuleId) -> TokenStream,
        arm: impl Fn(RuleId, &TokenStream) -> TokenStream,
    ) -> TokenStream {
        let chart = self.chart;
        let Some(&first) = rules.first() else { return TokenStream::new() };
        let body = |rule| match self.holds(rule) {
            Some(holds) => {
                let body = body(rule);
                quote!(if !(#holds) { #body })
            }
            None => body(rule),
        };
        let (outer_lints, is_event) =
            (self.lints_of(chart[first].source), chart[first].pattern().is_some());
        // Lint levels can go on an arm, and not on an `else if`.
        if is_event
            || !outer_lints.is_empty()
            || rules.iter().any(|&rule| !chart[rule].attributes.rust_lints.is_empty())
        {
            let arms = rules.iter().map(|&rule| {
                let (lints, arm) = (&chart[rule].attributes.rust_lints, arm(rule, &body(rule)));
                quote!(#outer_lints #lints #arm)
            });
            let scrutinee = if is_event { quote!(__event) } else { quote!(()) };
            return quote!(match #scrutinee { #(#arms)* _ => {} });
        }
        let branches = rules.iter().map(|&rule| {
            let (guard, body) = (self.guard(rule).unwrap_or_else(|| quote!(true)), body(rule));
            quote!(if #guard { #body })
        });
        quote!(#(#branches)else*)
    }

    /// Whether all of a `when`'s or `always`'s targets are active already.
    fn holds(&self, rule: RuleId) -> Option<TokenStream> {
        let targets =
            self.plan[self.plan.transitions_of(rule).next()?].change.as_ref()?.holds_in.as_ref()?;
        let (chart, source) = (self.chart, self.chart[rule].source);
        let excludes_source = |&target: &StateId| {
            !chart.contains(target, source)
                && !chart.contains(source, target)
                && !chart.are_orthogonal(source, target)
        };
        if targets.iter().any(excludes_source) {
            return None;
        }
        let tests = targets.iter().map(|&target| self.is_any_active([target]));
        Some(quote!(#(#tests)&&*))
    }

    pub(super) fn pick_variable(&self, lane: usize) -> Ident {
        format_ident!("__pick_{}", self.stem(self.chart.lanes[lane]))
    }
}

/// Which events are tied together by patterns that match several of them.
struct Links(Vec<usize>);

impl Links {
    fn leader(&mut self, mut event: usize) -> usize {
        while self.0[event] != event {
            self.0[event] = self.0[self.0[event]];
            event = self.0[event];
        }
        event
    }

    fn join(&mut self, a: usize, b: usize) {
        let (a, b) = (self.leader(a), self.leader(b));
        self.0[a] = b;
    }
}
