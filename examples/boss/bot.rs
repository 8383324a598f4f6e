//! A player for the story and the tests. It goes by what the screen shows, and is slow to react.

use fsm_runtime::prelude::*;

use super::actors::Fight;
use super::machines::Zone;
use super::machines::boss::BossState;
use super::machines::hero::HeroEvent;
use super::world::{SWORD_REACH, within_walls};
use crate::shared::frames;
use crate::shared::geometry::Vec2;
use crate::shared::physics::Disc;

pub struct Bot {
    /// How many frames it takes to notice a warning.
    reaction: usize,
    /// For how many frames it has seen one.
    alarm: usize,
}

impl Bot {
    pub fn new(reaction_seconds: f32) -> Self {
        Self { reaction: frames(reaction_seconds).len(), alarm: 0 }
    }

    /// Works the controls for one frame.
    pub fn play(&mut self, fight: &mut Fight<'_>) {
        let me = fight.arena.hero.disc;
        // A stunned boss is worth the risk, until the stun is nearly over.
        let stun = fight.boss.timers().find(|&(name, _)| name == "stun");
        let is_safe = stun.is_some_and(|(_, left)| left.as_millis() > 500);
        let warnings = fight.bodies().skip(usize::from(is_safe)).filter_map(|body| body.warning);
        let dangers = Vec::from_iter(warnings.map(|it| Zone { radius: it.radius + 1.0, ..it }));
        self.alarm = if dangers.is_empty() { 0 } else { self.alarm + 1 };
        let dangers = if self.alarm > self.reaction || stun.is_some() { &dangers[..] } else { &[] };

        let gap = |disc: &Disc| me.centre.distance_to(disc.centre) - disc.radius;
        let minions = fight.minions.iter().map(|minion| minion.body.disc);
        let target = minions.min_by(|a, b| gap(a).total_cmp(&gap(b)));
        let target = target.unwrap_or(fight.boss_body.disc);
        let toward = me.centre.direction_to(target.centre);
        let may_flash = fight.hero.can(&HeroEvent::Flash, &fight.arena);

        let hero = &mut fight.arena.hero;
        hero.stop();
        if depth(dangers, me.centre) > 0.0 {
            if may_flash && fight.boss.is_in(BossState::Slam) {
                return hero.events.push(HeroEvent::Flash);
            }
            let after = |direction: &Vec2| depth(dangers, within_walls(me, *direction * 4.0));
            let compass = (0..8).map(|point| Vec2::from_degrees(point as f32 * 45.0));
            hero.run(compass.min_by(|a, b| after(a).total_cmp(&after(b))).unwrap_or(toward));
            hero.events.extend((depth(dangers, me.centre) > 2.5).then_some(HeroEvent::Dash));
        } else if gap(&target) < SWORD_REACH - 0.5 {
            hero.events.push(HeroEvent::Swing);
        } else if depth(dangers, me.centre + toward) == 0.0 {
            hero.run(toward);
        }
    }
}

/// How far inside the zones `point` is.
fn depth(zones: &[Zone], point: Vec2) -> f32 {
    zones.iter().map(|zone| (zone.radius - zone.nearest(point).distance_to(point)).max(0.0)).sum()
}
