//! Each mistake that is planted in the interpreter's program must make the comparison fail.

use fsm_core::chart::{Chart, Response, StateId};
use fsm_core::program::{
    CodeId, Node, Op, Phase, Precedence, Program, Settle, Source, Task, Tree, rules_of,
};

use crate::compare;
use crate::compiled::CASES;
use crate::interpreted::Subject;

type Mistake = fn(&Chart, &mut Program);

const MISTAKES: &[(&str, Mistake)] = &[
    ("two exits are swapped", |_, it| swap(it, |code| matches!(code, CodeId::Exit(_)))),
    ("two entries are swapped", |_, it| swap(it, |code| matches!(code, CodeId::Entry(_)))),
    ("two arguments are swapped", |_, it| swap(it, |code| matches!(code, CodeId::Argument(..)))),
    ("two lets are swapped", |_, it| swap(it, |code| matches!(code, CodeId::Let(_)))),
    ("no timer starts", |_, it| remove(it, |op| matches!(op, Op::StartTimer(_)))),
    ("no history remembers", |_, it| remove(it, |op| matches!(op, Op::Remember(_)))),
    ("elapsed! stays at zero", |_, it| remove(it, |op| matches!(op, Op::ResetElapsed(_)))),
    ("no done is queued", |_, it| remove(it, |op| matches!(op, Op::QueueDone(_)))),
    ("a parent's `on` wins", |chart, it| rebuild(chart, &mut it.on_event, Precedence::OuterFirst)),
    ("a parent's `always` wins", |chart, it| {
        rebuild(chart, &mut it.on_always, Precedence::OuterFirst);
    }),
    ("a child's `when` wins", |chart, it| rebuild(chart, &mut it.on_when, Precedence::InnerFirst)),
    ("nothing holds", |_, it| it.rules.iter_mut().for_each(|rule| rule.holds_in = None)),
    ("the queue comes before `always`", |_, it| it.settling.reverse()),
    ("the queue has one place more", |_, it| it.queue.events += 1),
    ("the step limit is one higher", |_, it| it.step_limit = it.step_limit.map(|limit| limit + 1)),
    ("a step doesn't settle first", |_, it| it.step.retain(|it| !matches!(it.task, Task::Begin))),
    ("`tick` blocks run first", |_, it| it.tick.sort_by_key(|it| !matches!(it.task, Task::Work))),
    ("nothing settles after `tick` blocks", |_, it| {
        for stage in it.tick.iter_mut().filter(|stage| matches!(stage.task, Task::Work)) {
            stage.settle = Settle::No;
        }
    }),
    ("a refused `after` stays due", |_, it| {
        it.timers.iter_mut().for_each(|timer| timer.if_refused.clear());
    }),
    ("actions run before exits", |_, it| {
        for transition in &mut it.transitions {
            let action = std::mem::take(&mut transition.phases[Phase::Act]);
            transition.phases[Phase::Exit].splice(..0, action);
        }
    }),
    ("a second rule acts after the first one's arguments", |_, it| {
        for transition in &mut it.transitions {
            let action = std::mem::take(&mut transition.phases[Phase::Act]);
            transition.phases[Phase::Prepare].splice(..0, action);
        }
    }),
    ("a region doesn't finish its parallel state", |_, it| {
        it.transitions.iter_mut().for_each(|transition| transition.may_finish.clear());
    }),
    ("a catch runs an `exit` twice", |_, it| remove(it, |op| matches!(op, Op::Close(_)))),
    ("a catch skips entries", |_, it| remove(it, |op| matches!(op, Op::UnlessOpen(..)))),
    ("new states count as open", |_, it| remove(it, |op| matches!(op, Op::Renew(_)))),
    ("the wrong state is blamed", |_, it| remove(it, |op| matches!(op, Op::Blame(_)))),
    ("a caught `after` stays due", |_, it| remove(it, |op| matches!(op, Op::SpendCancelled))),
    ("a catch hides its errors", |_, it| remove(it, |op| matches!(op, Op::ReturnKeptError))),
    ("a cancelled `always` is asked again", |chart, it| {
        edit(it, &|ops| {
            ops.retain(|op| !matches!(*op, Op::Cancel(it) if chart[it].timer().is_none()))
        });
    }),
    ("a parent's `timeout` wins", |chart, it| {
        for tree in it.timers.iter_mut().filter_map(|timer| timer.on_timeout.as_mut()) {
            rebuild(chart, tree, Precedence::OuterFirst);
        }
    }),
    ("an `every?` goes on after `None`", |_, it| {
        for timer in it.timers.iter_mut().filter(|timer| timer.on_timeout.is_none()) {
            timer.when_due.retain(|op| !matches!(op, Op::StopTimer(_)));
        }
    }),
    ("an `ignore` counts as handled", |_, it| {
        for transition in it.transitions.iter_mut().filter(|it| it.response == Response::Ignore) {
            transition.response = Response::Fire;
        }
    }),
    ("the store has one place more", |_, it| it.deferred += 1),
    ("stored events come first", |_, it| it.settling.sort_by_key(|&it| it != Source::Deferred)),
];

