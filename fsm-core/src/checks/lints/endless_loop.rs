//! `endless_loop`.

use crate::chart::RuleId;
use crate::checks::liveness::Liveness;
use crate::checks::loops;
use crate::checks::model::Model;
use crate::checks::report::{Place, Reporter};
use crate::checks::search::{Explorer, Slice};
use crate::checks::story;
use crate::diagnostic::Diagnostic;
use crate::hash::Set;
use crate::lint::{Level, Lint};
use crate::plan::TransitionId;

const LINT: Lint = Lint::EndlessLoop;

/// True if a loop was reported as an error.
pub fn endless_loops(
    explorer: &mut Explorer,
    liveness: &Liveness,
    reporter: &mut Reporter,
) -> bool {
    let (model, chart) = (explorer.model, explorer.model.chart);
    explorer.begin_lint();
    let suspects = loops::suspects(model, &mut explorer.logic, liveness);
    let is_open = |&rule: &RuleId| {
        suspects[chart[rule].source.0]
            && loops::is_instant(model, rule)
            && reporter.level(LINT, Place::Rule(rule)) != Level::Allow
    };
    let mut open: Vec<_> = chart.rule_ids().filter(is_open).collect();
    if open.is_empty() {
        return false;
    }
    let followed = liveness.effective_timers(model);
    let (mut reported, mut is_error) = (Set::default(), false);
    while let Some(slice) = explorer.slice_for_some(|state| {
        open.binary_search_by_key(&state, |&rule| chart[rule].source).is_ok()
    }) {
        let mut find = |explorer: &mut Explorer, slice: &Slice| {
            loops::find(explorer, slice, &followed, &|it| loops::is_instant(model, it))
        };
        let Ok(cycles) = explorer.with_or_without_vars(&slice, &mut find) else { break };
        open.retain(|&rule| !slice.has(chart, chart[rule].source));
        for cycle in cycles {
            // Allowing any of its rules allows the loop.
            let instant = cycle
                .iter()
                .map(|&arm| model.plan[arm].rule)
                .filter(|&rule| loops::is_instant(model, rule));
            let leniency = |&rule: &RuleId| (reporter.level(LINT, Place::Rule(rule)) as u8, rule);
            if let Some(rule) = instant.min_by_key(leniency).filter(|&rule| reported.insert(rule)) {
                is_error |= reporter.level(LINT, Place::Rule(rule)) == Level::Deny;
                reporter.report(LINT, Place::Rule(rule), || describe(model, rule, &cycle));
            }
        }
    }
    super::unchecked(chart, [(LINT, open.into_iter().map(Place::Rule).collect())], reporter);
    is_error
}

/// Loops of raised events only warn, since they end in an overrun, and a release has accepted them.
pub fn endless_raises(explorer: &mut Explorer, liveness: &Liveness, reporter: &mut Reporter) {
    let (model, chart) = (explorer.model, explorer.model.chart);
    let mut open = loops::raising_in_turn(model, liveness);
    if open.is_empty() {
        return;
    }
    explorer.begin_lint();
    explorer.budget.0 /= 4;
    let followed = liveness.effective_timers(model);
    let mut reported = Set::default();
    while let Some(slice) = explorer.slice_for_some(|state| {
        open.binary_search_by_key(&state, |&rule| chart[rule].source).is_ok()
    }) {
        let Ok(cycles) =
            loops::find(explorer, &slice, &followed, &|it| open.binary_search(&it).is_ok())
        else {
            break;
        };
        open.retain(|&rule| !slice.has(chart, chart[rule].source));
        for cycle in cycles {
            let rules = cycle.iter().map(|&arm| model.plan[arm].rule);
            let leniency = |&rule: &RuleId| (reporter.level(LINT, Place::Rule(rule)) as u8, rule);
            if !rules.clone().any(|rule| loops::is_instant(model, rule))
                && let Some(rule) = rules.min_by_key(leniency).filter(|&rule| reported.insert(rule))
            {
                let help = "add a guard that ends the loop, or raise the event from a timer";
                reporter
                    .advise(LINT, Place::Rule(rule), || describe(model, rule, &cycle).help(help));
            }
        }
    }
}

fn describe(model: &Model, rule: RuleId, cycle: &[TransitionId]) -> Diagnostic {
    let chart = model.chart;
    let cycle: Vec<_> = cycle.iter().map(|&it| (model.plan[it].rule, model.plan[it].arm)).collect();
    let (before, from) = cycle.split_at(cycle.iter().position(|it| it.0 == rule).unwrap_or(0));
    let mut seen = Set::default();
    let rules: Vec<_> = from.iter().chain(before).filter(|&&rule| seen.insert(rule)).collect();
    let steps =
        story::list(rules.iter().map(|&&(rule, arm)| story::arm_in_state(chart, rule, arm)), "and");
    let note = match rules.len() {
        1 => format!("{steps} is enabled again as soon as it has fired"),
        _ => format!("{steps} follow one another"),
    };
    Diagnostic::error(chart[rule].head, "this rule fires for ever, with no time passing")
        .note(note + ", whatever the guards say")
        .help(
            "add a guard that ends the loop, or wait in it with `when` or a timer that is not zero",
        )
}
