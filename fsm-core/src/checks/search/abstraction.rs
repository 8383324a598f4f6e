//! The user's code, as far as the checks can see into it.

use super::actions::Action;
use super::ways::Ways;
use super::{Premise, Slice};
use crate::chart::{Delay, Expression, HistoryId, RuleId, State, StateId, SubMachineId, VarId};
use crate::checks::model::{Model, Queued, Recall, Values, queue};
use crate::interpreter::{Configuration, Effects, Failed};
use crate::program::{CodeId, Request};

pub struct Abstraction<'a> {
    pub model: &'a Model<'a>,
    pub slice: &'a Slice,
    /// By rule: the timers that the search follows.
    pub followed: Vec<bool>,
    /// Whether a history may bring back any of its states, in place of those that it remembers.
    pub forgets_histories: bool,
    pub queue: Vec<Queued>,
    pub values: Values,
    /// The events raised and the statements run.
    pub work: usize,
    /// Whether the run can go on after an error in this step.
    pub may_fail: bool,
    pub ways: Ways,
    /// Those of this step.
    pub premises: Vec<Premise>,
    finishes_in_steps: bool,
    /// Counts the steps, so that `started` never needs clearing.
    step: usize,
    /// By rule: the last step that started its timer, and with what time if that is known.
    started: Vec<(usize, Option<u64>)>,
    /// What waits for the next commit.
    starting: Vec<RuleId>,
    first_values: Vec<(VarId, Option<i128>)>,
}

impl<'a> Abstraction<'a> {
    pub fn new(model: &'a Model<'a>, slice: &'a Slice, followed: &[bool]) -> Self {
        Self {
            model,
            slice,
            followed: followed.to_vec(),
            forgets_histories: false,
            queue: Vec::new(),
            values: Values::default(),
            work: 0,
            may_fail: false,
            ways: Ways::default(),
            premises: Vec::new(),
            finishes_in_steps: finishes_in_steps(model),
            step: 0,
            started: vec![(0, None); followed.len()],
            starting: Vec::new(),
            first_values: Vec::new(),
        }
    }

    pub fn begin_step(&mut self) {
        self.step += 1;
        self.starting.clear();
        self.first_values.clear();
        self.premises.clear();
        self.may_fail = self.model.follows_errors();
    }

    /// The time that this step has started a timer with, if it has. The inner `None` is any time.
    pub fn started(&self, timer: RuleId) -> Option<Option<u64>> {
        let (step, time) = self.started[timer.0];
        if step == self.step { Some(time) } else { None }
    }

    fn raise(&mut self, mut raised: &[Queued]) {
        self.work += raised.len();
        while let [entry, rest @ ..] = raised {
            queue::push(&mut self.queue, entry, self.model.program.queue.events);
            raised = rest;
        }
    }

    pub fn chooses_failure(&mut self) -> bool {
        self.may_fail && self.ways.choose(2) == 1
    }

    /// A `start!`.
    pub fn restart(&mut self, timer: RuleId, time: Option<u64>, machine: &mut Configuration) {
        if self.followed[timer.0] {
            self.started[timer.0] = (self.step, time);
            machine.start_timer(timer);
        }
    }

    /// With `runs_all`, an error ends only its own block.
    fn run_blocks(
        &mut self,
        id: CodeId,
        runs_all: bool,
        machine: &mut Configuration,
    ) -> Result<(), Failed> {
        let model = self.model;
        let (state, blurred) = match id {
            CodeId::Entry(state) => (state, &model.states[state.0].on_entry[..]),
            CodeId::Exit(state) => (state, &model.states[state.0].on_exit[..]),
            CodeId::Tick(state) => (state, &model.states[state.0].on_tick[..]),
            CodeId::Action(rule) => (StateId::ROOT, &model.raises[rule.0][..]),
            CodeId::Ask(id, request) => return self.ask(id, request, machine),
            _ => (StateId::ROOT, &[][..]),
        };
        let has_data = !(model.chart.timers.is_empty() && model.chart.vars.is_empty());
        let can_matter = self.may_fail || has_data || self.finishes_in_steps || !blurred.is_empty();
        if !can_matter || !self.follows_state(state) {
            return Ok(());
        }
        if model.blurs_raises {
            self.raise(blurred);
            return Ok(());
        }
        let mut raised = Vec::new();
        let mut result = Ok(());
        for code in model.pieces(id) {
            if result.is_ok() || runs_all {
                result = Action { effects: self, machine, id, code, raised: &mut raised }
                    .run()
                    .and(result);
            }
        }
        self.raise_and_send(id, &raised, machine);
        result
    }

    /// A first value is computed from those of the states being made, and takes effect with them.
    fn make_var(&mut self, var: VarId, machine: &mut Configuration) {
        let field = self.model.chart[var].field;
        let Some(code) = &self.model.chart[field].initialiser else { return };
        let old = self.values.clone();
        self.first_values.iter().for_each(|&(var, value)| self.values.set(var, value));
        let mut action = Action {
            effects: self,
            machine,
            id: CodeId::Let(field),
            code,
            raised: &mut Vec::new(),
        };
        let value =
            action.new_value(var, code.value.as_ref().unwrap_or(&Expression::Unknown), None);
        self.first_values.push((var, value));
        self.values = old;
    }

