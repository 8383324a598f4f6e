//! A binary tree of 30 states, 4 deep, each with an entry and an exit action.
//!
//! `S121` is the first child of `S12`. `SwapN` takes the active state at depth N to its sibling,
//! and `Ping` bubbles up to the machine, which only acts.

pub mod fsm;
pub mod hand;
pub mod hand_shared;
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
    Swap1,
    Swap2,
    Swap3,
    Swap4,
    Ping,
}

const PING: u32 = 7;

pub struct Nested;

impl Workload for Nested {
    type World = Log;
    type Input = Event;

    fn world(_: &mut Dice) -> Log {
        Log::default()
    }

    fn inputs(mut dice: Dice) -> impl Iterator<Item = Event> {
        use Event::*;
        repeat_with(move || dice.pick(&[Swap1, Swap2, Swap3, Swap4, Ping]))
    }

    fn checksum(log: &Log) -> u32 {
        log.0
    }
}
