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
