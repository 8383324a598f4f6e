//! What generated code calls. Nothing here is part of the public API.

mod choosing;
mod configuration;
mod deferred;
mod driving;
mod fitting;
mod hosting;
mod observer_adapter;
mod outcome;
mod peeking;
mod queue;
mod recovery;
mod relay;
#[cfg(feature = "serde")]
pub mod save;
mod tally;
mod timers;
mod transitions;
mod var;

pub use choosing::{best, draw, draw_among};
pub use configuration::{Lanes, List, Tables, active, contains, is_at, is_in, parent};
pub use deferred::{Deferral, Deferred, Stored, Waiting};
pub use driving::{Backlog, VisitTimer, most, visit_timers};
pub use fitting::{
    Awaited, Blocking, CanFail, CannotFail, ContextOf, CountsLike, FailsInto, Forwards, NeverFails,
    NoContext, Nothing, RunsWith, Synchronous, Timeless, Whole,
};
pub use fsm_macros::fsm;
pub use hosting::{Fresh, Input, Marks, Now, Raw, ReadOnly, SubMachine, request};
pub use observer_adapter::{NOT_PICKED, Observed, ObserverAdapter, Unobserved, tell_active};
pub use outcome::{CallResult, CountedOutcome, merge};
pub use peeking::{Picked, ShownAs, type_of, unreached};
pub use queue::{Queue, Queued};
pub use recovery::{Marker, OnlyMarks, Recover, Recovery, Unmarked};
pub use relay::{Relay, Shape};
pub use tally::Tally;
pub use timers::{Count, count_down, counted_down, earliest, least};
pub use transitions::Transitions;
pub use var::Var;

pub use crate::__fsm_if_serde as if_serde;

/// Keeps the first items if this crate has the feature `serde`, which a macro can't see, and else the second.
#[cfg(feature = "serde")]
#[doc(hidden)]
#[macro_export]
macro_rules! __fsm_if_serde {
    ({ $($with:tt)* } else $without:tt) => { $($with)* };
}

#[cfg(not(feature = "serde"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __fsm_if_serde {
    ($with:tt else { $($without:tt)* }) => { $($without)* };
}

/// An event of a machine that has internal ones.
pub enum Event<P, I> {
    Public(P),
    Internal(I),
}

/// `T`, where clippy should not remark on it.
pub type Same<T> = T;

/// Runs a piece of the user's code as a body of its own, so that `return` ends only that piece.
#[inline(always)]
pub fn scoped<T>(code: impl FnOnce() -> T) -> T {
    code()
}

/// Gives an `async` block a return type, to which its `return`s are coerced.
#[inline(always)]
pub fn returning<T, F: Future<Output = T>>(code: F) -> F {
    code
}

/// An event that several rules bind from in one step, so that all but one need a copy.
#[diagnostic::on_unimplemented(
    message = "`{Self}` must be `Clone`, since two regions bind from one event",
    label = "this rule and one in a later region can fire in the same step",
    note = "put `#[derive(Clone)]` on the events, or let only one of the rules bind"
)]
pub trait SharedByRegions {
    fn share(&self) -> Self;
}

#[diagnostic::do_not_recommend]
impl<Event: Clone> SharedByRegions for Event {
    #[inline]
    fn share(&self) -> Self {
        self.clone()
    }
}
