//! `spent_timer`.

use crate::chart::{Delay, Response, RuleId, TimerKind, Trigger};
use crate::checks::liveness::{Answer, Liveness};
use crate::checks::model::{Formula, Logic, Model, TriggerKind};
use crate::checks::report::{Place, Reporter};
use crate::checks::search::{Cause, Exhausted, Explorer, Graph, Mode, Node, Query, Status};
use crate::checks::story;
use crate::diagnostic::Diagnostic;
use crate::interpreter::is_among;
use crate::lint::{Level, Lint};

const LINT: Lint = Lint::SpentTimer;

pub fn spent_timers(explorer: &mut Explorer, liveness: &Liveness, reporter: &mut Reporter) {
    let model = explorer.model;
    let chart = model.chart;
    let mut followed = None;
    let mut reported = Vec::new();
    for rule in chart.rule_ids() {
        let Some(timer) = timer_of(model, rule) else { continue };
        let can_be_spent =
            model.conditions[rule.0].enabled != Formula::TRUE || model.follows_errors();
        if !can_be_spent
            || liveness.fires[rule.0] != Answer::Yes
            || reported.contains(&chart[rule].source)
            || reporter.level(LINT, Place::Rule(rule)) == Level::Allow
            || has_plain_way_out(model, &explorer.logic, liveness, rule)
        {
            continue;
        }
        let followed = followed.get_or_insert_with(|| {
            explorer.begin_lint();
            liveness.effective_timers(model)
        });
        if let Ok(Some(finding)) =
            explorer.with_part_of_budget(2, |it| search(it, followed, rule, timer))
        {
            reported.push(chart[rule].source);
            reporter.report(LINT, Place::Rule(rule), || finding);
        }
    }
}

/// The timer of an `after` or a `timeout` that has a target.
fn timer_of(model: &Model, rule: RuleId) -> Option<RuleId> {
    let timer = match &model.chart[rule].trigger {
        Trigger::Timer(timer) if timer.kind == TimerKind::After => rule,
        Trigger::Timeout(timer) => model.chart[*timer].rule,
        _ => return None,
    };
    model.has_target(rule).then_some(timer)
}

/// Whether `other` takes the machine at least as far as `rule` would have.
fn is_way_out(model: &Model, other: RuleId, rule: RuleId) -> bool {
    let chart = model.chart;
    let source = chart[rule].source;
    model.changes(other).any(|change| {
        (change.domain != source && chart.contains(change.domain, source))
            || model.changes(rule).any(|own| chart.contains(change.domain, own.domain))
    })
}

/// A rule that only the caller and the context decide on spares the search.
fn has_plain_way_out(model: &Model, logic: &Logic, liveness: &Liveness, rule: RuleId) -> bool {
    let states = model.chart.lineage(model.chart[rule].source);
    states.flat_map(|state| &model.states[state.0].handlers).any(|handler| {
        matches!(handler.trigger, TriggerKind::Event(_) | TriggerKind::When | TriggerKind::Always)
            && model.chart[handler.rule].response == Response::Fire
            && liveness.fires[handler.rule.0] == Answer::Yes
            && is_way_out(model, handler.rule, rule)
            && model.is_opaque(logic, handler.enabled)
    })
}

/// The settled nodes in which the timer is not set, and its rule's state has no way out.
fn stuck_nodes(model: &Model, graph: &Graph, rule: RuleId, timer: RuleId) -> Vec<usize> {
    let chart = model.chart;
    let mut is_free = |node: &Node| {
        let machine = &node.situation.machine;
        let mut taken =
            node.edges.iter().filter(|it| graph.nodes[it.to].situation.machine.failed().is_none());
        node.status == Status::Overrun
            || machine.is_done(chart)
            || !is_among(&machine.active, chart[rule].source)
            || taken.any(|edge| {
                edge.fired.iter().any(|&arm| is_way_out(model, model.plan[arm].rule, rule))
            })
    };
    let gets_out = graph.leading_to(&mut is_free, &|_| true);
    let stuck = graph
        .settled()
        .filter(|(at, node)| !gets_out[*at] && !node.situation.machine.timers.contains(&timer));
    stuck.map(|(at, _)| at).collect()
}

fn search(
    explorer: &mut Explorer,
    followed: &[bool],
    rule: RuleId,
    timer: RuleId,
) -> Result<Option<Diagnostic>, Exhausted> {
    let model = explorer.model;
    let chart = model.chart;
    let slice = explorer.slice(&[chart[rule].source], &[]);
    let untimed = explorer.untimed(&slice, followed)?;
    explorer.budget.spend(untimed.nodes.len())?;
    if stuck_nodes(model, &untimed, rule, timer).is_empty() {
        return Ok(None);
    }
    let mut search = explorer.search(Query::new(&slice, followed, Mode::Timed))?;
    search.explore_all()?;
    // Any other timer may not be set because it never was.
    let always_starts = timer == rule
        && chart[rule].timer().is_some_and(|it| !matches!(it.delay, Delay::Optional(_)));
    let graph = &search.graph;
    let was_due = |&at: &usize| {
        let last_set = graph
            .path_to(at)
            .into_iter()
            .rfind(|it| graph.nodes[it.0].situation.machine.timers.contains(&timer));
        always_starts
            || last_set.is_some_and(|(_, edge)| {
                edge.cause == Cause::Timer(timer)
                    && edge.fired.iter().all(|&it| {
                        model.plan[it].change.is_none()
                            || graph.nodes[edge.to].situation.machine.failed().is_some()
                    })
            })
    };
    let mut stuck = stuck_nodes(model, graph, rule, timer);
    stuck.sort_by_key(|&at| graph.nodes[at].distance);
    let Some(end) = stuck.into_iter().take(100).find(was_due) else { return Ok(None) };
    let run = search.run_to(end)?;
    let name = &chart[chart[rule].source].name;
    let message =
        format!("there is no way out of `{name}` once `{}` is spent", chart.trigger_text(rule));
    let finding = Diagnostic::error(chart[rule].head, message)
        .note("a timer is spent when it is due, even if its guard is false, or its step fails and the error is caught")
        .help("add a rule for that case, or ask again with `every` or `when`");
    Ok(run
        .is_confirmed
        .then(|| story::add(model, &mut explorer.logic, &slice, &run, None, finding)))
}
