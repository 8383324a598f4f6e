//! With `fsm!`. The caller logs each error.

use fsm_runtime::{Millis, fsm};

use super::board::*;
use super::{Device, Event};
use crate::workload::Contender;

fsm! {
    pub machine Machine {
        context board: Board;
        events: Event;
        time: Millis;
        error: Fault;

        state Off { on Switch => On; }
        parallel state On {
            on Switch => Off do board.drive(SLEEP, 0)?;

            state Power {
                every 1s do board.drive(SAMPLE, 0)?;

                state Battery {
                    on Plugged => Charging do board.drive(CHARGER, 1)?;
                    on Level(percent) if percent < 15 => Low do raise!(SavePower);
                }
                state Low { on Plugged => Charging do board.drive(CHARGER, 1)?; }
                state Charging { on Unplugged => Battery do board.drive(CHARGER, 0)?; }
            }
            state Link {
                state Down { after 2s => Joining do board.drive(RADIO, 1)?; }
                state Joining {
                    on Joined => Up;
                    on SavePower => Down do board.drive(RADIO, 0)?;
                    after 500ms => Down do board.drive(RADIO, 0)?;
                }
                state Up {
                    on Frame(ref frame) do board.deliver(frame)?;
                    on Lost => Joining;
                    on SavePower => Down do board.drive(RADIO, 0)?;
                }
            }
            state Ui {
                state Dark { on Button => Lit do board.drive(BACKLIGHT, 1)?; }
                state Lit {
                    on Button => Lit do board.drive(NEXT_PAGE, 0)?;
                    on SavePower => Dark do board.drive(BACKLIGHT, 0)?;
                    after 3s => Dark do board.drive(BACKLIGHT, 0)?;
                }
            }
        }
    }
}

impl Contender<Device> for Machine {
    fn begin(world: &mut Board) -> Self {
        let Ok(machine) = Self::start(world) else { unreachable!("starting drives nothing") };
        machine
    }

    #[inline(always)]
    fn feed(&mut self, event: Event, world: &mut Board) {
        let result = match event {
            Event::Tick(dt) => self.tick(Millis(dt), world).map(drop),
            _ => self.step(event, world).map(drop),
        };
        if let Err(fault) = result {
            world.log(fault);
        }
    }
}
