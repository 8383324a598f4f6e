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
    if program.deferred > 0 {
        program.settling.push(Source::Deferred);
    }
    let waiting = program.queue.events.max(program.deferred);
    let steps = limits::STEPS.max(limits::STEPS_PER_QUEUED_EVENT * waiting);
    program.step_limit = Some(u16::try_from(steps).unwrap_or(u16::MAX));

    let settles_first = has_always || program.deferred > 0;
    let settle = if program.settling.is_empty() { Settle::No } else { Settle::Yes };
    let stage = |task| Stage { task, settle, survives_error: false };
    program.start.push(stage(Task::Start));

    if chart.signature.events.is_some() {
        // The caller may have changed what the guard of an `always` or of a `defer` reads.
        if settles_first {
            // An `always` that keeps failing must not keep out the event that would end it.
            let survives_error = chart.signature.error.is_some();
            program.step.push(Stage { survives_error, ..stage(Task::Begin) });
        }
        program.step.push(stage(Task::Event));
    }

    if settles_first {
        program.tick.push(stage(Task::Begin));
    }
    let mut settling = rules_of(&program.on_always);
    settling.extend(rules_of(&program.on_event));
    let settles_after_waiting = settling.iter().any(|&rule| program.needs_polling(chart, rule));
    program.tick.push(stage(Task::Timers { settles_after_waiting }));
    if !program.on_when.is_empty() {
        program.tick.push(stage(Task::Conditions));
    }
    if !program.work.is_empty() {
        program.tick.push(stage(Task::Work));
    }
}
