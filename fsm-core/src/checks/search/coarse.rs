//! Rules a situation out by searches that follow less, and so only add runs.
//!
//! Most claims rest on the timers and the `var`s near them. The others only multiply the phases.

use super::{Explorer, Mode, Node, Query};
use crate::chart::{Rule, RuleId, TimerKind};
use crate::checks::model::{Logic, Mentions};

pub type IsWanted<'a> = &'a dyn Fn(&mut Logic, &Node) -> bool;

impl Explorer<'_> {
    /// Whether the search ends, within one of so many parts of the budget, with no node that is wanted.
    pub fn rules_out(&mut self, query: Query, parts: usize, is_wanted: IsWanted) -> bool {
        matches!(self.with_part_of_budget(parts, |it| it.search(query)?.find(is_wanted)), Ok(None))
    }

    /// With timers in any order, and first with only the `named` vars. Only time may bound a `var`, so this gives up soon.
    /// If the query follows the usual timers, a graph that is known already can answer.
    pub fn rules_out_untimed(
        &mut self,
        query: Query,
        named: &Mentions,
        is_usual: bool,
        is_wanted: IsWanted,
    ) -> bool {
        let has_store = self.model.program.deferred > 0;
        let known = self.known_untimed(query.slice).filter(|_| is_usual);
        if let Some(graph) = &known {
            if !graph.nodes.iter().any(|node| is_wanted(&mut self.logic, node)) {
                return true;
            }
            if !has_store {
                return false;
            }
        }
        let fewer = self.influences.with_fewer_vars(query.slice, &named.vars);
        let blurred = (has_store && known.is_none()).then_some((query.slice, true));
        let attempts =
            blurred.into_iter().chain(fewer.iter().chain([query.slice]).map(|it| (it, false)));
        attempts.into_iter().any(|(slice, blurs_store)| {
            self.rules_out(
                Query { slice, mode: Mode::Untimed, blurs_store, ..query },
                16,
                is_wanted,
            )
        })
    }

    /// With the times of only some timers.
    pub fn rules_out_coarsely(
        &mut self,
        query: Query,
        named: &Mentions,
        is_wanted: IsWanted,
    ) -> bool {
        let chart = self.model.chart;
        let sets_named = |rule: &Rule| {
            rule.action.iter().flat_map(|it| &it.sets).any(|it| named.vars.contains(it))
        };
        let is_distant = |rule: &Rule| {
            !sets_named(rule)
                && named.states.iter().all(|&it| chart.are_orthogonal(it, rule.source))
        };
        let is_every = |rule: &Rule| {
            !sets_named(rule) && rule.timer().is_some_and(|it| it.kind == TimerKind::Every)
        };
        let fewer = self.influences.with_fewer_vars(query.slice, &named.vars);
        let local = fewer.as_ref().unwrap_or(query.slice);
        let has_store = self.model.program.deferred > 0;
        let mut tried = Vec::new();
        for (is_local, frees_every, blurs_store) in [
            (true, true, has_store),
            (true, true, false),
            (true, false, false),
            (false, true, false),
        ] {
            let slice = if is_local { local } else { query.slice };
            let is_followed = |id: RuleId| {
                let is_spared = self.model.has_effect(id, &|_| true)
                    && !self.model.has_effect(id, &|var| slice.has_var(var));
                query.followed[id.0]
                    && slice.has(chart, chart[id].source)
                    && chart[id].timer().is_some()
                    && !is_spared
            };
            let followed: Vec<_> = chart.rule_ids().map(is_followed).collect();
            let is_free = |(rule, &is_followed): (&Rule, &bool)| {
                is_followed && ((is_local && is_distant(rule)) || (frees_every && is_every(rule)))
            };
            let any_length: Vec<_> = chart.rules.iter().zip(&followed).map(is_free).collect();
            let has_fewer_vars = is_local && fewer.is_some();
            let is_coarser = has_fewer_vars || blurs_store || any_length.contains(&true);
            let attempt = (has_fewer_vars, blurs_store, any_length);
            if is_coarser && !tried.contains(&attempt) {
                let coarse = Query {
                    slice,
                    followed: &followed,
                    any_length: &attempt.2,
                    blurs_store,
                    ..query
                };
                if self.rules_out(coarse, 2, is_wanted) {
                    return true;
                }
                tried.push(attempt);
            }
        }
        false
    }
}
