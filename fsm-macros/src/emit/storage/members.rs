//! The members of the machine's struct and of its variants, in types, values and patterns.

use fsm_core::chart::StateId;
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::Storage;
use crate::emit::rust::append;
use crate::layout::Part;

/// The length of the tuples in which a wide variant keeps its parts.
const TUPLE: usize = 12;

impl Storage<'_> {
    /// A part's name in its struct or variant.
    pub fn member(&self, part: Part) -> Ident {
        match part {
            Part::Slot(slot) if self.layout[slot].owner == StateId::ROOT => {
                format_ident!("__state")
            }
            Part::Slot(slot) => format_ident!("__in_{}", self.stem(self.layout[slot].owner)),
            Part::Field(field) => format_ident!("__field_{}", self.layout.stems.fields[field.0]),
        }
    }

    /// `member: text,` for parts of one struct or variant. Only a pattern may leave some out.
    pub fn members(&self, parts: &[(Part, TokenStream)]) -> TokenStream {
        let mut members = TokenStream::new();
        let mut placed = Vec::new();
        let mut count = 0;
        for (part, text) in parts {
            if let Some(place) = self.layout.place_in_wide_variant(*part) {
                placed.insert(placed.partition_point(|&(at, _)| at < place.at), (place.at, text));
                count = place.of;
            } else {
                let member = self.member(*part);
                append(&mut members, quote!(#member: #text,));
            }
        }
        if placed.is_empty() {
            return members;
        }
        let tuples = tuples(&placed, 0, count);
        quote!(__parts: #tuples,)
    }

    /// The members of a pattern that binds each part of a state to its own name.
    pub fn bind_members(&self, state: StateId) -> TokenStream {
        let parts = self.layout.parts(state);
        let names = parts.iter().map(|&part| self.member(part));
        if parts.first().and_then(|&part| self.layout.place_in_wide_variant(part)).is_none() {
            return quote!(#(#names),*);
        }
        let named = parts.iter().zip(names).map(|(&part, name)| (part, quote!(#name)));
        self.members(&named.collect::<Vec<_>>())
    }
}

/// Nested tuples for the `count` places from `first` on, with `_` where nothing is placed.
fn tuples(placed: &[(usize, &TokenStream)], first: usize, count: usize) -> TokenStream {
    match *placed {
        [] => return quote!(_),
        [(_, text)] if count == 1 => return text.clone(),
        _ => {}
    }
    let each = count.div_ceil(TUPLE);
    let mut elements = TokenStream::new();
    let mut rest = placed;
    for start in (first..first + count).step_by(each) {
        if rest.is_empty() {
            return quote!((#elements ..));
        }
        let (inside, later) = rest.split_at(rest.partition_point(|&(at, _)| at < start + each));
        let element = tuples(inside, start, each.min(first + count - start));
        append(&mut elements, quote!(#element,));
        rest = later;
    }
    quote!((#elements))
}
