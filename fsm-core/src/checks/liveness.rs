//! Settles which states are entered, which rules fire, and which leaves the machine gets out of.

use super::model::{Logic, Model};
use super::obstacles::{self, Obstacle};
use super::reach::Reach;
use super::report::{Place, Reporter};
use super::search::{Cause, Exhausted, Explorer, Graph, Mode, Query, Slice, Status};
use crate::chart::{Chart, RuleId, StateId, SubMachineId, TimerKind};
use crate::lint::{Level, Lint};
use crate::plan::{Interior, Plan};

/// With more `every`s that matter in one state, their phases are too many to follow.
const PERIODS: usize = 5;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Answer {
    Yes,
    No,
    Unknown,
    /// Unknown, and a lint wants to know.
    Wanted,
}

pub struct Liveness {
    /// By state.
    pub is_entered: Vec<Answer>,
    /// By rule.
    pub fires: Vec<Answer>,
    /// By transition. Only a lint's question about an arm of a choice is answered.
    pub is_taken: Vec<Answer>,
    /// By state: whether a rule with a target fires, or a sub-machine runs, while it is active.
    pub moves_on: Vec<Answer>,
    /// By state: it was seen active in a settled machine.
    pub settles: Vec<bool>,
    /// By rule.
    pub obstacles: Vec<Option<Obstacle>>,
    /// Leaves with no way out of their own, beside a region that their search left out.
    beside_moving_regions: Vec<StateId>,
}

impl Liveness {
    /// Any rule may fire, and a state named in a part that has a mistake may be entered.
    pub fn despite_mistakes(chart: &Chart, plan: &Plan) -> Self {
        let mut reach = Reach::new(chart, plan);
        reach.enter(StateId::ROOT, &Interior::Default);
        let is_excused = |name: &String| chart.names_in_mistakes.contains(name);
        for id in chart.state_ids() {
            let histories = chart[id].histories.iter().filter(|&&it| is_excused(&chart[it].name));
            let by_name = is_excused(&chart[id].name).then_some(Interior::Default);
            for interior in histories.map(|&it| Interior::History(it)).chain(by_name) {
                reach.enter(id, &interior);
                chart.lineage(id).skip(1).for_each(|outer| reach.enter(outer, &Interior::Default));
            }
        }
        Self::new(chart, plan, &reach.spread(|_| true), vec![None; chart.rules.len()])
    }

    pub fn by_structure(model: &Model, logic: &mut Logic) -> Self {
        let obstacles = obstacles::find(model, logic);
        let mut reach = Reach::new(model.chart, model.plan);
        reach.enter(StateId::ROOT, &Interior::Default);
        for (_, interior) in model.plan.starts.iter().filter(|_| model.starts_anywhere) {
            reach.enter(StateId::ROOT, interior);
        }
        let entered = reach.spread(|rule| obstacles[rule.0].is_none());
        let mut liveness = Self::new(model.chart, model.plan, &entered, obstacles);
        liveness.find_stuck_states(model);
        liveness
    }

    fn new(chart: &Chart, plan: &Plan, entered: &[bool], obstacles: Vec<Option<Obstacle>>) -> Self {
        let maybe = |is_possible| if is_possible { Answer::Unknown } else { Answer::No };
        let may_fire = |rule: RuleId| entered[chart[rule].source.0] && obstacles[rule.0].is_none();
        Self {
            is_entered: entered.iter().copied().map(maybe).collect(),
            fires: chart.rule_ids().map(may_fire).map(maybe).collect(),
            is_taken: vec![Answer::Unknown; plan.transitions.len()],
            moves_on: vec![Answer::Unknown; entered.len()],
            settles: vec![false; entered.len()],
            obstacles,
            beside_moving_regions: Vec::new(),
        }
    }

    /// Whether the rule is worth a report of its own, which it is not inside an unreachable state.
    pub fn is_asked(&self, chart: &Chart, rule: RuleId) -> bool {
        self.is_entered[chart[rule].source.0] != Answer::No && !chart[rule].arms.is_empty()
    }

    /// By rule: the timers that can make a difference to the states.
    pub fn effective_timers(&self, model: &Model) -> Vec<bool> {
        model.chart.rule_ids().map(|rule| self.is_effective(model, rule)).collect()
    }

    fn is_effective(&self, model: &Model, rule: RuleId) -> bool {
        self.obstacles[rule.0].is_none() && model.has_effect(rule, &|_| true)
    }

    /// Whether a timer that is left out for losing a tie could win it after a stall. Between rounds,
    /// the event loop can take a new timer for an overdue one, and fire it a count early.
    pub fn stall_can_turn_tie(&self, model: &Model) -> bool {
        for rule in model.chart.rule_ids() {
            if let Some(Obstacle::Outrun(winner)) = self.obstacles[rule.0]
                && model.delay(winner) == model.delay(rule)
            {
                return model.has_rounds();
            }
        }
        false
    }

