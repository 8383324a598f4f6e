//! Explores the configurations that a chart can reach.
//!
//! Every run in which no call returns an error or overruns is a path in the graph that a finished search leaves.
//! Where the chart has no opaque code and no deadline is blurred, every path is also a run.

mod abstraction;
mod actions;
mod coarse;
mod deferred;
mod explorer;
mod graph;
mod guards;
mod hosted;
mod moves;
mod nodes;
mod recovery;
mod repeats;
mod replay;
mod situation;
mod slice;
mod stretch;
mod ways;
#[cfg(feature = "inspect")]
pub mod whole;
mod zone;

use std::collections::VecDeque;
use std::rc::Rc;

pub use self::explorer::{Explorer, Found};
pub use self::graph::{Cause, Edge, Graph, Node, Outcome, Premise, Status};
use self::moves::Origin;
pub use self::recovery::Recovery;
pub use self::replay::{Part, Run, Step};
pub use self::situation::Situation;
use self::situation::Stepper;
pub use self::slice::Slice;
pub use self::stretch::{Stretch, Watch};
use self::zone::{Deadline, Zone};
use super::model::{Formula, Logic, Model};
use crate::chart::{Rule, RuleId, Trigger};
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

/// What a timed search may give up, each of which only adds runs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Precision {
    Exact,
    /// It blurs the deadlines of a situation that comes up with too many of them.
    Blurring,
}

/// What to search, and how.
#[derive(Clone, Copy)]
pub struct Query<'a> {
    pub slice: &'a Slice,
    /// By rule: the timers that matter.
    pub followed: &'a [bool],
    pub mode: Mode,
    pub precision: Precision,
    /// By rule: the timers that may take any time, whatever is written. Empty for none.
    pub any_length: &'a [bool],
    /// A history may bring back any of its states.
    pub forgets_histories: bool,
    /// Stored events may come back in any number and order.
    pub blurs_store: bool,
    pub watch: Option<Watch<'a>>,
}

impl<'a> Query<'a> {
    pub fn new(slice: &'a Slice, followed: &'a [bool], mode: Mode) -> Self {
        let precision = Precision::Blurring;
        Self {
            slice,
            followed,
            mode,
            precision,
            any_length: &[],
            forgets_histories: false,
            blurs_store: false,
            watch: None,
        }
    }
}

/// An edge that is listed, and not added to the graph.
struct Move {
    edge: Edge,
    situation: Situation,
    /// At the instant of the step.
    zone: Zone,
    deadlines: Vec<Deadline>,
    paused: Vec<usize>,
    /// The states that it leaves, and those that it enters.
    #[cfg(feature = "inspect")]
    changes: [Vec<crate::chart::StateId>; 2],
}

