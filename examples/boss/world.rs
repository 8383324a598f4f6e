//! The arena: bodies and bolts. It moves things, and decides nothing.

use std::time::Duration;

use super::machines::hero::HeroEvent;
use super::machines::minions::Kind;
use super::machines::{Blow, Zone};
use crate::shared::geometry::Vec2;
use crate::shared::physics::{Disc, Impact, Shot, vec2};
use crate::shared::timeline::Timeline;

/// The arena reaches this far from the origin, each way.
pub const CORNER: Vec2 = vec2(27.0, 16.0);
pub const SWORD_REACH: f32 = 4.0;
const BOLT_DAMAGE: u32 = 4;

impl Zone {
    /// The point of its middle line that is nearest to `point`.
    pub fn nearest(&self, point: Vec2) -> Vec2 {
        let along = self.from.direction_to(self.to);
        let length = self.from.distance_to(self.to);
        self.from + along * (point - self.from).dot(along).clamp(0.0, length)
    }

    pub fn contains(&self, point: Vec2) -> bool {
        self.nearest(point).distance_to(point) < self.radius
    }
}

/// The body of the boss or of a minion.
pub struct Body {
    pub name: &'static str,
    pub disc: Disc,
    /// The ground that it is about to attack.
    pub warning: Option<Zone>,
}

/// The hero's body, and the stick that steers it.
pub struct Character {
    pub disc: Disc,
    pub stick: Vec2,
    pub facing: Vec2,
    pub is_evading: bool,
    pub sword_damage: u32,
    /// The buttons pressed and the wounds taken since the hero last acted.
    pub events: Vec<HeroEvent>,
}

impl Character {
    /// Pushes the stick in `direction`, which has length 1.
    pub fn run(&mut self, direction: Vec2) {
        (self.stick, self.facing) = (direction, direction);
    }

    pub fn stop(&mut self) {
        self.stick = Vec2::default();
    }
}

/// All but the foes, so that a foe can borrow it beside its own body.
pub struct Arena {
    pub hero: Character,
    pub bolts: Vec<Shot<()>>,
    /// The hero's blows in this frame, each with the ground that it covers.
    pub blows: Vec<(Blow, Disc)>,
    /// The minions that are to appear at the end of this frame.
    pub summoned: Vec<Kind>,
    /// Where foes have struck, and when.
    pub impacts: Vec<(Zone, Duration)>,
    pub timeline: Timeline,
}

impl Arena {
    pub fn new(hero_at: Vec2) -> Self {
        let hero = Character {
            disc: Disc { centre: hero_at, radius: 0.5 },
            stick: Vec2::default(),
            facing: vec2(1.0, 0.0),
            is_evading: false,
            sword_damage: 10,
            events: Vec::new(),
        };
        let timeline = Timeline::default();
        Self { hero, bolts: vec![], blows: vec![], summoned: vec![], impacts: vec![], timeline }
    }

    pub fn hurt_hero(&mut self, damage: u32, cause: &str) {
        if !self.hero.is_evading {
            self.hero.events.push(HeroEvent::Hurt(damage));
            self.timeline.note("hero", format_args!("loses {damage} health to {cause}"));
        }
    }

    /// Moves the bolts, and lets old impacts fade.
    pub fn frame(&mut self) {
        for mut bolt in std::mem::take(&mut self.bolts) {
            let target = (!self.hero.is_evading).then_some(((), self.hero.disc));
            match bolt.fly(&[], target) {
                None => self.bolts.push(bolt),
                Some(Impact::Body(())) => self.hurt_hero(BOLT_DAMAGE, "a bolt"),
                Some(_) => {}
            }
        }
        let now = self.timeline.now();
        self.impacts.retain(|&(_, time)| now - time < Duration::from_millis(200));
    }
}

/// Where `disc` would be after `step`, with the walls in its way.
pub fn within_walls(disc: Disc, step: Vec2) -> Vec2 {
    let limit = CORNER - vec2(disc.radius, disc.radius);
    let wanted = disc.centre + step;
    vec2(wanted.x.clamp(-limit.x, limit.x), wanted.y.clamp(-limit.y, limit.y))
}
