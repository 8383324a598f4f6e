//! Finds the cycles in which a machine would spin with no time passing.

use super::liveness::{Answer, Liveness};
use super::model::{ANY_EVENT, Formula, Handler, Logic, Model, Queued, TriggerKind};
use super::reach::Reach;
use super::search::{Cause, Edge, Exhausted, Explorer, Graph, Mode, Node, Query, Slice, Status};
use crate::chart::{RuleId, Trigger};
use crate::hash::insert_sorted;
use crate::plan::TransitionId;

/// Each takes one link off the chains of raised events. What is left only costs a search.
const PRUNINGS: usize = 8;

/// By state: it could keep a loop going, whatever the opaque guards say.
pub fn suspects(model: &Model, logic: &mut Logic, liveness: &Liveness) -> Vec<bool> {
    let chart = model.chart;
    let is_live = |rule: &RuleId| liveness.fires[rule.0] != Answer::No;
    let instant: Vec<_> =
        chart.rule_ids().filter(|&it| is_instant(model, it)).filter(is_live).collect();
    let mut suspects = vec![false; chart.states.len()];
    if instant.is_empty() {
        return suspects;
    }
    let has_queue = chart.actions().any(|action| !action.raises.is_empty());
    let is_queued = |rule: &RuleId| match chart[*rule].trigger {
        Trigger::On(_) => has_queue,
        ref trigger => matches!(trigger, Trigger::Done),
    };
    let mut again = Reach::new(chart, model.plan);
    let queued = chart.rule_ids().filter(is_queued).filter(is_live);
    instant.iter().copied().chain(queued).for_each(|rule| again.fire(rule));
    // A history may bring back any state.
    let has_history = !chart.histories.is_empty();
    for &rule in &instant {
        let source = chart[rule].source;
        suspects[source.0] |= has_history || again.entered[source.0] || !model.leaves_source(rule);
    }
    // If one outcome of the opaque guards stops them all, there is a way out of every loop.
    let mut stops_all = Formula::TRUE;
    for &rule in instant.iter().filter(|&&rule| suspects[chart[rule].source.0]) {
        let guard = model.conditions[rule.0].enabled;
        let is_opaque = model.is_opaque(logic, guard) && chart[rule].timer().is_none();
        stops_all = logic.and(stops_all, !guard).filter(|_| is_opaque).unwrap_or(Formula::FALSE);
    }
    if stops_all != Formula::FALSE {
        suspects.fill(false);
    }
    suspects
}

/// The rules that take a raised event, and may raise one that such a rule takes in turn.
pub fn raising_in_turn(model: &Model, liveness: &Liveness) -> Vec<RuleId> {
    let chart = model.chart;
    if model.program.queue.events == 0 {
        return Vec::new();
    }
    // A step with a target may bring any of these about.
    let is_automatic =
        |rule: &RuleId| matches!(chart[*rule].trigger, Trigger::Always | Trigger::Done);
    let automatic = chart.rule_ids().filter(is_automatic).flat_map(|rule| &model.raises[rule.0]);
    let by_states = model.states.iter().flat_map(|it| it.on_entry.iter().chain(&it.on_exit));
    let by_moving: Vec<_> = by_states.chain(automatic).collect();
    let is_live_on = |rule: &RuleId| {
        matches!(chart[*rule].trigger, Trigger::On(_)) && liveness.fires[rule.0] != Answer::No
    };
    let mut rules: Vec<_> = chart.rule_ids().filter(is_live_on).collect();
    for _ in 0..PRUNINGS {
        rules.retain(|&rule| {
            !model.raises[rule.0].is_empty() || (model.has_target(rule) && !by_moving.is_empty())
        });
        let moves = rules.iter().any(|&rule| model.has_target(rule));
        let by_rules = rules.iter().flat_map(|rule| &model.raises[rule.0]);
        let mut raised = Vec::new();
        for &kind in
            by_rules.chain(by_moving.iter().copied().filter(|_| moves)).flat_map(Queued::kinds)
        {
            insert_sorted(&mut raised, kind);
        }
        let is_raised = |handler: &Handler| match handler.trigger {
            TriggerKind::Event(ANY_EVENT) => !raised.is_empty(),
            TriggerKind::Event(kind) | TriggerKind::Internal(kind) => {
                raised.binary_search(&kind).is_ok() || raised.last() == Some(&ANY_EVENT)
            }
            _ => false,
        };
        let count = rules.len();
        rules.retain(|&rule| model.handlers_of(rule).iter().any(is_raised));
        if rules.len() == count {
            break;
        }
    }
    rules
}

pub fn is_instant(model: &Model, rule: RuleId) -> bool {
    match model.chart[rule].trigger {
        Trigger::Always => true,
        Trigger::Timeout(timer) => model.delay(model.chart[timer].rule) == Some(0),
        _ => model.delay(rule) == Some(0) && model.chart[rule].declared_timer().is_none(),
    }
}

/// The arms of each loop in `slice` that nothing leads out of, in the order in which they fire. One of
/// them `keeps_going` by itself.
pub fn find(
    explorer: &mut Explorer,
    slice: &Slice,
    followed: &[bool],
    keeps_going: &dyn Fn(RuleId) -> bool,
) -> Result<Vec<Vec<TransitionId>>, Exhausted> {
    let model = explorer.model;
    if cycles(model, &*explorer.untimed_with_blurred_store(slice, followed)?, keeps_going)
        .is_empty()
    {
        return Ok(Vec::new());
    }
    // The timers may keep the machine away from it.
    Ok(cycles(
        model,
        &explorer.search(Query::new(slice, followed, Mode::Timed))?.finish()?,
        keeps_going,
    ))
}

fn cycles(
    model: &Model,
    graph: &Graph,
    keeps_going: &dyn Fn(RuleId) -> bool,
) -> Vec<Vec<TransitionId>> {
    let is_urgent =
        |edge: &Edge| matches!(edge.cause, Cause::Timer(it) if model.delay(it) == Some(0));
    let takes_no_time = |edge: &Edge| match edge.cause {
        Cause::Event(_) | Cause::When | Cause::Reentry => false,
        Cause::Timer(_) => is_urgent(edge),
        _ => true,
    };
    let is_way_out = |node: &Node| match node.status {
        Status::Transient => false,
        Status::Settled => !node.edges.iter().any(is_urgent),
        Status::Unexplored | Status::Overrun => true,
    };
    let escapes = graph.leading_to(&mut { is_way_out }, &takes_no_time);
    let (mut cycles, mut is_walked) = (Vec::new(), escapes);
    for start in (0..graph.nodes.len()).filter(|&node| graph.nodes[node].is_exact) {
        let (mut node, mut walk) = (start, Vec::new());
        while !std::mem::replace(&mut is_walked[node], true) {
            // The loop is the way on which no code fails.
            let succeeds = |edge: &Edge| graph.nodes[edge.to].situation.machine.failed().is_none();
            let mut edges = graph.nodes[node].edges.iter();
            let Some(edge) = edges.rfind(|it| takes_no_time(it) && succeeds(it)) else {
                break;
            };
            walk.push((node, edge));
            node = edge.to;
        }
        let cycle = walk.iter().skip_while(|(visited, _)| *visited != node);
        let fired: Vec<_> = cycle.flat_map(|(_, edge)| &edge.fired).copied().collect();
        if fired.iter().any(|&arm| keeps_going(model.plan[arm].rule)) {
            cycles.push(fired);
        }
    }
    cycles
}
