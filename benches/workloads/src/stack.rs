//! Measures a call's stack as firmware does: fill it with a pattern, and see how much is left.

use std::hint::black_box;

use crate::runner::measured_one;
use crate::workload::{Contender, Dice, Workload};

const WORDS: usize = 1024;
const PATTERN: u64 = 0xa5a5_5a5a_c3c3_3c3c;
const CALLS: usize = 20_000;

/// Gives the address of the deepest word.
#[inline(never)]
fn fill() -> usize {
    let area = [PATTERN; WORDS];
    black_box(&area).as_ptr().expose_provenance()
}

/// In bytes, to within two words. A crowd has none: a second caller would change how it is inlined.
pub fn deepest<W: Workload, C: Contender<W>>() -> Option<usize> {
    if const { W::MACHINES == 1 } { Some(of_one::<W, C>()) } else { None }
}

fn of_one<W: Workload, C: Contender<W>>() -> usize {
    let mut world = W::world(&mut Dice(2));
    let mut machine = C::begin(&mut world);
    let feed = black_box(measured_one::<W, C> as fn(&mut _, _, &mut _));
    let mut least_left = WORDS;
    for input in W::inputs(Dice(1)).take(CALLS).collect::<Vec<_>>() {
        W::prepare(&mut world, &input);
        let copy = black_box(input);
        let area = std::ptr::with_exposed_provenance::<u64>(fill());
        feed(&mut machine, copy, &mut world);
        let mut left = 0;
        // SAFETY: none that Rust knows of. The stack below this frame is mapped, and nothing else is using it.
        while left < least_left && unsafe { area.add(left).read_volatile() } == PATTERN {
            left += 1;
        }
        least_left = left;
    }
    (WORDS - least_left) * size_of::<u64>()
}
