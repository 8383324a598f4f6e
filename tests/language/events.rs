//! Event types, their payloads, and the patterns that match them.

use fsm_runtime::{Machine, Outcome, fsm};

use crate::support::{Log, Token};

#[test]
fn a_declared_enum_has_exactly_the_attributes_written_on_it() {
    fsm! {
        #[derive(Debug, Clone)]
        machine Plain {
            events { Ping }
            state Idle { on Ping; }
        }

        machine Coded {
            #[derive(Debug, Default, PartialEq)]
            #[repr(u16)]
            events { Low = 3, #[default] High = 700 }
            state Idle { on Low | High; }
        }
    }

    static_assertions::assert_not_impl_any!(PlainEvent: Clone, std::fmt::Debug, PartialEq);
    assert_eq!(Plain::start().step(PlainEvent::Ping), Outcome::Handled);
    assert_eq!(Coded::start().step(CodedEvent::Low), Outcome::Handled);
    assert_eq!((CodedEvent::default() as u16, size_of::<CodedEvent>()), (700, 2));
}

mod wire {
    #[non_exhaustive]
    pub enum Frame<'a, T> {
        Data(&'a [T]),
        Close { code: u16 },
        Ping,
    }

    pub type Bytes<'a> = Frame<'a, u8>;
}

#[test]
fn an_existing_enum_is_named_by_a_path_or_an_alias() {
    fsm! {
        machine ByPath<T: Copy> {
            context received: Vec<T>;
            events: self::wire::Frame<'_, T>;
            state Open {
                on Data(items) do received.extend(items);
                on Close { code: 1000 } => Closed;
            }
            final state Closed;
        }

        machine ByAlias {
            events: wire::Bytes<'_>;
            state Open { on Data([0, ..]) | Ping => Closed; }
            final state Closed;
        }

        machine FromStd {
            events: Option<&str>;
            state Open { on Some("quit") | None => Closed; }
            final state Closed;
        }
    }

    let mut received = Vec::new();
    let mut machine = ByPath::start(&mut received);
    machine.step(wire::Frame::Data(&['a', 'b']), &mut received);
    assert_eq!(machine.step(wire::Frame::Ping, &mut received), Outcome::Ignored);
    machine.step(wire::Frame::Close { code: 1000 }, &mut received);
    assert_eq!((machine.is_done(), received), (true, vec!['a', 'b']));
    assert_eq!(ByAlias::start().step(wire::Frame::Ping), Outcome::Transitioned);
    assert_eq!(FromStd::start().step(Some(&String::from("quit"))), Outcome::Transitioned);
}

#[test]
fn payloads_may_be_owned_borrowed_or_mutable() {
    fsm! {
        machine Store {
            events<'a, 'b> {
                Put(Token),
                Rename(&'a str),
                Read { into: &'b mut String },
                Echo(&'a str)
            }
            let label: String = String::new();

            on Rename(text) do text.clone_into(label);
            on Echo(text) do raise!(Rename(text));
            state Empty { on Put(token) => Full(token); }
            state Full(token: Token) {
                on Read { into } do *into = format!("{label}: {}", token.name);
            }
        }
    }

    let (log, mut answer) = (Log::default(), String::new());
    let mut store = Store::start();
    store.step(StoreEvent::Put(log.token("key")));
    store.step(StoreEvent::Echo(&String::from("hook")));
    Machine::step(&mut store, StoreEvent::Read { into: &mut answer }, &mut ());
    assert_eq!((answer.as_str(), log.take().as_str()), ("hook: key", ""));
    assert_eq!(store.step(StoreEvent::Put(log.token("spare"))), Outcome::Ignored);
    assert_eq!(log.take(), "~spare");
}

#[test]
fn every_form_of_pattern_matches_as_in_rust() {
    const LIMIT: i32 = 100;
    #[derive(Debug)]
    struct Point {
        x: i32,
        y: i32,
    }
    fsm! {
        machine Matcher {
            context log: Log;
            #[derive(Debug)]
            events<'a> {
                Number(i32),
                Key(char),
                Text(&'a str),
                Bytes(&'a [u8]),
                At(Point),
                Pair(bool, Option<u8>),
                Shared(&'a u8),
                Named { id: u8, tags: Vec<u8> },
                Unit,
                Other,
            }

            state Matching {
                on Number(0 | -1) do log.say("literal");
                on Number(LIMIT) do log.say("constant");
                on Number(i32::MAX) do log.say("path");
                on Number(n @ 1..=9) do log.say(format_args!("digit {n}"));
                on Number(..0) do log.say("negative");
                on Number(mut n) do {
                    n += 1;
                    log.say(n)
                }
                on | Key('a'..='z') | Text("letter") do log.say("letter");
                on Bytes([first, rest @ ..]) do log.say(format_args!("{first} {rest:?}"));
                on At(Point { x: 0, y: far } | Point { x: far, y: 0 }) do log.say(far);
                on Pair(true, Some(n)) | Shared(&n) do log.say(n);
                on Pair(_, None) do log.say("none");
                on Named { id: 0, ref mut tags } do {
                    tags.push(0);
                    log.say(tags.len())
                }
                on Named { ref tags, .. } do log.say(tags.len());
                on whole @ (Unit | Key(_)) do log.say(format_args!("{whole:?}"));
                on _ do log.say("anything");
            }
        }
    }

    use MatcherEvent::*;
    let cases = [
        (Number(-1), "literal"),
        (Number(100), "constant"),
        (Number(i32::MAX), "path"),
        (Number(7), "digit 7"),
        (Number(-5), "negative"),
        (Number(41), "42"),
        (Key('q'), "letter"),
        (Text("letter"), "letter"),
        (Text("digit"), "anything"),
        (Bytes(&[1, 2, 3]), "1 [2, 3]"),
        (Bytes(&[]), "anything"),
        (At(Point { x: 5, y: 0 }), "5"),
        (Pair(true, Some(8)), "8"),
        (Shared(&9), "9"),
        (Pair(false, None), "none"),
        (Named { id: 0, tags: vec![1] }, "2"),
        (Named { id: 1, tags: vec![1] }, "1"),
        (Key('Q'), "Key('Q')"),
        (Unit, "Unit"),
        (Other, "anything"),
    ];
    let mut log = Log::default();
    let mut matcher = Matcher::start(&mut log);
    for (event, expected) in cases {
        matcher.step(event, &mut log);
        assert_eq!(log.take(), expected);
    }
}

#[test]
fn a_bare_name_is_a_variant_whatever_its_case() {
    #[expect(non_camel_case_types)]
    enum Signal {
        go,
        stop,
    }
    fsm! {
        machine Light {
            events: Signal;
            state Red { on go => Green; }
            final state Green;
        }
    }

    assert_eq!(Light::start().step(Signal::stop), Outcome::Ignored);
    assert_eq!(Light::start().step(Signal::go), Outcome::Transitioned);
}

#[test]
fn a_guard_that_fails_leaves_the_payload_for_later_rules_and_for_the_parent() {
    fsm! {
        machine Sorter {
            context log: Log;
            events { Item(Token) }

            on Item(token) => Kept(token) do log.say("machine");
            state Outer {
                on Item(token) if token.name == "outer" => Kept(token) do log.say("outer");
                state Inner {
                    on Item(token) if token.name == "first" => Kept(token) do log.say("first");
                    on Item(token) if token.name == "second" => Kept(token) do log.say("second");
                }
            }
            state Kept(pub token: Token);
        }
    }

    for name in ["first", "second", "outer", "machine"] {
        let mut log = Log::default();
        let mut sorter = Sorter::start(&mut log);
        sorter.step(SorterEvent::Item(log.token(name)), &mut log);
        assert_eq!((log.take().as_str(), sorter.token().unwrap().name), (name, name));
    }
}

#[test]
fn a_raised_event_is_written_like_its_variant() {
    fsm! {
        machine Echo {
            context log: Log;
            events { Start, Unit, Tuple(u8, Token), Named { level: u32 } }

            state Idle {
                on Start do {
                    let level = 3;
                    raise!(Unit);
                    (1..3).for_each(|n| raise!(Tuple(n, log.token("sent"))));
                    raise!(Named { level });
                    raise!(Named { level: level + 1 })
                }
                on Unit do log.say("unit");
                on Tuple(n, _token) do log.say(n);
                on Named { level } do log.say(level);
            }
        }
    }

    let mut log = Log::default();
    Echo::start(&mut log).step(EchoEvent::Start, &mut log);
    assert_eq!(log.take(), "unit 1 ~sent 2 ~sent 3 4");
}
