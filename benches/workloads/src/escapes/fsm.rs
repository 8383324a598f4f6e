//! With `fsm!`.

use super::Escapes;
use super::action::*;
use crate::workload::{Contender, Trace};

fsm_runtime::fsm! {
    pub machine Machine {
        context screen: Trace;
        events: u8;

        on 0x1b => Escape do screen.act(CLEAR, 0);
        on byte @ (0x18 | 0x1a) => Ground do screen.act(EXECUTE, byte.into());
        on byte @ 0x00..=0x1f if !active!(Text) do screen.act(EXECUTE, byte.into());

        state Ground { on byte @ 0x20..=0xff do screen.act(PRINT, byte.into()); }
        state Escaping {
            on byte @ 0x20..=0x2f => Designating do screen.act(COLLECT, byte.into());
            on byte @ 0x30..=0x7e => Ground do screen.act(ESCAPE, byte.into());

            state Escape {
                on b'[' => Introduced;
                on b']' => Text;
            }
            state Designating;
        }
        state Control {
            on byte @ 0x20..=0x2f => Intermediate do screen.act(COLLECT, byte.into());
            on 0x30..=0x3f => Malformed;
            on byte @ 0x40..=0x7e => Ground do screen.act(CONTROL, byte.into());

            state Introduced {
                on byte @ 0x30..=0x3f => Parameters do screen.act(PARAMETER, byte.into());
            }
            state Parameters { on byte @ 0x30..=0x3b do screen.act(PARAMETER, byte.into()); }
            state Intermediate;
        }
        state Malformed { on 0x40..=0x7e => Ground; }
        state Text {
            entry { screen.act(OPEN, 0) }
            exit { screen.act(CLOSE, 0) }
            on 0x07 => Ground;
            on byte @ 0x20..=0xff do screen.act(PUT, byte.into());
        }
    }
}

impl Contender<Escapes> for Machine {
    fn begin(screen: &mut Trace) -> Self {
        Self::start(screen)
    }

    #[inline(always)]
    fn feed(&mut self, byte: u8, screen: &mut Trace) {
        self.step(byte, screen);
    }
}
