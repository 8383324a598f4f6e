//! Statecharts with timers, compiled to plain enums and `match`.
//!
//! Write a machine with [`fsm!`]. The rest of this crate is what machines share: [`Outcome`], the
//! [`Time`] types, the context traits [`Random`] and [`Clock`], [`Observer`], and [`Machine`] for
//! generic code. The crate is `no_std` and never allocates, unless the feature `std` is on.
#![no_std]

#[cfg(feature = "std")]
extern crate std;

mod arithmetic;
mod clock;
mod clocked;
#[cfg(feature = "std")]
mod coverage;
#[cfg(feature = "defmt")]
mod defmt_observer;
mod event_loop;
#[cfg(feature = "rand_core")]
mod from_rng;
mod inside;
mod machine;
mod observer;
mod outcome;
mod overdue;
#[cfg(any(feature = "defmt", feature = "std", feature = "tracing"))]
mod place;
pub mod prelude;
mod random;
#[cfg(feature = "std")]
mod recorder;
mod steering;
mod time;
#[cfg(feature = "tracing")]
mod tracing_observer;
mod unsettled;

#[doc(hidden)]
#[path = "private/mod.rs"]
pub mod __private;

#[cfg(feature = "std")]
pub use clock::SystemClock;
pub use clock::{Clock, ManualClock};
pub use clocked::Clocked;
#[cfg(feature = "std")]
pub use coverage::Coverage;
#[cfg(feature = "defmt")]
pub use defmt_observer::DefmtObserver;
pub use event_loop::{EventLoop, Sleep, Wake};
#[cfg(feature = "rand_core")]
pub use from_rng::FromRng;
pub use inside::{InnerRule, Inside, Path};
pub use machine::{Machine, State, Statechart};
pub use observer::{Elapsed, Observer, Rule};
pub use outcome::{Outcome, Overrun};
pub use random::Random;
#[cfg(feature = "std")]
pub use recorder::Recorder;
pub use time::{Millis, Ticks, Time};
#[cfg(feature = "tracing")]
pub use tracing_observer::TracingObserver;

/// Compiles charts of states, rules and guards into plain enums and `match`.
///
/// ```
/// use core::time::Duration;
///
/// fsm_runtime::fsm! {
///     machine Door {
///         context chimes: u32;
///         events { Push }
///
///         state Shut {
///             on Push => Open do *chimes += 1;
///         }
///         state Open {
///             after 5s => Shut;
///         }
///     }
/// }
///
/// let mut chimes = 0;
/// let mut door = Door::start(&mut chimes);
/// door.step(DoorEvent::Push, &mut chimes);
/// assert_eq!(door.state(), DoorState::Open);
/// door.tick(Duration::from_secs(5), &mut chimes);
/// assert_eq!((door.state(), chimes), (DoorState::Shut, 1));
/// ```
///
/// The manual's language reference has the whole syntax and the generated API.
#[macro_export]
macro_rules! fsm {
    // Handing `$crate` on lets the expansion find this crate under any name.
    ($($machines:tt)*) => {
        $crate::__private::fsm! { $crate $($machines)* }
    };
}
