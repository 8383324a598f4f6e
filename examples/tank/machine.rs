//! An enemy tank. Distances are in metres, and angles in degrees.

use core::time::Duration;

use fsm_runtime::fsm;

use crate::geometry::Vec2;

/// How fast the turret turns, in degrees a second.
pub const TURRET_TURN: f32 = 90.0;
/// How fast the hull turns, in degrees a second.
pub const HULL_TURN: f32 = 45.0;
/// Its speed on patrol and in reverse, in m/s.
pub const SLOW: f32 = 4.0;
/// Its speed when it advances, in m/s.
pub const FAST: f32 = 7.0;

/// What stands on the straight line from the tank to the player.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cover {
    /// Nothing.
    None,
    /// Only things that a shell destroys.
    Destructible,
    /// Something that no shell destroys.
    Indestructible,
}

/// What the tank can sense and do. None of these methods decides anything.
pub trait Vehicle {
    /// Its own health, in percent.
    fn health(&self) -> u8;
    /// The player's health, in percent.
    fn player_health(&self) -> u8;
    /// Where the player is.
    fn player(&self) -> Vec2;
    /// What the player is behind.
    fn cover(&self) -> Cover;
    /// The first thing on the line to the player: an obstacle, or else the player.
    fn target(&self) -> Vec2;
    /// A point straight ahead of the hull.
    fn ahead(&self) -> Vec2;
    /// The middle of its patrol zone.
    fn zone_centre(&self) -> Vec2;
    /// A random point well inside its patrol zone.
    fn random_waypoint(&mut self) -> Vec2;
    /// The distance to `point`.
    fn distance_to(&self, point: Vec2) -> f32;
    /// The angle between the turret and the direction of `point`, from 0 to 180.
    fn turret_angle_to(&self, point: Vec2) -> f32;

    /// Turns the turret toward `point`, at `rate` for `dt`.
    fn turn_turret(&mut self, point: Vec2, rate: f32, dt: Duration);
    /// Turns the hull toward `point`, at `rate` for `dt`.
    fn turn_hull(&mut self, point: Vec2, rate: f32, dt: Duration);
    /// Drives at `speed` for `dt`, in reverse if it is negative.
    fn drive(&mut self, speed: f32, dt: Duration);
    /// Fires one shell along the turret.
    fn fire_main_gun(&mut self);
    /// Fires one bullet along the turret.
    fn fire_machine_gun(&mut self);
    /// Starts a plume of smoke.
    fn start_smoking(&mut self);
    /// Replaces the tank with a fireball.
    fn explode(&mut self);
}

