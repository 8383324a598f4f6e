//! The traits through which generic code uses machines. Only `fsm!` implements them.

use core::fmt::{Debug, Display};
use core::hash::Hash;

use crate::__private::{
    Backlog, CallResult, Count, Lanes, ObserverAdapter, Raw, Tables, VisitTimer,
};
use crate::{Observer, Time};

/// The enum of a machine's states, such as `DroneState`.
pub trait State: Copy + Ord + Hash + Debug + Display + Send + Sync + Tables {
    /// The name of the machine that has these states.
    const MACHINE: &'static str = Self::MACHINE_NAME;

    /// Every state, in written order.
    const ALL: &'static [Self] = Self::STATES;

    /// The state's name, as written.
    fn name(self) -> &'static str {
        Self::NAMES[self.position()]
    }

    /// The state that this one is written in, or `None` at the top level.
    fn parent(self) -> Option<Self> {
        crate::__private::parent(self.position())
    }
}

/// The queries that every machine answers, `async` ones too.
pub trait Statechart: Lanes<Self::State> {
    /// The enum of its states.
    type State: State;
    /// What it counts time in.
    type Time: Time;

    /// The active leaf, or the outermost active parallel state if there is one.
    fn state(&self) -> Self::State;
    /// Whether `state` is active.
    fn is_in(&self, state: Self::State) -> bool;
    /// All active states, in written order.
    fn active(&self) -> impl Iterator<Item = Self::State> {
        crate::__private::active(self.leaves())
    }
    /// Whether a top-level final state has ended the machine.
    fn is_done(&self) -> bool;
    /// The time until the earliest running timer is due.
    fn next_timeout(&self) -> Option<Self::Time>;
    /// Whether it needs steady ticks: for a `when`, a `tick` block, or a guard that reads `elapsed!` or
    /// `remaining!` in an `always` or in a rule for an event that can be deferred.
    fn is_polling(&self) -> bool;

    /// Whether an `always` or a stored event may start timers as a tick begins, which the event loop
    /// has to see before it puts them off.
    #[doc(hidden)]
    const __HAS_GUARDED_ALWAYS: bool = false;

    /// For each timer: its name, its state's position, and its place.
    #[doc(hidden)]
    const __TIMERS: &'static [(&'static str, u16, u32)] = &[];

    /// The time left on the timer that is running in this place.
    #[doc(hidden)]
    fn __time_left(&self, _place: usize) -> Option<<Self::Time as Count>::Raw> {
        None
    }

    /// How many places [`__visit_timers`](Self::__visit_timers) numbers.
    #[doc(hidden)]
    const __PLACES: usize = 0;

    /// Lends each timer that is counting down, in sub-machines too, for the event loop to put off.
    /// Places are numbered from `first`. A machine that needs replay lends none.
    #[doc(hidden)]
    fn __visit_timers(&mut self, _first: usize, _visit: &mut impl VisitTimer<Raw<Self>>) {}

    /// Whether a proof rests on the order of its timers, or of those of a running sub-machine.
    #[doc(hidden)]
    fn __needs_replay(&self) -> bool {
        false
    }

    #[doc(hidden)]
    const __CAN_FAIL: bool = false;

    /// What an error may have kept from settling, in running sub-machines too.
    #[doc(hidden)]
    fn __backlog(&self) -> Backlog {
        Backlog::default()
    }

    /// Tells of the active states of its sub-machines, for a recording that begins in mid-run.
    #[doc(hidden)]
    fn __tell_inside(&self, _observer: &mut impl ObserverAdapter<Self>)
    where
        Self: Sized,
    {
    }
}

/// A synchronous machine that runs with the context `Ctx`. One without a context takes any `Ctx`.
///
/// ```
/// use fsm_runtime::{Machine, Ticks, fsm};
///
/// /// Skips from timer to timer until none is left.
/// fn run_down<Ctx, M: Machine<Ctx>>(machine: &mut M, context: &mut Ctx) {
///     while let Some(wait) = machine.next_timeout() {
///         machine.tick(wait, context);
///     }
/// }
///
/// fsm! {
///     machine Fuse {
///         time: Ticks;
///         state Burning { after 300 => Spent; }
///         final state Spent;
///     }
/// }
///
/// let mut fuse = Fuse::start();
/// run_down(&mut fuse, &mut ());
/// assert!(fuse.is_done());
/// ```
pub trait Machine<Ctx: ?Sized>: Statechart {
    /// Its events, whose payloads may borrow for `'e`. Without events, `Infallible`.
    type Event<'e>
    where
        Self: 'e;
    /// [`Outcome`](crate::Outcome), or `Result<Outcome, E>` for a machine with `error: E;`.
    type Output: CallResult;

    /// Handles one event. No time passes.
    fn step<'e>(&mut self, event: Self::Event<'e>, context: &mut Ctx) -> Self::Output
    where
        Self: 'e;

    /// Lets `dt` pass: fires due timers, then `when` rules, then runs `tick` blocks.
    fn tick(&mut self, dt: Self::Time, context: &mut Ctx) -> Self::Output;

    /// [`step`](Self::step), with an observer.
    fn step_with<'e>(
        &mut self,
        event: Self::Event<'e>,
        context: &mut Ctx,
        observer: &mut (impl Observer<Self::State> + ?Sized),
    ) -> Self::Output
    where
        Self: 'e;

    /// [`tick`](Self::tick), with an observer.
    fn tick_with(
        &mut self,
        dt: Self::Time,
        context: &mut Ctx,
        observer: &mut (impl Observer<Self::State> + ?Sized),
    ) -> Self::Output;
}
