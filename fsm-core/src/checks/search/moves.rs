//! Everything that can happen next in a situation, in the order of a step and of a tick.

use super::graph::{Cause, Status};
use super::pick::{Choice, Picker};
use super::step::{Configuration, Phase};
use super::zone::Zone;
use super::{Exhausted, Mode, Search};
use crate::chart::RuleId;
use crate::checks::model::{ANY_EVENT, Cue, EventKind, Formula, Queued};

/// A node, or what it has become by the time that rules are picked.
#[derive(Clone, Copy)]
pub struct Origin<'a> {
    pub node: usize,
    pub configuration: &'a Configuration,
    pub zone: Option<&'a Zone>,
}

const NO_RULE: Choice = Choice { assumed: Formula::TRUE, picked: Vec::new() };

impl Search<'_> {
    pub(super) fn add_moves(&mut self, from: Origin) -> Result<Status, Exhausted> {
        let configuration = from.configuration;
        if configuration.is_done(self.model) {
            return Ok(Status::Settled);
        }
        if self.has_always {
            // Even a settled machine may find an `always` enabled, since the context can change.
            let always = self.picker(configuration, Cue::Always).all()?;
            self.follow(from, Cause::Always, always.choices, configuration.phase)?;
            if always.nothing == Formula::FALSE {
                return Ok(Status::Transient);
            }
        }
        match (configuration.queue.first(), configuration.phase) {
            (Some(Queued::Overflow), _) => return Ok(Status::Overrun),
            (Some(oldest), _) => return self.dequeue(from, oldest).map(|()| Status::Transient),
            (None, Phase::Work) => self.work(from)?,
            (None, Phase::Timers) => self.pass_time(from)?,
            (None, Phase::Resting) => {
                for kind in self.heard_events(configuration) {
                    let picks = self.picker(configuration, Cue::Event(kind)).all()?;
                    self.follow(from, Cause::Event(kind), picks.choices, Phase::Resting)?;
                }
                self.pass_time(from)?;
            }
        }
        Ok(Status::Settled)
    }

    fn picker<'a>(&'a mut self, configuration: &'a Configuration, cue: Cue) -> Picker<'a> {
        Picker {
            model: self.model,
            logic: self.logic,
            budget: self.budget,
            active: &configuration.active,
            cue,
            may_skip: self.mode == Mode::Sampling,
            has_skipped: &mut self.has_skipped,
        }
    }

    /// The events that an active state names, and one other if `on _` would take it.
    fn heard_events(&self, configuration: &Configuration) -> Vec<EventKind> {
        let mut kinds = Vec::new();
        for state in &configuration.active {
            for handler in &self.model.states[state.0].handlers {
                if let Cue::Event(kind) = handler.cue {
                    kinds.push(kind);
                }
            }
        }
        kinds.sort_unstable();
        kinds.dedup();
        if kinds.pop_if(|kind| *kind == ANY_EVENT).is_some() {
            kinds.extend((0..self.model.event_kinds).find(|&at| kinds.get(at) != Some(&at)));
        }
        kinds
    }

    fn dequeue(&mut self, from: Origin, oldest: &Queued) -> Result<(), Exhausted> {
        let mut shorter = from.configuration.clone();
        shorter.queue.remove(0);
        let popped = Origin { configuration: &shorter, ..from };
        match oldest {
            Queued::Event(_) | Queued::Done(_) => return self.deliver(popped, oldest),
            Queued::Perhaps(kinds) => {
                kinds.iter().try_for_each(|&kind| self.deliver(from, &Queued::Event(kind)))?;
            }
            Queued::Unknown | Queued::Overflow => {
                self.deliver(from, &Queued::Event(ANY_EVENT))?;
                shorter.active.iter().try_for_each(|&it| self.deliver(from, &Queued::Done(it)))?;
            }
        }
        self.follow(popped, Cause::Bookkeeping, vec![NO_RULE], shorter.phase)
    }

    fn deliver(&mut self, from: Origin, queued: &Queued) -> Result<(), Exhausted> {
        let configuration = from.configuration;
        let (cause, choices) = match *queued {
            Queued::Event(ANY_EVENT) => {
                for kind in self.heard_events(configuration) {
                    self.deliver(from, &Queued::Event(kind))?;
                }
                (Cause::Bookkeeping, vec![NO_RULE])
            }
            Queued::Event(kind) => {
                let picks = self.picker(configuration, Cue::Event(kind)).all()?;
                (Cause::Raised(kind), picks.with_nothing())
            }
            Queued::Done(state) if configuration.has_finished(self.model, state) => {
                let picks = self.picker(configuration, Cue::Done).only(state)?;
                (Cause::Done(state), picks.with_nothing())
            }
            _ => (Cause::Bookkeeping, vec![NO_RULE]),
        };
        self.follow(from, cause, choices, configuration.phase)
    }

    /// The first two phases of a tick: the next timer fires, or else the `when` rules are asked.
    fn pass_time(&mut self, from: Origin) -> Result<(), Exhausted> {
        let (model, configuration) = (self.model, from.configuration);
        let later = from.zone.map(Zone::later);
        for (at, &timer) in configuration.timers.iter().enumerate() {
            if let Some(later) = &later {
                self.budget.spend((at + 1) * configuration.timers.len().pow(2) / 8)?;
                if let Some(due) = later.where_due(at) {
                    self.expire(Origin { zone: Some(&due), ..from }, timer, Phase::Timers)?;
                }
            } else {
                self.expire(from, timer, Phase::Resting)?;
            }
            if model.delay(timer) == Some(0) {
                return Ok(());
            }
        }
        let quiet = match later.map(Zone::where_none_due) {
            Some(None) => return Ok(()),
            quiet => quiet.flatten(),
        };
        let picks = self.picker(configuration, Cue::When).all()?;
        let phase = if self.has_work { Phase::Work } else { Phase::Resting };
        let is_idle = phase == configuration.phase && quiet.as_ref() == from.zone;
        let choices = if is_idle { picks.choices } else { picks.with_nothing() };
        self.follow(Origin { zone: quiet.as_ref(), ..from }, Cause::When, choices, phase)
    }

    fn expire(&mut self, from: Origin, timer: RuleId, phase: Phase) -> Result<(), Exhausted> {
        let model = self.model;
        let assumed = model.given(self.logic, model.guards[timer.0], &from.configuration.active);
        let arms = model.plan.transitions_of(timer);
        let mut choices: Vec<_> = arms.map(|arm| Choice { assumed, picked: vec![arm] }).collect();
        choices.push(Choice { assumed: !assumed, ..NO_RULE });
        choices.retain(|choice| choice.assumed != Formula::FALSE);
        self.follow(from, Cause::Timer(timer), choices, phase)
    }

    fn work(&mut self, from: Origin) -> Result<(), Exhausted> {
        let mut worked = from.configuration.clone();
        for state in &from.configuration.active {
            let raised = &self.model.states[state.0].on_tick;
            self.budget.spend(raised.len())?;
            worked.raise(self.model, raised);
        }
        let from = Origin { configuration: &worked, ..from };
        self.follow(from, Cause::Bookkeeping, vec![NO_RULE], Phase::Resting)
    }
}
