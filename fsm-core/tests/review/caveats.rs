//! A report says what it takes the user's code to do, and how to leave no doubt of that.

use crate::reports::{gets, gets_until_mended, says};

const LOST: &[&str] = &["error: assert recoverable active!(Idle)"];
const OVERLAP: &[&str] = &["error: assert never active!(Charging) && active!(Over)"];

fn waiting(entry: &str) -> String {
    format!(
        "assert recoverable active!(Idle); state Idle {{ on Go => W; }}
         state W {{ timer t; entry {{ {entry} }} timeout t => Idle; }}"
    )
}

fn tripping(action: &str) -> String {
    format!(
        "internal events {{ Tripped, Cleared }} assert never active!(Charging) && active!(Over);
         parallel state P {{
             state Sensor {{
                 state Normal {{ on Hot => Over do {{ {action} }} }}
                 state Over {{ on Cool => Normal do raise!(Cleared); }}
             }}
             state Load {{ state Charging {{ on Tripped => Off; }} state Off {{ on Cleared => Charging; }} }}
         }}"
    )
}

#[test]
fn what_lets_a_start_be_skipped_is_named() {
    let causes = [
        ("println!(); start!(t, 1s)", "takes `println!` in the `entry` of `W` to end the action"),
        ("if c.ok { return } start!(t, 1s)", "`c.ok` in the `entry` of `W` is true"),
        ("#[cfg(test)] start!(t, 1s);", "in the `entry` of `W` removes its statement"),
        ("for _ in c.all { start!(t, 1s) }", "any number of times, or not at all"),
    ];
    for (entry, why) in causes {
        says(&gets(&waiting(entry), LOST), why);
    }
    gets(&waiting("start!(t, 1s); println!();"), &[]);
    gets(&waiting("start!(t, if c.ok { 1s } else { 2s })"), &[]);
    gets(&waiting("if c.ok { start!(t, 1s) } else { start!(t, 2s) }"), &[]);
}

#[test]
fn so_is_one_at_the_start_and_so_is_a_stop() {
    let first = waiting("println!(); start!(t, 1s)") + "initial W;";
    says(&gets(&first, LOST), "`println!` in the `entry` of `W` to end the action");
    let chart = "assert never active!(Late) && active!(Got);
        parallel state P {
            timer t = 1s; on Reset => P;
            state L { state Waiting { timeout t => Late; } state Late; }
            state R {
                state Asking { on Ack if active!(Waiting) => Got do { dbg!(1); stop!(t); } }
                state Got;
            }
        }";
    let expected = ["error: assert never active!(Late) && active!(Got)"];
    let text = gets_until_mended(chart, &expected, ["dbg!(1); stop!(t);", "stop!(t); dbg!(1);"]);
    says(&text, "`dbg!` in the action of `on Ack if active!(Waiting)` in `Asking`");
}

#[test]
fn a_raise_that_is_taken_as_skipped_is_named() {
    for name in ["println", "format"] {
        let text = gets(&tripping(&format!("{name}!(); raise!(Tripped);")), OVERLAP);
        says(&text, &format!("`{name}!` in the action of `on Hot` in `Normal` to end the action"));
        says(
            &text,
            "help: if the statements after it are always meant to run, move them before it",
        );
        gets(&tripping(&format!("raise!(Tripped); {name}!();")), &[]);
    }
}

#[test]
fn a_raise_that_is_taken_as_repeated_is_named() {
    let chart = "internal events { Up } assert never active!(Two) && active!(Fine);
        parallel state P {
            on Reset => P;
            state L { state Zero { on Up => One; } state One { on Up => Two; } state Two; }
            state R {
                state Fresh { on Go => Fine do c.each(|| raise!(Up)); }
                state Fine { on Go => Twice do raise!(Up); }
                state Twice;
            }
        }";
    let expected = ["error: assert never active!(Two) && active!(Fine)"];
    let mend = ["c.each(|| raise!(Up))", "{ dbg!(1); raise!(Up) }"];
    says(&gets_until_mended(chart, &expected, mend), "happen any number of times");
}

