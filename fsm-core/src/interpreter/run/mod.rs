//! A concrete run of a program, which tells what the compiled machine would do, in order.

mod activation;
mod clock;
mod steps;
mod user_code;

use self::activation::{Activation, Queued};
use self::clock::Clock;
pub use self::user_code::{Handle, Notice, Outcome, Overrun, UserCode, View};
use super::{Configuration, Failed, Interpreter, Next, Position, branch_among};
use crate::Machine;
use crate::chart::{self, Chart, RuleId, StateId};
use crate::logic::Logic;
use crate::program::{self, Call, Node, Program, Source, Task, Trigger};

impl Machine {
    /// Another program as lowered, to change and then run beside the first.
    pub fn lower(&self) -> Program {
        program::lower(&self.chart, &self.plan)
    }
}

/// One machine, from its start.
pub struct Run<'a, E> {
    chart: &'a Chart,
    program: &'a Program,
    interpreter: Interpreter<'a>,
    configuration: Configuration,
    clock: Clock,
    /// The deferred events, oldest first.
    stored: Vec<E>,
    logic: Logic,
}

impl<'a, E> Run<'a, E> {
    /// The machine is returned as it stands after an overrun, and not at all after an error.
    pub fn start<U: UserCode<Event = E>>(
        chart: &'a Chart,
        program: &'a Program,
        user: &mut U,
    ) -> Result<Self, U::Error> {
        let mut run = Self {
            chart,
            program,
            interpreter: Interpreter::new(chart, program),
            configuration: Configuration::default(),
            clock: Clock::default(),
            stored: Vec::new(),
            logic: Logic::new(),
        };
        run.call(Call::Start, None, 0, user)?;
        Ok(run)
    }

    pub fn step<U: UserCode<Event = E>>(
        &mut self,
        event: E,
        user: &mut U,
    ) -> Result<Outcome, U::Error> {
        self.call(Call::Step, Some(event), 0, user)
    }

    pub fn tick<U: UserCode<Event = E>>(
        &mut self,
        dt: u64,
        user: &mut U,
    ) -> Result<Outcome, U::Error> {
        self.call(Call::Tick, None, dt, user)
    }

    /// In written order, without the machine itself.
    pub fn active(&self) -> &[StateId] {
        &self.configuration.active[1..]
    }

    pub fn is_done(&self) -> bool {
        self.configuration.is_done(self.chart)
    }

    pub fn deferred(&self) -> &[E] {
        &self.stored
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

    fn call<U: UserCode<Event = E>>(
        &mut self,
        call: Call,
        event: Option<E>,
        span: u64,
        user: &mut U,
    ) -> Result<Outcome, U::Error> {
        let program = self.program;
        let clock = std::mem::take(&mut self.clock);
        let mut activation = Activation::new(self.chart, program, user, clock);
        activation.event = event;
        activation.span = span;
        let mut first_error = None;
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
                Err(Failed) => {
                    first_error = first_error.or(activation.give_up());
                    self.configuration.clear_marks();
                    let Some(resumed) = position.after_error(program) else { break };
                    position = resumed;
                }
            }
        }
        self.configuration.clear_marks();
        if !self.configuration.active.is_empty() && self.is_done() {
            self.stored.clear();
        }
        self.clock = activation.clock;
        first_error.map_or(Ok(activation.outcome), Err)
    }

    /// Says whether anything happened.
    fn perform<U: UserCode<Event = E>>(
        &mut self,
        next: &Next,
        call: &mut Activation<U>,
    ) -> Result<bool, Failed> {
        match *next {
            Next::Return => Ok(false),
            Next::Settle(Source::SubMachines)
            | Next::Task(Task::SubMachineConditions | Task::Enter | Task::Stop | Task::DueTimer) => {
                Ok(false)
            }
            Next::Settle(Source::Always) => self.take_step(Trigger::Always, call),
            Next::Settle(Source::Queue | Source::Deferred) if self.is_done() => Ok(false),
            Next::Settle(Source::Queue) => match call.queue.pop_front() {
                Some(Queued::Event(event)) => self.offer(event, call).map(|_| true),
                Some(Queued::Done(state)) => {
                    self.take_step(Trigger::Done(state), call).map(|_| true)
                }
                None => Ok(false),
            },
            Next::Settle(Source::Deferred) => self.release(call),
            Next::Task(Task::Begin) => Ok(true),
            Next::Task(Task::Start) => self.enter(call).map(|()| true),
            Next::Task(Task::Event) => {
                call.event.take().map_or(Ok(false), |it| self.offer(it, call))
            }
            Next::Task(Task::Conditions) => self.take_step(Trigger::When, call),
            Next::Task(Task::Work) => self.work(call),
            Next::Task(&Task::Timers { settles_after_waiting }) => {
                let due = self.next_due(&call.clock).filter(|&(left, _)| left <= call.span);
                let wait = due.map_or(call.span, |(left, _)| left);
                call.wait(wait);
                if settles_after_waiting && wait > 0 {
                    return Ok(true);
                }
                let Some((_, timer)) = due else { return Ok(false) };
                // A due timer counts as a step even if its guard is false.
                call.steps += usize::from(!self.take_step(Trigger::Timer(timer), call)?);
                Ok(true)
            }
            Next::Task(Task::SkipIfIdle { rules, .. }) => {
                let is_idle =
                    self.is_done() || (self.stored.is_empty() && self.is_idle(rules, call));
                if is_idle {
                    call.wait(call.span);
                }
                Ok(is_idle)
            }
        }
    }

    /// Whether none of these rules is due within the tick's time, or enabled and not holding.
    fn is_idle<U: UserCode<Event = E>>(&self, tree: &[Node], call: &mut Activation<U>) -> bool {
        let active = &self.configuration.active;
        tree.iter().all(|node| match node {
            Node::IfActive(branches) => self.is_idle(branch_among(branches, active), call),
            Node::Regions(regions) => regions.iter().all(|it| self.is_idle(&it.body, call)),
            Node::Rules(rules) => {
                let view = View::new(self.chart, &self.configuration, &call.clock);
                let is_due = |rule: &RuleId| {
                    self.configuration.timers.contains(rule) && call.clock.left[rule] <= call.span
                };
                let mut would_fire = |is_kind: fn(&chart::Trigger) -> bool| {
                    let mut rules = rules.iter().filter(|&&it| is_kind(&self.chart[it].trigger));
                    rules.find(|&&rule| call.user.is_enabled(rule, None, &view)).is_some_and(|it| {
                        let holds_in = self.program.holds_in(*it);
                        holds_in.is_none_or(|targets| !targets.iter().all(|&it| view.is_active(it)))
                    })
                };
                !(rules.iter().any(is_due)
                    || would_fire(|it| matches!(it, chart::Trigger::Always))
                    || would_fire(|it| matches!(it, chart::Trigger::When)))
            }
            Node::IfEvent(_) | Node::IfFailedIn(_) | Node::Gather(_) => false,
        })
    }
}
