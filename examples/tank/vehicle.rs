//! The tank's senses and motors: how the field answers the machine.

use std::time::Duration;

use super::machine::{Cover, Vehicle};
use super::world::{Field, Weapon, ZONE};
use crate::shared::geometry::Vec2;
use crate::shared::physics::{Disc, first_on_line, slide, turn_between};

impl Vehicle for Field {
    fn health(&self) -> u8 {
        self.tank.health
    }

    fn player_health(&self) -> u8 {
        self.player.health
    }

    fn player(&self) -> Vec2 {
        self.player.disc.centre
    }

    fn cover(&self) -> Cover {
        let in_the_way = || self.obstacles.iter().filter(|it| it.blocks(self.at(), self.player()));
        if in_the_way().any(|obstacle| !obstacle.destructible) {
            Cover::Indestructible
        } else if in_the_way().next().is_some() {
            Cover::Destructible
        } else {
            Cover::None
        }
    }

    fn target(&self) -> Vec2 {
        let obstacles = self.obstacles.iter().map(|obstacle| ((), obstacle.disc));
        first_on_line(self.at(), self.player(), obstacles).map_or(self.player(), |((), at)| at)
    }

    fn ahead(&self) -> Vec2 {
        self.at() + Vec2::from_degrees(self.tank.heading) * 100.0
    }

    fn zone_centre(&self) -> Vec2 {
        ZONE.centre
    }

    fn random_waypoint(&mut self) -> Vec2 {
        ZONE.centre + self.dice.direction() * (ZONE.radius / 2.0)
    }

    fn distance_to(&self, point: Vec2) -> f32 {
        self.at().distance_to(point)
    }

    fn turret_angle_to(&self, point: Vec2) -> f32 {
        self.turn_to(self.tank.turret, point).abs()
    }

    fn turn_turret(&mut self, point: Vec2, rate: f32, dt: Duration) {
        self.tank.turret = self.turned(self.tank.turret, point, rate * dt.as_secs_f32());
    }

    fn turn_hull(&mut self, point: Vec2, rate: f32, dt: Duration) {
        self.tank.heading = self.turned(self.tank.heading, point, rate * dt.as_secs_f32());
    }

    fn drive(&mut self, speed: f32, dt: Duration) {
        let step = Vec2::from_degrees(self.tank.heading) * speed * dt.as_secs_f32();
        // Whatever is soft goes under the tracks.
        let reached = Disc { centre: self.at() + step, ..self.tank.disc };
        for _ in self.obstacles.extract_if(.., |it| it.destructible && it.disc.overlaps(reached)) {
            self.timeline.note("shed", "is flattened");
        }
        slide(&mut self.tank.disc, step, &self.obstacles);
        if self.tank.disc.overlaps(self.player.disc) {
            self.hurt_player(100, "crushed");
        }
    }

    fn fire_main_gun(&mut self) {
        let range = self.distance_to(self.target());
        self.timeline.note("tank", format_args!("fires a shell, at {range:.0} m"));
        self.launch(Weapon::MainGun, self.at(), Vec2::from_degrees(self.tank.turret));
    }

    fn fire_machine_gun(&mut self) {
        self.launch(Weapon::MachineGun, self.at(), Vec2::from_degrees(self.tank.turret));
    }

    fn start_smoking(&mut self) {
        self.tank.smoking = true;
    }

    fn explode(&mut self) {
        self.tank.exploded = true;
        self.timeline.note("tank", "explodes in a fireball");
    }
}

impl Field {
    fn at(&self) -> Vec2 {
        self.tank.disc.centre
    }

    fn turn_to(&self, heading: f32, point: Vec2) -> f32 {
        turn_between(heading, (point - self.at()).degrees())
    }

    fn turned(&self, heading: f32, point: Vec2, most: f32) -> f32 {
        (heading + self.turn_to(heading, point).clamp(-most, most)).rem_euclid(360.0)
    }
}
