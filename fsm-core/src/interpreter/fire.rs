//! Carries out the operations of a step.

use super::{Configuration, Failed, branch_among, count_before};
use crate::chart::{Chart, HistoryId, RuleId, StateId, SubMachineId};
use crate::hash::{Map, insert_sorted};
use crate::plan::TransitionId;
use crate::program::{CodeId, Host, Op, Phase, Program, Request, Trigger, Turn};

/// Stands for the user's code, and keeps the queue and the time.
pub trait Effects {
    /// The code may start and stop named timers. A `CodeId::Ask` may end its sub-machine, and so may a
    /// `send!` to one that is open, even if they fail: see [`Self::finish_host`]. An `Enter` also comes
    /// for an open sub-machine, since a state inside it may not be open.
    fn run(&mut self, code: CodeId, machine: &mut Configuration) -> Result<(), Failed>;

    /// The same, but an error ends only its own block.
    fn attempt(&mut self, code: CodeId, machine: &mut Configuration) -> Result<(), Failed> {
        self.run(code, machine)
    }

    fn queue_done(&mut self, state: StateId);

    /// Records that the host's sub-machine is done, and queues `done` for the states that this finishes.
    fn finish_host(&mut self, chart: &Chart, host: &Host, machine: &mut Configuration) {
        machine.set_sub_machine_done(host.state);
        for &state in &host.may_finish {
            if machine.has_finished(chart, state) {
                self.queue_done(state);
            }
        }
    }

    /// Computes a timer's time, to take effect at the next commit. False leaves it stopped.
    fn start_timer(&mut self, timer: RuleId, configuration: &Configuration) -> bool;

    /// A state is about to be made.
    fn making(&mut self, _state: StateId) {}

    /// Takes effect at the next commit.
    fn reset_elapsed(&mut self, _state: StateId) {}

    fn commit(&mut self) {}

    /// A step has written its states.
    fn written(&mut self, _left: &[StateId], _fired: &[TransitionId], _entered: &[StateId]) {}

    /// False leaves a region out of the configuration.
    fn follows_state(&self, _state: StateId) -> bool {
        true
    }

    /// Stands in for what a history remembers, by picking one of so many cases.
    fn guess_memory(&mut self, _cases: usize) -> Option<usize> {
        None
    }

    /// False leaves a history empty.
    fn follows_history(&self, _history: HistoryId) -> bool {
        true
    }
}

#[cfg_attr(feature = "inspect", derive(Clone))]
pub struct Interpreter<'a> {
    pub(super) chart: &'a Chart,
    pub(super) program: &'a Program,
    /// What the histories have remembered. The first is empty.
    memories: Vec<Vec<StateId>>,
    memory_ids: Map<Vec<StateId>, usize>,
    /// What the step in progress has prepared.
    made: Configuration,
    left: Vec<StateId>,
    blocks_run: usize,
    blamed: StateId,
    turn: Option<Turn>,
    has_kept_error: bool,
    has_written: bool,
    pub(super) keeps_marks: bool,
    pub(super) starting_in: Option<StateId>,
}

impl<'a> Interpreter<'a> {
    pub fn new(chart: &'a Chart, program: &'a Program) -> Self {
        Self {
            chart,
            program,
            memories: vec![Vec::new()],
            memory_ids: Map::default(),
            made: Configuration::default(),
            left: Vec::new(),
            blocks_run: 0,
            blamed: StateId::ROOT,
            turn: None,
            has_kept_error: false,
            has_written: false,
            keeps_marks: program.own_marks().is_some(),
            starting_in: None,
        }
    }

    /// The states that the last step entered, in order. None, if it failed before its write.
    pub fn entered(&self) -> &[StateId] {
        if self.has_written { &self.made.active } else { &[] }
    }

    /// The states that the last step left, in order.
    #[cfg(feature = "inspect")]
    pub fn left(&self) -> &[StateId] {
        if self.has_written { &self.left } else { &[] }
    }

    /// Makes the first states of a machine that has none, and enters them.
    pub fn start(
        &mut self,
        machine: &mut Configuration,
        effects: &mut dyn Effects,
    ) -> Result<(), Failed> {
        machine.memory = vec![0; self.chart.histories.len()];
        self.begin_step(machine);
        let result = Phase::ORDER.into_iter().try_for_each(|phase| {
            self.execute(&self.program.initial[phase], machine, effects)?;
            self.end_phase(phase, &[], machine, effects);
            Ok(())
        });
        self.note_result(result, machine)
    }

