//! What named timers and `defer`, and edits of them, do to a chart's old saves.
#![allow(deprecated, reason = "these charts are fragments, so `fsm::dead_end` warns of them")]

use std::time::Duration;

use fsm_runtime::{Outcome, Ticks, fsm};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::format::{JSON, POSTCARD};

/// The states, data and timers of `Washer` that the files of version 1 name, and some more items.
macro_rules! washer {
    ($name:ident { $($more:tt)* } $(Filling { $($filling:tt)* })?) => {
        fsm! {
            #[derive(Debug, PartialEq, Serialize, Deserialize)]
            #[allow(fsm::all)]
            machine $name(pub owner: String, loads: u32) {
                #[allow(dead_code)]
                events { Open }
                $($more)*
                every 7s do _ = elapsed!();
                parallel state Running {
                    let stirs: Vec<u8> = Vec::new();
                    deep history Exactly;
                    history Afresh;
                    after 20s => Idle;
                    state Drum {
                        state Wash {
                            history Direction;
                            state Right;
                        }
                        state Spin {
                            let speed: u16 = 400;
                            every Duration::from_millis((*speed).into()) do _ = elapsed!();
                        }
                    }
                    state Water {
                        state Filling {
                            after 1s do {}
                            after 2s do {}
                            after 4s => Full;
                            $($($filling)*)?
                        }
                        state Full;
                    }
                }
                state Idle;
            }
        }
    };
}

/// Loads both files. What follows a save in a binary file must be left alone.
fn version_1<M: DeserializeOwned + PartialEq + std::fmt::Debug>() -> M {
    let (machine, next): (M, u8) = postcard::from_bytes(&[POSTCARD, &[77]].concat()).unwrap();
    assert_eq!((&serde_json::from_str::<M>(JSON).unwrap(), next), (&machine, 77));
    machine
}

#[test]
fn version_1_loads_into_a_chart_that_has_gained_named_timers() {
    washer!(Timed {
        timer lock = 100ms;
        timer alarm;
        on Open if remaining!(alarm).is_none() do start!(alarm, 5s);
        timeout lock => Idle;
    });
    let mut washer: Timed = version_1();
    assert_eq!(washer.owner(), "Zoë");
    assert_eq!(washer.next_timeout(), Some(Duration::from_millis(100)), "`lock` starts at loading");
    assert_eq!(washer.step(TimedEvent::Open), Outcome::Handled, "`alarm` is stopped");
    assert_eq!(serde_json::to_value(&washer).unwrap()["version"], 2);
}

#[test]
fn version_1_loads_into_a_chart_that_has_gained_a_defer() {
    washer!(Patient { defer Open; });
    let mut washer: Patient = version_1();
    assert_eq!((washer.deferred(), washer.next_timeout()), (0, Some(Duration::from_millis(500))));
    assert_eq!(washer.step(PatientEvent::Open), Outcome::Deferred);
}

#[test]
fn a_new_timer_with_a_computed_time_is_refused() {
    washer!(Computed { timer lock = Duration::from_secs(5); });
    let error = serde_json::from_str::<Computed>(JSON).unwrap_err().to_string();
    assert!(error.contains("lacks the timer `timer lock`"), "{error}");
}

#[test]
fn events_and_named_timers_go_by_name_in_binary_formats_too() {
    fsm! {
        #[derive(Serialize)]
        machine Old {
            time: Ticks;
            events { Stop, Move { x: u8, y: u8 } }
            timer first = 10;
            timer second = 20;
            state Busy {
                defer _;
                timeout first => Busy;
                timeout second => Busy;
            }
        }

        /// Everything is reordered, the timers are retuned, and `Move` has gained an option.
        #[derive(Deserialize)]
        #[fsm(deferred = 2)]
        machine New {
            context log: Vec<String>;
            time: Ticks;
            events { Jump, Move { z: Option<u8>, y: u8, x: u8 }, Stop }
            timer second = 10;
            timer first = 99;
            timeout second do log.push("second".to_owned());
            state Busy {
                defer _;
                timeout first => Ready;
            }
            state Ready {
                on Move { x, y, z } do log.push(format!("{x} {y} {z:?}"));
                on Stop | Jump do log.push("stop".to_owned());
            }
        }
    }
    let mut old = Old::start();
    old.step(OldEvent::Move { x: 1, y: 2 });
    old.step(OldEvent::Stop);
    old.tick(Ticks(4));
    let mut new: New = postcard::from_bytes(&postcard::to_allocvec(&old).unwrap()).unwrap();
    assert_eq!(new.next_timeout(), Some(Ticks(6)));
    let mut log = Vec::new();
    new.tick(Ticks(16), &mut log);
    assert_eq!(log, ["1 2 None", "stop", "second"]);
}

