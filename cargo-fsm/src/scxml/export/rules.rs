//! Rules, as `<transition>`s. Where SCXML picks differently, their conditions make up for it.

use fsm_core::chart::{
    Alternative, Chart, EventType, Node, Pattern, Response, RuleId, StateId, TimerKind, Trigger,
};
use fsm_core::plan::TransitionId;
use fsm_core::tokens::{contents, plain_name, print};
use proc_macro2::{Group, TokenTree};

use super::script::Script;
use super::states::{default_of, innermost};
use super::xml::{Element, Xml};
use super::{Exporter, doc};
use crate::scxml::names::snake;

/// One arm of a rule, for some of its events.
pub struct Edge {
    rule: RuleId,
    source: StateId,
    arm: TransitionId,
    /// Empty for an `always`.
    events: Vec<String>,
    /// When it fires, if its state is asked and no earlier edge of that state fires.
    fires: Script,
}

impl Exporter<'_> {
    /// In the order of their states.
    pub(super) fn edges(&mut self) -> Vec<Edge> {
        let chart = self.chart;
        let mut edges = Vec::new();
        // A rule that holds keeps the later ones of its kind and state from being asked.
        let mut holders: Vec<(Vec<String>, Script)> = Vec::new();
        for rule in chart.firing_rules() {
            let source = chart[rule].source;
            if edges.last().is_some_and(|last: &Edge| last.source != source) {
                holders.clear();
            }
            self.warn_of_rule(rule);
            let triggers = self.triggers(rule);
            for arm in self.machine.plan.transitions_of(rule) {
                let guard = self.guard(arm);
                let holds = self.machine.program[arm].holds_in.as_ref();
                let holds = holds.map(|it| Script::all(it.iter().map(|&it| self.is_active(it))));
                for (events, test) in &triggers {
                    let enabled = Script::all([test.clone(), guard.clone()]);
                    let earlier = holders.iter().filter(|it| it.0 == *events).map(|it| &it.1);
                    let held = holds.iter().chain(earlier).map(|it| !it.clone());
                    let fires = Script::all([enabled.clone()].into_iter().chain(held));
                    edges.push(Edge { rule, source, arm, events: events.clone(), fires });
                    if holds.is_some() {
                        holders.push((events.clone(), enabled));
                    }
                }
            }
        }
        edges
    }

    /// The rule's events, in groups that each have a test of their own.
    fn triggers(&mut self, id: RuleId) -> Vec<(Vec<String>, Script)> {
        let chart = self.chart;
        let rule = &chart[id];
        let mut test = Script::Constant(true);
        let event = match &rule.trigger {
            Trigger::On(pattern) => return self.pattern(pattern),
            Trigger::Always | Trigger::Use(_) => None,
            Trigger::When => Some(self.tick.clone()),
            Trigger::Timer(_) => Some(self.timers[&id].clone()),
            Trigger::Timeout(timer) => Some(self.timers[&chart[*timer].rule].clone()),
            Trigger::Catch(pattern) => {
                if !matches_anything(&pattern.tokens) {
                    test = self.flag(&format!("the error is {}", print(&pattern.tokens)));
                }
                Some("error".to_owned())
            }
            Trigger::Done => {
                // SCXML delivers it even if another step has undone the finish.
                if has_steps_before_done(chart) {
                    test = self.has_finished(rule.source);
                }
                Some(format!("done.state.{}", self.id(rule.source)))
            }
        };
        vec![(Vec::from_iter(event), test)]
    }

    fn pattern(&mut self, pattern: &Pattern) -> Vec<(Vec<String>, Script)> {
        let chart = self.chart;
        let mut plain = Vec::new();
        let mut groups = Vec::new();
        for alternative in &pattern.alternatives {
            match alternative {
                // `*` would also match timers, `done` and internal events.
                Alternative::Any => {
                    let public = chart.event_ids().filter(|&event| !chart[event].is_internal);
                    plain.extend(public.map(|event| self.events[event.0].clone()));
                    if matches!(chart.signature.events, Some(EventType::Existing(_))) {
                        plain.push(self.other.clone());
                    }
                }
                Alternative::Variant { event, payload: Some(payload) } if can_differ(payload) => {
                    let name = plain_name(&chart[*event].name);
                    let written =
                        print(&[chart[*event].name.clone().into(), payload.clone().into()]);
                    let wanted = snake(&format!("is {name} {payload}"), "");
                    let test = self.stand_in(&format!("the event is {written}"), &wanted, "false");
                    groups.push((vec![self.events[event.0].clone()], Script::Word(test)));
                }
                Alternative::Variant { event, .. } => plain.push(self.events[event.0].clone()),
                Alternative::Other(tokens) => {
                    let test = self.flag(&format!("the event is {}", print(tokens)));
                    groups.push((vec![self.other.clone()], test));
                }
            }
        }
        let mut seen = std::collections::HashSet::new();
        plain.retain(|event| seen.insert(event.clone()));
        groups.extend((!plain.is_empty()).then_some((plain, Script::Constant(true))));
        groups
    }

    fn guard(&mut self, arm: TransitionId) -> Script {
        let chart = self.chart;
        let planned = &self.machine.plan[arm];
        let rule = &chart[planned.rule];
        let around = chart.lineage(rule.source).filter(|_| rule.can_pause());
        let pauses = around.filter_map(|state| chart[state].pause.as_ref());
        let mut parts: Vec<_> = pauses.map(|it| !self.condition(&it.formula.condition)).collect();
        let guards = rule.guard.iter().chain(&rule.arms[planned.arm].guard);
        parts.extend(guards.map(|guard| self.condition(&guard.condition)));
        if let Some(choice) = rule.choice {
            let state = &chart[rule.source].name;
            let what = format!("the arm of `{}` in {state}", chart.trigger_text(planned.rule));
            let name = self.stand_in(&what, &snake(&format!("{state} arm"), "state"), "0");
            let note = format!("it takes the arm that the variable `{name}` counts, from 0");
            self.warn(choice.keyword, &format!("SCXML has no `{}`", choice.kind.word()), note);
            parts.push(Script::Operation(format!("{name} == {}", planned.arm)));
        }
        Script::all(parts)
    }

    pub(super) fn transitions(&mut self, state: StateId, edges: &[Edge]) -> Vec<Xml> {
        let chart = self.chart;
        let own = between(edges, state, StateId(state.0 + 1));
        let mut xml = Vec::new();
        for of_rule in own.chunk_by(|a, b| a.rule == b.rule) {
            let id = of_rule[0].rule;
            let rule = &chart[id];
            xml.extend(doc(&rule.attributes));
            let is_every = rule.timer().is_some_and(|timer| timer.kind == TimerKind::Every);
            let next_beat = if is_every { self.start_timer(id) } else { None };
            for edge in of_rule {
                let planned = &self.machine.plan[edge.arm];
                let targets = innermost(chart, &rule.arms[planned.arm].targets);
                let is_ending = |&ending: &StateId| targets == [Node::State(ending)];
                let is_internal = planned.change.as_ref().is_some_and(|it| it.domain == state)
                    && !chart.endings().any(|it| is_ending(&it));
                let stays = is_internal || targets.is_empty();
                let mut content = Vec::from_iter(next_beat.clone().filter(|_| stays));
                content.extend(rule.action.iter().flat_map(|code| self.action(code)));
                let test = Script::all([edge.fires.clone(), !self.is_overridden(edge, edges)]);
                let is_sure = test == Script::Constant(true);
                if !is_sure || rule.response != Response::Fire {
                    xml.push(Xml::Comment(chart.arm_text(id, planned.arm)));
                }
                let transition = Element::new("transition")
                    .with("event", edge.events.join(" "))
                    .with("cond", if is_sure { String::new() } else { test.to_string() })
                    .with("target", self.list(&targets))
                    .with("type", if is_internal { "internal" } else { "" });
                // Some engines refuse a transition with no attribute.
                let is_bare = is_sure && edge.events.is_empty() && targets.is_empty();
                xml.push(
                    transition.with("cond", if is_bare { "true" } else { "" }).holding(content),
                );
            }
            if next_beat.is_some() && of_rule.iter().all(|it| it.fires != Script::Constant(true)) {
                let skip = Element::new("transition").with("event", &self.timers[&id]);
                xml.push(skip.holding(next_beat));
            }
        }
        xml
    }

    /// When another state's rule keeps this one from firing here, and would not in SCXML.
    fn is_overridden(&self, edge: &Edge, edges: &[Edge]) -> Script {
        let chart = self.chart;
        let is_when = |edge: &Edge| matches!(chart[edge.rule].trigger, Trigger::When);
        if is_when(edge) {
            let around = chart.lineage(edge.source).skip(1);
            let outer = around.flat_map(|state| between(edges, state, StateId(state.0 + 1)));
            return Script::any(outer.filter(|it| is_when(it)).map(|it| it.fires.clone()));
        }
        // SCXML also asks this state for each region that picked nothing. If both rules have
        // targets they conflict, and the inner one wins there too.
        let inside = between(edges, StateId(edge.source.0 + 1), chart[edge.source].end);
        let rivals = inside.iter().filter(|inner| {
            let mut around =
                chart.lineage(inner.source).skip(1).take_while(|&it| it >= edge.source);
            !(chart[edge.rule].has_target() && chart[inner.rule].has_target())
                && around.any(|state| chart[state].is_parallel())
        });
        Script::any(rivals.map(|inner| {
            let shared: Vec<_> =
                edge.events.iter().filter(|it| inner.events.contains(it)).collect();
            let is_named = |name| Script::Operation(format!("_event.name == '{name}'"));
            let is_same_event = match edge.events.len() {
                0 => Script::Constant(inner.events.is_empty()),
                all if all == shared.len() => Script::Constant(true),
                _ => Script::any(shared.into_iter().map(is_named)),
            };
            Script::all([is_same_event, self.is_active(inner.source), inner.fires.clone()])
        }))
    }

    fn warn_of_rule(&mut self, id: RuleId) {
        let chart = self.chart;
        let rule = &chart[id];
        let is_parallel = |&state: &StateId| chart[state].is_parallel();
        let has_parallel_region =
            is_parallel(&rule.source) && chart[rule.source].children.iter().any(is_parallel);
        match (&rule.trigger, rule.response) {
            (_, Response::Defer) => {
                self.warn(rule.head, "SCXML can't defer an event", "it is dropped there");
            }
            (_, Response::Forward) => {
                self.warn(rule.head, "the SCXML has no sub-machine for this", "it drops the event");
            }
            (Trigger::Catch(_), _) => {
                let note = "it is written as a transition on the event `error`";
                self.warn(rule.head, "in SCXML, an error doesn't stop its step", note);
            }
            (Trigger::Done, _) if has_parallel_region => {
                let note = "it doesn't come if a region that is itself parallel finishes last";
                self.warn(rule.head, "in SCXML, `done` rises only one level", note);
            }
            _ => {}
        }
        for arm in &rule.arms {
            let written = innermost(chart, &arm.targets);
            for target in arm.targets.iter().map(|&target| &chart[target]) {
                let (outer, note) = match target.node {
                    Node::State(state) if !written.contains(&target.node) => {
                        (state, "there, a target can't lie inside another, so this one is left out")
                    }
                    Node::History(history) => {
                        let parent = chart[history].parent;
                        let is_child = |&node: &Node| chart.parent_of(node) == Some(parent);
                        if !chart[history].deep && default_of(chart, history).iter().all(is_child) {
                            continue;
                        }
                        (parent, "there, a history counts as the states that it leads to")
                    }
                    Node::State(_) => continue,
                };
                if chart.is_inside(Node::State(rule.source), outer) {
                    self.warn(&target.ident, "in SCXML, this rule may leave fewer states", note);
                }
            }
        }
    }
}

/// The edges of the states from `first` up to `end`.
fn between(edges: &[Edge], first: StateId, end: StateId) -> &[Edge] {
    let position = |state| edges.partition_point(|edge| edge.source < state);
    &edges[position(first)..position(end)]
}

fn has_steps_before_done(chart: &Chart) -> bool {
    chart.rules.iter().any(|rule| matches!(rule.trigger, Trigger::Always))
        || chart.states.iter().any(|state| state.is_parallel())
        || chart.actions().any(|code| !code.raises.is_empty())
}

/// Whether a payload's pattern might fail to match.
fn can_differ(payload: &Group) -> bool {
    !matches_anything(&contents(payload))
}

/// Whether a pattern has only bindings, `_` and `..`.
fn matches_anything(pattern: &[TokenTree]) -> bool {
    pattern.iter().all(|token| match token {
        TokenTree::Ident(name) => {
            name != "true" && name != "false" && !fsm_core::tokens::is_capitalised(name)
        }
        TokenTree::Punct(_) => true,
        TokenTree::Group(group) => {
            group.delimiter() != proc_macro2::Delimiter::Bracket && !can_differ(group)
        }
        TokenTree::Literal(_) => false,
    })
}
