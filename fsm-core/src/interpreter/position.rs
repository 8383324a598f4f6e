//! Where a call has got to.

use crate::program::{Call, Program, Settle, Source, Task};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Position {
    call: Call,
    stage: usize,
    /// While the machine settles before that stage, a position in `Program::settling`.
    source: usize,
}

/// What happens at a position.
pub enum Next<'p> {
    Settle(Source),
    Task(&'p Task),
    Return,
}

const SETTLED: usize = usize::MAX;

impl Position {
    /// The end of any call.
    pub const RETURN: Self = Self { call: Call::Start, stage: usize::MAX, source: SETTLED };

    pub fn first(program: &Program, call: Call) -> Self {
        Self::at(program, call, 0)
    }

    fn at(program: &Program, call: Call, stage: usize) -> Self {
        if stage < program.stages(call).len() {
            Self { call, stage, source: SETTLED }
        } else {
            Self::RETURN
        }
    }

    pub fn next(self, program: &Program) -> Next<'_> {
        if self.source < program.settling.len() {
            return Next::Settle(program.settling[self.source]);
        }
        program.stages(self.call).get(self.stage).map_or(Next::Return, |it| Next::Task(&it.task))
    }

    /// Where the call goes on, given whether anything happened here.
    pub fn advance(self, program: &Program, has_happened: bool) -> Self {
        if self.source < program.settling.len() {
            let source = if has_happened { 0 } else { self.source + 1 };
            return if source < program.settling.len() {
                Self { source, ..self }
            } else {
                self.settled()
            };
        }
        let Some(stage) = program.stages(self.call).get(self.stage) else { return self };
        let distance = match stage.task {
            Task::Timers { .. } if has_happened => 0,
            Task::SkipIfIdle { stages, .. } if has_happened => 1 + stages,
            _ => 1,
        };
        let next = Self::at(program, self.call, self.stage + distance);
        if has_happened && stage.settle != Settle::No { next.settling() } else { next }
    }

    /// The same stage, with the machine settling before it.
    pub fn settling(self) -> Self {
        Self { source: 0, ..self }
    }

    pub fn settled(self) -> Self {
        Self { source: SETTLED, ..self }
    }

    /// Where the call goes on after an error here, if it does.
    #[cfg(feature = "inspect")]
    pub fn after_error(self, program: &Program) -> Option<Self> {
        let before = program.stages(self.call).get(self.stage.checked_sub(1)?)?;
        (self.source != SETTLED && before.survives_error).then_some(self.settled())
    }
}
