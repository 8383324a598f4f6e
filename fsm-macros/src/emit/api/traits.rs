//! Implements the runtime's traits.

use fsm_core::Machine;
use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::contexts::nameable_context;
use super::event_loop;
use crate::emit::generics;
use crate::emit::names::position;
use crate::emit::rust::number;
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
    let timers = timers(storage);
    let for_event_loop = event_loop::items(storage, *needs_exact_replay);
    let tell_inside = tell_inside(storage);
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
                #timers
                #for_event_loop
                #tell_inside
            }
        },
    ];
    impls.extend((!chart.signature.is_async).then(|| machine_trait(signatures)));
    impls
}

/// What `timers()` lists.
fn timers(storage: &Storage) -> Option<TokenStream> {
    let chart = storage.chart;
    let raw = storage.names.raw_time();
    let rows = chart.rule_ids().filter_map(|rule| {
        let place = number(storage.layout.memory.timers.of(rule)?);
        let name = chart.timer_name(rule);
        let state = position(chart[rule].source);
        Some(quote!((#name, #state, #place)))
    });
    storage.has_timers().then(|| {
        quote! {
            const __TIMERS: &'static [(&'static ::core::primitive::str, ::core::primitive::u16, ::core::primitive::u32)] = &[#(#rows),*];

            #[inline]
            fn __time_left(&self, __place: ::core::primitive::usize) -> ::core::option::Option<#raw> {
                *<[_]>::get(&Self::__running(self), __place)?
            }
        }
    })
}

/// What `Recorder::resume` needs of a machine with sub-machines.
fn tell_inside(storage: &Storage) -> Option<TokenStream> {
    let chart = storage.chart;
    let private = &storage.names.private;
    let tellings = chart.sub_machine_ids().map(|id| {
        let pattern = storage.sub_machine_pattern(id);
        let sub_machine = storage.as_sub_machine(id);
        let host = storage.names.state_path(chart[id].host);
        quote! {
            if let #pattern = &self.__state { #sub_machine::tell_active::<Self>(__inner, __observer, #host); }
        }
    });
    (!chart.sub_machines.is_empty()).then(|| {
        quote! {
            #[inline]
            fn __tell_inside(&self, __observer: &mut impl #private::ObserverAdapter<Self>) { #(#tellings)* }
        }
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
