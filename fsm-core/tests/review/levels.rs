//! `allow`, `warn`, `deny`, `forbid` and `expect`.

use fsm_core::lint::{Level, Lint};

use crate::reports::{gets, machine, on, says, source_gets};

/// A machine's items that trip this lint and no other. `#[]` stands before the mistaken item.
fn slip(lint: Lint) -> &'static str {
    match lint {
        Lint::UnreachableState => "state A { on Go => A; } #[] state B;",
        Lint::DeadRule => "state A { on Go => A; #[] on Go => A; }",
        Lint::EndlessLoop => "state A { on Go => B; } state B { #[] always => reenter B; }",
        Lint::ShadowedGuard => "state A { on Go if c.a => A; #[] on Go if c.a => A; }",
        Lint::DeadEnd => "state A { on Go => B; } #[] state B;",
        Lint::UnusedEvent => "state A { on Go => A; }",
        Lint::UnusedGuard => "#[] guard idle = c.a; state A { on Go => A; }",
        Lint::RestartsParallel => "parallel state P { state L { #[] on Go => R; } state R; }",
        Lint::VarOverflow => "var n: u8 = 0; state A { #[] on Go => A do set!(n, *n - 1); }",
        Lint::SpentTimer => "var n: u8 = 0; state A { #[] after 1s if c.a => A; on Go do c.f(); }",
        Lint::NeverReleased => "state A { #[] defer Go; after 1s => A; }",
        Lint::UnusedTimer => "state A { #[] timer t = 1s; on Go => A; }",
        Lint::UnhandledEvent => "state A { on Go => B; } #[] state B { after 1s => A; }",
        Lint::UnprovedAsSubMachine => {
            "#[] assert never active!(C) && active!(X);
             parallel state P {
                 state L { state A { after 1s => B; } state B { when true => A; } on Go => C; state C { on Go => A; } }
                 state R { state W { #[allow(fsm::dead_rule)] on Go if active!(B) => X; on Go if active!(C) => X; } state X { on Go => W; } }
             }"
        }
    }
}

fn name_that_covers(lint: Lint) -> &'static str {
    if lint.default_level() == Level::Allow { lint.name() } else { "all" }
}

/// How grave each report is, with `outer` on the machine and `inner` on the mistaken item.
fn severities(lint: Lint, outer: &str, inner: &str) -> Vec<String> {
    let events = if lint == Lint::UnusedEvent { "Go, #[] Stop" } else { "Go" };
    let source = format!("{outer} machine M {{ events {{ {events} }} {} }}", slip(lint));
    let reports = on(&source.replace("#[]", inner));
    assert!(reports.iter().all(|report| report.lint == Some(lint)), "{reports:#?}");
    reports.iter().map(|report| format!("{:?}", report.severity)).collect()
}

#[test]
fn every_lint_takes_every_level_on_the_machine_and_on_the_item() {
    let levels: [(_, &[&str]); 5] = [
        ("allow", &[]),
        ("expect", &[]),
        ("warn", &["Warning"]),
        ("deny", &["Error"]),
        ("forbid", &["Error"]),
    ];
    for lint in Lint::ALL {
        for (level, expected) in levels {
            for name in [lint.name(), name_that_covers(lint)] {
                let attribute = format!("#[{level}(fsm::{name})]");
                assert_eq!(severities(lint, &attribute, ""), expected, "{attribute} {lint:?}");
                assert_eq!(severities(lint, "", &attribute), expected, "{attribute} {lint:?}");
            }
        }
    }
}

#[test]
fn three_lints_deny_by_default() {
    let denied = Lint::ALL.into_iter().filter(|&lint| severities(lint, "", "") == ["Error"]);
    let expected = [Lint::UnreachableState, Lint::DeadRule, Lint::EndlessLoop];
    assert_eq!(denied.collect::<Vec<_>>(), expected);
}

#[test]
fn the_innermost_and_then_the_last_level_wins() {
    let lint = Lint::DeadRule;
    assert_eq!(severities(lint, "#[allow(fsm::all)]", "#[warn(fsm::dead_rule)]"), ["Warning"]);
    assert_eq!(severities(lint, "#[allow(fsm::all)] #[deny(fsm::dead_rule)]", ""), ["Error"]);
    assert!(severities(lint, "#[deny(fsm::dead_rule)] #[allow(fsm::all)]", "").is_empty());
}

#[test]
fn a_level_reaches_the_inner_states_and_no_others() {
    gets(
        "state A { on Go => B; on Stop => C; } #[allow(fsm::dead_end)] state P { state B; } state C;",
        &["warning dead_end: C"],
    );
}

#[test]
fn a_level_for_another_lint_changes_nothing() {
    let others = "#[allow(fsm::dead_end, unused_variables, clippy::all, reason = \"why\")]";
    assert_eq!(severities(Lint::DeadRule, others, ""), ["Error"]);
}