    /// Answers what the lints want to know, as far as the budget goes.
    pub fn search(&mut self, explorer: &mut Explorer, reporter: &Reporter) {
        let (model, chart) = (explorer.model, explorer.model.chart);
        let want = |answer: &mut Answer, lint, place| {
            if *answer == Answer::Unknown && reporter.level(lint, place) != Level::Allow {
                *answer = Answer::Wanted;
            }
        };
        for id in chart.state_ids().filter(|id| *id != StateId::ROOT) {
            want(&mut self.is_entered[id.0], Lint::UnreachableState, Place::State(id));
            let is_leaf = chart[id].children.is_empty() && !chart[id].is_final();
            if is_leaf && self.is_entered[id.0] != Answer::No {
                want(&mut self.moves_on[id.0], Lint::DeadEnd, Place::State(id));
            }
        }
        chart
            .rule_ids()
            .filter(|&id| !chart[id].arms.is_empty())
            .for_each(|id| want(&mut self.fires[id.0], Lint::DeadRule, Place::Rule(id)));
        for rule in chart
            .rule_ids()
            .filter(|&it| self.fires[it.0] == Answer::Wanted && chart[it].may_lack_arm())
        {
            // An arm that holds does its work without being taken.
            for arm in
                model.plan.transitions_of(rule).filter(|&it| model.program[it].holds_in.is_none())
            {
                self.is_taken[arm.0] = Answer::Wanted;
            }
        }
        explorer.begin_lint();
        let mut followed = self.effective_timers(model);
        followed
            .iter_mut()
            .zip(&self.fires)
            .for_each(|(it, &fires)| *it |= fires == Answer::Wanted);
        while let Some(slice) = explorer.slice_for_some(|state| self.wanted_of(model, state) > 0) {
            if self.answer(explorer, &slice, &followed).is_err() {
                break;
            }
        }
        self.search_with_other_regions(explorer, &followed);
        self.find_stuck_states(model);
    }

    /// Regions that hear the same events can stop together without affecting each other. That takes
    /// a search of the whole chart, so it gets a small budget, and the benefit of the doubt.
    fn search_with_other_regions(&mut self, explorer: &mut Explorer, followed: &[bool]) {
        let beside_moving_regions = std::mem::take(&mut self.beside_moving_regions);
        if beside_moving_regions.is_empty() {
            return;
        }
        beside_moving_regions.iter().for_each(|state| self.moves_on[state.0] = Answer::Wanted);
        explorer.budget.0 /= 16;
        let whole = explorer.slice(&explorer.model.chart.lanes, &[]);
        if self.answer(explorer, &whole, followed).is_err() {
            beside_moving_regions.iter().for_each(|state| self.moves_on[state.0] = Answer::Yes);
        }
    }

    fn answer(
        &mut self,
        explorer: &mut Explorer,
        slice: &Slice,
        followed: &[bool],
    ) -> Result<(), Exhausted> {
        explorer.with_or_without_vars(slice, &mut |explorer, slice| {
            if !self.tour(explorer, slice, followed, Mode::Sampling)? {
                self.tour(explorer, slice, followed, Mode::Touring)?;
            }
            Ok(())
        })
    }

    fn wanted_of(&self, model: &Model, state: StateId) -> usize {
        let count = |answers: &[Answer]| answers.iter().filter(|&&it| it == Answer::Wanted).count();
        let mut wanted = count(&[self.is_entered[state.0], self.moves_on[state.0]]);
        for &rule in &model.chart[state].rules {
            wanted += usize::from(self.fires[rule.0] == Answer::Wanted);
            if model.chart[rule].choice.is_some() {
                wanted += count(&self.is_taken[model.program.arms(rule)]);
            }
        }
        wanted
    }

