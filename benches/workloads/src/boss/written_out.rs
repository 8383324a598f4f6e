//! With the attack written out five times.

use fsm_runtime::{Millis, fsm};

use super::Combat;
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
            done if active!(SlamMissed) => Staggered;
            done => Idle;

            state SlamWindup {
                entry { log.enter(1) }
                on Parry => SlamMissed;
                after 600ms => SlamStrike;
            }
            state SlamStrike {
                entry { log.enter(12) }
                exit { log.exit(12) }
                every 50ms do log.act(1);
                after 200ms => SlamRecover;
            }
            state SlamRecover {
                on Hit do log.act(13);
                after 300ms => SlamLanded;
            }
            final state SlamLanded;
            final state SlamMissed;
        }
        state Sweep {
            done if active!(SweepMissed) => Staggered;
            done => Idle;

            state SweepWindup {
                entry { log.enter(2) }
                on Parry => SweepMissed;
                after 400ms => SweepStrike;
            }
            state SweepStrike {
                entry { log.enter(12) }
                exit { log.exit(12) }
                every 50ms do log.act(2);
                after 200ms => SweepRecover;
            }
            state SweepRecover {
                on Hit do log.act(13);
                after 300ms => SweepLanded;
            }
            final state SweepLanded;
            final state SweepMissed;
        }
        state Stomp {
            done if active!(StompMissed) => Staggered;
            done => Idle;

            state StompWindup {
                entry { log.enter(3) }
                on Parry => StompMissed;
                after 500ms => StompStrike;
            }
            state StompStrike {
                entry { log.enter(12) }
                exit { log.exit(12) }
                every 50ms do log.act(3);
                after 200ms => StompRecover;
            }
            state StompRecover {
                on Hit do log.act(13);
                after 300ms => StompLanded;
            }
            final state StompLanded;
            final state StompMissed;
        }
        state Charge {
            done if active!(ChargeMissed) => Staggered;
            done => Idle;

            state ChargeWindup {
                entry { log.enter(4) }
                on Parry => ChargeMissed;
                after 800ms => ChargeStrike;
            }
            state ChargeStrike {
                entry { log.enter(12) }
                exit { log.exit(12) }
                every 50ms do log.act(4);
                after 200ms => ChargeRecover;
            }
            state ChargeRecover {
                on Hit do log.act(13);
                after 300ms => ChargeLanded;
            }
            final state ChargeLanded;
            final state ChargeMissed;
        }
        state Jab {
            done if active!(JabMissed) => Staggered;
            done => Idle;

            state JabWindup {
                entry { log.enter(5) }
                on Parry => JabMissed;
                after 200ms => JabStrike;
            }
            state JabStrike {
                entry { log.enter(12) }
                exit { log.exit(12) }
                every 50ms do log.act(5);
                after 200ms => JabRecover;
            }
            state JabRecover {
                on Hit do log.act(13);
                after 300ms => JabLanded;
            }
            final state JabLanded;
            final state JabMissed;
        }
    }
}

super::contender!();
