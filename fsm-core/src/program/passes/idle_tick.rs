//! Keeps a call in which no rule fires, as most are, clear of the code that fires rules.

use crate::chart::{Chart, StateId};
use crate::program::{Precedence, Program, Settle, Stage, Task, rules_of};

/// Puts one walk down the active states before a tick's first stages, which skips them if no
/// `always`, timer or `when` is about to fire.
pub fn skip_idle_stages(chart: &Chart, program: &mut Program) {
    // Where time alone can enable a rule, any tick may fire one.
    if program.settles_by_time(chart) || !program.favours_speed {
        return;
    }
    let mut rules = rules_of(&program.on_always);
    rules.append(&mut program.deadlines(chart));
    let is_worthwhile = !rules.is_empty() || program.deferred > 0;
    let conditions = rules_of(&program.on_when);
    // The walk asks them before the time has passed, and keeps no bindings and no arm.
    let tests_conditions = conditions.iter().all(|&rule| {
        !program.rules[rule.0].reads_elapsed
            && chart.used_let_bindings(rule).is_empty()
            && !chart[rule].may_lack_arm()
    });
    if tests_conditions {
        rules.extend_from_slice(&conditions);
    }
    rules.sort();
    let tree = || Precedence::OuterFirst.tree(chart, StateId::ROOT, &rules);
    program.hosted.idle_unless = tests_conditions.then(tree);
    let is_skipped = |stage: &&Stage| match stage.task {
        Task::Begin | Task::Timers { .. } | Task::SubMachineConditions => true,
        Task::Conditions => tests_conditions,
        _ => false,
    };
    if is_worthwhile {
        let stages = program.tick.iter().take_while(is_skipped).count();
        let task = Task::SkipIfIdle { rules: tree(), stages };
        program.tick.insert(0, Stage { task, settle: Settle::No, survives_error: false });
    }
}

/// Settles only after a quick test, wherever that is likely to find nothing to do.
pub fn test_before_settling(_: &Chart, program: &mut Program) {
    let has_always = program.has_always();
    // The test is another copy of their guards.
    if has_always && !program.favours_speed {
        return;
    }
    let has_queue = program.queue.is_used();
    let stored = program.deferred > 0;
    let sub_machines = !program.hosts.is_empty();
    // The test would ask a cancelled `always`, which might hold and so hide a later one.
    let may_be_misled = has_always && program.has_catch();
    let is_fallible = program.marks.as_ref().is_some_and(|marks| !marks.rules.is_empty());
    let own = [&mut program.start, &mut program.step, &mut program.tick];
    let own = own.into_iter().map(|stages| (stages, false));
    for (stages, is_hosted) in own.chain(program.hosted.stages.iter_mut().map(|it| (it, true))) {
        let has_tested =
            matches!(stages.first(), Some(Stage { task: Task::SkipIfIdle { .. }, .. }));
        for (at, stage) in stages.iter_mut().enumerate() {
            let queued = match stage.task {
                _ if stage.settle == Settle::No => continue,
                _ if is_hosted && has_always && is_fallible => continue,
                Task::Begin if has_tested && at == 1 && (has_always || stored) => continue,
                Task::Begin if at == usize::from(has_tested) => false,
                Task::Begin | Task::Work if may_be_misled => continue,
                Task::Begin | Task::Work => has_queue,
                // After a step, asking the `always` rules is as quick as testing them.
                _ if has_always => continue,
                _ => has_queue,
            };
            stage.settle = Settle::If { queued, stored, always_enabled: has_always, sub_machines };
        }
    }
}
