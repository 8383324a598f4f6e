//! What a machine with `catch` rules or sub-machines keeps during a call, to go on after an error.

use super::{Configuration, is_among};
use crate::chart::{Chart, RuleId, StateId};
use crate::hash::insert_sorted;
use crate::program::{Op, Program, Turn};

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Marks {
    /// The active states that are not open, in order.
    pub closed: Vec<StateId>,
    /// The active hosts whose sub-machine is not open, in order.
    pub closed_sub_machines: Vec<StateId>,
    /// In order.
    pub cancelled: Vec<RuleId>,
    /// The state whose code has failed, until a `catch` takes the error.
    pub failed: Option<StateId>,
    /// The turn in which the work has failed, until the work goes on after it.
    pub worked_up_to: Option<Turn>,
}

impl Configuration {
    pub(super) fn marks(&mut self) -> &mut Marks {
        self.marks.get_or_insert_default()
    }

    /// Carries out an operation that only changes the marks.
    pub(super) fn mark(&mut self, chart: &Chart, program: &Program, op: &Op) {
        let Marks { closed, closed_sub_machines, cancelled, .. } =
            &mut **self.marks.get_or_insert_default();
        match *op {
            Op::Open(state) => closed.retain(|&other| other != state),
            Op::Close(state) => _ = insert_sorted(closed, state),
            Op::Cancel(rule) => _ = insert_sorted(cancelled, rule),
            Op::Uncancel(rule) => cancelled.retain(|&other| other != rule),
            Op::Renew(domain) => {
                let is_new = |state| state != domain && chart.contains(domain, state);
                let marked = program.marks.as_ref().map_or(&[][..], |it| &it.states);
                cancelled.retain(|&rule| !is_new(chart[rule].source));
                closed.retain(|&state| !is_new(state));
                closed_sub_machines.retain(|&host| !is_new(host));
                for &state in self.active.iter().filter(|&&state| is_new(state)) {
                    if is_among(marked, state) {
                        insert_sorted(closed, state);
                    }
                    if chart[state].sub_machine.is_some() {
                        insert_sorted(closed_sub_machines, state);
                    }
                }
                self.forget_sub_machines(is_new);
            }
            Op::SpendCancelled => {
                self.timers.retain(|timer| !cancelled.contains(timer));
                cancelled.retain(|&rule| chart[rule].timer().is_none());
            }
            _ => {}
        }
    }

    /// Equal configurations must be stored alike.
    pub(super) fn tidy_marks(&mut self) {
        self.marks.take_if(|marks| **marks == Marks::default());
    }

    pub fn is_open(&self, state: StateId) -> bool {
        self.marks.as_ref().is_none_or(|marks| !is_among(&marks.closed, state))
    }

    /// It is so from the start of its entries to the start of its exits.
    pub fn is_sub_machine_open(&self, host: StateId) -> bool {
        self.marks.as_ref().is_none_or(|marks| !is_among(&marks.closed_sub_machines, host))
    }

    pub fn is_cancelled(&self, rule: RuleId) -> bool {
        matches!(&self.marks, Some(marks) if marks.cancelled.contains(&rule))
    }

    /// The state from which `catch` rules are to be asked, if an error is waiting.
    pub fn failed(&self) -> Option<StateId> {
        self.marks.as_ref()?.failed
    }

    /// Whether the `tick` blocks are to go on, before the machine settles.
    pub fn is_working(&self) -> bool {
        self.marks.as_ref().is_some_and(|marks| marks.worked_up_to.is_some())
    }

    pub fn has_marks(&self) -> bool {
        self.marks.is_some()
    }

    /// Ends a call, or its opening. Every state then counts as open, and no rule as cancelled.
    pub fn clear_marks(&mut self) {
        self.marks = None;
    }
}
