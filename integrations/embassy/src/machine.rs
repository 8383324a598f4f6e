//! The chart of the flashlight example, without its time limits. To keep those true, the event loop
//! would make up for every blink that a stall has missed.

use fsm_runtime::{Millis, fsm};

/// The hardware that the flashlight drives.
pub trait Led {
    /// Lights the LED, or puts it out.
    fn set_lit(&mut self, lit: bool);
}

fsm! {
    pub machine Flashlight {
        context led: impl Led;
        time: Millis;
        #[derive(Debug, Clone, Copy)]
        events { Click }

        state Off {
            entry { led.set_lit(false) }
            on Click => On;
        }
        state On {
            entry { led.set_lit(true) }
            on Click => Flash;
            after 30min => Off;
        }
        state Flash {
            on Click => Off;
            after 30min => Off;

            state Lit {
                entry { led.set_lit(true) }
                after 100ms => Dark;
            }
            state Dark {
                entry { led.set_lit(false) }
                after 100ms => Lit;
            }
        }
    }
}
