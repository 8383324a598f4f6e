//! The methods that only look at a machine.

use fsm_core::chart::{FieldId, StateId, Trigger};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::user_code::Access;
use super::{Generator, near, none, some};
use crate::layout::{Layout, Part};

impl Generator<'_> {
    pub(super) fn queries(&self) -> TokenStream {
        let (chart, private, state, time) =
            (self.chart, &self.private, &self.state_enum, self.time_type());
        let leaf = self.leaf_of(Layout::ROOT, &quote!(self.__state));
        let leaves = quote!(<Self as #private::Lanes<#state>>::leaves(self));
        let is_in = if chart.lanes.len() == 1 {
            quote!(#private::contains(__state, self.state()))
        } else {
            quote!(#private::is_in(__state, &#leaves))
        };
        let generics = &chart.signature.generics;
        let captured = generics
            .type_params()
            .map(|it| &it.ident)
            .chain(generics.const_params().map(|it| &it.ident));
        let is_done = self.is_any_active(chart.endings());
        let next_timeout =
            if self.has_timers() { quote!(#private::earliest(self.__running())) } else { none() };
        let polls = |&state: &StateId| {
            !chart[state].tick.is_empty()
                || chart[state]
                    .rules
                    .iter()
                    .any(|&rule| matches!(chart[rule].trigger, Trigger::When))
        };
        let outermost = |&state: &StateId| !chart.lineage(state).skip(1).any(|outer| polls(&outer));
        let is_polling = self
            .is_any_running(&chart.state_ids().filter(polls).filter(outermost).collect::<Vec<_>>());
        let (running, bool) = (self.running_function(), quote!(::core::primitive::bool));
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

            /// Whether an active state has a `when` rule or a `tick` block, and so needs steady ticks.
            #[inline]
            #[must_use]
            pub fn is_polling(&self) -> #bool { #is_polling }

            #running
        }
    }

    /// The innermost active state of a lane, as an `Option`.
    pub(super) fn lane_leaf(&self, lane: usize) -> TokenStream {
        let head = self.chart.lanes[lane];
        if head == StateId::ROOT {
            return some(quote!(self.state()));
        }
        let slot = self.chart[head].is_compound().then(|| self.layout.slot_inside(head));
        let binding: Vec<_> =
            slot.iter().map(|&slot| (Part::Slot(slot), format_ident!("__slot"))).collect();
        let leaf = some(
            slot.map_or_else(|| self.state_path(head), |slot| self.leaf_of(slot, &quote!(*__slot))),
        );
        let (pattern, none) = (self.pattern(head, &binding), none());
        quote!(match &self.__state { #pattern => #leaf, _ => #none })
    }

    /// A reference to a field of `machine`: in an `Option`, unless it is the machine's own.
    pub(super) fn field_of(
        &self,
        machine: &TokenStream,
        field: FieldId,
        access: Access,
    ) -> TokenStream {
        let (borrow, member) = (access.borrow(), self.member(Part::Field(field)));
        if self.is_machine_field(field) {
            return quote!(#borrow #machine.#member);
        }
        let pattern =
            self.opening(StateId::ROOT, &[(Part::Field(field), format_ident!("__value"))]);
        let (found, none) = (some(quote!(__value)), none());
        quote!(match #borrow #machine.__state { #pattern => #found, _ => #none })
    }

    pub(super) fn accessors(&self) -> TokenStream {
        let with_accessors =
            self.chart.field_ids().filter(|&field| !self.chart[field].visibility.is_empty());
        let both = |id: FieldId| {
            let field = &self.chart[id];
            let name_mut = format_ident!("{}_mut", field.name, span = near(field.ident.span()));
            [
                self.accessor(id, &super::ours(&field.ident), Access::Read),
                self.accessor(id, &name_mut, Access::Write),
            ]
        };
        with_accessors.flat_map(both).collect()
    }

    fn accessor(&self, id: FieldId, name: &Ident, access: Access) -> TokenStream {
        let (field, borrow) = (&self.chart[id], access.borrow());
        let (visibility, ty) = (&field.visibility, self.part_type(Part::Field(id)));
        let docs = match access {
            Access::Read => field.attributes.doc_tokens.clone(),
            Access::Write => crate::docs::copy(&field.attributes),
        };
        let (returns, about) = if self.is_machine_field(id) {
            (quote!(#borrow #ty), format!("The machine's `{}`.", field.name))
        } else {
            let about = format!(
                "The `{}` of `{}`, while that state is active.",
                field.name, self.chart[field.state].name
            );
            (quote!(::core::option::Option<#borrow #ty>), about)
        };
        let about = crate::docs::sequel(&field.attributes, &about);
        let value = self.field_of(&quote!(self), id, access);
        quote!(#docs #about #[inline] #[must_use] #visibility fn #name(#borrow self) -> #returns { #value })
    }
}
