//! A concrete run of a program, which tells what the compiled machine would do, in order.

mod activation;
mod answers;
mod clock;
mod hosting;
mod steps;
mod time;
mod user_code;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use self::activation::{Activation, Progress, Queued};
use self::clock::Clock;
pub use self::user_code::{Handle, Notice, Outcome, Overrun, UserCode, View};
use super::{Configuration, Failed, Interpreter, Next, Position};
use crate::Machine;
use crate::chart::{self, Chart, RuleId, StateId, SubMachineId};
use crate::logic::Logic;
use crate::program::{self, Call, Program, Request, Source, Task, Trigger};

impl Machine {
    /// Another program as lowered, to change and then run beside the first.
    pub fn lower(&self) -> Program {
        program::lower(&self.chart, &self.plan)
    }
}

/// One of the machines in a run. The outermost comes first, and each `use` has a part of its own.
pub struct Part<'a> {
    pub chart: &'a Chart,
    pub program: &'a Program,
    /// By sub-machine, its position among the parts.
    pub sub_machines: &'a [usize],
}

/// That of a host which has been left stays here, until another is made.
type SubMachines<'a, E> = BTreeMap<SubMachineId, Run<'a, E>>;

/// One machine, from its start.
#[derive(Clone)]
pub struct Run<'a, E> {
    parts: &'a [Part<'a>],
    part: usize,
    chart: &'a Chart,
    program: &'a Program,
    interpreter: Interpreter<'a>,
    configuration: Configuration,
    clock: Clock,
    sub_machines: SubMachines<'a, E>,
    /// The deferred events, oldest first.
    stored: Vec<E>,
    is_open: bool,
    /// Only for the picker, which makes no formula of plain answers. It is large, so clones share it.
    logic: Rc<RefCell<Logic>>,
}

