//! With stateforward-sml.

use super::chart::Led;
use super::timed::{Signal, Timed, Untimed};
use crate::workload::Log;

::sml::sml! {
    Light[temporary_context: &mut Log] {
        *Off + "click"_e / light = On,
        On + "click"_e / light = Lit,
        On + "timeout"_e / darken = Off,
        Lit + "click"_e / darken = Off,
        Lit + "timeout"_e / darken = Off,
        Lit + "blink"_e / darken = Dark,
        Dark + "click"_e / darken = Off,
        Dark + "timeout"_e / darken = Off,
        Dark + "blink"_e / light = Lit,
    }
}

pub type Machine = Timed<LightStateMachine<Actions>>;

pub struct Actions;

impl LightStateMachineContext for Actions {
    fn light(&mut self, led: &mut Log) -> Result<(), ()> {
        led.set_lit(true);
        Ok(())
    }

    fn darken(&mut self, led: &mut Log) -> Result<(), ()> {
        led.set_lit(false);
        Ok(())
    }
}

impl Untimed for LightStateMachine<Actions> {
    fn off() -> Self {
        Self::new(Actions)
    }

    #[inline(always)]
    fn is_off(&self) -> bool {
        self.is(&LightStates::Off)
    }

    #[inline(always)]
    fn is_steady(&self) -> bool {
        self.is(&LightStates::On)
    }

    #[inline(always)]
    fn send(&mut self, signal: Signal, led: &mut Log) {
        let event = match signal {
            Signal::Click => LightEvents::Click,
            Signal::Timeout => LightEvents::Timeout,
            Signal::Blink => LightEvents::Blink,
        };
        let _ = self.process_event(led, event);
    }
}
