//! The steps of a run: picks rules and fires them, stores events, and offers errors to `catch` rules.

use super::activation::Activation;
use super::answers::Question;
use super::{Notice, Outcome, Overrun, Run, UserCode};
use crate::chart::Response;
use crate::interpreter::Failed;
use crate::plan::TransitionId;
use crate::program::Trigger;

impl<'a, E: Clone> Run<'a, E> {
    pub(super) fn enter<U: UserCode<Event = E>>(
        &mut self,
        call: &mut Activation<'a, '_, U>,
    ) -> Result<(), Failed> {
        match self.interpreter.start(&mut self.configuration, call) {
            // Without a machine there is nothing to catch it.
            Err(Failed) if !self.configuration.active.is_empty() => self.catch(call),
            result => result,
        }
    }

    /// Says whether there were any `tick` blocks.
    pub(super) fn work<U: UserCode<Event = E>>(
        &mut self,
        call: &mut Activation<'a, '_, U>,
    ) -> Result<bool, Failed> {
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
    pub(super) fn take_step<U: UserCode<Event = E>>(
        &mut self,
        trigger: Trigger,
        call: &mut Activation<'a, '_, U>,
    ) -> Result<bool, Failed> {
        self.interpreter.before_picking(trigger, &mut self.configuration, call)?;
        let picked = self.pick(trigger, None, call);
        self.fire_or_catch(trigger, picked, call)
    }

    /// Offers an event that is not from the store. Says whether a rule fired.
    pub(super) fn offer<U: UserCode<Event = E>>(
        &mut self,
        event: E,
        call: &mut Activation<'a, '_, U>,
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
        call: &mut Activation<'a, '_, U>,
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
        call: &mut Activation<'a, '_, U>,
    ) -> Result<bool, Failed> {
        if picked.is_empty() {
            call.user.notice(Notice::Ignored(event));
        }
        call.forwarded = Some(event.clone());
        self.fire_or_catch(Trigger::Event, picked, call)
    }

    /// Says whether a rule fired, other than an `ignore` or a `defer`.
    fn fire_or_catch<U: UserCode<Event = E>>(
        &mut self,
        trigger: Trigger,
        picked: Vec<TransitionId>,
        call: &mut Activation<'a, '_, U>,
    ) -> Result<bool, Failed> {
        self.fire(trigger, picked, call).or_else(|Failed| {
            if !self.interpreter.entered().is_empty() {
                call.note(Outcome::Transitioned);
            }
            self.catch(call).map(|()| true)
        })
    }

    /// The step that failed and the catch's own count as one.
    pub(super) fn catch<U: UserCode<Event = E>>(
        &mut self,
        call: &mut Activation<'a, '_, U>,
    ) -> Result<(), Failed> {
        call.cancel();
        let picked = self.pick(Trigger::Error, None, call);
        if picked.is_empty() {
            return Err(Failed);
        }
        call.error = None;
        self.fire(Trigger::Error, picked, call).map(|_| ())
    }

    fn fire<U: UserCode<Event = E>>(
        &mut self,
        trigger: Trigger,
        mut picked: Vec<TransitionId>,
        call: &mut Activation<'a, '_, U>,
    ) -> Result<bool, Failed> {
        self.interpreter.fire(trigger, &mut picked, &mut self.configuration, call)?;
        if self.program.response(&picked) != Response::Fire {
            return Ok(false);
        }
        let has_target = picked.iter().any(|&arm| self.program[arm].domain.is_some());
        call.note(if has_target { Outcome::Transitioned } else { Outcome::Handled });
        call.progress.steps += 1;
        Ok(true)
    }

    fn pick<U: UserCode<Event = E>>(
        &self,
        trigger: Trigger,
        event: Option<&E>,
        call: &mut Activation<'a, '_, U>,
    ) -> Vec<TransitionId> {
        let question = Question { trigger, event, error: call.error.as_ref(), will_fire: true };
        self.answer(question, (&call.clock, &call.sub_machines), call.user)
    }
}
