//! Hand-written timers around a library that has none.

use fsm_runtime::Millis;

use super::chart::Led;
use super::{BLINK, Flashlight, Input, TIMEOUT};
use crate::workload::{Contender, Log};

#[derive(Clone, Copy)]
pub enum Signal {
    Click,
    Timeout,
    Blink,
}

pub trait Untimed {
    fn off() -> Self;
    fn is_off(&self) -> bool;
    fn is_steady(&self) -> bool;
    fn send(&mut self, signal: Signal, led: &mut Log);
}

pub struct Timed<M> {
    machine: M,
    off_in: u32,
    blink_in: u32,
}

impl<M: Untimed> Timed<M> {
    #[inline]
    fn tick(&mut self, Millis(mut dt): Millis, led: &mut Log) {
        if self.machine.is_off() {
            return;
        }
        if !self.machine.is_steady() {
            while dt >= self.blink_in && self.blink_in < self.off_in {
                dt -= self.blink_in;
                self.off_in -= self.blink_in;
                self.blink_in = BLINK;
                self.machine.send(Signal::Blink, led);
            }
            self.blink_in = self.blink_in.wrapping_sub(dt);
        }
        if dt < self.off_in {
            self.off_in -= dt;
        } else {
            self.machine.send(Signal::Timeout, led);
        }
    }
}

impl<M: Untimed> Contender<Flashlight> for Timed<M> {
    fn begin(led: &mut Log) -> Self {
        led.set_lit(false);
        Self { machine: M::off(), off_in: 0, blink_in: 0 }
    }

    #[inline(always)]
    fn feed(&mut self, input: Input, led: &mut Log) {
        match input {
            Input::Click => {
                (self.off_in, self.blink_in) = (TIMEOUT, BLINK);
                self.machine.send(Signal::Click, led);
            }
            Input::Tick(dt) => self.tick(dt, led),
        }
    }
}
