//! Makes, enters and stops a machine as a whole, as its host does, or `start_in` and `shut_down`.

use super::{Configuration, Effects, Failed, Interpreter};
use crate::chart::{Chart, StateId};
use crate::program::{Op, Phase, Program};

impl Interpreter<'_> {
    /// Makes a machine in which no state is open: its first states, or those that `start_in` leads to.
    /// From now on it keeps all the marks that it has.
    pub fn make(
        &mut self,
        start_in: Option<StateId>,
        machine: &mut Configuration,
        effects: &mut dyn Effects,
    ) -> Result<(), Failed> {
        let program = self.program;
        self.keeps_marks = program.marks.is_some();
        self.starting_in = start_in;
        machine.memory = vec![0; self.chart.histories.len()];
        self.begin_step(machine);
        let making = start_in.map_or(&program.initial[Phase::Prepare], |_| &program.start_in);
        self.execute(making, machine, effects)?;
        self.execute(&[Op::WriteMachine, Op::Renew(StateId::ROOT)], machine, effects)?;
        if program.marks.as_ref().is_some_and(|marks| marks.states.contains(&StateId::ROOT)) {
            self.execute(&[Op::Close(StateId::ROOT)], machine, effects)?;
        }
        effects.commit();
        Ok(())
    }

    /// For a machine that runs on its own after `start_in`.
    pub fn keep_only_own_marks(&mut self) {
        self.keeps_marks = self.program.own_marks().is_some();
    }

    /// Runs `Hosted::enter` or `Hosted::stop`.
    pub fn run_whole(
        &mut self,
        ops: &[Op],
        machine: &mut Configuration,
        effects: &mut dyn Effects,
    ) -> Result<(), Failed> {
        self.begin_step(machine);
        let result = self.execute(ops, machine, effects);
        self.note_result(result, machine)
    }
}

impl Configuration {
    /// After an error that a machine around this one may yet catch.
    pub fn hand_error_on(&mut self, chart: &Chart, program: &Program) {
        if self.has_marks() {
            self.mark(chart, program, &Op::SpendCancelled);
            self.marks().failed = None;
            self.marks().worked_up_to = None;
            self.tidy_marks();
        }
    }

    /// Whether every marked state is open, and every sub-machine.
    #[cfg(feature = "inspect")]
    pub(super) fn is_all_open(&self) -> bool {
        let marks = self.marks.as_ref();
        marks.is_none_or(|it| it.closed.is_empty() && it.closed_sub_machines.is_empty())
    }
}
