//! The standard derives see a machine's states, data, timers and histories.

use std::fmt::Debug;
use std::hash::{BuildHasher, Hash, RandomState};

use fsm_runtime::fsm;
use static_assertions::{assert_impl_all, assert_not_impl_any};

use crate::support::{Token, ms};

fsm! {
    #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
    machine Player(volume: u8) {
        events { Play(u8), Next, Stop, Resume }

        state Stopped {
            on Play(track) => Playing(track);
            on Resume => Playing(0) + Mode;
        }
        parallel state Playing(track: u8) {
            on Stop => Stopped;
            after 10s => Stopped;
            state Order {
                history Mode;
                state Straight { on Next => Shuffled; }
                state Shuffled;
            }
            state Meter;
        }
    }
}

/// A player after these events, each followed by this many milliseconds.
fn player<const N: usize>(events: [(PlayerEvent, u64); N]) -> Player {
    let mut player = Player::start(7);
    for (event, millis) in events {
        player.step(event);
        player.tick(ms(millis));
    }
    player
}

#[test]
fn debug_shows_the_active_states_by_name_and_their_data() {
    assert_eq!(format!("{:?}", player([])), "Player { active: [Stopped], volume: 7 }");
    assert_eq!(
        format!("{:?}", player([(PlayerEvent::Play(3), 0)])),
        "Player { active: [Playing, Order, Straight, Meter], volume: 7, track: 3 }"
    );
}

#[test]
fn a_copy_runs_on_by_itself() {
    let original = player([(PlayerEvent::Play(3), 4_000)]);
    let (mut copy, clone) = (original, Clone::clone(&original));
    copy.tick(ms(6_000));
    assert_eq!((copy.state(), clone.next_timeout()), (PlayerState::Stopped, Some(ms(6_000))));
    assert_eq!(clone, original);
}

#[test]
fn machines_differ_by_state_data_timer_or_history() {
    use PlayerEvent::{Next, Play, Resume, Stop};
    let all = [
        player([]),
        Player::start(8),
        player([(Play(1), 0)]),
        player([(Play(2), 0)]),
        player([(Play(1), 1)]),
        player([(Play(1), 0), (Next, 0)]),
        player([(Play(1), 0), (Next, 0), (Stop, 0)]),
        player([(Play(1), 0), (Next, 0), (Stop, 0), (Resume, 0)]),
    ];
    let hasher = RandomState::new();
    for (i, a) in all.iter().enumerate() {
        for (j, b) in all.iter().enumerate() {
            assert_eq!(a == b, i == j, "{a:?} and {b:?}");
            assert_eq!(hasher.hash_one(a) == hasher.hash_one(b), i == j, "{a:?} and {b:?}");
        }
    }
}

#[test]
fn what_a_dead_timer_had_left_makes_no_difference() {
    use PlayerEvent::{Play, Stop};
    let (a, b) = (player([(Play(1), 5), (Stop, 0)]), player([(Play(2), 900), (Stop, 70)]));
    let hasher = RandomState::new();
    assert_eq!((a, hasher.hash_one(a)), (b, hasher.hash_one(b)));
}

#[test]
fn a_parameter_that_only_names_the_context_gets_no_bound() {
    fsm! {
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
        machine Cache<C: Iterator, T> {
            context source: C;
            state Holding {
                let value: Option<T> = None;
                let item: Option<C::Item> = source.next();
                after 1s => Holding;
            }
        }
    }

    type Source = std::vec::Drain<'static, u8>;
    assert_impl_all!(Cache<Source, u8>: Debug, Copy, Eq, Hash);
    assert_impl_all!(Cache<Source, String>: Debug, Clone, Eq, Hash);
    assert_not_impl_any!(Cache<Source, String>: Copy);
    assert_not_impl_any!(Cache<Source, f32>: Eq, Hash);
    assert_not_impl_any!(Cache<Source, Token>: Debug, Clone, PartialEq);
    let cache = Cache::<_, u8>::start(&mut (4..));
    assert_eq!(format!("{cache:?}"), "Cache { active: [Holding], value: None, item: Some(4) }");
}

#[test]
fn derives_work_in_cfg_attr_and_by_their_full_paths() {
    fsm! {
        #[cfg_attr(test, derive(Clone), cfg_attr(not(test), derive(Hash)))]
        #[cfg_attr(not(test), derive(Copy, PartialEq))]
        #[derive(::core::fmt::Debug)]
        machine Conditional {
            state Only {
                let text: String = "hi".to_owned();
                tick {}
            }
        }
    }

    assert_not_impl_any!(Conditional: Copy, PartialEq, Hash);
    let clone = Conditional::start().clone();
    assert_eq!(format!("{clone:?}"), r#"Conditional { active: [Only], text: "hi" }"#);
}

#[test]
fn without_a_derive_the_machine_has_no_such_trait() {
    fsm! {
        machine Bare {
            state Only { tick {} }
        }
    }

    assert_not_impl_any!(Bare: Debug, Clone, PartialEq, Hash, Default);
    assert_eq!(Bare::start().state(), BareState::Only);
}

#[test]
fn serde_saves_states_by_name_and_puts_no_bound_on_the_context() {
    fsm! {
        #[derive(Debug, PartialEq)]
        #[cfg_attr(test, derive(serde::Serialize, serde::Deserialize))]
        machine Cache<C: Iterator> {
            context source: C;
            state Holding {
                let item: Option<C::Item> = source.next();
                after 1s => Holding;
            }
        }
    }

    let cache = Cache::start(&mut std::iter::repeat_with(|| 4));
    let save = serde_json::to_string(&cache).unwrap();
    assert!(save.contains(r#""Holding""#), "{save}");
    assert_eq!(cache, serde_json::from_str(&save).unwrap());
}

#[test]
fn derives_see_through_moves_in_states_that_all_hold_data() {
    fsm! {
        #[derive(Debug, Clone, PartialEq)]
        machine Shuttle<T: Default> {
            initial Here(T::default());
            state Here(load: T) { after 1s => There(move load); }
            state There(load: T) { after 1s => Here(move load); }
        }
    }

    let mut shuttle = Shuttle::<String>::start();
    shuttle.tick(ms(1_000));
    assert_eq!(format!("{:?}", shuttle.clone()), r#"Shuttle { active: [There], load: "" }"#);
    shuttle.tick(ms(1_000));
    assert_eq!(shuttle, Shuttle::start());
}
