//! The state enum, the queries and the outcomes.

use std::fmt::{Debug, Display};
use std::hash::Hash;

use fsm_runtime::{Outcome, fsm};
use static_assertions::assert_impl_all;

use crate::support::{active, ms};

fsm! {
    machine Oven {
        context hot: bool;
        events { Start, Resume, Ping, Unplug }
        on Unplug => Unplugged;
        every 1h;

        state Off {
            on Start => Baking;
            on Resume => Before;
            on Ping;
        }
        state On {
            history Before;
            parallel state Baking {
                after 30s => Cooling;
                state Heater {
                    state Heating { when *hot => Holding; }
                    state Holding { after 5s => Heating; }
                }
                state Lamp;
            }
            state Cooling {
                tick { *hot = false }
            }
        }
        final state Unplugged;
    }
}

fn oven(events: impl IntoIterator<Item = OvenEvent>) -> Oven {
    let mut oven = Oven::start(&mut false);
    for event in events {
        oven.step(event, &mut false);
    }
    oven
}

#[test]
fn the_state_enum_lists_every_state_in_written_order() {
    use OvenState::*;
    assert_impl_all!(OvenState: Copy, Debug, Display, Eq, Ord, Hash);
    let all = [Off, On, Baking, Heater, Heating, Holding, Lamp, Cooling, Unplugged];
    assert_eq!(OvenState::ALL, all);
    assert!(all.is_sorted());
    assert_eq!(format!("{Off} {On:?} {Lamp:>5} {}", Heating.name()), "Off On  Lamp Heating");
    assert_eq!([Off, Baking, Holding].map(OvenState::parent), [None, Some(On), Some(Heater)]);
}

#[test]
fn state_is_the_leaf_or_the_outermost_parallel_state() {
    let mut oven = oven([OvenEvent::Resume]);
    assert_eq!(oven.state(), OvenState::Baking);
    oven.tick(ms(30_000), &mut false);
    assert_eq!(oven.state(), OvenState::Cooling);
}

#[test]
fn is_in_agrees_with_active() {
    let oven = oven([OvenEvent::Start]);
    assert_eq!(active(&oven), "On Baking Heater Heating Lamp");
    assert!(oven.active().eq(OvenState::ALL.into_iter().filter(|&state| oven.is_in(state))));
}

#[test]
fn active_does_not_borrow_the_machine() {
    let mut oven = oven([]);
    let before = oven.active();
    oven.step(OvenEvent::Start, &mut false);
    assert!(before.eq([OvenState::Off]));
}

#[test]
fn next_timeout_is_the_earliest_running_timer() {
    assert_eq!(oven([]).next_timeout(), Some(ms(3_600_000)));
    let mut oven = oven([OvenEvent::Start]);
    assert_eq!(oven.next_timeout(), Some(ms(30_000)));
    oven.tick(ms(1_000), &mut true);
    assert_eq!(oven.next_timeout(), Some(ms(5_000)));
    oven.step(OvenEvent::Unplug, &mut true);
    assert_eq!((oven.is_done(), oven.next_timeout()), (true, None));
}

#[test]
fn a_machine_polls_while_an_active_state_has_a_when_or_a_tick() {
    assert!(!oven([]).is_polling());
    let mut oven = oven([OvenEvent::Start]);
    assert!(oven.is_polling());
    oven.tick(ms(1), &mut true);
    assert!(!oven.is_polling());
    oven.tick(ms(30_000), &mut true);
    assert!(oven.is_polling());
}

#[test]
fn the_outcome_tells_the_weightiest_thing_that_happened() {
    assert_impl_all!(Outcome: Copy, Debug, Eq);
    let (mut oven, hot) = (oven([]), &mut false);
    assert_eq!(oven.step(OvenEvent::Ping, hot), Outcome::Handled);
    assert_eq!(oven.tick(ms(1), hot), Outcome::Ignored);
    assert_eq!(oven.tick(ms(3_600_000), hot), Outcome::Handled);
    assert_eq!(oven.step(OvenEvent::Start, hot), Outcome::Transitioned);
    assert_eq!(oven.step(OvenEvent::Ping, hot), Outcome::Ignored);
    assert_eq!(oven.tick(ms(30_000), hot), Outcome::Transitioned);
    assert_eq!(oven.tick(ms(1), hot), Outcome::Handled);
}

#[test]
fn the_diagrams_are_constants_that_name_every_state() {
    const DIAGRAMS: [&str; 2] = [Oven::DOT, Oven::MERMAID];
    for diagram in DIAGRAMS {
        assert!(OvenState::ALL.iter().all(|state| diagram.contains(state.name())), "{diagram}");
    }
}

#[test]
fn no_events_mean_no_step_and_no_visibility_means_no_accessor() {
    fsm! {
        machine Bare(secret: u8) { final state Only; }
    }
    // Neither would compile beside a generated method of its name.
    impl Bare {
        fn step(&self) -> BareState {
            self.state()
        }

        fn secret(&self) -> bool {
            self.is_done()
        }
    }

    assert_eq!((Bare::start(1).step(), Bare::start(1).secret()), (BareState::Only, true));
}

#[test]
fn items_come_in_any_order() {
    fsm! {
        machine Backwards {
            state Second { on Go if ready => First; }
            initial First;
            state First { after 2 => Second do *count += *step; }
            guard ready = count >= step;
            let step: u8 = 3;
            time: fsm_runtime::Ticks;
            events { Go }
            context count: u8;
        }
    }

    let mut count = 0;
    let mut machine = Backwards::start(&mut count);
    machine.tick(fsm_runtime::Ticks(2), &mut count);
    assert_eq!((machine.step(BackwardsEvent::Go, &mut count), count), (Outcome::Transitioned, 3));
}
