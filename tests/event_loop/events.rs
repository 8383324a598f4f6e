//! No event is lost, and none comes before the time that led up to it.

use std::collections::VecDeque;
use std::time::Duration;

use fsm_runtime::{EventLoop, Wake, fsm};

use crate::world::{MINUTE, PERIOD, World};

fsm! {
    machine Quiz {
        context world: &'_ World;
        events { Answer, Chatter }

        on Chatter do world.block(1);

        state Asking {
            on Answer do world.note("in time");
            every 300ms do world.note("hurry");
            after 1s => Closed do world.note("closed");
        }
        state Closed {
            on Answer do world.note("too late");
            when world.millis() >= 1_500 => Over do world.note("over");
        }
        final state Over;
    }
}

#[test]
fn an_event_that_comes_with_a_deadline_is_handled_after_it() {
    let world = World::default();
    let answers = [999, 1_000].map(|at| (at, QuizEvent::Answer));
    world.drive(&mut Quiz::start(&mut &world), answers, 1_000);
    assert_eq!(world.log()[3..], [(999, "in time"), (1_000, "closed"), (1_000, "too late")]);
}

#[test]
fn a_flood_of_events_starves_neither_timers_nor_conditions() {
    let world = World::default();
    let flood = (0..5_000).map(|_| (0, QuizEvent::Chatter));
    world.drive(&mut Quiz::start(&mut &world), flood, MINUTE);
    let hurries = [300, 600, 900].map(|at| (at, "hurry"));
    assert_eq!(world.log(), [&hurries[..], &[(1_000, "closed"), (1_500, "over")]].concat());
    assert_eq!(world.wake_ups.get(), 0, "an event was always ready");
}

#[test]
fn a_timer_that_is_always_overdue_starves_no_event() {
    fsm! {
        machine Grinder {
            context world: &'_ World;
            events { Stop }
            state Grinding {
                every 10ms do world.block(100);
                on Stop => Stopped do world.note("stopped");
            }
            final state Stopped;
        }
    }
    let world = World::default();
    world.drive(&mut Grinder::start(&mut &world), [(250, GrinderEvent::Stop)], MINUTE);
    assert_eq!(world.log(), [(410, "stopped")]);
}

#[test]
fn an_event_is_handed_over_even_if_its_tick_ends_the_machine() {
    fsm! {
        machine Fuse {
            state Burning { after 1s => Spent; }
            final state Spent;
        }
    }
    let world = World::default();
    let (mut fuse, mut letters) = (Fuse::start(), VecDeque::from([(1_000, 'a'), (1_000, 'b')]));
    let mut event_loop = EventLoop::new(&world, PERIOD);
    let mut next = |fuse: &mut Fuse| {
        world.run(MINUTE, event_loop.next(fuse, async |_| world.receive(&mut letters).await))
    };
    assert_eq!(next(&mut fuse), Some(Some(Wake::Tick(Duration::from_secs(1)))));
    fuse.tick(Duration::from_secs(1));
    assert_eq!(next(&mut fuse), Some(Some(Wake::Event('a'))));
    assert_eq!(next(&mut fuse), Some(None));
    assert_eq!(letters, [(1_000, 'b')]);
}

fsm! {
    #[expect(fsm::dead_end)]
    async machine Mailbox {
        context world: &'_ World;
        events { Letter(u64) }
        error: ();

        pub let letters: Vec<u64> = Vec::new();

        state Open {
            on Letter(number) do letters.push(number);
            every 10ms do {
                world.until(world.millis() + 3).await;
                world.note("swept");
                (world.millis() % 4 != 1).then_some(()).ok_or(())?;
            }
        }
    }
}

/// The loop's task is dropped and made anew every `life` ms: in its sleep, or in a tick that awaits.
#[test]
fn no_event_is_lost_to_failed_ticks_or_dropped_futures() {
    let mut failures = 0;
    for life in 1..=30 {
        let world = World::default();
        let mut mailbox = world.run(0, Mailbox::start(&mut &world)).unwrap().unwrap();
        let mut letters =
            (0..100).map(|number| (number * 5, MailboxEvent::Letter(number))).collect();
        let mut event_loop = EventLoop::new(&world, PERIOD);
        while world.millis() < 1_000 {
            world.run(world.millis() + life, async {
                while let Some(wake) =
                    event_loop.next(&mut mailbox, async |_| world.receive(&mut letters).await).await
                {
                    let result = match wake {
                        Wake::Tick(dt) => mailbox.tick(dt, &mut &world).await,
                        Wake::Event(letter) => mailbox.step(letter, &mut &world).await,
                    };
                    failures += u32::from(result.is_err());
                }
            });
        }
        assert_eq!(*mailbox.letters(), Vec::from_iter(0..100), "dropped every {life} ms");
    }
    assert!(failures > 100, "{failures}");
}

#[test]
fn dropping_the_wait_loses_no_time() {
    let world = World::default();
    let mut quiz = Quiz::start(&mut &world);
    let mut event_loop = EventLoop::<_, _, ()>::new(&world, PERIOD);
    let mut wait_until =
        |end| world.run(end, event_loop.next(&mut quiz, async |_| std::future::pending().await));
    assert_eq!(wait_until(200), None);
    assert_eq!(wait_until(MINUTE), Some(Some(Wake::Tick(Duration::from_millis(300)))));
    assert_eq!(world.millis(), 300);
}
