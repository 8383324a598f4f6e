//! Pins a few printed programs, so that a change to the lowering or to a pass shows in a diff.

use std::{env, fs};

use fsm_core::program::passes::optimise;

use crate::interpreted::read;

fn assert_pinned(path: &str, text: &str) {
    if env::var("SNAPSHOT").is_ok_and(|mode| mode == "overwrite") {
        fs::write(path, text).unwrap();
    }
    let pinned = fs::read_to_string(path).unwrap().replace("\r\n", "\n");
    assert!(text == pinned, "{path} has changed: run with SNAPSHOT=overwrite and diff");
}

fn assert_programs_pinned(name: &str) {
    let machine = read(&fs::read_to_string(format!("programs/{name}.fsm")).unwrap());
    let mut program = machine.lower();
    assert_pinned(&format!("programs/{name}.lowered.txt"), &program.print(&machine.chart));
    optimise(&machine.chart, &mut program, &[]);
    assert_pinned(&format!("programs/{name}.optimised.txt"), &program.print(&machine.chart));
}

#[test]
fn a_flat_chart_with_timers() {
    assert_programs_pinned("flat");
}

#[test]
fn a_nested_chart_with_history_data_and_exits() {
    assert_programs_pinned("nested");
}

#[test]
fn regions_with_always_done_and_raise() {
    assert_programs_pinned("regions");
}

#[test]
fn a_chart_that_catches_errors() {
    assert_programs_pinned("catch");
}

#[test]
fn hosts_with_a_pause_and_a_choice() {
    assert_programs_pinned("hosts");
}

#[test]
fn named_timers_with_ignored_and_deferred_events() {
    assert_programs_pinned("protocol");
}
