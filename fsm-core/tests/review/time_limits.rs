//! `for at most` and `for at least`, and the times in a counterexample.

use crate::reports::{gets, says};

/// The assertion passes with the first time, and fails with the second. Gives the report.
#[track_caller]
fn bound_is(chart: &str, assertion: &str, [holds, fails]: [&str; 2]) -> String {
    let place = |time: &str| chart.replace("ASSERT", &format!("assert {assertion} {time};"));
    gets(&place(holds), &[]);
    let text = gets(&place(fails), &[&format!("error: assert {assertion} {fails}")]);
    says(&text, "assertion failed");
    text
}

const HEATER: &str = "ASSERT
    state Purging { after 10s => Ready; }
    state Ready { on Demand => Burning; }
    state Burning { on Satisfied => Purging; after 30min => Purging; }";

#[test]
fn a_bound_is_exact_to_one_unit() {
    let text = bound_is(HEATER, "active!(Burning) for at most", ["30min", "1799999999999ns"]);
    says(&text, "2. `on Demand => Burning` in `Ready`, at 10s\n");
    says(&text, "true since 10s, and still is after 30min 9.999999999s");
    let text = bound_is(HEATER, "!active!(Burning) for at least", ["10s", "10000000001ns"]);
    says(&text, "the formula was true for only 10s, from 0s");
    let ticks = "time: Ticks; ASSERT state A { after 3 => B; } state B { on Go => A; }";
    says(&bound_is(ticks, "active!(A) for at most", ["3", "2"]), "still is after tick 2");
    says(&bound_is(ticks, "active!(A) for at least", ["3", "4"]), "only 3 ticks");
}

#[test]
fn nothing_but_a_timer_is_sure_to_come() {
    for rule in [
        "on Go",
        "when c.ready",
        "after 1s if c.ready",
        "after c.delay",
        "after? c.delay",
        "always if c.ready",
    ] {
        let chart = format!(
            "assert active!(A) for at most 1h; #[allow(fsm::spent_timer)] state A {{ {rule} => B; }} state B {{ on Go => A; }}"
        );
        gets(&chart, &["error: assert active!(A) for at most 1h"]);
    }
    let done = "assert active!(End) for at most 1h; every 1s do raise!(Go); state A { on Go => End; } final state End;";
    says(&gets(done, &["error: assert active!(End) for at most 1h"]), "still is after 1h");
}

#[test]
fn only_settled_configurations_count() {
    let again = "assert active!(A) for at most 1s; state A { after 1s => B; on Go => A; } state B { on Go => A; }";
    says(
        &gets(again, &["error: assert active!(A) for at most 1s"]),
        "`on Go => A` in `A`, at 999.999999ms",
    );
    let through =
        "assert active!(A) for at most 1h; state A { after 1s => B; } state B { always => A; }";
    gets(through, &["error: assert active!(A) for at most 1h"]);
    gets(&through.replace("always", "after 0s"), &[]);
    let brief = "ASSERT state A { after 1s => B; } state B { on Go => A; }";
    bound_is(brief, "active!(B) for at least", ["0s", "1ns"]);
}

#[test]
fn a_stretch_adds_up_over_states_and_retries() {
    let chart = "var tries: u8 = 0; ASSERT
        state Idle { on Go => Sending do set!(tries, 0); }
        state Sending { on Ack => Idle; after 2s if *tries < 3 => Backoff do set!(tries, *tries + 1); after 2s => Idle; }
        state Backoff { after 500ms => Sending; }";
    bound_is(chart, "!active!(Idle) for at most", ["9.5s", "9.499s"]);
    bound_is(chart, "*tries == 1 && !active!(Idle) for at most", ["2.5s", "2.499s"]);
}

#[test]
fn in_a_state_leaving_it_ends_the_stretch() {
    let chart = "state Off { on Go => On; }
        state On { ASSERT on Go => Off; state Red { after 3s => Green; } state Green { after 5s => Red; } }";
    bound_is(chart, "active!(Red) for at least", ["3s", "3.001s"]);
    says(&bound_is(chart, "!active!(Red) for at most", ["5s", "4.999s"]), "can stay true in `On`");
    let outside = format!("assert active!(Red) for at least 3s; {}", chart.replace("ASSERT", ""));
    gets(&outside, &["error: assert active!(Red) for at least 3s"]);
}

#[test]
fn named_timers_and_deferred_events_are_followed() {
    let chart = "timer rest; ASSERT
        state Forward { on Reverse => Resting do start!(rest, 2ms); }
        state Resting { defer Reverse; timeout rest => Backward; }
        state Backward { on Reverse => Resting do start!(rest, 3ms); on Reset => Forward; }";
    bound_is(chart, "active!(Resting) for at least", ["2ms", "2.001ms"]);
    gets(
        &chart.replace("ASSERT", "assert active!(Resting) for at most 1h;"),
        &["error: assert active!(Resting) for at most 1h"],
    );
    bound_is(&chart.replace("defer", "ignore"), "active!(Resting) for at most", ["3ms", "2.999ms"]);
}

#[test]
fn a_caught_error_can_spend_the_timer_that_a_bound_rests_on() {
    let chart = "error: E; assert active!(On) for at most 1s; catch _ => Off;
        state Off { on Go => On; } state On { after 1s => Off do c.close()?; on Go => Off; }";
    gets(chart, &[]);
    says(
        &gets(&chart.replace("_ => Off", "_ do ()"), &["error: assert active!(On) for at most 1s"]),
        "up to an error, at 1s",
    );
}

