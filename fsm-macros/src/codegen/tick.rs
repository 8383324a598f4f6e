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
        let (begin, time_passes, work) = (self.begin_call(), self.let_time_pass(), self.work());
        let conditions = (self.has_conditions() && !self.foresees_conditions())
            .then(|| self.step_and_settle(&self.dispatch(Cause::When), self.stop_if_overrun()));
        // An `always` can become enabled in a tick in which no rule fires.
        let aged = self.chart.states.iter().any(|it| it.is_timed).then(|| self.settle_first());
        let outcome = self.ok(self.final_score());
        quote! {
            #[inline]
            #head {
                #begin
                let __span = #private::Count::to_raw(__dt);
                #time_passes
                #conditions
                #aged
                #work
                #outcome
            }
        }
    }

    fn has_conditions(&self) -> bool {
        self.chart.rules.iter().any(|rule| Cause::When.fires(rule))
    }

    /// The first settling, the timers, and the conditions if they are foreseen.
    fn let_time_pass(&self) -> TokenStream {
        let aging = self.age(&quote!(__span));
        if !self.has_always && !self.has_timers() {
            return aging;
        }
        let function = self.shared("__pass_eventfully", |name| {
            let (raw, stop) = (self.raw_time(), self.return_score_if_overrun());
            let settle = self.settle().filter(|_| self.has_always).map(|it| quote!(#it #stop));
            let (rewind, timers) = (self.rewind(), self.run_timers());
            let conditions = (self.has_conditions() && self.foresees_conditions())
                .then(|| self.step_and_settle(&self.dispatch(Cause::When), None));
            let body = quote!(#rewind #settle #timers #conditions);
            let method = self.scoring_method(name, &quote!(mut __span: #raw,), &body);
            quote!(#[cold] #method)
        });
        let (is_quiet, fire, stop) = (
            self.pass_quietly(),
            self.call_with_score(&function, &quote!(__span,)),
            self.stop_if_overrun(),
        );
        quote!(if #is_quiet { #aging } else { #fire #stop })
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
