//! What a search has found: situations, and the steps between them.

use std::rc::Rc;

use super::repeats::Repeat;
use super::situation::Situation;
use super::zone::{Deadline, Zone};
use crate::chart::{AssumptionId, OperationId, RuleId, StateId, SubMachineId};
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
    /// All of its zone can happen: no deadline was blurred on the way here, by many phases or by a pause.
    pub is_exact: bool,
    pub status: Status,
    pub edges: Vec<Edge>,
    /// The rules that are picked to keep a stored event waiting, which takes no step.
    pub keeping: Vec<TransitionId>,
    /// The operations that overflow in the guards that are asked here.
    pub overflows: Vec<OperationId>,
    /// The cycle that has led here, if it can go on many times.
    pub(super) repeat: Option<Box<Repeat>>,
    /// A repeat leads here, so this one must have steps, and no repeat of its own.
    pub(super) is_after_repeat: bool,
    /// Where the deadlines come from, on the shortest known path.
    pub(super) deadlines: Vec<Deadline>,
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

#[derive(Clone, PartialEq, Eq)]
pub struct Edge {
    pub to: usize,
    pub cause: Cause,
    /// Whether time may pass before it.
    pub has_waited: bool,
    pub fired: Vec<TransitionId>,
    /// What the opaque guards must be.
    pub assumed: Formula,
    pub premises: Vec<Premise>,
    /// For `tick` blocks: whether they change a `var`.
    pub sets_var: bool,
}

/// What a step takes code to do, where the checks can't see what it does.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Premise {
    Finishes(SubMachineId),
    Fails(SubMachineId),
    Assumes(CodeId, AssumptionId, Outcome),
    /// The step can go too many ways, so each of the code's later effects may or may not happen.
    SumsUp(CodeId),
    /// The result is then unknown.
    Overflows(CodeId, OperationId),
    /// A history brings back states that it may not remember.
    GuessesMemory,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    Is(bool),
    /// It ends its action, without an error.
    Ends,
    Fails,
    /// It is the value of a `set!`, and the checks can't evaluate it.
    Unknown,
    /// What lies in it runs any number of times.
    Repeats,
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
    /// A stretch in which an assertion's formula is true begins, ends or reaches its time.
    Stretch,
    /// The node's cycle goes on any number of times.
    Repeat,
    /// It can't go on, since the deadline at this position has come.
    EndOfRepeat(usize),
}

impl Edge {
    pub(super) fn new(cause: Cause, has_waited: bool, assumed: Formula) -> Self {
        Self {
            to: 0,
            cause,
            has_waited,
            fired: Vec::new(),
            assumed,
            premises: Vec::new(),
            sets_var: false,
        }
    }

    /// Whether the `next` edge is the same step, with another guess at what a history remembers.
    pub(super) fn differs_only_by_memory(&self, next: &Self) -> bool {
        next.premises.contains(&Premise::GuessesMemory)
            && (self.cause, self.assumed, &self.fired) == (next.cause, next.assumed, &next.fired)
    }

    /// Whether it is worth a line in the story of a run.
    pub fn is_notable(&self) -> bool {
        !self.fired.is_empty()
            || self.sets_var
            || matches!(self.cause, Cause::Timer(_) | Cause::Reentry)
            || (!self.premises.is_empty()
                && self.premises.iter().any(|it| matches!(it, Premise::Finishes(_))))
    }
}

impl Graph {
    /// The shortest known way from the start: each node's position, with the edge that leaves it.
    pub fn path_to(&self, node: usize) -> Vec<(usize, &Edge)> {
        let back =
            std::iter::successors(self.nodes[node].came_by, |&(it, _)| self.nodes[it].came_by);
        let mut path: Vec<_> =
            back.map(|(node, edge)| (node, &self.nodes[node].edges[edge])).collect();
        path.reverse();
        path
    }

    /// By node: whether some path of `usable` edges leads from it to a goal.
    pub fn leading_to(
        &self,
        is_goal: &mut dyn FnMut(&Node) -> bool,
        usable: &dyn Fn(&Edge) -> bool,
    ) -> Vec<bool> {
        self.leading_by(self.nodes.iter().map(is_goal).collect(), usable, &|_, _| false)
    }

    /// The same, whatever the histories remember.
    pub(super) fn surely_leading_to(
        &self,
        is_goal: Vec<bool>,
        usable: &dyn Fn(&Edge) -> bool,
    ) -> Vec<bool> {
        self.leading_by(is_goal, usable, &Edge::differs_only_by_memory)
    }

    /// Edges that `go_together` with the one before them lead on only if they all do.
    fn leading_by(
        &self,
        mut leads: Vec<bool>,
        usable: &dyn Fn(&Edge) -> bool,
        go_together: &dyn Fn(&Edge, &Edge) -> bool,
    ) -> Vec<bool> {
        // Each group's node, and how many of its edges are not yet known to lead on.
        let mut groups = Vec::new();
        let mut groups_into = vec![Vec::new(); self.nodes.len()];
        for (from, node) in self.nodes.iter().enumerate().filter(|&(at, _)| !leads[at]) {
            for (at, edge) in node.edges.iter().enumerate().filter(|it| usable(it.1)) {
                if at == 0 || !go_together(&node.edges[at - 1], edge) {
                    groups.push((from, 0));
                }
                let group = groups.len() - 1;
                groups[group].1 += 1;
                groups_into[edge.to].push(group);
            }
        }
        let mut open: Vec<_> = (0..leads.len()).filter(|&node| leads[node]).collect();
        while let Some(node) = open.pop() {
            for &group in &groups_into[node] {
                let (from, unknown) = &mut groups[group];
                *unknown -= 1;
                if *unknown == 0 && !std::mem::replace(&mut leads[*from], true) {
                    open.push(*from);
                }
            }
        }
        leads
    }

    /// The settled nodes, with their positions.
    pub fn settled(&self) -> impl Iterator<Item = (usize, &Node)> {
        self.nodes.iter().enumerate().filter(|(_, node)| node.status == Status::Settled)
    }
}
