//! States with so many fields or regions that they are stored in nested tuples.

use std::cell::RefCell;

use fsm_runtime::fsm;
use serde::{Deserialize, Serialize};

thread_local!(static DROPPED: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) });

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Label(String);

impl Drop for Label {
    fn drop(&mut self) {
        DROPPED.with_borrow_mut(|dropped| dropped.push(self.0.clone()));
    }
}

macro_rules! wide {
    ($($field:ident $region:ident $off:ident $on:ident)*) => {
        fsm! {
            #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
            machine Shelf {
                events { Mark(&'static str), Take }

                state Full {
                    $(
                        pub let $field: Label = Label(stringify!($field).into());
                        on Mark(name) if name == stringify!($field) do $field.0.push('!');
                    )*
                    on Take => Taken(move c7);
                    state Inner;
                }
                state Taken(pub kept: Label);
            }
        }

        fsm! {
            #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
            #[allow(fsm::all)]
            machine Panel {
                events { Flip(&'static str), Reset }

                parallel state Switches {
                    $(state $region {
                        state $off { on Flip(name) if name == stringify!($field) => $on; }
                        state $on { on Reset => $off; }
                    })*
                }
            }
        }

        const NAMES: &[&str] = &[$(stringify!($field)),*];
        const ON: &[PanelState] = &[$(PanelState::$on),*];

        fn labels(shelf: &Shelf) -> Vec<String> {
            vec![$(shelf.$field().unwrap().0.clone()),*]
        }
    };
}

wide! {
    a0 A0 OffA0 OnA0  a1 A1 OffA1 OnA1  a2 A2 OffA2 OnA2  a3 A3 OffA3 OnA3  a4 A4 OffA4 OnA4
    a5 A5 OffA5 OnA5  a6 A6 OffA6 OnA6  a7 A7 OffA7 OnA7  a8 A8 OffA8 OnA8  a9 A9 OffA9 OnA9
    b0 B0 OffB0 OnB0  b1 B1 OffB1 OnB1  b2 B2 OffB2 OnB2  b3 B3 OffB3 OnB3  b4 B4 OffB4 OnB4
    b5 B5 OffB5 OnB5  b6 B6 OffB6 OnB6  b7 B7 OffB7 OnB7  b8 B8 OffB8 OnB8  b9 B9 OffB9 OnB9
    c0 C0 OffC0 OnC0  c1 C1 OffC1 OnC1  c2 C2 OffC2 OnC2  c3 C3 OffC3 OnC3  c4 C4 OffC4 OnC4
    c5 C5 OffC5 OnC5  c6 C6 OffC6 OnC6  c7 C7 OffC7 OnC7  c8 C8 OffC8 OnC8  c9 C9 OffC9 OnC9
    d0 D0 OffD0 OnD0  d1 D1 OffD1 OnD1  d2 D2 OffD2 OnD2  d3 D3 OffD3 OnD3
}

fn reloaded<T: Serialize + for<'de> Deserialize<'de>>(machine: &T) -> T {
    serde_json::from_str(&serde_json::to_string(machine).unwrap()).unwrap()
}

#[test]
fn each_field_is_changed_cloned_and_saved_by_itself() {
    for name in NAMES {
        let mut shelf = Shelf::start();
        shelf.step(ShelfEvent::Mark(name));
        let expected = NAMES.iter().map(|it| format!("{it}{}", if it == name { "!" } else { "" }));
        let expected: Vec<_> = expected.collect();
        assert_eq!(labels(&shelf), expected);
        assert_eq!(labels(&shelf.clone()), expected);
        assert_eq!(labels(&reloaded(&shelf)), expected);
        assert_eq!(shelf.state(), ShelfState::Inner);
    }
}

#[test]
fn one_field_moves_and_the_rest_drop_in_written_order() {
    let mut shelf = Shelf::start();
    shelf.step(ShelfEvent::Take);
    assert_eq!(shelf.kept().unwrap().0, "c7");
    let others: Vec<_> = NAMES.iter().copied().filter(|&it| it != "c7").collect();
    assert_eq!(DROPPED.take(), others);
}

#[test]
fn each_region_keeps_its_own_state() {
    let mut panel = Panel::start();
    for (at, name) in NAMES.iter().enumerate() {
        panel.step(PanelEvent::Flip(name));
        for copy in [panel.clone(), reloaded(&panel)] {
            let on: Vec<_> = ON.iter().copied().filter(|&it| copy.is_in(it)).collect();
            assert_eq!(on, ON[..=at]);
        }
    }
    panel.step(PanelEvent::Reset);
    assert_eq!(panel, Panel::start());
}
