//! With statig.

use ::statig::blocking::InitializedStateMachine;
use ::statig::prelude::*;

use super::Robot;
use super::chart::{BLAST_DAMAGE, BLAST_RADIUS, Body, CHASE_SPEED, WALK_SPEED};
use super::hand::explode;
use super::timed::{Signal, Timed, Untimed};

pub type Machine = Timed<InitializedStateMachine<Drone>>;

pub struct Drone;

#[state_machine(initial = "State::walk()", context_identifier = "body")]
impl Drone {
    #[state]
    fn walk(body: &mut Robot, event: &Signal) -> Outcome<State> {
        match event {
            Signal::Bound => {
                body.set_speed(0.0);
                Transition(State::turn())
            }
            Signal::Near => {
                body.set_speed(0.0);
                body.light_fuse();
                body.set_speed(CHASE_SPEED);
                Transition(State::chase())
            }
            _ => Handled,
        }
    }

    #[state]
    fn turn(body: &mut Robot, event: &Signal) -> Outcome<State> {
        match event {
            Signal::Timeout => {
                body.turn_round();
                body.set_speed(WALK_SPEED);
                Transition(State::walk())
            }
            Signal::Near => {
                body.light_fuse();
                body.set_speed(CHASE_SPEED);
                Transition(State::chase())
            }
            _ => Handled,
        }
    }

    #[state]
    fn chase(body: &mut Robot, event: &Signal) -> Outcome<State> {
        match event {
            Signal::Touch => {
                body.kill_player();
                explode(body);
                Transition(State::exploded())
            }
            Signal::Timeout => {
                if body.player_distance() < BLAST_RADIUS {
                    body.hurt_player(BLAST_DAMAGE);
                }
                explode(body);
                Transition(State::exploded())
            }
            _ => Handled,
        }
    }

    #[state]
    fn exploded() -> Outcome<State> {
        Handled
    }
}

impl Untimed for InitializedStateMachine<Drone> {
    fn walking() -> Self {
        // It has no entry actions, so nothing is done to this context.
        Drone.uninitialized_state_machine().init_with_context(&mut Robot::default())
    }

    #[inline(always)]
    fn is_walking(&self) -> bool {
        matches!(self.state(), State::Walk {})
    }

    #[inline(always)]
    fn is_turning(&self) -> bool {
        matches!(self.state(), State::Turn {})
    }

    #[inline(always)]
    fn is_chasing(&self) -> bool {
        matches!(self.state(), State::Chase {})
    }

    #[inline(always)]
    fn send(&mut self, signal: Signal, body: &mut Robot) {
        self.handle_with_context(&signal, body);
    }
}
