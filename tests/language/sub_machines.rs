//! What fits in a `use`, and what code can do with a sub-machine.

use std::error::Error;
use std::num::ParseIntError;

use fsm_runtime::prelude::*;
use fsm_runtime::{Millis, Outcome, Ticks, fsm};

use crate::support::{Log, block_on, later, ms};

trait Counter {
    fn add(&mut self, amount: u32);
}

impl Counter for u32 {
    fn add(&mut self, amount: u32) {
        *self += amount;
    }
}

#[derive(Clone, Copy)]
enum Poke {
    Once,
}

fsm! {
    machine ByImpl {
        context counter: impl Counter;
        events: Poke;
        state Counting { on Once do counter.add(1); }
    }

    machine ByDyn {
        context counter: dyn Counter;
        events: Poke;
        state Counting { on Once do counter.add(10); }
    }

    machine Plain {
        context counter: u32;
        events: Poke;
        state Counting { on Once do *counter += 100; }
    }

    machine Bare {
        events: Poke;
        state Waiting { on Once => Poked; }
        final state Poked;
    }
}

#[test]
fn each_kind_of_context_fits_a_place() {
    struct World<'a> {
        pair: (u32, [u32; 2]),
        borrowed: &'a mut u32,
    }

    fsm! {
        machine All {
            context world: World<'_>;
            events: Poke;
            time: Ticks;

            parallel state Running {
                state A {
                    use a: ByImpl with world.pair.0;
                    forward _;
                }
                state B {
                    use b: ByDyn with world.pair.1[1];
                    forward _;
                }
                state C {
                    use c: Plain with *world.borrowed;
                    forward _;
                }
                state D {
                    pub use d: Bare;
                    forward _;
                }
            }
        }
    }

    let mut outside = 0;
    let world = &mut World { pair: (0, [0; 2]), borrowed: &mut outside };
    let mut all = All::start(world);
    assert_eq!(all.step(Poke::Once, world), Outcome::Transitioned);
    assert_eq!(all.tick(Ticks(1), world), Outcome::Ignored);
    assert_eq!((world.pair, *world.borrowed), ((1, [0, 10]), 100));
    assert!(all.d().unwrap().is_done());
}

#[test]
fn a_generic_machine_takes_arguments_from_fields_and_hands_its_data_back() {
    fsm! {
        #[derive(Debug)]
        machine Hold<T: Clone>(item: T, time: Millis) {
            time: Millis;
            state Holding { after *time => Released(item.clone()); }
            final state Released(pub released: T);
        }

        machine Carrier<T: Clone + std::fmt::Debug>(cargo: T) {
            context log: Log;
            time: Millis;

            state Carrying {
                let time: Millis = 5ms;
                use hold: Hold<T>(cargo.clone(), *time + 2ms);
                let first: HoldState = hold.state();
                exit { log.say(format_args!("{first} {hold:?}")) }
                done if let Some(item) = hold.released().cloned() => Arrived(item);
            }
            final state Arrived(pub item: T);
        }
    }

    let log = &mut Log::default();
    let mut carrier = Carrier::start("tea", log);
    assert_eq!(carrier.next_timeout(), Some(Millis(7)));
    carrier.tick(Millis(7), log);
    assert_eq!(carrier.item(), Some(&"tea"));
    assert!(log.take().starts_with("Holding Hold { active: [Released]"));
}

#[test]
fn send_is_the_outcome_and_the_name_can_be_read_around_it() {
    macro_rules! send {
        ($log:expr, $word:expr) => {
            $log.say($word)
        };
    }

    fsm! {
        machine Lock {
            events { Key(u8), Later }
            state Shut {
                on Key(7) => Open;
                on Key(0);
                defer Later;
            }
            final state Open;
        }

        machine Burglar {
            context log: Log;
            events { Try(LockEvent) }

            state Picking {
                use lock: Lock;
                on Try(event) do {
                    let before = lock.state();
                    let log = log.clone();
                    let outcome = send!(lock, event);
                    send!(log, format!("{before}>{}:{outcome:?}", name_of(lock)));
                }
                done => Inside;
            }
            final state Inside;
        }
    }

    fn name_of(lock: &Lock) -> &'static str {
        lock.state().name()
    }

    let log = &mut Log::default();
    let mut burglar = Burglar::start(log);
    for event in [LockEvent::Key(1), LockEvent::Key(0), LockEvent::Later, LockEvent::Key(7)] {
        burglar.step(BurglarEvent::Try(event), log);
    }
    let heard = "Shut>Shut:Ignored Shut>Shut:Handled Shut>Shut:Deferred Shut>Open:Transitioned";
    assert_eq!(log.take(), heard);
    assert!(burglar.is_done());
}

#[test]
fn forward_needs_no_clone_and_its_guard_sees_bindings() {
    enum Mail {
        Letter(String),
    }

    fsm! {
        machine Reader {
            context log: Log;
            events: Mail;
            state Reading { on Letter(text) if text != "bill" do log.say(text); }
        }

        machine House {
            context log: Log;
            events: Mail;
            internal events { Sigh }

            state Home {
                use reader: Reader;
                forward Letter(text) if text.len() < 6;
                on Letter(text) do {
                    log.say(format_args!("binned:{text}"));
                    raise!(Sigh)
                }
                on Sigh do log.say("sigh");
            }
        }
    }

    let log = &mut Log::default();
    let mut house = House::start(log);
    for text in ["hello", "bill", "catalogue"] {
        house.step(Mail::Letter(text.into()), log);
    }
    assert_eq!(log.take(), "hello binned:bill sigh binned:catalogue sigh");
}

#[test]
fn an_async_host_awaits_both_kinds_and_stays_send() {
    type Anything = Box<dyn Error + Send + Sync>;

    fsm! {
        machine Parser {
            events { Text(&'static str) }
            error: ParseIntError;
            state Waiting { on Text(text) => Parsed(text.parse()?); }
            final state Parsed(pub number: u8);
        }

        async machine Fetcher {
            context log: Log;
            error: Anything;
            let greeting: &'static str = later("hello").await;
            exit { log.say(later("bye").await) }
            state Fetching { after 5ms => Fetched do log.say(later(*greeting).await); }
            final state Fetched;
        }

        async machine Session {
            context log: Log;
            events { Got(&'static str) }
            error: Anything;

            state Greeting {
                use async fetcher: Fetcher;
                done => Reading;
            }
            state Reading {
                use async parser: Parser;
                on Got(text) do send!(parser, ParserEvent::Text(text));
                catch error do log.say(error);
                done => Greeting do log.say(parser.number().unwrap());
            }
        }
    }

    fn sendable<F: Future + Send>(future: F) -> F {
        future
    }

    let log = &mut Log::default();
    block_on(sendable(async {
        let mut session = Session::start(log).await.unwrap();
        session.tick(ms(5), log).await.unwrap();
        session.step(SessionEvent::Got(""), log).await.unwrap();
        session.step(SessionEvent::Got("12"), log).await.unwrap();
        session.shut_down(log).await.unwrap();
    }));
    assert_eq!(log.take(), "hello bye cannot parse integer from empty string 12 bye");
}

#[test]
fn a_host_is_as_large_as_its_largest_sub_machine() {
    fsm! {
        machine Timed {
            time: Millis;
            state Waiting { after 1s => Over; }
            final state Over;
        }

        machine Twice {
            time: Millis;
            state First {
                use first: Timed;
                done => Second;
            }
            state Second {
                use second: Timed;
                done => First;
            }
        }
    }

    assert!(size_of::<Twice>() <= size_of::<Timed>() + size_of::<u32>());
}
