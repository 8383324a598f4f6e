//! By hand.

use core::time::Duration;

use super::chart::{BLAST_DAMAGE, BLAST_RADIUS, Body, CHASE_SPEED, EARSHOT, WALK_SPEED};
use super::{Drones, Robot};
use crate::workload::{Contender, nanoseconds};

pub const TURN: u64 = 400_000_000;
pub const FUSE: u64 = 5_000_000_000;
pub const NEAR: f32 = 6.0;
pub const TOUCHING: f32 = 0.5;

pub struct Machine {
    left: f32,
    right: f32,
    state: State,
    timer: u64,
}

enum State {
    Move,
    Turn,
    Chase,
    Exploded,
}

impl Machine {
    #[inline]
    fn tick(&mut self, dt: Duration, body: &mut impl Body) {
        match self.state {
            State::Move => {}
            State::Turn => {
                let dt = nanoseconds(dt);
                if dt < self.timer {
                    self.timer -= dt;
                    if body.player_distance() < NEAR {
                        self.start_chase(body);
                    }
                    return;
                }
                body.turn_round();
                self.state = State::Move;
                body.set_speed(WALK_SPEED);
            }
            State::Chase => {
                let dt = nanoseconds(dt);
                if body.player_distance() < TOUCHING {
                    body.kill_player();
                } else if dt < self.timer {
                    self.timer -= dt;
                    return follow(body);
                } else if body.player_distance() < BLAST_RADIUS {
                    body.hurt_player(BLAST_DAMAGE);
                }
                self.state = State::Exploded;
                return explode(body);
            }
            State::Exploded => return,
        }
        if body.player_distance() < NEAR {
            body.set_speed(0.0);
            self.start_chase(body);
        } else if if body.faces_right() { body.x() > self.right } else { body.x() < self.left } {
            body.set_speed(0.0);
            (self.state, self.timer) = (State::Turn, TURN);
        }
    }

    fn start_chase(&mut self, body: &mut impl Body) {
        (self.state, self.timer) = (State::Chase, FUSE);
        body.light_fuse();
        body.set_speed(CHASE_SPEED);
        if body.player_distance() < TOUCHING {
            body.kill_player();
            self.state = State::Exploded;
            explode(body);
        } else {
            follow(body);
        }
    }
}

pub fn follow(body: &mut impl Body) {
    if body.faces_right() != (body.player_x() > body.x()) {
        body.turn_round();
    }
}

pub fn explode(body: &mut impl Body) {
    body.spawn_blast();
    body.play_explosion((1.0 - body.player_distance() / EARSHOT).max(0.0));
    body.remove();
}

impl Contender<Drones> for Machine {
    fn begin(body: &mut Robot) -> Self {
        body.set_speed(WALK_SPEED);
        Self { left: body.bounds.0, right: body.bounds.1, state: State::Move, timer: 0 }
    }

    #[inline(always)]
    fn feed(&mut self, dt: Duration, body: &mut Robot) {
        self.tick(dt, body);
    }
}
