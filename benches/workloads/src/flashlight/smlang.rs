//! With smlang.

use super::chart::Led;
use super::timed::{Signal, Timed, Untimed};
use crate::workload::Log;

::smlang::statemachine! {
    temporary_context: &mut Log,
    transitions: {
        *Off + Click / light = On,
        On + Click / light = Lit,
        On + Timeout / darken = Off,
        Lit + Click / darken = Off,
        Lit + Timeout / darken = Off,
        Lit + Blink / darken = Dark,
        Dark + Click / darken = Off,
        Dark + Timeout / darken = Off,
        Dark + Blink / light = Lit,
    }
}

pub type Machine = Timed<StateMachine<Actions>>;

pub struct Actions;

impl StateMachineContext for Actions {
    fn light(&mut self, led: &mut Log) -> Result<(), ()> {
        led.set_lit(true);
        Ok(())
    }

    fn darken(&mut self, led: &mut Log) -> Result<(), ()> {
        led.set_lit(false);
        Ok(())
    }
}

impl Untimed for StateMachine<Actions> {
    fn off() -> Self {
        Self::new(Actions)
    }

    #[inline(always)]
    fn is_off(&self) -> bool {
        matches!(self.state(), States::Off)
    }

    #[inline(always)]
    fn is_steady(&self) -> bool {
        matches!(self.state(), States::On)
    }

    #[inline(always)]
    fn send(&mut self, signal: Signal, led: &mut Log) {
        let event = match signal {
            Signal::Click => Events::Click,
            Signal::Timeout => Events::Timeout,
            Signal::Blink => Events::Blink,
        };
        let _ = self.process_event(led, event);
    }
}
