//! Tells a run as a story: what happened, where it led, and what the guards had to say.

use std::fmt::Write;

use super::model::{Formula, Handler, Logic, Model, TriggerKind};
use super::search::{Cause, Edge, Graph, Node, Premise};
use crate::chart::{Chart, Response, Rule, RuleId, StateId, SubMachineId};
use crate::tokens::print;

/// The steps told from each end of a long story.
const STEPS: usize = 20;
/// The items shown of a long list.
const ITEMS: usize = 8;

/// The shortest known run to `end`, a line for each step.
pub fn tell(model: &Model, logic: &mut Logic, graph: &Graph, end: usize) -> String {
    let start = leaves(model.chart, &graph.nodes[0].situation.machine.active);
    let mut story = format!("\n  it starts in {start}");
    let path = graph.path_to(end);
    let steps: Vec<_> = (0..path.len()).filter(|&at| path[at].1.is_notable()).collect();
    for (at, &position) in steps.iter().enumerate() {
        if at < STEPS || at + STEPS >= steps.len() {
            let (node, edge) = path[position];
            let before = position.checked_sub(1).map_or(&[][..], |it| &path[it].1.premises);
            let mut line = step(model, logic, node, edge, before);
            for premise in &edge.premises {
                if let Premise::Finishes(id) = *premise {
                    let and = if line.is_empty() { "" } else { ", and " };
                    let _ = write!(line, "{and}{} finishes", sub_machine(model.chart, id));
                }
            }
            let _ = write!(story, "\n  {}. {line}", at + 1);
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

/// `before` has the premises of the step that led to `from`.
fn step(model: &Model, logic: &mut Logic, from: &Node, edge: &Edge, before: &[Premise]) -> String {
    let chart = model.chart;
    let passive = model.program.passive_losers(&edge.fired);
    let fired = edge.fired.iter().filter(|it| !passive.contains(it)).map(|&arm| &model.plan[arm]);
    let mut line = list(fired.map(|it| arm_in_state(chart, it.rule, it.arm)), "and");
    let trigger = match edge.cause {
        Cause::Timer(timer) if edge.fired.is_empty() && chart[timer].arms.is_empty() => {
            return format!("{} is due, and no rule takes it", rule_in_state(chart, timer));
        }
        Cause::Timer(timer) if edge.fired.is_empty() => {
            let why = match refusal(model, logic, timer, from, edge) {
                Some(Refusal::NoArm) => no_arm(&chart[timer]),
                _ if chart[timer].may_lack_arm() && chart[timer].guard.is_none() => {
                    no_arm(&chart[timer])
                }
                _ => "its guard is false",
            };
            return format!("{} is due, and {why}", rule_in_state(chart, timer));
        }
        Cause::Reentry => {
            return "its host is to be left, but that is cancelled: its `exit`s and `entry`s run"
                .to_owned();
        }
        Cause::Error => {
            if let Some(&Premise::Fails(id)) = before.last() {
                return format!("{} fails, and {line} takes the error", sub_machine(chart, id));
            }
            let failed = from.situation.machine.failed().unwrap_or(StateId::ROOT);
            return format!("code of `{}` fails, and {line} takes the error", chart[failed].name);
        }
        Cause::Timer(_)
        | Cause::Start
        | Cause::Work
        | Cause::SubMachine(_)
        | Cause::Bookkeeping => return line,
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
    let (mut false_guards, mut others) = (Vec::new(), Vec::new());
    for &Handler { rule, .. } in handlers.filter(|handler| handler.trigger.covers(trigger)) {
        match refusal(model, logic, rule, from, edge) {
            Some(Refusal::Guard) => false_guards
                .extend(chart[rule].guard.iter().map(|it| format!("`{}`", print(&it.tokens)))),
            Some(Refusal::NoArm) => {
                others.push(format!("for {} {}", rule_in_state(chart, rule), no_arm(&chart[rule])))
            }
            Some(Refusal::BySubMachine) => {
                let id = chart[chart[rule].source].sub_machine;
                others.extend(id.map(|id| format!("{} refuses the event", sub_machine(chart, id))));
            }
            None => {}
        }
        if false_guards.len() > ITEMS {
            break;
        }
    }
    false_guards.dedup();
    others.dedup();
    if !false_guards.is_empty() {
        let _ = write!(line, ", with {} false", list(false_guards.into_iter(), "and"));
    }
    if !others.is_empty() {
        let _ = write!(line, ", while {}", list(others.into_iter(), "and"));
    }
    line
}

/// Why a step needs a rule not to be enabled, though the active states would let it be.
enum Refusal {
    Guard,
    NoArm,
    BySubMachine,
}

fn refusal(
    model: &Model,
    logic: &mut Logic,
    rule: RuleId,
    from: &Node,
    edge: &Edge,
) -> Option<Refusal> {
    let mut is_ruled_out = |formula| {
        let formula = model.given(logic, formula, &from.situation.machine.active);
        formula != Formula::FALSE && logic.excludes(edge.assumed, formula)
    };
    let conditions = &model.conditions[rule.0];
    if is_ruled_out(conditions.guard) {
        Some(Refusal::Guard)
    } else if !is_ruled_out(conditions.enabled) {
        None
    } else if model.chart[rule].response == Response::Forward {
        Some(Refusal::BySubMachine)
    } else {
        Some(Refusal::NoArm)
    }
}

fn no_arm(rule: &Rule) -> &'static str {
    if rule.is_random() {
        "every arm's guard is false"
    } else {
        "no arm can win (a score that is no literal may be NaN)"
    }
}

/// `` the sub-machine `attack` in `Slam` ``
fn sub_machine(chart: &Chart, id: SubMachineId) -> String {
    format!("the sub-machine `{}` in `{}`", chart[chart[id].field].name, chart[chart[id].host].name)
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
