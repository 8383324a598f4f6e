//! The sub-machine.

use fsm_runtime::{Millis, fsm};

use super::Combat;
use crate::workload::Log;

fsm! {
    pub machine Attack(windup: Millis, action: u32) {
        context log: Log;
        events: Combat;
        time: Millis;

        state Windup {
            entry { log.enter(*action) }
            on Parry => Missed;
            after *windup => Strike;
        }
        state Strike {
            entry { log.enter(12) }
            exit { log.exit(12) }
            every 50ms do log.act(*action);
            after 200ms => Recover;
        }
        state Recover {
            on Hit do log.act(13);
            after 300ms => Landed;
        }
        final state Landed;
        final state Missed;
    }
}
