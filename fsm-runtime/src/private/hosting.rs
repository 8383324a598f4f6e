//! What a machine and its sub-machine pass to each other.
//!
//! The calls themselves are hidden methods of each machine, since a public machine may have private
//! types in them. Before each one, the host goes through the traits in `fitting`.

use core::fmt;
use core::future::{Ready, ready};
use core::ops::Deref;

use super::{Backlog, Count, ObserverAdapter, Relay, tell_active};
use crate::Statechart;

/// What a host can ask. A request is a constant parameter, so each is compiled as a function of its own.
pub mod request {
    pub const ENTER: u8 = 0;
    pub const STOP: u8 = 1;
    pub const OFFER: u8 = 2;
    pub const SETTLE: u8 = 3;
    pub const TIMER: u8 = 4;
    pub const CONDITIONS: u8 = 5;
    pub const WORK: u8 = 6;
}

/// The integer that a machine stores time in.
pub type Raw<M> = <<M as Statechart>::Time as Count>::Raw;

#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a machine",
    label = "a sub-machine's type is one that `fsm!` has made"
)]
pub trait SubMachine: Statechart {
    /// `Blocking` or `Awaited`.
    type Calls;
    /// Its time type, or `Timeless`.
    type Counts;
    /// `CanFail` or `CannotFail`.
    type Failure;
    /// What the outer call keeps for it between requests.
    type Marks: Fresh;

    /// Whether a change of the context can give it something to do.
    const SETTLES: bool;

    // `Statechart`'s hidden items again, so that a type that is no machine fails only this trait.
    const PLACES: usize = Self::__PLACES;

    #[inline]
    fn needs_replay(&self) -> bool {
        self.__needs_replay()
    }

    #[inline]
    fn backlog(&self) -> Backlog {
        self.__backlog()
    }

    #[inline]
    fn tell_active<M: Statechart>(&self, outer: &mut impl ObserverAdapter<M>, host: M::State)
    where
        Self: Sized,
    {
        tell_active(self, &mut Relay::<M, _>::new(outer, host));
    }

    /// The time left on its earliest timer that is counting down.
    #[inline]
    fn due(&self) -> Option<Raw<Self>> {
        None
    }

    /// Lets time pass, up to that timer at most.
    #[inline]
    fn pass(&mut self, _span: Raw<Self>) {}

    /// Whether every active state is open, in its own sub-machines too.
    #[inline]
    fn is_open(&self, _marks: &Self::Marks) -> bool {
        true
    }
}

pub trait Fresh {
    const NEW: Self;
}

impl Fresh for () {
    const NEW: Self = ();
}

/// The marks of a sub-machine that can fail, and those of its own sub-machines.
pub struct Marks<const WORDS: usize, Inner> {
    pub words: [u32; WORDS],
    pub inner: Inner,
}

impl<const WORDS: usize, Inner: Fresh> Fresh for Marks<WORDS, Inner> {
    const NEW: Self = Self { words: [0; WORDS], inner: Inner::NEW };
}

impl<const WORDS: usize, Inner> Marks<WORDS, Inner> {
    pub fn is_marked(&self, mark: usize) -> bool {
        self.words.get(mark / 32).is_some_and(|word| word & (1 << (mark % 32)) != 0)
    }

    /// Whether those of `states` that are active are open. Their marks come first, in this order.
    pub fn are_open<M: Statechart>(&self, machine: &M, states: &[u16]) -> bool {
        let is_closed = |(mark, &position)| self.is_marked(mark) && super::is_at(machine, position);
        !states.iter().enumerate().any(is_closed)
    }
}

/// What goes with a request.
pub struct Input<E, T> {
    pub event: Option<E>,
    pub dt: T,
    /// It is to be entered, and none of its states is open.
    pub is_new: bool,
}

impl<E, T: Default> Input<E, T> {
    #[inline(always)]
    pub fn new(dt: T, is_new: bool) -> Self {
        Self { event: None, dt, is_new }
    }

    #[inline(always)]
    pub fn of_event(event: E) -> Self {
        Self { event: Some(event), dt: T::default(), is_new: false }
    }
}

/// What a synchronous machine returns, so that `use async` can await it too.
pub struct Now<T>(pub T);

impl<T> IntoFuture for Now<T> {
    type Output = T;
    type IntoFuture = Ready<T>;

    #[inline]
    fn into_future(self) -> Ready<T> {
        ready(self.0)
    }
}

/// A sub-machine as an action with `send!` sees it.
pub struct ReadOnly<'a, M>(&'a mut M);

impl<'a, M> ReadOnly<'a, M> {
    #[inline(always)]
    pub fn new(machine: &'a mut M) -> Self {
        Self(machine)
    }

    #[inline(always)]
    pub fn to_send(this: &mut Self) -> &mut M {
        this.0
    }
}

impl<M> Deref for ReadOnly<'_, M> {
    type Target = M;

    #[inline(always)]
    fn deref(&self) -> &M {
        self.0
    }
}

impl<M: fmt::Debug> fmt::Debug for ReadOnly<'_, M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        M::fmt(self.0, f)
    }
}
