//! With smlang.

use super::action::*;
use super::{Event, Flat};
use crate::workload::{Contender, Log};

::smlang::statemachine! {
    temporary_context: &mut Log,
    transitions: {
        *Empty + OpenClose / open_drawer = Open,
        Empty + Detect / read_disc = Stopped,
        Open + OpenClose / close_drawer = Empty,
        Stopped + OpenClose / open_drawer = Open,
        Stopped + Play / play = Playing,
        Stopped + Stop / rewind,
        Playing + OpenClose / stop_and_open = Open,
        Playing + Pause / pause = Paused,
        Playing + Stop / stop = Stopped,
        Paused + OpenClose / stop_and_open = Open,
        Paused + EndPause / resume = Playing,
        Paused + Stop / stop = Stopped,
    }
}

pub type Machine = StateMachine<Actions>;

pub struct Actions;

impl StateMachineContext for Actions {
    fn open_drawer(&mut self, log: &mut Log) -> Result<(), ()> {
        log.act(OPEN_DRAWER);
        Ok(())
    }

    fn read_disc(&mut self, log: &mut Log) -> Result<(), ()> {
        log.act(READ_DISC);
        Ok(())
    }

    fn close_drawer(&mut self, log: &mut Log) -> Result<(), ()> {
        log.act(CLOSE_DRAWER);
        Ok(())
    }

    fn play(&mut self, log: &mut Log) -> Result<(), ()> {
        log.act(PLAY);
        Ok(())
    }

    fn rewind(&mut self, log: &mut Log) -> Result<(), ()> {
        log.act(REWIND);
        Ok(())
    }

    fn stop_and_open(&mut self, log: &mut Log) -> Result<(), ()> {
        log.act(STOP_AND_OPEN);
        Ok(())
    }

    fn pause(&mut self, log: &mut Log) -> Result<(), ()> {
        log.act(PAUSE);
        Ok(())
    }

    fn stop(&mut self, log: &mut Log) -> Result<(), ()> {
        log.act(STOP);
        Ok(())
    }

    fn resume(&mut self, log: &mut Log) -> Result<(), ()> {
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
        let event = match event {
            Event::OpenClose => Events::OpenClose,
            Event::Detect => Events::Detect,
            Event::Play => Events::Play,
            Event::Pause => Events::Pause,
            Event::EndPause => Events::EndPause,
            Event::Stop => Events::Stop,
        };
        let _ = self.process_event(log, event);
    }
}
