//! What a search has found: situations, and the steps between them.

use std::rc::Rc;

use super::situation::Situation;
use super::zone::Zone;
use crate::chart::{RuleId, StateId};
use crate::checks::model::{EventKind, Formula};
use crate::plan::TransitionId;

/// The first node is the machine as it starts.
#[derive(Default)]
pub struct Graph {
    pub nodes: Vec<Node>,
}

pub struct Node {
    pub situation: Rc<Situation>,
    /// `None` in a search that ignores how long timers take.
    pub(super) zone: Option<Zone>,
    /// No timer's deadline was blurred on the way here.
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
    Done(StateId),
    Always,
    Timer(RuleId),
    When,
    /// A queue turns out to hold no more, or a call begins.
    Bookkeeping,
}

impl Edge {
    /// Whether it is worth a line in the story of a run.
    pub fn is_notable(&self) -> bool {
        !self.fired.is_empty() || matches!(self.cause, Cause::Timer(_))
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
