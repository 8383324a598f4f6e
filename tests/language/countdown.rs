//! A machine with many timers counts down only to the earliest. Nothing that a user sees may show it.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use fsm_runtime::{Ticks, fsm};
use serde::{Deserialize, Serialize};

macro_rules! chores {
    ($module:ident $($skipped:tt)*) => {
        mod $module {
            use super::*;

            fsm! {
                $($skipped)*
                #[derive(Clone, Debug, PartialEq, Hash, Serialize, Deserialize)]
                #[allow(fsm::all)]
                pub machine Chores {
                    context done: Vec<u32>;
                    events: Order;
                    time: Ticks;

                    timer alarm;
                    timeout alarm do done.push(0);
                    every 97 do done.push(1);
                    on Wind(ticks) do start!(alarm, Ticks(ticks));
                    on Hush do stop!(alarm);

                    parallel state Working {
                        on Rest => Resting;
                        every 23 do done.push(2);
                        every 46 do done.push(3);
                        after 60 do done.push(4);
                        state Sweeping {
                            state Hall { after 31 => Stairs do done.push(5); }
                            state Stairs {
                                after Ticks(1 + done.len() as u32 % 40) => Hall;
                                on Hush => Hall;
                            }
                        }
                        state Cooking {
                            every 71 if done.len() % 2 == 0 do done.push(elapsed!().0);
                        }
                    }
                    state Resting {
                        after 150 => Working;
                        on Rest => Working;
                    }
                }
            }
        }
    };
}

chores!(with_countdown);
chores!(without __skip_passes(one_countdown));

#[derive(Clone, Copy)]
pub enum Order {
    Wind(u32),
    Hush,
    Rest,
}

fn hash(machine: &impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(machine)
}

#[test]
fn only_one_of_the_two_has_a_countdown() {
    assert!(size_of::<with_countdown::Chores>() > size_of::<without::Chores>());
}

#[test]
fn runs_timeouts_saves_and_comparisons_are_the_same() {
    let mut rng = fastrand::Rng::with_seed(1);
    let (mut ours, mut theirs) = (Vec::new(), Vec::new());
    let mut counted = with_countdown::Chores::start(&mut ours);
    let mut plain = without::Chores::start(&mut theirs);
    for _ in 0..3_000 {
        if rng.u8(..12) == 0 {
            let order = [Order::Wind(rng.u32(..90)), Order::Hush, Order::Rest][rng.usize(..3)];
            assert_eq!(counted.step(order, &mut ours), plain.step(order, &mut theirs));
        } else {
            let next = plain.next_timeout().unwrap().0;
            let span =
                Ticks([0, 1, 2, 3, next.saturating_sub(1), next, rng.u32(..200)][rng.usize(..7)]);
            assert_eq!(counted.tick(span, &mut ours), plain.tick(span, &mut theirs));
        }
        assert_eq!(ours, theirs);
        assert_eq!(counted.next_timeout(), plain.next_timeout());

        let save = serde_json::to_string(&counted).unwrap();
        assert_eq!(save, serde_json::to_string(&plain).unwrap());
        let loaded: with_countdown::Chores = serde_json::from_str(&save).unwrap();
        assert_eq!((&loaded, hash(&loaded)), (&counted, hash(&counted)));
        if rng.u8(..20) == 0 {
            counted = if rng.bool() { loaded } else { counted.clone() };
        }
    }
    assert!((0..=5).all(|chore| ours.contains(&chore)));
}
