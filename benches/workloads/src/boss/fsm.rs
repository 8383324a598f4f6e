//! With the sub-machine used five times.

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
            on Hit if log.0.is_multiple_of(5) => Slam;
            on Hit if log.0 % 5 == 1 => Sweep;
            on Hit if log.0 % 5 == 2 => Stomp;
            on Hit if log.0 % 5 == 3 => Charge;
            on Hit => Jab;
        }
        state Staggered { after 1s => Idle; }
        state Slam {
            use slam: Attack(600ms, 1);
            forward _;
            done if slam.is_in(AttackState::Missed) => Staggered;
            done => Idle;
        }
        state Sweep {
            use sweep: Attack(400ms, 2);
            forward _;
            done if sweep.is_in(AttackState::Missed) => Staggered;
            done => Idle;
        }
        state Stomp {
            use stomp: Attack(500ms, 3);
            forward _;
            done if stomp.is_in(AttackState::Missed) => Staggered;
            done => Idle;
        }
        state Charge {
            use charge: Attack(800ms, 4);
            forward _;
            done if charge.is_in(AttackState::Missed) => Staggered;
            done => Idle;
        }
        state Jab {
            use jab: Attack(200ms, 5);
            forward _;
            done if jab.is_in(AttackState::Missed) => Staggered;
            done => Idle;
        }
    }
}

super::contender!();
