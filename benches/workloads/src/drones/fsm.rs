//! With `fsm!`.

use core::time::Duration;

pub use super::chart::Drone as Machine;
use super::{Drones, Robot};
use crate::workload::Contender;

impl Contender<Drones> for Machine {
    fn begin(body: &mut Robot) -> Self {
        Self::start(body.bounds.0, body.bounds.1, body)
    }

    #[inline(always)]
    fn feed(&mut self, dt: Duration, body: &mut Robot) {
        self.tick(dt, body);
    }
}
