//! `tick`: timers, then conditions, then work.

use fsm_core::chart::StateId;
use proc_macro2::TokenStream;
use quote::quote;

use super::Generator;
use super::dispatch::Cause;
use super::hooks::HookKind;
use super::walk::Visit;

impl Generator<'_> {
    pub(super) fn tick_function(&self) -> TokenStream {
        let (time, private) = (self.time_type(), &self.private);
        let head =
            self.call_method("__tick", &quote!(&mut self, __dt: #time,), &self.outcome_type());
        let (begin, settle_first) = (self.begin_call(), self.settle_first());
        let (timers, conditions, work) = (self.timer_phase(), self.conditions(), self.work());
        // An `always` can become enabled in a tick in which no rule fires.
        let aged = self.chart.states.iter().any(|state| state.is_timed).then_some(&settle_first);
        let outcome = self.ok(self.final_score());
        quote! {
            #[inline]
            #head {
                #begin
                #settle_first
                let __span = #private::Count::to_raw(__dt);
                #timers
                #conditions
                #aged
                #work
                #outcome
            }
        }
    }

    fn conditions(&self) -> Option<TokenStream> {
        (!self.rules_for(Cause::When).is_empty())
            .then(|| self.step_and_settle(&self.dispatch(Cause::When)))
    }

    /// Runs the `tick` blocks, and settles if there were any.
    fn work(&self) -> Option<TokenStream> {
        let working: Vec<_> =
            self.chart.state_ids().filter(|&state| !self.chart[state].tick.is_empty()).collect();
        let (blocks, note, settle) = (
            self.tick_blocks(&Self::whole(&working, &|state| state), false),
            self.note(&self.stepped(false)),
            self.settle_if_needed(),
        );
        (!working.is_empty()).then(
            || quote!(let mut __has_worked = false; #blocks if __has_worked { #note #settle }),
        )
    }

    fn tick_blocks(&self, visit: &Visit<StateId>, has_worked: bool) -> TokenStream {
        let mut own = self.run_hooks(visit.state, HookKind::Tick);
        let works = !visit.own.is_empty();
        own.extend((works && !has_worked).then(|| quote!(__has_worked = true;)));
        let inside = self.descend(visit.state, visit.inside, &|state| state, |inner| {
            self.tick_blocks(&inner, has_worked || works)
        });
        let own = self.unless_done(visit.state, own);
        quote!(#own #inside)
    }
}
