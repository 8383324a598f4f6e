//! The public `start`, `step` and `tick`, and the diagrams.

use fsm_core::chart::StateId;
use fsm_core::{Machine, diagram};
use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use crate::emit::rust::{append, generated, number};
use crate::emit::signatures::{Level, Signatures};
use crate::emit::storage::Storage;
use crate::layout::Part;

/// One of `start`, `step` and `tick`.
struct Call {
    name: &'static str,
    docs: &'static str,
    parameters: TokenStream,
    arguments: TokenStream,
    returns: TokenStream,
    /// The configuration that an observer starts from.
    leaves: TokenStream,
}

/// Without bodies, the calls never return: that is for an editor, or a chart with errors.
pub fn calls(
    machine: &Machine,
    storage: &Storage,
    signatures: &Signatures,
    has_bodies: bool,
) -> TokenStream {
    let private = &signatures.names.private;
    let state = &signatures.names.state_enum;
    let event = signatures.events.public_type_for("'_");
    let time = signatures.names.time_type();
    let (parameters, arguments) = start_parameters(storage);
    let lanes = number(machine.chart.lanes.len());
    let start = Call {
        name: "start",
        docs: " Enters the initial states.",
        parameters,
        arguments,
        returns: quote!(Self),
        leaves: quote!([::core::option::Option::None; #lanes]),
    };
    let later = |name, docs, parameter: TokenStream, ty: &TokenStream| Call {
        name,
        docs,
        parameters: quote!(&mut self, #parameter: #ty,),
        arguments: quote!(self, #parameter,),
        returns: signatures.outcome_type(),
        leaves: quote!(<Self as #private::Lanes<#state>>::leaves(self)),
    };
    let step = machine
        .chart
        .signature
        .events
        .as_ref()
        .map(|_| later("step", " Handles one event. No time passes.", quote!(__event), &event));
    let tick = later(
        "tick",
        " Lets time pass: fires due timers, then `when` rules, then runs `tick` blocks.",
        quote!(__dt),
        &time,
    );
    let calls = [Some(start), step, Some(tick)]
        .into_iter()
        .flatten()
        .map(|call| plain_and_observed(signatures, &call, has_bodies));
    let start_in =
        machine.chart.signature.has_start_in.then(|| start_in(storage, signatures, has_bodies));
    let (dot, mermaid) = diagram::dot_and_mermaid(machine);
    quote! {
        /// The chart, for Graphviz.
        pub const DOT: &'static ::core::primitive::str = #dot;
        /// The chart, for Mermaid.
        pub const MERMAID: &'static ::core::primitive::str = #mermaid;
        #(#calls)*
        #start_in
    }
}

fn start_in(storage: &Storage, signatures: &Signatures, has_bodies: bool) -> TokenStream {
    let names = signatures.names;
    let state = &names.state_enum;
    let (parameters, arguments) = start_parameters(storage);
    let ty = signatures.written_context_type();
    let context = names.context.as_ref().map(|name| quote!(#name: &mut #ty,));
    let asyncness = signatures.asyncness();
    let awaiting = signatures.awaiting();
    let lent = signatures.arguments(Level::Context);
    let returns = signatures.returns(&quote!(::core::option::Option<Self>));
    let body = if has_bodies {
        quote!(Self::__start_in(__state, #arguments #lent) #awaiting)
    } else {
        quote!(loop {})
    };
    quote! {
        /// Starts as if `initial` named this state. `None` if that needs a state's arguments.
        ///
        /// The chart's assertions are not proved of such a start.
        pub #asyncness fn start_in(__state: #state, #parameters #context) #returns { #body }
    }
}

fn plain_and_observed(signatures: &Signatures, call: &Call, has_bodies: bool) -> TokenStream {
    let Call { name, docs, parameters, arguments, returns, leaves } = call;
    let plain = format_ident!("{name}");
    let observed = format_ident!("{name}_with");
    let private_twin = format_ident!("__{name}");
    let runtime = signatures.names.runtime;
    let private = &signatures.names.private;
    let state = &signatures.names.state_enum;
    let asyncness = signatures.asyncness();
    let awaiting = signatures.awaiting();
    let returns = signatures.returns(returns);
    let ty = signatures.written_context_type();
    let lent = signatures.arguments(Level::Context);
    let context = signatures.names.context.as_ref().map(|name| quote!(#name: &mut #ty,));
    let mut observed_call = quote!(Self::#private_twin(#arguments #lent __observer) #awaiting);
    if signatures.chart.signature.error.is_some() {
        observed_call = quote! {
            let __result = #observed_call;
            #private::Observed::returned::<#state, _, _>(__observer, __result)
        };
    }
    let (unobserved, with_observer) = if has_bodies {
        (
            quote!(Self::#private_twin(#arguments #lent &mut #private::Unobserved) #awaiting),
            quote! {
                let __observer = &mut #private::Observed::new(__observer, #leaves);
                #observed_call
            },
        )
    } else {
        (quote!(loop {}), quote!(loop {}))
    };
    let observed_docs =
        format!(" `{name}`, with an observer that hears of each exit, rule and entry.");
    quote! {
        #[doc = #docs]
        #[inline(always)]
        pub #asyncness fn #plain(#parameters #context) #returns { #unobserved }

        #[doc = #observed_docs]
        pub #asyncness fn #observed(
            #parameters #context __observer: &mut (impl #runtime::Observer<#state> + ?::core::marker::Sized)
        ) #returns { #with_observer }
    }
}

/// `name: Type,` for each of the machine's parameters, and their names.
fn start_parameters(storage: &Storage) -> (TokenStream, TokenStream) {
    let mut parameters = TokenStream::new();
    let mut arguments = TokenStream::new();
    for field in storage.chart.parameters(StateId::ROOT) {
        let mut name = generated(&storage.chart[field].ident);
        if Some(&name) == storage.names.context.as_ref() {
            name = storage.old_field(field);
        }
        let ty = storage.part_type(Part::Field(field));
        append(&mut parameters, quote!(#name: #ty,));
        append(&mut arguments, quote!(#name,));
    }
    (parameters, arguments)
}
