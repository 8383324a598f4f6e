//! Tells when an error may have left a stored event or an `always` ready, with no call to come.
//!
//! The event loop doesn't see what a call returns, so it asks for one more tick wherever that may be so.

use crate::__private::Backlog;
use crate::Statechart;

#[derive(Debug, Default)]
pub struct Unsettled {
    /// The backlog before the last call; `None` until the first.
    before: Option<Backlog>,
    last: Recheck,
    /// No call has followed `last`, which stands if the loop's future is dropped.
    is_asleep: bool,
}

/// When the machine should have another tick, only to settle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Recheck {
    #[default]
    No,
    Now,
    /// In a period, so that rules that keep failing can't make the loop spin.
    Soon,
}

impl Unsettled {
    pub fn recheck<M: Statechart>(&mut self, machine: &M) -> Recheck {
        if !M::__CAN_FAIL {
            return Recheck::No;
        }
        if self.is_asleep {
            return self.last;
        }
        let now = machine.__backlog();
        let has_changed = self.before.replace(now).is_some_and(|before| before != now);
        let will_tick = machine.is_polling() || machine.next_timeout() == Some(M::Time::default());
        self.last = match self.last {
            _ if will_tick || now == Backlog::default() => Recheck::No,
            Recheck::No if has_changed || now.events > 0 => Recheck::Now,
            Recheck::Now if has_changed => Recheck::Soon,
            _ => Recheck::No,
        };
        self.is_asleep = self.last != Recheck::Now;
        self.last
    }

    /// Notes that a sleep has ended. The call that follows may fire a timer or take an event, so it
    /// is owed a recheck like any other.
    pub fn wake(&mut self) {
        self.is_asleep = false;
        self.last = Recheck::No;
    }
}
