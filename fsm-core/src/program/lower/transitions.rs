//! The operations of each phase of a transition.

use super::{Lowerer, marking};
use crate::chart::{HistoryId, Response, StateId, TimerKind, Trigger};
use crate::plan::{self, Change, Interior};
use crate::program::{CodeId, Op, Phase, Phases, Request, RoutineKind, Transition};

impl Lowerer<'_> {
    pub fn initial(&mut self) -> Phases {
        let root = StateId::ROOT;
        let inside = self.plan.default_of(root);
        let mut phases = Phases::default();
        self.make(root, &mut phases[Phase::Prepare], &|this, ops| {
            this.make_inside(root, inside, true, ops);
        });
        phases[Phase::Write].push(Op::WriteMachine);
        if self.finishes_by_marks {
            phases[Phase::Write].push(Op::Renew(root));
        }
        self.entry(root, &mut phases[Phase::Enter], &|this, ops| this.entries(root, inside, ops));
        phases
    }

    pub fn transition(&mut self, planned: &plan::Transition) -> Transition {
        let chart = self.chart;
        let rule = &chart[planned.rule];
        let domain = planned.change.as_ref().map(|change| change.domain);
        let mut phases = Phases::default();
        let mut may_finish = Vec::new();
        let is_catch = matches!(rule.trigger, Trigger::Catch(_));
        let blame = (self.has_catch && !is_catch).then_some(Op::Blame(rule.source));
        if is_catch {
            phases[Phase::Begin].push(Op::SpendCancelled);
        } else if self.can_fail && marking::can_be_cancelled(chart, planned.rule) {
            phases[Phase::Begin].push(Op::Cancel(planned.rule));
            phases[Phase::Write].push(Op::Uncancel(planned.rule));
        }
        if let Some(action) = &rule.action {
            let run = if is_catch { Op::Attempt } else { Op::Run };
            phases[Phase::Act].extend(blame.clone().filter(|_| action.may_fail()));
            phases[Phase::Act].push(run(CodeId::Action(planned.rule)));
        }
        let mut response = rule.response;
        if response == Response::Forward {
            self.ask(rule.source, Request::Offer, Op::Run, &mut phases[Phase::Act]);
            response = Response::Fire;
        }
        if let Some(change @ &Change { domain, ref entered, .. }) = planned.change.as_ref() {
            let prepare = &mut phases[Phase::Prepare];
            prepare.extend(blame);
            for &target in &rule.arms[planned.arm].targets {
                for (field, _) in chart.arguments_of(target) {
                    prepare.push(Op::Run(CodeId::Argument(target, field)));
                }
            }
            self.remember(rule.source, domain, prepare);
            self.make_inside(domain, entered, false, prepare);
            phases[Phase::Write].push(Op::Write(domain));
            if self.has_marks {
                phases[Phase::Write].push(Op::Renew(domain));
            }
            if !self.finishes_by_marks {
                may_finish = self.may_finish(change);
            }
            if is_catch {
                self.open_exits(domain, &mut phases[Phase::Exit]);
            } else {
                self.exits(rule.source, domain, &mut phases[Phase::Exit]);
                self.entries(domain, entered, &mut phases[Phase::Enter]);
            }
        }
        if is_catch {
            self.missing_entries(StateId::ROOT, &mut phases[Phase::Enter]);
            phases[Phase::Enter].push(Op::ReturnKeptError);
        }
        let is_after = rule.timer().is_some_and(|timer| timer.kind == TimerKind::After);
        if is_after && domain.is_none_or(|domain| domain == rule.source) {
            phases[Phase::Write].push(Op::StopTimer(planned.rule));
        }
        let holds_in = self.holds_in(planned);
        Transition { rule: planned.rule, domain, response, holds_in, phases, may_finish }
    }

    /// A rule's targets, if it holds while they are active, and they can be so beside its state.
    fn holds_in(&self, planned: &plan::Transition) -> Option<Vec<StateId>> {
        let targets = planned.change.as_ref()?.holds_in.as_ref()?;
        let source = self.chart[planned.rule].source;
        let can_hold = targets.iter().all(|&it| self.chart.can_be_active_together(source, it));
        can_hold.then(|| targets.clone())
    }

    /// Updates the histories of the states that a rule of `source` leaves inside `domain`.
    fn remember(&mut self, source: StateId, domain: StateId, ops: &mut Vec<Op>) {
        if self.histories.is_empty() {
            return;
        }
        let chart = self.chart;
        let (kind, top) = if source == domain {
            (RoutineKind::RememberInside, domain)
        } else {
            (RoutineKind::RememberAll, chart.child_toward(domain, source))
        };
        let before =
            |state: usize| self.histories.partition_point(|&it| chart[it].parent.0 < state);
        let left = before(top.0 + usize::from(source == domain))..before(chart[top].end.0);
        let can_be_active =
            |&it: &HistoryId| chart.can_be_active_together(source, chart[it].parent);
        if self.histories[left.clone()].iter().any(can_be_active) {
            self.call(kind, top, ops, &|this, ops| {
                for &history in &this.histories[left.clone()] {
                    ops.push(Op::Remember(history));
                }
            });
        }
    }

    fn may_finish(&self, change: &Change) -> Vec<StateId> {
        let chart = self.chart;
        let mut around = Vec::new();
        if let Interior::Children(entries) = &change.entered
            && !entries.iter().any(|entry| chart[entry.state].is_final())
        {
            return around;
        }
        let mut state = change.domain;
        while let Some(parent) = chart[state].parent
            && chart[parent].is_parallel()
        {
            if self.awaits_done[parent.0] {
                around.push(parent);
            }
            state = parent;
        }
        around
    }
}
