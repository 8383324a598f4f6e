//! `always` rules and raised events, and the rules that hold.

use fsm_runtime::{Outcome, Random, fsm};

use crate::support::{Log, active, moves, ms};

#[test]
fn always_rules_come_before_queued_events_which_come_oldest_first() {
    fsm! {
        machine Relay {
            context log: Log;
            events { Go, First, Second, Third }
            on First do {
                log.say("first");
                raise!(Third)
            }
            on Second do log.say("second");
            on Third do log.say("third");

            state Idle {
                on Go => Passing do {
                    raise!(First);
                    raise!(Second);
                    log.say("do")
                }
            }
            state Passing {
                entry { log.say("entry") }
                always => Arrived do log.say("always");
            }
            state Arrived;
        }
    }

    let mut log = Log::default();
    Relay::start(&mut log).step(RelayEvent::Go, &mut log);
    assert_eq!(log.take(), "do entry always first second third");
}

fsm! {
    machine Gate {
        context log: Log;
        events { Knock }
        state Shut {
            always if log.level > 0 => Open;
            on Knock do log.say("shut");
            after 0s do log.say("zero");
        }
        state Open { on Knock do log.say("open"); }
    }
}

#[test]
fn every_call_settles_first_since_the_context_may_have_changed() {
    let log = &mut Log::default();
    let (mut stepped, mut ticked) = (Gate::start(log), Gate::start(log));
    log.level = 1;
    assert_eq!(stepped.step(GateEvent::Knock, log), Outcome::Transitioned);
    assert_eq!(ticked.tick(ms(0), log), Outcome::Transitioned);
    assert_eq!(log.take(), "open");
    assert_eq!(Gate::start(log).state(), GateState::Open);
}

#[test]
fn always_rules_are_picked_as_events_are() {
    fsm! {
        machine Eager {
            context level: u8;
            parallel state Both {
                always if *level > 0 => Away;
                state Left {
                    state A { always if *level > 0 => B; }
                    state B;
                }
                state Right {
                    state C { always if *level > 0 => D; }
                    state D;
                }
            }
            state Away;
        }
    }

    let mut eager = Eager::start(&mut 0);
    let moves = moves(|log| eager.tick_with(ms(0), &mut 1, log));
    assert_eq!(moves, "-C -A +B +D -D -Right -B -Left -Both +Away");
}

#[test]
fn a_rule_whose_targets_are_active_holds_and_hides_its_states_later_rules() {
    fsm! {
        machine ByAlways {
            context level: u8;
            state Alive {
                always if *level > 5 => Fleeing;
                always if *level > 0 => Alert;
                state Calm;
                state Alert;
                state Fleeing;
            }
        }

        machine ByWhen {
            context level: u8;
            state Alive {
                when *level > 5 => Fleeing;
                when *level > 0 => Alert;
                state Calm;
                state Alert;
                state Fleeing;
            }
        }
    }

    let (mut by_always, mut by_when) = (ByAlways::start(&mut 0), ByWhen::start(&mut 0));
    let steps = [(9, "-Calm +Fleeing"), (9, ""), (1, "-Fleeing +Alert"), (1, ""), (0, "")];
    for (mut level, expected) in steps {
        assert_eq!(moves(|log| by_always.tick_with(ms(1), &mut level, log)), expected);
        assert_eq!(moves(|log| by_when.tick_with(ms(1), &mut level, log)), expected);
    }
}

#[test]
fn a_state_whose_rule_holds_picks_nothing_so_other_states_are_asked() {
    fsm! {
        machine Down {
            state Outer {
                when true => Inner;
                state Other;
                state Inner {
                    state A { when true => B; }
                    state B;
                }
            }
        }

        machine Up {
            context level: u8;
            state Outer {
                always if *level > 1 => Away;
                state Middle {
                    always if *level > 0 => B;
                    state A;
                    state B;
                }
            }
            state Away;
        }
    }

    let mut down = Down::start();
    down.tick(ms(1));
    assert_eq!(moves(|log| down.tick_with(ms(1), log)), "-A +B");
    let mut up = Up::start(&mut 1);
    assert_eq!(up.state(), UpState::B);
    up.tick(ms(1), &mut 2);
    assert_eq!(up.state(), UpState::Away);
}

#[test]
fn a_rule_holds_only_if_all_of_its_targets_are_active() {
    fsm! {
        machine Pair {
            events { Go }
            when true => A + D;
            parallel state Both {
                state Left {
                    state A { on Go => B; }
                    state B;
                }
                state Right {
                    state C;
                    state D;
                }
            }
        }
    }

    let mut pair = Pair::start();
    assert_eq!(pair.tick(ms(1)), Outcome::Transitioned);
    assert_eq!(pair.tick(ms(1)), Outcome::Ignored);
    pair.step(PairEvent::Go);
    pair.tick(ms(1));
    assert_eq!(active(&pair), "Both Left A Right D");
}

#[test]
fn reenter_random_and_history_never_hold() {
    struct Level(u8);
    impl Random for Level {
        fn below(&mut self, _: u32) -> u32 {
            0
        }
    }
    fsm! {
        #[allow(fsm::dead_rule)]
        machine Restless {
            context level: Level;
            state Outer {
                history Last;
                when level.0 == 0 => Inner;
                when level.0 == 1 => reenter Inner;
                when level.0 == 2 => random { 1 => Inner };
                when level.0 == 3 => Last;
                state Inner;
            }
        }
    }

    let mut restless = Restless::start(&mut Level(0));
    let tick = |level| moves(|log| restless.tick_with(ms(1), &mut Level(level), log));
    let expected = ["", "-Inner -Outer +Outer +Inner", "-Inner +Inner", "-Inner +Inner"];
    assert_eq!([0, 1, 2, 3].map(tick), expected);
}

#[test]
fn an_always_with_no_target_runs_until_its_guard_is_false() {
    fsm! {
        machine Drain {
            context items: Vec<u8>;
            pub let sum: u8 = 0;
            state Draining {
                always if let Some(&item) = items.last() do {
                    *sum += item;
                    items.pop();
                }
            }
        }
    }

    let items = &mut vec![1, 2];
    let mut drain = Drain::start(items);
    assert_eq!((drain.tick(ms(1), items), *drain.sum()), (Outcome::Ignored, 3));
    items.extend([3, 4]);
    assert_eq!((drain.tick(ms(1), items), *drain.sum()), (Outcome::Handled, 10));
}
