//! A concrete run of a program, which tells what the compiled machine would do, in order.

use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;

use super::{
    Budget, Configuration, Effects, Exhausted, Failed, Guards, Interpreter, Next, Picker, Position,
    branch_among, is_among,
};
use crate::chart::{self, Chart, Delay, RuleId, StateId, TimeKind};
use crate::logic::{Formula, Logic};
use crate::plan::TransitionId;
use crate::program::{Call, CodeId, Node, Program, Source, Task, Trigger};

/// Answers for the user's code, and hears the trace. Times are in the machine's own unit.
pub trait UserCode {
    type Event;

    /// Whether the rule's pattern, if it has one, matches `event`, and its guard is true. If the
    /// rule then fires, it does so with the bindings of the last call that said yes.
    fn is_enabled(&mut self, rule: RuleId, event: Option<&Self::Event>, view: &View) -> bool;

    /// The arm that a `random` takes.
    fn draw(&mut self, rule: RuleId, view: &View) -> usize;

    /// The time of a timer that is not a literal.
    fn delay(&mut self, rule: RuleId, view: &View) -> u64;

    /// Runs a piece of code, which adds what it raises to `raised`.
    fn run(
        &mut self,
        code: CodeId,
        view: &View,
        raised: &mut Vec<Self::Event>,
    ) -> Result<(), Failed>;

    fn notice(&mut self, notice: Notice<Self::Event>);
}

/// What an observer would hear, at the moment that it would.
#[derive(Debug)]
pub enum Notice<'e, E> {
    Exited(StateId),
    Fired(TransitionId),
    Entered(StateId),
    /// A step's exits, rules and entries have been told. Its data has been written.
    Stepped,
    Ignored(&'e E),
    Waited(u64),
    Overran(Overrun),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    Ignored,
    Handled,
    Transitioned,
    Overrun,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overrun {
    QueueFull,
    TooManySteps,
}

/// What the user's code can see of the machine.
pub struct View<'a> {
    active: &'a [StateId],
    clock: &'a Clock,
}

impl View<'_> {
    pub fn is_active(&self, state: StateId) -> bool {
        is_among(self.active, state)
    }

    /// `elapsed!()` in a state that uses it. It is zero in a state that is being made.
    pub fn elapsed(&self, state: StateId) -> u64 {
        let is_new = self.clock.entering.contains(&state);
        self.clock.elapsed.get(&state).filter(|_| !is_new).copied().unwrap_or(0)
    }
}

#[derive(Default)]
struct Clock {
    /// The time left on each timer. Only those in the configuration are running.
    left: BTreeMap<RuleId, u64>,
    elapsed: BTreeMap<StateId, u64>,
    /// What waits for the next commit.
    starting: Vec<(RuleId, u64)>,
    entering: Vec<StateId>,
}

enum Queued<E> {
    Event(E),
    Done(StateId),
}

/// One machine, from its start.
pub struct Run<'a> {
    chart: &'a Chart,
    program: &'a Program,
    interpreter: Interpreter<'a>,
    configuration: Configuration,
    clock: Clock,
    logic: Logic,
}

/// What lasts for one call.
struct Activation<'c, U: UserCode> {
    chart: &'c Chart,
    program: &'c Program,
    user: &'c mut U,
    clock: Clock,
    event: Option<U::Event>,
    /// What is left of a tick's time.
    span: u64,
    queue: VecDeque<Queued<U::Event>>,
    has_overflowed: bool,
    outcome: Outcome,
    steps: usize,
}

impl<'a> Run<'a> {
    /// The machine is returned as it stands after an overrun, and not at all after an error.
    pub fn start<U: UserCode>(
        chart: &'a Chart,
        program: &'a Program,
        user: &mut U,
    ) -> Result<Self, Failed> {
        let mut run = Self {
            chart,
            program,
            interpreter: Interpreter::new(chart, program),
            configuration: Configuration::default(),
            clock: Clock::default(),
            logic: Logic::new(),
        };
        run.call(Call::Start, None, 0, user)?;
        Ok(run)
    }

    pub fn step<U: UserCode>(&mut self, event: U::Event, user: &mut U) -> Result<Outcome, Failed> {
        self.call(Call::Step, Some(event), 0, user)
    }

    pub fn tick<U: UserCode>(&mut self, dt: u64, user: &mut U) -> Result<Outcome, Failed> {
        self.call(Call::Tick, None, dt, user)
    }

