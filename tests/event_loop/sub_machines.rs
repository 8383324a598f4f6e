//! Sub-machines and pauses, on time and after a stall.

use fsm_runtime::fsm;

use crate::world::{MINUTE, World};

/// Declares the same machines and tests for `Duration` and for `Millis`, which are put off in different ways.
macro_rules! for_both_times {
    ($($module:ident: $time:ty),*) => {$(
        mod $module {
            use super::*;

            fsm! {
                #[allow(fsm::dead_end)]
                machine Leaf {
                    context world: &'_ World;
                    time: $time;
                    state Beating {
                        after 6s do world.note("leaf 6s");
                        every 1s do world.note("leaf beat");
                    }
                }

                #[allow(fsm::dead_end)]
                machine Branch {
                    context world: &'_ World;
                    time: $time;
                    state Holding {
                        use leaf: Leaf;
                        after 4s do world.note("branch 4s");
                        after 6s do world.note("branch 6s");
                    }
                }

                machine Timeless { final state Over; }

                #[allow(fsm::dead_end)]
                machine Tree {
                    context world: &'_ World;
                    time: $time;
                    parallel state Standing {
                        state Left { use branch: Branch; }
                        state Middle { use timeless: Timeless; }
                        state Right {
                            use twig: Leaf;
                            after 2s do world.note("tree 2s");
                            after 5s do world.note("tree 5s");
                            after 62s do world.note("tree 62s");
                        }
                    }
                }

                /// Needs exact replay.
                machine Oven {
                    context world: &'_ World;
                    time: $time;
                    assert never active!(Hot) && active!(Open);
                    parallel state On {
                        state Heat {
                            state Warm { after 1s => Hot do world.note("hot"); }
                            state Hot { after 1s => Cold do world.note("cold"); }
                            final state Cold;
                        }
                        state Door {
                            state Shut { after 10s => Open do world.note("open"); }
                            state Open { after 1s => Empty; }
                            final state Empty;
                        }
                        done => Off;
                    }
                    final state Off;
                }

                #[allow(fsm::dead_end)]
                machine Kitchen {
                    context world: &'_ World;
                    time: $time;
                    state Baking {
                        use oven: Oven;
                        after 5s do world.note("5s");
                        done => Resting;
                    }
                    state Resting { after 2min => Ringing; }
                    state Ringing { every 1s do world.note("ring"); }
                }

                #[allow(fsm::dead_end)]
                machine Fighter {
                    context world: &'_ World;
                    time: $time;
                    events { Stun }
                    parallel state Alive {
                        state Brain {
                            pause while active!(Stunned);
                            use leaf: Leaf;
                            after 3s do world.note("brain 3s");
                        }
                        state Body {
                            state Fine {
                                on Stun => Stunned;
                                after 20min => Stunned;
                            }
                            state Stunned { after 2s => Fine do world.note("fine"); }
                        }
                        state Heart { every 10s do world.note("heart"); }
                    }
                }
            }

            #[test]
            fn overdue_timers_fire_once_and_oldest_first_at_any_depth() {
                let world = suspended(0, MINUTE);
                world.drive(&mut Tree::start(&mut &world), [], MINUTE + 2_000);
                let beat = "leaf beat";
                let overdue = [
                    beat, beat, "tree 2s", "branch 4s", "tree 5s", "branch 6s", "leaf 6s", "leaf 6s",
                ];
                let later = [(1, beat), (1, beat), (2, beat), (2, "tree 62s"), (2, beat)];
                let mut log = world.log();
                // Timers of one stall may be nanoseconds apart, which decides the later tie.
                log[overdue.len()..].sort();
                let mut later = later.map(|(seconds, what)| (MINUTE + seconds * 1_000, what));
                later.sort();
                assert_eq!(log, [&overdue.map(|what| (MINUTE, what))[..], &later].concat());
            }

            #[test]
            fn a_paused_timer_keeps_its_time_through_a_stall() {
                let world = suspended(500, MINUTE);
                let mut fighter = Fighter::start(&mut &world);
                world.drive(&mut fighter, [(400, FighterEvent::Stun)], MINUTE + 2_700);
                let beat = "leaf beat";
                let expected = [
                    (0, "fine"), (0, "heart"), (600, beat), (1_600, beat), (2_600, "brain 3s"), (2_600, beat),
                ];
                assert_eq!(world.log(), expected.map(|(later, what)| (MINUTE + later, what)));
            }

            #[test]
            fn a_chart_with_a_pause_that_is_off_fires_each_timer_once() {
                let world = suspended(0, MINUTE);
                world.drive(&mut Fighter::start(&mut &world), [], MINUTE);
                let expected = ["leaf beat", "brain 3s", "leaf 6s", "heart"];
                assert_eq!(world.log(), expected.map(|what| (MINUTE, what)));
            }

            #[test]
            fn an_overdue_timer_that_an_earlier_one_pauses_waits_for_the_pause() {
                fsm! {
                    #[allow(fsm::dead_end)]
                    machine Sleeper {
                        context world: &'_ World;
                        time: $time;
                        parallel state Alive {
                            state Brain {
                                pause while active!(Asleep);
                                after 5s do world.note("thought");
                            }
                            state Body {
                                state Tired { after 1s => Asleep; }
                                state Asleep { after 10s => Awake do world.note("awake"); }
                                state Awake;
                            }
                        }
                    }
                }
                let world = suspended(0, MINUTE);
                world.drive(&mut Sleeper::start(&mut &world), [], MINUTE + 10_001);
                let (times, notes): (Vec<_>, Vec<_>) = world.log().into_iter().unzip();
                assert_eq!((times[0], notes), (MINUTE + 10_000, vec!["awake", "thought"]));
            }

            #[test]
            fn a_host_is_replayed_exactly_while_a_sub_machine_with_a_proof_runs() {
                let world = suspended(0, MINUTE);
                let mut kitchen = Kitchen::start(&mut &world);
                world.drive(&mut kitchen, [], MINUTE);
                assert_eq!(world.log(), ["hot", "cold", "5s", "open"].map(|what| (MINUTE, what)));

                world.suspension.set(Some((MINUTE, 10 * MINUTE)));
                world.drive(&mut kitchen, [], 10 * MINUTE + 1_000);
                assert_eq!(world.log(), [(10 * MINUTE + 1_000, "ring")]);
            }

            #[test]
            fn a_machine_with_a_proof_replays_its_sub_machines_too() {
                fsm! {
                    machine Pair {
                        context world: &'_ World;
                        time: $time;
                        assert never active!(Early) && active!(Late);
                        parallel state Both {
                            state One {
                                state First { after 1s => Early; }
                                state Early {
                                    use leaf: Leaf;
                                    after 3500ms => Gone;
                                }
                                final state Gone;
                            }
                            state Two {
                                state Waiting { after 10s => Late; }
                                final state Late;
                            }
                        }
                    }
                }
                let world = suspended(0, MINUTE);
                world.drive(&mut Pair::start(&mut &world), [], MINUTE);
                assert_eq!(world.log(), [(MINUTE, "leaf beat"); 3]);
            }

            #[test]
            fn a_failed_after_in_a_sub_machine_stays_spent() {
                fsm! {
                    machine Valve {
                        context world: &'_ World;
                        time: $time;
                        error: &'static str;
                        state Opening {
                            after 1s => Open do Err("stuck")?;
                            #[allow(fsm::dead_rule)]
                            every 5s do world.note("hiss");
                        }
                        final state Open;
                    }

                    #[allow(fsm::dead_end)]
                    machine Boiler {
                        context world: &'_ World;
                        time: $time;
                        error: &'static str;
                        state Filling {
                            use valve: Valve;
                            catch error do world.note(error);
                        }
                    }
                }
                let world = suspended(2_000, MINUTE);
                world.drive(&mut Boiler::start(&mut &world).unwrap(), [], MINUTE + 5_000);
                assert_eq!(world.log(), [(1_000, "stuck"), (MINUTE, "hiss"), (MINUTE + 5_000, "hiss")]);
            }
        }
    )*};
}

