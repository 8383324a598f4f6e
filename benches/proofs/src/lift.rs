//! Structure: regions, histories, final states, raised events, chance and assertions.

use fsm_runtime::{Millis, Random, fsm};

pub trait Shaft: Random {
    fn floor(&self) -> u8;
    fn called_to(&self) -> Option<u8>;
    fn is_overloaded(&self) -> bool;
    fn door_time(&self) -> Millis;
    fn run_motor(&mut self, time: Millis);
    fn chime(&mut self);
}

fsm! {
    #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
    #[fsm(queue = 4)]
    pub machine Lift(pub top_floor: u8) {
        context shaft: impl Shaft;
        time: Millis;
        events { Call { floor: u8 }, Arrived, Alarm, Reset, Test, Retire }

        pub let journeys: u32 = 0;
        guard overloaded = shaft.is_overloaded();

        assert never active!(Halted) && active!(Moving);
        assert reachable active!(Loading) && active!(Tune);
        assert recoverable active!(Waiting);

        initial Service;
        on Retire => Retired;

        state Halted {
            on Reset => Resume;
            on Test => SelfTest;
        }
        state Service {
            deep history Resume => Working;
            on Alarm => Halted;

            parallel state Working {
                state Car {
                    state Waiting {
                        on Call { floor: floor @ 1.. } if floor <= *top_floor && !overloaded
                            => Travel(floor);
                        when let Some(floor) = shaft.called_to() && floor != shaft.floor()
                            => Travel(floor);
                    }
                    state Loading {
                        exit { shaft.chime() }
                        always if overloaded => Waiting;
                        after shaft.door_time() => Waiting;
                    }
                }
                state Music {
                    history LastHeard;
                    on Arrived => random { 3 => Tune, 1 => Quiet };

                    state Quiet;
                    state Tune {
                        every 500ms if active!(Loading) do shaft.chime();
                        on Test => LastHeard;
                    }
                }
            }
        }
        state Travel(pub goal: u8) {
            entry { *journeys = journeys.saturating_add(1) }
            on Arrived => Loading + Tune;

            state Moving {
                tick(dt) { shaft.run_motor(dt) }
                when shaft.floor() == *goal => Braking do raise!(Arrived);
                when elapsed!() > Millis(60_000) => reenter Moving;
            }
            state Braking;
        }
        state SelfTest {
            done => Service;

            state Testing {
                after 2s => Passed;
            }
            final state Passed;
        }
        final state Retired;
    }
}
