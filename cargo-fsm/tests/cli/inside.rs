//! Sub-machines and refusals, in traces and in coverage.

use std::collections::BTreeSet;
use std::time::Duration;

use fsm_runtime::{Coverage, Observer, Recorder, fsm};

use crate::charts::crane::{Crane, CraneEvent};
use crate::charts::door::{Door, DoorEvent};
use crate::charts::ogre::{Arena, Combat, Ogre, OgreState};
use crate::charts::rig::Faults;
use crate::project::{DOOR, OGRE, Project, Run, Said, assert_holds, cargo_fsm};

/// The browser's tests replay it too.
const TRACE: &str = include_str!("charts/ogre.trace");
/// With no `dot` to be found, a good trace gets as far as asking for it.
const ACCEPTED: &[&str] = &["needs Graphviz"];

/// A slam that a stun holds up and that misses, then a jab, then a slam that is parried.
fn fight(observer: &mut impl Observer<OgreState>) {
    let millis = Duration::from_millis;
    let arena = &mut Arena::default();
    let mut ogre = Ogre::start_with(arena, observer);
    ogre.step_with(Combat::Provoke, arena, observer);
    arena.ogre.rage = 5;
    arena.ogre.is_near = true;
    ogre.step_with(Combat::Provoke, arena, observer);
    ogre.tick_with(millis(300), arena, observer);
    arena.ogre.is_armoured = true;
    ogre.step_with(Combat::Stun, arena, observer);
    ogre.step_with(Combat::Parry, arena, observer);
    arena.ogre.is_armoured = false;
    ogre.step_with(Combat::Stun, arena, observer);
    arena.ogre.is_near = false;
    ogre.tick_with(millis(3000), arena, observer);
    ogre.step_with(Combat::Provoke, arena, observer);
    arena.ogre.is_near = true;
    ogre.tick_with(millis(500), arena, observer);
    ogre.step_with(Combat::Provoke, arena, observer);
    ogre.step_with(Combat::Parry, arena, observer);
    assert_eq!(arena.ogre.blows, 1);
}

fn text<S: fsm_runtime::State>(recorder: Recorder<S, Vec<u8>>) -> String {
    String::from_utf8(recorder.finish().unwrap()).unwrap()
}

fn replay(project: &Project, machine: &str, trace: &str) -> Said {
    project.write("run.trace", trace);
    cargo_fsm(&project.path(""), &format!("replay {machine} run.trace")).env("PATH", "").said()
}

#[test]
fn a_trace_has_the_sub_machines_and_has_refusals_only_on_request() {
    let mut recorders = (Recorder::with_refusals(Vec::new()), Recorder::new(Vec::new()));
    fight(&mut recorders);
    let with_refusals = text(recorders.0);
    assert_eq!(with_refusals, TRACE.replace("\r\n", "\n"));
    let without = text(recorders.1);
    assert!(without.starts_with("fsm-trace 2 Ogre ") && !without.contains("refuse"));
    // A refusal also cuts the time around it in two.
    let steps = |trace: &str| -> Vec<String> {
        let lines = trace.lines().filter(|it| !it.starts_with("refuse") && !it.starts_with("wait"));
        lines.map(str::to_owned).collect()
    };
    assert_eq!(steps(&without), steps(&with_refusals));
    let project = Project::new(OGRE);
    for trace in [with_refusals, without] {
        assert!(!replay(&project, "Ogre", &trace).exits(101, ACCEPTED).1.contains("warning"));
    }
}

#[test]
fn asking_for_refusals_makes_any_trace_version_2() {
    let project = Project::new(DOOR);
    let mut recorder = Recorder::create_with_refusals(project.path("door.trace")).unwrap();
    Door::start_with(&mut recorder).step_with(DoorEvent::Push, &mut recorder);
    recorder.finish().unwrap();
    let trace = project.read("door.trace");
    assert!(trace.starts_with("fsm-trace 2 Door "));
    replay(&project, "Door", &trace).exits(101, ACCEPTED);
    let old = trace.replace("trace 2", "trace 1").replace("end", "refuse 1\nend");
    replay(&project, "Door", &old).exits(101, &["version 1 has no such line"]);
}

