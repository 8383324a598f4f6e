//! What the checks know of errors: those that a `catch` takes, and those that end the call.

use crate::reports::{self, says};

#[track_caller]
fn gets(items: &str, expected: &[&str]) -> String {
    reports::gets(&format!("error: E; {items}"), expected)
}

#[track_caller]
fn gets_until_mended(items: &str, expected: &[&str], mend: [&str; 2]) -> String {
    reports::gets_until_mended(&format!("error: E; {items}"), expected, mend)
}

#[test]
fn a_catch_needs_code_that_can_fail() {
    let places = [
        "state A { entry { c.f() } on Go => A; }",
        "state A { exit { c.f() } on Go => A; }",
        "state A { tick { c.f() } on Go => A; }",
        "state A { on Go => A do c.f(); }",
        "state A { every 1s do c.f(); on Go => A; }",
        "state A { on Go => B; } state B { let n: u8 = c.f(); on Go => A; }",
        "state A { on Go => B(c.f()); } state B(n: u8) { on Go => A; }",
    ];
    for place in places {
        let chart = format!("catch _ => Fault; {place} final state Fault;");
        let expected = ["error unreachable_state: Fault", "error dead_rule: catch _"];
        for failing in ["c.f()?", "ensure!(c.f())", "{ if c.f() { return Err(E) } 1 }"] {
            let text = gets_until_mended(&chart, &expected, ["c.f()", failing]);
            says(&text, "no code of `M` or of a state inside it fails");
        }
    }
}

#[test]
fn a_catch_is_asked_from_the_state_whose_code_failed() {
    // The `let` of a state that is entered is the code of the rule's state.
    let chart = "state A { on Go => B; } state B { let n: u8 = c.f()?; catch _ => A; on Go => A; }";
    gets_until_mended(
        chart,
        &["error dead_rule: catch _"],
        ["let n: u8 = c.f()?;", "entry { c.f()? }"],
    );
    let regions = "parallel state P {
        state L { on Go => reenter L do c.f()?; catch _ do c.log(); }
        state R { on Go do c.g(); catch e do c.log(); }
    }";
    gets_until_mended(regions, &["error dead_rule: catch e"], ["c.g()", "c.g()?"]);
}

#[test]
fn an_earlier_or_inner_catch_can_leave_nothing_over() {
    let earlier = "state A { on Go => A do c.f()?; catch _ => A; catch E::Busy => A; }";
    let text = gets_until_mended(
        earlier,
        &["error dead_rule: catch E::Busy"],
        ["catch _", "catch E::Lost"],
    );
    says(&text, "`catch _` comes before it");
    let inner = "catch E::Busy => A; state A { on Go => A do c.f()?; catch _ => A; }";
    let text = gets_until_mended(
        inner,
        &["error dead_rule: catch E::Busy"],
        ["catch _", "catch _ if c.may()"],
    );
    says(&text, "`catch _` in `A` comes first");
    let guards =
        "state A { on Go => A do c.f()?; catch _ if c.n > 1 => A; catch _ if c.n > 2 => A; }";
    gets_until_mended(guards, &["warning shadowed_guard: c.n > 2"], ["> 1", "> 3"]);
}

#[test]
fn a_catch_is_a_way_out_only_where_code_fails() {
    let chart = "catch _ => A; state A { on Go => B do c.f()?; } state B { tick { c.g(); } }";
    gets_until_mended(chart, &["warning dead_end: B"], ["c.g()", "c.g()?"]);
}

#[test]
fn a_cancelled_always_lets_events_timers_and_later_rules_have_their_turn() {
    for (rule, head) in [
        ("on Stop => C;", "on Stop"),
        ("after 1s => C;", "after 1s"),
        ("when c.ok => C;", "when c.ok"),
        ("always if c.ok => C;", "always if c.ok"),
    ] {
        let chart = format!(
            "catch _ do c.log();
             state A {{ always => B do c.f(); {rule} }}
             state B {{ on Go => A; on Skip => C do c.g()?; }}
             final state C;"
        );
        gets_until_mended(&chart, &[&format!("error dead_rule: {head}")], ["c.f()", "c.f()?"]);
    }
}

