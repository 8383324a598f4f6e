//! Keeps a lint from denying what can happen when the event loop wakes late, after a call has
//! returned an error, after `start_in`, or in a sub-machine.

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

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mishap {
    /// Overdue timers fire in their order, but the timers that they start run from the present.
    Stall,
    /// No `catch` takes an error, and the caller goes on using the machine.
    Error,
    StartIn,
    /// Another machine uses this one.
    Host,
}

pub struct Mishaps<'a> {
    chart: &'a Chart,
    plan: &'a Plan,
    program: &'a Program,
    can_stall: bool,
    /// What can happen, by mishap and by the trust that a denial may rest on.
    liveness: [[OnceCell<Liveness>; 2]; 4],
}

impl<'a> Mishaps<'a> {
    pub fn new(
        chart: &'a Chart,
        plan: &'a Plan,
        program: &'a Program,
        is_replayed_exactly: bool,
    ) -> Self {
        let can_stall = !is_replayed_exactly && !chart.has_pause() && has_several_timers(chart);
        Self { chart, plan, program, can_stall, liveness: Default::default() }
    }

    pub fn weigh_finding(&self, finding: &mut Diagnostic) {
        if self.can_stall {
            self.weigh(finding, Mishap::Stall);
        }
        if self.chart.signature.error.is_some() {
            self.weigh(finding, Mishap::Error);
        }
        if self.chart.signature.has_start_in {
            self.weigh(finding, Mishap::StartIn);
        }
        self.weigh(finding, Mishap::Host);
    }

    fn weigh(&self, finding: &mut Diagnostic, mishap: Mishap) {
        if finding.severity != Severity::Error {
            return;
        }
        let trust = if finding.bindings.is_empty() { Trust::Nothing } else { Trust::Bindings };
        let despite = || {
            self.liveness[mishap as usize][trust as usize]
                .get_or_init(|| self.search(mishap, trust))
        };
        let answer = match (finding.lint, finding.subject) {
            (Some(Lint::DeadRule), Some(Subject::Rule(rule))) => despite().fires[rule.0],
            (Some(Lint::DeadEnd), Some(Subject::State(state))) => despite().moves_on[state.0],
            (Some(Lint::UnreachableState), Some(Subject::State(state))) => {
                despite().is_entered[state.0]
            }
            _ => return,
        };
        if answer != Answer::No {
            finding.severity = Severity::Warning;
            finding.notes.push(mishap.note().to_owned());
        }
    }

    fn search(&self, mishap: Mishap, trust: Trust) -> Liveness {
        let mut logic = Logic::new();
        let mut model = Model::new(self.chart, self.plan, self.program, trust, &mut logic);
        // A stall puts off none of a sub-machine's timers.
        model.has_stalls = self.can_stall && mishap != Mishap::Host;
        model.survives_errors = mishap != Mishap::Stall && self.chart.signature.error.is_some();
        model.starts_anywhere = mishap == Mishap::StartIn;
        model.is_hosted = mishap == Mishap::Host;
        let mut liveness = Liveness::by_structure(&model, &mut logic);
        let mut unreported = Diagnostics::default();
        let levels = Reporter::new(self.chart, &mut unreported);
        liveness.search(&mut Explorer::new(&model, logic), &levels);
        liveness
    }
}

impl Mishap {
    fn note(self) -> &'static str {
        match self {
            Self::Stall => {
                "this rests on the order of timers, which a stall can change: when an `EventLoop` wakes late, the timers that an overdue one starts run from the present"
            }
            Self::Error => {
                "this may be untrue once a call has returned an error, if the machine is used again"
            }
            Self::StartIn => "this may be untrue after `start_in`",
            Self::Host => {
                "this may be untrue where the machine is used as a sub-machine: a host can give it an event in the middle of a tick, enter it again, and catch its errors"
            }
        }
    }
}

fn has_several_timers(chart: &Chart) -> bool {
    let mut timers = 0;
    for rule in &chart.rules {
        timers += usize::from(rule.timer().is_some());
    }
    timers > 1
}