fsm! {
    /// Patrols its zone, and fights the player with a main gun, a machine gun and its tracks.
    ///
    /// Whatever must stop a gun is an `always` rule, since those are asked before any timer fires.
    #[derive(Debug, Clone)]
    pub machine Tank {
        context tank: impl Vehicle;
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        events {
            /// The level has started.
            LevelStart,
            /// The player has fired a weapon.
            PlayerFired,
            /// An RPG or a grenade has hit the tank, and the explosion's animation has begun.
            BlastHit,
            /// The animation of one such explosion has ended.
            BlastEnded,
        }

        /// Its own health has reached zero.
        guard wrecked = tank.health() == 0;
        /// Its own health is below 25%.
        guard badly_damaged = tank.health() < 25;
        /// The player's health has reached zero.
        guard player_dead = tank.player_health() == 0;
        /// Nothing stands between the tank and the player.
        guard player_exposed = tank.cover() == Cover::None;
        /// The player is behind something destructible.
        guard player_sheltered = tank.cover() == Cover::Destructible;
        /// The player is behind something indestructible.
        guard player_hidden = tank.cover() == Cover::Indestructible;
        /// The player is exposed, within 100 m, and within 30° of where the turret points.
        guard player_in_view = player_exposed
            && tank.distance_to(tank.player()) < 100.0
            && tank.turret_angle_to(tank.player()) < 30.0;
        /// The player is nearer than 10 m, and not hidden.
        guard can_crush = tank.distance_to(tank.player()) < 10.0 && !player_hidden;
        /// The player is more than 10 m away, or hidden.
        guard player_escaped = tank.distance_to(tank.player()) > 10.0 || player_hidden;
        /// The target, player or obstacle, is nearer than 50 m.
        guard target_near = tank.distance_to(tank.target()) < 50.0;
        /// The target is more than 70 m away.
        guard target_far = tank.distance_to(tank.target()) > 70.0;
        /// The target is 55 to 65 m away, with room to move before the tank must follow.
        guard well_placed = tank.distance_to(tank.target()) > 55.0
            && tank.distance_to(tank.target()) < 65.0;
        /// The tank is well inside its patrol zone.
        guard back_in_zone = tank.distance_to(tank.zone_centre()) < 15.0;
        /// One of the guns is firing.
        guard firing = active!(MainGun) || active!(MachineGun);
        /// The tank is driving at the player.
        guard crushing = active!(Crushing);
        /// An explosion is playing on the tank.
        guard stunned = active!(Stunned);
        /// The main gun is dead.
        guard smoking = active!(Smoking);

        /// No gun fires while it is crushing.
        assert never firing && crushing;
        /// No gun fires while it is stunned.
        assert never firing && stunned;
        /// The main gun never fires while it smokes.
        assert never active!(MainGun) && smoking;
        /// The machine gun still works while it smokes.
        assert reachable active!(MachineGun) && smoking;

        /// Its duty, its crew and its armour each have a state of their own.
        parallel state Alive {
            /// What the machine gun has fired in this burst.
            var rounds: u8 = 0;

            /// In any state. If both die at once, the tank explodes and does not drive home.
            always if wrecked => Destroyed;

            /// What it is doing.
            state Duty {
                /// Neither moves nor fires, whatever the player does.
                state Dormant {
                    on LevelStart => Patrol;
                }

                /// Drives about, the turret pointing the way it drives.
                state Watch {
                    tick(dt) {
                        tank.drive(SLOW, dt);
                        tank.turn_turret(tank.ahead(), TURRET_TURN, dt);
                    }
                    when player_in_view && !player_dead => Combat(tank.player());
                    /// A hit while patrolling stuns it, and also gives the player away.
                    on PlayerFired | BlastHit if !player_dead => Combat(tank.player());

                    /// Wanders in its zone, from one random waypoint to the next.
                    state Patrol {
                        let waypoint: Vec2 = tank.random_waypoint();
                        /// The waypoint is nearer than the tank can turn.
                        guard at_waypoint = tank.distance_to(*waypoint) < 6.0;

                        tick(dt) { tank.turn_hull(*waypoint, HULL_TURN, dt) }
                        when at_waypoint => reenter Patrol;
                    }
                    /// Drives back to its zone.
                    state Returning {
                        tick(dt) { tank.turn_hull(tank.zone_centre(), HULL_TURN, dt) }
                        when back_in_zone => Patrol;
                    }
                }

                /// Aims, drives and shoots at once.
                parallel state Combat(last_seen: Vec2) {
                    always if player_dead => Returning;

                    /// What the turret tracks. The hull turns the same way, more slowly.
                    state Aim {
                        always if player_exposed => AtPlayer;
                        always if player_sheltered => AtObstacle;
                        always if player_hidden => AtLastSeen;

                        /// Tracks the player.
                        state AtPlayer {
                            tick(dt) {
                                *last_seen = tank.player();
                                tank.turn_turret(*last_seen, TURRET_TURN, dt);
                                tank.turn_hull(*last_seen, HULL_TURN, dt);
                            }
                        }
                        /// Tracks the destructible thing that the player is behind.
                        state AtObstacle {
                            tick(dt) {
                                tank.turn_turret(tank.target(), TURRET_TURN, dt);
                                tank.turn_hull(tank.target(), HULL_TURN, dt);
                            }
                        }
                        /// Tracks the place where it last saw the player, or first heard them.
                        state AtLastSeen {
                            tick(dt) {
                                tank.turn_turret(*last_seen, TURRET_TURN, dt);
                                tank.turn_hull(*last_seen, HULL_TURN, dt);
                            }
                            /// It gives up on a player who stays hidden for long.
                            after 10s => Returning;
                        }
                    }

                    /// Where it drives.
                    state Tracks {
                        /// Keeps the distance that the main gun needs. The first true rule decides.
                        state Ranging {
                            always if can_crush => Crushing;

                            when player_hidden => Standing;
                            /// A smoking tank has no use for distance: it charges, beyond 50 m too.
                            when smoking => Advancing;
                            when target_near => BackingOff;
                            when target_far => Advancing;
                            when well_placed => Standing;

                            /// Stays where it is.
                            state Standing;
                            /// Reverses away from the target.
                            state BackingOff {
                                tick(dt) { tank.drive(-SLOW, dt) }
                            }
                            /// Drives toward the target.
                            state Advancing {
                                tick(dt) { tank.drive(FAST, dt) }
                            }
                        }
                        /// Drives at the player. One who is hidden is safe, however near.
                        state Crushing {
                            tick(dt) { tank.drive(FAST, dt) }
                            always if player_escaped => Ranging;
                        }
                    }

                    /// What it fires. The first true rule decides.
                    state Guns {
                        always if crushing || stunned || player_hidden => HoldingFire;
                        always if !target_near && !smoking => MainGun;
                        always if target_near && player_exposed => MachineGun;
                        always => HoldingFire;

                        /// Fires nothing.
                        state HoldingFire;
                        /// Shells the target, player or obstacle, at a fixed rate.
                        state MainGun {
                            every 2s do tank.fire_main_gun();
                        }
                        /// Fires at the player in bursts, and never at obstacles.
                        state MachineGun {
                            /// A player who stays in the open gets a second to run, and no more.
                            assert active!(Pause) for at most 1s;

                            /// Five rounds.
                            state Burst {
                                /// The two timers allow no sixth round.
                                assert never *rounds > 5;
                                /// The fifth is due as the burst ends, and comes first.
                                assert reachable *rounds == 5;

                                every 100ms do {
                                    set!(rounds, *rounds + 1);
                                    tank.fire_machine_gun()
                                }
                                after 500ms => Pause;
                                exit { set!(rounds, 0) }
                            }
                            /// Lets the barrel cool.
                            state Pause {
                                after 1s => Burst;
                            }
                        }
                    }
                }
            }

            /// Whether the crew can work the guns.
            state Crew {
                /// Able to fire.
                state Ready {
                    on BlastHit => Stunned;
                }
                /// Unable to fire. After a second hit, it waits for both explosions to end.
                state Stunned {
                    let blasts: u8 = 1;
                    on BlastHit do *blasts = blasts.saturating_add(1);
                    on BlastEnded if *blasts > 1 do *blasts -= 1;
                    on BlastEnded => Ready;
                }
            }

            /// How much damage it has taken.
            state Armour {
                /// Both guns work.
                state Sound {
                    always if badly_damaged => Smoking;
                }
                /// The main gun is dead for good: no repair leads out of here.
                state Smoking {
                    entry { tank.start_smoking() }
                }
            }
        }

        /// Explodes in a fireball.
        final state Destroyed {
            entry { tank.explode() }
        }
    }
}
