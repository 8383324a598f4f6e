//! Random charts, compiled by the macro, must do line for line what the interpreter does.
//!
//! `FSM_DIFFERENTIAL_SEEDS=100..200 cargo test -p fsm-differential` takes other charts. The tests
//! of the test itself, `controls` and `coverage`, hold for the default seeds only.

#[cfg_attr(
    any(clippy, other_seeds),
    allow(dead_code, unused_imports, reason = "a few charts don't use it all")
)]
mod compiled;
#[cfg(not(other_seeds))]
mod controls;
#[cfg(not(other_seeds))]
mod coverage;
mod difference;
mod inputs;
mod interpreted;
mod passes;
mod printed;
mod sketch;
mod stand_in;
mod trial;
mod world;

use fsm_core::program::Program;

use crate::compiled::{CASES, Case};
use crate::difference::{assert_none, difference};
use crate::trial::Trial;

/// How many lives each compiled machine has.
const ROUNDS: u64 = 20;

/// The first difference between a compiled machine and the interpreter's run of `programs`.
fn compare(case: &Case, trial: &Trial, programs: &[Program]) -> Option<String> {
    (0..ROUNDS).find_map(|round| {
        let inputs = trial.inputs(round);
        let compiled = case.trace(&inputs);
        let interpreted = trial.trace(programs, &inputs);
        let name = format!("compiled, skipping {:?}", case.skipped);
        difference(trial, &inputs, [(&name, &compiled), ("interpreted", &interpreted)])
    })
}

#[test]
fn compiled_machines_do_what_the_interpreter_does() {
    let report = |case: &Case| {
        let trial = Trial::new(case.seed);
        compare(case, &trial, &trial.lowered())
    };
    assert_none(&CASES.iter().filter_map(report).collect::<Vec<_>>());
}
