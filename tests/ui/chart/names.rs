//! Unknown and duplicate names, all in one compile. The machine's types are still defined.

use fsm_runtime::fsm;

fsm! {
    #[allow(fsm::dead_ends)]
    machine Door {
        context locked: bool;
        events { Push, Pull, Push }
        guard is_locked = *locked;
        guard is_locked = !*locked;

        state Closed {
            on Psuh => Open;
            on Pull if is_lokced => Closed;
            on Pull => Opened;
        }
        state Open {
            after 5sec => Closed;
            after 9s => Broken;
        }
        state Open;
    }
}

fn main() {
    let mut door = Door::start(&mut false);
    door.step(DoorEvent::Push, &mut false);
    assert!(door.is_in(DoorState::Closed));
}
