//! `dead_rule`, and `shadowed_guard` where that says more.

use super::shadowed_guard;
use crate::chart::{Chart, Condition, RuleId, StateId, Trigger};
use crate::checks::liveness::{Answer, Liveness};
use crate::checks::model::{Model, TriggerKind};
use crate::checks::obstacles::{Obstacle, can_finish, is_active_with};
use crate::checks::report::{Place, Reporter};
use crate::checks::story::{list, rule_in_state};
use crate::diagnostic::Diagnostic;
use crate::lint::Lint;

/// `shadows` has, by rule, the earlier rule whose guard its own implies.
pub fn dead_rules(
    model: &Model,
    liveness: &Liveness,
    shadows: &[Option<RuleId>],
    reporter: &mut Reporter,
) {
    let chart = model.chart;
    for rule in chart.rule_ids().filter(|&rule| liveness.is_asked(chart, rule)) {
        let obstacle = liveness.obstacles[rule.0];
        let is_unguarded = |earlier: RuleId| chart[earlier].guard.is_none();
        let is_plainly_dead = matches!(obstacle, Some(Obstacle::Behind(it)) if is_unguarded(it));
        if let Some(earlier) = shadows[rule.0].filter(|_| !is_plainly_dead) {
            let describe = || shadowed_guard::describe(chart, rule, earlier);
            reporter.report(Lint::ShadowedGuard, Place::Rule(rule), describe);
        } else if liveness.fires[rule.0] == Answer::No {
            reporter.report(Lint::DeadRule, Place::Rule(rule), || {
                let (why, help) = match obstacle {
                    Some(obstacle) => explain(chart, rule, obstacle),
                    None => explain_by_rivals(model, liveness, rule),
                };
                let message = format!("{} never fires", rule_in_state(chart, rule));
                Diagnostic::error(chart[rule].head, message).note(why).help(help)
            });
        }
    }
}

/// The cause, and the mend.
fn explain(chart: &Chart, rule: RuleId, obstacle: Obstacle) -> (String, &'static str) {
    let source = chart[rule].source;
    let name = &chart[source].name;
    match obstacle {
        Obstacle::Impossible => (why_impossible(chart, rule), "mend the guard, or remove the rule"),
        Obstacle::Behind(earlier) => (
            format!(
                "`{}` comes before it, and is always picked first",
                chart.trigger_text(earlier)
            ),
            "put the narrower rule first, or give the other a guard",
        ),
        Obstacle::Exhausted => (
            format!("the rules before it in `{name}` cover every case between them"),
            "move it before them, or remove it",
        ),
        Obstacle::Overridden => (
            format!(
                "wherever the machine is in `{name}`, an inner state has a rule for this {}, and inner rules win",
                if matches!(chart[rule].trigger, Trigger::Timeout(_)) { "timer" } else { "event" }
            ),
            "remove the inner rules or give them guards, or remove this one",
        ),
        Obstacle::Outrun(timer) => (
            format!("{} always leaves `{name}` before it is due", rule_in_state(chart, timer)),
            "shorten this timer, or move it to a state that stays active for long enough",
        ),
        Obstacle::NeverFinished if source == StateId::ROOT => (
            "a top-level final state ends the machine, so no rule sees it".to_owned(),
            "put the action in the final state's `entry`",
        ),
        Obstacle::NeverFinished => {
            let regions = chart[source].children.iter().filter(|_| chart[source].is_parallel());
            let lacking = regions.copied().find(|&region| !can_finish(chart, region));
            let name = &chart[lacking.unwrap_or(source)].name;
            (
                format!("`{name}` has no final state directly inside it, so it never finishes"),
                "mark the last step as a `final state`",
            )
        }
        Obstacle::NeverStarted(timer) => (
            format!("the timer `{}` is never started", chart[timer].name),
            "give it a time where it is declared, or `start!` it in an action",
        ),
        Obstacle::NeverRaised(event) => (
            format!("`{}` is an internal event, and nothing raises it", chart[event].name),
            "`raise!` it in an action, or move it to `events` if it comes from outside",
        ),
        Obstacle::Holds => (
            format!("its targets are active whenever `{name}` is, so it holds and does nothing"),
            "to leave and enter them again, write `=> reenter …`",
        ),
    }
}

