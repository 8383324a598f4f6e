//! Implements the traits of the runtime's prelude.

use fsm_core::chart::Chart;
use fsm_core::program::{Program, Request};
use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::contexts::nameable_context;
use crate::emit::generics;
use crate::emit::requests::constant;
use crate::emit::rust::{none, number};
use crate::emit::signatures::{Level, Signatures};

pub fn prelude_traits(program: &Program, signatures: &Signatures) -> Vec<TokenStream> {
    let signature = &signatures.chart.signature;
    let mut impls = vec![shut_down(program, signatures)];
    impls.extend(signature.events.as_ref().map(|_| can(signatures)));
    if !signature.is_async && signature.error.is_none() {
        impls.push(dyn_machine(signatures));
    }
    impls
}

fn header(chart: &Chart, parameters: &[TokenStream], name: &TokenStream) -> TokenStream {
    generics::impl_header(chart, parameters, name, &generics::machine_type(chart), &[])
}

/// The context as the hidden methods take it, from a variable with the machine's name for it.
fn lent_context(signatures: &Signatures, otherwise: TokenStream) -> TokenStream {
    signatures.names.context.as_ref().map_or(otherwise, |name| quote!(#name))
}

fn context_name(signatures: &Signatures) -> proc_macro2::Ident {
    signatures.names.context.clone().unwrap_or_else(|| format_ident!("__context"))
}

/// Makes a request of `__machine` as a whole call. `__tally` is its outcome, and an error is handed on.
pub fn serve_alone(program: &Program, signatures: &Signatures, request: Request) -> TokenStream {
    let private = &signatures.names.private;
    let limit = number(program.step_limit.unwrap_or(program.least_step_limit()).into());
    let request = constant(signatures.names, request);
    let context = lent_context(signatures, quote!(&mut []));
    let result = signatures.awaiting().unwrap_or_else(|| quote!(.0));
    let question = signatures.finish_call(false);
    quote! {
        let __tally = &mut #private::Tally::new(#limit);
        let __input = #private::Input::new(::core::default::Default::default(), true);
        let __marks = &mut { #private::Fresh::NEW };
        let _ = Self::__serve::<{ #request }, _>(&mut __machine, __input, #context, __tally, __marks, &mut #private::Unobserved) #result #question;
    }
}

fn shut_down(program: &Program, signatures: &Signatures) -> TokenStream {
    let chart = signatures.chart;
    let runtime = signatures.names.runtime;
    let (context_type, parameters) = nameable_context(chart);
    let output = signatures.result_type(&quote!(()));
    let name = if chart.signature.is_async { quote!(AsyncShutDown) } else { quote!(ShutDown) };
    let header =
        header(chart, &parameters, &quote!(#runtime::prelude::#name<#context_type, #output>));
    let asyncness = signatures.asyncness();
    let context = context_name(signatures);
    let returns = signatures.returns(&quote!());
    let stop = serve_alone(program, signatures, Request::Stop);
    let ok = signatures.ok(quote!());
    quote! {
        #header {
            #[inline]
            #asyncness fn shut_down(self, #context: &mut #context_type) #returns { let mut __machine = self; #stop #ok }
        }
    }
}

/// The parameters of an impl that names the context and the events.
fn with_event_lifetimes(
    signatures: &Signatures,
    mut parameters: Vec<TokenStream>,
) -> Vec<TokenStream> {
    parameters.extend(signatures.events.public_lifetimes().iter().map(|it| quote!(#it)));
    parameters
}

fn can(signatures: &Signatures) -> TokenStream {
    let chart = signatures.chart;
    let runtime = signatures.names.runtime;
    let private = &signatures.names.private;
    let (context_type, parameters) = nameable_context(chart);
    let event = signatures.events.public_type();
    let parameters = with_event_lifetimes(signatures, parameters);
    let header = header(chart, &parameters, &quote!(#runtime::prelude::Can<#context_type, #event>));
    let context = context_name(signatures);
    let lent = lent_context(signatures, quote!(&[]));
    quote! {
        #header {
            #[inline]
            fn can(&self, __event: &#event, #context: &#context_type) -> ::core::primitive::bool {
                ::core::matches!(Self::__pick(self, __event, #lent), #private::Picked::Other)
            }
        }
    }
}

fn dyn_machine(signatures: &Signatures) -> TokenStream {
    let chart = signatures.chart;
    let runtime = signatures.names.runtime;
    let (context_type, parameters) = nameable_context(chart);
    let mut parameters = with_event_lifetimes(signatures, parameters);
    let lent = signatures.arguments(Level::Context);
    let mut event = signatures.events.public_type();
    let mut step = quote!(Self::step(self, __event, #lent));
    if chart.signature.events.is_none() {
        event = quote!(__Event);
        parameters.push(event.clone());
        step = signatures.ignored();
    }
    let mut time = signatures.names.time_type();
    let mut dt = quote!(__dt);
    let mut next_timeout = quote!(Self::next_timeout(self));
    if chart.is_timeless() {
        time = quote!(__Time);
        parameters.push(time.clone());
        dt = quote!(::core::time::Duration::ZERO);
        next_timeout = none();
    }
    let header = header(
        chart,
        &parameters,
        &quote!(#runtime::prelude::DynMachine<#context_type, #event, #time>),
    );
    let context = context_name(signatures);
    let context = quote!(#context: &mut #context_type);
    let outcome = signatures.outcome_type();
    let state = &signatures.names.state_enum;
    quote! {
        #header {
            #[inline] fn step(&mut self, __event: #event, #context) -> #outcome { #step }
            #[inline] fn tick(&mut self, __dt: #time, #context) -> #outcome { Self::tick(self, #dt, #lent) }
            #[inline] fn state_name(&self) -> &'static ::core::primitive::str { <#state as #runtime::State>::name(Self::state(self)) }
            #[inline] fn is_done(&self) -> ::core::primitive::bool { Self::is_done(self) }
            #[inline] fn next_timeout(&self) -> ::core::option::Option<#time> { #next_timeout }
        }
    }
}
