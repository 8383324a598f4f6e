//! What the checks know of `pause`.

use crate::reports::{gets, gets_until_mended, says};

/// `brain` stands still for as long as `Stunned` is active.
fn stunnable(brain: &str, stunned: &str) -> String {
    format!(
        "parallel state Alive {{
            state Brain {{ pause while active!(Stunned); {brain} }}
            state Body {{ state Fine {{ on Stun => Stunned; }} state Stunned {{ {stunned} }} }}
        }}"
    )
}

#[test]
fn a_paused_state_takes_no_rule() {
    for head in ["on Go", "after 1s", "every 1s", "when c.ok", "always if c.ok"] {
        let joint = if head.contains("c.ok") { "&&" } else { "if" };
        let head = format!("{head} {joint} active!(Stunned)");
        let chart = stunnable(
            &format!("state A {{ {head} => B; on Skip => B; }} state B;"),
            "on Wake => Fine;",
        );
        let expected = [format!("error dead_rule: {head}")];
        let text =
            gets_until_mended(&chart, &[&expected[0]], ["pause while active!(Stunned);", ""]);
        says(&text, "`Brain` is paused");
    }
}

#[test]
fn a_state_that_is_always_paused_says_so() {
    let chart = "state P { on Go => P; state A { pause while active!(P); on Poke do c.f(); after 1s => A; } }";
    let expected = ["error dead_rule: on Poke", "error dead_rule: after 1s"];
    let text = gets_until_mended(chart, &expected, ["active!(P)", "!active!(P)"]);
    assert_eq!(text.matches("`A` is paused whenever it is active").count(), 2);
}

#[test]
fn a_tick_block_stands_still() {
    let brain = "tick { raise!(Think); }";
    let chart =
        stunnable(brain, "on Think => Fine; on Wake => Fine;") + "internal events { Think }";
    gets_until_mended(
        &chart,
        &["error dead_rule: on Think"],
        ["pause while active!(Stunned);", ""],
    );
}

#[test]
fn a_paused_rule_hides_no_other() {
    let outer = stunnable("on Go do c.inner();", "on Wake => Fine;") + "on Go do c.outer();";
    let unpaused = |chart: &str| chart.replace("pause while active!(Stunned);", "");
    gets(&outer, &[]);
    gets(&unpaused(&outer), &["error dead_rule: on Go"]);

    let deferring = stunnable("on Go do c.f(); defer Go;", "on Wake => Fine;");
    gets(&deferring, &[]);
    gets(&unpaused(&deferring), &["error dead_rule: defer Go"]);
    let guarded = stunnable("on Go if c.ok do c.f(); defer Go if c.ok;", "on Wake => Fine;");
    gets(&guarded, &[]);
    gets(&unpaused(&guarded), &["warning shadowed_guard: c.ok"]);

    let both = stunnable("on Go do c.outer(); state A { on Go do c.inner(); }", "on Wake => Fine;");
    says(&gets(&both, &["error dead_rule: on Go"]), "inner rules win");
}

#[test]
fn catch_and_done_are_still_asked() {
    let brain = "state Job { done if active!(Stunned) => Next; on Go => Job; state A { on Stun => End; } final state End; }
        state Next { on Go => Job; }";
    gets(&stunnable(brain, "on Wake => Fine;"), &[]);
    let brain = "state A { on Stun => B; } state B { entry { c.f()? } catch _ if active!(Stunned) => A; on Go => A; }";
    gets(&format!("error: E; {}", stunnable(brain, "on Wake => Fine;")), &[]);
}

#[test]
fn a_proof_takes_in_the_region_that_a_pause_names() {
    // No rule ties the regions together.
    let brain = "state Passing { always => Home; } state Home { on Stun => Passing; }";
    let chart = stunnable(brain, "on Wake => Fine;");
    gets(&format!("assert reachable active!(Passing); {chart}"), &[]);
    let unpaused = chart.replace("pause while active!(Stunned);", "");
    gets(
        &format!("assert reachable active!(Passing); {unpaused}"),
        &["error: assert reachable active!(Passing)"],
    );
}

