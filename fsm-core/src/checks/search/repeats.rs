//! Finds the cycles that go round many times before a slow timer is due, and takes all rounds at once.

use super::Search;
use super::graph::Cause;
use super::moves::Origin;
use super::zone::{Deadline, Zone};
use crate::interpreter::Exhausted;

/// With fewer rounds to go, it is as quick to follow each.
pub(super) const ROUNDS: i128 = 8;
/// The most steps in one round.
const LENGTH: usize = 400;

#[derive(Clone)]
pub struct Repeat {
    /// How many edges one round has.
    pub length: usize,
    /// By deadline: whether it is kept all through a round.
    pub slow: Vec<bool>,
    pub period: i128,
}

impl Search<'_> {
    /// Looks back along the shortest path for the same situation, with only the slow deadlines nearer.
    pub(super) fn find_repeat(&mut self, at: usize) -> Result<Option<Repeat>, Exhausted> {
        let nodes = &self.graph.nodes;
        let Some(zone) = nodes[at]
            .zone
            .as_ref()
            .filter(|_| !(self.model.has_stalls || nodes[at].is_after_repeat))
        else {
            return Ok(None);
        };
        let is_far = |deadline: usize, period: i128| zone.most_left(deadline) >= ROUNDS * period;
        if !(0..zone.timers()).any(|it| is_far(it, self.model.shortest_delay.into())) {
            return Ok(None);
        }
        // By deadline: its position in the node that the walk has come to.
        let mut positions: Vec<_> = (0..zone.timers()).map(Some).collect();
        let mut node = &nodes[at];
        for length in 1..=LENGTH {
            let Some((from, _)) = node.came_by else { break };
            if node.zone.as_ref().is_some_and(|it| !it.paused().is_empty()) {
                break;
            }
            for position in &mut positions {
                *position = match position.map(|it| node.deadlines[it]) {
                    Some(Deadline::Kept(before)) => Some(before),
                    _ => None,
                };
            }
            self.budget.spend(1)?;
            node = &nodes[from];
            if positions.iter().all(Option::is_none) {
                break;
            }
            let Some(earlier) = node
                .zone
                .as_ref()
                .filter(|_| std::rc::Rc::ptr_eq(&node.situation, &nodes[at].situation))
            else {
                continue;
            };
            self.budget.spend(zone.size())?;
            let slow: Vec<_> = positions.iter().map(Option::is_some).collect();
            if let Some(period) = zone.period_since(earlier, &slow)
                && (0..slow.len()).all(|it| !slow[it] || is_far(it, period))
                && zone.repeated(&slow, period).is_some()
            {
                return Ok(Some(Repeat { length, slow, period }));
            }
        }
        Ok(None)
    }

    /// Between them, these moves lead to all of the zone.
    pub(super) fn add_repeat(
        &mut self,
        from: Origin,
        zone: &Zone,
        repeat: &Repeat,
    ) -> Result<(), Exhausted> {
        for cause in (0..repeat.slow.len())
            .filter(|&it| repeat.slow[it])
            .map(Cause::EndOfRepeat)
            .chain([Cause::Repeat])
        {
            if let Some(zone) = repeat.zone_after(zone, cause) {
                self.restate(Origin { zone: Some(&zone), ..from }, cause, from.situation.stretch)?;
            }
        }
        Ok(())
    }
}

impl Repeat {
    pub fn zone_after(&self, zone: &Zone, cause: Cause) -> Option<Zone> {
        match cause {
            Cause::EndOfRepeat(deadline) => zone.where_reached(deadline),
            _ => zone.repeated(&self.slow, self.period),
        }
    }
}
