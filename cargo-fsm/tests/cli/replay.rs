//! Which traces `replay` takes. With no `dot` to be found, a good one gets as far as asking for it.

use std::time::Duration;

use fsm_runtime::{Recorder, fsm};

use crate::charts::door::{Door, DoorEvent};
use crate::charts::ogre::{Arena, Combat, Ogre};
use crate::project::{DOOR, OGRE, Project, Run, Said, cargo_fsm, switch, with_bom_and_crlf};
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
    let pieces = ["line 2: the trace does not begin", "loaded from a save", "`Recorder::resume`"];
    replay(&Project::new(DOOR), recorder.finish().unwrap(), "").exits(101, &pieces);
}

/// Replays steps that are written with `;` between their lines, on a machine with these items.
fn replay_on(items: &str, lines: &str) -> Said {
    let chart = format!("#[allow(fsm::all)] machine Door {{ events {{ Go, Stop }} {items} }}");
    let project = Project::new(&format!("fsm! {{ {chart} }}"));
    let json: serde_json::Value =
        serde_json::from_str(&project.fsm("graph --format json").ok()).unwrap();
    let header = format!("fsm-trace 1 Door {}", json["fingerprint"].as_str().unwrap());
    replay(&project, format!("{header}; {lines}; end").replace("; ", "\n"), "")
}

#[test]
fn a_trace_that_contradicts_the_chart_is_refused() {
    let plain = "state A { on Go => B; on Go => C; after 2s => B; } state B; state C;";
    let regions = "parallel state P {
        state L { pause while active!(R2); state L1 { on Go => Out; } }
        state R { state R1 { on Go => R2; on Stop => R2; } state R2; }
    } state Out;";
    let start = "enter P; enter L; enter L1; enter R; enter R1; step";
    let leave = |right| format!("exit {right}; exit R; exit L1; exit L; exit P; fire 0");
    for (items, lines, message) in [
        (plain, "enter B; step", "line 3: the chart doesn't start in these states"),
        (plain, "enter A; step; exit A; fire 0; enter C; step", "enters `B`, but here `C`"),
        (plain, "enter A; step; fire 0; step", "leaves `A`, but here no state"),
        (plain, "enter A; step; exit A; fire 1; enter C; step", "`on Go => B` of `A` comes first"),
        (plain, "enter A; step; ignore Go", "line 4: the event is ignored, but `on Go => B`"),
        (plain, "enter A; step; exit A; fire 0; fire 0; enter B; step", "fires twice"),
        (plain, "enter A; step; wait 500000000 ns; exit A; fire 2; enter B; step", "1.5s early"),
        (plain, "enter A; step; fail", "the machine has no `error:`"),
        (regions, &format!("{start}; {}; fire 1; enter Out; step", leave("R1")), "gives way"),
        (regions, &format!("{start}; {}; fire 2; enter Out; step", leave("R1")), "fires, but"),
        (
            regions,
            &format!("{start}; exit R1; fire 2; enter R2; step; {}; enter Out; step", leave("R2")),
            "its state is paused",
        ),
    ] {
        replay_on(items, lines).exits(101, &[message, "run.trace:"]);
    }
}

#[test]
fn a_history_is_checked_unless_its_past_is_untold() {
    let items = "state In { history Last; on Stop => Out; state A { on Go => B; } state B; }
        state Out { on Go => Last; }";
    let away = "enter In; enter A; step; exit A; exit In; fire 0; enter Out; step";
    let back = "exit Out; fire 2; enter In; enter B; step";
    replay_on(items, &format!("{away}; {back}")).exits(101, &["enters `In`, `A`, but here"]);
    replay_on(items, &format!("resume; enter Out; step; {back}")).exits(101, ACCEPTED);
}

#[test]
fn a_late_timer_is_only_a_warning_since_a_stall_explains_it() {
    let (project, late) = (Project::new(DOOR), trace().replace("wait 5", "wait 9"));
    let warning = "warning: line 9: this wait goes past `after 5s => Shut` of `Open`";
    replay(&project, late, "").exits(101, &[warning, ACCEPTED[0]]);
    assert!(!replay(&project, trace(), "").exits(101, ACCEPTED).1.contains("warning"));
}

#[test]
fn a_call_that_fails_leaves_a_mark() {
    fsm! {
        machine Door {
            context result: Result<(), ()>;
            error: ();
            events { Go }
            state Shut { on Go => Open do (*result)?; }
            final state Open;
        }
    }
    let mut recorder = Recorder::new(Vec::new());
    let mut door = Door::start_with(&mut Ok(()), &mut recorder).unwrap();
    door.step_with(DoorEvent::Go, &mut Err(()), &mut recorder).unwrap_err();
    door.step_with(DoorEvent::Go, &mut Ok(()), &mut recorder).unwrap();
    let trace = String::from_utf8(recorder.finish().unwrap()).unwrap();
    assert!(
        trace.ends_with("step\nfail\nexit Shut\nfire 0 on Go => Open\nenter Open\nstep\nend\n")
    );
    let source = "fsm! { machine Door {
        error: (); events { Go } state Shut { on Go => Open; } final state Open;
    } }";
    replay(&Project::new(source), trace, "").exits(101, ACCEPTED);
}

#[test]
fn a_loaded_machine_is_replayed_from_where_it_was_saved() {
    fsm! {
        #[derive(serde::Serialize, serde::Deserialize)]
        machine Door {
            events { Push }
            state Shut { on Push => Open; }
            state Open { after 5s => Shut; }
        }
    }
    let mut door = Door::start();
    door.step(DoorEvent::Push);
    door.tick(Duration::from_secs(4));
    let save = serde_json::to_string(&door).unwrap();
    let mut recorder = Recorder::new(Vec::new());
    // The second round is a rollback.
    for _ in 0..2 {
        let mut door: Door = serde_json::from_str(&save).unwrap();
        recorder.resume(&door);
        door.tick_with(Duration::from_secs(1), &mut recorder);
    }
    let trace = String::from_utf8(recorder.finish().unwrap()).unwrap();
    let round = "resume\nenter Open\nstep\n\
        wait 1000000000 ns\nexit Open\nfire 1 after 5s => Shut\nenter Shut\nstep\n";
    assert_eq!(trace.split_once('\n').unwrap().1, format!("{round}{round}end\n"));
    replay(&Project::new(DOOR), trace, "").exits(101, ACCEPTED);
}

#[test]
fn a_resumed_machine_brings_its_sub_machines() {
    let arena = &mut Arena::default();
    arena.ogre.is_near = true;
    let mut ogre = Ogre::start(arena);
    ogre.step(Combat::Provoke, arena);
    ogre.tick(Duration::from_millis(750), arena);
    let mut recorder = Recorder::new(Vec::new());
    recorder.resume(&ogre);
    ogre.tick_with(Duration::from_secs(10), arena, &mut recorder);
    let trace = String::from_utf8(recorder.finish().unwrap()).unwrap();
    let pieces =
        ["enter Slam/Strike\nstep Slam/\n", "enter Slam/Strike/Falling\nstep Slam/Strike/\nwait"];
    crate::project::assert_holds(&trace, &pieces);
    let project = Project::new(OGRE);
    project.write("run.trace", trace);
    let mut command = cargo_fsm(&project.path(""), "replay Ogre run.trace");
    assert!(!command.env("PATH", "").said().exits(101, ACCEPTED).1.contains("warning"));
}
