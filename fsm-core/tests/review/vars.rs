//! What the checks make of `var`s.

use crate::reports::{gets, gets_until_mended, says};

const RETRY: &str = "var tries: u8 = 0; assert never *tries > 3;
    state Idle { on Go if *tries < 3 => Busy do set!(tries, *tries + 1); on Reset do set!(tries, 0); }
    state Busy { after 1s => Idle; }";

/// Whether the expression is true, where `a` is 7, `b` is -2 and `on` is true.
fn evaluates_to(expression: &str) -> Option<bool> {
    let chart = |guard: &str| {
        format!(
            "var a: u8 = 7; var b: i8 = -2; var on: bool = true; var big: u128 = 1;
             #[allow(fsm::var_overflow)] state A {{ on Go if {guard} => A; on Stay => A; }}"
        )
    };
    let is_dead =
        |guard: &str| !crate::reports::on(&crate::reports::machine(&chart(guard))).is_empty();
    match [is_dead(&format!("!({expression})")), is_dead(expression)] {
        [false, false] => None,
        [is_true, is_false] => Some(is_true).filter(|_| is_true != is_false),
    }
}

#[test]
fn a_count_is_proved_and_its_twin_fails_with_each_value() {
    gets(RETRY, &[]);
    let text = gets(&RETRY.replace("< 3", "<= 3"), &["error: assert never *tries > 3"]);
    says(&text, "it starts in `Idle`; `tries` is 0\n");
    says(&text, "7. `on Go if *tries <= 3 => Busy` in `Idle`, at 3s; `tries` is 4\n");
    assert!(!text.contains("assumes"), "{text}");
}

#[test]
fn expressions_have_the_values_that_rust_gives_them() {
    let known = [
        ("*a + 1 == 8", true),
        ("a + 1 == 8", true),
        ("*a - 2 - 1 == 4", true),
        ("*a - (2 - 1) == 6", true),
        ("1 + *a * 2 == 15", true),
        ("*a / 2 * 2 == 7", false),
        ("*a % 4 != 3", false),
        ("*b * 3 / 4 == -1", true),
        ("(*b - 5) % 4 == -3", true),
        ("-*b >= 2", true),
        ("*b < -128", false),
        ("*a == 0x07 && *a <= 7u8 && *a < b'0'", true),
        ("*on == (*a > 7)", false),
        ("!*on == false", true),
        ("*on == active!(A)", true),
        ("*on == (c.x || *a == 7)", true),
        ("*big * 18446744073709551616 > 1", true),
    ];
    for (expression, value) in known {
        assert_eq!(evaluates_to(expression), Some(value), "{expression}");
    }
    let unknown = [
        "*a < LIMIT",
        "*a as u16 == 7",
        "*a & 1 == 1",
        "!*a == 248",
        "a.pow(1) == 7",
        "*a + 250 > 0",
        "*a / 0 == 0",
        "*b * 100 < 0",
        "*a == c.a",
        "*on == (c.x && *a == 7)",
        "*big * 170141183460469231731687303715884105727 * 2 > 0",
    ];
    for expression in unknown {
        assert_eq!(evaluates_to(expression), None, "{expression}");
    }
}

#[test]
fn a_value_from_outside_is_unknown_until_it_is_set_again() {
    let chart = "var n: u8 = 0; assert never *n > 3 && active!(B);
        state A { on Read(x) do set!(n, x); on Go => B do set!(n, 1); } state B { on Go => A; }";
    let expected = ["error: assert never *n > 3 && active!(B)"];
    let text = gets_until_mended(
        &chart.replace("set!(n, 1)", "c.go()"),
        &expected,
        ["c.go()", "set!(n, 1)"],
    );
    says(&text, "`n` is unknown");
    says(&text, "the checks can't evaluate `x` in the action of `on Read(x)` in `A`");
}

#[test]
fn an_unknown_bool_keeps_one_value() {
    let chart = "var armed: bool = c.armed; assert never active!(Fired) && !*armed;
        state Idle { on Go if *armed => Aiming; } state Aiming { on Go => Fired; } state Fired { on Go => Idle; }";
    gets(chart, &[]);
    gets(&chart.replace(" if *armed", ""), &["error: assert never active!(Fired) && !*armed"]);
}

