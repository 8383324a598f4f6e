//! With the sub-machine used once, by a state that takes its arguments.

use fsm_runtime::{Millis, fsm};

use super::Combat;
use super::attack::{Attack, AttackState};
use crate::workload::Log;

fsm! {
    pub machine Machine {
        context log: Log;
        events: Combat;
        time: Millis;

        on Hit do log.act(9);

        state Idle {
            after 300ms => Choosing;
        }
        state Choosing {
            entry { log.act(11) }
            on Hit if log.0.is_multiple_of(5) => Attacking(600ms, 1);
            on Hit if log.0 % 5 == 1 => Attacking(400ms, 2);
            on Hit if log.0 % 5 == 2 => Attacking(500ms, 3);
            on Hit if log.0 % 5 == 3 => Attacking(800ms, 4);
            on Hit => Attacking(200ms, 5);
        }
        state Staggered { after 1s => Idle; }
        state Attacking(windup: Millis, action: u32) {
            use attack: Attack(*windup, *action);
            forward _;
            done if attack.is_in(AttackState::Missed) => Staggered;
            done => Idle;
        }
    }
}

super::contender!();
