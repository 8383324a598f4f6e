//! A chart with so many rules that they are split among several functions.

use fsm_runtime::prelude::Can;
use fsm_runtime::{Outcome, Ticks, fsm};

/// Each state leads to the next by an event, by a timer and by a condition.
macro_rules! ladder {
    ($($states:ident)*) => { ladder!(@pair [] $($states)*); };
    (@pair [$($pairs:tt)*] $a:ident $b:ident $c:ident $($rest:ident)*) => {
        ladder!(@pair [$($pairs)* ($a $b) ($b $c)] $c $($rest)*);
    };
    (@pair [$(($state:ident $next:ident))*] $last:ident) => {
        fsm! {
            machine Ladder {
                context notes: Vec<String>;
                events { Climb(String), Rest, Call(&'static str) }
                time: Ticks;

                on Climb(note) do notes.push(format!("no {note}"));
                $(state $state {
                    on Climb(note) if note == "up" => $next do notes.push(note);
                    on Call(name) if name == stringify!($state) do {}
                    after 2 => $next;
                    when notes.is_empty() => $next;
                })*
                final state $last;
            }

            machine Choir {
                events { Call(&'static str) }

                parallel state All {
                    $(state $state { on Call(name) if name == stringify!($state) do {} })*
                }
            }
        }
    };
}

ladder! {
    A0 A1 A2 A3 A4 A5 A6 A7 A8 A9 B0 B1 B2 B3 B4 B5 B6 B7 B8 B9 C0 C1 C2 C3 C4 C5 C6 C7 C8 C9
    D0 D1 D2 D3 D4 D5 D6 D7 D8 D9 E0 E1 E2 E3 E4 E5 E6 E7 E8 E9 F0 F1 F2 F3 F4 F5 F6 F7 F8 F9
    G0 G1 G2 G3 G4 G5 G6 G7 G8 G9 H0 H1 H2 H3 H4 H5 H6 H7 H8 H9 I0 I1 I2 I3 I4 I5 I6 I7 I8 I9
    J0 J1 J2 J3 J4 J5 J6 J7 J8 J9 K0 K1 K2 K3 K4 K5 K6 K7 K8 K9 L0 L1 L2 L3 L4 L5 L6 L7 L8 L9
    M0 M1 M2 M3 M4 M5 M6 M7 M8 M9 N0 N1 N2 N3 N4 N5 N6 N7 N8 N9 O0 O1 O2 O3 O4 O5 O6 O7 O8 O9
    P0 P1 P2 P3 P4 P5 P6 P7 P8 P9 Top
}

fn climbs(mut notes: Vec<String>, climb: impl Fn(&mut Ladder, &mut Vec<String>) -> Outcome) {
    let mut ladder = Ladder::start(&mut notes);
    for &next in &LadderState::ALL[1..] {
        assert_eq!(climb(&mut ladder, &mut notes), Outcome::Transitioned);
        assert_eq!(ladder.state(), next);
    }
}

#[test]
fn an_event_fires_in_any_state_or_bubbles_up_whole() {
    climbs(Vec::new(), |ladder, notes| {
        assert_eq!(ladder.step(LadderEvent::Rest, notes), Outcome::Ignored);
        assert_eq!(ladder.step(LadderEvent::Climb("down".into()), notes), Outcome::Handled);
        let outcome = ladder.step(LadderEvent::Climb("up".into()), notes);
        assert_eq!(std::mem::take(notes), ["no down", "up"]);
        outcome
    });
}

#[test]
fn a_timer_fires_in_any_state() {
    climbs(vec![String::new()], |ladder, notes| {
        assert_eq!(ladder.tick(Ticks(1), notes), Outcome::Ignored);
        ladder.tick(Ticks(1), notes)
    });
}

#[test]
fn a_condition_fires_in_any_state() {
    climbs(Vec::new(), |ladder, notes| ladder.tick(Ticks(1), notes));
}

#[test]
fn can_asks_the_rules_of_any_state_or_region() {
    climbs(Vec::new(), |ladder, notes| {
        assert!(ladder.can(&LadderEvent::Call(ladder.state().name()), notes));
        assert!(ladder.can(&LadderEvent::Climb("down".into()), notes));
        assert!(!ladder.can(&LadderEvent::Call("Top"), notes));
        ladder.tick(Ticks(1), notes)
    });
    let choir = Choir::start();
    for (name, is_there) in [("A0", true), ("H5", true), ("P9", true), ("Top", false)] {
        assert_eq!(choir.can(&ChoirEvent::Call(name), &()), is_there);
    }
}
