//! With `fsm!`.

use super::action::*;
use super::{Event, Flat};
use crate::workload::{Contender, Log};

fsm_runtime::fsm! {
    pub machine Machine {
        context log: Log;
        events: Event;

        state Empty {
            on OpenClose => Open do log.act(OPEN_DRAWER);
            on Detect => Stopped do log.act(READ_DISC);
        }
        state Open {
            on OpenClose => Empty do log.act(CLOSE_DRAWER);
        }
        state Stopped {
            on OpenClose => Open do log.act(OPEN_DRAWER);
            on Play => Playing do log.act(PLAY);
            on Stop do log.act(REWIND);
        }
        state Playing {
            on OpenClose => Open do log.act(STOP_AND_OPEN);
            on Pause => Paused do log.act(PAUSE);
            on Stop => Stopped do log.act(STOP);
        }
        state Paused {
            on OpenClose => Open do log.act(STOP_AND_OPEN);
            on EndPause => Playing do log.act(RESUME);
            on Stop => Stopped do log.act(STOP);
        }
    }
}

impl Contender<Flat> for Machine {
    fn begin(log: &mut Log) -> Self {
        Self::start(log)
    }

    #[inline(always)]
    fn feed(&mut self, event: Event, log: &mut Log) {
        self.step(event, log);
    }
}
