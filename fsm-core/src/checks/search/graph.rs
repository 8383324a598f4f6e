//! What a search has found: situations, and the steps between them.

use std::rc::Rc;

use super::situation::Situation;
use super::zone::Zone;
use crate::chart::{RuleId, StateId, SubMachineId};
use crate::checks::model::{EventKind, Formula};
use crate::plan::TransitionId;
use crate::program::CodeId;

/// The first node is the machine as it starts.
#[derive(Default)]
pub struct Graph {
    pub nodes: Vec<Node>,
    /// Those of the first node.
    pub premises: Vec<Premise>,
}

pub struct Node {
    pub situation: Rc<Situation>,
    /// `None` in a search that ignores how long timers take.
    pub(super) zone: Option<Zone>,
    /// No timer's deadline was blurred on the way here, by its many phases or by a pause.
    pub is_exact: bool,
    pub status: Status,
    pub edges: Vec<Edge>,
    /// The rules that are picked to keep a stored event waiting, which takes no step.
    pub keeping: Vec<TransitionId>,
    /// The node and the edge by which the shortest known path arrives.
    pub(super) came_by: Option<(usize, usize)>,
    /// The notable steps on that path.
    pub distance: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Status {
    /// Its edges are not known, or not all of them.
    Unexplored,
    /// An `always` rule or a queued event is sure to come next.
    Transient,
    Settled,
    /// The call stops here, with a full queue.
    Overrun,
}

pub struct Edge {
    pub to: usize,
    pub cause: Cause,
    pub fired: Vec<TransitionId>,
    /// What the opaque guards must be.
    pub assumed: Formula,
    pub premises: Vec<Premise>,
}

/// What a step takes code to do, where the checks can't see what it does.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Premise {
    Finishes(SubMachineId),
    Fails(SubMachineId),
    /// The `start!` or `stop!` at this position in one of the code's pieces doesn't run.
    SkipsTimerUse {
        code: CodeId,
        piece: usize,
        at: usize,
        has_failed: bool,
    },
    /// It is left open how often some of the code's `raise!`s run.
    UnsureRaises {
        code: CodeId,
        has_failed: bool,
    },
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Cause {
    Event(EventKind),
    Raised(EventKind),
    /// A stored event is no longer deferred.
    Released(EventKind),
    /// Code has failed.
    Error,
    /// One of several ways in which the machine can start.
    Start,
    /// The `tick` blocks run.
    Work,
    /// A sub-machine acts on its own: it settles, or has a timer or a `when`.
    SubMachine(SubMachineId),
    /// The machine's host stops it, and enters it again as it is.
    Reentry,
    Done(StateId),
    Always,
    Timer(RuleId),
    When,
    /// A queue turns out to hold no more, or a call begins.
    Bookkeeping,
}

impl Node {
    pub fn has_paused_timer(&self) -> bool {
        self.zone.as_ref().is_some_and(Zone::has_paused_timer)
    }
}

impl Edge {
    /// Whether it is worth a line in the story of a run.
    pub fn is_notable(&self) -> bool {
        !self.fired.is_empty()
            || matches!(self.cause, Cause::Timer(_) | Cause::Reentry)
            || (!self.premises.is_empty()
                && self.premises.iter().any(|it| matches!(it, Premise::Finishes(_))))
    }
}

impl Graph {
    /// The shortest known way from the start: each node with the edge that leaves it.
    pub fn path_to(&self, node: usize) -> Vec<(&Node, &Edge)> {
        let back =
            std::iter::successors(self.nodes[node].came_by, |&(it, _)| self.nodes[it].came_by);
        let mut path: Vec<_> =
            back.map(|(node, edge)| (&self.nodes[node], &self.nodes[node].edges[edge])).collect();
        path.reverse();
        path
    }

    /// By node: whether some path of `usable` edges leads from it to a goal.
    pub fn leading_to(
        &self,
        is_goal: impl Fn(&Node) -> bool,
        usable: impl Fn(&Edge) -> bool,
    ) -> Vec<bool> {
        let mut leads: Vec<_> = self.nodes.iter().map(is_goal).collect();
        let mut sources = vec![Vec::new(); self.nodes.len()];
        for (from, node) in self.nodes.iter().enumerate().filter(|&(at, _)| !leads[at]) {
            node.edges.iter().filter(|it| usable(it)).for_each(|it| sources[it.to].push(from));
        }
        let mut open: Vec<_> = (0..leads.len()).filter(|&node| leads[node]).collect();
        while let Some(node) = open.pop() {
            let sources = sources[node].iter();
            open.extend(sources.filter(|&&from| !std::mem::replace(&mut leads[from], true)));
        }
        leads
    }

    /// The settled nodes, with their positions.
    pub fn settled(&self) -> impl Iterator<Item = (usize, &Node)> {
        self.nodes.iter().enumerate().filter(|(_, node)| node.status == Status::Settled)
    }
}
