//! `assert never`, `reachable` and `recoverable`.

use crate::reports::{call_in, gets, gets_until_mended, on, says, source_gets};

const DOOR: &str = "
    parallel state Lift {
        state Door {
            state Open { after 2s => Shut; }
            state Shut { on Press if active!(Still) => Open; }
        }
        state Motor {
            state Still { when c.called() && active!(Shut) => Moving; }
            state Moving { on Arrive => Still; }
        }
    }";

#[test]
fn never_is_proved_of_an_interlock() {
    gets(&format!("assert never active!(Open) && active!(Moving); {DOOR}"), &[]);
}

#[test]
fn a_failed_never_tells_the_shortest_story() {
    let weakened = DOOR.replace(" if active!(Still)", "");
    let text = gets(
        &format!("assert never active!(Open) && active!(Moving); {weakened}"),
        &["error: assert never active!(Open) && active!(Moving)"],
    );
    let story = "
  it starts in `Open` and `Still`
  1. `after 2s => Shut` in `Open`, at 2s
  2. `when c.called() && active!(Shut) => Moving` in `Still`, at 2s
  3. `on Press => Open` in `Shut`, at 2s
  it is now in `Open` and `Moving`
note: this assumes that the guards can turn out so";
    says(&text, story);
}

#[test]
fn the_story_takes_a_short_cut_that_is_written_last() {
    let text = gets(
        "assert never active!(D);
         state A { on Go => B; on Skip => C; } state B { on Go => C; }
         state C { on Go => D; } state D { on Go => A; }",
        &["error: assert never active!(D)"],
    );
    says(&text, "1. `on Skip => C` in `A`\n  2. `on Go => D` in `C`\n  it is now in `D`\nhelp");
}

#[test]
fn the_story_names_raised_events_and_the_guards_that_were_false() {
    let text = gets(
        "assert never active!(C);
         state A { on Go if c.safe() => A; on Go => B do raise!(Slip); }
         state B { on Slip => C; } state C { on Go => A; }",
        &["error: assert never active!(C)"],
    );
    says(&text, "1. `on Go => B` in `A`, with `c.safe()` false\n  2. raised: `on Slip => C`");
}

#[test]
fn never_sees_only_settled_configurations() {
    gets_until_mended(
        "assert never active!(Firing) && active!(Stunned);
         parallel state P {
            state Gun {
                state Idle { on Fire if !active!(Stunned) => Firing; }
                state Firing { when active!(Stunned) => Idle; }
            }
            state Crew { state Ready { on Hit => Stunned; } state Stunned { on Wake => Ready; } }
        }",
        &["error: assert never active!(Firing) && active!(Stunned)"],
        ["when", "always if"],
    );
}

#[test]
fn never_follows_the_timers() {
    gets_until_mended(
        "assert never active!(Live) && active!(Near);
         parallel state P {
            on Reset => P;
            state Fuse { state Safe { after 2s => Live; } state Live; }
            state Crew { state Near { after 3s => Far; } state Far; }
        }",
        &["error: assert never active!(Live) && active!(Near)"],
        ["3s", "1999ms"],
    );
}

#[test]
fn never_follows_what_a_history_remembers() {
    gets_until_mended(
        "assert never active!(Armed) && active!(Locked);
         parallel state P {
            state Gun {
                state On {
                    history Last;
                    on Lock => Off;
                    state Safe { on Arm if !active!(Locked) => Armed; }
                    state Armed;
                }
                state Off { on Wake => Last; }
            }
            state Key { state Free { on Lock => Locked; } state Locked; }
        }",
        &["error: assert never active!(Armed) && active!(Locked)"],
        ["=> Last", "=> On"],
    );
}

#[test]
fn reachable_needs_a_run() {
    gets(&format!("assert reachable active!(Shut) && active!(Moving); {DOOR}"), &[]);
    let text = gets(
        &format!("assert reachable active!(Open) && active!(Moving); {DOOR}"),
        &["error: assert reachable active!(Open) && active!(Moving)"],
    );
    says(&text, "`active!(Open) && active!(Moving)` can't happen");
}

#[test]
fn recoverable_finds_the_point_of_no_return() {
    let text = gets_until_mended(
        "assert recoverable active!(Home);
         state Home { on Go => Out; }
         state Out { on Back => Home; on Go if c.foggy() => Lost; }
         state Lost { on Go => Astray; } state Astray { on Go => Lost; }",
        &["error: assert recoverable active!(Home)"],
        ["on Go => Lost;", "on Go => Lost; after 1h => Home;"],
    );
    says(&text, "2. `on Go if c.foggy() => Lost` in `Out`\n  it is now in `Lost`");
}

#[test]
fn a_machine_that_has_ended_need_not_recover() {
    gets("assert recoverable active!(Home); state Home { on Quit => End; } final state End;", &[]);
}

#[test]
fn a_state_that_is_never_settled_in_cannot_be_named() {
    let text = gets(
        "assert never active!(Passing);
         state A { on Go => Passing; } state Passing { always => A; }",
        &["error: assert never active!(Passing)"],
    );
    says(&text, "names `Passing`, which is in no settled configuration");
}

#[test]
fn an_assertion_cannot_speak_of_data() {
    let text = gets(
        "guard low = c.health < 5; assert never low && active!(A); state A { on Go => A; }",
        &["error: low && active!(A)"],
    );
    says(&text, "it can only speak of states");
}

#[test]
fn allowing_every_lint_leaves_the_assertions_on() {
    source_gets(
        "#[allow(fsm::all)] machine M { assert never active!(A); state A; }",
        &["error: assert never active!(A)"],
    );
}

fn tank() -> &'static str {
    call_in(include_str!("../../../examples/tank/machine.rs"))
}

#[test]
fn the_tank_passes_its_assertions() {
    assert_eq!(tank().matches("assert never").count(), 4);
    source_gets(tank(), &[]);
}

#[test]
fn each_of_the_tanks_interlocks_is_needed() {
    for (interlock, weakened, broken) in [
        ("if crushing || stunned", "if stunned", "firing && crushing"),
        ("if crushing || stunned", "if crushing", "firing && stunned"),
        ("!target_near && !smoking", "!target_near", "active!(MainGun) && smoking"),
        (
            "if crushing || stunned",
            "if crushing || stunned || smoking",
            "active!(MachineGun) && smoking",
        ),
    ] {
        assert_eq!(tank().matches(interlock).count(), 1);
        let reports = on(&tank().replace(interlock, weakened));
        let [report] = &reports[..] else { panic!("{weakened}: {reports:#?}") };
        says(&report.message, &format!("assertion failed: `{broken}`"));
    }
}

#[test]
fn a_tank_that_fires_while_stunned_gets_a_short_story() {
    let reports = on(&tank().replace("if crushing || stunned", "if crushing"));
    let text = reports[0].text();
    let steps: Vec<_> = text.lines().filter_map(|line| line.split_once(". `")).collect();
    let [(_, start), (_, hit), (_, fire)] = steps[..] else { panic!("{text}") };
    says(start, "on LevelStart");
    says(hit, "`on BlastHit => Stunned` in `Ready`");
    says(fire, "=> MainGun` in `Guns`");
}