impl<'a, E: Clone> Run<'a, E> {
    fn new(parts: &'a [Part<'a>], part: usize) -> Self {
        let Part { chart, program, .. } = parts[part];
        Self {
            parts,
            part,
            chart,
            program,
            interpreter: Interpreter::new(chart, program),
            configuration: Configuration::default(),
            clock: Clock::default(),
            sub_machines: SubMachines::new(),
            stored: Vec::new(),
            is_open: true,
            logic: Rc::new(RefCell::new(Logic::new())),
        }
    }

    /// The machine is returned as it stands after an overrun, and not at all after an error.
    pub fn start<U: UserCode<Event = E>>(
        parts: &'a [Part<'a>],
        user: &mut U,
    ) -> Result<Self, U::Error> {
        let mut run = Self::new(parts, 0);
        run.call(Call::Start, None, 0, user)?;
        Ok(run)
    }

    /// `None` if the way to `state` needs arguments.
    pub fn start_in<U: UserCode<Event = E>>(
        parts: &'a [Part<'a>],
        state: StateId,
        user: &mut U,
    ) -> Result<Option<Self>, U::Error> {
        let mut run = Self::new(parts, 0);
        if !run.program.starts.contains(&state) {
            return Ok(None);
        }
        run.make(Some(state), user)?;
        run.call(Call::Hosted(Request::Enter), None, 0, user)?;
        run.interpreter.keep_only_own_marks();
        Ok(Some(run))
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

    pub fn shut_down<U: UserCode<Event = E>>(mut self, user: &mut U) -> Result<(), U::Error> {
        self.call(Call::Hosted(Request::Stop), None, 0, user).map(drop)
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

    /// Lends the clock and the sub-machines to a call.
    fn activate<'c, U: UserCode<Event = E>>(
        &mut self,
        user: &'c mut U,
        progress: Progress,
    ) -> Activation<'a, 'c, U> {
        let mut call = Activation::new(self.parts, self.part, user, progress);
        self.swap_lent(&mut call);
        call
    }

    fn deactivate<U: UserCode<Event = E>>(&mut self, mut call: Activation<'a, '_, U>) {
        self.swap_lent(&mut call);
    }

    fn swap_lent<U: UserCode<Event = E>>(&mut self, call: &mut Activation<'a, '_, U>) {
        std::mem::swap(&mut self.clock, &mut call.clock);
        std::mem::swap(&mut self.sub_machines, &mut call.sub_machines);
    }

    /// A call of the outermost machine.
    fn call<U: UserCode<Event = E>>(
        &mut self,
        call: Call,
        event: Option<E>,
        span: u64,
        user: &mut U,
    ) -> Result<Outcome, U::Error> {
        user.switch_to(self.part);
        let mut activation = self.activate(user, Progress::default());
        activation.event = event;
        activation.span = span;
        let error = self.run(call, false, &mut activation);
        let outcome = activation.outcome;
        self.deactivate(activation);
        self.clear_marks();
        error.map_or(Ok(outcome), Err)
    }

    /// Returns the first error that is not caught.
    fn run<U: UserCode<Event = E>>(
        &mut self,
        kind: Call,
        is_hosted: bool,
        call: &mut Activation<'a, '_, U>,
    ) -> Option<U::Error> {
        let program = self.program;
        let mut first_error = None;
        let mut is_first = true;
        let mut position = Position::first(program, kind);
        loop {
            let next = position.next(program);
            // A request's own task is carried out even in a call that has overrun.
            if !std::mem::take(&mut is_first)
                && let Some(cause) = call.overrun()
            {
                if !is_hosted {
                    call.user.notice(Notice::Overran(cause));
                }
                call.outcome = Outcome::Overrun;
                break;
            }
            if matches!(next, Next::Return) || call.user.gives_up() {
                break;
            }
            match self.perform(&next, call) {
                Ok(has_happened) => position = position.advance(program, has_happened),
                Err(Failed) if is_hosted => {
                    first_error = call.give_up();
                    self.hand_error_on();
                    break;
                }
                Err(Failed) => {
                    first_error = first_error.or(call.give_up());
                    call.begin_again();
                    self.swap_lent(call);
                    self.clear_marks();
                    self.swap_lent(call);
                    let Some(resumed) = position.after_error(program) else { break };
                    position = resumed;
                }
            }
        }
        if !self.configuration.active.is_empty() && self.is_done() {
            self.stored.clear();
        }
        first_error
    }

    /// Says whether anything happened.
    fn perform<U: UserCode<Event = E>>(
        &mut self,
        next: &Next,
        call: &mut Activation<'a, '_, U>,
    ) -> Result<bool, Failed> {
        match *next {
            Next::Return => Ok(false),
            Next::Settle(Source::SubMachines) => self.ask_each(Request::Settle, call),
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
            Next::Task(Task::Enter) => self.enter_whole(call).map(|()| true),
            Next::Task(Task::Stop) => self.stop_whole(call).map(|()| true),
            Next::Task(Task::Event) => {
                call.event.take().map_or(Ok(false), |it| self.offer(it, call))
            }
            Next::Task(Task::Conditions) => self.take_step(Trigger::When, call),
            Next::Task(Task::SubMachineConditions) => {
                self.ask_each(Request::Conditions, call).map(|_| true)
            }
            Next::Task(Task::Work) => self.work(call),
            Next::Task(&Task::Timers { settles_after_waiting }) => {
                let due = self.next_due(call.timed()).filter(|&(left, _)| left <= call.span);
                let wait = due.map_or(call.span, |(left, _)| left);
                self.wait(wait, call);
                if settles_after_waiting && wait > 0 {
                    return Ok(true);
                }
                due.map_or(Ok(false), |(_, timer)| self.expire(timer, call).map(|()| true))
            }
            Next::Task(Task::DueTimer) => match self.next_due(call.timed()) {
                Some((0, timer)) => self.expire(timer, call).map(|()| true),
                _ => Ok(false),
            },
            Next::Task(Task::SkipIfIdle { rules, .. }) => {
                let timed = (&call.clock, &call.sub_machines);
                let is_idle = self.is_idle(rules, call.span, timed, call.user);
                if is_idle {
                    self.wait(call.span, call);
                }
                Ok(is_idle)
            }
        }
    }

    fn wait<U: UserCode<Event = E>>(&self, time: u64, call: &mut Activation<'a, '_, U>) {
        if time > 0 {
            call.span -= time;
            call.progress.steps = 0;
            self.let_pass(time, &mut call.clock, &mut call.sub_machines);
            call.user.notice(Notice::Waited(time));
        }
    }

    /// `timer` may be a `use`.
    fn expire<U: UserCode<Event = E>>(
        &mut self,
        timer: RuleId,
        call: &mut Activation<'a, '_, U>,
    ) -> Result<(), Failed> {
        if let chart::Trigger::Use(id) = self.chart[timer].trigger {
            return self.ask(id, Request::Timer, call);
        }
        // A due timer counts as a step even if its guard is false.
        call.progress.steps += usize::from(!self.take_step(Trigger::Timer(timer), call)?);
        Ok(())
    }
}
