//! A machine with one of everything that a save holds, and a seeded way to drive it.

use std::time::Duration;

use fsm_runtime::{Outcome, fsm};
use serde::{Deserialize, Serialize};

pub type Log = Vec<String>;

fsm! {
    #[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
    pub machine Washer(pub owner: String) {
        context log: Log;
        #[derive(Clone, Copy)]
        events { Start, Pause, Resume, Rinse, Stir, Unplug }
        let loads: u32 = 0;

        every 7s do log.push(format!("{owner} has done {loads} loads in {:?}", elapsed!()));

        state Idle {
            on Start => Running do *loads += 1;
            on Unplug if *loads > 1 => Off;
        }
        parallel state Running {
            let stirs: Vec<u8> = Vec::new();
            deep history Exactly;
            history Afresh;
            entry { log.push("running".to_owned()) }
            on Pause => Paused(format!("after {} stirs", stirs.len()));
            on Stir do stirs.push(1);
            after 20s => Idle;

            state Drum {
                state Wash {
                    history Direction;
                    on Rinse => Spin;
                    state Left { after 300ms => Right do log.push("right".to_owned()); }
                    state Right { after 500ms => Left do log.push("left".to_owned()); }
                }
                state Spin {
                    let speed: u16 = 400;
                    every Duration::from_millis((*speed).into()) do {
                        *speed += 50;
                        log.push(format!("{speed} rpm"))
                    }
                    when elapsed!() > Duration::from_secs(3) => Direction;
                }
            }
            state Water {
                state Filling {
                    after 1s do log.push("half full".to_owned());
                    after 2s do log.push("nearly full".to_owned());
                    after 4s => Full;
                }
                state Full { on Rinse => Filling; }
            }
        }
        state Paused(note: String) {
            exit { log.push(note.clone()) }
            on Resume => Exactly;
            on Start => Afresh;
        }
        final state Off;
    }
}

/// One input drawn from `seed`, which it advances.
pub fn drive(washer: &mut Washer, seed: &mut u64, log: &mut Log) -> Outcome {
    use WasherEvent::*;
    *seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
    let draw = (*seed >> 33) as usize;
    match [Start, Pause, Resume, Resume, Rinse, Stir, Unplug].get(draw % 16) {
        Some(&event) => washer.step(event, log),
        None if draw.is_multiple_of(23) => washer.tick(Duration::from_secs(21), log),
        None => washer.tick(Duration::from_micros((draw % 1_500_000) as u64), log),
    }
}

/// Spinning and filling, with one timer spent and every history set.
pub fn mid_cycle() -> Washer {
    let log = &mut Log::new();
    let mut washer = Washer::start("Zoë".to_owned(), log);
    washer.step(WasherEvent::Start, log);
    washer.tick(Duration::from_millis(350), log);
    for event in [WasherEvent::Pause, WasherEvent::Resume, WasherEvent::Stir, WasherEvent::Rinse] {
        washer.step(event, log);
    }
    washer.tick(Duration::from_millis(1_250), log);
    washer
}
