//! Resolves `pause`.

use proc_macro2::{Group, Ident};

use super::Resolver;
use crate::chart::{Pause, StateId, Trigger};
use crate::syntax::tree::Tokens;

impl Resolver<'_> {
    pub(super) fn pause(
        &mut self,
        state: StateId,
        formula: Tokens,
        attributes: &[Group],
        keyword: &Ident,
    ) {
        let attributes = self.docs_and_lints(attributes);
        if state == StateId::ROOT {
            let help = "put it in a state: only a rule from outside that state can end the pause";
            return self.error(keyword, "`pause` belongs to a state, not to the machine", help);
        }
        if self.chart[state].pause.is_some() {
            let message = format!("`{}` has a `pause` already", self.chart[state].name);
            return self.error(keyword, message, "join the two with `||`");
        }
        let message = "`pause` can only speak of states";
        let help = "join `active!(State)`s with `!`, `&&` and `||`; to pause on data, let a `when` in another region enter a state, and name that";
        let formula = self.formula(formula, state, |_| false, [message, help]);
        self.chart[state].pause =
            formula.map(|formula| Pause { attributes, keyword: keyword.span(), formula });
    }

    /// Tells each state of the `pause` around it, and refuses the `timeout`s that one would lose.
    pub(super) fn finish_pauses(&mut self) {
        for id in self.chart.state_ids() {
            let state = &self.chart[id];
            let outer = state.parent.and_then(|parent| self.chart[parent].pause_around);
            self.chart[id].pause_around = if state.pause.is_some() { Some(id) } else { outer };
        }
        for rule in self.chart.rule_ids() {
            let chart = &self.chart;
            if let Trigger::Timeout(timer) = chart[rule].trigger
                && let Some(pausing) = chart.pause_around(chart[rule].source)
                && !chart.contains(pausing, chart[timer].state)
            {
                let timer = &chart[timer];
                let pausing = &chart[pausing].name;
                let message = format!(
                    "`{}` runs on while `{pausing}` is paused, so this rule could miss it",
                    timer.name
                );
                let help = format!(
                    "declare the timer in `{pausing}`, or move the rule to `{}`",
                    chart[timer.state].name
                );
                self.error(chart[rule].head, message, help);
            }
        }
    }
}
