//! Remembers the states that are left, and enters them again.

use fsm_core::chart::{HistoryId, StateId};
use fsm_core::plan::Interior;
use proc_macro2::TokenStream;
use quote::quote;

use super::construct::{Builder, Parts};
use super::{Generator, none, number, some};
use crate::layout::Store;

impl Generator<'_> {
    /// Brings the draft `__history` up to date for a rule of `source` that leaves what is inside `domain`.
    pub(super) fn remember(&self, source: StateId, domain: StateId) -> Option<TokenStream> {
        let chart = self.chart;
        let top = chart.lineage(source).find(|&state| chart[state].parent == Some(domain));
        let is_left = |parent| {
            top.map_or(parent != domain && chart.contains(domain, parent), |top| {
                chart.contains(top, parent)
            })
        };
        let histories = || chart.history_ids().filter(|&history| is_left(chart[history].parent));
        let can_be_active = |parent| {
            chart.contains(parent, source)
                || chart.contains(source, parent)
                || chart.are_orthogonal(source, parent)
        };
        histories().find(|&history| can_be_active(chart[history].parent))?;
        let name = top.map_or_else(
            || format!("__remember_inside_{}", self.stem(domain)),
            |top| format!("__remember_all_{}", self.stem(top)),
        );
        let function = self.shared(&name, |name| {
            let (records, ty) =
                (histories().map(|history| self.record(history)), self.store_type(Store::History));
            quote!(#[inline] fn #name(&self, __history: &mut #ty) { #(#records)* })
        });
        Some(quote!(self.#function(__history);))
    }

    fn record(&self, history: HistoryId) -> TokenStream {
        let (parent, (first, lanes)) =
            (self.chart[history].parent, &self.layout.memory.histories[history.0]);
        if self.chart[parent].is_compound() && !self.chart[history].deep {
            let arms = self.chart[parent].children.iter().map(|&child| {
                let (pattern, place, child) =
                    (self.pattern(child, &[]), number(*first), some(self.state_path(child)));
                quote!(#pattern => __history[#place] = #child,)
            });
            return quote!(match self.__state { #(#arms)* _ => {} });
        }
        let (places, leaves) =
            ((*first..).map(number), lanes.iter().map(|&lane| self.lane_leaf(lane)));
        let is_active = self.is_any_active([parent]);
        quote!(if #is_active { #(__history[#places] = #leaves;)* })
    }
}

impl Builder<'_, '_> {
    /// The parts inside a history's parent.
    pub fn restore(&mut self, history: HistoryId) -> Parts {
        let generator = self.generator;
        let parent = generator.chart[history].parent;
        self.needs.drafts.insert(Store::History);
        let remembered = self.branch(parent, |builder| builder.remembered(history, parent));
        let default = self.branch(parent, |builder| {
            builder.interior(parent, generator.plan.history_default(history))
        });
        let (first, none) = (number(generator.layout.memory.histories[history.0].0), none());
        self.bind(parent, &quote!(match __history[#first] { #none => #default, _ => #remembered }))
    }

    /// The parts inside `state`, as a history that is not empty has them.
    fn remembered(&mut self, history: HistoryId, state: StateId) -> Parts {
        let generator = self.generator;
        let (chart, is_deep) = (generator.chart, generator.chart[history].deep);
        let enter = |builder: &mut Self, child: StateId| {
            builder.enter(child, |builder| {
                if is_deep {
                    builder.remembered(history, child)
                } else {
                    builder.interior(child, &Interior::Default)
                }
            })
        };
        let (true, Some((&last, others))) =
            (chart[state].is_compound(), chart[state].children.split_last())
        else {
            return chart[state].children.iter().flat_map(|&region| enter(self, region)).collect();
        };
        let (first, lanes) = &generator.layout.memory.histories[history.0];
        let place = number(first + lanes.partition_point(|&lane| lane < chart[state].lane));
        let arm = |&child: &StateId| {
            let can_be_recorded = |&inner: &StateId| {
                if is_deep {
                    chart[inner].lane == chart[child].lane && !chart[inner].is_compound()
                } else {
                    inner == child
                }
            };
            let recorded = chart
                .subtree(child)
                .filter(can_be_recorded)
                .map(|inner| generator.state_path(inner));
            let (pattern, value) =
                (some(quote!(#(#recorded)|*)), self.branch(state, |builder| enter(builder, child)));
            quote!(#pattern => #value,)
        };
        let arms: TokenStream = others.iter().map(arm).collect();
        let last = self.branch(state, |builder| enter(builder, last));
        self.bind(state, &quote!(match __history[#place] { #arms _ => #last }))
    }
}
