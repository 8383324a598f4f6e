//! `dead_rule`: each way in which a rule can never fire, beside the nearest chart in which it can.

use crate::reports::{each, gets, gets_until_mended, says, source_gets};

#[test]
fn behind_an_unguarded_rule() {
    let text = gets_until_mended(
        "state A { on Go => A; on Go if c.fast() do c.run(); }",
        &["error dead_rule: on Go if c.fast()"],
        ["on Go =>", "on Go if c.slow() =>"],
    );
    says(&text, "`on Go` comes before it, and is always picked first");
}

#[test]
fn behind_a_wildcard() {
    let chart = "state A { on _ => A; on Go do c.run(); }";
    gets_until_mended(chart, &["error dead_rule: on Go"], ["on _", "on Stop"]);
}

#[test]
fn behind_a_pattern_that_takes_every_payload() {
    for all in ["Hit(_)", "Hit(..)", "Hit(n)", "Hit { n, .. }", "e @ Hit((a, _))", "Go | Hit(_)"] {
        let chart = format!("state A {{ on {all} => A; on Hit(3) => A; }}");
        gets(&chart, &["error dead_rule: on Hit(3)"]);
    }
    for some in ["Hit(0)", "Hit(MAX)", "Hit(..3)", "Hit(Some(n))", "Hit([a, b])", "Hit(m::low)"] {
        gets(&format!("state A {{ on {some} => A; on Hit(3) => A; }}"), &[]);
    }
}

#[test]
fn behind_patterns_that_cover_its_values() {
    let covered = [
        ("Hit(0..=10)", "Hit(10)"),
        ("Hit(n @ ..5)", "Hit(-7..0 | 0x4)"),
        ("Hit(0..5) | Hit(5..)", "Hit(3..8)"),
        ("Hit(b'0'..=b'9')", "Hit(53)"),
        ("Hit('a'..='z', _)", "Hit('q', true)"),
        ("Hit(A | B, ..)", "Hit(B, 1)"),
        ("Hit(true) | Hit(false)", "Hit(_)"),
        ("Hit { n: 1.., .. }", "Hit { by, n: k @ (2 | 3) }"),
        ("1..=9", "4"),
    ];
    for (first, second) in covered {
        let chart = format!("state A {{ on {first} => A; on {second} => A; }}");
        gets(&chart, &[&format!("error dead_rule: on {second}")]);
    }
    let open = [
        ("Hit(0..10)", "Hit(10)"),
        ("Hit(0..5) | Hit(6..)", "Hit(3..8)"),
        ("Hit(1, _)", "Hit(_, 1)"),
        ("Hit(1, ..)", "Hit(.., 1)"),
        ("Hit(.., 1)", "Hit(_, 1, _)"),
        ("Hit((1, _))", "Hit((_, 1))"),
        ("Hit(0.0..=1.0)", "Hit(1.0..2.0)"),
        ("Hit(0..=MAX)", "Hit(3)"),
        ("Hit(()) | Miss(1)", "Miss(2)"),
        ("Hit { a: 1, .. }", "Hit { b: 1, .. }"),
        ("Hit(true)", "Hit(false)"),
        ("Miss", "Hit(())"),
    ];
    for (first, second) in open {
        gets(&format!("state A {{ on {first} => A; on {second} => A; }}"), &[]);
    }
}

#[test]
fn a_table_of_many_values_is_checked_in_full() {
    for count in [30, 256] {
        let rules = each(count, |it| format!("on Byte({}) => A;", it * 2));
        gets(&format!("state A {{ {rules} on Byte(4) => A; }}"), &["error dead_rule: on Byte(4)"]);
    }
}

#[test]
fn a_pattern_is_dead_only_when_all_its_alternatives_are() {
    let text = gets_until_mended(
        "state A { on Go => A; on Stop => A; on Go | Stop => A; }",
        &["error dead_rule: on Go | Stop"],
        ["on Stop =>", "on Wait =>"],
    );
    says(&text, "the rules before it in `A` cover every case between them");
}

#[test]
fn a_wildcard_after_every_declared_event() {
    let chart = |events| format!("machine M {{ {events} state A {{ on Go => A; on _ => A; }} }}");
    source_gets(&chart("events { Go }"), &["error dead_rule: on _"]);
    source_gets(&chart("events { Go, Stop }"), &[]);
    source_gets(&chart("events: Event;"), &[]);
}

#[test]
fn behind_guards_that_cover_every_case() {
    gets_until_mended(
        "guard hot = c.hot(); state A { on Go if hot => A; on Go if !c.hot() => A; on Go => A; }",
        &["error dead_rule: on Go"],
        ["!c.hot()", "!c.warm()"],
    );
}

#[test]
fn overridden_in_every_child() {
    let text = gets_until_mended(
        "state P { on Go do c.run(); state A { on Go => B; } state B { on Go => A; } }",
        &["error dead_rule: on Go"],
        ["on Go => A", "on Go if c.ready() => A"],
    );
    says(&text, "inner rules win");
}

#[test]
fn overridden_in_one_region() {
    gets_until_mended(
        "parallel state P { on Go => P; state L { on Go do c.run(); } state R { on Stop => P; } }",
        &["error dead_rule: on Go"],
        ["on Go do", "on Wait do"],
    );
}