pub struct Search<'a> {
    model: &'a Model<'a>,
    pub logic: &'a mut Logic,
    budget: &'a mut Budget,
    /// Counts the moves of all searches.
    moves: &'a mut usize,
    mode: Mode,
    precision: Precision,
    watch: Option<Watch<'a>>,
    /// While this is there, it takes the moves in place of the graph.
    listed: Option<Vec<Move>>,
    stepper: Stepper<'a>,
    /// Whether the `tick` blocks can make a difference to the states.
    has_work: bool,
    /// Whether a `when`, a `tick` block or a rule that was cancelled can act while timers are overdue.
    polls_between_rounds: bool,
    pub graph: Graph,
    pub has_skipped: bool,
    pub has_blurred: bool,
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
        moves: &'a mut usize,
        query: Query<'a>,
    ) -> Result<Self, Exhausted> {
        let Query { slice, followed, mode, precision, watch, .. } = query;
        let chart = model.chart;
        budget.spend((chart.states.len() + chart.rules.len()) / 8)?;
        let mut kept = chart.state_ids().filter(|&state| slice.has(chart, state));
        let has_work = kept.any(|state| {
            !model.states[state.0].on_tick.is_empty()
                || chart[state]
                    .tick
                    .iter()
                    .any(|block| model.acts_on_machine(&block.code, &|var| slice.has_var(var)))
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
            moves,
            mode,
            precision,
            watch,
            listed: None,
            graph: Graph::default(),
            has_skipped: false,
            has_blurred: false,
            by_situation: Map::default(),
            extra_zones: 0,
            waiting: vec![VecDeque::new()],
            sightings: vec![0; chart.states.len()],
        };
        search.stepper.effects.forgets_histories = query.forgets_histories;
        if query.blurs_store {
            search.stepper.store.blur();
        }
        search.stepper.any_length = query.any_length;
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
        search.visit(start, is_timed.then_some(&zone), None, 0)?;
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
                let origin =
                    Origin { node, situation: &situation, zone: zone.as_ref(), has_waited: false };
                self.graph.nodes[node].status = match (self.find_repeat(node)?, &zone) {
                    (Some(repeat), Some(zone)) => {
                        self.graph.nodes[node].repeat = Some(Box::new(repeat.clone()));
                        self.add_repeat(origin, zone, &repeat)?;
                        Status::Transient
                    }
                    _ => self.add_moves(origin)?,
                };
                return Ok(Some(node));
            }
        }
        Ok(None)
    }

    /// Explores up to the next node that is wanted.
    pub fn find(
        &mut self,
        is_wanted: &dyn Fn(&mut Logic, &Node) -> bool,
    ) -> Result<Option<usize>, Exhausted> {
        while let Some(at) = self.explore_next()? {
            if is_wanted(self.logic, &self.graph.nodes[at]) {
                return Ok(Some(at));
            }
        }
        Ok(None)
    }

    pub fn explore_all(&mut self) -> Result<(), Exhausted> {
        while self.explore_next()?.is_some() {}
        Ok(())
    }

    pub fn finish(mut self) -> Result<Graph, Exhausted> {
        self.explore_all()?;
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
                let premises = self.stepper.take_premises();
                let sets_var = cause == Cause::Work && next.values != from.situation.values;
                self.arrive(
                    from,
                    Edge {
                        fired,
                        premises,
                        sets_var,
                        ..Edge::new(cause, from.has_waited, assumed)
                    },
                    next,
                )?;
                if !self.stepper.has_other_way() {
                    break;
                }
            }
        }
        Ok(())
    }

    /// Adds an edge that changes nothing but the zone and the stretch.
    fn restate(&mut self, from: Origin, cause: Cause, stretch: Stretch) -> Result<(), Exhausted> {
        let Some(zone) = from.zone else { return Ok(()) };
        let mut deadlines = zone.all_kept();
        match (from.situation.stretch, stretch) {
            (Stretch::Running, Stretch::Running) => {}
            (Stretch::Running, _) => _ = deadlines.pop(),
            (_, Stretch::Running) => deadlines.push(Deadline::In(self.watch.map(Watch::delay))),
            _ => {}
        }
        self.stepper.stand_still(&from.situation.machine, deadlines, zone.paused());
        let edge = Edge::new(cause, from.has_waited, Formula::TRUE);
        self.arrive(from, edge, Situation { stretch, ..from.situation.clone() })
    }

    /// The moves from a situation and a zone that need not be in the graph.
    fn moves_from(&mut self, situation: &Situation, zone: &Zone) -> Result<Vec<Move>, Exhausted> {
        Ok(self.status_and_moves(situation, zone)?.1)
    }

    fn status_and_moves(
        &mut self,
        situation: &Situation,
        zone: &Zone,
    ) -> Result<(Status, Vec<Move>), Exhausted> {
        self.listed = Some(Vec::new());
        let result =
            self.add_moves(Origin { node: 0, situation, zone: Some(zone), has_waited: false });
        let moves = self.listed.take();
        Ok((result?, moves.unwrap_or_default()))
    }

    pub fn with_half_of_budget<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let spare = self.budget.0 / 2;
        self.budget.0 -= spare;
        let result = work(self);
        self.budget.0 += spare;
        result
    }

    /// Stops following a timer that makes no difference to the states.
    pub fn drop_timer(&mut self, timer: RuleId) {
        self.stepper.effects.followed[timer.0] = false;
    }
}