#[test]
fn a_pause_lengthens_a_stretch_by_its_own_length() {
    let chart = "ASSERT parallel state P {
        state Arm { pause while active!(Stunned); state Idle { on Go => Swing; } state Swing { after 1s => Idle; } }
        state Body { state Fine { on Hit => Stunned; } state Stunned { after 300ms => Wary; } state Wary { after 10s => Fine; } } }";
    bound_is(chart, "active!(Swing) for at most", ["1.3s", "1.299s"]);
    bound_is(chart, "active!(Swing) for at least", ["1s", "1.001s"]);
}

#[test]
fn a_counterexample_names_what_it_assumes() {
    let chart = "assert active!(A) for at least 1s; initial Idle;
        state Idle { on Go if c.armed && !c.locked => A; }
        state A { after c.delay if let Some(x) = c.next => B do { if c.loud { raise!(Go) } } on Stop if active!(B) => B; after 2s => B; always if c.off && active!(B) => B; }
        state B { on Go => Idle; }";
    let text = gets(
        &format!("#[allow(fsm::dead_rule)] state All {{ {chart} }}"),
        &["error: assert active!(A) for at least 1s"],
    );
    says(&text, "in step 1, `c.armed` is true, `c.locked` is false and the time of `after c.delay");
    says(&text, "in step 2, `c.next` matches `Some(x)` and `c.loud` in the action of");
}

const BLINKING: &str = "ASSERT state Off { on Go => Blinking; }
    state Blinking { after 2h => Off; EXTRA state Lit { after 7ms => Dark; } state Dark { after 7ms => Lit; } }";

#[test]
fn a_fast_cycle_beside_a_slow_timer_is_followed_exactly() {
    for extra in [
        "",
        "on Again => Lit;",
        "every 11ms do raise!(Beat);",
        "every 1s do raise!(Beat);",
        "on Go => Off;",
    ] {
        let chart = BLINKING.replace("EXTRA", extra);
        let text = bound_is(&chart, "active!(Blinking) for at most", ["2h", "7199.999s"]);
        says(&text, "times in all");
    }
}

#[test]
fn so_is_the_phase_in_which_the_slow_timer_finds_it() {
    // 7,200,000 ms are 514,285 rounds of 14 ms, and 10 ms more.
    let chart = |slow: &str, claim: &str| {
        format!(
            "var late: bool = false; var was_lit: bool = false; assert {claim};
             state Blinking {{
                 after {slow} if active!(Lit) do set!(was_lit, true);
                 after {slow} do set!(late, true);
                 state Lit {{ after 7ms => Dark; }} state Dark {{ after 7ms => Lit; }} }}"
        )
    };
    let allowed =
        |chart: String| chart.replace("state Blinking", "#[allow(fsm::dead_rule)] state Blinking");
    for (slow, is_lit) in [
        ("2h", false),
        ("7199.997s", true),
        ("7199.998s", false),
        ("7200.004s", false),
        ("7200.005s", true),
    ] {
        let never = "never *was_lit";
        let reachable = "reachable *was_lit";
        let [passes, fails] = if is_lit { [reachable, never] } else { [never, reachable] };
        gets(&allowed(chart(slow, passes)), &[]);
        says(
            &gets(&allowed(chart(slow, fails)), &[&format!("error: assert {fails}")]),
            "assertion failed",
        );
    }
    gets(&chart("2h", "reachable *late"), &["warning dead_rule: after 2h if active!(Lit)"]);
}

/// `Go` sets the phase of the two cycles for good, and only one phase lets `High` meet `Peak`.
const PHASES: &str = "time: Ticks; assert recoverable active!(High) && active!(Peak);
    parallel state P {
        state L { state High { after 1 => Low; } state Low { after 3 => High; } }
        state R { state Off { on Go => Peak; } state Peak { after 1 => Rest; } state Rest { after 3 => Peak; } }
    }";

#[test]
fn the_machine_must_recover_in_every_phase_of_its_timers() {
    let assertion = "assert recoverable active!(High) && active!(Peak)";
    let text = gets(&format!("var n: u8 = 0; {PHASES}"), &[&format!("error: {assertion}")]);
    says(&text, "assertion failed");
    says(&text, "`on Go => Peak` in `Off`, at tick ");
    gets(PHASES, &[&format!("warning: {assertion}")]);
    gets(&PHASES.replace("after 3 => Peak", "after 4 => Peak"), &[]);
}

#[test]
fn a_slow_timer_leads_back_however_the_fast_ones_go_round() {
    let chart = BLINKING.replace("ASSERT", "assert recoverable active!(Off);");
    for extra in ["", "every 11ms do raise!(Beat); every 13ms do raise!(Beat);"] {
        gets(&chart.replace("EXTRA", extra), &[]);
    }
}

#[test]
fn a_least_time_of_what_is_never_true_draws_a_warning() {
    let chart = "assert !active!(F) && !active!(R) for at least 2ms; state F { on Turn => R; } state R { on Turn => F; }";
    says(
        &gets(chart, &["warning: assert !active!(F) && !active!(R) for at least 2ms"]),
        "is never true",
    );
}

#[test]
fn a_bound_that_fails_for_a_computed_time_says_so() {
    let chart =
        "assert active!(A) for at most 1s; state A { after LIMIT => B; } state B { on Go => A; }";
    says(
        &gets(chart, &["error: assert active!(A) for at most 1s"]),
        "help: write the time that the claim rests on as a literal",
    );
}
