//! What edits to a chart do to its old saves.

use fsm_runtime::{Ticks, fsm};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

fsm! {
    #[derive(Serialize)]
    machine Before {
        time: Ticks;
        state Rest { after 10 => Hunt(7); }
        state Hunt(prey: u8) {
            after 100 => Rest;
            every 30 do *prey += 1;
        }
    }

    /// Renamed, reordered, retuned, retargeted, wrapped in a parent, and with new states and timers.
    #[derive(Deserialize)]
    machine Grown {
        time: Ticks;
        initial Rest;
        state Sleep { after 5 => Awake; }
        state Awake {
            initial Rest;
            after 500 => Sleep;
            state Hunt(pub prey: u8) {
                every 40 do *prey += 1;
                after 200 => Feed;
            }
            state Feed { after 20 => Rest; }
            state Rest { after 10 => Hunt(7); }
        }
    }

    #[derive(Deserialize)]
    machine Renamed {
        time: Ticks;
        state Rest { after 10 => Stalk; }
        state Stalk { after 100 => Rest; }
    }
}

fn load<M: DeserializeOwned>() -> [Result<M, String>; 2] {
    let mut old = Before::start();
    old.tick(Ticks(45));
    let json = serde_json::from_str(&serde_json::to_string(&old).unwrap());
    let binary = postcard::from_bytes(&postcard::to_allocvec(&old).unwrap());
    [json.map_err(|error| error.to_string()), binary.map_err(|error| error.to_string())]
}

#[test]
fn a_chart_that_has_grown_loads_old_saves() {
    for grown in load::<Grown>() {
        let mut grown = grown.unwrap();
        assert!(grown.active().eq([GrownState::Awake, GrownState::Hunt]));
        assert_eq!((grown.prey(), grown.next_timeout()), (Some(&8), Some(Ticks(25))));
        grown.tick(Ticks(65));
        assert_eq!(grown.state(), GrownState::Feed, "a running timer keeps the time it had left");
        grown.tick(Ticks(435));
        assert_eq!(grown.state(), GrownState::Sleep, "a new timer starts at loading");
    }
}

#[test]
fn a_renamed_state_is_refused() {
    let [json, binary] = load::<Renamed>();
    assert!(json.is_err_and(|error| error.contains("unknown state `Hunt`")));
    assert!(binary.is_err());
}

#[test]
fn timers_that_differ_only_in_time_keep_their_own() {
    fsm! {
        #[derive(Serialize)]
        #[allow(fsm::dead_end)]
        machine Old {
            context log: Vec<u32>;
            time: Ticks;
            state On {
                every 10 do log.push(10);
                every 25 do log.push(25);
                after 2 do log.push(2);
                after 30 do log.push(30);
            }
        }

        /// One timer is added above the others, two are swapped, and the last is retuned.
        #[derive(Deserialize)]
        #[allow(fsm::dead_end)]
        machine New {
            context log: Vec<u32>;
            time: Ticks;
            state On {
                every 100 do log.push(100);
                every 25 do log.push(25);
                every 10 do log.push(10);
                after 2 do log.push(2);
                after 90 do log.push(90);
            }
        }
    }
    let mut old = Old::start(&mut Vec::new());
    old.tick(Ticks(5), &mut Vec::new());
    let mut new: New = serde_json::from_value(serde_json::to_value(&old).unwrap()).unwrap();
    let mut log = Vec::new();
    new.tick(Ticks(25), &mut log);
    assert_eq!(log, [10, 10, 25, 10, 90]);
}
