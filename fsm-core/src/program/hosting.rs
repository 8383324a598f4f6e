//! What a machine does as a sub-machine, and what it asks of its own.

use super::{Op, Stage, Tree};
use crate::chart::StateId;

/// What a host asks of its sub-machine, which runs it to completion with a queue of its own.
///
/// The sub-machine's steps and outcome count as the outer call's. An error that it doesn't catch
/// drops its queue, spends an `after` that it has cancelled, and becomes the host's. Its marks last
/// until the outermost call ends, or until it is made anew.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Request {
    /// Opens it. In one that is not open, no state is. Nothing happens if it and all inside it are.
    Enter,
    /// Closes it. Nothing happens unless it is open.
    Stop,
    /// Gives it an event. Nothing happens unless it is open.
    Offer,
    Settle,
    /// Its earliest timer is due.
    Timer,
    Conditions,
    Work,
}

impl Request {
    pub const ALL: [Self; 7] = [
        Self::Enter,
        Self::Stop,
        Self::Offer,
        Self::Settle,
        Self::Timer,
        Self::Conditions,
        Self::Work,
    ];
}

/// The parts of a call, for a machine that is used by another.
#[derive(Default)]
pub struct Hosted {
    /// By [`Request`].
    pub stages: [Vec<Stage>; 7],
    /// Runs the entries of the active states that are not open.
    pub enter: Vec<Op>,
    /// Runs the exits of the open states, whatever fails. `shut_down` does the same.
    pub stop: Vec<Op>,
    /// If no event is stored and none of these rules can fire in a tick's time, the tick has nothing to
    /// do before its work. `None` where that can't be told beforehand.
    pub idle_unless: Option<Tree>,
}

/// A state with a sub-machine.
pub struct Host {
    pub state: StateId,
    /// The host and the parallel states around it that await `done`, innermost first. Each that has
    /// finished gets it when a request ends the sub-machine, or when one that is done is entered,
    /// even if the request fails. The host has finished while its sub-machine is open and done.
    pub may_finish: Vec<StateId>,
}
