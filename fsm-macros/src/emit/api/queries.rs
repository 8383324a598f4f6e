//! The methods that only look at a machine.

use fsm_core::chart::{FieldId, StateId};
use fsm_core::program::Program;
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use crate::emit::rust::{any, generated, near, none};
use crate::emit::storage::{Access, Storage};
use crate::layout::{Layout, Part};

pub fn queries(storage: &Storage, program: &Program) -> TokenStream {
    let chart = storage.chart;
    let private = &storage.names.private;
    let state = &storage.names.state_enum;
    let time = storage.names.time_type();
    let leaf = storage.leaf_of(Layout::ROOT, &quote!(self.__state));
    let leaves = quote!(<Self as #private::Lanes<#state>>::leaves(self));
    let is_in = if chart.lanes.len() == 1 {
        quote!(#private::contains(__state, Self::state(self)))
    } else {
        quote!(#private::is_in(__state, &#leaves))
    };
    let generics = &chart.signature.generics;
    let captured = generics
        .type_params()
        .map(|it| &it.ident)
        .chain(generics.const_params().map(|it| &it.ident));
    let is_done = storage.is_any_active(&Vec::from_iter(chart.endings()));
    let next_timeout = if chart.has_pause() || !chart.sub_machines.is_empty() {
        let due = storage.due(false);
        quote!(::core::option::Option::map(#due, <#time as #private::Count>::from_raw))
    } else if storage.has_timers() {
        quote!(#private::earliest(Self::__running(self)))
    } else {
        none()
    };
    let is_polling = is_polling(storage, program);
    let running = storage.running_function();
    let pauses = storage.pause_functions();
    let accessors = accessors(storage);
    let deferred = storage.has_defer.then(|| {
        quote! {
            /// How many events are stored, to be handled later.
            #[inline]
            #[must_use]
            pub fn deferred(&self) -> ::core::primitive::usize {
                if Self::is_done(self) { 0 } else { #private::Deferred::count(&self.__deferred) }
            }
        }
    });
    let bool = quote!(::core::primitive::bool);
    quote! {
        /// The active leaf, or the outermost active parallel state if there is one.
        #[inline]
        #[must_use]
        pub fn state(&self) -> #state { #leaf }

        /// Whether the state is active.
        #[inline]
        #[must_use]
        pub fn is_in(&self, __state: #state) -> #bool { #is_in }

        /// All active states, in written order.
        pub fn active(&self) -> impl ::core::iter::Iterator<Item = #state> + ::core::clone::Clone + use<#(#captured),*> {
            #private::active(#leaves)
        }

        /// Whether a top-level final state has ended the machine.
        #[inline]
        #[must_use]
        pub fn is_done(&self) -> #bool { #is_done }

        /// The time until the earliest running timer is due.
        #[inline]
        #[must_use]
        pub fn next_timeout(&self) -> ::core::option::Option<#time> { #next_timeout }

        /// Whether it needs steady ticks: for a `when`, a `tick` block, or an `always` that reads `elapsed!`.
        #[inline]
        #[must_use]
        pub fn is_polling(&self) -> #bool { #is_polling }

        #deferred
        #running
        #pauses
        #accessors
    }
}

fn is_polling(storage: &Storage, program: &Program) -> TokenStream {
    let chart = storage.chart;
    let polls = |state: StateId| {
        !chart[state].tick.is_empty()
            || chart[state].rules.iter().any(|&rule| program.needs_polling(chart, rule))
    };
    let mut polling: Vec<StateId> = Vec::new();
    for state in chart.state_ids() {
        if polling.last().is_none_or(|&outer| !chart.contains(outer, state)) && polls(state) {
            polling.push(state);
        }
    }
    let mut tests = Vec::new();
    for states in polling.chunk_by(|&a, &b| chart.pause_around(a) == chart.pause_around(b)) {
        let is_running = storage.is_any_running(states);
        let is_paused = storage.is_paused(states[0]).into_iter();
        tests.push(quote!(#is_running #(&& !#is_paused)*));
    }
    for id in chart.sub_machine_ids() {
        let is_polling = storage.ask_statechart(id, "is_polling");
        tests.push(storage.with_running_sub_machine(id, &is_polling, &quote!(false)));
    }
    any(&tests)
}

fn accessors(storage: &Storage) -> TokenStream {
    let with_accessors =
        storage.chart.field_ids().filter(|&field| !storage.chart[field].visibility.is_empty());
    let both = |id: FieldId| {
        let field = &storage.chart[id];
        let name_mut = format_ident!("{}_mut", field.name, span = near(field.ident.span()));
        let is_writable = storage.chart.sub_machine_in(id).is_none() && field.var.is_none();
        let write = is_writable.then(|| accessor(storage, id, &name_mut, Access::Write));
        [accessor(storage, id, &generated(&field.ident), Access::Read)].into_iter().chain(write)
    };
    with_accessors.flat_map(both).collect()
}

fn accessor(storage: &Storage, id: FieldId, name: &Ident, access: Access) -> TokenStream {
    let field = &storage.chart[id];
    let borrow = access.borrow();
    let visibility = &field.visibility;
    let ty = storage.part_type(Part::Field(id));
    let docs = match access {
        Access::Read => field.attributes.doc_tokens.clone(),
        Access::Write => crate::docs::copy(&field.attributes),
    };
    let (returns, about) = if storage.is_machine_field(id) {
        (quote!(#borrow #ty), format!("The machine's `{}`.", field.name))
    } else {
        let about = format!(
            "The `{}` of `{}`, while that state is active.",
            field.name, storage.chart[field.state].name
        );
        (quote!(::core::option::Option<#borrow #ty>), about)
    };
    let about = crate::docs::sequel(&field.attributes, &about);
    let value = storage.field_of(&quote!(self), id, access);
    quote!(#docs #about #[inline] #[must_use] #visibility fn #name(#borrow self) -> #returns { #value })
}
