//! What rests on a guess about the user's Rust is neither a denial nor a proof.

use fsm_core::Machine;

use crate::reports::{gets, machine, says};

const UNPROVED: &str = "warning: assert never active!(A) && active!(D)";

/// The assertion holds if the second rule never fires without the first.
fn in_step(first: &str, second: &str) -> String {
    format!(
        "assert never active!(A) && active!(D);
         parallel state P {{
            on Reset => P;
            state L {{ state A {{ {first}; }} state B; }}
            state R {{ state C {{ {second}; }} state D; }}
        }}"
    )
}

fn guarded_alike(guard: &str) -> String {
    in_step(&format!("on Go if {guard} => B"), &format!("on Go if {guard} => D"))
}

fn compile(items: &str) -> Machine {
    fsm_core::compile(machine(items).parse().unwrap()).machines.remove(0)
}

/// The names that rustc is to confirm as bindings, for a chart with no reports.
#[track_caller]
fn provisos(items: &str) -> Vec<String> {
    gets(items, &[]);
    compile(items).provisos.iter().map(|it| it.bindings[0].to_string()).collect()
}

#[test]
fn a_proof_that_needs_a_binding_has_rustc_confirm_it() {
    for pattern in ["Go(k)", "Go((k, _))", "Go(&mut k)", "Go { k }", "Go { n: k }", "Go(k..)"] {
        assert_eq!(provisos(&in_step(&format!("on {pattern} => B"), "on Go(..) => D")), ["k"]);
    }
    assert_eq!(provisos(&in_step("on Go if let k = c.key => B", "on Go => D")), ["k"]);
}

#[test]
fn any_other_proof_needs_no_confirmation() {
    for pattern in ["Go(_)", "Go(k @ _)", "Go(ref k)", "Go(mut k)", "Go { ref mut k }"] {
        assert!(provisos(&in_step(&format!("on {pattern} => B"), "on Go(..) => D")).is_empty());
    }
    assert!(provisos(&in_step("on Go(_) => B", "on Go(k) => D")).is_empty());
}

#[test]
fn a_denial_that_needs_a_binding_has_rustc_confirm_it() {
    let chart = "state A { on Go(k) => A; on Go(_) => A; on Stop => A; on Stop => A; }";
    gets(chart, &["error dead_rule: on Go(_)", "error dead_rule: on Stop"]);
    let reports = compile(chart).diagnostics;
    assert_eq!(reports[0].bindings, ["k"]);
    assert!(reports[1].bindings.is_empty());
}

#[test]
fn a_name_with_no_case_is_not_taken_for_a_binding() {
    gets("state A { on Go(上) => A; on Go(下) => A; }", &[]);
    says(&gets(&in_step("on Go(上) => B", "on Go(_) => D"), &[UNPROVED]), "that `上` is a binding");
}

#[test]
fn a_capitalised_name_may_be_a_binding() {
    let chart = in_step("on Go(N, _) if N > 1 => B", "on Go(N, M) if N > 1 => D");
    says(&gets(&chart, &[UNPROVED]), "that `N` is a constant");
}

#[test]
fn equal_lets_may_differ_by_type() {
    let twice = |value| {
        let rule = format!("on Go if let Ok(n) = {value}");
        format!(
            "state A {{ {rule} => B(n); {rule} => C(n); }} final state B(n: u8); final state C(n: i8);"
        )
    };
    gets(&twice("c.text.parse()"), &[]);
    let hidden = "warning shadowed_guard: let Ok(n) = c.read()";
    let text = gets(&twice("c.read()"), &["warning unreachable_state: C", hidden]);
    says(&text, "this rests on a guess: that `c.read()` has the same type in every rule");
    let hidden = "warning shadowed_guard: let Ok(n) = c.last";
    gets(&twice("c.last"), &["error unreachable_state: C", hidden]);

    for value in ["c.text.parse()", "c.read()"] {
        let guard = format!("let Ok(n) = {value}");
        gets(&guarded_alike(&guard), &[UNPROVED]);
        gets(&format!("guard valid = {guard}; {}", guarded_alike("valid")), &[]);
    }
    gets(&guarded_alike("let Ok(_) = c.read()"), &[]);
    gets(&guarded_alike("let Ok(n) = c.last && n > 1"), &[]);
}

