//! The stages of each call, and how the machine settles between them.

use crate::chart::Chart;
use crate::limits;
use crate::program::{Program, Request, Settle, Source, Stage, Task};

/// A stage that has nothing to do in this chart is left out.
pub fn add(chart: &Chart, program: &mut Program) {
    let has_always = program.has_always();
    let has_hosts = !program.hosts.is_empty();
    if has_hosts {
        program.settling.push(Source::SubMachines);
    }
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

    let settles_first = has_always || has_hosts || program.deferred > 0;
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
    let settles_after_waiting = has_hosts || program.settles_by_time(chart);
    program.tick.push(stage(Task::Timers { settles_after_waiting }));
    if !program.on_when.is_empty() {
        program.tick.push(stage(Task::Conditions));
    }
    if has_hosts {
        program.tick.push(stage(Task::SubMachineConditions));
        program.tick.push(unsettled(Task::Work));
        program.tick.push(stage(Task::Begin));
    } else if !program.work.is_empty() {
        program.tick.push(stage(Task::Work));
    }
    for request in Request::ALL {
        program.hosted.stages[request as usize] = hosted(program, request, settle);
    }
}

fn unsettled(task: Task) -> Stage {
    Stage { task, settle: Settle::No, survives_error: false }
}

/// A sub-machine settles whether or not it has done anything, since others share its context.
fn hosted(program: &Program, request: Request, settle: Settle) -> Vec<Stage> {
    let stage = |task| Stage { task, settle, survives_error: false };
    let task = match request {
        Request::Stop => return vec![unsettled(Task::Stop)],
        Request::Enter => Some(Task::Enter),
        Request::Offer => Some(Task::Event),
        Request::Settle => None,
        Request::Timer => Some(Task::DueTimer),
        Request::Conditions => (!program.on_when.is_empty()).then_some(Task::Conditions),
        Request::Work => (!program.work.is_empty()).then_some(Task::Work),
    };
    let mut stages = Vec::from_iter(task.map(unsettled));
    if settle != Settle::No {
        stages.push(stage(Task::Begin));
    }
    if request == Request::Conditions && !program.hosts.is_empty() {
        stages.push(stage(Task::SubMachineConditions));
    }
    stages
}
