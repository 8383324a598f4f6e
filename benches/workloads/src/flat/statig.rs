//! With statig.

use ::statig::blocking::InitializedStateMachine;
use ::statig::prelude::*;

use super::action::*;
use super::{Event, Flat};
use crate::workload::{Contender, Log};

pub type Machine = InitializedStateMachine<Player>;

pub struct Player;

#[state_machine(initial = "State::empty()", context_identifier = "log")]
impl Player {
    #[state]
    fn empty(log: &mut Log, event: &Event) -> Outcome<State> {
        match event {
            Event::OpenClose => {
                log.act(OPEN_DRAWER);
                Transition(State::open())
            }
            Event::Detect => {
                log.act(READ_DISC);
                Transition(State::stopped())
            }
            _ => Handled,
        }
    }

    #[state]
    fn open(log: &mut Log, event: &Event) -> Outcome<State> {
        match event {
            Event::OpenClose => {
                log.act(CLOSE_DRAWER);
                Transition(State::empty())
            }
            _ => Handled,
        }
    }

    #[state]
    fn stopped(log: &mut Log, event: &Event) -> Outcome<State> {
        match event {
            Event::OpenClose => {
                log.act(OPEN_DRAWER);
                Transition(State::open())
            }
            Event::Play => {
                log.act(PLAY);
                Transition(State::playing())
            }
            Event::Stop => {
                log.act(REWIND);
                Handled
            }
            _ => Handled,
        }
    }

    #[state]
    fn playing(log: &mut Log, event: &Event) -> Outcome<State> {
        match event {
            Event::OpenClose => {
                log.act(STOP_AND_OPEN);
                Transition(State::open())
            }
            Event::Pause => {
                log.act(PAUSE);
                Transition(State::paused())
            }
            Event::Stop => {
                log.act(STOP);
                Transition(State::stopped())
            }
            _ => Handled,
        }
    }

    #[state]
    fn paused(log: &mut Log, event: &Event) -> Outcome<State> {
        match event {
            Event::OpenClose => {
                log.act(STOP_AND_OPEN);
                Transition(State::open())
            }
            Event::EndPause => {
                log.act(RESUME);
                Transition(State::playing())
            }
            Event::Stop => {
                log.act(STOP);
                Transition(State::stopped())
            }
            _ => Handled,
        }
    }
}

impl Contender<Flat> for Machine {
    fn begin(log: &mut Log) -> Self {
        Player.uninitialized_state_machine().init_with_context(log)
    }

    #[inline(always)]
    fn feed(&mut self, event: Event, log: &mut Log) {
        self.handle_with_context(&event, log);
    }
}
