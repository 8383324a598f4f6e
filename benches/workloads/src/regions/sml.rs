//! With stateforward-sml, where each `*` starts a region.

use super::action::*;
use super::{Event, Regions};
use crate::workload::{Contender, Log};

pub struct Power;
pub struct Pair;
pub struct Found;
pub struct Lost;
pub struct Button;
pub struct Drain;
pub struct Plug;
pub struct Unplug;

::sml::sml! {
    On[temporary_context: &mut Log] {
        *Down + event<Pair> / advertise = Pairing,
        Pairing + event<Found> / greet = Up,
        Pairing + event<Lost> / give_up = Down,
        Up + event<Lost> / warn = Down,

        *Silent + event<Button> / play = Playing,
        Playing + event<Button> / pause = Paused,
        Playing + event<Lost> / mute = Silent,
        Playing + event<Plug> / duck = Paused,
        Paused + event<Button> / resume = Playing,
        Paused + event<Lost> / mute = Silent,

        *Full + event<Drain> / beep = Low,
        Full + event<Plug> / charge = Charging,
        Low + event<Plug> / charge = Charging,
        Charging + event<Unplug> / unplug = Full,
    }
    Headset[temporary_context: &mut Log] {
        *Off + event<Button> / wake = state<On>,
        state<On> + event<Power> / sleep = Off,
    }
}

pub type Machine = HeadsetStateMachine<Actions>;

pub struct Actions;

impl HeadsetStateMachineContext for Actions {
    fn wake(&mut self, log: &mut Log, _: &Button) -> Result<(), ()> {
        log.act(WAKE);
        Ok(())
    }

    fn sleep(&mut self, log: &mut Log, _: &Power) -> Result<(), ()> {
        log.act(SLEEP);
        Ok(())
    }

    fn advertise(&mut self, log: &mut Log, _: &Pair) -> Result<(), ()> {
        log.act(ADVERTISE);
        Ok(())
    }

    fn greet(&mut self, log: &mut Log, _: &Found) -> Result<(), ()> {
        log.act(GREET);
        Ok(())
    }

    fn give_up(&mut self, log: &mut Log, _: &Lost) -> Result<(), ()> {
        log.act(GIVE_UP);
        Ok(())
    }

    fn warn(&mut self, log: &mut Log, _: &Lost) -> Result<(), ()> {
        log.act(WARN);
        Ok(())
    }

    fn play(&mut self, log: &mut Log, _: &Button) -> Result<(), ()> {
        log.act(PLAY);
        Ok(())
    }

    fn pause(&mut self, log: &mut Log, _: &Button) -> Result<(), ()> {
        log.act(PAUSE);
        Ok(())
    }

    fn mute(&mut self, log: &mut Log, _: &Lost) -> Result<(), ()> {
        log.act(MUTE);
        Ok(())
    }

    fn duck(&mut self, log: &mut Log, _: &Plug) -> Result<(), ()> {
        log.act(DUCK);
        Ok(())
    }

    fn resume(&mut self, log: &mut Log, _: &Button) -> Result<(), ()> {
        log.act(RESUME);
        Ok(())
    }

    fn beep(&mut self, log: &mut Log, _: &Drain) -> Result<(), ()> {
        log.act(BEEP);
        Ok(())
    }

    fn charge(&mut self, log: &mut Log, _: &Plug) -> Result<(), ()> {
        log.act(CHARGE);
        Ok(())
    }

    fn unplug(&mut self, log: &mut Log, _: &Unplug) -> Result<(), ()> {
        log.act(UNPLUG);
        Ok(())
    }
}

impl Contender<Regions> for Machine {
    fn begin(_: &mut Log) -> Self {
        Self::new(Actions)
    }

    #[inline(always)]
    fn feed(&mut self, event: Event, log: &mut Log) {
        match event {
            Event::Power => _ = self.process_event(log, Power),
            Event::Pair => _ = self.process_event(log, Pair),
            Event::Found => _ = self.process_event(log, Found),
            Event::Lost => _ = self.process_event(log, Lost),
            Event::Button => _ = self.process_event(log, Button),
            Event::Drain => _ = self.process_event(log, Drain),
            Event::Plug => _ = self.process_event(log, Plug),
            Event::Unplug => _ = self.process_event(log, Unplug),
        }
    }
}
