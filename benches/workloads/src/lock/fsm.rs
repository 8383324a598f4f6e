//! With `var`s.

use super::{Event, Lock};
use crate::workload::{Contender, Log};

fsm_runtime::fsm! {
    pub machine Machine {
        context log: Log;
        events: Event;
        var misses: u8 = 0;
        assert never *misses > 3;

        on Reset => Typing do set!(misses, 0);

        state Typing {
            var digits: u8 = 0;
            var is_right: bool = true;

            on Digit(digit) if *digits < 4 do {
                set!(is_right, *is_right && digit > 1);
                set!(digits, *digits + 1);
            }
            on Enter if *digits == 4 && *is_right => Open do set!(misses, 0);
            on Enter if *misses == 2 => Blocked do set!(misses, 3);
            on Enter => Typing do set!(misses, *misses + 1);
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
