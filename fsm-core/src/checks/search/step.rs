//! Fires picked rules on a configuration, by the same plan that the generated code follows.

use super::Slice;
use super::zone::Deadline;
use crate::chart::{HistoryId, RuleId, StateId};
use crate::checks::model::{Model, Queued, Recall, is_among, queue};
use crate::hash::Map;
use crate::plan::{Interior, TransitionId};

/// What the machine does next, once it has settled.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Phase {
    /// It returns, so an event or a tick may come.
    Resting,
    /// It goes on to the next timer, or else to the `when` rules.
    Timers,
    /// It runs the `tick` blocks.
    Work,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Configuration {
    /// In written order, the machine first.
    pub active: Vec<StateId>,
    /// The running timers, in the order in which ties go.
    pub timers: Vec<RuleId>,
    pub queue: Vec<Queued>,
    /// By history, a position in `Stepper::memories`.
    pub memory: Vec<usize>,
    pub phase: Phase,
}

impl Configuration {
    pub fn size(&self) -> usize {
        self.active.len() + self.timers.len() + self.queue.len() + self.memory.len()
    }

    pub fn is_done(&self, model: &Model) -> bool {
        model.chart[self.active[1]].is_final()
    }

    pub fn has_finished(&self, model: &Model, state: StateId) -> bool {
        let chart = model.chart;
        if chart[state].is_parallel() {
            return chart[state].children.iter().all(|&region| self.has_finished(model, region));
        }
        let child = self.active.binary_search(&state).ok().and_then(|at| self.active.get(at + 1));
        child.is_some_and(|&child| chart[child].parent == Some(state) && chart[child].is_final())
    }

    pub fn raise(&mut self, model: &Model, mut raised: &[Queued]) {
        while let [entry, rest @ ..] = raised {
            queue::push(&mut self.queue, entry, model.chart.signature.queue);
            raised = rest;
        }
    }
}

pub struct Stepper<'a> {
    model: &'a Model<'a>,
    slice: &'a Slice,
    /// By rule: the timers that the search follows.
    followed: &'a [bool],
    uses_queue: bool,
    /// What the histories have remembered. The first is empty.
    memories: Vec<Vec<StateId>>,
    memory_ids: Map<Vec<StateId>, usize>,
    left: Vec<StateId>,
    entered: Vec<StateId>,
    /// For each running timer after the last step, where its deadline lies.
    pub deadlines: Vec<Deadline>,
    /// Events raised since this was last cleared, as a measure of work.
    pub raised: usize,
}

impl<'a> Stepper<'a> {
    pub fn new(model: &'a Model<'a>, slice: &'a Slice, followed: &'a [bool]) -> Self {
        let uses_queue = model.states.iter().any(|state| state.has_done_rule)
            || model.chart.actions().any(|action| !action.raises.is_empty());
        let (memory_ids, left, entered, deadlines) = Default::default();
        let (memories, raised) = (vec![Vec::new()], 0);
        Self {
            model,
            slice,
            followed,
            uses_queue,
            memories,
            memory_ids,
            left,
            entered,
            deadlines,
            raised,
        }
    }

    pub fn start(&mut self) -> Configuration {
        let memory = vec![0; self.model.chart.histories.len()];
        let (active, timers, queue) = Default::default();
        let mut next = Configuration { active, timers, queue, memory, phase: Phase::Resting };
        self.enter(StateId::ROOT, &Interior::Default, &next.memory);
        next.active = self.entered.clone();
        self.finish(&[], &[], None, &mut next);
        next
    }

    /// Drops the picked rules that lose a conflict, and fires the others. `due` is the timer, if
    /// any, that caused the step.
    pub fn fire(
        &mut self,
        from: &Configuration,
        picked: &mut Vec<TransitionId>,
        due: Option<RuleId>,
    ) -> Configuration {
        let (chart, plan) = (self.model.chart, self.model.plan);
        if picked.len() > 1 {
            // Domains contain their sources, which are in order, so only the last can conflict.
            let mut last = None;
            picked.retain(|&arm| {
                let wins = last.is_none_or(|last| !plan.conflict(chart, last, arm));
                last = if wins && plan[arm].change.is_some() { Some(arm) } else { last };
                wins
            });
        }
        let mut next = Configuration {
            active: Vec::with_capacity(from.active.len() + 2),
            timers: Vec::new(),
            queue: if self.uses_queue { from.queue.clone() } else { Vec::new() },
            memory: from.memory.clone(),
            phase: from.phase,
        };
        self.left.clear();
        self.entered.clear();
        let mut rest = &from.active[..];
        for &arm in &picked[..] {
            let Some(change) = &plan[arm].change else { continue };
            let (kept, inside) = split_before(rest, StateId(change.domain.0 + 1));
            let left;
            (left, rest) = split_before(inside, chart[change.domain].end);
            if !next.memory.is_empty() {
                self.remember(left, &mut next.memory);
            }
            self.left.extend_from_slice(left);
            let first = self.entered.len();
            self.enter_inside(change.domain, &change.entered, &next.memory);
            next.active.extend_from_slice(kept);
            next.active.extend_from_slice(&self.entered[first..]);
        }
        next.active.extend_from_slice(rest);
        self.finish(picked, &from.timers, due, &mut next);
        next
    }

