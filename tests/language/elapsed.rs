//! `elapsed!()` is the time since the state that it is written in was entered.

use std::time::Duration;

use fsm_runtime::{Millis, Ticks, fsm};

use crate::support::{Log, active, ms};

#[test]
fn each_state_counts_from_its_own_entry() {
    fsm! {
        machine Ages {
            context log: Log;
            events { Next, Restart }
            tick { log.say(elapsed!().as_millis()) }

            state Outer {
                on Restart => Outer;
                tick { log.say(elapsed!().as_millis()) }
                state First { on Next => Second; }
                state Second { tick { log.say(format!("{:?}", elapsed!())) } }
            }
        }
    }

    let mut log = Log::default();
    let mut ages = Ages::start(&mut log);
    for (event, dt) in [(AgesEvent::Restart, 1), (AgesEvent::Restart, 20), (AgesEvent::Next, 300)] {
        ages.step(event, &mut log);
        ages.tick(ms(dt), &mut log);
    }
    assert_eq!(log.take(), "1 1 21 20 321 320 300ms");
}

#[test]
fn every_kind_of_code_reads_it_at_its_own_instant() {
    fsm! {
        machine Lap {
            context log: Log;
            time: Ticks;

            state Running {
                let born: u32 = elapsed!().0;
                entry { log.say(*born + elapsed!().0) }
                exit { log.say(format_args!("exit{}", elapsed!().0)) }
                every elapsed!() + Ticks(1) do log.say(elapsed!().0);
                after 10 if elapsed!() == Ticks(10) => Resting(elapsed!());
            }
            state Resting(pub lap: Ticks) { tick { log.say(elapsed!().0) } }
        }
    }

    let mut log = Log::default();
    let mut lap = Lap::start(&mut log);
    lap.tick(Ticks(14), &mut log);
    assert_eq!((log.take().as_str(), lap.lap()), ("0 1 3 7 exit10 4", Some(&Ticks(10))));
}

#[test]
fn a_named_guard_reads_the_time_of_the_state_that_declares_it() {
    fsm! {
        machine Shift {
            time: Millis;
            state Working {
                guard tired = elapsed!() >= Millis(100);
                state Lift { after 30ms => Carry; }
                state Carry {
                    after 30ms => Lift;
                    always if tired => Home;
                }
            }
            final state Home;
        }
    }

    let mut shift = Shift::start();
    shift.tick(Millis(99));
    assert_eq!(active(&shift), "Working Carry");
    shift.tick(Millis(1));
    assert_eq!(active(&shift), "Home");
}

#[test]
fn it_saturates() {
    fsm! {
        machine Forever {
            context age: Duration;
            state Waiting { tick { *age = elapsed!() } }
        }
    }

    let mut age = Duration::ZERO;
    let mut forever = Forever::start(&mut age);
    forever.tick(Duration::MAX, &mut age);
    forever.tick(ms(1), &mut age);
    assert_eq!(age, Duration::from_nanos(u64::MAX));
}

#[test]
fn an_always_that_reads_it_is_asked_before_the_next_timer_or_when() {
    fsm! {
        machine Race {
            context is_open: bool;
            time: Millis;
            state Waiting {
                guard is_time = elapsed!() >= Millis(100);
                always if is_time => Early;
                after 200ms => Late;
                when *is_open => Polled;
            }
            state Early { after 0ms => Won; }
            final state Won;
            final state Late;
            final state Polled;
        }
    }

    for (dt, mut is_open) in [(100, true), (150, false), (200, false), (300, true)] {
        let mut race = Race::start(&mut false);
        race.tick(Millis(dt), &mut is_open);
        assert_eq!(race.state(), RaceState::Won, "{dt}");
    }
}

#[test]
fn an_always_needs_polling_only_while_it_reads_it() {
    fsm! {
        machine Kettle {
            context is_dry: bool;
            state Heating { always if elapsed!() >= ms(100) => Hot; }
            state Hot { always if *is_dry => Heating; }
        }
    }

    let mut kettle = Kettle::start(&mut false);
    assert!(kettle.is_polling());
    kettle.tick(ms(100), &mut false);
    assert_eq!((kettle.state(), kettle.is_polling()), (KettleState::Hot, false));
}
