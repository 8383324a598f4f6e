//! The public enum of a machine's states, and the tables of the chart's shape.

use fsm_core::chart::{Attributes, StateId};
use fsm_core::plan::Plan;
use proc_macro2::{Literal, TokenStream};
use quote::quote;

use crate::emit::names::{Names, position};
use crate::emit::rust::number;

pub fn state_enum(names: &Names, plan: &Plan) -> [TokenStream; 5] {
    let name = &names.state_enum;
    let private = &names.private;
    let visibility = &names.chart.signature.visibility;
    let variants = names.chart.state_ids().skip(1).map(|state| {
        let attributes = &names.chart[state].attributes;
        let variant = &names.variants[state.0];
        let docs = &attributes.doc_tokens;
        let other = &attributes.other;
        if docs.is_empty() {
            quote!(#[doc = " A state."] #other #variant,)
        } else {
            quote!(#docs #other #variant,)
        }
    });
    let written = names.chart.signature.state_attributes.as_deref();
    let docs = format!(" The states of `{}`, in written order.", names.chart.root().name);
    let docs = written
        .map(|it| it.doc_tokens.clone())
        .filter(|it| !it.is_empty())
        .unwrap_or_else(|| quote!(#[doc = #docs]));
    let attributes = written.map(|Attributes { rust_lints, other, .. }| quote!(#rust_lints #other));
    let all = &names.variants[1..];
    let count = number(names.variants.len() - 1);
    let format = |name_of_trait| {
        quote! {
            impl ::core::fmt::#name_of_trait for #name {
                fn fmt(&self, __formatter: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                    ::core::fmt::Formatter::pad(__formatter, <#name as #private::Tables>::NAMES[*self as ::core::primitive::usize])
                }
            }
        }
    };
    [
        quote! {
            #docs
            #[derive(::core::clone::Clone, ::core::marker::Copy, ::core::cmp::PartialEq, ::core::cmp::Eq, ::core::cmp::PartialOrd, ::core::cmp::Ord, ::core::hash::Hash)]
            #attributes
            #visibility enum #name { #(#variants)* }
        },
        quote! {
            impl #name {
                /// Every state, in written order.
                pub const ALL: [Self; #count] = [#(Self::#all),*];

                /// The state's name, as written.
                #[must_use]
                pub const fn name(self) -> &'static ::core::primitive::str {
                    <Self as #private::Tables>::NAMES[self as ::core::primitive::usize]
                }

                /// The state that this one is written in, or `None` at the top level.
                #[must_use]
                pub const fn parent(self) -> ::core::option::Option<Self> {
                    #private::parent(self as ::core::primitive::usize)
                }
            }
        },
        format(quote!(Debug)),
        format(quote!(Display)),
        tables(names, plan),
    ]
}

/// The runtime's `Transitions`.
fn transitions(names: &Names, plan: &Plan) -> TokenStream {
    let chart = names.chart;
    let (mut texts, mut rows) = (String::new(), Vec::new());
    for transition in &plan.transitions {
        texts += &chart.arm_text(transition.rule, transition.arm);
        // The machine itself has no position, and wraps round to the greatest.
        let source = chart[transition.rule].source.0.wrapping_sub(1);
        let left = transition
            .change
            .as_ref()
            .map_or(0..0, |change| change.domain.0..chart[change.domain].end.0 - 1);
        rows.extend_from_slice(&(texts.len() as u32).to_le_bytes());
        for position in [source, left.start, left.end] {
            rows.extend_from_slice(&(position as u16).to_le_bytes());
        }
    }
    let (private, rows) = (&names.private, Literal::byte_string(&rows));
    quote!(#private::Transitions { texts: #texts, rows: #rows })
}

fn tables(names: &Names, plan: &Plan) -> TokenStream {
    let chart = names.chart;
    let name = &names.state_enum;
    let private = &names.private;
    let states = &chart.states[1..];
    let state_names = states.iter().map(|state| &state.name);
    let parents = states.iter().map(|state| position(state.parent.unwrap_or(StateId::ROOT)));
    let ends = states.iter().map(|state| position(state.end));
    let lanes = states.iter().map(|state| number(state.lane));
    let transitions = transitions(names, plan);
    let machine = &chart.root().name;
    let fingerprint = Literal::u64_unsuffixed(plan.fingerprint(chart));
    let has_sub_machines = (!chart.sub_machines.is_empty()).then(|| {
        quote!(
            const HAS_SUB_MACHINES: ::core::primitive::bool = true;
        )
    });
    let text = quote!(&'static ::core::primitive::str);
    let index = quote!(::core::primitive::u16);
    let all = if chart.states.iter().any(|state| state.name == "ALL") {
        quote!([])
    } else {
        quote!(Self::ALL)
    };
    quote! {
        #[doc(hidden)]
        impl #private::Tables for #name {
            const MACHINE_NAME: #text = #machine;
            const FINGERPRINT: ::core::primitive::u64 = #fingerprint;
            #has_sub_machines
            const STATES: &'static [Self] = &#all;
            const NAMES: &'static [#text] = &[#(#state_names),*];
            const PARENTS: &'static [#index] = &[#(#parents),*];
            const ENDS: &'static [#index] = &[#(#ends),*];
            const LANES: &'static [#index] = &[#(#lanes),*];
            const TRANSITIONS: #private::Transitions = #transitions;

            #[inline(always)]
            fn position(self) -> ::core::primitive::usize {
                self as ::core::primitive::usize
            }
        }
    }
}
