//! With `let`s.

use super::{Event, Lock};
use crate::workload::{Contender, Log};

fsm_runtime::fsm! {
    pub machine Machine {
        context log: Log;
        events: Event;
        let misses: u8 = 0;

        on Reset => Typing do *misses = 0;

        state Typing {
            let digits: u8 = 0;
            let is_right: bool = true;

            on Digit(digit) if *digits < 4 do {
                *is_right = *is_right && digit > 1;
                *digits += 1;
            }
            on Enter if *digits == 4 && *is_right => Open do *misses = 0;
            on Enter if *misses == 2 => Blocked do *misses = 3;
            on Enter => Typing do *misses += 1;
        }
        state Open {
            entry { log.enter(3) }
            on Enter => Typing;
        }
        state Blocked {
            entry { log.enter(7) }
        }
    }
}

impl Contender<Lock> for Machine {
    fn begin(log: &mut Log) -> Self {
        Self::start(log)
    }

    #[inline(always)]
    fn feed(&mut self, event: Event, log: &mut Log) {
        self.step(event, log);
    }
}
