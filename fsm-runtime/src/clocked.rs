//! Drives a machine from its context's clock.

use core::ops::{Deref, DerefMut};

use crate::__private::{CallResult, Count};
use crate::{Clock, Machine, Observer, Statechart};

/// A machine that reads the time from its context, so that callers pass no `dt`.
///
/// It dereferences to the machine, for `state()` and the other queries. `next_timeout()` counts
/// from the last `step` or `tick`. If the clock [steps back](Clock::now), no time passes until it has
/// made up the loss.
///
/// ```
/// use core::time::Duration;
/// use fsm_runtime::{Clocked, ManualClock, fsm};
///
/// fsm! {
///     machine Lamp {
///         context clock: ManualClock;
///         events { Click }
///
///         state Off { on Click => On; }
///         state On {
///             on Click => Off;
///             after 1min => Off;
///         }
///     }
/// }
///
/// let mut clock = ManualClock::default();
/// let mut lamp = Clocked::new(Lamp::start(&mut clock), &clock);
/// lamp.step(LampEvent::Click, &mut clock);
/// clock.advance(Duration::from_secs(90));
/// // The lamp went off half a minute ago, so this click turns it on.
/// lamp.step(LampEvent::Click, &mut clock);
/// assert_eq!(lamp.state(), LampState::On);
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Clocked<M: Statechart> {
    machine: M,
    last_reading: M::Time,
}

impl<M: Statechart> Clocked<M> {
    /// Wraps a machine whose time runs from the clock's present reading.
    pub fn new(machine: M, clock: &(impl Clock<M::Time> + ?Sized)) -> Self {
        Self { machine, last_reading: clock.now() }
    }

    /// Ticks the machine by the time since the last call.
    pub fn tick<Ctx>(&mut self, context: &mut Ctx) -> M::Output
    where
        M: Machine<Ctx>,
        Ctx: Clock<M::Time> + ?Sized,
    {
        let dt = self.lap(context);
        self.machine.tick(dt, context)
    }

    /// Ticks, then handles `event`. The outcome covers both.
    ///
    /// If the tick returns an error, the event is not handled.
    pub fn step<Ctx>(&mut self, event: M::Event<'_>, context: &mut Ctx) -> M::Output
    where
        M: Machine<Ctx>,
        Ctx: Clock<M::Time> + ?Sized,
    {
        self.tick(context).followed_by(|| self.machine.step(event, context))
    }

    /// [`tick`](Self::tick), with an observer.
    pub fn tick_with<Ctx>(
        &mut self,
        context: &mut Ctx,
        observer: &mut (impl Observer<M::State> + ?Sized),
    ) -> M::Output
    where
        M: Machine<Ctx>,
        Ctx: Clock<M::Time> + ?Sized,
    {
        let dt = self.lap(context);
        self.machine.tick_with(dt, context, observer)
    }

    /// [`step`](Self::step), with an observer.
    pub fn step_with<Ctx>(
        &mut self,
        event: M::Event<'_>,
        context: &mut Ctx,
        observer: &mut (impl Observer<M::State> + ?Sized),
    ) -> M::Output
    where
        M: Machine<Ctx>,
        Ctx: Clock<M::Time> + ?Sized,
    {
        self.tick_with(context, observer)
            .followed_by(|| self.machine.step_with(event, context, observer))
    }

    /// Gives the machine back.
    pub fn into_inner(self) -> M {
        self.machine
    }

    fn lap(&mut self, clock: &(impl Clock<M::Time> + ?Sized)) -> M::Time {
        let dt = clock.now().since(self.last_reading);
        // Adding, not assigning, keeps a clock that went back from counting that stretch twice.
        self.last_reading = self.last_reading.after(dt);
        dt
    }
}

impl<M: Statechart> Deref for Clocked<M> {
    type Target = M;

    fn deref(&self) -> &M {
        &self.machine
    }
}

impl<M: Statechart> DerefMut for Clocked<M> {
    fn deref_mut(&mut self) -> &mut M {
        &mut self.machine
    }
}
