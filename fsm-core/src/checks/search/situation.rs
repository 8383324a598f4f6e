//! What a search knows of a machine, and how the interpreter's steps change that.

use super::Slice;
use super::zone::Deadline;
use crate::chart::{HistoryId, RuleId, StateId};
use crate::checks::model::{Model, Queued, Recall, queue};
use crate::interpreter::{Configuration, Effects, Failed, Interpreter, Position};
use crate::plan::TransitionId;
use crate::program::{CodeId, Trigger};

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Situation {
    pub machine: Configuration,
    pub queue: Vec<Queued>,
    /// What comes next, once the machine has settled.
    pub position: Position,
}

impl Situation {
    pub fn size(&self) -> usize {
        let Configuration { active, timers, memory } = &self.machine;
        active.len() + timers.len() + memory.len() + self.queue.len()
    }
}

/// Runs the interpreter on situations.
pub struct Stepper<'a> {
    interpreter: Interpreter<'a>,
    effects: Abstraction<'a>,
    /// For each running timer after the last step, where its deadline lies.
    pub deadlines: Vec<Deadline>,
}

/// The user's code, as far as the checks can see into it.
struct Abstraction<'a> {
    model: &'a Model<'a>,
    slice: &'a Slice,
    /// By rule: the timers that the search follows.
    followed: &'a [bool],
    queue: Vec<Queued>,
    /// Counts the steps, so that `started_in` never needs clearing.
    step: usize,
    /// By rule: the last step that started its timer.
    started_in: Vec<usize>,
    raised: usize,
}

impl<'a> Stepper<'a> {
    pub fn new(model: &'a Model<'a>, slice: &'a Slice, followed: &'a [bool]) -> Self {
        let started_in = vec![0; followed.len()];
        let queue = Vec::new();
        Self {
            interpreter: Interpreter::new(model.chart, model.program),
            effects: Abstraction { model, slice, followed, queue, step: 1, started_in, raised: 0 },
            deadlines: Vec::new(),
        }
    }

    /// How many events were raised since this was last asked, as a measure of work.
    pub fn take_raised(&mut self) -> usize {
        std::mem::take(&mut self.effects.raised)
    }

    pub fn start(&mut self, position: Position) -> Situation {
        let mut machine = Configuration::default();
        // The abstraction never fails: runs with an error are not covered.
        _ = self.interpreter.start(&mut machine, &mut self.effects);
        self.forget_histories(&mut machine);
        self.finish(&[], machine, position)
    }

    /// Takes the step for `trigger`, or none, and leaves only the rules that fired in `picked`.
    pub fn fire(
        &mut self,
        from: &Situation,
        trigger: Option<Trigger>,
        picked: &mut Vec<TransitionId>,
        position: Position,
    ) -> Situation {
        let mut machine = self.resume(from);
        if let Some(trigger) = trigger {
            _ = self.interpreter.before_picking(trigger, &mut machine, &mut self.effects);
            _ = self.interpreter.fire(trigger, picked, &mut machine, &mut self.effects);
            self.forget_histories(&mut machine);
        }
        self.finish(&from.machine.timers, machine, position)
    }

    pub fn work(&mut self, from: &Situation) -> Situation {
        let mut machine = self.resume(from);
        _ = self.interpreter.work(&mut machine, &mut self.effects);
        self.finish(&from.machine.timers, machine, from.position)
    }

    fn resume(&mut self, from: &Situation) -> Configuration {
        self.effects.step += 1;
        if !from.queue.is_empty() {
            self.effects.queue.clone_from(&from.queue);
        }
        from.machine.clone()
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
        self.deadlines.clear();
        let mut at = 0;
        for &timer in &machine.timers {
            self.deadlines.push(if self.effects.started_in[timer.0] == self.effects.step {
                Deadline::In(self.effects.model.delay(timer))
            } else {
                while before[at].0 != timer.0 {
                    at += 1;
                }
                Deadline::Kept(at)
            });
        }
        Situation { machine, queue: std::mem::take(&mut self.effects.queue), position }
    }
}

impl Abstraction<'_> {
    fn raise(&mut self, mut raised: &[Queued]) {
        self.raised += raised.len();
        while let [entry, rest @ ..] = raised {
            queue::push(&mut self.queue, entry, self.model.program.queue.events);
            raised = rest;
        }
    }
}

impl Effects for Abstraction<'_> {
    fn run(&mut self, code: CodeId, _: &Configuration) -> Result<(), Failed> {
        let model = self.model;
        let (state, raised) = match code {
            CodeId::Entry(state) => (state, &model.states[state.0].on_entry),
            CodeId::Exit(state) => (state, &model.states[state.0].on_exit),
            CodeId::Tick(state) => (state, &model.states[state.0].on_tick),
            CodeId::Action(rule) => (StateId::ROOT, &model.raises[rule.0]),
            CodeId::Argument(..) | CodeId::DefaultArgument(..) | CodeId::Let(_) => return Ok(()),
        };
        if !raised.is_empty() && self.follows_state(state) {
            self.raise(raised);
        }
        Ok(())
    }

    fn queue_done(&mut self, state: StateId) {
        self.raise(&[Queued::Done(state)]);
    }

    fn start_timer(&mut self, timer: RuleId, _: &Configuration) -> bool {
        self.started_in[timer.0] = self.step;
        self.followed[timer.0]
    }

    fn follows_state(&self, state: StateId) -> bool {
        self.slice.has(self.model.chart, state)
    }

    fn follows_history(&self, history: HistoryId) -> bool {
        self.model.recall[history.0] != Recall::Never
    }
}
