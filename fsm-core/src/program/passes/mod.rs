//! Passes from program to program. Each makes the generated code faster and leaves its traces the
//! same, whichever of the others have run.

mod countdown;
mod event_first;
mod fire_alone;
mod groups;
mod idle_tick;
mod inline;
mod queue;
mod step_limit;

use super::Program;
use crate::chart::Chart;

pub struct Pass {
    pub name: &'static str,
    pub run: fn(&Chart, &mut Program),
}

/// In the order in which they run.
pub const PASSES: [Pass; 11] = [
    Pass { name: "favour_speed", run: |_, program| program.favours_speed = true },
    Pass { name: "narrow_queue", run: queue::narrow },
    Pass { name: "shorten_queue", run: queue::shorten },
    Pass { name: "drop_step_limit", run: step_limit::drop_if_unreachable },
    Pass { name: "event_first", run: event_first::run },
    Pass { name: "fire_alone", run: fire_alone::run },
    Pass { name: "idle_tick", run: idle_tick::skip_idle_stages },
    Pass { name: "one_countdown", run: countdown::run },
    Pass { name: "test_before_settling", run: idle_tick::test_before_settling },
    Pass { name: "inline_defaults", run: inline::defaults },
    Pass { name: "exits_by_leaf", run: inline::exits_by_leaf },
];

/// Runs every pass but those that are named in `skipped`.
pub fn optimise(chart: &Chart, program: &mut Program, skipped: &[String]) {
    for pass in &PASSES {
        if !skipped.iter().any(|name| name == pass.name) {
            (pass.run)(chart, program);
        }
    }
}
