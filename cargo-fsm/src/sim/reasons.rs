//! Why each rule did or didn't fire in one call.

use std::collections::BTreeMap;

use fsm_core::chart::{Response, RuleId, StateId, SubMachineId, Trigger};
use fsm_core::interpreter::Run;
use serde_json::{Value, json};

use super::guards::alternatives_for;
use super::parts::{Event, Part};
use super::script::Move;
use super::stand_in::Verdict;

enum Reason {
    Fired,
    Asked(Verdict),
    NotAsked(&'static str),
    /// It was enabled, and this rule fired.
    Lost(RuleId),
    Cancelled,
}

/// Of several askings of a rule the last counts, unless it has fired.
#[derive(Default)]
pub struct Reasons {
    by_rule: BTreeMap<(usize, RuleId), Reason>,
    /// The rules found enabled for the step to come.
    enabled: Vec<(usize, RuleId)>,
    last_fired: Option<(usize, RuleId)>,
    has_dropped_event: bool,
}

/// The outermost machine and each sub-machine whose host is active, with their parts' positions.
pub fn running<'r, 'a>(run: &'r Run<'a, Event>, parts: &[Part]) -> Vec<Running<'r, 'a>> {
    let mut all = vec![Running { part: 0, run, is_host_paused: false }];
    let mut next = 0;
    while let Some(&outer) = all.get(next) {
        let Part { chart, sub_machines, .. } = &parts[outer.part];
        for (id, &part) in sub_machines.iter().enumerate() {
            let is_host_paused = outer.is_paused(parts, chart.sub_machines[id].host);
            let inner = outer.run.sub_machine(SubMachineId(id));
            all.extend(inner.map(|run| Running { part, run, is_host_paused }));
        }
        next += 1;
    }
    all
}

#[derive(Clone, Copy)]
pub struct Running<'r, 'a> {
    pub part: usize,
    pub run: &'r Run<'a, Event>,
    is_host_paused: bool,
}

impl Running<'_, '_> {
    /// The machine itself comes first.
    pub fn active(&self) -> impl Iterator<Item = StateId> {
        [StateId::ROOT].into_iter().chain(self.run.active().iter().copied())
    }

    pub fn is_active(&self, state: StateId) -> bool {
        state == StateId::ROOT || self.run.active().binary_search(&state).is_ok()
    }

    pub fn is_paused(&self, parts: &[Part], state: StateId) -> bool {
        self.is_host_paused || parts[self.part].chart.is_paused(state, &|it| self.is_active(it))
    }
}

impl Reasons {
    /// For each rule that the user may expect of the call, why it won't have been asked if it isn't.
    pub fn before(next: &Move, run: Option<&Run<Event>>, parts: &[Part]) -> Self {
        let mut reasons = Self::default();
        for machine in run.map(|run| running(run, parts)).unwrap_or_default() {
            let chart = parts[machine.part].chart;
            let is_set = |id| machine.run.timers().any(|(timer, _)| timer == id);
            for &id in machine.active().flat_map(|state| &chart[state].rules) {
                let rule = &chart[id];
                let is_paused = rule.can_pause() && machine.is_paused(parts, rule.source);
                let reason = match (&rule.trigger, next) {
                    (Trigger::On(pattern), Move::Step(event))
                        if alternatives_for(chart, pattern, Some(event)).next().is_some() =>
                    {
                        match machine.part {
                            0 => "another rule came first",
                            _ => "the event was not forwarded, or another rule came first",
                        }
                    }
                    (Trigger::When, Move::Step(_)) => "a `when` is asked only in a tick",
                    (Trigger::When, _) | (Trigger::Always, _) => "another rule came first",
                    (Trigger::Timer(_), Move::Tick(_)) if is_paused && is_set(id) => "",
                    _ => continue,
                };
                let reason = match () {
                    () if machine.run.is_done() => "the machine is done",
                    () if is_paused => "its state is paused",
                    () => reason,
                };
                reasons.by_rule.insert((machine.part, id), Reason::NotAsked(reason));
            }
        }
        reasons
    }

    pub fn fired(&mut self, part: usize, rule: RuleId) {
        self.by_rule.insert((part, rule), Reason::Fired);
        self.last_fired = Some((part, rule));
    }

    pub fn judged(&mut self, part: usize, rule: RuleId, verdict: Verdict) {
        if !matches!(self.by_rule.get(&(part, rule)), Some(Reason::Fired)) {
            self.enabled.extend(matches!(verdict, Verdict::Enabled).then_some((part, rule)));
            self.by_rule.insert((part, rule), Reason::Asked(verdict));
        }
    }

    pub fn stepped(&mut self, part: usize) {
        if let Some((_, winner)) = self.last_fired.take().filter(|it| it.0 == part) {
            self.explain(|it| it == part, || Reason::Lost(winner));
        }
    }

    pub fn failed(&mut self) {
        self.explain(|_| true, || Reason::Cancelled);
    }

    pub fn found_no_room(&mut self) {
        self.has_dropped_event = true;
    }

    /// Gives a reason to the enabled rules of these parts that have not fired.
    fn explain(&mut self, is_meant: impl Fn(usize) -> bool, reason: impl Fn() -> Reason) {
        for key in self.enabled.extract_if(.., |it| is_meant(it.0)) {
            if let Some(old @ Reason::Asked(Verdict::Enabled)) = self.by_rule.get_mut(&key) {
                *old = reason();
            }
        }
    }

    /// Those that fired come first.
    pub fn describe(&self, parts: &[Part]) -> Vec<Value> {
        let mut reasons: Vec<_> =
            self.by_rule.iter().filter(|it| parts[it.0.0].drawn.is_some()).collect();
        reasons.sort_by_key(|(_, reason)| match reason {
            Reason::Fired => 0,
            Reason::Asked(_) | Reason::Lost(_) | Reason::Cancelled => 1,
            Reason::NotAsked(_) => 2,
        });
        let describe = |(&(part, id), reason): (&(usize, RuleId), &Reason)| {
            let part = &parts[part];
            let rule = &part.chart[id];
            let why = match reason {
                Reason::Fired => "fired".to_owned(),
                Reason::NotAsked(why) => format!("not asked: {why}"),
                Reason::Asked(Verdict::Disabled(why)) => format!("not enabled: {why}"),
                _ => format!("enabled, but {}", self.passed_over(part, id, reason)),
            };
            json!({
                "state": part.path(rule.source),
                "rule": match rule.arms.len() {
                    1 => part.chart.arm_text(id, 0),
                    _ => part.chart.trigger_text(id),
                },
                "why": why,
                "hasFired": matches!(reason, Reason::Fired),
            })
        };
        reasons.into_iter().map(describe).collect()
    }

    /// Why a rule whose guard was true has not fired.
    fn passed_over(&self, part: &Part, id: RuleId, reason: &Reason) -> String {
        let chart = part.chart;
        let defers = chart[id].response == Response::Defer;
        match *reason {
            _ if defers && self.has_dropped_event => "there was no room to store the event".into(),
            // It is also asked about the events that are stored.
            _ if defers => "its event was stored already, or another region took it".into(),
            Reason::Asked(Verdict::Holds) => "it holds, since its target is active already".into(),
            Reason::Cancelled => "an error cancelled its step".into(),
            Reason::Lost(winner) => {
                let state = &chart[chart[winner].source].name;
                format!("`{}` of {state} fired instead", chart.trigger_text(winner))
            }
            _ => "the event did not reach it".into(),
        }
    }
}
