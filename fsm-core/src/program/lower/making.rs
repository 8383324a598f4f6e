//! The operations that make the states being entered: their data, timers and `elapsed!`.

use super::Lowerer;
use crate::chart::{Delay, HistoryId, StateId};
use crate::plan::Interior;
use crate::program::{Branch, CodeId, Op, RoutineKind};

impl Lowerer<'_> {
    /// Makes `state`, whose arguments have been computed, and then what is `inside` it.
    pub fn make(
        &mut self,
        state: StateId,
        ops: &mut Vec<Op>,
        inside: &dyn Fn(&mut Self, &mut Vec<Op>),
    ) {
        let chart = self.chart;
        let mut body = Vec::new();
        if chart[state].is_timed {
            body.push(Op::ResetElapsed(state));
        }
        for &field in &chart[state].fields {
            if chart[field].initialiser.is_some() {
                body.push(Op::Run(CodeId::Let(field)));
            }
        }
        for &rule in &chart[state].rules {
            if let Some(timer) = chart[rule].timer() {
                let is_unset = matches!(timer.delay, Delay::Unset);
                body.push(if is_unset { Op::MakeStopped(rule) } else { Op::StartTimer(rule) });
            }
        }
        inside(self, &mut body);
        ops.push(Op::Make(state, body));
    }

    /// `is_default` says that the targets are not a rule's, whose arguments come before all else.
    pub fn make_inside(
        &mut self,
        state: StateId,
        interior: &Interior,
        is_default: bool,
        ops: &mut Vec<Op>,
    ) {
        let plan = self.plan;
        match *interior {
            Interior::Children(ref entries) => {
                for entry in entries {
                    if let (true, Some(target)) = (is_default, entry.target) {
                        for (field, _) in self.chart.arguments_of(target) {
                            ops.push(Op::Run(CodeId::DefaultArgument(target, field)));
                        }
                    }
                    self.make(entry.state, ops, &|this, ops| {
                        this.make_inside(entry.state, &entry.inside, is_default, ops);
                    });
                }
            }
            Interior::Default if self.chart[state].children.is_empty() => {}
            Interior::Default => self.call(RoutineKind::MakeDefault, state, ops, &|this, ops| {
                this.make_inside(state, plan.default_of(state), true, ops);
            }),
            Interior::History(history) => {
                self.call(RoutineKind::Restore(history), state, ops, &|this, ops| {
                    let mut if_empty = Vec::new();
                    this.make_inside(state, plan.history_default(history), true, &mut if_empty);
                    let mut otherwise = Vec::new();
                    this.make_remembered(history, state, &mut otherwise);
                    ops.push(Op::Restore { history, if_empty, otherwise });
                });
            }
        }
    }

    /// Makes the states inside `parent`, as a history that is not empty has them.
    fn make_remembered(&mut self, history: HistoryId, parent: StateId, ops: &mut Vec<Op>) {
        let chart = self.chart;
        let mut children = Vec::new();
        for &child in &chart[parent].children {
            let mut body = Vec::new();
            self.make(child, &mut body, &|this, ops| {
                if chart[history].deep {
                    this.make_remembered(history, child, ops);
                } else {
                    this.make_inside(child, &Interior::Default, true, ops);
                }
            });
            if chart[parent].is_parallel() {
                ops.append(&mut body);
            } else {
                children.push(Branch { state: child, body });
            }
        }
        if !children.is_empty() {
            ops.push(Op::IfRemembered { history, parent, children });
        }
    }
}
