//! What the page shows of the machine between two calls.

use fsm_core::Evaluator;
use fsm_core::chart::{AssertionKind, StateId, Trigger, VarType};
use fsm_core::interpreter::Failed;
use serde_json::{Value, json};

use super::guards::alternatives_for;
use super::parts::{self, Event, Part};
use super::questions::{self, Kind, Question};
use super::reasons::{self, Running};
use super::script::Played;
use crate::times;

pub fn describe(played: &mut Played) -> Value {
    let parts = played.stand_in.parts;
    let kind = parts[0].chart.signature.time;
    let run = played.run.take();
    let running = run.as_ref().map(|run| reasons::running(run, parts)).unwrap_or_default();
    let oracle = &played.stand_in.oracle;
    let (call, result) = &played.last;
    let outcome = match result {
        Ok(outcome) => outcome.map(|it| format!("{it:?}")),
        Err(Failed) => Some("an error".to_owned()),
    };
    let asked = oracle.asked.iter().map(|(question, answers)| {
        let mut control = control(question, &answers[answers.len() - 1]);
        control["answers"] = json!(answers);
        control
    });
    let mut panel = json!({
        "call": call,
        "outcome": outcome,
        "reasons": oracle.reasons.describe(parts),
        "asked": asked.collect::<Vec<_>>(),
        "questions": settings(played, &running),
        "machines": running.iter().map(|it| machine(played, it)).collect::<Vec<_>>(),
        "hasStarted": run.is_some(),
        "isDone": run.as_ref().is_some_and(|it| it.is_done()),
        "isPolling": run.as_ref().is_some_and(|it| it.is_polling()),
        "nextTimer": run.as_ref().and_then(|it| Some(times::words(it.next_timeout()?, kind))),
        "usualTime": times::usual(kind),
    });
    // This asks guards, so it comes after all that tells of the last call.
    let events = parts::events(parts, 0).into_iter().map(|name| {
        let event = Event::public(&name);
        let declared = parts[0].chart.events.iter().find(|it| Event::of(it) == event);
        json!({
            "name": name,
            "doc": declared.map(|it| it.attributes.summary()),
            "isTaken": run.as_ref().is_some_and(|it| it.can(&event, &mut played.stand_in)),
            "arms": arms_for(played, &running, &event),
        })
    });
    panel["events"] = events.collect();
    panel
}

/// The numbers in the picture of the active states' arms for this event.
fn arms_for(played: &Played, running: &[Running], event: &Event) -> Vec<usize> {
    let mut arms = Vec::new();
    for machine in running {
        let Part { chart, machine: compiled, drawn: Some(drawn), .. } =
            played.stand_in.parts[machine.part]
        else {
            continue;
        };
        let first = played.expansion.parts()[drawn].first_transition;
        for &rule in machine.active().flat_map(|state| &chart[state].rules) {
            if let Trigger::On(pattern) = &chart[rule].trigger
                && alternatives_for(chart, pattern, Some(event)).next().is_some()
            {
                arms.extend(compiled.program.arms(rule).map(|arm| first + arm));
            }
        }
    }
    arms
}

fn control(question: &Question, answer: &str) -> Value {
    let (group, options) = match &question.kind {
        Kind::Condition => ("condition", None),
        Kind::Failure => ("failure", None),
        Kind::Choice(options) => ("value", Some(json!(options))),
        Kind::Value(VarType::Bool) => ("value", Some(json!(["false", "true"]))),
        Kind::Time { .. } | Kind::Value(_) | Kind::Rounds => ("value", None),
    };
    let usual = question.usual();
    json!({
        "text": question.text,
        "group": group,
        "options": options,
        "answer": answer,
        "isOptional": matches!(question.kind, Kind::Time { is_optional: true, .. }),
        "problem": question.parse(answer).err().map(|it| format!("{it}. Until then it is `{usual}`.")),
    })
}

/// Every question, with its answer for the calls to come.
fn settings(played: &Played, running: &[Running]) -> Vec<Value> {
    let parts = played.stand_in.parts;
    let mut all = Vec::new();
    for part in 0..parts.len() {
        let machine = running.iter().find(|it| it.part == part);
        for listed in questions::list(parts, part) {
            let answer = played.stand_in.oracle.settings.get(&listed.question.text);
            let mut control = control(&listed.question, answer.unwrap_or(&listed.question.usual()));
            let is_near =
                machine.is_some_and(|it| listed.states.iter().any(|&at| it.is_active(at)));
            control["isNear"] = json!(is_near);
            control["guard"] = json!(listed.guard);
            all.push(control);
        }
    }
    all
}

fn machine(played: &Played, machine: &Running) -> Value {
    let parts = played.stand_in.parts;
    let part = &parts[machine.part];
    let chart = part.chart;
    let values = &played.stand_in.values[machine.part];
    let leaves = machine.active().filter(|&it| chart[it].children.is_empty());
    let states = leaves
        .map(|it| json!({ "name": chart[it].name, "isPaused": machine.is_paused(parts, it) }));
    let timers = machine.run.timers().filter(|_| !machine.run.is_done()).map(|(rule, left)| {
        json!({
            "state": chart[chart[rule].source].name,
            "name": chart.timer_name(rule),
            "left": times::words(left, chart.signature.time),
            "isPaused": machine.is_paused(parts, chart[rule].source),
        })
    });
    let vars = chart.var_ids().filter_map(|var| {
        let field = Some(&chart[chart[var].field]).filter(|it| machine.is_active(it.state))?;
        Some(json!({ "name": field.name, "value": chart[var].ty.text_of(values.get(var)?) }))
    });
    let active: Vec<StateId> = machine.active().collect();
    let broken = chart.assertions.iter().filter(|it| {
        it.kind == AssertionKind::Never
            && machine.is_active(it.state)
            && Evaluator::new(chart, &active, values).condition(&it.formula.condition) == Some(true)
    });
    json!({
        "prefix": part.prefix,
        "name": part.drawn.map(|_| &chart.root().name),
        "states": states.collect::<Vec<_>>(),
        "timers": timers.collect::<Vec<_>>(),
        "vars": vars.collect::<Vec<_>>(),
        "deferred": machine.run.deferred().iter().map(|it| &it.name).collect::<Vec<_>>(),
        "broken": broken.map(|it| it.text()).collect::<Vec<_>>(),
    })
}
