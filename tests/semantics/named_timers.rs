//! Named timers, times that may be missing, and unit literals in expressions.

use std::time::Duration;

use fsm_runtime::{Millis, Ticks, fsm};

use crate::support::{Log, ms};

fsm! {
    machine Peer(hold_time: Millis) {
        context log: Log;
        events { Heard, Nak, Ack, Ask, Again }
        time: Millis;

        state Up {
            timer hold = *hold_time;
            timer retry;

            on Heard do start!(hold);
            on Nak do start!(retry, 30ms);
            on Ack do stop!(retry);
            on Ask do log.say(format_args!("{:?}", remaining!(retry)));
            timeout retry do log.say("resend");
            timeout hold => Down;

            state Usual { timeout retry if log.level > 0 do log.say("child"); }
        }
        state Down { on Again => Up; }
    }
}

fn peer() -> (Peer, Log) {
    let mut log = Log::default();
    (Peer::start(Millis(100), &mut log), log)
}

#[test]
fn start_restarts_a_timer_with_its_declared_time() {
    let (mut peer, mut log) = peer();
    peer.tick(Millis(70), &mut log);
    assert_eq!(peer.next_timeout(), Some(Millis(30)));
    peer.step(PeerEvent::Heard, &mut log);
    peer.tick(Millis(99), &mut log);
    assert_eq!(peer.state(), PeerState::Usual);
    peer.tick(Millis(1), &mut log);
    assert_eq!((peer.state(), peer.next_timeout()), (PeerState::Down, None));
}

#[test]
fn a_timer_runs_only_from_start_until_it_is_due_or_stopped() {
    let (mut peer, mut log) = peer();
    for event in [PeerEvent::Ask, PeerEvent::Nak, PeerEvent::Ask, PeerEvent::Ack, PeerEvent::Ask] {
        peer.step(event, &mut log);
        peer.tick(Millis(5), &mut log);
    }
    assert_eq!(log.take(), "None Some(Millis(25)) None");
    peer.step(PeerEvent::Nak, &mut log);
    peer.tick(Millis(70), &mut log);
    assert_eq!(log.take(), "resend");
}

#[test]
fn a_child_overrides_a_timeout() {
    let (mut peer, mut log) = peer();
    log.level = 1;
    peer.step(PeerEvent::Nak, &mut log);
    peer.tick(Millis(30), &mut log);
    assert_eq!(log.take(), "child");
}

#[test]
fn a_timer_dies_with_its_state() {
    let (mut peer, mut log) = peer();
    peer.tick(Millis(90), &mut log);
    peer.step(PeerEvent::Nak, &mut log);
    peer.tick(Millis(10), &mut log);
    peer.step(PeerEvent::Again, &mut log);
    peer.tick(Millis(99), &mut log);
    assert_eq!(log.take(), "");
}

#[test]
fn an_every_whose_time_is_none_stays_off_until_its_state_is_entered_again() {
    fsm! {
        machine Beacon {
            context period: Option<Duration>;
            events { Restart }
            state On {
                pub let beats: u32 = 0;
                every? *period do *beats += 1;
                on Restart => On;
            }
        }
    }
    let mut beacon = Beacon::start(&mut Some(ms(10)));
    beacon.tick(ms(100), &mut None);
    beacon.tick(ms(100), &mut Some(ms(10)));
    assert_eq!((beacon.beats(), beacon.next_timeout()), (Some(&1), None));
    beacon.step(BeaconEvent::Restart, &mut Some(ms(20)));
    assert_eq!(beacon.next_timeout(), Some(ms(20)));
}

#[test]
fn unit_literals_have_the_time_type_and_times_see_the_states_before_the_step() {
    fsm! {
        machine Oven {
            context jitter: Duration;
            state Cold { when elapsed!() > 0.5s => Hot; }
            state Hot { after if active!(Cold) { 1s + *jitter } else { 2min } => Hot; }
        }
    }
    let mut oven = Oven::start(&mut ms(7));
    oven.tick(ms(501), &mut ms(7));
    assert_eq!(oven.next_timeout(), Some(ms(1_007)));
    oven.tick(ms(1_007), &mut ms(7));
    assert_eq!(oven.next_timeout(), Some(ms(120_000)));
}

#[test]
fn a_macro_called_start_is_the_users_unless_it_names_a_timer() {
    macro_rules! start {
        ($count:ident) => {
            *$count += 1
        };
    }
    fsm! {
        machine Motor {
            context starts: u32;
            time: Ticks;
            state On {
                timer pulse = 3;
                timeout pulse do {
                    start!(starts);
                    start!(pulse, 5)
                }
            }
        }
    }
    let mut starts = 0;
    Motor::start(&mut starts).tick(Ticks(13), &mut starts);
    assert_eq!(starts, 3);
}
