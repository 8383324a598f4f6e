//! Explores the configurations that a chart can reach.
//!
//! Every run in which no call returns an error or overruns is a path in the graph that a finished search leaves.
//! Where the chart has no opaque code and no deadline is blurred, every path is also a run.

mod abstraction;
mod deferred;
mod explorer;
mod graph;
mod hosted;
mod moves;
mod situation;
mod slice;
mod zone;

use std::collections::VecDeque;
use std::rc::Rc;

pub use self::explorer::Explorer;
pub use self::graph::{Cause, Edge, Graph, Node, Premise, Status};
use self::moves::Origin;
use self::situation::{Situation, Stepper};
pub use self::slice::Slice;
use self::zone::{Deadline, Zone};
use super::model::{Logic, Model};
use crate::chart::{Rule, Trigger};
use crate::hash::Map;
pub(super) use crate::interpreter::Exhausted;
use crate::interpreter::{Budget, Choice, Next, Position};
use crate::program::{Call, Task};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// Nearest first, with any running timer able to fire next. Cheap, and enough for most proofs.
    Untimed,
    /// Nearest first.
    Timed,
    /// Timed, and rarely seen states first, which soon shows all that a sound chart can do.
    Touring,
    /// Touring, but it may skip combinations of rules that several regions pick at once.
    Sampling,
}

/// A fast timer beside a slow one makes endless variations of one configuration. Past so many for
/// one, or in all, the search blurs the deadlines: each may then be anywhere within its delay.
const ZONES_EACH: usize = 48;
const EXTRA_ZONES: usize = 1_500;
/// So does a timer that repeats beside a paused one. Past so many, the pause may have lasted longer.
const ZONES_IN_PAUSE: usize = 16;

pub struct Search<'a> {
    model: &'a Model<'a>,
    pub logic: &'a mut Logic,
    budget: &'a mut Budget,
    mode: Mode,
    stepper: Stepper<'a>,
    /// Whether the `tick` blocks can make a difference to the states.
    has_work: bool,
    /// Whether a `when`, a `tick` block or a rule that was cancelled can act while timers are overdue.
    polls_between_rounds: bool,
    pub graph: Graph,
    pub has_skipped: bool,
    by_situation: Map<Rc<Situation>, Vec<usize>>,
    extra_zones: usize,
    /// The nodes to explore, the most urgent list first.
    waiting: Vec<VecDeque<usize>>,
    /// By state, in how many nodes it is active.
    sightings: Vec<usize>,
}

impl<'a> Search<'a> {
    fn new(
        model: &'a Model<'a>,
        logic: &'a mut Logic,
        budget: &'a mut Budget,
        slice: &'a Slice,
        followed: &'a [bool],
        mode: Mode,
    ) -> Result<Self, Exhausted> {
        let chart = model.chart;
        budget.spend(chart.states.len() + chart.rules.len())?;
        let mut kept = chart.state_ids().filter(|&state| slice.has(chart, state));
        let has_work = kept.any(|state| {
            !model.states[state.0].on_tick.is_empty()
                || chart[state].tick.iter().any(|block| model.acts_on_machine(&block.code))
        });
        let is_when =
            |rule: &Rule| matches!(rule.trigger, Trigger::When) && slice.has(chart, rule.source);
        let mut search = Self {
            has_work,
            polls_between_rounds: model.has_stalls
                && ((model.has_rounds() && (has_work || chart.rules.iter().any(is_when)))
                    || model.program.own_marks().is_some_and(|it| !it.rules.is_empty())),
            stepper: Stepper::new(model, slice, followed),
            model,
            logic,
            budget,
            mode,
            graph: Graph::default(),
            has_skipped: false,
            by_situation: Map::default(),
            extra_zones: 0,
            waiting: vec![VecDeque::new()],
            sightings: vec![0; chart.states.len()],
        };
        let started = Position::first(model.program, Call::Start).advance(model.program, true);
        let mut start = search.stepper.start(started.settled());
        let is_one_way = !search.stepper.has_other_way();
        if !is_one_way {
            // The first node then only leads to each of them.
            search.stepper.forget_ways();
            start.position = Position::first(model.program, Call::Start);
        }
        let zone = Zone::without_timers();
        // A stall puts off none of a sub-machine's timers, so what they lead to can overtake the others.
        let is_timed =
            mode != Mode::Untimed && (!model.has_stalls || chart.sub_machines.is_empty());
        search.visit(start, is_timed.then_some(&zone), None)?;
        search.graph.premises =
            if is_one_way { search.stepper.take_premises() } else { Vec::new() };
        search.waiting[0].push_back(0);
        Ok(search)
    }

    /// Finds the edges of one more node, and returns its position; `None` when all are known.
    pub fn explore_next(&mut self) -> Result<Option<usize>, Exhausted> {
        while let Some(node) = self.waiting.iter_mut().find_map(VecDeque::pop_front) {
            let Node { situation, zone, status, .. } = &self.graph.nodes[node];
            if *status == Status::Unexplored {
                let situation = Rc::clone(situation);
                let zone = zone.clone();
                let origin = Origin { node, situation: &situation, zone: zone.as_ref() };
                self.graph.nodes[node].status = self.add_moves(origin)?;
                return Ok(Some(node));
            }
        }
        Ok(None)
    }

