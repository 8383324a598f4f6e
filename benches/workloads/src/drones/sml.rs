//! With stateforward-sml.

use super::Robot;
use super::chart::{BLAST_DAMAGE, BLAST_RADIUS, Body, CHASE_SPEED, WALK_SPEED};
use super::hand::explode;
use super::timed::{Signal, Timed, Untimed};

::sml::sml! {
    Drone[temporary_context: &mut Robot] {
        *Walk + "bound"_e / stop = Turn,
        Walk + "near"_e / stop_and_chase = Chase,
        Turn + "timeout"_e / walk_back = Walk,
        Turn + "near"_e / give_chase = Chase,
        Chase + "touch"_e / kill = Exploded,
        Chase + "timeout"_e / blow_up = Exploded,
    }
}

pub type Machine = Timed<DroneStateMachine<Actions>>;

pub struct Actions;

impl DroneStateMachineContext for Actions {
    fn stop(&mut self, body: &mut Robot) -> Result<(), ()> {
        body.set_speed(0.0);
        Ok(())
    }

    fn stop_and_chase(&mut self, body: &mut Robot) -> Result<(), ()> {
        body.set_speed(0.0);
        body.light_fuse();
        body.set_speed(CHASE_SPEED);
        Ok(())
    }

    fn walk_back(&mut self, body: &mut Robot) -> Result<(), ()> {
        body.turn_round();
        body.set_speed(WALK_SPEED);
        Ok(())
    }

    fn give_chase(&mut self, body: &mut Robot) -> Result<(), ()> {
        body.light_fuse();
        body.set_speed(CHASE_SPEED);
        Ok(())
    }

    fn kill(&mut self, body: &mut Robot) -> Result<(), ()> {
        body.kill_player();
        explode(body);
        Ok(())
    }

    fn blow_up(&mut self, body: &mut Robot) -> Result<(), ()> {
        if body.player_distance() < BLAST_RADIUS {
            body.hurt_player(BLAST_DAMAGE);
        }
        explode(body);
        Ok(())
    }
}

impl Untimed for DroneStateMachine<Actions> {
    fn walking() -> Self {
        Self::new(Actions)
    }

    #[inline(always)]
    fn is_walking(&self) -> bool {
        self.is(&DroneStates::Walk)
    }

    #[inline(always)]
    fn is_turning(&self) -> bool {
        self.is(&DroneStates::Turn)
    }

    #[inline(always)]
    fn is_chasing(&self) -> bool {
        self.is(&DroneStates::Chase)
    }

    #[inline(always)]
    fn send(&mut self, signal: Signal, body: &mut Robot) {
        let event = match signal {
            Signal::Bound => DroneEvents::Bound,
            Signal::Near => DroneEvents::Near,
            Signal::Timeout => DroneEvents::Timeout,
            Signal::Touch => DroneEvents::Touch,
        };
        let _ = self.process_event(body, event);
    }
}
