//! Stalls a machine in a real `EventLoop`.

use std::future::pending;
use std::pin::pin;
use std::task::{Context, Poll, Waker};

use fsm_runtime::{Clock, EventLoop, Machine, Outcome, Sleep, Ticks, Wake};

use crate::runs::{Alarm, Probe, Returned};

/// Its first sleep lasts until `wakes_at`, and its second for ever.
struct Late {
    now: Ticks,
    wakes_at: Option<Ticks>,
}

impl Clock<Ticks> for Late {
    fn now(&self) -> Ticks {
        self.now
    }
}

impl Sleep<Ticks> for Late {
    async fn sleep(&mut self, _: Ticks) {
        match self.wakes_at.take() {
            Some(time) => self.now = time,
            None => pending().await,
        }
    }
}

/// Makes the ticks that the loop asks for when it wakes after `gap`, up to an overrun or an error.
pub fn wake<M>(machine: &mut M, gap: Ticks, probe: &mut Probe, alarm: &mut Alarm)
where
    M: Machine<Probe, Time = Ticks, Output: Returned>,
{
    let mut events = EventLoop::new(Late { now: Ticks(0), wakes_at: Some(gap) }, Ticks(1));
    while !(alarm.has_overrun || alarm.has_failed) {
        let wake = pin!(events.next(machine, async |_| pending::<Option<()>>().await))
            .poll(&mut Context::from_waker(Waker::noop()));
        let Poll::Ready(Some(Wake::Tick(dt))) = wake else { break };
        let outcome = machine.tick(dt, probe).outcome();
        alarm.has_overrun = outcome == Some(Outcome::Overrun);
        alarm.has_failed = outcome.is_none();
    }
}
