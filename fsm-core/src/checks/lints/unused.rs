//! `unused_event`, `unused_guard` and `unused_timer`.

use crate::chart::{Chart, Condition, Rule, Trigger};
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

pub fn unused_timers(chart: &Chart, liveness: &Liveness, reporter: &mut Reporter) {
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
