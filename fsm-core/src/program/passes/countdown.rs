//! Lets a machine with many timers count down only to the earliest of them.

use crate::chart::{Chart, StateId};
use crate::program::{Program, Task, rules_of};

/// With fewer timers running at once, counting each down costs less than catching up after a step.
const MANY: usize = 6;

/// The timers are brought up to date before a step or a tick that is not idle. So nothing else may touch them.
pub fn run(chart: &Chart, program: &mut Program) {
    let Some(Task::SkipIfIdle { rules, .. }) = program.tick.first().map(|it| &it.task) else {
        return;
    };
    let mut blocks = chart.states.iter().flat_map(|state| &state.tick).map(|hook| &hook.code);
    program.has_countdown = super::step_limit::most_timers(chart, StateId::ROOT) >= MANY
        && rules_of(rules).iter().all(|&rule| chart[rule].timer().is_some())
        && program.on_when.is_empty()
        && program.deferred == 0
        && !chart.has_pause()
        && !chart.timers.iter().any(|timer| timer.is_read)
        && blocks.all(|it| {
            it.timers.is_empty() && it.raises.is_empty() && !(program.has_catch() && it.may_fail())
        });
}
