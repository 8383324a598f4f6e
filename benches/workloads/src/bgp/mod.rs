//! The BGP-4 peer machine of RFC 4271 section 8, with its mandatory events and timers.

pub mod fsm;
pub mod hand;

use core::iter::repeat_with;

use self::hand::State;
use crate::workload::{Call, Contender, Dice, Trace, Workload};

#[derive(Clone, Copy)]
pub enum Event {
    Start,
    Stop,
    Connected,
    Disconnected,
    Open { hold_secs: u16 },
    Keepalive,
    Update(u32),
    Notification,
    Malformed(u8),
}

// Actions.
pub const DIAL: u8 = 1;
pub const HANG_UP: u8 = 2;
pub const SEND_OPEN: u8 = 3;
pub const SEND_KEEPALIVE: u8 = 4;
pub const NOTIFY: u8 = 5;
pub const ADVERTISE: u8 = 6;
pub const LEARN: u8 = 7;
pub const FORGET: u8 = 8;

// The error codes of a NOTIFICATION.
pub const OPEN_ERROR: u32 = 2;
pub const HOLD_EXPIRED: u32 = 4;
pub const FSM_ERROR: u32 = 5;
pub const CEASE: u32 = 6;

/// The agreed hold time in milliseconds. Zero turns the hold and keepalive timers off.
pub fn negotiate(hold_secs: u16) -> u32 {
    u32::from(hold_secs.min(90)) * 1000
}

pub struct Bgp;

impl Workload for Bgp {
    type World = Trace;
    type Input = Call<Event>;

    fn world(_: &mut Dice) -> Trace {
        Trace::default()
    }

    /// A peer that mostly sends UPDATEs, and now and then falls silent or does something wrong.
    fn inputs(mut dice: Dice) -> impl Iterator<Item = Call<Event>> {
        use {Call::*, Event::*};
        let mut io = Trace::default();
        let mut model = hand::Machine::begin(&mut io);
        repeat_with(move || {
            let open = Open { hold_secs: dice.pick(&[0, 2, 9, 30, 90, 90, 180, 180]) };
            let odd =
                [Start, Stop, Connected, Disconnected, open, Update(0), Notification, Malformed(3)];
            let call = match (model.state, dice.below(1000)) {
                (State::Established, 0..850) => Step(Update(dice.below(1 << 24))),
                (State::Established, 850..880) => Step(Keepalive),
                (State::Established, 880..997) => Tick(dice.below(1000)),
                (State::Idle, 0..800) => Step(Start),
                (State::Connect | State::Active, 0..800) => Step(Connected),
                (State::OpenSent, 0..800) => Step(open),
                (State::OpenConfirm, 0..800) => Step(Keepalive),
                (_, roll) if roll % 2 == 0 => Tick(dice.below(300_000)),
                _ => Step(dice.pick(&odd)),
            };
            model.feed(call, &mut io);
            call
        })
    }

    fn checksum(io: &Trace) -> u32 {
        io.checksum()
    }
}
