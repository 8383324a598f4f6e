//! What the searches of one chart share: the budget, the slices and the finished graphs.

use std::rc::Rc;

use super::slice::Influences;
use super::{Exhausted, Graph, Mode, Search, Slice};
use crate::chart::StateId;
use crate::checks::model::{Logic, Model};
use crate::interpreter::Budget;
use crate::limits;

pub struct Explorer<'a> {
    pub model: &'a Model<'a>,
    pub logic: Logic,
    pub budget: Budget,
    influences: Influences,
    untimed: Vec<(Slice, Rc<Graph>)>,
}

impl<'a> Explorer<'a> {
    pub fn new(model: &'a Model<'a>, logic: Logic) -> Self {
        let influences = Influences::new(model, &logic);
        Self { model, logic, budget: Budget(0), influences, untimed: Vec::new() }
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

    pub fn slice(&self, states: impl IntoIterator<Item = StateId>) -> Slice {
        self.influences.slice(self.model.chart, states)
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
        (!chosen.is_empty()).then(|| self.slice(chosen))
    }

    /// `followed` says, by rule, which timers matter.
    pub fn search<'s>(
        &'s mut self,
        slice: &'s Slice,
        followed: &'s [bool],
        mode: Mode,
    ) -> Result<Search<'s>, Exhausted> {
        Search::new(self.model, &mut self.logic, &mut self.budget, slice, followed, mode)
    }

    /// The whole untimed graph of `slice`, or of a wider one that is known already.
    pub fn untimed(&mut self, slice: &Slice, followed: &[bool]) -> Result<Rc<Graph>, Exhausted> {
        if let Some((_, graph)) = self.untimed.iter().find(|(known, _)| known.includes(slice)) {
            return Ok(Rc::clone(graph));
        }
        let graph = Rc::new(self.search(slice, followed, Mode::Untimed)?.finish()?);
        self.untimed.push((slice.clone(), Rc::clone(&graph)));
        Ok(graph)
    }
}
