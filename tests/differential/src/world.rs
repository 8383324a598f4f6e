//! The context of every chart, and the trace that it keeps.

use std::cell::RefCell;
use std::rc::Rc;

use fsm_runtime::{Elapsed, Outcome, Overrun, Random};

use crate::inputs::Input;

#[derive(Clone, Debug, PartialEq)]
pub enum Line {
    /// The position of the input whose call begins.
    Call(usize),

    /// The label of a piece of code, and the values that it read.
    Ran(u32, Vec<u32>),
    Suspended,
    Failed(u32),
    DrewBelow(u32),
    Sent(Outcome),

    Exited(usize),
    /// The rule's state, and its text.
    Fired(usize, String),
    Entered(usize),
    Stepped,
    Ignored(Option<&'static str>),
    Refused(usize, String),
    /// A path, and what happened at its end. In that, the state is 0.
    Inside(String, Box<Line>),
    Waited(Elapsed),
    Overran(Overrun),

    /// What `can` says before a `step`.
    Can(bool),
    Started,
    /// `start_in` returned `None`.
    NotStarted,
    ShutDown,
    Returned(Outcome),
    Error(Failure),
    /// The call panicked, or was dropped.
    Abandoned,
    Status(Status),
}

/// What a machine says of itself between calls.
#[derive(Clone, Debug, PartialEq)]
pub struct Status {
    pub active: Vec<usize>,
    pub next_timeout: Option<u64>,
    pub deferred: usize,
    pub is_polling: bool,
    pub is_done: bool,
    /// Those of the active hosts.
    pub sub_machines: Vec<Status>,
}

/// The label of the code that failed. It is not `Copy`, so a `catch` has to move it.
#[derive(Clone, Debug, PartialEq)]
pub struct Failure(pub u32);

/// Shared, so that code and observer write one trace.
#[derive(Clone, Default)]
pub struct Log(Rc<RefCell<Vec<Line>>>);

impl Log {
    pub fn push(&self, line: Line) {
        self.0.borrow_mut().push(line);
    }

    pub fn has_just_failed(&self) -> bool {
        matches!(self.0.borrow().last(), Some(Line::Failed(_)))
    }

    pub fn take(&self) -> Vec<Line> {
        self.0.take()
    }
}

/// Guards only read it, so they leave no trace. All other code changes what they would read.
#[derive(Clone, Default)]
pub struct World {
    pub log: Log,
    noise: u32,
    is_frozen: bool,
    may_fail: bool,
}

impl World {
    pub fn begin(&mut self, position: usize, input: &Input) {
        self.log.push(Line::Call(position));
        self.noise = input.noise.unwrap_or(self.noise);
        self.is_frozen = input.is_frozen;
        self.may_fail = input.may_fail;
    }

    /// Three of the noise's bits.
    fn sample(&self, which: u32) -> u32 {
        self.noise >> (8 + which % 8 * 3) & 7
    }

    fn stir(&mut self) {
        if !self.is_frozen {
            self.noise = self.noise.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        }
    }

    pub fn flag(&self, which: u32) -> bool {
        self.sample(which) >= 4
    }

    pub fn peek(&self, which: u32) -> Option<u32> {
        (self.sample(which) >= 3).then(|| self.sample(which + 1))
    }

    pub fn weight(&self, which: u32) -> u32 {
        self.sample(which) / 3
    }

    /// Ties are common.
    pub fn score(&self, which: u32) -> f32 {
        [f32::NAN, f32::NAN, -1.0, 0.0, 1.0, 1.0, 2.0, 2.0][self.sample(which) as usize]
    }

    pub fn sent(&self, outcome: Outcome) {
        self.log.push(Line::Sent(outcome));
    }

    /// Returns a number below 8.
    pub fn run(&mut self, label: u32, reads: &[u32]) -> u32 {
        self.log.push(Line::Ran(label, reads.to_vec()));
        self.stir();
        self.sample(label)
    }

    pub fn check(&mut self, label: u32) -> Result<(), Failure> {
        if self.may_fail && self.sample(label + 1) < 3 {
            self.log.push(Line::Failed(label));
            return Err(Failure(label));
        }
        Ok(())
    }
}

/// The time of an `after?` or an `every?` whose code got this number.
pub fn optional(number: u32) -> Option<u32> {
    (number % 3 != 1).then_some(number / 2)
}

impl Random for World {
    /// Now and then it is out of range.
    fn below(&mut self, bound: u32) -> u32 {
        self.log.push(Line::DrewBelow(bound));
        self.stir();
        if self.noise >> 28 == 0 { bound } else { (self.noise >> 16) % bound }
    }
}
