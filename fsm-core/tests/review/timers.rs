//! What the checks know of named timers, optional times and unit literals.

use crate::reports::{gets, gets_until_mended, says};

#[test]
fn a_timeout_needs_its_timer_to_be_started() {
    let chart = "state A { timer t; on Go => A; on Nak do c.f(); timeout t => B; } final state B;";
    let expected = ["error unreachable_state: B", "error dead_rule: timeout t"];
    for start in ["start!(t, 1s)", "start!(t, c.time())", "if c.ok { start!(t, 1s) }"] {
        says(&gets_until_mended(chart, &expected, ["c.f()", start]), "`t` is never started");
    }
    gets_until_mended(chart, &expected, ["timer t;", "timer t = 1s;"]);
}

#[test]
fn the_last_start_or_stop_counts() {
    let chart = |action| {
        format!("state A {{ timer t; on Go => A; on Nak do {{ {action} }} timeout t => A; }}")
    };
    for stopped in ["start!(t, 1s); stop!(t);", "if c.ok { start!(t, 1s); } stop!(t);"] {
        says(&gets(&chart(stopped), &["error dead_rule: timeout t"]), "`t` is not due");
    }
    let running = [
        "stop!(t); start!(t, 1s);",
        "start!(t, 1s); if c.ok { stop!(t); }",
        "start!(t, 1s); if c.ok { return } stop!(t);",
        "stop!(t); let mut later = || start!(t, 1s); later();",
    ];
    for action in running {
        gets(&chart(action), &[]);
    }
}

#[test]
fn a_timer_dies_with_its_state() {
    let chart = "state A { timer t; on Go => A do start!(t, 1s); timeout t => A; }";
    gets_until_mended(chart, &["error dead_rule: timeout t"], ["Go => A", "Go"]);
}

#[test]
fn a_timer_needs_no_timeout() {
    gets("state A { timer rest = 1s; on Go if remaining!(rest).is_none() => A; }", &[]);
    gets("state A { timer idle; on Go => A; }", &["warning unused_timer: idle"]);
}

#[test]
fn a_named_timer_races_with_the_others() {
    let chart = "state A { timer t = 1s; timeout t => A; after 2s => A; on Ping do c.f(); }";
    for put_off in ["start!(t)", "stop!(t)", "start!(t, 3s)"] {
        let text = gets_until_mended(chart, &["error dead_rule: after 2s"], ["c.f()", put_off]);
        says(&text, "`timeout t` in `A` comes first");
    }
    let chart = "state A { timer t = 3s; timeout t => A; after 2s => A; on Ping do c.f(); }";
    gets_until_mended(chart, &["error dead_rule: timeout t"], ["c.f()", "start!(t, 1s)"]);
}

#[test]
fn an_inner_timeout_overrides_an_outer_one() {
    let chart = "state P { timer t = 1s; timeout t => P; state A { timeout t => reenter P; } }";
    let text = gets_until_mended(
        chart,
        &["error dead_rule: timeout t"],
        ["t => reenter", "t if c.ok => reenter"],
    );
    says(&text, "an inner state has a rule for this timer");
}

#[test]
fn a_proof_takes_in_the_region_that_starts_the_timer() {
    let chart = "assert never active!(Late) && active!(Early);
        parallel state P {
            timer t = 2s;
            state L { state Waiting { timeout t => Late; } final state Late; }
            state M { state Early { after 1s => Over; } final state Over; }
            state R { on Hurry do start!(t, 1ms); }
            on Reset => P;
        }";
    let expected = ["error: assert never active!(Late) && active!(Early)"];
    let text = gets_until_mended(chart, &expected, ["1ms", "2s"]);
    says(&text, "1. `on Hurry` in `R`, at 0s\n  2. `timeout t => Late` in `Waiting`");
}

#[test]
fn a_timeout_that_no_rule_takes_is_gone() {
    let chart = "assert recoverable active!(B);
        state A { timer t = 1s; timeout t if c.ok => B; } state B { on Go => A; }";
    let text = gets_until_mended(
        chart,
        &["warning spent_timer: timeout t if c.ok", "error: assert recoverable active!(B)"],
        ["=> B;", "=> B; timeout t do start!(t);"],
    );
    says(&text, "1. `timer t = 1s` in `A` is due, and no rule takes it");
}

#[test]
fn a_timer_of_zero_that_restarts_itself_is_endless() {
    let chart = "state A { timer t = 0s; timeout t do start!(t); on Go => A; }";
    gets_until_mended(chart, &["error endless_loop: timeout t"], ["start!(t)", "start!(t, 1s)"]);
    gets(&chart.replace("timeout t", "timeout t if c.more()"), &[]);
}

#[test]
fn an_optional_timer_may_not_run() {
    for word in ["after", "every"] {
        let chart = format!(
            "assert recoverable active!(B); state A {{ {word}? c.time => B; }} state B {{ on Go => A; }}"
        );
        gets_until_mended(&chart, &["error: assert recoverable active!(B)"], ["?", ""]);
    }
}

#[test]
fn remaining_is_one_condition_for_each_timer() {
    let chart = "assert never active!(L1) && active!(R2);
        parallel state P {
            timer t = 1s;
            on Reset => P;
            state L { state L1 { on Go if remaining!(t).is_none() => L2; } state L2; }
            state R { timer t = 2ms; state R1 { on Go if remaining!(t).is_none() => R2; } state R2; }
        }";
    gets_until_mended(
        chart,
        &["error: assert never active!(L1) && active!(R2)"],
        ["timer t = 2ms;", ""],
    );
    let theirs = chart.replace("timer t = 2ms;", "").replace("remaining!(t)", "remaining!(fuel)");
    says(
        &gets(
            &theirs,
            &["warning unused_timer: t", "warning: assert never active!(L1) && active!(R2)"],
        ),
        "rests on a guess",
    );
}

#[test]
fn times_in_guards_are_compared_in_one_unit() {
    let chart = |first, second| {
        format!(
            "state A {{ on Go if elapsed!() > {first} => A; on Go if elapsed!() > {second} => A; }}"
        )
    };
    gets(&chart("2s", "500ms"), &[]);
    gets(&chart("500ms", "2s"), &["warning shadowed_guard: elapsed!() > 2s"]);
}
