//! `catch`, named timers, and internal, ignored and deferred events, in every tool.

use std::time::Duration;

use fsm_runtime::{Coverage, Observer, Outcome, Recorder, fsm};
use serde_json::{Value, json};

use crate::charts::modem::{Line, Modem, ModemEvent, ModemState};
use crate::charts::rig::{Faults, Rig, RigEvent};
use crate::project::{MODEM, Project, Run, assert_holds, cargo_fsm};

/// A run in which every rule takes effect.
fn call(observer: &mut impl Observer<ModemState>) {
    use ModemEvent::{Carrier, Dial, Noise, Send};
    let seconds = Duration::from_secs;
    let line = &mut Line { patience: Some(seconds(5)), ..Line::default() };
    let mut modem = Modem::start_with(line, observer).unwrap();
    let events = [Noise, Send(b'a'), Send(b'#'), Send(b'b'), Dial];
    let outcomes = events.map(|event| modem.step_with(event, line, observer).unwrap());
    assert_eq!(outcomes[2..4], [Outcome::Deferred, Outcome::Overrun]);
    modem.tick_with(seconds(5), line, observer).unwrap();
    modem.step_with(Dial, line, observer).unwrap();
    modem.step_with(Carrier, line, observer).unwrap();
    modem.tick_with(seconds(30), line, observer).unwrap();
    line.is_dead = true;
    modem.step_with(Dial, line, observer).unwrap();
    modem.tick_with(seconds(5), line, observer).unwrap();
    assert_eq!((modem.state(), &line.sent[..]), (ModemState::Idle, &b"DDaR"[..]));
}

fn trace() -> String {
    let mut recorder = Recorder::new(Vec::new());
    call(&mut recorder);
    String::from_utf8(recorder.finish().unwrap()).unwrap()
}

fn chart(source: &str) -> Value {
    serde_json::from_str(&Project::new(source).fsm("graph --format json").ok()).unwrap()
}

#[test]
fn a_trace_has_a_step_for_each_rule_that_fires() {
    let steps = "\
        enter Idle
        fire 3 ignore Noise
        fire 2 defer Send(_)
        fire 2 defer Send(_)
        overrun DeferredFull; exit Idle; fire 1 on Dial => Dialling; enter Dialling
        wait 5000000000 ns; exit Dialling; fire 4 after? line.patience => Idle; enter Idle
        exit Idle; fire 1 on Dial => Dialling; enter Dialling
        exit Dialling; fire 5 on Carrier => Online; enter Online
        fire 7 on Send(byte)
        fire 8 catch LineError::Busy
        wait 1000000000 ns; fire 9 timeout resend
        wait 29000000000 ns; fire 10 timeout silence
        exit Online; fire 11 on HangUp | Lost => Idle; enter Idle
        exit Idle; fire 1 on Dial => Dialling; enter Dialling
        exit Dialling; fire 0 catch _ => Broken; enter Broken
        wait 5000000000 ns; fire 12 every? line.patience
        exit Broken; fire 13 on Lost => Idle; enter Idle";
    let expected: String =
        steps.lines().map(|step| step.trim().replace("; ", "\n") + "\nstep\n").collect();
    assert_eq!(trace().split_once('\n').unwrap().1, expected + "end\n");
}

#[test]
fn the_trace_is_followed_through_its_chart() {
    let project = Project::new(MODEM);
    let replay = |trace: String| {
        project.write("run.trace", trace);
        cargo_fsm(&project.path(""), "replay Modem run.trace").env("PATH", "").said()
    };
    // With no `dot` to be found, a good trace gets as far as asking for it.
    replay(trace()).exits(101, &["needs Graphviz"]);
    replay(trace().replace("fire 0 ", "fire 8 ")).exits(101, &["`Online` fires, which is not"]);
}

#[test]
fn a_trace_fits_its_chart_whichever_actions_fail() {
    let record = |failing| {
        let faults = &mut Faults { count: 0, failing };
        let mut recorder = Recorder::new(Vec::new());
        let mut rig = Rig::start_with(faults, &mut recorder).ok()?;
        // A second error may end a call, and the run goes on.
        for event in [RigEvent::Load, RigEvent::Go] {
            let _ = rig.step_with(event, faults, &mut recorder);
        }
        for _ in 0..2 {
            let _ = rig.tick_with(Duration::from_secs(1), faults, &mut recorder);
        }
        let trace = String::from_utf8(recorder.finish().unwrap()).unwrap();
        let last_entry = trace.lines().filter_map(|line| line.strip_prefix("enter ")).next_back();
        assert!(rig.active().any(|state| Some(state.name()) == last_entry), "{trace}");
        Some(trace)
    };
    let faults = (1..=9).flat_map(|first| [[first, 0], [first, first + 1]]);
    let traces: std::collections::BTreeSet<_> = faults.filter_map(record).collect();
    assert!(traces.len() > 6, "{traces:#?}");
    let project = Project::new(include_str!("charts/rig.rs"));
    for trace in traces {
        assert_holds(&trace, &[" catch _"]);
        project.write("run.trace", trace);
        let mut replay = cargo_fsm(&project.path(""), "replay Rig run.trace");
        replay.env("PATH", "").said().exits(101, &["needs Graphviz"]);
    }
}

