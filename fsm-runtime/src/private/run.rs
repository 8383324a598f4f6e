//! Keeps the score of one call: its outcome so far, and whether it has overrun.

use super::{Audience, List, active};
use crate::{Outcome, Overrun, State, Statechart};

/// How many steps and due timers with no time passing make an overrun.
const STEP_LIMIT: u16 = 1_000;

/// The weightier of two outcomes.
#[inline(always)]
pub const fn merge(first: Outcome, second: Outcome) -> Outcome {
    if first as u8 > second as u8 { first } else { second }
}

/// One call to a machine that could run for ever.
pub struct Run {
    outcome: Outcome,
    steps: u16,
    overrun: Option<Overrun>,
}

impl Run {
    #[inline(always)]
    #[expect(clippy::new_without_default, reason = "only generated code makes one")]
    pub fn new() -> Self {
        Self { outcome: Outcome::Ignored, steps: 0, overrun: None }
    }

    /// Takes in the outcome of a step or of a due timer.
    #[inline]
    pub fn count(&mut self, outcome: Outcome) {
        self.note(outcome);
        self.steps += 1;
        if self.steps >= STEP_LIMIT {
            self.overrun = Some(Overrun::TooManySteps);
        }
    }

    /// Takes in the outcome of work that is not a step.
    #[inline(always)]
    pub fn note(&mut self, outcome: Outcome) {
        self.outcome = merge(self.outcome, outcome);
    }

    #[inline(always)]
    pub fn time_passed(&mut self) {
        self.steps = 0;
    }

    #[inline(always)]
    pub fn queue_overflowed(&mut self) {
        self.overrun = Some(Overrun::QueueFull);
    }

    #[inline(always)]
    pub fn is_stopped(&self) -> bool {
        self.overrun.is_some()
    }

    /// The call's outcome. `loud` is the `debug_assertions` of the crate that has the machine.
    #[inline(always)]
    pub fn finish<M: Statechart>(
        &self,
        machine: &M,
        audience: &mut impl Audience<M>,
        loud: bool,
    ) -> Outcome {
        let Some(cause) = self.overrun else {
            return self.outcome;
        };
        audience.overran(cause);
        if loud {
            complain(machine, cause);
        }
        Outcome::Overrun
    }
}

#[cold]
fn complain<M: Statechart>(machine: &M, cause: Overrun) -> ! {
    let states = List(active::<M::State, _>(machine.leaves()));
    panic!("machine `{}` overran in {states:?}: {cause}", M::State::MACHINE)
}

/// What `step` and `tick` return.
pub trait CallResult {
    /// Makes the next call unless this one failed, and reports on both.
    fn followed_by(self, next: impl FnOnce() -> Self) -> Self;
}

impl CallResult for Outcome {
    #[inline]
    fn followed_by(self, next: impl FnOnce() -> Self) -> Self {
        merge(self, next())
    }
}

impl<E> CallResult for Result<Outcome, E> {
    #[inline]
    fn followed_by(self, next: impl FnOnce() -> Self) -> Self {
        Ok(merge(self?, next()?))
    }
}
