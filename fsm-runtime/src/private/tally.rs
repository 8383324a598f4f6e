//! The outcome and the steps of a call that runs through several machines.

use super::outcome::report_overrun;
use super::{ObserverAdapter, merge};
use crate::{Outcome, Statechart};

#[derive(Clone, Copy)]
pub struct Tally {
    outcome: Outcome,
    has_dropped: bool,
    steps: u16,
    step_limit: u16,
}

impl Tally {
    #[inline(always)]
    pub const fn new(step_limit: u16) -> Self {
        Self { outcome: Outcome::Ignored, has_dropped: false, steps: 0, step_limit }
    }

    /// For a sub-machine with a large queue.
    #[inline]
    pub fn allow(&mut self, step_limit: u16) {
        self.step_limit = self.step_limit.max(step_limit);
    }

    /// Takes in the outcome of a step or of a due timer.
    #[inline]
    pub fn count(&mut self, outcome: Outcome) {
        self.steps = self.steps.wrapping_add(1);
        if self.steps < self.step_limit {
            self.note(outcome);
        } else {
            self.outcome = Outcome::Overrun;
        }
    }

    /// Takes in the outcome of work that is not a step.
    #[inline(always)]
    pub fn note(&mut self, outcome: Outcome) {
        self.outcome = merge(self.outcome, outcome);
    }

    /// A sub-machine may have had no room to defer an event.
    #[inline(always)]
    pub fn note_dropped(&mut self, has_dropped: bool) {
        self.has_dropped |= has_dropped;
    }

    #[inline(always)]
    pub fn time_passed(&mut self) {
        self.steps = 0;
    }

    #[inline(always)]
    pub fn queue_overflowed(&mut self) {
        self.outcome = Outcome::Overrun;
        self.steps = 0;
    }

    #[inline(always)]
    pub fn is_stopped(&self) -> bool {
        matches!(self.outcome, Outcome::Overrun)
    }

    #[inline(always)]
    pub fn steps(&self) -> u16 {
        self.steps
    }

    /// Whether a step has been taken, or the call stopped, since there were so many.
    #[inline(always)]
    pub fn has_moved_on(&self, steps: u16) -> bool {
        self.steps != steps || self.is_stopped()
    }

    /// Sets the outcome so far aside, to tell that of one request.
    #[inline(always)]
    pub fn set_aside(&mut self) -> (Outcome, bool) {
        let earlier = (self.outcome, core::mem::take(&mut self.has_dropped));
        if !self.is_stopped() {
            self.outcome = Outcome::Ignored;
        }
        earlier
    }

    /// Takes it back in, and gives the outcome since.
    #[inline(always)]
    pub fn take_back(&mut self, (outcome, has_dropped): (Outcome, bool)) -> Outcome {
        let since = self.outcome();
        self.note(outcome);
        self.note_dropped(has_dropped);
        since
    }

    #[inline(always)]
    pub fn outcome(&self) -> Outcome {
        if self.has_dropped { Outcome::Overrun } else { self.outcome }
    }

    /// Reports on a call that has stopped. `panics` is the `debug_assertions` of the machine's crate.
    #[inline(always)]
    pub fn overrun<M: Statechart>(
        &self,
        machine: &M,
        observer: &mut impl ObserverAdapter<M>,
        panics: bool,
        due_timer: impl FnOnce(&M) -> Option<usize>,
    ) -> Outcome {
        report_overrun(self.steps >= self.step_limit, machine, observer, panics, due_timer)
    }
}
