//! The features `defmt`, `rand_core` and `tracing`.

mod defmt_frames;
mod randomness;
mod tracing_events;

use std::panic::{AssertUnwindSafe, catch_unwind};

use fsm_runtime::{Observer, fsm};

fsm! {
    #[fsm(queue = 1)]
    machine Door {
        events { Push, Knock }

        on Knock do {
            raise!(Push);
            raise!(Push);
        }

        state Shut { on Push => Open; }
        #[allow(fsm::dead_end)]
        state Open;
    }
}

/// Makes an entry, a transition, an ignored event, a rule on the machine and an overrun.
fn tell_story(mut observer: impl Observer<DoorState>) {
    let mut door = Door::start_with(&mut observer);
    door.step_with(DoorEvent::Push, &mut observer);
    door.step_with(DoorEvent::Push, &mut observer);
    let overrun =
        catch_unwind(AssertUnwindSafe(|| door.step_with(DoorEvent::Knock, &mut observer)));
    assert_eq!(overrun.is_err(), cfg!(debug_assertions));
}

fsm! {
    #[fsm(deferred = 1)]
    machine Pump {
        error: ();
        events { Fill }

        state Priming {
            timer prime = 1s;
            #[allow(fsm::never_released, reason = "the timeout always fails")]
            defer Fill;
            timeout prime do Err(())?;
            catch _ => Dry;
        }
        #[allow(fsm::dead_end)]
        state Dry { ignore Fill; }
    }
}

/// Defers an event, drops another, catches an error, and ignores the event that is released.
fn tell_pump_story(mut observer: impl Observer<PumpState>) {
    let mut pump = Pump::start().unwrap();
    pump.step_with(PumpEvent::Fill, &mut observer).unwrap();
    pump.step_with(PumpEvent::Fill, &mut observer).unwrap();
    pump.tick_with(std::time::Duration::from_secs(1), &mut observer).unwrap();
}

fsm! {
    machine Attack {
        context is_armoured: bool;
        events { Parry }

        on Parry if !*is_armoured => Landed;

        state Windup { after 1s => Landed; }
        final state Landed;
    }

    machine Boss {
        context is_armoured: bool;
        events { Poke(AttackEvent), Stun }

        state Slam {
            use attack: Attack;
            on Poke(event) do { send!(attack, event); }
            on Stun if !*is_armoured => Gone;
        }
        final state Gone;
    }
}

/// Has a rule refused, and a sub-machine that starts, refuses a rule, ignores an event and steps.
fn tell_boss_story(mut observer: impl Observer<BossState>) {
    let mut boss = Boss::start_with(&mut true, &mut observer);
    boss.step_with(BossEvent::Stun, &mut true, &mut observer);
    boss.step_with(BossEvent::Poke(AttackEvent::Parry), &mut true, &mut observer);
    boss.tick_with(std::time::Duration::from_secs(1), &mut true, &mut observer);
}
