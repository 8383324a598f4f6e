//! `Duration`'s arithmetic methods, for the other two types of time.

use crate::Time;

/// The arithmetic methods of [`Duration`](core::time::Duration), for [`Millis`](crate::Millis) and
/// [`Ticks`](crate::Ticks). None of them panics.
///
/// Those that take a float round to the nearest count, and saturate. A NaN gives zero.
///
/// ```
/// use fsm_runtime::{Millis, prelude::*};
///
/// assert_eq!(Millis(100).mul_f32(1.5), Millis(150));
/// assert_eq!(Millis::MAX.checked_add(Millis(1)), None);
/// ```
// As inherent methods, they would hide those of the same names in users' own traits.
pub trait TimeArithmetic: Time {
    /// No time.
    const ZERO: Self;
    /// The longest time.
    const MAX: Self;

    /// Whether this is no time.
    fn is_zero(&self) -> bool;
    /// The longer time less the shorter.
    fn abs_diff(self, other: Self) -> Self;
    /// The sum, unless it overflows.
    fn checked_add(self, other: Self) -> Option<Self>;
    /// The difference, unless it is negative.
    fn checked_sub(self, other: Self) -> Option<Self>;
    /// The product, unless it overflows.
    fn checked_mul(self, factor: u32) -> Option<Self>;
    /// The quotient, unless the divisor is zero.
    fn checked_div(self, divisor: u32) -> Option<Self>;
    /// The same as `+`.
    fn saturating_add(self, other: Self) -> Self;
    /// The same as `-`.
    fn saturating_sub(self, other: Self) -> Self;
    /// The same as `*`.
    fn saturating_mul(self, factor: u32) -> Self;
    /// Multiplies by an `f64`.
    fn mul_f64(self, factor: f64) -> Self;
    /// Divides by an `f64`.
    fn div_f64(self, divisor: f64) -> Self;
    /// The ratio of two times.
    fn div_duration_f64(self, other: Self) -> f64;

    /// Multiplies by an `f32`.
    fn mul_f32(self, factor: f32) -> Self {
        self.mul_f64(factor.into())
    }

    /// Divides by an `f32`.
    fn div_f32(self, divisor: f32) -> Self {
        self.div_f64(divisor.into())
    }

    /// The ratio of two times.
    fn div_duration_f32(self, other: Self) -> f32 {
        self.div_duration_f64(other) as f32
    }
}

macro_rules! implement {
    ($($name:ident),*) => {$(
        impl TimeArithmetic for crate::$name {
            const ZERO: Self = Self(0);
            const MAX: Self = Self(u32::MAX);

            #[inline]
            fn is_zero(&self) -> bool {
                self.0 == 0
            }

            #[inline]
            fn abs_diff(self, other: Self) -> Self {
                Self(self.0.abs_diff(other.0))
            }

            #[inline]
            fn checked_add(self, other: Self) -> Option<Self> {
                self.0.checked_add(other.0).map(Self)
            }

            #[inline]
            fn checked_sub(self, other: Self) -> Option<Self> {
                self.0.checked_sub(other.0).map(Self)
            }

            #[inline]
            fn checked_mul(self, factor: u32) -> Option<Self> {
                self.0.checked_mul(factor).map(Self)
            }

            #[inline]
            fn checked_div(self, divisor: u32) -> Option<Self> {
                self.0.checked_div(divisor).map(Self)
            }

            #[inline]
            fn saturating_add(self, other: Self) -> Self {
                self + other
            }

            #[inline]
            fn saturating_sub(self, other: Self) -> Self {
                self - other
            }

            #[inline]
            fn saturating_mul(self, factor: u32) -> Self {
                self * factor
            }

            #[inline]
            fn mul_f64(self, factor: f64) -> Self {
                Self(nearest(f64::from(self.0) * factor))
            }

            #[inline]
            fn div_f64(self, divisor: f64) -> Self {
                Self(nearest(f64::from(self.0) / divisor))
            }

            #[inline]
            fn div_duration_f64(self, other: Self) -> f64 {
                f64::from(self.0) / f64::from(other.0)
            }
        }
    )*};
}

implement!(Millis, Ticks);

/// `core` has no `round`.
#[inline]
fn nearest(count: f64) -> u32 {
    (count + 0.5) as u32
}