#[test]
fn a_question_mark_skips_a_statement_only_by_failing() {
    let failing = format!("error: E; {}", waiting("c.io()?; start!(t, 1s)"));
    gets(&failing, &[]);
    let text = gets(&format!("catch _ do (); {failing}"), LOST);
    says(&text, "1. `on Go => W` in `Idle`, up to an error\n  2. code of `W` fails, and `catch _`");

    let failing = format!("error: E; {}", tripping("c.io()?; raise!(Tripped);"));
    gets(&failing, &[]);
    gets(&format!("catch _ do (); {failing}"), &[]);
    let text = gets(&format!("catch _ => Over; {failing}"), OVERLAP);
    says(&text, "up to an error");
}

#[test]
fn what_only_that_shows_is_no_error_in_a_chart_without_catch() {
    let chart = "error: E; assert reachable active!(B);
        state A { on Go => B do { c.io()?; raise!(Back); } } state B { on Back => A; }";
    says(&gets(chart, &["warning: assert reachable active!(B)"]), "after a `?`");
    gets(&chart.replace("c.io()?;", ""), &["error: assert reachable active!(B)"]);
}

#[test]
fn a_catch_for_code_that_runs_only_in_a_catch_says_so() {
    let chart = |reset| {
        format!(
            "error: E; state A {{ on Go do c.f()?; catch _ => Reset; }}
             state Reset {{ {reset} catch e => A; on Go => A; }}"
        )
    };
    let through = "catch _ => Failing; } state Failing { always => Reset;";
    let text = gets_until_mended(
        &chart("entry { c.g()? }"),
        &["warning dead_rule: catch e"],
        ["catch _ => Reset;", through],
    );
    says(&text, "the `entry` of `Reset` can fail, but it runs only in the step of a `catch`");
    says(&text, "a state whose `always` rule goes on");
    says(&gets(&chart("entry { c.g() }"), &["error dead_rule: catch e"]), "no code of `Reset`");

    let ending =
        "error: E; catch _ => A; state A { on Go => End; } final state End { entry { c.f()? } }";
    says(&gets(ending, &["error dead_rule: catch _"]), "once the machine is done");
}

#[test]
fn a_never_of_an_unreachable_state_names_the_idiom_that_works() {
    let chart = |level: &str| {
        format!(
            "state A {{ timer t = 1s; timeout t => A; #[{level}(fsm::dead_rule)] after 2s => Bad; }}
             #[{level}(fsm::unreachable_state)] final state Bad;"
        )
    };
    for level in ["allow", "expect"] {
        let asserting = format!("assert never active!(Bad); {}", chart(level));
        let text = gets(&asserting, &["error: assert never active!(Bad)"]);
        says(&text, "`Bad` is never entered");
        says(&text, "put `#[expect(fsm::unreachable_state)]` on `Bad`");
    }
    gets(&chart("expect"), &[]);
    let entered = chart("expect").replace("timer t = 1s; timeout t => A;", "");
    says(&gets(&entered, &["warning: unreachable_state", "warning: dead_rule"]), "finds nothing");
}

#[test]
fn a_start_that_its_own_rule_undoes_is_named() {
    let lost = "the `start!` of `t` in `on Go => A` in `A` is lost: the rule then enters `A` again";
    let chart = "state A { timer t; on Go => A do start!(t, 5s); timeout t => A; }";
    says(&gets_until_mended(chart, &["error dead_rule: timeout t"], ["Go => A", "Go"]), lost);
    let chart =
        "state A { timer t = 1s; on Go => A do start!(t, 5s); timeout t => A; after 2s => A; }";
    says(&gets_until_mended(chart, &["error dead_rule: after 2s"], ["Go => A", "Go"]), lost);
    let chart = "assert recoverable active!(B); initial B;
        state A { timer t; entry { c.f() } on Go => A do start!(t, 5s); timeout t => B; }
        state B { on Go => A; }";
    let expected = ["error dead_rule: timeout t", "error: assert recoverable active!(B)"];
    says(&gets(chart, &expected), lost);
}
