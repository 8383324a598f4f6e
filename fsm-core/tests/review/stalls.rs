//! What a stall of the event loop could refute is not denied, and a proof of it rules stalls out.

use crate::reports::{gets, machine, says, source_gets};

/// `Hot` is over before `Open` begins, if the timers are on time.
const OVEN: &str = "
    parallel state On {
        on Reset => On;
        state Heat { state Warm { after 1s => Hot; } state Hot { after 1s => Cold; } state Cold; }
        state Door { state Shut { after 10s => Open; } state Open; }
    }";

const TIMEOUT: &str = "
    state Trying {
        after 5s => Failed;
        state First { after 1s => Second; }
        state Second { after 1s => Done; }
    }
    final state Failed;
    final state Done;";

#[track_caller]
fn needs_exact_replay(items: &str) -> bool {
    let source = format!("#[allow(fsm::all)] {}", machine(items));
    let machine = fsm_core::compile(source.parse().unwrap()).machines.remove(0);
    assert!(machine.diagnostics.is_empty(), "{}", machine.diagnostics[0].text());
    machine.needs_exact_replay
}

#[test]
fn only_a_never_that_needs_the_delays_needs_exact_replay() {
    assert!(needs_exact_replay(&format!("assert never active!(Hot) && active!(Open); {OVEN}")));
    assert!(!needs_exact_replay(&format!("assert never active!(Hot) && active!(Cold); {OVEN}")));
    assert!(!needs_exact_replay(OVEN));
}

#[test]
fn a_never_may_need_the_delays_only_if_a_guess_is_wrong() {
    let guarded = |guard| {
        let rules =
            format!("after 10s if {guard} && !{guard} => Open; on Go if active!(Cold) => Open;");
        let oven = OVEN.replace("after 10s => Open;", &rules);
        format!("assert never active!(Hot) && active!(Open); {oven}")
    };
    assert!(!needs_exact_replay(&guarded("c.ready()")));
    assert!(needs_exact_replay(&guarded("c.pin.is_high()")));
}

#[test]
fn a_never_that_rests_on_a_tie_of_counts_needs_exact_replay() {
    let tie = |time| {
        format!(
            "time: {time}; assert never active!(A) && active!(B);
             state A {{ after 1ms => B; after 1ms => A; }} state B;"
        )
    };
    assert!(needs_exact_replay(&tie("Millis")));
    assert!(!needs_exact_replay(&tie("Duration")));
}

#[test]
fn a_reachable_never_needs_exact_replay() {
    assert!(!needs_exact_replay(&format!(
        "assert reachable active!(Cold) && active!(Shut); {OVEN}"
    )));
}

#[test]
fn a_recoverable_needs_exact_replay_if_a_stall_may_strand_it() {
    let trap = "state Idle { on Go => Trying; }
        state Trying {
            after 5s => Stuck;
            state First { after 1s => Second; }
            state Second { after 1s => Idle; }
        }
        state Stuck;";
    assert!(needs_exact_replay(&format!("assert recoverable active!(Idle); {trap}")));
    assert!(!needs_exact_replay(&format!(
        "assert recoverable active!(Idle); on Reset => Idle; {trap}"
    )));
    let one_at_a_time = trap.replace("after 5s => Stuck;", "");
    assert!(!needs_exact_replay(&format!("assert recoverable active!(Idle); {one_at_a_time}")));
}

#[test]
fn a_timeout_behind_two_shorter_delays_only_warns() {
    let text = gets(TIMEOUT, &["warning unreachable_state: Failed", "warning dead_rule: after 5s"]);
    says(&text, "this rests on the order of timers, which a stall can change");
    source_gets(&format!("#[allow(warnings)] {}", machine(TIMEOUT)), &[]);
}

#[test]
fn a_timeout_behind_one_shorter_delay_is_denied() {
    let chart = TIMEOUT.replace("after 1s => Second;", "after 1s => Done; on Go => Second;");
    let chart =
        chart.replace("state Second { after 1s => Done; }", "state Second { always => Done; }");
    for time in ["Duration", "Millis"] {
        let errors = ["error unreachable_state: Failed", "error dead_rule: after 5s"];
        gets(&format!("time: {time}; {chart}"), &errors);
    }
}

#[test]
fn a_machine_that_is_replayed_exactly_keeps_its_errors() {
    let oven = OVEN.replace("state Open;", "state Open { on Go if active!(Hot) => Shut; }");
    let rule = "dead_rule: on Go if active!(Hot)";
    gets(&oven, &[&format!("warning {rule}")]);
    let proved = format!("assert never active!(Hot) && active!(Open); {oven}");
    gets(&proved, &[&format!("error {rule}")]);
}

#[test]
fn a_timer_of_one_count_may_win_a_tie_after_a_stall() {
    let tie = |delay| {
        format!("time: Ticks; state A {{ after {delay} => A; every {delay} do c.beat(); }}")
    };
    gets(&tie(1), &["warning dead_rule: every 1"]);
    gets(&tie(2), &["error dead_rule: every 2"]);
}
