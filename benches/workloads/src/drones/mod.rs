//! The drone example's chart, 100,000 times over. Each has a ledge and a player of its own.

#[path = "../../../../examples/drone/machine.rs"]
mod chart;
pub mod fsm;
pub mod hand;
#[cfg(feature = "peers")]
pub mod rust_fsm;
#[cfg(feature = "peers")]
pub mod sml;
#[cfg(feature = "peers")]
pub mod smlang;
#[cfg(feature = "peers")]
pub mod statig;
#[cfg(feature = "peers")]
mod timed;

use core::time::Duration;

use crate::workload::{Dice, Log, Workload};

#[derive(Default)]
pub struct Robot {
    bounds: (f32, f32),
    x: f32,
    speed: f32,
    faces_right: bool,
    player_x: f32,
    player_distance: f32,
    player_height: f32,
    log: Log,
}

impl chart::Body for Robot {
    fn x(&self) -> f32 {
        self.x
    }

    fn faces_right(&self) -> bool {
        self.faces_right
    }

    fn player_x(&self) -> f32 {
        self.player_x
    }

    fn player_distance(&self) -> f32 {
        self.player_distance
    }

    fn set_speed(&mut self, speed: f32) {
        self.speed = speed;
        self.log.act(3);
    }

    fn turn_round(&mut self) {
        self.faces_right = !self.faces_right;
        self.log.act(5);
    }

    fn light_fuse(&mut self) {
        self.log.act(7);
    }

    fn hurt_player(&mut self, damage: u8) {
        self.log.act(damage.into());
    }

    fn kill_player(&mut self) {
        self.log.act(11);
    }

    fn spawn_blast(&mut self) {
        self.log.act(13);
    }

    fn play_explosion(&mut self, volume: f32) {
        self.log.0 ^= volume.to_bits();
    }

    fn remove(&mut self) {
        self.log.act(17);
    }
}

pub struct Drones;

impl Workload for Drones {
    type World = Robot;
    type Input = Duration;

    const MACHINES: usize = 100_000;
    const INPUTS: usize = 20;

    fn world(dice: &mut Dice) -> Robot {
        Robot {
            bounds: (dice.between(0.0, 2.0), dice.between(12.0, 14.0)),
            x: dice.between(0.0, 14.0),
            faces_right: dice.one_in(2),
            player_x: dice.between(-30.0, 40.0),
            player_height: dice.pick(&[0.0, 0.0, 1.0, 4.0]),
            ..Robot::default()
        }
    }

    /// Two long frames let the turns and the fuses end.
    fn inputs(mut dice: Dice) -> impl Iterator<Item = Duration> {
        (1..).map(move |frame| {
            let micros = if frame % 7 == 0 { 2_400_000 } else { 14_000 };
            Duration::from_micros(micros + u64::from(dice.below(5_000)))
        })
    }

    fn prepare(robot: &mut Robot, dt: &Duration) {
        let velocity = if robot.faces_right { robot.speed } else { -robot.speed };
        robot.x += velocity * dt.as_secs_f32();
        robot.player_distance = (robot.player_x - robot.x).abs() + robot.player_height;
        robot.log.act(1);
    }

    fn checksum(robot: &Robot) -> u32 {
        robot.log.0 ^ robot.x.to_bits()
    }
}
