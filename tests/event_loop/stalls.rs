//! After a suspension or a slow action, each overdue timer fires once.

use std::time::Duration;

use fsm_runtime::fsm;

use crate::world::{MINUTE, World};

fsm! {
    machine Dialler {
        context world: &'_ World;
        events { Poke }

        on Poke do world.note("poked");

        state Trying {
            after 30min => GivenUp do world.note("gave up");

            state Waiting { after 1s => Ringing do world.note("dial"); }
            state Ringing { after 2s => Waiting; }
        }
        state GivenUp { after 1min => Gone do world.note("gone"); }
        final state Gone;
    }
}

fn suspended(start: u64, end: u64) -> World {
    let world = World::default();
    world.suspension.set(Some((start, end)));
    world
}

#[test]
fn a_suspension_brings_one_retry_and_then_the_usual_pace() {
    let (world, resumed) = (suspended(500, 10 * MINUTE), 10 * MINUTE);
    world.drive(&mut Dialler::start(&mut &world), [], resumed + 6_500);
    assert_eq!(world.log(), [0, 3_000, 6_000].map(|later| (resumed + later, "dial")));

    // The control: what a loop that only passes on the time would do.
    Dialler::start(&mut &world).tick(Duration::from_millis(resumed), &mut &world);
    assert_eq!(world.log().len(), 200);
}

#[test]
fn a_suspension_counts_towards_a_longer_timeout() {
    let world = suspended(500, 10 * MINUTE);
    world.drive(&mut Dialler::start(&mut &world), [], 30 * MINUTE);
    assert_eq!(world.log().last(), Some(&(30 * MINUTE, "gave up")));
}

#[test]
fn a_timeout_that_passed_in_a_suspension_fires_before_the_waiting_event() {
    let (world, resumed) = (suspended(500, 120 * MINUTE), 120 * MINUTE);
    world.drive(&mut Dialler::start(&mut &world), [(MINUTE, DiallerEvent::Poke)], 600 * MINUTE);
    assert_eq!(
        world.log(),
        [(resumed, "dial"), (resumed, "gave up"), (resumed, "poked"), (resumed + MINUTE, "gone")]
    );
}

#[test]
fn overdue_timers_keep_their_order_across_regions() {
    fsm! {
        machine Race {
            context world: &'_ World;
            parallel state Running {
                after 5s => Over do world.note("5s");
                #[expect(fsm::dead_rule)]
                after 6s do world.note("6s");

                state Left {
                    after 4s do world.note("4s");
                    every 2s do world.note("2s, left");
                }
                state Right {
                    after 2s do world.note("2s, right");
                    every 1s do world.note("1s");
                }
            }
            final state Over;
        }
    }
    let world = suspended(0, MINUTE);
    world.drive(&mut Race::start(&mut &world), [], 2 * MINUTE);
    assert_eq!(
        world.log(),
        ["1s", "2s, left", "2s, right", "4s", "5s"].map(|timer| (MINUTE, timer))
    );
}

#[test]
fn a_spent_timer_stays_spent() {
    fsm! {
        #[expect(fsm::dead_end)]
        machine Reminder {
            context world: &'_ World;
            state Waiting {
                after 1s do world.note("once");
                every 5s do world.note("again");
            }
        }
    }
    let world = suspended(2_000, MINUTE);
    world.drive(&mut Reminder::start(&mut &world), [], MINUTE);
    assert_eq!(world.log(), [(1_000, "once"), (MINUTE, "again")]);
}

#[test]
fn a_slow_action_brings_one_late_beat() {
    fsm! {
        #[expect(fsm::dead_end)]
        machine Heart {
            context world: &'_ World;
            events { Save }
            state Beating {
                every 1s do world.note("beat");
                on Save do world.block(10_000);
            }
        }
    }
    let world = World::default();
    world.drive(&mut Heart::start(&mut &world), [(1_500, HeartEvent::Save)], 13_000);
    assert_eq!(world.log(), [1_000, 11_500, 12_500].map(|at| (at, "beat")));
}

#[test]
fn tick_blocks_and_elapsed_see_the_whole_stall() {
    fsm! {
        #[expect(fsm::dead_end)]
        machine Meter {
            pub let summed: Duration = Duration::ZERO;
            pub let age: Duration = Duration::ZERO;
            pub let beats: u32 = 0;
            state Running {
                every 1s do *beats += 1;
                tick(dt) {
                    *summed += dt;
                    *age = elapsed!();
                }
            }
        }
    }
    let world = suspended(500, MINUTE);
    let mut meter = Meter::start();
    world.drive(&mut meter, [], MINUTE);
    let minute = Duration::from_millis(MINUTE);
    assert_eq!((*meter.summed(), *meter.age(), *meter.beats()), (minute, minute, 1));
}

#[test]
fn a_machine_with_a_proof_about_its_timers_replays_them() {
    fsm! {
        machine Oven {
            context world: &'_ World;
            assert never active!(Hot) && active!(Open);
            parallel state On {
                state Heat {
                    state Warm { after 1s => Hot do world.note("hot"); }
                    state Hot { after 1s => Cold do world.note("cold"); }
                    final state Cold;
                }
                state Door {
                    state Shut { after 10s => Open do world.note("open"); }
                    final state Open;
                }
            }
        }
    }
    let world = suspended(0, MINUTE);
    world.drive(&mut Oven::start(&mut &world), [], 2 * MINUTE);
    assert_eq!(world.log(), ["hot", "cold", "open"].map(|step| (MINUTE, step)));
}

#[test]
fn an_every_that_an_always_starts_beats_once() {
    fsm! {
        #[expect(fsm::dead_end)]
        machine Siren {
            context world: &'_ World;
            events { Poke }
            on Poke do world.note("poked");
            state Quiet { always if world.millis() > 0 => Wailing; }
            state Wailing { every 1s do world.note("wail"); }
        }
    }
    let world = World::default();
    world.drive(&mut Siren::start(&mut &world), [(MINUTE, SirenEvent::Poke)], MINUTE + 1_500);
    assert_eq!(world.log(), [(MINUTE, "wail"), (MINUTE, "poked"), (MINUTE + 1_000, "wail")]);
}

#[test]
fn an_always_brings_no_further_ticks_while_polling_runs_a_little_late() {
    fsm! {
        machine Poller {
            context world: &'_ World;
            state Polling {
                always if world.millis() > MINUTE => Over;
                after 1min => Over;
                tick { world.note("tick") }
            }
            final state Over;
        }
    }
    let world = World::default();
    world.oversleep.set(5);
    world.drive(&mut Poller::start(&mut &world), [], 80);
    assert_eq!(world.log(), [25, 50, 75].map(|at| (at, "tick")));
}
