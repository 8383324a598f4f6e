//! A platform level: the player, and any number of drones on their ledges.

use std::ops::RangeInclusive;

use super::machine::{Body, Drone, DroneState};
use crate::shared::geometry::Vec2;
use crate::shared::physics::vec2;
use crate::shared::timeline::{Audience, Guest, Timeline};
use crate::shared::{FRAME, frames};

/// All that the drones share.
pub struct Scene {
    pub player: Vec2,
    pub player_health: u8,
    pub blasts: Vec<Vec2>,
    /// The volume of each sound played.
    pub sounds: Vec<f32>,
    pub timeline: Timeline,
}

/// What the physics knows of one drone.
pub struct Chassis {
    pub name: &'static str,
    pub at: Vec2,
    pub faces_right: bool,
    pub speed: f32,
    pub removed: bool,
}

/// One drone's view of the level, borrowed for a single call to its machine.
struct Context<'a> {
    chassis: &'a mut Chassis,
    scene: &'a mut Scene,
}

impl Body for Context<'_> {
    fn x(&self) -> f32 {
        self.chassis.at.x
    }

    fn faces_right(&self) -> bool {
        self.chassis.faces_right
    }

    fn player_x(&self) -> f32 {
        self.scene.player.x
    }

    fn player_distance(&self) -> f32 {
        self.chassis.at.distance_to(self.scene.player)
    }

    fn set_speed(&mut self, speed: f32) {
        self.chassis.speed = speed;
        if speed == 0.0 {
            self.note("stops");
        }
    }

    fn turn_round(&mut self) {
        self.chassis.faces_right ^= true;
        let side = if self.chassis.faces_right { "right" } else { "left" };
        self.note(&format!("faces {side}, at x = {:.1}", self.x()));
    }

    fn light_fuse(&mut self) {
        self.note("lights its fuse");
    }

    fn hurt_player(&mut self, damage: u8) {
        self.scene.player_health = self.scene.player_health.saturating_sub(damage);
        self.note(&format!("hurts the player, who has {} health left", self.scene.player_health));
    }

    fn kill_player(&mut self) {
        self.scene.player_health = 0;
        self.note("kills the player");
    }

    fn spawn_blast(&mut self) {
        self.scene.blasts.push(self.chassis.at);
        self.note(&format!("blows up, {:.1} m from the player", self.player_distance()));
    }

    fn play_explosion(&mut self, volume: f32) {
        self.scene.sounds.push(volume);
        self.note(&format!("is heard at {:.0}% volume", volume * 100.0));
    }

    fn remove(&mut self) {
        self.chassis.removed = true;
    }
}

impl Context<'_> {
    fn note(&self, what: &str) {
        self.scene.timeline.note(self.chassis.name, what);
    }
}

pub struct Robot<'a> {
    pub machine: Drone,
    pub chassis: Chassis,
    audience: Audience<'a, DroneState>,
}

impl Robot<'_> {
    pub fn frame(&mut self, scene: &mut Scene) {
        let Self { machine, chassis, audience } = self;
        let step = chassis.speed * FRAME.as_secs_f32();
        chassis.at.x += if chassis.faces_right { step } else { -step };
        machine.tick_with(FRAME, &mut Context { chassis, scene }, audience);
    }
}

pub struct Level<'a> {
    pub scene: Scene,
    pub drones: Vec<Robot<'a>>,
}

impl<'a> Level<'a> {
    pub fn new(player: Vec2) -> Self {
        let timeline = Timeline::default();
        let scene = Scene { player, player_health: 100, blasts: vec![], sounds: vec![], timeline };
        Self { scene, drones: Vec::new() }
    }

    /// Places a drone at the left end of its `beat`, facing right.
    pub fn place(
        &mut self,
        name: &'static str,
        beat: RangeInclusive<f32>,
        height: f32,
        guest: Guest<'a, DroneState>,
    ) {
        let (left, right) = beat.into_inner();
        let at = vec2(left, height);
        let mut chassis = Chassis { name, at, faces_right: true, speed: 0.0, removed: false };
        let mut audience = self.scene.timeline.audience(name, guest);
        let mut context = Context { chassis: &mut chassis, scene: &mut self.scene };
        let machine = Drone::start_with(left, right, &mut context, &mut audience);
        self.drones.push(Robot { machine, chassis, audience });
    }

    /// Runs for `seconds`, while the player runs right at `player_speed` m/s.
    pub fn run(&mut self, seconds: f32, player_speed: f32) {
        for _ in frames(seconds) {
            self.scene.player.x += player_speed * FRAME.as_secs_f32();
            self.frame();
        }
    }

    pub fn frame(&mut self) {
        self.scene.timeline.advance(FRAME);
        self.drones.iter_mut().for_each(|drone| drone.frame(&mut self.scene));
        self.drones.retain(|drone| !drone.chassis.removed);
    }
}
