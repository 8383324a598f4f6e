//! Charts whose naive search would never end.

use crate::reports::{each, gets, says};

#[test]
fn twenty_everys_in_one_state() {
    let passive = each(20, |at| format!("every {}ms do c.poll({at});", 7 + at * at * at * 13));
    gets(&format!("state A {{ {passive} after 2h => A; }}"), &[]);
    gets(
        &format!("state A {{ {passive} every 3h do c.f(); }} every 2h => A;"),
        &["warning dead_rule: every 3h"],
    );
    let raising = each(20, |at| format!("every {}ms do raise!(Beat);", 7 + at * 13));
    let chart = format!(
        "state A {{ {raising} after 2h => B; on Beat do c.f(); }} state B {{ on Go => A; }}"
    );
    gets(&format!("assert active!(A) for at most 2h; assert recoverable active!(A); {chart}"), &[]);
}

fn histories(count: usize, extra: &str) -> String {
    let state = |s| {
        format!(
            "state S{s} {{ deep history H{s}; on Leave => Hub;
                state A{s} {{ on Next => B{s}; }}
                state B{s} {{ state C{s} {{ on Next => D{s}; }} state D{s} {{ on Next => A{s}; }} }} }}"
        )
    };
    format!(
        "state Hub {{ {} }} {} {extra}",
        each(count, |s| format!("on Pick({s}) => H{s};")),
        each(count, state)
    )
}

#[test]
fn fourteen_deep_histories() {
    for claim in [
        "recoverable active!(Hub)",
        "recoverable active!(D13)",
        "never active!(D13) && active!(Hub)",
    ] {
        gets(&format!("assert {claim}; {}", histories(14, "")), &[]);
    }
    let trapped = histories(14, "on Trip if active!(D13) => Trap; state Trap { on Trip => Trap; }");
    let text = gets(
        &format!("assert recoverable active!(Hub); {trapped}"),
        &["error: assert recoverable active!(Hub)"],
    );
    says(&text, "it is now in `Trap`");
}

#[test]
fn a_history_that_remembers_a_trap_is_found_among_many() {
    let vault =
        "on Enter if active!(Hub) => Back; state Vault { deep history Back; on Leave => Hub;
        state Fresh { on Next => Stale; } state Stale; }";
    let chart = format!("assert recoverable active!(Fresh); {}", histories(4, vault));
    says(&gets(&chart, &["error: assert recoverable active!(Fresh)"]), "it is now in `Stale`");
}

#[test]
fn five_hundred_independent_regions() {
    let region = |r| {
        format!(
            "state R{r} {{ var n{r}: u8 = 0; assert never *n{r} > 2; assert active!(On{r}) for at most 1s;
                assert recoverable active!(Off{r});
                state Off{r} {{ on Flip if c.wants({r}) && *n{r} < 2 => On{r} do set!(n{r}, *n{r} + 1); on Reset do set!(n{r}, 0); }}
                state On{r} {{ after {}ms => Off{r}; }} }}",
            r + 1
        )
    };
    let chart = format!("parallel state All {{ {} }}", each(500, region));
    gets(&chart, &[]);
    gets(
        &chart.replace("after 500ms", "after 1500ms"),
        &["error: assert active!(On499) for at most 1s"],
    );
}
