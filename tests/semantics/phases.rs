//! The later phases of a tick: conditions, then work.

use fsm_runtime::{Outcome, fsm};

use crate::support::{Log, active, moves, ms};

#[test]
fn a_tick_fires_timers_then_conditions_then_work_and_settles_after_each() {
    fsm! {
        machine Frame {
            context log: Log;
            events { Echo }
            on Echo do log.say("echo");
            state First {
                tick { log.say("never") }
                when log.level == 0 => Third do log.say("never");
                after 1ms => Second do {
                    log.say("timer");
                    raise!(Echo)
                }
            }
            state Second {
                when log.level == 0 => Third do {
                    log.say("when");
                    raise!(Echo)
                }
            }
            state Third {
                tick {
                    log.say("work");
                    raise!(Echo)
                }
            }
        }
    }

    let log = &mut Log::default();
    Frame::start(log).tick(ms(1), log);
    assert_eq!(log.take(), "timer echo when echo work echo");
}

#[test]
fn a_parents_first_true_when_beats_its_childrens() {
    fsm! {
        machine Guard {
            context level: u8;
            state Outer {
                state Inner { when *level > 0 => ByChild; }
                when *level > 2 => ByFirst;
                when *level > 1 => BySecond;
            }
            state ByFirst;
            state BySecond;
            state ByChild;
        }
    }

    let reached = |mut level| {
        let mut guard = Guard::start(&mut level);
        guard.tick(ms(1), &mut level);
        guard.state().name()
    };
    assert_eq!([3, 2, 1, 0].map(reached), ["ByFirst", "BySecond", "ByChild", "Inner"]);
}

#[test]
fn conditions_make_one_step_a_tick_and_none_for_an_event() {
    fsm! {
        machine Blinker {
            events { Poke }
            on Poke;
            parallel state Both {
                state Left {
                    state A { when true => B; }
                    state B { when true => A; }
                }
                state Right {
                    state C { when true => D; }
                    state D { when true => C; }
                }
            }
        }
    }

    let mut blinker = Blinker::start();
    assert_eq!(blinker.step(BlinkerEvent::Poke), Outcome::Handled);
    assert_eq!(moves(|log| blinker.tick_with(ms(1_000), log)), "-C -A +B +D");
    assert_eq!(moves(|log| blinker.tick_with(ms(0), log)), "-D -B +A +C");
}

#[test]
fn always_stops_a_timer_and_when_comes_too_late() {
    fsm! {
        machine Bomb {
            context cut: (bool, bool);
            state Armed {
                always if cut.0 => Safe;
                when cut.1 => Safe;
                after 1ms => Blown;
            }
            final state Safe;
            final state Blown;
        }
    }

    let fate = |mut cut| {
        let mut bomb = Bomb::start(&mut (false, false));
        bomb.tick(ms(1), &mut cut);
        active(&bomb)
    };
    assert_eq!([(true, false), (false, true)].map(fate), ["Safe", "Blown"]);
}

#[test]
fn work_runs_outermost_and_first_written_first_with_the_whole_dt() {
    fsm! {
        machine Crew {
            context log: Log;
            parallel state Both {
                state Left {
                    state Early {
                        after 7ms => Late;
                        tick { log.say("early") }
                    }
                    state Late { tick(dt) { log.say(dt.as_millis()) } }
                    tick { log.say("left") }
                }
                state Right {
                    tick { log.say("right") }
                    tick { log.say("again") }
                }
                tick { log.say("both") }
            }
            tick { log.say("machine") }
        }
    }

    let log = &mut Log::default();
    Crew::start(log).tick(ms(10), log);
    assert_eq!(log.take(), "machine both left 10 right again");
}

#[test]
fn the_machine_settles_only_after_all_the_work() {
    fsm! {
        machine Worker {
            context log: Log;
            state Outer {
                tick { log.level = 1 }
                always if log.level > 0 => Away do log.say("always");
                state Inner { tick { log.say("inner") } }
            }
            state Away { tick { log.say("never") } }
        }
    }

    let log = &mut Log::default();
    assert_eq!(Worker::start(log).tick(ms(1), log), Outcome::Transitioned);
    assert_eq!(log.take(), "inner always");
}
