//! The battlefield: the tank's body, the player, obstacles, shots and explosions.

use std::time::Duration;

use super::machine::{Tank, TankEvent, TankState};
use crate::shared::dice::Dice;
use crate::shared::geometry::Vec2;
use crate::shared::physics::{Disc, Impact, Obstacle, Shot, slide, vec2};
use crate::shared::timeline::{Audience, Guest, Timeline};
use crate::shared::{FRAME, frames};

/// The tank's patrol zone.
pub const ZONE: Disc = Disc { centre: vec2(0.0, 0.0), radius: 30.0 };
/// How fast the player runs, in m/s: a little faster than the tank drives.
pub const RUN_SPEED: f32 = 8.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Weapon {
    MainGun,
    MachineGun,
    Rifle,
    Rpg,
    Grenade,
}

impl Weapon {
    /// Its shots' speed in m/s, range in metres, and damage in percent.
    fn ballistics(self) -> (f32, f32, u8) {
        match self {
            Self::MainGun => (120.0, 200.0, 20),
            Self::MachineGun => (200.0, 60.0, 1),
            Self::Rifle => (200.0, 150.0, 1),
            Self::Rpg => (60.0, 150.0, 20),
            Self::Grenade => (20.0, 35.0, 10),
        }
    }

    /// How long its explosion's animation runs.
    fn blast(self) -> Option<Duration> {
        match self {
            Self::Rpg => Some(Duration::from_millis(1500)),
            Self::Grenade => Some(Duration::from_millis(800)),
            _ => None,
        }
    }
}

/// The tank's body. Headings are in degrees, anticlockwise from east, where x grows.
pub struct Hull {
    pub disc: Disc,
    pub heading: f32,
    pub turret: f32,
    pub health: u8,
    pub smoking: bool,
    pub exploded: bool,
}

pub struct Soldier {
    pub disc: Disc,
    pub velocity: Vec2,
    pub health: u8,
}

/// Everything but the machine. It is the machine's context.
pub struct Field {
    pub tank: Hull,
    pub player: Soldier,
    pub obstacles: Vec<Obstacle>,
    pub shots: Vec<Shot<Weapon>>,
    /// When each explosion that is playing on the tank will end.
    pub blasts: Vec<Duration>,
    /// What the machine has yet to hear of.
    pub events: Vec<TankEvent>,
    pub dice: Dice,
    pub timeline: Timeline,
}

impl Field {
    /// The tank stands in the middle of its zone, facing west.
    pub fn new(seed: u64, player: Vec2, obstacles: &[Obstacle]) -> Self {
        let (disc, heading) = (Disc { centre: ZONE.centre, radius: 2.5 }, 180.0);
        let tank =
            Hull { disc, heading, turret: heading, health: 100, smoking: false, exploded: false };
        let disc = Disc { centre: player, radius: 0.8 };
        Self {
            tank,
            player: Soldier { disc, velocity: Vec2::default(), health: 100 },
            obstacles: obstacles.to_vec(),
            shots: Vec::new(),
            blasts: Vec::new(),
            events: Vec::new(),
            dice: Dice(seed),
            timeline: Timeline::default(),
        }
    }

    pub fn launch(&mut self, weapon: Weapon, at: Vec2, direction: Vec2) {
        let (speed, range, _) = weapon.ballistics();
        self.shots.push(Shot { kind: weapon, at, velocity: direction * speed, range });
    }

    /// The player fires straight at the tank.
    pub fn player_fires(&mut self, weapon: Weapon) {
        let at = self.player.disc.centre;
        self.timeline.note("player", format_args!("fires: {weapon:?}"));
        self.launch(weapon, at, at.direction_to(self.tank.disc.centre));
        self.events.push(TankEvent::PlayerFired);
    }

    pub fn hit_tank(&mut self, weapon: Weapon) {
        self.tank.health = self.tank.health.saturating_sub(weapon.ballistics().2);
        self.timeline.note("tank", format_args!("is hit, and has {}% health", self.tank.health));
        if let Some(length) = weapon.blast() {
            self.blasts.push(self.timeline.now() + length);
            self.events.push(TankEvent::BlastHit);
        }
    }

    pub fn hurt_player(&mut self, damage: u8, how: &str) {
        let before = self.player.health;
        self.player.health = before.saturating_sub(damage);
        // Bullets come five at a time, so only every fifth point of health gets a line.
        if self.player.health.div_ceil(5) < before.div_ceil(5) {
            let health = self.player.health;
            self.timeline.note("player", format_args!("is {how}, and has {health}% health"));
        }
    }

    /// Moves everything on by one frame, except the tank: that is the machine's to move.
    pub fn advance(&mut self) {
        self.timeline.advance(FRAME);
        if self.player.health > 0 {
            let step = self.player.velocity * FRAME.as_secs_f32();
            slide(&mut self.player.disc, step, &self.obstacles);
        }
        let now = self.timeline.now();
        let ended = self.blasts.extract_if(.., |end| *end <= now);
        self.events.extend(ended.map(|_| TankEvent::BlastEnded));
        for mut shot in std::mem::take(&mut self.shots) {
            if self.fly(&mut shot) {
                self.shots.push(shot);
            }
        }
    }

    /// Returns whether the shot flies on.
    fn fly(&mut self, shot: &mut Shot<Weapon>) -> bool {
        let weapon = shot.kind;
        let is_the_tanks = matches!(weapon, Weapon::MainGun | Weapon::MachineGun);
        let target = if is_the_tanks { self.player.disc } else { self.tank.disc };
        match shot.fly(&self.obstacles, [((), target)]) {
            None => return true,
            Some(Impact::Body(())) if is_the_tanks => {
                self.hurt_player(weapon.ballistics().2, "hit");
            }
            Some(Impact::Body(())) if !self.tank.exploded => self.hit_tank(weapon),
            Some(Impact::Obstacle(index))
                if self.obstacles[index].destructible
                    && matches!(weapon, Weapon::MainGun | Weapon::Rpg) =>
            {
                self.obstacles.remove(index);
                self.timeline.note("shed", "is blown apart");
            }
            Some(_) => {}
        }
        false
    }
}

/// The field, and the machine that drives the tank across it.
pub struct Battle<'a> {
    pub field: Field,
    pub machine: Tank,
    audience: Audience<'a, TankState>,
}

impl<'a> Battle<'a> {
    pub fn new(mut field: Field, guest: Guest<'a, TankState>) -> Self {
        let mut audience = field.timeline.audience("tank", guest);
        let machine = Tank::start_with(&mut field, &mut audience);
        Self { field, machine, audience }
    }

    pub fn run(&mut self, seconds: f32) {
        frames(seconds).for_each(|_| self.frame());
    }

    pub fn frame(&mut self) {
        self.field.advance();
        self.think();
    }

    /// Gives the machine the frame's events, then its time.
    pub fn think(&mut self) {
        for event in std::mem::take(&mut self.field.events) {
            self.machine.step_with(event, &mut self.field, &mut self.audience);
        }
        self.machine.tick_with(FRAME, &mut self.field, &mut self.audience);
    }
}
