//! Lists the sets of rules that can be picked together, over every outcome of the opaque guards.

use super::{Budget, Exhausted};
use crate::chart::StateId;
use crate::checks::model::{Cue, Formula, Logic, Model, is_among};
use crate::plan::TransitionId;

pub struct Choice {
    /// What the opaque guards must be for these to be picked.
    pub assumed: Formula,
    /// In written order.
    pub picked: Vec<TransitionId>,
}

pub struct Picks {
    pub choices: Vec<Choice>,
    /// When no rule is picked.
    pub nothing: Formula,
}

/// How many combinations of two regions' picks are all tried by a picker that may skip some.
const FEW: usize = 8;

pub struct Picker<'a> {
    pub model: &'a Model<'a>,
    pub logic: &'a mut Logic,
    pub budget: &'a mut Budget,
    pub active: &'a [StateId],
    pub cue: Cue,
    pub may_skip: bool,
    pub has_skipped: &'a mut bool,
}

impl Picker<'_> {
    /// Asks the whole configuration.
    pub fn all(&mut self) -> Result<Picks, Exhausted> {
        self.budget.spend(self.active.len())?;
        Ok(self.subtree(&mut 0)?.unwrap_or(Picks::NOTHING))
    }

    /// Asks one state.
    pub fn only(&mut self, state: StateId) -> Result<Picks, Exhausted> {
        Ok(self.own(state)?.unwrap_or(Picks::NOTHING))
    }

    /// Asks the active state at `at` and those inside it, and moves `at` past them. `None` is the
    /// common case that nothing can be picked.
    fn subtree(&mut self, at: &mut usize) -> Result<Option<Picks>, Exhausted> {
        let state = self.active[*at];
        let end = self.model.chart[state].end;
        *at += 1;
        let mut inner = None;
        while *at < self.active.len() && self.active[*at].0 < end.0 {
            if let Some(region) = self.subtree(at)? {
                inner = Some(match inner {
                    Some(earlier) => self.beside(earlier, region)?,
                    None => region,
                });
            }
        }
        Ok(match (inner, self.own(state)?) {
            (None, only) | (only, None) => only,
            (Some(inner), Some(own)) if self.cue == Cue::When => Some(self.or_else(own, inner)?),
            (Some(inner), Some(own)) => Some(self.or_else(inner, own)?),
        })
    }

    fn own(&mut self, state: StateId) -> Result<Option<Picks>, Exhausted> {
        let (model, plan) = (self.model, self.model.plan);
        let mut handlers = &model.states[state.0].handlers[..];
        if handlers.len() > FEW {
            self.budget.spend(handlers.len() / FEW)?;
        }
        let (mut picks, mut unasked) = (None, Formula::TRUE);
        while let [handler, rest @ ..] = handlers {
            handlers = rest;
            if !handler.cue.covers(self.cue) {
                continue;
            }
            self.budget.spend(2)?;
            let enabled = model.given(self.logic, handler.enabled, self.active);
            let assumed = self.and(unasked, enabled)?;
            if assumed == Formula::FALSE {
                continue;
            }
            unasked = self.and(unasked, !enabled)?;
            let arms = plan.transitions_of(handler.rule);
            if !arms.clone().any(|arm| self.holds(arm)) {
                self.budget.spend(arms.len())?;
                let picks = picks.get_or_insert(Picks::NOTHING);
                picks.nothing = self.and(picks.nothing, !assumed)?;
                arms.for_each(|arm| picks.choices.push(Choice { assumed, picked: vec![arm] }));
            }
        }
        Ok(picks)
    }

    fn holds(&self, arm: TransitionId) -> bool {
        let targets = self.model.plan[arm].change.as_ref().and_then(|it| it.holds_in.as_ref());
        targets.is_some_and(|targets| targets.iter().all(|&it| is_among(self.active, it)))
    }

    /// `second` is asked only where `first` picks nothing.
    fn or_else(&mut self, mut first: Picks, second: Picks) -> Result<Picks, Exhausted> {
        self.budget.spend(second.choices.len())?;
        for Choice { assumed, picked } in second.choices {
            let assumed = self.and(first.nothing, assumed)?;
            if assumed != Formula::FALSE {
                first.choices.push(Choice { assumed, picked });
            }
        }
        Ok(Picks { nothing: self.and(first.nothing, second.nothing)?, ..first })
    }

    /// Two regions pick at once.
    fn beside(&mut self, left: Picks, right: Picks) -> Result<Picks, Exhausted> {
        let nothing = self.and(left.nothing, right.nothing)?;
        // When skipping, a choice is kept with the first partner that it can have.
        let skips = self.may_skip && left.choices.len() * right.choices.len() > FEW;
        *self.has_skipped |= skips;
        let (left, right) = (left.with_nothing(), right.with_nothing());
        let (mut choices, mut is_paired) = (Vec::new(), vec![false; right.len()]);
        for a in &left {
            let mut has_partner = false;
            self.budget.spend(right.len())?;
            for (b, is_paired) in right.iter().zip(&mut is_paired) {
                if skips && has_partner && *is_paired {
                    continue;
                }
                let assumed = self.and(a.assumed, b.assumed)?;
                let len = a.picked.len() + b.picked.len();
                if assumed != Formula::FALSE && len > 0 {
                    self.budget.spend(1 + len / FEW)?;
                    (has_partner, *is_paired) = (true, true);
                    let mut picked = Vec::with_capacity(len);
                    picked.extend_from_slice(&a.picked);
                    picked.extend_from_slice(&b.picked);
                    choices.push(Choice { assumed, picked });
                }
            }
        }
        Ok(Picks { choices, nothing })
    }

    fn and(&mut self, a: Formula, b: Formula) -> Result<Formula, Exhausted> {
        self.logic.and(a, b).ok_or(Exhausted)
    }
}

impl Picks {
    const NOTHING: Self = Self { choices: Vec::new(), nothing: Formula::TRUE };

    /// The choices, after that of no rule if it can happen.
    pub fn with_nothing(mut self) -> Vec<Choice> {
        if self.nothing != Formula::FALSE {
            self.choices.insert(0, Choice { assumed: self.nothing, picked: Vec::new() });
        }
        self.choices
    }
}