    /// Makes a request of a running sub-machine outside any step: `Settle`, `Timer` or `Conditions`.
    /// After an error that a `catch` may take, [`Configuration::failed`] is its host.
    pub fn ask(
        &mut self,
        id: SubMachineId,
        request: Request,
        machine: &mut Configuration,
        effects: &mut dyn Effects,
    ) -> Result<(), Failed> {
        self.begin_step(machine);
        self.blamed = self.chart[id].host;
        let result = effects.run(CodeId::Ask(id, request), machine);
        self.note_result(result, machine)
    }

    /// Does what comes before the rules are picked for `trigger`.
    pub fn before_picking(
        &mut self,
        trigger: Trigger,
        machine: &mut Configuration,
        effects: &mut dyn Effects,
    ) -> Result<(), Failed> {
        if let Trigger::Timer(rule) = trigger
            && let Some(timer) = self.program.timer(rule)
        {
            self.made.timers.clear();
            self.execute(&timer.when_due, machine, effects)?;
            if let [restarted] = self.made.timers[..] {
                machine.start_timer(restarted);
            }
            effects.commit();
        }
        Ok(())
    }

    /// Drops the picked rules that lose to another, and fires the rest. After an error that a `catch`
    /// may take, [`Configuration::failed`] says where to ask.
    pub fn fire(
        &mut self,
        trigger: Trigger,
        picked: &mut Vec<TransitionId>,
        machine: &mut Configuration,
        effects: &mut dyn Effects,
    ) -> Result<(), Failed> {
        if matches!(trigger, Trigger::Error) {
            machine.marks().failed = None;
            let result = self.take_step(trigger, picked, machine, effects);
            machine.tidy_marks();
            return result;
        }
        let result = self.take_step(trigger, picked, machine, effects);
        self.note_result(result, machine)
    }

    pub(super) fn note_result(
        &self,
        result: Result<(), Failed>,
        machine: &mut Configuration,
    ) -> Result<(), Failed> {
        if self.keeps_marks {
            let may_be_caught = result.is_err() && self.program.has_catch();
            machine.marks().failed = may_be_caught.then_some(self.blamed);
            machine.tidy_marks();
        }
        result
    }

    fn take_step(
        &mut self,
        trigger: Trigger,
        picked: &mut Vec<TransitionId>,
        machine: &mut Configuration,
        effects: &mut dyn Effects,
    ) -> Result<(), Failed> {
        let program = self.program;
        self.begin_step(machine);
        if picked.is_empty() {
            let Trigger::Timer(rule) = trigger else { return Ok(()) };
            let ops = program.timer(rule).map_or(&[][..], |timer| &timer.if_refused);
            return self.execute(ops, machine, effects);
        }
        if picked.len() > 1 {
            let losers = program.passive_losers(picked);
            picked.retain(|arm| !losers.contains(arm));
            self.drop_conflicts(picked);
        }
        let mut finishing = Vec::new();
        let count = picked.len();
        let mut phases = &Phase::ORDER[..];
        while let [phase, ref later @ ..] = *phases {
            phases = later;
            let mut at = 0;
            while at < count {
                let arm = picked[if phase.is_reversed() { count - 1 - at } else { at }];
                let transition = &program[arm];
                self.execute(&transition.phases[phase], machine, effects)?;
                at += 1;
                if matches!(phase, Phase::Enter) && program.queue.dones > 0 {
                    finishing.extend_from_slice(&transition.may_finish);
                    self.finish(&mut finishing, picked.get(at).copied(), machine, effects);
                }
            }
            self.end_phase(phase, picked, machine, effects);
        }
        Ok(())
    }

    /// Runs the `tick` blocks, or the rest of them after a caught error, and says whether there were any.
    pub fn work(
        &mut self,
        machine: &mut Configuration,
        effects: &mut dyn Effects,
    ) -> Result<bool, Failed> {
        self.blocks_run = 0;
        let mut result = Ok(());
        if !machine.is_done(self.chart) {
            result = self.execute(&self.program.work, machine, effects);
        }
        let has_worked = self.blocks_run > 0 || machine.is_working();
        if self.program.has_catch() {
            machine.marks().worked_up_to = self.turn.filter(|_| result.is_err());
        }
        self.note_result(result, machine).map(|()| has_worked)
    }

