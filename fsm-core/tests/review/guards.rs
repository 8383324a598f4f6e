//! `shadowed_guard`.

use crate::reports::{gets, says};

fn two_rules(earlier: &str, later: &str) -> String {
    format!(
        "guard named = c.a() && c.b();
         state A {{ when {earlier} => B; when {later} => B; }}
         state B {{ on Go if named => A; }}"
    )
}

#[test]
fn the_nearer_distance_after_the_farther_is_hidden() {
    let chart = two_rules("c.d < 150.0", "c.d < 90.0");
    let text = gets(&chart, &["warning shadowed_guard: c.d < 90.0"]);
    says(&text, "`c.d < 90.0` is hidden by the earlier guard `c.d < 150.0`");
    gets(&two_rules("c.d < 90.0", "c.d < 150.0"), &[]);
}

#[test]
fn a_guard_that_implies_an_earlier_one_is_hidden() {
    for (earlier, later) in [
        ("c.a()", "c . a ( )"),
        ("c.a()", "c.b() && c.a()"),
        ("c.a() || c.b()", "c.b()"),
        ("!(c.a() && c.b())", "!c.a()"),
        ("c.a()", "named"),
        ("c.n >= 3", "c.n > 2"),
        ("c.n > 2", "c.n == 3"),
        ("c.n != 0", "c.n < -1"),
        ("150 > c.n", "c.n <= 1_00u8"),
        ("c.n > 0x10", "c.n > 17"),
        ("c.d < 1e3", "c.d > 5.0 && c.d < 9.5"),
        ("let Some(x) = c.sees()", "let Some(x) = c.sees() && x > 1"),
    ] {
        gets(&two_rules(earlier, later), &[&format!("warning shadowed_guard: {later}")]);
    }
}

#[test]
fn a_guard_that_can_be_true_alone_is_not() {
    for (earlier, later) in [
        ("c.a()", "c.b()"),
        ("c.a() && c.b()", "c.a()"),
        ("c.a()", "c.a() || c.b()"),
        ("c.d >= 3.0", "c.d > 2.0"),
        ("c.d < 90.0", "c.d <= 90.0"),
        ("c.d < 150.0", "c.e < 90.0"),
        ("c.d < 150.0", "c.d - 100.0 < 90.0"),
        ("c.d < 150.0", "c.d < 90.0 * 2.0"),
        ("c.d < FAR", "c.d < NEAR"),
        ("let Some(x) = c.sees() && x > 1", "let Some(x) = c.hears() && x > 2"),
    ] {
        gets(&two_rules(earlier, later), &[]);
    }
}

#[test]
fn only_guards_of_one_trigger_hide_each_other() {
    let hidden = "warning shadowed_guard: c.a()";
    gets("state A { on Go | Stop if c.a() => A; on Go if c.a() => A; }", &[hidden]);
    gets("state A { on _ if c.a() => A; on Go if c.a() => A; }", &[hidden]);
    gets("state A { on Go if c.a() => A; on Go | Stop if c.a() => A; }", &[]);
    gets("state A { on Go(1) if c.a() => A; on Go(2) if c.a() => A; }", &[]);
    gets("state A { after 1s if c.a() => A; after 2s if c.a() => A; on Go => A; }", &[]);
}

#[test]
fn bounds_reach_an_events_bindings() {
    let chart = "state A { on Hit { n } if n > 2 => A; on Hit { n } if n > 5 => A; }";
    gets(chart, &["warning shadowed_guard: n > 5"]);
}

/// `<` may mean anything for a user's type, so bounds never cause an error.
#[test]
fn a_state_behind_a_guard_hidden_by_bounds_is_not_called_unreachable() {
    gets(
        "state Idle { when c.d < 150.0 => Alert; when c.d < 90.0 => Attack; }
         final state Alert; final state Attack;",
        &["warning shadowed_guard: c.d < 90.0"],
    );
}
