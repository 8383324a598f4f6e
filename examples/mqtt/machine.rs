//! An MQTT 3.1.1 client that publishes at QoS 1. It has no I/O of its own, and needs only `core`.
//!
//! Numbers such as 3.1.2.10 are sections of the OASIS standard.

use core::num::NonZeroU16;

use fsm_runtime::{Millis, fsm};

/// The packets that the client sends. `M` is a message: a topic and a payload, in any form.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Packet<M> {
    /// With CleanSession 0, since the session outlives a connection (3.1.2.4).
    Connect {
        keep_alive: u16,
    },
    Publish {
        id: u16,
        dup: bool,
        message: M,
    },
    PingReq,
    Disconnect,
}

/// Why a connection was given up.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fault {
    /// The transport failed, or the broker hung up.
    Transport,
    /// The broker didn't answer in time.
    Timeout,
    /// The broker sent a packet that is malformed or out of turn.
    Protocol,
    /// The broker answered that it is unavailable.
    Unavailable,
}

/// The transport, and the application that waits for its messages to arrive.
pub trait Link<M> {
    /// Begins to connect. `Opened` or `Failed` follows.
    fn open(&mut self) -> Result<(), Fault>;
    fn send(&mut self, packet: Packet<&M>) -> Result<(), Fault>;
    /// Follows each `open`, even one that failed. That connection must give no more events.
    fn close(&mut self);
    /// The broker has taken ownership of `message`.
    fn acknowledged(&mut self, message: &M);
}

fsm! {
    /// The wait before another attempt. It doubles with each retry that has been made already.
    pub machine Backoff(shortest: Millis, longest: Millis, retries: u32) {
        time: Millis;
        events {
            /// What made the attempts fail may have been mended.
            Hurry,
        }

        state Resting {
            timer wait = (*shortest * 2_u32.saturating_pow(*retries)).min(*longest);

            // Never less than the shortest wait, however often it is hurried.
            on Hurry do start!(wait, *shortest - elapsed!());
            timeout wait => Over;
        }
        final state Over;
    }

    /// Keeps a connection up, and delivers each message at least once, in order.
    #[fsm(deferred = 16)]
    pub machine Client<M>(keep_alive_seconds: NonZeroU16) {
        context link: impl Link<M>;
        time: Millis;
        error: Fault;

        events<M> {
            /// A message to deliver. If `step` returns `Overrun`, there was no room to keep it.
            Publish(M),
            /// Disconnect, once the messages before this have been acknowledged.
            Finish,
            /// The network is back, so there is no need to sit out a long backoff.
            NetworkUp,
            /// The transport is connected.
            Opened,
            /// Connecting or reading failed.
            Failed(Fault),
            /// CONNACK, with its return code.
            ConnAck(u8),
            /// PUBACK, with its packet identifier.
            PubAck(u16),
            /// PINGRESP.
            PingResp,
        }
        internal events { Up, Down, Sent, Broke(Fault) }

        /// Opened, and not yet closed.
        var connections: u8 = 0;

        // Whatever fails, no connection is leaked or closed twice.
        assert never *connections > 1 || (*connections == 1) != active!(Open);
        // Nothing waits for an answer from a connection that is gone.
        assert never active!(InFlight) && !active!(Online);
        // Each new connection resends what is unacknowledged, or is given up (4.4).
        assert never active!(Stranded) && active!(Online);
        // After any faults, there is still a way to deliver everything.
        assert recoverable active!(Finished);

        parallel state Running {
            state Connection {
                let retries: u32 = 0;

                catch fault => Waiting(fault);

                state Open {
                    entry {
                        set!(connections, *connections + 1);
                        link.open()?
                    }
                    exit {
                        set!(connections, *connections - 1);
                        link.close()
                    }
                    on Failed(fault) | Broke(fault) => Waiting(fault);
                    // A packet out of turn closes the connection (4.8).
                    on ConnAck(_) | PubAck(_) | PingResp => Waiting(Fault::Protocol);

                    /// One deadline covers the transport's handshake and MQTT's (3.2).
                    state Connecting {
                        after 5s => Waiting(Fault::Timeout);

                        state Dialling {
                            on Opened => Greeting do {
                                link.send(Packet::Connect {
                                    keep_alive: keep_alive_seconds.get()
                                })?;
                            }
                        }
                        // A broker that accepts the connection and says nothing is given up.
                        assert active!(Greeting) for at most 5s;

                        state Greeting {
                            on ConnAck(0) => Online;
                            on ConnAck(3) => Waiting(Fault::Unavailable);
                            on ConnAck(code @ (1 | 2 | 4 | 5)) => Refused(code);
                        }
                    }

                    state Online {
                        /// The longest that the client may stay silent (3.1.2.10). A quarter is
                        /// kept in hand, for a slow CONNACK or a late tick.
                        timer silence = 750ms * u32::from(keep_alive_seconds.get());
                        /// Runs from the oldest PINGREQ that has no answer.
                        timer answer;
                        var awaits_answer: bool = false;

                        // Further pings don't put off the verdict on a silent broker.
                        assert *awaits_answer for at most 5s;

                        entry {
                            *retries = 0;
                            raise!(Up)
                        }
                        exit { raise!(Down) }

                        on Sent do start!(silence);
                        timeout silence do {
                            link.send(Packet::PingReq)?;
                            start!(silence);
                            if !*awaits_answer {
                                set!(awaits_answer, true);
                                start!(answer, 5s);
                            }
                        }
                        on PingResp do {
                            set!(awaits_answer, false);
                            stop!(answer);
                        }
                        timeout answer => Waiting(Fault::Timeout);
                        // In turn here. Whether it is the right one is for `Outbox` to say.
                        ignore PubAck(_);
                    }
                }

                state Waiting(pub fault: Fault) {
                    use backoff: Backoff(250ms, 30s, *retries);
                    on NetworkUp do send!(backoff, BackoffEvent::Hurry);
                    done => Open do *retries = retries.saturating_add(1);
                }
            }

            /// One message is in flight at a time, so a resend can't overtake a later one (4.6).
            state Outbox {
                /// Packet identifiers are never zero (2.3.1).
                let id: u16 = 0;

                #[allow(
                    fsm::never_released,
                    reason = "what is published after `Finish` is not sent"
                )]
                defer Publish(_) | Finish;
                catch fault do raise!(Broke(fault));

                state Empty {
                    on Publish(message) if active!(Online) => Holding(message) do {
                        *id = id.checked_add(1).unwrap_or(1);
                    }
                    on Finish if active!(Online) => Leaving;
                }

                /// Owns the message until the broker does (4.3.2).
                state Holding(message: M) {
                    entry {
                        link.send(Packet::Publish { id: *id, dup: false, message })?;
                        raise!(Sent);
                    }

                    state InFlight {
                        on PubAck(acked) if acked == *id => Empty do link.acknowledged(message);
                        on Down => Stranded;
                        // A broker may answer pings and not this. Only a new connection resends.
                        after 10s do raise!(Broke(Fault::Timeout));
                    }
                    state Stranded {
                        on Up => InFlight do {
                            link.send(Packet::Publish { id: *id, dup: true, message })?;
                            raise!(Sent);
                        }
                    }
                }

                state Leaving {
                    entry { link.send(Packet::Disconnect)? }
                    always => Finished;
                }
            }
        }

        /// Every message before `Finish` was acknowledged.
        final state Finished;
        /// The broker won't have this client, so trying again is no use (3.2.2.3).
        final state Refused(pub code: u8);
    }
}