#[test]
fn a_condition_that_reads_the_outside_world_may_change() {
    for guard in ["c.flag.load(Relaxed)", "Instant::now() > c.end", "random::<bool>()", "ready!()"]
    {
        says(&gets(&guarded_alike(guard), &[UNPROVED]), "keeps its value while rules are picked");
        let named = format!("guard inner = {guard}; guard outer = inner;");
        gets(&(named + &guarded_alike("outer")), &[UNPROVED]);
    }
    for guard in ["c.ready()", "c.load > 1", "matches!(c.mode, Fast)"] {
        gets(&guarded_alike(guard), &[]);
    }
}

#[test]
fn a_draw_may_change_what_a_later_region_reads() {
    for (named, guard) in [("", "c.cards < 9"), ("guard low = c.cards < 9;", "low")] {
        let first = format!("on Go if {guard} => random {{ 1 => B, 2 => B }}");
        let chart = in_step(&first, &format!("on Go if {guard} => D"));
        says(&gets(&format!("{named} {chart}"), &[UNPROVED]), "is not changed by the draw");
    }
    let draw = "on Go(n @ _) if n > 1 => random { 1 => B, 2 => B }";
    gets(&in_step(draw, "on Go(n @ _) if n > 1 => D"), &[]);
}

#[test]
fn a_raise_may_be_left_by_its_own_payload() {
    let raising =
        |payload| in_step("on Job(_) => B", &format!("on Go => D do raise!(Job({payload}))"));
    for payload in ["match c.pop() { Some(it) => it, None => return }", "or_return!(c.pop())"] {
        says(&gets(&raising(payload), &[UNPROVED]), "doesn't `return`");
    }
    // An error ends the run that a proof covers.
    for payload in ["c.pop()", "format!(\"{c}\")", "c.read()?"] {
        gets(&format!("error: E; {}", raising(payload)), &[]);
    }
}

#[test]
fn a_return_skips_the_rest_of_its_guard() {
    let behind = |first| in_step("on Stop => B", &format!("on Go if {first} && active!(B) => D"));
    gets(&behind("{ if c.forced { return true } c.ready }"), &[UNPROVED]);
    gets(&behind("{ c.ready }"), &[]);
}

#[test]
fn a_name_of_an_existing_enum_may_stand_for_another_variant() {
    let raising = |name| {
        format!(
            "state A {{ on Go => B do raise!({name}); }} state B {{ on Enter => A; on {name} => A; }}"
        )
    };
    gets(&raising("Return"), &["error dead_rule: on Enter"]);
    let text = gets(&raising("RETURN"), &["warning dead_rule: on Enter"]);
    says(&text, "that `RETURN` doesn't stand for another variant");

    let apart = |name| {
        format!(
            "assert never active!(B) && active!(D);
             parallel state P {{
                on Reset => P;
                state L {{ state A {{ on Enter if active!(C) => B; }} state B; }}
                state R {{ state C {{ on {name} if active!(A) => D; }} state D; }}
            }}"
        )
    };
    gets(&apart("Return"), &[]);
    gets(&apart("RETURN"), &["warning: assert never active!(B) && active!(D)"]);
}

#[test]
fn a_loop_that_rests_on_a_guess_leaves_the_assertions_on() {
    let chart = "assert never active!(A);
         state A { on Go => B; }
         state B { always if c.pin.is_high() => reenter B; always if !c.pin.is_high() => reenter B; }";
    gets(
        chart,
        &["warning endless_loop: always if !c.pin.is_high()", "error: assert never active!(A)"],
    );
}

#[test]
fn a_doubted_finding_is_a_warning_like_any_other() {
    let rules = "state A { on Go if up!() => A; on Go if !up!() => A; on Go => A; }";
    gets(&format!("#[deny(fsm::all)] {rules}"), &["warning dead_rule: on Go"]);
    gets(&format!("#[allow(warnings)] {rules}"), &[]);
}

#[test]
fn equal_comparisons_with_a_clock_hide_each_other_only_by_a_guess() {
    let rule = "on Go if c.now() > 0 => A;";
    let chart = format!("#[deny(fsm::all)] state A {{ {rule} {rule} }}");
    says(&gets(&chart, &["warning shadowed_guard: c.now() > 0"]), "this rests on a guess");
}
