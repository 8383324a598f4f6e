//! The order in which a sub-machine runs, and what its errors and overruns become.

use fsm_runtime::{Inside, Observer, Outcome, Path, fsm};

use crate::support::{Log, ms};

#[derive(Clone, Copy)]
enum Order {
    Go,
    Leave,
}

/// Says `word`, and fails if the level is `level`.
fn risk(log: &Log, word: &str, level: u32) -> Result<(), u32> {
    log.say(word);
    if log.level == level { Err(level) } else { Ok(()) }
}

fsm! {
    machine Inner {
        context log: Log;
        events: Order;
        error: u32;
        entry { log.say("+Inner") }
        exit { log.say("-Inner") }

        state A {
            entry { log.say("+A") }
            exit { risk(log, "-A", 1)? }
            tick { log.say("~A") }
            on Go => B;
            after 10ms => B do risk(log, "due", 2)?;
        }
        final state B {
            entry { log.say("+B") }
            exit { log.say("-B") }
        }
    }

    machine Outer {
        context log: Log;
        events: Order;
        error: u32;

        state Host {
            use inner: Inner;
            entry { log.say("+Host") }
            exit { risk(log, "-Host", 3)? }
            tick { log.say("~Host") }
            forward Go;
            on Leave => Away;
            every 10ms do log.say("beat");
            catch _ do log.say("caught");
            done => Away do log.say(inner.state());
        }
        final state Away;
    }
}

fn started(level: u32) -> (Outer, Log) {
    let mut log = Log::default();
    let outer = Outer::start(&mut log).unwrap();
    assert_eq!(log.take(), "+Host +Inner +A");
    log.level = level;
    (outer, log)
}

#[test]
fn it_runs_where_children_would() {
    let (mut outer, mut log) = started(0);
    outer.tick(ms(4), &mut log).unwrap();
    assert_eq!(outer.next_timeout(), Some(ms(6)));
    assert_eq!(outer.tick(ms(6), &mut log), Ok(Outcome::Transitioned));
    assert_eq!(log.take(), "~Host ~A beat -A due +B -B -Inner -Host B");
}

#[test]
fn entries_and_exits_alternate_across_machines() {
    let (mut outer, mut log) = started(1);
    outer.step(Order::Go, &mut log).unwrap();
    assert_eq!(log.take(), "-A caught +A");
    outer.step(Order::Leave, &mut log).unwrap();
    assert_eq!(log.take(), "-A -Inner caught +Inner +A");
    log.level = 3;
    outer.step(Order::Leave, &mut log).unwrap();
    assert_eq!(log.take(), "-A -Inner -Host caught +Host +Inner +A");
}

#[test]
fn a_failed_after_is_spent() {
    let (mut outer, mut log) = started(2);
    outer.tick(ms(25), &mut log).unwrap();
    assert_eq!(log.take(), "beat -A due caught +A beat ~Host ~A");
    assert_eq!(outer.next_timeout(), Some(ms(5)));
}

#[test]
fn an_observer_hears_the_path() {
    struct Paths(Log);

    impl Observer<TopState> for Paths {
        fn inside(&mut self, host: TopState, path: Path<'_>, what: Inside) {
            assert_eq!((host, path.names().next()), (TopState::Up, Some("Up")));
            match what {
                Inside::Entered => self.0.say(format_args!("+{path}")),
                Inside::Exited => self.0.say(format_args!("-{path}")),
                Inside::Fired(rule) => self.0.say(format_args!("{path}({rule})")),
                _ => {}
            }
        }
    }

    fsm! {
        machine Top {
            context log: Log;
            events: Order;
            error: u32;
            state Up {
                use outer: Outer;
                forward _;
            }
        }
    }

    let log = &mut Log::default();
    let paths = &mut Paths(Log::default());
    let mut top = Top::start_with(log, paths).unwrap();
    assert_eq!(paths.0.take(), "+Up/Host +Up/Host/A");
    top.step_with(Order::Leave, log, paths).unwrap();
    assert_eq!(paths.0.take(), "-Up/Host/A -Up/Host Up/Host(on Leave => Away) +Up/Away");
}

#[test]
#[should_panic(expected = "machine `Pair` overran")]
fn steps_are_counted_across_machines() {
    fsm! {
        machine Flip(side: bool) {
            context turn: bool;
            state Waiting { always if *turn == *side => reenter Waiting do *turn = !*side; }
        }

        machine Pair {
            context turn: bool;
            parallel state Both {
                state Left { use left: Flip(true); }
                state Right { use right: Flip(false); }
            }
        }
    }

    Pair::start(&mut true);
}

#[test]
fn a_full_store_inside_is_an_overrun_outside() {
    fsm! {
        #[fsm(deferred = 1)]
        machine Hoard {
            events: Order;
            state Hoarding {
                defer Go;
                on Leave => Gone;
            }
            final state Gone;
        }

        machine Keeper {
            events: Order;
            state Keeping {
                use hoard: Hoard;
                forward _;
            }
        }
    }

    let mut keeper = Keeper::start();
    assert_eq!([Order::Go; 2].map(|it| keeper.step(it)), [Outcome::Handled, Outcome::Overrun]);
}