#[test]
fn a_parents_when_beats_its_childs() {
    let text = gets_until_mended(
        "state P { when c.hurt() => Q; state A { when c.hurt() && c.near() => Q; } }
         state Q { on Go => P; }",
        &["error dead_rule: when c.hurt() && c.near()"],
        ["&&", "||"],
    );
    says(&text, "`when c.hurt()` in `P` comes first");
}

#[test]
fn losing_every_conflict_to_an_earlier_region() {
    let text = gets_until_mended(
        "parallel state P { state L { on Go => Q; } state R { on Go => Q; } }
         state Q { on Back => P; }",
        &["error dead_rule: on Go"],
        ["L { on Go", "L { on Go if c.ready()"],
    );
    says(&text, "`on Go` in `L` comes first");
}

#[test]
fn a_timer_that_an_earlier_one_beats() {
    let text = gets_until_mended(
        "state A { after 1s => A; every 1500ms do c.beep(); }",
        &["error dead_rule: every 1500ms"],
        ["1500ms", "999ms"],
    );
    says(&text, "`after 1s` in `A` always leaves `A` before it is due");
}

#[test]
fn a_tie_goes_to_the_outer_timer() {
    gets_until_mended(
        "state P { after 2s => P; state A { after 2000ms do c.beep(); } }",
        &["error dead_rule: after 2000ms"],
        ["2000ms", "1999ms"],
    );
}

#[test]
fn timers_add_up_along_a_chain_of_states() {
    let text = gets_until_mended(
        "state P { after 3s => P; state A { after 2s => B; } state B { after 2s do c.beep(); } }",
        &["error dead_rule: after 2s"],
        ["3s", "5s"],
    );
    says(&text, "`after 3s` in `P` comes first");
}

#[test]
fn a_computed_timer_may_be_due_at_any_time() {
    gets("state A { after c.patience() => A; after 1h => A; }", &[]);
    gets("state A { after 1ns => A; after c.patience() => A; }", &[]);
}

#[test]
fn done_with_no_final_state() {
    let text = gets_until_mended(
        "on Stop => P; state P { done => P; state A { on Go => B; } state B; }",
        &["error dead_rule: done"],
        ["state B", "final state B"],
    );
    says(&text, "`P` has no final state directly inside it");
}

#[test]
fn done_with_a_region_that_never_finishes() {
    let text = gets_until_mended(
        "on Stop => P;
         parallel state P {
            done => P;
            state L { state L0 { on Go => L1; } final state L1; }
            state R { state R0 { on Go => R1; } state R1; }
        }",
        &["error dead_rule: done"],
        ["state R1", "final state R1"],
    );
    says(&text, "`R` has no final state directly inside it");
}

#[test]
fn done_on_the_machine() {
    let chart = "done do c.cheer(); state A { on Go => B; } final state B;";
    says(&gets(chart, &["error dead_rule: done"]), "a top-level final state ends the machine");
}

#[test]
fn a_when_that_always_holds() {
    let text = gets_until_mended(
        "state A { on Go => A; when c.lost() => A; }",
        &["error dead_rule: when c.lost()"],
        ["c.lost() =>", "c.lost() => reenter"],
    );
    says(&text, "write `=> reenter …`");
}

#[test]
fn an_active_that_cannot_hold() {
    let text = gets_until_mended(
        "state A { on Go => B; on Stop if active!(B) => A; } state B { on Go => A; }",
        &["error dead_rule: on Stop if active!(B)"],
        ["active!(B)", "active!(B) || c.forced()"],
    );
    says(&text, "`B` is never active then");
}

#[test]
fn a_state_that_an_always_leaves_at_once_hears_no_event() {
    let text = gets_until_mended(
        "state A { on Go => B; } state B { always => A; on Stop => A; }",
        &["error dead_rule: on Stop"],
        ["always", "always if c.ready()"],
    );
    says(&text, "`always` in `B` comes first");
}

#[test]
fn a_state_that_its_own_raise_leaves_hears_no_other_event() {
    gets_until_mended(
        "state A { on Go => B; } state B { entry { raise!(Back); } on Back => A; on Stop => A; }",
        &["error dead_rule: on Stop"],
        ["raise!(Back);", "if c.ready() { raise!(Back); }"],
    );
}

#[test]
fn raised_events_come_in_order() {
    gets_until_mended(
        "state A { on Go => B do { raise!(First); raise!(Second); } }
         state B { on First => A; on Second => A; }",
        &["error dead_rule: on Second"],
        ["raise!(First);", "if c.skips() { return; } raise!(First);"],
    );
}

#[test]
fn the_same_text_is_another_condition_where_its_names_differ() {
    gets_until_mended(
        "state P { let n: u8 = 0; when *n > 1 => Q; state A { /**/ when *n > 1 => Q; } }
         state Q { on Go => P; }",
        &["error dead_rule: when *n > 1"],
        ["/**/", "let n: u8 = 0;"],
    );
    gets(
        "state P { when elapsed!() > LONG => Q; state A { when elapsed!() > LONG => Q; } }
         state Q { on Go => P; }",
        &[],
    );
    gets("state A { on Hit(a, _) if a > 1 => A; on Hit(_, a) if a > 1 => A; }", &[]);
}
