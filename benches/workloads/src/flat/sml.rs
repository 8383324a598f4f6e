//! With stateforward-sml.

use super::action::*;
use super::{Event, Flat};
use crate::workload::{Contender, Log};

pub struct OpenClose;
pub struct Detect;
pub struct Play;
pub struct Pause;
pub struct EndPause;
pub struct Stop;

::sml::sml! {
    Player[temporary_context: &mut Log] {
        *Empty + event<OpenClose> / open_drawer = Open,
        Empty + event<Detect> / read_disc = Stopped,
        Open + event<OpenClose> / close_drawer = Empty,
        Stopped + event<OpenClose> / open_drawer = Open,
        Stopped + event<Play> / play = Playing,
        Stopped + event<Stop> / rewind,
        Playing + event<OpenClose> / stop_and_open = Open,
        Playing + event<Pause> / pause = Paused,
        Playing + event<Stop> / stop = Stopped,
        Paused + event<OpenClose> / stop_and_open = Open,
        Paused + event<EndPause> / resume = Playing,
        Paused + event<Stop> / stop = Stopped,
    }
}

pub type Machine = PlayerStateMachine<Actions>;

pub struct Actions;

impl PlayerStateMachineContext for Actions {
    fn open_drawer(&mut self, log: &mut Log, _: &OpenClose) -> Result<(), ()> {
        log.act(OPEN_DRAWER);
        Ok(())
    }

    fn read_disc(&mut self, log: &mut Log, _: &Detect) -> Result<(), ()> {
        log.act(READ_DISC);
        Ok(())
    }

    fn close_drawer(&mut self, log: &mut Log, _: &OpenClose) -> Result<(), ()> {
        log.act(CLOSE_DRAWER);
        Ok(())
    }

    fn play(&mut self, log: &mut Log, _: &Play) -> Result<(), ()> {
        log.act(PLAY);
        Ok(())
    }

    fn rewind(&mut self, log: &mut Log, _: &Stop) -> Result<(), ()> {
        log.act(REWIND);
        Ok(())
    }

    fn stop_and_open(&mut self, log: &mut Log, _: &OpenClose) -> Result<(), ()> {
        log.act(STOP_AND_OPEN);
        Ok(())
    }

    fn pause(&mut self, log: &mut Log, _: &Pause) -> Result<(), ()> {
        log.act(PAUSE);
        Ok(())
    }

    fn stop(&mut self, log: &mut Log, _: &Stop) -> Result<(), ()> {
        log.act(STOP);
        Ok(())
    }

    fn resume(&mut self, log: &mut Log, _: &EndPause) -> Result<(), ()> {
        log.act(RESUME);
        Ok(())
    }
}

impl Contender<Flat> for Machine {
    fn begin(_: &mut Log) -> Self {
        Self::new(Actions)
    }

    #[inline(always)]
    fn feed(&mut self, event: Event, log: &mut Log) {
        match event {
            Event::OpenClose => _ = self.process_event(log, OpenClose),
            Event::Detect => _ = self.process_event(log, Detect),
            Event::Play => _ = self.process_event(log, Play),
            Event::Pause => _ = self.process_event(log, Pause),
            Event::EndPause => _ = self.process_event(log, EndPause),
            Event::Stop => _ = self.process_event(log, Stop),
        }
    }
}
