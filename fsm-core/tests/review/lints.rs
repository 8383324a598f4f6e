//! The lints about states, loops and unused names: each on a slip, and silent on its mend.

use crate::reports::{gets, gets_until_mended, says, source_gets};

#[test]
fn a_state_that_no_rule_names_is_unreachable() {
    let text = gets_until_mended(
        "state A { on Go => A; } state B { on Go => A; }",
        &["error unreachable_state: B"],
        ["A { on Go => A", "A { on Go => B"],
    );
    says(&text, "no rule leads to it, and `M` starts in `A`");
}

#[test]
fn states_that_only_lead_to_each_other_are_unreachable() {
    let text = gets_until_mended(
        "state A { on Go => A; } state B { on Go => C; } state C { on Go => B; }",
        &["error unreachable_state: B", "error unreachable_state: C"],
        ["=> A", "=> C"],
    );
    says(&text, "it is only entered from `C`, which is never entered either");
}

#[test]
fn a_state_behind_a_dead_rule_is_unreachable() {
    let text = gets_until_mended(
        "state A { after 1s => A; after 2s => B; } final state B;",
        &["error unreachable_state: B", "error dead_rule: after 2s"],
        ["1s =>", "1s if c.busy() =>"],
    );
    says(&text, "`after 2s` in `A` leads to it, but never fires");
}

#[test]
fn a_first_child_that_every_way_in_skips_is_unreachable() {
    let text = gets_until_mended(
        "state A { on Go => Second; } state B { on Go => A; state First; state Second; }",
        &["error unreachable_state: First"],
        ["on Go => Second;", "on Go => Second; on Back => B;"],
    );
    says(&text, "`B` would start in it, but every way into `B` names another state");
}

#[test]
fn initial_takes_the_first_childs_place() {
    let chart = "initial B; state A { on Go => B; } state B { on Go => B; }";
    let text = gets_until_mended(chart, &["error unreachable_state: A"], ["initial B;", ""]);
    says(&text, "`M` starts in `B`");
}

#[test]
fn a_history_enters_only_its_default_and_what_it_has_seen() {
    gets_until_mended(
        "state Out { on Go => H; }
         state In { history H => Second; on Go => Out; state First; state Second; }",
        &["error unreachable_state: First"],
        ["state Second;", "state Second { on Back => First; }"],
    );
}

#[test]
fn a_shallow_history_starts_the_restored_child_afresh_and_a_deep_one_does_not() {
    gets_until_mended(
        "state Out { on Go => H; }
         state In { deep history H => Second; on Go => Out; state Mid { state First; state Second; } }",
        &["error unreachable_state: First"],
        ["deep history", "history"],
    );
}

#[test]
fn regions_in_lockstep_never_reach_what_needs_them_apart() {
    gets_until_mended(
        "parallel state P {
            state L { state L0 { on Go => L1; } state L1 { on Go => L0; when active!(R0) => Odd; } state Odd; }
            state R { state R0 { on Go /**/ => R1; } state R1 { on Go => R0; } }
        }",
        &["error unreachable_state: Odd", "error dead_rule: when active!(R0)"],
        ["/**/", "if c.ready()"],
    );
}

#[test]
fn nothing_inside_an_unreachable_state_is_reported_again() {
    gets(
        "state A { on Go => A; }
         parallel state B {
            guard idle = c.idle();
            state L { on Go => R; on Go => L; state First; state Orphan; }
            state R { always => reenter R; }
         }",
        &["error unreachable_state: B"],
    );
}

#[test]
fn a_cycle_of_always_rules_is_an_endless_loop() {
    let text = gets_until_mended(
        "state A { on Go => B; } state B { always => C; } state C { always => B; }",
        &["error endless_loop: always"],
        ["always => B", "always if c.again() => B"],
    );
    says(&text, "`always => C` in `B` and `always => B` in `C` follow one another");
}

#[test]
fn a_loop_whose_guards_cover_every_case_is_endless() {
    gets_until_mended(
        "state A { always if c.hot() => B; always if !c.hot() => B; } state B { always => A; }",
        &["error endless_loop: always if !c.hot()"],
        ["!c.hot()", "!c.cold()"],
    );
}

#[test]
fn a_cycle_of_zero_timers_is_an_endless_loop() {
    gets_until_mended(
        "state A { after 0s => B; } state B { after 0ms => A; }",
        &["error endless_loop: after 0s"],
        ["0ms", "1ms"],
    );
}

#[test]
fn an_always_that_changes_nothing_is_an_endless_loop() {
    let text = gets_until_mended(
        "state A { on Go => A; always do c.work(); }",
        &["error endless_loop: always"],
        ["always", "always if c.has_work()"],
    );
    says(&text, "is enabled again as soon as it has fired");
}

#[test]
fn an_always_that_holds_is_no_loop_until_it_reenters() {
    gets_until_mended(
        "state P { on Go => A; always => reenter B; state A; state B; }",
        &["error endless_loop: always"],
        ["reenter ", ""],
    );
}

