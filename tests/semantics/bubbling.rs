//! Which rules an event picks, and the order of the step that they make.

use fsm_runtime::{Outcome, fsm};

use crate::support::{Log, active, moves};

#[test]
fn the_leaf_picks_its_first_enabled_rule_and_else_the_event_bubbles_up() {
    fsm! {
        machine Ladder {
            context log: Log;
            events { Go }
            on Go if log.level > 0 do log.say("machine");
            state Outer {
                on Go if log.level > 1 do log.say("outer");
                state Inner {
                    on Go if log.level > 3 do log.say("first");
                    on Go if log.level > 2 do log.say("second");
                }
            }
        }
    }

    let mut log = Log::default();
    let mut ladder = Ladder::start(&mut log);
    let said = [4, 3, 2, 1, 0].map(|level| {
        log.level = level;
        ladder.step(LadderEvent::Go, &mut log);
        log.take()
    });
    assert_eq!(said, ["first", "second", "outer", "machine", ""]);
}

#[test]
fn a_parallel_state_is_asked_only_if_no_region_picked() {
    fsm! {
        machine Family {
            context log: Log;
            events { Go }
            parallel state Parent {
                on Go do log.say("parent");
                state Silent;
                state Eager { on Go if log.level == 0 do log.say("child"); }
            }
        }
    }

    let mut log = Log::default();
    let mut family = Family::start(&mut log);
    family.step(FamilyEvent::Go, &mut log);
    assert_eq!(log.take(), "child");
    log.level = 1;
    family.step(FamilyEvent::Go, &mut log);
    assert_eq!(log.take(), "parent");
}

#[test]
fn of_two_rules_that_would_leave_one_state_the_first_written_wins() {
    fsm! {
        machine Race {
            context log: Log;
            events { BothLeave, FirstStays, SecondStays, FirstHasNoTarget }
            parallel state Both {
                state Left {
                    state A {
                        on BothLeave | SecondStays => LeftWon do log.say("left");
                        on FirstStays => B do log.say("left");
                        on FirstHasNoTarget do log.say("left");
                    }
                    state B;
                }
                state Right {
                    state C {
                        on SecondStays => D do log.say("right");
                        on _ => RightWon do log.say("right");
                    }
                    #[allow(fsm::unreachable_state)]
                    state D;
                }
            }
            state LeftWon;
            state RightWon;
        }
    }

    let race = |event| {
        let mut log = Log::default();
        let mut race = Race::start(&mut log);
        race.step(event, &mut log);
        format!("{}: {}", log.take(), active(&race))
    };
    assert_eq!(race(RaceEvent::BothLeave), "left: LeftWon");
    assert_eq!(race(RaceEvent::FirstStays), "left: Both Left B Right C");
    assert_eq!(race(RaceEvent::SecondStays), "left: LeftWon");
    assert_eq!(race(RaceEvent::FirstHasNoTarget), "left right: RightWon");
}

#[test]
fn a_step_runs_all_exits_then_all_actions_then_all_entries() {
    fsm! {
        machine Order {
            context log: Log;
            events { Go }
            parallel state Both {
                state Left {
                    state A {
                        exit { log.say("-A") }
                        state A1 {
                            exit { log.say("-A1") }
                            on Go => B do log.say("left");
                        }
                    }
                    state B {
                        entry { log.say("+B") }
                        state B1 { entry { log.say("+B1") } }
                    }
                }
                state Right {
                    parallel state C {
                        exit { log.say("-C") }
                        on Go => D do log.say("right");
                        state C1 { exit { log.say("-C1") } }
                        state C2 { exit { log.say("-C2") } }
                    }
                    parallel state D {
                        entry { log.say("+D") }
                        state D1 { entry { log.say("+D1") } }
                        state D2 { entry { log.say("+D2") } }
                    }
                }
            }
        }
    }

    let mut log = Log::default();
    Order::start(&mut log).step(OrderEvent::Go, &mut log);
    assert_eq!(log.take(), "-C2 -C1 -C -A1 -A left right +B +B1 +D +D1 +D2");
}

#[test]
fn all_regions_pick_before_any_action_runs() {
    fsm! {
        machine Pair {
            context is_open: bool;
            events { Go }
            parallel state Both {
                state Left { on Go do *is_open = false; }
                state Right {
                    state Outside { on Go if *is_open => Inside; }
                    state Inside;
                }
            }
        }
    }

    let is_open = &mut true;
    let mut pair = Pair::start(is_open);
    assert_eq!(pair.step(PairEvent::Go, is_open), Outcome::Transitioned);
    assert!(pair.is_in(PairState::Inside) && !*is_open);
}

#[test]
fn an_event_is_not_offered_again_to_the_states_that_it_enters() {
    fsm! {
        machine Stairs {
            events { Up }
            state First { on Up => Second; }
            state Second { on Up => Third; }
            state Third;
        }
    }

    assert_eq!(moves(|log| Stairs::start().step_with(StairsEvent::Up, log)), "-First +Second");
}
