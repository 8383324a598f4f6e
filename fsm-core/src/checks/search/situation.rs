//! What a search knows of a machine, and how the interpreter's steps change that.

use super::Slice;
use super::abstraction::Abstraction;
use super::deferred::Store;
use super::graph::{Cause, Premise};
use super::stretch::Stretch;
use super::zone::Deadline;
use crate::chart::{Response, RuleId, SubMachineId};
use crate::checks::model::{Model, Queued, Recall, Values};
use crate::interpreter::{Configuration, Failed, Interpreter, Position, is_among};
use crate::plan::TransitionId;
use crate::program::{Op, Request};

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Situation {
    pub machine: Configuration,
    pub values: Values,
    pub stretch: Stretch,
    pub queue: Vec<Queued>,
    /// The stored events, oldest first.
    pub deferred: Vec<Queued>,
    /// What comes next, once the machine has settled.
    pub position: Position,
    /// The machine failed to settle, so a `step` may offer its event all the same.
    pub is_unsettled: bool,
}

impl Situation {
    pub fn size(&self) -> usize {
        let Configuration { active, timers, memory, .. } = &self.machine;
        active.len()
            + timers.len()
            + memory.len()
            + self.queue.len()
            + self.deferred.len()
            + self.values.0.len()
    }
}

/// Runs the interpreter on situations.
pub struct Stepper<'a> {
    interpreter: Interpreter<'a>,
    pub effects: Abstraction<'a>,
    pub store: Store,
    pub any_length: &'a [bool],
    /// For each timer that is set after the last step, and then for a running stretch, where its deadline lies.
    pub deadlines: Vec<Deadline>,
    /// The positions of those that are paused.
    pub paused: Vec<usize>,
    has_pause: bool,
}

impl<'a> Stepper<'a> {
    pub fn new(model: &'a Model<'a>, slice: &'a Slice, followed: &[bool]) -> Self {
        Self {
            interpreter: Interpreter::new(model.chart, model.program),
            effects: Abstraction::new(model, slice, followed),
            store: Store::new(model),
            any_length: &[],
            deadlines: Vec::new(),
            paused: Vec::new(),
            has_pause: model.chart.has_pause(),
        }
    }

    /// Stands for a step in which the machine does nothing.
    pub fn stand_still(
        &mut self,
        machine: &Configuration,
        deadlines: Vec<Deadline>,
        paused: &[usize],
    ) {
        self.interpreter.begin_step(machine);
        self.deadlines = deadlines;
        self.paused = paused.to_vec();
    }

    /// The states that the last step left, and those that it entered.
    #[cfg(feature = "inspect")]
    pub fn changes(&self) -> [Vec<crate::chart::StateId>; 2] {
        [self.interpreter.left().to_vec(), self.interpreter.entered().to_vec()]
    }

    /// The work that the user's code has taken since this was last asked.
    pub fn take_work(&mut self) -> usize {
        std::mem::take(&mut self.effects.work)
    }

    pub fn take_premises(&mut self) -> Vec<Premise> {
        std::mem::take(&mut self.effects.premises)
    }

    /// Whether the sub-machine can do anything on its own that makes a difference to the states.
    pub fn can_act(&self, id: SubMachineId, machine: &Configuration) -> bool {
        let model = self.effects.model;
        machine.is_running(model.chart, id)
            && !machine.is_sub_machine_done(model.chart[id].host)
            && (model.follows_errors() || self.effects.may_finish(id, machine))
    }

    /// Whether the last step can go another way, which it then does when it is taken again.
    pub fn has_other_way(&mut self) -> bool {
        self.effects.ways.advance()
    }

    pub fn forget_ways(&mut self) {
        self.effects.ways = Default::default();
    }

    pub fn start(&mut self, position: Position) -> Situation {
        let mut machine = Configuration::default();
        self.effects.begin_step();
        self.effects.values = Values::default();
        let model = self.effects.model;
        // A `start` that returns an error leaves no machine.
        self.effects.may_fail &= model.program.has_catch() || model.is_hosted;
        let starts = if model.starts_anywhere { &model.plan.starts[..] } else { &[] };
        let start_in = starts.get(self.effects.ways.choose(starts.len() + 1)).map(|it| it.0);
        let mut result = Ok(());
        if model.is_hosted || start_in.is_some() {
            if self.interpreter.make(start_in, &mut machine, &mut self.effects).is_ok() {
                result = self.run_whole(&model.program.hosted.enter, &mut machine);
            }
            if !model.is_hosted {
                self.interpreter.keep_only_own_marks();
            }
        } else {
            _ = self.interpreter.start(&mut machine, &mut self.effects);
        }
        if machine.active.is_empty() {
            // An error left no machine, so this way leads where the first does.
            let other_ways = std::mem::take(&mut self.effects.ways);
            self.effects.queue.clear();
            let first = self.start(position);
            self.effects.ways = other_ways;
            return first;
        }
        self.forget_histories(&mut machine);
        let is_uncaught = result.is_err() && machine.failed().is_none();
        if is_uncaught {
            machine.hand_error_on(model.chart, model.program);
            self.effects.queue.clear();
        }
        Situation { is_unsettled: is_uncaught, ..self.finish(&[], machine, position) }
    }

    fn run_whole(&mut self, ops: &[Op], machine: &mut Configuration) -> Result<(), Failed> {
        self.interpreter.run_whole(ops, machine, &mut self.effects)
    }

