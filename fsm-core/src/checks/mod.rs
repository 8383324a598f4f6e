//! Reviews a chart's design.
//!
//! The [`model`] abstracts the user's code away. [`obstacles`] and [`reach`] find what the structure
//! alone rules out, and [`liveness`] settles the rest by a [`search`]. The [`lints`] put that into
//! words, and the [`assertions`] run searches of their own.

mod assertions;
mod lints;
mod liveness;
mod loops;
mod model;
mod obstacles;
mod reach;
mod report;
mod scope;
mod search;
mod story;

use self::liveness::Liveness;
use self::model::{Logic, Model};
use self::report::Reporter;
use self::search::Explorer;
use crate::chart::Chart;
use crate::diagnostic::Diagnostics;
use crate::plan::Plan;
use crate::program::Program;

pub fn review(chart: &Chart, plan: &Plan, program: &Program, diagnostics: &mut Diagnostics) {
    let has_errors = diagnostics.has_errors();
    let mut reporter = Reporter::new(chart, diagnostics);
    if has_errors {
        // Parts are missing, so little is certain. An orphan state still is.
        return lints::unreachable_states(chart, &Liveness::of_faulty(chart, plan), &mut reporter);
    }
    let mut logic = Logic::new();
    let model = Model::new(chart, plan, program, &mut logic);
    let shadows = lints::shadows(&model, &mut logic);
    let mut liveness = Liveness::by_structure(&model, &mut logic);
    let mut explorer = Explorer::new(&model, logic);
    // What lies behind an endless loop is never reached either, but the loop is the one slip.
    let is_stuck = lints::endless_loops(&mut explorer, &liveness, &mut reporter);
    if !is_stuck {
        liveness.search(&mut explorer, &reporter);
    }
    lints::unreachable_states(chart, &liveness, &mut reporter);
    lints::dead_rules(&model, &liveness, &shadows, &mut reporter);
    lints::dead_ends(chart, &liveness, &mut reporter);
    lints::restarts_of_parallel(&model, &liveness, &mut reporter);
    lints::unused_events(&model, &mut reporter);
    lints::unused_guards(chart, &liveness, &mut reporter);
    if !is_stuck {
        lints::open_questions(chart, &liveness, &mut reporter);
        assertions::check(&mut explorer, &liveness, &mut reporter);
        reporter.unfulfilled_expectations();
    }
    reporter.overruled_levels();
}
