//! The operations by which a machine is entered and stopped as a whole, and made by `start_in`.

use super::Lowerer;
use crate::chart::StateId;
use crate::program::{Branch, Hosted, Op};

impl Lowerer<'_> {
    pub fn hosted(&mut self) -> Hosted {
        let root = StateId::ROOT;
        let mut hosted = Hosted::default();
        self.stop_timers_if_done(&mut hosted.stop);
        if self.can_fail {
            self.unless_open(root, Op::Run, &mut hosted.enter);
            self.unopened_entries(root, &mut hosted.enter);
            self.open_exits(root, &mut hosted.stop);
            self.if_open(root, &mut hosted.stop);
            hosted.stop.push(Op::ReturnKeptError);
        } else {
            self.entry(root, &mut hosted.enter, &|this, ops| this.entries_as_found(root, ops));
            self.exits_inside(root, &mut hosted.stop);
            self.exit(root, &mut hosted.stop);
        }
        hosted
    }

    /// The timers of a machine that is done never fire, so `remaining!` in its last exits finds them stopped.
    fn stop_timers_if_done(&self, ops: &mut Vec<Op>) {
        let timers = self.chart.timers.iter().filter(|timer| timer.state == StateId::ROOT);
        let body: Vec<_> = timers.map(|timer| Op::StopTimer(timer.rule)).collect();
        let branch = |state| Branch { state, body: body.clone() };
        let branches: Vec<_> = self.chart.endings().map(branch).collect();
        if !body.is_empty() && !branches.is_empty() {
            ops.push(Op::IfActive(branches));
        }
    }

    pub fn start_in(&mut self) -> Vec<Op> {
        let mut ops = Vec::new();
        if !self.chart.signature.has_start_in {
            return ops;
        }
        self.make(StateId::ROOT, &mut ops, &|this, ops| {
            let mut branches = Vec::new();
            for (state, interior) in &this.plan.starts {
                let mut body = Vec::new();
                this.make_inside(StateId::ROOT, interior, true, &mut body);
                branches.push(Branch { state: *state, body });
            }
            ops.push(Op::IfStartingIn(branches));
        });
        ops
    }
}
