//! Four enemies and the player, from a top-down shooter. Distances are in pixels.

pub mod bomber;
pub mod brute;
pub mod normal;
pub mod player;
pub mod shield;
pub mod wander;

use fsm_runtime::Random;

use crate::geometry::Vec2;

/// The events of every enemy: what has hit it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hit {
    /// A shot from the player's gun.
    Bullet,
    /// A bolt from the player's lightning rod.
    Lightning,
    /// A Bomber's explosion.
    Blast,
}

/// What every enemy can sense and do. Directions have length 1.
pub trait Enemy: Random {
    /// The distance to the player.
    fn player_distance(&self) -> f32;
    /// The direction of the player.
    fn player_direction(&self) -> Vec2;
    /// Whether nothing stands between it and the player.
    fn has_line_of_sight(&self) -> bool;
    /// Whether its body overlaps the player's.
    fn touches_player(&self) -> bool;
    /// Any direction, each as likely as the others.
    fn random_direction(&mut self) -> Vec2;

    /// Faces `direction`, and keeps moving that way at `speed` px/s.
    fn go(&mut self, direction: Vec2, speed: f32);
    /// Stands still.
    fn stop(&mut self);
    /// Fires a bullet.
    fn shoot(&mut self, direction: Vec2);
    /// Sends the bullet that has just hit it back the way it came.
    fn deflect_bullet(&mut self);
    /// Punches the player, the way it faces.
    fn punch(&mut self);
    /// Takes `damage` from the player's health.
    fn hurt_player(&mut self, damage: u8);
    /// Hurts everyone within `radius`, other enemies too.
    fn explode(&mut self, radius: f32);
    /// Takes the enemy out of the level.
    fn remove(&mut self);
}
