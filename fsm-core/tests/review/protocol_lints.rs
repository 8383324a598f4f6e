//! `spent_timer`, `never_released`, `unused_timer`, `unhandled_event`, and loops of raised events.

use crate::reports::{gets, gets_until_mended, machine, says, source_gets};

#[test]
fn a_spent_timer_that_was_the_only_way_out() {
    let chart = "state Idle { on Go => Wait; } state Wait { after 5s if c.ok => Idle; }";
    let expected = ["warning spent_timer: after 5s if c.ok"];
    let text = gets_until_mended(chart, &expected, ["after", "every"]);
    says(&text, "no way out of `Wait`");
    says(&text, "is due, and its guard is false, at 5s");
    gets_until_mended(chart, &expected, ["=> Idle;", "=> Idle; after 5s => Idle;"]);
    gets_until_mended(chart, &expected, ["=> Idle;", "=> Idle; on Go => Idle;"]);
    let inner =
        chart.replace("=> Idle;", "=> Idle; state A { on Go => B; } state B { on Go => A; }");
    gets(&inner, &expected);
}

#[test]
fn a_timer_is_spent_by_a_caught_error_and_a_named_one_can_be_started_again() {
    let failing = "error: E; state Idle { on Go => Wait; } state Wait { after 5s => Idle do c.f()?; catch _ do (); }";
    says(
        &gets_until_mended(failing, &["warning spent_timer: after 5s"], ["do ()", "=> Idle"]),
        "up to an error",
    );
    let named =
        "state Idle { on Go => Wait; } state Wait { timer t = 5s; timeout t if c.ok => Idle; }";
    gets_until_mended(
        named,
        &["warning spent_timer: timeout t if c.ok"],
        ["=> Idle;", "=> Idle; timeout t do start!(t);"],
    );
    gets("state Idle { on Go => Wait; } state Wait { after? c.limit => Idle; }", &[]);
}

#[test]
fn a_guard_that_the_vars_make_true_spends_nothing() {
    let chart =
        "var n: u8 = 0; state Idle { on Go => Wait do set!(n, 1); on Odd => Wait do set!(n, 2); }
        state Wait { after 5s if *n == 1 => Idle; }";
    gets_until_mended(chart, &["warning spent_timer: after 5s if *n == 1"], ["== 1", "> 0"]);
}

#[test]
fn deny_all_does_not_raise_it_in_a_chart_of_the_first_release() {
    let chart = machine("state Wait { after 5s if c.ok => Wait; }");
    source_gets(&format!("#[deny(fsm::all)] {chart}"), &["warning spent_timer: after 5s if c.ok"]);
    source_gets(
        &format!("#[deny(fsm::spent_timer)] {chart}"),
        &["error spent_timer: after 5s if c.ok"],
    );
}

#[test]
fn an_event_that_is_stored_where_nothing_later_handles_it() {
    let chart = "state Open { on Send do c.send(); on Close => Closing; }
        state Closing { defer Send; after 1s => Closed; } final state Closed;";
    let text = gets_until_mended(
        chart,
        &["warning never_released: defer Send"],
        ["=> Closed;", "=> Closed; on Abort => Open;"],
    );
    says(&text, "this can store `Send` where no later state handles it");
    let dropped = "state Busy { defer Send; after 1s => Idle; } state Idle { on Go => Busy; }";
    gets_until_mended(dropped, &["warning never_released: defer Send"], ["on Go", "on Go | Send"]);
}

#[test]
fn a_timer_that_is_never_started_or_never_noticed() {
    let chart = "state A { timer t = 1s; on Go => A; }";
    says(
        &gets_until_mended(
            chart,
            &["warning unused_timer: t"],
            ["Go", "Go if remaining!(t).is_none()"],
        ),
        "runs out unnoticed",
    );
    let chart = "state A { timer t; on Go if remaining!(t).is_none() do c.f(); on Again => A; }";
    says(
        &gets_until_mended(chart, &["warning unused_timer: t"], ["c.f()", "start!(t, 1s)"]),
        "is never started",
    );
}

#[test]
fn a_cooldown_that_its_own_rule_ends() {
    let chart = "state Ready { timer rest; on Go if remaining!(rest).is_none() => Firing do start!(rest, 5s); }
        state Firing { after 1s => Ready; }";
    let mend = ["state Ready { timer rest;", "timer rest; state Ready {"];
    says(
        &gets_until_mended(chart, &["warning unused_timer: rest"], mend),
        "rules that leave its state",
    );
}

fn unhandled(items: &str, expected: &[&str]) -> String {
    let expected: Vec<_> =
        expected.iter().map(|state| format!("warning unhandled_event: {state}")).collect();
    let source = format!(
        "#[warn(fsm::unhandled_event)] machine M {{ context c: C; events {{ Go, Stop }} {items} }}"
    );
    source_gets(&source, &expected.iter().map(String::as_str).collect::<Vec<_>>())
}

#[test]
fn an_event_that_may_meet_no_rule() {
    says(
        &unhandled("state A { on Go => B; } state B { on Stop => A; ignore Go; }", &["A"]),
        "`A` may have no rule for `Stop`",
    );
    unhandled("ignore _; state A { on Go => B; } state B { on Stop => A; }", &[]);
    unhandled("state A { on Go => B; defer Stop; } state B { on Stop | Go => A; }", &[]);
    says(&unhandled("ignore Stop; state A { on Go if c.a => A; }", &["A"]), "guard may not match");
    unhandled("ignore Stop; state A { on Go if c.a => A; on Go if !c.a => A; }", &[]);
    unhandled("ignore Stop; var n: u8 = 0; state A { on Go if *n == 0 => A; }", &[]);
    unhandled(
        "ignore Stop; state A { on Go => B; } state B { always => C; } state C { on Go => End; } final state End;",
        &[],
    );
    unhandled("state A { use inner: Inner; forward _; }", &[]);
}

#[test]
fn regions_meet_an_event_together() {
    let chart = "ignore Stop; parallel state P {
        state L { state A { on Go => B; } state B { after 1s => A; } }
        state R { state X { on Go => Y; } state Y { after 1s => X; ignore Go; } } }";
    unhandled(chart, &[]);
    says(&unhandled(&chart.replace("ignore Go;", ""), &["Y"]), "can settle in `B` and `Y`");
}

#[test]
fn all_leaves_unhandled_event_alone() {
    source_gets(&format!("#[deny(fsm::all)] {}", machine("state A { on Go => A; }")), &[]);
}

#[test]
fn raised_events_that_go_round_for_ever_only_warn() {
    let chart =
        "state A { on Ping => B do raise!(Pong); } state B { on Pong => A do raise!(Ping); }";
    let text = gets_until_mended(
        chart,
        &["warning endless_loop: on Ping"],
        ["on Pong", "on Pong if c.more"],
    );
    says(&text, "follow one another");
    let by_entry = "state Idle { on Go => A; } state A { entry { raise!(Again) } on Again => A; }";
    source_gets(
        &format!("#[deny(fsm::all)] {}", machine(by_entry)),
        &["warning endless_loop: on Again"],
    );
    let counted = "var n: u8 = 0; state A { on Stop => A; on Go if *n < 5 do { set!(n, *n * 1); raise!(Go) } }";
    gets_until_mended(counted, &["warning endless_loop: on Go if *n < 5"], ["* 1", "+ 1"]);
}
