//! The MQTT client, against the broker in memory.

use fsm_runtime::{Coverage, Millis, Outcome, Random};

use crate::examples::mqtt::machine::{ClientEvent, ClientState, Fault, Packet};
use crate::examples::mqtt::world::{Broker, Mood, Sensor};
use crate::shared::dice::Dice;

fn with_broker(mood: Mood, verdict: u8) -> Sensor<'static> {
    let mut broker = Broker::default();
    (broker.mood, broker.verdict) = (mood, verdict);
    Sensor::new(broker, None)
}

/// Two frames in, just after the CONNACK.
fn online() -> Sensor<'static> {
    let mut sensor = with_broker(Mood::Working, 0);
    sensor.wait(0.04);
    assert!(sensor.client.is_in(ClientState::Online));
    assert_eq!(sensor.broker.received, [Packet::Connect { keep_alive: 4 }]);
    sensor.broker.received.clear();
    sensor
}

#[test]
fn one_deadline_covers_both_handshakes() {
    let mut sensor = with_broker(Mood::Silent, 0);
    sensor.wait(3.0);
    sensor.step(ClientEvent::Opened);
    sensor.wait(1.98);
    assert!(sensor.client.is_in(ClientState::Greeting));
    sensor.wait(0.02);
    assert_eq!(sensor.client.fault(), Some(&Fault::Timeout));
    assert!(!sensor.broker.is_open);
}

#[test]
fn the_backoff_doubles_up_to_a_limit_and_a_connection_resets_it() {
    let mut sensor = with_broker(Mood::Down, 0);
    for wait in [250, 500, 1_000, 2_000, 4_000, 8_000, 16_000, 30_000, 30_000] {
        assert_eq!(sensor.client.next_timeout(), Some(Millis(wait)));
        sensor.client.tick(Millis(wait), &mut sensor.broker).unwrap();
    }
    sensor.broker.mood = Mood::Working;
    sensor.wait(31.0);
    sensor.step(ClientEvent::Failed(Fault::Transport));
    assert_eq!(sensor.client.next_timeout(), Some(Millis(250)));
}

#[test]
fn news_of_the_network_cuts_a_backoff_short_but_not_below_the_shortest() {
    for (waited, left) in [(0, 250), (100, 150), (250, 0), (900, 0)] {
        let mut sensor = with_broker(Mood::Down, 0);
        sensor.client.tick(Millis(250 + 500 + waited), &mut sensor.broker).unwrap();
        assert_eq!(sensor.client.next_timeout(), Some(Millis(1_000 - waited)));
        sensor.step(ClientEvent::NetworkUp);
        assert_eq!(sensor.client.next_timeout(), Some(Millis(left)));
    }
}

#[test]
fn the_backoff_stays_at_its_limit_however_many_attempts_fail() {
    let mut sensor = with_broker(Mood::Down, 0);
    sensor.client.tick(Millis(31_750 + 100 * 30_000), &mut sensor.broker).unwrap();
    assert_eq!(sensor.client.next_timeout(), Some(Millis(30_000)));
}

#[test]
fn a_publish_puts_off_the_next_ping() {
    let mut sensor = online();
    sensor.wait(2.0);
    sensor.publish(1);
    sensor.wait(2.98);
    assert!(!sensor.broker.received.contains(&Packet::PingReq));
    sensor.wait(0.02);
    assert_eq!(sensor.broker.received.last(), Some(&Packet::PingReq));
    sensor.wait(60.0);
    assert!(sensor.broker.received[1..].iter().all(|packet| *packet == Packet::PingReq));
}

#[test]
fn a_second_ping_does_not_put_off_the_deadline_of_the_first() {
    let mut sensor = online();
    sensor.broker.mood = Mood::Silent;
    sensor.wait(7.98);
    assert!(sensor.client.is_in(ClientState::Online));
    sensor.wait(0.02);
    assert_eq!(sensor.client.fault(), Some(&Fault::Timeout));
}

#[test]
fn a_resend_keeps_its_identifier_and_its_place() {
    let mut sensor = online();
    sensor.broker.mood = Mood::Down;
    assert_eq!(sensor.publish(7), Outcome::Transitioned);
    assert_eq!(sensor.publish(8), Outcome::Deferred);
    sensor.broker.mood = Mood::Working;
    sensor.wait(1.0);
    let expected = [
        Packet::Connect { keep_alive: 4 },
        Packet::Publish { id: 1, dup: true, message: 7 },
        Packet::Publish { id: 2, dup: false, message: 8 },
    ];
    assert_eq!(sensor.broker.received, expected);
}

