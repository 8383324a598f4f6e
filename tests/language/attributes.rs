//! Attributes and lint levels reach the code that they are written on.
#![deny(unused, deprecated, non_snake_case, non_camel_case_types)]
#![deny(unfulfilled_lint_expectations)]

use fsm_runtime::{Outcome, Random, fsm};

use crate::support::{active, ms};

#[deprecated]
fn old() -> u32 {
    1
}

struct First;

impl Random for First {
    fn below(&mut self, _: u32) -> u32 {
        0
    }
}

/// Tests that `$level` silences a lint in each place that it can be written.
macro_rules! lint_level {
    ($test:ident, $level:ident) => {
        #[test]
        fn $test() {
            fsm! {
                #[$level(deprecated)]
                #[allow(fsm::dead_end)]
                machine OnMachine {
                    let made: u32 = old();
                    state Only { tick { *made += old() } }
                }

                machine OnState {
                    context dice: First;
                    events { Go }
                    #[$level(deprecated)]
                    state Outer {
                        guard ready = old() == 1;
                        initial Inner(old());
                        state Inner(given: u32) {
                            let made: u32 = old();
                            entry { *made += *given + old() }
                            on Go if ready && old() == 1
                                => random { old() => Inner(old()), 1 => Outer };
                            every ms(old().into()) do old();
                        }
                    }
                }

                #[allow(fsm::dead_end)]
                machine OnItems {
                    events { Go }
                    #[$level(deprecated)]
                    guard ready = old() == 1;
                    #[$level(deprecated)]
                    let made: u32 = old();
                    #[$level(deprecated)]
                    entry { *made += old() }
                    initial Both(1);

                    parallel state Both(given: u32) {
                        #[$level(deprecated)]
                        after ms(old().into()) do *given += 1;
                        #[$level(deprecated)]
                        every 1s do old();
                        state Left {
                            #[$level(deprecated)]
                            on Go if ready do old();
                        }
                        state Right {
                            initial Before(0);
                            state Before(first: u32) {
                                #[$level(deprecated)]
                                on Go if old() == 1 => After(0);
                                #[$level(deprecated)]
                                when *made == 0 => After(old());
                            }
                            state After(last: u32);
                        }
                    }
                }
            }

            assert_eq!(OnMachine::start().tick(ms(1)), Outcome::Handled);
            let outcome = OnState::start(&mut First).step(OnStateEvent::Go, &mut First);
            assert_eq!(outcome, Outcome::Transitioned);
            let mut machine = OnItems::start();
            machine.step(OnItemsEvent::Go);
            assert_eq!(active(&machine), "Both Left Right After");
        }
    };
}

lint_level!(allow_reaches_the_code, allow);
lint_level!(expect_is_fulfilled_by_the_code, expect);

#[test]
fn the_innermost_lint_level_wins() {
    fsm! {
        #[deny(unused_variables)]
        machine Nested {
            events { Go(u8) }
            #[allow(unused_variables)]
            state Outer {
                #[deny(unused_variables)]
                state Inner {
                    #[allow(unused_variables)]
                    on Go(ignored) => Outer;
                }
                tick(dt) {}
            }
        }
    }

    assert_eq!(Nested::start().step(NestedEvent::Go(1)), Outcome::Transitioned);
}

#[test]
fn other_attributes_stay_on_the_struct() {
    fsm! {
        #[repr(align(64))]
        #[derive(Clone)]
        machine Aligned { final state Only; }
    }

    assert_eq!((align_of_val(&Aligned::start()), align_of::<AlignedState>()), (64, 1));
}

#[test]
fn cfg_on_a_machine_removes_all_of_it() {
    fsm! {
        #[cfg(test)]
        machine Twin { final state Kept; }

        #[cfg(not(test))]
        #[derive(Debug)]
        machine Twin {
            events { Go }
            state Removed {
                let data: Missing = missing();
                on Go;
            }
        }
    }

    assert_eq!(active(&Twin::start()), "Kept");
}

#[test]
fn cfg_works_inside_an_action() {
    fsm! {
        #[allow(fsm::dead_end)]
        machine Quiet {
            context count: u8;
            let step: u8 = 2;
            state Only {
                entry {
                    #[cfg(not(test))]
                    {
                        *count += *step;
                    }
                }
                tick {
                    #[cfg(test)]
                    {
                        *count += 1;
                    }
                }
            }
        }
    }

    let mut count = 0;
    Quiet::start(&mut count).tick(ms(1), &mut count);
    assert_eq!(count, 1);
}

#[test]
fn a_lint_level_inside_cfg_attr_reaches_the_code() {
    fsm! {
        #[cfg_attr(test, allow(deprecated))]
        machine OnMachine {
            final state Only { pub let made: u32 = old(); }
        }

        machine OnState {
            #[cfg_attr(test, cfg_attr(all(), expect(deprecated)))]
            final state Only { pub let made: u32 = old(); }
        }
    }

    assert_eq!((OnMachine::start().made(), OnState::start().made()), (Some(&1), Some(&1)));
}

#[test]
fn what_cfg_attr_leaves_out_and_what_is_for_a_tool_is_not_reported() {
    fsm! {
        machine Login {
            final state Only {
                #[cfg_attr(not(test), serde(skip), inline)]
                #[rustfmt::skip]
                pub let pin: u32 = 7;
            }
        }
    }

    assert_eq!(Login::start().pin(), Some(&7));
}

#[test]
fn cfg_attr_may_configure_an_event_away() {
    #[derive(Default)]
    struct Ignored(Vec<Option<&'static str>>);

    impl fsm_runtime::Observer<DoorState> for Ignored {
        fn ignored(&mut self, event: Option<&'static str>) {
            self.0.push(event);
        }
    }

    fsm! {
        #[allow(fsm::unused_event)]
        machine Door {
            events {
                Open,
                #[cfg_attr(test, cfg(any()))]
                Inspect(Missing),
                #[cfg_attr(not(test), cfg(any()))]
                Knock,
            }
            state Shut { on Open => Ajar; }
            final state Ajar;
        }
    }

    let mut ignored = Ignored::default();
    let mut door = Door::start();
    door.step_with(DoorEvent::Knock, &mut ignored);
    door.step_with(DoorEvent::Open, &mut ignored);
    assert_eq!((door.state(), ignored.0), (DoorState::Ajar, vec![Some("Knock")]));
}
