//! The order in which states run their `exit`, `entry` and `tick` blocks.

use super::Lowerer;
use crate::chart::{Chart, StateId};
use crate::plan::Interior;
use crate::program::{Branch, CodeId, Op, Request, RoutineKind, Turn};

/// Some of a chart's states, in order.
#[derive(Default)]
pub struct Marked(Vec<StateId>);

impl Marked {
    pub fn push(&mut self, state: StateId) {
        self.0.push(state);
    }

    /// The first one from `state` on, or a position past all states.
    fn first_from(&self, state: usize) -> usize {
        self.0.get(self.0.partition_point(|it| it.0 < state)).map_or(usize::MAX, |it| it.0)
    }

    pub fn has(&self, state: StateId) -> bool {
        self.first_from(state.0) == state.0
    }

    pub fn has_inside(&self, chart: &Chart, state: StateId) -> bool {
        !chart[state].children.is_empty() && self.first_from(state.0 + 1) < chart[state].end.0
    }

    /// The states to ask about, to find the marked ones inside `parent`: its children, or those
    /// further down where a child is only in the way.
    pub fn below(&self, chart: &Chart, parent: StateId, states: &mut Vec<StateId>) {
        for &child in &chart[parent].children {
            let first = self.first_from(child.0);
            if first >= chart[child].end.0 {
                continue;
            }
            if first != child.0 && chart[child].is_compound() && !chart[parent].is_parallel() {
                self.below(chart, child, states);
            } else {
                states.push(child);
            }
        }
    }
}

/// Adds the operations of each of `states`, which lie below `parent`, for when it is active.
pub fn for_active(
    chart: &Chart,
    parent: StateId,
    states: &[StateId],
    ops: &mut Vec<Op>,
    add: &mut dyn FnMut(StateId, &mut Vec<Op>),
) {
    let mut branches = Vec::new();
    for &state in states {
        if chart[parent].is_parallel() {
            add(state, ops);
        } else {
            let mut body = Vec::new();
            add(state, &mut body);
            branches.push(Branch { state, body });
        }
    }
    if !branches.is_empty() {
        ops.push(Op::IfActive(branches));
    }
}

impl Lowerer<'_> {
    /// The `tick` blocks run outermost and first-written first.
    pub fn work(&self) -> Vec<Op> {
        let mut working = Marked::default();
        for id in self.chart.state_ids() {
            if !self.chart[id].tick.is_empty() || self.chart[id].sub_machine.is_some() {
                working.push(id);
            }
        }
        let mut ops = Vec::new();
        self.add_work(&working, StateId::ROOT, &mut ops);
        ops
    }

    fn add_work(&self, working: &Marked, state: StateId, ops: &mut Vec<Op>) {
        let chart = self.chart;
        let blocks = (!chart[state].tick.is_empty()).then_some(CodeId::Tick(state));
        let sub_machine = chart[state].sub_machine.map(|id| CodeId::Ask(id, Request::Work));
        for code in blocks.into_iter().chain(sub_machine) {
            let mut op = Op::Run(code);
            if self.has_catch {
                let turn = Turn { state, is_sub_machine: Some(code) == sub_machine };
                op = Op::UnlessWorked(turn, vec![Op::Blame(state), op]);
            }
            if let Some(pausing) = chart.pause_around(state) {
                op = Op::UnlessPaused(pausing, vec![op]);
            }
            ops.push(op);
        }
        let mut below = Vec::new();
        working.below(chart, state, &mut below);
        for_active(chart, state, &below, ops, &mut |inner, ops| self.add_work(working, inner, ops));
    }

    /// The exits of a rule of `source` that leaves everything inside `domain`: innermost and
    /// last-written first.
    pub fn exits(&mut self, source: StateId, domain: StateId, ops: &mut Vec<Op>) {
        if self.with_exits.0.is_empty() {
            return;
        }
        let chart = self.chart;
        // Below the outermost parallel state, the other regions' states are known only at run time.
        let mut innermost_known = source;
        for state in chart.lineage(source).take_while(|&state| state != domain) {
            if chart[state].is_parallel() {
                innermost_known = state;
            }
        }
        self.exits_inside(innermost_known, ops);
        for state in chart.lineage(innermost_known).take_while(|&state| state != domain) {
            self.exit(state, ops);
        }
    }

    pub fn exit(&self, state: StateId, ops: &mut Vec<Op>) {
        self.ask(state, Request::Stop, Op::Run, ops);
        self.close(state, Op::Run, ops);
    }

    pub fn exits_inside(&mut self, state: StateId, ops: &mut Vec<Op>) {
        let chart = self.chart;
        if !self.with_exits.has_inside(chart, state) {
            return;
        }
        self.call(RoutineKind::Exits, state, ops, &|this, ops| {
            let mut below = Vec::new();
            this.with_exits.below(chart, state, &mut below);
            if chart[state].is_parallel() {
                below.reverse();
            }
            for_active(chart, state, &below, ops, &mut |inner, ops| {
                this.exits_inside(inner, ops);
                this.exit(inner, ops);
            });
        });
    }

    /// The entries inside `state`: outermost and first-written first.
    pub fn entries(&mut self, state: StateId, interior: &Interior, ops: &mut Vec<Op>) {
        if !self.with_entries.has_inside(self.chart, state) {
            return;
        }
        match interior {
            Interior::Children(entries) => {
                for entry in entries {
                    self.entry(entry.state, ops, &|this, ops| {
                        this.entries(entry.state, &entry.inside, ops);
                    });
                }
            }
            Interior::Default => {
                self.call(RoutineKind::DefaultEntries, state, ops, &|this, ops| {
                    this.entries(state, this.plan.default_of(state), ops);
                })
            }
            Interior::History(_) => self.entries_as_found(state, ops),
        }
    }

    pub fn entries_as_found(&mut self, state: StateId, ops: &mut Vec<Op>) {
        let chart = self.chart;
        if !self.with_entries.has_inside(chart, state) {
            return;
        }
        self.call(RoutineKind::Entries, state, ops, &|this, ops| {
            let mut below = Vec::new();
            this.with_entries.below(chart, state, &mut below);
            for_active(chart, state, &below, ops, &mut |inner, ops| {
                this.entry(inner, ops, &|this, ops| this.entries_as_found(inner, ops));
            });
        });
    }

    pub fn entry(
        &mut self,
        state: StateId,
        ops: &mut Vec<Op>,
        inside: &dyn Fn(&mut Self, &mut Vec<Op>),
    ) {
        if self.finishes_by_marks {
            self.open(state, Op::Run, ops);
            self.ask(state, Request::Enter, Op::Run, ops);
            return inside(self, ops);
        }
        if self.marked.has(state) {
            ops.push(Op::Open(state));
        }
        if !self.chart[state].entry.is_empty() {
            ops.push(Op::Run(CodeId::Entry(state)));
        }
        inside(self, ops);
        if let Some(finished) = self.finished_by(state) {
            ops.push(Op::QueueDone(finished));
        }
    }

    /// The state that may have finished, and awaits that, once `state` and all inside it are entered.
    pub fn finished_by(&self, state: StateId) -> Option<StateId> {
        let written = &self.chart[state];
        let finished = if written.is_final() {
            written.parent
        } else {
            written.is_parallel().then_some(state)
        };
        finished.filter(|finished| !self.finishes_by_marks && self.awaits_done[finished.0])
    }
}
