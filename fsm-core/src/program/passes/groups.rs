//! Sorts rules into groups, so that no event matches rules of two groups.

use crate::chart::{Chart, EventId, RuleId};

pub struct Group {
    /// Empty if one of the rules may match any event, or they are not `on` rules.
    pub events: Vec<EventId>,
    pub rules: Vec<RuleId>,
}

pub fn split(chart: &Chart, rules: &[RuleId]) -> Vec<Group> {
    let mut links = Links::new(chart.events.len());
    let mut matched = Vec::new();
    for &rule in rules {
        let variants = chart[rule].pattern().and_then(|pattern| pattern.variants());
        let events = variants.unwrap_or_default();
        if events.is_empty() || events.iter().any(|&event| chart.may_be_constant(event)) {
            return vec![Group { events: Vec::new(), rules: rules.to_vec() }];
        }
        for event in &events {
            links.join(event.0, events[0].0);
        }
        matched.push(events);
    }
    let mut groups = Vec::new();
    let mut group_of = vec![usize::MAX; chart.events.len()];
    let mut is_listed = vec![false; chart.events.len()];
    for (at, events) in matched.iter().enumerate() {
        let position = &mut group_of[links.leader(events[0].0)];
        if *position == usize::MAX {
            *position = groups.len();
            groups.push(Group { events: Vec::new(), rules: Vec::new() });
        }
        let group: &mut Group = &mut groups[*position];
        group.rules.push(rules[at]);
        for &event in events {
            if !std::mem::replace(&mut is_listed[event.0], true) {
                group.events.push(event);
            }
        }
    }
    groups
}

/// Which events are tied together by patterns that match several of them.
struct Links(Vec<usize>);

impl Links {
    fn new(events: usize) -> Self {
        Self((0..events).collect())
    }

    fn leader(&mut self, mut event: usize) -> usize {
        while self.0[event] != event {
            self.0[event] = self.0[self.0[event]];
            event = self.0[event];
        }
        event
    }

    fn join(&mut self, a: usize, b: usize) {
        let leader = self.leader(a);
        self.0[leader] = self.leader(b);
    }
}
