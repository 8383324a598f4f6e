//! Tells a run as a story: what happened, where it led, and what the guards had to say.

use std::fmt::Write;

use super::model::{Formula, Logic, Model, TriggerKind};
use super::search::{Cause, Edge, Graph, Node};
use crate::chart::{Chart, RuleId, StateId};
use crate::tokens::print;

/// The steps told from each end of a long story.
const STEPS: usize = 20;
/// The items shown of a long list.
const ITEMS: usize = 8;

/// The shortest known run to `end`, a line for each step.
pub fn tell(model: &Model, logic: &mut Logic, graph: &Graph, end: usize) -> String {
    let start = leaves(model.chart, &graph.nodes[0].situation.machine.active);
    let mut story = format!("\n  it starts in {start}");
    let mut steps = graph.path_to(end);
    steps.retain(|(_, edge)| edge.is_notable());
    for (at, (node, edge)) in steps.iter().enumerate() {
        if at < STEPS || at + STEPS >= steps.len() {
            let _ = write!(story, "\n  {}. {}", at + 1, step(model, logic, node, edge));
            if graph.nodes[edge.to].situation.machine.failed().is_some() {
                story += ", up to an error";
            }
        } else if at == STEPS {
            story += "\n  …";
        }
    }
    if !steps.is_empty() {
        let end = leaves(model.chart, &graph.nodes[end].situation.machine.active);
        let _ = write!(story, "\n  it is now in {end}");
    }
    story
}

fn step(model: &Model, logic: &mut Logic, from: &Node, edge: &Edge) -> String {
    let chart = model.chart;
    let passive = model.program.passive_losers(&edge.fired);
    let fired = edge.fired.iter().filter(|it| !passive.contains(it)).map(|&arm| &model.plan[arm]);
    let mut line = list(fired.map(|it| arm_in_state(chart, it.rule, it.arm)), "and");
    let trigger = match edge.cause {
        Cause::Timer(timer) if edge.fired.is_empty() && chart[timer].arms.is_empty() => {
            return format!("{} is due, and no rule takes it", rule_in_state(chart, timer));
        }
        Cause::Timer(timer) if edge.fired.is_empty() => {
            return format!("{} is due, and its guard is false", rule_in_state(chart, timer));
        }
        Cause::Error => {
            let failed = from.situation.machine.failed().unwrap_or(StateId::ROOT);
            return format!("code of `{}` fails, and {line} takes the error", chart[failed].name);
        }
        Cause::Timer(_) | Cause::Start | Cause::Work | Cause::Bookkeeping => return line,
        Cause::Event(kind) | Cause::Raised(kind) | Cause::Released(kind) => model.trigger_of(kind),
        Cause::Done(_) => TriggerKind::Done,
        Cause::Always => TriggerKind::Always,
        Cause::When => TriggerKind::When,
    };
    if let Cause::Raised(_) = edge.cause {
        line.insert_str(0, "raised: ");
    } else if let Cause::Released(_) = edge.cause {
        line.insert_str(0, "no longer deferred: ");
    }
    let active = &from.situation.machine.active;
    let handlers = active.iter().flat_map(|state| &model.states[state.0].handlers);
    let mut refused: Vec<_> = (handlers.filter(|handler| handler.trigger.covers(trigger)))
        .filter(|handler| {
            let guard = model.given(logic, model.guards[handler.rule.0], active);
            guard != Formula::FALSE && logic.excludes(edge.assumed, guard)
        })
        .filter_map(|handler| {
            Some(format!("`{}`", print(&chart[handler.rule].guard.as_ref()?.tokens)))
        })
        .take(ITEMS + 1)
        .collect();
    refused.dedup();
    if !refused.is_empty() {
        let _ = write!(line, ", with {} false", list(refused.into_iter(), "and"));
    }
    line
}

/// The innermost of the active states.
pub fn leaves(chart: &Chart, active: &[StateId]) -> String {
    let is_leaf =
        |at: &usize| active.get(at + 1).is_none_or(|&it| !chart.contains(active[*at], it));
    list((0..active.len()).filter(is_leaf).map(|at| format!("`{}`", chart[active[at]].name)), "and")
}

/// `` `after 2s` in `Reload` ``
pub fn rule_in_state(chart: &Chart, rule: RuleId) -> String {
    format!("`{}` in `{}`", chart.trigger_text(rule), chart[chart[rule].source].name)
}

/// `` `after 2s => Fire` in `Reload` ``
pub fn arm_in_state(chart: &Chart, rule: RuleId, arm: usize) -> String {
    format!("`{}` in `{}`", chart.arm_text(rule, arm), chart[chart[rule].source].name)
}

/// `a, b and c`. A long list is cut short.
pub fn list(items: impl Iterator<Item = String>, conjunction: &str) -> String {
    let mut items: Vec<_> = items.take(ITEMS + 1).collect();
    if let Some(beyond) = items.get_mut(ITEMS) {
        "more".clone_into(beyond);
    }
    match items.pop() {
        Some(last) if !items.is_empty() => format!("{} {conjunction} {last}", items.join(", ")),
        only => only.unwrap_or_default(),
    }
}
