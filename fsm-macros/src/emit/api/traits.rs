//! Implements the runtime's traits.

use fsm_core::Machine;
use fsm_core::chart::{Chart, Trigger};
use fsm_core::tokens::{self, is_punct, is_word};
use proc_macro2::{TokenStream, TokenTree};
use quote::{format_ident, quote};

use crate::emit::generics;
use crate::emit::rust::{number, regroup};
use crate::emit::signatures::{Level, Signatures};
use crate::emit::storage::Storage;

pub fn runtime_traits(
    Machine { chart, needs_exact_replay, .. }: &Machine,
    storage: &Storage,
    signatures: &Signatures,
) -> Vec<TokenStream> {
    let runtime = signatures.names.runtime;
    let private = &signatures.names.private;
    let state = &signatures.names.state_enum;
    let machine = generics::machine_type(chart);
    let lanes = number(chart.lanes.len());
    let leaves = (0..chart.lanes.len()).map(|lane| storage.lane_leaf(lane));
    let lanes_header =
        generics::impl_header(chart, &[], &quote!(#private::Lanes<#state>), &machine, &[]);
    let chart_header =
        generics::impl_header(chart, &[], &quote!(#runtime::Statechart), &machine, &[]);
    let time = signatures.names.time_type();
    let bool = quote!(::core::primitive::bool);
    let written_time =
        chart.signature.time_as_written.as_ref().map_or_else(|| time.clone(), |ty| quote!(#(#ty)*));
    let raw = signatures.names.raw_time();
    let may_postpone = storage.has_timers() && !needs_exact_replay;
    let has_always = (may_postpone && may_fire_as_a_tick_begins(chart))
        .then(|| quote!(const __HAS_GUARDED_ALWAYS: #bool = true;));
    let timers_mut = may_postpone.then(
        || quote!(#[inline] fn __timers_mut(&mut self) -> &mut [#raw] { &mut self.__timers }),
    );
    let mut impls = vec![
        quote!(impl #runtime::State for #state {}),
        quote! {
            #[doc(hidden)]
            #lanes_header {
                type Leaves = [::core::option::Option<#state>; #lanes];

                #[inline]
                fn leaves(&self) -> Self::Leaves { [#(#leaves),*] }
            }
        },
        quote! {
            #chart_header {
                type State = #state;
                type Time = #written_time;

                #[inline] fn state(&self) -> #state { Self::state(self) }
                #[inline] fn is_in(&self, __state: #state) -> #bool { Self::is_in(self, __state) }
                #[inline] fn is_done(&self) -> #bool { Self::is_done(self) }
                #[inline] fn next_timeout(&self) -> ::core::option::Option<#time> { Self::next_timeout(self) }
                #[inline] fn is_polling(&self) -> #bool { Self::is_polling(self) }
                #timers_mut
                #has_always
            }
        },
    ];
    impls.extend((!chart.signature.is_async).then(|| machine_trait(signatures)));
    impls
}

/// Whether a machine that has settled can have more to do once its context has changed.
fn may_fire_as_a_tick_begins(chart: &Chart) -> bool {
    let has_catch = chart.has_catch();
    let has_defer = chart.has_defer();
    chart.rule_ids().any(|rule| match chart[rule].trigger {
        // One that a `catch` has cancelled is asked again in the next call.
        Trigger::Always => chart[rule].guard.is_some() || has_catch,
        _ => has_defer && chart[rule].guard.is_some() && chart.decides_deferral(rule),
    })
}

fn machine_trait(signatures: &Signatures) -> TokenStream {
    let chart = signatures.chart;
    let runtime = signatures.names.runtime;
    let state = &signatures.names.state_enum;
    let time = signatures.names.time_type();
    let (context_type, parameters) = nameable_context(chart);
    let header = generics::impl_header(
        chart,
        &parameters,
        &quote!(#runtime::Machine<#context_type>),
        &generics::machine_type(chart),
        &[],
    );
    let event = signatures.events.public_type_for("'__e");
    let output = signatures.result_type(&signatures.outcome_type());
    let context = signatures.names.context.clone().unwrap_or_else(|| format_ident!("__context"));
    let context = quote!(#context: &mut #context_type);
    let lent = signatures.arguments(Level::Context);
    let observer =
        quote!(__observer: &mut (impl #runtime::Observer<#state> + ?::core::marker::Sized));
    let (step, step_with) = match chart.signature.events {
        Some(_) => (
            quote!(Self::step(self, __event, #lent)),
            quote!(Self::step_with(self, __event, #lent __observer)),
        ),
        None => (quote!(match __event {}), quote!(match __event {})),
    };
    quote! {
        #header {
            type Event<'__e> = #event where Self: '__e;
            type Output = #output;

            #[inline]
            fn step<'__e>(&mut self, __event: #event, #context) -> #output where Self: '__e { #step }

            #[inline]
            fn tick(&mut self, __dt: #time, #context) -> #output { Self::tick(self, __dt, #lent) }

            #[inline]
            fn step_with<'__e>(&mut self, __event: #event, #context, #observer) -> #output where Self: '__e { #step_with }

            #[inline]
            fn tick_with(&mut self, __dt: #time, #context, #observer) -> #output { Self::tick_with(self, __dt, #lent __observer) }
        }
    }
}

/// The context's type as an `impl` header can have it, and the parameters that this takes.
fn nameable_context(chart: &Chart) -> (TokenStream, Vec<TokenStream>) {
    let Some(context) = &chart.signature.context else {
        return (quote!(__Context), vec![quote!(__Context: ?::core::marker::Sized)]);
    };
    let mut parameters = Vec::new();
    let ty = name_impls(&tokens::open_fragment(context.ty.clone()), &mut parameters);
    let has_lifetime =
        ty.windows(2).any(|pair| is_punct(pair.first(), '+') && is_punct(pair.last(), '\''));
    let ty = match is_word(ty.first(), "dyn") {
        true if has_lifetime => quote!((#(#ty)*)),
        true => quote!((#(#ty)* + '_)),
        false => quote!(#(#ty)*),
    };
    (ty, parameters)
}

/// Replaces each `impl Trait` with a new type parameter.
fn name_impls(ty: &[TokenTree], parameters: &mut Vec<TokenStream>) -> Vec<TokenTree> {
    let mut named = Vec::new();
    let mut rest = ty;
    while let [token, after @ ..] = rest {
        rest = after;
        match token {
            TokenTree::Group(group) => {
                named.push(regroup(group, name_impls(&tokens::contents(group), parameters)))
            }
            _ if is_word(Some(token), "impl") => {
                let bounds;
                (bounds, rest) = after.split_at(bounds_len(after));
                let bounds = name_impls(bounds, parameters);
                let name = format_ident!("__Context{}", parameters.len());
                parameters.push(quote!(#name: #(#bounds)*));
                named.push(name.into());
            }
            _ => named.push(token.clone()),
        }
    }
    named
}

/// How far the bounds of an `impl` reach: to the `,` or `>` of the list that it stands in.
fn bounds_len(bounds: &[TokenTree]) -> usize {
    let mut at = 0;
    while at < bounds.len() && !is_punct(bounds.get(at), ',') && !is_punct(bounds.get(at), '>') {
        at += match tokens::operator(&bounds[at..]) {
            "->" => 2,
            "<" | "<<" => tokens::angle_brackets_len(&bounds[at..]).unwrap_or(1),
            _ => 1,
        };
    }
    at
}
