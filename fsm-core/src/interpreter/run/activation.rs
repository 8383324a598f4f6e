//! What one call keeps while it runs: its queue, its count of steps, and the machine's time.

use std::collections::{BTreeMap, VecDeque};

use super::{Notice, Outcome, Overrun, UserCode, View};
use crate::chart::{Chart, Delay, RuleId, StateId, TimeKind};
use crate::interpreter::{Configuration, Effects, Failed};
use crate::plan::TransitionId;
use crate::program::{CodeId, Program};

#[derive(Default)]
pub struct Clock {
    /// The time left on each timer. Only those in the configuration are running.
    pub left: BTreeMap<RuleId, u64>,
    pub elapsed: BTreeMap<StateId, u64>,
    /// What waits for the next commit.
    starting: Vec<(RuleId, u64)>,
    pub entering: Vec<StateId>,
}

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
        }
    }

    pub fn overrun(&self) -> Option<Overrun> {
        if self.has_overflowed {
            return Some(Overrun::QueueFull);
        }
        let is_past = self.program.step_limit.is_some_and(|limit| self.steps >= limit.into());
        is_past.then_some(Overrun::TooManySteps)
    }

    /// Forgets what the failed step had queued and prepared.
    pub fn recover(&mut self) {
        self.queue.clear();
        self.has_overflowed = false;
        self.steps = 0;
        self.clock.starting.clear();
        self.clock.entering.clear();
    }

    pub fn wait(&mut self, time: u64) {
        if time == 0 {
            return;
        }
        let is_wide = self.chart.signature.time == TimeKind::Duration;
        let most = if is_wide { u64::MAX } else { u32::MAX.into() };
        self.span -= time;
        self.steps = 0;
        self.clock.left.values_mut().for_each(|left| *left = left.saturating_sub(time));
        self.clock.elapsed.values_mut().for_each(|it| *it = it.saturating_add(time).min(most));
        self.user.notice(Notice::Waited(time));
    }
}

impl<U: UserCode> Effects for Activation<'_, U> {
    fn run(&mut self, code: CodeId, configuration: &Configuration) -> Result<(), Failed> {
        let mut raised = Vec::new();
        // A history's default may be taken while its parent stays active.
        let at_zero = Clock::default();
        let clock =
            if matches!(code, CodeId::DefaultArgument(..)) { &at_zero } else { &self.clock };
        let view = View { active: &configuration.active, clock };
        let result = self.user.run(code, &view, &mut raised);
        for event in raised {
            let waiting = self.queue.iter().filter(|it| matches!(it, Queued::Event(_))).count();
            if waiting < self.program.queue.events {
                self.queue.push_back(Queued::Event(event));
            } else {
                self.has_overflowed = true;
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
        let time = match self.chart[timer].timer().map(|timer| &timer.delay) {
            Some(&Delay::Literal { count, .. }) => count,
            _ => {
                self.user.delay(timer, &View { active: &configuration.active, clock: &self.clock })
            }
        };
        self.clock.starting.push((timer, time));
        true
    }

    fn reset_elapsed(&mut self, state: StateId) {
        self.clock.entering.push(state);
    }

    fn commit(&mut self) {
        let Clock { left, elapsed, starting, entering } = &mut self.clock;
        left.extend(starting.drain(..));
        elapsed.extend(entering.drain(..).map(|state| (state, 0)));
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
