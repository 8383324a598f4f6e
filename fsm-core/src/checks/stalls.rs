//! Keeps a lint from denying what can happen when the event loop wakes late.
//!
//! Overdue timers then fire in their order, but the timers that they start run from the present.

use std::cell::OnceCell;

use super::liveness::{Answer, Liveness};
use super::model::{Logic, Model, Trust};
use super::report::Reporter;
use super::search::Explorer;
use crate::chart::Chart;
use crate::diagnostic::{Diagnostic, Diagnostics, Severity, Subject};
use crate::lint::Lint;
use crate::plan::Plan;
use crate::program::Program;

pub struct Stalls<'a> {
    chart: &'a Chart,
    plan: &'a Plan,
    program: &'a Program,
    /// What can happen if there are stalls, by the trust that a denial may rest on.
    liveness: [OnceCell<Liveness>; 2],
}

impl<'a> Stalls<'a> {
    pub fn new(chart: &'a Chart, plan: &'a Plan, program: &'a Program) -> Self {
        Self { chart, plan, program, liveness: Default::default() }
    }

    pub fn weigh_finding(&self, finding: &mut Diagnostic) {
        if finding.severity != Severity::Error || !has_several_timers(self.chart) {
            return;
        }
        let trust = if finding.bindings.is_empty() { Trust::Nothing } else { Trust::Bindings };
        let stalled = || self.liveness[trust as usize].get_or_init(|| self.search(trust));
        let answer = match (finding.lint, finding.subject) {
            (Some(Lint::DeadRule), Some(Subject::Rule(rule))) => stalled().fires[rule.0],
            (Some(Lint::DeadEnd), Some(Subject::State(state))) => stalled().moves_on[state.0],
            (Some(Lint::UnreachableState), Some(Subject::State(state))) => {
                stalled().is_entered[state.0]
            }
            _ => return,
        };
        if answer != Answer::No {
            finding.severity = Severity::Warning;
            finding.notes.push(WHY.to_owned());
        }
    }

    fn search(&self, trust: Trust) -> Liveness {
        let mut logic = Logic::new();
        let mut model = Model::new(self.chart, self.plan, self.program, trust, &mut logic);
        model.has_stalls = true;
        let mut liveness = Liveness::by_structure(&model, &mut logic);
        let mut unreported = Diagnostics::default();
        let levels = Reporter::new(self.chart, &mut unreported);
        liveness.search(&mut Explorer::new(&model, logic), &levels);
        liveness
    }
}

const WHY: &str = "this rests on the order of timers, which a stall can change: when an `EventLoop` wakes late, the timers that an overdue one starts run from the present";

fn has_several_timers(chart: &Chart) -> bool {
    let mut timers = 0;
    for rule in &chart.rules {
        timers += usize::from(rule.timer().is_some());
    }
    timers > 1
}
