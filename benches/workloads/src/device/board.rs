//! The drivers that all contenders call.

use crate::workload::Trace;

// Actions.
pub const CHARGER: u8 = 1;
pub const SAMPLE: u8 = 2;
pub const RADIO: u8 = 3;
const DELIVER: u8 = 4;
pub const BACKLIGHT: u8 = 5;
pub const NEXT_PAGE: u8 = 6;
pub const SLEEP: u8 = 7;
const LOG_FAULT: u8 = 8;

pub struct Fault(u8);

#[derive(Default)]
pub struct Board {
    pub trace: Trace,
    successes: u8,
}

impl Board {
    /// Fails one time in a hundred.
    #[inline(always)]
    pub fn drive(&mut self, action: u8, value: u32) -> Result<(), Fault> {
        if self.successes == 99 {
            self.successes = 0;
            return Err(Fault(action));
        }
        self.successes += 1;
        self.trace.act(action, value);
        Ok(())
    }

    /// Out of line, so that the whole frame has to be in memory.
    #[inline(never)]
    pub fn deliver(&mut self, frame: &[u8; 256]) -> Result<(), Fault> {
        self.drive(DELIVER, frame[usize::from(frame[0])].into())
    }

    #[inline(always)]
    pub fn log(&mut self, Fault(action): Fault) {
        self.trace.act(LOG_FAULT, action.into());
    }
}
