//! With smlang.

use super::Robot;
use super::chart::{BLAST_DAMAGE, BLAST_RADIUS, Body, CHASE_SPEED, WALK_SPEED};
use super::hand::explode;
use super::timed::{Signal, Timed, Untimed};

::smlang::statemachine! {
    temporary_context: &mut Robot,
    transitions: {
        *Walk + Bound / stop = Turn,
        Walk + Near / stop_and_chase = Chase,
        Turn + Timeout / walk_back = Walk,
        Turn + Near / give_chase = Chase,
        Chase + Touch / kill = Exploded,
        Chase + Timeout / blow_up = Exploded,
    }
}

pub type Machine = Timed<StateMachine<Actions>>;

pub struct Actions;

impl StateMachineContext for Actions {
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

impl Untimed for StateMachine<Actions> {
    fn walking() -> Self {
        Self::new(Actions)
    }

    #[inline(always)]
    fn is_walking(&self) -> bool {
        matches!(self.state(), States::Walk)
    }

    #[inline(always)]
    fn is_turning(&self) -> bool {
        matches!(self.state(), States::Turn)
    }

    #[inline(always)]
    fn is_chasing(&self) -> bool {
        matches!(self.state(), States::Chase)
    }

    #[inline(always)]
    fn send(&mut self, signal: Signal, body: &mut Robot) {
        let event = match signal {
            Signal::Bound => Events::Bound,
            Signal::Near => Events::Near,
            Signal::Timeout => Events::Timeout,
            Signal::Touch => Events::Touch,
        };
        let _ = self.process_event(body, event);
    }
}
