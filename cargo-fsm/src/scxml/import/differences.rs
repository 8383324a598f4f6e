//! Warns of the transitions that are picked or taken differently here.

use super::chart::{Chart, Kind, Transition, covers};
use super::source::{Source, attribute, tag};

pub fn warn(source: &Source, chart: &Chart) {
    for rule in &chart.transitions {
        warn_of_regions(source, chart, rule);
        warn_of_history(source, chart, rule);
        if can_hold(chart, rule) && rule.domain == Some(rule.source) {
            let message = "this transition now waits while its targets are active";
            let note = "in SCXML it fires again and again, for as long as its condition is true";
            source.warn(tag(rule.element), message, note);
        }
    }
}

/// Whether its rule needs `reenter` to do what it does in SCXML, or to say that this is meant.
pub fn reenters(chart: &Chart, rule: &Transition) -> bool {
    let Some(domain) = rule.domain.filter(|&domain| domain != rule.source) else { return false };
    let is_inside = |outer| move |&target: &usize| chart.is_inside(target, outer);
    let mut left = chart.lineage(rule.source).take_while(|&state| state != domain);
    let restarts_regions = left.any(|state| {
        chart.states[state].kind == Kind::Parallel && rule.targets.iter().any(is_inside(state))
    });
    restarts_regions || rule.targets.iter().all(is_inside(rule.source)) || can_hold(chart, rule)
}

fn can_hold(chart: &Chart, rule: &Transition) -> bool {
    rule.descriptors.is_empty()
        && rule.targets.iter().all(|&target| {
            !matches!(chart.states[target].kind, Kind::History { .. })
                && chart.can_be_active_together(rule.source, target)
        })
}

/// If both transitions have targets they conflict, and the inner one wins in SCXML too.
fn warn_of_regions(source: &Source, chart: &Chart, outer: &Transition) {
    let is_rival = |inner: &&Transition| {
        let mut around = chart.lineage(inner.source).skip(1).take_while(|&it| it >= outer.source);
        chart.is_inside(inner.source, outer.source)
            && (inner.domain.is_none() || outer.domain.is_none())
            && share_event(inner, outer)
            && around.any(|it| {
                chart.states[it].kind == Kind::Parallel && chart.states[it].children.len() > 1
            })
    };
    if let Some(inner) = chart.transitions.iter().find(is_rival) {
        let name = &chart.states[inner.source].name;
        let message = format!("this transition no longer fires together with the one in `{name}`");
        let note = "a state is asked only if none of the regions inside it takes the event; \
            SCXML asks it for each region that doesn't";
        source.warn(tag(outer.element), message, note);
    }
}

fn share_event(a: &Transition, b: &Transition) -> bool {
    let overlap = |a: &str, b: &str| a == "*" || b == "*" || covers(a, b) || covers(b, a);
    (a.descriptors.is_empty() && b.descriptors.is_empty())
        || a.descriptors.iter().any(|a| b.descriptors.iter().any(|b| overlap(a, b)))
}

fn warn_of_history(source: &Source, chart: &Chart, rule: &Transition) {
    for history in rule.targets.iter().map(|&target| &chart.states[target]) {
        let (Kind::History { is_deep }, Some(parent)) = (history.kind, history.parent) else {
            continue;
        };
        let reaches_down =
            is_deep || history.initial.iter().any(|&it| chart.states[it].parent != Some(parent));
        let from = &chart.states[rule.source];
        let is_leaf_child = from.parent == Some(parent) && from.children.is_empty();
        if reaches_down && chart.is_inside(rule.source, parent) && !is_leaf_child {
            let name = &chart.states[parent].name;
            let message = format!("this transition now leaves everything inside `{name}`");
            let note = "in SCXML, what is left depends on the states that the history leads to";
            source.warn(attribute(rule.element, "target"), message, note);
        }
    }
}
