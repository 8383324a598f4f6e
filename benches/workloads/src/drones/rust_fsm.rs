//! With rust-fsm.

use super::Robot;
use super::chart::{BLAST_DAMAGE, BLAST_RADIUS, Body, CHASE_SPEED, WALK_SPEED};
use super::hand::explode;
use super::timed::{Signal, Timed, Untimed};

::rust_fsm::state_machine! {
    #[state_machine(input(crate::drones::timed::Signal))]
    pub table(Walk)

    Walk(Bound) => Turn [Stop],
    Walk(Near) => Chase [StopAndChase],
    Turn(Timeout) => Walk [WalkBack],
    Turn(Near) => Chase [GiveChase],
    Chase(Touch) => Exploded [Kill],
    Chase(Timeout) => Exploded [BlowUp],
}

pub type Machine = Timed<table::StateMachine>;

impl Untimed for table::StateMachine {
    fn walking() -> Self {
        Self::new()
    }

    #[inline(always)]
    fn is_walking(&self) -> bool {
        matches!(self.state(), table::State::Walk)
    }

    #[inline(always)]
    fn is_turning(&self) -> bool {
        matches!(self.state(), table::State::Turn)
    }

    #[inline(always)]
    fn is_chasing(&self) -> bool {
        matches!(self.state(), table::State::Chase)
    }

    #[inline(always)]
    fn send(&mut self, signal: Signal, body: &mut Robot) {
        let Ok(Some(output)) = self.consume(&signal) else { return };
        match output {
            table::Output::Stop => {
                body.set_speed(0.0);
            }
            table::Output::StopAndChase => {
                body.set_speed(0.0);
                body.light_fuse();
                body.set_speed(CHASE_SPEED);
            }
            table::Output::WalkBack => {
                body.turn_round();
                body.set_speed(WALK_SPEED);
            }
            table::Output::GiveChase => {
                body.light_fuse();
                body.set_speed(CHASE_SPEED);
            }
            table::Output::Kill => {
                body.kill_player();
                explode(body);
            }
            table::Output::BlowUp => {
                if body.player_distance() < BLAST_RADIUS {
                    body.hurt_player(BLAST_DAMAGE);
                }
                explode(body);
            }
        }
    }
}
