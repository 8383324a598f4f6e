//! Sorts `on` rules by the events that they match, so that a step asks about its event first.

use std::collections::BTreeMap;

use fsm_core::chart::{Alternative, Chart, EventId, RuleId, StateId};

/// Rules that share events with each other, and with no other rule.
pub struct Group {
    /// Empty if one of the rules matches any event.
    pub events: Vec<EventId>,
    pub rules: Vec<RuleId>,
}

impl Group {
    pub fn split(chart: &Chart, rules: &[RuleId]) -> Vec<Self> {
        let variants: Option<Vec<_>> =
            rules.iter().map(|&rule| chart[rule].pattern()?.variants()).collect();
        let Some(variants) = variants else {
            return vec![Self { events: Vec::new(), rules: rules.to_vec() }];
        };
        let mut links = Links((0..chart.events.len()).collect());
        for pair in variants.iter().flat_map(|events| events.windows(2)) {
            links.join(pair[0].0, pair[1].0);
        }
        let mut groups = BTreeMap::new();
        for (&rule, events) in rules.iter().zip(variants) {
            let group = groups
                .entry(events.first().map(|event| links.leader(event.0)))
                .or_insert_with(|| Self { events: Vec::new(), rules: Vec::new() });
            group.rules.push(rule);
            for event in events {
                if let Err(place) = group.events.binary_search(&event) {
                    group.events.insert(place, event);
                }
            }
        }
        groups.into_values().collect()
    }

    /// Whether every pattern is the same lone name, which leaves a rule nothing more to match.
    pub fn is_bare(&self, chart: &Chart) -> bool {
        let is_name = |&rule: &RuleId| {
            chart[rule].pattern().is_some_and(|pattern| {
                pattern.tokens.len() == 1
                    && pattern.bindings.is_empty()
                    && matches!(
                        pattern.alternatives[..],
                        [Alternative::Variant { payload: None, .. }]
                    )
            })
        };
        self.events.len() == 1 && self.rules.iter().all(is_name)
    }
}

/// The arms of a step's outermost `match`, and the rules that come after it.
pub struct EventArms {
    pub arms: Vec<Group>,
    pub afterwards: Vec<RuleId>,
    is_matched: Vec<bool>,
}

impl EventArms {
    pub fn new(chart: &Chart) -> Self {
        let rules: Vec<_> =
            chart.rule_ids().filter(|&rule| chart[rule].pattern().is_some()).collect();
        // The machine's own rules are asked last, so an `on _` among them need not spoil the rest.
        let own = rules.partition_point(|&rule| chart[rule].source == StateId::ROOT);
        let split_from = |first: usize| {
            let arms = Group::split(chart, &rules[first..]);
            arms.iter().all(|arm| !arm.events.is_empty()).then_some((arms, first))
        };
        // With no rule to inherit, one question about the state is enough, so that one comes first.
        let is_flat = chart.lanes.len() == 1
            && rules[own..].iter().all(|&rule| chart[chart[rule].source].children.is_empty());
        let (arms, first) = (!is_flat)
            .then(|| split_from(0).or_else(|| split_from(own)))
            .flatten()
            .unwrap_or((Vec::new(), rules.len()));
        let mut is_matched = vec![false; chart.rules.len()];
        for rule in arms.iter().filter(|arm| arm.is_bare(chart)).flat_map(|arm| &arm.rules) {
            is_matched[rule.0] = true;
        }
        Self { arms, afterwards: rules[..first].to_vec(), is_matched }
    }

    /// Whether the arm that a rule stands in has matched its whole pattern.
    pub fn has_matched(&self, rule: RuleId) -> bool {
        self.is_matched[rule.0]
    }
}

/// Which events are tied together by patterns that match several of them.
struct Links(Vec<usize>);

impl Links {
    fn leader(&mut self, mut event: usize) -> usize {
        while self.0[event] != event {
            self.0[event] = self.0[self.0[event]];
            event = self.0[event];
        }
        event
    }

    fn join(&mut self, a: usize, b: usize) {
        let (a, b) = (self.leader(a), self.leader(b));
        self.0[a] = b;
    }
}
