//! The loop wakes when there is something to do, and only then.

use std::future::pending;
use std::time::Duration;

use fsm_runtime::{EventLoop, Millis, Wake, fsm};

use crate::world::{MINUTE, PERIOD, World};

fsm! {
    machine Oven {
        context world: &'_ World;
        events { Bake, Preheat, Beep }

        state Idle {
            on Bake => Baking;
            on Preheat => Heating;
            on Beep => Beeping;
        }
        state Baking {
            after 10min => Idle do world.note("baked");
        }
        state Heating {
            when world.millis() >= 1_090 => Idle do world.note("hot");
        }
        state Beeping {
            every 1s do world.note("beep");
            after 1h => Idle;
        }
    }
}

#[test]
fn a_machine_with_nothing_to_do_never_wakes() {
    let world = World::default();
    world.drive(&mut Oven::start(&mut &world), [], 600 * MINUTE);
    assert_eq!(world.wake_ups.get(), 0);
}

#[test]
fn a_timer_costs_one_wake_up_and_starts_when_its_event_comes() {
    let world = World::default();
    world.drive(&mut Oven::start(&mut &world), [(25 * MINUTE, OvenEvent::Bake)], 600 * MINUTE);
    assert_eq!(world.log(), [(35 * MINUTE, "baked")]);
    assert_eq!(world.wake_ups.get(), 2);
}

#[test]
fn it_ticks_each_period_while_the_machine_is_polling() {
    let world = World::default();
    world.drive(&mut Oven::start(&mut &world), [(1_000, OvenEvent::Preheat)], MINUTE);
    assert_eq!(world.log(), [(1_100, "hot")]);
    assert_eq!(world.wake_ups.get(), 1 + 5);
}

#[test]
fn late_wake_ups_add_up_to_no_drift() {
    let world = World::default();
    world.oversleep.set(7);
    world.drive(&mut Oven::start(&mut &world), [(0, OvenEvent::Beep)], 1_000_500);
    assert_eq!(world.log(), Vec::from_iter((1..=1_000).map(|beat| (beat * 1_000 + 7, "beep"))));
}

#[test]
fn time_spent_in_actions_comes_off_the_sleep() {
    fsm! {
        #[expect(fsm::dead_end)]
        machine Logger {
            context world: &'_ World;
            state Running {
                every 100ms do {
                    world.note("write");
                    world.block(60);
                }
            }
        }
    }
    let world = World::default();
    world.drive(&mut Logger::start(&mut &world), [], 399);
    assert_eq!(world.log(), [(100, "write"), (200, "write"), (300, "write")]);
}

#[test]
fn a_timer_whose_action_keeps_failing_is_retried_once_a_period() {
    fsm! {
        machine Upload {
            context world: &'_ World;
            error: ();
            state Waiting {
                after 1s => Sent do {
                    world.note("try");
                    (world.millis() >= 1_050).then_some(()).ok_or(())?;
                }
            }
            final state Sent;
        }
    }
    let world = World::default();
    let mut upload = Upload::start(&mut &world).unwrap();
    world.drive(&mut upload, [], MINUTE);
    assert_eq!(world.log(), [1_000, 1_020, 1_040, 1_060].map(|at| (at, "try")));
    assert!(upload.is_done());
}

#[test]
fn a_zero_timer_that_an_event_starts_fires_at_once() {
    fsm! {
        machine Relay {
            context world: &'_ World;
            events { Go }
            state Idle { on Go => Passing; }
            state Passing { after 0s => Idle do world.note("passed"); }
        }
    }
    let world = World::default();
    world.drive(&mut Relay::start(&mut &world), [(5, RelayEvent::Go)], MINUTE);
    assert_eq!(world.log(), [(5, "passed")]);
}

#[test]
fn a_timer_as_long_as_a_lap_of_the_clock_survives_a_late_wake_up() {
    fsm! {
        machine Calendar {
            time: Millis;
            state Waiting { after Millis(u32::MAX) => Due; }
            final state Due;
        }
    }
    let (world, lap) = (World::default(), 1 << 32);
    world.suspension.set(Some((lap - 10, lap + 10)));
    let mut calendar = Calendar::start();
    let mut event_loop = EventLoop::new(&world, Millis(20));
    let finished = world.run(3 * lap, async {
        while let Some(Wake::<_, ()>::Tick(dt)) =
            event_loop.next(&mut calendar, async |_| pending().await).await
        {
            calendar.tick(dt);
        }
        world.millis()
    });
    assert_eq!(finished, Some(lap + 10));
}

#[test]
fn it_ends_when_the_source_does() {
    let world = World::default();
    let mut oven = Oven::start(&mut &world);
    let mut event_loop = EventLoop::<_, _, OvenEvent>::new(&world, PERIOD);
    assert!(matches!(world.run(0, event_loop.next(&mut oven, async |_| None)), Some(None)));
}

#[test]
#[should_panic(expected = "period must be more than zero")]
fn a_period_of_zero_is_refused() {
    EventLoop::<_, _, OvenEvent>::new(&World::default(), Duration::ZERO);
}
