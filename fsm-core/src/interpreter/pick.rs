//! Walks a tree of rules, and lists the sets that can be picked together over every outcome of the
//! guards. Where each guard is plainly true or false, there is at most one.

use std::ops::Range;

use super::{Configuration, branch_among, is_among};
use crate::chart::{Chart, RuleId};
use crate::logic::{Formula, Logic};
use crate::plan::TransitionId;
use crate::program::{Node, Program, Trigger};

/// Answers for the user's patterns, guards, weights and scores.
pub trait Guards {
    /// When the rule's pattern matches and its guard is true.
    fn enabled(&mut self, rule: RuleId, logic: &mut Logic) -> Result<Formula, Exhausted>;

    /// Which of its `arms` an enabled `random` or `choose` can take.
    fn draw(
        &mut self,
        rule: RuleId,
        arms: Range<usize>,
        logic: &mut Logic,
    ) -> Result<Draw, Exhausted>;
}

/// The formulas overlap where a draw can go several ways. Together they leave no case out.
pub struct Draw {
    /// Each arm, and when it can be taken.
    pub arms: Vec<(TransitionId, Formula)>,
    /// When the rule can be left with no arm, and so not be enabled after all.
    pub no_arm: Formula,
}

/// The work that is left, in units of about one state handled.
pub struct Budget(pub usize);

/// The budget has run out.
pub struct Exhausted;

impl Budget {
    /// The least that one visit to a configuration costs. Large ones cost more.
    pub const VISIT: usize = 16;

    pub fn spend(&mut self, work: usize) -> Result<(), Exhausted> {
        if work > self.0 {
            self.0 = 0;
            return Err(Exhausted);
        }
        self.0 -= work;
        Ok(())
    }
}

pub struct Choice {
    /// What the opaque guards must be for these to be picked.
    pub assumed: Formula,
    /// In written order.
    pub picked: Vec<TransitionId>,
}

pub struct Picks {
    pub choices: Vec<Choice>,
    /// When it can be that no rule is picked.
    pub nothing: Formula,
}

/// How many combinations of two regions' picks are all tried by a picker that may skip some.
const FEW: usize = 8;

pub struct Picker<'a> {
    pub chart: &'a Chart,
    pub program: &'a Program,
    pub configuration: &'a Configuration,
    pub guards: &'a mut dyn Guards,
    pub logic: &'a mut Logic,
    pub budget: &'a mut Budget,
    pub may_skip: bool,
    pub has_skipped: &'a mut bool,
}

