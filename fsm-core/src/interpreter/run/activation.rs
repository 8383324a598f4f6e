//! What one call keeps while it runs: its queue, its count of steps, its errors, and the machine's time.

use std::collections::VecDeque;

use super::clock::Clock;
use super::time::Timed;
use super::{Handle, Notice, Outcome, Overrun, Part, Run, SubMachines, UserCode, View};
use crate::chart::{Chart, RuleId, StateId, SubMachineId};
use crate::interpreter::{Configuration, Effects, Failed};
use crate::plan::TransitionId;
use crate::program::{CodeId, Program, Request};

pub enum Queued<E> {
    Event(E),
    Done(StateId),
}

/// How near a call is to an overrun. A machine shares it with its sub-machines.
#[derive(Clone, Copy, Default)]
pub struct Progress {
    pub steps: usize,
    /// The highest limit of the machines that have had a part in the call.
    step_limit: Option<u16>,
    /// Whether a machine has found its queue overflowed.
    has_overflowed: bool,
}

pub struct Activation<'a, 'c, U: UserCode> {
    pub parts: &'a [Part<'a>],
    pub part: usize,
    pub chart: &'a Chart,
    pub program: &'a Program,
    pub user: &'c mut U,
    pub clock: Clock,
    pub sub_machines: SubMachines<'a, U::Event>,
    /// They wait for the next commit.
    pub made_sub_machines: Vec<(SubMachineId, Run<'a, U::Event>)>,
    /// The caller's event, until it is offered.
    pub event: Option<U::Event>,
    /// The event of the step in progress.
    pub forwarded: Option<U::Event>,
    /// What is left of a tick's time.
    pub span: u64,
    pub queue: VecDeque<Queued<U::Event>>,
    has_overflowed: bool,
    pub outcome: Outcome,
    pub progress: Progress,
    /// The error that has stopped the step in progress.
    pub error: Option<U::Error>,
    /// The first error that has ended only a block of a catch's own step, or of a stop.
    kept_error: Option<U::Error>,
}

impl<'a, 'c, U: UserCode> Activation<'a, 'c, U> {
    pub fn new(parts: &'a [Part<'a>], part: usize, user: &'c mut U, progress: Progress) -> Self {
        let step_limit = progress.step_limit.max(parts[part].program.step_limit);
        Self {
            parts,
            part,
            chart: parts[part].chart,
            program: parts[part].program,
            user,
            clock: Clock::default(),
            sub_machines: SubMachines::new(),
            made_sub_machines: Vec::new(),
            event: None,
            forwarded: None,
            span: 0,
            queue: VecDeque::new(),
            has_overflowed: false,
            outcome: Outcome::Ignored,
            progress: Progress { step_limit, ..progress },
            error: None,
            kept_error: None,
        }
    }

    pub fn timed(&self) -> Timed<'_, 'a, U::Event> {
        (&self.clock, &self.sub_machines)
    }

    pub fn overrun(&mut self) -> Option<Overrun> {
        self.progress.has_overflowed |= self.has_overflowed;
        if self.progress.has_overflowed {
            return Some(Overrun::QueueFull);
        }
        let limit = self.progress.step_limit;
        let is_past = limit.is_some_and(|limit| self.progress.steps >= limit.into());
        is_past.then_some(Overrun::TooManySteps)
    }

    /// After an error that the outermost call survives.
    pub fn begin_again(&mut self) {
        self.progress = Progress { step_limit: self.program.step_limit, ..Progress::default() };
    }

    pub fn note(&mut self, outcome: Outcome) {
        self.outcome = self.outcome.max(outcome);
    }

    /// Forgets what a step that has failed had prepared.
    pub fn cancel(&mut self) {
        self.clock.cancel();
        self.made_sub_machines.clear();
    }

    pub fn drop_queue(&mut self) {
        self.queue.clear();
        self.has_overflowed = false;
    }

    /// Takes the error that nothing has caught, and forgets what was queued and prepared.
    pub fn give_up(&mut self) -> Option<U::Error> {
        self.drop_queue();
        self.cancel();
        self.error.take().or(self.kept_error.take())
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
        let chart = self.chart;
        if let CodeId::Ask(id, request) = code {
            let event = self.forwarded.clone().filter(|_| request == Request::Offer);
            return self.request(id, request, event, configuration).map(drop);
        }
        let mut outcome = None;
        while let Some(event) = self.run_up_to_send(code, block, outcome, configuration)? {
            let host = match code {
                CodeId::Action(rule) => chart[rule].source,
                CodeId::Tick(state) => state,
                _ => unreachable!("no other code can send"),
            };
            let id = chart[host].sub_machine.expect("only a host can send");
            outcome = Some(self.request(id, Request::Offer, Some(event), configuration)?);
        }
        if let CodeId::Let(field) = code
            && chart.sub_machine_in(field).is_some()
            && let Some(id) = chart[chart[field].state].sub_machine
        {
            self.make_sub_machine(id)?;
        }
        Ok(())
    }

    /// Returns the event of the `send!` that the block has got to. `outcome` is that of the last one.
    fn run_up_to_send(
        &mut self,
        code: CodeId,
        block: usize,
        outcome: Option<Outcome>,
        configuration: &mut Configuration,
    ) -> Result<Option<U::Event>, U::Error> {
        let mut handle = Handle {
            chart: self.chart,
            configuration,
            clock: &mut self.clock,
            // A history's default may be taken while its parent stays active.
            hides_elapsed: matches!(code, CodeId::DefaultArgument(..)),
            raised: Vec::new(),
            sent: None,
        };
        let result = match outcome {
            None => self.user.run(code, block, &mut handle),
            Some(outcome) => self.user.resume(code, block, outcome, &mut handle),
        };
        for event in handle.raised {
            let waiting = self.queue.iter().filter(|it| matches!(it, Queued::Event(_))).count();
            if waiting < self.program.queue.events {
                self.queue.push_back(Queued::Event(event));
            } else {
                self.has_overflowed = true;
            }
        }
        result.map(|()| handle.sent)
    }
}

impl<U: UserCode> Effects for Activation<'_, '_, U> {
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
        self.sub_machines.extend(self.made_sub_machines.drain(..));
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
