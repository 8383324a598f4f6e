//! Spares a machine that can't loop the counting of its steps.

use crate::chart::{Chart, RuleId, StateId};
use crate::program::{Op, Phase, Program, Queue, Source, Transition, rules_of};

/// With no more `always` rules and timers than this, and no loop, a call stays far below the limit.
const FEW: usize = 24;

pub fn drop_if_unreachable(chart: &Chart, program: &mut Program) {
    let Queue { dones, can_overflow, .. } = program.queue;
    let is_bounded = |source| {
        source == Source::Always || (source == Source::Queue && dones == 0 && !can_overflow)
    };
    let has_sources = !program.settling.iter().copied().all(is_bounded) || program.has_catch();
    if !has_sources && !may_loop(chart, program) {
        program.step_limit = None;
    }
}

/// Whether `always` rules or timers might fire without end. It errs toward yes.
fn may_loop(chart: &Chart, program: &Program) -> bool {
    let mut always = rules_of(&program.on_always);
    let timers = if program.timers.is_empty() { 0 } else { most_timers(chart, StateId::ROOT) };
    if program.timers.iter().any(|timer| chart.may_be_zero(timer.rule))
        || always.len() > FEW
        || (timers + 2) * (always.len() + 1) * (program.queue.events + 1) > FEW * FEW
    {
        return true;
    }
    let can_follow = |first: RuleId, next: RuleId| {
        let mut arms = program.transitions[program.arms(first)].iter();
        arms.any(|arm| may_be_running_after(chart, program, arm, chart[next].source))
    };
    // Rules that nothing can follow are struck off, until only loops and their approaches are left.
    while let Some(last) =
        always.iter().position(|&rule| !always.iter().any(|&next| can_follow(rule, next)))
    {
        always.swap_remove(last);
    }
    !always.is_empty()
}

/// How many timers of `state` and of the states inside it can run at once.
pub(super) fn most_timers(chart: &Chart, state: StateId) -> usize {
    let mut inside = 0;
    for &child in &chart[state].children {
        let most = most_timers(chart, child);
        inside = if chart[state].is_parallel() { inside + most } else { inside.max(most) };
    }
    inside + chart[state].rules.iter().filter(|&&rule| chart[rule].timer().is_some()).count()
}

/// Whether the rules of `state` may apply once a transition has fired.
fn may_be_running_after(
    chart: &Chart,
    program: &Program,
    transition: &Transition,
    state: StateId,
) -> bool {
    let Some(domain) = transition.domain else { return true };
    let made = &transition.phases[Phase::Prepare];
    if state != domain && chart.contains(domain, state) {
        return may_make(program, made, state);
    }
    let is_ending = |op: &Op| matches!(*op, Op::Make(made, _) if chart[made].is_final());
    domain != StateId::ROOT || !made.iter().any(is_ending)
}

fn may_make(program: &Program, ops: &[Op], state: StateId) -> bool {
    ops.iter().any(|op| match op {
        Op::Make(made, body) => *made == state || may_make(program, body, state),
        Op::Call(routine) => may_make(program, &program[*routine].body, state),
        Op::Restore { .. } => true,
        _ => false,
    })
}
