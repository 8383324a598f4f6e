//! The marks that a machine keeps in a call, and the steps of a `catch`. By them `entry` and `exit`
//! alternate even where one of them fails, in this machine or in one around it.

use super::Lowerer;
use super::walks::for_active;
use crate::chart::{Chart, Hook, RuleId, StateId, TimerKind, Trigger};
use crate::program::{CodeId, Marks, Node, Op, Precedence, Request, RoutineKind, Tree};

pub fn marks(chart: &Chart, has_done: bool) -> Option<Marks> {
    let can_fail = chart.signature.error.is_some();
    let are_always_kept = chart.has_catch() || !chart.sub_machines.is_empty();
    if !can_fail && !are_always_kept {
        return None;
    }
    let mut marks = Marks { are_always_kept, states: Vec::new(), rules: Vec::new() };
    for id in chart.state_ids() {
        let state = &chart[id];
        let has_code =
            !state.entry.is_empty() || !state.exit.is_empty() || state.sub_machine.is_some();
        if (can_fail && has_code) || (has_done && state.is_final()) {
            marks.states.push(id);
        }
    }
    for rule in chart.rule_ids().filter(|_| can_fail) {
        if matches!(chart[rule].trigger, Trigger::Always | Trigger::Done) {
            marks.rules.push(rule);
        }
    }
    Some(marks)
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

/// How a piece of code is run: `Op::Run` or `Op::Attempt`.
type Run = fn(CodeId) -> Op;

impl Lowerer<'_> {
    /// Runs code as the state's own.
    pub fn run_as(&self, state: StateId, run: Op, may_fail: bool, ops: &mut Vec<Op>) {
        if self.has_catch && may_fail && matches!(run, Op::Run(_)) {
            ops.push(Op::Blame(state));
        }
        ops.push(run);
    }

    pub fn run_blocks(&self, state: StateId, blocks: &[Hook], run: Op, ops: &mut Vec<Op>) {
        if !blocks.is_empty() {
            self.run_as(state, run, blocks.iter().any(|block| block.code.may_fail()), ops);
        }
    }

    /// Makes a request of the state's sub-machine, if it has one.
    pub fn ask(&self, state: StateId, request: Request, run: Run, ops: &mut Vec<Op>) {
        if let Some(id) = self.chart[state].sub_machine {
            self.run_as(state, run(CodeId::Ask(id, request)), true, ops);
        }
    }

    /// `state` and the parallel states that finish with it, as far as they await `done`.
    pub fn finishing_with(&self, state: Option<StateId>) -> Vec<StateId> {
        let chart = self.chart;
        let parallel = |&inner: &StateId| chart[inner].parent.filter(|&it| chart[it].is_parallel());
        std::iter::successors(state, parallel).filter(|it| self.awaits_done[it.0]).collect()
    }

    /// Opens a state and runs its `entry`. A final state queues `done` even if that is caught failing.
    pub fn open(&self, state: StateId, run: Run, ops: &mut Vec<Op>) {
        let chart = self.chart;
        if self.marked.has(state) {
            ops.push(Op::Open(state));
        }
        let finished = self.finishing_with(chart[state].parent.filter(|_| chart[state].is_final()));
        let mut finally: Vec<_> = finished.into_iter().map(Op::QueueDone).collect();
        self.run_blocks(state, &chart[state].entry, run(CodeId::Entry(state)), ops);
        match ops.last() {
            Some(&Op::Run(code @ CodeId::Entry(entered)))
                if entered == state && self.has_catch && !finally.is_empty() =>
            {
                ops.pop();
                ops.push(Op::RunThen(code, finally));
            }
            _ => ops.append(&mut finally),
        }
    }

    pub fn close(&self, state: StateId, run: Run, ops: &mut Vec<Op>) {
        if self.marked.has(state) {
            ops.push(Op::Close(state));
        }
        self.run_blocks(state, &self.chart[state].exit, run(CodeId::Exit(state)), ops);
    }

    pub fn if_open(&self, state: StateId, ops: &mut Vec<Op>) {
        self.ask(state, Request::Stop, Op::Attempt, ops);
        if self.marked.has(state) {
            let mut body = Vec::new();
            self.close(state, Op::Attempt, &mut body);
            ops.push(Op::IfOpen(state, body));
        }
    }

    pub fn unless_open(&self, state: StateId, run: Run, ops: &mut Vec<Op>) {
        if self.marked.has(state) {
            let mut body = Vec::new();
            self.open(state, run, &mut body);
            ops.push(Op::UnlessOpen(state, body));
        }
        self.ask(state, Request::Enter, run, ops);
    }

    /// The exits of a catch: only the open states inside `state` have one, and all of those run.
    pub fn open_exits(&mut self, state: StateId, ops: &mut Vec<Op>) {
        self.each_active(RoutineKind::OpenExits, state, ops, &|this, inner, ops| {
            this.open_exits(inner, ops);
            this.if_open(inner, ops);
        });
    }

    /// The entries of a catch: every active state inside `state` that is not open has one.
    pub fn missing_entries(&mut self, state: StateId, ops: &mut Vec<Op>) {
        self.each_active(RoutineKind::MissingEntries, state, ops, &|this, inner, ops| {
            this.unless_open(inner, Op::Attempt, ops);
            this.missing_entries(inner, ops);
        });
    }

    pub fn unopened_entries(&mut self, state: StateId, ops: &mut Vec<Op>) {
        self.each_active(RoutineKind::UnopenedEntries, state, ops, &|this, inner, ops| {
            this.unless_open(inner, Op::Run, ops);
            this.unopened_entries(inner, ops);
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
        if !self.marked.has_inside(chart, state) {
            return;
        }
        self.call(kind, state, ops, &|this, ops| {
            let mut below = Vec::new();
            this.marked.below(chart, state, &mut below);
            if kind == RoutineKind::OpenExits && chart[state].is_parallel() {
                below.reverse();
            }
            for_active(chart, state, &below, ops, &mut |inner, ops| add(this, inner, ops));
        });
    }
}
