//! The tank example's chart, through many fights with a player who wanders and takes cover.

#[path = "../../../../examples/tank/machine.rs"]
mod chart;
pub mod fsm;
pub mod hand;
mod world;

use core::iter::repeat_with;
use core::time::Duration;

use crate::geometry::Vec2;
use crate::workload::{Dice, Workload};
use chart::{Cover, TankEvent};
use world::{Scene, World};

#[derive(Clone, Copy)]
pub struct Input {
    scene: Scene,
    call: Call,
}

#[derive(Clone, Copy)]
enum Call {
    Tick(Duration),
    Step(TankEvent),
    Respawn,
}

pub struct Tank;

impl Workload for Tank {
    type World = World;
    type Input = Input;

    fn world(_: &mut Dice) -> World {
        World::NEW
    }

    fn inputs(mut dice: Dice) -> impl Iterator<Item = Input> {
        let mut scene = World::NEW.scene;
        repeat_with(move || {
            if scene.health == 0 && dice.one_in(10) {
                scene.health = 100;
                return Input { scene, call: Call::Respawn };
            }
            drift(&mut scene, &mut dice);
            Input { scene, call: call(&mut dice) }
        })
    }

    fn prepare(world: &mut World, input: &Input) {
        world.scene = input.scene;
        world.log.act(1);
    }

    fn checksum(world: &World) -> u32 {
        world.log.0
    }
}

/// Changes things every few seconds, so that timers run out and most frames change no state.
fn drift(scene: &mut Scene, dice: &mut Dice) {
    scene.player.x += dice.between(-0.3, 0.3);
    if dice.one_in(250) {
        scene.position = Vec2 { x: dice.between(-12.0, 12.0), y: dice.between(-12.0, 12.0) };
        scene.player = scene.position + Vec2 { x: dice.between(-110.0, 110.0), y: 1.0 };
        scene.turret_angle = dice.between(0.0, 120.0);
    }
    if dice.one_in(400) {
        scene.cover =
            dice.pick(&[Cover::None, Cover::None, Cover::Destructible, Cover::Indestructible]);
    }
    scene.target = scene.player * if scene.cover == Cover::None { 1.0 } else { 0.8 };
    if dice.one_in(500) {
        scene.health = scene.health.saturating_sub(dice.below(30) as u8);
    }
    if dice.one_in(if scene.player_health == 0 { 300 } else { 1_500 }) {
        scene.player_health = 100 - scene.player_health;
    }
}

fn call(dice: &mut Dice) -> Call {
    match dice.below(1_000) {
        0..10 => Call::Step(TankEvent::LevelStart),
        10..13 => Call::Step(TankEvent::PlayerFired),
        13..15 => Call::Step(TankEvent::BlastHit),
        15..30 => Call::Step(TankEvent::BlastEnded),
        30 => Call::Tick(Duration::from_millis(dice.below(3_000).into())),
        _ => Call::Tick(Duration::from_micros(14_000 + u64::from(dice.below(5_000)))),
    }
}