#[test]
fn a_pause_that_never_ends_loses_the_machine() {
    let chart = stunnable("state A { on Go => B; } state B { after 1s => A; }", "on Wake => Fine;");
    let chart = format!("assert recoverable active!(A); {chart}");
    gets(&chart, &[]);
    let stuck = chart
        .replace("on Wake => Fine;", "")
        .replace("state Stunned", "#[allow(fsm::dead_end)] state Stunned");
    says(
        &gets(&stuck, &["error: assert recoverable active!(A)"]),
        "it is now in `B` and `Stunned`",
    );
}

/// `Fuse` takes 3 s that a stun puts off, and `Clock` takes `limit`. There is one stun at most.
fn race(stunned: &str, limit: &str, claim: &str) -> String {
    format!(
        "assert never {claim};
        parallel state P {{
            on Reset => P;
            state Fuse {{ pause while active!(Stunned); state Lit {{ after 3s => Blown; }} state Blown; }}
            state Clock {{ state Early {{ after {limit} => Late; }} state Late; }}
            state Body {{ state Fine {{ on Stun => Stunned; }} state Stunned {{ {stunned} => Immune; }} state Immune; }}
        }}"
    )
}

#[test]
fn a_pause_puts_a_timer_off_by_its_length() {
    let claim = "active!(Lit) && active!(Late)";
    let failure = format!("error: assert never {claim}");
    gets(&race("after 1s", "4001ms", claim), &[]);
    let text = gets(&race("after 1s", "3999ms", claim), &[&failure]);
    says(&text, "1. `on Stun => Stunned` in `Fine`");
    assert!(!text.contains("not followed exactly"), "{text}");
    gets(&race("on Wake", "1h", claim), &[&failure]);
}

#[test]
fn a_pause_never_brings_a_timer_forward() {
    let claim = "active!(Blown) && active!(Early)";
    for stunned in ["after 1s", "on Wake"] {
        gets(&race(stunned, "2999ms", claim), &[]);
        gets(&race(stunned, "3001ms", claim), &[&format!("error: assert never {claim}")]);
    }
}

#[test]
fn timers_that_pause_together_keep_their_order_beside_one_that_repeats() {
    let chart = "assert never active!(L1) && active!(R2);
        parallel state P {
            on Reset => P;
            parallel state Both {
                pause while active!(Stunned);
                state L { state L1 { after 2s => L2; } state L2; }
                state R { state R1 { after 3s => R2; } state R2; }
            }
            state Body { every 5s => Fine; state Fine { on Stun => Stunned; } state Stunned { on Wake => Fine; } }
        }";
    gets(chart, &[]);
    gets(
        &chart.replace("after 2s", "after 4s"),
        &["error: assert never active!(L1) && active!(R2)"],
    );
}

#[test]
fn a_proof_that_needs_the_length_of_a_pause_needs_exact_replay() {
    let needs_exact_replay = |claim| {
        let source = crate::reports::machine(&race("after 1s", "5s", claim));
        let machine = fsm_core::compile(source.parse().unwrap()).machines.remove(0);
        assert!(machine.diagnostics.is_empty());
        machine.needs_exact_replay
    };
    assert!(needs_exact_replay("active!(Lit) && active!(Late)"));
    assert!(!needs_exact_replay("active!(Lit) && active!(Blown)"));
}

#[test]
fn a_pause_can_end_a_loop() {
    let chart = "state P { pause while active!(B); on Go => P; state A { always => B; } state B { always => A; } }
        on Reset => P;";
    let text = gets(chart, &["error dead_rule: on Go", "error dead_rule: always"]);
    assert!(!text.contains("for ever"));
    gets(&chart.replace("pause while active!(B);", ""), &["error endless_loop: always"]);
}

#[test]
fn a_guard_that_only_a_pause_names_is_used() {
    let chart = stunnable("on Go do c.f();", "on Wake => Fine;") + "guard down = active!(Stunned);";
    gets_until_mended(
        &chart,
        &["warning unused_guard: down"],
        ["while active!(Stunned)", "while down"],
    );
}
