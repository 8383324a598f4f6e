//! With `fsm!`.

use fsm_runtime::{Millis, fsm};

use crate::bgp::*;
use crate::workload::{Call, Contender, Trace};

fsm! {
    pub machine Machine {
        context io: Trace;
        events: Event;
        time: Millis;
        internal events { Fail(u32) }

        state Idle { on Start => Connect do io.act(DIAL, 0); }
        state Dialling {
            on Connected => OpenSent do io.act(SEND_OPEN, 0);
            ignore Start;
            on _ => Idle;

            state Connect { after 120s => Connect do io.act(DIAL, 0); }
            state Active { after 120s => Connect do io.act(DIAL, 0); }
        }
        state Linked {
            exit { io.act(HANG_UP, 0) }
            ignore Start | Connected;
            on Disconnected | Notification => Idle;
            on Stop do raise!(Fail(CEASE));
            on Malformed(code) do raise!(Fail(code.into()));
            on _ do raise!(Fail(FSM_ERROR));
            on Fail(code) => Idle do io.act(NOTIFY, code);

            state OpenSent {
                after 4min do raise!(Fail(HOLD_EXPIRED));
                on Disconnected => Active;
                on Open { hold_secs: 1 | 2 } do raise!(Fail(OPEN_ERROR));
                on Open { hold_secs } => Agreed(negotiate(hold_secs)) do io.act(SEND_KEEPALIVE, 0);
            }
            state Agreed(hold: u32) {
                every? (*hold > 0).then_some(Millis(*hold / 3)) do io.act(SEND_KEEPALIVE, 0);
                timer silence = Millis(*hold);
                timeout silence if *hold > 0 do raise!(Fail(HOLD_EXPIRED));

                state OpenConfirm { on Keepalive => Established do start!(silence); }
                state Established {
                    entry { io.act(ADVERTISE, 0) }
                    exit { io.act(FORGET, 0) }
                    on Keepalive do start!(silence);
                    on Update(prefix) do {
                        io.act(LEARN, prefix);
                        start!(silence);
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
