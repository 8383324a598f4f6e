//! Patterns that test for a state and reach its data.

use fsm_core::chart::{FieldId, StateId};
use fsm_core::program::Branch;
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::{Access, Storage};
use crate::emit::rust::{append, match_some, none, some};
use crate::layout::{Part, SlotId, Store};

/// The variants on the way to a state, outermost first, each with its slot.
type Route = Vec<(SlotId, StateId)>;

pub fn store_name(store: Store) -> Ident {
    match store {
        Store::Countdown => format_ident!("__countdown"),
        Store::Timers => format_ident!("__timers"),
        Store::Spent => format_ident!("__spent"),
        Store::Ages => format_ident!("__ages"),
        Store::History => format_ident!("__history"),
    }
}

impl Storage<'_> {
    pub fn slot_name(&self, slot: SlotId) -> Ident {
        let machine = &self.chart.root().name;
        let owner = self.layout[slot].owner;
        match (self.layout[slot].is_plain, owner) {
            (true, _) => self.names.state_enum.clone(),
            (false, StateId::ROOT) => format_ident!("__{machine}Top"),
            (false, _) => format_ident!("__{machine}_{}", self.chart[owner].name),
        }
    }

    /// A variant of `slot`, with the members given.
    pub fn variant(
        &self,
        slot: SlotId,
        state: StateId,
        members: Option<TokenStream>,
    ) -> TokenStream {
        let name = self.slot_name(slot);
        let variant = &self.names.variants[state.0];
        match members {
            Some(members) => quote!(#name::#variant { #members }),
            None => quote!(#name::#variant),
        }
    }

    fn variant_pattern(
        &self,
        slot: SlotId,
        state: StateId,
        members: &[(Part, TokenStream)],
    ) -> TokenStream {
        let is_bare = self.chart[state].fields.is_empty() && self.chart[state].children.is_empty();
        let members = self.members(members);
        self.variant(slot, state, (!is_bare).then(|| quote!(#members ..)))
    }

    /// Matches the top slot while `state` is active, and binds parts of it and of its ancestors.
    pub fn pattern(&self, state: StateId, bindings: &[(Part, Ident)]) -> TokenStream {
        self.pattern_within(StateId::ROOT, state, bindings)
    }

    /// The same for the slot that `top` owns.
    pub fn pattern_within(
        &self,
        top: StateId,
        state: StateId,
        bindings: &[(Part, Ident)],
    ) -> TokenStream {
        let chart = self.chart;
        let layout = &self.layout;
        let mut state = state;
        let mut inner = None;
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
                members.push((Part::Slot(slot), pattern));
            }
            for (part, name) in bindings.iter().filter(|(part, _)| self.owner_of(*part) == state) {
                members.push((*part, quote!(#name)));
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
    pub fn opening(&self, top: StateId, bindings: &[(Part, Ident)]) -> TokenStream {
        let innermost = bindings.iter().map(|(part, _)| self.owner_of(*part)).max();
        self.pattern_within(top, innermost.unwrap_or(top), bindings)
    }

    pub fn is_machine_field(&self, field: FieldId) -> bool {
        self.chart[field].state == StateId::ROOT
    }

    /// The variable for a field that the machine holds already.
    pub fn old_field(&self, field: FieldId) -> Ident {
        format_ident!("__old_{}", self.layout.stems.fields[field.0])
    }

    pub fn is_any_active(&self, states: &[StateId]) -> TokenStream {
        if states.is_empty() {
            return quote!(false);
        }
        let pattern = self.pattern_of_any(states);
        quote!(::core::matches!(self.__state, #pattern))
    }

    /// An arm of a `match` on the top slot.
    pub fn state_arm(&self, states: &[StateId], code: &TokenStream) -> TokenStream {
        let pattern = self.pattern_of_any(states);
        quote!(#pattern => { #code })
    }

    /// Runs the code of the branch whose state is active.
    pub fn if_active<T>(
        &self,
        branches: &[Branch<T>],
        code: &dyn Fn(&[T]) -> TokenStream,
    ) -> TokenStream {
        let mut arms = TokenStream::new();
        for branch in branches {
            append(&mut arms, self.state_arm(&[branch.state], &code(&branch.body)));
        }
        match_some(&quote!(self.__state), arms)
    }

    /// Matches the top slot while any of these states is active.
    fn pattern_of_any(&self, states: &[StateId]) -> TokenStream {
        let chart = self.chart;
        let layout = &self.layout;
        if let [state] = *states {
            return self.pattern(state, &[]);
        }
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
        for &state in states {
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
                        let part = Part::Slot(routes[0][depth + 1].0);
                        let inner = self.pattern_of_routes(routes, depth + 1);
                        patterns.push(self.variant_pattern(slot, state, &[(part, inner)]));
                    }
                }
            }
        }
        quote!(#(#patterns)|*)
    }

    /// Whether any of these states' rules, timers and `tick` apply. The machine's own stop when it is done.
    pub fn is_any_running(&self, states: &[StateId]) -> TokenStream {
        match states.contains(&StateId::ROOT) {
            true if self.chart.endings().next().is_none() => quote!(true),
            true => quote!(!Self::is_done(self)),
            false => self.is_any_active(states),
        }
    }

    /// `code`, held back if it belongs to a machine that is done.
    pub fn unless_done(&self, state: StateId, code: TokenStream) -> TokenStream {
        if state != StateId::ROOT || code.is_empty() || self.chart.endings().next().is_none() {
            return code;
        }
        quote!(if !Self::is_done(self) { #code })
    }

    /// The innermost active state of a lane, as an `Option`.
    pub fn lane_leaf(&self, lane: usize) -> TokenStream {
        let head = self.chart.lanes[lane];
        if head == StateId::ROOT {
            return some(quote!(Self::state(self)));
        }
        let slot = self.chart[head].is_compound().then(|| self.layout.slot_inside(head));
        let binding: Vec<_> =
            slot.iter().map(|&slot| (Part::Slot(slot), format_ident!("__slot"))).collect();
        let leaf = some(slot.map_or_else(
            || self.names.state_path(head),
            |slot| self.leaf_of(slot, &quote!(*__slot)),
        ));
        let pattern = self.pattern(head, &binding);
        let none = none();
        quote!(match &self.__state { #pattern => #leaf, _ => #none })
    }

    /// A reference to a field of `machine`: in an `Option`, unless it is the machine's own.
    pub fn field_of(&self, machine: &TokenStream, field: FieldId, access: Access) -> TokenStream {
        let borrow = access.borrow();
        let member = self.member(Part::Field(field));
        if self.is_machine_field(field) {
            return quote!(#borrow #machine.#member);
        }
        let pattern =
            self.opening(StateId::ROOT, &[(Part::Field(field), format_ident!("__value"))]);
        let found = some(quote!(__value));
        let none = none();
        quote!(match #borrow #machine.__state { #pattern => #found, _ => #none })
    }
}
