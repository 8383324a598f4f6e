//! A broker in memory that misbehaves on request, and the loop that runs the client against it.

use std::collections::VecDeque;
use std::num::NonZeroU16;

use fsm_runtime::{Millis, Outcome};

use super::machine::{Client, ClientEvent, ClientState, Fault, Link, Packet};
use crate::shared::timeline::{Audience, Guest, Timeline};
use crate::shared::{FRAME, frames};

/// A message here is just a temperature.
pub type Reading = u32;

pub const KEEP_ALIVE_SECONDS: NonZeroU16 = NonZeroU16::new(4).unwrap();

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Mood {
    #[default]
    Working,
    /// Every call of the transport fails.
    Down,
    /// Packets vanish, and nothing reports it.
    Silent,
}

#[derive(Default)]
pub struct Broker {
    pub mood: Mood,
    /// The return code of its CONNACKs.
    pub verdict: u8,
    pub is_open: bool,
    pub received: Vec<Packet<Reading>>,
    pub acknowledged: Vec<Reading>,
    pub timeline: Timeline,
    /// These reach the client one a frame.
    answers: VecDeque<ClientEvent<Reading>>,
}

impl Broker {
    fn answer(&mut self, event: Option<ClientEvent<Reading>>) -> Result<(), Fault> {
        match self.mood {
            Mood::Working => self.answers.extend(event),
            Mood::Silent => {}
            Mood::Down => return Err(Fault::Transport),
        }
        Ok(())
    }
}

impl Link<Reading> for Broker {
    fn open(&mut self) -> Result<(), Fault> {
        assert!(!std::mem::replace(&mut self.is_open, true), "opened twice");
        self.answer(Some(ClientEvent::Opened))
    }

    fn send(&mut self, packet: Packet<&Reading>) -> Result<(), Fault> {
        assert!(self.is_open, "sent {packet:?} with no connection");
        let (packet, answer) = match packet {
            Packet::Connect { keep_alive } => {
                (Packet::Connect { keep_alive }, Some(ClientEvent::ConnAck(self.verdict)))
            }
            Packet::Publish { id, dup, message: &message } => {
                (Packet::Publish { id, dup, message }, Some(ClientEvent::PubAck(id)))
            }
            Packet::PingReq => (Packet::PingReq, Some(ClientEvent::PingResp)),
            Packet::Disconnect => (Packet::Disconnect, None),
        };
        match self.mood {
            Mood::Working => {
                self.timeline.note("broker", format_args!("gets {packet:?}"));
                self.received.push(packet);
            }
            Mood::Silent => self.timeline.note("network", format_args!("loses {packet:?}")),
            Mood::Down => self.timeline.note("network", format_args!("fails to send {packet:?}")),
        }
        self.answer(answer)
    }

    fn close(&mut self) {
        assert!(std::mem::take(&mut self.is_open), "closed twice");
        self.answers.clear();
    }

    fn acknowledged(&mut self, reading: &Reading) {
        self.timeline.note("sensor", format_args!("knows that {reading} has arrived"));
        self.acknowledged.push(*reading);
    }
}

pub struct Sensor<'a> {
    pub broker: Broker,
    pub client: Client<Reading>,
    audience: Audience<'a, ClientState>,
}

const ALL_CAUGHT: &str = "the chart catches every fault";

impl<'a> Sensor<'a> {
    pub fn new(mut broker: Broker, guest: Guest<'a, ClientState>) -> Self {
        let mut audience = broker.timeline.audience("client", guest);
        let client =
            Client::start_with(KEEP_ALIVE_SECONDS, &mut broker, &mut audience).expect(ALL_CAUGHT);
        Self { broker, client, audience }
    }

    pub fn step(&mut self, event: ClientEvent<Reading>) -> Outcome {
        self.client.step_with(event, &mut self.broker, &mut self.audience).expect(ALL_CAUGHT)
    }

    pub fn publish(&mut self, reading: Reading) -> Outcome {
        let outcome = self.step(ClientEvent::Publish(reading));
        if outcome == Outcome::Deferred {
            self.broker.timeline.note("client", format_args!("defers {reading}"));
        }
        outcome
    }

    pub fn wait(&mut self, seconds: f32) {
        for _ in frames(seconds) {
            self.broker.timeline.advance(FRAME);
            let dt = Millis(FRAME.as_millis() as u32);
            self.client.tick_with(dt, &mut self.broker, &mut self.audience).expect(ALL_CAUGHT);
            if let Some(answer) = self.broker.answers.pop_front() {
                self.step(answer);
            }
        }
    }
}
