//! `unused_event`, `unused_guard` and `unused_timer`.

use crate::chart::{Chart, Condition, Rule, TimerUseKind, Trigger};
use crate::checks::liveness::{Answer, Liveness};
use crate::checks::model::{ANY_EVENT, Model, TriggerKind};
use crate::checks::report::{Place, Reporter};
use crate::diagnostic::Diagnostic;
use crate::lint::{Level, Lint};

pub fn unused_events(model: &Model, reporter: &mut Reporter) {
    let chart = model.chart;
    let mut is_used = vec![false; chart.events.len()];
    let mut has_wildcard = false;
    for handler in model.states.iter().flat_map(|state| &state.handlers) {
        match handler.trigger {
            TriggerKind::Event(ANY_EVENT) => has_wildcard = true,
            TriggerKind::Event(kind) | TriggerKind::Internal(kind) => is_used[kind] = true,
            _ => {}
        }
    }
    let raised = chart.actions().flat_map(|action| &action.raises).filter_map(|raise| raise.event);
    raised.for_each(|event| is_used[event.0] = true);
    for event in chart.event_ids().filter(|event| !is_used[event.0]) {
        if chart[event].declaration.is_none() || (has_wildcard && !chart[event].is_internal) {
            continue;
        }
        reporter.report(Lint::UnusedEvent, Place::Event(event), || {
            let name = &chart[event].name;
            let raise = if chart[event].is_internal { " and `raise!` it" } else { "" };
            Diagnostic::error(name, format!("the event `{name}` is never used")).help(format!(
                "add a rule that starts with `on {name}`{raise}, or remove the event"
            ))
        });
    }
}

pub fn unused_guards(chart: &Chart, liveness: &Liveness, reporter: &mut Reporter) {
    if chart.guards.is_empty() {
        return;
    }
    let mut is_used = vec![false; chart.guards.len()];
    let by_rules = chart.rules.iter().flat_map(Rule::guards);
    let by_pauses = chart.states.iter().flat_map(|state| &state.pause).map(|it| &it.formula);
    let mut open: Vec<_> =
        by_rules.chain(by_pauses).chain(chart.assertions.iter().map(|it| &it.formula)).collect();
    while let Some(guard) = open.pop() {
        guard.condition.each_atom(&mut |atom| {
            if let Condition::Named(named) = *atom
                && !std::mem::replace(&mut is_used[named.0], true)
            {
                open.push(&chart[named].guard);
            }
        });
    }
    for (id, guard) in chart.guard_ids().zip(&chart.guards) {
        if !is_used[id.0] && liveness.is_entered[guard.state.0] != Answer::No {
            reporter.report(Lint::UnusedGuard, Place::Guard(id), || {
                let name = &guard.name;
                Diagnostic::error(&guard.ident, format!("the guard `{name}` is never used"))
                    .help(format!("use it in a rule, as in `when {name} => …`, or remove it"))
            });
        }
    }
}

/// By timer: whether a `start!` can take effect, and whether one can't, since its rule leaves the timer's state.
fn starts(model: &Model) -> Vec<[bool; 2]> {
    let chart = model.chart;
    let mut starts = vec![[false; 2]; chart.timers.len()];
    let hooks = chart.states.iter().flat_map(|it| it.entry.iter().chain(&it.exit).chain(&it.tick));
    let by_rules = chart.rule_ids().filter_map(|id| Some((Some(id), chart[id].action.as_ref()?)));
    for (rule, code) in by_rules.chain(hooks.map(|hook| (None, &hook.code))) {
        for used in code.timers.iter().filter(|it| matches!(it.kind, TimerUseKind::Start(_))) {
            let state = chart[used.timer].state;
            // After an error the state may stay.
            let is_lost = chart.signature.error.is_none()
                && rule.is_some_and(|it| {
                    model.has_target(it) && model.changes(it).all(|change| change.domain < state)
                });
            starts[used.timer.0][usize::from(is_lost)] = true;
        }
    }
    starts
}

pub fn unused_timers(model: &Model, liveness: &Liveness, reporter: &mut Reporter) {
    let chart = model.chart;
    let starts = if chart.timers.is_empty() { Vec::new() } else { starts(model) };
    let mut is_heeded: Vec<_> = chart.timers.iter().map(|timer| timer.is_read).collect();
    // The report on a dead `timeout` says why it is.
    let mut is_reported = vec![false; chart.timers.len()];
    for rule in chart.rule_ids().filter(|_| !chart.timers.is_empty()) {
        if let Trigger::Timeout(timer) = chart[rule].trigger {
            is_heeded[timer.0] = true;
            is_reported[timer.0] |=
                reporter.level(Lint::DeadRule, Place::Rule(rule)) != Level::Allow;
        }
    }
    for (id, timer) in chart.timer_ids().zip(&chart.timers) {
        let name = &timer.name;
        let (what, help) = if !timer.has_time && !timer.has_other_times {
            (
                "is never started",
                format!("declare it with a time, or write `start!({name}, time)` in an action"),
            )
        } else if !timer.has_time && starts[id.0] == [false, true] {
            (
                "is started only by rules that leave its state, which ends it",
                "declare it in a state that those rules don't leave".to_owned(),
            )
        } else if !is_heeded[id.0] {
            (
                "runs out unnoticed",
                format!(
                    "add a `timeout {name}` rule, read `remaining!({name})`, or remove the timer"
                ),
            )
        } else {
            continue;
        };
        if liveness.is_entered[timer.state.0] != Answer::No && !is_reported[id.0] {
            let describe =
                || Diagnostic::error(&timer.ident, format!("the timer `{name}` {what}")).help(help);
            reporter.report(Lint::UnusedTimer, Place::Timer(id), describe);
        }
    }
}
