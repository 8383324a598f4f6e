//! Generic machines.

use std::collections::VecDeque;
use std::fmt::Debug;
use std::str::FromStr;

use fsm_runtime::{Machine, Outcome, fsm};

use crate::support::ms;

#[test]
fn data_may_borrow_for_the_machines_lifetimes() {
    fsm! {
        machine Reader<'text, 'out: 'text>(text: &'text str, out: &'out mut Vec<String>) {
            events { Next, Insert(&'static str) }
            initial Reading(*text);

            state Reading(pub rest: &'text str) {
                on Next if let Some((word, later)) = (*rest).split_once(' ') => Reading(later)
                    do out.push(word.to_owned());
                on Insert(word) do out.push(word.to_owned());
            }
        }
    }

    let (text, mut out) = (String::from("one two three"), Vec::new());
    let mut reader = Reader::start(&text, &mut out);
    reader.step(ReaderEvent::Next);
    Machine::step(&mut reader, ReaderEvent::Insert("and"), &mut ());
    reader.step(ReaderEvent::Next);
    assert_eq!(reader.rest(), Some(&"three"));
    assert_eq!(out, ["one", "and", "two"]);
}

#[test]
fn an_event_may_name_a_lifetime_of_the_machine() {
    enum Note<'kept, 'lent> {
        Keep(&'kept str),
        Count(&'lent str),
    }
    fsm! {
        machine Notebook<'a> {
            events: Note<'a, '_>;
            pub let kept: Vec<&'a str> = Vec::new();
            pub let letters: usize = 0;

            state Open {
                on Keep(text) do kept.push(text);
                on Count(text) do *letters += text.len();
            }
        }
    }

    let text = String::from("kept");
    let mut notebook = Notebook::start();
    notebook.step(Note::Keep(&text));
    notebook.step(Note::Count(&String::from("lent")));
    assert_eq!((&notebook.kept()[..], *notebook.letters()), (&["kept"][..], 4));
}

#[test]
fn const_parameters_and_defaults_reach_data_guards_and_timers() {
    fsm! {
        #[derive(Debug, Clone, Copy, PartialEq)]
        machine Batch<T: Copy + Default = u8, const N: usize = 2> {
            events<T> { Put(T) }

            state Filling {
                let items: [T; N] = [T::default(); N];
                let len: usize = 0;
                on Put(item) do {
                    items[*len] = item;
                    *len += 1
                }
                always if *len == N => Full(move items);
            }
            state Full(pub items: [T; N]) {
                after ms(N as u64) => Filling;
            }
        }
    }

    let mut batch: Batch = Batch::start();
    batch.step(BatchEvent::Put(4));
    batch.step(BatchEvent::Put(2));
    assert_eq!((batch.items(), batch.next_timeout()), (Some(&[4, 2]), Some(ms(2))));

    let mut single = Batch::<char, 1>::start();
    single.step(BatchEvent::Put('x'));
    assert_eq!(single.items(), Some(&['x']));
}

#[test]
fn where_clauses_and_associated_types_reach_data_events_and_errors() {
    fsm! {
        #[derive(Debug, Clone)]
        machine Parser<I, T>
        where
            I: Iterator<Item: AsRef<str>>,
            T: FromStr,
            T::Err: Debug,
        {
            context lines: I;
            events<I> { Read, Push(I::Item) }
            error: T::Err;
            let waiting: VecDeque<I::Item> = VecDeque::new();

            on Push(line) do waiting.push_back(line);
            on Read
                => Parsed(waiting.pop_front().or_else(|| lines.next()).unwrap().as_ref().parse()?);

            state Empty;
            state Parsed(pub value: T) {
                let spare: Option<<I as Iterator>::Item> = None;
                exit { waiting.extend(spare.take()) }
            }
        }
    }

    let mut lines = ["1", "x"].into_iter();
    let mut parser = Parser::<_, u8>::start(&mut lines).unwrap();
    parser.step(ParserEvent::Push("7"), &mut lines).unwrap();
    assert_eq!(parser.step(ParserEvent::Read, &mut lines), Ok(Outcome::Transitioned));
    assert_eq!(parser.clone().value(), Some(&7));
    parser.step(ParserEvent::Read, &mut lines).unwrap();
    assert!(parser.step(ParserEvent::Read, &mut lines).is_err());
    assert_eq!(parser.value(), Some(&1));
}

#[test]
fn an_event_may_name_an_associated_type_by_its_full_path() {
    fsm! {
        machine Sum<I: IntoIterator<Item = u8>, const N: usize> {
            events<I, const N: usize> { One(<I as IntoIterator>::Item), Many([u8; N]) }
            pub let total: u8 = 0;

            state Adding {
                on One(item) do *total += item;
                on Many(items) do *total += items.iter().sum::<u8>();
            }
        }
    }

    let mut sum = Sum::<Vec<u8>, 2>::start();
    sum.step(SumEvent::One(1));
    sum.step(SumEvent::Many([2, 3]));
    assert_eq!(*sum.total(), 6);
}

#[test]
fn a_bound_may_be_higher_ranked_or_a_function() {
    fsm! {
        machine Filter<F>(accepts: F) where F: for<'a> Fn(&'a str) -> bool {
            events<'line> { Line(&'line str) }
            state Searching { on Line(line) if accepts(line) => Found; }
            final state Found;
        }
    }

    let mut filter = Filter::start(|line| line.starts_with('#'));
    assert_eq!(filter.step(FilterEvent::Line("text")), Outcome::Ignored);
    assert_eq!(filter.step(FilterEvent::Line("# title")), Outcome::Transitioned);
}

#[test]
fn data_may_point_to_an_unsized_parameter() {
    fsm! {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        machine Holder<'a, T: ?Sized> {
            events<'e, T> { Look(&'e T) }
            pub let held: Option<&'a T> = None;
            pub let bytes: usize = 0;
            state Looking { on Look(it) do *bytes += size_of_val(it); }
        }
    }

    let mut holder = Holder::<str>::start();
    holder.step(HolderEvent::Look("four"));
    assert_eq!((*holder.held(), *holder.bytes()), (None, 4));
}

#[test]
fn generic_data_moves_in_regions() {
    fsm! {
        machine Relay<'a, T: Default + 'a, const N: usize> {
            events<T> { Put(T), Pass, Pause, Resume }

            parallel state Running {
                on Pause => Paused;

                state Carrier {
                    state Empty {
                        let blank: [Option<&'a T>; N] = [None; N];
                        on Put(item) if blank.len() == N => Held(item);
                    }
                    state Held(item: T) { on Pass => Delivered(move item); }
                    state Delivered(pub item: T) { on Put(_) => Empty; }
                }
                state Counter {
                    pub let passes: u8 = 0;
                    on Pass do *passes += 1;
                }
            }
            state Paused { on Resume => Running; }
        }
    }

    let mut relay = Relay::<String, 3>::start();
    relay.step(RelayEvent::Put("baton".to_owned()));
    relay.step(RelayEvent::Pass);
    assert_eq!((relay.item().unwrap().as_str(), relay.passes()), ("baton", Some(&1)));
    relay.step(RelayEvent::Pause);
    relay.step(RelayEvent::Resume);
    assert_eq!((relay.item(), relay.passes()), (None, Some(&0)));
}
