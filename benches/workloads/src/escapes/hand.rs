//! By hand.

use super::action::*;
use super::{CANCEL, Escapes, SUBSTITUTE};
use crate::workload::{Contender, Trace};

#[derive(Clone, Copy, PartialEq)]
pub enum Machine {
    Ground,
    Escape,
    Designating,
    Introduced,
    Parameters,
    Intermediate,
    Malformed,
    Text,
}

impl Machine {
    #[inline]
    fn step(&mut self, byte: u8, screen: &mut Trace) {
        if byte < 0x20 {
            self.control(byte, screen);
        } else if let Self::Ground = self {
            screen.act(PRINT, byte as u32);
        } else {
            self.in_sequence(byte, screen);
        }
    }

    /// Out of line, so that plain text is spared its jump table.
    #[inline(never)]
    fn in_sequence(&mut self, byte: u8, screen: &mut Trace) {
        use Machine::*;
        let action;
        (*self, action) = match (*self, byte) {
            (Text, _) => return screen.act(PUT, byte as u32),
            (Parameters, 0x30..=0x3b) => return screen.act(PARAMETER, byte as u32),
            (Escape, b'[') => return *self = Introduced,
            (Escape, b']') => {
                *self = Text;
                return screen.act(OPEN, 0);
            }
            (Escape | Designating, ..=0x2f) => (Designating, COLLECT),
            (Escape | Designating, ..=0x7e) => (Ground, ESCAPE),
            (Introduced, 0x30..=0x3f) => (Parameters, PARAMETER),
            (Introduced | Parameters | Intermediate, ..=0x2f) => (Intermediate, COLLECT),
            (Parameters | Intermediate, ..=0x3f) => return *self = Malformed,
            (Introduced | Parameters | Intermediate, ..=0x7e) => (Ground, CONTROL),
            (Malformed, 0x40..=0x7e) => return *self = Ground,
            _ => return,
        };
        screen.act(action, byte as u32);
    }

    #[inline]
    fn control(&mut self, byte: u8, screen: &mut Trace) {
        if let Self::Text = self {
            if !matches!(byte, 0x07 | 0x1b | CANCEL | SUBSTITUTE) {
                return;
            }
            *self = Self::Ground;
            screen.act(CLOSE, 0);
            if byte == 0x07 {
                return;
            }
        }
        match byte {
            0x1b => {
                *self = Self::Escape;
                return screen.act(CLEAR, 0);
            }
            CANCEL | SUBSTITUTE => *self = Self::Ground,
            _ => {}
        }
        screen.act(EXECUTE, byte as u32);
    }
}

impl Contender<Escapes> for Machine {
    fn begin(_: &mut Trace) -> Self {
        Self::Ground
    }

    #[inline(always)]
    fn feed(&mut self, byte: u8, screen: &mut Trace) {
        self.step(byte, screen);
    }
}
