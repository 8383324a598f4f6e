//! With `fsm!`.

use fsm_runtime::{Millis, fsm};

use super::Chores;
use crate::workload::{Contender, Log};

fsm! {
    pub machine Machine {
        context log: Log;
        time: Millis;

        #[allow(fsm::dead_end)]
        state Running {
            every 3001ms do log.act(1);
            every 5003ms do log.act(2);
            every 7001ms do log.act(3);
            every 11003ms do log.act(4);
            every 13001ms do log.act(5);
            every 17011ms do log.act(6);
            every 19001ms do log.act(7);
            every 23003ms do log.act(8);
        }
    }
}

impl Contender<Chores> for Machine {
    fn begin(log: &mut Log) -> Self {
        Self::start(log)
    }

    #[inline(always)]
    fn feed(&mut self, dt: u32, log: &mut Log) {
        self.tick(Millis(dt), log);
    }
}
