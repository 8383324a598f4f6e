mod heavies;
mod normal;
mod player;
mod random_play;

use crate::examples::enemies::machines::Hit;
use crate::examples::enemies::world::{Actor, Level, Missile};
use crate::geometry::Vec2;
use crate::shared::physics::{Obstacle, vec2};

/// A point `distance` to the right of where the player starts.
const fn east(distance: f32) -> Vec2 {
    vec2(distance, 0.0)
}

/// Hides the player from anything to the east.
const WALL: Obstacle = Obstacle::rock(east(19.0), 10.0);

/// Runs one frame in which a real shot hits the first enemy.
fn strike(level: &mut Level, hit: Hit, enemy: &mut dyn Actor) {
    let disc = level.enemies[0].disc;
    level.fire(Missile::Friendly(hit), disc.centre - east(disc.radius + 2.0), east(1.0));
    level.frame(&mut [enemy]);
}

/// Runs one frame with the first enemy put back at `at`, and returns its velocity.
fn frame_at(level: &mut Level, at: Vec2, enemy: &mut dyn Actor) -> Vec2 {
    let body = &mut level.enemies[0];
    body.disc.centre = at - body.facing * body.speed * crate::shared::FRAME.as_secs_f32();
    level.frame(&mut [enemy]);
    level.enemies[0].facing * level.enemies[0].speed
}
