//! What a machine asks of its sub-machines.

use fsm_core::chart::{Chart, StateId, SubMachineId};
use fsm_core::program::{Program, Request};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote, quote_spanned};

use super::marks::Marks;
use super::names::Names;
use super::rust::{any, append, ident};
use super::signatures::{Body, Level, Signatures};
use super::storage::{Access, Storage};

pub struct Requests<'a> {
    chart: &'a Chart,
    pub program: &'a Program,
    names: &'a Names<'a>,
    storage: &'a Storage<'a>,
    signatures: &'a Signatures<'a>,
    pub marks: Marks<'a>,
}

/// `private::request::ENTER`
pub fn constant(Names { private, .. }: &Names, request: Request) -> TokenStream {
    let name = ident(&format!("{request:?}").to_uppercase());
    quote!(#private::request::#name)
}

impl<'a> Requests<'a> {
    pub fn new(program: &'a Program, storage: &'a Storage, signatures: &'a Signatures) -> Self {
        let marks = Marks::new(program, storage);
        Self { chart: storage.chart, program, names: storage.names, storage, signatures, marks }
    }

    /// The path to the sub-machine's hidden methods.
    fn machine(&self, id: SubMachineId) -> TokenStream {
        let ty = self.storage.sub_machine_type(id);
        quote_spanned!(self.storage.span_of_use(id)=> <#ty>)
    }

    /// The sub-machine's context, as a part of the one in the variable `outer`.
    fn context(&self, id: SubMachineId, outer: Option<&Ident>, access: Access) -> TokenStream {
        let borrow = access.borrow();
        let place = match (outer, &self.chart[id].place) {
            (None, _) => quote!(()),
            (Some(outer), None) => quote!(*#outer),
            (Some(outer), Some(place)) => {
                let mut outer = outer.clone();
                outer.set_span(outer.span().located_at(place.tokens[place.prefix.len()].span()));
                let prefix = &place.prefix;
                let suffix = &place.suffix;
                let span = super::rust::near(outer.span());
                quote_spanned!(span=> #(#prefix)* (*#outer) #(#suffix)*)
            }
        };
        let span = self.storage.span_of_use(id);
        let fits = self.storage.private_at_use(id, "ContextOf");
        let ty = self.storage.sub_machine_type(id);
        let method = Ident::new(if access == Access::Write { "lend" } else { "show" }, span);
        let mut lent =
            proc_macro2::Group::new(proc_macro2::Delimiter::Parenthesis, quote!(#borrow #place));
        lent.set_span(span);
        quote_spanned!(span=> <_ as #fits<#ty>>::#method(#lent))
    }

    /// The `Result` of a call of a hidden method.
    fn result(&self, id: SubMachineId, call: &TokenStream) -> TokenStream {
        if self.chart[id].is_async {
            return quote!(#call.await);
        }
        let sub_machine = self.storage.as_sub_machine(id);
        let fits = self.storage.private_at_use(id, "Synchronous");
        let ty = self.storage.sub_machine_type(id);
        quote_spanned!(self.storage.span_of_use(id)=> <#sub_machine::Calls as #fits<#ty>>::value(#call))
    }

    /// The value in `__result`, or else hands its error on.
    fn value(&self, id: SubMachineId) -> TokenStream {
        let span = self.storage.span_of_use(id);
        let sub_machine = self.storage.as_sub_machine(id);
        let failed = match &self.chart.signature.error {
            Some(error) => {
                let fits = self.storage.private_at_use(id, "FailsInto");
                let converted = quote_spanned!(span=> <_ as #fits<#sub_machine::Failure, #(#error)*>>::convert(__error));
                quote!(return ::core::result::Result::Err(#converted))
            }
            None => {
                let fits = self.storage.private_at_use(id, "NeverFails");
                quote_spanned!(span=> match <_ as #fits>::convert(__error) {})
            }
        };
        quote!(match __result {
            ::core::result::Result::Ok(__value) => __value,
            ::core::result::Result::Err(__error) => #failed,
        })
    }

    /// Makes the sub-machine, with the outer context in the variable `outer`.
    pub fn make(
        &self,
        id: SubMachineId,
        arguments: &TokenStream,
        outer: Option<&Ident>,
    ) -> TokenStream {
        let span = self.storage.span_of_use(id);
        let machine = self.machine(id);
        let context = self.context(id, outer, Access::Write);
        let call =
            quote_spanned!(span=> #machine::__make(#machine::__arguments(#arguments), #context));
        let result = self.result(id, &call);
        let value = self.value(id);
        quote!({ let __result = #result; #value })
    }

    /// Finds out which parallel states would finish with the host. This comes before the sub-machine is lent.
    pub fn look_around(&self, id: SubMachineId) -> TokenStream {
        let chart = self.chart;
        let host = &self.program.hosts[id.0];
        let mut code = TokenStream::new();
        for &parallel in host.may_finish.iter().filter(|&&state| state != host.state) {
            let mut others = Vec::new();
            for inner in chart.lineage(host.state).take_while(|&state| state != parallel) {
                let regions = &chart[chart[inner].parent.unwrap_or(parallel)].children;
                others.extend(
                    regions
                        .iter()
                        .filter(|&&it| it != inner)
                        .map(|&it| self.marks.has_finished(it)),
                );
            }
            let variable = finishes_too(parallel);
            append(&mut code, quote!(let #variable = true #(&& #others)*;));
        }
        code
    }

    /// Makes a request of `__inner` with `__input`, and comes to its outcome.
    fn serve(&self, id: SubMachineId, request: &TokenStream, outer: Option<&Ident>) -> TokenStream {
        let private = &self.names.private;
        let host = &self.program.hosts[id.0];
        let machine = self.machine(id);
        let context = self.context(id, outer, Access::Write);
        let marks = self.inner_marks(id);
        let call = |observer: TokenStream| {
            self.result(id, &quote!(#machine::__serve::<{ #request }, _>(__inner, __input, #context, __tally, &mut #marks, #observer)))
        };
        let unobserved = call(quote!(&mut #private::Unobserved));
        let observed = call(quote!(__observed));
        let state = self.names.state_path(host.state);
        let mut finish = TokenStream::new();
        for &state in &host.may_finish {
            let queue = self.signatures.queue_done(state);
            let variable = finishes_too(state);
            append(
                &mut finish,
                if state == host.state { queue } else { quote!(if #variable { #queue }) },
            );
        }
        let mut before = None;
        if !finish.is_empty() {
            let is_done = self.storage.is_sub_machine_done(id);
            let enter = constant(self.names, Request::Enter);
            before = Some(quote!(let __was_done = #request != #enter && #is_done;));
            finish = quote!(if !__was_done && #is_done { #finish });
        }
        let value = self.value(id);
        quote!({
            #before
            let __result = if __O::IS_OBSERVED {
                let __relay = &mut #private::Relay::<Self, __O>::new(__observer, #state);
                let __observed = &mut #private::Observed::new(__relay, #machine::__leaves(__inner));
                #observed
            } else {
                #unobserved
            };
            #finish
            #value
        })
    }

    fn inner_marks(&self, id: SubMachineId) -> TokenStream {
        let private = &self.names.private;
        let member = self.storage.inner_marks_member(id);
        match self.storage.names.inner_marks_type() {
            Some(_) => quote!(__inner_marks.#member),
            None => quote!({ #private::Fresh::NEW }),
        }
    }

    /// Gives an event to the sub-machine, of which `inner` is a `&mut`, and comes to the outcome.
    pub fn send(
        &self,
        id: SubMachineId,
        inner: &TokenStream,
        event: &TokenStream,
        outer: Option<&Ident>,
    ) -> TokenStream {
        let machine = self.machine(id);
        let is_closed = self.marks.is_set(self.marks.of_sub_machine(id));
        let ignored = self.signatures.ignored();
        let serve = self.serve(id, &constant(self.names, Request::Offer), outer);
        quote!({
            let __input = #machine::__offer_of(#event);
            let __inner = #inner;
            if #is_closed { #ignored } else #serve
        })
    }

    /// Gives it `__event`.
    pub fn forward(&self, id: SubMachineId) -> TokenStream {
        let look_around = self.look_around(id);
        let public = self.signatures.events.wrap(quote!(__event), false);
        let pattern = self.storage.sub_machine_pattern(id);
        let event = self.forwarded(id, "give");
        let send = self.send(id, &quote!(__inner), &event, self.names.context.as_ref());
        quote!(#look_around if let (#public, #pattern) = (__event, &mut self.__state) { #send; })
    }

    fn forwarded(&self, id: SubMachineId, method: &str) -> TokenStream {
        let span = self.storage.span_of_use(id);
        let fits = self.storage.private_at_use(id, "Forwards");
        let method = Ident::new(method, span);
        quote_spanned!(span=> <_ as #fits<_>>::#method(__event))
    }

    /// Whether it would pick a rule for `__event`, a reference to a public event.
    pub fn wants(&self, id: SubMachineId) -> TokenStream {
        let private = &self.names.private;
        let machine = self.machine(id);
        let event = self.forwarded(id, "show");
        let context = self.context(id, self.names.context.as_ref(), Access::Read);
        let wants = quote!(
            !::core::matches!(#machine::__pick(__inner, #event, #context), #private::Picked::Nothing)
        );
        self.storage.with_sub_machine(id, &wants, &quote!(false))
    }

    /// Whether it has nothing to do before its work, in a tick of `__span`.
    pub fn is_idle(&self, id: SubMachineId) -> TokenStream {
        self.storage.with_running_sub_machine(id, &self.is_inner_idle(id), &quote!(true))
    }

    /// The same, of `__inner`.
    pub fn is_inner_idle(&self, id: SubMachineId) -> TokenStream {
        let machine = self.machine(id);
        let clock = self.storage.sub_machine_clock(id);
        let context = self.context(id, self.names.context.as_ref(), Access::Read);
        quote!(#machine::__is_idle(__inner, #clock::span(__span), #context))
    }

    /// Whether a change of the context can give it something to do.
    pub fn can_settle(&self, id: SubMachineId) -> TokenStream {
        let sub_machine = self.storage.as_sub_machine(id);
        quote!(#sub_machine::SETTLES)
    }

    /// The same, of the machine itself or any of its sub-machines.
    pub fn can_any_settle(&self) -> TokenStream {
        if self.program.has_always() || self.program.deferred > 0 {
            return quote!(true);
        }
        any(&Vec::from_iter(self.chart.sub_machine_ids().map(|id| self.can_settle(id))))
    }

    fn function_name(&self, id: SubMachineId) -> Ident {
        format_ident!("__ask_{}", self.storage.stem(self.chart[id].host))
    }

    /// Makes a request that has no event, if the host is active. It comes to a `Result` if the machine can fail.
    pub fn ask(&self, id: SubMachineId, request: Request) -> TokenStream {
        let name = self.function_name(id);
        let dt = if request == Request::Work {
            quote!(__dt)
        } else {
            quote!(::core::default::Default::default())
        };
        let request = constant(self.names, request);
        let arguments = self.signatures.arguments(Level::Routine);
        let awaiting = self.signatures.awaiting();
        quote!(Self::#name::<{ #request }, __O>(self, #dt, #arguments) #awaiting)
    }

    pub fn functions(&self) -> TokenStream {
        self.chart.sub_machine_ids().map(|id| self.function(id)).collect()
    }

    fn function(&self, id: SubMachineId) -> TokenStream {
        let Self { names, storage, signatures, marks, .. } = self;
        let private = &names.private;
        let time = names.time_type();
        let generics = quote!(const __REQUEST: ::core::primitive::u8,);
        let head = signatures.generic_method(
            &self.function_name(id),
            &generics,
            &quote!(__dt: #time,),
            Level::Routine,
            &quote!(),
        );
        let look_around = self.look_around(id);
        let pattern = storage.sub_machine_pattern(id);
        let leave = signatures.unreachable(Body::Fallible);
        let is_closed = marks.is_set(marks.of_sub_machine(id));
        let open = marks.set(marks.of_sub_machine(id), false);
        let close = marks.set(marks.of_sub_machine(id), true);
        let enter = constant(names, Request::Enter);
        let stop = constant(names, Request::Stop);
        let mut unless_needed = quote!(if !__is_closed { #leave });
        if storage.names.inner_marks_type().is_some() {
            let inner_marks = self.inner_marks(id);
            let sub_machine = storage.as_sub_machine(id);
            let is_new = marks.is_set(marks.of_new_sub_machine(id));
            let forget = marks.set(marks.of_new_sub_machine(id), false);
            unless_needed = quote! {
                if !__is_closed && #sub_machine::is_open(__inner, &#inner_marks) { #leave }
                if #is_new { #forget #inner_marks = #private::Fresh::NEW; }
            };
        }
        let clock = storage.sub_machine_clock(id);
        let serve = self.serve(id, &quote!(__REQUEST), names.context.as_ref());
        let ok = signatures.ok(quote!());
        // So that what a call keeps needs no address, and stays in registers.
        let inline = signatures.inline_always();
        quote! {
            #inline #head {
                #look_around
                let #pattern = &mut self.__state else { #leave };
                let __is_closed = #is_closed;
                match __REQUEST {
                    #enter => { #unless_needed #open }
                    #stop => { if __is_closed { #leave } #close }
                    _ => {}
                }
                let __input = #private::Input::new(#clock::time(__dt), __is_closed);
                #serve;
                #ok
            }
        }
    }
}

/// The variable that says whether a parallel state finishes if a host inside it does.
fn finishes_too(parallel: StateId) -> Ident {
    format_ident!("__finishes_too_{}", parallel.0)
}
