//! The prelude's ways to ask and steer a machine from outside.

use crate::__private::{Count, is_at};
use crate::{Outcome, State, Statechart};

/// Asks a machine about an event without giving it. Every machine with events has this.
///
/// ```
/// use fsm_runtime::fsm;
/// use fsm_runtime::prelude::*;
///
/// fsm! {
///     machine Door {
///         context has_key: bool;
///         events { Unlock }
///         state Locked { on Unlock if *has_key => Open; }
///         final state Open;
///     }
/// }
///
/// let door = Door::start(&mut false);
/// assert!(door.can(&DoorEvent::Unlock, &true));
/// assert!(!door.can(&DoorEvent::Unlock, &false));
/// ```
pub trait Can<Ctx: ?Sized, Event> {
    /// Whether a rule other than `ignore` would be picked for `event` now, without settling first.
    ///
    /// It asks guards, and runs nothing else. A machine without a context takes `&()`.
    #[must_use]
    fn can(&self, event: &Event, context: &Ctx) -> bool;
}

/// Ends a synchronous machine in order. `Output` is `()`, or `Result<(), E>` if it can fail.
pub trait ShutDown<Ctx: ?Sized, Output> {
    /// Runs the `exit`s of all active states, innermost first, and then the machine's own.
    ///
    /// They all run: no `catch` is asked, raised events are dropped, and the first error is
    /// returned. A machine without a context takes `&mut ()`.
    fn shut_down(self, context: &mut Ctx) -> Output;
}

/// [`ShutDown`] for an `async` machine.
pub trait AsyncShutDown<Ctx: ?Sized, Output> {
    /// As [`ShutDown::shut_down`].
    fn shut_down(self, context: &mut Ctx) -> impl Future<Output = Output>;
}

/// Lists a machine's timers.
pub trait Timers: Statechart {
    /// The name and time left of each running timer, in written order.
    ///
    /// A named timer has its own name, and any other its trigger, such as `after 5s`. One in a paused
    /// state is listed, and stands still. A sub-machine lists its own.
    fn timers(&self) -> impl Iterator<Item = (&'static str, Self::Time)> {
        Self::__TIMERS.iter().filter_map(|&(name, state, place)| {
            let left = is_at(self, state).then(|| self.__time_left(place as usize))??;
            Some((name, Self::Time::from_raw(left)))
        })
    }
}

impl<M: Statechart> Timers for M {}

/// Finds a state by its name.
pub trait FromName: State {
    /// The state that is written with exactly this name.
    #[must_use]
    fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|state| state.name() == name)
    }
}

impl<S: State> FromName for S {}

/// A synchronous machine that can't fail, as a trait object.
///
/// A machine without a context takes any `Ctx`, one without events ignores any `Event`, and one in
/// which nothing speaks of time takes any `Time`.
///
/// ```
/// use core::time::Duration;
/// use fsm_runtime::fsm;
/// use fsm_runtime::prelude::*;
///
/// enum Hit { Sword }
///
/// fsm! {
///     machine Slime {
///         events: Hit;
///         state Oozing { on Sword => Puddle; }
///         final state Puddle;
///     }
///
///     machine Bomb {
///         state Lit { after 2s => Gone; }
///         final state Gone;
///     }
/// }
///
/// let mut enemies: Vec<Box<dyn DynMachine<(), Hit>>> =
///     vec![Box::new(Slime::start()), Box::new(Bomb::start())];
/// for enemy in &mut enemies {
///     enemy.step(Hit::Sword, &mut ());
///     enemy.tick(Duration::from_secs(1), &mut ());
/// }
/// enemies.retain(|enemy| !enemy.is_done());
/// assert_eq!(enemies[0].state_name(), "Lit");
/// ```
pub trait DynMachine<Ctx: ?Sized, Event, Time = core::time::Duration> {
    /// Handles one event. No time passes.
    fn step(&mut self, event: Event, context: &mut Ctx) -> Outcome;
    /// Lets `dt` pass: fires due timers, then `when` rules, then runs `tick` blocks.
    fn tick(&mut self, dt: Time, context: &mut Ctx) -> Outcome;
    /// The name of the active leaf, or of the outermost active parallel state if there is one.
    fn state_name(&self) -> &'static str;
    /// Whether a top-level final state has ended the machine.
    fn is_done(&self) -> bool;
    /// The time until the earliest running timer is due.
    fn next_timeout(&self) -> Option<Time>;
}
