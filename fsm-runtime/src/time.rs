//! The three types that a machine can count time in.

use core::fmt::Debug;
use core::iter::Sum;
use core::ops::{Add, AddAssign, Div, DivAssign, Mul, MulAssign, Sub, SubAssign};
use core::time::Duration;

use crate::__private::Count;
use crate::Elapsed;

/// A machine's time type: [`Duration`], [`Millis`] or [`Ticks`]. No other type can implement it.
pub trait Time: Copy + Default + Ord + Debug + Count + 'static {}

impl Time for Duration {}

// Arithmetic on `Duration` is slow and keeps a panic path, so machines hold nanoseconds.
impl Count for Duration {
    type Raw = u64;

    const UNIT: Self = Self::from_nanos(1);
    const HALF_LAP: Option<Self> = None;

    #[inline(always)]
    fn to_raw(self) -> u64 {
        const SECOND: u64 = 1_000_000_000;
        let seconds = self.as_secs();
        if seconds > u64::MAX / SECOND {
            return u64::MAX;
        }
        seconds.wrapping_mul(SECOND).saturating_add(self.subsec_nanos() as u64)
    }

    #[inline(always)]
    fn from_raw(nanos: u64) -> Self {
        Self::from_nanos(nanos)
    }

    #[inline]
    fn since(self, earlier: Self) -> Self {
        Self::from_raw(self.to_raw().saturating_sub(earlier.to_raw()))
    }

    #[inline]
    fn after(self, span: Self) -> Self {
        Self::from_raw(self.to_raw().saturating_add(span.to_raw()))
    }

    #[inline]
    fn to_elapsed(self) -> Elapsed {
        Elapsed::Time(self)
    }
}

/// A counter that goes back by more than this is taken to have wrapped round.
const LONGEST_STEP_BACK: u32 = 1 << 16;

macro_rules! counter {
    ($(#[$doc:meta])* $name:ident, $elapsed:expr) => {
        $(#[$doc])*
        ///
        /// It has the operators of [`Duration`], and [`Sum`]. They saturate and never panic: a division by
        /// zero gives the longest time. [`TimeArithmetic`](crate::prelude::TimeArithmetic) has the methods.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub u32);

        impl Time for $name {}

        impl Count for $name {
            type Raw = u32;

            const UNIT: Self = Self(1);
            const HALF_LAP: Option<Self> = Some(Self(1 << 31));

            #[inline(always)]
            fn to_raw(self) -> u32 {
                self.0
            }

            #[inline(always)]
            fn from_raw(count: u32) -> Self {
                Self(count)
            }

            #[inline]
            fn since(self, earlier: Self) -> Self {
                let has_stepped_back = earlier.0.wrapping_sub(self.0) <= LONGEST_STEP_BACK;
                Self(if has_stepped_back { 0 } else { self.0.wrapping_sub(earlier.0) })
            }

            #[inline]
            fn after(self, span: Self) -> Self {
                Self(self.0.wrapping_add(span.0))
            }

            #[inline]
            fn to_elapsed(self) -> Elapsed {
                $elapsed(self)
            }
        }

        impl Add for $name {
            type Output = Self;

            #[inline]
            fn add(self, other: Self) -> Self {
                Self(self.0.saturating_add(other.0))
            }
        }

        impl Sub for $name {
            type Output = Self;

            #[inline]
            fn sub(self, other: Self) -> Self {
                Self(self.0.saturating_sub(other.0))
            }
        }

        impl Mul<u32> for $name {
            type Output = Self;

            #[inline]
            fn mul(self, factor: u32) -> Self {
                Self(self.0.saturating_mul(factor))
            }
        }

        impl Mul<$name> for u32 {
            type Output = $name;

            #[inline]
            fn mul(self, time: $name) -> $name {
                time * self
            }
        }

        impl Div<u32> for $name {
            type Output = Self;

            #[inline]
            fn div(self, divisor: u32) -> Self {
                Self(self.0.checked_div(divisor).unwrap_or(u32::MAX))
            }
        }

        impl AddAssign for $name {
            #[inline]
            fn add_assign(&mut self, other: Self) {
                *self = *self + other;
            }
        }

        impl SubAssign for $name {
            #[inline]
            fn sub_assign(&mut self, other: Self) {
                *self = *self - other;
            }
        }

        impl MulAssign<u32> for $name {
            #[inline]
            fn mul_assign(&mut self, factor: u32) {
                *self = *self * factor;
            }
        }

        impl DivAssign<u32> for $name {
            #[inline]
            fn div_assign(&mut self, divisor: u32) {
                *self = *self / divisor;
            }
        }

        impl Sum for $name {
            fn sum<I: Iterator<Item = Self>>(times: I) -> Self {
                times.fold(Self(0), Add::add)
            }
        }

        impl<'a> Sum<&'a Self> for $name {
            fn sum<I: Iterator<Item = &'a Self>>(times: I) -> Self {
                times.copied().sum()
            }
        }
    };
}

counter! {
    /// Whole milliseconds, chosen with `time: Millis;`. A timer takes 4 bytes and lasts up to 49 days.
    Millis, |millis: Millis| Elapsed::Time(millis.into())
}

counter! {
    /// Frames, turns or interrupts, chosen with `time: Ticks;`. Timers take bare integers.
    Ticks, |ticks: Ticks| Elapsed::Ticks(ticks.0)
}

impl From<Millis> for Duration {
    #[inline]
    fn from(millis: Millis) -> Self {
        Self::from_millis(millis.0.into())
    }
}
