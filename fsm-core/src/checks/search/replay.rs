//! Gives a path its times, and confirms it by running it with real clocks.
//!
//! The path is first taken again with nothing blurred. Going back from its end then picks an instant
//! out of each zone, which gives every wait. Last, the interpreter takes the steps with those waits.

use std::ops::Range;
use std::rc::Rc;

use super::graph::{Cause, Edge, Premise};
use super::situation::Situation;
use super::zone::{Deadline, Instants, Zone};
use super::{Move, Search};
use crate::interpreter::Exhausted;

/// How often the rounds of one cycle may differ before they become alike.
const UNLIKE_ROUNDS: usize = 32;
/// Steps, with each cycle counted as twice round.
const STEPS: usize = 20_000;

/// A run from the machine's start.
pub struct Run {
    /// The path's nodes and edges. The last node has none.
    pub situations: Vec<Rc<Situation>>,
    pub edges: Vec<Edge>,
    /// Those of the start.
    pub premises: Vec<Premise>,
    pub parts: Vec<Part>,
    /// The timers that the start gives a computed time: as in [`Step::times`].
    pub times: Vec<(usize, i128)>,
    /// False if no times were found for it. Each edge is then one part, with no wait.
    pub is_confirmed: bool,
}

#[derive(Clone)]
pub enum Part {
    Step(Step),
    /// The parts, so many times.
    Rounds(i128, Vec<Part>),
}

#[derive(Clone)]
pub struct Step {
    /// A position in `Run::edges`.
    pub edge: usize,
    /// The time that passes before it.
    pub wait: i128,
    /// For each timer that it starts with a computed time: its position among those set, and that time.
    pub times: Vec<(usize, i128)>,
}

impl Part {
    pub fn duration(parts: &[Self]) -> i128 {
        let of = |part: &Self| match part {
            Self::Step(step) => step.wait,
            Self::Rounds(count, parts) => count * Self::duration(parts),
        };
        parts.iter().map(of).sum()
    }
}

/// An edge of the path, with the exact zone of the node that it leaves.
struct Leg {
    node: usize,
    zone: Zone,
    /// `None` for the edges of a repeat.
    step: Option<Move>,
}

impl Search<'_> {
    /// The shortest known run to a node of a timed search.
    pub fn run_to(&mut self, end: usize) -> Result<Run, Exhausted> {
        self.run_into(end, None)
    }

    /// The same, to a `part` of its zone.
    pub fn run_into(&mut self, end: usize, part: Option<&Zone>) -> Result<Run, Exhausted> {
        let path = self.graph.path_to(end);
        let nodes: Vec<_> = path.iter().map(|it| it.0).chain([end]).collect();
        let situations =
            nodes.iter().map(|&it| Rc::clone(&self.graph.nodes[it].situation)).collect();
        let edges: Vec<_> = path.iter().map(|it| it.1.clone()).collect();
        let parts = (0..edges.len())
            .map(|edge| Part::Step(Step { edge, wait: 0, times: Vec::new() }))
            .collect();
        let mut run = Run {
            situations,
            edges,
            premises: self.graph.premises.clone(),
            parts,
            times: Vec::new(),
            is_confirmed: false,
        };
        let Some((legs, last)) = self.legs(&run, &nodes)? else { return Ok(run) };
        let Some(last) = part.into_iter().try_fold(last, Zone::within) else { return Ok(run) };
        for prefers_most in [true, false] {
            let mut parts = Vec::new();
            let mut rewind =
                Rewind { search: self, run: &run, legs: &legs, prefers_most, steps_left: STEPS };
            let start =
                last.pick(prefers_most).and_then(|end| rewind.over(0..legs.len(), end, &mut parts));
            parts.reverse();
            let Some(first) = &self.graph.nodes[0].zone.clone() else { break };
            if let Some(start) = start
                && let Some(zone) = first.at(&start)
                && self.replay(&run, &parts, 0, zone, &mut { STEPS })?.is_some()
            {
                let computed = (0..first.timers()).filter(|&at| first.is_open(at));
                run.times = computed.map(|at| (at, start.left(at))).collect();
                (run.parts, run.is_confirmed) = (parts, true);
                break;
            }
        }
        Ok(run)
    }

    /// Also gives the zone at the end. `None` if only blurring let the search take the path.
    fn legs(&mut self, run: &Run, nodes: &[usize]) -> Result<Option<(Vec<Leg>, Zone)>, Exhausted> {
        let Some(mut zone) = self.graph.nodes[0].zone.clone() else { return Ok(None) };
        let mut legs = Vec::new();
        for (at, edge) in run.edges.iter().enumerate() {
            let (next, step) = match &self.graph.nodes[nodes[at]].repeat {
                Some(repeat) => (
                    repeat.zone_after(&zone, edge.cause).map(|it| it.with(&it.all_kept(), &[])),
                    None,
                ),
                None => {
                    let moves = self.moves_from(&run.situations[at], &zone)?;
                    let step = moves.into_iter().find(|it| it.is(run, at));
                    (step.as_ref().map(|it| it.zone.with(&it.deadlines, &it.paused)), step)
                }
            };
            let Some(next) = next else { return Ok(None) };
            legs.push(Leg { node: nodes[at], zone: std::mem::replace(&mut zone, next), step });
        }
        Ok(Some((legs, zone)))
    }

    /// Takes the steps from the situation at position `at`, and a zone of one instant. It gives the
    /// same for their end.
    fn replay(
        &mut self,
        run: &Run,
        parts: &[Part],
        mut at: usize,
        mut zone: Zone,
        steps_left: &mut usize,
    ) -> Result<Option<(usize, Zone)>, Exhausted> {
        for part in parts {
            let next = match part {
                _ if *steps_left == 0 => None,
                Part::Step(step) => {
                    *steps_left -= 1;
                    let moves = self.moves_from(&run.situations[at], &zone)?;
                    let taken = moves
                        .iter()
                        .filter(|it| it.is(run, step.edge))
                        .find_map(|it| it.after_wait(&zone, step.wait));
                    let is_idle = step.wait == 0
                        && run.situations[at] == run.situations[step.edge + 1]
                        && !run.edges[step.edge].is_notable();
                    let timed = taken.and_then(|it| it.with_times(&step.times));
                    timed
                        .or_else(|| is_idle.then(|| zone.clone()))
                        .map(|zone| (step.edge + 1, zone))
                }
                Part::Rounds(count, round) => {
                    self.replay_rounds(run, *count, round, at, &zone, steps_left)?
                }
            };
            let Some(next) = next else { return Ok(None) };
            (at, zone) = next;
        }
        Ok(Some((at, zone)))
    }

    /// Every bound on time is linear, so what holds in the first round and the last holds in between.
    fn replay_rounds(
        &mut self,
        run: &Run,
        count: i128,
        round: &[Part],
        at: usize,
        zone: &Zone,
        steps_left: &mut usize,
    ) -> Result<Option<(usize, Zone)>, Exhausted> {
        let Some((end, once)) = self.replay(run, round, at, zone.clone(), steps_left)? else {
            return Ok(None);
        };
        let is_cycle = run.situations[end] == run.situations[at];
        match zone.after_like_rounds(&once, Part::duration(round), count - 1).filter(|_| is_cycle) {
            Some(before_last) => self.replay(run, round, at, before_last, steps_left),
            None => Ok(None),
        }
    }
}

