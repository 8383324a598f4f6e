//! Prints the write: the part of a step that changes the machine, and runs none of the user's code.

use fsm_core::chart::StateId;
use fsm_core::program::{Op, Phase, Transition};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::prepare::Assignment;
use super::{Builder, Operations};
use crate::emit::rust::{append, number, some};
use crate::emit::signatures::Body;
use crate::emit::storage::store_name;
use crate::layout::{Layout, Part, SlotId, StandIn, Store};

/// A transition's new states, ready to be written.
pub struct Prepared<'a> {
    operations: &'a Operations<'a>,
    pub builder: Builder<'a>,
    /// The slot that is written, and its new value.
    new: Option<(SlotId, TokenStream)>,
    /// Whether the states that are left may hold data, which must drop only once all is written.
    pub leaves_data: bool,
    /// A debug build keeps a copy of each value that a function handles in its frame. So where a slot
    /// holds data, each transition gets frames of its own, or the stack would grow with their number.
    pub needs_own_frame: bool,
}

/// Where a write puts the old data.
pub enum Old<'v> {
    /// A variable that has not been given a value.
    Unset(&'v Ident),
    /// A variable that is `None`.
    Optional(&'v Ident),
}

impl<'a> Prepared<'a> {
    pub fn new(operations: &'a Operations, transition: &Transition) -> Self {
        let layout = &operations.storage.layout;
        let slot = transition.domain.map(|domain| layout.slot_inside(domain));
        let needs_own_frame = slot.is_some_and(|slot| layout.has_data_inside(layout[slot].owner));
        let has_arguments_outside = needs_own_frame && awaits_with_bindings(operations, transition);
        let mut builder =
            Builder::new(operations, if needs_own_frame { Body::Fallible } else { Body::Step });
        if has_arguments_outside {
            builder.around_arguments = Body::Step;
        }
        let mut made = builder.add(&transition.phases[Phase::Prepare]);
        let mut new = None;
        let mut leaves_data = false;
        for op in &transition.phases[Phase::Write] {
            if let Op::Write(domain) = *op {
                new = made.pop().map(|(_, value)| (layout.slot_inside(domain), value));
                leaves_data = layout.has_data_inside(domain);
            } else {
                builder.add(std::slice::from_ref(op));
            }
        }
        Self { operations, builder, new, leaves_data, needs_own_frame }
    }

    pub fn slot(&self) -> Option<SlotId> {
        self.new.as_ref().map(|&(slot, _)| slot)
    }

    /// All that can fail, between `first` and `last`, in a frame of its own if it needs one.
    pub fn prepare_then(&self, first: &TokenStream, last: &TokenStream) -> TokenStream {
        let Builder { reading, needs, arguments, .. } = &self.builder;
        let rest = self.builder.with_fields_lent();
        let code = quote!(#first #reading #rest #last);
        if !self.needs_own_frame || code.is_empty() {
            return code;
        }
        let signatures = self.operations.signatures;
        let ok = signatures.ok(quote!());
        let enclosed = |code| signatures.enclosed(&quote!(#code #ok), &quote!(()), needs.awaits);
        if self.builder.around_arguments == Body::Step {
            let call = enclosed(quote!(let __captured = (#(&mut #arguments,)*); #rest #last));
            return quote!(#first #reading #call;);
        }
        let call = enclosed(code);
        quote!(#call;)
    }

    pub fn write(&self, machine: &TokenStream, old: Option<Old>, body: Body) -> TokenStream {
        let mut code = self.write_slot(machine, old, body);
        append(&mut code, self.builder.assign_to(machine));
        code
    }

    fn write_slot(&self, machine: &TokenStream, old: Option<Old>, body: Body) -> TokenStream {
        let Some((slot, value)) = &self.new else { return TokenStream::new() };
        let Operations { storage, signatures, .. } = self.operations;
        let slot = *slot;
        let mut open = None;
        let mut place = quote!(#machine.__state);
        if slot != Layout::ROOT {
            let binding = [(Part::Slot(slot), format_ident!("__slot"))];
            let pattern = storage.opening(StateId::ROOT, &binding);
            let unreachable = signatures.unreachable(body);
            open = Some(quote!(let #pattern = &mut #place else { #unreachable };));
            place = quote!(*__slot);
        }
        let stand_in = storage.layout[slot].stand_in.filter(|_| !self.builder.moved.is_empty());
        let replace = |new: &TokenStream| quote!(::core::mem::replace(&mut #place, #new));
        let (old, stand_in) = match (old, stand_in) {
            (None, _) => return quote!(#open #place = #value;),
            (Some(Old::Optional(old)), _) => {
                let replaced = some(replace(value));
                return quote!(#open #old = #replaced;);
            }
            (Some(Old::Unset(old)), None) => {
                let replaced = replace(value);
                return quote!(#open #old = #replaced;);
            }
            (Some(Old::Unset(old)), Some(stand_in)) => (old, stand_in),
        };
        let replaced = replace(&match stand_in {
            StandIn::Variant(state) => storage.variant(slot, state, None),
            StandIn::Vacant => {
                let name = storage.slot_name(slot);
                quote!(#name::__Vacant)
            }
        });
        let mut moved = Vec::new();
        for &field in &self.builder.moved {
            moved.push((Part::Field(field), storage.old_field(field)));
        }
        let pattern = storage.opening(storage.layout[slot].owner, &moved);
        let unreachable = signatures.unreachable(body);
        quote! {
            #open
            #old = #replaced;
            let #pattern = #old else { #unreachable };
            #place = #value;
        }
    }
}

/// An `async` block holds a binding that it only reads as `&T`, which is `Send` only if `T` is `Sync`.
/// So arguments that use bindings are computed outside it.
fn awaits_with_bindings(operations: &Operations, transition: &Transition) -> bool {
    let chart = operations.chart;
    if !chart.signature.is_async
        || chart.argument_code(transition.rule).iter().all(|code| code.bindings.is_empty())
    {
        return false;
    }
    let mut trial = Builder::new(operations, Body::Step);
    trial.add(&transition.phases[Phase::Prepare]);
    trial.needs.awaits
}

impl Builder<'_> {
    /// Makes the assignments that have waited for the write.
    pub fn assign_to(&self, machine: &TokenStream) -> TokenStream {
        let mut code = TokenStream::new();
        for Assignment { store, place, value } in self.assignments.as_deref().unwrap_or_default() {
            let store = store_name(*store);
            let place = number(*place);
            append(&mut code, quote!(#machine.#store[#place] = #value;));
        }
        code
    }
}

/// Copies stores into drafts.
pub fn take_drafts(stores: &[Store]) -> TokenStream {
    let names = stores.iter().copied().map(store_name);
    quote!(#(let #names = &mut { self.#names };)*)
}

/// Copies them back.
pub fn write_drafts(stores: &[Store]) -> TokenStream {
    let names = stores.iter().copied().map(store_name);
    quote!(#(self.#names = *#names;)*)
}
