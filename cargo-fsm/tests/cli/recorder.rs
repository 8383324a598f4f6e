//! The trace that the runtime's recorder writes.

use std::io::{self, Write};
use std::time::Duration;

use fsm_runtime::{Recorder, fsm};

use crate::charts::door::{Door, DoorEvent, DoorState};

pub fn record<W: Write>(writer: W) -> io::Result<W> {
    let mut recorder = Recorder::new(writer);
    let mut door = Door::start_with(&mut recorder);
    door.step_with(DoorEvent::Push, &mut recorder);
    door.step_with(DoorEvent::Push, &mut recorder);
    for _ in 0..6 {
        door.tick_with(Duration::from_secs(1), &mut recorder);
    }
    assert_eq!(door.state(), DoorState::Shut);
    recorder.finish()
}

pub fn trace() -> String {
    String::from_utf8(record(Vec::new()).unwrap()).unwrap()
}

#[test]
fn the_manual_shows_a_real_trace() {
    let manual = include_str!("../../../docs/cargo-fsm.md").replace("\r\n", "\n");
    crate::project::assert_holds(&manual, &[&format!("```text\n{}```", trace())]);
}

#[test]
fn ticks_are_recorded_as_ticks() {
    fsm! {
        machine Fuse {
            time: fsm_runtime::Ticks;
            state Lit { after 3 => Out; }
            final state Out;
        }
    }
    let mut recorder = Recorder::new(Vec::new());
    Fuse::start_with(&mut recorder).tick_with(fsm_runtime::Ticks(3), &mut recorder);
    let trace = String::from_utf8(recorder.finish().unwrap()).unwrap();
    assert!(trace.contains("step\nwait 3 ticks\nexit Lit\n"), "{trace}");
}

#[test]
fn a_failed_write_waits_for_finish_and_leaves_the_machine_alone() {
    let error = record(&mut [0; 60][..]).unwrap_err();
    assert_eq!(error.kind(), io::ErrorKind::WriteZero);
}

#[test]
fn each_whole_step_is_in_the_file_while_the_run_goes_on() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("door.trace");
    let so_far = || std::fs::read_to_string(&file).unwrap();
    let mut recorder = Recorder::create(&file).unwrap();
    let mut door = Door::start_with(&mut recorder);
    assert!(so_far().ends_with("enter Shut\nstep\n"));
    door.step_with(DoorEvent::Push, &mut recorder);
    assert!(so_far().ends_with("enter Open\nstep\n"));
    door.step_with(DoorEvent::Push, &mut recorder);
    assert!(so_far().ends_with("ignore Push\n"));
}
