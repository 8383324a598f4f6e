//! Named guards, `let` guards and `active!`.

use std::cell::RefCell;

use fsm_runtime::{Outcome, fsm};

use crate::support::{Log, active, ms};

#[test]
fn named_guards_combine_and_are_evaluated_at_each_use() {
    fsm! {
        machine Gate(limit: u32) {
            context level: u32;
            events { Try }
            guard low = level < limit;
            guard even = level & 1 == 0;

            state Outer {
                let lucky: u32 = 13;
                guard is_lucky = level == lucky;
                guard welcome = (low && !even) || is_lucky;
                state Inner { on Try if welcome || !(low || *level < 100); }
            }
        }
    }

    let mut gate = Gate::start(10, &mut 0);
    let passes = |mut level| gate.step(GateEvent::Try, &mut level) == Outcome::Handled;
    assert_eq!([1, 2, 11, 13, 99, 100].map(passes), [true, false, false, true, false, true]);
}

#[test]
fn a_guard_is_any_rust_expression() {
    #[derive(PartialEq)]
    struct Point {
        x: u8,
    }
    fsm! {
        machine Judge {
            context items: Vec<u8>;
            events { Closure, Turbofish, Match, If, Struct, Block, Cast, Macro }

            state Judging {
                on Closure if items.iter().any(|item| *item > 5 || *item == 1) && !items.is_empty();
                on Turbofish if items.iter().map(|_| 1).sum::<u8>() < 2;
                on Match
                    if match items[..] {
                        [only] => only == 1,
                        _ => false
                    };
                on If if if items.is_empty() { false } else { items[0] == 1 } || items.len() > 5;
                on Struct if Point { x: items[0] } == Point { x: 1 };
                on Block
                    if {
                        let first = items[0];
                        first == 1
                    };
                on Cast if (items[0] as usize) < 2 && !items[0] == 254;
                on Macro if matches!(items.first(), Some(1 | 2));
            }
        }
    }

    use JudgeEvent::*;
    for (mut items, expected) in [(vec![1], Outcome::Handled), (vec![3, 4], Outcome::Ignored)] {
        for event in [Closure, Turbofish, Match, If, Struct, Block, Cast, Macro] {
            assert_eq!(Judge::start(&mut items).step(event, &mut items), expected);
        }
    }
}

#[test]
fn a_let_chain_hands_its_bindings_to_the_action_and_the_arguments() {
    fsm! {
        machine Scout {
            context seen: Vec<(i8, String)>;
            guard awake = seen.len() < 3;

            state Patrol {
                when awake
                    && let Some((x, mut name)) = seen.last().cloned()
                    && x > 0
                    && let Ok(range) = u8::try_from(x)
                    && range < 100
                    => Combat(range, name) do {
                        seen.clear();
                        name.push('!')
                    }
            }
            final state Combat(pub range: u8, pub name: String);
        }
    }

    for (x, fights) in [(-1, false), (100, false), (5, true)] {
        let mut seen = vec![(x, "jeep".to_owned())];
        let mut scout = Scout::start(&mut seen);
        scout.tick(ms(1), &mut seen);
        assert_eq!((scout.is_done(), seen.is_empty()), (fights, fights));
        assert_eq!(scout.range(), fights.then_some(&5));
        assert_eq!(scout.name().map(String::as_str), fights.then_some("jeep!"));
    }
}

#[test]
fn a_binding_that_stays_in_the_guard_may_borrow() {
    fsm! {
        machine Inbox {
            context mail: RefCell<Vec<String>>;
            events { Check(Option<String>) }
            let sender: Option<String> = Some("Ada".to_owned());
            guard has_mail = let Some(first) = mail.borrow().first() && !first.is_empty();

            state Waiting {
                on Check(wanted)
                    if has_mail
                        && let Some(name) = sender
                        && let Some(text) = &wanted
                        && let length = text.len() + name.len()
                    => Reading(wanted, length) do mail.borrow_mut().clear();
            }
            final state Reading(wanted: Option<String>, pub length: usize);
        }
    }

    let mut mail = RefCell::new(vec!["hello".to_owned()]);
    let mut inbox = Inbox::start(&mut mail);
    assert_eq!(inbox.step(InboxEvent::Check(None), &mut mail), Outcome::Ignored);
    inbox.step(InboxEvent::Check(Some("bill".to_owned())), &mut mail);
    assert_eq!((inbox.length(), mail.borrow().len()), (Some(&7), 0));
}

#[test]
fn a_guards_temporaries_are_gone_before_the_action() {
    fsm! {
        machine Drain {
            context queue: RefCell<Vec<u8>>;
            events { Plain, Let }
            state Draining {
                on Plain if !queue.borrow().is_empty() do queue.borrow_mut().pop();
                on Let if let Some(&last) = queue.borrow().last() do queue.borrow_mut().push(last);
            }
        }
    }

    let mut queue = RefCell::new(vec![1, 2]);
    let mut drain = Drain::start(&mut queue);
    drain.step(DrainEvent::Plain, &mut queue);
    drain.step(DrainEvent::Let, &mut queue);
    assert_eq!(queue.into_inner(), [1, 1]);
}

#[test]
fn every_trigger_takes_a_let_guard() {
    fsm! {
        machine Chain {
            context log: Log;
            state Job {
                done if let n @ 0.. = log.level => Rest do log.say(format_args!("done{n}"));
                state A { always if let Some(n) = log.level.checked_sub(1) => B do log.say(n); }
                state B {
                    every 2ms if let Some(n) = log.level.checked_add(1) do log.say(n);
                    after 3ms if let Some(n) = log.level.checked_add(2) => C do log.say(n);
                }
                final state C;
            }
            final state Rest;
        }
    }

    let mut log = Log::default();
    let mut chain = Chain::start(&mut log);
    log.level = 1;
    chain.tick(ms(3), &mut log);
    assert_eq!(log.take(), "0 2 3 done1");
}

#[test]
fn active_reads_other_regions_as_they_were_before_the_step() {
    fsm! {
        machine Crossing {
            events { Go }
            parallel state Both {
                state Light {
                    state Red { on Go => Green; }
                    state Green;
                }
                state Car {
                    guard may_go = u8::from(active!(Green)) + u8::from(active!(Light)) == 2;
                    state Waiting { on Go if may_go && !active!(Red) => Driving; }
                    state Driving;
                }
            }
        }
    }

    let mut crossing = Crossing::start();
    crossing.step(CrossingEvent::Go);
    assert_eq!(active(&crossing), "Both Light Green Car Waiting");
    crossing.step(CrossingEvent::Go);
    assert_eq!(active(&crossing), "Both Light Green Car Driving");
}
