//! The states of a TCP connection, from RFC 9293 section 3.3.2, with the retransmission timer of RFC 6298.

pub mod fsm;
pub mod hand;

use core::iter::repeat_with;

use self::hand::State;
use crate::workload::{Call, Contender, Dice, Trace, Workload};

/// The user's calls, and the segments that have passed the checks of their numbers.
#[derive(Clone, Copy)]
pub enum Event {
    Listen,
    Connect,
    Send(u16),
    Close,
    Syn,
    SynAck,
    Ack,
    Data(u16),
    Fin,
    Rst,
}

const RETRIES: u8 = 5;

mod action {
    pub const SYN: u8 = 1;
    pub const SYN_ACK: u8 = 2;
    pub const ACK: u8 = 3;
    pub const FIN: u8 = 4;
    pub const SEND: u8 = 5;
    pub const RESEND: u8 = 6;
    pub const DELIVER: u8 = 7;
    pub const RELEASE: u8 = 8;
}

pub struct Tcp;

impl Workload for Tcp {
    type World = Trace;
    type Input = Call<Event>;

    fn world(_: &mut Dice) -> Trace {
        Trace::default()
    }

    /// Connections of about fifty segments, with some stray ones and some silences.
    fn inputs(mut dice: Dice) -> impl Iterator<Item = Call<Event>> {
        use {Call::*, Event::*};
        let mut wire = Trace::default();
        let mut model = hand::Machine::begin(&mut wire);
        repeat_with(move || {
            let size = dice.below(1460) as u16;
            let call = match (model.state, dice.below(100)) {
                (_, 0) => Tick(dice.below(100_000)),
                (_, 1) => {
                    Step(dice.pick(&[Listen, Connect, Close, Syn, SynAck, Ack, Data(1), Fin, Rst]))
                }
                (_, 2..22) => Tick(dice.below(200)),
                (State::Closed, _) => Step(dice.pick(&[Listen, Connect])),
                (State::Listening, _) => Step(Syn),
                (State::SynSent, _) => Step(SynAck),
                (State::Established, 22) => Step(dice.pick(&[Close, Fin])),
                (State::Established, _) => {
                    Step(dice.pick(&[Data(size), Data(size), Send(size), Ack]))
                }
                (State::CloseWait, _) => Step(Close),
                (State::TimeWait, _) => Tick(dice.below(60_000)),
                _ => Step(dice.pick(&[Ack, Ack, Fin])),
            };
            model.feed(call, &mut wire);
            call
        })
    }

    fn checksum(wire: &Trace) -> u32 {
        wire.checksum()
    }
}