    fn finish(
        &mut self,
        fired: &[TransitionId],
        timers: &[RuleId],
        due: Option<RuleId>,
        next: &mut Configuration,
    ) {
        if self.uses_queue {
            self.run_actions(fired, next);
        }
        self.set_timers(timers, due, next);
        // Forgetting what can no longer matter keeps the configurations few.
        if !next.memory.is_empty() {
            for history in self.entered.iter().flat_map(|&it| &self.model.chart[it].histories) {
                if self.model.recall[history.0] == Recall::UntilEntry {
                    next.memory[history.0] = 0;
                }
            }
        }
    }

    fn run_actions(&mut self, fired: &[TransitionId], next: &mut Configuration) {
        let (model, chart) = (self.model, self.model.chart);
        let mut raise = |next: &mut Configuration, raised: &[Queued]| {
            self.raised += raised.len();
            next.raise(model, raised);
        };
        self.left.iter().rev().for_each(|state| raise(next, &model.states[state.0].on_exit));
        fired.iter().for_each(|&arm| raise(next, &model.raises[model.plan[arm].rule.0]));
        for (at, &state) in self.entered.iter().enumerate() {
            raise(next, &model.states[state.0].on_entry);
            if !chart[state].is_final() {
                continue;
            }
            for (height, outer) in chart.lineage(state).skip(1).enumerate() {
                let is_entered =
                    self.entered.get(at + 1).is_none_or(|&later| !chart.contains(outer, later));
                let finishes = height == 0
                    || (chart[outer].is_parallel()
                        && is_entered
                        && next.has_finished(model, outer));
                if !finishes {
                    break;
                }
                if model.states[outer.0].has_done_rule {
                    raise(next, &[Queued::Done(outer)]);
                }
            }
        }
    }

    fn set_timers(&mut self, before: &[RuleId], due: Option<RuleId>, next: &mut Configuration) {
        let (model, states) = (self.model, &self.model.states[..]);
        self.deadlines.clear();
        let mut active = &next.active[..];
        while let [state, rest @ ..] = active {
            active = rest;
            if states[state.0].timers.is_empty() {
                continue;
            }
            for &timer in states[state.0].timers.iter().filter(|timer| self.followed[timer.0]) {
                let repeats = || model.chart[timer].timer().is_some_and(|timer| timer.repeats);
                let is_due = due == Some(timer);
                self.deadlines.push(if is_among(&self.entered, *state) || (is_due && repeats()) {
                    Deadline::In(model.delay(timer))
                } else if let (Ok(at), false) = (before.binary_search(&timer), is_due) {
                    Deadline::Kept(at)
                } else {
                    continue;
                });
                next.timers.push(timer);
            }
        }
    }

    fn remember(&mut self, left: &[StateId], memory: &mut [usize]) {
        let chart = self.model.chart;
        for (at, &state) in left.iter().enumerate() {
            let histories = chart[state].histories.iter();
            for &history in histories.filter(|it| self.model.recall[it.0] != Recall::Never) {
                let (inside, _) = split_before(&left[at + 1..], chart[state].end);
                let is_kept =
                    |&it: &StateId| chart[history].deep || chart[it].parent == Some(state);
                let states: Vec<_> = inside.iter().copied().filter(is_kept).collect();
                memory[history.0] = *self.memory_ids.entry(states).or_insert_with_key(|states| {
                    self.memories.push(states.clone());
                    self.memories.len() - 1
                });
            }
        }
    }

    fn enter(&mut self, state: StateId, interior: &Interior, memory: &[usize]) {
        if self.slice.has(self.model.chart, state) {
            self.entered.push(state);
            self.enter_inside(state, interior, memory);
        }
    }

    fn enter_inside(&mut self, state: StateId, interior: &Interior, memory: &[usize]) {
        let plan = self.model.plan;
        match interior {
            Interior::Default => self.enter_inside(state, plan.default_of(state), memory),
            Interior::History(history) if memory[history.0] == 0 => {
                self.enter_inside(state, plan.history_default(*history), memory);
            }
            Interior::History(history) => self.restore(*history, memory),
            Interior::Children(entries) => {
                let mut entries = &entries[..];
                while let [entry, rest @ ..] = entries {
                    self.enter(entry.state, &entry.inside, memory);
                    entries = rest;
                }
            }
        }
    }

    fn restore(&mut self, history: HistoryId, memory: &[usize]) {
        let states = self.memories[memory[history.0]].clone();
        if self.model.chart[history].deep {
            self.entered.extend(states);
        } else {
            states.into_iter().for_each(|child| self.enter(child, &Interior::Default, memory));
        }
    }
}

fn split_before(sorted: &[StateId], state: StateId) -> (&[StateId], &[StateId]) {
    let mut at = 0;
    while at < sorted.len() && sorted[at].0 < state.0 {
        at += 1;
    }
    sorted.split_at(at)
}
