//! Joins the machines to the arena: their contexts, and the loop that drives them.

use std::time::Duration;

use fsm_runtime::prelude::*;

use super::machines::boss::{Boss, BossState, Master};
use super::machines::hero::{Avatar, Hero};
use super::machines::minions::{Archer, Hound, Kind, Wisp};
use super::machines::{Blow, Fighter, Zone};
use super::world::{Arena, Body, CORNER, SWORD_REACH, within_walls};
use crate::shared::FRAME;
use crate::shared::geometry::Vec2;
use crate::shared::physics::{Disc, Obstacle, Shot, slide, vec2};
use crate::shared::timeline::{Audience, Guest};

/// The machine of a minion of any kind.
pub type Mind = Box<dyn for<'a> DynMachine<Foe<'a>, Blow>>;

pub struct Minion {
    pub body: Body,
    pub mind: Mind,
}

pub struct Fight<'a> {
    pub arena: Arena,
    pub hero: Hero,
    pub boss: Boss,
    pub boss_body: Body,
    pub minions: Vec<Minion>,
    audience: Audience<'a, BossState>,
}

impl<'a> Fight<'a> {
    /// The boss starts at the origin. `guest` watches it.
    pub fn new(hero_at: Vec2, guest: Guest<'a, BossState>) -> Self {
        let mut arena = Arena::new(hero_at);
        let mut audience = arena.timeline.audience("boss", guest);
        let disc = Disc { centre: Vec2::default(), radius: 2.5 };
        let mut boss_body = Body { name: "boss", disc, warning: None };
        let boss = Boss::start_with(&mut Foe::new(&mut boss_body, &mut arena), &mut audience);
        let hero = Hero::start(&mut arena);
        Self { arena, hero, boss, boss_body, minions: Vec::new(), audience }
    }

    pub fn is_over(&self) -> bool {
        self.hero.is_done() || self.boss.is_done()
    }

    pub fn bodies(&self) -> impl Iterator<Item = &Body> {
        std::iter::once(&self.boss_body).chain(self.minions.iter().map(|minion| &minion.body))
    }

    pub fn frame(&mut self) {
        self.arena.timeline.advance(FRAME);
        self.arena.frame();
        self.run_hero();
        let blows = std::mem::take(&mut self.arena.blows);
        self.run_boss(&blows);
        self.run_minions(&blows);
        for kind in std::mem::take(&mut self.arena.summoned) {
            // Each comes from the next corner.
            let (x, y) =
                [(1.0, 1.0), (-1.0, -1.0), (-1.0, 1.0), (1.0, -1.0)][self.minions.len() % 4];
            self.spawn(kind, vec2(CORNER.x * x, CORNER.y * y) * 0.85);
        }
    }

    pub fn spawn(&mut self, kind: Kind, centre: Vec2) {
        let mut body = Body { name: "", disc: Disc { centre, radius: 1.2 }, warning: None };
        let foe = &mut Foe::new(&mut body, &mut self.arena);
        let (name, mind): (_, Mind) = match kind {
            Kind::Hound => ("hound", Box::new(Hound::start(foe))),
            Kind::Archer => ("archer", Box::new(Archer::start(foe))),
            Kind::Wisp => ("wisp", Box::new(Wisp::start(foe))),
        };
        self.arena.timeline.note(name, "appears");
        self.minions.push(Minion { body: Body { name, ..body }, mind });
    }

    // Each machine gets its time first, so that what an event begins now gets its full length.
    fn run_hero(&mut self) {
        self.hero.tick(FRAME, &mut self.arena);
        for event in std::mem::take(&mut self.arena.hero.events) {
            self.hero.step(event, &mut self.arena);
        }
        let hero = &mut self.arena.hero;
        if !hero.is_evading {
            let boss = Obstacle::rock(self.boss_body.disc.centre, self.boss_body.disc.radius - 0.5);
            slide(&mut hero.disc, Vec2::default(), &[boss]);
            hero.disc.centre = within_walls(hero.disc, Vec2::default());
        }
    }

