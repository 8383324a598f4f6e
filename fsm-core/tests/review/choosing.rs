//! What the checks know of guarded `random` arms, and of `choose`.

use crate::reports::{gets, gets_until_mended, says};

const OTHERS: &str = "state B { on Go => A; } state C { on Go => A; }";

#[test]
fn a_rule_without_an_arm_to_take_leaves_its_event_to_the_next() {
    let chart = |choice| format!("state A {{ on Go => {choice}; on Go => A; }} {OTHERS}");
    gets(&chart("random { 1 if c.near => B, 1 if c.far => C }"), &[]);
    gets(&chart("choose { c.hunger => B, c.fear => C }"), &[]);
    gets(&chart("choose { c.hunger => B, 1.0 if c.far => C }"), &[]);
    for certain in [
        "random { 1 if c.near => B, 1 => C }",
        "random { 1 if c.near => B, 1 if !c.near => C }",
        "choose { c.hunger => B, -1.0 => C }",
    ] {
        gets(&chart(certain), &["error dead_rule: on Go"]);
    }
}

#[test]
fn an_after_without_an_arm_to_take_is_spent() {
    let chart = |choice| {
        format!("assert recoverable active!(B); state A {{ after 1s => {choice}; }} {OTHERS}")
    };
    let expected = ["warning spent_timer: after 1s", "error: assert recoverable active!(B)"];
    let text = gets_until_mended(
        &chart("choose { c.hunger => B, c.fear => C }"),
        &expected,
        ["c.fear", "0.0"],
    );
    says(
        &text,
        "`after 1s` in `A` is due, and no arm can win (a score that is no literal may be NaN)",
    );
    let text = gets_until_mended(
        &chart("random { 1 if c.near => B, 1 if c.far => C }"),
        &expected,
        ["c.far", "!c.near"],
    );
    says(&text, "is due, and every arm's guard is false");

    let later = format!(
        "state A {{ after 1s => random {{ 1 => B, 1 if c.far => C }}; after 2s => A; }} {OTHERS}"
    );
    gets_until_mended(&later, &["error dead_rule: after 2s"], ["1 => B", "1 if c.near => B"]);
}

#[test]
fn an_arm_that_is_never_taken_is_reported() {
    let chart = |choice| format!("state A {{ on Skip => C; on Go if c.ok => {choice}; }} {OTHERS}");
    for guard in ["!c.ok", "active!(B)"] {
        let random = chart(format!("random {{ 1 => B, 2 if {guard} => C }}"));
        let text =
            gets_until_mended(&random, &[&format!("warning dead_rule: {guard}")], [guard, "c.far"]);
        says(&text, "`on Go if c.ok` in `A` never takes its arm 2 to `C`");
    }
    for score in ["1.5", "2.0"] {
        let choose = chart(format!("choose {{ 2.00 => B, {score} => C }}"));
        let text = gets_until_mended(
            &choose,
            &[&format!("warning dead_rule: {score}")],
            ["2.00", "2.00 if c.far"],
        );
        says(&text, "another arm's score wins");
    }
    // As an `f32` the two are equal, and as an `f64` they are not.
    gets(&chart("choose { 1.0 => B, 1.00000001 => C }".to_owned()), &[]);

    let only_way =
        chart("random { 1 => B, 2 if !c.ok => C }".to_owned()).replace("on Skip => C;", "");
    let text = gets(&only_way, &["error unreachable_state: C", "warning dead_rule: !c.ok"]);
    says(&text, "has an arm that leads to it, but never takes that arm");
}

#[test]
fn a_rule_whose_arms_are_all_impossible_is_dead() {
    let chart = "state A { on Go => random { 1 if active!(B) => B }; on Skip => B; } state B { on Go => A; }";
    let text = gets_until_mended(chart, &["error dead_rule: on Go"], ["active!(B)", "c.ok"]);
    says(&text, "no arm's guard can be true while `A` is active: `B` is never active then");
}

#[test]
fn an_arms_guard_counts_in_a_proof() {
    let chart = "assert never active!(Open) && active!(Moving);
        parallel state P {
            state Door { state Shut { on Press => random { 1 if active!(Still) => Open, 1 => Shut }; } state Open { on Close => Shut; } }
            state Motor { state Still { on Go if active!(Shut) => Moving; } state Moving { on Stop => Still; } }
        }";
    gets(chart, &[]);
    gets(
        &chart.replace("if active!(Still)", "if c.still"),
        &["error: assert never active!(Open) && active!(Moving)"],
    );
}

#[test]
fn an_arms_guard_tells_the_bindings_of_rules_apart() {
    let chart = |second| {
        format!(
            "state A {{ on Hit(n, _) => random {{ 1 if n > 0 => B }}; on {second} => random {{ 1 if n > 0 => C }}; on Skip => C; }} {OTHERS}"
        )
    };
    gets(&chart("Hit(_, n)"), &[]);
    gets(&chart("Hit(n, _)"), &["error dead_rule: on Hit(n, _)"]);
}

#[test]
fn a_choose_holds_by_its_winner() {
    for trigger in ["when c.awake", "always"] {
        let chart = format!(
            "{trigger} => choose {{ c.hunger => Eat, 0.0 => Idle }}; state Idle; state Eat;"
        );
        gets(&chart, &[]);
    }
    // The winner holds, so the rule after it is never asked.
    let chart = "always => choose { 1 => P, c.fear if active!(B) => A }; always if c.ok => B;
        state P { state A { on Go => B; } state B; }";
    gets_until_mended(chart, &["error dead_rule: always if c.ok"], ["1 => P", "1 if c.calm => P"]);
    let chart =
        "state P { on Go => P; state A { when c.ok => choose { 1 if c.a => P, 2 if c.b => A }; } }";
    says(&gets(chart, &["error dead_rule: when c.ok"]), "it holds and does nothing");
}

#[test]
fn a_loop_is_endless_only_if_an_arm_is_certain() {
    let chart = "state A { always => random { 1 if false => C, 1 => B }; } state B { always => A; } state C { on Go => A; } initial C;";
    let text = gets(chart, &["error endless_loop: always"]);
    says(&text, "`always => B` in `A` and `always => A` in `B`");
    gets(&chart.replace("1 if false => C, 1 => B", "1 if c.more => B"), &[]);
    gets(&chart.replace("random { 1 if false => C, 1 => B }", "choose { c.score => B }"), &[]);
    gets(
        &chart.replace("random { 1 if false => C, 1 => B }", "choose { 1 => B }"),
        &["error endless_loop: always"],
    );
}

#[test]
fn a_guard_that_only_an_arm_names_is_used() {
    let chart = "guard near = c.distance < 5; state A { on Go => random { 1 if c.ok => A }; }";
    gets_until_mended(chart, &["warning unused_guard: near"], ["c.ok", "near"]);
}
