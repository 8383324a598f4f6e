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

#[test]
fn counts_have_the_operators_of_duration() {
    let mut time = 2 * Millis(10) * 3 / 7;
    assert_eq!(time, Millis(8));
    time += Millis(4);
    time -= Millis(2);
    time *= 5;
    time /= 2;
    assert_eq!(time, Millis(25));
    assert_eq!([Ticks(1), Ticks(2)].iter().sum::<Ticks>(), Ticks(3));
    // A second `Add` or `AddAssign` would leave these types open.
    time += Default::default();
    assert_eq!(time + Default::default(), Millis(25));
}

#[test]
fn arithmetic_on_counts_saturates() {
    let longest = Ticks(u32::MAX);
    assert_eq!([longest * 2, 2 * longest, Ticks(1) / 0], [longest; 3]);
    assert_eq!([longest, Ticks(1)].into_iter().sum::<Ticks>(), longest);
    let mut time = Ticks(1);
    time -= Ticks(2);
    assert_eq!(time, Ticks(0));
}

#[test]
fn the_prelude_gives_counts_the_methods_of_duration() {
    use fsm_runtime::prelude::*;

    let ten = Ticks(10);
    assert_eq!([ten.checked_add(Ticks::MAX), ten.checked_sub(Ticks(11))], [None; 2]);
    assert_eq!([ten.checked_mul(u32::MAX), ten.checked_div(0)], [None; 2]);
    assert_eq!([ten.checked_div(2), Ticks(2).checked_add(Ticks(3))], [Some(Ticks(5)); 2]);
    assert_eq!([ten.mul_f32(0.7), ten.div_f32(1.5), Ticks(3).abs_diff(ten)], [Ticks(7); 3]);
    assert_eq!([ten.mul_f64(-1.0), ten.mul_f64(f64::NAN)], [Ticks::ZERO; 2]);
    assert_eq!([ten.div_f64(0.0), ten.saturating_mul(u32::MAX)], [Ticks::MAX; 2]);
    assert_eq!(ten.div_duration_f32(Ticks(4)), 2.5);
    assert!(ten.saturating_sub(Ticks::MAX).is_zero());
}

#[test]
fn methods_of_a_users_own_trait_are_not_hidden() {
    use fsm_runtime::*;

    trait Mine {
        const ZERO: &str = "mine";

        fn is_zero(&self) -> &str {
            "mine"
        }
    }
    impl Mine for Millis {}

    assert_eq!([Millis(0).is_zero(), Millis::ZERO], ["mine"; 2]);
}
