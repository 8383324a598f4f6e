//! Picks the rules that an event, `always`, `when` or `done` fires.
//!
//! The code follows the chart: a `match` finds the event, and one inside it the active child, whose
//! rules come before or after its parent's. A rule that fires returns, and one that doesn't falls
//! through, so no rule is copied.

use fsm_core::chart::{Pattern, Rule, RuleId, StateId, Trigger};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::calls::Level;
use super::entering::awaits_done;
use super::groups::Group;
use super::parts::Branch;
use super::walk::Visit;
use super::{Generator, position};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Cause {
    Event,
    Always,
    When,
}

impl Cause {
    pub fn fires(self, rule: &Rule) -> bool {
        matches!(
            (self, &rule.trigger),
            (Self::Event, Trigger::On(_))
                | (Self::Always, Trigger::Always)
                | (Self::When, Trigger::When)
        )
    }
}

impl Generator<'_> {
    pub(super) fn rules_for(&self, cause: Cause) -> Vec<RuleId> {
        self.chart.rule_ids().filter(|&rule| cause.fires(&self.chart[rule])).collect()
    }

    /// The body of a function that takes one step for `cause`, and returns its outcome.
    pub(super) fn dispatch_body(&self, cause: Cause) -> TokenStream {
        let picks = match cause {
            Cause::Event => self.pick_by_event(),
            Cause::Always | Cause::When => self.pick_among(cause, &self.rules_for(cause)),
        };
        let notice = (cause == Cause::Event).then(|| {
            let name = self.event_name();
            quote!(__observer.ignored(|| #name);)
        });
        let ignored = self.ok(self.ignored());
        quote!(#picks #notice #ignored)
    }

    fn pick_by_event(&self) -> TokenStream {
        let arm = |group: &Group| {
            let bare = self.chart[group.rules[0]].pattern().filter(|_| group.is_bare(self.chart));
            let pattern = bare.map_or_else(|| self.any_of(group), |it| self.event_pattern(it));
            let picks = self.pick_among(Cause::Event, &group.rules);
            quote!(#pattern => { #picks })
        };
        let arms: TokenStream = self.event_arms.arms.iter().map(arm).collect();
        let afterwards = self.pick_among(Cause::Event, &self.event_arms.afterwards);
        if arms.is_empty() {
            afterwards
        } else {
            quote!(match __event { #arms _ => {} } #afterwards)
        }
    }

    /// Matches a group's events, whatever their payloads.
    fn any_of(&self, group: &Group) -> TokenStream {
        let variants = group.events.iter().map(|&event| self.any_payload(event));
        quote!(#(#variants)|*)
    }

    fn pick_among(&self, cause: Cause, rules: &[RuleId]) -> TokenStream {
        self.pick_alone(cause, &Self::whole(rules, &|rule| self.chart[rule].source))
    }

    /// Calls the function with that body. An event is taken from `__event`.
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
        let inside = if self.chart[visit.state].is_parallel() {
            self.pick_in_parallel(cause, visit)
        } else {
            let branch = |inner: Visit<RuleId>| Branch {
                state: inner.state,
                rules: inner.own.len() + inner.inside.len(),
                code: self.pick_alone(cause, &inner),
            };
            let inside =
                self.alternatives(visit.state, visit.inside, &|rule| self.chart[rule].source);
            self.choose_branch(inside.into_iter().map(branch).collect(), cause == Cause::Event)
        };
        if cause == Cause::When { quote!(#own #inside) } else { quote!(#inside #own) }
    }

    fn pick_in_parallel(&self, cause: Cause, visit: &Visit<RuleId>) -> TokenStream {
        let (groups, alone) = self.find_groups(visit.state, visit.inside);
        let together = groups.iter().map(|group| {
            let step = self.fire_together(cause, visit.state, &group.rules);
            if group.events.is_empty() || self.event_arms.has_matched(group.rules[0]) {
                return quote!({ #step });
            }
            let events = self.any_of(group);
            quote!(if let #events = __event { #step })
        });
        let regions = self.children_with(visit.state, &alone, &|rule| self.chart[rule].source);
        together.chain(regions.iter().map(|region| self.pick_alone(cause, region))).collect()
    }

    /// Splits the rules inside a parallel state into groups that share events and span several
    /// regions, and the rest, which can only fire alone.
    fn find_groups(&self, parallel: StateId, rules: &[RuleId]) -> (Vec<Group>, Vec<RuleId>) {
        let spans_regions = |group: &Group| {
            self.children_with(parallel, &group.rules, &|rule| self.chart[rule].source).len() > 1
        };
        let (together, alone): (Vec<_>, Vec<_>) =
            Group::split(self.chart, rules).into_iter().partition(spans_regions);
        let mut alone: Vec<_> = alone.into_iter().flat_map(|group| group.rules).collect();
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

    /// What is left to match of a rule's pattern.
    fn open_pattern(&self, rule: RuleId) -> Option<&Pattern> {
        self.chart[rule].pattern().filter(|_| !self.event_arms.has_matched(rule))
    }

    pub(super) fn event_arm(&self, rule: RuleId, body: &TokenStream) -> TokenStream {
        let pattern =
            self.open_pattern(rule).map_or_else(|| quote!(()), |it| self.event_pattern(it));
        match self.condition_of(rule) {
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
            (self.lints_of(chart[first].source), self.open_pattern(first).is_some());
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
        // A region's code has its parent's after it, which rustc would call unreachable.
        let is_region = chart[chart[first].source].parent.is_some_and(|it| chart[it].is_parallel());
        let branches = rules.iter().map(|&rule| {
            let body = body(rule);
            match self.condition_of(rule) {
                Some(guard) => quote!(if #guard { #body }),
                None if is_region || rules.last() != Some(&rule) => quote!(if true { #body }),
                None if rule == first => body,
                None => quote!({ #body }),
            }
        });
        quote!(#(#branches)else*)
    }

    /// Whether all of a `when`'s or `always`'s targets are active already.
    pub(super) fn holds(&self, rule: RuleId) -> Option<TokenStream> {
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
