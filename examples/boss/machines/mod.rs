//! A boss, its minions, the attacks that they share, and the hero. Distances are in metres.

pub mod attacks;
pub mod boss;
pub mod hero;
pub mod minions;

use core::time::Duration;

use crate::geometry::Vec2;

/// The events of every foe: what the hero has done to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Blow {
    /// The sword, with its damage.
    Cut(u32),
    /// The flash bomb.
    Flash,
}

/// The ground within `radius` of a line.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Zone {
    pub from: Vec2,
    pub to: Vec2,
    pub radius: f32,
}

/// What every foe can sense and do. Directions have length 1.
pub trait Fighter {
    fn position(&self) -> Vec2;
    fn radius(&self) -> f32;
    fn hero_distance(&self) -> f32;
    fn hero_direction(&self) -> Vec2;
    /// Whether its body overlaps the hero's. A hero who is dashing can't be touched.
    fn touches_hero(&self) -> bool;
    /// Whether a wall keeps it from going on in `direction`.
    fn faces_wall(&self, direction: Vec2) -> bool;

    /// Moves for `dt`. Nothing keeps it moving, so a foe whose state is paused stands still.
    fn walk(&mut self, velocity: Vec2, dt: Duration);
    /// Marks the ground that it is about to attack, or clears the mark.
    fn warn(&mut self, zone: Option<Zone>);
    /// Hurts the hero, if they stand in `zone`.
    fn strike(&mut self, zone: Zone, damage: u32);
    /// Hurts the hero, whom it touches.
    fn ram(&mut self, damage: u32);
    /// Fires a bolt, `degrees` to the left of the hero.
    fn shoot(&mut self, degrees: f32);
}
