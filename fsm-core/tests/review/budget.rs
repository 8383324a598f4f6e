//! Large charts: what is checked in full, and what is said where the budget ends.

use crate::reports::{each, gets, machine, on, says};

/// Regions of four states that share their events and nothing else.
fn independent(regions: usize) -> String {
    let region = |r| {
        let state = |s| {
            let next = (s + 1) % 4;
            format!(
                "state R{r}S{s} {{
                    on Go if c.wants({r}) => R{r}S{next};
                    when c.lost({r}, {s}) => reenter R{r}S{s};
                    after {}ms => R{r}S{next};
                }}",
                10 + r + s
            )
        };
        format!("state R{r} {{ {} }}", each(4, state))
    };
    format!("parallel state All {{ {} }}", each(regions, region))
}

/// A ring of switches, each of which stays off while a neighbour is on.
fn interlocked(regions: usize, extra: &str) -> String {
    let region = |r| {
        let (left, right) = ((r + regions - 1) % regions, (r + 1) % regions);
        format!(
            "state R{r} {{
                state Off{r} {{ on Flip{r} if !active!(On{left}) && !active!(On{right}) => On{r}; }}
                state On{r} {{ on Flip{r} => Off{r}; }}
            }}"
        )
    };
    format!("parallel state All {{ {extra} {} }}", each(regions, region))
}

#[test]
fn sixty_four_independent_regions_are_checked_in_full() {
    gets(&independent(64), &[]);
}

#[test]
fn a_mistake_that_only_a_search_finds_is_found_among_independent_regions() {
    let mistaken = "state Region {
        every 3s => A;
        state A { after 2s => B; }
        state B { after 2s do c.beep(); }
    }";
    let chart = independent(64).replace("state R40 {", &format!("{mistaken} state R40 {{"));
    gets(&chart, &["error dead_rule: after 2s"]);
}

#[test]
fn an_assertion_explores_only_the_regions_that_can_affect_it() {
    let regions = independent(64);
    gets(&format!("assert reachable active!(R3S1) && active!(R60S2); {regions}"), &[]);
    gets(&format!("assert recoverable active!(R3S1); {regions}"), &[]);
}

#[test]
fn interlocked_regions_within_the_budget_are_proved() {
    gets(&format!("assert never active!(On0) && active!(On1); {}", interlocked(12, "")), &[]);
}

#[test]
fn past_the_budget_an_assertion_is_an_error_that_says_so() {
    let assertion = |r| format!("assert never active!(On{r}) && active!(On{});", (r + 1) % 64);
    let text = gets(
        &(each(64, assertion) + &interlocked(64, "")),
        &["warning: M", "error: assert never active!(On0) && active!(On1)"],
    );
    says(&text, "could not be checked within the budget of 250000 visits");
    says(&text, "the assertions after it, 63 in all, were not checked either");
}

#[test]
fn past_the_budget_a_short_counterexample_is_still_found() {
    let text = gets(
        &format!("assert never active!(On0) && active!(On2); {}", interlocked(32, "")),
        &["error: assert never active!(On0) && active!(On2)"],
    );
    says(&text, "can happen");
}

#[test]
fn past_the_budget_the_lints_keep_to_the_structure_and_say_so() {
    let hidden = "on Check if active!(On0) && active!(On1) do c.alarm();";
    let plain = "on Stop do c.stop(); on Stop do c.halt();";
    let small = interlocked(6, hidden);
    gets(&small, &["error dead_rule: on Check if active!(On0) && active!(On1)"]);

    let large = interlocked(32, &format!("{hidden} {plain}"));
    let text = gets(&large, &["error dead_rule: on Stop", "warning: M"]);
    says(&text, "`M` has too many configurations to check in full");
    says(
        &text,
        "`fsm::dead_rule` saw only the structure of `on Check if active!(On0) && active!(On1)` in `All`\n",
    );
}

fn chain(states: usize) -> String {
    each(states, |s| format!("state S{s} {{ on Go => S{}; }}", (s + 1) % states))
}

fn nest(levels: usize) -> String {
    let open = each(levels, |level| format!("state S{level} {{"));
    format!("{open} on Go => S0; {}", "}".repeat(levels))
}

#[test]
fn the_limit_is_ten_thousand_states() {
    gets(&chain(10_000), &[]);
    says(&gets(&chain(10_001), &["error: S10000"]), "at most 10000 states");
}

#[test]
fn the_limit_is_two_thousand_fields_timers_or_regions_in_a_state() {
    let fields = |count| each(count, |at| format!("let f{at}: u8 = 0;"));
    let timers = each(2_001, |at| format!("after {}ms do c.ring();", at + 1));
    let regions = each(2_001, |at| format!("state R{at};"));
    gets(&format!("state A {{ on Go => reenter A; {} }}", fields(2_000)), &[]);
    says(&gets(&format!("state A {{ {} }}", fields(2_001)), &["error: A"]), "2000 fields");
    says(&gets(&format!("state A {{ {timers} }}"), &["error: A"]), "2000 timers");
    says(&gets(&format!("parallel state A {{ {regions} }}"), &["error: A"]), "2000 regions");
    says(&on(&machine(&format!("{timers} state A;")))[0].text(), "2000 timers");
}

#[test]
fn the_limit_is_sixty_four_levels() {
    gets(&nest(64), &[]);
    says(&gets(&nest(65), &["error: S64"]), "at most 64 deep");
    says(&gets(&nest(10_000), &["error: {"]), "the limits are 64 levels of states");
}

#[test]
fn reports_stop_after_a_hundred() {
    let orphans = each(500, |s| format!("final state S{s};"));
    let reports = on(&machine(&orphans));
    assert_eq!(reports.len(), 101);
    says(&reports[100].text(), "reports on this machine stop after 100");
}

#[test]
fn a_machine_with_more_errors_than_that_is_not_generated() {
    for (orphans, is_generated) in [(50, true), (500, false)] {
        let source = machine(&each(orphans, |s| format!("final state S{s};")));
        let compilation = fsm_core::compile(source.parse().unwrap());
        assert_eq!(compilation.machines[0].can_be_generated(), is_generated);
    }
}

#[test]
fn the_limit_is_sixty_four_lets_in_a_guard() {
    let chart = |lets| {
        let chain = each(lets, |at| format!("let Some(x{at}) = c.next({at}) && "));
        format!("state A {{ on Go if {chain} true => A; }}")
    };
    gets(&chart(64), &[]);
    says(&gets(&chart(5_000), &["error: let Some(x64)"]), "at most 64 `let`s");
}
