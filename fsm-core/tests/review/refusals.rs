//! Charts that could have no meaning. Each gives one error.

use crate::reports::{gets, says, source_gets};

/// Each row has a machine's items, what is underlined, and a part of the report.
#[track_caller]
fn each_is_refused(charts: &[[&str; 3]]) {
    for [items, underlined, reason] in charts {
        says(&gets(items, &[&format!("error: {underlined}")]), reason);
    }
}

#[test]
fn words_that_are_out_of_place() {
    each_is_refused(&[
        ["use std::mem; state A;", "use", "put imports outside"],
        ["state A { choose { 1 } }", "choose", "it is a rule's target"],
    ]);
}

#[test]
fn timers_that_are_misused() {
    each_is_refused(&[
        ["state A { timer hold = 1s; timeout hodl => A; }", "hodl", "did you mean `hold`?"],
        ["state A { timeout 5s => A; }", "5s", "write `after`"],
        ["state A { timer t: 5s; }", ":", "write `timer t = time;`"],
        ["timeout t => A; state A { timer t = 1s; }", "t", "exists only inside `A`"],
        ["state A { timer t; timeout t => A; on Go do start!(t); }", "t", "without a time"],
        ["state A { timer t = 1s; timeout t do stop!(t, 1s); }", "1s", "only the timer's name"],
        ["state A { timer t = 1s; timeout t if stop!(t) => A; }", "stop", "in an action"],
        ["state A { after? 1s => A; }", "1s", "`Option`"],
    ]);
}

#[test]
fn catch_ignore_and_defer_that_are_misused() {
    each_is_refused(&[
        ["state A { catch _ => A; }", "_", "add `error: Type;`"],
        ["state A { defer Go => A; }", "=>", "write `on` in its place"],
        ["state A { ignore Go do c.x(); }", "do", "write `on` in its place"],
        ["state A { internal events { Up } }", "internal", "belongs to the machine"],
    ]);
    let borrows = "machine M { events<'a> { Line(&'a str) } state A { defer Line(_); } }";
    says(&source_gets(borrows, &["error: Line(_)"]), "let its payload own its data");
}

#[test]
fn what_the_machine_itself_cannot_have() {
    each_is_refused(&[
        ["on Go => reenter A; state A;", "reenter", "the machine is never left"],
        ["history H; state A { on Go => H; }", "H", "the machine is never left"],
        ["", "M", "has no states"],
        ["context d: Other; state A;", "context", "only one `context`"],
        ["state A { time: Ticks; }", "time", "belongs to the machine"],
    ]);
}

#[test]
fn states_of_the_wrong_kind() {
    each_is_refused(&[
        ["parallel state P;", "P", "has no regions"],
        ["parallel state P { initial A; state A; }", "initial", "start together"],
        ["parallel state P { final state A; }", "A", "can't be a region"],
        ["final state A { on Go => A; }", "on", "holds only data, `entry` and `exit`"],
        ["state A { history H; }", "H", "no states inside it to remember"],
        ["state A { when c.x do c.y(); }", "when c.x", "needs a target"],
        ["state A { on Go => B(1); } state B(#[cfg(test)] y: u8);", "cfg(test)", "a parameter"],
    ]);
}

#[test]
fn targets_that_cannot_be() {
    each_is_refused(&[
        ["state A { on Go => A + B; } state B;", "B", "can't be entered together"],
        ["state A { on Go => A + A; }", "A", "named twice"],
        ["state P { history H; on Go => H + A; state A; }", "A", "a history decides everything"],
        ["state P { history H => Q; on Go => Q; state A; } state Q;", "Q", "must lie inside `P`"],
        ["state P { initial H; history H; state A; }", "H", "only if it has a default"],
    ]);
}

#[test]
fn entering_a_state_without_its_arguments() {
    each_is_refused(&[
        ["state A(n: u8);", "A", "add `initial A(n);`"],
        ["state A { on Go => C; } state B(n: u8) { state C; }", "C", "this also enters `B`"],
        [
            "state P { history H; on Go => H; state A { on Up => B(1); } state B(n: u8); }",
            "H",
            "could restore `B`",
        ],
    ]);
}

#[test]
fn moves_that_cannot_be() {
    let chart = |rule| {
        format!("let kept: u8 = 0; state A {{ let n: u8 = 0; {rule} }} state B(a: u8, b: u8);")
    };
    each_is_refused(&[
        [&chart("on Go => B(move kept, 0);"), "kept", "does not leave `M`"],
        [&chart("on Go => B(move n, move n);"), "n", "moved twice"],
        [&chart("on Go(x) => B(move x, 0);"), "x", "moves without `move`"],
    ]);
}

#[test]
fn names_that_clash_or_go_round() {
    each_is_refused(&[
        ["let n: u8 = 0; let n: u8 = 1; state A;", "n", "there is already a field `n`"],
        ["pub let step: u8 = 0; state A;", "step", "every machine already has `step`"],
        ["let a: u8 = *b; let b: u8 = 1; state A;", "b", "`b` does not exist yet"],
        ["guard a = !b; guard b = a; state A;", "a", "is defined in terms of itself"],
        [
            "state A { guard g = c.x; on Go => B; } state B { when g => A; }",
            "g",
            "move it up to `M`",
        ],
    ]);
}

#[test]
fn built_in_macros_out_of_place() {
    each_is_refused(&[
        ["state A { entry { c.show(active!(A)) } }", "active", "only be used in a guard"],
        ["state A { on Go if raise!(Go) => A; }", "raise", "only be used in an action"],
    ]);
}

#[test]
fn a_mistaken_machine_does_not_hide_the_next() {
    source_gets(
        "machine { } machine N { state A; final state B; }",
        &["error: { }", "error unreachable_state: B", "warning dead_end: A"],
    );
}

#[test]
fn an_orphan_state_is_reported_beside_other_mistakes() {
    gets(
        "state A { on Go => Bee; on Stop => Missing; } state Be; state Orphan;",
        &["error: Bee", "error: Missing", "error unreachable_state: Orphan"],
    );
}
