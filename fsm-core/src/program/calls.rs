//! The stages of `start`, `step` and `tick`.

use super::{Request, Tree};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Call {
    Start,
    Step,
    Tick,
    Hosted(Request),
}

/// An error or an overrun ends the call, unless the stage says otherwise.
pub struct Stage {
    pub task: Task,
    /// What follows the task, each time that it has done something.
    pub settle: Settle,
    /// After an error the queue is emptied and the call goes on, to return that error in the end.
    pub survives_error: bool,
}

pub enum Task {
    /// Only settles, since the caller may have changed the context.
    Begin,
    /// Fires [`Program::initial`](super::Program::initial).
    Start,
    /// Takes a step for the caller's event.
    Event,
    /// Lets time pass to the next deadline and fires that timer, or asks its sub-machine to, until the tick's time is used up.
    Timers {
        /// Waiting counts as doing something, so the machine settles before the timer fires.
        settles_after_waiting: bool,
    },
    /// Takes a step for the `when` rules.
    Conditions,
    /// Asks each running sub-machine for its `when`s.
    SubMachineConditions,
    /// Runs [`Hosted::enter`](super::Hosted::enter).
    Enter,
    /// Runs [`Hosted::stop`](super::Hosted::stop). No `catch` is asked.
    Stop,
    /// Fires the first timer that is due, with no time passing.
    DueTimer,
    /// Runs [`Program::work`](super::Program::work).
    Work,
    /// If no event is stored and none of these rules can fire in the tick's time, lets that time pass and skips stages.
    SkipIfIdle { rules: Tree, stages: usize },
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Settle {
    No,
    Yes,
    /// Only if one of the tests finds something to do.
    If {
        queued: bool,
        stored: bool,
        always_enabled: bool,
        /// Whether any sub-machine has anything that it could settle.
        sub_machines: bool,
    },
}

/// Where a settling machine finds its next step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    /// Asks each running sub-machine to settle. It has a step if any of them takes one.
    ///
    /// A sub-machine is *running* while its host is active and not paused, in a machine that is not done.
    /// They are asked in written order, each if it is running when its turn comes: after a caught error,
    /// the later ones are still asked.
    SubMachines,
    Always,
    /// The oldest raised event or `done`.
    Queue,
    /// The oldest stored event that is not deferred again.
    Deferred,
}
