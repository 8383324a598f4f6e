//! A chart as JSON, for other tools. docs/cargo-fsm.md describes the format.

use fsm_core::Machine;
use fsm_core::chart::{
    Attributes, Chart, Code, Delay, Hook, RuleId, StateId, StateKind, TargetId, TimerKind, Trigger,
};
use fsm_core::diagnostic::{Diagnostic, Severity, Subject};
use fsm_core::tokens::print;
use serde_json::{Value, json};

pub fn chart(machine: &Machine) -> String {
    let chart = &machine.chart;
    let events = chart.events.iter().map(|event| {
        let name = fsm_core::tokens::plain_name(&event.name);
        let value = json!({ "name": name, "doc": doc(&event.attributes) });
        with_key(value, "internal", event.is_internal.then_some(true))
    });
    let assertions = chart.assertions.iter().map(|it| {
        json!({ "kind": it.kind.word(), "formula": print(&it.formula.tokens), "doc": doc(&it.attributes) })
    });
    let value = json!({
        "version": 1,
        "name": chart.root().name,
        "fingerprint": format!("{:016x}", machine.plan.fingerprint(chart)),
        "events": Value::from_iter(events),
        "states": Value::from_iter(chart.state_ids().map(|id| state(chart, id))),
        "rules": Value::from_iter(chart.firing_rules().map(|id| rule(chart, id))),
        "assertions": Value::from_iter(assertions),
        "diagnostics": Value::from_iter(machine.diagnostics.iter().map(|it| mistake(chart, it))),
    });
    format!("{value:#}\n")
}

fn state(chart: &Chart, id: StateId) -> Value {
    let state = &chart[id];
    let kind = match state.kind {
        _ if id == StateId::ROOT => "machine",
        StateKind::Parallel => "parallel",
        StateKind::Final => "final",
        StateKind::Plain if state.is_compound() => "compound",
        StateKind::Plain => "leaf",
    };
    let initial = match state.children.first() {
        Some(&first) if state.is_compound() && state.initial.is_empty() => {
            json!([chart[first].name])
        }
        _ => names(chart, &state.initial),
    };
    let histories = state.histories.iter().map(|&id| &chart[id]).map(
        |it| json!({ "name": it.name, "deep": it.deep, "default": names(chart, &it.default) }),
    );
    let fields = state.fields.iter().map(|&id| &chart[id]).map(|it| {
        json!({ "name": it.name, "type": print(&it.ty), "value": it.initialiser.as_ref().map(text) })
    });
    let guards = state.guards.iter().map(|&id| &chart[id]).map(|it| {
        json!({ "name": it.name, "expression": print(&it.guard.tokens), "doc": doc(&it.attributes) })
    });
    let timers = state.rules.iter().filter_map(|&rule| chart[rule].declared_timer()).map(|id| {
        let doc = doc(&chart[chart[id].rule].attributes);
        json!({ "name": chart[id].name, "time": chart.declared_delay(id).text(), "doc": doc })
    });
    let blocks = |hooks: &[Hook]| Value::from_iter(hooks.iter().map(|hook| text(&hook.code)));
    let timers: Vec<_> = timers.collect();
    let value = json!({
        "name": state.name,
        "kind": kind,
        "parent": state.parent.map(|parent| &chart[parent].name),
        "doc": doc(&state.attributes),
        "initial": initial,
        "histories": Value::from_iter(histories),
        "fields": Value::from_iter(fields),
        "guards": Value::from_iter(guards),
        "entry": blocks(&state.entry),
        "exit": blocks(&state.exit),
        "tick": blocks(&state.tick),
    });
    with_key(value, "timers", (!timers.is_empty()).then_some(timers))
}

fn rule(chart: &Chart, id: RuleId) -> Value {
    let rule = &chart[id];
    let (trigger, operand) = match &rule.trigger {
        Trigger::On(pattern) => (rule.response.word(), Some(print(&pattern.tokens))),
        Trigger::Catch(pattern) => ("catch", Some(print(&pattern.tokens))),
        Trigger::Timeout(timer) => ("timeout", Some(chart[*timer].name.clone())),
        Trigger::Timer(timer) => {
            (if timer.kind == TimerKind::Every { "every" } else { "after" }, timer.delay.text())
        }
        Trigger::When => ("when", None),
        Trigger::Always => ("always", None),
        Trigger::Done => ("done", None),
    };
    let arms = rule.arms.iter().map(|arm| {
        json!({ "weight": arm.weight.as_ref().map(text), "targets": names(chart, &arm.targets) })
    });
    let value = json!({
        "source": chart[rule.source].name,
        "trigger": trigger,
        "operand": operand,
        "guard": rule.guard.as_ref().map(|guard| print(&guard.tokens)),
        "reenter": rule.reenter,
        "arms": Value::from_iter(arms),
        "action": rule.action.as_ref().map(text),
        "doc": doc(&rule.attributes),
    });
    let is_optional = rule.timer().is_some_and(|timer| matches!(timer.delay, Delay::Optional(_)));
    with_key(value, "optional", is_optional.then_some(true))
}

/// Adds a key only where it applies, so that the files of other charts still pass `--check`.
fn with_key(mut object: Value, key: &str, value: Option<impl Into<Value>>) -> Value {
    if let Some(value) = value {
        object[key] = value.into();
    }
    object
}

fn mistake(chart: &Chart, mistake: &Diagnostic) -> Value {
    let (state, rule) = match mistake.subject {
        Some(Subject::State(state)) => (Some(&chart[state].name), None),
        Some(Subject::Rule(rule)) => match chart.firing_rules().position(|it| it == rule) {
            Some(position) => (None, Some(position)),
            // A named timer is listed in its state.
            None => (Some(&chart[chart[rule].source].name), None),
        },
        None => (None, None),
    };
    json!({
        "severity": if mistake.severity == Severity::Error { "error" } else { "warning" },
        "lint": mistake.lint.map(|lint| lint.name()),
        "message": mistake.message,
        "state": state,
        "rule": rule,
    })
}

fn names(chart: &Chart, targets: &[TargetId]) -> Value {
    targets.iter().map(|&target| chart.name_of(chart[target].node)).collect()
}

fn text(code: &Code) -> String {
    print(&code.tokens)
}

fn doc(attributes: &Attributes) -> String {
    attributes.docs.join("\n")
}
