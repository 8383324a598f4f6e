//! Final states, `done`, and the end of a machine.

use fsm_runtime::{Outcome, fsm};

use crate::support::{Log, active, ms};

#[test]
fn done_is_queued_after_the_final_states_entry_for_its_parent_alone() {
    fsm! {
        machine Job {
            context log: Log;
            events { Finish, Raised }
            on _ do log.say("any");

            state Outer {
                done do log.say("outer");
                state Inner {
                    done do log.say("inner");
                    on Raised do log.say("raised");
                    state Working { on Finish => Finished; }
                    final state Finished {
                        entry {
                            raise!(Raised);
                            log.say("entry")
                        }
                    }
                    on Finish => Closed;
                }
                final state Closed;
            }
        }
    }

    let log = &mut Log::default();
    let mut job = Job::start(log);
    job.step(JobEvent::Finish, log);
    assert_eq!((log.take().as_str(), job.is_done()), ("entry raised inner", false));
    job.step(JobEvent::Finish, log);
    assert_eq!(log.take(), "outer");
}

#[test]
fn a_parallel_state_is_done_when_all_its_regions_are_through_any_depth() {
    fsm! {
        machine Build {
            context log: Log;
            events { A, B, C }
            parallel state All {
                done do log.say("all");
                parallel state Pair {
                    done do log.say("pair");
                    state First {
                        state A1 { on A => A2; }
                        final state A2;
                    }
                    state Second {
                        done do log.say("second");
                        state B1 { on B => B2; }
                        final state B2;
                    }
                }
                state Third {
                    state C1 { on C => C2; }
                    final state C2;
                }
            }
        }
    }

    let said = |events: [BuildEvent; 3]| {
        let log = &mut Log::default();
        let mut build = Build::start(log);
        events.map(|event| {
            build.step(event, log);
            log.take()
        })
    };
    assert_eq!(said([BuildEvent::C, BuildEvent::A, BuildEvent::B]), ["", "", "second pair all"]);
    assert_eq!(said([BuildEvent::B, BuildEvent::A, BuildEvent::C]), ["second", "pair", "all"]);
}

#[test]
fn regions_that_finish_in_one_step_or_on_entry_finish_their_parent_once_and_last() {
    fsm! {
        machine Twins {
            context log: Log;
            events { Go, Skip }
            on Skip => A2 + B2;
            parallel state Both {
                done do log.say("both");
                state Left {
                    done do log.say("left");
                    state A1 { on Go => A2; }
                    final state A2;
                }
                state Right {
                    done do log.say("right");
                    state B1 { on Go => B2; }
                    final state B2;
                }
            }
        }
    }

    for event in [TwinsEvent::Go, TwinsEvent::Skip] {
        let log = &mut Log::default();
        Twins::start(log).step(event, log);
        assert_eq!(log.take(), "left right both");
    }
}

fsm! {
    machine Retry {
        context log: Log;
        events { Finish }
        state Job {
            done if log.level == 0 do log.say("done");
            done do log.say("otherwise");
            always if log.level == 1 && active!(Finished) => Again do log.level = 0;
            always if log.level == 2 && active!(Finished) => Working;

            state Working { on Finish => Finished; }
            state Again { always => Finished; }
            final state Finished { entry { log.say("final") } }
        }
    }
}

fn finish_at(level: u32) -> String {
    let log = &mut Log::default();
    log.level = level;
    Retry::start(log).step(RetryEvent::Finish, log);
    log.take()
}

#[test]
fn done_picks_its_first_enabled_rule() {
    assert_eq!([0, 3].map(finish_at), ["final done", "final otherwise"]);
}

#[test]
fn a_waiting_done_is_not_queued_twice() {
    assert_eq!(finish_at(1), "final final done");
}

#[test]
fn a_waiting_done_is_dropped_if_its_state_is_no_longer_finished() {
    assert_eq!(finish_at(2), "final");
}

#[test]
fn a_top_level_final_state_ends_the_machine() {
    fsm! {
        #[allow(fsm::dead_rule)]
        machine Fuse {
            context log: Log;
            events { Poke }
            on Poke => Lit do log.say("poke");
            always if log.level > 0 => Lit;
            when log.level > 0 => Lit;
            every 2ms do log.say("beat");
            tick { log.say("tick") }

            state Lit { after 3ms => Blown do raise!(Poke); }
            final state Blown {
                entry { log.say("entry") }
                exit { log.say("exit") }
            }
        }
    }

    let log = &mut Log::default();
    let mut fuse = Fuse::start(log);
    assert_eq!(fuse.tick(ms(10), log), Outcome::Transitioned);
    assert_eq!(log.take(), "beat entry");

    log.level = 1;
    assert_eq!([fuse.step(FuseEvent::Poke, log), fuse.tick(ms(10), log)], [Outcome::Ignored; 2]);
    assert_eq!((fuse.is_done(), fuse.is_polling(), fuse.next_timeout()), (true, false, None));
    assert_eq!((active(&fuse).as_str(), log.take().as_str()), ("Blown", ""));
}
