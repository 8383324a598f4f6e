//! `var` and `set!` at run time, where a `var` is a `let` that only `set!` changes.

use fsm_runtime::prelude::*;
use fsm_runtime::{Ticks, fsm};
use serde::{Deserialize, Serialize};

use crate::support::block_on;

#[derive(Debug, PartialEq)]
struct Reading {
    count: u8,
}

#[test]
fn code_reads_a_var_wherever_it_can_read_a_let() {
    fsm! {
        machine Meter {
            context seen: Vec<String>;
            events { Go }
            pub var count: u8 = 1;

            state Only {
                on Go if *count < 9 do {
                    set!(count, *count + 1);
                    seen.push(format!("{count} {count:#x} {} {}", count, *count + 1));
                    assert_eq!(count, &2);
                    assert!(matches!(count, 2) && vec![count].pop() == Some(&2));
                    seen.push(count.to_string());
                    seen.push(format!("{:?}", Reading { count: *count }));
                    let add = |more: u8| count + more;
                    seen.push(add(3).to_string());
                    if *count == 2 {
                        set!(count, count * 2)
                    } else {
                        set!(count, 0)
                    }
                    seen.push(Reading { count: count.pow(2) }.count.to_string());
                }
            }
        }
    }

    let mut seen = Vec::new();
    let mut meter = Meter::start(&mut seen);
    meter.step(MeterEvent::Go, &mut seen);
    assert_eq!(seen, ["2 0x2 2 3", "2", "Reading { count: 2 }", "5", "16"]);
    assert_eq!(*meter.count(), 4);
}

#[test]
fn every_kind_of_action_can_set_one_and_a_state_makes_its_own_anew() {
    fsm! {
        machine Tally {
            time: Ticks;
            events { Add(Vec<i32>), Leave }
            pub var total: i32 = 0;

            state Open {
                pub var doubled: i32 = *total * 2;
                entry { set!(total, *total + 1) }
                exit { set!(total, *total * 10) }
                tick { set!(doubled, -*doubled) }
                #[allow(fsm::var_overflow)]
                on Add(all) do all.iter().for_each(|one| set!(total, *total + one));
                on Leave => Shut(*total);
            }
            state Shut(pub last: i32) {
                after Ticks(total.unsigned_abs()) => Open do set!(total, 4);
            }
        }
    }

    let mut tally = Tally::start();
    tally.step(TallyEvent::Add(vec![2, 3]));
    tally.step(TallyEvent::Leave);
    assert_eq!((tally.last(), tally.doubled()), (Some(&60), None));
    tally.tick(Ticks(60));
    assert_eq!((*tally.total(), tally.doubled()), (5, Some(&-8)));
}

#[test]
fn a_set_before_an_error_or_an_await_stays() {
    fsm! {
        async machine Retry {
            events { Try(bool) }
            error: ();
            pub var stage: u8 = 0;

            state Only {
                on Try(works) do {
                    set!(stage, 1);
                    set!(stage, async { 2 }.await);
                    works.then_some(()).ok_or(())?;
                    set!(stage, 3);
                }
            }
        }
    }

    fn sendable<T: Send>(future: T) -> T {
        future
    }
    let mut retry = block_on(Retry::start()).unwrap();
    assert!(block_on(sendable(retry.step(RetryEvent::Try(false)))).is_err());
    assert_eq!(*retry.stage(), 2);
    block_on(retry.step(RetryEvent::Try(true))).unwrap();
    assert_eq!(*retry.stage(), 3);
}

macro_rules! door {
    ($name:ident, $($items:tt)*) => {
        fsm! {
            #[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
            machine $name {
                events: Knock;
                state Shut {
                    $($items)*
                }
            }
        }
    };
}

enum Knock {
    Knock,
}

door!(WithVar, var knocks: u8 = 0; on Knock if *knocks < 2 do set!(knocks, *knocks + 1););
door!(WithLet, let knocks: u8 = 0; on Knock if *knocks < 2 do *knocks += 1;);

#[test]
fn a_var_is_stored_shown_and_saved_as_a_let_is() {
    let (mut with_var, mut with_let) = (WithVar::start(), WithLet::start());
    with_var.step(Knock::Knock);
    with_let.step(Knock::Knock);
    assert_eq!(size_of::<WithVar>(), size_of::<WithLet>());
    assert_eq!(format!("{with_var:?}").replace("Var", "Let"), format!("{with_let:?}"));

    let saved = serde_json::to_string(&with_let).unwrap().replace("Let", "Var");
    let mut loaded: WithVar = serde_json::from_str(&saved).unwrap();
    assert_eq!(loaded, with_var);
    assert!(loaded.can(&Knock::Knock, &()));
    loaded.step(Knock::Knock);
    assert!(!loaded.can(&Knock::Knock, &()));
}

#[test]
fn var_and_set_stay_free_as_names() {
    macro_rules! set {
        ($place:expr, $value:expr) => {
            $place = $value
        };
    }
    fsm! {
        machine Old {
            context level: u8;
            events { Go }
            let var: u8 = 7;
            state Only { on Go do set!(*level, *var); }
        }
    }

    let mut level = 0;
    Old::start(&mut level).step(OldEvent::Go, &mut level);
    assert_eq!(level, 7);
}
