//! The stages of each call, and how the machine settles between them.

use crate::chart::Chart;
use crate::limits;
use crate::program::{Program, Settle, Source, Stage, Task, rules_of};

/// A stage that has nothing to do in this chart is left out.
pub fn add(chart: &Chart, program: &mut Program) {
    let has_always = program.has_always();
    if has_always {
        program.settling.push(Source::Always);
    }
    if program.queue.is_used() {
        program.settling.push(Source::Queue);
    }
    let steps = limits::STEPS.max(limits::STEPS_PER_QUEUED_EVENT * program.queue.events);
    program.step_limit = Some(u16::try_from(steps).unwrap_or(u16::MAX));

    let settle = if program.settling.is_empty() { Settle::No } else { Settle::Yes };
    let stage = |task| Stage { task, settle, survives_error: false };
    program.start.push(stage(Task::Start));

    if chart.signature.events.is_some() {
        if has_always {
            // An `always` that keeps failing must not keep out the event that would end it.
            let survives_error = chart.signature.error.is_some();
            program.step.push(Stage { survives_error, ..stage(Task::Begin) });
        }
        program.step.push(stage(Task::Event));
    }

    if has_always {
        program.tick.push(stage(Task::Begin));
    }
    let always = rules_of(&program.on_always);
    let settles_after_waiting = always.iter().any(|rule| program.rules[rule.0].reads_elapsed);
    program.tick.push(stage(Task::Timers { settles_after_waiting }));
    if !program.on_when.is_empty() {
        program.tick.push(stage(Task::Conditions));
    }
    if !program.work.is_empty() {
        program.tick.push(stage(Task::Work));
    }
}
