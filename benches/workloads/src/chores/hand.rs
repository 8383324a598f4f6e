//! By hand, counting each timer down.

use super::Chores;
use crate::workload::{Contender, Log};

const PERIODS: [u32; 8] = [3001, 5003, 7001, 11003, 13001, 17011, 19001, 23003];

pub struct Machine([u32; 8]);

impl Machine {
    /// With no branch for each timer, so that it is vectorised.
    #[inline]
    fn tick(&mut self, dt: u32, log: &mut Log) {
        let mut is_due = false;
        for timer in &mut self.0 {
            is_due |= *timer <= dt;
            *timer = timer.wrapping_sub(dt);
        }
        if is_due {
            self.fire(dt, log);
        }
    }

    #[cold]
    fn fire(&mut self, mut dt: u32, log: &mut Log) {
        self.0 = self.0.map(|timer| timer.wrapping_add(dt));
        loop {
            let first = (1..8)
                .fold(0, |first, at| if self.0[at] < self.0[first & 7] { at } else { first })
                & 7;
            let (wait, is_due) = (self.0[first].min(dt), self.0[first] <= dt);
            self.0 = self.0.map(|timer| timer - wait);
            if !is_due {
                return;
            }
            dt -= wait;
            self.0[first] = PERIODS[first];
            log.act(first as u32 + 1);
        }
    }
}

impl Contender<Chores> for Machine {
    fn begin(_: &mut Log) -> Self {
        Self(PERIODS)
    }

    #[inline(always)]
    fn feed(&mut self, dt: u32, log: &mut Log) {
        self.tick(dt, log);
    }
}
