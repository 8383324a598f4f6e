//! `step`, and the settling that follows each step.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::dispatch::Cause;
use super::entering::awaits_done;
use super::{Generator, any, some};

impl Generator<'_> {
    /// The head of the private twin of a public call, which takes any audience.
    pub(super) fn call_method(
        &self,
        name: &str,
        own: &TokenStream,
        returns: &TokenStream,
    ) -> TokenStream {
        let (name, private, asyncness) = (format_ident!("{name}"), &self.private, self.asyncness());
        let (context, returns) = (self.context_parameter(None), self.returns(returns));
        quote!(#asyncness fn #name(#own #context __observer: &mut impl #private::Audience<Self>) #returns)
    }

    pub(super) fn step_function(&self) -> TokenStream {
        if self.events.is_none() {
            return TokenStream::new();
        }
        let event = self.event_type_for("'_");
        let head = self.call_method(
            "__step",
            &quote!(&mut self, mut __event: #event,),
            &self.outcome_type(),
        );
        if !self.settles() {
            let body = self.dispatch_body(Cause::Event);
            return quote!(#[inline] #head { #body });
        }
        let (begin, settle_first) = (self.begin_call(), self.settle_first());
        let (step, outcome) = (
            self.step_and_settle(&self.dispatch(Cause::Event), self.stop_if_overrun()),
            self.ok(self.final_score()),
        );
        quote!(#[inline] #head { #begin #settle_first #step #outcome })
    }

    /// Takes a step, and settles if it did anything. `stop` deals with an overrun.
    pub(super) fn step_and_settle(
        &self,
        step: &TokenStream,
        stop: Option<TokenStream>,
    ) -> TokenStream {
        if !self.settles() && !self.can_overrun {
            return self.count(step);
        }
        let (ignored, count) = (self.ignored(), self.count(&quote!(__outcome)));
        let settle = self.settle();
        quote!(match #step { #ignored => {} __outcome => { #count #settle #stop } })
    }

    /// Settles after a step, which is likely to have given it something to do.
    pub(super) fn settle(&self) -> Option<TokenStream> {
        let call = self.call_with_score(&format_ident!("__settle"), &quote!());
        // With `always` rules there is no quick way to tell.
        let condition = (!self.has_always).then(|| quote!(if __queue.is_waiting()));
        self.settles().then(|| match condition {
            Some(condition) => quote!(#condition { #call }),
            None => call,
        })
    }

    /// The settling at the start of a call, since the context may have changed.
    pub(super) fn settle_first(&self) -> Option<TokenStream> {
        self.has_always.then(|| self.settle_if(&self.is_unsettled()))
    }

    pub(super) fn settle_if_needed(&self) -> Option<TokenStream> {
        let queued = self.has_queue.then(|| quote!(__queue.is_waiting()));
        let enabled = self.has_always.then(|| self.is_unsettled());
        self.settles().then(|| self.settle_if(&any(queued.into_iter().chain(enabled))))
    }

    fn is_unsettled(&self) -> TokenStream {
        let is_settled = self.is_settled();
        quote!(!#is_settled)
    }

    fn settle_if(&self, condition: &TokenStream) -> TokenStream {
        let (call, stop) =
            (self.call_with_score(&format_ident!("__settle"), &quote!()), self.stop_if_overrun());
        quote!(if #condition { #call #stop })
    }

    pub(super) fn settle_function(&self) -> TokenStream {
        if !self.settles() {
            return TokenStream::new();
        }
        let (chart, private, ignored) = (self.chart, &self.private, self.ignored());
        let raises = chart.actions().any(|code| !code.raises.is_empty());
        let overflow = raises.then(|| {
            quote!(if __queue.overflowed() {
                __score.queue_overflowed();
            })
        });
        let stop = self.if_overrun(&quote!(break;));
        let is_done = chart.endings().next().filter(|_| self.has_queue);
        let is_done = is_done.map(|_| {
            quote!(if self.is_done() {
                break;
            })
        });
        let event = raises
            .then(|| (some(quote!(#private::Queued::Event(__event))), self.dispatch(Cause::Event)));
        let awaits_done = chart.state_ids().any(|state| awaits_done(chart, state));
        let done = awaits_done
            .then(|| (some(quote!(#private::Queued::Done(__finished))), self.dispatch_done()));
        let arms = event.into_iter().chain(done).map(|(pattern, step)| quote!(#pattern => #step,));
        let queued = quote!(match __queue.pop() { #(#arms)* _ => break });
        let (always, count) =
            (self.has_always.then(|| self.dispatch(Cause::Always)), self.count(&quote!(__outcome)));
        let (next, if_ignored) = match always {
            Some(always) if self.has_queue => {
                (quote!(match #always { #ignored => #queued, __outcome => __outcome }), quote!({}))
            }
            Some(always) => (always, quote!({ break })),
            None => (queued, quote!({})),
        };
        let body = quote! {
            loop {
                #overflow #stop #is_done
                match #next { #ignored => #if_ignored __outcome => { #count } }
            }
        };
        let method = self.scoring_method(&format_ident!("__settle"), &quote!(), &body);
        quote!(#[inline] #method)
    }
}
