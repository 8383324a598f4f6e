//! Time as the plain integers that a machine stores.

use core::num::Wrapping;
use core::ops::Sub;

use crate::Elapsed;

pub trait Count: Sized {
    type Raw: Copy + Ord;

    /// The shortest time that is not zero.
    const UNIT: Self;
    /// Half the time in which a clock wraps round, if it does.
    const HALF_LAP: Option<Self>;

    fn to_raw(self) -> Self::Raw;
    fn from_raw(raw: Self::Raw) -> Self;
    /// The time between two readings of a clock, which is none if it has stepped back.
    fn since(self, earlier: Self) -> Self;
    /// A clock's reading when `span` has passed.
    fn after(self, span: Self) -> Self;
    fn to_elapsed(self) -> Elapsed;
}

/// The time left on the running timer that is due first.
#[inline]
pub fn earliest<T: Count, const SLOTS: usize>(running: [Option<T::Raw>; SLOTS]) -> Option<T> {
    least(running).map(T::from_raw)
}

#[inline]
pub fn least<Raw: Copy + Ord, const SLOTS: usize>(running: [Option<Raw>; SLOTS]) -> Option<Raw> {
    running.iter().flatten().copied().min()
}

/// Takes `span` from `left`, unless nothing would remain.
#[inline(always)]
pub fn count_down<Raw: Copy + Ord + Sub<Output = Raw>>(left: &mut Raw, span: Raw) -> bool {
    let is_longer = span < *left;
    if is_longer {
        *left = *left - span;
    }
    is_longer
}

/// The timers, less what an idle machine has taken only from its `countdown`.
#[inline]
pub fn counted_down<Raw: Copy, const SLOTS: usize>(
    mut timers: [Raw; SLOTS],
    [now, before]: [Raw; 2],
) -> [Raw; SLOTS]
where
    Wrapping<Raw>: Sub<Output = Wrapping<Raw>>,
{
    for timer in &mut timers {
        *timer = (Wrapping(*timer) - (Wrapping(before) - Wrapping(now))).0;
    }
    timers
}
