//! What the searches of one chart share: the budget, the slices and the finished graphs.

use std::rc::Rc;

use super::slice::Influences;
use super::{Exhausted, Graph, Mode, Node, Precision, Query, Run, Search, Slice};
use crate::chart::{StateId, VarId};
use crate::checks::model::{Logic, Model};
use crate::interpreter::Budget;
use crate::limits;

pub enum Found {
    Nothing,
    Run(Run),
}

pub struct Explorer<'a> {
    pub model: &'a Model<'a>,
    pub logic: Logic,
    pub budget: Budget,
    /// Those that all its searches have made.
    pub moves: usize,
    pub(super) influences: Influences,
    /// Each with whether its store is blurred.
    untimed: Vec<(Slice, bool, Rc<Graph>)>,
}

impl<'a> Explorer<'a> {
    pub fn new(model: &'a Model<'a>, logic: Logic) -> Self {
        let influences = Influences::new(model, &logic);
        Self { model, logic, budget: Budget(0), moves: 0, influences, untimed: Vec::new() }
    }

    pub fn begin_lint(&mut self) {
        self.begin(limits::LINT_VISITS);
    }

    pub fn begin_assertions(&mut self) {
        self.begin(limits::ASSERTION_VISITS);
    }

    fn begin(&mut self, visits: usize) {
        let items = self.model.chart.states.len() + self.model.plan.transitions.len();
        self.budget = Budget((visits + limits::VISITS_PER_ITEM * items) * Budget::VISIT);
        self.logic.renew();
    }

    pub fn slice(&self, states: &[StateId], vars: &[VarId]) -> Slice {
        self.influences.slice(self.model.chart, states, vars)
    }

    /// A slice with as many of the `wanted` states as lie in one region of each parallel state.
    pub fn slice_for_some(&self, wanted: impl Fn(StateId) -> bool) -> Option<Slice> {
        let chart = self.model.chart;
        let mut chosen_regions = vec![None; chart.states.len()];
        let mut is_tried = vec![false; chart.lanes.len()];
        let mut chosen = Vec::new();
        for state in chart.state_ids() {
            if is_tried[chart[state].lane] || !wanted(state) {
                continue;
            }
            is_tried[chart[state].lane] = true;
            let parents = chart.lineage(state).filter_map(|it| Some((chart[it].parent?, it)));
            let mut regions = parents.filter(|&(parent, _)| chart[parent].is_parallel());
            if regions.all(|(parent, it)| *chosen_regions[parent.0].get_or_insert(it) == it) {
                chosen.push(state);
            }
        }
        (!chosen.is_empty()).then(|| self.slice(&chosen, &[]))
    }

    pub fn search<'s>(&'s mut self, query: Query<'s>) -> Result<Search<'s>, Exhausted> {
        Search::new(self.model, &mut self.logic, &mut self.budget, &mut self.moves, query)
    }

    /// The shortest run to a node that is wanted. If the first few can't be confirmed with real
    /// clocks, and deadlines were blurred, it searches again without that.
    pub fn find_run(
        &mut self,
        query: Query,
        attempts: usize,
        is_wanted: &dyn Fn(&mut Logic, &Node) -> bool,
    ) -> Result<Found, Exhausted> {
        let mut search = self.search(query)?;
        let Some(first) = search.find(is_wanted)? else { return Ok(Found::Nothing) };
        let mut run = search.run_to(first)?;
        for _ in 1..attempts {
            if run.is_confirmed || search.has_blurred {
                break;
            }
            let Ok(Some(next)) = search.find(is_wanted) else { break };
            run = search.run_to(next).ok().filter(|it| it.is_confirmed).unwrap_or(run);
        }
        if run.is_confirmed || !search.has_blurred {
            return Ok(Found::Run(run));
        }
        let exact = Query { precision: Precision::Exact, ..query };
        Ok(self
            .with_part_of_budget(2, |it| it.find_run(exact, attempts, is_wanted))
            .unwrap_or(Found::Run(run)))
    }

    /// Does `work` with the slice's `var`s if a part of the budget is enough, and else without them.
    pub fn with_or_without_vars<T>(
        &mut self,
        slice: &Slice,
        work: &mut dyn FnMut(&mut Self, &Slice) -> Result<T, Exhausted>,
    ) -> Result<T, Exhausted> {
        if !slice.has_vars() {
            return work(self, slice);
        }
        self.with_part_of_budget(4, |it| work(it, slice))
            .or_else(|_| work(self, &slice.without_vars()))
    }

    /// Lets `work` use only one of so many parts of the budget that is left.
    pub fn with_part_of_budget<T>(&mut self, parts: usize, work: impl FnOnce(&mut Self) -> T) -> T {
        let spare = self.budget.0 - self.budget.0 / parts;
        self.budget.0 -= spare;
        let result = work(self);
        self.budget.0 += spare;
        result
    }

    /// The whole untimed graph of `slice`, or of a wider one that is known already.
    pub fn untimed(&mut self, slice: &Slice, followed: &[bool]) -> Result<Rc<Graph>, Exhausted> {
        self.untimed_graph(Query::new(slice, followed, Mode::Untimed))
    }

    /// The same, in which stored events may come back in any number and order. That is far smaller.
    pub fn untimed_with_blurred_store(
        &mut self,
        slice: &Slice,
        followed: &[bool],
    ) -> Result<Rc<Graph>, Exhausted> {
        let blurs_store = self.model.program.deferred > 0;
        self.untimed_graph(Query { blurs_store, ..Query::new(slice, followed, Mode::Untimed) })
    }

    /// One that holds all the runs of `slice`, if any is known.
    pub(super) fn known_untimed(&self, slice: &Slice) -> Option<Rc<Graph>> {
        self.untimed.iter().find(|it| it.0.includes(slice)).map(|it| Rc::clone(&it.2))
    }

    fn untimed_graph(&mut self, query: Query) -> Result<Rc<Graph>, Exhausted> {
        let mut known = self.untimed.iter();
        if let Some((.., graph)) =
            known.find(|it| it.1 == query.blurs_store && it.0.includes(query.slice))
        {
            return Ok(Rc::clone(graph));
        }
        let graph = Rc::new(self.search(query)?.finish()?);
        self.untimed.push((query.slice.clone(), query.blurs_store, Rc::clone(&graph)));
        Ok(graph)
    }
}
