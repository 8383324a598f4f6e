//! The coverage observer, which the other tests here rely on.

use fsm_runtime::{Coverage, Random, fsm};

struct Loaded(u32);

impl Random for Loaded {
    fn below(&mut self, _: u32) -> u32 {
        self.0
    }
}

fsm! {
    machine Coin {
        context _dice: Loaded;
        events { Toss, Pocket }

        on Pocket => Hand;

        state Hand { on Toss => random { 1 => Heads, 1 => Tails }; }
        state Heads;
        state Tails;
    }
}

fn toss(side: u32, coverage: &mut Coverage<CoinState>) -> Coin {
    let mut coin = Coin::start_with(&mut Loaded(side), coverage);
    coin.step_with(CoinEvent::Toss, &mut Loaded(side), coverage);
    coin
}

#[test]
fn a_new_coverage_has_missed_everything() {
    let coverage = Coverage::<CoinState>::default();
    assert_eq!(coverage.missed_states().collect::<Vec<_>>(), CoinState::ALL);
    assert_eq!(coverage.missed_rules().count(), 3);
}

#[test]
fn the_report_names_each_missed_state_rule_and_random_arm() {
    let mut coverage = Coverage::new();
    toss(0, &mut coverage);
    assert_eq!(
        coverage.to_string(),
        "Coin: 2 of 3 states entered, 1 of 3 rules fired
  never entered: Tails
  never fired in Coin: on Pocket => Hand
  never fired in Hand: on Toss => Tails"
    );
}

#[test]
fn runs_of_several_machines_add_up() {
    let mut coverage = Coverage::new();
    toss(0, &mut coverage);
    let mut coin = toss(1, &mut coverage);
    assert_eq!(coverage.missed_states().count(), 0);
    assert!(!coverage.is_complete(), "a rule has yet to fire");
    coin.step_with(CoinEvent::Pocket, &mut Loaded(0), &mut coverage);
    coverage.assert_complete();
}

#[test]
#[should_panic = "never entered: Heads"]
fn a_gap_fails_the_test_with_the_report() {
    let mut coverage = Coverage::new();
    toss(1, &mut coverage);
    coverage.assert_complete();
}
