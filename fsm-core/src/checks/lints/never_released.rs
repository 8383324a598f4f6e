//! `never_released`.

use crate::chart::{Response, RuleId};
use crate::checks::liveness::{Answer, Liveness};
use crate::checks::model::{EventKind, Model, Queued};
use crate::checks::report::{Place, Reporter};
use crate::checks::search::{Cause, Exhausted, Explorer, Graph, Mode, Node, Query, Status};
use crate::checks::story;
use crate::diagnostic::Diagnostic;
use crate::lint::{Level, Lint};

const LINT: Lint = Lint::NeverReleased;

/// A step in which a `defer` stores an event in vain.
struct Loss {
    rule: RuleId,
    kind: EventKind,
    /// The node that it leads to.
    end: usize,
}

pub fn never_released(explorer: &mut Explorer, liveness: &Liveness, reporter: &mut Reporter) {
    let chart = explorer.model.chart;
    let is_asked = |&rule: &RuleId| {
        chart[rule].response == Response::Defer
            && liveness.fires[rule.0] == Answer::Yes
            && reporter.level(LINT, Place::Rule(rule)) != Level::Allow
    };
    let rules: Vec<_> = chart.rule_ids().filter(is_asked).collect();
    if !rules.is_empty() {
        explorer.begin_lint();
        _ = search(explorer, liveness, &rules, reporter);
    }
}

fn search(
    explorer: &mut Explorer,
    liveness: &Liveness,
    rules: &[RuleId],
    reporter: &mut Reporter,
) -> Result<(), Exhausted> {
    let model = explorer.model;
    let followed = liveness.effective_timers(model);
    let slice = explorer.slice(&[], &[]);
    if losses(model, &*explorer.untimed(&slice, &followed)?, rules).is_empty() {
        return Ok(());
    }
    let mut search = explorer.search(Query::new(&slice, &followed, Mode::Timed))?;
    search.explore_all()?;
    for Loss { rule, kind, end } in losses(model, &search.graph, rules) {
        let run = search.run_to(end)?;
        let event = model
            .chart
            .events
            .get(kind)
            .map_or("an event".to_owned(), |it| format!("`{}`", it.name));
        let finding = Diagnostic::error(
            model.chart[rule].head,
            format!("this can store {event} where no later state handles it"),
        )
        .help(
            "add a rule for it to a state that comes later, or write `ignore` in place of `defer`",
        );
        if run.is_confirmed {
            reporter.report(LINT, Place::Rule(rule), || {
                story::add(model, search.logic, &slice, &run, None, finding)
            });
        }
    }
    Ok(())
}

/// For each of the rules, the nearest.
fn losses(model: &Model, graph: &Graph, rules: &[RuleId]) -> Vec<Loss> {
    let mut can_be_handled = vec![None; model.event_kinds];
    let mut losses: Vec<Loss> = Vec::new();
    for edge in graph.nodes.iter().flat_map(|node| &node.edges) {
        let (Cause::Event(kind) | Cause::Raised(kind)) = edge.cause else { continue };
        let mut fired = edge.fired.iter().map(|&arm| model.plan[arm].rule);
        let Some(rule) = fired.find(|it| rules.contains(it)) else { continue };
        let is_stored = |it: &Queued| it.kinds().contains(&kind);
        let mut handles = |node: &Node| {
            node.status == Status::Overrun
                || node
                    .edges
                    .iter()
                    .any(|it| it.cause == Cause::Released(kind) && !it.fired.is_empty())
        };
        let can_be_handled =
            can_be_handled[kind].get_or_insert_with(|| graph.leading_to(&mut handles, &|_| true));
        if can_be_handled[edge.to] || !graph.nodes[edge.to].situation.deferred.iter().any(is_stored)
        {
            continue;
        }
        let loss = Loss { rule, kind, end: edge.to };
        match losses.iter_mut().find(|it| it.rule == rule) {
            Some(known) if graph.nodes[known.end].distance <= graph.nodes[edge.to].distance => {}
            Some(known) => *known = loss,
            None => losses.push(loss),
        }
    }
    losses
}
