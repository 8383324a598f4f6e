//! A tank's senses and controls, as cheap as they can be, so that the machine's cost shows.

use core::time::Duration;

use super::chart::{Cover, Vehicle};
use crate::geometry::Vec2;
use crate::workload::Log;

/// What the tank senses.
#[derive(Clone, Copy)]
pub struct Scene {
    pub health: u8,
    pub player_health: u8,
    pub cover: Cover,
    pub position: Vec2,
    pub player: Vec2,
    pub target: Vec2,
    pub turret_angle: f32,
}

pub struct World {
    pub scene: Scene,
    pub log: Log,
}

const ORIGIN: Vec2 = Vec2 { x: 0.0, y: 0.0 };

impl World {
    pub const NEW: Self = Self {
        scene: Scene {
            health: 100,
            player_health: 100,
            cover: Cover::None,
            position: ORIGIN,
            player: ORIGIN,
            target: ORIGIN,
            turret_angle: 90.0,
        },
        log: Log(0),
    };
}

impl Vehicle for World {
    fn health(&self) -> u8 {
        self.scene.health
    }

    fn player_health(&self) -> u8 {
        self.scene.player_health
    }

    fn player(&self) -> Vec2 {
        self.scene.player
    }

    fn cover(&self) -> Cover {
        self.scene.cover
    }

    fn target(&self) -> Vec2 {
        self.scene.target
    }

    fn ahead(&self) -> Vec2 {
        self.scene.position
    }

    fn zone_centre(&self) -> Vec2 {
        ORIGIN
    }

    fn random_waypoint(&mut self) -> Vec2 {
        self.log.act(3);
        Vec2 { x: (self.log.0 % 16) as f32, y: 0.0 }
    }

    fn distance_to(&self, point: Vec2) -> f32 {
        let Vec2 { x, y } = self.scene.position;
        (point.x - x).abs() + (point.y - y).abs()
    }

    fn turret_angle_to(&self, _: Vec2) -> f32 {
        self.scene.turret_angle
    }

    fn turn_turret(&mut self, point: Vec2, _: f32, dt: Duration) {
        self.log.act(5);
        self.log.0 ^= point.x.to_bits() ^ dt.subsec_nanos();
    }

    fn turn_hull(&mut self, point: Vec2, _: f32, _: Duration) {
        self.log.act(7);
        self.log.0 ^= point.x.to_bits();
    }

    /// It really moves, so a guard can have changed by the end of a tick.
    fn drive(&mut self, speed: f32, _: Duration) {
        self.scene.position.x += speed / 16.0;
        self.log.act(11);
        self.log.0 ^= speed.to_bits();
    }

    fn fire_main_gun(&mut self) {
        self.log.act(13);
    }

    fn fire_machine_gun(&mut self) {
        self.log.act(17);
    }

    fn start_smoking(&mut self) {
        self.log.act(19);
    }

    fn explode(&mut self) {
        self.log.act(23);
    }
}
