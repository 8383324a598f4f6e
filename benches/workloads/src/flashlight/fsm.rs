//! With `fsm!`.

pub use super::chart::Flashlight as Machine;
use super::chart::FlashlightEvent;
use super::{Flashlight, Input};
use crate::workload::{Contender, Log};

impl Contender<Flashlight> for Machine {
    fn begin(led: &mut Log) -> Self {
        Self::start(led)
    }

    #[inline(always)]
    fn feed(&mut self, input: Input, led: &mut Log) {
        match input {
            Input::Click => _ = self.step(FlashlightEvent::Click, led),
            Input::Tick(dt) => _ = self.tick(dt, led),
        }
    }
}
