//! What the checks say of a machine that another one may use, or that `start_in` may start.

use crate::reports::{gets, machine, says, source_gets};

const HOSTED: &str = "where the machine is used as a sub-machine";
const ASK: &str = "#[warn(fsm::unproved_as_sub_machine)]";

#[test]
fn what_a_host_can_bring_about_is_not_denied() {
    let charts = [
        // An event in the middle of a tick.
        [
            "state A { after 1s => B; } state B { when true => A; on Go => A; }",
            "when true",
            "always",
        ],
        // An `entry` that runs again.
        [
            "internal events { Go } entry { raise!(Go); } state A { on Go if true => B; } state B { on Go => A; on Stop => B; }",
            "entry { raise!(Go); } state A {",
            "state A { on Stop do raise!(Go);",
        ],
        // An `after` that is spent by an error which the host catches.
        ["error: E; state A { after 1s => A do c.f()?; after 2s => A; }", "c.f()?", "c.f()"],
        // An `always` that such an error cancels.
        [
            "error: E; state A { always => B do c.f()?; after 2s => A; } state B { on Go => A; }",
            "c.f()?",
            "c.f()",
        ],
    ];
    for [chart, cause, harmless] in charts {
        let head = if chart.contains("after 2s") { "after 2s" } else { "on Go" };
        says(&gets(chart, &[&format!("warning dead_rule: {head}")]), HOSTED);
        gets(&chart.replace(cause, harmless), &[&format!("error dead_rule: {head}")]);
    }
}

/// `Open` and `Moving` are active together only if `Go` comes in `Closing`.
fn lift(closing: &str) -> String {
    format!(
        "assert never active!(Open) && active!(Moving);
         parallel state P {{
             state Door {{
                 state Open {{ after 1s => Closing; }}
                 state Closing {{ {closing} => Shut; on Go => Open; }}
                 state Shut {{ on Press if active!(Still) => Open; }}
             }}
             state Motor {{ state Still {{ on Go if !active!(Open) => Moving; }} state Moving {{ on Stop => Still; }} }}
         }}"
    )
    .replace("on Go => Open;", "#[allow(fsm::dead_rule)] on Go => Open;")
}

#[test]
fn a_never_is_proved_for_a_sub_machine_when_that_is_asked_for() {
    let unproved =
        ["warning unproved_as_sub_machine: assert never active!(Open) && active!(Moving)"];
    gets(&lift("when true"), &[]);
    source_gets(&format!("#[deny(fsm::all)] {}", machine(&lift("when true"))), &[]);
    let text = gets(&format!("{ASK} {}", lift("when true")), &unproved);
    says(&text, "1. `after 1s => Closing` in `Open`, at 1s\n  2. `on Go => Open` in `Closing` and");
    gets(&format!("{ASK} {}", lift("always")), &[]);
}

#[test]
fn that_proof_covers_entries_that_run_again() {
    let chart = |hold| {
        format!(
            "internal events {{ Up }} {ASK} assert never active!(Two) && active!(Early);
             parallel state P {{
                 state L {{
                     {hold}
                     state Zero {{ on Up => One; }} state One {{ on Up | Go => Two; }} state Two {{ on Back => Zero; }}
                 }}
                 state R {{ state Early {{ on Go => Late; }} state Late; }}
             }}"
        )
    };
    let text = gets(
        &chart("entry { raise!(Up); }"),
        &["warning unproved_as_sub_machine: assert never active!(Two) && active!(Early)"],
    );
    says(&text, "2. its host is to be left, but that is cancelled: its `exit`s and `entry`s run");
    gets(&chart("").replace("Zero { on Up", "Zero { on Start"), &[]);
}

#[test]
fn what_start_in_can_bring_about_is_not_denied_and_not_proved() {
    let chart = machine(
        "state A { on Go => A; on Go => A; on Skip if active!(B) => A; } state B { on Go => A; }
         assert never active!(A) && !active!(A);",
    );
    let dead = ["error dead_rule: on Go", "error dead_rule: on Skip if active!(B)"];
    source_gets(&chart, &["error unreachable_state: B", dead[0], dead[1]]);
    let expected = ["warning unreachable_state: B", dead[0], dead[1]];
    says(&source_gets(&format!("#[fsm(start_in)] {chart}"), &expected), "untrue after `start_in`");

    // Starting in `Y` would leave `A` active.
    let together = "assert never active!(A) && active!(Y);
        parallel state P {
            on Reset => P;
            state L { state A { on Go => B; } state B; } state R { state X { on Go => Y; } state Y; }
        }";
    source_gets(&format!("#[fsm(start_in)] {}", machine(together)), &[]);
}
