//! A context that the optimiser knows nothing about, so every guard can go either way.

use core::hint::black_box;
use core::time::Duration;

use fsm_proofs::pump::{Board, BusError};
use fsm_runtime::Millis;

use crate::fight::Zone;
use crate::fight::minions::Kind;
use crate::geometry::Vec2;
use crate::mqtt::{Fault, Link, Packet};
use crate::tank::Cover;

pub struct Opaque;

macro_rules! senses {
    ($($name:ident($($argument:ty),*) -> $result:ty;)*) => {$(
        fn $name(&self, $(_: $argument),*) -> $result {
            black_box(Default::default())
        }
    )*};
}

macro_rules! actions {
    ($($name:ident($($argument:ident: $kind:ty),*) $(-> $result:ty)?;)*) => {$(
        fn $name(&mut self, $($argument: $kind),*) $(-> $result)? {
            black_box(($($argument,)*));
            black_box(Default::default())
        }
    )*};
}

/// Actions that may give any error, or none.
macro_rules! fallible {
    ($($name:ident($($argument:ident: $kind:ty),*) -> $result:ty;)*) => {$(
        fn $name(&mut self, $($argument: $kind),*) -> $result {
            black_box(($($argument,)*));
            black_box(Ok(Default::default()))
        }
    )*};
}

impl fsm_runtime::Random for Opaque {
    actions! {
        below(bound: u32) -> u32;
    }
}

impl crate::flashlight::Led for Opaque {
    actions! {
        set_lit(lit: bool);
    }
}

impl crate::drone::Body for Opaque {
    senses! {
        x() -> f32;
        faces_right() -> bool;
        player_x() -> f32;
        player_distance() -> f32;
    }
    actions! {
        set_speed(speed: f32);
        turn_round();
        light_fuse();
        hurt_player(damage: u8);
        kill_player();
        spawn_blast();
        play_explosion(volume: f32);
        remove();
    }
}

impl crate::enemies::Enemy for Opaque {
    senses! {
        player_distance() -> f32;
        player_direction() -> Vec2;
        has_line_of_sight() -> bool;
        touches_player() -> bool;
    }
    actions! {
        random_direction() -> Vec2;
        go(direction: Vec2, speed: f32);
        stop();
        shoot(direction: Vec2);
        deflect_bullet();
        punch();
        hurt_player(damage: u8);
        explode(radius: f32);
        remove();
    }
}

impl crate::enemies::player::Avatar for Opaque {
    senses! {
        stick() -> Vec2;
        aim() -> Vec2;
        is_armed() -> bool;
    }
    actions! {
        set_velocity(velocity: Vec2);
        shoot(direction: Vec2);
        cast_lightning(direction: Vec2);
        drop_weapons();
    }
}

impl crate::tank::Vehicle for Opaque {
    fn cover(&self) -> Cover {
        black_box(Cover::None)
    }

    senses! {
        health() -> u8;
        player_health() -> u8;
        player() -> Vec2;
        target() -> Vec2;
        ahead() -> Vec2;
        zone_centre() -> Vec2;
        distance_to(Vec2) -> f32;
        turret_angle_to(Vec2) -> f32;
    }
    actions! {
        random_waypoint() -> Vec2;
        turn_turret(point: Vec2, rate: f32, dt: Duration);
        turn_hull(point: Vec2, rate: f32, dt: Duration);
        drive(speed: f32, dt: Duration);
        fire_main_gun();
        fire_machine_gun();
        start_smoking();
        explode();
    }
}

impl crate::fight::Fighter for Opaque {
    senses! {
        position() -> Vec2;
        radius() -> f32;
        hero_distance() -> f32;
        hero_direction() -> Vec2;
        touches_hero() -> bool;
        faces_wall(Vec2) -> bool;
    }
    actions! {
        walk(velocity: Vec2, dt: Duration);
        warn(zone: Option<Zone>);
        strike(zone: Zone, damage: u32);
        ram(damage: u32);
        shoot(degrees: f32);
    }
}

impl crate::fight::boss::Master for Opaque {
    senses! {
        minions() -> u8;
    }
    actions! {
        summon(kinds: &[Kind]);
    }
}

impl Link<u32> for Opaque {
    fallible! {
        open() -> Result<(), Fault>;
        send(packet: Packet<&u32>) -> Result<(), Fault>;
    }
    actions! {
        close();
        acknowledged(message: &u32);
    }
}

impl Board for Opaque {
    senses! {
        limit() -> Option<Millis>;
        is_dry() -> bool;
    }
    fallible! {
        set_valve(is_open: bool) -> Result<(), BusError>;
        pressure() -> Result<u32, BusError>;
        show(time: Option<Millis>) -> Result<(), BusError>;
    }
}
