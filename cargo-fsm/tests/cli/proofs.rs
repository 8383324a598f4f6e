//! `check --counterexample`, the table of states against events, and how claims and `var`s are shown.

use fsm_runtime::{Millis, Recorder, fsm};
use serde_json::{Value, json};

use crate::project::{Project, Run, assert_holds, cargo_fsm};
use crate::replay::ACCEPTED;

macro_rules! heater {
    ($($assertion:tt)*) => {
        fsm! {
            machine Heater {
                time: Millis;
                events { Demand, NoFlame }
                /// Since the last success.
                pub var tries: u8 = 0;
                $($assertion)*
                parallel state On {
                    state Burner {
                        state Purging { after 10s => Ready; }
                        state Ready {
                            on Demand if *tries < 3 => Burning do set!(tries, *tries + 1);
                        }
                        state Burning { on NoFlame => Purging; }
                    }
                    state Lamp {
                        state Lit { after 7s => Dark; }
                        state Dark { after 7s => Lit; }
                    }
                }
            }
        }
    };
}

heater!();

/// The source of the machine above, with these assertions.
fn heater(assertions: &str) -> Project {
    let source = include_str!("proofs.rs");
    let chart = &source[source.find("fsm! {").unwrap()..source.find("\n    };").unwrap()];
    Project::new(&chart.replace("$($assertion)*", assertions))
}

#[track_caller]
fn assert_replays(project: &Project, trace: &str) {
    project.write("run.trace", trace);
    let mut command = cargo_fsm(&project.path(""), "replay Heater run.trace");
    command.env("PATH", "").said().exits(101, ACCEPTED);
}

#[test]
fn a_counterexample_is_the_trace_that_the_compiled_machine_records() {
    let project = heater("assert never *tries > 3; assert never *tries == 2;");
    let pieces = ["`assert never *tries == 2` in `Heater`", "Wrote", "1 error"];
    project.fsm("check --counterexample out/run.trace").exits(101, &pieces);

    let mut recorder = Recorder::new(Vec::new());
    let mut heater = Heater::start_with(&mut recorder);
    heater.tick_with(Millis(10_000), &mut recorder);
    heater.step_with(HeaterEvent::Demand, &mut recorder);
    heater.step_with(HeaterEvent::NoFlame, &mut recorder);
    heater.tick_with(Millis(10_000), &mut recorder);
    heater.step_with(HeaterEvent::Demand, &mut recorder);
    assert_eq!(*heater.tries(), 2);
    let recorded = String::from_utf8(recorder.finish().unwrap()).unwrap();
    assert_eq!(project.read("out/run.trace"), recorded);
    assert_replays(&project, &recorded);
}

#[test]
fn a_stretch_that_is_too_long_ends_with_the_wait() {
    let project = heater("assert active!(Burning) for at most 1s;");
    let (trace, _) = project.fsm("check --counterexample -").exits(101, &[]);
    assert!(trace.ends_with("enter Burning\nstep\nwait 1001000000 ns\nend\n"), "{trace}");
}

#[test]
fn runs_through_errors_deferrals_and_sub_machines_can_be_replayed() {
    for items in [
        "error: E; state A { on Go => B do f()?; catch _ => Bad; } state B;",
        "state A { defer Go; after 1s => B; } state B { on Go => Bad; }",
        "state A { use job: Job; done => B; } state B { after x() => Bad; }",
        "state A { entry { if f() { raise!(Go); } } on Go => B; } state B { when g() => Bad; }",
    ] {
        let project = Project::new(&format!(
            "fsm! {{ #[allow(fsm::all)] machine Heater {{
                events {{ Go }} assert never active!(Bad); {items} state Bad;
            }} }}"
        ));
        let (trace, _) = project.fsm("check --counterexample -").exits(101, &["Found"]);
        assert!(trace.ends_with("enter Bad\nstep\nend\n"), "{trace}");
        assert_replays(&project, &trace);
    }
}

#[test]
fn with_no_run_to_show_nothing_is_written() {
    for (assertion, code) in [("never *tries > 3", 0), ("reachable *tries == 4", 101)] {
        let project = heater(&format!("assert {assertion};"));
        project.fsm("check --counterexample run.trace").exits(code, &["no run to write"]);
        assert!(!project.path("run.trace").exists());
    }
}

#[test]
fn only_a_trace_is_overwritten() {
    let project = heater("assert never *tries == 1;");
    let source = project.read("src/lib.rs");
    project.fsm("check --counterexample src/lib.rs").exits(1, &["is not a trace"]);
    assert_eq!(project.read("src/lib.rs"), source);
    project.write("old.trace", "fsm-trace 1 Old 0\n");
    project.fsm("check --counterexample old.trace").exits(101, &["Wrote"]);
}

#[test]
fn the_document_and_the_json_show_vars_and_every_kind_of_claim() {
    let project = heater("assert !active!(Burning) for at least 10s;");
    let source = project.read("src/lib.rs");
    project.write(
        "src/lib.rs",
        source.replace("state Ready {", "state Ready { assert never *tries > 3;"),
    );
    assert_holds(
        &project.fsm("doc").ok(),
        &[
            "| `tries` (var) |  | `u8` | `0` | Since the last success. |\n",
            "| `!active!(Burning) for at least 10s` |  | Proved |\n",
            "| `never *tries > 3` in `Ready` |  | Proved |\n",
        ],
    );
    let chart: Value = serde_json::from_str(&project.fsm("graph --format json").ok()).unwrap();
    let tries = json!({ "name": "tries", "type": "u8", "value": "0", "var": true });
    assert_eq!(chart["states"][0]["fields"], json!([tries]));
    assert_eq!(
        chart["assertions"],
        json!([
            { "kind": "for at least", "formula": "!active!(Burning)", "time": "10s", "doc": "" },
            { "kind": "never", "formula": "*tries > 3", "state": "Ready", "doc": "" },
        ])
    );
}

fn table(items: &str) -> String {
    let project = Project::new(&format!("fsm! {{ #[allow(fsm::all)] machine M {{ {items} }} }}"));
    let page = project.fsm("doc").ok();
    let (_, rest) = page.split_once("## States and events\n\n").unwrap();
    rest.split("\n\n").next().unwrap().replace(['`', '*'], "")
}

#[test]
fn the_table_says_what_each_state_does_with_each_event() {
    let items = "
        context ready: bool;
        events { Open, Data(u8), Close }
        on Close if active!(Up) => Gone;
        state Down { defer Data(_); on Open if *ready => Up; ignore Open if !*ready; }
        state Up { use link: Link; forward Data(_); on Data(0) => Down; }
        final state Gone;";
    let expected = "\
| State | Open | Data | Close |
| --- | --- | --- | --- |
| Down | handled or ignored | deferred | unhandled |
| Up | unhandled | forwarded or handled or unhandled | handled |";
    assert_eq!(table(items), expected);
}

#[test]
fn the_table_knows_regions_pauses_and_variants_that_the_chart_never_names() {
    let items = "
        events: Key;
        parallel state Both {
            state Legs { pause while active!(Hurt); on Run => Running; state Still; state Running { ignore Run; } }
            state Health { state Fine { on Hit => Hurt; } state Hurt { ignore _; } }
        }";
    let expected = "\
| State | Run | Hit | Any other |
| --- | --- | --- | --- |
| Still | handled or unhandled | other region | other region |
| Running | ignored or unhandled | other region | other region |
| Fine | other region | handled | unhandled |
| Hurt | ignored | ignored | ignored |";
    assert_eq!(table(items), expected);
}
