//! The operations that a step is made of.

use super::{Branch, Request};
use crate::chart::{FieldId, HistoryId, RuleId, StateId, SubMachineId, TargetId};

/// A piece of the user's code that has effects.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CodeId {
    /// All of a state's `entry` blocks, in written order. So too for `Exit` and `Tick`.
    Entry(StateId),
    Exit(StateId),
    Tick(StateId),
    /// A rule's `do`.
    Action(RuleId),
    /// What a rule's target gives or moves to a parameter.
    Argument(TargetId, FieldId),
    /// What an `initial`, or a history's default, gives to a parameter.
    DefaultArgument(TargetId, FieldId),
    /// For a sub-machine's field, this makes it.
    Let(FieldId),
    /// All that a sub-machine does for a request. An `Offer` is a `forward`, of the step's event.
    Ask(SubMachineId, Request),
}

/// A place in the order of a tick's work. A sub-machine's comes after its host's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Turn {
    pub state: StateId,
    pub is_sub_machine: bool,
}

/// What the operations of [`Phase::Prepare`](super::Phase::Prepare) change takes effect with the write.
#[derive(Clone)]
pub enum Op {
    Run(CodeId),
    Call(RoutineId),
    /// Runs the branch whose state is active. At most one is.
    IfActive(Vec<Branch<Op>>),

    /// Records what is active inside the history's parent, if that is active.
    Remember(HistoryId),
    /// Makes a state. The operations make its data and the states inside it.
    Make(StateId, Vec<Op>),
    /// Makes the states inside a history's parent.
    Restore {
        history: HistoryId,
        if_empty: Vec<Op>,
        otherwise: Vec<Op>,
    },
    /// Runs the branch of the child of `parent` that the history remembers.
    IfRemembered {
        history: HistoryId,
        parent: StateId,
        children: Vec<Branch<Op>>,
    },
    /// Runs the branch of the state that `start_in` is given.
    IfStartingIn(Vec<Branch<Op>>),
    /// Computes the timer's time, and sets it running unless that is `None`.
    StartTimer(RuleId),
    /// Makes a timer that is not running.
    MakeStopped(RuleId),
    ResetElapsed(StateId),

    /// Replaces the states inside this one, their data and their timers, by those that were made.
    Write(StateId),
    /// The same for a machine that does not exist yet.
    WriteMachine,
    StopTimer(RuleId),

    /// Queues the state's `done`, if it has finished and none is waiting.
    QueueDone(StateId),

    UnlessPaused(StateId, Vec<Op>),

    // The rest are only in a machine with marks.
    /// An error of the code that follows is this state's.
    Blame(StateId),
    /// A state is open from the start of its `entry` to the start of its `exit`. A final state has
    /// finished its parent only while it is open.
    Open(StateId),
    Close(StateId),
    IfOpen(StateId, Vec<Op>),
    UnlessOpen(StateId, Vec<Op>),
    /// The states inside this one are new: none is open, nor are their sub-machines, and no rule is cancelled.
    Renew(StateId),
    /// Counts the rule as cancelled for the rest of the call, unless its write undoes that.
    Cancel(RuleId),
    Uncancel(RuleId),
    /// Stops the timer of a cancelled `after`.
    SpendCancelled,
    /// Runs the operations even if the code fails, and then hands its error on.
    RunThen(CodeId, Vec<Op>),
    /// Runs the code. An error ends only its block, and the first such error is kept.
    Attempt(CodeId),
    /// Ends the call with the error that was kept, if there is one.
    ReturnKeptError,
    /// Runs unless the work has got past this turn, in a tick in which a block has failed.
    UnlessWorked(Turn, Vec<Op>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RoutineId(pub usize);

/// Operations that several rules may share.
pub struct Routine {
    pub kind: RoutineKind,
    pub state: StateId,
    /// Empty if nothing calls it.
    pub body: Vec<Op>,
}

/// What a routine does inside its state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum RoutineKind {
    /// Runs the exits of the active states.
    Exits,
    /// Updates the histories of the states inside.
    RememberInside,
    /// The same, and the state's own.
    RememberAll,
    /// Makes the states that it starts in.
    MakeDefault,
    /// Makes the states that a history leads to.
    Restore(HistoryId),
    /// Runs the entries of the states that it starts in.
    DefaultEntries,
    /// Runs the entries of the active states.
    Entries,
    /// Runs the exits of the open states, whatever fails.
    OpenExits,
    /// Runs the entries of the active states that are not open, whatever fails.
    MissingEntries,
    /// The same, up to the first error.
    UnopenedEntries,
}
