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

        on Knock do { raise!(Push); raise!(Push); }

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