#[test]
fn coverage_names_the_rules_that_never_ran_and_can_be_complete() {
    let mut coverage = Coverage::new();
    Modem::start_with(&mut Line::default(), &mut coverage).unwrap();
    assert_holds(
        &coverage.to_string(),
        &[
            "0 of 14 rules fired",
            "never fired in Modem: catch _ => Broken",
            "never fired in Idle: ignore Noise",
            "never fired in Dialling: defer Send(_)",
            "never fired in Online: timeout resend",
            "never fired in Broken: every? line.patience",
        ],
    );
    // `Dialling` stores nothing in this run, and only keeps what `Idle` stored.
    call(&mut (Some(&mut coverage), Coverage::new()));
    coverage.assert_complete();
}

#[test]
fn beside_a_rule_that_fires_an_ignore_is_covered_and_a_defer_is_not() {
    fsm! {
        #[allow(fsm::all)]
        machine Desk {
            events { Ring }
            parallel state Open {
                state Phone { on Ring do {} }
                state Lamp { ignore Ring; }
                state Tray { defer Ring; }
            }
        }
    }
    let mut observers = (Coverage::new(), Recorder::new(Vec::new()));
    Desk::start_with(&mut observers).step_with(DeskEvent::Ring, &mut observers);
    let (coverage, recorder) = observers;
    let missed: Vec<_> = coverage.missed_rules().map(|rule| rule.text()).collect();
    assert_eq!(missed, ["defer Ring"]);
    assert!(recorder.finish().unwrap().ends_with(b"step\nfire 0 on Ring\nstep\nend\n"));
}

#[test]
fn diagrams_show_each_item() {
    assert_holds(
        Modem::MERMAID,
        &[
            "--> Broken : ✕ catch any error",
            "Dialling --> Idle : ◷ after? line.patience",
            "Broken --> Idle : ⚡ on Lost<br>(internal)",
            "timer silence = 30s<br>timer resend<br>⚡ on Send(byte)",
            "◷ timeout resend",
            "⚡ defer Send(",
            "⚡ ignore Noise",
        ],
    );
    assert_holds(Modem::DOT, &["catch any error", "(internal: Lost)", "every? line.patience"]);
    assert_eq!(Modem::DOT.matches("timer resend").count(), 1);
    let wildcards = Project::new(&MODEM.replace("ignore Noise", "ignore _"));
    assert_holds(&wildcards.fsm("graph").ok(), &["ignore any event"]);
}

#[test]
fn a_timer_is_no_rule() {
    let project = Project::new(MODEM);
    assert_holds(&project.fsm("list").ok(), &["4 states, 14 rules"]);
    let chart = chart(MODEM);
    let rules = chart["rules"].as_array().unwrap();
    let triggers: Vec<_> = rules.iter().map(|rule| rule["trigger"].as_str().unwrap()).collect();
    let expected = "catch on defer ignore after on defer on catch timeout timeout on every on";
    assert_eq!(triggers.join(" "), expected);
    assert_eq!(
        chart["states"][3]["timers"],
        json!([
            { "name": "silence", "time": "30s", "doc": "Ends a silent call." },
            { "name": "resend", "time": null, "doc": "" },
        ])
    );
    let marked = |list: &str, key: &str| -> Vec<_> {
        (0..rules.len()).filter(|&at| chart[list][at][key] == true).collect()
    };
    assert_eq!(marked("rules", "optional"), [4, 12]);
    assert_eq!(marked("events", "internal"), [5]);
}

#[test]
fn a_report_counts_only_the_rules_in_the_json() {
    let chart = chart(&MODEM.replace("on Lost => Idle;", "on Lost => Idle; on Lost => Online;"));
    assert_eq!(chart["diagnostics"][0]["lint"], "dead_rule");
    assert_eq!(chart["diagnostics"][0]["rule"], 14);
}

#[test]
fn the_design_document_lists_timers_and_marks_internal_events() {
    let page = Project::new(MODEM).fsm("doc").ok();
    assert_holds(
        &page,
        &[
            "| `silence` | `Online` | `30s` | Ends a silent call. |",
            "| `resend` | `Online` | stopped at first |",
            "| `Lost` (internal) | The &#60;far&#62; end is gone. |",
            "`defer Send(_)`<br>`ignore Noise` |",
            "| `Modem` | `catch _` | `Broken` |",
            "| `Online` | `timeout silence` |  | `raise!(Lost)` |",
            "| `Online` | `on HangUp \\| Lost` (internal: Lost) | `Idle` |",
        ],
    );
    assert!(!page.contains("`timer "), "{page}");
}

#[test]
fn alternative_lists_of_internal_events_are_joined_apart_from_the_public_ones() {
    let source = "fsm! { machine Link {
        #[cfg(unix)] events { Go }
        #[cfg(unix)] internal events { Up, Signal }
        #[cfg(not(unix))] internal events { Up, Poll }
        #[cfg(not(unix))] events { Go, Plug }
        state Idle {
            #[cfg(unix)] timer pause = 1s;
            #[cfg(not(unix))] timer pause = 2s;
            timeout pause do raise!(Up);
            on Up => Idle;
        }
    } }";
    let chart = chart(source);
    let events = chart["events"].as_array().unwrap();
    let names = |internal: bool| -> Vec<_> {
        events
            .iter()
            .filter(|it| it.get("internal").is_some() == internal)
            .map(|it| &it["name"])
            .collect()
    };
    assert_eq!(names(false), ["Go", "Plug"]);
    assert_eq!(names(true), ["Up", "Signal", "Poll"]);
    assert_eq!(chart["states"][1]["timers"].as_array().unwrap().len(), 1);
}
