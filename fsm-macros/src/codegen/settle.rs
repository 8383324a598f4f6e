//! `step`, and the settling that follows each step.
//!
//! Most calls find the machine settled. They learn that from a function that only reads, and so
//! stay clear of the loop that fires rules.

use fsm_core::chart::{RuleId, Trigger};
use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::dispatch::Cause;
use super::entering::awaits_done;
use super::walk::Visit;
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
        let (step, outcome) =
            (self.step_and_settle(&self.dispatch(Cause::Event)), self.ok(self.final_score()));
        quote!(#[inline] #head { #begin #settle_first #step #outcome })
    }

    /// Takes a step, and settles if it did anything.
    pub(super) fn step_and_settle(&self, step: &TokenStream) -> TokenStream {
        if !self.settles() && !self.can_overrun {
            return self.count(step);
        }
        let (ignored, count) = (self.ignored(), self.count(&quote!(__outcome)));
        let (settle, stop) = (self.settle(), self.stop_if_overrun());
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

    fn settle_if(&self, condition: &TokenStream) -> TokenStream {
        let (call, stop) =
            (self.call_with_score(&format_ident!("__settle"), &quote!()), self.stop_if_overrun());
        quote!(if #condition { #call #stop })
    }

    /// Whether an `always` may fire. It errs toward yes for a guard that binds.
    fn is_unsettled(&self) -> TokenStream {
        let function = self.shared("__is_unsettled", |name| {
            let rules = self.rules_for(Cause::Always);
            let tests = self.tests(&Self::whole(&rules, &|rule| self.chart[rule].source));
            let context = self.context_to_read();
            quote!(#[inline] fn #name(&self, #context) -> ::core::primitive::bool { #tests false })
        });
        let context = &self.context;
        quote!(self.#function(#context))
    }

    fn tests(&self, visit: &Visit<RuleId>) -> TokenStream {
        let source = |rule: RuleId| self.chart[rule].source;
        let inside = self.descend(visit.state, visit.inside, &source, |inner| self.tests(&inner));
        let branches = visit.own.iter().map(|&rule| {
            let (guard, holds) = match self.let_bindings(&self.chart[rule])[..] {
                [] => (self.condition_of(rule), self.holds(rule)),
                _ => (None, None),
            };
            let guard = guard.unwrap_or_else(|| quote!(true));
            match holds {
                Some(holds) => quote!(if #guard { if !(#holds) { return true; } }),
                None => quote!(if #guard { return true; }),
            }
        });
        let own = self.unless_done(visit.state, quote!(#(#branches)else*));
        quote!(#inside #own)
    }

    /// `name: &Context`, if there is a context.
    fn context_to_read(&self) -> Option<TokenStream> {
        let (context, ty) = (self.context.as_ref()?, self.context_type());
        Some(quote!(#context: &#ty))
    }

    /// A rule's guard. An `always` is asked in two places, so its code goes in a function.
    pub(super) fn condition_of(&self, id: RuleId) -> Option<TokenStream> {
        let rule = &self.chart[id];
        let has_code = !rule.guard.as_ref()?.condition.code().is_empty();
        if !matches!(rule.trigger, Trigger::Always)
            || !has_code
            || !self.let_bindings(rule).is_empty()
        {
            return self.guard(id);
        }
        let function = self.shared(&format!("__is_enabled_{}", id.0), |name| {
            let (outer_lints, lints) = (self.lints_of(rule.source), &rule.attributes.rust_lints);
            let (context, guard) = (self.context_to_read(), self.guard(id));
            quote! {
                #outer_lints #lints #[inline]
                fn #name(&self, #context) -> ::core::primitive::bool { #guard }
            }
        });
        let context = &self.context;
        Some(quote!(self.#function(#context)))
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
        self.scoring_method(&format_ident!("__settle"), &quote!(), &body)
    }
}
