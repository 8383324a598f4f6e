//! Guarded arms of `random`, and `choose`.

use fsm_runtime::prelude::*;
use fsm_runtime::{Outcome, Random, fsm};

use crate::support::ms;

/// Draws `next`, and keeps the bounds that it was asked for.
#[derive(Default)]
struct Table {
    open: [bool; 3],
    next: u32,
    bounds: Vec<u32>,
}

impl Random for Table {
    fn below(&mut self, bound: u32) -> u32 {
        self.bounds.push(bound);
        self.next
    }
}

#[test]
fn a_draw_is_as_if_closed_arms_were_not_written() {
    fsm! {
        machine Dice {
            context table: Table;
            events { Roll(u32) }

            state Cup {
                on Roll(weight) => random {
                    weight if table.open[0] => A,
                    2 * weight if table.open[1] => B,
                    3 * weight if table.open[2] => C,
                };
                on Roll(_) => Nothing;
            }
            final state A;
            final state B;
            final state C;
            final state Nothing;
        }
    }

    let roll = |open, weight, next| {
        let table = &mut Table { open, next, ..Table::default() };
        let mut dice = Dice::start(table);
        dice.step(DiceEvent::Roll(weight), table);
        (dice.state().name(), table.bounds.pop())
    };
    assert_eq!(roll([true, false, true], 1, 0), ("A", Some(4)));
    assert_eq!(roll([true, false, true], 1, 1), ("C", Some(4)));
    assert_eq!(roll([false, true, true], 1, 1), ("B", Some(5)));
    // A sum of 0 takes the first open arm, and a draw out of range the last.
    assert_eq!(roll([false, true, true], 0, 0), ("B", None));
    assert_eq!(roll([true, true, false], 1, 99), ("B", Some(3)));
    assert_eq!(roll([false; 3], 1, 0), ("Nothing", None));
}

#[test]
fn the_first_highest_score_wins_and_a_nan_never() {
    fsm! {
        machine Mind {
            events { Think([f32; 3], bool) }

            state Idle {
                on Think(scores, is_free) if let [hunger, fear, boredom] = scores
                    => choose { hunger => Eat, fear * 2.0 if is_free => Flee, boredom => Play };
            }
            final state Eat;
            final state Flee;
            final state Play;
        }
    }

    let think = |scores, is_free| {
        let mut mind = Mind::start();
        let event = MindEvent::Think(scores, is_free);
        assert_eq!(mind.can(&event, &()), mind.step(event) == Outcome::Transitioned);
        mind.state().name()
    };
    assert_eq!(think([1.0, 1.0, 1.5], true), "Flee");
    assert_eq!(think([1.0, 1.0, 1.5], false), "Play");
    assert_eq!(think([2.0, 1.0, 2.0], true), "Eat");
    assert_eq!(think([f32::NAN, -1.0, f32::NAN], true), "Flee");
    assert_eq!(think([f32::NAN, 1.0, f32::NAN], false), "Idle");
}

#[test]
fn a_choose_holds_while_its_winner_is_active() {
    fsm! {
        machine Wolf {
            context needs: [u8; 2];

            when needs[0] + needs[1] > 0 => choose { needs[0] => Eating, needs[1] => Sleeping };
            when true => Roaming;

            state Roaming;
            state Eating;
            state Sleeping;
        }
    }

    let mut wolf = Wolf::start(&mut [0, 0]);
    let seen = [[2, 1], [3, 1], [1, 2], [0, 0]].map(|mut needs| {
        (wolf.tick(ms(16), &mut needs) == Outcome::Transitioned, wolf.state().name())
    });
    assert_eq!(seen, [(true, "Eating"), (false, "Eating"), (true, "Sleeping"), (true, "Roaming")]);
}
