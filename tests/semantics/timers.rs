//! The first phase of a tick.

use std::time::Duration;

use fsm_runtime::{Outcome, fsm};

use crate::support::{Log, active, moves, ms};

fsm! {
    machine Lights {
        events { Button }
        state Red {
            after 30ms => Green;
            on Button => Green;
        }
        state Green { after 20ms => Amber; }
        state Amber { after 5ms => Red; }
    }
}

#[test]
fn a_deadline_at_the_very_end_of_a_tick_is_due() {
    let (mut lights, instant) = (Lights::start(), Duration::from_nanos(1));
    assert_eq!(lights.tick(ms(30) - instant), Outcome::Ignored);
    assert_eq!(lights.tick(instant), Outcome::Transitioned);
}

#[test]
fn a_timer_starts_at_the_instant_of_its_entry_even_within_a_tick() {
    let mut lights = Lights::start();
    assert_eq!(moves(|log| lights.tick_with(ms(57), log)), "-Red +Green -Green +Amber -Amber +Red");
    assert_eq!(lights.next_timeout(), Some(ms(28)));
}

#[test]
fn a_timer_dies_with_its_state_and_events_take_no_time() {
    let mut lights = Lights::start();
    lights.tick(ms(29));
    lights.step(LightsEvent::Button);
    assert_eq!((lights.tick(ms(19)), lights.next_timeout()), (Outcome::Ignored, Some(ms(1))));
}

#[test]
fn ties_go_by_state_outermost_and_first_written_first_and_then_by_rule() {
    fsm! {
        machine Tied {
            context log: Log;
            parallel state Both {
                state Left {
                    state Inner { after 2ms do log.say("inner"); }
                    every 2ms do log.say("left");
                    after 2ms do log.say("left-again");
                }
                state Right {
                    after 2ms do log.say("right");
                    after 1ms do log.say("early");
                }
                after 2ms do log.say("both");
            }
            after 2ms do log.say("machine");
        }
    }

    let log = &mut Log::default();
    Tied::start(log).tick(ms(2), log);
    assert_eq!(log.take(), "early machine both left left-again inner right");
}

#[test]
fn each_timer_fires_alone_and_the_machine_settles_before_the_next() {
    fsm! {
        machine Race {
            context log: Log;
            events { Leave }
            parallel state Both {
                on Leave => Away;
                state Left {
                    state A {
                        after 1ms => B do if log.level > 0 {
                            raise!(Leave)
                        };
                    }
                    state B;
                }
                state Right {
                    state C { after 1ms => D; }
                    state D;
                }
            }
            state Away;
        }
    }

    let race = |level| {
        let log = &mut Log::default();
        log.level = level;
        moves(|observer| Race::start(log).tick_with(ms(1), log, observer))
    };
    assert_eq!(race(0), "-A +B -C +D");
    assert_eq!(race(1), "-A +B -C -Right -B -Left -Both +Away");
}

#[test]
fn after_is_spent_once_due_even_if_its_guard_is_false() {
    fsm! {
        machine Once {
            context log: Log;
            state Outer {
                after 1ms if log.level > 0 => Away;
                after 2ms do log.say("once");
                after 3ms => Second;
                state First;
                state Second { entry { log.say("second") } }
            }
            state Away;
        }
    }

    let log = &mut Log::default();
    let mut once = Once::start(log);
    assert_eq!(once.tick(ms(1), log), Outcome::Ignored);
    log.level = 1;
    once.tick(ms(100), log);
    assert_eq!((log.take().as_str(), active(&once).as_str()), ("once second", "Outer Second"));
    assert_eq!((once.next_timeout(), once.tick(Duration::MAX, log)), (None, Outcome::Ignored));
}

#[test]
fn every_keeps_its_phase_whatever_its_guard_says() {
    fsm! {
        machine Metronome {
            context log: Log;
            state Beating { every 10ms if log.level > 0 do log.say(elapsed!().as_millis()); }
        }
    }

    let log = &mut Log::default();
    let mut metronome = Metronome::start(log);
    metronome.tick(ms(17), log);
    log.level = 1;
    metronome.tick(ms(27), log);
    assert_eq!((log.take().as_str(), metronome.next_timeout()), ("20 30 40", Some(ms(6))));
}

#[test]
fn an_expression_is_evaluated_on_entry_and_for_every_at_each_beat_before_its_guard() {
    fsm! {
        machine Slowing {
            context log: Log;
            state Beating {
                after log.pass("after", ms(4 + u64::from(log.level))) do log.say("due");
                every {
                    log.level += 1;
                    log.pass("every", ms(log.level.into()))
                } if log.level != 2 do log.say(elapsed!().as_millis());
            }
        }
    }

    let log = &mut Log::default();
    let mut slowing = Slowing::start(log);
    assert_eq!(log.take(), "after every");
    slowing.tick(ms(6), log);
    assert_eq!(log.take(), "every every 3 due every 6");
    assert_eq!(slowing.next_timeout(), Some(ms(4)));
}

#[test]
fn a_zero_timer_waits_for_a_tick_which_may_be_empty() {
    fsm! {
        machine Hurry {
            state First { after 0s => Second; }
            state Second { after 0s => Third; }
            state Third;
        }
    }

    let mut hurry = Hurry::start();
    assert_eq!((hurry.state(), hurry.next_timeout()), (HurryState::First, Some(ms(0))));
    hurry.tick(ms(0));
    assert_eq!(hurry.state(), HurryState::Third);
}
