//! Which traces `replay` takes. With no `dot` to be found, a good one gets as far as asking for it.

use fsm_runtime::Recorder;

use crate::charts::door::{Door, DoorEvent};
use crate::project::{DOOR, Project, Run, Said, cargo_fsm, switch, with_bom_and_crlf};
use crate::recorder::trace;

pub const ACCEPTED: &[&str] = &["needs Graphviz", "apt install graphviz"];

fn replay(project: &Project, trace: impl AsRef<[u8]>, options: &str) -> Said {
    project.write("run.trace", trace);
    let mut command = cargo_fsm(&project.path(""), &format!("replay Door run.trace {options}"));
    command.env("PATH", "").said()
}

#[test]
fn a_trace_is_accepted_however_it_was_saved() {
    let project = Project::new(DOOR);
    for saved in [&trace(), &with_bom_and_crlf(&trace()), trace().trim_end()] {
        replay(&project, saved, "").exits(101, ACCEPTED);
    }
}

#[test]
fn a_trace_that_is_cut_anywhere_names_its_last_line() {
    let (project, trace) = (Project::new(DOOR), trace());
    for length in (0..trace.len() - 1).step_by(5) {
        let kept = &trace[..length];
        let line = format!("line {}: the trace is cut short", kept.lines().count().max(1));
        replay(&project, kept, "").exits(101, &[&line]);
    }
}

#[test]
fn partial_accepts_a_cut_trace_that_has_started() {
    let (project, trace) = (Project::new(DOOR), trace());
    let up_to = |piece| &trace[..trace.find(piece).unwrap()];
    replay(&project, up_to("ter Open"), "--partial").exits(101, ACCEPTED);
    replay(&project, up_to("step"), "--partial").exits(101, &["cut short"]);
}

#[test]
fn a_trace_of_another_chart_is_refused_at_its_first_line() {
    let edited = Project::new(&DOOR.replace("5s", "6s"));
    replay(&edited, trace(), "").exits(101, &["line 1: this trace belongs to another chart"]);
    let project = Project::new(DOOR);
    let refuses = |trace: &[u8], message| replay(&project, trace, "").exits(101, &[message]);
    refuses(trace().replace("Door", "Gate").as_bytes(), "line 1: this is a trace of `Gate`");
    refuses(trace().replace("trace 1", "trace 3").as_bytes(), "line 1: this trace has version 3");
    refuses(b"\x89PNG\r\n\x1a\n\0\xff", "line 1: this is not a trace");
}

#[test]
fn a_trace_outlives_edits_to_comments_and_actions() {
    let edited = DOOR.replace("Shuts by", "Closes by").replace("=> Open", "=> Open do ring()");
    replay(&Project::new(&edited), trace(), "").exits(101, ACCEPTED);
}

#[test]
fn the_trace_picks_among_machines_of_one_name() {
    let project = Project::new(&(switch("Door") + "mod front;"));
    project.write("src/front.rs", DOOR);
    replay(&project, trace(), "").exits(101, ACCEPTED);
    project.write("src/front.rs", switch("Door"));
    replay(&project, trace(), "").exits(101, &["could mean 2 machines"]);
}

#[test]
fn a_line_that_the_chart_could_not_have_caused_is_named() {
    let project = Project::new(DOOR);
    for (old, new, message) in [
        ("enter Open", "enter Ajar", "line 6: the chart has no state `Ajar`"),
        ("exit Shut", "exit Open", "line 4: `Open` is left, but is not active"),
        ("exit Shut\n", "", "line 6: after this step `Door` has 2 active children"),
        ("fire 0", "fire 9", "line 5: the chart has no rule `9`"),
        ("fire 0", "fire 1", "line 5: a rule of `Open` fires, which is not active"),
        ("enter Shut\nstep\n", "", "line 2: the trace does not begin with the machine's start"),
        ("step\nignore", "ignore", "line 7: expected `step`"),
        ("wait 5", "wait -5", "line 9: expected a whole number of ns"),
        ("ignore", "skip", "line 8: a trace has no such line"),
        ("end\n", "end\nstep\n", "line 16: the trace goes on after its `end`"),
    ] {
        replay(&project, trace().replacen(old, new, 1), "").exits(101, &[message, "run.trace:"]);
    }
}

#[test]
fn the_trace_must_exist_and_is_never_overwritten() {
    let project = Project::new(DOOR);
    project.fsm("replay Door none.trace").exits(101, &["could not read `none.trace`"]);
    replay(&project, trace(), "--out ./run.trace").exits(101, &["names the trace itself"]);
    assert_eq!(project.read("run.trace"), trace());
}

#[test]
fn a_recording_that_begins_in_mid_run_is_explained() {
    let mut recorder = Recorder::new(Vec::new());
    Door::start().step_with(DoorEvent::Push, &mut recorder);
    let pieces = ["line 2: the trace does not begin", "loaded from a save"];
    replay(&Project::new(DOOR), recorder.finish().unwrap(), "").exits(101, &pieces);
}
