//! By hand, for the least time. A jump on a random event is nearly always mispredicted, and one on the
//! state seldom is, since most events leave the state as it was.

use super::action::*;
use super::{Event, Flat};
use crate::workload::{Contender, Log};

#[derive(Clone, Copy)]
pub enum Machine {
    Empty,
    Open,
    Stopped,
    Playing,
    Paused,
}

impl Machine {
    #[inline]
    fn step(&mut self, event: Event, log: &mut Log) {
        use {Event::*, Machine::*};
        let mut go = |action, next| {
            log.act(action);
            next
        };
        *self = match *self {
            Empty => match event {
                OpenClose => go(OPEN_DRAWER, Open),
                Detect => go(READ_DISC, Stopped),
                _ => return,
            },
            Open => match event {
                OpenClose => go(CLOSE_DRAWER, Empty),
                _ => return,
            },
            Stopped => match event {
                OpenClose => go(OPEN_DRAWER, Open),
                Play => go(PLAY, Playing),
                Stop => go(REWIND, Stopped),
                _ => return,
            },
            Playing => match event {
                OpenClose => go(STOP_AND_OPEN, Open),
                Pause => go(PAUSE, Paused),
                Stop => go(STOP, Stopped),
                _ => return,
            },
            Paused => match event {
                OpenClose => go(STOP_AND_OPEN, Open),
                EndPause => go(RESUME, Playing),
                Stop => go(STOP, Stopped),
                _ => return,
            },
        };
    }
}

impl Contender<Flat> for Machine {
    fn begin(_: &mut Log) -> Self {
        Self::Empty
    }

    #[inline(always)]
    fn feed(&mut self, event: Event, log: &mut Log) {
        self.step(event, log);
    }
}
