//! Literals with units, and the three types of time.

use std::time::Duration;

use fsm_runtime::{Millis, Outcome, Ticks, fsm};

/// The time that a machine with these headers reads from an operand of `after`.
macro_rules! timeout {
    ($operand:expr $(, $time:ty)?) => {{
        fsm! {
            machine Timer {
                $(time: $time;)?
                state Waiting { after $operand => Over; }
                final state Over;
            }
        }
        Timer::start().next_timeout().unwrap()
    }};
}

#[test]
fn literals_convert_exactly() {
    assert_eq!(timeout!(7ns), Duration::from_nanos(7));
    assert_eq!(timeout!(250us), Duration::from_micros(250));
    assert_eq!(timeout!(1_100ms), Duration::from_millis(1_100));
    assert_eq!(timeout!(0.2s), Duration::from_millis(200));
    assert_eq!(timeout!(30min), Duration::from_secs(1_800));
    assert_eq!(timeout!(2.5h), Duration::from_secs(9_000));
    // More digits than an `f64` has.
    assert_eq!(timeout!(10000000000.000000001s), Duration::new(10_000_000_000, 1));
}

#[test]
fn millis_takes_units_and_ticks_takes_bare_integers() {
    assert_eq!(timeout!(1.5s, Millis), Millis(1_500));
    assert_eq!(timeout!(2000us, Millis), Millis(2));
    assert_eq!(timeout!(4_294_967_295, Ticks), Ticks(u32::MAX));
}

#[test]
fn any_other_operand_is_an_expression_of_the_time_type() {
    assert_eq!(timeout!(Duration::from_secs(3) / 2), Duration::from_millis(1_500));
    assert_eq!(timeout!(Millis(3) + Millis(4), Millis), Millis(7));
    assert_eq!(timeout!(Ticks(3), Ticks), Ticks(3));
}

#[test]
fn a_duration_saturates_at_the_nanoseconds_of_a_u64() {
    fsm! {
        machine Patient {
            state Waiting { after Duration::MAX => Over; }
            final state Over;
        }
    }

    let mut patient = Patient::start();
    assert_eq!(patient.next_timeout(), Some(Duration::from_nanos(u64::MAX)));
    assert_eq!(patient.tick(Duration::MAX), Outcome::Transitioned);
}

#[test]
fn the_longest_tick_of_a_narrow_type_loses_no_beat() {
    fsm! {
        machine Slow {
            context beats: u8;
            time: Ticks;
            state Beating { every 2_000_000_000 do *beats += 1; }
        }
    }

    let mut beats = 0;
    let mut slow = Slow::start(&mut beats);
    slow.tick(Ticks(u32::MAX), &mut beats);
    slow.tick(Ticks(u32::MAX), &mut beats);
    assert_eq!((beats, slow.next_timeout()), (4, Some(Ticks(1_410_065_410))));
}
