//! Drives the examples' own machines, in the examples' own worlds.

#[path = "../../examples"]
mod examples {
    pub mod shared;
    pub mod boss {
        pub mod actors;
        pub mod bot;
        pub mod machines;
        pub mod screen;
        pub mod story;
        pub mod world;
    }
    pub mod flashlight {
        pub mod machine;
        pub mod story;
        pub mod world;
    }
    pub mod drone {
        pub mod machine;
        pub mod story;
        pub mod world;
    }
    pub mod enemies {
        pub mod actors;
        pub mod machines;
        pub mod story;
        pub mod world;
    }
    pub mod mqtt {
        pub mod machine;
        pub mod story;
        pub mod world;
    }
    pub mod tank {
        pub mod machine;
        pub mod screen;
        pub mod story;
        pub mod vehicle;
        pub mod world;
    }
}

mod boss;
mod coverage;
mod drone;
mod enemies;
mod flashlight;
mod mqtt;
mod physics;
mod sizes;
mod stories;
mod tank;

use examples::shared::{self, geometry};

/// Asserts that two measurements differ by no more than `tolerance`.
#[track_caller]
fn assert_near(actual: f32, expected: f32, tolerance: f32) {
    assert!((actual - expected).abs() <= tolerance, "{actual} is not {expected} ± {tolerance}");
}
