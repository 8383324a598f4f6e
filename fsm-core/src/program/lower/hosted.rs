//! The operations by which a machine is entered and stopped as a whole, and made by `start_in`.

use super::Lowerer;
use crate::chart::StateId;
use crate::program::{Branch, Hosted, Op};

impl Lowerer<'_> {
    pub fn hosted(&mut self) -> Hosted {
        let root = StateId::ROOT;
        let mut hosted = Hosted::default();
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
