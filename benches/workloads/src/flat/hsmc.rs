//! With hsmc, which owns its context and queues its events.

use core::time::Duration;

use super::action::*;
use super::{Event, Flat};
use crate::workload::{Contender, Log};

::hsmc::statechart! {
    Player {
        context: Log;
        events: Event;
        default(Empty);

        state Empty {
            on(OpenClose) => open_drawer; on(OpenClose) => Open;
            on(Detect) => read_disc; on(Detect) => Stopped;
        }
        state Open {
            on(OpenClose) => close_drawer; on(OpenClose) => Empty;
        }
        state Stopped {
            on(OpenClose) => open_drawer; on(OpenClose) => Open;
            on(Play) => play; on(Play) => Playing;
            on(Stop) => rewind;
        }
        state Playing {
            on(OpenClose) => stop_and_open; on(OpenClose) => Open;
            on(Pause) => pause; on(Pause) => Paused;
            on(Stop) => stop; on(Stop) => Stopped;
        }
        state Paused {
            on(OpenClose) => stop_and_open; on(OpenClose) => Open;
            on(EndPause) => resume; on(EndPause) => Playing;
            on(Stop) => stop; on(Stop) => Stopped;
        }
    }
}

pub type Machine = Player<1>;

impl PlayerActions for PlayerActionContext<'_> {
    fn open_drawer(&mut self) {
        self.act(OPEN_DRAWER);
    }

    fn read_disc(&mut self) {
        self.act(READ_DISC);
    }

    fn close_drawer(&mut self) {
        self.act(CLOSE_DRAWER);
    }

    fn play(&mut self) {
        self.act(PLAY);
    }

    fn rewind(&mut self) {
        self.act(REWIND);
    }

    fn stop_and_open(&mut self) {
        self.act(STOP_AND_OPEN);
    }

    fn pause(&mut self) {
        self.act(PAUSE);
    }

    fn stop(&mut self) {
        self.act(STOP);
    }

    fn resume(&mut self) {
        self.act(RESUME);
    }
}

impl Contender<Flat> for Machine {
    const BYTES: usize = size_of::<Self>() - size_of::<Log>();

    fn begin(log: &mut Log) -> Self {
        let mut machine = Player::with_queue_capacity(*log);
        machine.step(Duration::ZERO);
        machine
    }

    #[inline(always)]
    fn feed(&mut self, event: Event, _: &mut Log) {
        let _ = self.send(event);
        self.step(Duration::ZERO);
    }

    fn end(self, log: &mut Log) {
        *log = self.into_context();
    }
}
