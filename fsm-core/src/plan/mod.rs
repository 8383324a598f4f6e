//! Decides what each rule leaves and enters.
//!
//! The program and the diagrams are both made from this one answer, so they can't disagree.

mod arguments;

use std::ops::{Index, Range};

use crate::chart::{Chart, HistoryId, Node, Rule, RuleId, StateId, TargetId, Trigger};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::limits;

pub struct Plan {
    /// One for each arm of each rule, in the order of the rules.
    pub transitions: Vec<Transition>,
    by_rule: Vec<Range<usize>>,
    defaults: Vec<Interior>,
    history_defaults: Vec<Interior>,
    /// For `start_in`: each state that needs no arguments on the way, and what the machine enters then.
    pub starts: Vec<(StateId, Interior)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TransitionId(pub usize);

pub struct Transition {
    pub rule: RuleId,
    pub arm: usize,
    /// `None` for a rule with no target, which leaves nothing.
    pub change: Option<Change>,
}

pub struct Change {
    /// The compound state that stays active while every active state inside it is left.
    pub domain: StateId,
    /// What is then entered inside the domain.
    pub entered: Interior,
    /// For a `when` or `always` that can hold: it does while all of these are active.
    pub holds_in: Option<Vec<StateId>>,
}

/// What is entered inside a state.
pub enum Interior {
    /// Whatever [`Plan::default_of`] says for that state.
    Default,
    /// What the state's history remembers, or else [`Plan::history_default`].
    History(HistoryId),
    /// No child of a leaf, one of a compound state, and every region of a parallel one.
    Children(Vec<Entry>),
}

pub struct Entry {
    pub state: StateId,
    /// The target that names the state, and so gives it its arguments.
    pub target: Option<TargetId>,
    pub inside: Interior,
}

impl Index<TransitionId> for Plan {
    type Output = Transition;

    fn index(&self, id: TransitionId) -> &Transition {
        &self.transitions[id.0]
    }
}

impl Plan {
    /// `None` if the chart is past a limit.
    pub(crate) fn new(chart: &Chart, diagnostics: &mut Diagnostics) -> Option<Self> {
        let mut planner = Planner { chart, entries: 0 };
        let defaults = chart.state_ids().map(|state| planner.default_of(state)).collect();
        let history_defaults = chart
            .histories
            .iter()
            .map(|history| planner.interior(history.parent, &history.default))
            .collect();
        let mut plan = Self {
            transitions: Vec::new(),
            by_rule: Vec::new(),
            defaults,
            history_defaults,
            starts: Vec::new(),
        };
        for id in chart.rule_ids() {
            let first = plan.transitions.len();
            for (arm, written) in chart[id].arms.iter().enumerate() {
                plan.transitions.push(Transition {
                    rule: id,
                    arm,
                    change: planner.change(&chart[id], &written.targets),
                });
                if planner.entries > limits::PLANNED_ENTRIES {
                    let message = format!(
                        "the rules up to this one enter more than {} states in all",
                        limits::PLANNED_ENTRIES
                    );
                    diagnostics.push(
                        Diagnostic::error(chart[id].head, message)
                            .help("split the chart into several machines"),
                    );
                    return None;
                }
            }
            plan.by_rule.push(first..plan.transitions.len());
        }
        for state in chart.state_ids().skip(1).filter(|_| chart.signature.has_start_in) {
            plan.starts.push((state, planner.toward(StateId::ROOT, state)));
            if planner.entries > limits::PLANNED_ENTRIES {
                let message = format!(
                    "with `start_in`, this machine enters more than {} states in all",
                    limits::PLANNED_ENTRIES
                );
                let mistake = Diagnostic::error(&chart.root().ident, message);
                diagnostics.push(mistake.help("split the chart into several machines"));
                return None;
            }
        }
        arguments::check(chart, &mut plan, diagnostics);
        Some(plan)
    }

    pub fn transitions_of(
        &self,
        rule: RuleId,
    ) -> impl ExactSizeIterator<Item = TransitionId> + Clone + use<> {
        self.by_rule[rule.0].clone().map(TransitionId)
    }

    /// What a state enters when no target lies inside it. Never `Interior::Default`.
    pub fn default_of(&self, state: StateId) -> &Interior {
        &self.defaults[state.0]
    }

