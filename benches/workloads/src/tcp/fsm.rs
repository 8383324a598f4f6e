//! With `fsm!`.

use fsm_runtime::{Millis, fsm};

use super::action::*;
use super::{Event, RETRIES, Tcp};
use crate::workload::{Call, Contender, Trace};

fsm! {
    pub machine Machine {
        context wire: Trace;
        events: Event;
        time: Millis;

        state Closed {
            on Listen => Listening;
            on Connect => SynSent;
        }
        state Listening {
            on Syn => SynReceived;
            on Close => Closed;
        }
        state Connection {
            let tries: u8 = 0;
            timer resend = 1s;

            exit { wire.act(RELEASE, 0) }
            on Rst => Closed;
            timeout resend if *tries == RETRIES => Closed;
            timeout resend do {
                *tries += 1;
                start!(resend, Millis(1000 << *tries));
                wire.act(RESEND, 0);
            }

            state SynSent {
                entry { wire.act(SYN, 0) }
                on SynAck => Established do wire.act(ACK, 0);
                on Syn => SynReceived;
                on Close => Closed;
            }
            state SynReceived {
                entry { wire.act(SYN_ACK, 0) }
                on Ack => Established;
            }
            state Receiving {
                on Data(size) do wire.act(DELIVER, size.into());

                state Established {
                    entry {
                        stop!(resend);
                        *tries = 0;
                    }
                    on Send(size) do {
                        wire.act(SEND, size.into());
                        if remaining!(resend).is_none() {
                            start!(resend)
                        }
                    }
                    on Ack do {
                        stop!(resend);
                        *tries = 0;
                    }
                    on Fin => CloseWait do wire.act(ACK, 0);
                    on Close => FinWait1 do {
                        wire.act(FIN, 0);
                        start!(resend);
                    }
                }
                state FinWait1 {
                    on Ack => FinWait2 do stop!(resend);
                    on Fin => Closing do wire.act(ACK, 0);
                }
                state FinWait2 { on Fin => TimeWait do wire.act(ACK, 0); }
            }
            state Closing { on Ack => TimeWait do stop!(resend); }
            state CloseWait {
                on Close => LastAck do {
                    wire.act(FIN, 0);
                    start!(resend);
                }
            }
            state LastAck { on Ack => Closed; }
            state TimeWait {
                on Fin => TimeWait do wire.act(ACK, 0);
                after 60s => Closed;
            }
        }
    }
}

impl Contender<Tcp> for Machine {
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
