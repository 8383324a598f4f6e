//! A CD player: five states, twelve rules with an action each, and events drawn at random.

pub mod fsm;
pub mod hand;
pub mod hand_by_state;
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

use core::iter::repeat_with;

use crate::workload::{Dice, Log, Workload};

#[derive(Clone, Copy, Debug)]
pub enum Event {
    OpenClose,
    Detect,
    Play,
    Pause,
    EndPause,
    Stop,
}

mod action {
    pub const OPEN_DRAWER: u32 = 3;
    pub const READ_DISC: u32 = 29;
    pub const CLOSE_DRAWER: u32 = 11;
    pub const PLAY: u32 = 7;
    pub const REWIND: u32 = 23;
    pub const STOP_AND_OPEN: u32 = 13;
    pub const PAUSE: u32 = 19;
    pub const STOP: u32 = 5;
    pub const RESUME: u32 = 17;
}

pub struct Flat;

impl Workload for Flat {
    type World = Log;
    type Input = Event;

    fn world(_: &mut Dice) -> Log {
        Log::default()
    }

    fn inputs(mut dice: Dice) -> impl Iterator<Item = Event> {
        use Event::*;
        repeat_with(move || dice.pick(&[OpenClose, Detect, Play, Pause, EndPause, Stop]))
    }

    fn checksum(log: &Log) -> u32 {
        log.0
    }
}
