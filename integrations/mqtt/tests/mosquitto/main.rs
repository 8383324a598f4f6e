//! The client against a real broker, which each test starts for itself.
#![cfg(target_os = "linux")]

mod broker;

use std::num::NonZeroU16;
use std::ops::Range;
use std::time::Duration;

use mqtt_client::{Config, Message, Refused};
use tokio::sync::mpsc::{self, Sender, UnboundedReceiver};
use tokio::task::JoinHandle;
use tokio::time::{sleep, timeout};

use broker::{Broker, TOPIC};

const FORGETFUL: &str = "allow_anonymous true";
const SAVES_ON_EXIT: &str = "allow_anonymous true\npersistence true";
const SAVES_EACH_CHANGE: &str =
    "allow_anonymous true\npersistence true\nautosave_on_changes true\nautosave_interval 1";

struct Sensor {
    messages: Sender<Message>,
    acknowledged: UnboundedReceiver<Message>,
    task: JoinHandle<Result<(), Refused>>,
}

impl Sensor {
    fn start(broker: &Broker, keep_alive_seconds: u16) -> Self {
        let config = Config {
            broker: broker.address,
            client_id: "sensor".to_owned(),
            keep_alive_seconds: NonZeroU16::new(keep_alive_seconds).unwrap(),
        };
        let (messages, inbox) = mpsc::channel(500);
        let (outbox, acknowledged) = mpsc::unbounded_channel();
        Self { messages, acknowledged, task: tokio::spawn(mqtt_client::run(config, inbox, outbox)) }
    }

    async fn publish(&self, numbers: Range<u32>) {
        for payload in payloads(numbers) {
            self.messages.send(Message::new(TOPIC, payload).unwrap()).await.unwrap();
        }
    }

    async fn expect_acknowledged(&mut self, numbers: Range<u32>) {
        for payload in payloads(numbers) {
            assert_eq!(self.acknowledged.recv().await.unwrap().payload(), &payload);
        }
    }

    async fn finish(mut self) -> Result<(), Refused> {
        drop(self.messages);
        let result = self.task.await.unwrap();
        assert_eq!(self.acknowledged.recv().await, None);
        result
    }
}

fn payloads(numbers: Range<u32>) -> Vec<String> {
    numbers.map(|number| number.to_string()).collect()
}

async fn in_time<T>(test: impl Future<Output = T>) -> T {
    timeout(Duration::from_secs(60), test).await.expect("the test is stuck")
}

/// Kills the broker with message 10 in flight, and returns what it has in the end.
async fn kill_and_restart(settings: &str) -> Vec<String> {
    let mut broker = Broker::start(settings).await;
    broker.keep_messages().await;
    let mut sensor = Sensor::start(&broker, 60);
    sensor.publish(0..10).await;
    sensor.expect_acknowledged(0..10).await;
    broker.wait_until_saved().await;

    // Frozen, the broker takes the next message into its socket and never answers.
    broker.signal("STOP");
    sensor.publish(10..15).await;
    sleep(Duration::from_millis(100)).await;
    broker.end("KILL");

    // More than the chart can defer, and long enough for a reconnect to fail.
    sensor.publish(15..40).await;
    sleep(Duration::from_millis(400)).await;
    assert!(sensor.acknowledged.is_empty());

    broker.restart().await;
    sensor.expect_acknowledged(10..40).await;
    assert_eq!(sensor.finish().await, Ok(()));

    let kept = broker.kept().await;
    let log = broker.log();
    assert!(log.contains("Received PUBLISH from sensor (d1, q1, r0, m11,"), "{log}");
    assert_eq!(log.matches("Received PUBLISH from sensor (d0, q1").count(), 29, "{log}");
    assert!(log.contains("Received DISCONNECT from sensor"), "{log}");
    kept
}

#[tokio::test]
async fn no_message_is_lost_when_the_broker_is_killed() {
    assert_eq!(in_time(kill_and_restart(SAVES_EACH_CHANGE)).await, payloads(0..40));
}

/// The control: what the witness gets has come through the broker's disk.
#[tokio::test]
async fn a_broker_that_saves_nothing_is_seen_to_lose_messages() {
    assert_eq!(in_time(kill_and_restart(FORGETFUL)).await, payloads(0..0));
}

#[tokio::test]
async fn no_message_is_lost_when_the_broker_restarts_in_mid_stream() {
    in_time(async {
        let mut broker = Broker::start(SAVES_ON_EXIT).await;
        broker.keep_messages().await;
        let mut sensor = Sensor::start(&broker, 60);
        sensor.publish(0..400).await;
        for hundred in 0..3 {
            sensor.expect_acknowledged(hundred * 100..hundred * 100 + 100).await;
            broker.end("TERM");
            broker.restart().await;
        }
        sensor.expect_acknowledged(300..400).await;
        assert_eq!(sensor.finish().await, Ok(()));

        // QoS 1 may repeat the message that was in flight.
        let mut kept = broker.kept().await;
        assert!(kept.len() <= 403, "{kept:?}");
        kept.dedup();
        assert_eq!(kept, payloads(0..400));
    })
    .await;
}

#[tokio::test]
async fn an_idle_client_pings() {
    in_time(async {
        let broker = Broker::start(FORGETFUL).await;
        let sensor = Sensor::start(&broker, 1);
        while broker.log().matches("Sending PINGRESP to sensor").count() < 2 {
            sleep(Duration::from_millis(50)).await;
        }
        assert!(broker.log().contains("as sensor (p2, c0, k1)"), "{}", broker.log());
        assert_eq!(sensor.finish().await, Ok(()));
    })
    .await;
}

#[tokio::test]
async fn a_message_larger_than_the_sockets_buffer_arrives() {
    in_time(async {
        let broker = Broker::start(FORGETFUL).await;
        let mut sensor = Sensor::start(&broker, 60);
        let message = Message::new(TOPIC, vec![7; 20_000_000]).unwrap();
        sensor.messages.send(message).await.unwrap();
        assert!(sensor.acknowledged.recv().await.is_some());
        assert!(broker.log().contains("(20000000 bytes)"), "{}", broker.log());
    })
    .await;
}

#[tokio::test]
async fn a_refusal_ends_the_client() {
    in_time(async {
        let broker = Broker::start("allow_anonymous false").await;
        let sensor = Sensor::start(&broker, 60);
        sensor.publish(0..1).await;
        assert_eq!(sensor.finish().await, Err(Refused(5)));
    })
    .await;
}

#[test]
fn a_topic_that_a_broker_would_hang_up_on_makes_no_message() {
    for topic in ["", "a/#", "+/b", "a\0", "\u{ffff}", &"a".repeat(65_536)] {
        assert_eq!(Message::new(topic, "1"), None);
    }
    assert!(Message::new("küche/°C", "").is_some());
}
