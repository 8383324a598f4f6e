//! What a machine knows of its sub-machines: which are open, and which are done.

use super::{Configuration, is_among};
use crate::chart::{Chart, RuleId, StateId, SubMachineId};
use crate::hash::insert_sorted;
use crate::program::Program;

impl Configuration {
    pub fn is_sub_machine_done(&self, host: StateId) -> bool {
        self.ended.as_ref().is_some_and(|ended| is_among(ended, host))
    }

    /// It is so until its host is left.
    pub fn set_sub_machine_done(&mut self, host: StateId) {
        insert_sorted(self.ended.get_or_insert_default(), host);
    }

    /// Whether the sub-machine is to be asked to settle, and for its timers and its `when`s.
    pub fn is_running(&self, chart: &Chart, id: SubMachineId) -> bool {
        let host = chart[id].host;
        is_among(&self.active, host) && !self.is_done(chart) && !self.is_paused(chart, host)
    }

    /// Whether the rule is not asked. For a timer or a `use`, no time passes then either.
    pub fn is_rule_paused(&self, chart: &Chart, program: &Program, rule: RuleId) -> bool {
        program.rules[rule.0].paused_with.is_some_and(|state| self.is_paused(chart, state))
    }

    pub(super) fn forget_sub_machines(&mut self, is_left: impl Fn(StateId) -> bool) {
        self.ended.take_if(|ended| {
            ended.retain(|&host| !is_left(host));
            ended.is_empty()
        });
    }
}
