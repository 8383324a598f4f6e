//! Says what happens in one step of a run.

use std::fmt::Write;

use super::{ITEMS, arm_in_state, list, rule_in_state};
use crate::chart::{Chart, Response, Rule, RuleId, StateId, SubMachineId};
use crate::checks::model::{Formula, Handler, Logic, Model, TriggerKind};
use crate::checks::search::{Cause, Edge, Premise, Situation};
use crate::tokens::print;

/// `before` has the premises of the step that led to `from`.
pub fn line(
    model: &Model,
    logic: &mut Logic,
    from: &Situation,
    edge: &Edge,
    before: &[Premise],
) -> String {
    let mut line = cause(model, logic, from, edge, before);
    for premise in &edge.premises {
        if let Premise::Finishes(id) = *premise {
            let and = if line.is_empty() { "" } else { ", and " };
            let _ = write!(line, "{and}{} finishes", sub_machine(model.chart, id));
        }
    }
    line
}

fn cause(
    model: &Model,
    logic: &mut Logic,
    from: &Situation,
    edge: &Edge,
    before: &[Premise],
) -> String {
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
            let failed = from.machine.failed().unwrap_or(StateId::ROOT);
            return format!("code of `{}` fails, and {line} takes the error", chart[failed].name);
        }
        Cause::Work if edge.sets_var => return "the `tick` blocks run".to_owned(),
        Cause::Timer(_)
        | Cause::Start
        | Cause::Work
        | Cause::Stretch
        | Cause::Repeat
        | Cause::EndOfRepeat(_)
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
    let active = &from.machine.active;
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
    from: &Situation,
    edge: &Edge,
) -> Option<Refusal> {
    let mut is_ruled_out = |formula| {
        let formula = model.given(logic, formula, &from.machine.active, &from.values);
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
