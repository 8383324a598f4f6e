//! What a machine with `catch` rules adds to its steps, so that `entry` and `exit` alternate even
//! where one of them fails.

use super::Lowerer;
use super::walks::for_active;
use crate::chart::{Chart, Hook, RuleId, StateId, TimerKind, Trigger};
use crate::program::{CodeId, Node, Op, Precedence, Recovery, RoutineKind, Tree};

pub fn recovery(chart: &Chart, has_done: bool) -> Option<Recovery> {
    if !chart.has_catch() {
        return None;
    }
    let mut recovery = Recovery { states: Vec::new(), rules: Vec::new() };
    for id in chart.state_ids().skip(1) {
        let state = &chart[id];
        if !state.entry.is_empty() || !state.exit.is_empty() || (has_done && state.is_final()) {
            recovery.states.push(id);
        }
    }
    for rule in chart.rule_ids() {
        if matches!(chart[rule].trigger, Trigger::Always | Trigger::Done) {
            recovery.rules.push(rule);
        }
    }
    Some(recovery)
}

/// Asks from the state whose code failed, outward.
pub fn tree(chart: &Chart, rules: &[RuleId]) -> Tree {
    fn by_failure(tree: &mut Tree) {
        for node in tree {
            if let Node::IfActive(branches) | Node::Regions(branches) = node {
                for branch in branches.iter_mut() {
                    by_failure(&mut branch.body);
                }
                *node = Node::IfFailedIn(std::mem::take(branches));
            }
        }
    }

    let mut tree = Precedence::InnerFirst.tree(chart, StateId::ROOT, rules);
    by_failure(&mut tree);
    tree
}

/// Whether a failure before its write keeps the rule from being tried again at once.
pub fn can_be_cancelled(chart: &Chart, rule: RuleId) -> bool {
    match &chart[rule].trigger {
        Trigger::Timer(timer) => timer.kind == TimerKind::After,
        trigger => matches!(trigger, Trigger::Always | Trigger::Done),
    }
}

/// Runs a state's blocks of one kind, as the state's own code.
pub fn run_blocks(state: StateId, blocks: &[Hook], run: Op, ops: &mut Vec<Op>) {
    if matches!(run, Op::Run(_)) && blocks.iter().any(|block| block.code.may_fail()) {
        ops.push(Op::Blame(state));
    }
    if !blocks.is_empty() {
        ops.push(run);
    }
}

impl Lowerer<'_> {
    /// Opens a state and runs its `entry`. A final state queues `done` even if that fails.
    pub fn open(&self, state: StateId, run: fn(CodeId) -> Op, ops: &mut Vec<Op>) {
        let chart = self.chart;
        if self.with_exits.has(state) {
            ops.push(Op::Open(state));
        }
        let mut finally = Vec::new();
        let mut finished = chart[state].parent.filter(|_| chart[state].is_final());
        while let Some(outer) = finished {
            if self.awaits_done[outer.0] {
                finally.push(Op::QueueDone(outer));
            }
            finished = chart[outer].parent.filter(|&parent| chart[parent].is_parallel());
        }
        run_blocks(state, &chart[state].entry, run(CodeId::Entry(state)), ops);
        match ops.last() {
            Some(&Op::Run(code @ CodeId::Entry(entered)))
                if entered == state && !finally.is_empty() =>
            {
                ops.pop();
                ops.push(Op::RunThen(code, finally));
            }
            _ => ops.append(&mut finally),
        }
    }

    pub fn close(&self, state: StateId, run: fn(CodeId) -> Op, ops: &mut Vec<Op>) {
        if self.with_exits.has(state) {
            ops.push(Op::Close(state));
            run_blocks(state, &self.chart[state].exit, run(CodeId::Exit(state)), ops);
        }
    }

    /// The exits of a catch: only the open states inside `state` have one, and all of those run.
    pub fn open_exits(&mut self, state: StateId, ops: &mut Vec<Op>) {
        self.each_active(RoutineKind::OpenExits, state, ops, &|this, inner, ops| {
            this.open_exits(inner, ops);
            if this.with_exits.has(inner) {
                let mut body = Vec::new();
                this.close(inner, Op::Attempt, &mut body);
                ops.push(Op::IfOpen(inner, body));
            }
        });
    }

    /// The entries of a catch: every active state inside `state` that is not open has one.
    pub fn missing_entries(&mut self, state: StateId, ops: &mut Vec<Op>) {
        self.each_active(RoutineKind::MissingEntries, state, ops, &|this, inner, ops| {
            if this.with_exits.has(inner) {
                let mut body = Vec::new();
                this.open(inner, Op::Attempt, &mut body);
                ops.push(Op::UnlessOpen(inner, body));
            }
            this.missing_entries(inner, ops);
        });
    }

    fn each_active(
        &mut self,
        kind: RoutineKind,
        state: StateId,
        ops: &mut Vec<Op>,
        add: &dyn Fn(&mut Self, StateId, &mut Vec<Op>),
    ) {
        let chart = self.chart;
        if !self.with_exits.has_inside(chart, state) {
            return;
        }
        self.call(kind, state, ops, &|this, ops| {
            let mut below = Vec::new();
            this.with_exits.below(chart, state, &mut below);
            if kind == RoutineKind::OpenExits && chart[state].is_parallel() {
                below.reverse();
            }
            for_active(chart, state, &below, ops, &mut |inner, ops| add(this, inner, ops));
        });
    }
}