#[test]
fn optional_timers_keep_to_version_1_and_stay_off() {
    fsm! {
        #[derive(Debug, PartialEq, Serialize, Deserialize)]
        machine Lamp(limit: Option<Ticks>) {
            time: Ticks;
            state On {
                every? *limit do {}
                after? *limit => Off;
            }
            final state Off;
        }
    }
    for (limit, spent) in [(None, &["On.every", "On.after Off"][..]), (Some(Ticks(5)), &[])] {
        let save = serde_json::to_value(Lamp::start(limit)).unwrap();
        assert_eq!((&save["version"], save.get("deferred")), (&1.into(), None));
        assert_eq!(save["spent"], serde_json::json!(spent));
        let lamp: Lamp = serde_json::from_value(save).unwrap();
        assert_eq!((lamp.next_timeout(), lamp), (limit, Lamp::start(limit)));
    }
}

fsm! {
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    machine Buzzer {
        state Buzzing { after 1s => Quiet; }
        final state Quiet;
    }
}

#[test]
fn version_1_loads_into_a_chart_that_has_gained_a_pause_or_a_host_that_is_not_active() {
    washer!(Alarmed {
        on Open => Warning;
        state Warning { use buzzer: Buzzer; done => Idle; }
    } Filling { pause while active!(Spin); });
    let mut washer: Alarmed = version_1();
    let timers = |washer: &Alarmed| serde_json::to_value(washer).unwrap()["timers"].take();
    let before = timers(&washer);
    washer.tick(Duration::from_millis(100));
    let after = timers(&washer);
    let key = "Filling.after Full (4s)";
    assert!(before[key].is_u64() && before[key] == after[key] && before != after);

    washer.step(AlarmedEvent::Open);
    washer.tick(Duration::from_secs(1));
    assert_eq!(washer.state(), AlarmedState::Idle);
}

#[test]
fn a_new_sub_machine_in_an_active_state_is_refused_until_the_save_is_given_one() {
    washer!(Buzzing {} Filling { use buzzer: Buzzer; });
    let mut save: serde_json::Value = JSON.parse().unwrap();
    let error = Buzzing::deserialize(&save).unwrap_err().to_string();
    assert!(error.contains("lacks the sub-machine `Filling.buzzer`"), "{error}");
    assert!(error.contains("put a save of that machine under this key in `data`"), "{error}");

    save["data"]["Filling.buzzer"] = serde_json::to_value(Buzzer::start()).unwrap();
    assert!(Buzzing::deserialize(&save).unwrap().is_in(BuzzingState::Filling));
}

#[test]
fn version_2_loads_into_a_chart_that_has_gained_a_host_and_a_pause() {
    use fsm_runtime::Millis;

    use crate::version_2::{JSON, POSTCARD};

    fsm! {
        #[derive(Debug, PartialEq, Deserialize)]
        machine Beep { final state Over; }

        #[derive(Debug, PartialEq, Deserialize)]
        #[allow(fsm::all)]
        machine Link(patience: Option<Millis>) {
            time: Millis;
            #[allow(dead_code)]
            events { Ack, Flush, Send(u8, Option<char>) }
            internal events { Audit(u32) }
            timer session = 60s;
            state Dialling {
                pause while active!(Up);
                timer retry;
                defer Send(..) | Flush | Audit(_);
                on Ack => Up do raise!(Audit(0));
                after? *patience => Down;
            }
            state Up {
                use beep: Beep;
                done => Down;
            }
            state Down { defer _; }
        }
    }
    let mut link: Link = postcard::from_bytes(POSTCARD).unwrap();
    assert_eq!(link, serde_json::from_str(JSON).unwrap());
    assert_eq!((link.deferred(), link.next_timeout()), (4, Some(Millis(59_750))));
    link.step(LinkEvent::Ack);
    assert_eq!(link.state(), LinkState::Down);
}
