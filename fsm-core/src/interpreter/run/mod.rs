//! A concrete run of a program, which tells what the compiled machine would do, in order.

mod activation;
mod user_code;

use std::ops::Range;

use self::activation::{Activation, Clock, Queued};
pub use self::user_code::{Notice, Outcome, Overrun, UserCode, View};
use super::{
    Budget, Configuration, Exhausted, Failed, Guards, Interpreter, Next, Picker, Position,
    branch_among,
};
use crate::Machine;
use crate::chart::{self, Chart, RuleId, StateId};
use crate::logic::{Formula, Logic};
use crate::program::{self, Call, Node, Program, Source, Task, Trigger};

impl Machine {
    /// Another program as lowered, to change and then run beside the first.
    pub fn lower(&self) -> Program {
        program::lower(&self.chart, &self.plan)
    }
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
        let program = self.program;
        let clock = std::mem::take(&mut self.clock);
        let mut activation = Activation::new(self.chart, program, user, clock);
        activation.event = event;
        activation.span = span;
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
