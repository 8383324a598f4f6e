//! By hand.

use super::action::*;
use super::{Event, Regions};
use crate::workload::{Contender, Log};

/// Each region has an `Off` of its own, which saves asking whether the headset is on.
pub struct Machine {
    link: Link,
    audio: Audio,
    battery: Battery,
}

const OFF: Machine = Machine { link: Link::Off, audio: Audio::Off, battery: Battery::Off };

#[derive(Clone, Copy)]
enum Link {
    Down,
    Pairing,
    Up,
    Off,
}

#[derive(Clone, Copy)]
enum Audio {
    Silent,
    Playing,
    Paused,
    Off,
}

#[derive(Clone, Copy)]
enum Battery {
    Full,
    Low,
    Charging,
    Off,
}

impl Machine {
    #[inline]
    fn step(&mut self, event: Event, log: &mut Log) {
        let Self { link, audio, battery } = self;
        match event {
            Event::Power => {
                if !matches!(link, Link::Off) {
                    log.act(SLEEP);
                    *self = OFF;
                }
            }
            Event::Pair => {
                if let Link::Down = *link {
                    log.act(ADVERTISE);
                    *link = Link::Pairing;
                }
            }
            Event::Found => {
                if let Link::Pairing = *link {
                    log.act(GREET);
                    *link = Link::Up;
                }
            }
            Event::Lost => {
                match *link {
                    Link::Pairing => {
                        log.act(GIVE_UP);
                        *link = Link::Down;
                    }
                    Link::Up => {
                        log.act(WARN);
                        *link = Link::Down;
                    }
                    Link::Down | Link::Off => {}
                }
                if let Audio::Playing | Audio::Paused = *audio {
                    log.act(MUTE);
                    *audio = Audio::Silent;
                }
            }
            Event::Button => match *audio {
                Audio::Silent => {
                    log.act(PLAY);
                    *audio = Audio::Playing;
                }
                Audio::Playing => {
                    log.act(PAUSE);
                    *audio = Audio::Paused;
                }
                Audio::Off => {
                    log.act(WAKE);
                    (*link, *audio, *battery) = (Link::Down, Audio::Silent, Battery::Full);
                }
                Audio::Paused => {
                    log.act(RESUME);
                    *audio = Audio::Playing;
                }
            },
            Event::Drain => {
                if let Battery::Full = *battery {
                    log.act(BEEP);
                    *battery = Battery::Low;
                }
            }
            Event::Plug => {
                if let Audio::Playing = *audio {
                    log.act(DUCK);
                    *audio = Audio::Paused;
                }
                if let Battery::Full | Battery::Low = *battery {
                    log.act(CHARGE);
                    *battery = Battery::Charging;
                }
            }
            Event::Unplug => {
                if let Battery::Charging = *battery {
                    log.act(UNPLUG);
                    *battery = Battery::Full;
                }
            }
        }
    }
}

impl Contender<Regions> for Machine {
    fn begin(_: &mut Log) -> Self {
        OFF
    }

    #[inline(always)]
    fn feed(&mut self, event: Event, log: &mut Log) {
        self.step(event, log);
    }
}
