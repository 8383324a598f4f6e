//! A thermometer reports over a bad network.

use super::machine::{ClientEvent, ClientState, Fault};
use super::world::{Broker, Mood, Sensor};
use crate::shared::timeline::{Guest, Timeline};

pub fn tell(guest: Guest<'_, ClientState>) -> Timeline {
    let broker = Broker::default();
    let timeline = broker.timeline.clone();

    timeline.chapter("A reading comes before the connection is up, and waits for it.");
    let mut sensor = Sensor::new(broker, guest);
    sensor.publish(18);
    sensor.wait(1.0);

    timeline.chapter("With nothing to say, the client pings.");
    sensor.wait(3.0);

    timeline.chapter("The broker goes down. The error is caught, and each wait is twice the last.");
    sensor.broker.mood = Mood::Down;
    sensor.publish(19);
    sensor.publish(20);
    sensor.wait(1.0);

    timeline.chapter("It comes back. The reading that was in flight goes again, and goes first.");
    sensor.broker.mood = Mood::Working;
    sensor.step(ClientEvent::NetworkUp);
    sensor.wait(1.0);

    timeline.chapter("The network goes silent. Only the missing answer to a ping shows it.");
    sensor.broker.mood = Mood::Silent;
    sensor.publish(21);
    sensor.wait(8.1);
    sensor.broker.mood = Mood::Working;
    sensor.wait(0.9);

    timeline.chapter("The broker hangs up. Told to finish, the client first delivers what it has.");
    sensor.step(ClientEvent::Failed(Fault::Transport));
    sensor.publish(22);
    sensor.step(ClientEvent::Finish);
    sensor.wait(1.0);
    timeline
}
