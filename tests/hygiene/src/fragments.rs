//! Machines written by the user's `macro_rules!`.

use crate::{Millis, Outcome, Random, fsm};

/// The value that `$code` has in each place where an expression can stand, with `$e` as a fragment.
macro_rules! everywhere {
    ($fragment:expr, $d:tt $e:ident => $($code:tt)*) => {{
        macro_rules! machine {
            ($d $e:expr) => {
                fsm! {
                    machine Places {
                        context seen: Seen;
                        events { Go, Raised(u32) }
                        time: Millis;
                        let made: u32 = $($code)*;
                        guard named = $($code)* == *made;
                        on Raised(value) do seen.0.push(value);

                        state First {
                            on Go if named && $($code)* == *made && let found = $($code)*
                                => random { $($code)* => Second($($code)*) }
                                do { seen.0.extend([found, $($code)*]); raise!(Raised($($code)*)) }
                        }
                        state Second(given: u32) {
                            entry { seen.0.extend([*made, *given, $($code)*]) }
                            after Millis($($code)*) => First;
                        }
                    }
                }
            };
        }
        machine!($fragment);

        let mut seen = Seen(Vec::new());
        let mut places = Places::start(&mut seen);
        places.step(PlacesEvent::Go, &mut seen);
        seen.0.extend(places.next_timeout().map(|time| time.0));
        seen.0
    }};
}

/// Also keeps the bound of each draw.
struct Seen(Vec<u32>);

impl Random for Seen {
    fn below(&mut self, bound: u32) -> u32 {
        self.0.push(bound);
        0
    }
}

#[test]
fn an_expression_keeps_its_precedence_everywhere() {
    assert_eq!(everywhere!(1 + 2, $e => $e * 2), [6; 8]);
    assert_eq!(everywhere!(5 - 2, $e => 10 - $e), [7; 8]);
    assert_eq!(everywhere!(1_u32 + 2, $e => $e.pow(2)), [9; 8]);
    assert_eq!(everywhere!(-3_i32, $e => $e.unsigned_abs()), [3; 8]);
    assert_eq!(everywhere!(2_u8 as char, $e => u32::from($e.is_ascii())), [1; 8]);
    assert_eq!(everywhere!(1..4, $e => $e.sum::<u32>()), [6; 8]);
    assert_eq!(everywhere!(|n: u32| n + 1, $e => [1].map($e)[0]), [2; 8]);
    assert_eq!(everywhere!(if cfg!(test) { 2 } else { 5 }, $e => $e * 2), [4; 8]);
    assert_eq!(everywhere!(1 + 2, $e => match $e { 3 => 2, _ => 0 } * $e), [6; 8]);
    assert_eq!(everywhere!(1 + 2, $e => { 2 * $e }), [6; 8]);
    assert_eq!(everywhere!(1 + 2, $e => [2 * $e, 0][0]), [6; 8]);
}

#[test]
fn a_condition_keeps_its_precedence_among_a_guards_operators() {
    macro_rules! machine {
        ($flags:ident, $either:expr, $both:expr) => {
            fsm! {
                #[allow(fsm::dead_end)]
                machine Logic {
                    context $flags: [bool; 3];
                    events { And, Not, Equal }
                    state Asking {
                        on And if $either && $flags[2];
                        on Not if !$both;
                        on Equal if $either == $flags[2];
                    }
                }
            }
        };
    }
    machine!(flags, flags[0] || flags[1], flags[0] && flags[1]);

    for bits in 0..8 {
        let mut flags @ [a, b, c] = [1, 2, 4].map(|bit| bits & bit != 0);
        let mut logic = Logic::start(&mut flags);
        let is_taken = |event| logic.step(event, &mut flags) == Outcome::Handled;
        let taken = [LogicEvent::And, LogicEvent::Not, LogicEvent::Equal].map(is_taken);
        assert_eq!(taken, [(a || b) && c, !(a && b), (a || b) == c], "{bits}");
    }
}

pub(crate) enum Key<'a> {
    Digit(u8),
    Word(&'a str),
    Enter,
}

#[test]
fn every_kind_of_fragment_is_taken() {
    macro_rules! machine {
        (
            #[$meta:meta] $vis:vis $name:ident<$life:lifetime>, $context:ident: $ty:ty, $events:ty,
            $time:path, $pattern:pat, $inner:pat_param, $delay:literal, $block:block,
            $statement:stmt, $item:item, $($rest:tt)*
        ) => {
            fsm! {
                #[$meta]
                $vis machine $name<$life>($vis label: &$life str) {
                    context $context: $ty;
                    events: $events;
                    time: $time;
                    state Typing {
                        entry $block
                        on Digit($inner) do { $item $statement; }
                        on $pattern do $block
                        after $delay => Over;
                        $($rest)*
                    }
                    final state Over;
                }
            }
        };
    }
    machine! {
        #[derive(Clone)] pub(self) Pad<'a>, sum: Vec<u8>, Key<'_>,
        crate::Millis, Word("a" | "b") | Enter, digit @ 1..=9, 2s, { sum.push(0) },
        sum.push(twice(digit)), fn twice(n: u8) -> u8 { n * 2 }, on Word(word) do sum.extend(word.bytes());
    }

    let mut sum = Vec::new();
    let mut pad = Pad::start("pad", &mut sum).clone();
    for key in [Key::Digit(4), Key::Digit(0), Key::Word("b"), Key::Word("c"), Key::Enter] {
        pad.step(key, &mut sum);
    }
    assert_eq!(sum, [0, 8, 0, b'c', 0]);
    assert_eq!((*pad.label(), pad.next_timeout()), ("pad", Some(Millis(2_000))));
}

#[test]
fn a_pattern_fragment_may_leave_out_the_enums_name() {
    macro_rules! machine {
        ($($pattern:pat => $value:expr),*) => {
            fsm! {
                #[allow(fsm::dead_end)]
                machine Reader {
                    context last: u8;
                    events: $crate::fragments::Key<'_>;
                    state Reading { $(on $pattern do *last = $value;)* }
                }
            }
        };
    }
    machine!(Digit(n @ 1..) => n, Word("") | Enter => 20, _ => 30);

    let read = |key| {
        let mut last = 0;
        Reader::start(&mut 0).step(key, &mut last);
        last
    };
    assert_eq!([Key::Digit(7), Key::Enter, Key::Digit(0)].map(read), [7, 20, 30]);
}

#[test]
fn the_macros_own_names_do_not_hide_its_callers() {
    fn body() -> u8 {
        1
    }
    fn count() -> u8 {
        10
    }
    macro_rules! machine {
        ($value:expr, $binding:ident, $bound:expr) => {
            fsm! {
                #[allow(fsm::dead_end)]
                machine Counter {
                    context body: u8;
                    events { Add(u8), Sum(u8) }
                    let count: u8 = 100;
                    state Counting {
                        on Add(body) do *count += body;
                        on Sum($binding) do *body = *count + $value + $bound;
                    }
                }
            }
        };
    }
    machine!(body() + count(), first, first);

    let mut sum = 0;
    let mut counter = Counter::start(&mut sum);
    counter.step(CounterEvent::Add(20), &mut sum);
    counter.step(CounterEvent::Sum(2), &mut sum);
    assert_eq!(sum, 133);
}
