//! The player tries everything on the tank, loses once, and wins the second time.

use super::machine::{TankEvent, TankState};
use super::world::{Battle, Field, RUN_SPEED, Weapon};
use crate::shared::geometry::Vec2;
use crate::shared::physics::{Obstacle, vec2};
use crate::shared::timeline::{Guest, Timeline};

const SHED: Obstacle = Obstacle::shed(vec2(62.0, 8.0), 3.0);
const ROCK: Obstacle = Obstacle::rock(vec2(62.0, -10.0), 5.0);
const START: Vec2 = vec2(68.0, 0.0);

pub fn tell(guest: Guest<'_, TankState>) -> Timeline {
    let battle = &mut Battle::new(Field::new(3, START, &[SHED, ROCK]), guest);
    let timeline = battle.field.timeline.clone();

    timeline.chapter("The level starts. The tank patrols until its turret sweeps over the player.");
    battle.run(1.0);
    battle.field.events.push(TankEvent::LevelStart);
    run_until(battle, TankState::Combat);
    battle.run(3.0);

    timeline.chapter("The player hides behind a shed, and then behind a rock.");
    hide_behind(battle, SHED);
    run_until(battle, TankState::AtPlayer);
    hide_behind(battle, ROCK);
    run_until(battle, TankState::Watch);

    timeline.chapter("The player steps out, fires, and runs at the tank.");
    run_to(battle, START);
    battle.field.player_fires(Weapon::Rifle);
    run_to(battle, vec2(40.0, 0.0));

    timeline.chapter("Two rockets stun it.");
    fire_rockets(battle, 2);
    run_until(battle, TankState::Ready);

    timeline.chapter("Two more leave it smoking. It charges, and runs the player down.");
    fire_rockets(battle, 2);
    run_until(battle, TankState::Returning);
    run_until(battle, TankState::Patrol);

    timeline.chapter("The player comes back, and finishes it.");
    (battle.field.player.disc.centre, battle.field.player.health) = (vec2(0.0, 60.0), 100);
    while !battle.machine.is_done() {
        fire_rockets(battle, 1);
    }
    timeline
}

fn run_until(battle: &mut Battle<'_>, state: TankState) {
    while !battle.machine.is_in(state) {
        frame(battle);
    }
}

fn run_to(battle: &mut Battle<'_>, goal: Vec2) {
    while battle.field.player.disc.centre.distance_to(goal) > 0.2 {
        let player = &mut battle.field.player;
        player.velocity = player.disc.centre.direction_to(goal) * RUN_SPEED;
        frame(battle);
    }
    battle.field.player.velocity = Vec2::default();
}

fn hide_behind(battle: &mut Battle<'_>, Obstacle { disc, .. }: Obstacle) {
    let away = battle.field.tank.disc.centre.direction_to(disc.centre);
    run_to(battle, disc.centre + away * (disc.radius + 2.0));
}

/// Returns once the last one has landed.
fn fire_rockets(battle: &mut Battle<'_>, count: u32) {
    for _ in 0..count {
        battle.field.player_fires(Weapon::Rpg);
        while battle.field.shots.iter().any(|shot| shot.kind == Weapon::Rpg) {
            frame(battle);
        }
    }
}

fn frame(battle: &mut Battle<'_>) {
    battle.field.timeline.assert_not_stuck();
    battle.frame();
}
