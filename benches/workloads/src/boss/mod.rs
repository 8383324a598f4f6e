//! A boss with five attacks of one kind: frames of about 16 ms, hits, and a few parries.
//!
//! [`fsm`] uses one sub-machine five times, and [`written_out`] is the same chart with the attack
//! pasted. [`one_use`] shows what the four further uses add.

mod attack;
pub mod fsm;
pub mod one_use;
pub mod written_out;

use core::iter::repeat_with;

use fsm_runtime::Millis;

use crate::workload::{Dice, Log, Workload};

#[derive(Clone, Copy)]
pub enum Combat {
    Hit,
    Parry,
}

#[derive(Clone, Copy)]
pub enum Input {
    Event(Combat),
    Tick(Millis),
}

pub struct Boss;

impl Workload for Boss {
    type World = Log;
    type Input = Input;

    fn world(_: &mut Dice) -> Log {
        Log::default()
    }

    fn inputs(mut dice: Dice) -> impl Iterator<Item = Input> {
        repeat_with(move || match dice.below(100) {
            0 => Input::Event(Combat::Parry),
            1..10 => Input::Event(Combat::Hit),
            _ => Input::Tick(Millis(14 + dice.below(5))),
        })
    }

    /// Marks each input, so that the checksum also tells when each action ran.
    fn prepare(log: &mut Log, _: &Input) {
        log.act(7);
    }

    fn checksum(log: &Log) -> u32 {
        log.0
    }
}

macro_rules! contender {
    () => {
        impl crate::workload::Contender<super::Boss> for Machine {
            fn begin(log: &mut Log) -> Self {
                Self::start(log)
            }

            #[inline(always)]
            fn feed(&mut self, input: super::Input, log: &mut Log) {
                match input {
                    super::Input::Event(event) => _ = self.step(event, log),
                    super::Input::Tick(dt) => _ = self.tick(dt, log),
                }
            }
        }
    };
}
use contender;
