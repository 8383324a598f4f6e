//! The stages of `start`, `step` and `tick`.

use super::Tree;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Call {
    Start,
    Step,
    Tick,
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
    /// Lets time pass to the next deadline and fires that timer, until the tick's time is used up.
    Timers {
        /// Waiting counts as doing something, so the machine settles before the timer fires.
        settles_after_waiting: bool,
    },
    /// Takes a step for the `when` rules.
    Conditions,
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
    },
}

/// Where a settling machine finds its next step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    Always,
    /// The oldest raised event or `done`.
    Queue,
    /// The oldest stored event that is not deferred again.
    Deferred,
}
