//! Keeps the score of a call: a plain outcome, or a `Run` in a machine that could overrun.

use fsm_core::chart::{Chart, Delay, RuleId, StateId, Trigger};
use fsm_core::plan::{Interior, Plan};
use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::Generator;
use super::calls::Level;

/// With no more `always` rules and timers than this, and no loop, a call stays far below the limit
/// of steps with no time passing.
const FEW: usize = 24;

/// Whether `always` rules or timers might fire without end. It errs toward yes.
pub fn may_loop(chart: &Chart, plan: &Plan, timer_places: usize) -> bool {
    let may_be_zero = chart
        .rules
        .iter()
        .filter_map(|rule| rule.timer())
        .any(|timer| !matches!(timer.delay, Delay::Literal { count: 1.., .. }));
    let mut always: Vec<_> =
        chart.rule_ids().filter(|&rule| matches!(chart[rule].trigger, Trigger::Always)).collect();
    if may_be_zero || always.len() > FEW || (timer_places + 2) * (always.len() + 1) > FEW * FEW {
        return true;
    }
    let can_follow = |first: RuleId, next: RuleId| {
        plan.transitions_of(first).any(|transition| {
            let state = chart[next].source;
            plan[transition].change.as_ref().is_none_or(|change| {
                may_be_active(chart, plan, state, change.domain, &change.entered)
            })
        })
    };
    // Rules that nothing can follow are struck off, until only loops and their approaches are left.
    while let Some(last) =
        always.iter().position(|&rule| !always.iter().any(|&next| can_follow(rule, next)))
    {
        always.swap_remove(last);
    }
    !always.is_empty()
}

/// Whether the rules of `state` may apply once `entered` has been entered inside `outer`.
fn may_be_active(
    chart: &Chart,
    plan: &Plan,
    state: StateId,
    outer: StateId,
    entered: &Interior,
) -> bool {
    match entered {
        Interior::Default => may_be_active(chart, plan, state, outer, plan.default_of(outer)),
        Interior::History(_) => true,
        Interior::Children(entries) => {
            let ends =
                outer == StateId::ROOT && entries.iter().all(|it| chart[it.state].is_final());
            if state == outer || !chart.contains(outer, state) {
                return !ends;
            }
            let around = entries.iter().find(|entry| chart.contains(entry.state, state));
            around.is_some_and(|it| may_be_active(chart, plan, state, it.state, &it.inside))
        }
    }
}

impl Generator<'_> {
    fn score_type(&self) -> TokenStream {
        let private = &self.private;
        if self.can_overrun { quote!(#private::Run) } else { self.outcome_type() }
    }

    /// Declares the score of a call, and its queue.
    pub(super) fn begin_call(&self) -> TokenStream {
        let private = &self.private;
        let queue = self.has_queue.then(|| {
            // Spelled out, since a `tick` with nothing to do never uses it.
            let ty = self.queue_type(&self.event_type_for("'_"));
            quote!(let __queue: &mut #ty = &mut #private::Queue::new();)
        });
        let nothing = if self.can_overrun { quote!(#private::Run::NEW) } else { self.ignored() };
        quote!(#queue let mut __score = #nothing;)
    }

    /// A method for the rare parts of a call. The score goes by value, so that the common parts can
    /// keep it in registers.
    pub(super) fn scoring_method(
        &self,
        name: &Ident,
        own: &TokenStream,
        body: &TokenStream,
    ) -> TokenStream {
        let ty = self.score_type();
        let head = self.method(name, &quote!(#own mut __score: #ty,), Level::Step, &ty);
        let score = self.ok(quote!(__score));
        quote!(#head { #body #score })
    }

    pub(super) fn call_with_score(&self, name: &Ident, own: &TokenStream) -> TokenStream {
        let call = self.call(name, &quote!(#own __score,), Level::Step);
        quote!(__score = #call;)
    }

    /// Takes in the outcome of a step or of a due timer.
    pub(super) fn count(&self, outcome: &TokenStream) -> TokenStream {
        if self.can_overrun { quote!(__score.count(#outcome);) } else { self.note(outcome) }
    }

    /// Takes in an outcome that is not a step's.
    pub(super) fn note(&self, outcome: &TokenStream) -> TokenStream {
        let private = &self.private;
        if self.can_overrun {
            quote!(__score.note(#outcome);)
        } else {
            quote!(__score = #private::merge(__score, #outcome);)
        }
    }

    pub(super) fn note_time(&self, span: &TokenStream) -> Option<TokenStream> {
        self.can_overrun.then(|| quote!(if #span > 0 { __score.time_passed(); }))
    }

    /// The call's outcome.
    pub(super) fn final_score(&self) -> TokenStream {
        if self.can_overrun { quote!(__score.outcome()) } else { quote!(__score) }
    }

    pub(super) fn if_overrun(&self, code: &TokenStream) -> Option<TokenStream> {
        self.can_overrun.then(|| quote!(if __score.is_stopped() { #code }))
    }

    /// Reports an overrun, and comes to its outcome.
    pub(super) fn overrun(&self) -> TokenStream {
        quote!(__score.overrun(self, __observer, ::core::cfg!(debug_assertions)))
    }

    /// Returns from a scoring method that has overrun.
    pub(super) fn return_score_if_overrun(&self) -> Option<TokenStream> {
        let score = self.ok(quote!(__score));
        self.if_overrun(&quote!(return #score;))
    }

    /// Returns from a `step` or `tick` that has overrun.
    pub(super) fn stop_if_overrun(&self) -> Option<TokenStream> {
        let overrun = self.ok(self.overrun());
        self.if_overrun(&quote!(return #overrun;))
    }
}
