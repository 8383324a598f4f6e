//! What a diagram holds, whatever its format: boxes with lines of text, marks, and arrows.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Range;

use super::label::{self, Line, Tone};
use crate::Machine;
use crate::chart::{Chart, Node, RuleId, State, StateId, TargetId, Trigger};
use crate::diagnostic::{Diagnostic, Severity, Subject};
use crate::plan::TransitionId;

pub struct Sketch<'m> {
    chart: &'m Chart,
    /// One for the machine and for each state, by id. Those of the sub-machines that are drawn follow.
    pub frames: Vec<Frame<'m>>,
    pub marks: Vec<Mark>,
    pub arrows: Vec<Arrow>,
}

pub struct Frame<'m> {
    /// For its name and kind. Its ids are those of its own chart.
    pub state: &'m State,
    /// A name that no other frame has: `Slam`, then `Slam/` for its sub-machine, then `Slam/Windup`.
    pub path: Cow<'m, str>,
    pub parent: Option<StateId>,
    pub children: Vec<StateId>,
    /// Whether it is a host with its sub-machine drawn inside.
    pub is_open: bool,
    /// What is written under the name.
    pub lines: Vec<Line>,
    /// The marks directly inside, as positions in `Sketch::marks`.
    pub marks: Vec<usize>,
    pub mistake: Option<Tone>,
    any: Option<Spot>,
}

impl<'m> Frame<'m> {
    fn new(state: &'m State) -> Self {
        Self {
            state,
            path: Cow::Borrowed(&state.name),
            parent: state.parent,
            children: state.children.clone(),
            is_open: false,
            lines: Vec::new(),
            marks: Vec::new(),
            mistake: None,
            any: None,
        }
    }

    /// Whether its children are all active with it, so that it has no initial mark.
    pub fn runs_all_children(&self) -> bool {
        self.is_open || self.state.is_parallel()
    }

    /// What follows its name, in brackets.
    pub fn remark(&self) -> Option<&'static str> {
        if self.state.is_parallel() {
            Some("parallel")
        } else {
            (self.state.parent.is_none() && self.parent.is_some()).then_some("sub-machine")
        }
    }
}

/// A node that is not a state.
pub struct Mark {
    pub kind: MarkKind,
    pub owner: StateId,
    /// The state that it comes just after, in written order.
    pub follows: StateId,
}

#[derive(Clone, Copy, PartialEq)]
pub enum MarkKind {
    Initial,
    History,
    DeepHistory,
    /// Where a parent's rules start when they lead inside it: no layout joins a box to its contents.
    Any,
    Choice,
    Fork,
    /// Where an arrow turns, outside a parent that it leaves and enters again.
    Bend,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Spot {
    State(StateId),
    Mark(usize),
}

pub struct Arrow {
    pub from: Spot,
    pub to: Spot,
    pub tone: Tone,
    pub label: Vec<Line>,
    /// The transitions that pass along it.
    pub transitions: Vec<Range<usize>>,
}

impl<'m> Sketch<'m> {
    /// `open` has the hosts whose sub-machines will be put inside them.
    pub fn new(machine: &'m Machine, open: &[StateId]) -> Self {
        let chart = &machine.chart;
        let frames = chart.states.iter().map(Frame::new).collect();
        let mut sketch = Self { chart, frames, marks: Vec::new(), arrows: Vec::new() };
        open.iter().for_each(|host| sketch.frames[host.0].is_open = true);
        // The histories come first, so that a history's id is its mark's position.
        for history in &chart.histories {
            let kind = if history.deep { MarkKind::DeepHistory } else { MarkKind::History };
            sketch.mark(kind, history.parent, history.parent);
        }
        chart.state_ids().for_each(|state| sketch.state(state));
        let mut rule_mistakes = vec![None; chart.rules.len()];
        for mistake in &machine.diagnostics {
            match mistake.subject {
                Some(Subject::State(state)) => sketch.blame(state, mistake),
                Some(Subject::Rule(rule)) if rule_mistakes[rule.0].is_none() => {
                    rule_mistakes[rule.0] = Some(mistake);
                }
                Some(Subject::Rule(rule)) if mistake.severity == Severity::Error => {
                    rule_mistakes[rule.0] = Some(mistake);
                }
                Some(Subject::Rule(_)) => {}
                None => sketch.blame(StateId::ROOT, mistake),
            }
        }
        let mut first = 0;
        for state in &chart.states {
            // Of a state's `when` rules, and of its `always` rules, the first true one decides.
            let list = |rule: RuleId| match chart[rule].trigger {
                Trigger::When => 1,
                Trigger::Always => 2,
                _ => 0,
            };
            let mut lengths = [0; 3];
            let mut places = [0; 3];
            let first_arrow = sketch.arrows.len();
            state.rules.iter().for_each(|&rule| lengths[list(rule)] += 1);
            for &rule in &state.rules {
                let list = list(rule);
                places[list] += 1;
                let priority = (list > 0 && lengths[list] > 1).then_some(places[list]);
                sketch.rule(rule, TransitionId(first), priority, rule_mistakes[rule.0]);
                first += chart[rule].arms.len();
            }
            if state.rules.len() > 1 {
                sketch.bundle(first_arrow);
            }
        }
        sketch
    }

