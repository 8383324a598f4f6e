//! Finds, at run time, which of some states are active.

use fsm_core::chart::StateId;
use proc_macro2::TokenStream;
use quote::quote;

use super::Generator;

/// A state on the way to some items, with those that are its own and those inside it.
pub struct Visit<'i, T> {
    pub state: StateId,
    pub own: &'i [T],
    pub inside: &'i [T],
}

impl Generator<'_> {
    /// Sorts the items inside `state`, which come in the order of their states, by child.
    pub(super) fn children_with<'i, T: Copy>(
        &self,
        state: StateId,
        mut items: &'i [T],
        state_of: &impl Fn(T) -> StateId,
    ) -> Vec<Visit<'i, T>> {
        let (chart, mut visits) = (self.chart, Vec::new());
        while let Some(child) = items.first().and_then(|&item| {
            chart.lineage(state_of(item)).find(|&it| chart[it].parent == Some(state))
        }) {
            let (within, later) =
                items.split_at(items.partition_point(|&item| state_of(item) < chart[child].end));
            let (own, inside) =
                within.split_at(within.partition_point(|&item| state_of(item) == child));
            visits.push(Visit { state: child, own, inside });
            items = later;
        }
        visits
    }

    /// The same for a compound state, but going on through compound children with nothing of their
    /// own. At most one of the results is active.
    pub(super) fn alternatives<'i, T: Copy>(
        &self,
        state: StateId,
        items: &'i [T],
        state_of: &impl Fn(T) -> StateId,
    ) -> Vec<Visit<'i, T>> {
        let open = |visit: Visit<'i, T>| {
            if visit.own.is_empty() && self.chart[visit.state].is_compound() {
                self.alternatives(visit.state, visit.inside, state_of)
            } else {
                vec![visit]
            }
        };
        self.children_with(state, items, state_of).into_iter().flat_map(open).collect()
    }

    /// Runs the code of whichever of these states is active.
    pub(super) fn choose(
        &self,
        arms: impl IntoIterator<Item = (StateId, TokenStream)>,
    ) -> TokenStream {
        self.choose_among(arms.into_iter().map(|(state, code)| (vec![state], code)))
    }

    /// The same, where several states share their code.
    pub(super) fn choose_among(
        &self,
        arms: impl IntoIterator<Item = (Vec<StateId>, TokenStream)>,
    ) -> TokenStream {
        let arm = |(states, code): (Vec<_>, _)| {
            let pattern = self.pattern_of_any(states);
            quote!(#pattern => { #code })
        };
        let arms: TokenStream = arms.into_iter().map(arm).collect();
        if arms.is_empty() { arms } else { quote!(match self.__state { #arms _ => {} }) }
    }

    /// Runs the code that `visit` gives for each active state on the way from `state` to the items.
    pub(super) fn descend<T: Copy>(
        &self,
        state: StateId,
        items: &[T],
        state_of: &impl Fn(T) -> StateId,
        visit: impl Fn(Visit<T>) -> TokenStream,
    ) -> TokenStream {
        if self.chart[state].is_parallel() {
            return self.children_with(state, items, state_of).into_iter().map(visit).collect();
        }
        self.choose(
            self.alternatives(state, items, state_of).into_iter().map(|it| (it.state, visit(it))),
        )
    }

    /// The machine itself, as a visit to all of the items.
    pub(super) fn whole<'i, T: Copy>(
        items: &'i [T],
        state_of: &impl Fn(T) -> StateId,
    ) -> Visit<'i, T> {
        let (own, inside) =
            items.split_at(items.partition_point(|&item| state_of(item) == StateId::ROOT));
        Visit { state: StateId::ROOT, own, inside }
    }
}
