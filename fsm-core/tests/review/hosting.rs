//! What the checks of a machine assume of its sub-machines.

use crate::reports::{each, gets, gets_until_mended, says, source_gets};

const USE: &str = "use job: Job;";

#[test]
fn a_host_can_finish() {
    let chart = format!("state A {{ {USE} done => B; on Skip => B; }} state B {{ on Go => A; }}");
    gets(&chart, &[]);
    says(&gets(&chart.replace(USE, ""), &["error dead_rule: done"]), "never finishes");
    let both = format!(
        "parallel state P {{ state L {{ {USE} }} state R {{ use other: Job; }} done => P; on Go => P; }}"
    );
    gets(&both, &[]);
    gets(&both.replace(USE, ""), &["error dead_rule: done"]);
}

#[test]
fn a_sub_machine_may_never_finish_and_finishes_only_once() {
    let chart = format!(
        "assert reachable active!(A); state A {{ {USE} done => B; after 1h => B; }} state B {{ on Go => A; }}"
    );
    gets(&chart, &[]);
    let chart = format!(
        "assert recoverable active!(B); state A {{ {USE} done if c.ok => B; }} state B {{ on Go => A; }}"
    );
    let text = gets_until_mended(
        &chart,
        &["error: assert recoverable active!(B)"],
        ["=> B;", "=> B; done => A;"],
    );
    says(&text, "1. the sub-machine `job` in `A` finishes");
    says(&text, "the checks don't look into a sub-machine");
}

#[test]
fn a_forward_may_be_taken_or_refused() {
    let chart = format!(
        "on Go => A; state A {{ {USE} forward Go if c.ok; forward Go if c.ok; forward _; on Go if c.ok => A; }}"
    );
    gets(&chart, &[]);
    let after = format!("state A {{ {USE} on Go => A; forward Go; }}");
    gets_until_mended(&after, &["error dead_rule: forward Go"], ["on Go", "on Stop"]);

    let chart = format!(
        "assert never active!(A) && active!(R2);
         parallel state P {{
             on Reset => P;
             state L {{ state A {{ {USE} forward Go; on Go => B; }} state B; }}
             state R {{ state R1 {{ on Go => R2; }} state R2; }}
         }}"
    );
    let text = gets_until_mended(
        &chart,
        &["error: assert never active!(A) && active!(R2)"],
        ["forward Go;", ""],
    );
    says(&text, "1. `forward Go` in `A` and `on Go => R2` in `R1`");
    let text = gets(
        &chart.replace("never active!(A)", "never active!(B)"),
        &["error: assert never active!(B) && active!(R2)"],
    );
    says(&text, "while the sub-machine `job` in `A` refuses the event");
}

#[test]
fn a_sub_machine_may_finish_between_two_timers_that_are_due_together() {
    let chart = format!(
        "parallel state P {{
            on Reset => P;
            state L {{ state L1 {{ after 1s => L2; }} state L2; }}
            state R {{ state R1 {{ after 1s => R2; }} state R2; }}
            state A {{ {USE} done if active!(L2) && active!(R1) do c.f(); on Go if active!(L2) && active!(R1) do c.f(); }}
        }}"
    );
    gets(&chart, &["warning dead_rule: on Go if active!(L2) && active!(R1)"]);
}

#[test]
fn a_sub_machine_may_change_the_context_before_a_when_is_asked() {
    let chart = |host| {
        format!(
            "parallel state P {{
            on Reset => P;
            state L {{ state L1 {{ after 1s => L2; }} state L2 {{ when true => L3; }} state L3; }}
            state A {{ {host} }}
        }}"
        )
    };
    gets(&chart(format!("{USE} done if active!(L2) do c.f();")), &[]);
    gets(
        &chart(format!("{USE} on Go if active!(L2) do c.f();")),
        &["warning dead_rule: on Go if active!(L2)"],
    );
}

/// `First` is entered only if the host's `done` gets into the queue before `Note`.
fn race(host: &str) -> String {
    format!(
        "internal events {{ Note }}
         parallel state P {{
             on Reset => P;
             state L {{ state Idle {{ on Start => A; }} state A {{ {USE} {host} done => Over; }} state Over; }}
             state R {{
                 state Waiting {{ on Go if active!(A) => Asked do raise!(Note); }}
                 state Asked {{ on Note if active!(Over) => First; on Note => Waiting; }}
                 state First;
             }}
         }}"
    )
}