    /// In written order, without the machine itself.
    pub fn active(&self) -> &[StateId] {
        &self.configuration.active[1..]
    }

    pub fn is_done(&self) -> bool {
        self.configuration.is_done(self.chart)
    }

    pub fn next_timeout(&self) -> Option<u64> {
        self.next_due(&self.clock).map(|(left, _)| left)
    }

    pub fn is_polling(&self) -> bool {
        let polls = |&state: &StateId| {
            let mut rules = self.chart[state].rules.iter();
            !self.chart[state].tick.is_empty()
                || rules.any(|&rule| self.program.needs_polling(self.chart, rule))
        };
        !self.is_done() && self.configuration.active.iter().any(polls)
    }

    fn next_due(&self, clock: &Clock) -> Option<(u64, RuleId)> {
        let running = self.configuration.timers.iter().filter(|_| !self.is_done());
        running.map(|timer| (clock.left[timer], *timer)).min_by_key(|&(left, _)| left)
    }

    fn call<U: UserCode>(
        &mut self,
        call: Call,
        event: Option<U::Event>,
        span: u64,
        user: &mut U,
    ) -> Result<Outcome, Failed> {
        let (chart, program) = (self.chart, self.program);
        let mut activation = Activation {
            chart,
            program,
            user,
            clock: std::mem::take(&mut self.clock),
            event,
            span,
            queue: VecDeque::new(),
            has_overflowed: false,
            outcome: Outcome::Ignored,
            steps: 0,
        };
        let mut result = Ok(());
        let mut position = Position::first(program, call);
        loop {
            if let Some(cause) = activation.overrun() {
                activation.user.notice(Notice::Overran(cause));
                activation.outcome = Outcome::Overrun;
                break;
            }
            let next = position.next(program);
            if matches!(next, Next::Return) {
                break;
            }
            match self.perform(&next, &mut activation) {
                Ok(has_happened) => position = position.advance(program, has_happened),
                Err(failed) => {
                    result = Err(failed);
                    activation.recover();
                    let Some(resumed) = position.after_error(program) else { break };
                    position = resumed;
                }
            }
        }
        self.clock = activation.clock;
        result.map(|()| activation.outcome)
    }

    /// Says whether anything happened.
    fn perform<U: UserCode>(
        &mut self,
        next: &Next,
        call: &mut Activation<U>,
    ) -> Result<bool, Failed> {
        match *next {
            Next::Return => Ok(false),
            Next::Settle(Source::Always) => self.take_step(Trigger::Always, None, call),
            Next::Settle(Source::Queue) if self.is_done() => Ok(false),
            Next::Settle(Source::Queue) => match call.queue.pop_front() {
                Some(Queued::Event(event)) => self.offer(Some(event), call).map(|_| true),
                Some(Queued::Done(state)) => {
                    self.take_step(Trigger::Done(state), None, call).map(|_| true)
                }
                None => Ok(false),
            },
            Next::Task(Task::Begin) => Ok(true),
            Next::Task(Task::Start) => {
                self.interpreter.start(&mut self.configuration, call).map(|()| true)
            }
            Next::Task(Task::Event) => self.offer(call.event.take(), call),
            Next::Task(Task::Conditions) => self.take_step(Trigger::When, None, call),
            Next::Task(Task::Work) => {
                let has_worked = self.interpreter.work(&mut self.configuration, call)?;
                call.outcome =
                    call.outcome.max(if has_worked { Outcome::Handled } else { call.outcome });
                Ok(has_worked)
            }
            Next::Task(&Task::Timers { settles_after_waiting }) => {
                let due = self.next_due(&call.clock).filter(|&(left, _)| left <= call.span);
                let wait = due.map_or(call.span, |(left, _)| left);
                call.wait(wait);
                if settles_after_waiting && wait > 0 {
                    return Ok(true);
                }
                let Some((_, timer)) = due else { return Ok(false) };
                // A due timer counts as a step even if its guard is false.
                call.steps += usize::from(!self.take_step(Trigger::Timer(timer), None, call)?);
                Ok(true)
            }
            Next::Task(Task::SkipIfIdle { rules, .. }) => {
                let is_idle = self.is_done() || self.is_idle(rules, call);
                if is_idle {
                    call.wait(call.span);
                }
                Ok(is_idle)
            }
        }
    }

