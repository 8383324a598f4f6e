//! What stands still under a `pause`, and what doesn't.

use fsm_runtime::prelude::*;
use fsm_runtime::{Outcome, fsm};

use crate::support::{Log, active, ms};

#[derive(Clone, Copy)]
enum Blow {
    Stun,
    Poke,
    Later,
    Kill,
}

fsm! {
    machine Swing {
        context log: Log;
        events: Blow;
        state Windup {
            on Poke do log.say("parry");
            after 30ms => Struck;
        }
        final state Struck { entry { log.say("strike") } }
    }

    machine Fighter {
        context log: Log;
        events: Blow;
        guard is_out = active!(Stunned);

        on Kill => Dead;
        on Poke do log.say("outer");
        parallel state Alive {
            state Brain {
                pause while is_out;
                every 20ms do log.say(format_args!("beat@{}", elapsed!().as_millis()));

                state Attacking {
                    use swing: Swing;
                    forward Poke;
                    defer Later;
                    done => Resting;
                }
                state Resting {
                    tick { log.say("rest") }
                    on Later do log.say("later");
                }
            }
            state Body {
                state Fine { on Stun => Stunned; }
                state Stunned { after 100ms => Fine; }
            }
        }
        final state Dead;
    }
}

#[test]
fn timers_elapsed_and_sub_machines_go_on_where_they_stopped() {
    for frame in [1, 5, 125] {
        let log = &mut Log::default();
        let mut fighter = Fighter::start(log);
        fighter.tick(ms(15), log);
        fighter.step(Blow::Stun, log);
        assert_eq!(fighter.next_timeout(), Some(ms(100)));
        assert!(fighter.timers().eq([("every 20ms", ms(5)), ("after 100ms", ms(100))]));
        for _ in 0..125 / frame {
            fighter.tick(ms(frame), log);
        }
        assert_eq!(log.take().replace(" rest", ""), "beat@20 strike beat@40");
    }
}

#[test]
fn only_defer_is_still_asked_and_a_rule_from_outside_leaves() {
    let log = &mut Log::default();
    let mut fighter = Fighter::start(log);
    fighter.step(Blow::Poke, log);
    fighter.step(Blow::Stun, log);
    fighter.step(Blow::Poke, log);
    assert_eq!(log.take(), "parry outer");
    assert_eq!(fighter.step(Blow::Later, log), Outcome::Deferred);
    assert_eq!(active(&fighter), "Alive Brain Attacking Body Stunned");
    fighter.step(Blow::Kill, log);
    assert!(fighter.is_done());
}

#[test]
fn a_paused_tick_block_needs_no_polling() {
    let log = &mut Log::default();
    let mut fighter = Fighter::start(log);
    fighter.tick(ms(30), log);
    assert!(fighter.is_polling());
    fighter.step(Blow::Stun, log);
    assert!(!fighter.is_polling() && !fighter.can(&Blow::Later, log));
    assert_eq!(fighter.tick(ms(50), log), Outcome::Ignored);
}
