mod behaviour;
mod open_cases;
mod random_play;
mod screen;

use std::time::Duration;

use crate::examples::tank::machine::{TankEvent, TankState, Vehicle};
use crate::examples::tank::world::{Battle, Field, Weapon};
use crate::shared::frames;
use crate::shared::physics::{Obstacle, vec2};

/// A dormant tank at the origin that faces west, and the player `distance` to the east.
fn dormant(distance: f32, obstacles: &[Obstacle]) -> Battle<'static> {
    Battle::new(Field::new(1, vec2(distance, 0.0), obstacles), None)
}

fn patrolling(distance: f32, obstacles: &[Obstacle]) -> Battle<'static> {
    let mut battle = dormant(distance, obstacles);
    send(&mut battle, TankEvent::LevelStart);
    battle
}

/// A tank that faces the player, and has just entered combat.
fn fighting(distance: f32, obstacles: &[Obstacle]) -> Battle<'static> {
    let mut battle = patrolling(distance, obstacles);
    (battle.field.tank.heading, battle.field.tank.turret) = (0.0, 0.0);
    send(&mut battle, TankEvent::PlayerFired);
    battle
}

/// Hands over an event with no time passing.
fn send(battle: &mut Battle<'_>, event: TankEvent) {
    battle.machine.step(event, &mut battle.field);
}

fn range(battle: &Battle<'_>) -> f32 {
    battle.field.distance_to(battle.field.player())
}

#[track_caller]
fn assert_in(battle: &Battle<'_>, state: TankState) {
    assert!(battle.machine.is_in(state), "not in {state}: {:?}", battle.machine);
}

/// Lets the machine think for a frame, and returns what it fired.
fn think(battle: &mut Battle<'_>) -> Vec<Weapon> {
    let in_flight = battle.field.shots.len();
    battle.think();
    battle.field.shots[in_flight..].iter().map(|shot| shot.kind).collect()
}

/// When each gun fired, in milliseconds from the start of the watch.
#[derive(Debug, Default, PartialEq)]
struct Fire {
    shells: Vec<u128>,
    bullets: Vec<u128>,
}

/// Runs for `seconds` against a player whose wounds heal at once.
fn watch(battle: &mut Battle<'_>, seconds: f32) -> Fire {
    watch_and(battle, seconds, |_| {})
}

/// [`watch`], with the tank held where it is, so that the range stays the same.
fn watch_pinned(battle: &mut Battle<'_>, seconds: f32) -> Fire {
    let post = battle.field.tank.disc.centre;
    watch_and(battle, seconds, |field| field.tank.disc.centre = post)
}

fn watch_and(battle: &mut Battle<'_>, seconds: f32, each_frame: impl Fn(&mut Field)) -> Fire {
    let (mut fire, mut time) = (Fire::default(), Duration::ZERO);
    for _ in frames(seconds) {
        battle.field.advance();
        battle.field.player.health = 100;
        time += crate::shared::FRAME;
        for weapon in think(battle) {
            let log = if weapon == Weapon::MainGun { &mut fire.shells } else { &mut fire.bullets };
            log.push(time.as_millis());
        }
        each_frame(&mut battle.field);
    }
    fire
}
