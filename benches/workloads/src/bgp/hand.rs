//! By hand.

use super::*;
use crate::workload::expires;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum State {
    Idle,
    Connect,
    Active,
    OpenSent,
    OpenConfirm,
    Established,
}

pub struct Machine {
    pub state: State,
    hold: u32,
    /// The ConnectRetry timer until there is a connection, and then the hold timer.
    timer: u32,
    keepalive: u32,
}

impl Machine {
    const NEW: Self = Self { state: State::Idle, hold: 0, timer: 0, keepalive: 0 };

    #[inline]
    fn step(&mut self, event: Event, io: &mut Trace) {
        use {Event::*, State::*};
        match (self.state, event) {
            (Established, Update(prefix)) => {
                io.act(LEARN, prefix);
                self.timer = self.hold;
            }
            (Established, Keepalive) => self.timer = self.hold,
            (Idle, Start) => self.dial(io),
            (Idle, _) | (_, Start) => {}
            (Connect | Active, Connected) => {
                io.act(SEND_OPEN, 0);
                (self.state, self.timer) = (OpenSent, 240_000);
            }
            (Connect | Active, _) => self.state = Idle,
            (OpenSent, Disconnected) => {
                io.act(HANG_UP, 0);
                (self.state, self.timer) = (Active, 120_000);
            }
            (OpenSent, Open { hold_secs: 1 | 2 }) => self.close(Some(OPEN_ERROR), io),
            (OpenSent, Open { hold_secs }) => {
                io.act(SEND_KEEPALIVE, 0);
                let hold = negotiate(hold_secs);
                *self = Self { state: OpenConfirm, hold, timer: hold, keepalive: hold / 3 };
            }
            (OpenConfirm, Keepalive) => {
                io.act(ADVERTISE, 0);
                (self.state, self.timer) = (Established, self.hold);
            }
            (_, Connected) => {}
            (_, Disconnected | Notification) => self.close(None, io),
            (_, Stop) => self.close(Some(CEASE), io),
            (_, Malformed(code)) => self.close(Some(code.into()), io),
            _ => self.close(Some(FSM_ERROR), io),
        }
    }

    #[inline]
    fn tick(&mut self, mut dt: u32, io: &mut Trace) {
        match self.state {
            State::Established if dt < self.timer && dt < self.keepalive => {
                self.timer -= dt;
                self.keepalive -= dt;
            }
            State::Idle => {}
            State::Connect | State::Active => {
                while expires(&mut self.timer, &mut dt) {
                    self.dial(io);
                }
            }
            State::OpenConfirm | State::Established if self.hold == 0 => {}
            state => {
                let mut alive = dt.min(self.timer);
                while state != State::OpenSent && expires(&mut self.keepalive, &mut alive) {
                    io.act(SEND_KEEPALIVE, 0);
                    self.keepalive = self.hold / 3;
                }
                if expires(&mut self.timer, &mut dt) {
                    self.close(Some(HOLD_EXPIRED), io);
                }
            }
        }
    }

    fn dial(&mut self, io: &mut Trace) {
        io.act(DIAL, 0);
        (self.state, self.timer) = (State::Connect, 120_000);
    }

    fn close(&mut self, error: Option<u32>, io: &mut Trace) {
        if self.state == State::Established {
            io.act(FORGET, 0);
        }
        io.act(HANG_UP, 0);
        if let Some(code) = error {
            io.act(NOTIFY, code);
        }
        self.state = State::Idle;
    }
}

impl Contender<Bgp> for Machine {
    fn begin(_: &mut Trace) -> Self {
        Self::NEW
    }

    #[inline(always)]
    fn feed(&mut self, call: Call<Event>, world: &mut Trace) {
        match call {
            Call::Step(event) => self.step(event, world),
            Call::Tick(dt) => self.tick(dt, world),
        }
    }
}