fn why_impossible(chart: &Chart, rule: RuleId) -> String {
    let (source, mut facts) = (chart[rule].source, Vec::new());
    if let Some(guard) = &chart[rule].guard {
        guard.condition.each_atom(&mut |atom| {
            if let Condition::Active(state, _) = *atom
                && let Some(is_active) = is_active_with(chart, state, source)
            {
                let how_often = if is_active { "always" } else { "never" };
                facts.push(format!("`{}` is {how_often} active", chart[state].name));
            }
        });
    }
    let why = format!("its guard can't be true while `{}` is active", chart[source].name);
    if facts.is_empty() { why } else { format!("{why}: {} then", list(facts.into_iter(), "and")) }
}

/// For a rule that the search never saw fire: names the live rules that can get in its way.
fn explain_by_rivals(model: &Model, liveness: &Liveness, rule: RuleId) -> (String, &'static str) {
    let (chart, source) = (model.chart, model.chart[rule].source);
    let (name, trigger) = (&chart[source].name, &chart[rule].trigger);
    let handlers = || model.states[source.0].handlers.iter().filter(|it| it.rule == rule);
    let shares_trigger = |other: RuleId| {
        let others = model.states[chart[other].source.0].handlers.iter();
        let mut triggers = others
            .filter(|it| it.rule == other && it.trigger != TriggerKind::Done)
            .map(|it| it.trigger);
        triggers.any(|trigger| {
            handlers().any(|own| own.trigger.covers(trigger) || trigger.covers(own.trigger))
        })
    };
    let is_brief = !liveness.settles[source.0];
    let is_rival = |&other: &RuleId| {
        let leaves =
            model.changes(other).any(|it| chart.contains(it.domain, source) && it.domain != source);
        let is_near = is_active_with(chart, chart[other].source, source) != Some(false);
        let comes_first = match (trigger, &chart[other].trigger) {
            (Trigger::Catch(_), _) => {
                chart.contains(source, chart[other].source) && shares_trigger(other)
            }
            (_, Trigger::Always) if is_brief => leaves,
            (Trigger::Timer(_), Trigger::Timer(_) | Trigger::Timeout(_))
            | (Trigger::Timeout(_), Trigger::Timer(_)) => leaves,
            (Trigger::Timeout(own), Trigger::Timeout(other)) if own != other => leaves,
            _ => (leaves || chart.contains(source, chart[other].source)) && shares_trigger(other),
        };
        is_near && comes_first
    };
    let live = chart.rule_ids().filter(|it| liveness.fires[it.0] == Answer::Yes);
    let rivals = list(live.filter(is_rival).map(|it| rule_in_state(chart, it)), "or");
    let mut causes = Vec::new();
    if matches!(trigger, Trigger::Done) {
        causes.push(format!("`{name}` has not finished"));
    }
    match *trigger {
        Trigger::Catch(_) => {
            causes.push(format!("no code of `{name}` or of a state inside it fails"))
        }
        Trigger::Timeout(timer) => causes.push(format!("`{}` is not due", chart[timer].name)),
        _ if handlers().all(|it| matches!(it.trigger, TriggerKind::Internal(_)))
            && handlers().next().is_some() =>
        {
            causes.push("its internal event is not raised then".to_owned());
        }
        _ => {}
    }
    if chart[rule].guard.is_some() {
        causes.push("its guard is false".to_owned());
    }
    if model.changes(rule).any(|change| change.holds_in.is_some()) {
        causes.push("its targets are active already".to_owned());
    }
    if !rivals.is_empty() {
        causes.push(format!("{rivals} comes first"));
    } else if (is_brief && !matches!(trigger, Trigger::Catch(_))) || causes.is_empty() {
        causes.push(format!("`{name}` is left before the rule's turn comes"));
    }
    let why = format!("in every run that enters `{name}`, {}", causes.join(", or "));
    if matches!(trigger, Trigger::Catch(_)) && causes.len() == 1 {
        return (
            why,
            "pass an error on with `?`, or move the rule to the state whose code can fail",
        );
    }
    (why, "change what stands in its way, or remove the rule")
}