    /// Whether the sub-machine's end is still to come, and can matter.
    pub fn may_finish(&self, id: SubMachineId, machine: &Configuration) -> bool {
        let host = &self.model.program.hosts[id.0];
        !host.may_finish.is_empty() && !machine.is_sub_machine_done(host.state)
    }

    fn finish(&mut self, id: SubMachineId, machine: &mut Configuration) {
        let model = self.model;
        self.premises.push(Premise::Finishes(id));
        self.finish_host(model.chart, &model.program.hosts[id.0], machine);
    }

    /// A sub-machine may finish whenever it runs, may fail, or both. One that is done only has its
    /// exits and entries left to run.
    fn ask(
        &mut self,
        id: SubMachineId,
        request: Request,
        machine: &mut Configuration,
    ) -> Result<(), Failed> {
        let host = self.model.chart[id].host;
        let is_idle =
            machine.is_sub_machine_done(host) && !matches!(request, Request::Enter | Request::Stop);
        if is_idle || !self.follows_state(host) {
            return Ok(());
        }
        let has_turn =
            request == Request::Settle || (request != Request::Stop && self.finishes_in_steps);
        if has_turn && self.may_finish(id, machine) && self.ways.choose(2) == 1 {
            self.finish(id, machine);
        }
        if self.chooses_failure() {
            self.premises.push(Premise::Fails(id));
            return Err(Failed);
        }
        Ok(())
    }

    /// The sub-machine that a `send!` in the code may finish.
    fn receiver(&self, code: CodeId, machine: &Configuration) -> Option<SubMachineId> {
        let host = match code {
            _ if !self.finishes_in_steps => return None,
            CodeId::Tick(state) => state,
            CodeId::Action(rule) => self.model.chart[rule].source,
            _ => return None,
        };
        self.model.chart[host].sub_machine.filter(|&id| {
            self.follows_state(host)
                && self.may_finish(id, machine)
                && self.model.pieces(code).iter().any(|piece| !piece.sends.is_empty())
        })
    }

    /// The `done` that a `send!` brings may come anywhere among the events that the code raises.
    fn raise_and_send(&mut self, code: CodeId, mut raised: &[Queued], machine: &mut Configuration) {
        if let Some(id) = self.receiver(code, machine)
            && let Some(before) = self.ways.choose(raised.len() + 2).checked_sub(1)
        {
            self.raise(&raised[..before]);
            self.finish(id, machine);
            let goes_on = matches!(raised[..before].last(), Some(Queued::Perhaps(_)));
            raised = &raised[before - usize::from(goes_on)..];
        }
        self.raise(raised);
    }
}

impl Effects for Abstraction<'_> {
    fn run(&mut self, code: CodeId, machine: &mut Configuration) -> Result<(), Failed> {
        if let CodeId::Let(field) = code
            && let Some(var) = self.model.chart[field].var.filter(|&it| self.slice.has_var(it))
        {
            self.make_var(var, machine);
        }
        self.run_blocks(code, false, machine)
    }

    fn attempt(&mut self, code: CodeId, machine: &mut Configuration) -> Result<(), Failed> {
        self.run_blocks(code, true, machine)
    }

    fn queue_done(&mut self, state: StateId) {
        self.raise(&[Queued::Done(state)]);
    }

    fn start_timer(&mut self, timer: RuleId, _: &Configuration) -> bool {
        let delay = self.model.chart[timer].timer().map(|timer| &timer.delay);
        let is_optional = matches!(delay, Some(Delay::Optional(_)));
        let starts = self.followed[timer.0] && !(is_optional && self.ways.choose(2) == 1);
        if starts {
            self.starting.push(timer);
        }
        starts
    }

    fn commit(&mut self) {
        while let Some((var, value)) = self.first_values.pop() {
            self.values.set(var, value);
        }
        while let Some(timer) = self.starting.pop() {
            let time = self.model.chart[timer].timer().and_then(|timer| timer.delay.literal());
            self.started[timer.0] = (self.step, time);
        }
    }

    fn follows_state(&self, state: StateId) -> bool {
        self.slice.has(self.model.chart, state)
    }

    fn guess_memory(&mut self, cases: usize) -> Option<usize> {
        self.forgets_histories.then(|| {
            self.premises.push(Premise::GuessesMemory);
            self.ways.choose(cases)
        })
    }

    fn follows_history(&self, history: HistoryId) -> bool {
        !self.forgets_histories && self.model.recall[history.0] != Recall::Never
    }
}

/// Whether a sub-machine that finishes within a step can lead anywhere that it can't by finishing as
/// the machine next settles: its `done` may get ahead of something else, or its host may be paused by then.
fn finishes_in_steps(model: &Model) -> bool {
    let chart = model.chart;
    let is_ending = |state: &State| state.is_final() && state.parent != Some(StateId::ROOT);
    !chart.sub_machines.is_empty()
        && (model.program.queue.events > 0
            || chart.has_pause()
            || chart.states.iter().any(is_ending))
}
