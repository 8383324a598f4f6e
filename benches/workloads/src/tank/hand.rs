//! By hand. Where the chart settles one rule at a time, this computes the end result at once.

use core::time::Duration;

use super::chart::{Cover, FAST, HULL_TURN, SLOW, TURRET_TURN, TankEvent, Vehicle};
use super::{Call, Input, Tank, World};
use crate::geometry::Vec2;
use crate::workload::{Contender, nanoseconds};

const MILLISECOND: u64 = 1_000_000;
const GIVE_UP: u64 = 10_000 * MILLISECOND;
const RELOAD: u64 = 2_000 * MILLISECOND;
const ROUND: u64 = 100 * MILLISECOND;
const BURST: u64 = 500 * MILLISECOND;
const PAUSE: u64 = 1_000 * MILLISECOND;

pub struct Machine {
    duty: Duty,
    smoking: bool,
    /// The explosions that stun the crew.
    blasts: u8,
    /// The waypoint on patrol, and where it last saw the player in combat.
    point: Vec2,
    // The rest has a meaning only in combat.
    aim: Aim,
    tracks: Tracks,
    guns: Guns,
    give_up_in: u64,
    shot_in: u64,
    switch_in: u64,
}

#[derive(Clone, Copy)]
enum Duty {
    Dormant,
    Patrol,
    Returning,
    Combat,
    Destroyed,
}

#[derive(Clone, Copy)]
enum Aim {
    Player,
    Obstacle,
    LastSeen,
}

#[derive(Clone, Copy)]
enum Tracks {
    Standing,
    BackingOff,
    Advancing,
    Crushing,
}

#[derive(Clone, Copy)]
enum Guns {
    Holding,
    Main,
    Burst,
    Pause,
}

impl Machine {
    fn start(tank: &mut impl Vehicle) -> Self {
        let mut machine = Self {
            duty: Duty::Dormant,
            smoking: false,
            blasts: 0,
            point: Vec2::default(),
            aim: Aim::Player,
            tracks: Tracks::Standing,
            guns: Guns::Holding,
            give_up_in: 0,
            shot_in: 0,
            switch_in: 0,
        };
        machine.settle(tank);
        machine
    }

    #[inline(never)]
    fn step(&mut self, event: TankEvent, tank: &mut impl Vehicle) {
        self.settle(tank);
        match event {
            TankEvent::LevelStart => {
                if let Duty::Dormant = self.duty {
                    self.patrol(tank);
                }
            }
            TankEvent::PlayerFired | TankEvent::BlastHit => {
                if let TankEvent::BlastHit = event {
                    self.blasts = self.blasts.saturating_add(1);
                }
                if matches!(self.duty, Duty::Patrol | Duty::Returning) && tank.player_health() != 0
                {
                    self.engage(tank);
                }
            }
            TankEvent::BlastEnded if self.blasts == 0 => return,
            TankEvent::BlastEnded => self.blasts -= 1,
        }
        self.settle(tank);
    }

    #[inline]
    fn tick(&mut self, dt: Duration, tank: &mut impl Vehicle) {
        self.settle(tank);
        if let Duty::Combat = self.duty {
            self.run_timers(nanoseconds(dt), tank);
        }
        match self.duty {
            Duty::Dormant | Duty::Destroyed => return,
            Duty::Combat => {
                self.keep_range(tank);
                self.fight(dt, tank);
            }
            Duty::Patrol | Duty::Returning => self.watch(dt, tank),
        }
        self.settle(tank);
    }

    // Inlined where speed is measured, and shared where size is.
    #[cfg_attr(not(feature = "firmware"), inline(always))]
    fn settle(&mut self, tank: &mut impl Vehicle) {
        if tank.health() < 25 {
            if !self.smoking {
                self.smoking = true;
                tank.start_smoking();
            }
            if tank.health() == 0 && !matches!(self.duty, Duty::Destroyed) {
                self.duty = Duty::Destroyed;
                tank.explode();
            }
        }
        let Duty::Combat = self.duty else { return };
        if tank.player_health() == 0 {
            self.duty = Duty::Returning;
            return;
        }
        self.aim = match tank.cover() {
            Cover::None => Aim::Player,
            Cover::Destructible => Aim::Obstacle,
            Cover::Indestructible => {
                if !matches!(self.aim, Aim::LastSeen) {
                    (self.aim, self.give_up_in) = (Aim::LastSeen, GIVE_UP);
                    self.guns = Guns::Holding;
                    if let Tracks::Crushing = self.tracks {
                        self.tracks = Tracks::Standing;
                    }
                }
                return;
            }
        };
        let distance = tank.distance_to(tank.player());
        if let Tracks::Crushing = self.tracks {
            if distance > 10.0 {
                self.tracks = Tracks::Standing;
            } else {
                return;
            }
        } else if distance < 10.0 {
            (self.tracks, self.guns) = (Tracks::Crushing, Guns::Holding);
            return;
        }
        if self.blasts > 0 {
            self.guns = Guns::Holding;
        } else if tank.distance_to(tank.target()) < 50.0 {
            match (self.aim, self.guns) {
                (Aim::Player, Guns::Burst | Guns::Pause) => {}
                (Aim::Player, _) => self.start_burst(),
                _ => self.guns = Guns::Holding,
            }
        } else if self.smoking {
            self.guns = Guns::Holding;
        } else if !matches!(self.guns, Guns::Main) {
            (self.guns, self.shot_in) = (Guns::Main, RELOAD);
        }
    }

