//! With `fsm!`, using only plain timers.

use fsm_runtime::{Millis, fsm};

use super::*;
use crate::workload::{Call, Contender, Trace};

/// An `after` can't be off, so it runs for as long as it can, and a guard silences it.
fn unless_zero(millis: u32) -> Millis {
    Millis(if millis == 0 { u32::MAX } else { millis })
}

fsm! {
    pub machine Machine {
        context io: Trace;
        events: Event;
        time: Millis;

        state Idle { on Start => Connect do io.act(DIAL, 0); }
        state Dialling {
            on Connected => OpenSent do io.act(SEND_OPEN, 0);
            on Start do {}
            on _ => Idle;

            state Connect { after 120s => Connect do io.act(DIAL, 0); }
            state Active { after 120s => Connect do io.act(DIAL, 0); }
        }
        state Linked {
            exit { io.act(HANG_UP, 0) }
            on Start | Connected do {}
            on Disconnected | Notification => Idle;
            on Stop => Idle do io.act(NOTIFY, CEASE);
            on Malformed(code) => Idle do io.act(NOTIFY, code.into());
            on _ => Idle do io.act(NOTIFY, FSM_ERROR);

            state OpenSent {
                after 4min => Idle do io.act(NOTIFY, HOLD_EXPIRED);
                on Disconnected => Active;
                on Open { hold_secs: 1 | 2 } => Idle do io.act(NOTIFY, OPEN_ERROR);
                on Open { hold_secs } => Agreed(negotiate(hold_secs)) do io.act(SEND_KEEPALIVE, 0);
            }
            state Agreed(hold: u32) {
                guard timed = *hold > 0;
                every unless_zero(*hold / 3) if timed do io.act(SEND_KEEPALIVE, 0);

                state OpenConfirm {
                    after unless_zero(*hold) if timed => Idle do io.act(NOTIFY, HOLD_EXPIRED);
                    on Keepalive => Established;
                }
                state Established {
                    entry { io.act(ADVERTISE, 0) }
                    exit { io.act(FORGET, 0) }

                    /// Entered again to restart the hold timer, without forgetting the routes.
                    state Holding {
                        after unless_zero(*hold) if timed => Idle do io.act(NOTIFY, HOLD_EXPIRED);
                        on Keepalive => Holding;
                        on Update(prefix) => Holding do io.act(LEARN, prefix);
                    }
                }
            }
        }
    }
}

impl Contender<Bgp> for Machine {
    fn begin(world: &mut Trace) -> Self {
        Self::start(world)
    }

    #[inline(always)]
    fn feed(&mut self, call: Call<Event>, world: &mut Trace) {
        match call {
            Call::Step(event) => _ = self.step(event, world),
            Call::Tick(dt) => _ = self.tick(Millis(dt), world),
        }
    }
}