    fn run_boss(&mut self, blows: &[(Blow, Disc)]) {
        let minions = self.minions.len() as u8;
        let foe = &mut Foe { body: &mut self.boss_body, arena: &mut self.arena, minions };
        self.boss.tick_with(FRAME, foe, &mut self.audience);
        for blow in landing_on(foe.body.disc, blows) {
            self.boss.step_with(blow, foe, &mut self.audience);
        }
    }

    fn run_minions(&mut self, blows: &[(Blow, Disc)]) {
        self.minions.retain_mut(|Minion { body, mind }| {
            let foe = &mut Foe::new(body, &mut self.arena);
            mind.tick(FRAME, foe);
            for blow in landing_on(foe.body.disc, blows) {
                mind.step(blow, foe);
            }
            if mind.is_done() {
                self.arena.timeline.note(body.name, "dies");
            }
            !mind.is_done()
        });
    }
}

fn landing_on(body: Disc, blows: &[(Blow, Disc)]) -> impl Iterator<Item = Blow> {
    blows.iter().filter(move |(_, ground)| ground.overlaps(body)).map(|&(blow, _)| blow)
}

/// One foe's view of the fight, borrowed for one frame.
pub struct Foe<'a> {
    body: &'a mut Body,
    arena: &'a mut Arena,
    /// How many minions serve it.
    minions: u8,
}

impl<'a> Foe<'a> {
    fn new(body: &'a mut Body, arena: &'a mut Arena) -> Self {
        Self { body, arena, minions: 0 }
    }
}

impl Fighter for Foe<'_> {
    fn position(&self) -> Vec2 {
        self.body.disc.centre
    }

    fn radius(&self) -> f32 {
        self.body.disc.radius
    }

    fn hero_distance(&self) -> f32 {
        self.position().distance_to(self.arena.hero.disc.centre)
    }

    fn hero_direction(&self) -> Vec2 {
        self.position().direction_to(self.arena.hero.disc.centre)
    }

    fn touches_hero(&self) -> bool {
        !self.arena.hero.is_evading && self.hero_distance() < self.radius() + 0.1
    }

    fn faces_wall(&self, direction: Vec2) -> bool {
        // A wall that it only grazes doesn't count.
        within_walls(self.body.disc, direction * 0.1).distance_to(self.position()) < 0.09
    }

    fn walk(&mut self, velocity: Vec2, dt: Duration) {
        self.body.disc.centre = within_walls(self.body.disc, velocity * dt.as_secs_f32());
    }

    fn warn(&mut self, zone: Option<Zone>) {
        self.body.warning = zone;
    }

    fn strike(&mut self, zone: Zone, damage: u32) {
        self.arena.impacts.push((zone, self.arena.timeline.now()));
        if zone.contains(self.arena.hero.disc.centre) {
            self.arena.hurt_hero(damage, "a smash");
        }
    }

    fn ram(&mut self, damage: u32) {
        self.arena.hurt_hero(damage, "a charge");
    }

    fn shoot(&mut self, degrees: f32) {
        let velocity = Vec2::from_degrees(self.hero_direction().degrees() + degrees) * 14.0;
        self.arena.bolts.push(Shot { kind: (), at: self.position(), velocity, range: 60.0 });
    }
}

impl Master for Foe<'_> {
    fn minions(&self) -> u8 {
        self.minions
    }

    fn summon(&mut self, kinds: &[Kind]) {
        self.arena.summoned.extend(kinds);
    }
}

impl Avatar for Arena {
    fn stick(&self) -> Vec2 {
        self.hero.stick
    }

    fn facing(&self) -> Vec2 {
        self.hero.facing
    }

    fn walk(&mut self, velocity: Vec2, dt: Duration) {
        self.hero.disc.centre = within_walls(self.hero.disc, velocity * dt.as_secs_f32());
    }

    fn set_evading(&mut self, is_evading: bool) {
        self.hero.is_evading = is_evading;
    }

    fn swing(&mut self) {
        let ground = Disc { radius: SWORD_REACH, ..self.hero.disc };
        self.blows.push((Blow::Cut(self.hero.sword_damage), ground));
    }

    fn flash(&mut self) {
        self.timeline.note("hero", "throws a flash bomb");
        self.blows.push((Blow::Flash, Disc { radius: f32::INFINITY, ..self.hero.disc }));
    }
}
