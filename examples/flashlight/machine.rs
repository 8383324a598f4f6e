//! The flashlight's firmware: one button, one LED.

use fsm_runtime::{Millis, fsm};

/// The hardware that the flashlight drives.
pub trait Led {
    /// Lights the LED, or puts it out.
    fn set_lit(&mut self, lit: bool);
}

fsm! {
    /// One button steps through Off, On and Flash. Left alone, it turns itself off.
    #[derive(Debug, Clone)]
    pub machine Flashlight {
        context led: impl Led;
        time: Millis;
        #[derive(Debug, Clone, Copy)]
        events {
            /// The button was pressed.
            Click,
        }

        /// Left on in a bag, it uses an hour of battery at worst: half steady, and half flashing.
        assert !active!(Off) for at most 1h;

        /// Dark, with no timer running, so the chip can sleep until the next click.
        state Off {
            entry { led.set_lit(false) }
            on Click => On;
        }

        /// A steady beam.
        state On {
            entry { led.set_lit(true) }
            on Click => Flash;
            after 30min => Off;
        }

        /// Blinks at 5 Hz.
        state Flash {
            on Click => Off;
            after 30min => Off;

            /// No blink is cut short, unless the flashing ends.
            assert active!(Lit) for at least 100ms;

            /// The bright half of a blink.
            state Lit {
                entry { led.set_lit(true) }
                after 100ms => Dark;
            }
            /// The dark half of a blink.
            state Dark {
                entry { led.set_lit(false) }
                after 100ms => Lit;
            }
        }
    }
}
