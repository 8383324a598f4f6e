//! A keypad lock that counts digits and misses, once with `var`s and once with `let`s.

pub mod fsm;
pub mod with_let;

use core::iter::repeat_with;

use crate::workload::{Dice, Log, Workload};

#[derive(Clone, Copy)]
pub enum Event {
    Digit(u8),
    Enter,
    Reset,
}

pub struct Lock;

impl Workload for Lock {
    type World = Log;
    type Input = Event;

    fn world(_: &mut Dice) -> Log {
        Log::default()
    }

    fn inputs(mut dice: Dice) -> impl Iterator<Item = Event> {
        repeat_with(move || match dice.below(10) {
            0 => Event::Reset,
            1 | 2 => Event::Enter,
            _ => Event::Digit(dice.below(10) as u8),
        })
    }

    fn checksum(log: &Log) -> u32 {
        log.0
    }
}
