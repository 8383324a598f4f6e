//! The outcome of one call so far, and whether it has overrun.

use super::{List, ObserverAdapter, active};
use crate::{Outcome, Overrun, Rule, State, Statechart};

/// The weightier of two outcomes.
#[inline(always)]
pub const fn merge(first: Outcome, second: Outcome) -> Outcome {
    if first as u8 > second as u8 { first } else { second }
}

/// The outcome of a call that could run for ever. `STEP_LIMIT` steps and due timers with no time
/// passing make an overrun.
#[derive(Clone, Copy)]
pub struct CountedOutcome<const STEP_LIMIT: u16> {
    outcome: Outcome,
    steps: u16,
}

impl<const STEP_LIMIT: u16> CountedOutcome<STEP_LIMIT> {
    pub const NEW: Self = Self { outcome: Outcome::Ignored, steps: 0 };

    /// Takes in the outcome of a step or of a due timer.
    #[inline]
    pub fn count(&mut self, outcome: Outcome) {
        self.steps = self.steps.wrapping_add(1);
        self.note(if self.steps < STEP_LIMIT { outcome } else { Outcome::Overrun });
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
        *self = Self { outcome: Outcome::Overrun, steps: 0 };
    }

    #[inline(always)]
    pub fn is_stopped(self) -> bool {
        matches!(self.outcome, Outcome::Overrun)
    }

    #[inline(always)]
    pub fn outcome(self) -> Outcome {
        self.outcome
    }

    /// Reports on a call that has stopped. `panics` is the `debug_assertions` of the machine's crate.
    #[inline(always)]
    pub fn overrun<M: Statechart>(
        self,
        machine: &M,
        observer: &mut impl ObserverAdapter<M>,
        panics: bool,
        due_timer: impl FnOnce(&M) -> Option<usize>,
    ) -> Outcome {
        report_overrun(self.steps >= STEP_LIMIT, machine, observer, panics, due_timer)
    }
}

#[inline(always)]
pub(super) fn report_overrun<M: Statechart>(
    is_past_limit: bool,
    machine: &M,
    observer: &mut impl ObserverAdapter<M>,
    panics: bool,
    due_timer: impl FnOnce(&M) -> Option<usize>,
) -> Outcome {
    let cause = if is_past_limit { Overrun::TooManySteps } else { Overrun::QueueFull };
    observer.overran(cause);
    if panics {
        complain(machine, cause, due_timer(machine).filter(|_| is_past_limit));
    }
    Outcome::Overrun
}

#[cold]
fn complain<M: Statechart>(machine: &M, cause: Overrun, due_timer: Option<usize>) -> ! {
    let name = M::State::MACHINE;
    let states = List(active::<M::State, _>(machine.leaves()));
    let Some(timer) = due_timer.map(Rule::<M::State>::new) else {
        panic!("machine `{name}` overran in {states:?}: {cause}")
    };
    let source = timer.source().map_or(name, State::name);
    panic!(
        "machine `{name}` overran in {states:?}: {cause}; `{timer}` in `{source}` is due with a time of zero"
    )
}

/// What `step` and `tick` return.
pub trait CallResult {
    /// Makes the next call unless this one failed, and reports on both.
    fn followed_by(self, next: impl FnOnce() -> Self) -> Self;
}

/// `Deferred` weighs more than `Ignored`, and less than the rest.
#[inline]
fn of_both(first: Outcome, second: Outcome) -> Outcome {
    match (first, second) {
        (Outcome::Deferred, other) | (other, Outcome::Deferred) if other != Outcome::Ignored => {
            other
        }
        _ => merge(first, second),
    }
}

impl CallResult for Outcome {
    #[inline]
    fn followed_by(self, next: impl FnOnce() -> Self) -> Self {
        of_both(self, next())
    }
}

impl<E> CallResult for Result<Outcome, E> {
    #[inline]
    fn followed_by(self, next: impl FnOnce() -> Self) -> Self {
        Ok(of_both(self?, next()?))
    }
}
