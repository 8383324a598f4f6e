//! The lints that warn. Stable Rust lets a macro warn only by way of a deprecation.
#![deny(warnings)]

use fsm_runtime::fsm;

fsm! {
    machine Enemy {
        context distance: f32;
        events { Shot, Healed }
        guard touching = *distance < 1.0;

        state Idle {
            when *distance < 150.0 => Alert;
            when *distance < 90.0 => Attack;
        }
        parallel state Alert {
            state Legs {
                on Shot => Cowering;
            }
            #[expect(fsm::dead_rule)]
            state Arms {
                state Aiming;
                state Cowering;
            }
        }
        state Attack;
    }
}

fn main() {}