#[test]
fn an_expectation_that_nothing_meets_is_a_warning() {
    for chart in [
        "#[expect(fsm::dead_end)] state A { on Go => A; }",
        "state A { #[expect(fsm::dead_end)] on Go => A; }",
        "#[expect(fsm::dead_end)] initial A; state A { on Go => A; }",
        "#[expect(fsm::dead_end)] state P { #[allow(fsm::dead_end)] state A; }",
    ] {
        says(&gets(chart, &["warning: dead_end"]), "is expected here, and finds nothing");
    }
}

#[test]
fn an_allowed_dead_rule_still_leads_nowhere() {
    gets(
        "state A { on Go => A; #[allow(fsm::dead_rule)] on Go => B; } final state B;",
        &["error unreachable_state: B"],
    );
}

#[test]
fn a_misspelt_lint_is_read_as_it_was_meant() {
    let items = machine("state A { on Go => A; } state B;");
    let text = source_gets(
        &format!("#[allow(fsm::unreachable_states)] {items}"),
        &["error: unreachable_states"],
    );
    says(&text, "did you mean `unreachable_state`?");
}

#[test]
fn a_level_under_forbid_is_overruled_and_hides_nothing() {
    let chart = |outer: &str, inner: &str| {
        format!("#[{outer}] state P {{ state A {{ on Go => B; }} #[{inner}] state B; }}")
    };
    for (outer, inner) in [("dead_end", "dead_end"), ("all", "dead_end"), ("dead_end", "all")] {
        for level in ["allow", "expect", "warn"] {
            let items = chart(&format!("forbid(fsm::{outer})"), &format!("{level}(fsm::{inner})"));
            let text = gets(&items, &["warning dead_end: B", &format!("warning: {inner}")]);
            says(&text, &format!("is overruled by `forbid(fsm::{outer})`"));
        }
    }
    gets(&chart("forbid(fsm::dead_end)", "deny(fsm::dead_end)"), &["error dead_end: B"]);
    gets(&chart("forbid(fsm::dead_rule)", "allow(fsm::dead_end)"), &[]);
    gets(&chart("allow(fsm::all)", "forbid(fsm::dead_end)"), &["error dead_end: B"]);
}

#[test]
fn on_one_item_forbid_overrules_only_what_follows_it() {
    let [allow, forbid] = ["#[allow(fsm::dead_end)]", "#[forbid(fsm::dead_end)]"];
    gets(&format!("state A {{ on Go => B; }} {allow} {forbid} state B;"), &["error dead_end: B"]);
    gets(
        &format!("state A {{ on Go => B; }} {forbid} {allow} state B;"),
        &["warning dead_end: B", "warning: dead_end"],
    );
}

#[test]
fn allow_warnings_hides_every_warning_in_its_reach_and_no_error() {
    let allow = "#[allow(warnings)]";
    for lint in Lint::ALL {
        let [warn, deny] =
            ["warn", "deny"].map(|it| format!("#[{it}(fsm::{})]", name_that_covers(lint)));
        assert!(severities(lint, allow, &warn).is_empty(), "{lint:?}");
        assert!(severities(lint, &warn, allow).is_empty(), "{lint:?}");
        assert_eq!(severities(lint, allow, &deny), ["Error"], "{lint:?}");
    }
    assert_eq!(severities(Lint::DeadRule, allow, ""), ["Error"]);
    assert_eq!(severities(Lint::DeadEnd, allow, "#[warn(warnings)]"), ["Warning"]);
    assert_eq!(severities(Lint::DeadEnd, "#[deny(warnings)]", ""), ["Warning"]);
    assert_eq!(severities(Lint::DeadEnd, "#[cfg_attr(any(), allow(warnings))]", ""), ["Warning"]);
    gets("#[allow(warnings)] state A { #[expect(fsm::dead_rule)] on Go => A; }", &[]);
}

#[test]
fn each_list_of_events_has_its_own_levels() {
    let reports = |public: &str, internal: &str, variant: &str| {
        let reports = on(&format!(
            "machine M {{ {public} events {{ Go, Stop }} {internal} internal events {{ {variant} Up }}
                state A {{ on Go => A; }} }}"
        ));
        let line =
            |it: &fsm_core::diagnostic::Diagnostic| format!("{:?}: {}", it.severity, it.message);
        reports.iter().map(line).collect::<Vec<_>>()
    };
    let [allow, expect, deny] =
        ["allow", "expect", "deny"].map(|level| format!("#[{level}(fsm::unused_event)]"));
    assert_eq!(reports(&allow, "", ""), ["Warning: the event `Up` is never used"]);
    assert_eq!(reports(&allow, &deny, ""), ["Error: the event `Up` is never used"]);
    for (list, variant) in [(&*allow, ""), (&expect, ""), ("", &allow), (&deny, &expect)] {
        assert_eq!(reports("", list, variant), ["Warning: the event `Stop` is never used"]);
    }
    assert_eq!(
        reports(&allow, &expect, &allow),
        ["Warning: `fsm::unused_event` is expected here, and finds nothing"]
    );
}
