//! Patterns that test for a state and reach its data.

use fsm_core::chart::{FieldId, StateId};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::{Generator, any};
use crate::layout::{Part, SlotId, Store};

/// The variants on the way to a state, outermost first, each with its slot.
type Route = Vec<(SlotId, StateId)>;

impl Generator<'_> {
    /// A part's name in its struct or variant.
    pub(super) fn member(&self, part: Part) -> Ident {
        match part {
            Part::Slot(slot) if self.layout[slot].owner == StateId::ROOT => {
                format_ident!("__state")
            }
            Part::Slot(slot) => format_ident!("__in_{}", self.stem(self.layout[slot].owner)),
            Part::Field(field) => format_ident!("__field_{}", self.layout.names.fields[field.0]),
        }
    }

    pub(super) fn store_name(store: Store) -> Ident {
        match store {
            Store::Timers => format_ident!("__timers"),
            Store::Spent => format_ident!("__spent"),
            Store::Ages => format_ident!("__ages"),
            Store::History => format_ident!("__history"),
        }
    }

    pub(super) fn slot_name(&self, slot: SlotId) -> Ident {
        let (machine, owner) = (&self.chart.root().name, self.layout[slot].owner);
        match (self.layout[slot].is_plain, owner) {
            (true, _) => self.state_enum.clone(),
            (false, StateId::ROOT) => format_ident!("__{machine}Top"),
            (false, _) => format_ident!("__{machine}_{}", self.chart[owner].name),
        }
    }

    /// A variant of `slot`, with the members given.
    pub(super) fn variant(
        &self,
        slot: SlotId,
        state: StateId,
        members: Option<TokenStream>,
    ) -> TokenStream {
        let (name, variant) = (self.slot_name(slot), &self.variants[state.0]);
        match members {
            Some(members) => quote!(#name::#variant { #members }),
            None => quote!(#name::#variant),
        }
    }

    fn variant_pattern(
        &self,
        slot: SlotId,
        state: StateId,
        members: &[TokenStream],
    ) -> TokenStream {
        let is_bare = self.chart[state].fields.is_empty() && self.chart[state].children.is_empty();
        self.variant(slot, state, (!is_bare).then(|| quote!(#(#members,)* ..)))
    }

    /// Matches the top slot while `state` is active, and binds parts of it and of its ancestors.
    pub(super) fn pattern(&self, state: StateId, bindings: &[(Part, Ident)]) -> TokenStream {
        self.pattern_within(StateId::ROOT, state, bindings)
    }

    /// The same for the slot that `top` owns.
    pub(super) fn pattern_within(
        &self,
        top: StateId,
        state: StateId,
        bindings: &[(Part, Ident)],
    ) -> TokenStream {
        let (chart, layout) = (self.chart, &self.layout);
        let (mut state, mut inner) = (state, None);
        if layout.is_hollow(state) {
            let slot = layout.slot_inside(state);
            let variants = layout
                .variants_inside(state)
                .iter()
                .map(|&variant| self.variant_pattern(slot, variant, &[]));
            (state, inner) = (layout[slot].owner, Some((slot, quote!(#(#variants)|*))));
        }
        let mut members = Vec::new();
        while let (false, Some(parent)) = (state == top, chart[state].parent) {
            if let Some((slot, pattern)) = inner.take() {
                let member = self.member(Part::Slot(slot));
                members.push(quote!(#member: #pattern));
            }
            for (part, name) in bindings.iter().filter(|(part, _)| self.owner_of(*part) == state) {
                let member = self.member(*part);
                members.push(quote!(#member: #name));
            }
            if chart[parent].is_parallel() {
                state = parent;
            } else {
                let slot = layout.slot_inside(parent);
                inner =
                    Some((slot, self.variant_pattern(slot, state, &std::mem::take(&mut members))));
                state = layout[slot].owner;
            }
        }
        inner.map_or_else(|| quote!(_), |(_, pattern)| pattern)
    }

    fn owner_of(&self, part: Part) -> StateId {
        match part {
            Part::Field(field) => self.chart[field].state,
            Part::Slot(slot) => self.layout[slot].owner,
        }
    }

    /// The pattern that binds these parts, whose owners lie one inside another.
    pub(super) fn opening(&self, top: StateId, bindings: &[(Part, Ident)]) -> TokenStream {
        let innermost = bindings.iter().map(|(part, _)| self.owner_of(*part)).max();
        self.pattern_within(top, innermost.unwrap_or(top), bindings)
    }

    pub(super) fn is_machine_field(&self, field: FieldId) -> bool {
        self.chart[field].state == StateId::ROOT
    }

    /// Whether any of these states is active.
    pub(super) fn is_any_active(&self, states: impl IntoIterator<Item = StateId>) -> TokenStream {
        let pattern = self.pattern_of_any(states);
        any((!pattern.is_empty()).then(|| quote!(::core::matches!(self.__state, #pattern))))
    }

    /// Matches the top slot while any of these states is active.
    pub(super) fn pattern_of_any(&self, states: impl IntoIterator<Item = StateId>) -> TokenStream {
        let (chart, layout) = (self.chart, &self.layout);
        let route = |state: StateId| {
            let as_variant = |state: StateId| {
                let parent = chart[state].parent.filter(|&parent| chart[parent].is_compound())?;
                (!layout.is_hollow(state)).then(|| (layout.slot_inside(parent), state))
            };
            let mut route: Route = chart.lineage(state).filter_map(as_variant).collect();
            route.reverse();
            route
        };
        let mut routes = Vec::new();
        for state in states {
            if layout.is_hollow(state) {
                routes.extend(layout.variants_inside(state).iter().copied().map(route));
            } else {
                routes.push(route(state));
            }
        }
        routes.sort();
        self.pattern_of_routes(&routes, 0)
    }

    /// Writes `A { x: B | C }` for `A { x: B } | A { x: C }`. The routes are the same up to `depth`.
    fn pattern_of_routes(&self, routes: &[Route], depth: usize) -> TokenStream {
        let mut patterns = Vec::new();
        for routes in routes.chunk_by(|a, b| a.get(depth) == b.get(depth)) {
            match routes[0][depth..] {
                [] => return quote!(_),
                [(slot, state)] => patterns.push(self.variant_pattern(slot, state, &[])),
                [(slot, state), ..] => {
                    for routes in routes.chunk_by(|a, b| a[depth + 1].0 == b[depth + 1].0) {
                        let member = self.member(Part::Slot(routes[0][depth + 1].0));
                        let inner = self.pattern_of_routes(routes, depth + 1);
                        patterns.push(self.variant_pattern(
                            slot,
                            state,
                            &[quote!(#member: #inner)],
                        ));
                    }
                }
            }
        }
        quote!(#(#patterns)|*)
    }

    /// Whether a state's rules, timers and `tick` apply. The machine's own stop when it is done.
    pub(super) fn is_running(&self, state: StateId) -> TokenStream {
        match state {
            StateId::ROOT if self.chart.endings().next().is_none() => quote!(true),
            StateId::ROOT => quote!(!self.is_done()),
            state => self.is_any_active([state]),
        }
    }

    /// `code`, held back if it belongs to a machine that is done.
    pub(super) fn unless_done(&self, state: StateId, code: TokenStream) -> TokenStream {
        if state != StateId::ROOT || code.is_empty() || self.chart.endings().next().is_none() {
            return code;
        }
        quote!(if !self.is_done() { #code })
    }
}
