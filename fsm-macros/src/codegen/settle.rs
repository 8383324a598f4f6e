//! `start` and `step`, and the settling that follows each step.

use fsm_core::chart::{FieldId, StateId};
use fsm_core::plan::Interior;
use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::calls::Level;
use super::construct::Builder;
use super::dispatch::Cause;
use super::entering::awaits_done;
use super::hooks::HookKind;
use super::{Generator, ours, some};
use crate::layout::Part;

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

    /// Declares the queue and the score of a call that settles.
    pub(super) fn begin_run(&self) -> Option<TokenStream> {
        let private = &self.private;
        let queue = self.has_queue.then(|| {
            // Spelled out, since a `tick` with nothing to do never uses it.
            let ty = self.queue_type(&self.event_type_for("'_"));
            quote!(let __queue: &mut #ty = &mut #private::Queue::new();)
        });
        self.settles().then(|| quote!(#queue let __run = &mut #private::Run::new();))
    }

    /// The outcome of a call that kept its score in `__run`.
    pub(super) fn finish_run(&self) -> TokenStream {
        quote!(__run.finish(self, __observer, ::core::cfg!(debug_assertions)))
    }

    /// Returns from a call that has overrun.
    pub(super) fn stop_if_overrun(&self) -> TokenStream {
        let finish = self.ok(self.finish_run());
        quote!(if __run.is_stopped() { return #finish; })
    }

    pub(super) fn settle(&self) -> Option<TokenStream> {
        self.settles()
            .then(|| self.call(&format_ident!("__settle"), &quote!(), Level::Call))
            .map(|call| quote!(#call;))
    }

    /// The settling at the start of a call, since the context may have changed.
    pub(super) fn settle_first(&self) -> Option<TokenStream> {
        let (settle, stop) = (self.settle(), self.stop_if_overrun());
        self.has_always.then(|| quote!(#settle #stop))
    }

    /// Takes a step, and settles if it did anything.
    pub(super) fn step_and_settle(&self, step: &TokenStream) -> TokenStream {
        let (ignored, settle) = (self.ignored(), self.settle());
        quote!(match #step { #ignored => {} __outcome => { __run.count(__outcome); #settle } })
    }

    /// `name: Type,` for each of the machine's parameters, and their names.
    pub(super) fn start_parameters(&self) -> (TokenStream, TokenStream) {
        let fields: Vec<_> = self.chart.parameters(StateId::ROOT).collect();
        let name = |&field: &FieldId| {
            let name = ours(&self.chart[field].ident);
            if Some(&name) == self.context.as_ref() { self.old(field) } else { name }
        };
        let (names, types): (Vec<_>, _) = (
            fields.iter().map(name).collect(),
            fields.iter().map(|&field| self.part_type(Part::Field(field))),
        );
        (quote!(#(#names: #types,)*), quote!(#(#names,)*))
    }

    pub(super) fn start_function(&self) -> TokenStream {
        let mut builder = Builder::new(self, None);
        let mut parameters = TokenStream::new();
        for field in self.chart.parameters(StateId::ROOT) {
            let (name, ty) = (self.old(field), self.part_type(Part::Field(field)));
            parameters.extend(quote!(#name: #ty,));
            builder.define(field, &quote!(#name));
        }
        let parts = builder.enter(StateId::ROOT, |builder| {
            builder.interior(StateId::ROOT, self.plan.default_of(StateId::ROOT))
        });
        let stores = self.empty_stores();
        let (statements, machine) = (builder.statements, self.machine_value(&parts));
        let (entry, entries) = (
            self.run_hooks(StateId::ROOT, HookKind::Entry),
            self.entries(StateId::ROOT, &Interior::Default),
        );
        let (begin, settle, finish) = (
            self.begin_run(),
            self.settle(),
            self.settles().then(|| self.finish_run()).into_iter(),
        );
        let (start, enter) = (
            self.call_method("__start", &parameters, &quote!(Self)),
            self.call_method("__enter", &quote!(&mut self,), &quote!()),
        );
        let (context, finish_call) = (self.arguments(Level::Context), self.finish_call(true));
        let (started, entered) = (self.ok(quote!(__machine)), self.ok(quote!()));
        quote! {
            #[inline]
            #start {
                #stores
                #statements
                let mut __machine = #machine;
                __observer.started(&__machine);
                __machine.__enter(#context __observer) #finish_call;
                #started
            }

            #[inline]
            #enter { #begin #entry #entries #settle #(#finish;)* #entered }
        }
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
        let (begin, settle_first) = (self.begin_run(), self.settle_first());
        let (step, finish) =
            (self.step_and_settle(&self.dispatch(Cause::Event)), self.ok(self.finish_run()));
        quote!(#[inline] #head { #begin #settle_first #step #finish })
    }

    pub(super) fn settle_function(&self) -> TokenStream {
        if !self.settles() {
            return TokenStream::new();
        }
        let (chart, private, ignored) = (self.chart, &self.private, self.ignored());
        let raises = chart.actions().any(|code| !code.raises.is_empty());
        let overflow = raises.then(|| {
            quote!(if __queue.overflowed() {
                __run.queue_overflowed();
            })
        });
        let is_done = chart.endings().next().map(|_| quote!(|| self.is_done()));
        let event = raises
            .then(|| (some(quote!(#private::Queued::Event(__event))), self.dispatch(Cause::Event)));
        let awaits_done = chart.state_ids().any(|state| awaits_done(chart, state));
        let done = awaits_done
            .then(|| (some(quote!(#private::Queued::Done(__finished))), self.dispatch_done()));
        let arms = event.into_iter().chain(done).map(|(pattern, step)| quote!(#pattern => #step,));
        let queued = if self.has_queue {
            quote!(match __queue.pop() { #(#arms)* _ => break })
        } else {
            quote!(break)
        };
        let next = if self.has_always {
            let always = self.dispatch(Cause::Always);
            quote!(match #always { #ignored => #queued, __outcome => __outcome })
        } else {
            queued
        };
        let (head, ok) = (
            self.method(&format_ident!("__settle"), &quote!(), Level::Call, &quote!()),
            self.ok(quote!()),
        );
        quote! {
            #[inline]
            #head {
                loop {
                    #overflow
                    if __run.is_stopped() #is_done { break; }
                    match #next { #ignored => {} __outcome => __run.count(__outcome) }
                }
                #ok
            }
        }
    }
}
