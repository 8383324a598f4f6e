//! With rust-fsm.

use super::chart::Led;
use super::timed::{Signal, Timed, Untimed};
use crate::workload::Log;

::rust_fsm::state_machine! {
    #[state_machine(input(crate::flashlight::timed::Signal))]
    pub table(Off)

    Off(Click) => On [Light],
    On(Click) => Lit [Light],
    On(Timeout) => Off [Darken],
    Lit(Click) => Off [Darken],
    Lit(Timeout) => Off [Darken],
    Lit(Blink) => Dark [Darken],
    Dark(Click) => Off [Darken],
    Dark(Timeout) => Off [Darken],
    Dark(Blink) => Lit [Light],
}

pub type Machine = Timed<table::StateMachine>;

impl Untimed for table::StateMachine {
    fn off() -> Self {
        Self::new()
    }

    #[inline(always)]
    fn is_off(&self) -> bool {
        matches!(self.state(), table::State::Off)
    }

    #[inline(always)]
    fn is_steady(&self) -> bool {
        matches!(self.state(), table::State::On)
    }

    #[inline(always)]
    fn send(&mut self, signal: Signal, led: &mut Log) {
        let Ok(Some(output)) = self.consume(&signal) else { return };
        match output {
            table::Output::Light => {
                led.set_lit(true);
            }
            table::Output::Darken => {
                led.set_lit(false);
            }
        }
    }
}
