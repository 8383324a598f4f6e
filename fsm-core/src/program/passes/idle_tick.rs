//! Keeps a call in which no rule fires, as most are, clear of the code that fires rules.

use crate::chart::{Chart, StateId};
use crate::program::{Precedence, Program, Settle, Stage, Task, rules_of};

/// Puts one walk down the active states before a tick's first stages, which skips them if no
/// `always`, timer or `when` is about to fire.
pub fn skip_idle_stages(chart: &Chart, program: &mut Program) {
    let mut rules = rules_of(&program.on_always);
    for timer in &program.timers {
        rules.push(timer.rule);
    }
    if rules.is_empty() && program.deferred == 0 {
        return;
    }
    let conditions = rules_of(&program.on_when);
    let mut stages = 0;
    for stage in &program.tick {
        match stage.task {
            Task::Begin | Task::Timers { settles_after_waiting: false } => {}
            // Then any tick may fire a rule, and what follows it is as in any other.
            Task::Timers { settles_after_waiting: true } => return,
            // The walk asks them before the time has passed, and keeps no bindings.
            Task::Conditions
                if conditions.iter().all(|&rule| {
                    !program.rules[rule.0].reads_elapsed && chart.used_let_bindings(rule).is_empty()
                }) =>
            {
                rules.extend_from_slice(&conditions);
            }
            _ => break,
        }
        stages += 1;
    }
    rules.sort();
    let rules = Precedence::OuterFirst.tree(chart, StateId::ROOT, &rules);
    let task = Task::SkipIfIdle { rules, stages };
    program.tick.insert(0, Stage { task, settle: Settle::No, survives_error: false });
}

/// Settles only after a quick test, wherever that is likely to find nothing to do.
pub fn test_before_settling(_: &Chart, program: &mut Program) {
    let has_always = program.has_always();
    let has_queue = program.queue.is_used();
    let has_stored = program.deferred > 0;
    let has_catch = program.recovery.is_some();
    for stages in [&mut program.start, &mut program.step, &mut program.tick] {
        let mut has_tested = false;
        for stage in stages {
            has_tested |= matches!(stage.task, Task::SkipIfIdle { .. });
            let queued = match stage.task {
                _ if stage.settle == Settle::No => continue,
                Task::Begin if has_tested => continue,
                Task::Begin => false,
                // The test would ask a cancelled `always`, which might hold and so hide a later one.
                Task::Work if has_catch && has_always => continue,
                Task::Work => has_queue,
                // After a step, asking the `always` rules is as quick as testing them.
                _ if has_always => continue,
                _ => has_queue,
            };
            stage.settle = Settle::If { queued, stored: has_stored, always_enabled: has_always };
        }
    }
}
