//! What the examples have in common. No machine needs any of it but `geometry`.
#![allow(dead_code, reason = "each example uses a different part")]

pub mod cli;
pub mod dice;
pub mod geometry;
pub mod physics;
pub mod terminal;
pub mod timeline;

use std::time::Duration;

/// The worlds run at 50 frames a second.
pub const FRAME: Duration = Duration::from_millis(20);

/// One item for each frame in `seconds`.
pub fn frames(seconds: f32) -> std::ops::Range<u32> {
    0..(seconds / FRAME.as_secs_f32()).round() as u32
}
