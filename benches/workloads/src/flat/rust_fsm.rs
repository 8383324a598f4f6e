//! With rust-fsm, whose rules name an output for the caller to act on.

use super::action::*;
use super::{Event, Flat};
use crate::workload::{Contender, Log};

::rust_fsm::state_machine! {
    #[state_machine(input(crate::flat::Event))]
    pub player(Empty)

    Empty(OpenClose) => Open [OpenDrawer],
    Empty(Detect) => Stopped [ReadDisc],
    Open(OpenClose) => Empty [CloseDrawer],
    Stopped(OpenClose) => Open [OpenDrawer],
    Stopped(Play) => Playing [Play],
    Stopped(Stop) => Stopped [Rewind],
    Playing(OpenClose) => Open [StopAndOpen],
    Playing(Pause) => Paused [Pause],
    Playing(Stop) => Stopped [Stop],
    Paused(OpenClose) => Open [StopAndOpen],
    Paused(EndPause) => Playing [Resume],
    Paused(Stop) => Stopped [Stop],
}

pub type Machine = player::StateMachine;

impl Contender<Flat> for Machine {
    fn begin(_: &mut Log) -> Self {
        Self::new()
    }

    #[inline(always)]
    fn feed(&mut self, event: Event, log: &mut Log) {
        use player::Output;
        let Ok(Some(output)) = self.consume(&event) else { return };
        match output {
            Output::OpenDrawer => log.act(OPEN_DRAWER),
            Output::ReadDisc => log.act(READ_DISC),
            Output::CloseDrawer => log.act(CLOSE_DRAWER),
            Output::Play => log.act(PLAY),
            Output::Rewind => log.act(REWIND),
            Output::StopAndOpen => log.act(STOP_AND_OPEN),
            Output::Pause => log.act(PAUSE),
            Output::Stop => log.act(STOP),
            Output::Resume => log.act(RESUME),
        }
    }
}