    /// Searches until all that is wanted in `slice` has been seen, or can't be. False if it skipped
    /// too much to tell.
    fn tour(
        &mut self,
        explorer: &mut Explorer,
        slice: &Slice,
        followed: &[bool],
        mode: Mode,
    ) -> Result<bool, Exhausted> {
        let (model, chart) = (explorer.model, explorer.model.chart);
        let states = || chart.state_ids().filter(|&state| slice.has(chart, state));
        let mut wanted: usize = states().map(|state| self.wanted_of(model, state)).sum();
        let is_period = |id: RuleId| {
            chart[id].timer().is_some_and(|it| it.kind == TimerKind::Every)
                && slice.has(chart, chart[id].source)
                && self.is_effective(model, id)
        };
        let mut any_length: Vec<_> = chart.rule_ids().map(is_period).collect();
        if !chart
            .state_ids()
            .any(|state| chart[state].rules.iter().filter(|it| any_length[it.0]).count() > PERIODS)
        {
            any_length.clear();
        }
        let mut search = explorer
            .search(Query { any_length: &any_length, ..Query::new(slice, followed, mode) })?;
        while let Some(node) = search.explore_next()? {
            wanted -= self.witness(model, &search.graph, node);
            if wanted == 0 {
                return Ok(true);
            }
            // A timer that affects nothing has shown all that it can by firing once.
            for edge in 0..search.graph.nodes[node].edges.len() {
                if let Cause::Timer(timer) = search.graph.nodes[node].edges[edge].cause
                    && self.fires[timer.0] == Answer::Yes
                    && !model.has_effect(timer, &|var| slice.has_var(var))
                {
                    search.drop_timer(timer);
                }
            }
        }
        if search.has_skipped {
            return Ok(false);
        }
        let deny = |answer: &mut Answer| {
            *answer = if *answer == Answer::Yes { Answer::Yes } else { Answer::No };
        };
        // A region that was left out may move while a state is active.
        let mut is_beside_moving_region = vec![false; chart.states.len()];
        for state in states() {
            let is_moving = |&region: &StateId| {
                !slice.has(chart, region)
                    && chart.subtree(region).any(|it| self.may_move(model, it))
            };
            is_beside_moving_region[state.0] = chart[state].children.iter().any(is_moving);
        }
        self.spread_over_parallels(model, slice, &mut is_beside_moving_region);
        for state in states() {
            deny(&mut self.is_entered[state.0]);
            if is_beside_moving_region[state.0] {
                if self.moves_on[state.0] == Answer::Wanted {
                    self.beside_moving_regions.push(state);
                }
                self.moves_on[state.0] = Answer::Yes;
            }
            deny(&mut self.moves_on[state.0]);
            let is_searched = |rule: &&RuleId| followed[rule.0] || chart[**rule].timer().is_none();
            for &rule in chart[state].rules.iter().filter(is_searched) {
                deny(&mut self.fires[rule.0]);
                let arms = self.is_taken[model.program.arms(rule)].iter_mut();
                arms.filter(|it| **it == Answer::Wanted).for_each(deny);
            }
        }
        Ok(true)
    }

    /// Extends the marks on states to all of the outermost parallel state around each.
    fn spread_over_parallels(&self, model: &Model, slice: &Slice, marks: &mut [bool]) {
        let chart = model.chart;
        for state in chart.state_ids().filter(|&state| slice.has(chart, state)) {
            if marks[state.0] {
                let parallels = chart.lineage(state).filter(|&it| chart[it].is_parallel());
                parallels.for_each(|parallel| marks[parallel.0] = true);
            }
        }
        for state in chart.state_ids() {
            marks[state.0] |= chart[state].parent.is_some_and(|parent| marks[parent.0]);
        }
    }

    /// Takes in what an explored node shows, and counts the wanted answers among that.
    fn witness(&mut self, model: &Model, graph: &Graph, node: usize) -> usize {
        let (node, mut answered) = (&graph.nodes[node], 0);
        let mut hosts = (0..model.program.hosts.len()).map(SubMachineId);
        let mut moves = hosts.any(|it| node.situation.machine.is_running(model.chart, it));
        let mut affirm = |answer: &mut Answer| {
            answered += matches!(*answer, Answer::Wanted) as usize;
            *answer = Answer::Yes;
        };
        for &arm in node.edges.iter().flat_map(|edge| &edge.fired).chain(&node.keeping) {
            let transition = &model.plan[arm];
            affirm(&mut self.fires[transition.rule.0]);
            affirm(&mut self.is_taken[arm.0]);
            moves |= transition.change.is_some();
        }
        for state in &node.situation.machine.active {
            affirm(&mut self.is_entered[state.0]);
            self.settles[state.0] |= node.status == Status::Settled;
            if moves {
                affirm(&mut self.moves_on[state.0]);
            }
        }
        answered
    }

    fn may_move(&self, model: &Model, state: StateId) -> bool {
        let mut rules = model.chart[state].rules.iter();
        (model.chart[state].sub_machine.is_some() && self.is_entered[state.0] != Answer::No)
            || rules.any(|&rule| self.fires[rule.0] != Answer::No && model.has_target(rule))
    }

    /// Marks the states with no sub-machine and no live rule that has a target above, inside or beside them.
    fn find_stuck_states(&mut self, model: &Model) {
        let chart = model.chart;
        let own: Vec<_> = chart.state_ids().map(|state| self.may_move(model, state)).collect();
        let mut moving_before = vec![0];
        own.iter().for_each(|&it| {
            moving_before.push(moving_before[moving_before.len() - 1] + usize::from(it))
        });
        let within = |state: StateId| moving_before[chart[state].end.0] - moving_before[state.0];
        let mut from_outside = vec![false; own.len()];
        for state in chart.state_ids() {
            from_outside[state.0] = chart[state].parent.is_some_and(|parent| {
                let is_beside = chart[parent].is_parallel() && within(parent) > within(state);
                from_outside[parent.0] || own[parent.0] || is_beside
            });
            if !from_outside[state.0] && within(state) == 0 {
                self.moves_on[state.0] = Answer::No;
            }
        }
    }
}