#[test]
fn a_caught_after_is_spent_and_lets_a_later_one_fire() {
    let chart = "catch _ do c.log();
        state A { after 1s => B do c.f(); after 2s => B; }
        state B { on Go => A do c.g()?; }";
    gets_until_mended(chart, &["error dead_rule: after 2s"], ["c.f()", "c.f()?"]);
    let stuck = "assert recoverable active!(B); catch _ do c.log();
        state A { after 1s => B do c.f()?; } state B { on Go => A; }";
    let expected = ["warning spent_timer: after 1s", "error: assert recoverable active!(B)"];
    let text = gets_until_mended(stuck, &expected, ["do c.log()", "=> A"]);
    says(
        &text,
        "it starts in `A`
  1. `after 1s => B` in `A`, up to an error, at 1s
  2. code of `A` fails, and `catch _` in `M` takes the error, at 1s
  it is now in `A`",
    );
    says(&text, "is taken to be able to fail");
}

#[test]
fn an_error_in_one_region_cancels_the_rules_of_the_others() {
    let chart = "assert never active!(L1) && active!(R2);
        parallel state P {
            state L { state L1 { on Go => L2; } state L2 { on Back => L1; } }
            state R {
                state R1 { on Go => R2 do c.f()?; catch _ => R2; }
                state R2 { on Back => R1; }
            }
        }";
    gets_until_mended(
        chart,
        &["error: assert never active!(L1) && active!(R2)"],
        ["_ => R2", "_ => R1"],
    );
}

#[test]
fn what_comes_before_a_failure_has_happened_and_what_comes_after_may_not() {
    let chart = "assert never active!(B); internal events { Leave } catch _ do c.log();
        state A { on Go => B; on Rest do c.rest(); }
        state B { entry { c.f()?; raise!(Leave); } on Leave => A; on Go => A; }";
    gets(chart, &["error: assert never active!(B)"]);
    // `B` is then never settled, which is an error of its own.
    let before = chart.replace("c.f()?; raise!(Leave);", "raise!(Leave); c.f()?;");
    let expected = ["error dead_rule: on Go", "error: assert never active!(B)"];
    says(&gets(&before, &expected), "which is in no settled configuration");
    for failing in
        ["entry { c.f()?; } entry { raise!(Leave); }", "entry { raise!(Leave(c.f()?)); }"]
    {
        let mut chart = chart.replace("entry { c.f()?; raise!(Leave); }", failing);
        if failing.contains("Leave(") {
            chart = chart.replace("{ Leave }", "{ Leave(u8) }").replace("on Leave", "on Leave(_)");
        }
        says(&gets(&chart, &["error: assert never active!(B)"]), "can happen");
    }
}

#[test]
fn an_error_at_the_start_can_be_caught() {
    let chart = "assert never active!(Fault);
        state A { entry { c.f()?; } catch _ => Fault; on Go => A; } state Fault { on Go => A; }";
    let text = gets(chart, &["error: assert never active!(Fault)"]);
    says(&text, "1. code of `A` fails, and `catch _ => Fault` in `A` takes the error");
}

#[test]
fn a_loop_that_a_catch_can_end_is_not_endless() {
    let chart = "state A { always => B; } state B { always => A do c.f()?; }
        state C { on Go => A do c.g()?; catch _ => C; } initial C;";
    gets_until_mended(chart, &["error endless_loop: always"], ["c.f()?;", "c.f()?; catch _ => C;"]);
    // It goes round only for as long as the code fails.
    gets("state A { entry { c.f()?; } catch _ => A; on Go => A; }", &[]);
}

#[test]
fn what_can_happen_after_an_uncaught_error_is_not_denied() {
    let chart = "state A { always => B do c.f(); on Cancel => B; } state B { on Go => A; }";
    gets(chart, &["error dead_rule: on Cancel"]);
    let text = gets(&chart.replace("c.f()", "c.f()?"), &["warning dead_rule: on Cancel"]);
    says(&text, "once a call has returned an error");
    // An `after` that fails is still due, so nothing outlasts it, except in a sub-machine.
    let chart = "state A { after 1s => A do c.f()?; after 2s => A; }";
    assert!(!gets(chart, &["warning dead_rule: after 2s"]).contains("once a call has returned"));
    gets("state A { every 1s => A do c.f()?; after 2s => A; }", &["warning dead_rule: after 2s"]);
}