for_both_times!(fine: core::time::Duration, coarse: fsm_runtime::Millis);

fn suspended(start: u64, end: u64) -> World {
    let world = World::default();
    world.suspension.set(Some((start, end)));
    world
}

#[test]
fn an_every_that_a_sub_machines_always_starts_beats_once() {
    fsm! {
        machine Sensor {
            context world: &'_ World;
            state Quiet { always if world.millis() > 0 => Tripped; }
            final state Tripped;
        }

        machine Zone {
            context world: &'_ World;
            state Watching {
                use sensor: Sensor;
                done => Breached;
            }
            final state Breached;
        }

        #[expect(fsm::dead_end)]
        machine Siren {
            context world: &'_ World;
            events { Poke }
            on Poke do world.note("poked");
            state Armed {
                use zone: Zone;
                done => Wailing;
            }
            state Wailing { every 1s do world.note("wail"); }
        }
    }
    let world = World::default();
    world.drive(&mut Siren::start(&mut &world), [(MINUTE, SirenEvent::Poke)], MINUTE + 1_500);
    assert_eq!(world.log(), [(MINUTE, "wail"), (MINUTE, "poked"), (MINUTE + 1_000, "wail")]);
}

#[test]
fn an_every_that_a_guarded_arm_starts_beats_once() {
    fsm! {
        #[expect(fsm::dead_end)]
        machine Siren {
            context world: &'_ World;
            events { Poke }
            on Poke do world.note("poked");
            state Quiet { always => choose { 1 if world.millis() > 0 => Wailing }; }
            state Wailing { every 1s do world.note("wail"); }
        }
    }
    let world = World::default();
    world.drive(&mut Siren::start(&mut &world), [(MINUTE, SirenEvent::Poke)], MINUTE);
    assert_eq!(world.log(), [(MINUTE, "wail"), (MINUTE, "poked")]);
}
