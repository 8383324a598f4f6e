//! Calls that would not end. `tests/hygiene/edition2021` runs these too, without debug assertions.

use std::panic::{AssertUnwindSafe, catch_unwind};

use fsm_runtime::{Millis, Outcome, fsm};

/// Checks that `call` overruns: with debug assertions, by a panic that says all of `words`.
#[track_caller]
fn assert_overruns(words: &[&str], call: impl FnOnce() -> Outcome) {
    let result = catch_unwind(AssertUnwindSafe(call));
    if cfg!(debug_assertions) {
        let message = *result.unwrap_err().downcast::<String>().unwrap();
        assert!(words.iter().all(|word| message.contains(word)), "{message}");
    } else {
        assert_eq!(result.unwrap(), Outcome::Overrun);
    }
}

/// A machine that raises as many events as it is told to, on the way into a final state.
macro_rules! flood {
    ($(#[$attribute:meta])?) => {
        fsm! {
            $(#[$attribute])?
            machine Flood {
                context heard: u32;
                events { Raise(u32), Drop }
                on Raise(count) => Flooded do for _ in 0..count {
                    raise!(Drop)
                };
                on Drop do *heard += 1;
                state Job {
                    done do *heard += 100;
                    state Dry;
                    final state Flooded { entry { *heard += 1_000 } }
                }
            }
        }
    };
}

#[test]
fn the_queue_holds_sixteen_events_and_done_has_room_of_its_own() {
    flood!();
    let mut heard = 0;
    Flood::start(&mut 0).step(FloodEvent::Raise(16), &mut heard);
    assert_eq!(heard, 1_116);
}

#[test]
fn a_raise_that_does_not_fit_stops_the_call_after_its_step() {
    flood!();
    let (mut flood, mut heard) = (Flood::start(&mut 0), 0);
    assert_overruns(&["Flood", "Flooded", "queue"], || {
        flood.step(FloodEvent::Raise(17), &mut heard)
    });
    assert_eq!((flood.state(), heard), (FloodState::Flooded, 1_000));
    assert_eq!((flood.step(FloodEvent::Drop, &mut heard), heard), (Outcome::Handled, 1_001));
}

#[test]
fn the_queue_can_be_given_another_size() {
    flood!(#[fsm(queue = 300)]);
    let (mut flood, mut heard) = (Flood::start(&mut 0), 0);
    flood.step(FloodEvent::Raise(300), &mut heard);
    assert_eq!(heard, 1_400);
    assert_overruns(&["queue"], || flood.step(FloodEvent::Raise(301), &mut heard));
}

fsm! {
    /// Each of its loops takes one step for each of `laps`.
    machine Spinner {
        context laps: u32;
        events { Eager, Echo, Hurry }
        time: Millis;

        state Idle {
            on Eager => Looping;
            on Echo do {
                *laps -= 1;
                if *laps > 0 {
                    raise!(Echo)
                }
            }
            on Hurry => Hurrying;
        }
        state Looping {
            always if *laps > 0 do *laps -= 1;
            always => Idle;
        }
        state Hurrying {
            after 0ms if *laps > 0 => Hurrying do *laps -= 1;
            on Hurry => Idle;
            tick { *laps += 1_000_000 }
        }
    }
}

#[test]
fn a_thousand_steps_with_no_time_passing_are_an_overrun() {
    let (mut spinner, mut laps) = (Spinner::start(&mut 0), 999);
    assert_eq!((spinner.step(SpinnerEvent::Echo, &mut laps), laps), (Outcome::Handled, 0));
    laps = 5_000;
    assert_overruns(&["Spinner", "Idle", "1,000"], || spinner.step(SpinnerEvent::Echo, &mut laps));
    assert_eq!(laps, 4_000);
}

#[test]
fn a_loop_of_always_rules_goes_on_in_the_next_call() {
    let (mut spinner, mut laps) = (Spinner::start(&mut 0), 1_500);
    assert_overruns(&["Looping", "1,000"], || spinner.step(SpinnerEvent::Eager, &mut laps));
    assert_eq!((spinner.state(), laps), (SpinnerState::Looping, 501));
    spinner.tick(Millis(0), &mut laps);
    assert_eq!((spinner.state(), laps), (SpinnerState::Idle, 0));
}

#[test]
fn a_loop_of_zero_timers_stops_its_tick_before_the_work() {
    let (mut spinner, mut laps) = (Spinner::start(&mut 0), 5_000);
    spinner.step(SpinnerEvent::Hurry, &mut laps);
    assert_overruns(&["Hurrying", "1,000"], || spinner.tick(Millis(1), &mut laps));
    assert_eq!(laps, 4_000);
}

#[test]
fn due_timers_count_even_if_their_guards_are_false() {
    fsm! {
        #[allow(fsm::dead_end)]
        machine Stuck {
            context period: u32;
            time: Millis;
            state Beating { every Millis(*period) if *period > 0; }
        }
    }

    assert_overruns(&["Stuck", "1,000"], || Stuck::start(&mut 0).tick(Millis(1), &mut 0));
    assert_eq!(Stuck::start(&mut 1).tick(Millis(5_000), &mut 1), Outcome::Handled);
}

#[test]
fn start_returns_the_machine_as_it_stands() {
    fsm! {
        machine Restless {
            context laps: u32;
            state Looping {
                always if *laps > 0 do *laps -= 1;
                always => Over;
            }
            final state Over;
        }
    }

    let mut laps = 1_001;
    assert_overruns(&["Restless", "Looping"], || {
        let is_cut_short = Restless::start(&mut laps).state() == RestlessState::Looping;
        if is_cut_short { Outcome::Overrun } else { Outcome::Ignored }
    });
    assert_eq!(laps, 1);
}

#[test]
fn the_largest_queue_can_be_filled() {
    flood!(#[fsm(queue = 4096)]);
    let mut heard = 0;
    let outcome = Flood::start(&mut 0).step(FloodEvent::Raise(4096), &mut heard);
    assert_eq!((outcome, heard), (Outcome::Transitioned, 5_196));
}

#[test]
fn a_period_of_zero_is_named() {
    fsm! {
        #[allow(fsm::dead_end)]
        machine Poller {
            context period: u32;
            time: Millis;
            every Millis(7);
            state Polling { every Millis(*period); }
        }
    }

    assert_overruns(&["`every Millis(*period)` in `Polling`", "zero"], || {
        Poller::start(&mut 0).tick(Millis(1), &mut 0)
    });
}
