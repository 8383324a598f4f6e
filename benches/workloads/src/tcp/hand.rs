//! By hand.

use super::action::*;
use super::{Event, RETRIES, Tcp};
use crate::workload::{Call, Contender, Trace, expires};

#[derive(Clone, Copy, PartialEq)]
pub enum State {
    Closed,
    Listening,
    SynSent,
    SynReceived,
    Established,
    FinWait1,
    FinWait2,
    Closing,
    CloseWait,
    LastAck,
    TimeWait,
}

pub struct Machine {
    pub state: State,
    tries: u8,
    /// For retransmission, and then for TIME-WAIT. Zero if it is stopped.
    timer: u32,
}

impl Machine {
    const CLOSED: Self = Self { state: State::Closed, tries: 0, timer: 0 };

    #[inline]
    fn step(&mut self, event: Event, wire: &mut Trace) {
        use {Event::*, State::*};
        if let Data(size) = event {
            if let Established | FinWait1 | FinWait2 = self.state {
                wire.act(DELIVER, size as u32);
            }
            return;
        }
        match (event, self.state) {
            (Send(size), Established) => {
                wire.act(SEND, size as u32);
                if self.timer == 0 {
                    self.timer = 1000;
                }
            }
            (Ack, Established | SynReceived) => *self = Self { state: Established, ..Self::CLOSED },
            (Listen, Closed) => self.state = Listening,
            (Connect, Closed) => self.send(SYN, SynSent, 1000, wire),
            (Syn, Listening) => self.send(SYN_ACK, SynReceived, 1000, wire),
            (Syn, SynSent) => self.send(SYN_ACK, SynReceived, self.timer, wire),
            (SynAck, SynSent) => {
                self.tries = 0;
                self.send(ACK, Established, 0, wire);
            }
            (Close, Listening) => self.state = Closed,
            (Close, Established) => self.send(FIN, FinWait1, 1000, wire),
            (Close, CloseWait) => self.send(FIN, LastAck, 1000, wire),
            (Fin, Established) => self.send(ACK, CloseWait, self.timer, wire),
            (Fin, FinWait1) => self.send(ACK, Closing, self.timer, wire),
            (Fin, FinWait2 | TimeWait) => self.send(ACK, TimeWait, 60_000, wire),
            (Ack, FinWait1) => (self.state, self.timer) = (FinWait2, 0),
            (Ack, Closing) => (self.state, self.timer) = (TimeWait, 60_000),
            (Rst, Closed | Listening) => {}
            (Rst, _) | (Close, SynSent) | (Ack, LastAck) => self.release(wire),
            _ => {}
        }
    }

    #[inline]
    fn tick(&mut self, mut dt: u32, wire: &mut Trace) {
        if dt < self.timer {
            return self.timer -= dt;
        }
        while self.timer != 0 && expires(&mut self.timer, &mut dt) {
            if self.state == State::TimeWait || self.tries == RETRIES {
                return self.release(wire);
            }
            self.tries += 1;
            self.timer = 1000 << self.tries;
            wire.act(RESEND, 0);
        }
    }

    #[inline(always)]
    fn send(&mut self, segment: u8, state: State, timer: u32, wire: &mut Trace) {
        wire.act(segment, 0);
        (self.state, self.timer) = (state, timer);
    }

    fn release(&mut self, wire: &mut Trace) {
        wire.act(RELEASE, 0);
        *self = Self::CLOSED;
    }
}

impl Contender<Tcp> for Machine {
    fn begin(_: &mut Trace) -> Self {
        Self::CLOSED
    }

    #[inline(always)]
    fn feed(&mut self, call: Call<Event>, world: &mut Trace) {
        match call {
            Call::Step(event) => self.step(event, world),
            Call::Tick(dt) => self.tick(dt, world),
        }
    }
}