fn rebuild(chart: &Chart, tree: &mut Tree, precedence: Precedence) {
    *tree = vec![Node::Gather(precedence.tree(chart, StateId::ROOT, &rules_of(tree)))];
}

/// Swaps the first two neighbours of one kind in each list.
fn swap(program: &mut Program, is_kind: fn(CodeId) -> bool) {
    edit(program, &|ops| {
        let is_kind = |op: &Op| matches!(*op, Op::Run(code) if is_kind(code));
        if let Some(at) = ops.windows(2).position(|pair| pair.iter().all(is_kind)) {
            ops.swap(at, at + 1);
        }
    });
}

fn remove(program: &mut Program, is_removed: fn(&Op) -> bool) {
    edit(program, &|ops| ops.retain(|op| !is_removed(op)));
}

/// Changes every list of operations that a step can run.
fn edit(program: &mut Program, change: &dyn Fn(&mut Vec<Op>)) {
    let transitions = program.transitions.iter_mut().map(|transition| &mut transition.phases);
    for phases in transitions.chain([&mut program.initial]) {
        Phase::ORDER.into_iter().for_each(|phase| edit_list(&mut phases[phase], change));
    }
    program.routines.iter_mut().for_each(|routine| edit_list(&mut routine.body, change));
}

fn edit_list(ops: &mut Vec<Op>, change: &dyn Fn(&mut Vec<Op>)) {
    change(ops);
    for op in ops {
        match op {
            Op::Make(_, body)
            | Op::IfOpen(_, body)
            | Op::UnlessOpen(_, body)
            | Op::RunThen(_, body) => edit_list(body, change),
            Op::IfActive(branches) | Op::IfRemembered { children: branches, .. } => {
                branches.iter_mut().for_each(|branch| edit_list(&mut branch.body, change));
            }
            Op::Restore { if_empty, otherwise, .. } => {
                edit_list(if_empty, change);
                edit_list(otherwise, change);
            }
            _ => {}
        }
    }
}

#[test]
fn every_planted_mistake_is_found() {
    let mut missed = MISTAKES.to_vec();
    for case in CASES {
        if missed.is_empty() {
            break;
        }
        let subject = Subject::new(case.seed);
        let machine = &subject.machine;
        assert!(compare(case, &subject, &machine.program).is_none(), "it differs without them");
        missed.retain(|(_, plant)| {
            let mut program = machine.lower();
            plant(&machine.chart, &mut program);
            compare(case, &subject, &program).is_none()
        });
    }
    let missed: Vec<_> = missed.iter().map(|(name, _)| name).collect();
    assert!(missed.is_empty(), "no chart notices that {missed:#?}");
}
