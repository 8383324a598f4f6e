//! Follows the rules' targets from the start, with no regard to when a rule can fire.

use crate::chart::{Chart, RuleId, StateId};
use crate::plan::{Interior, Plan};

pub struct Reach<'a> {
    chart: &'a Chart,
    plan: &'a Plan,
    /// By state.
    pub entered: Vec<bool>,
    entered_by_default: Vec<bool>,
    /// By history.
    targeted: Vec<bool>,
    /// By state: a shallow history may bring it back, to start as it does by default.
    restorable: Vec<bool>,
    unfollowed: Vec<StateId>,
}

impl<'a> Reach<'a> {
    /// Nothing is entered yet.
    pub fn new(chart: &'a Chart, plan: &'a Plan) -> Self {
        let none = vec![false; chart.states.len()];
        Self {
            chart,
            plan,
            entered: none.clone(),
            entered_by_default: none.clone(),
            targeted: vec![false; chart.histories.len()],
            restorable: none,
            unfollowed: Vec::new(),
        }
    }

    /// Follows every rule that `may_fire`, until nothing new is entered.
    pub fn spread(mut self, may_fire: impl Fn(RuleId) -> bool) -> Vec<bool> {
        while let Some(state) = self.unfollowed.pop() {
            for &rule in self.chart[state].rules.iter().filter(|&&rule| may_fire(rule)) {
                self.fire(rule);
            }
        }
        self.entered
    }

    pub fn fire(&mut self, rule: RuleId) {
        let plan = self.plan;
        for change in plan.transitions_of(rule).filter_map(|arm| plan[arm].change.as_ref()) {
            self.enter_inside(change.domain, &change.entered);
        }
    }

    pub fn enter(&mut self, state: StateId, interior: &Interior) {
        if !std::mem::replace(&mut self.entered[state.0], true) {
            self.unfollowed.push(state);
            if self.restorable[state.0] {
                self.enter_inside(state, &Interior::Default);
            }
        }
        self.enter_inside(state, interior);
    }

    fn enter_inside(&mut self, state: StateId, interior: &Interior) {
        match *interior {
            Interior::Default => {
                if !std::mem::replace(&mut self.entered_by_default[state.0], true) {
                    self.enter_inside(state, self.plan.default_of(state));
                }
            }
            Interior::History(history) => {
                if std::mem::replace(&mut self.targeted[history.0], true) {
                    return;
                }
                self.enter_inside(state, self.plan.history_default(history));
                for &child in
                    self.chart[state].children.iter().filter(|_| !self.chart[history].deep)
                {
                    self.restorable[child.0] = true;
                    if self.entered[child.0] {
                        self.enter_inside(child, &Interior::Default);
                    }
                }
            }
            Interior::Children(ref entries) => {
                entries.iter().for_each(|entry| self.enter(entry.state, &entry.inside));
            }
        }
    }
}
