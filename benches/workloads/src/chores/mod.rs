//! Eight chores with periods of seconds, ticked every millisecond. Nearly every tick is idle.

pub mod fsm;
pub mod hand;

use core::iter::repeat;

use crate::workload::{Dice, Log, Workload};

pub struct Chores;

impl Workload for Chores {
    type World = Log;
    type Input = u32;

    fn world(_: &mut Dice) -> Log {
        Log::default()
    }

    fn inputs(_: Dice) -> impl Iterator<Item = u32> {
        repeat(1)
    }

    /// Marks each input, so that the checksum also tells when a chore was done.
    fn prepare(log: &mut Log, _: &u32) {
        log.act(29);
    }

    fn checksum(log: &Log) -> u32 {
        log.0
    }
}
