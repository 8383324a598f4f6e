//! `random` draws through the context.

use fsm_runtime::fsm;

struct Body;

fsm! {
    machine Enemy {
        context body: Body;

        every 200ms => random { 3 => Run, 1 => Dodge };
        state Run;
        state Dodge;
    }
}

fn main() {}