    pub fn begin_step(&mut self, machine: &Configuration) {
        self.has_written = false;
        self.has_kept_error = false;
        self.left.clear();
        self.made.active.clear();
        self.made.timers.clear();
        if !machine.memory.is_empty() {
            self.made.memory.clone_from(&machine.memory);
        }
    }

    fn end_phase(
        &mut self,
        phase: Phase,
        fired: &[TransitionId],
        machine: &mut Configuration,
        effects: &mut dyn Effects,
    ) {
        if matches!(phase, Phase::Write) {
            std::mem::swap(&mut machine.memory, &mut self.made.memory);
            self.has_written = true;
            effects.commit();
            effects.written(&self.left, fired, &self.made.active);
        }
    }

    /// Domains contain their sources, which are in order, so only the last kept one can conflict.
    fn drop_conflicts(&self, picked: &mut Vec<TransitionId>) {
        let mut left_up_to = 0;
        picked.retain(|&arm| {
            let Some(domain) = self.program[arm].domain else { return true };
            let wins = left_up_to <= domain.0 + 1;
            if wins {
                left_up_to = self.chart[domain].end.0;
            }
            wins
        });
    }

    /// Queues `done`, innermost first, for those of the parallel states in which the `next`
    /// transition has no entries to run.
    fn finish(
        &self,
        parallels: &mut Vec<StateId>,
        next: Option<TransitionId>,
        machine: &Configuration,
        effects: &mut dyn Effects,
    ) {
        let chart = self.chart;
        let source = next.map(|next| chart[self.program[next].rule].source);
        parallels.sort();
        while let Some(&parallel) = parallels.last()
            && source.is_none_or(|source| !chart.contains(parallel, source))
        {
            parallels.pop();
            if machine.has_finished(chart, parallel) {
                effects.queue_done(parallel);
            }
        }
    }

    pub(super) fn execute(
        &mut self,
        mut ops: &[Op],
        machine: &mut Configuration,
        effects: &mut dyn Effects,
    ) -> Result<(), Failed> {
        while let [op, later @ ..] = ops {
            ops = later;
            let body: &[Op] = match *op {
                Op::Call(routine) => &self.program[routine].body,
                Op::IfActive(ref branches) => branch_among(branches, &machine.active),
                Op::Make(state, ref body) if effects.follows_state(state) => {
                    self.made.active.push(state);
                    effects.making(state);
                    body
                }
                Op::Restore { history, ref if_empty, ref otherwise } => {
                    let memory = effects.guess_memory(2).unwrap_or(self.made.memory[history.0]);
                    if memory == 0 { if_empty } else { otherwise }
                }
                Op::IfRemembered { history, ref children, .. } => {
                    match effects.guess_memory(children.len()) {
                        Some(child) => &children[child].body,
                        None => branch_among(children, &self.memories[self.made.memory[history.0]]),
                    }
                }
                Op::IfStartingIn(ref starts) => branch_among(starts, self.starting_in.as_slice()),
                Op::IfOpen(state, ref body) if machine.is_open(state) => body,
                Op::UnlessOpen(state, ref body) if !machine.is_open(state) => body,
                Op::UnlessPaused(state, ref body) if !machine.is_paused(self.chart, state) => body,
                Op::UnlessWorked(turn, ref body) if machine.marks().worked_up_to < Some(turn) => {
                    self.turn = Some(turn);
                    body
                }
                Op::RunThen(code, ref after) => {
                    let result = effects.run(code, machine);
                    self.execute(after, machine, effects)?;
                    result?;
                    continue;
                }
                _ => {
                    self.execute_simple(op, machine, effects)?;
                    continue;
                }
            };
            self.execute(body, machine, effects)?;
        }
        Ok(())
    }

