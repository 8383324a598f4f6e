//! By hand, for the fewest instructions: it asks first which event it is.

use super::action::*;
use super::{Event, Flat};
use crate::workload::{Contender, Log};

/// States that share a rule are neighbours, so one comparison finds them.
#[derive(Clone, Copy)]
pub enum Machine {
    Open,
    Empty,
    Stopped,
    Playing,
    Paused,
}

impl Machine {
    #[inline]
    fn step(&mut self, event: Event, log: &mut Log) {
        match event {
            Event::OpenClose => {
                if *self as u8 > Self::Stopped as u8 {
                    log.act(STOP_AND_OPEN);
                    *self = Self::Open;
                } else if let Self::Open = self {
                    log.act(CLOSE_DRAWER);
                    *self = Self::Empty;
                } else {
                    log.act(OPEN_DRAWER);
                    *self = Self::Open;
                }
            }
            Event::Detect => {
                if let Self::Empty = self {
                    log.act(READ_DISC);
                    *self = Self::Stopped;
                }
            }
            Event::Play => {
                if let Self::Stopped = self {
                    log.act(PLAY);
                    *self = Self::Playing;
                }
            }
            Event::Pause => {
                if let Self::Playing = self {
                    log.act(PAUSE);
                    *self = Self::Paused;
                }
            }
            Event::EndPause => {
                if let Self::Paused = self {
                    log.act(RESUME);
                    *self = Self::Playing;
                }
            }
            Event::Stop => match self {
                Self::Stopped => log.act(REWIND),
                Self::Playing | Self::Paused => {
                    log.act(STOP);
                    *self = Self::Stopped;
                }
                Self::Empty | Self::Open => {}
            },
        }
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
