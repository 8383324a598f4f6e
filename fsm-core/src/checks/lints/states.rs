//! `unreachable_state` and `dead_end`.

use crate::chart::{Chart, Node, RuleId, StateId};
use crate::checks::liveness::{Answer, Liveness};
use crate::checks::report::{Place, Reporter};
use crate::checks::story::{list, rule_in_state};
use crate::diagnostic::Diagnostic;
use crate::lint::Lint;

pub fn unreachable_states(chart: &Chart, liveness: &Liveness, reporter: &mut Reporter) {
    let is_dead = |state: StateId| liveness.is_entered[state.0] == Answer::No;
    for state in chart.state_ids().filter(|&state| is_dead(state)) {
        if let Some(parent) = chart[state].parent.filter(|&parent| !is_dead(parent)) {
            let describe = || why_unreachable(chart, liveness, state, parent);
            reporter.report(Lint::UnreachableState, Place::State(state), describe);
        }
    }
}

fn why_unreachable(chart: &Chart, liveness: &Liveness, id: StateId, parent: StateId) -> Diagnostic {
    let (name, outer) = (&chart[id].name, &chart[parent].name);
    let mistake =
        Diagnostic::error(&chart[id].ident, format!("the state `{name}` is never entered"));
    let is_within = |node| node == Node::State(id) || chart.is_inside(node, id);
    let leads_in = |&rule: &RuleId| {
        let mut targets = chart[rule].arms.iter().flat_map(|arm| &arm.targets);
        !chart.contains(id, chart[rule].source) && targets.any(|&it| is_within(chart[it].node))
    };
    let (dead, stranded): (Vec<_>, Vec<_>) =
        chart.rule_ids().filter(leads_in).partition(|&rule| liveness.is_asked(chart, rule));
    if let Some(&rule) =
        dead.iter().find(|it| liveness.fires[it.0] == Answer::Yes && chart[**it].may_lack_arm())
    {
        let note = format!(
            "{} has an arm that leads to it, but never takes that arm",
            rule_in_state(chart, rule)
        );
        return mistake.note(note).help("mend that, or add another way in");
    }
    if !dead.is_empty() {
        let rules = list(dead.iter().map(|&rule| rule_in_state(chart, rule)), "and");
        let verb = if dead.len() == 1 {
            "leads to it, but never fires"
        } else {
            "lead to it, but never fire"
        };
        return mistake.note(format!("{rules} {verb}")).help("mend that, or add another way in");
    }
    if !stranded.is_empty() {
        let mut sources: Vec<_> = stranded.iter().map(|&rule| chart[rule].source).collect();
        sources.dedup();
        let verb = if sources.len() == 1 { "is" } else { "are" };
        let sources = list(sources.iter().map(|&it| format!("`{}`", chart[it].name)), "and");
        return mistake
            .note(format!("it is only entered from {sources}, which {verb} never entered either"))
            .help("add a way in from a state that the machine does reach");
    }
    let initial = &chart[parent].initial;
    let is_default = match initial[..] {
        [] => chart[parent].children[0] == id,
        _ => initial.iter().any(|&target| is_within(chart[target].node)),
    };
    let note = if is_default {
        format!("`{outer}` would start in it, but every way into `{outer}` names another state")
    } else if initial.is_empty() {
        let first = &chart[chart[parent].children[0]].name;
        format!("no rule leads to it, and `{outer}` starts in `{first}`")
    } else {
        format!("no rule leads to it, and `{outer}` starts in `{}`", chart.targets_text(initial))
    };
    mistake.note(note).help(format!("add a rule that ends in `=> {name}`, or remove the state"))
}

pub fn dead_ends(chart: &Chart, liveness: &Liveness, reporter: &mut Reporter) {
    for (id, state) in chart.state_ids().zip(&chart.states) {
        let is_stuck = liveness.moves_on[id.0] == Answer::No && state.children.is_empty();
        // A way out that never fires has a report of its own.
        let has_dead_exit = || {
            state.rules.iter().any(|&rule| {
                chart[rule].has_target()
                    && reporter.level(Lint::DeadRule, Place::Rule(rule)) == crate::lint::Level::Deny
            })
        };
        if is_stuck
            && !state.is_final()
            && liveness.is_entered[id.0] != Answer::No
            && !has_dead_exit()
        {
            reporter.report(Lint::DeadEnd, Place::State(id), || {
                let name = &state.name;
                let is_region = chart.lanes[state.lane] == id;
                let ending = if is_region {
                    String::new()
                } else {
                    format!(", or write `final state {name}` if it is an ending")
                };
                Diagnostic::error(&state.ident, format!("there is no way out of `{name}`"))
                    .note("no rule with a target can fire while it is active")
                    .help(format!("add a rule that leaves it{ending}"))
            });
        }
    }
}
