//! Hand-written timers and polling around a library that has neither.

use core::time::Duration;

use super::chart::{Body, WALK_SPEED};
use super::hand::{FUSE, NEAR, TOUCHING, TURN, follow};
use super::{Drones, Robot};
use crate::workload::{Contender, nanoseconds};

#[derive(Clone, Copy)]
pub enum Signal {
    Bound,
    Near,
    Touch,
    Timeout,
}

pub trait Untimed {
    fn walking() -> Self;
    fn is_walking(&self) -> bool;
    fn is_turning(&self) -> bool;
    fn is_chasing(&self) -> bool;
    fn send(&mut self, signal: Signal, body: &mut Robot);
}

pub struct Timed<M> {
    machine: M,
    left: f32,
    right: f32,
    timer: u64,
}

impl<M: Untimed> Timed<M> {
    #[inline]
    fn tick(&mut self, dt: Duration, body: &mut Robot) {
        if !self.machine.is_walking() {
            let dt = nanoseconds(dt);
            if self.machine.is_chasing() {
                if body.player_distance() < TOUCHING {
                    self.machine.send(Signal::Touch, body);
                } else if dt < self.timer {
                    self.timer -= dt;
                    follow(body);
                } else {
                    self.machine.send(Signal::Timeout, body);
                }
                return;
            } else if !self.machine.is_turning() {
                return;
            } else if dt < self.timer {
                self.timer -= dt;
            } else {
                self.machine.send(Signal::Timeout, body);
            }
        }
        if body.player_distance() < NEAR {
            self.timer = FUSE;
            self.machine.send(Signal::Near, body);
            if body.player_distance() < TOUCHING {
                self.machine.send(Signal::Touch, body);
            } else {
                follow(body);
            }
        } else if self.machine.is_walking()
            && if body.faces_right() { body.x() > self.right } else { body.x() < self.left }
        {
            self.timer = TURN;
            self.machine.send(Signal::Bound, body);
        }
    }
}

impl<M: Untimed> Contender<Drones> for Timed<M> {
    fn begin(body: &mut Robot) -> Self {
        body.set_speed(WALK_SPEED);
        Self { machine: M::walking(), left: body.bounds.0, right: body.bounds.1, timer: 0 }
    }

    #[inline(always)]
    fn feed(&mut self, dt: Duration, body: &mut Robot) {
        self.tick(dt, body);
    }
}
