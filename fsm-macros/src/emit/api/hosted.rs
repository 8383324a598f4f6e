//! What every machine shows to one that uses it.

use fsm_core::chart::{Chart, StateId};
use fsm_core::program::Program;
use fsm_core::tokens::{self, is_word};
use proc_macro2::TokenStream;
use quote::quote;

use super::contexts::nameable_context;
use crate::emit::calls::HostedBodies;
use crate::emit::names::position;
use crate::emit::requests::Requests;
use crate::emit::rust::{append, number};
use crate::emit::signatures::{Level, Signatures};
use crate::emit::storage::Storage;
use crate::emit::{generics, marks};
use crate::layout::{Part, Store};

/// Without bodies, the methods never return.
pub fn hidden_methods(
    storage: &Storage,
    signatures: &Signatures,
    bodies: Option<HostedBodies>,
) -> TokenStream {
    let chart = storage.chart;
    let names = storage.names;
    let private = &names.private;
    let state = &names.state_enum;
    let fields: Vec<_> = chart.parameters(StateId::ROOT).collect();
    let arguments: Vec<_> = fields.iter().map(|&field| storage.old_field(field)).collect();
    let types: Vec<_> = fields.iter().map(|&field| storage.part_type(Part::Field(field))).collect();
    let no_context = quote!(#private::NoContext);
    let context =
        signatures.context_parameter(None).unwrap_or_else(|| quote!(_: &mut #no_context,));
    let to_read = signatures.context_to_read().unwrap_or_else(|| quote!(_: &#no_context));
    let asyncness = signatures.asyncness();
    let lifetimes = signatures.events.public_lifetimes();
    let event = signatures.events.public_type_for("'_");
    let named_event = signatures.events.public_type();
    let time = names.time_type();
    let raw = names.raw_time();
    let observer = signatures.observer_type();
    let error = signatures.error_type();
    let is_async = chart.signature.is_async;
    let reply = |ty: TokenStream| {
        let result = quote!(::core::result::Result<#ty, #error>);
        if is_async { result } else { quote!(#private::Now<#result>) }
    };
    let replying =
        |body: TokenStream| if is_async { body } else { quote!(#private::Now({ #body })) };
    let made = reply(quote!(Self));
    let served = reply(signatures.outcome_type());
    let [make, serve, pick, is_idle] = match bodies {
        Some(HostedBodies { serve, pick, is_idle }) => {
            let lent = signatures.arguments(Level::Context);
            let awaiting = signatures.awaiting();
            let mut make = quote!(Self::__create(#(#arguments,)* #lent) #awaiting);
            if chart.signature.error.is_none() {
                make = quote!(::core::result::Result::Ok(#make));
            }
            [replying(make), replying(serve), pick, is_idle]
        }
        None => std::array::from_fn(|_| quote!(loop {})),
    };
    let hidden = quote!(#[doc(hidden)] #[inline] pub);
    let inline = signatures.inline_hint();
    let as_tuple =
        if fields.is_empty() { quote!({}) } else { quote!(-> (#(#types,)*) { (#(#arguments,)*) }) };
    let inputs = quote! {
        #hidden fn __arguments(#(#arguments: #types),*) #as_tuple

        #hidden fn __offer_of<#(#lifetimes),*>(__event: #named_event) -> #private::Input<#named_event, #time> {
            #private::Input::of_event(__event)
        }
    };
    // An outline calls no others, and they would crowd the editor's completions.
    if crate::editor::is_rust_analyzer() {
        return inputs;
    }
    quote! {
        #inputs

        #hidden #asyncness fn __make((#(#arguments,)*): (#(#types,)*), #context) -> #made { #make }

        #[doc(hidden)] #inline pub #asyncness fn __serve<#(#lifetimes,)* const __REQUEST: ::core::primitive::u8, #observer>(
            &mut self,
            __input: #private::Input<#named_event, #time>,
            #context
            __tally: &mut #private::Tally,
            __marks: &mut <Self as #private::SubMachine>::Marks,
            __observer: &mut __O,
        ) -> #served { #serve }

        #hidden fn __pick(&self, __event: &#event, #to_read) -> #private::Picked { #pick }

        #hidden fn __is_idle(&self, __span: #raw, #to_read) -> ::core::primitive::bool { #is_idle }

        #hidden fn __leaves(&self) -> <Self as #private::Lanes<#state>>::Leaves {
            <Self as #private::Lanes<#state>>::leaves(self)
        }
    }
}

pub fn sub_machine_traits(storage: &Storage, requests: &Requests) -> Vec<TokenStream> {
    let chart = storage.chart;
    let private = &storage.names.private;
    let mut impls = vec![sub_machine(storage, requests)];
    let runs_with = |context: &TokenStream, parameters: &[TokenStream]| {
        let header = header(chart, parameters, &quote!(#private::RunsWith<#context>));
        let lending =
            if chart.signature.context.is_some() { quote!(Whole) } else { quote!(Nothing) };
        quote!(#header { type Lending = #private::#lending; })
    };
    let (context, parameters) = nameable_context(chart);
    impls.push(runs_with(&context, &parameters));
    // What the calls would coerce to a trait object.
    if let Some(written) = &chart.signature.context
        && let [word, bounds @ ..] = &tokens::open_fragment(written.ty.clone())[..]
        && is_word(Some(word), "dyn")
        && !tokens::print(bounds).contains("'_")
    {
        impls.push(runs_with(&quote!(__Context), &[quote!(__Context: #(#bounds)*)]));
    }
    impls
}

fn header(chart: &Chart, parameters: &[TokenStream], name: &TokenStream) -> TokenStream {
    let header =
        generics::impl_header(chart, parameters, name, &generics::machine_type(chart), &[]);
    quote!(#[doc(hidden)] #header)
}

fn sub_machine(storage: &Storage, requests: &Requests) -> TokenStream {
    let chart = storage.chart;
    let program = requests.program;
    let private = &storage.names.private;
    let header = header(chart, &[], &quote!(#private::SubMachine));
    let counts =
        if chart.is_timeless() { quote!(#private::Timeless) } else { storage.names.time_type() };
    let calls = if chart.signature.is_async { quote!(Awaited) } else { quote!(Blocking) };
    let settles = requests.can_any_settle();
    let failure = match chart.signature.error {
        Some(_) => marks_items(storage, program),
        None => quote!(type Failure = #private::CannotFail; type Marks = ();),
    };
    let time = (!chart.is_timeless()).then(|| time_methods(storage, program));
    quote! {
        #header {
            type Calls = #private::#calls;
            type Counts = #counts;
            #failure

            const SETTLES: ::core::primitive::bool = #settles;

            #time
        }
    }
}

fn marks_items(storage: &Storage, program: &Program) -> TokenStream {
    let chart = storage.chart;
    let private = &storage.names.private;
    let words = marks::words(program);
    let inner = storage.names.inner_marks_type().unwrap_or_else(|| quote!(()));
    let states = program.marks.as_ref().map_or(&[][..], |it| &it.states);
    let positions = states.iter().map(|&state| position(state));
    let sub_machines = chart.sub_machine_ids().map(|id| {
        let mark = number(states.len() + id.0);
        let sub_machine = storage.as_sub_machine(id);
        let member = storage.inner_marks_member(id);
        let is_open = quote!(!#private::Marks::is_marked(__marks, #mark) && #sub_machine::is_open(__inner, &__marks.inner.#member));
        storage.with_sub_machine(id, &is_open, &quote!(true))
    });
    quote! {
        type Failure = #private::CanFail;
        type Marks = #private::Marks<#words, #inner>;

        #[inline]
        fn is_open(&self, __marks: &Self::Marks) -> ::core::primitive::bool {
            #private::Marks::are_open(__marks, self, &[#(#positions),*]) #(&& #sub_machines)*
        }
    }
}

fn time_methods(storage: &Storage, program: &Program) -> TokenStream {
    let raw = storage.names.raw_time();
    let span = quote!(__span);
    let may_abandon = storage.chart.signature.error.is_some() && !program.has_catch();
    let due = storage.due(may_abandon);
    let mut pass = TokenStream::new();
    for place in storage.all_places(Store::Timers) {
        let count_down = storage.count_down(&[place], &span);
        let place = number(place);
        append(
            &mut pass,
            if may_abandon {
                quote!(if self.__timers[#place] != #raw::MAX { #count_down })
            } else {
                count_down
            },
        );
    }
    append(&mut pass, storage.grow_older(&span));
    append(&mut pass, storage.pass_inside(&Vec::from_iter(storage.chart.sub_machine_ids()), &span));
    let inline = program.favours_speed.then(|| quote!(#[inline]));
    quote! {
        #inline fn due(&self) -> ::core::option::Option<#raw> { #due }
        #[inline] fn pass(&mut self, __span: #raw) { #pass }
    }
}
