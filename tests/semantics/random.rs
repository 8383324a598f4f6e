//! `random` draws once, by weight.

use fsm_runtime::{Random, fsm};

use crate::support::active;

/// Gives a fixed number, and keeps the bounds that it was asked for.
struct Dice {
    draw: u32,
    bounds: Vec<u32>,
}

impl Random for Dice {
    fn below(&mut self, bound: u32) -> u32 {
        self.bounds.push(bound);
        self.draw
    }
}

fsm! {
    machine Chooser(weights: [u32; 2]) {
        context dice: Dice;
        events { Roll(u32) }

        state Ready {
            on Roll(last) => random { weights[0] => A, weights[1] => B(last), last => C };
        }
        final state A;
        final state B(last: u32);
        final state C;
    }
}

/// The state chosen, and the bounds that the context was asked for.
fn roll([a, b, c]: [u32; 3], draw: u32) -> (ChooserState, Vec<u32>) {
    let mut dice = Dice { draw, bounds: Vec::new() };
    let mut chooser = Chooser::start([a, b], &mut dice);
    chooser.step(ChooserEvent::Roll(c), &mut dice);
    (chooser.state(), dice.bounds)
}

#[test]
fn arms_take_consecutive_ranges_of_one_draw() {
    use ChooserState::{A, B, C};
    for (draw, state) in (0..).zip([A, A, B, C, C, C]) {
        assert_eq!(roll([2, 1, 3], draw), (state, vec![6]));
    }
    assert_eq!(roll([0, 0, 1], 0), (C, vec![1]));
}

#[test]
fn the_sum_saturates() {
    assert_eq!(roll([5, u32::MAX, 7], u32::MAX - 1), (ChooserState::B, vec![u32::MAX]));
}

#[test]
fn a_draw_out_of_range_takes_the_last_arm() {
    assert_eq!(roll([1, 1, 0], 2), (ChooserState::C, vec![2]));
}

#[test]
fn a_sum_of_zero_takes_the_first_arm_with_no_draw() {
    assert_eq!(roll([0, 0, 0], 5), (ChooserState::A, vec![]));
}

#[test]
fn a_rule_draws_when_it_is_picked_even_if_it_then_loses_a_conflict() {
    fsm! {
        machine Race {
            context dice: Dice;
            events { Go(u32) }

            parallel state Both {
                state First {
                    state Slow { on Go(n) if n > 9 => random { 1 => Slow, 1 => Fast }; }
                    state Fast;
                    on Go(n) if let Some(weight) = n.checked_add(1)
                        => random { weight => Fast, n => Out };
                }
                state Second { on Go(_) => random { 10 => Out, 10 => Away }; }
            }
            final state Out;
            final state Away;
        }
    }

    let mut dice = Dice { draw: 0, bounds: Vec::new() };
    let mut race = Race::start(&mut dice);
    race.step(RaceEvent::Go(2), &mut dice);
    assert_eq!((active(&race).as_str(), dice.bounds), ("Both First Fast Second", vec![5, 20]));
}
