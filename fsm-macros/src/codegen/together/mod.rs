//! The step in which several regions may each fire a rule.
//!
//! Each lane picks into a variable of its own, and each phase of the step is a `match` on each pick.
//! So the code grows with the sum of the regions, not their product.

mod bindings;

use std::collections::{BTreeMap, BTreeSet};

use fsm_core::chart::{RuleId, StateId};
use fsm_core::plan::TransitionId;
use proc_macro2::{Span, TokenStream};
use quote::{format_ident, quote};
use syn::Lifetime;

use super::dispatch::Cause;
use super::transition::Phases;
use super::walk::Visit;
use super::{Generator, any, none, number, some};

struct Together<'g, 'a> {
    generator: &'g Generator<'a>,
    cause: Cause,
    rules: &'g [RuleId],
    /// The transitions that each lane may pick.
    lanes: BTreeMap<usize, Vec<TransitionId>>,
}

impl Generator<'_> {
    /// Lets the regions of `parallel` pick among `rules`, and returns if any did.
    pub(super) fn fire_together(
        &self,
        cause: Cause,
        parallel: StateId,
        rules: &[RuleId],
    ) -> TokenStream {
        let mut lanes: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for &rule in rules {
            lanes
                .entry(self.chart[self.chart[rule].source].lane)
                .or_default()
                .extend(self.plan.transitions_of(rule));
        }
        let together = Together { generator: self, cause, rules, lanes };
        let (variables, private) =
            (together.lanes.keys().map(|&lane| self.pick_variable(lane)), &self.private);
        let (carriers, picks) =
            (self.let_carriers(rules), together.pick_in_regions(parallel, rules));
        let (has_picked, step) = (together.has_picked(rules), together.step());
        quote!(#(let mut #variables = #private::NOT_PICKED;)* #carriers #picks if #has_picked { #step })
    }
}

impl Together<'_, '_> {
    fn source(&self, rule: RuleId) -> StateId {
        self.generator.chart[rule].source
    }

    fn label(&self, state: StateId) -> Lifetime {
        Lifetime::new(&format!("'__region_{}", self.generator.chart[state].lane), Span::call_site())
    }

