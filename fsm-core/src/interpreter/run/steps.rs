//! The steps of a run: picks rules and fires them, stores events, and offers errors to `catch` rules.

use std::ops::Range;

use super::activation::Activation;
use super::{Notice, Outcome, Overrun, Run, UserCode, View};
use crate::chart::{Response, RuleId};
use crate::interpreter::{Budget, Draw, Exhausted, Failed, Guards, Picker};
use crate::logic::{Formula, Logic};
use crate::plan::TransitionId;
use crate::program::Trigger;

impl<E> Run<'_, E> {
    pub(super) fn enter<U: UserCode>(&mut self, call: &mut Activation<U>) -> Result<(), Failed> {
        match self.interpreter.start(&mut self.configuration, call) {
            // Without a machine there is nothing to catch it.
            Err(Failed) if !self.configuration.active.is_empty() => self.catch(call),
            result => result,
        }
    }

    /// Says whether there were any `tick` blocks.
    pub(super) fn work<U: UserCode>(&mut self, call: &mut Activation<U>) -> Result<bool, Failed> {
        loop {
            match self.interpreter.work(&mut self.configuration, call) {
                Ok(false) => return Ok(false),
                Ok(true) => {
                    call.note(Outcome::Handled);
                    return Ok(true);
                }
                Err(Failed) => self.catch(call)?,
            }
        }
    }

    /// For any trigger but an event or an error. Says whether a rule fired.
    pub(super) fn take_step<U: UserCode>(
        &mut self,
        trigger: Trigger,
        call: &mut Activation<U>,
    ) -> Result<bool, Failed> {
        self.interpreter.before_picking(trigger, &mut self.configuration, call)?;
        let picked = self.pick(trigger, None, call);
        self.fire_or_catch(trigger, picked, call)
    }

    /// Offers an event that is not from the store. Says whether a rule fired.
    pub(super) fn offer<U: UserCode<Event = E>>(
        &mut self,
        event: E,
        call: &mut Activation<U>,
    ) -> Result<bool, Failed> {
        let picked = self.pick(Trigger::Event, Some(&event), call);
        if self.program.response(&picked) != Response::Defer {
            return self.handle(&event, picked, call);
        }
        if self.stored.len() >= self.program.deferred {
            call.user.notice(Notice::Overran(Overrun::DeferredFull));
            call.note(Outcome::Overrun);
            return Ok(false);
        }
        self.stored.push(event);
        call.note(Outcome::Deferred);
        self.fire_or_catch(Trigger::Event, picked, call)
    }

    /// Offers the oldest stored event that is not deferred now. Says whether there was one.
    pub(super) fn release<U: UserCode<Event = E>>(
        &mut self,
        call: &mut Activation<U>,
    ) -> Result<bool, Failed> {
        for place in 0..self.stored.len() {
            let event = self.stored.remove(place);
            let picked = self.pick(Trigger::Event, Some(&event), call);
            if self.program.response(&picked) != Response::Defer {
                return self.handle(&event, picked, call).map(|_| true);
            }
            self.stored.insert(place, event);
        }
        Ok(false)
    }

    fn handle<U: UserCode<Event = E>>(
        &mut self,
        event: &E,
        picked: Vec<TransitionId>,
        call: &mut Activation<U>,
    ) -> Result<bool, Failed> {
        if picked.is_empty() {
            call.user.notice(Notice::Ignored(event));
        }
        self.fire_or_catch(Trigger::Event, picked, call)
    }

    /// Says whether a rule fired, other than an `ignore` or a `defer`.
    fn fire_or_catch<U: UserCode>(
        &mut self,
        trigger: Trigger,
        picked: Vec<TransitionId>,
        call: &mut Activation<U>,
    ) -> Result<bool, Failed> {
        self.fire(trigger, picked, call).or_else(|Failed| {
            if !self.interpreter.entered().is_empty() {
                call.note(Outcome::Transitioned);
            }
            self.catch(call).map(|()| true)
        })
    }

    /// The step that failed and the catch's own count as one.
    fn catch<U: UserCode>(&mut self, call: &mut Activation<U>) -> Result<(), Failed> {
        call.clock.cancel();
        let picked = self.pick(Trigger::Error, None, call);
        if picked.is_empty() {
            return Err(Failed);
        }
        call.error = None;
        self.fire(Trigger::Error, picked, call).map(|_| ())
    }

    fn fire<U: UserCode>(
        &mut self,
        trigger: Trigger,
        mut picked: Vec<TransitionId>,
        call: &mut Activation<U>,
    ) -> Result<bool, Failed> {
        self.interpreter.fire(trigger, &mut picked, &mut self.configuration, call)?;
        if self.program.response(&picked) != Response::Fire {
            return Ok(false);
        }
        let has_target = picked.iter().any(|&arm| self.program[arm].domain.is_some());
        call.note(if has_target { Outcome::Transitioned } else { Outcome::Handled });
        call.steps += 1;
        Ok(true)
    }

    fn pick<U: UserCode>(
        &mut self,
        trigger: Trigger,
        event: Option<&U::Event>,
        call: &mut Activation<U>,
    ) -> Vec<TransitionId> {
        let mut picker = Picker {
            chart: self.chart,
            program: self.program,
            configuration: &self.configuration,
            guards: &mut Answers {
                user: call.user,
                event,
                error: call.error.as_ref(),
                view: View::new(self.chart, &self.configuration, &call.clock),
            },
            logic: &mut self.logic,
            budget: &mut Budget(usize::MAX),
            may_skip: false,
            has_skipped: &mut false,
        };
        let choice = picker.pick(trigger).ok().and_then(|mut picks| picks.choices.pop());
        choice.map(|choice| choice.picked).unwrap_or_default()
    }
}

struct Answers<'a, U: UserCode> {
    user: &'a mut U,
    event: Option<&'a U::Event>,
    /// While there is one, only `catch` rules are asked.
    error: Option<&'a U::Error>,
    view: View<'a>,
}

impl<U: UserCode> Guards for Answers<'_, U> {
    fn enabled(&mut self, rule: RuleId, _: &mut Logic) -> Result<Formula, Exhausted> {
        let is_enabled = match self.error {
            Some(error) => self.user.catches(rule, error, &self.view),
            None => self.user.is_enabled(rule, self.event, &self.view),
        };
        Ok(if is_enabled { Formula::TRUE } else { Formula::FALSE })
    }

    fn draw(&mut self, rule: RuleId, arms: Range<usize>, _: &mut Logic) -> Result<Draw, Exhausted> {
        let arm = (arms.start + self.user.draw(rule, &self.view)).min(arms.end - 1);
        Ok(Draw { arms: vec![(TransitionId(arm), Formula::TRUE)], no_arm: Formula::FALSE })
    }
}