    /// What a history's parent enters while the history is empty.
    pub fn history_default(&self, history: HistoryId) -> &Interior {
        &self.history_defaults[history.0]
    }

    /// Tells this chart from one with other states or rules.
    pub fn fingerprint(&self, chart: &Chart) -> u64 {
        let states = chart
            .states
            .iter()
            .map(|state| format!("{} {:?} {}\n", state.name, state.kind, state.end.0));
        let rules = self
            .transitions
            .iter()
            .map(|it| format!("{} {}\n", chart[it.rule].source.0, chart.arm_text(it.rule, it.arm)));
        crate::stable_hash(states.chain(rules))
    }
}

struct Planner<'a> {
    chart: &'a Chart,
    entries: usize,
}

impl Planner<'_> {
    fn change(&mut self, rule: &Rule, targets: &[TargetId]) -> Option<Change> {
        let chart = self.chart;
        if targets.is_empty() {
            return None;
        }
        let holds_all = |state: StateId| {
            targets.iter().all(|&target| chart.is_inside(chart[target].node, state))
        };
        let mut candidates = chart.lineage(rule.source).skip(usize::from(rule.reenter));
        let domain = candidates
            .find(|&state| chart[state].is_compound() && holds_all(state))
            .unwrap_or(StateId::ROOT);
        let can_hold = matches!(rule.trigger, Trigger::When | Trigger::Always)
            && !rule.reenter
            && !rule.is_random();
        let as_state = |&target: &TargetId| match chart[target].node {
            Node::State(state) => Some(state),
            Node::History(_) => None,
        };
        let holds_in = if can_hold { targets.iter().map(as_state).collect() } else { None };
        Some(Change { domain, entered: self.interior(domain, targets), holds_in })
    }

    fn default_of(&mut self, state: StateId) -> Interior {
        let written = &self.chart[state];
        if !written.initial.is_empty() {
            return self.interior(state, &written.initial);
        }
        let count = if written.is_parallel() { written.children.len() } else { 1 };
        let entry = |&state| Entry { state, target: None, inside: Interior::Default };
        Interior::Children(written.children.iter().take(count).map(entry).collect())
    }

    /// What is entered inside `outer` on the way to `target`, which gets no arguments.
    fn toward(&mut self, outer: StateId, target: StateId) -> Interior {
        let chart = self.chart;
        if outer == target {
            return Interior::Default;
        }
        let next = chart.child_toward(outer, target);
        let children =
            if chart[outer].is_parallel() { &chart[outer].children[..] } else { &[next] };
        self.entries += children.len();
        let mut entries = Vec::new();
        for &state in children {
            let inside = if state == next { self.toward(next, target) } else { Interior::Default };
            entries.push(Entry { state, target: None, inside });
        }
        Interior::Children(entries)
    }

    /// What `targets`, which all lie strictly inside `state`, enter there.
    fn interior(&mut self, state: StateId, targets: &[TargetId]) -> Interior {
        let chart = self.chart;
        let mut by_child: Vec<(StateId, TargetId)> = Vec::new();
        for &target in targets {
            let from = match chart[target].node {
                Node::History(history) if chart[history].parent == state => {
                    return Interior::History(history);
                }
                Node::History(history) => chart[history].parent,
                Node::State(inner) => inner,
            };
            by_child.extend(
                chart
                    .lineage(from)
                    .find(|&inner| chart[inner].parent == Some(state))
                    .map(|child| (child, target)),
            );
        }
        by_child.sort();
        let Some((first, _)) = by_child.first() else { return Interior::Default };
        let children = if chart[state].is_parallel() {
            &chart[state].children[..]
        } else {
            std::slice::from_ref(first)
        };
        self.entries += children.len();
        let mut rest = &by_child[..];
        let entry = |&child: &StateId| {
            let (own, later) = rest.split_at(rest.partition_point(|&(under, _)| under == child));
            rest = later;
            let (named, inner): (Vec<_>, Vec<_>) = own
                .iter()
                .map(|&(_, target)| target)
                .partition(|&target| chart[target].node == Node::State(child));
            Entry {
                state: child,
                target: named.first().copied(),
                inside: self.interior(child, &inner),
            }
        };
        Interior::Children(children.iter().map(entry).collect())
    }
}
