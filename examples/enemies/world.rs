//! The shooter's level: bodies, walls and shots. It moves things, and decides nothing.

use std::fmt::Display;

use super::machines::Hit;
use super::machines::player::PlayerEvent;
use crate::shared::dice::Dice;
use crate::shared::geometry::Vec2;
use crate::shared::physics::{Disc, Impact, Obstacle, Shot, slide, vec2};
use crate::shared::timeline::Timeline;
use crate::shared::{FRAME, frames};

/// A machine with a body in the level.
pub trait Actor {
    /// Handles this frame's events, then ticks.
    fn act(&mut self, level: &mut Level);
}

/// The body of an enemy.
pub struct Body {
    pub name: &'static str,
    pub disc: Disc,
    pub facing: Vec2,
    pub speed: f32,
    /// What has hit it since it last acted.
    pub hits: Vec<Hit>,
    pub removed: bool,
}

/// The player's character, and the controls that steer it.
pub struct Character {
    pub disc: Disc,
    pub velocity: Vec2,
    pub health: u8,
    /// Where its weapons lie, if it has dropped them.
    pub dropped_weapons: Option<Vec2>,
    pub stick: Vec2,
    pub aim: Vec2,
    /// The buttons pressed and the punches taken since it last acted.
    pub events: Vec<PlayerEvent>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Missile {
    /// Flies through the player, and hits enemies.
    Friendly(Hit),
    /// Flies through enemies, and hits the player.
    Hostile,
}

pub struct Level {
    pub player: Character,
    pub enemies: Vec<Body>,
    pub walls: Vec<Obstacle>,
    pub shots: Vec<Shot<Missile>>,
    pub dice: Dice,
    pub timeline: Timeline,
}

impl Level {
    /// An empty level, with the player at the origin.
    pub fn new(seed: u64) -> Self {
        let player = Character {
            disc: Disc { centre: Vec2::default(), radius: 8.0 },
            velocity: Vec2::default(),
            health: 10,
            dropped_weapons: None,
            stick: Vec2::default(),
            aim: vec2(1.0, 0.0),
            events: Vec::new(),
        };
        let (dice, timeline) = (Dice(seed), Timeline::default());
        Self { player, enemies: Vec::new(), walls: Vec::new(), shots: Vec::new(), dice, timeline }
    }

    pub fn run(&mut self, seconds: f32, actors: &mut [&mut dyn Actor]) {
        frames(seconds).for_each(|_| self.frame(actors));
    }

    pub fn frame(&mut self, actors: &mut [&mut dyn Actor]) {
        self.timeline.advance(FRAME);
        self.move_bodies();
        for mut shot in std::mem::take(&mut self.shots) {
            if self.fly(&mut shot) {
                self.shots.push(shot);
            }
        }
        actors.iter_mut().for_each(|actor| actor.act(self));
    }

    pub fn has_line_of_sight(&self, from: Vec2) -> bool {
        !self.walls.iter().any(|wall| wall.blocks(from, self.player.disc.centre))
    }

    pub fn fire(&mut self, kind: Missile, at: Vec2, direction: Vec2) {
        self.shots.push(Shot { kind, at, velocity: direction * 400.0, range: 400.0 });
    }

    pub fn hurt_player(&mut self, damage: u8, cause: impl Display) {
        self.player.health = self.player.health.saturating_sub(damage);
        let health = self.player.health;
        self.timeline.note("player", format_args!("is hurt by {cause}, and has {health} health"));
    }

    fn move_bodies(&mut self) {
        let (dt, player) = (FRAME.as_secs_f32(), &mut self.player);
        slide(&mut player.disc, player.velocity * dt, &self.walls);
        for body in self.enemies.iter_mut().filter(|body| !body.removed) {
            slide(&mut body.disc, body.facing * body.speed * dt, &self.walls);
        }
        let is_underfoot = |at: &mut Vec2| at.distance_to(player.disc.centre) < player.disc.radius;
        if player.dropped_weapons.take_if(is_underfoot).is_some() {
            self.timeline.note("player", "picks the weapons up");
        }
    }

    /// Returns whether the shot flies on.
    fn fly(&mut self, shot: &mut Shot<Missile>) -> bool {
        match shot.kind {
            Missile::Hostile => match shot.fly(&self.walls, [((), self.player.disc)]) {
                None => return true,
                Some(Impact::Body(())) => self.hurt_player(1, "a bullet"),
                Some(_) => {}
            },
            Missile::Friendly(hit) => {
                let living = self.enemies.iter_mut().filter(|body| !body.removed);
                match shot.fly(&self.walls, living.map(|body| (&mut body.hits, body.disc))) {
                    None => return true,
                    Some(Impact::Body(hits)) => hits.push(hit),
                    Some(_) => {}
                }
            }
        }
        false
    }
}
