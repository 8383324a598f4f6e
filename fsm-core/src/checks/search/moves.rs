//! Everything that can happen next in a situation: the program's next task, with every answer that
//! the caller, the guards and the clock could give.

use super::graph::{Cause, Status};
use super::guards::EitherWay;
use super::situation::Situation;
use super::zone::Zone;
use super::{Mode, Search, Stretch};
use crate::chart::{RuleId, StateId, SubMachineId};
use crate::checks::model::{ANY_EVENT, EventKind, Queued, TriggerKind};
use crate::interpreter::{Choice, Exhausted, Next, Picker, Picks, Position};
use crate::logic::Formula;
use crate::program::{Call, Source, Task, Trigger};

/// A node, or what it has become by the time that rules are picked.
#[derive(Clone, Copy)]
pub struct Origin<'a> {
    pub node: usize,
    pub situation: &'a Situation,
    pub zone: Option<&'a Zone>,
    /// Whether time may have passed since the node.
    pub has_waited: bool,
}

impl<'a> Origin<'a> {
    pub fn waiting(self, later: &'a Zone) -> Self {
        Self { zone: Some(later), has_waited: true, ..self }
    }
}

pub const NO_RULE: Choice = Choice { assumed: Formula::TRUE, picked: Vec::new() };

impl Search<'_> {
    pub(super) fn add_moves(&mut self, from: Origin) -> Result<Status, Exhausted> {
        let program = self.model.program;
        let situation = from.situation;
        if situation.stretch == Stretch::Broken {
            return Ok(Status::Settled);
        }
        if let Next::Task(Task::Start) = situation.position.next(program) {
            self.follow(
                from,
                Cause::Start,
                vec![NO_RULE],
                situation.position.advance(program, true),
            )?;
            return Ok(Status::Transient);
        }
        if situation.machine.failed().is_some() {
            // An error that no `catch` takes ends the call.
            let picks = self.pick(from, Cause::Error)?;
            let choices =
                if self.model.survives_errors { picks.with_nothing() } else { picks.choices };
            self.follow(from, Cause::Error, choices, situation.position)?;
            return Ok(Status::Transient);
        }
        if situation.machine.is_done(self.model.chart) {
            if let (false, Some(zone), Some(_)) =
                (self.update_stretch(from)?, from.zone, self.watch)
            {
                self.end_stretch_by_time(from, &zone.stalled())?;
            }
            return Ok(Status::Settled);
        }
        if situation.is_unsettled {
            if self.model.is_hosted {
                self.add_requests(from)?;
            } else {
                self.add_tasks(from, Position::first(program, Call::Step))?;
            }
            self.follow(from, Cause::Bookkeeping, vec![NO_RULE], Position::RETURN)?;
            return Ok(Status::Transient);
        }
        if situation.machine.is_working() {
            self.follow(from, Cause::Work, vec![NO_RULE], situation.position)?;
            return Ok(Status::Transient);
        }
        // Even a settled machine may find an `always` enabled, since the context can change.
        let moves_before = *self.moves;
        let mut position = situation.position.settling();
        while let Next::Settle(source) = position.next(program) {
            let after_step = position.advance(program, true);
            match (source, situation.queue.first()) {
                (Source::Always, _) => {
                    let picks = self.pick(from, Cause::Always)?;
                    self.follow(from, Cause::Always, picks.choices, after_step)?;
                    if picks.nothing == Formula::FALSE {
                        return Ok(Status::Transient);
                    }
                }
                (Source::Queue, Some(Queued::Overflow)) => return Ok(Status::Overrun),
                (Source::Queue, Some(oldest)) => {
                    self.dequeue(from, oldest, after_step)?;
                    return Ok(Status::Transient);
                }
                (Source::Queue, None) => {}
                // The machine also settles after each timer and each wait, so this is any moment.
                (Source::SubMachines, _) => {
                    for id in (0..program.hosts.len()).map(SubMachineId) {
                        if self.stepper.can_act(id, &situation.machine) {
                            self.follow(from, Cause::SubMachine(id), vec![NO_RULE], after_step)?;
                        }
                    }
                }
                (Source::Deferred, _) => {
                    if !self.release(from, after_step)? {
                        return Ok(Status::Transient);
                    }
                }
            }
            position = position.advance(program, false);
        }
        if self.update_stretch(from)? {
            return Ok(Status::Settled);
        }
        if self.model.is_hosted {
            self.add_requests(from)?;
        } else if situation.position == Position::RETURN {
            self.add_calls(from, *self.moves > moves_before)?;
        } else {
            self.add_tasks(from, situation.position)?;
        }
        Ok(Status::Settled)
    }

    /// Adds the moves that begin a `step` or a `tick`.
    fn add_calls(&mut self, from: Origin, can_settle: bool) -> Result<(), Exhausted> {
        let program = self.model.program;
        let mut returned = None;
        if from.situation.machine.has_marks() {
            returned.insert(from.situation.clone()).machine.clear_marks();
        }
        let from = Origin { situation: returned.as_ref().unwrap_or(from.situation), ..from };
        for call in [Call::Step, Call::Tick] {
            let first = Position::first(program, call);
            // A rule that is cancelled while a call opens stays so for the rest of that call.
            if (can_settle || returned.is_some())
                && program.has_catch()
                && matches!(first.next(program), Next::Task(Task::Begin))
            {
                self.follow(from, Cause::Bookkeeping, vec![NO_RULE], first.advance(program, true))?;
            } else {
                self.add_tasks(from, first)?;
            }
        }
        Ok(())
    }

    /// Adds the moves of the task at `position`, and of those after it for when it does nothing.
    fn add_tasks(&mut self, from: Origin, mut position: Position) -> Result<(), Exhausted> {
        let program = self.model.program;
        // Once the timers have had their turn: the time in which none was due.
        let mut later = None;
        let mut assumed = Formula::TRUE;
        loop {
            let now = later.as_ref().map_or(from, |it| from.waiting(it));
            let next = position.advance(program, true);
            match position.next(program) {
                Next::Task(Task::Event) => self.add_events(now, next)?,
                Next::Task(&Task::Timers { settles_after_waiting }) => {
                    match self.pass_time(now, settles_after_waiting, next)? {
                        Waiting::Impossible => return Ok(()),
                        Waiting::Untimed => {}
                        Waiting::Within(zone) => later = Some(zone),
                    }
                }
                Next::Task(Task::Conditions) => {
                    let picks = self.pick(from, Cause::When)?;
                    self.follow(now, Cause::When, picks.choices, next)?;
                    assumed = picks.nothing;
                }
                Next::Task(Task::Work) if position == from.situation.position => {
                    return self.follow(from, Cause::Work, vec![NO_RULE], next);
                }
                Next::Task(Task::Work) if self.has_work => break,
                Next::Return => break,
                _ => {}
            }
            position = position.advance(program, false);
        }
        let now = later.as_ref().map_or(from, |it| from.waiting(it));
        if assumed == Formula::FALSE
            || (position == from.situation.position && now.zone == from.zone)
        {
            return Ok(());
        }
        let choices = vec![Choice { assumed, ..NO_RULE }];
        self.follow(now, Cause::When, choices, position)
    }

    /// Adds the moves for each event from outside.
    pub(super) fn add_events(&mut self, from: Origin, next: Position) -> Result<(), Exhausted> {
        let kinds = self.heard_events(&from.situation.machine.active, false);
        if self.model.program.deferred > 0 {
            return self.offer_or_store(from, kinds, next);
        }
        for kind in kinds {
            let picks = self.pick(from, Cause::Event(kind))?;
            self.follow(from, Cause::Event(kind), picks.choices, next)?;
        }
        Ok(())
    }

    pub(super) fn pick(&mut self, from: Origin, cause: Cause) -> Result<Picks, Exhausted> {
        let model = self.model;
        let situation = from.situation;
        let event = match cause {
            Cause::Event(kind) | Cause::Raised(kind) | Cause::Released(kind) => {
                Some(model.trigger_of(kind))
            }
            Cause::Error => Some(TriggerKind::Catch),
            _ => None,
        };
        let mut guards = EitherWay { model, situation, event, overflows: Vec::new() };
        let mut picker = Picker {
            chart: model.chart,
            program: model.program,
            configuration: &situation.machine,
            guards: &mut guards,
            logic: self.logic,
            budget: self.budget,
            may_skip: self.mode == Mode::Sampling,
            has_skipped: &mut self.has_skipped,
        };
        let picks = cause.trigger().map_or(Ok(Picks::NOTHING), |trigger| picker.pick(trigger));
        if !guards.overflows.is_empty() && self.listed.is_none() {
            self.graph.nodes[from.node].overflows.append(&mut guards.overflows);
        }
        picks
    }

    /// The events that an active state names, and one other if `on _` would take it.
    fn heard_events(&self, active: &[StateId], with_internal: bool) -> Vec<EventKind> {
        let mut kinds = Vec::new();
        for state in active {
            for handler in &self.model.states[state.0].handlers {
                match handler.trigger {
                    TriggerKind::Event(kind) => kinds.push(kind),
                    TriggerKind::Internal(kind) if with_internal => kinds.push(kind),
                    _ => {}
                }
            }
        }
        kinds.sort_unstable();
        kinds.dedup();
        if kinds.pop_if(|kind| *kind == ANY_EVENT).is_some() {
            let is_other = |kind: &EventKind| {
                self.model.trigger_of(*kind) == TriggerKind::Event(*kind)
                    && kinds.binary_search(kind).is_err()
            };
            // Which event was stored matters later, where other states may name it.
            let wanted = if self.model.program.deferred > 0 { usize::MAX } else { 1 };
            let others: Vec<_> =
                (0..self.model.event_kinds).filter(is_other).take(wanted).collect();
            kinds.extend(others);
        }
        kinds
    }

    fn dequeue(&mut self, from: Origin, oldest: &Queued, next: Position) -> Result<(), Exhausted> {
        let mut shorter = from.situation.clone();
        shorter.queue.remove(0);
        let popped = Origin { situation: &shorter, ..from };
        match oldest {
            Queued::Event(kind) => return self.deliver(popped, Cause::Raised(*kind), next),
            Queued::Done(state) => return self.deliver(popped, Cause::Done(*state), next),
            Queued::Perhaps(kinds) => {
                for &kind in kinds {
                    self.deliver(from, Cause::Raised(kind), next)?;
                }
            }
            Queued::Unknown | Queued::Overflow => {
                self.deliver(from, Cause::Raised(ANY_EVENT), next)?;
                for &state in &shorter.machine.active {
                    self.deliver(from, Cause::Done(state), next)?;
                }
            }
        }
        self.follow(popped, Cause::Bookkeeping, vec![NO_RULE], next)
    }

    fn deliver(&mut self, from: Origin, cause: Cause, next: Position) -> Result<(), Exhausted> {
        if cause == Cause::Raised(ANY_EVENT) {
            for kind in self.heard_events(&from.situation.machine.active, true) {
                self.deliver(from, Cause::Raised(kind), next)?;
            }
            return self.follow(from, Cause::Bookkeeping, vec![NO_RULE], next);
        }
        let picks = self.pick(from, cause)?;
        self.follow(from, cause, picks.with_nothing(), next)
    }

    /// Adds the moves in which a timer is the first that is due.
    pub(super) fn pass_time(
        &mut self,
        from: Origin,
        settles_after_waiting: bool,
        next: Position,
    ) -> Result<Waiting, Exhausted> {
        let timers = &from.situation.machine.timers;
        let has_stalls = self.model.has_stalls;
        let later = from.zone.map(if has_stalls { Zone::stalled } else { Zone::later });
        if let Some(later) = &later {
            self.end_stretch_by_time(from, later)?;
            if settles_after_waiting && later.timers() > 0 && Some(later) != from.zone {
                self.follow(from.waiting(later), Cause::When, vec![NO_RULE], next)?;
            }
        }
        for (at, &timer) in timers.iter().enumerate() {
            if from.situation.machine.is_rule_paused(self.model.chart, self.model.program, timer) {
                continue;
            }
            if let Some(later) = &later {
                let may_fire_early = self.model.may_fire_early(timer);
                if !(may_fire_early || later.can_be_due(at)) {
                    continue;
                }
                self.budget.spend((at + 1) * later.size() / 8)?;
                let due = if may_fire_early {
                    Some(later.clone())
                } else if has_stalls {
                    later.where_most_overdue(at)
                } else {
                    later.where_due(at)
                };
                if let Some(due) = due {
                    self.expire(from.waiting(&due), timer, next)?;
                }
            } else {
                // With no deadlines to keep, the tick may as well end here and another begin, unless
                // that would forget which rules are cancelled.
                let has_catch = self.model.program.has_catch();
                self.expire(from, timer, if has_catch { next } else { Position::RETURN })?;
            }
            if self.model.delay(timer) == Some(0) {
                return Ok(Waiting::Impossible);
            }
        }
        let Some(later) = later else { return Ok(Waiting::Untimed) };
        if self.polls_between_rounds {
            return Ok(Waiting::Within(later));
        }
        Ok(later.where_none_due().map_or(Waiting::Impossible, Waiting::Within))
    }

    fn expire(&mut self, from: Origin, timer: RuleId, next: Position) -> Result<(), Exhausted> {
        let Picks { mut choices, nothing } = self.pick(from, Cause::Timer(timer))?;
        if nothing != Formula::FALSE {
            choices.push(Choice { assumed: nothing, ..NO_RULE });
        }
        self.follow(from, Cause::Timer(timer), choices, next)
    }
}

/// How the rest of a tick can pass with no timer due.
pub(super) enum Waiting {
    Impossible,
    Untimed,
    Within(Zone),
}

impl Cause {
    pub(super) fn trigger(self) -> Option<Trigger> {
        Some(match self {
            Self::Event(_) | Self::Raised(_) | Self::Released(_) => Trigger::Event,
            Self::Error => Trigger::Error,
            Self::Done(state) => Trigger::Done(state),
            Self::Always => Trigger::Always,
            Self::Timer(timer) => Trigger::Timer(timer),
            Self::When => Trigger::When,
            Self::Start
            | Self::Work
            | Self::SubMachine(_)
            | Self::Reentry
            | Self::Bookkeeping
            | Self::Stretch
            | Self::Repeat
            | Self::EndOfRepeat(_) => {
                return None;
            }
        })
    }
}
