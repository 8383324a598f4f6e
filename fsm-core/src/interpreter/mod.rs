//! Runs a [program](crate::program) against something that answers for the user's code.
//!
//! A `Position` says which task comes next in a call, a `Picker` which rules that task picks, and
//! the `Interpreter` fires them. The checks answer "either way" and follow every branch. A `Run`,
//! behind the feature `inspect`, answers concretely and gives one ordered trace.

mod fire;
mod hosts;
mod pick;
mod position;
mod recovery;
#[cfg(feature = "inspect")]
mod retake;
#[cfg(feature = "inspect")]
mod run;
mod whole;

pub(crate) use self::fire::{Effects, Interpreter};
pub(crate) use self::pick::{Budget, Choice, Draw, Exhausted, Guards, Picker, Picks};
pub(crate) use self::position::{Next, Position};
#[cfg(feature = "inspect")]
pub use self::retake::{Retake, Retaken};
#[cfg(feature = "inspect")]
pub use self::run::{Handle, Notice, Outcome, Overrun, Part, Run, UserCode, View};
use crate::chart::{Chart, RuleId, StateId};
use crate::program::Branch;

/// The user's code has returned an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Failed;

/// What a machine holds between two steps, but for its data and the time left on its timers.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct Configuration {
    /// In written order, the machine first.
    pub active: Vec<StateId>,
    /// The timers that are set, paused or not, in the order of `Program::timers`.
    pub timers: Vec<RuleId>,
    /// By history, a position in `Interpreter::memories`.
    pub memory: Vec<usize>,
    /// The hosts whose sub-machine is done, in order. `None` if there are none, which is quicker to copy.
    ended: Option<Vec<StateId>>,
    /// `None` unless an error has left a mark in this call.
    marks: Option<Box<recovery::Marks>>,
}

impl Configuration {
    pub fn is_done(&self, chart: &Chart) -> bool {
        chart[self.active[1]].is_final()
    }

    pub fn has_finished(&self, chart: &Chart, state: StateId) -> bool {
        if chart[state].is_parallel() {
            return chart[state].children.iter().all(|&region| self.has_finished(chart, region));
        }
        if chart[state].sub_machine.is_some() {
            return self.is_sub_machine_done(state) && self.is_sub_machine_open(state);
        }
        let child = self.active.get(count_before(&self.active, state.0 + 1));
        child.is_some_and(|&child| {
            chart[child].parent == Some(state) && chart[child].is_final() && self.is_open(child)
        })
    }

    pub fn is_paused(&self, chart: &Chart, state: StateId) -> bool {
        chart.is_paused(state, &|state| is_among(&self.active, state))
    }

    pub fn start_timer(&mut self, timer: RuleId) {
        crate::hash::insert_sorted(&mut self.timers, timer);
    }

    pub fn stop_timer(&mut self, timer: RuleId) {
        self.timers.retain(|&running| running != timer);
    }
}

/// A binary search, written out because it is the checks' innermost loop and runs unoptimised.
fn count_before(sorted: &[StateId], state: usize) -> usize {
    let mut low = 0;
    let mut high = sorted.len();
    while low < high {
        let middle = (low + high) / 2;
        if sorted[middle].0 < state { low = middle + 1 } else { high = middle }
    }
    low
}

pub(crate) fn is_among(sorted: &[StateId], state: StateId) -> bool {
    let at = count_before(sorted, state.0);
    at < sorted.len() && sorted[at].0 == state.0
}

/// The body of the first branch whose state is among `sorted`, or nothing.
fn branch_among<'b, T>(branches: &'b [Branch<T>], sorted: &[StateId]) -> &'b [T] {
    let mut low = 0;
    let mut at = 0;
    while low < branches.len() {
        at += count_before(&sorted[at..], branches[low].state.0);
        let Some(state) = sorted.get(at) else { break };
        let mut high = branches.len();
        while low < high {
            let middle = (low + high) / 2;
            match branches[middle].state.0 {
                own if own == state.0 => return &branches[middle].body,
                own if own < state.0 => low = middle + 1,
                _ => high = middle,
            }
        }
    }
    &[]
}
