//! Sources of the current time.

use core::time::Duration;

use crate::Time;

/// What a context implements so that [`Clocked`](crate::Clocked) can drive its machine.
///
/// ```
/// use fsm_runtime::{Clock, Millis};
///
/// struct Board {
///     systick: u32,
/// }
///
/// impl Clock<Millis> for Board {
///     fn now(&self) -> Millis {
///         Millis(self.systick)
///     }
/// }
/// ```
pub trait Clock<T: Time = Duration> {
    /// The time since any fixed moment.
    ///
    /// A [`Duration`] that goes back counts as no time, and so does a [`Millis`](crate::Millis) or
    /// [`Ticks`](crate::Ticks) that goes back by up to 2¹⁶. One that goes back further has wrapped
    /// round at `u32::MAX`, so it must be read before a lap less 2¹⁶ counts has passed.
    fn now(&self) -> T;
}

/// A clock that moves only when told to, for tests and simulations.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ManualClock<T = Duration> {
    now: T,
}

impl<T: Time> ManualClock<T> {
    /// A clock that reads `now`. The default clock reads zero.
    pub const fn starting_at(now: T) -> Self {
        Self { now }
    }

    /// Moves the clock on. `Millis` and `Ticks` wrap round, as a hardware counter does.
    pub fn advance(&mut self, span: T) {
        self.now = self.now.after(span);
    }
}

impl<T: Time> Clock<T> for ManualClock<T> {
    fn now(&self) -> T {
        self.now
    }
}

/// The operating system's monotonic clock, counted from when this value was made.
#[cfg(feature = "std")]
#[derive(Clone, Copy, Debug)]
pub struct SystemClock {
    origin: std::time::Instant,
}

#[cfg(feature = "std")]
impl SystemClock {
    /// A clock that reads zero now.
    #[must_use]
    pub fn new() -> Self {
        Self { origin: std::time::Instant::now() }
    }
}

#[cfg(feature = "std")]
impl Default for SystemClock {
    fn default() -> Self {
        Self::new()
    }
}

#[cfg(feature = "std")]
impl Clock for SystemClock {
    fn now(&self) -> Duration {
        self.origin.elapsed()
    }
}
