//! Tells a test which parts of a chart it never ran.

use core::fmt;
use core::marker::PhantomData;
use std::vec;
use std::vec::Vec;

use crate::{Observer, Rule, State};

/// An observer that remembers which states were entered and which rules fired.
///
/// Pass it to `start_with`, `step_with` and `tick_with`. One value can watch any number of
/// machines of one type, and adds their runs up. Each arm of a `random` counts as a rule, and a
/// `when` or `always` that merely holds has not fired. An `ignore` or `defer` also counts when it is
/// [upheld](Observer::upheld). It displays as a report of what is missing.
///
/// ```
/// use fsm_runtime::{Coverage, fsm};
///
/// fsm! {
///     machine Switch {
///         events { Flip }
///         state Off { on Flip => On; }
///         state On { on Flip => Off; }
///     }
/// }
///
/// let mut coverage = Coverage::new();
/// let mut switch = Switch::start_with(&mut coverage);
/// switch.step_with(SwitchEvent::Flip, &mut coverage);
/// assert_eq!(
///     coverage.to_string(),
///     "Switch: 2 of 2 states entered, 1 of 2 rules fired\n  never fired in On: on Flip => Off",
/// );
///
/// switch.step_with(SwitchEvent::Flip, &mut coverage);
/// coverage.assert_complete();
/// ```
#[derive(Clone)]
pub struct Coverage<S> {
    entered: Vec<bool>,
    fired: Vec<bool>,
    states: PhantomData<S>,
}

impl<S: State> Coverage<S> {
    /// Starts with nothing covered.
    #[must_use]
    pub fn new() -> Self {
        Self {
            entered: vec![false; S::ALL.len()],
            fired: vec![false; S::TRANSITIONS.len()],
            states: PhantomData,
        }
    }

    /// The states that were never entered, in written order.
    pub fn missed_states(&self) -> impl Iterator<Item = S> {
        unmarked(&self.entered).map(|position| S::ALL[position])
    }

    /// The rules that never fired.
    pub fn missed_rules(&self) -> impl Iterator<Item = Rule<S>> {
        unmarked(&self.fired).map(Rule::new)
    }

    /// Whether every state was entered and every rule fired.
    #[must_use]
    pub fn is_complete(&self) -> bool {
        !self.entered.contains(&false) && !self.fired.contains(&false)
    }

    /// Fails a test that has left part of the chart out.
    ///
    /// # Panics
    ///
    /// Unless [`is_complete`](Self::is_complete), with the list of what never ran.
    #[track_caller]
    pub fn assert_complete(&self) {
        assert!(self.is_complete(), "{self}");
    }
}

fn unmarked(marks: &[bool]) -> impl Iterator<Item = usize> {
    (0..marks.len()).filter(|&index| !marks[index])
}

impl<S: State> Default for Coverage<S> {
    fn default() -> Self {
        Self::new()
    }
}

impl<S: State> Observer<S> for Coverage<S> {
    fn fired(&mut self, rule: Rule<S>) {
        self.fired[rule.transition] = true;
    }

    fn upheld(&mut self, rule: Rule<S>) {
        self.fired(rule);
    }

    fn entered(&mut self, state: S) {
        self.entered[state.position()] = true;
    }
}

impl<S: State> fmt::Display for Coverage<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let states = self.entered.len();
        let rules = self.fired.len();
        write!(
            f,
            "{}: {} of {states} states entered, {} of {rules} rules fired",
            S::MACHINE,
            states - self.missed_states().count(),
            rules - self.missed_rules().count(),
        )?;
        for state in self.missed_states() {
            write!(f, "\n  never entered: {state}")?;
        }
        for rule in self.missed_rules() {
            write!(f, "\n  never fired in {}: {rule}", rule.source().map_or(S::MACHINE, S::name))?;
        }
        Ok(())
    }
}

impl<S: State> fmt::Debug for Coverage<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Coverage")
            .field("missed_states", &self.missed_states().collect::<Vec<_>>())
            .field("missed_rules", &self.missed_rules().collect::<Vec<_>>())
            .finish()
    }
}
