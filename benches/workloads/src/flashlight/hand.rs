//! By hand.

use fsm_runtime::Millis;

use super::chart::Led;
use super::{BLINK, Flashlight, Input, TIMEOUT};
use crate::workload::{Contender, Log};

pub enum Machine {
    Off,
    On { off_in: u32 },
    Flash { off_in: u32, blink_in: u32, lit: bool },
}

impl Machine {
    #[inline]
    fn click(&mut self, led: &mut impl Led) {
        match self {
            Self::Off => {
                *self = Self::On { off_in: TIMEOUT };
                led.set_lit(true);
            }
            Self::On { .. } => {
                *self = Self::Flash { off_in: TIMEOUT, blink_in: BLINK, lit: true };
                led.set_lit(true);
            }
            Self::Flash { .. } => self.turn_off(led),
        }
    }

    #[inline]
    fn tick(&mut self, Millis(mut dt): Millis, led: &mut impl Led) {
        match self {
            Self::Off => {}
            Self::On { off_in } if dt < *off_in => *off_in -= dt,
            Self::On { .. } => self.turn_off(led),
            Self::Flash { off_in, blink_in, lit } => {
                while dt >= *blink_in && *blink_in < *off_in {
                    dt -= *blink_in;
                    *off_in -= *blink_in;
                    *blink_in = BLINK;
                    *lit = !*lit;
                    led.set_lit(*lit);
                }
                if dt < *off_in {
                    *off_in -= dt;
                    *blink_in -= dt;
                } else {
                    self.turn_off(led);
                }
            }
        }
    }

    fn turn_off(&mut self, led: &mut impl Led) {
        *self = Self::Off;
        led.set_lit(false);
    }
}

impl Contender<Flashlight> for Machine {
    fn begin(led: &mut Log) -> Self {
        led.set_lit(false);
        Self::Off
    }

    #[inline(always)]
    fn feed(&mut self, input: Input, led: &mut Log) {
        match input {
            Input::Click => self.click(led),
            Input::Tick(dt) => self.tick(dt, led),
        }
    }
}