impl Picker<'_> {
    pub fn pick(&mut self, trigger: Trigger) -> Result<Picks, Exhausted> {
        let chart = self.chart;
        let program = self.program;
        let picks = match trigger {
            _ if self.configuration.is_done(chart) => None,
            Trigger::Event => self.whole(&program.on_event)?,
            Trigger::Always => self.whole(&program.on_always)?,
            Trigger::When => self.whole(&program.on_when)?,
            Trigger::Error => self.tree(&program.on_error)?,
            Trigger::Timer(rule) => match program.timer(rule).and_then(|it| it.on_timeout.as_ref())
            {
                Some(tree) => self.whole(tree)?,
                None => self.rules(&[rule])?,
            },
            Trigger::Done(state) if self.configuration.has_finished(chart, state) => {
                self.tree(branch_among(&program.on_done, &[state]))?
            }
            Trigger::Done(_) => None,
        };
        Ok(picks.unwrap_or(Picks::NOTHING))
    }

    fn whole(&mut self, tree: &[Node]) -> Result<Option<Picks>, Exhausted> {
        self.budget.spend(self.configuration.active.len())?;
        self.tree(tree)
    }

    /// `None` is the common case that nothing can be picked.
    fn tree(&mut self, mut tree: &[Node]) -> Result<Option<Picks>, Exhausted> {
        let mut picks = None;
        while let [node, later @ ..] = tree
            && !matches!(picks, Some(Picks { nothing: Formula::FALSE, .. }))
        {
            tree = later;
            let next = self.node(node)?;
            picks = self.or_else(picks, next)?;
        }
        Ok(picks)
    }

    fn node(&mut self, node: &Node) -> Result<Option<Picks>, Exhausted> {
        let active = &self.configuration.active;
        let mut picks = None;
        match node {
            Node::Rules(rules) => return self.rules(rules),
            Node::IfActive(branches) => return self.tree(branch_among(branches, active)),
            Node::IfFailedIn(branches) => {
                let failed = self.configuration.failed();
                let mut branches = branches.iter();
                let around =
                    branches.find(|it| failed.is_some_and(|at| self.chart.contains(it.state, at)));
                return around.map_or(Ok(None), |branch| self.tree(&branch.body));
            }
            Node::Gather(body) => return self.tree(body),
            // The rules of the other arms don't match the event.
            Node::IfEvent(arms) => {
                for arm in arms {
                    let next = self.tree(&arm.body)?;
                    picks = self.or_else(picks, next)?;
                }
            }
            Node::Regions(regions) => {
                for region in regions {
                    // A search may have left the region out.
                    if is_among(active, region.state)
                        && let Some(own) = self.tree(&region.body)?
                    {
                        picks = Some(match picks {
                            Some(earlier) => self.beside(earlier, own)?,
                            None => own,
                        });
                    }
                }
            }
        }
        Ok(picks)
    }

    fn rules(&mut self, mut rules: &[RuleId]) -> Result<Option<Picks>, Exhausted> {
        if rules.len() > FEW {
            self.budget.spend(rules.len() / FEW)?;
        }
        let mut choices = Vec::new();
        let mut unasked = Formula::TRUE;
        let mut held = Formula::FALSE;
        while let [rule, ref later @ ..] = *rules
            && !matches!(unasked, Formula::FALSE)
        {
            rules = later;
            let paused_with = self.program.rules[rule.0].paused_with;
            if self.configuration.is_cancelled(rule)
                || paused_with.is_some_and(|state| self.configuration.is_paused(self.chart, state))
            {
                continue;
            }
            let enabled = self.guards.enabled(rule, self.logic)?;
            if matches!(enabled, Formula::FALSE) {
                continue;
            }
            self.budget.spend(2)?;
            let assumed = self.and(unasked, enabled)?;
            if matches!(assumed, Formula::FALSE) {
                continue;
            }
            unasked = self.and(unasked, !enabled)?;
            let arms = self.program.arms(rule);
            self.budget.spend(arms.end - arms.start)?;
            let mut take = |this: &mut Self, arm, assumed| {
                if this.holds(arm) {
                    held = this.or(held, assumed)?;
                } else if !matches!(assumed, Formula::FALSE) {
                    choices.push(Choice { assumed, picked: vec![arm] });
                }
                Ok(())
            };
            if self.chart[rule].choice.is_none() {
                take(self, TransitionId(arms.start), assumed)?;
                continue;
            }
            let draw = self.guards.draw(rule, arms, self.logic)?;
            for (arm, can_be_taken) in draw.arms {
                let assumed = self.and(assumed, can_be_taken)?;
                take(self, arm, assumed)?;
            }
            let lacks_arm = self.and(assumed, draw.no_arm)?;
            unasked = self.or(unasked, lacks_arm)?;
        }
        if choices.is_empty() {
            return Ok(None);
        }
        let nothing =
            if matches!(held, Formula::FALSE) { unasked } else { self.or(held, unasked)? };
        Ok(Some(Picks { choices, nothing }))
    }

    fn holds(&self, arm: TransitionId) -> bool {
        let Some(targets) = &self.program[arm].holds_in else { return false };
        targets.iter().all(|&target| is_among(&self.configuration.active, target))
    }

    /// `second` is asked only where `first` picks nothing.
    fn or_else(
        &mut self,
        first: Option<Picks>,
        second: Option<Picks>,
    ) -> Result<Option<Picks>, Exhausted> {
        let Some(mut first) = first else { return Ok(second) };
        let Some(second) = second else { return Ok(Some(first)) };
        self.budget.spend(second.choices.len())?;
        for Choice { assumed, picked } in second.choices {
            let assumed = self.and(first.nothing, assumed)?;
            if assumed != Formula::FALSE {
                first.choices.push(Choice { assumed, picked });
            }
        }
        Ok(Some(Picks { nothing: self.and(first.nothing, second.nothing)?, ..first }))
    }

    /// Two regions pick at once.
    fn beside(&mut self, left: Picks, right: Picks) -> Result<Picks, Exhausted> {
        let nothing = self.and(left.nothing, right.nothing)?;
        // When skipping, a choice is kept with the first partner that it can have.
        let skips = self.may_skip && left.choices.len() * right.choices.len() > FEW;
        *self.has_skipped |= skips;
        let left = left.with_nothing();
        let right = right.with_nothing();
        let mut choices = Vec::new();
        let mut is_paired = vec![false; right.len()];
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

    fn or(&mut self, a: Formula, b: Formula) -> Result<Formula, Exhausted> {
        self.logic.or(a, b).ok_or(Exhausted)
    }
}

impl Picks {
    pub const NOTHING: Self = Self { choices: Vec::new(), nothing: Formula::TRUE };

    /// The choices, after that of no rule if it can happen.
    pub fn with_nothing(mut self) -> Vec<Choice> {
        if self.nothing != Formula::FALSE {
            self.choices.insert(0, Choice { assumed: self.nothing, picked: Vec::new() });
        }
        self.choices
    }
}
