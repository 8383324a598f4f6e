//! The order in which the checks follow an action's statements.

use crate::reports::{each, gets, machine, on};

/// The values from 0 to 9 that `n` can have once the action has run. It starts at 0.
fn values_after(action: &str) -> Vec<u8> {
    let is_possible = |value: &u8| {
        let chart = format!(
            "error: E; var n: u8 = 0; var yes: bool = true; assert never active!(B) && *n == {value};
             state A {{ on Go => B do {{ {action} }} }} state B {{ on Go => B; }}"
        );
        let reports = on(&format!("#[allow(fsm::all)] {}", machine(&chart)));
        assert!(reports.iter().all(|it| it.message.contains("can happen")), "{reports:#?}");
        !reports.is_empty()
    };
    (0..10).filter(is_possible).collect()
}

const ANY: &[u8] = &[0, 1, 2, 3, 4, 5, 6, 7, 8, 9];

#[track_caller]
fn check(cases: &[(&str, &[u8])]) {
    for (action, expected) in cases {
        let action = action.replace("UP", "set!(n, *n + 1)");
        assert_eq!(values_after(&action), *expected, "{action}");
    }
}

#[test]
fn a_statement_happens_once_and_sees_those_before_it() {
    check(&[
        ("UP; UP; set!(n, *n * 3)", &[6]),
        ("{ UP } { UP; }", &[2]),
        ("set! { n, 1 } UP", &[2]),
        ("let x = c.f(); UP; c.g(x); UP", &[2]),
        ("fn f() {} UP; unsafe { c.f() } UP", &[2]),
        ("c.f()?; UP", &[1]),
    ]);
}

#[test]
fn one_in_a_branch_happens_at_most_once() {
    check(&[
        ("if c.a { UP }", &[0, 1]),
        ("if c.a { UP } else { UP }", &[1]),
        ("if c.a { UP } else if c.b { UP; UP } else { set!(n, 5) }", &[1, 2, 5]),
        ("if let Some(Point { x }) = c.a { UP } UP", &[1, 2]),
        ("if c.a == LIMIT { UP }", &[0, 1]),
        ("match c.a { A => UP, B if c.b => { UP; UP } _ => set!(n, 7) }", &[1, 2, 7]),
        ("let x = if c.a { UP; 1 } else { 2 };", &[0, 1]),
        ("c.x = match c.a { A => { UP; 1 }, _ => 2 };", &[0, 1]),
        ("let Some(x) = c.a else { UP; return Ok(()) }; set!(n, 5)", &[1, 5]),
        ("#[cfg(test)] UP; UP", &[1, 2]),
    ]);
}

#[test]
fn conditions_on_vars_are_followed() {
    check(&[
        ("if *yes { UP } else { set!(n, 5) }", &[1]),
        ("UP; if *n == 1 { set!(yes, false) } if *yes { UP }", &[1]),
        ("if *n > 0 && c.a { UP }", &[0]),
        ("if *n == 0 && let Some(x) = c.a { UP }", &[0, 1]),
        ("if *n == 0 { return Ok(()) } UP", &[0]),
        ("if *n == 1 { return Ok(()) } UP", &[1]),
        ("UP; match *n { 0 => set!(n, 7), 1 | 2 => set!(n, 8), _ => set!(n, 9) }", &[8]),
        ("UP; match *n { ..1 => {} 1..=3 if *yes => set!(n, 8), _ => {} }", &[8]),
        ("match *n { LIMIT => UP, _ => {} }", &[0, 1]),
        ("match *n { #[cfg(test)] 0 => UP, _ => {} }", &[0, 1]),
    ]);
}

#[test]
fn a_return_or_a_macro_may_end_the_action() {
    check(&[
        ("UP; println!(); UP", &[1, 2]),
        ("UP; if c.a { return Ok(()) } UP", &[1, 2]),
        ("UP; if matches!(c.a, A) { c.f() } UP", &[1, 2]),
        ("for x in c.a { if x { return Ok(()) } } UP", &[0, 1]),
        ("c.f(|| { return 1 }); UP", &[0, 1]),
    ]);
}

#[test]
fn one_in_a_loop_or_a_closure_happens_any_number_of_times() {
    check(&[
        ("for _ in 0..2 { UP }", ANY),
        ("for _ in c.a { set!(n, 4) }", &[0, 4]),
        ("while *n < 3 { UP }", &[0, 1, 2, 3]),
        ("loop { set!(n, 1); if c.a { break } set!(n, 2) }", &[0, 1, 2]),
        ("c.a.for_each(|_| UP)", ANY),
        ("c.a.for_each(|_| { if *n < 2 { UP } })", &[0, 1, 2]),
        ("'a: { if c.a { break 'a } set!(n, 3) }", &[0, 3]),
        ("c.a && { set!(n, 3); true };", &[0, 3]),
        ("if { set!(n, 3); c.a } {}", &[0, 3]),
        ("twice!(set!(n, 1))", ANY),
        ("macro_rules! up { () => { UP } } set!(n, 0); up!()", ANY),
    ]);
}

#[test]
fn a_raise_in_a_branch_comes_at_most_once() {
    let chart = "internal events { Up } var n: u8 = 0; assert never *n > 1;
        state A { on Go => B do { if c.a { raise!(Up) } } } state B { on Up if *n < 9 do set!(n, *n + 1); on Go => B; }";
    gets(chart, &[]);
    gets(&chart.replace("if c.a", "while c.a"), &["error: assert never *n > 1"]);
}

#[test]
fn a_failure_comes_between_the_statements_around_it() {
    let chart = |assertion: &str| {
        format!(
            "error: E; var n: u8 = 0; assert {assertion}; catch _ => Fault;
             state A {{ on Go => A do {{ set!(n, 1); c.f()?; set!(n, 2) }} }} state Fault {{ on Go => A; }}"
        )
    };
    gets(&chart("never active!(Fault) && *n != 1"), &[]);
    gets(
        &chart("never active!(Fault) && *n == 1"),
        &["error: assert never active!(Fault) && *n == 1"],
    );
}

#[test]
fn an_action_with_too_many_ways_is_summed_up() {
    let action = each(60, |at| format!("if c.f({at}) {{ set!(n, {}) }} println!();", at % 3));
    let chart =
        format!("var n: u8 = 0; assert never *n == 7; state A {{ on Go => A do {{ {action} }} }}");
    crate::reports::says(&gets(&chart, &["error: assert never *n == 7"]), "too many ways");
}

#[test]
fn what_only_the_order_of_statements_shows_is_no_error_in_a_chart_of_the_first_release() {
    let chart = "state A { on Go => B do { if c.a { raise!(Up) } } } state B { on Go => A; on Up => C; } state C { on Go => A; }";
    gets(chart, &[]);
    let chart = "assert reachable active!(A) && active!(Two);
        parallel state P {
            state L { state A { on Go => B do { if c.a { raise!(Up) } } } state B { always => A; } }
            state R { state Zero { on Up if active!(A) => Two; } state Two { on Up => Zero; } }
        }";
    gets(chart, &[]);
    let sharper = "assert reachable active!(B);
        state A { on Go => B do { if c.a { raise!(Back) } else { raise!(Back) } } } state B { on Back => A; }";
    gets(sharper, &["warning: assert reachable active!(B)"]);
    gets(&format!("var n: u8 = 0; {sharper}"), &["error: assert reachable active!(B)"]);
}
