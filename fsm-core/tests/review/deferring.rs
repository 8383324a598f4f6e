//! What the checks know of internal, ignored and deferred events.

use crate::reports::{each, gets, gets_until_mended, says, source_gets};

#[test]
fn an_internal_event_comes_only_from_a_raise() {
    let chart =
        "internal events { Up } state A { on Go => A do c.f(); on Up => B; } final state B;";
    let expected = ["error unreachable_state: B", "error dead_rule: on Up"];
    let text = gets_until_mended(chart, &expected, ["c.f()", "raise!(Up)"]);
    says(&text, "`Up` is an internal event, and nothing raises it");
    gets("internal events { Up } state A { on Up | Go => A; }", &[]);
    let elsewhere = "internal events { Up }
        state A { on Go => B do raise!(Up); on Up => B; } state B { on Go => A; }";
    let text = gets_until_mended(elsewhere, &["error dead_rule: on Up"], ["Go => B", "Go"]);
    says(&text, "its internal event is not raised then");
}

#[test]
fn a_wildcard_takes_no_internal_event() {
    for wildcard in ["on _ => A;", "ignore _;", "defer _;"] {
        let own = format!(
            "internal events {{ Up }} #[allow(fsm::never_released)] state A {{ on Go do raise!(Up); {wildcard} on Up => A; }}"
        );
        gets(&own, &[]);
        gets(&own.replace("internal events { Up }", ""), &["error dead_rule: on Up"]);
        let inner = format!(
            "internal events {{ Up }} on Up => A; #[allow(fsm::never_released)] state A {{ on Go do raise!(Up); {wildcard} }}"
        );
        gets(&inner, &[]);
    }
    let unused = "machine M { events { Go } internal events { Up } state A { on _ => A; } }";
    says(&source_gets(unused, &["warning unused_event: Up"]), "and `raise!` it");
}

#[test]
fn ignore_and_defer_are_rules_like_any_other() {
    for word in ["ignore", "defer"] {
        let chart = |rules: &str| {
            format!(
                "#[allow(fsm::never_released)] machine M {{ context c: C; events {{ Go, Stop }} {} }}",
                rules.replace("WORD", word)
            )
        };
        source_gets(&chart("state A { on Go => A; WORD Stop; }"), &[]);
        source_gets(&chart("state A { on Go => A; WORD _; }"), &[]);
        let covered = chart("state A { on Go | Stop => A; WORD _; }");
        source_gets(&covered, &[&format!("error dead_rule: {word} _")]);
        let overriding = chart("on Stop => A; state A { on Go => A; WORD Stop; }");
        source_gets(&overriding, &["error dead_rule: on Stop"]);
        source_gets(&overriding.replace("Stop; }", "Stop if c.busy; }"), &[]);
        source_gets(&chart("state A { WORD _; }"), &["warning dead_end: A"]);
    }
}

#[test]
fn a_deferred_event_is_offered_again() {
    let chart = "internal events { Job }
        state Busy { entry { raise!(Job) } ignore Job; on Done => Idle; }
        state Idle { on Job => Working; on Go => Busy; on Rest do c.rest(); }
        state Working { on Go => Idle; }";
    let expected = ["error unreachable_state: Working", "error dead_rule: on Job"];
    gets_until_mended(chart, &expected, ["ignore", "defer"]);
}

#[test]
fn a_defer_that_only_keeps_an_event_waiting_is_alive() {
    let chart = "internal events { Job }
        state A { entry { raise!(Job) } defer Job; on Go => B; }
        state B { defer Job; on Go => C; }
        state C { on Job => A; }";
    gets(chart, &[]);
    let expected = ["error dead_rule: defer Job", "error dead_rule: on Job"];
    gets(&chart.replacen("defer Job", "ignore Job", 1), &expected);
}

#[test]
fn an_event_is_not_stored_if_another_region_takes_it() {
    let chart = "internal events { Job }
        parallel state P {
            state L { state A { entry { raise!(Job) } defer Job; on Go => B; } state B { on Job do c.g(); on Go => A; } }
            state R { on Job do c.f(); }
        }";
    gets_until_mended(chart, &["error dead_rule: on Job"], ["on Job do c.f()", "ignore Job"]);
}

#[test]
fn stored_events_come_back_in_order_and_in_number() {
    let chart = |raises: &str, room: u8| {
        format!(
            "#[fsm(deferred = {room})] machine M {{
                events {{ Go }} internal events {{ X, Y }}
                assert reachable active!(End);
                state Busy {{ entry {{ {raises} }} defer X | Y; on Go => First; }}
                state First {{ on X => Second; }}
                state Second {{ on X => Third; }}
                state Third {{ on Y => End; }}
                final state End;
            }}"
        )
        .replace("machine", "#[allow(fsm::all)] machine")
    };
    source_gets(&chart("raise!(X); raise!(X); raise!(Y);", 3), &[]);
    let failed = ["error: assert reachable active!(End)"];
    source_gets(&chart("raise!(X); raise!(Y); raise!(X);", 3), &failed);
    source_gets(&chart("raise!(X); raise!(Y);", 3), &failed);
    // The full store drops `Y`.
    source_gets(&chart("raise!(X); raise!(X); raise!(Y);", 2), &failed);
    // Past those that are followed, anything may come back.
    source_gets(
        &chart("raise!(Y); raise!(Y); raise!(Y); raise!(X); raise!(X); raise!(Y);", 8),
        &[],
    );
}

#[test]
fn a_story_tells_of_the_deferral() {
    let chart = "assert never active!(Working); internal events { Job }
        state Busy { on Ask do raise!(Job); defer Job; on Done => Idle; }
        state Idle { on Job => Working; }
        state Working { on Go => Busy; }";
    says(
        &gets(chart, &["error: assert never active!(Working)"]),
        "1. `on Ask` in `Busy`
  2. raised: `defer Job` in `Busy`
  3. `on Done => Idle` in `Busy`
  4. no longer deferred: `on Job => Working` in `Idle`",
    );
}

#[test]
fn a_deferral_that_never_ends_leaves_the_machine_settled() {
    gets(
        "assert recoverable active!(A); state A { defer Job; on Go => B; } state B { defer Job; on Go => A; }",
        &["warning never_released: defer Job"; 2],
    );
}

#[test]
fn a_loop_through_the_store_is_endless() {
    let chart = "internal events { Job }
        state A { entry { raise!(Job) } on Job => B do raise!(Job); }
        state B { defer Job; always => C; }
        state C { on Job => B do raise!(Job); }";
    let chart = chart.replace("defer Job;", "#[allow(fsm::dead_rule)] defer Job;");
    gets_until_mended(&chart, &["error endless_loop: always"], ["always", "after 1s"]);
}

#[test]
fn deferring_many_kinds_stays_within_the_budget() {
    let states = each(24, |n| format!("state S{n} {{ on E{n} => S{}; }}", (n + 1) % 24));
    let chart = format!(
        "assert never active!(Busy) && active!(S3);
         state Busy {{ on Ready => Open; #[allow(fsm::never_released)] defer _; }}
         state Open {{ on Pause => Busy; {states} }}"
    );
    gets(&chart, &[]);
}
