//! With `fsm!`.

use super::action::*;
use super::{Event, Regions};
use crate::workload::{Contender, Log};

fsm_runtime::fsm! {
    pub machine Machine {
        context log: Log;
        events: Event;

        state Off {
            on Button => On do log.act(WAKE);
        }
        parallel state On {
            on Power => Off do log.act(SLEEP);

            state Link {
                state Down {
                    on Pair => Pairing do log.act(ADVERTISE);
                }
                state Pairing {
                    on Found => Up do log.act(GREET);
                    on Lost => Down do log.act(GIVE_UP);
                }
                state Up {
                    on Lost => Down do log.act(WARN);
                }
            }
            state Audio {
                state Silent {
                    on Button => Playing do log.act(PLAY);
                }
                state Playing {
                    on Button => Paused do log.act(PAUSE);
                    on Lost => Silent do log.act(MUTE);
                    on Plug => Paused do log.act(DUCK);
                }
                state Paused {
                    on Button => Playing do log.act(RESUME);
                    on Lost => Silent do log.act(MUTE);
                }
            }
            state Battery {
                state Full {
                    on Drain => Low do log.act(BEEP);
                    on Plug => Charging do log.act(CHARGE);
                }
                state Low {
                    on Plug => Charging do log.act(CHARGE);
                }
                state Charging {
                    on Unplug => Full do log.act(UNPLUG);
                }
            }
        }
    }
}

impl Contender<Regions> for Machine {
    fn begin(log: &mut Log) -> Self {
        Self::start(log)
    }

    #[inline(always)]
    fn feed(&mut self, event: Event, log: &mut Log) {
        self.step(event, log);
    }
}
