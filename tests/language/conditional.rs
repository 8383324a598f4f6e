//! `cfg` inside a machine. Here `test` is on, and `miri` is off.

use std::time::Duration;

use fsm_runtime::{Millis, Outcome, Random, fsm};

#[test]
fn every_kind_of_item_can_be_switched_off_or_replaced() {
    fsm! {
        machine Radio {
            #[cfg(not(test))]
            context log: Missing;
            #[cfg(test)]
            context log: Vec<&'static str>;
            #[cfg(not(test))]
            events: Missing;
            #[cfg(test)]
            events { #[cfg(miri)] Scan(Missing), #[cfg(test)] Tune, Leave, #[cfg(miri)] Last }
            #[cfg(test)]
            time: Millis;
            #[cfg(miri)]
            error: Missing;
            #[cfg(miri)]
            assert never active!(Tuned);
            #[cfg(test)]
            assert reachable active!(Tuned);
            #[cfg(miri)]
            initial Scanning;
            #[cfg(not(miri))]
            initial On;

            /// Gone, with this comment.
            #[cfg(miri)]
            parallel state Scanning {
                state A;
                #[cfg(test)]
                state B;
            }
            state Off { after 5ms => Back; }
            state On {
                #[cfg(miri)]
                pub let band: Missing = Missing { a: 1 }.b();
                #[cfg(not(miri))]
                pub let band: u8 = 2;
                #[cfg(miri)]
                guard clear = false;
                #[cfg(not(miri))]
                guard clear = true;
                #[cfg(miri)]
                deep history Back => Scanning;
                #[cfg(not(miri))]
                history Back;
                #[cfg(miri)]
                entry { missing() }
                #[cfg(any(miri, test))]
                entry { log.push("entry") }
                #[cfg(all(miri, test))]
                exit { missing() }
                #[cfg(test)]
                #[cfg(miri)]
                tick(dt) { missing(dt) }
                on Leave => Off;
                state Idle {
                    #[cfg(false)]
                    on Tune => Off;
                    #[cfg(true)]
                    on Tune if clear => Tuned;
                }
                #[cfg(miri)]
                final state Tuned;
                #[cfg(not(miri))]
                state Tuned;
            }
        }
    }

    let mut log = Vec::new();
    let mut radio = Radio::start(&mut log);
    assert_eq!(radio.band(), Some(&2));
    radio.step(RadioEvent::Tune, &mut log);
    radio.step(RadioEvent::Leave, &mut log);
    radio.tick(Millis(5), &mut log);
    assert_eq!((radio.state(), log), (RadioState::Tuned, vec!["entry"; 2]));
    assert_eq!(RadioState::ALL.len(), 4);
    assert!(!Radio::DOT.contains("Scanning"));
}

#[test]
fn an_item_ends_at_its_own_last_brace() {
    struct Pair {
        first: u8,
        #[cfg(miri)]
        second: u8,
    }

    fsm! {
        machine Braces {
            context seen: Vec<u8>;
            events { A { n: u8 }, B, C }
            let state: Pair = Pair {
                #[cfg(miri)]
                second: 0,
                first: 3
            };
            state Only {
                #[cfg(miri)]
                on A { n } if n > 1 do { missing() }
                on A { n } do { seen.push(n) }
                #[cfg(miri)]
                on A { .. } | B do if a { b } else { c };
                #[cfg(miri)]
                when match a {
                    _ => 1
                } as u8
                    > 0
                    => random { 1 => Only } do { a };
                on B do seen.push(2);
                #[cfg(miri)]
                on A { .. } do for Pair { first } in pairs {
                    missing(first)
                };
                on C do {
                    #[cfg(miri)]
                    missing();
                    seen.push(state.first)
                }
            }
        }
    }

    let mut seen = Vec::new();
    let mut braces = Braces::start(&mut seen);
    for event in [BracesEvent::A { n: 7 }, BracesEvent::B, BracesEvent::C] {
        assert_eq!(braces.step(event, &mut seen), Outcome::Handled);
    }
    assert_eq!(seen, [7, 2, 3]);
}

#[test]
fn an_arm_that_is_off_has_no_weight() {
    struct Dice(u32);

    impl Random for Dice {
        fn below(&mut self, sum: u32) -> u32 {
            self.0 = sum;
            0
        }
    }

    fsm! {
        machine Draw {
            context dice: Dice;
            state Start {
                always => random {
                    #[cfg(miri)]
                    weight::<A, B>() => Gone,
                    #[cfg(test)]
                    2 => A,
                    3 => B
                };
            }
            final state A;
            final state B;
        }
    }

    let mut dice = Dice(0);
    assert_eq!((Draw::start(&mut dice).state(), dice.0), (DrawState::A, 5));
}

#[test]
fn machines_in_one_call_are_configured_each_alone() {
    fsm! {
        #[cfg(miri)]
        machine Twin {
            #[cfg(test)]
            state Broken { on Missing => Nowhere; }
        }
        machine Plain { final state Only; }
        #[cfg(not(miri))]
        #[cfg_attr(test, derive(Debug), allow(fsm::unreachable_state))]
        #[cfg_attr(miri, fsm(queue = 0))]
        machine Twin {
            final state First;
            #[cfg_attr(miri, cfg(miri))]
            final state Unreached;
        }
    }

    assert_eq!(TwinState::ALL.len(), 2);
    assert!(format!("{:?}", Twin::start()).contains("First"));
    assert!(Plain::start().is_done());
}

#[test]
fn fragments_keep_their_meaning_and_their_hygiene() {
    macro_rules! timer {
        ($(#[$off:meta])* $on:meta, $os:literal, $visibility:vis $name:ident, $action:block) => {
            fsm! {
                $visibility machine Timer {
                    context $name: u32;
                    #[cfg(not(target_os = $os))]
                    $visibility let count: u32 = 10;
                    state Waiting {
                        $(#[$off])* entry $action
                        #[cfg(all($on))]
                        exit $action
                        #[cfg($on)]
                        after 1s => Over do *$name += *count;
                    }
                    final state Over;
                }
            }
        };
    }
    timer!(#[cfg(miri)] any(test, miri), "none", pub(crate) count_too, { *count_too += 1 });

    let mut count = 0;
    Timer::start(&mut count).tick(Duration::from_secs(1), &mut count);
    assert_eq!(count, 11);
}

#[test]
#[expect(unexpected_cfgs, reason = "the options are made up")]
fn a_machine_may_test_as_many_options_as_the_limit() {
    macro_rules! wide {
        ($($option:ident)*) => {
            fsm! {
                machine Wide {
                    $(#[cfg(any($option, $option = "1", $option = "2", $option = "3"))] state $option;)*
                    final state Only;
                }
            }
        };
    }
    wide!(a b c d e f g h i j k l m n o p);

    assert_eq!(WideState::ALL, [WideState::Only]);
}
