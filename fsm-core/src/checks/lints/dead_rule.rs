//! `dead_rule`, and `shadowed_guard` where that says more.

use super::shadowed_guard;
use crate::chart::{Chart, Code, Condition, Hook, RuleId, StateId, Trigger};
use crate::checks::liveness::{Answer, Liveness};
use crate::checks::model::{Model, TriggerKind, mentions};
use crate::checks::obstacles::{Obstacle, can_finish, is_active_with};
use crate::checks::report::{Place, Reporter};
use crate::checks::story::caveats::{self, Caveat};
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
                let mistake = Diagnostic::error(chart[rule].head, message).note(why).help(help);
                match lost_timer_use(model, liveness, rule) {
                    Some(Caveat { note, help }) => mistake.note(note).help(help),
                    None => mistake,
                }
            });
        } else if liveness.fires[rule.0] == Answer::Yes {
            for arm in
                model.plan.transitions_of(rule).filter(|it| liveness.is_taken[it.0] == Answer::No)
            {
                let describe = || dead_arm(chart, rule, model.plan[arm].arm);
                reporter.advise(Lint::DeadRule, Place::Rule(rule), describe);
            }
        }
    }
}

fn dead_arm(chart: &Chart, rule: RuleId, position: usize) -> Diagnostic {
    let arm = &chart[rule].arms[position];
    let (targets, within) = (chart.targets_text(&arm.targets), rule_in_state(chart, rule));
    let message = format!("{within} never takes its arm {} to `{targets}`", position + 1);
    let why = match (&arm.guard, chart[rule].is_random()) {
        (Some(_), true) => "the arm's guard is false",
        (Some(_), false) => "the arm's guard is false or another arm's score wins",
        (None, _) => "another arm's score wins",
    };
    let written =
        arm.guard.as_ref().map(|it| &it.tokens).or(arm.weight.as_ref().map(|it| &it.tokens));
    Diagnostic::error(written.map_or(chart[rule].head, |it| it[..].into()), message)
        .note(format!("whenever the rule fires, {why}"))
        .help("mend the arm, or remove it")
}

/// For a rule that waits for time and has lost by the search: a `start!` or `stop!` that is in vain.
fn lost_timer_use(model: &Model, liveness: &Liveness, rule: RuleId) -> Option<Caveat> {
    let chart = model.chart;
    let waits = matches!(chart[rule].trigger, Trigger::Timer(_) | Trigger::Timeout(_));
    let live = chart.rule_ids().filter(|it| liveness.fires[it.0] == Answer::Yes);
    let mut arms = live.flat_map(|it| model.plan.transitions_of(it));
    if !waits || liveness.obstacles[rule.0].is_some() {
        return None;
    }
    arms.find_map(|arm| caveats::lost_by_entry(model, arm, Some(rule)))
}

/// The cause, and the mend.
fn explain(chart: &Chart, rule: RuleId, obstacle: Obstacle) -> (String, &'static str) {
    let source = chart[rule].source;
    let name = &chart[source].name;
    match obstacle {
        Obstacle::Impossible => (why_impossible(chart, rule), "mend the guard, or remove the rule"),
        Obstacle::Paused => (
            format!("`{name}` is paused whenever it is active"),
            "mend the `pause`, or move the rule out of the state that pauses",
        ),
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
    for guard in chart[rule].guards() {
        guard.condition.each_atom(&mut |atom| {
            if let Condition::Active(state, _) = *atom
                && let Some(is_active) = is_active_with(chart, state, source)
            {
                let how_often = if is_active { "always" } else { "never" };
                facts.push(format!("`{}` is {how_often} active", chart[state].name));
            }
        });
    }
    let what = match (&chart[rule].guard, chart[rule].guards().count()) {
        (Some(_), 1) => "its guard can't be true",
        (Some(_), _) => "its guard can't be true together with an arm's",
        (None, _) => "no arm's guard can be true",
    };
    let why = format!("{what} while `{}` is active", chart[source].name);
    if facts.is_empty() { why } else { format!("{why}: {} then", list(facts.into_iter(), "and")) }
}

/// For a `catch` that is never asked, though code in its state runs and can fail.
fn why_uncaught(
    model: &Model,
    liveness: &Liveness,
    source: StateId,
) -> Option<(String, &'static str)> {
    let chart = model.chart;
    let may_fail = |blocks: &[Hook]| blocks.iter().any(|block| block.code.may_fail());
    let is_live_catch = |rule: &RuleId| {
        matches!(chart[*rule].trigger, Trigger::Catch(_)) && liveness.fires[rule.0] == Answer::Yes
    };
    let catches: Vec<_> = chart.rule_ids().filter(is_live_catch).collect();
    for state in chart.subtree(source).filter(|it| liveness.is_entered[it.0] == Answer::Yes) {
        let name = &chart[state].name;
        let leaves = |&rule: &RuleId| {
            model.changes(rule).any(|it| it.domain != state && chart.contains(it.domain, state))
                && chart.can_be_active_together(state, chart[rule].source)
        };
        let fails_in_action = |&rule: &RuleId| {
            chart[rule].source == state && chart[rule].action.as_ref().is_some_and(Code::may_fail)
        };
        let code = if may_fail(&chart[state].entry) {
            if chart.endings().any(|ending| ending == state) {
                let why = format!(
                    "the `entry` of `{name}` can fail, but nothing catches an error once the machine is done"
                );
                return Some((why, "run that code in a state before the final one"));
            }
            format!("the `entry` of `{name}`")
        } else if may_fail(&chart[state].exit) && catches.iter().any(leaves) {
            format!("the `exit` of `{name}`")
        } else if catches.iter().any(fails_in_action) {
            format!("an action in `{name}`")
        } else {
            continue;
        };
        return Some((
            format!(
                "{code} can fail, but it runs only in the step of a `catch`, where a further error is not caught: the call returns it"
            ),
            "give that code a step of its own: let the first `catch` lead to a state whose `always` rule goes on from there",
        ));
    }
    None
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
    if matches!(trigger, Trigger::Catch(_))
        && rivals.is_empty()
        && chart[rule].guard.is_none()
        && let Some(explained) = why_uncaught(model, liveness, source)
    {
        return explained;
    }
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
        let vars = chart[rule].guard.iter().flat_map(|guard| mentions(chart, guard).vars);
        let vars = list(vars.map(|var| format!("`{}`", chart[chart[var].field].name)), "and");
        causes.push(match &*vars {
            "" => "its guard is false".to_owned(),
            _ => format!("its guard is false for every value of {vars} that comes up"),
        });
    }
    if chart[rule].arms.iter().any(|arm| arm.guard.is_some()) {
        causes.push("it has no arm to take".to_owned());
    }
    if let Some(pausing) = model.program.rules[rule.0].paused_with {
        causes.push(format!("`{}` is paused", chart[pausing].name));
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
