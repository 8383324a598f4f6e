//! Each mistake that is planted in the interpreter's program must make the comparison fail.

use fsm_core::chart::{Chart, Response, Rule, StateId};
use fsm_core::program::{
    CodeId, Node, Op, Phase, Precedence, Program, Request, Settle, Source, Stage, Task, Tree,
    rules_of,
};

use crate::compare;
use crate::compiled::CASES;
use crate::sketch::is_composed;
use crate::trial::Trial;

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
    ("nothing holds", |_, it| it.transitions.iter_mut().for_each(|it| it.holds_in = None)),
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

/// Each is planted in every machine of a family.
const COMPOSED_MISTAKES: &[(&str, Mistake)] = &[
    ("a host's `exit` comes before its sub-machine's", |_, it| {
        swap(it, |code| matches!(code, CodeId::Ask(_, Request::Stop) | CodeId::Exit(_)));
    }),
    ("a sub-machine is entered before its host", |_, it| {
        swap(it, |code| matches!(code, CodeId::Ask(_, Request::Enter) | CodeId::Entry(_)));
    }),
    ("a catch stops no sub-machine", |_, it| {
        remove(it, |op| matches!(op, Op::Attempt(CodeId::Ask(_, Request::Stop))));
    }),
    ("a catch enters no sub-machine", |_, it| {
        remove(it, |op| matches!(op, Op::Attempt(CodeId::Ask(_, Request::Enter))));
    }),
    ("`forward` gives nothing", |_, it| {
        remove(it, |op| matches!(op, Op::Run(CodeId::Ask(_, Request::Offer))));
    }),
    ("a sub-machine has no work", |_, it| hosted(it, Request::Work).clear()),
    ("a sub-machine's `when`s are not asked", |_, it| hosted(it, Request::Conditions).clear()),
    ("a sub-machine doesn't settle after an event", |_, it| hosted(it, Request::Offer).truncate(1)),
    ("a sub-machine doesn't settle once entered", |_, it| hosted(it, Request::Enter).truncate(1)),
    ("sub-machines settle last", |_, it| it.settling.sort_by_key(|&it| it == Source::SubMachines)),
    ("inner `when`s come first", |_, it| {
        let is_conditions = |it: &Stage| matches!(it.task, Task::Conditions);
        if let Some(at) = it.tick.iter().position(is_conditions).filter(|_| !it.hosts.is_empty()) {
            it.tick.swap(at, at + 1);
        }
    }),
    ("a host doesn't finish", |_, it| it.hosts.iter_mut().for_each(|it| it.may_finish.clear())),
    ("a host finishes no parallel state", |_, it| {
        it.hosts.iter_mut().for_each(|host| host.may_finish.retain(|&it| it == host.state));
    }),
    ("a machine's `exit` doesn't run", |_, it| {
        remove(it, |op| {
            matches!(
                op,
                Op::Run(CodeId::Exit(StateId::ROOT)) | Op::Attempt(CodeId::Exit(StateId::ROOT))
            )
        });
    }),
    ("a stop hides its errors", |_, it| {
        it.hosted.stop.retain(|op| !matches!(op, Op::ReturnKeptError));
    }),
    ("a sub-machine without `catch` keeps no marks", |_, it| {
        it.marks.take_if(|marks| !marks.are_always_kept);
    }),
    ("paused timers run", |chart, it| resume(chart, it, |rule| rule.timer().is_some())),
    ("paused rules are asked", |chart, it| resume(chart, it, |rule| rule.timer().is_none())),
    ("paused `tick` blocks run", |_, it| {
        edit_list(&mut it.work, &|ops| {
            for op in ops {
                if let Op::UnlessPaused(state, _) = op {
                    *state = StateId::ROOT;
                }
            }
        });
    }),
    ("no `choose` holds", |chart, it| {
        let arms = it.transitions.iter_mut().filter(|arm| chart[arm.rule].choice.is_some());
        arms.for_each(|arm| arm.holds_in = None);
    }),
    ("`start_in` starts no timer", |_, it| {
        edit_list(&mut it.start_in, &|ops| ops.retain(|op| !matches!(op, Op::StartTimer(_))));
    }),
];

fn hosted(program: &mut Program, request: Request) -> &mut Vec<Stage> {
    &mut program.hosted.stages[request as usize]
}

/// Lets some rules go on in a pause.
fn resume(chart: &Chart, program: &mut Program, is_resumed: fn(&Rule) -> bool) {
    for (written, rule) in chart.rules.iter().zip(&mut program.rules) {
        rule.paused_with.take_if(|_| is_resumed(written));
    }
}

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

/// Changes every list of operations that a step or a stop can run.
fn edit(program: &mut Program, change: &dyn Fn(&mut Vec<Op>)) {
    let transitions = program.transitions.iter_mut().map(|transition| &mut transition.phases);
    for phases in transitions.chain([&mut program.initial]) {
        Phase::ORDER.into_iter().for_each(|phase| edit_list(&mut phases[phase], change));
    }
    program.routines.iter_mut().for_each(|routine| edit_list(&mut routine.body, change));
    edit_list(&mut program.hosted.stop, change);
}

fn edit_list(ops: &mut Vec<Op>, change: &dyn Fn(&mut Vec<Op>)) {
    change(ops);
    for op in ops {
        match op {
            Op::Make(_, body)
            | Op::IfOpen(_, body)
            | Op::UnlessOpen(_, body)
            | Op::RunThen(_, body) => edit_list(body, change),
            Op::IfActive(branches)
            | Op::IfStartingIn(branches)
            | Op::IfRemembered { children: branches, .. } => {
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

fn assert_found(mistakes: &[(&str, Mistake)], in_composed: bool) {
    let mut missed = mistakes.to_vec();
    for case in CASES.iter().filter(|case| is_composed(case.seed) == in_composed) {
        if missed.is_empty() {
            break;
        }
        let trial = Trial::new(case.seed);
        assert!(compare(case, &trial, &trial.lowered()).is_none(), "it differs without them");
        missed.retain(|(_, plant)| {
            let programs =
                trial.programs(|subject, program| plant(&subject.machine.chart, program));
            compare(case, &trial, &programs).is_none()
        });
    }
    let missed: Vec<_> = missed.iter().map(|(name, _)| name).collect();
    assert!(missed.is_empty(), "no chart notices that {missed:#?}");
}

#[test]
fn every_planted_mistake_is_found() {
    assert_found(MISTAKES, false);
}

#[test]
fn every_mistake_planted_in_a_composed_chart_is_found() {
    assert_found(COMPOSED_MISTAKES, true);
}