#[test]
fn a_var_of_a_state_starts_anew_from_the_ones_being_made() {
    let chart = "state Outer {
            var base: u8 = 1;
            on Bump if *base < 5 do set!(base, *base + 1);
            on Again => reenter Outer;
            state Inner { var twice: u8 = *base * 2; assert never *twice != 2; }
        }";
    gets(chart, &[]);
    let text = gets(&chart.replace("reenter Outer", "Inner"), &["error: assert never *twice != 2"]);
    says(&text, "`*twice != 2` can happen in `Inner`");
    says(&text, "`twice` is 4");
}

#[test]
fn a_transition_that_is_cancelled_keeps_the_old_value() {
    let chart = "error: E; catch _ do ();
        state A { var n: u8 = 0; let port: Port = c.open()?; assert reachable *n == 1 && *tried;
            on Go if *n == 0 => A do { set!(n, 1); set!(tried, true) } on Stay => A; }
        var tried: bool = false;";
    gets(chart, &[]);
    gets(
        &chart.replace("open()?", "open()"),
        &["error dead_rule: catch _", "error: assert reachable *n == 1 && *tried"],
    );
}

#[test]
fn regions_see_what_another_sets_and_tick_blocks_count() {
    let chart = "var n: u8 = 0; assert never *n == 3 && active!(Low);
        parallel state P {
            state Counter { tick { if *n < 3 { set!(n, *n + 1) } } on Reset => reenter P do set!(n, 0); }
            state Alarm { state Low { always if *n >= 3 => High; } state High; }
        }";
    gets(chart, &[]);
    let text =
        gets(&chart.replace("always if", "when"), &["error: assert never *n == 3 && active!(Low)"]);
    says(&text, "3. the `tick` blocks run; `n` is 3");
}

#[test]
fn a_var_that_only_time_bounds_is_proved() {
    let chart = "state Open { var beats: u32 = 0; assert never *beats > 9;
        after 10s => Open; every 1s do set!(beats, *beats + 1); }";
    gets(chart, &[]);
    gets(&chart.replace("> 9", "> 8"), &["error: assert never *beats > 8"]);
}

#[test]
fn a_counter_that_nothing_reads_costs_no_proof() {
    let counted = format!(
        "var total: u64 = 0; #[allow(fsm::var_overflow)] on Hit do set!(total, *total + 1); {RETRY}"
    );
    gets(&counted, &[]);
    gets(&format!("on Report if *total > 1_000_000 do c.report(); {counted}"), &[]);
    let text = gets(
        &format!("assert never *total == 1_000_000_000; {counted}"),
        &["error: assert never *total == 1_000_000_000"],
    );
    says(&text, "could not be checked within the budget");
}

#[test]
fn the_lints_follow_vars() {
    let text = gets(
        &format!("on Alarm if *tries == 4 do c.alarm(); {RETRY}"),
        &["error dead_rule: on Alarm if *tries == 4"],
    );
    says(&text, "its guard is false for every value of `tries` that comes up");
    let looping =
        "var n: u8 = 0; state A { always if *n < 3 => reenter A do set!(n, *n * 2); on Go => A; }";
    gets_until_mended(looping, &["error endless_loop: always if *n < 3"], ["* 2", "+ 2"]);
}

#[test]
fn an_overflow_is_found_in_an_action_a_guard_and_a_first_value() {
    let cases = [
        (
            "state A { on Go => A do set!(n, *n + 1); }",
            "*n + 1",
            "overflows `u8`",
            ["Go", "Go if *n < 255"],
        ),
        (
            "state A { on Go if *n - 1 < 9 => A; on Up => A do set!(n, 1); }",
            "*n - 1",
            "overflows",
            ["if", "if *n > 0 &&"],
        ),
        (
            "state A { var m: u8 = 10 / *n; on Go => A; }",
            "10 / *n",
            "divides by zero",
            ["*n", "(*n + 1)"],
        ),
        (
            "state A { on Go => A; every 1s if *n - 1 > 0 do c.f(); }",
            "*n - 1",
            "overflows",
            ["- 1", "+ 1"],
        ),
        (
            "state A { on Go => A do for _ in c.all() { set!(n, *n + 1) }; }",
            "*n + 1",
            "overflows",
            ["set!(n, *n + 1)", "if *n < 9 { set!(n, *n + 1) }"],
        ),
    ];
    for (chart, operation, what, mend) in cases {
        let expected = format!("warning var_overflow: {operation}");
        says(&gets_until_mended(&format!("var n: u8 = 0; {chart}"), &[&expected], mend), what);
    }
    let text = gets(
        "var n: u32 = 0; state A { on Go => A do set!(n, *n + 1); }",
        &["warning var_overflow: *n + 1"],
    );
    says(&text, "can't rule out that `*n + 1` overflows `u32`");
}

