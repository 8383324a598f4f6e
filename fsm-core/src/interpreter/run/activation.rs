//! What one call keeps while it runs: its queue, its count of steps, its errors, and the machine's time.

use std::collections::VecDeque;

use super::clock::Clock;
use super::{Handle, Notice, Outcome, Overrun, UserCode, View};
use crate::chart::{Chart, RuleId, StateId, TimeKind};
use crate::interpreter::{Configuration, Effects, Failed};
use crate::plan::TransitionId;
use crate::program::{CodeId, Program};

pub enum Queued<E> {
    Event(E),
    Done(StateId),
}

pub struct Activation<'c, U: UserCode> {
    chart: &'c Chart,
    program: &'c Program,
    pub user: &'c mut U,
    pub clock: Clock,
    pub event: Option<U::Event>,
    /// What is left of a tick's time.
    pub span: u64,
    pub queue: VecDeque<Queued<U::Event>>,
    has_overflowed: bool,
    pub outcome: Outcome,
    pub steps: usize,
    /// The error that has stopped the step in progress.
    pub error: Option<U::Error>,
    /// The first error that has ended only a block of a catch's own step.
    kept_error: Option<U::Error>,
}

impl<'c, U: UserCode> Activation<'c, U> {
    pub fn new(chart: &'c Chart, program: &'c Program, user: &'c mut U, clock: Clock) -> Self {
        Self {
            chart,
            program,
            user,
            clock,
            event: None,
            span: 0,
            queue: VecDeque::new(),
            has_overflowed: false,
            outcome: Outcome::Ignored,
            steps: 0,
            error: None,
            kept_error: None,
        }
    }

    pub fn overrun(&self) -> Option<Overrun> {
        if self.has_overflowed {
            return Some(Overrun::QueueFull);
        }
        let is_past = self.program.step_limit.is_some_and(|limit| self.steps >= limit.into());
        is_past.then_some(Overrun::TooManySteps)
    }

    pub fn note(&mut self, outcome: Outcome) {
        self.outcome = self.outcome.max(outcome);
    }

    /// Takes the error that nothing has caught, and forgets what was queued and prepared.
    pub fn give_up(&mut self) -> Option<U::Error> {
        self.queue.clear();
        self.has_overflowed = false;
        self.steps = 0;
        self.clock.cancel();
        self.error.take().or(self.kept_error.take())
    }

    pub fn wait(&mut self, time: u64) {
        if time == 0 {
            return;
        }
        let is_wide = self.chart.signature.time == TimeKind::Duration;
        let most = if is_wide { u64::MAX } else { u32::MAX.into() };
        self.span -= time;
        self.steps = 0;
        self.clock.advance(time, most);
        self.user.notice(Notice::Waited(time));
    }

    fn count_blocks(&self, code: CodeId) -> usize {
        match code {
            CodeId::Entry(state) => self.chart[state].entry.len(),
            CodeId::Exit(state) => self.chart[state].exit.len(),
            CodeId::Tick(state) => self.chart[state].tick.len(),
            _ => 1,
        }
    }

    fn run_block(
        &mut self,
        code: CodeId,
        block: usize,
        configuration: &mut Configuration,
    ) -> Result<(), U::Error> {
        let mut handle = Handle {
            chart: self.chart,
            configuration,
            clock: &mut self.clock,
            // A history's default may be taken while its parent stays active.
            hides_elapsed: matches!(code, CodeId::DefaultArgument(..)),
            raised: Vec::new(),
        };
        let result = self.user.run(code, block, &mut handle);
        for event in handle.raised {
            let waiting = self.queue.iter().filter(|it| matches!(it, Queued::Event(_))).count();
            if waiting < self.program.queue.events {
                self.queue.push_back(Queued::Event(event));
            } else {
                self.has_overflowed = true;
            }
        }
        result
    }
}

impl<U: UserCode> Effects for Activation<'_, U> {
    fn run(&mut self, code: CodeId, machine: &mut Configuration) -> Result<(), Failed> {
        let mut blocks = 0..self.count_blocks(code);
        blocks.try_for_each(|block| self.run_block(code, block, machine)).map_err(|error| {
            self.error = Some(error);
            Failed
        })
    }

    fn attempt(&mut self, code: CodeId, machine: &mut Configuration) -> Result<(), Failed> {
        let mut result = Ok(());
        for block in 0..self.count_blocks(code) {
            if let Err(error) = self.run_block(code, block, machine) {
                self.kept_error.get_or_insert(error);
                result = Err(Failed);
            }
        }
        result
    }

    fn queue_done(&mut self, state: StateId) {
        if !self.queue.iter().any(|it| matches!(*it, Queued::Done(other) if other == state)) {
            self.queue.push_back(Queued::Done(state));
        }
    }

    fn start_timer(&mut self, timer: RuleId, configuration: &Configuration) -> bool {
        let view = View::new(self.chart, configuration, &self.clock);
        let literal = self.chart[timer].timer().and_then(|timer| timer.delay.literal());
        let time = literal.or_else(|| self.user.delay(timer, &view));
        self.clock.prepared.timers.extend(time.map(|time| (timer, time)));
        time.is_some()
    }

    fn making(&mut self, state: StateId) {
        self.clock.prepared.states.push(state);
    }

    fn reset_elapsed(&mut self, state: StateId) {
        self.clock.prepared.resets.push(state);
    }

    fn commit(&mut self) {
        self.clock.commit();
    }

    fn written(&mut self, left: &[StateId], fired: &[TransitionId], entered: &[StateId]) {
        let exits = left.iter().rev().copied().map(Notice::Exited);
        let rules = fired.iter().copied().map(Notice::Fired);
        let entries =
            entered.iter().copied().filter(|&it| it != StateId::ROOT).map(Notice::Entered);
        let notices = exits.chain(rules).chain(entries).chain([Notice::Stepped]);
        notices.for_each(|notice| self.user.notice(notice));
    }
}
