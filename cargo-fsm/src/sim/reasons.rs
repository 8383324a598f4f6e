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
}

/// By part and rule. Of several askings the last counts, unless the rule has fired.
#[derive(Default)]
pub struct Reasons(BTreeMap<(usize, RuleId), Reason>);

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
                reasons.0.insert((machine.part, id), Reason::NotAsked(reason));
            }
        }
        reasons
    }

    pub fn fired(&mut self, part: usize, rule: RuleId) {
        self.0.insert((part, rule), Reason::Fired);
    }

    pub fn judged(&mut self, part: usize, rule: RuleId, verdict: Verdict) {
        if !matches!(self.0.get(&(part, rule)), Some(Reason::Fired)) {
            self.0.insert((part, rule), Reason::Asked(verdict));
        }
    }

    /// Those that fired come first. `has_failed` says that some code failed in the call.
    pub fn describe(&self, parts: &[Part], has_failed: bool) -> Vec<Value> {
        let mut reasons: Vec<_> =
            self.0.iter().filter(|it| parts[it.0.0].drawn.is_some()).collect();
        reasons.sort_by_key(|(_, reason)| match reason {
            Reason::Fired => 0,
            Reason::Asked(_) => 1,
            Reason::NotAsked(_) => 2,
        });
        let describe = |(&(part, id), reason): (&(usize, RuleId), &Reason)| {
            let part = &parts[part];
            let rule = &part.chart[id];
            let why = match reason {
                Reason::Fired => "fired".to_owned(),
                Reason::NotAsked(why) => format!("not asked: {why}"),
                Reason::Asked(Verdict::Disabled(why)) => format!("not enabled: {why}"),
                Reason::Asked(Verdict::Enabled) => passed_over(part, id, has_failed),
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
}

/// Why a rule whose guard was true has not fired.
fn passed_over(part: &Part, id: RuleId, has_failed: bool) -> String {
    let program = &part.machine.program;
    let can_hold = program.transitions[program.arms(id)].iter().any(|it| it.holds_in.is_some());
    let has_regions = part.chart.lanes.len() > 1;
    let response = part.chart[id].response;
    let causes = [
        (can_hold, "it holds, since its target is active already"),
        (response == Response::Forward, "the sub-machine has no rule for the event"),
        (response == Response::Defer, "a stored event stays deferred, or the store is full"),
        (has_failed, "an error cancelled its step"),
        (has_regions && !can_hold, "a rule of another region won"),
    ];
    let causes: Vec<_> = causes.iter().filter(|it| it.0).map(|it| it.1).collect();
    match causes.is_empty() {
        true => "enabled, but the event did not reach it".to_owned(),
        false => format!("enabled, but {}", causes.join(", or ")),
    }
}
