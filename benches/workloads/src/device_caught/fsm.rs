//! With `fsm!`.

use fsm_runtime::{Millis, fsm};

use crate::device::board::*;
use crate::device::{Device, Event};
use crate::workload::Contender;

fsm! {
    pub machine Machine {
        context board: Board;
        events: Event;
        time: Millis;
        error: Fault;
        internal events { RunningLow }

        catch fault do board.log(fault);

        state Off { on Switch => On; }
        parallel state On {
            on Switch => Off do board.drive(SLEEP, 0)?;

            state Power {
                every 1s do board.drive(SAMPLE, 0)?;

                state Battery {
                    on Plugged => Charging do board.drive(CHARGER, 1)?;
                    on Level(percent) if percent < 15 => Low do raise!(RunningLow);
                }
                state Low { on Plugged => Charging do board.drive(CHARGER, 1)?; }
                state Charging { on Unplugged => Battery do board.drive(CHARGER, 0)?; }
            }
            state Link {
                catch fault => Down do board.log(fault);

                state Down { after 2s => Joining do board.drive(RADIO, 1)?; }
                state Joining {
                    on Joined => Up;
                    on RunningLow => Down do board.drive(RADIO, 0)?;
                    after 500ms => Down do board.drive(RADIO, 0)?;
                }
                state Up {
                    on Frame(ref frame) do board.deliver(frame)?;
                    on Lost => Joining;
                    on RunningLow => Down do board.drive(RADIO, 0)?;
                }
            }
            state Ui {
                timer dim;
                catch fault => Dark do board.log(fault);

                state Dark {
                    on Button => Lit do {
                        board.drive(BACKLIGHT, 1)?;
                        start!(dim, 3s);
                    }
                }
                state Lit {
                    on Button do {
                        board.drive(NEXT_PAGE, 0)?;
                        start!(dim, 3s);
                    }
                    on RunningLow => Dark do board.drive(BACKLIGHT, 0)?;
                    timeout dim => Dark do board.drive(BACKLIGHT, 0)?;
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
        match event {
            Event::Tick(dt) => _ = self.tick(Millis(dt), world),
            _ => _ = self.step(event, world),
        }
    }
}
