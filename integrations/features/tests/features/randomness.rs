use std::convert::Infallible;

use fsm_runtime::{FromRng, Random, fsm};
use rand_core::{Rng, SeedableRng, TryRng, utils};
use rand_pcg::Pcg32;

/// Gives out the words that a test chose.
struct Words(std::vec::IntoIter<u32>);

impl TryRng for Words {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        Ok(self.0.next().expect("too many words were drawn"))
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        utils::next_u64_via_u32(self)
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        utils::fill_bytes_via_next_word(bytes, || self.try_next_u32())
    }
}

#[test]
fn the_draw_for_each_word_is_fixed() {
    let draw = |bound, words: &[u32]| FromRng(Words(Vec::from(words).into_iter())).below(bound);
    assert_eq!(draw(1, &[u32::MAX]), 0);
    assert_eq!(draw(4, &[0]), 0);
    assert_eq!(draw(4, &[0x3fff_ffff]), 0);
    assert_eq!(draw(4, &[0x4000_0000]), 1);
    assert_eq!(draw(u32::MAX, &[u32::MAX]), u32::MAX - 1);
    assert_eq!(draw(3, &[0, 0, u32::MAX]), 2, "0 is the one word too many for three results");
}

#[test]
fn a_huge_bound_has_no_bias() {
    const BOUND: u32 = 3 << 30;
    let mut rng = Pcg32::seed_from_u64(1);
    let mut percent_divisible_by_three = |draw: fn(&mut Pcg32) -> u32| {
        (0..100_000).filter(|_| draw(&mut rng).is_multiple_of(3)).count().div_ceil(1_000)
    };
    assert_eq!(percent_divisible_by_three(|rng| FromRng(rng).below(BOUND)), 34);
    let scaled_with_no_redraw = |rng: &mut Pcg32| ((u64::from(rng.next_u32()) * 3) >> 2) as u32;
    assert!(percent_divisible_by_three(scaled_with_no_redraw) >= 49);
}

fsm! {
    machine Coin {
        context dice: impl Random;
        events { Toss }

        on Toss => random { 3 => Heads, 1 => Tails };

        state Heads;
        state Tails;
    }
}

fn tosses(mut dice: impl Random) -> Vec<CoinState> {
    let mut coin = Coin::start(&mut dice);
    let toss = |_| {
        coin.step(CoinEvent::Toss, &mut dice);
        coin.state()
    };
    (0..10_000).map(toss).collect()
}

#[test]
fn a_machine_draws_by_weight_and_replays_from_a_seed() {
    let run = tosses(FromRng(Pcg32::seed_from_u64(7)));
    let heads = run.iter().filter(|&&side| side == CoinState::Heads).count();
    assert!((7_350..7_650).contains(&heads), "{heads}");
    assert_eq!(run, tosses(FromRng(&mut Pcg32::seed_from_u64(7) as &mut dyn Rng)));
    assert_ne!(run, tosses(FromRng(Pcg32::seed_from_u64(8))));
}