    /// From `first` on, makes one arrow of those with the same ends and tone. Side by side, they
    /// would leave a label between two of them.
    fn bundle(&mut self, first: usize) {
        let mut places = BTreeMap::new();
        for mut arrow in self.arrows.split_off(first) {
            let place =
                *places.entry((arrow.from, arrow.to, arrow.tone)).or_insert(self.arrows.len());
            match self.arrows.get_mut(place) {
                Some(bundle) => {
                    bundle.label.append(&mut arrow.label);
                    bundle.transitions.append(&mut arrow.transitions);
                }
                None => self.arrows.push(arrow),
            }
        }
    }

    fn state(&mut self, id: StateId) {
        let chart = self.chart;
        let state = &chart[id];
        self.frames[id.0].lines = label::state(chart, id);
        if state.is_compound() {
            let from = self.mark(MarkKind::Initial, id, id);
            let first = Spot::State(state.children[0]);
            self.lead(Arrow::new(from, first, Tone::Structure), &state.initial);
        }
        for &history in &state.histories {
            let from = Spot::Mark(history.0);
            let default = &chart[history].default;
            if !default.is_empty() {
                self.lead(Arrow::new(from, from, Tone::Structure), default);
            }
        }
    }

    fn blame(&mut self, state: StateId, mistake: &Diagnostic) {
        let frame = &mut self.frames[state.0];
        let tone = label::mistake(&mut frame.lines, mistake);
        if frame.mistake != Some(Tone::Error) {
            frame.mistake = Some(tone);
        }
    }

    fn rule(
        &mut self,
        id: RuleId,
        first: TransitionId,
        priority: Option<usize>,
        mistake: Option<&Diagnostic>,
    ) {
        let chart = self.chart;
        let rule = &chart[id];
        // A named timer and a sub-machine are written with their state's data.
        if rule.arms.is_empty() {
            if let Some(mistake) = mistake {
                self.blame(rule.source, mistake);
            }
            return;
        }
        let targets: Vec<_> = rule.arms.iter().flat_map(|arm| &arm.targets).copied().collect();
        let (mut label, mut tone) = label::rule(chart, id, priority, targets.is_empty());
        if let Some(mistake) = mistake {
            tone = label::mistake(&mut label, mistake);
        }
        label.iter_mut().for_each(|line| line.transition = Some(first));
        if targets.is_empty() {
            return self.frames[rule.source.0].lines.extend(label);
        }
        let stays_inside = targets.iter().all(|&it| chart.is_inside(chart[it].node, rule.source));
        let from = if stays_inside || rule.source == StateId::ROOT {
            self.any(rule.source)
        } else {
            Spot::State(rule.source)
        };
        let mut arrow = Arrow { label, ..Arrow::new(from, from, tone) };
        arrow.transitions.push(first.0..first.0 + rule.arms.len());
        let Some(kind) = rule.choice.map(|choice| choice.kind) else {
            return self.lead(arrow, &targets);
        };
        let choice = self.junction(MarkKind::Choice, from, &targets);
        arrow.to = choice;
        self.arrows.push(arrow);
        for (transition, arm) in (first.0..).zip(&rule.arms) {
            let mut arrow = Arrow::new(choice, choice, tone);
            arrow.transitions.push(transition..transition + 1);
            arrow.label = label::arm(arm, kind, tone);
            arrow
                .label
                .iter_mut()
                .for_each(|line| line.transition = Some(TransitionId(transition)));
            self.lead(arrow, &arm.targets);
        }
    }

    /// Adds `arrow`, led to `targets` if there are any, through a fork or a bend where it needs one.
    fn lead(&mut self, mut arrow: Arrow, targets: &[TargetId]) {
        let mut ends = self.ends(targets);
        let kind = match (arrow.from, &ends[..]) {
            (_, []) => None,
            (Spot::State(from), &[to]) if self.overlap(from, to) => Some(MarkKind::Bend),
            (_, [_]) => None,
            _ => Some(MarkKind::Fork),
        };
        arrow.to = match kind {
            Some(MarkKind::Fork) => self.fork(arrow.from, &ends, targets),
            Some(kind) => self.junction(kind, arrow.from, targets),
            None => ends.pop().map_or(arrow.to, |to| self.short_of_text(arrow.from, to)),
        };
        // A fork's arms are as grey as its bar, so that none is taken for a rule of a state it passes.
        let tone = if kind == Some(MarkKind::Fork) { Tone::Structure } else { arrow.tone };
        let from = arrow.to;
        let transitions = arrow.transitions.clone();
        self.arrows.push(arrow);
        for to in ends {
            let transitions = transitions.clone();
            self.arrows.push(Arrow { transitions, ..Arrow::new(from, to, tone) });
        }
    }

