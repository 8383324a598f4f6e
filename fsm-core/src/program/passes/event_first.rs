//! Asks which event it is before asking which states are active, so that a step passes over the
//! levels that have no rule for it.

use super::groups::{self, Group};
use crate::chart::{Alternative, Chart, RuleId, StateId, Trigger};
use crate::program::{EventArm, Node, Precedence, Program, rules_of};

pub fn run(chart: &Chart, program: &mut Program) {
    // With no rule to inherit, one question about the state is enough, so that one stays first.
    let is_inherited = |state: StateId| {
        !chart[state].children.is_empty()
            && chart[state].rules.iter().any(|&rule| matches!(chart[rule].trigger, Trigger::On(_)))
    };
    if chart.lanes.len() == 1 && !chart.state_ids().skip(1).any(is_inherited) {
        return;
    }
    let rules = rules_of(&program.on_event);
    let own = rules.partition_point(|&rule| chart[rule].source == StateId::ROOT);
    // The machine's own rules are asked last, so an `on _` among them need not spoil the rest.
    for first in [0, own] {
        let groups = groups::split(chart, &rules[first..]);
        if groups.first().is_none_or(|group| group.events.is_empty()) {
            continue;
        }
        let mut arms = Vec::new();
        for group in groups {
            let whole_pattern_of = is_lone_name(chart, &group).then_some(group.rules[0]);
            let body = vec![gather(chart, &group.rules)];
            arms.push(EventArm { events: group.events, whole_pattern_of, body });
        }
        program.on_event = vec![Node::IfEvent(arms)];
        if first > 0 {
            program.on_event.push(gather(chart, &rules[..first]));
        }
        return;
    }
}

fn gather(chart: &Chart, rules: &[RuleId]) -> Node {
    Node::Gather(Precedence::EVENT.tree(chart, StateId::ROOT, rules))
}

/// Whether every pattern is the same lone name, which leaves a rule nothing more to match.
fn is_lone_name(chart: &Chart, group: &Group) -> bool {
    let is_name = |&rule: &RuleId| {
        chart[rule].pattern().is_some_and(|pattern| {
            pattern.tokens.len() == 1
                && pattern.bindings.is_empty()
                && matches!(pattern.alternatives[..], [Alternative::Variant { payload: None, .. }])
        })
    };
    group.events.len() == 1 && group.rules.iter().all(is_name)
}
