//! A headset that is off, or on with three parallel regions. `Lost` and `Plug` reach two at once.

pub mod fsm;
pub mod hand;
#[cfg(feature = "peers")]
pub mod sml;

use core::iter::repeat_with;

use crate::workload::{Dice, Log, Workload};

#[derive(Clone, Copy, Debug)]
pub enum Event {
    Power,
    Pair,
    Found,
    Lost,
    Button,
    Drain,
    Plug,
    Unplug,
}

mod action {
    pub const WAKE: u32 = 3;
    pub const SLEEP: u32 = 29;
    pub const ADVERTISE: u32 = 11;
    pub const GREET: u32 = 7;
    pub const GIVE_UP: u32 = 23;
    pub const WARN: u32 = 13;
    pub const PLAY: u32 = 19;
    pub const PAUSE: u32 = 5;
    pub const MUTE: u32 = 17;
    pub const DUCK: u32 = 31;
    pub const RESUME: u32 = 2;
    pub const BEEP: u32 = 9;
    pub const CHARGE: u32 = 27;
    pub const UNPLUG: u32 = 14;
}

pub struct Regions;

impl Workload for Regions {
    type World = Log;
    type Input = Event;

    fn world(_: &mut Dice) -> Log {
        Log::default()
    }

    fn inputs(mut dice: Dice) -> impl Iterator<Item = Event> {
        use Event::*;
        // `Power` is rare and `Button` undoes it, so most events find the headset on.
        repeat_with(move || {
            if dice.one_in(64) {
                Power
            } else {
                dice.pick(&[Pair, Found, Lost, Button, Drain, Plug, Unplug])
            }
        })
    }

    fn checksum(log: &Log) -> u32 {
        log.0
    }
}