    /// An arrow down to the child that a parent starts in anyway would cross the parent's text. It
    /// stops at the border, which means the same.
    fn short_of_text(&self, from: Spot, to: Spot) -> Spot {
        let chart = self.chart;
        if let (Spot::State(from), Spot::State(child)) = (from, to)
            && let Some(parent) = chart[child].parent
            && chart[from].end <= parent
            && chart[parent].is_compound()
            && chart[parent].initial.is_empty()
            && chart[parent].children[0] == child
            && !self.frames[parent.0].lines.is_empty()
        {
            return Spot::State(parent);
        }
        to
    }

    /// Whether one of the two is a parent that is, or holds, the other.
    fn overlap(&self, state: StateId, spot: Spot) -> bool {
        let chart = self.chart;
        let is_parent = |id: StateId| !chart[id].children.is_empty() || self.frames[id.0].is_open;
        let holds = |outer, inner| chart.contains(outer, inner) && is_parent(outer);
        match spot {
            Spot::State(other) => holds(state, other) || holds(other, state),
            Spot::Mark(mark) => holds(state, self.marks[mark].owner),
        }
    }

    /// The targets, but for those that are named only to give an ancestor its arguments.
    fn ends(&self, targets: &[TargetId]) -> Vec<Spot> {
        let chart = self.chart;
        let spot = |node| match node {
            Node::State(state) => Spot::State(state),
            Node::History(history) => Spot::Mark(history.0),
        };
        if let [only] = targets {
            return vec![spot(chart[*only].node)];
        }
        // In written order, whatever lies inside a state comes straight after it.
        let mut nodes: Vec<_> = targets.iter().map(|&target| chart[target].node).collect();
        nodes.sort_by_key(|&node| (self.place(spot(node)), node));
        let holds_next = |at: usize| match (nodes[at], nodes.get(at + 1)) {
            (Node::State(outer), Some(&next)) => chart.is_inside(next, outer),
            _ => false,
        };
        (0..nodes.len()).filter(|&at| !holds_next(at)).map(|at| spot(nodes[at])).collect()
    }

    /// The state that `spot` is, or comes just after.
    fn place(&self, spot: Spot) -> StateId {
        match spot {
            Spot::State(state) => state,
            Spot::Mark(mark) => self.marks[mark].follows,
        }
    }

    /// The box that `spot` lies directly in.
    fn around(&self, spot: Spot) -> StateId {
        match spot {
            Spot::State(state) => self.chart[state].parent.unwrap_or(StateId::ROOT),
            Spot::Mark(mark) => self.marks[mark].owner,
        }
    }

    /// A fork that is reached from outside stands with its `ends`, so that its arms are short.
    fn fork(&mut self, from: Spot, ends: &[Spot], targets: &[TargetId]) -> Spot {
        let chart = self.chart;
        let boxes = ends.iter().map(|&end| self.around(end));
        let owner = boxes.reduce(|a, b| chart.common_ancestor(a, b)).unwrap_or(StateId::ROOT);
        let leaves_owner = matches!(from, Spot::State(from) if chart.contains(from, owner));
        if leaves_owner || chart.contains(owner, self.around(from)) {
            return self.junction(MarkKind::Fork, from, targets);
        }
        self.mark(MarkKind::Fork, owner, owner)
    }

    /// A mark in the innermost box that has `from` and all of `targets` inside it.
    fn junction(&mut self, kind: MarkKind, from: Spot, targets: &[TargetId]) -> Spot {
        let chart = self.chart;
        let around = |node| chart.parent_of(node).unwrap_or(StateId::ROOT);
        let start = self.around(from);
        let widen = |owner, &it: &TargetId| chart.common_ancestor(owner, around(chart[it].node));
        self.mark(kind, targets.iter().fold(start, widen), self.place(from))
    }

    fn any(&mut self, state: StateId) -> Spot {
        let any =
            self.frames[state.0].any.unwrap_or_else(|| self.mark(MarkKind::Any, state, state));
        self.frames[state.0].any = Some(any);
        any
    }

    fn mark(&mut self, kind: MarkKind, owner: StateId, follows: StateId) -> Spot {
        self.frames[owner.0].marks.push(self.marks.len());
        self.marks.push(Mark { kind, owner, follows });
        Spot::Mark(self.marks.len() - 1)
    }
}

impl Arrow {
    fn new(from: Spot, to: Spot, tone: Tone) -> Self {
        Self { from, to, tone, label: Vec::new(), transitions: Vec::new() }
    }
}
