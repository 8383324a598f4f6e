//! Chance from the generators of the `rand` family.

use rand_core::Rng;

use crate::Random;

/// Makes [`Random`] of any [`rand_core`] generator, owned or borrowed.
///
/// Draws have no bias, and depend only on the generator's `next_u32`. The same stream gives the
/// same draws on every platform and in every release, so seeded replays keep.
///
/// ```
/// use fsm_runtime::{FromRng, Random};
///
/// struct Arena<R> {
///     rng: R,
/// }
///
/// impl<R: rand_core::Rng> Random for Arena<R> {
///     fn below(&mut self, bound: u32) -> u32 {
///         FromRng(&mut self.rng).below(bound)
///     }
/// }
/// ```
// With a blanket impl in its place, turning the feature on could break a user's own impl.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct FromRng<R>(pub R);

impl<R: Rng> Random for FromRng<R> {
    fn below(&mut self, bound: u32) -> u32 {
        // Lemire's method: scale a word to the bound, and redraw the 2³² mod `bound` words that
        // would give some results one chance more than the others.
        let surplus = bound.wrapping_neg().checked_rem(bound).unwrap_or(0);
        loop {
            let scaled = u64::from(self.0.next_u32()) * u64::from(bound);
            if scaled as u32 >= surplus {
                return (scaled >> 32) as u32;
            }
        }
    }
}