impl Move {
    /// Whether it is the run's edge at this position.
    fn is(&self, run: &Run, at: usize) -> bool {
        let edge = &run.edges[at];
        (self.edge.cause, self.edge.has_waited, self.edge.assumed)
            == (edge.cause, edge.has_waited, edge.assumed)
            && (&self.edge.fired, &self.edge.premises) == (&edge.fired, &edge.premises)
            && self.situation == *run.situations[at + 1]
    }

    /// The zone after it, if it can come after this wait in a zone of one instant.
    pub(super) fn after_wait(&self, zone: &Zone, wait: i128) -> Option<Zone> {
        let before = self.zone.at(&zone.pick(true)?.after(wait))?;
        Some(before.with(&self.deadlines, &self.paused))
    }
}

/// Goes back along a path.
struct Rewind<'r, 'a> {
    search: &'r Search<'a>,
    run: &'r Run,
    legs: &'r [Leg],
    prefers_most: bool,
    steps_left: usize,
}

impl Rewind<'_, '_> {
    /// Adds the parts, last first, and gives the instants before them. Each step comes as early as it can.
    fn over(
        &mut self,
        legs: Range<usize>,
        mut now: Instants,
        parts: &mut Vec<Part>,
    ) -> Option<Instants> {
        for edge in legs.rev() {
            self.steps_left = self.steps_left.checked_sub(1)?;
            let leg = &self.legs[edge];
            if let Some(step) = &leg.step {
                let is_computed = |&at: &usize| step.deadlines[at] == Deadline::In(None);
                let times = (0..step.deadlines.len())
                    .filter(is_computed)
                    .map(|at| (at, now.left(at)))
                    .collect();
                let before = step
                    .zone
                    .before_step(&step.deadlines, &step.paused, &now)?
                    .pick(self.prefers_most)?;
                let wait = if step.edge.has_waited { leg.zone.wait_until(&before)? } else { 0 };
                parts.push(Part::Step(Step { edge, wait, times }));
                now = before.after(-wait);
            } else if self.run.edges[edge].cause == Cause::Repeat {
                now = self.over_rounds(edge, now, parts)?;
            }
        }
        Some(now)
    }

    fn over_rounds(
        &mut self,
        edge: usize,
        mut now: Instants,
        parts: &mut Vec<Part>,
    ) -> Option<Instants> {
        let leg = &self.legs[edge];
        let repeat = self.search.graph.nodes[leg.node].repeat.as_ref()?;
        let repeated = repeat.zone_after(&leg.zone, Cause::Repeat)?;
        let earlier = |instants: &Instants, rounds: i128| {
            instants.after_rounds(&repeat.slow, -rounds * repeat.period)
        };
        for _ in 0..UNLIKE_ROUNDS {
            let rounds = repeated.rounds_until(&now)?;
            if rounds == 0 {
                return Some(now);
            }
            let first_end = earlier(&now, rounds);
            let mut round = Vec::new();
            let first_start =
                self.over(edge.checked_sub(repeat.length)?..edge, first_end.clone(), &mut round)?;
            if first_start == earlier(&first_end, 1) {
                round.reverse();
                parts.push(Part::Rounds(rounds, round));
                return Some(first_end);
            }
            parts.append(&mut round);
            now = earlier(&first_start, -rounds);
        }
        None
    }
}
