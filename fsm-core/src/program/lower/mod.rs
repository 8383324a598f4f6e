//! Lowers a chart to its program. This is the one place that decides what happens in which order.

mod calls;
mod hosted;
mod making;
mod marking;
mod transitions;
mod walks;

use super::{
    Branch, Host, Marks, Node, Op, Precedence, Program, Queue, Queueing, Routine, RoutineId,
    RoutineKind, Rule, Timer, Tree,
};
use crate::chart::{Chart, Delay, HistoryId, RuleId, StateId, TimerKind, Trigger};
use crate::hash::Map;
use crate::interpreter::is_among;
use crate::plan::Plan;

struct Lowerer<'a> {
    chart: &'a Chart,
    plan: &'a Plan,
    /// By state: whether a `done` for it would reach a rule.
    awaits_done: Vec<bool>,
    has_catch: bool,
    can_fail: bool,
    /// Whether the marks can tell when a parallel state has finished, as its final states open.
    finishes_by_marks: bool,
    has_marks: bool,
    marked: walks::Marked,
    /// These two take in the marked states.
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
    catch: Vec<RuleId>,
    /// By named timer.
    timeouts: Vec<Vec<RuleId>>,
}

pub fn lower(chart: &Chart, plan: &Plan) -> Program {
    let by_trigger = ByTrigger::new(chart);
    let marks = marking::marks(chart, !by_trigger.done.is_empty());
    let mut lowerer = Lowerer::new(chart, plan, &by_trigger.done, marks.as_ref());
    let raises = chart.actions().any(|code| !code.raises.is_empty());
    let events = if raises { chart.signature.queue } else { 0 };
    let mut program = Program {
        start: Vec::new(),
        step: Vec::new(),
        tick: Vec::new(),
        settling: Vec::new(),
        step_limit: None,
        queue: Queue { events, dones: by_trigger.done.len(), can_overflow: events > 0 },
        queueing: Queueing::Whole,
        has_countdown: false,
        favours_speed: false,
        deferred: if chart.has_defer() { chart.signature.deferred } else { 0 },
        work: lowerer.work(),
        marks,
        hosts: Vec::new(),
        on_error: marking::tree(chart, &by_trigger.catch),
        on_event: gathered(chart, Precedence::EVENT, &by_trigger.event),
        on_always: gathered(chart, Precedence::ALWAYS, &by_trigger.always),
        on_when: gathered(chart, Precedence::WHEN, &by_trigger.when),
        on_done: by_trigger.done,
        timers: Vec::new(),
        initial: lowerer.initial(),
        start_in: lowerer.start_in(),
        starts: plan.starts.iter().map(|&(state, _)| state).collect(),
        hosted: lowerer.hosted(),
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
        let paused_with =
            chart.pause_around(chart[rule].source).filter(|_| chart[rule].can_pause());
        let arms = first..program.transitions.len();
        program.rules.push(Rule { arms, paused_with, reads_elapsed: reading_elapsed[rule.0] });
    }
    for rule in by_trigger.timers {
        program.timers.push(timer(chart, &program, rule, &by_trigger.timeouts));
    }
    for sub_machine in &chart.sub_machines {
        let state = sub_machine.host;
        program.hosts.push(Host { state, may_finish: lowerer.finishing_with(Some(state)) });
    }
    program.routines = lowerer.routines;
    calls::add(chart, &mut program);
    program
}

impl ByTrigger {
    fn new(chart: &Chart) -> Self {
        let mut sorted = Self { timeouts: vec![Vec::new(); chart.timers.len()], ..Self::default() };
        for state in chart.state_ids() {
            let mut done = Vec::new();
            for &rule in &chart[state].rules {
                match chart[rule].trigger {
                    Trigger::On(_) => sorted.event.push(rule),
                    Trigger::Always => sorted.always.push(rule),
                    Trigger::When => sorted.when.push(rule),
                    Trigger::Timer(_) => sorted.timers.push(rule),
                    Trigger::Timeout(timer) => sorted.timeouts[timer.0].push(rule),
                    Trigger::Catch(_) => sorted.catch.push(rule),
                    Trigger::Done => done.push(rule),
                    Trigger::Use(_) => {}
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
fn timer(chart: &Chart, program: &Program, rule: RuleId, timeouts: &[Vec<RuleId>]) -> Timer {
    let mut timer = Timer {
        rule,
        when_due: Vec::new(),
        on_timeout: None,
        if_refused: Vec::new(),
        can_stop: false,
    };
    let Some(written) = chart[rule].timer() else { return timer };
    timer.can_stop = matches!(written.delay, Delay::Optional(_));
    match written.kind {
        TimerKind::Every => {
            timer.when_due.extend(timer.can_stop.then_some(Op::StopTimer(rule)));
            timer.when_due.push(Op::StartTimer(rule));
            return timer;
        }
        TimerKind::Named(named) => {
            timer.when_due.push(Op::StopTimer(rule));
            let rules = Precedence::EVENT.tree(chart, chart[rule].source, &timeouts[named.0]);
            timer.on_timeout =
                Some(if rules.is_empty() { rules } else { vec![Node::Gather(rules)] });
            timer.can_stop = true;
            return timer;
        }
        TimerKind::After => timer.can_stop |= program.has_catch(),
    }
    if chart[rule].guard.is_some() || chart[rule].may_lack_arm() {
        timer.if_refused.push(Op::StopTimer(rule));
        timer.can_stop = true;
    }
    for transition in &program.transitions[program.arms(rule)] {
        timer.can_stop |= transition.domain.is_none_or(|domain| domain == chart[rule].source);
    }
    timer
}

impl<'a> Lowerer<'a> {
    fn new(
        chart: &'a Chart,
        plan: &'a Plan,
        on_done: &[Branch<Node>],
        marks: Option<&Marks>,
    ) -> Self {
        let mut lowerer = Self {
            chart,
            plan,
            awaits_done: vec![false; chart.states.len()],
            has_catch: chart.has_catch(),
            can_fail: chart.signature.error.is_some(),
            finishes_by_marks: marks.is_some_and(|it| it.are_always_kept),
            has_marks: marks.is_some(),
            marked: walks::Marked::default(),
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
            let is_marked = marks.is_some_and(|it| is_among(&it.states, state));
            if is_marked {
                lowerer.marked.push(state);
            }
            let has_both = is_marked || chart[state].sub_machine.is_some();
            if has_both || !chart[state].exit.is_empty() {
                lowerer.with_exits.push(state);
            }
            if has_both || !chart[state].entry.is_empty() || lowerer.finished_by(state).is_some() {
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
