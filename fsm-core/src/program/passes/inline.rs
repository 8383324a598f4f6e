//! Writes small routines out where they are called.

use crate::chart::{Chart, StateId};
use crate::program::{Branch, CodeId, Op, Phase, Program, Routine, RoutineKind};

/// A default entry of more states than this stays a routine.
const SMALL_DEFAULT: usize = 12;
/// So do the exits from a state with more than this inside.
const FEW_EXITS: usize = 15;

/// Writes out the small default entries.
pub fn defaults(_: &Chart, program: &mut Program) {
    if program.routines.is_empty() {
        return;
    }
    // By routine: its size with all that it calls, if it is a default entry.
    let mut sizes = Vec::new();
    for at in 0..program.routines.len() {
        let (earlier, later) = program.routines.split_at_mut(at);
        let Routine { kind, body, .. } = &mut later[0];
        let is_default = matches!(kind, RoutineKind::MakeDefault | RoutineKind::DefaultEntries);
        sizes.push(is_default.then(|| size(body, &sizes)));
        inline(body, earlier, &sizes);
    }
    for phase in [Phase::Prepare, Phase::Enter] {
        inline(&mut program.initial[phase], &program.routines, &sizes);
        for transition in &mut program.transitions {
            inline(&mut transition.phases[phase], &program.routines, &sizes);
        }
    }
    drop_uncalled(program);
}

/// How many states the operations make or enter.
fn size(ops: &[Op], sizes: &[Option<usize>]) -> usize {
    let mut total = 0;
    for op in ops {
        total += match op {
            Op::Make(_, body) => 1 + size(body, sizes),
            Op::Call(routine) => sizes[routine.0].unwrap_or(0),
            Op::Run(CodeId::Entry(_)) | Op::Open(_) => 1,
            _ => 0,
        };
    }
    total
}

fn inline(ops: &mut Vec<Op>, routines: &[Routine], sizes: &[Option<usize>]) {
    for mut op in std::mem::take(ops) {
        match op {
            Op::Call(routine) if sizes[routine.0].is_some_and(|size| size <= SMALL_DEFAULT) => {
                ops.extend_from_slice(&routines[routine.0].body);
            }
            _ => {
                each_body(&mut op, &mut |body| inline(body, routines, sizes));
                ops.push(op);
            }
        }
    }
}

/// Writes out the exits inside a small state for each of its leaves, which saves a question a level.
pub fn exits_by_leaf(chart: &Chart, program: &mut Program) {
    if !program.favours_speed || program.routines.is_empty() {
        return;
    }
    for transition in &mut program.transitions {
        for op in &mut transition.phases[Phase::Exit] {
            let Op::Call(routine) = *op else { continue };
            let Routine { kind, state, ref body } = program.routines[routine.0];
            if kind != RoutineKind::Exits
                || chart[state].end.0 - state.0 > FEW_EXITS + 1
                || chart.subtree(state).any(|it| chart[it].is_parallel())
            {
                continue;
            }
            let mut branches = Vec::new();
            for leaf in chart.subtree(state) {
                let mut branch = Branch { state: leaf, body: Vec::new() };
                if chart[leaf].children.is_empty() {
                    add_for_leaf(chart, &program.routines, body, leaf, &mut branch.body);
                }
                if !branch.body.is_empty() {
                    branches.push(branch);
                }
            }
            *op = Op::IfActive(branches);
        }
    }
    drop_uncalled(program);
}

/// Adds what `ops` come to while `leaf` is active.
fn add_for_leaf(chart: &Chart, routines: &[Routine], ops: &[Op], leaf: StateId, to: &mut Vec<Op>) {
    for op in ops {
        match op {
            Op::Call(routine) => add_for_leaf(chart, routines, &routines[routine.0].body, leaf, to),
            Op::IfActive(branches) => {
                for branch in branches {
                    if chart.contains(branch.state, leaf) {
                        add_for_leaf(chart, routines, &branch.body, leaf, to);
                    }
                }
            }
            _ => to.push(op.clone()),
        }
    }
}

fn drop_uncalled(program: &mut Program) {
    fn mark(ops: &mut [Op], is_called: &mut [bool]) {
        for op in ops {
            if let Op::Call(routine) = op {
                is_called[routine.0] = true;
            }
            each_body(op, &mut |body| mark(body, is_called));
        }
    }

    let mut is_called = vec![false; program.routines.len()];
    for ops in [&mut program.start_in, &mut program.hosted.enter, &mut program.hosted.stop] {
        mark(ops, &mut is_called);
    }
    for phase in Phase::ORDER {
        mark(&mut program.initial[phase], &mut is_called);
        for transition in &mut program.transitions {
            mark(&mut transition.phases[phase], &mut is_called);
        }
    }
    for at in (0..is_called.len()).rev() {
        if is_called[at] {
            mark(&mut program.routines[at].body, &mut is_called);
        } else {
            program.routines[at].body.clear();
        }
    }
}

/// Calls `visit` on each list of operations directly inside `op`.
fn each_body(op: &mut Op, visit: &mut dyn FnMut(&mut Vec<Op>)) {
    match op {
        Op::Make(_, body) => visit(body),
        Op::Restore { if_empty, otherwise, .. } => {
            visit(if_empty);
            visit(otherwise);
        }
        Op::IfActive(branches)
        | Op::IfStartingIn(branches)
        | Op::IfRemembered { children: branches, .. } => {
            for branch in branches {
                visit(&mut branch.body);
            }
        }
        _ => {}
    }
}
