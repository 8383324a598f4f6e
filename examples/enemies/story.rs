//! The player meets each kind of enemy in turn.

use super::machines::bomber::BomberState;
use super::machines::normal::NormalState;
use super::machines::player::{PlayerEvent, PlayerState};
use super::world::{Actor, Level};
use crate::shared::frames;
use crate::shared::geometry::Vec2;
use crate::shared::physics::{Obstacle, vec2};
use crate::shared::timeline::{Guest, Timeline};

/// `guest` watches the player.
pub fn tell(guest: Guest<'_, PlayerState>) -> Timeline {
    let level = &mut Level::new(7);
    let timeline = level.timeline.clone();
    let mut hero = level.hero(guest);

    timeline.chapter("A Normal idles, until the player walks up to it.");
    let mut normal = level.normal(ahead(level, 260.0), None);
    level.run(2.5, &mut [&mut hero, &mut normal]);
    while !normal.machine.is_done() {
        let pace = if normal.machine.is_in(NormalState::Alert) { 0.2 } else { 1.0 };
        level.player.stick = toward(level, normal.id) * pace;
        frame(level, &mut hero, &mut normal);
    }
    level.player.stick = Vec2::default();

    timeline.chapter("Bullets bounce off a Shield, until lightning strikes it.");
    let mut shield = level.shield(ahead(level, 120.0), None);
    let (shoot, cast) = (PlayerEvent::Shoot, PlayerEvent::Cast);
    for button in [shoot, cast, shoot, shoot, shoot] {
        press(level, button, shield.id);
        level.run(0.4, &mut [&mut hero, &mut shield]);
    }

    timeline.chapter("A Bomber waits behind a wall. The player dashes into its sight.");
    level.walls.push(Obstacle::rock(ahead(level, 80.0), 15.0));
    let mut bomber = level.bomber(ahead(level, 130.0), None);
    level.run(1.0, &mut [&mut hero, &mut bomber]);
    level.player.aim = vec2(0.0, 1.0);
    level.player.events.push(PlayerEvent::Dash);
    while !bomber.machine.is_in(BomberState::Exploded) {
        frame(level, &mut hero, &mut bomber);
    }

    timeline.chapter("A Brute punches the player, who fetches the weapons and wears it down.");
    let mut brute = level.brute(ahead(level, 100.0), None);
    while !hero.machine.is_in(PlayerState::Sliding) {
        frame(level, &mut hero, &mut brute);
    }
    // The player draws it away from the weapons, and then runs round it.
    for (seconds, pace) in [(1.5, 0.5), (4.0, -0.15)] {
        level.player.stick = toward(level, brute.id) * pace;
        level.run(seconds, &mut [&mut hero, &mut brute]);
    }
    while let Some(weapons) = level.player.dropped_weapons {
        let (at, threat) = (level.player.disc.centre, toward(level, brute.id));
        let is_near = at.distance_to(level.enemies[brute.id].disc.centre) < 55.0;
        let round = Vec2::from_degrees(threat.degrees() + 105.0);
        level.player.stick = if is_near { round } else { at.direction_to(weapons) };
        frame(level, &mut hero, &mut brute);
    }
    while !brute.machine.is_done() {
        level.player.stick = -toward(level, brute.id) * 0.25;
        press(level, shoot, brute.id);
        frames(0.2).for_each(|_| frame(level, &mut hero, &mut brute));
    }
    timeline
}

fn frame(level: &mut Level, hero: &mut dyn Actor, enemy: &mut dyn Actor) {
    level.timeline.assert_not_stuck();
    level.frame(&mut [hero, enemy]);
}

fn ahead(level: &Level, distance: f32) -> Vec2 {
    level.player.disc.centre + vec2(distance, 0.0)
}

fn toward(level: &Level, enemy: usize) -> Vec2 {
    level.player.disc.centre.direction_to(level.enemies[enemy].disc.centre)
}

fn press(level: &mut Level, button: PlayerEvent, enemy: usize) {
    level.player.aim = toward(level, enemy);
    level.player.events.push(button);
}