#[test]
fn a_broker_that_answers_pings_and_not_a_publish_gets_it_again() {
    let mut sensor = online();
    sensor.broker.mood = Mood::Silent;
    sensor.publish(7);
    sensor.broker.mood = Mood::Working;
    sensor.wait(10.0);
    assert_eq!(sensor.client.fault(), Some(&Fault::Timeout));
    sensor.wait(1.0);
    assert_eq!(sensor.broker.acknowledged, [7]);
}

#[test]
fn identifiers_skip_zero_and_only_the_right_one_acknowledges() {
    let mut sensor = online();
    sensor.broker.mood = Mood::Silent;
    for id in (1..=u16::MAX).chain([1]) {
        sensor.client.step(ClientEvent::Publish(0), &mut sensor.broker).unwrap();
        assert_eq!(sensor.step(ClientEvent::PubAck(id - 1)), Outcome::Ignored);
        sensor.client.step(ClientEvent::PubAck(id), &mut sensor.broker).unwrap();
        assert!(sensor.client.is_in(ClientState::Empty));
    }
}

#[test]
fn a_full_store_refuses_the_newest_message() {
    let mut sensor = with_broker(Mood::Working, 0);
    for reading in 0..16 {
        assert_eq!(sensor.publish(reading), Outcome::Deferred);
    }
    assert_eq!(sensor.publish(16), Outcome::Overrun);
    sensor.wait(1.0);
    assert_eq!(sensor.broker.acknowledged, Vec::from_iter(0..16));
}

#[test]
fn only_a_lasting_refusal_ends_the_client() {
    for (code, fault) in [(3, Fault::Unavailable), (6, Fault::Protocol)] {
        let mut sensor = with_broker(Mood::Working, code);
        sensor.wait(0.04);
        assert_eq!(sensor.client.fault(), Some(&fault));
    }
    for code in [1, 2, 4, 5] {
        let mut sensor = with_broker(Mood::Working, code);
        sensor.wait(0.04);
        assert_eq!((sensor.client.code(), sensor.broker.is_open), (Some(&code), false));
    }
}

#[test]
fn a_disconnect_that_fails_still_finishes() {
    let mut sensor = online();
    sensor.broker.mood = Mood::Down;
    sensor.step(ClientEvent::Finish);
    assert_eq!((sensor.client.state(), sensor.broker.is_open), (ClientState::Finished, false));
}

#[test]
fn through_random_faults_each_message_is_acknowledged_once_and_in_order() {
    let mut coverage = Coverage::new();
    for seed in 0..20 {
        let mut dice = Dice(seed);
        let mut sensor = Sensor::new(Broker::default(), Some(&mut coverage));
        let mut taken = Vec::new();
        for reading in 0..200 {
            match dice.below(16) {
                0 => sensor.broker.mood = Mood::Down,
                1 => sensor.broker.mood = Mood::Silent,
                2..=4 => sensor.broker.mood = Mood::Working,
                5 => sensor.broker.verdict = if dice.one_in(4) { 3 } else { 0 },
                6 => _ = sensor.step(ClientEvent::Failed(Fault::Transport)),
                7 => _ = sensor.step(ClientEvent::ConnAck(200)),
                8 => _ = sensor.step(ClientEvent::NetworkUp),
                _ if sensor.publish(reading) != Outcome::Overrun => taken.push(reading),
                _ => {}
            }
            let pause = if dice.one_in(10) { 9.0 } else { dice.between(0.0, 0.1) };
            sensor.wait(pause);
        }
        (sensor.broker.mood, sensor.broker.verdict) = (Mood::Working, 0);
        sensor.wait(60.0);
        sensor.step(ClientEvent::Finish);
        assert_eq!(sensor.client.state(), ClientState::Finished);
        assert_eq!(sensor.broker.acknowledged, taken, "seed {seed}");

        let published = sensor.broker.received.iter().filter_map(|packet| match packet {
            Packet::Publish { message, .. } => Some(*message),
            _ => None,
        });
        let mut published: Vec<_> = published.collect();
        published.dedup();
        assert_eq!(published, taken, "seed {seed}");
    }
    let mut broker = Broker::default();
    broker.verdict = 5;
    Sensor::new(broker, Some(&mut coverage)).wait(0.04);
    coverage.assert_complete();
}