    fn has_picked(&self, rules: &[RuleId]) -> TokenStream {
        let (generator, private) = (self.generator, &self.generator.private);
        let lanes: BTreeSet<_> =
            rules.iter().map(|&rule| generator.chart[self.source(rule)].lane).collect();
        any(lanes
            .into_iter()
            .map(|lane| generator.pick_variable(lane))
            .map(|pick| quote!(#pick != #private::NOT_PICKED)))
    }

    fn pick_in_regions(&self, parallel: StateId, rules: &[RuleId]) -> TokenStream {
        self.generator.descend(parallel, rules, &|rule| self.source(rule), |region| {
            let (label, picks) = (self.label(region.state), self.pick(&region));
            quote!(#label: { #picks })
        })
    }

    fn pick(&self, visit: &Visit<RuleId>) -> TokenStream {
        let (generator, label) = (self.generator, self.label(visit.state));
        let own = generator.first_enabled(
            visit.own,
            |rule| self.choose(rule),
            |rule, body| self.peeking_arm(rule, body),
        );
        let inside = if generator.chart[visit.state].is_parallel() && !visit.inside.is_empty() {
            let (picks, has_picked) =
                (self.pick_in_regions(visit.state, visit.inside), self.has_picked(visit.inside));
            quote!(#picks if #has_picked { break #label; })
        } else {
            generator.descend(visit.state, visit.inside, &|rule| self.source(rule), |inner| {
                self.pick(&inner)
            })
        };
        if self.cause == Cause::When { quote!(#own #inside) } else { quote!(#inside #own) }
    }

    /// Records that a rule is its lane's pick.
    fn choose(&self, rule: RuleId) -> TokenStream {
        let (generator, source) = (self.generator, self.source(rule));
        let (pick, label) =
            (generator.pick_variable(generator.chart[source].lane), self.label(source));
        let first =
            generator.plan.transitions_of(rule).next().map(|transition| number(transition.0));
        let Some(draw) = generator.draw(rule) else { return quote!(#pick = #first; break #label;) };
        let (carrier, bindings) =
            (Generator::let_carrier(rule), generator.let_bindings(&generator.chart[rule]));
        let unpack = generator.unpack(&carrier, &bindings);
        let repack = unpack
            .as_ref()
            .map(|_| super::user_code::pack(&bindings))
            .map(|packed| quote!(#carrier = #packed;));
        quote!(#unpack #pick = (#draw as ::core::primitive::u32).wrapping_add(#first); #repack break #label;)
    }

    /// A `match` on one lane's pick; nothing if no transition has code for this phase.
    fn on_pick(&self, lane: usize, code: impl Fn(TransitionId) -> TokenStream) -> TokenStream {
        let arm = |&transition: &TransitionId| {
            let (index, code) = (number(transition.0), code(transition));
            (!code.is_empty()).then(|| quote!(#index => { #code }))
        };
        self.match_pick(lane, self.lanes[&lane].iter().filter_map(arm).collect())
    }

    fn match_pick(&self, lane: usize, arms: TokenStream) -> TokenStream {
        let pick = self.generator.pick_variable(lane);
        if arms.is_empty() { arms } else { quote!(match #pick { #arms _ => {} }) }
    }

    fn in_order(&self, code: impl Fn(TransitionId) -> TokenStream) -> TokenStream {
        self.lanes.keys().map(|&lane| self.on_pick(lane, &code)).collect()
    }

    fn is_picked(&self, transitions: impl IntoIterator<Item = TransitionId>) -> TokenStream {
        let generator = self.generator;
        any(transitions.into_iter().map(|transition| {
            let lane = generator.chart[self.source(generator.plan[transition].rule)].lane;
            let (pick, index) = (generator.pick_variable(lane), number(transition.0));
            quote!(#pick == #index)
        }))
    }

    fn transitions(&self) -> impl Iterator<Item = TransitionId> + Clone {
        self.lanes.values().flatten().copied()
    }

    fn step(&self) -> TokenStream {
        let generator = self.generator;
        let phases: BTreeMap<_, _> = self
            .transitions()
            .map(|transition| (transition, generator.phases(transition)))
            .collect();
        let (conflicts, bind, actions) = (self.drop_conflicts(), self.bind_event(), self.actions());
        let exits = self
            .lanes
            .keys()
            .rev()
            .map(|&lane| self.on_pick(lane, |transition| generator.exits_of(transition)));
        let (change, entries, outcome) =
            (self.prepare_and_write(&phases), self.entries(&phases), generator.ok(self.outcome()));
        quote!(#conflicts #bind #(#exits)* #actions #change #entries return #outcome;)
    }

    /// Drops each pick that would leave a state that an earlier one leaves.
    ///
    /// What a transition leaves is a range of states in written order, and the picks come in that
    /// order too. So it is enough to know where the last kept range ends.
    fn drop_conflicts(&self) -> TokenStream {
        let (generator, private) = (self.generator, &self.generator.private);
        let domain_of = |transition: TransitionId| {
            generator.plan[transition].change.as_ref().map(|change| change.domain)
        };
        let reaches_other_lane = |transition: TransitionId| {
            let lane = generator.chart[self.source(generator.plan[transition].rule)].lane;
            let has_other = |domain: StateId| {
                self.rules.iter().map(|&rule| self.source(rule)).any(|it| {
                    generator.chart[it].lane != lane && generator.chart.contains(domain, it)
                })
            };
            domain_of(transition).is_some_and(has_other)
        };
        if !self.transitions().any(reaches_other_lane) {
            return TokenStream::new();
        }
        let claims = self.in_order(|transition| {
            let Some(domain) = domain_of(transition) else { return TokenStream::new() };
            let pick = generator.pick_variable(generator.chart[self.source(generator.plan[transition].rule)].lane);
            let (start, end) = (number(domain.0 + 1), number(generator.chart[domain].end.0));
            quote!(if __left_up_to <= #start { __left_up_to = #end } else { #pick = #private::NOT_PICKED })
        });
        quote!(let mut __left_up_to = 0_u32; #claims)
    }

    fn actions(&self) -> TokenStream {
        let generator = self.generator;
        let arm = |id: RuleId| {
            let rule = &generator.chart[id];
            let ((unpack, pass_on), action) = (
                self.around_action(id),
                rule.action.as_ref().map(|code| generator.action(code, rule)),
            );
            let (picks, outer_lints, lints) = (
                generator.plan.transitions_of(id).map(|transition| number(transition.0)),
                generator.lints_of(rule.source),
                &rule.attributes.rust_lints,
            );
            (action.is_some() || pass_on.is_some())
                .then(|| quote!(#outer_lints #lints #(#picks)|* => { #unpack #action #pass_on }))
        };
        let lane = |(&lane, transitions): (&usize, &Vec<TransitionId>)| {
            let transitions = transitions.iter().map(|&it| &generator.plan[it]);
            let arms = transitions.filter(|it| it.arm == 0).filter_map(|it| arm(it.rule));
            self.match_pick(lane, arms.collect())
        };
        let (carriers, actions) = (self.argument_carriers(), self.lanes.iter().map(lane));
        quote!(#carriers #(#actions)*)
    }

    fn prepare_and_write(&self, phases: &BTreeMap<TransitionId, Phases>) -> TokenStream {
        let generator = self.generator;
        let carrier = |transition: TransitionId| {
            (!phases[&transition].variables.is_empty())
                .then(|| format_ident!("__ready_{}", transition.0))
        };
        let packed = |transition: TransitionId| {
            let variables = &phases[&transition].variables;
            some(quote!((#(#variables,)*)))
        };
        let prepare = self.in_order(|transition| {
            let (code, rule) = (&phases[&transition].prepare, generator.plan[transition].rule);
            let (unpack, packed) =
                (self.before_arguments(rule).filter(|_| !code.is_empty()), packed(transition));
            let keep = carrier(transition).map(|carrier| quote!(#carrier = #packed;));
            let (outer_lints, lints) = (
                generator.lints_of(self.source(rule)),
                &generator.chart[rule].attributes.rust_lints,
            );
            if code.is_empty() {
                quote!()
            } else {
                quote!(#outer_lints #lints { #unpack #code #keep };)
            }
        });
        let write = self.in_order(|transition| {
            let (write, packed, impossible) =
                (&phases[&transition].write, packed(transition), generator.impossible());
            let take = carrier(transition)
                .map(|carrier| quote!(let #packed = #carrier else { #impossible };));
            quote!(#take #write)
        });
        let (take_drafts, write_drafts) =
            Generator::drafts(&phases.values().flat_map(|it| it.drafts.iter().copied()).collect());
        let (carriers, none) = (self.transitions().filter_map(carrier), none());
        let (old, picks) = (
            phases.values().filter_map(|it| it.old.as_ref()),
            self.lanes.keys().map(|&lane| generator.pick_variable(lane)),
        );
        quote! {
            #take_drafts
            #(let mut #carriers = #none;)*
            #prepare
            {
                #(let #old;)*
                #write_drafts
                #write
                __observer.fired_together(self, &[#(#picks),*]);
            }
        }
    }

    /// A parallel state's `done` is queued after the last entry inside it.
    fn entries(&self, phases: &BTreeMap<TransitionId, Phases>) -> TokenStream {
        let (generator, chart) = (self.generator, self.generator.chart);
        let mut finishers: BTreeMap<StateId, Vec<TransitionId>> = BTreeMap::new();
        for transition in self.transitions() {
            for parallel in generator.plan[transition]
                .change
                .iter()
                .flat_map(|change| generator.may_finish(change))
            {
                finishers.entry(parallel).or_default().push(transition);
            }
        }
        let last_lane_in = |parallel: StateId| {
            self.lanes.keys().rev().copied().find(|&lane| chart.lanes[lane] < chart[parallel].end)
        };
        let lane = |&lane: &usize| {
            let done = finishers
                .iter()
                .rev()
                .filter(|(parallel, _)| last_lane_in(**parallel) == Some(lane))
                .map(|(&parallel, transitions)| {
                    let (is_picked, done) = (
                        self.is_picked(transitions.iter().copied()),
                        generator.queue_done(parallel),
                    );
                    quote!(if #is_picked { #done })
                });
            let entries = self.on_pick(lane, |transition| phases[&transition].entries.clone());
            quote!(#entries #(#done)*)
        };
        self.lanes.keys().map(lane).collect()
    }

    fn outcome(&self) -> TokenStream {
        let generator = self.generator;
        let (changing, staying): (Vec<_>, Vec<_>) =
            self.transitions().partition(|&transition| generator.plan[transition].change.is_some());
        if changing.is_empty() || staying.is_empty() {
            return generator.stepped(staying.is_empty());
        }
        let (has_changed, transitioned, handled) =
            (self.is_picked(changing), generator.stepped(true), generator.stepped(false));
        quote!(if #has_changed { #transitioned } else { #handled })
    }
}