#[test]
fn a_line_that_a_sub_machine_could_not_have_caused_is_named() {
    let project = Project::new(OGRE);
    let start = "enter Slam/Windup\nstep Slam/\n";
    for (old, new, message) in [
        ("enter Slam/Windup", "enter Slam/Wind", "the chart has no state `Slam/Wind`"),
        ("enter Slam/Windup", "enter Jab/Windup", "no `use` line names `Jab/`"),
        ("use Slam/ ", "use Idle/ ", "`Idle` has no sub-machine"),
        ("use Slam/ ", "use Slam ", "expected a host's name, followed by `/`"),
        ("use Slam/ ", "use ", "expected `use HOST/ NAME FINGERPRINT`"),
        ("use Jab/ ", "use Slam/ ", "`Slam/` has a `use` line already"),
        ("enter Jab/Windup", "enter Slam/Windup", "runs, but `Slam` is not active"),
        (start, "", "`Slam/` has not started"),
        (start, &start.repeat(2), "`Slam/` starts, but is running already"),
        ("step Slam/\n", "step\n", "expected `step` before this line"),
        ("step Slam/\n", "step Slam/Windup\n", "expected a host's name"),
        ("exit Slam/Windup\n", "", "after this step `Slam/` has 2 active children"),
        ("exit Slam/Over\n", "", "fires no rule, and doesn't stop it"),
        ("fire Slam/Windup 1", "fire Slam/Windup 3", "the chart has no rule `3`"),
        ("fire Slam/Windup 1", "fire Slam/Windup 2", "a rule of `Slam/Strike` fires, which is not"),
        ("refuse 0", "refuse 5", "a rule of `Slam` is refused, which is not active"),
    ] {
        let trace = TRACE.replace("\r\n", "\n").replacen(old, new, 1);
        replay(&project, "Ogre", &trace).exits(101, &[message, "run.trace:"]);
    }
}

#[test]
fn a_sub_machine_that_is_missing_or_changed_is_reported_and_the_trace_still_taken() {
    let missing = Project::new(&OGRE[..OGRE.find("pub mod moves").unwrap()]);
    replay(&missing, "Ogre", TRACE).exits(101, &["`Attack` is not drawn", ACCEPTED[0]]);
    let changed = Project::new(&OGRE.replace("after 200ms", "after 250ms"));
    let pieces = ["recorded with another chart than `app::moves::Swing`", ACCEPTED[0]];
    replay(&changed, "Ogre", TRACE).exits(101, &pieces);
    // The fingerprint finds what the path can't.
    let hidden = Project::new(&OGRE.replace("use self::moves::Attack;", "import!();"));
    assert!(!replay(&hidden, "Ogre", TRACE).exits(101, ACCEPTED).1.contains("warning"));
}

#[test]
fn a_trace_fits_its_charts_whichever_actions_fail() {
    let record = |failing| {
        let faults = &mut Faults { count: 0, failing };
        let mut recorder = Recorder::new(Vec::new());
        let mut crane = Crane::start_with(faults, &mut recorder).ok()?;
        for seconds in [1, 4, 1, 0, 1] {
            let _ = crane.tick_with(Duration::from_secs(seconds), faults, &mut recorder);
            let _ = crane.step_with(CraneEvent::Swap, faults, &mut recorder);
        }
        Some(text(recorder))
    };
    let faults = (1..=36).flat_map(|first| [[first, 0], [first, first + 1]]);
    let traces: BTreeSet<_> = faults.filter_map(record).collect();
    assert!(traces.len() > 20, "{}", traces.len());
    let source = include_str!("charts/crane.rs");
    let drawn = Project::new(source);
    let undrawn = Project::new(&source.replace("machine Hoist", "machine Other"));
    for trace in traces {
        replay(&drawn, "Crane", &trace).exits(101, ACCEPTED);
        replay(&undrawn, "Crane", &trace).exits(101, ACCEPTED);
    }
}

#[test]
fn coverage_learns_each_use_of_a_sub_machine_when_it_first_runs() {
    let mut coverage = Coverage::new();
    Ogre::start_with(&mut Arena::default(), &mut coverage);
    assert!(coverage.to_string().starts_with("Ogre: 5 of 8 states entered, 0 of 10 rules fired"));
    fight(&mut coverage);
    let report = coverage.to_string();
    assert!(report.starts_with("Ogre: 18 of 18 states entered, 15 of 20 rules fired"), "{report}");
    let missed: Vec<_> =
        coverage.missed_inner_rules().map(|(at, rule)| format!("{at}: {rule}")).collect();
    assert_eq!(
        missed,
        [
            "Slam/Strike/Falling: after 100ms if fighter.is_near",
            "Jab/: on Parry if !fighter.is_armoured => Over",
        ]
    );
    assert_holds(&report, &["\n  never fired in Jab/: on Parry"]);
    assert_eq!(coverage.missed_rules().count(), 3);
}

#[test]
fn coverage_is_complete_only_with_the_sub_machines() {
    fsm! {
        machine Fuse {
            state Lit { after 1s => Out; }
            final state Out;
        }
        #[allow(fsm::all)]
        machine Bomb {
            state Armed { use fuse: Fuse; }
        }
    }
    let mut coverage = Coverage::new();
    let mut bomb = Bomb::start_with(&mut coverage);
    assert_eq!(coverage.missed_states().count() + coverage.missed_rules().count(), 0);
    assert!(!coverage.is_complete());
    assert_eq!(
        coverage.to_string(),
        "Bomb: 2 of 3 states entered, 0 of 1 rules fired\n  never entered: Armed/Out\n  \
         never fired in Armed/Lit: after 1s => Out"
    );
    bomb.tick_with(Duration::from_secs(1), &mut coverage);
    coverage.assert_complete();
}
