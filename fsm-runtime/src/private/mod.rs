//! What generated code calls. Nothing here is part of the public API.

mod configuration;
mod deferred;
mod observer_adapter;
mod outcome;
mod queue;
mod recovery;
mod relay;
#[cfg(feature = "serde")]
pub mod save;
mod timers;

pub use configuration::{Lanes, List, Tables, active, contains, is_in, parent};
pub use deferred::{Deferral, Deferred, Stored, Waiting};
pub use fsm_macros::fsm;
pub use observer_adapter::{NOT_PICKED, Observed, ObserverAdapter, Unobserved};
pub use outcome::{CallResult, CountedOutcome, merge};
pub use queue::{Queue, Queued};
pub use recovery::Recovery;
pub use relay::{Relay, Shape};
pub use timers::{Count, earliest};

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

/// The index of the arm of a `random` that the context draws.
#[inline]
pub fn draw<const ARMS: usize>(weights: [u32; ARMS], below: impl FnOnce(u32) -> u32) -> usize {
    let sum = weights.iter().fold(0, |sum: u32, &weight| sum.saturating_add(weight));
    if sum == 0 {
        return 0;
    }
    let drawn = below(sum);
    let mut end = 0_u32;
    let holds_draw = |&weight: &u32| {
        end = end.saturating_add(weight);
        drawn < end
    };
    weights.iter().position(holds_draw).unwrap_or(ARMS - 1)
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
