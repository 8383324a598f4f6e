//! With `fsm!`.

pub use super::chart::Tank as Machine;
use super::{Call, Input, Tank, World};
use crate::workload::Contender;

impl Contender<Tank> for Machine {
    fn begin(world: &mut World) -> Self {
        Self::start(world)
    }

    #[inline(always)]
    fn feed(&mut self, input: Input, world: &mut World) {
        match input.call {
            Call::Tick(dt) => _ = self.tick(dt, world),
            Call::Step(event) => _ = self.step(event, world),
            Call::Respawn => *self = Self::start(world),
        }
    }
}
