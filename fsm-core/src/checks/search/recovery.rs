//! Whether a goal can be reached from every instant of a node's zone, and not only from some.
//!
//! A path in the graph may need two timers to be in one phase. Most nodes are sure of a goal for a plain reason:
//! an event leads there, or every timer that can come first does, or a slow timer does while the others go round.
//! For the rest, the instants that lead to a goal are worked out backwards.

use std::rc::Rc;

use super::graph::{Cause, Edge};
use super::zone::{Deadline, Zone};
use super::{Exhausted, Move, Search};
use crate::chart::RuleId;
use crate::hash::{Map, insert_sorted};

pub enum Recovery {
    Sure,
    /// Nothing leads to a goal from this part of this node's zone.
    Lost(usize, Zone),
    Unknown,
}

struct Open {
    /// By node: whether a goal can be reached from all of it.
    is_sure: Vec<bool>,
    /// The other nodes, the furthest first.
    nodes: Vec<usize>,
    /// For those that have no repeat: a move for each edge.
    moves: Map<usize, Vec<Move>>,
}

impl Search<'_> {
    /// For a finished search, and the `wanted` nodes.
    pub fn recovery(
        &mut self,
        is_goal: Vec<bool>,
        wanted: &[usize],
    ) -> Result<Recovery, Exhausted> {
        let is_sure = self.graph.surely_leading_to(is_goal, &is_instant);
        let nodes = (0..is_sure.len()).rev().filter(|&it| !is_sure[it]).collect();
        let mut open = Open { is_sure, nodes, moves: Map::default() };
        let is_done = |open: &Open| wanted.iter().all(|&it| open.is_sure[it]);
        self.spread(&mut open)?;
        if is_done(&open) {
            return Ok(Recovery::Sure);
        }
        let mut timers = Vec::new();
        for &at in &open.nodes {
            let node = &self.graph.nodes[at];
            node.situation.machine.timers.iter().for_each(|&it| _ = insert_sorted(&mut timers, it));
            if let (None, Some(zone)) = (&node.repeat, node.zone.clone()) {
                open.moves.insert(at, self.moves_from(&Rc::clone(&node.situation), &zone)?);
            }
        }
        let mut before = usize::MAX;
        while open.nodes.len() < std::mem::replace(&mut before, open.nodes.len()) {
            for &timer in &timers {
                for at in self.waiting_for(timer, &open)? {
                    open.is_sure[at] = true;
                }
                self.spread(&mut open)?;
                if is_done(&open) {
                    return Ok(Recovery::Sure);
                }
            }
        }
        if self.stepper.effects.forgets_histories {
            return Ok(Recovery::Unknown);
        }
        self.work_backwards(&open, wanted)
    }

    /// Closes the nodes that are sure to get to sure ones.
    fn spread(&mut self, open: &mut Open) -> Result<(), Exhausted> {
        loop {
            let before = open.nodes.len();
            self.budget.spend(before)?;
            for &at in &open.nodes {
                let edges = &self.graph.nodes[at].edges;
                open.is_sure[at] =
                    open.is_sure[at] || self.can_force(at, &|it| open.is_sure[edges[it].to], false);
            }
            open.nodes.retain(|&it| !open.is_sure[it]);
            if open.nodes.len() == before {
                return Ok(());
            }
        }
    }

    /// Whether one of the `good` edges can be taken, at any instant of the node's zone.
    fn can_force(&self, at: usize, good: &dyn Fn(usize) -> bool, only_by_timers: bool) -> bool {
        let node = &self.graph.nodes[at];
        if node.repeat.is_some() {
            return !only_by_timers && (0..node.edges.len()).all(good);
        }
        // Each timer that can be the first, and whether it can then take a good edge.
        let mut timers: Vec<(RuleId, bool)> = Vec::new();
        let (mut end, mut can_end_tick) = (0, false);
        for alike in node.edges.chunk_by(Edge::differs_only_by_memory) {
            end += alike.len();
            let is_good = (end - alike.len()..end).all(good);
            match (alike[0].cause, timers.last_mut()) {
                (Cause::Timer(timer), Some(last)) if last.0 == timer => last.1 |= is_good,
                (Cause::Timer(timer), _) => timers.push((timer, is_good)),
                _ if only_by_timers || !is_good => {}
                _ if is_instant(&alike[0]) => return true,
                _ => can_end_tick = true,
            }
        }
        let can_be_due_now = |timer| {
            let position = node.situation.machine.timers.iter().position(|&it| it == timer);
            node.zone.as_ref().zip(position).is_none_or(|(zone, at)| zone.can_be_due(at))
        };
        (can_end_tick || !timers.is_empty())
            && timers
                .iter()
                .all(|&(timer, is_good)| is_good || (can_end_tick && !can_be_due_now(timer)))
    }

    /// The open nodes in which the machine can let time pass, with `timer` running on, until it gets to a sure one.
    fn waiting_for(&mut self, timer: RuleId, open: &Open) -> Result<Vec<usize>, Exhausted> {
        let mut may_wait = vec![false; open.is_sure.len()];
        let mut nodes: Vec<_> =
            open.nodes.iter().filter_map(|&at| Some((at, self.running(timer, at)?))).collect();
        self.budget.spend(open.nodes.len())?;
        loop {
            may_wait.fill(false);
            nodes.iter().for_each(|it| may_wait[it.0] = true);
            // These can get to another timer's step, so time passes.
            let mut goes_on = vec![false; may_wait.len()];
            let mut has_grown = true;
            while std::mem::take(&mut has_grown) {
                self.budget.spend(nodes.len() + may_wait.len() / 64)?;
                for &(at, position) in &nodes {
                    let edges = &self.graph.nodes[at].edges;
                    let leads = |edge: usize, stays: &[bool]| {
                        let keeps = |deadlines: &[Deadline]| {
                            deadlines.contains(&Deadline::Kept(position))
                                && !deadlines.contains(&Deadline::In(Some(0)))
                        };
                        let to = edges[edge].to;
                        open.is_sure[to]
                            || (stays[to]
                                && open.moves.get(&at).is_none_or(|it| keeps(&it[edge].deadlines)))
                    };
                    if !goes_on[at]
                        && (self.can_force(at, &|it| leads(it, &may_wait), true)
                            || self.can_force(at, &|it| leads(it, &goes_on), false))
                    {
                        (goes_on[at], has_grown) = (true, true);
                    }
                }
            }
            let before = nodes.len();
            nodes.retain(|it| goes_on[it.0]);
            if nodes.len() == before {
                return Ok(nodes.into_iter().map(|it| it.0).collect());
            }
        }
    }

    /// The timer's position among the node's, if it runs and is not paused.
    fn running(&self, timer: RuleId, at: usize) -> Option<usize> {
        let node = &self.graph.nodes[at];
        let position = node.situation.machine.timers.iter().position(|&it| it == timer)?;
        (!node.zone.as_ref()?.paused().contains(&position)).then_some(position)
    }

    fn work_backwards(&mut self, open: &Open, wanted: &[usize]) -> Result<Recovery, Exhausted> {
        let nodes = &self.graph.nodes;
        let plain_zone = |at: usize| {
            nodes[at].zone.as_ref().filter(|it| it.is_plain() && nodes[at].repeat.is_none())
        };
        let mut edges_into = vec![Vec::new(); nodes.len()];
        let mut found = Vec::new();
        for (at, zone) in open.nodes.iter().filter_map(|&at| Some((at, plain_zone(at)?))) {
            for (edge, taken) in nodes[at].edges.iter().zip(&open.moves[&at]) {
                if open.is_sure[edge.to] {
                    found.extend(
                        zone.able_to_wait_for(taken.zone.clone(), edge.has_waited)
                            .map(|it| (at, it)),
                    );
                } else {
                    edges_into[edge.to].push((at, zone, taken));
                }
            }
        }
        // By node: the parts of its zone that lead to a goal.
        let mut leading: Vec<Vec<Zone>> = vec![Vec::new(); nodes.len()];
        while let Some((at, part)) = found.pop() {
            self.budget.spend(
                (1 + leading[at].len() + edges_into[at].len() * 8) * (1 + part.size() / 4),
            )?;
            if leading[at].iter().any(|it| it.includes(&part)) {
                continue;
            }
            for &(from, zone, taken) in &edges_into[at] {
                let at_step = taken.zone.leading_into(&taken.deadlines, &part);
                found.extend(
                    at_step
                        .and_then(|it| zone.able_to_wait_for(it, taken.edge.has_waited))
                        .map(|it| (from, it)),
                );
            }
            leading[at].retain(|it| !part.includes(it));
            leading[at].push(part);
        }
        let is_exact = open.nodes.iter().all(|&at| plain_zone(at).is_some());
        for &at in wanted.iter().filter(|&&at| !open.is_sure[at]) {
            let Some(zone) = plain_zone(at) else { return Ok(Recovery::Unknown) };
            let mut rest = vec![zone.clone()];
            for part in &leading[at] {
                self.budget.spend(rest.len() * (1 + part.size().pow(2) / 4))?;
                rest = rest.into_iter().flat_map(|it| it.without(part)).collect();
            }
            if let Some(lost) = rest.pop() {
                return Ok(if is_exact { Recovery::Lost(at, lost) } else { Recovery::Unknown });
            }
        }
        Ok(Recovery::Sure)
    }
}

/// Whether it can be taken wherever the deadlines lie.
fn is_instant(edge: &Edge) -> bool {
    !edge.has_waited
        && !matches!(edge.cause, Cause::Timer(_) | Cause::Repeat | Cause::EndOfRepeat(_))
}
