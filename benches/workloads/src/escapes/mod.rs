//! A terminal's parser of escape sequences, control sequences and control strings, from ECMA-48 section 5.

pub mod fsm;
pub mod hand;

use core::iter::repeat_with;

use crate::workload::{Dice, Trace, Workload};

const CANCEL: u8 = 0x18;
const SUBSTITUTE: u8 = 0x1a;

mod action {
    pub const PRINT: u8 = 1;
    pub const EXECUTE: u8 = 2;
    pub const CLEAR: u8 = 3;
    pub const COLLECT: u8 = 4;
    pub const PARAMETER: u8 = 5;
    pub const ESCAPE: u8 = 6;
    pub const CONTROL: u8 = 7;
    pub const OPEN: u8 = 8;
    pub const PUT: u8 = 9;
    pub const CLOSE: u8 = 10;
}

pub struct Escapes;

impl Workload for Escapes {
    type World = Trace;
    type Input = u8;

    fn world(_: &mut Dice) -> Trace {
        Trace::default()
    }

    /// Coloured text, with some moves of the cursor, titles and broken sequences.
    fn inputs(mut dice: Dice) -> impl Iterator<Item = u8> {
        const TEXT: [&[u8]; 4] = [b"error: ", b"src/main.rs ", b"Compiling\t", b"done\r\n"];
        const COMMON: [&[u8]; 4] = [b"\x1b[0m", b"\x1b[1;31m", b"\x1b[12;40H", b"\x1b[K"];
        const RARE: [&[u8]; 7] = [
            b"\x1b[?25l",
            b"\x1b[2 q",
            b"\x1b(B",
            b"\x1b]0;title\x07",
            b"\x1b]8;;\x1b\\",
            b"\x1b[1?\n2m",
            &[0x1b, b'[', b'3', CANCEL, 0x1b, SUBSTITUTE],
        ];
        let pieces = repeat_with(move || match dice.below(10) {
            0 => dice.pick(&RARE),
            1..5 => dice.pick(&COMMON),
            _ => dice.pick(&TEXT),
        });
        pieces.flatten().copied()
    }

    fn checksum(screen: &Trace) -> u32 {
        screen.checksum()
    }
}