    /// What a host does when a rule that leaves it is cancelled. After an error, it may also do only
    /// one half of that.
    fn reenter(&mut self, machine: &mut Configuration) -> Result<(), Failed> {
        let model = self.effects.model;
        let way = self.effects.ways.choose(if model.survives_errors { 3 } else { 1 });
        let [stops, enters] = [[true, true], [false, true], [true, false]][way];
        if stops {
            // No `catch` of its own is asked.
            self.effects.may_fail = model.survives_errors;
            if self.run_whole(&model.program.hosted.stop, machine).is_err() {
                machine.hand_error_on(model.chart, model.program);
            }
            self.effects.queue.clear();
            self.effects.may_fail = model.follows_errors();
        }
        if enters {
            return self.run_whole(&model.program.hosted.enter, machine);
        }
        machine.clear_marks();
        Ok(())
    }

    /// Takes the step for `cause`, and leaves only the rules that count as fired in `picked`.
    pub fn step(
        &mut self,
        from: &Situation,
        cause: Cause,
        picked: &mut Vec<TransitionId>,
        position: Position,
    ) -> Situation {
        if cause == Cause::Start {
            return self.start(position);
        }
        let Model { chart, program, is_hosted, .. } = *self.effects.model;
        let mut machine = from.machine.clone();
        self.effects.begin_step();
        self.interpreter.begin_step(&machine);
        if !from.values.0.is_empty() {
            self.effects.values.clone_from(&from.values);
        }
        if !from.queue.is_empty() {
            self.effects.queue.clone_from(&from.queue);
        }
        // After a further error in a catch's own step the call fails.
        self.effects.may_fail &= cause != Cause::Error || self.effects.model.survives_errors;
        // An `ignore` or a `defer` that loses to another region's rule still overrides its parent's.
        let passive = program.passive_losers(picked);
        let mut result = Ok(());
        if cause == Cause::Work {
            result = self.interpreter.work(&mut machine, &mut self.effects).map(drop);
        } else if cause == Cause::Reentry {
            result = self.reenter(&mut machine);
        } else if let Cause::SubMachine(id) = cause {
            result = self.interpreter.ask(id, Request::Settle, &mut machine, &mut self.effects);
        } else if let Some(trigger) = cause.trigger() {
            _ = self.interpreter.before_picking(trigger, &mut machine, &mut self.effects);
            if let Cause::Timer(timer) = cause
                && !self.effects.followed[timer.0]
            {
                machine.stop_timer(timer);
            }
            result = self.interpreter.fire(trigger, picked, &mut machine, &mut self.effects);
            self.forget_histories(&mut machine);
        }
        let is_uncaught = (cause == Cause::Error && picked.is_empty())
            || (result.is_err() && machine.failed().is_none());
        if is_uncaught && is_hosted {
            machine.hand_error_on(chart, program);
        } else if is_uncaught {
            machine.clear_marks();
        }
        let mut next = self.finish(&from.machine.timers, machine, position);
        next.stretch = from.stretch;
        if from.stretch == Stretch::Running {
            self.deadlines.push(Deadline::Kept(from.machine.timers.len()));
        }
        if program.deferred > 0 {
            next.deferred.clone_from(&from.deferred);
            if let Cause::Event(kind) | Cause::Raised(kind) = cause
                && program.response(picked) == Response::Defer
            {
                self.store.add(&mut next.deferred, kind);
            }
        }
        if is_uncaught {
            next.queue.clear();
            next.position = Position::RETURN;
            next.is_unsettled = is_hosted
                || !matches!(cause, Cause::Event(_) | Cause::Timer(_) | Cause::When | Cause::Work);
        }
        if !passive.is_empty() {
            picked.extend_from_slice(&passive);
        }
        next
    }

    /// Forgetting what can no longer matter keeps the situations few.
    fn forget_histories(&self, machine: &mut Configuration) {
        if machine.memory.is_empty() {
            return;
        }
        let model = self.effects.model;
        for &state in self.interpreter.entered() {
            for history in &model.chart[state].histories {
                if model.recall[history.0] == Recall::UntilEntry {
                    machine.memory[history.0] = 0;
                }
            }
        }
    }

    fn finish(
        &mut self,
        before: &[RuleId],
        machine: Configuration,
        position: Position,
    ) -> Situation {
        let chart = self.effects.model.chart;
        self.deadlines.clear();
        let mut at = 0;
        for &timer in &machine.timers {
            self.deadlines.push(match self.effects.started(timer) {
                Some(_) if self.any_length.get(timer.0) == Some(&true) => Deadline::In(None),
                Some(time) => Deadline::In(time.map(i128::from)),
                None => {
                    while before[at].0 != timer.0 {
                        at += 1;
                    }
                    Deadline::Kept(at)
                }
            });
        }
        if self.has_pause {
            let program = self.effects.model.program;
            let is_paused =
                |&at: &usize| machine.is_rule_paused(chart, program, machine.timers[at]);
            self.paused = (0..machine.timers.len()).filter(is_paused).collect();
        }
        let queue = std::mem::take(&mut self.effects.queue);
        let mut values = std::mem::take(&mut self.effects.values);
        if !values.0.is_empty() {
            values.0.retain(|&(var, _)| is_among(&machine.active, chart[chart[var].field].state));
        }
        Situation {
            machine,
            values,
            stretch: Stretch::Off,
            queue,
            deferred: Vec::new(),
            position,
            is_unsettled: false,
        }
    }
}
