//! Only rustc knows whether a lower-case name in a pattern is a binding.
#![deny(deprecated)]
#![allow(non_upper_case_globals)]

use fsm_runtime::fsm;

const secret: u8 = 42;

fsm! {
    machine Keypad {
        events { Key(u8) }
        state Waiting {
            on Key(key) => Pressed(key);
            #[allow(unreachable_patterns)]
            on Key(_) => Waiting;
        }
        final state Pressed(pub key: u8);
    }

    machine Safe {
        events { Code(u8) }
        assert never active!(Open) && active!(Armed);
        parallel state Running {
            state Alarm { state Armed { on Code(secret) => Disarmed; } final state Disarmed; }
            state Door { state Shut { on Code(_) => Open; } final state Open; }
        }
    }
}

fn main() {}