#[test]
fn after_an_overflow_the_value_is_unknown() {
    let chart = "var n: u8 = 255; assert never *n == 7; #[allow(fsm::var_overflow)] state A { on Go => A do set!(n, *n + 1); }";
    says(
        &gets(chart, &["error: assert never *n == 7"]),
        "`*n + 1` in the action of `on Go` in `A` overflows `u8`",
    );
    let chart = "var n: u8 = 255; assert never *n + 1 == 7; state A { on Go => A; }";
    says(&gets(chart, &["error: assert never *n + 1 == 7"]), "in the assertion overflows");
}

#[test]
fn an_assertion_in_a_state_is_about_that_state() {
    let chart = |assertion: &str| {
        format!(
            "var n: u8 = 0;
             state A {{ on Go => B do set!(n, 1); on End => C do set!(n, 2); }}
             state B {{ var m: u8 = 0; assert {assertion}; on Up if *m == 0 do set!(m, 1); on Go => A do set!(n, 0); }}
             state C {{ on Go => C; }}"
        )
    };
    for holds in
        ["never *n != 1", "reachable *m == 1", "recoverable *n == 0", "recoverable *m == 0"]
    {
        gets(&chart(holds), &[]);
    }
    for fails in ["never *n == 1", "reachable *n == 0", "recoverable *m == 2"] {
        gets(&chart(fails), &[&format!("error: assert {fails}")]);
    }
    gets(
        &format!("assert recoverable *n == 0; {}", chart("never false")),
        &["error: assert recoverable *n == 0"],
    );
}

#[test]
fn each_misuse_gets_one_error_that_says_how_to_mend_it() {
    let cases = [
        ("var f: f32 = 0.0;", "f32", "use `let`"),
        ("var f: usize = 0;", "usize", "fixed width"),
        ("entry { *n += 1; }", "n", "write `set!(n, *n + …)`"),
        ("entry { *n = 1; }", "n", "write `set!(n, value)`"),
        ("entry { set!(n); }", "n", "needs a value"),
        ("entry { set!(*n, 1); }", "*n, 1", "write `set!(n, value)`"),
        ("entry { set!(n = 1); }", "n = 1", "write `set!(n, value)`"),
        ("on X if { set!(n, 1); true } => A;", "set", "only be used in an action"),
        ("entry { let n = 1; }", "n", "choose another name"),
        ("entry { for n in 0..3 {} }", "n", "choose another name"),
        ("on X(n) => A;", "n", "choose another name"),
        ("on X if let Some(n) = c.n => A;", "n", "choose another name"),
        ("entry { match c.x { Some(n) => {} _ => set!(n, 1) } }", "n", "choose another name"),
        ("entry { if let Some(n) = c.x {} else { set!(n, 1) } }", "n", "choose another name"),
        ("tick(n) {}", "n", "choose another name"),
        ("let n: u8 = 0;", "n", "choose another name"),
        ("on X => B(move n); } state B(m: u8) { on X => A;", "n", "write `*n` to copy it"),
        ("on X => B(1); } state B(var m: u8) { on X => A;", "var", "declare it inside the state"),
        ("assert never *n > c.most;", "*n > c.most", "only speak of states and `var`s"),
        ("assert never *n > MOST;", "*n > MOST", "literals"),
        ("assert *n > 1 for at most LONG;", "LONG", "is a literal"),
        ("assert *n > 1 for at most 5;", "5", "needs a unit"),
        ("assert *n > 1 for 5s;", "5s", "`at most` or `at least`"),
        ("assert never *n > 1 for at most 5s;", "for", "`never` takes no time"),
        ("pause while *n > 1;", "*n > 1", "can only speak of states"),
    ];
    for (item, at, part) in cases {
        let chart = format!("var n: u8 = 0; state A {{ on Go => A; {item} }}");
        says(&gets(&chart, &[&format!("error: {at}")]), part);
    }
}

#[test]
fn a_set_of_something_else_is_the_users_macro() {
    gets("state A { let n: u8 = 0; on Go => A do set!(n, 1); }", &[]);
    gets("var n: u8 = 0; state A { on Go => A do { set!(c.pin, 1); other::set!(n, 1); } }", &[]);
    let chart = "var tries: u8 = 0; let seen: u8 = 0; state A { on Go => A do set!(NAME, 1); }";
    says(&gets(&chart.replace("NAME", "trie"), &["warning: trie"]), "did you mean `tries`?");
    says(&gets(&chart.replace("NAME", "seen"), &["warning: seen"]), "declare it with `var`");
}
