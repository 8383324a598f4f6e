//! Seeded chance, so that every run of a story or a test is the same.

use fsm_runtime::Random;

use super::geometry::Vec2;

/// A linear congruential generator, with Knuth's constants.
pub struct Dice(pub u64);

impl Random for Dice {
    fn below(&mut self, bound: u32) -> u32 {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (((self.0 >> 32) * u64::from(bound)) >> 32) as u32
    }
}

impl Dice {
    pub fn one_in(&mut self, times: u32) -> bool {
        self.below(times) == 0
    }

    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.below(1 << 16) as f32 / 65536.0
    }

    pub fn direction(&mut self) -> Vec2 {
        Vec2::from_degrees(self.between(0.0, 360.0))
    }
}
