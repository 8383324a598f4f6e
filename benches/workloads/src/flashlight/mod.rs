//! The flashlight example's chart: frames of about 16 ms, a click every second or so, and now and
//! then a sleep long enough for it to turn itself off.

#[path = "../../../../examples/flashlight/machine.rs"]
mod chart;
pub mod fsm;
pub mod hand;
#[cfg(feature = "peers")]
#[allow(unexpected_cfgs, reason = "its expansion tests its own features")]
pub mod hsmc;
#[cfg(feature = "peers")]
pub mod rust_fsm;
#[cfg(feature = "peers")]
pub mod sml;
#[cfg(feature = "peers")]
pub mod smlang;
#[cfg(feature = "peers")]
pub mod statig;
#[cfg(feature = "peers")]
mod timed;

use core::iter::repeat_with;

use fsm_runtime::Millis;

use crate::workload::{Dice, Log, Workload};

const MINUTE: u32 = 60_000;
const TIMEOUT: u32 = 30 * MINUTE;
const BLINK: u32 = 100;

#[derive(Clone, Copy)]
pub enum Input {
    Click,
    Tick(Millis),
}

impl chart::Led for Log {
    #[inline(always)]
    fn set_lit(&mut self, lit: bool) {
        self.0 = self.0.rotate_left(5).wrapping_add(1 + lit as u32);
    }
}

pub struct Flashlight;

impl Workload for Flashlight {
    type World = Log;
    type Input = Input;

    fn world(_: &mut Dice) -> Log {
        Log::default()
    }

    fn inputs(mut dice: Dice) -> impl Iterator<Item = Input> {
        repeat_with(move || {
            if dice.one_in(20_000) {
                Input::Tick(Millis(25 * MINUTE + dice.below(15 * MINUTE)))
            } else if dice.one_in(60) {
                Input::Click
            } else {
                Input::Tick(Millis(14 + dice.below(5)))
            }
        })
    }

    /// Marks each input, so that the checksum also tells when the LED changed.
    fn prepare(log: &mut Log, _: &Input) {
        log.act(7);
    }

    fn checksum(log: &Log) -> u32 {
        log.0
    }
}
