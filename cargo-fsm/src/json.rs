//! A chart as JSON, for other tools. docs/cargo-fsm.md describes the format.

use fsm_core::chart::{
    Attributes, Chart, ChoiceKind, Code, Delay, Hook, RuleId, StateId, StateKind, SubMachine,
    TargetId, TimerKind, Trigger,
};
use fsm_core::diagnostic::{Diagnostic, Severity, Subject};
use fsm_core::diagram::Expansion;
use fsm_core::tokens::print;
use serde_json::{Value, json};

pub fn chart(expansion: &Expansion) -> String {
    format!("{:#}\n", part(expansion, 0))
}

fn part(expansion: &Expansion, position: usize) -> Value {
    let machine = expansion.parts()[position].machine;
    let chart = &machine.chart;
    let states = chart.state_ids().map(|id| {
        let hosted = chart.sub_machine_of(id).map(|hosted| {
            let inner = expansion.inside(position, id).map(|inner| part(expansion, inner));
            with_key(sub_machine(chart, hosted), "chart", inner)
        });
        with_key(state(chart, id), "sub_machine", hosted)
    });
    let events = chart.events.iter().map(|event| {
        let name = fsm_core::tokens::plain_name(&event.name);
        let value = json!({ "name": name, "doc": doc(&event.attributes) });
        with_key(value, "internal", event.is_internal.then_some(true))
    });
    let assertions = chart.assertions.iter().map(|it| {
        let formula = print(&it.formula.tokens);
        let value =
            json!({ "kind": it.kind.word(), "formula": formula, "doc": doc(&it.attributes) });
        let value = with_key(value, "time", it.limit.as_ref().map(|limit| &*limit.text));
        with_key(value, "state", (it.state != StateId::ROOT).then(|| &*chart[it.state].name))
    });
    json!({
        "version": 1,
        "name": chart.root().name,
        "fingerprint": format!("{:016x}", machine.plan.fingerprint(chart)),
        "events": Value::from_iter(events),
        "states": Value::from_iter(states),
        "rules": Value::from_iter(chart.firing_rules().map(|id| rule(chart, id))),
        "assertions": Value::from_iter(assertions),
        "diagnostics": Value::from_iter(machine.diagnostics.iter().map(|it| mistake(chart, it))),
    })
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
    let plain = state.fields.iter().filter(|&&id| chart.sub_machine_in(id).is_none());
    let fields = plain.map(|&id| &chart[id]).map(|it| {
        let first = it.initialiser.as_ref().map(text);
        let value = json!({ "name": it.name, "type": print(&it.ty), "value": first });
        with_key(value, "var", it.var.map(|_| true))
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
    let pause = (state.pause.as_ref())
        .map(|it| json!({ "formula": print(&it.formula.tokens), "doc": doc(&it.attributes) }));
    let value = with_key(value, "timers", (!timers.is_empty()).then_some(timers));
    with_key(value, "pause", pause)
}

fn sub_machine(chart: &Chart, hosted: &SubMachine) -> Value {
    let field = &chart[hosted.field];
    json!({
        "name": field.name,
        "type": print(&field.ty),
        "arguments": field.initialiser.as_ref().map(text).unwrap_or_default(),
        "with": hosted.place.as_ref().map(|place| print(&place.tokens)),
        "async": hosted.is_async,
        "doc": doc(&field.attributes),
    })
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
        Trigger::Use(_) => unreachable!("a `use` never fires"),
    };
    let arms = rule.arms.iter().map(|arm| {
        let weight = arm.weight.as_ref().map(text);
        let value = json!({ "weight": weight, "targets": names(chart, &arm.targets) });
        with_key(value, "guard", arm.guard.as_ref().map(|guard| print(&guard.tokens)))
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
    let is_choose = rule.choice.is_some_and(|choice| choice.kind == ChoiceKind::Best);
    let value = with_key(value, "optional", is_optional.then_some(true));
    with_key(value, "choose", is_choose.then_some(true))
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
            // A named timer or a sub-machine is listed in its state.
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
