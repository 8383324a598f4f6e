//! No machine is larger than the type that a careful programmer would write for it.
//!
//! Each hand-written type holds only what its state needs, with timers in the unit that the
//! machine uses: `u32` milliseconds for the flashlight, and `u64` nanoseconds for the rest.
#![expect(dead_code, reason = "only the types' sizes matter")]

use static_assertions::const_assert;

use crate::examples::enemies::machines::{bomber, brute, normal, player, shield};
use crate::examples::{drone, flashlight, tank};
use crate::geometry::Vec2;

enum Flashlight {
    Off,
    On { off_in: u32 },
    Flash { off_in: u32, blink_in: u32, lit: bool },
}
const_assert!(size_of::<flashlight::machine::Flashlight>() <= size_of::<Flashlight>());

struct Drone {
    bounds: (f32, f32),
    state: DroneState,
}
enum DroneState {
    Move,
    Turn { ends_in: u64 },
    Chase { fuse: u64 },
    Explode,
}
const_assert!(size_of::<drone::machine::Drone>() <= size_of::<Drone>());

enum Normal {
    Idle { roaming: bool, switch_in: u64 },
    Alert { chosen_move: u8, pick_in: u64 },
    Attack { dart_in: u64 },
    Dead,
}
const_assert!(size_of::<normal::Normal>() <= size_of::<Normal>());

enum Shield {
    Alive { alert: bool, act_in: u64, shield_up: bool, health: u8 },
    Dead,
}
const_assert!(size_of::<shield::Shield>() <= size_of::<Shield>());

enum Bomber {
    Idle,
    Chase,
    Exploded,
}
const_assert!(size_of::<bomber::Bomber>() <= size_of::<Bomber>());

enum Brute {
    Idle { health: u8 },
    Plod { health: u8 },
    Punch { health: u8, ends_in: u64 },
    Dead,
}
const_assert!(size_of::<brute::Brute>() <= size_of::<Brute>());

enum Player {
    Normal,
    Dashing { ends_in: u64 },
    Flying { direction: Vec2, lands_in: u64 },
    Sliding { direction: Vec2, speed: f32 },
}
const_assert!(size_of::<player::Player>() <= size_of::<Player>());

/// Flat, since nested enums would each pad their tag to 8 bytes. Every `u8` is a small enum.
struct Tank {
    duty: u8,
    aim: u8,
    tracks: u8,
    guns: u8,
    /// Zero unless it is stunned.
    blasts: u8,
    smoking: bool,
    /// The waypoint on patrol, and the last sighting in combat.
    point: Vec2,
    give_up_in: u64,
    /// Until the next shell or bullet.
    shot_in: u64,
    /// Until the burst or the pause ends.
    phase_ends_in: u64,
}
const_assert!(size_of::<tank::machine::Tank>() <= size_of::<Tank>());
