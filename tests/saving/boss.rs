//! Machines three deep with a pause, and a seeded way to drive them.

use fsm_runtime::{Millis, Outcome, fsm};
use serde::{Deserialize, Serialize};

use crate::chart::Log;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Combat {
    Attack,
    Feint(u8),
    Stun,
    Rest,
}

fsm! {
    /// Can fail, and has no `catch`.
    #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
    pub machine Swing(damage: u8) {
        context log: Log;
        time: Millis;
        error: u8;
        events: Combat;

        state Windup {
            defer Feint(_);
            after 200ms => Strike do if *damage == 2 {
                Err(*damage)?
            };
            #[allow(fsm::dead_rule)]
            after 700ms => Strike;
        }
        state Strike {
            on Feint(side) do log.push(format!("feint {side} at {:?}", elapsed!()));
            after 400ms => Landed do log.push(format!("hit for {damage}"));
        }
        final state Landed;
    }

    #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
    pub machine Combo {
        context log: Log;
        time: Millis;
        error: u8;
        events: Combat;
        let swings: u8 = 1;

        state Swinging {
            pub use swing: Swing(*swings);
            forward Feint(_);
            done if *swings < 2 => Swinging do *swings += 1;
            done => Over;
        }
        final state Over;
    }

    #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
    pub machine Boss {
        context log: Log;
        time: Millis;
        error: u8;
        events: Combat;

        parallel state Alive {
            state Brain {
                pause while active!(Stunned);
                every 1s do log.push(format!("roar at {:?}", elapsed!()));

                state Idle { on Attack => Slam; }
                state Slam {
                    pub use combo: Combo;
                    forward Feint(_);
                    on Rest if combo.is_done() => Idle;
                    catch code do log.push(format!("error {code}"));
                }
            }
            state Body {
                state Fine { on Stun => Stunned; }
                state Stunned { after 300ms => Fine; }
            }
        }
    }
}

/// One input drawn from `seed`, which it advances.
pub fn drive(boss: &mut Boss, seed: &mut u64, log: &mut Log) -> Result<Outcome, u8> {
    *seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
    let draw = (*seed >> 33) as u32;
    let event = match draw % 10 {
        0 => Combat::Attack,
        1 => Combat::Feint((draw >> 8) as u8),
        2 => Combat::Stun,
        3 => Combat::Rest,
        _ => return boss.tick(Millis(draw % 330), log),
    };
    boss.step(event, log)
}

/// Paused in its second swing, which has a spent `after` and a stored event.
pub fn stunned() -> Boss {
    let log = &mut Log::new();
    let mut boss = Boss::start(log).unwrap();
    for (event, wait) in [(Combat::Attack, 850), (Combat::Feint(3), 20), (Combat::Stun, 100)] {
        boss.step(event, log).unwrap();
        boss.tick(Millis(wait), log).unwrap();
    }
    assert_eq!(log, &["hit for 1", "error 2"]);
    boss
}