    pub fn finish(mut self) -> Result<Graph, Exhausted> {
        while self.explore_next()?.is_some() {}
        Ok(self.graph)
    }

    /// Fires each choice, and adds an edge to where it leads.
    fn follow(
        &mut self,
        from: Origin,
        cause: Cause,
        choices: Vec<Choice>,
        position: Position,
    ) -> Result<(), Exhausted> {
        let program = self.model.program;
        let mut position = if self.model.is_hosted { Position::RETURN } else { position.settled() };
        if !self.has_work && matches!(position.next(program), Next::Task(Task::Work)) {
            position = position.advance(program, false);
        }
        for Choice { assumed, picked } in choices {
            loop {
                let mut fired = picked.clone();
                let next = self.stepper.step(from.situation, cause, &mut fired, position);
                let (to, is_as_found) = self.visit(next, from.zone, Some(from.node))?;
                let premises = self.stepper.take_premises();
                self.add_edge(from.node, Edge { to, cause, fired, assumed, premises }, is_as_found);
                if !self.stepper.has_other_way() {
                    break;
                }
            }
        }
        Ok(())
    }

    fn add_edge(&mut self, from: usize, edge: Edge, is_as_found: bool) {
        let nodes = &mut self.graph.nodes[..];
        let to = edge.to;
        let is_notable = edge.is_notable();
        let distance = nodes[from].distance + usize::from(is_notable);
        nodes[from].edges.push(edge);
        if is_as_found && distance < nodes[to].distance {
            nodes[to].distance = distance;
            nodes[to].came_by = Some((from, nodes[from].edges.len() - 1));
            self.schedule(to, is_notable);
        }
    }

    /// The node for the stepper's last step, and whether it stands for no more than that step.
    fn visit(
        &mut self,
        situation: Situation,
        zone_before: Option<&Zone>,
        parent: Option<usize>,
    ) -> Result<(usize, bool), Exhausted> {
        let Stepper { deadlines, paused, .. } = &self.stepper;
        let zone_size =
            if zone_before.is_some() { (deadlines.len() + paused.len()).pow(2) } else { 0 };
        let size = situation.size() + zone_size + self.stepper.take_raised();
        self.budget.spend(if size > Budget::VISIT { size } else { Budget::VISIT })?;
        let Stepper { deadlines, paused, .. } = &self.stepper;
        let mut zone = zone_before.map(|zone| zone.with(deadlines, paused));
        let nodes = &mut self.graph.nodes;
        let mut is_exact = parent.is_none_or(|parent| nodes[parent].is_exact)
            && zone_before.is_none_or(|zone| zone.resumes_exactly(deadlines, paused));
        let situation = Rc::new(situation);
        let variations = self.by_situation.entry(Rc::clone(&situation)).or_default();
        if !variations.is_empty() {
            let Some(zone) = &mut zone else { return Ok((variations[0], true)) };
            self.budget.spend(variations.len() * (1 + zone_size / Budget::VISIT))?;
            for &known in variations.iter() {
                if let Some(wider) = nodes[known].zone.as_ref().filter(|it| it.includes(zone)) {
                    return Ok((known, wider == zone && nodes[known].is_exact == is_exact));
                }
            }
            // Arriving and then waiting makes two zones, so the second is not an extra one.
            self.extra_zones += usize::from(variations.len() > 1);
            if variations.len() >= ZONES_EACH || self.extra_zones > EXTRA_ZONES {
                let blurred = |&timer| Deadline::Within(self.model.delay(timer));
                let blurred: Vec<_> = situation.machine.timers.iter().map(blurred).collect();
                *zone = zone.with(&blurred, paused);
                zone.prolong_pauses();
                is_exact = false;
            } else if variations.len() >= ZONES_IN_PAUSE && !paused.is_empty() {
                zone.prolong_pauses();
                is_exact = false;
            }
        }
        variations.push(nodes.len());
        nodes.push(Node {
            situation,
            zone,
            is_exact,
            status: Status::Unexplored,
            edges: Vec::new(),
            keeping: Vec::new(),
            came_by: None,
            distance: if parent.is_some() { usize::MAX } else { 0 },
        });
        Ok((nodes.len() - 1, true))
    }

    fn schedule(&mut self, node: usize, is_further: bool) {
        if matches!(self.mode, Mode::Untimed | Mode::Timed) {
            let waiting = &mut self.waiting[0];
            return if is_further { waiting.push_back(node) } else { waiting.push_front(node) };
        }
        let mut rarest = usize::MAX;
        for state in &self.graph.nodes[node].situation.machine.active {
            self.sightings[state.0] += 1;
            rarest = rarest.min(self.sightings[state.0]);
        }
        let list = rarest.ilog2() as usize;
        if list >= self.waiting.len() {
            self.waiting.resize(list + 1, VecDeque::new());
        }
        self.waiting[list].push_back(node);
    }
}