#[test]
fn regions_that_chase_each_other_are_an_endless_loop() {
    gets_until_mended(
        "on Go => P;
         parallel state P {
            state L { state L0 { always if active!(R0) => L1; } state L1 { always if active!(R1) => L0; } }
            state R { state R0 { always if active!(L1) => R1; } state R1 { always if active!(L0) => R0; } }
        }",
        &["error endless_loop: always if active!(R0)"],
        ["active!(L0)", "active!(L0) && c.again()"],
    );
}

#[test]
fn a_leaf_with_no_way_out_is_a_dead_end() {
    let chart = "state A { on Go => B; } state B { entry { c.stop() } }";
    let text = gets_until_mended(chart, &["warning dead_end: B"], ["state B", "final state B"]);
    says(&text, "write `final state B` if it is an ending");
}

#[test]
fn a_rule_with_no_target_is_no_way_out() {
    gets_until_mended(
        "state A { on Go => B; } state B { on Go do c.beep(); }",
        &["warning dead_end: B"],
        ["do c.beep()", "=> B"],
    );
}

#[test]
fn an_ancestors_rule_is_a_way_out_unless_it_is_overridden_or_holds() {
    gets_until_mended(
        "on Go => B; state A; state B { on Go do c.beep(); }",
        &["warning dead_end: B"],
        ["on Go do", "on Back do"],
    );
    gets_until_mended(
        "state P { when c.hurt() => B; state A; state B; }",
        &["warning dead_end: B"],
        ["=> B;", "=> B; when c.well() => A;"],
    );
}

#[test]
fn another_regions_rule_is_a_way_out() {
    gets_until_mended(
        "parallel state P { state Still; state R { state R0 { on Go do c.beep(); } } }",
        &["warning dead_end: Still", "warning dead_end: R0"],
        ["do c.beep()", "=> R0"],
    );
}

#[test]
fn regions_that_have_all_stopped_are_a_dead_end() {
    gets_until_mended(
        "parallel state P {
            state L { state L0 { on Go => L1; } state L1; }
            state R { state R0 { on Go => R1; } state R1; }
        }",
        &["warning dead_end: L1", "warning dead_end: R1"],
        ["state R1;", "state R1 { on Go => R0; }"],
    );
}

#[test]
fn a_rule_between_regions_restarts_the_parallel_state() {
    let text = gets_until_mended(
        "parallel state P { state L { on Go => R1; } state R { state R0; state R1; } }",
        &["warning restarts_parallel: on Go"],
        ["=> R1", "=> reenter R1"],
    );
    says(&text, "this rule restarts every region of `P`");
}

#[test]
fn a_rule_from_a_parallel_state_into_itself_restarts_it() {
    gets_until_mended(
        "parallel state P { state L; on Go => R1; state R { state R0; state R1; } }",
        &["warning restarts_parallel: on Go"],
        ["on Go => R1; state R {", "state R { on Go => R1;"],
    );
}

#[test]
fn the_outermost_restarted_state_is_named() {
    let text = gets(
        "parallel state P {
            parallel state Q { state L { on Go => R1; } state R { state R0; state R1; } }
            state Other;
        }",
        &["warning restarts_parallel: on Go"],
    );
    says(&text, "this rule restarts every region of `P`");
}

#[test]
fn a_history_that_can_lead_back_restarts_the_parallel_state() {
    let parallel = "parallel state P { state L { on Go => H; } state R; }";
    let (idle, leave) = ("state Idle { on Wake => P; }", "on Reset => Outer;");
    let nested = format!("state Mid {{ {idle} {parallel} }}");
    for (inside, restarts) in [
        (format!("history H; {parallel}"), true),
        (format!("history H => P; {idle} {parallel}"), true),
        (format!("history H; {idle} {parallel}"), false),
        (format!("history H; {leave} {idle} {parallel}"), true),
        (format!("history H; {leave} {nested}"), false),
        (format!("deep history H; {leave} {nested}"), true),
    ] {
        let expected: &[_] = if restarts { &["warning restarts_parallel: on Go"] } else { &[] };
        let chart = format!("#[deny(fsm::all)] state Outer {{ {inside} }}");
        says(
            &gets(&chart, expected),
            if restarts { "can restart every region of `P`" } else { "" },
        );
        gets(&chart.replace("Go => H", "Go => reenter H"), &[]);
    }
}

#[test]
fn a_declared_event_must_be_heard_or_raised() {
    let chart =
        |rule| format!("machine M {{ events {{ Go, Stop }} state A {{ on Go => A; {rule} }} }}");
    source_gets(&chart(""), &["warning unused_event: Stop"]);
    for rule in ["on Stop => A;", "on _ => A;", "exit { raise!(Stop) }"] {
        source_gets(&chart(rule), &[]);
    }
}

#[test]
fn a_guard_that_only_an_unused_guard_uses_is_unused_too() {
    gets_until_mended(
        "guard near = c.near(); guard far = !near; state A { on Go => A; }",
        &["warning unused_guard: near", "warning unused_guard: far"],
        ["on Go", "on Go if far"],
    );
}

#[test]
fn an_assertion_uses_a_guard() {
    gets("guard here = active!(A); assert reachable here; state A { on Go => A; }", &[]);
}
