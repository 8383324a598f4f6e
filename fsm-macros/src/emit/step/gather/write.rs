//! Prepares the new states of every lane, and then writes them all.
//!
//! What is carried from the one phase to the other has a variable for each new part, and the old
//! data one for each slot. So the frame does not grow with the number of transitions.

use std::collections::HashSet;

use fsm_core::hash::insert_sorted;
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::{Lane, RegionStep};
use crate::emit::rust::{append, none, number, some, take};
use crate::emit::signatures::Body;
use crate::emit::step::write::{Old, take_drafts, write_drafts};
use crate::layout::Store;

/// How many lanes with a `move` may nest the rest of the write in a closure.
const NESTED_MOVES: usize = 16;

impl RegionStep<'_> {
    /// Lanes share their carriers, unless closures around the later lanes would borrow them.
    fn carrier(&self, position: usize, variable: &Ident) -> Ident {
        let lane =
            if self.has_moves { self.lane_of(self.transition(position).rule).head.0 } else { 0 };
        format_ident!("__ready_{lane}{}", variable.to_string()[1..])
    }

    fn drafts(&self) -> Vec<Store> {
        let mut drafts = Vec::new();
        for prepared in &self.prepared {
            for &store in &prepared.builder.needs.drafts {
                insert_sorted(&mut drafts, store);
            }
        }
        drafts
    }

    pub(super) fn prepare(&self, lanes: &[&Lane]) -> TokenStream {
        let mut code = take_drafts(&self.drafts());
        let mut declared = HashSet::new();
        for &position in &self.positions {
            for variable in &self.prepared(position).builder.variables {
                let carrier = self.carrier(position, variable);
                if declared.insert(carrier.to_string()) {
                    let none = none();
                    append(&mut code, quote!(let mut #carrier = #none;));
                }
            }
        }
        for lane in lanes {
            append(&mut code, self.on_pick(lane, &|position| self.prepare_one(position)));
        }
        code
    }

    fn prepare_one(&self, position: usize) -> TokenStream {
        let prepared = self.prepared(position);
        let mut keep = TokenStream::new();
        for variable in &prepared.builder.variables {
            let carrier = self.carrier(position, variable);
            let value = some(variable);
            append(&mut keep, quote!(#carrier = #value;));
        }
        let code = prepared.prepare_then(&quote!(), &keep);
        if code.is_empty() {
            return code;
        }
        let rule = self.transition(position).rule;
        let lints = self.operations.code.lints_of_rule(rule);
        let unpack = self.unpack_for_arguments(rule);
        quote!(#lints { #unpack #code };)
    }

    pub(super) fn write(&self, lanes: &[&Lane]) -> TokenStream {
        let names = self.operations.names;
        let machine = if self.has_moves { quote!(__machine) } else { quote!(self) };
        let body = if self.has_moves { Body::Infallible } else { Body::Step };
        let picks = self.lanes.iter().map(|lane| &lane.pick);
        let mut code = quote!(__O::fired_together(__observer, #machine, &[#(#picks),*]););
        let mut nested = 0;
        // Built from the last lane back, since a lane with a `move` takes in all that follows it.
        for lane in lanes.iter().rev() {
            let moves =
                lane.transitions.iter().any(|&it| !self.prepared(it).builder.moved.is_empty());
            nested += usize::from(moves);
            code = if moves && nested <= NESTED_MOVES {
                self.write_lane_around(lane, &code)
            } else {
                let write = self.write_lane(lane, &machine, body);
                quote!(#write #code)
            };
        }
        let drafts = write_drafts(&self.drafts());
        if self.has_moves {
            let private = &names.private;
            return quote!(#drafts #private::scoped(|| { let __machine = &mut *self; #code }););
        }
        quote!({ #drafts #code })
    }

    /// Writes a lane's pick, and keeps its old data until the end of the block.
    fn write_lane(&self, lane: &Lane, machine: &TokenStream, body: Body) -> TokenStream {
        let old = |position: usize| {
            let prepared = self.prepared(position);
            let slot = prepared.slot().filter(|_| prepared.leaves_data)?;
            let is_whole = prepared.builder.moved.is_empty();
            let name = format_ident!("__left_{}_{}", lane.head.0, slot.0);
            Some(if is_whole { (name, true) } else { (format_ident!("__left_{position}"), false) })
        };
        let mut code = TokenStream::new();
        let mut declared = HashSet::new();
        for &position in &lane.transitions {
            if let Some((name, is_whole)) = old(position)
                && declared.insert(name.to_string())
            {
                let none = none();
                append(
                    &mut code,
                    if is_whole { quote!(let mut #name = #none;) } else { quote!(let #name;) },
                );
            }
        }
        append(
            &mut code,
            self.on_pick(lane, &|position| {
                let prepared = self.prepared(position);
                match old(position) {
                    Some((name, false)) => {
                        self.write_one(position, machine, Some(Old::Unset(&name)), body)
                    }
                    old if prepared.needs_own_frame => {
                        let private = &self.operations.names.private;
                        let old = old.as_ref().map(|(name, _)| Old::Optional(name));
                        let write = self.write_one(position, machine, old, Body::Infallible);
                        quote!(#private::scoped(|| { #write });)
                    }
                    old => {
                        let old = old.as_ref().map(|(name, _)| Old::Optional(name));
                        self.write_one(position, machine, old, body)
                    }
                }
            }),
        );
        code
    }

    /// What `move` leaves of the old data can't be handed out of a frame, so the `rest` of the write
    /// is run from inside it.
    fn write_lane_around(&self, lane: &Lane, rest: &TokenStream) -> TokenStream {
        let private = &self.operations.names.private;
        let left = format_ident!("__left");
        let mut arms = TokenStream::new();
        for &position in &lane.transitions {
            let prepared = self.prepared(position);
            let old = prepared.leaves_data.then_some(Old::Unset(&left));
            let declare = prepared.leaves_data.then(|| quote!(let #left;));
            let write = self.write_one(position, &quote!(__machine), old, Body::Infallible);
            let position = number(position);
            append(
                &mut arms,
                quote! {
                    #position => #private::scoped(|| { #declare #write __rest(__machine); }),
                },
            );
        }
        let pick = &lane.pick;
        quote! {
            let mut __rest = |__machine: &mut Self| { #rest };
            match #pick { #arms _ => __rest(__machine) }
        }
    }

    fn write_one(
        &self,
        position: usize,
        machine: &TokenStream,
        old: Option<Old>,
        body: Body,
    ) -> TokenStream {
        let prepared = self.prepared(position);
        let mut code = TokenStream::new();
        for variable in &prepared.builder.variables {
            let pattern = some(variable);
            let taken = take(&self.carrier(position, variable));
            let unreachable = self.operations.signatures.unreachable(body);
            append(&mut code, quote!(let #pattern = #taken else { #unreachable };));
        }
        append(&mut code, prepared.write(machine, old, body));
        code
    }
}
