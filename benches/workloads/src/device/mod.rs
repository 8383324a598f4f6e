//! A battery-powered radio with a screen: three regions, and drivers that can fail.

pub mod board;
pub mod fsm;
pub mod hand;

use core::iter::repeat_with;

use self::board::Board;
use crate::workload::{Contender, Dice, Workload};

#[derive(Clone, Copy)]
#[allow(clippy::large_enum_variant, reason = "there is no heap to put the frame in")]
pub enum Event {
    Button,
    Switch,
    Plugged,
    Unplugged,
    Level(u8),
    Joined,
    Lost,
    Frame([u8; 256]),
    /// Raised by the power region, for the other two.
    SavePower,
    /// For `tick`. Inside another enum, each event would be copied out of that.
    Tick(u32),
}

pub struct Device;

impl Workload for Device {
    type World = Board;
    type Input = Event;

    fn world(_: &mut Dice) -> Board {
        Board::default()
    }

    /// Ticks and frames, for the most part, with the odd press, reading and change of cable or link.
    fn inputs(mut dice: Dice) -> impl Iterator<Item = Event> {
        use Event::*;
        let (mut model, mut board) = (hand::Machine::Off, Board::default());
        repeat_with(move || {
            let call = match (&model, dice.below(1000)) {
                (hand::Machine::Off, 0..300) | (_, 0) => Switch,
                (_, 1..5) => Tick(dice.below(5000)),
                (_, 5..400) => Tick(dice.below(50)),
                (_, 400..800) => Frame(core::array::from_fn(|_| dice.below(256) as u8)),
                (_, 800..870) => Level(dice.below(100) as u8),
                (_, 870..920) => Button,
                (_, 920..990) => Joined,
                _ => dice.pick(&[Plugged, Unplugged, Lost]),
            };
            model.feed(call, &mut board);
            call
        })
    }

    fn checksum(board: &Board) -> u32 {
        board.trace.checksum()
    }
}