#[test]
fn a_sub_machine_may_finish_within_a_step() {
    gets(&race("forward Go;"), &[]);
    gets(&race("on Go do send!(job, JobEvent::Go);"), &[]);
    let expected = ["error unreachable_state: First", "error dead_rule: on Note if active!(Over)"];
    gets(&race("on Go do c.f();"), &expected);
}

#[test]
fn a_paused_sub_machine_finishes_only_as_it_is_entered() {
    let chart = format!(
        "parallel state P {{
            state L {{ state Idle {{ on Go if active!(Fine) => A; }} state A {{ pause while active!(Stunned); {USE} done if active!(Stunned) => Idle; }} }}
            state Body {{ state Fine {{ on Stun => Stunned; }} state Stunned {{ on Wake => Fine; }} }}
        }}"
    );
    let expected = ["warning dead_rule: done if active!(Stunned)"];
    gets_until_mended(&chart, &expected, ["on Go if active!(Fine)", "on Go"]);
    gets_until_mended(&chart, &expected, ["pause while active!(Stunned);", ""]);
}

#[test]
fn a_sub_machine_may_fail_whenever_it_runs() {
    let chart = format!(
        "error: E; state A {{ {USE} catch _ => Fault; on Go => A; }} state Fault {{ on Go => A; }}"
    );
    gets(&chart, &[]);
    gets(&chart.replace(USE, ""), &["error unreachable_state: Fault", "error dead_rule: catch _"]);

    // Only on its own, long after its entry.
    let late = format!(
        "error: E; assert never active!(Fault);
         parallel state P {{
             on Reset => P;
             state L {{ state A {{ {USE} catch _ if active!(Late) => Fault; on Go => Fault; }} state Fault; }}
             state R {{ state Early {{ after 1s => Late; }} state Late; }}
         }}"
    );
    let text = gets(&late.replace("on Go => Fault;", ""), &["error: assert never active!(Fault)"]);
    says(&text, "2. the sub-machine `job` in `A` fails, and `catch _ if active!(Late) => Fault`");
}

#[test]
fn a_sub_machine_that_fails_to_stop_cancels_the_rule() {
    let chart = format!(
        "error: E; assert never active!(A) && active!(R2); catch _ do c.log();
         parallel state P {{
             on Reset => P do c.f()?;
             state L {{ state A {{ {USE} always if active!(R2) => B; }} state B; }}
             state R {{ state R1 {{ on Go => R2; }} state R2; }}
         }}"
    );
    let text =
        gets_until_mended(&chart, &["error: assert never active!(A) && active!(R2)"], [USE, ""]);
    says(&text, "up to an error\n  3. the sub-machine `job` in `A` fails");
}

#[test]
fn nothing_is_a_dead_end_while_a_sub_machine_runs() {
    let chart = format!("parallel state P {{ state L {{ {USE} forward _; }} state R; }}");
    gets(&chart, &[]);
    gets(&format!("state A {{ {USE} }}"), &[]);
    let after = format!("state A {{ {USE} done => B; }} state B;");
    gets(&after, &["warning dead_end: B"]);
    gets(&format!("state A {{ {USE} pause while active!(A); }}"), &["warning dead_end: A"]);
}

#[test]
fn a_forwarded_event_is_used() {
    let chart = |rule| format!("machine M {{ events {{ Hit, Miss }} state A {{ {USE} {rule} }} }}");
    source_gets(&chart("forward _;"), &[]);
    source_gets(&chart("forward Hit | Miss;"), &[]);
    source_gets(&chart("forward Hit;"), &["warning unused_event: Miss"]);
}

#[test]
fn the_exits_that_run_when_the_machine_stops_raise_nothing() {
    gets("exit { c.stop() } state A { on Go => End; } final state End { exit { c.close() } }", &[]);
    let chart =
        "internal events { Bye } exit { raise!(Bye); } state A { on Go => A; on Bye => A; }";
    gets_until_mended(
        chart,
        &["error dead_rule: on Bye"],
        ["on Go => A;", "on Go => A do raise!(Bye);"],
    );
}

#[test]
fn many_sub_machines_at_once_stay_within_the_budget() {
    let regions = each(5, |n| {
        format!(
            "state R{n} {{ state A{n} {{ {USE} forward _; done => B{n}; }} state B{n} {{ after 1s => A{n}; }} }}"
        )
    });
    gets(
        &format!("error: E; catch _ => Fault; parallel state P {{ {regions} }} final state Fault;"),
        &[],
    );
}
