//! Picks rules by the user's answers, to fire them or only to know whether any would be picked.

use std::ops::Range;

use super::time::Timed;
use super::{Notice, Run, SubMachines, UserCode, View};
use crate::chart::{self, Response, RuleId};
use crate::interpreter::{Budget, Draw, Exhausted, Guards, Picker};
use crate::logic::{Formula, Logic};
use crate::plan::TransitionId;
use crate::program::Trigger;

/// What rules are picked for.
pub struct Question<'q, U: UserCode> {
    pub trigger: Trigger,
    pub event: Option<&'q U::Event>,
    /// While there is one, only `catch` rules are asked.
    pub error: Option<&'q U::Error>,
    /// Otherwise nothing is drawn, and nothing is told.
    pub will_fire: bool,
}

impl<'a, E: Clone> Run<'a, E> {
    pub fn can<U: UserCode<Event = E>>(&self, event: &E, user: &mut U) -> bool {
        let picked = self.would_pick(event, user);
        picked.iter().any(|&arm| self.program[arm].response != Response::Ignore)
    }

    fn would_pick<U: UserCode<Event = E>>(&self, event: &E, user: &mut U) -> Vec<TransitionId> {
        user.switch_to(self.part);
        let event = Some(event);
        let question = Question { trigger: Trigger::Event, event, error: None, will_fire: false };
        self.answer(question, (&self.clock, &self.sub_machines), user)
    }

    pub(super) fn answer<U: UserCode<Event = E>>(
        &self,
        question: Question<U>,
        (clock, sub_machines): Timed<'_, 'a, E>,
        user: &mut U,
    ) -> Vec<TransitionId> {
        let trigger = question.trigger;
        let view = View::new(self.chart, &self.configuration, clock);
        let mut picker = Picker {
            chart: self.chart,
            program: self.program,
            configuration: &self.configuration,
            guards: &mut Answers { run: self, sub_machines, user, question, view },
            logic: &mut self.logic.borrow_mut(),
            budget: &mut Budget(usize::MAX),
            may_skip: false,
            has_skipped: &mut false,
        };
        let choice = picker.pick(trigger).ok().and_then(|mut picks| picks.choices.pop());
        choice.map(|choice| choice.picked).unwrap_or_default()
    }
}

struct Answers<'r, 'a, U: UserCode> {
    run: &'r Run<'a, U::Event>,
    sub_machines: &'r SubMachines<'a, U::Event>,
    user: &'r mut U,
    question: Question<'r, U>,
    view: View<'r>,
}

impl<U: UserCode> Answers<'_, '_, U> {
    fn is_enabled(&mut self, rule: RuleId) -> bool {
        let chart = self.run.chart;
        let event = self.question.event;
        if let Some(error) = self.question.error {
            return self.user.catches(rule, error, &self.view);
        }
        if !self.user.is_enabled(rule, event, &self.view) {
            if event.is_none_or(|event| self.user.matches(rule, event)) {
                self.refuse(rule);
            }
            return false;
        }
        let (Response::Forward, Some(id), Some(event)) =
            (chart[rule].response, chart[chart[rule].source].sub_machine, event)
        else {
            return true;
        };
        let is_wanted = !self.sub_machines[&id].would_pick(event, self.user).is_empty();
        self.user.switch_to(self.run.part);
        is_wanted
    }

    fn refuse(&mut self, rule: RuleId) {
        use chart::Trigger::{On, Timeout, Timer};
        if self.question.will_fire
            && matches!(self.run.chart[rule].trigger, On(_) | Timer(_) | Timeout(_))
        {
            self.user.notice(Notice::Refused(TransitionId(self.run.program.arms(rule).start)));
        }
    }
}

impl<U: UserCode> Guards for Answers<'_, '_, U> {
    fn enabled(&mut self, rule: RuleId, _: &mut Logic) -> Result<Formula, Exhausted> {
        Ok(if self.is_enabled(rule) { Formula::TRUE } else { Formula::FALSE })
    }

    fn draw(&mut self, rule: RuleId, arms: Range<usize>, _: &mut Logic) -> Result<Draw, Exhausted> {
        if !self.user.has_arm(rule, &self.view) {
            self.refuse(rule);
            return Ok(Draw { arms: Vec::new(), no_arm: Formula::TRUE });
        }
        let taken = if self.question.will_fire { self.user.draw(rule, &self.view) } else { 0 };
        let arms = vec![(TransitionId(arms.start + taken), Formula::TRUE)];
        Ok(Draw { arms, no_arm: Formula::FALSE })
    }
}
