//! `Machine`, `Statechart` and `Clocked`, through which generic code drives any machine.

use fsm_runtime::{Clock, Clocked, Machine, ManualClock, Millis, Outcome, State, Ticks, fsm};

use crate::support::{Log, moves, ms};

fsm! {
    machine Lamp {
        context clock: ManualClock<Millis>;
        events { Click }
        time: Millis;

        state Off { on Click => On; }
        state On {
            on Click => Off;
            after 100ms => Off;
        }
    }
}

#[test]
fn generic_code_steps_ticks_and_asks() {
    fn story<C, M: Machine<C>>(mut machine: M, event: M::Event<'_>, context: &mut C) -> String {
        let mut log = Log::default();
        log.say(M::State::MACHINE);
        machine.step_with(event, context, &mut log);
        log.say(machine.state().name());
        while let Some(wait) = machine.next_timeout() {
            machine.tick_with(wait, context, &mut log);
        }
        assert!(machine.is_in(M::State::ALL[0]) && !machine.is_done() && !machine.is_polling());
        log.take()
    }

    let clock = &mut ManualClock::default();
    assert_eq!(story(Lamp::start(clock), LampEvent::Click, clock), "Lamp -Off +On On -On +Off");
}

#[test]
fn clocked_catches_time_up_before_each_event() {
    let clock = &mut ManualClock::starting_at(Millis(5_000));
    let mut lamp = Clocked::new(Lamp::start(clock), clock);
    clock.advance(Millis(70));
    lamp.step(LampEvent::Click, clock);
    assert_eq!(lamp.next_timeout(), Some(Millis(100)));
    clock.advance(Millis(100));
    assert_eq!(moves(|log| lamp.step_with(LampEvent::Click, clock, log)), "-On +Off -Off +On");
}

#[test]
fn clocked_survives_a_counter_that_wraps() {
    let clock = &mut ManualClock::starting_at(Millis(u32::MAX - 30));
    let mut lamp = Clocked::new(Lamp::start(clock), clock);
    lamp.step(LampEvent::Click, clock);
    clock.advance(Millis(99));
    assert_eq!((clock.now(), lamp.tick(clock)), (Millis(68), Outcome::Ignored));
    clock.advance(Millis(1));
    assert_eq!(lamp.tick(clock), Outcome::Transitioned);
}

#[test]
fn a_clock_that_goes_back_counts_no_time_twice() {
    fsm! {
        machine Fuse {
            context clock: dyn Clock;
            state Burning { after 100ms => Spent; }
            final state Spent;
        }
    }

    let at = |millis| ManualClock::starting_at(ms(millis));
    let mut fuse = Clocked::new(Fuse::start(&mut at(0)), &at(0));
    for now in [60, 10, 70] {
        fuse.tick(&mut at(now) as &mut dyn Clock);
    }
    assert_eq!(fuse.next_timeout(), Some(ms(30)));
}

#[test]
fn clocked_takes_a_short_step_back_of_a_counter_for_no_time() {
    let left_after = |start: u32, readings: &[u32]| {
        let at = |now| ManualClock::starting_at(Millis(now));
        let mut lamp = Clocked::new(Lamp::start(&mut at(start)), &at(start));
        lamp.step(LampEvent::Click, &mut at(start));
        for &now in readings {
            lamp.tick(&mut at(now));
        }
        lamp.next_timeout()
    };

    assert_eq!(left_after(1_000, &[999]), Some(Millis(100)));
    assert_eq!(left_after(1_000, &[999, 1_010]), Some(Millis(90)));
    assert_eq!(left_after(0, &[u32::MAX, 10]), Some(Millis(90)));
    assert_eq!(left_after(1 << 16, &[0]), Some(Millis(100)));
    assert_eq!(left_after((1 << 16) + 1, &[0]), None, "any further back is a wrap");
}

#[test]
fn clocked_hands_on_the_error_of_its_tick_and_skips_the_event() {
    fsm! {
        machine Watchdog {
            context clock: ManualClock<Ticks>;
            events { Feed }
            time: Ticks;
            error: &'static str;
            state Watching {
                on Feed => Watching;
                after 3 do return Err("starved");
            }
        }
    }

    let clock = &mut ManualClock::default();
    let mut watchdog = Clocked::new(Watchdog::start(clock).unwrap(), clock);
    clock.advance(Ticks(2));
    assert_eq!(watchdog.step(WatchdogEvent::Feed, clock), Ok(Outcome::Transitioned));
    clock.advance(Ticks(3));
    assert_eq!(watchdog.step(WatchdogEvent::Feed, clock), Err("starved"));
    assert_eq!(watchdog.next_timeout(), Some(Ticks(0)));
}
