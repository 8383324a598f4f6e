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
        let body = if self.settles() { self.tick_with_settling() } else { self.tick_alone() };
        quote!(#[inline] #head { let __span = #private::Count::to_raw(__dt); #body })
    }

    fn tick_alone(&self) -> TokenStream {
        let (private, outcome, ignored) = (&self.private, self.outcome_type(), self.ignored());
        let timers = self.timer_phase(|run| {
            let overrun = self.ok(quote!(__outcome));
            let stop = self
                .timers_can_loop()
                .then(|| quote!(if let #outcome::Overrun = __outcome { return #overrun; }));
            quote!(__outcome = #run; #stop)
        });
        let conditions =
            self.conditions().map(|step| quote!(__outcome = #private::merge(__outcome, #step);));
        let work =
            self.work().map(|work| quote!(#work __outcome = #private::merge(__outcome, __worked);));
        let result = self.ok(quote!(__outcome));
        quote!(let mut __outcome = #ignored; #timers #conditions #work #result)
    }

    fn tick_with_settling(&self) -> TokenStream {
        let (begin, settle_first, settle, stop) =
            (self.begin_run(), self.settle_first(), self.settle(), self.stop_if_overrun());
        let timers = self.timer_phase(|run| quote!(#run; #stop));
        let mut conditions =
            self.conditions().map(|step| self.step_and_settle(&step)).unwrap_or_default();
        if self.has_always && self.time_alone_changes_guards() {
            conditions.extend(settle.clone());
        }
        if !conditions.is_empty() {
            conditions.extend(stop);
        }
        let ignored = self.ignored();
        let work = self.work().map(|work| quote!(#work if !::core::matches!(__worked, #ignored) { __run.note(__worked); #settle }));
        let finish = self.ok(self.finish_run());
        quote!(#begin #settle_first #timers #conditions #work #finish)
    }

    /// Whether an `always` can become enabled in a tick in which no rule fires.
    fn time_alone_changes_guards(&self) -> bool {
        self.chart.states.iter().any(|state| state.is_timed)
    }

    fn timer_phase(&self, slow_path: impl FnOnce(TokenStream) -> TokenStream) -> TokenStream {
        let mut pass = self.pass(&quote!(__span));
        if self.has_always {
            pass.extend(quote!(if __span > 0 {
                __run.time_passed();
            }));
        }
        if !self.has_timers() {
            return pass;
        }
        let (may_be_due, slow_path) = (self.may_be_due(), slow_path(self.run_timers()));
        quote!(if #may_be_due { #slow_path } else { #pass })
    }

    fn conditions(&self) -> Option<TokenStream> {
        (!self.rules_for(Cause::When).is_empty()).then(|| self.dispatch(Cause::When))
    }

    /// Runs the `tick` blocks, and leaves in `__worked` whether there were any.
    fn work(&self) -> Option<TokenStream> {
        let working: Vec<_> =
            self.chart.state_ids().filter(|&state| !self.chart[state].tick.is_empty()).collect();
        let (ignored, blocks) =
            (self.ignored(), self.tick_blocks(&Self::whole(&working, &|state| state)));
        (!working.is_empty()).then(|| quote!(let mut __worked = #ignored; #blocks))
    }

    fn tick_blocks(&self, visit: &Visit<StateId>) -> TokenStream {
        let (blocks, handled) = (self.run_hooks(visit.state, HookKind::Tick), self.stepped(false));
        let own = if visit.own.is_empty() {
            blocks
        } else {
            self.unless_done(visit.state, quote!(#blocks __worked = #handled;))
        };
        let inside = self
            .descend(visit.state, visit.inside, &|state| state, |inner| self.tick_blocks(&inner));
        quote!(#own #inside)
    }
}
