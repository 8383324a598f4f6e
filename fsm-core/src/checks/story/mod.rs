//! Tells a run as a story: what happened and when, where it led, and what it takes for granted.

mod assumptions;
pub mod caveats;
mod steps;
mod teller;

pub use self::teller::add;
use crate::chart::{Chart, RuleId, StateId};

/// The items shown of a long list.
const ITEMS: usize = 8;

/// The innermost of the active states.
pub fn leaves(chart: &Chart, active: &[StateId]) -> String {
    let is_leaf =
        |at: &usize| active.get(at + 1).is_none_or(|&it| !chart.contains(active[*at], it));
    list((0..active.len()).filter(is_leaf).map(|at| format!("`{}`", chart[active[at]].name)), "and")
}

/// `` `after 2s` in `Reload` ``
pub fn rule_in_state(chart: &Chart, rule: RuleId) -> String {
    format!("`{}` in `{}`", chart.trigger_text(rule), chart[chart[rule].source].name)
}

/// `` `after 2s => Fire` in `Reload` ``
pub fn arm_in_state(chart: &Chart, rule: RuleId, arm: usize) -> String {
    format!("`{}` in `{}`", chart.arm_text(rule, arm), chart[chart[rule].source].name)
}

/// `a, b and c`. A long list is cut short.
pub fn list(items: impl Iterator<Item = String>, conjunction: &str) -> String {
    let mut items: Vec<_> = items.take(ITEMS + 1).collect();
    if let Some(beyond) = items.get_mut(ITEMS) {
        "more".clone_into(beyond);
    }
    match items.pop() {
        Some(last) if !items.is_empty() => format!("{} {conjunction} {last}", items.join(", ")),
        only => only.unwrap_or_default(),
    }
}
