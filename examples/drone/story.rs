//! The player meets two drones, and outruns only the first.

use super::machine::DroneState;
use super::world::Level;
use crate::shared::physics::vec2;
use crate::shared::timeline::{Guest, Timeline};

/// `guest` watches the first drone.
pub fn tell(guest: Guest<'_, DroneState>) -> Timeline {
    let mut level = Level::new(vec2(-12.0, 0.0));
    let timeline = level.scene.timeline.clone();

    timeline.chapter("Two drones patrol, each between its own bounds.");
    level.place("drone 1", 1.0..=5.0, 0.0, guest);
    level.place("drone 2", 30.0..=39.0, 0.0, None);
    level.run(5.0, 0.0);

    timeline.chapter("The player comes near the first, jumps over it, and keeps just ahead.");
    level.run(2.2, 5.0);
    level.scene.player.y = 2.0;
    level.run(1.2, 5.0);
    level.scene.player.y = 0.0;
    level.run(4.0, 3.1);

    timeline.chapter("The player walks into the second.");
    level.run(6.0, 3.0);
    timeline
}
