//! The machine's time: what is left on its timers, and how long its states have lasted.

use std::collections::BTreeMap;

use crate::chart::{RuleId, StateId};

#[derive(Clone, Default)]
pub struct Clock {
    /// The time left on each timer. Only those in the configuration are running.
    pub left: BTreeMap<RuleId, u64>,
    pub elapsed: BTreeMap<StateId, u64>,
    pub prepared: Prepared,
}

/// What waits for the next commit.
#[derive(Clone, Default)]
pub struct Prepared {
    pub states: Vec<StateId>,
    pub timers: BTreeMap<RuleId, u64>,
    /// The states whose `elapsed!` starts anew.
    pub resets: Vec<StateId>,
}

impl Clock {
    pub fn commit(&mut self) {
        let Prepared { timers, resets, .. } = std::mem::take(&mut self.prepared);
        self.left.extend(timers);
        self.elapsed.extend(resets.into_iter().map(|state| (state, 0)));
    }

    pub fn cancel(&mut self) {
        self.prepared = Prepared::default();
    }
}
