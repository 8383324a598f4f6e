//! Lowers a chart to its program. This is the one place that decides what happens in which order.

mod calls;
mod making;
mod transitions;
mod walks;

use super::{
    Branch, Node, Op, Precedence, Program, Queue, Routine, RoutineId, RoutineKind, Rule, Timer,
    Tree,
};
use crate::chart::{Chart, HistoryId, RuleId, StateId, Trigger};
use crate::hash::Map;
use crate::plan::Plan;

struct Lowerer<'a> {
    chart: &'a Chart,
    plan: &'a Plan,
    /// By state: whether a `done` for it would reach a rule.
    awaits_done: Vec<bool>,
    with_exits: walks::Marked,
    with_entries: walks::Marked,
    /// In the order of their parents.
    histories: Vec<HistoryId>,
    routines: Vec<Routine>,
    routine_ids: Map<(RoutineKind, StateId), RoutineId>,
}

/// A chart's rules, by what triggers them.
#[derive(Default)]
struct ByTrigger {
    event: Vec<RuleId>,
    always: Vec<RuleId>,
    when: Vec<RuleId>,
    done: Vec<Branch<Node>>,
    timers: Vec<RuleId>,
}

pub fn lower(chart: &Chart, plan: &Plan) -> Program {
    let by_trigger = ByTrigger::new(chart);
    let mut lowerer = Lowerer::new(chart, plan, &by_trigger.done);
    let raises = chart.actions().any(|code| !code.raises.is_empty());
    let events = if raises { chart.signature.queue } else { 0 };
    let mut program = Program {
        start: Vec::new(),
        step: Vec::new(),
        tick: Vec::new(),
        settling: Vec::new(),
        step_limit: None,
        queue: Queue { events, dones: by_trigger.done.len() },
        on_event: gathered(chart, Precedence::EVENT, &by_trigger.event),
        on_always: gathered(chart, Precedence::ALWAYS, &by_trigger.always),
        on_when: gathered(chart, Precedence::WHEN, &by_trigger.when),
        on_done: by_trigger.done,
        timers: Vec::new(),
        work: walks::work(chart),
        initial: lowerer.initial(),
        rules: Vec::with_capacity(chart.rules.len()),
        transitions: Vec::with_capacity(plan.transitions.len()),
        routines: Vec::new(),
    };
    let reading_elapsed = chart.guards_reading_elapsed();
    for rule in chart.rule_ids() {
        let first = program.transitions.len();
        for transition in plan.transitions_of(rule) {
            program.transitions.push(lowerer.transition(&plan[transition]));
        }
        let holds_in = lowerer.holds_in(&plan.transitions[first]);
        let arms = first..program.transitions.len();
        program.rules.push(Rule { arms, holds_in, reads_elapsed: reading_elapsed[rule.0] });
    }
    for rule in by_trigger.timers {
        program.timers.push(timer(chart, &program, rule));
    }
    program.routines = lowerer.routines;
    calls::add(chart, &mut program);
    program
}

impl ByTrigger {
    fn new(chart: &Chart) -> Self {
        let mut sorted = Self::default();
        for state in chart.state_ids() {
            let mut done = Vec::new();
            for &rule in &chart[state].rules {
                match chart[rule].trigger {
                    Trigger::On(_) => sorted.event.push(rule),
                    Trigger::Always => sorted.always.push(rule),
                    Trigger::When => sorted.when.push(rule),
                    Trigger::Timer(_) => sorted.timers.push(rule),
                    Trigger::Done => done.push(rule),
                }
            }
            // A top-level final state ends the machine, so the machine never hears `done`.
            if !done.is_empty() && state != StateId::ROOT {
                sorted.done.push(Branch { state, body: vec![Node::Rules(done)] });
            }
        }
        sorted
    }
}

fn gathered(chart: &Chart, precedence: Precedence, rules: &[RuleId]) -> Tree {
    if rules.is_empty() {
        return Vec::new();
    }
    vec![Node::Gather(precedence.tree(chart, StateId::ROOT, rules))]
}

/// An `every` starts its next beat first, so that a failure keeps its phase. An `after` stops only
/// with the write, so that it is still due after a failure.
fn timer(chart: &Chart, program: &Program, rule: RuleId) -> Timer {
    let mut timer = Timer { rule, when_due: Vec::new(), if_refused: Vec::new(), can_stop: false };
    if chart[rule].timer().is_some_and(|timer| timer.repeats) {
        timer.when_due.push(Op::StartTimer(rule));
        return timer;
    }
    if chart[rule].guard.is_some() {
        timer.if_refused.push(Op::StopTimer(rule));
        timer.can_stop = true;
    }
    for transition in &program.transitions[program.arms(rule)] {
        timer.can_stop |= transition.domain.is_none_or(|domain| domain == chart[rule].source);
    }
    timer
}

impl<'a> Lowerer<'a> {
    fn new(chart: &'a Chart, plan: &'a Plan, on_done: &[Branch<Node>]) -> Self {
        let mut lowerer = Self {
            chart,
            plan,
            awaits_done: vec![false; chart.states.len()],
            with_exits: walks::Marked::default(),
            with_entries: walks::Marked::default(),
            histories: Vec::new(),
            routines: Vec::new(),
            routine_ids: Map::default(),
        };
        for branch in on_done {
            lowerer.awaits_done[branch.state.0] = true;
        }
        for state in chart.state_ids() {
            if !chart[state].exit.is_empty() {
                lowerer.with_exits.push(state);
            }
            if !chart[state].entry.is_empty() || lowerer.finished_by(state).is_some() {
                lowerer.with_entries.push(state);
            }
            lowerer.histories.extend_from_slice(&chart[state].histories);
        }
        lowerer
    }

    /// Adds a call of a routine to `ops`, unless it is empty. Its `body` is asked for only once.
    fn call(
        &mut self,
        kind: RoutineKind,
        state: StateId,
        ops: &mut Vec<Op>,
        body: &dyn Fn(&mut Self, &mut Vec<Op>),
    ) {
        let id = self.routine_ids.get(&(kind, state)).copied().unwrap_or_else(|| {
            let mut routine = Routine { kind, state, body: Vec::new() };
            body(self, &mut routine.body);
            let id = RoutineId(self.routines.len());
            self.routines.push(routine);
            self.routine_ids.insert((kind, state), id);
            id
        });
        if !self.routines[id.0].body.is_empty() {
            ops.push(Op::Call(id));
        }
    }
}