    fn run_timers(&mut self, mut dt: u64, tank: &mut impl Vehicle) {
        loop {
            match self.guns {
                // It aims at where it last saw the player only while it holds its fire.
                Guns::Holding => {
                    if let Aim::LastSeen = self.aim {
                        if dt < self.give_up_in {
                            self.give_up_in -= dt;
                        } else {
                            self.duty = Duty::Returning;
                        }
                    }
                    return;
                }
                Guns::Main if dt < self.shot_in => return self.shot_in -= dt,
                Guns::Main => {
                    dt -= self.shot_in;
                    self.shot_in = RELOAD;
                    tank.fire_main_gun();
                }
                Guns::Burst if dt >= self.shot_in && self.shot_in <= self.switch_in => {
                    dt -= self.shot_in;
                    self.switch_in -= self.shot_in;
                    self.shot_in = ROUND;
                    tank.fire_machine_gun();
                }
                Guns::Burst if dt < self.switch_in => {
                    self.shot_in -= dt;
                    return self.switch_in -= dt;
                }
                Guns::Burst => {
                    dt -= self.switch_in;
                    (self.guns, self.switch_in) = (Guns::Pause, PAUSE);
                    continue;
                }
                Guns::Pause if dt < self.switch_in => return self.switch_in -= dt,
                Guns::Pause => {
                    dt -= self.switch_in;
                    self.start_burst();
                    continue;
                }
            }
            // The shot may have changed things.
            self.settle(tank);
            let Duty::Combat = self.duty else { return };
        }
    }

    fn watch(&mut self, dt: Duration, tank: &mut impl Vehicle) {
        if matches!(tank.cover(), Cover::None)
            && tank.distance_to(tank.player()) < 100.0
            && tank.turret_angle_to(tank.player()) < 30.0
            && tank.player_health() != 0
        {
            self.engage(tank);
            self.settle(tank);
            return self.fight(dt, tank);
        }
        let goal = if let Duty::Patrol = self.duty {
            if tank.distance_to(self.point) < 6.0 {
                self.patrol(tank);
            }
            self.point
        } else if tank.distance_to(tank.zone_centre()) < 15.0 {
            self.patrol(tank);
            self.point
        } else {
            tank.zone_centre()
        };
        tank.drive(SLOW, dt);
        tank.turn_turret(tank.ahead(), TURRET_TURN, dt);
        tank.turn_hull(goal, HULL_TURN, dt);
    }

    fn keep_range(&mut self, tank: &impl Vehicle) {
        self.tracks = match (self.tracks, self.aim) {
            (Tracks::Crushing, _) => return,
            (_, Aim::LastSeen) => Tracks::Standing,
            _ if self.smoking => Tracks::Advancing,
            _ => match tank.distance_to(tank.target()) {
                ..50.0 => Tracks::BackingOff,
                distance if distance > 70.0 => Tracks::Advancing,
                distance if distance > 55.0 && distance < 65.0 => Tracks::Standing,
                _ => return,
            },
        };
    }

    fn fight(&mut self, dt: Duration, tank: &mut impl Vehicle) {
        let point = match self.aim {
            Aim::Player => {
                self.point = tank.player();
                self.point
            }
            Aim::Obstacle => tank.target(),
            Aim::LastSeen => self.point,
        };
        tank.turn_turret(point, TURRET_TURN, dt);
        tank.turn_hull(point, HULL_TURN, dt);
        match self.tracks {
            Tracks::Standing => {}
            Tracks::BackingOff => tank.drive(-SLOW, dt),
            Tracks::Advancing | Tracks::Crushing => tank.drive(FAST, dt),
        }
    }

    fn patrol(&mut self, tank: &mut impl Vehicle) {
        (self.duty, self.point) = (Duty::Patrol, tank.random_waypoint());
    }

    fn engage(&mut self, tank: &impl Vehicle) {
        (self.duty, self.point) = (Duty::Combat, tank.player());
        (self.aim, self.tracks, self.guns) = (Aim::Player, Tracks::Standing, Guns::Holding);
    }

    fn start_burst(&mut self) {
        (self.guns, self.shot_in, self.switch_in) = (Guns::Burst, ROUND, BURST);
    }
}

impl Contender<Tank> for Machine {
    fn begin(world: &mut World) -> Self {
        Self::start(world)
    }

    #[inline(always)]
    fn feed(&mut self, input: Input, world: &mut World) {
        match input.call {
            Call::Tick(dt) => self.tick(dt, world),
            Call::Step(event) => self.step(event, world),
            Call::Respawn => *self = Self::start(world),
        }
    }
}