    fn offer<U: UserCode>(
        &mut self,
        event: Option<U::Event>,
        call: &mut Activation<U>,
    ) -> Result<bool, Failed> {
        let has_fired = self.take_step(Trigger::Event, event.as_ref(), call)?;
        if let (false, Some(event)) = (has_fired, &event) {
            call.user.notice(Notice::Ignored(event));
        }
        Ok(has_fired)
    }

    /// Says whether a rule fired.
    fn take_step<U: UserCode>(
        &mut self,
        trigger: Trigger,
        event: Option<&U::Event>,
        call: &mut Activation<U>,
    ) -> Result<bool, Failed> {
        self.interpreter.before_picking(trigger, &mut self.configuration, call)?;
        let view = View { active: &self.configuration.active, clock: &call.clock };
        let mut picker = Picker {
            chart: self.chart,
            program: self.program,
            configuration: &self.configuration,
            guards: &mut Answers { chart: self.chart, user: call.user, event, view },
            logic: &mut self.logic,
            budget: &mut Budget(usize::MAX),
            may_skip: false,
            has_skipped: &mut false,
        };
        let choice = picker.pick(trigger).ok().and_then(|mut picks| picks.choices.pop());
        let mut picked = choice.map(|choice| choice.picked).unwrap_or_default();
        self.interpreter.fire(trigger, &mut picked, &mut self.configuration, call)?;
        for &arm in &picked {
            let has_target = self.program[arm].domain.is_some();
            let outcome = if has_target { Outcome::Transitioned } else { Outcome::Handled };
            call.outcome = call.outcome.max(outcome);
        }
        call.steps += usize::from(!picked.is_empty());
        Ok(!picked.is_empty())
    }

    /// Whether none of these rules is due within the tick's time, or enabled and not holding.
    fn is_idle<U: UserCode>(&self, tree: &[Node], call: &mut Activation<U>) -> bool {
        let active = &self.configuration.active;
        tree.iter().all(|node| match node {
            Node::IfActive(branches) => self.is_idle(branch_among(branches, active), call),
            Node::Regions(regions) => regions.iter().all(|it| self.is_idle(&it.body, call)),
            Node::Rules(rules) => {
                let view = View { active, clock: &call.clock };
                let is_due = |rule: &RuleId| {
                    self.configuration.timers.contains(rule) && call.clock.left[rule] <= call.span
                };
                let mut would_fire = |is_kind: fn(&chart::Trigger) -> bool| {
                    let mut rules = rules.iter().filter(|&&it| is_kind(&self.chart[it].trigger));
                    rules.find(|&&rule| call.user.is_enabled(rule, None, &view)).is_some_and(|it| {
                        let holds_in = self.program.rules[it.0].holds_in.as_ref();
                        holds_in.is_none_or(|targets| !targets.iter().all(|&it| view.is_active(it)))
                    })
                };
                !(rules.iter().any(is_due)
                    || would_fire(|it| matches!(it, chart::Trigger::Always))
                    || would_fire(|it| matches!(it, chart::Trigger::When)))
            }
            Node::IfEvent(_) | Node::Gather(_) => false,
        })
    }
}

impl<U: UserCode> Activation<'_, U> {
    fn overrun(&self) -> Option<Overrun> {
        if self.has_overflowed {
            return Some(Overrun::QueueFull);
        }
        let is_past = self.program.step_limit.is_some_and(|limit| self.steps >= limit.into());
        is_past.then_some(Overrun::TooManySteps)
    }

    /// Forgets what the failed step had queued and prepared.
    fn recover(&mut self) {
        self.queue.clear();
        self.has_overflowed = false;
        self.steps = 0;
        self.clock.starting.clear();
        self.clock.entering.clear();
    }

    fn wait(&mut self, time: u64) {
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
        let view = View { active: &configuration.active, clock: &self.clock };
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

struct Answers<'a, U: UserCode> {
    chart: &'a Chart,
    user: &'a mut U,
    event: Option<&'a U::Event>,
    view: View<'a>,
}

impl<U: UserCode> Guards for Answers<'_, U> {
    fn enabled(&mut self, rule: RuleId, _: &mut Logic) -> Result<Formula, Exhausted> {
        let is_enabled = self.user.is_enabled(rule, self.event, &self.view);
        Ok(if is_enabled { Formula::TRUE } else { Formula::FALSE })
    }

    fn draw(&mut self, rule: RuleId, arms: Range<usize>) -> Range<usize> {
        if self.chart[rule].random.is_none() {
            return arms;
        }
        let arm = (arms.start + self.user.draw(rule, &self.view)).min(arms.end - 1);
        arm..arm + 1
    }
}
