//! Where a machine starts, and what a rule leaves and enters.

use fsm_runtime::{Outcome, fsm};

use crate::support::{active, moves, ms};

#[test]
fn a_compound_state_starts_in_its_first_child_and_a_parallel_one_in_all() {
    fsm! {
        machine Tree {
            events { Go }
            parallel state Both {
                state Left {
                    state A { on Go => B; }
                    state B;
                }
                state Right {
                    state C { state D; }
                }
            }
        }
    }

    assert_eq!(moves(Tree::start_with), "+Both +Left +A +Right +C +D");
    assert_eq!(moves(|log| Tree::start().step_with(TreeEvent::Go, log)), "-A +B");
}

#[test]
fn initial_names_any_descendants() {
    fsm! {
        #[allow(fsm::unreachable_state)]
        machine Tree {
            initial B + F;
            state Skipped;
            parallel state All {
                state Left {
                    state A;
                    state B;
                }
                state Middle {
                    initial D;
                    state C;
                    state D;
                }
                state Right {
                    initial E;
                    state E;
                    state F;
                }
            }
        }
    }

    assert_eq!(active(&Tree::start()), "All Left B Middle D Right F");
}

fsm! {
    #[allow(fsm::restarts_parallel)]
    machine House {
        events {
            Stay,
            Itself,
            Ancestor,
            Sibling,
            Cousin,
            Down,
            DownAnew,
            FromMachine,
            Within,
            Across,
            IntoItself,
            Several,
            Nested,
        }
        on FromMachine => Bed;

        state Upstairs {
            on Down => Desk;
            on DownAnew => reenter Desk;
            state Bedroom {
                state Bed {
                    on Stay;
                    on Itself => Bed;
                    on Ancestor => Upstairs;
                    on Sibling => Wardrobe;
                    on Cousin => Desk;
                    on Several => Boiling + Cooking;
                    on Nested => Kitchen + Cooking;
                    on Within => Kitchen;
                }
                state Wardrobe;
            }
            state Study { state Desk; }
        }
        parallel state Kitchen {
            on IntoItself => Boiling;
            state Kettle {
                state Cold {
                    on Within => Boiling;
                    on Across => Cooking;
                }
                state Boiling;
            }
            state Oven {
                state Off;
                state Cooking;
            }
        }
    }
}

/// What the last of the events leaves and enters.
fn last_of<const N: usize>(events: [HouseEvent; N]) -> String {
    let mut house = House::start();
    events.map(|event| moves(|log| house.step_with(event, log)))[N - 1].clone()
}

#[test]
fn a_rule_with_no_target_leaves_nothing() {
    assert_eq!(last_of([HouseEvent::Stay]), "");
    assert_eq!(House::start().step(HouseEvent::Stay), Outcome::Handled);
}

#[test]
fn a_rule_that_targets_its_own_state_or_an_ancestor_reenters_it() {
    assert_eq!(last_of([HouseEvent::Itself]), "-Bed +Bed");
    assert_eq!(last_of([HouseEvent::Ancestor]), "-Bed -Bedroom -Upstairs +Upstairs +Bedroom +Bed");
}

#[test]
fn reentering_restarts_timers_and_data_and_staying_does_not() {
    fsm! {
        machine Counter {
            events { Count, Restart }
            state Counting {
                pub let count: u8 = 0;
                after 10ms => Over;
                on Count do *count += 1;
                on Restart => Counting;
            }
            final state Over;
        }
    }

    let mut counter = Counter::start();
    counter.tick(ms(4));
    counter.step(CounterEvent::Count);
    assert_eq!((counter.count(), counter.next_timeout()), (Some(&1), Some(ms(6))));
    counter.step(CounterEvent::Restart);
    assert_eq!((counter.count(), counter.next_timeout()), (Some(&0), Some(ms(10))));
}

#[test]
fn a_rule_into_its_own_compound_state_keeps_it_unless_it_says_reenter() {
    assert_eq!(last_of([HouseEvent::Down]), "-Bed -Bedroom +Study +Desk");
    assert_eq!(last_of([HouseEvent::DownAnew]), "-Bed -Bedroom -Upstairs +Upstairs +Study +Desk");
}

#[test]
fn any_other_rule_leaves_all_inside_the_nearest_compound_state_around_it() {
    assert_eq!(last_of([HouseEvent::Sibling]), "-Bed +Wardrobe");
    assert_eq!(last_of([HouseEvent::Cousin]), "-Bed -Bedroom +Study +Desk");
    assert_eq!(last_of([HouseEvent::Within, HouseEvent::Within]), "-Cold +Boiling");
    assert_eq!(
        last_of([HouseEvent::FromMachine]),
        "-Bed -Bedroom -Upstairs +Upstairs +Bedroom +Bed"
    );
}

#[test]
fn a_rule_between_regions_or_into_its_own_parallel_state_restarts_all_of_it() {
    assert_eq!(
        last_of([HouseEvent::Within, HouseEvent::Across]),
        "-Off -Oven -Cold -Kettle -Kitchen +Kitchen +Kettle +Cold +Oven +Cooking"
    );
    assert_eq!(
        last_of([HouseEvent::Several, HouseEvent::IntoItself]),
        "-Cooking -Oven -Boiling -Kettle -Kitchen +Kitchen +Kettle +Boiling +Oven +Off"
    );
}

#[test]
fn several_targets_lie_in_different_regions_or_one_inside_the_other() {
    let left = "-Bed -Bedroom -Upstairs +Kitchen +Kettle";
    assert_eq!(last_of([HouseEvent::Several]), format!("{left} +Boiling +Oven +Cooking"));
    assert_eq!(last_of([HouseEvent::Nested]), format!("{left} +Cold +Oven +Cooking"));
}

#[test]
fn naming_an_ancestor_gives_it_its_arguments() {
    fsm! {
        machine Rammer {
            events { Bump(u8) }
            state Patrol { on Bump(at) => Combat(at) + Crush; }
            state Combat(pub enemy: u8) {
                #[allow(fsm::unreachable_state)]
                state Aim;
                state Crush;
            }
        }
    }

    let mut rammer = Rammer::start();
    rammer.step(RammerEvent::Bump(7));
    assert_eq!((active(&rammer).as_str(), rammer.enemy()), ("Combat Crush", Some(&7)));
}