    /// An operation with none inside it.
    fn execute_simple(
        &mut self,
        op: &Op,
        machine: &mut Configuration,
        effects: &mut dyn Effects,
    ) -> Result<(), Failed> {
        match *op {
            Op::Run(CodeId::Ask(id, request)) | Op::Attempt(CodeId::Ask(id, request))
                if !self.begin_request(id, request, machine, effects) => {}
            Op::Run(code @ CodeId::Ask(..)) => return effects.run(code, machine),
            Op::Run(code) => {
                self.blocks_run += 1;
                return effects.run(code, machine);
            }
            Op::Remember(history) if effects.follows_history(history) => {
                self.remember(history, machine);
            }
            Op::StartTimer(timer) if effects.start_timer(timer, machine) => {
                self.made.timers.push(timer);
            }
            Op::ResetElapsed(state) => effects.reset_elapsed(state),
            Op::Write(domain) => self.write(domain.0 + 1, self.chart[domain].end.0, machine),
            Op::WriteMachine => self.write(0, usize::MAX, machine),
            Op::StopTimer(timer) => machine.stop_timer(timer),
            Op::QueueDone(state) if machine.has_finished(self.chart, state) => {
                effects.queue_done(state);
            }
            Op::Blame(state) => self.blamed = state,
            Op::Attempt(code) => self.has_kept_error |= effects.attempt(code, machine).is_err(),
            Op::ReturnKeptError if self.has_kept_error => return Err(Failed),
            _ if self.keeps_marks => machine.mark(self.chart, self.program, op),
            _ => {}
        }
        Ok(())
    }

    /// Opens or closes the sub-machine. False if it is not to be asked.
    fn begin_request(
        &self,
        id: SubMachineId,
        request: Request,
        machine: &mut Configuration,
        effects: &mut dyn Effects,
    ) -> bool {
        let host = &self.program.hosts[id.0];
        let is_open = machine.is_sub_machine_open(host.state);
        match request {
            Request::Stop | Request::Offer if !is_open => return false,
            Request::Stop => {
                _ = insert_sorted(&mut machine.marks().closed_sub_machines, host.state)
            }
            Request::Enter if !is_open => {
                machine.marks().closed_sub_machines.retain(|&other| other != host.state);
                if machine.is_sub_machine_done(host.state) {
                    effects.finish_host(self.chart, host, machine);
                }
            }
            _ => {}
        }
        true
    }

    fn remember(&mut self, history: HistoryId, machine: &Configuration) {
        let chart = self.chart;
        let parent = chart[history].parent;
        let mut states = Vec::new();
        for &state in &machine.active[count_before(&machine.active, parent.0 + 1)..] {
            if !chart.contains(parent, state) {
                break;
            }
            if chart[history].deep || chart[state].parent == Some(parent) {
                states.push(state);
            }
        }
        if states.is_empty() {
            return;
        }
        self.made.memory[history.0] = *self.memory_ids.entry(states).or_insert_with_key(|states| {
            self.memories.push(states.clone());
            self.memories.len() - 1
        });
    }

    /// Replaces the states from `first` up to `end`, and their timers, by those that were made.
    fn write(&mut self, first: usize, end: usize, machine: &mut Configuration) {
        let chart = self.chart;
        let states = |sorted: &[StateId]| count_before(sorted, first)..count_before(sorted, end);
        let left = states(&machine.active);
        self.left.extend_from_slice(&machine.active[left.start..left.end]);
        replace(&mut machine.active, left, &self.made.active[states(&self.made.active)]);
        if !(machine.timers.is_empty() && self.made.timers.is_empty()) {
            let before = |sorted: &[RuleId], state| {
                sorted.partition_point(|&timer| chart[timer].source.0 < state)
            };
            let timers = |sorted: &[RuleId]| before(sorted, first)..before(sorted, end);
            let stopped = timers(&machine.timers);
            replace(&mut machine.timers, stopped, &self.made.timers[timers(&self.made.timers)]);
        }
    }
}

/// `Vec::splice` for a slice, which is many times quicker in an unoptimised build.
fn replace<T: Copy>(list: &mut Vec<T>, range: std::ops::Range<usize>, new: &[T]) {
    if range.end - range.start == new.len() {
        return list[range].copy_from_slice(new);
    }
    let later = list.split_off(range.end);
    list.truncate(range.start);
    list.extend_from_slice(new);
    list.extend_from_slice(&later);
}
