//! Lets each opaque guard go either way, and each `random` or `choose` take any arm that is eligible.

use std::ops::Range;

use super::situation::Situation;
use crate::chart::{OperationId, RuleId};
use crate::checks::model::{Evaluator, Model, TriggerKind};
use crate::interpreter::{Draw, Exhausted, Guards};
use crate::logic::{Formula, Logic};
use crate::plan::TransitionId;

pub struct EitherWay<'a> {
    pub model: &'a Model<'a>,
    pub situation: &'a Situation,
    /// For rules that have a pattern.
    pub event: Option<TriggerKind>,
    pub overflows: Vec<OperationId>,
}

impl EitherWay<'_> {
    fn given(&self, logic: &mut Logic, formula: Formula) -> Formula {
        self.model.given(logic, formula, &self.situation.machine.active, &self.situation.values)
    }

    /// The arms' guards are asked only if the rule's own may be true.
    fn look_for_overflow(&mut self, id: RuleId) {
        let rule = &self.model.chart[id];
        let Situation { machine, values, .. } = self.situation;
        let mut evaluator = Evaluator::new(self.model.chart, &machine.active, values);
        if rule.guard.as_ref().is_none_or(|it| evaluator.condition(&it.condition) != Some(false)) {
            rule.arms
                .iter()
                .flat_map(|arm| &arm.guard)
                .for_each(|it| _ = evaluator.condition(&it.condition));
        }
        self.overflows.extend(evaluator.overflow);
    }
}

impl Guards for EitherWay<'_> {
    fn enabled(&mut self, rule: RuleId, logic: &mut Logic) -> Result<Formula, Exhausted> {
        let model = self.model;
        let is_asked = |event| model.handlers_of(rule).iter().any(|it| it.trigger.covers(event));
        if !model.chart.operations.is_empty() && self.event.is_none_or(is_asked) {
            self.look_for_overflow(rule);
        }
        let Some(event) = self.event else {
            return Ok(self.given(logic, model.conditions[rule.0].enabled));
        };
        let mut enabled = Formula::FALSE;
        let mut handlers = model.handlers_of(rule);
        while let [handler, later @ ..] = handlers {
            handlers = later;
            if handler.trigger.covers(event) {
                let matches = self.given(logic, handler.enabled);
                enabled = logic.or(enabled, matches).ok_or(Exhausted)?;
            }
        }
        Ok(enabled)
    }

    fn draw(
        &mut self,
        rule: RuleId,
        arms: Range<usize>,
        logic: &mut Logic,
    ) -> Result<Draw, Exhausted> {
        let takeable = self.model.conditions[rule.0].arms.iter().map(|&it| self.given(logic, it));
        // With no arm, the rule would not have been enabled.
        Ok(Draw { arms: arms.map(TransitionId).zip(takeable).collect(), no_arm: Formula::FALSE })
    }
}
