//! Events that are internal, ignored or deferred.

use fsm_runtime::{Observer, Outcome, Overrun, fsm};

use crate::support::{Log, Token};

fsm! {
    #[fsm(deferred = 2)]
    machine Outbox {
        context log: Log;
        events { Send(Token), Dial, Noise, Quit, Frame([u8; 256]) }
        internal events { LinkUp(u8) }

        on Quit => Closed;
        on Frame([1, ..]) do log.say("frame");
        on _ do log.say("other");

        state Offline {
            defer Send(_);
            ignore Noise;
            on Dial do raise!(LinkUp(1));
            on LinkUp(channel) => Online do {
                log.say(channel);
                raise!(LinkUp(2))
            }
        }
        state Online { on Send(token) do log.say(token.name); }
        final state Closed;
    }
}

/// An outbox that has stored `a` and `b`.
fn full_outbox() -> (Outbox, Log) {
    let mut log = Log::default();
    let mut outbox = Outbox::start(&mut log);
    for name in ["a", "b"] {
        assert_eq!(outbox.step(OutboxEvent::Send(log.token(name)), &mut log), Outcome::Deferred);
    }
    assert_eq!((outbox.deferred(), log.take().as_str()), (2, ""));
    (outbox, log)
}

#[test]
fn stored_events_come_back_in_order_and_a_wildcard_skips_internal_ones() {
    let (mut outbox, mut log) = full_outbox();
    assert_eq!(outbox.step(OutboxEvent::Dial, &mut log), Outcome::Transitioned);
    assert_eq!((outbox.deferred(), log.take().as_str()), (0, "1 a ~a b ~b"));
}

#[test]
fn ignore_hides_an_event_from_the_parent() {
    let (mut outbox, mut log) = full_outbox();
    assert_eq!(outbox.step(OutboxEvent::Noise, &mut log), Outcome::Ignored);
    assert_eq!(outbox.step(OutboxEvent::Frame([0; 256]), &mut log), Outcome::Handled);
    assert_eq!(log.take(), "other");
}

#[test]
fn a_full_store_drops_the_new_event_without_a_panic() {
    struct Causes(Vec<Overrun>);
    impl Observer<OutboxState> for Causes {
        fn overran(&mut self, cause: Overrun) {
            self.0.push(cause);
        }
    }
    let (mut outbox, mut log) = full_outbox();
    let mut causes = Causes(Vec::new());
    let outcome = outbox.step_with(OutboxEvent::Send(log.token("c")), &mut log, &mut causes);
    assert_eq!((outcome, causes.0), (Outcome::Overrun, vec![Overrun::DeferredFull]));
    assert_eq!((outbox.deferred(), log.take().as_str()), (2, "~c"));
}

#[test]
fn stored_events_are_dropped_when_the_machine_is_done() {
    let (mut outbox, mut log) = full_outbox();
    outbox.step(OutboxEvent::Quit, &mut log);
    assert_eq!((outbox.deferred(), log.take().as_str()), (0, "~a ~b"));
}

#[test]
fn the_store_is_only_as_wide_as_the_deferred_variants() {
    assert!(size_of::<Outbox>() < size_of::<OutboxEvent>());
}

#[test]
fn an_event_that_another_region_takes_is_not_stored() {
    fsm! {
        machine Desk {
            context open: bool;
            events { Letter }
            parallel state Both {
                state Tray { defer Letter if !*open; }
                state Clerk {
                    state Awake { on Letter => Asleep; }
                    state Asleep;
                }
            }
        }
    }
    let mut desk = Desk::start(&mut false);
    assert_eq!(desk.step(DeskEvent::Letter, &mut false), Outcome::Transitioned);
    assert_eq!(desk.deferred(), 0);
    assert_eq!(desk.step(DeskEvent::Letter, &mut false), Outcome::Deferred);
    // The context has changed, so the call's opening settling lets the letter go.
    desk.tick(std::time::Duration::ZERO, &mut true);
    assert_eq!(desk.deferred(), 0);
}

#[test]
fn stored_events_outlive_an_error() {
    fsm! {
        machine Modem {
            context sent: Vec<u8>;
            events { Byte(u8), Open }
            error: u8;
            state Shut {
                defer Byte(_);
                on Open => Ready;
            }
            state Ready {
                on Byte(0) do return Err(0);
                on Byte(byte) do sent.push(byte);
            }
        }
    }
    let mut sent = Vec::new();
    let mut modem = Modem::start(&mut sent).unwrap();
    for byte in [1, 0, 2] {
        modem.step(ModemEvent::Byte(byte), &mut sent).unwrap();
    }
    assert_eq!(modem.step(ModemEvent::Open, &mut sent), Err(0));
    assert_eq!(modem.deferred(), 1);
    modem.step(ModemEvent::Byte(3), &mut sent).unwrap();
    assert_eq!(sent, [1, 2, 3]);
}
