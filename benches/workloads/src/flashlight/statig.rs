//! With statig.

use ::statig::blocking::InitializedStateMachine;
use ::statig::prelude::*;

use super::chart::Led;
use super::timed::{Signal, Timed, Untimed};
use crate::workload::Log;

pub type Machine = Timed<InitializedStateMachine<Light>>;

pub struct Light;

#[state_machine(initial = "State::off()", context_identifier = "led")]
impl Light {
    #[state]
    fn off(led: &mut Log, event: &Signal) -> Outcome<State> {
        match event {
            Signal::Click => {
                led.set_lit(true);
                Transition(State::on())
            }
            _ => Handled,
        }
    }

    #[state]
    fn on(led: &mut Log, event: &Signal) -> Outcome<State> {
        match event {
            Signal::Click => {
                led.set_lit(true);
                Transition(State::lit())
            }
            Signal::Timeout => {
                led.set_lit(false);
                Transition(State::off())
            }
            _ => Handled,
        }
    }

    #[state]
    fn lit(led: &mut Log, event: &Signal) -> Outcome<State> {
        match event {
            Signal::Click => {
                led.set_lit(false);
                Transition(State::off())
            }
            Signal::Timeout => {
                led.set_lit(false);
                Transition(State::off())
            }
            Signal::Blink => {
                led.set_lit(false);
                Transition(State::dark())
            }
        }
    }

    #[state]
    fn dark(led: &mut Log, event: &Signal) -> Outcome<State> {
        match event {
            Signal::Click => {
                led.set_lit(false);
                Transition(State::off())
            }
            Signal::Timeout => {
                led.set_lit(false);
                Transition(State::off())
            }
            Signal::Blink => {
                led.set_lit(true);
                Transition(State::lit())
            }
        }
    }
}

impl Untimed for InitializedStateMachine<Light> {
    fn off() -> Self {
        // It has no entry actions, so nothing is done to this context.
        Light.uninitialized_state_machine().init_with_context(&mut Log::default())
    }

    #[inline(always)]
    fn is_off(&self) -> bool {
        matches!(self.state(), State::Off {})
    }

    #[inline(always)]
    fn is_steady(&self) -> bool {
        matches!(self.state(), State::On {})
    }

    #[inline(always)]
    fn send(&mut self, signal: Signal, led: &mut Log) {
        self.handle_with_context(&signal, led);
    }
}
