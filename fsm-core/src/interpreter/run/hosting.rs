//! What a run does for its host, and what it asks of its own sub-machines.

use super::activation::{Activation, Progress};
use super::{Notice, Outcome, Run, UserCode};
use crate::chart::{StateId, SubMachineId};
use crate::interpreter::{Configuration, Effects, Failed, is_among};
use crate::program::{Call, Request};

impl<'a, E: Clone> Run<'a, E> {
    /// The sub-machine of an active host.
    pub fn sub_machine(&self, id: SubMachineId) -> Option<&Self> {
        let is_active = is_among(&self.configuration.active, self.chart[id].host);
        self.sub_machines.get(&id).filter(|_| is_active)
    }

    pub(super) fn sub_machine_ids(&self) -> impl Iterator<Item = SubMachineId> + use<E> {
        (0..self.chart.sub_machines.len()).map(SubMachineId)
    }

    /// Makes the machine, and enters none of its states.
    pub(super) fn make<U: UserCode<Event = E>>(
        &mut self,
        start_in: Option<StateId>,
        user: &mut U,
    ) -> Result<(), U::Error> {
        user.switch_to(self.part);
        self.is_open = false;
        let mut call = self.activate(user, Progress::default());
        _ = self.interpreter.make(start_in, &mut self.configuration, &mut call);
        let error = call.give_up();
        self.deactivate(call);
        error.map_or(Ok(()), Err)
    }

    pub(super) fn enter_whole<U: UserCode<Event = E>>(
        &mut self,
        call: &mut Activation<'a, '_, U>,
    ) -> Result<(), Failed> {
        if !std::mem::replace(&mut self.is_open, true) {
            self.active().iter().for_each(|&state| call.user.notice(Notice::Entered(state)));
            call.user.notice(Notice::Stepped);
        }
        let entries = &self.program.hosted.enter;
        let result = self.interpreter.run_whole(entries, &mut self.configuration, call);
        result.or_else(|Failed| self.catch(call))
    }

    pub(super) fn stop_whole<U: UserCode<Event = E>>(
        &mut self,
        call: &mut Activation<'a, '_, U>,
    ) -> Result<(), Failed> {
        self.is_open = false;
        let exits = &self.program.hosted.stop;
        let result = self.interpreter.run_whole(exits, &mut self.configuration, call);
        call.drop_queue();
        self.active().iter().rev().for_each(|&state| call.user.notice(Notice::Exited(state)));
        call.user.notice(Notice::Stepped);
        result
    }

    /// Asks each sub-machine that is running when its turn comes. Says whether any step was taken.
    pub(super) fn ask_each<U: UserCode<Event = E>>(
        &mut self,
        request: Request,
        call: &mut Activation<'a, '_, U>,
    ) -> Result<bool, Failed> {
        let before = call.progress.steps;
        for id in self.sub_machine_ids() {
            if self.configuration.is_running(self.chart, id) {
                self.ask(id, request, call)?;
            }
        }
        Ok(call.progress.steps != before)
    }

    pub(super) fn ask<U: UserCode<Event = E>>(
        &mut self,
        id: SubMachineId,
        request: Request,
        call: &mut Activation<'a, '_, U>,
    ) -> Result<(), Failed> {
        let result = self.interpreter.ask(id, request, &mut self.configuration, call);
        result.or_else(|Failed| self.catch(call))
    }

    /// After an error that a machine around this one may yet catch.
    pub(super) fn hand_error_on(&mut self) {
        self.configuration.hand_error_on(self.chart, self.program);
    }

    fn is_all_open(&self) -> bool {
        let mut inner = self.sub_machine_ids().filter_map(|id| self.sub_machine(id));
        self.is_open && self.configuration.is_all_open() && inner.all(Self::is_all_open)
    }

    /// Every state then counts as open, and no rule as cancelled, in this machine and in all inside it.
    pub(super) fn clear_marks(&mut self) {
        self.is_open = true;
        self.configuration.clear_marks();
        self.sub_machines.values_mut().for_each(Self::clear_marks);
        for id in self.sub_machine_ids() {
            // One that starts in a final state is done, even if an error kept it from being entered.
            if self.sub_machine(id).is_some_and(Self::is_done) {
                self.configuration.set_sub_machine_done(self.chart[id].host);
            }
        }
    }
}

impl<U: UserCode> Activation<'_, '_, U> {
    pub fn make_sub_machine(&mut self, id: SubMachineId) -> Result<(), U::Error> {
        let mut made = Run::new(self.parts, self.parts[self.part].sub_machines[id.0]);
        let result = made.make(None, self.user);
        self.user.switch_to(self.part);
        result.map(|()| self.made_sub_machines.push((id, made)))
    }

    /// `event` is for an `Offer`.
    pub fn request(
        &mut self,
        id: SubMachineId,
        request: Request,
        event: Option<U::Event>,
        machine: &mut Configuration,
    ) -> Result<Outcome, U::Error> {
        let inner = self.sub_machines.get_mut(&id).expect("an active host has a sub-machine");
        let is_pointless = match request {
            Request::Enter => inner.is_all_open(),
            Request::Stop | Request::Offer => !inner.is_open,
            _ => false,
        };
        if is_pointless {
            return Ok(Outcome::Ignored);
        }
        let may_finish = request == Request::Enter || !inner.is_done();
        self.user.switch_to(inner.part);
        let mut call = inner.activate(self.user, self.progress);
        call.event = event;
        let error = inner.run(Call::Hosted(request), true, &mut call);
        let outcome = call.outcome;
        self.progress = call.progress;
        inner.deactivate(call);
        self.user.switch_to(self.part);
        if may_finish && inner.is_done() {
            self.finish_host(self.chart, &self.program.hosts[id.0], machine);
        }
        if outcome != Outcome::Deferred {
            self.note(outcome);
        }
        error.map_or(Ok(outcome), Err)
    }
}
