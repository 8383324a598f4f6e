//! Adds a step's result to the graph, unless a known node covers it.

use std::collections::VecDeque;
use std::rc::Rc;

use super::graph::{Edge, Node, Status};
use super::moves::Origin;
use super::repeats::ROUNDS;
use super::situation::{Situation, Stepper};
use super::zone::{Deadline, Zone};
use super::{Exhausted, Mode, Move, Precision, Search, Watch};
use crate::interpreter::Budget;

/// Timers with unrelated periods make endless variations of one situation. Past so many for one, or
/// in all, a search may blur the near deadlines, and past twice as many the far ones too.
const ZONES_EACH: usize = 48;
const EXTRA_ZONES: usize = 1_500;
/// So does a timer that repeats beside a paused one. Past so many, the pause may have lasted longer.
const ZONES_IN_PAUSE: usize = 16;

impl Search<'_> {
    /// Adds the edge for the stepper's last step.
    pub(super) fn arrive(
        &mut self,
        from: Origin,
        edge: Edge,
        situation: Situation,
    ) -> Result<(), Exhausted> {
        *self.moves += 1;
        if let (Some(moves), Some(zone)) = (&mut self.listed, from.zone) {
            let Stepper { deadlines, paused, .. } = &self.stepper;
            moves.push(Move {
                edge,
                situation,
                zone: zone.clone(),
                deadlines: deadlines.clone(),
                paused: paused.clone(),
                #[cfg(feature = "inspect")]
                changes: self.stepper.changes(),
            });
            return self.budget.spend(Budget::VISIT + self.stepper.take_work());
        }
        let is_notable = edge.is_notable();
        let distance = self.graph.nodes[from.node].distance + usize::from(is_notable);
        let (to, is_as_found) = self.visit(situation, from.zone, Some(from.node), distance)?;
        let nodes = &mut self.graph.nodes[..];
        nodes[to].is_after_repeat |= nodes[from.node].repeat.is_some();
        nodes[from.node].edges.push(Edge { to, ..edge });
        if is_as_found && distance < nodes[to].distance {
            nodes[to].distance = distance;
            nodes[to].came_by = Some((from.node, nodes[from.node].edges.len() - 1));
            if from.zone.is_some() && !self.stepper.deadlines.is_empty() {
                nodes[to].deadlines.clone_from(&self.stepper.deadlines);
            }
            self.schedule(to, is_notable);
        }
        Ok(())
    }

    /// The node for the stepper's last step, and whether it stands for no more than that step.
    pub(super) fn visit(
        &mut self,
        situation: Situation,
        zone_before: Option<&Zone>,
        parent: Option<usize>,
        distance: usize,
    ) -> Result<(usize, bool), Exhausted> {
        let Stepper { deadlines, paused, .. } = &self.stepper;
        let zone_size =
            if zone_before.is_some() { (deadlines.len() + paused.len()).pow(2) } else { 0 };
        let size = situation.size() + zone_size + self.stepper.take_work();
        self.budget.spend(if size > Budget::VISIT { size } else { Budget::VISIT })?;
        let Stepper { deadlines, paused, .. } = &self.stepper;
        let mut zone = zone_before.map(|zone| zone.with(deadlines, paused));
        let nodes = &mut self.graph.nodes;
        let mut is_exact = parent.is_none_or(|parent| nodes[parent].is_exact)
            && zone_before
                .is_none_or(|zone| zone.is_exact() && zone.resumes_exactly(deadlines, paused));
        let mut situation = Rc::new(situation);
        let variations = self.by_situation.entry(Rc::clone(&situation)).or_default();
        if !variations.is_empty() {
            let Some(zone) = &mut zone else { return Ok((variations[0], true)) };
            situation = Rc::clone(&nodes[variations[0]].situation);
            self.budget.spend(variations.len() * (1 + zone_size / Budget::VISIT))?;
            for &at in variations.iter() {
                let known = &nodes[at];
                if known.repeat.is_some() && parent.is_some_and(|it| nodes[it].repeat.is_some()) {
                    continue;
                }
                let Some(wider) = known.zone.as_ref().filter(|it| it.includes(zone)) else {
                    continue;
                };
                let is_as_found = wider == zone && known.is_exact == is_exact;
                // A node that lies further away must not hide a shorter run.
                let is_further = self.mode == Mode::Timed && known.distance > distance;
                if is_as_found || !is_further {
                    return Ok((at, is_as_found));
                }
            }
            // Arriving and then waiting makes two zones, so the second is not an extra one.
            self.extra_zones += usize::from(variations.len() > 1);
            let excess = (variations.len() / ZONES_EACH).max(self.extra_zones / EXTRA_ZONES);
            if excess > 0 && self.precision != Precision::Exact {
                let timers =
                    situation.machine.timers.iter().map(|&it| self.model.delay(it).map(i128::from));
                let delays: Vec<_> =
                    timers.chain([self.watch.map(Watch::delay)]).take(zone.timers()).collect();
                *zone = blurred(zone, &delays, excess > 1);
                (is_exact, self.has_blurred) = (false, true);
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
            overflows: Vec::new(),
            repeat: None,
            is_after_repeat: false,
            deadlines: Vec::new(),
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

/// Lets each near deadline, or `all`, lie anywhere within its delay.
fn blurred(zone: &Zone, delays: &[Option<i128>], all: bool) -> Zone {
    let longest = delays.iter().flatten().max().unwrap_or(&0);
    let is_far = |delay: i128| delay * ROUNDS > *longest;
    let keeps_far = !all && !delays.iter().flatten().all(|&it| is_far(it));
    let deadline = |(at, &delay): (usize, &Option<i128>)| match delay {
        Some(delay) if keeps_far && is_far(delay) => Deadline::Kept(at),
        _ => Deadline::Within(delay),
    };
    zone.blurred(&delays.iter().enumerate().map(deadline).collect::<Vec<_>>())
}
