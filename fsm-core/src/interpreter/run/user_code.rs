//! What a run asks of the user's code, and what it tells and shows it.

use super::activation::Clock;
use crate::chart::{RuleId, StateId};
use crate::interpreter::{Failed, is_among};
use crate::plan::TransitionId;
use crate::program::CodeId;

/// Answers for the user's code, and hears the trace. Times are in the machine's own unit.
pub trait UserCode {
    type Event;

    /// Whether the rule's pattern, if it has one, matches `event`, and its guard is true. If the
    /// rule then fires, it does so with the bindings of the last call that said yes.
    fn is_enabled(&mut self, rule: RuleId, event: Option<&Self::Event>, view: &View) -> bool;

    /// The arm that a `random` takes.
    fn draw(&mut self, rule: RuleId, view: &View) -> usize;

    /// The time of a timer that is not a literal.
    fn delay(&mut self, rule: RuleId, view: &View) -> u64;

    /// Runs a piece of code, which adds what it raises to `raised`.
    fn run(
        &mut self,
        code: CodeId,
        view: &View,
        raised: &mut Vec<Self::Event>,
    ) -> Result<(), Failed>;

    fn notice(&mut self, notice: Notice<Self::Event>);
}

/// What an observer would hear, at the moment that it would.
#[derive(Debug)]
pub enum Notice<'e, E> {
    Exited(StateId),
    Fired(TransitionId),
    Entered(StateId),
    /// A step's exits, rules and entries have been told. Its data has been written.
    Stepped,
    Ignored(&'e E),
    Waited(u64),
    Overran(Overrun),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    Ignored,
    Handled,
    Transitioned,
    Overrun,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overrun {
    QueueFull,
    TooManySteps,
}

/// What the user's code can see of the machine.
pub struct View<'a> {
    pub(super) active: &'a [StateId],
    pub(super) clock: &'a Clock,
}

impl View<'_> {
    pub fn is_active(&self, state: StateId) -> bool {
        is_among(self.active, state)
    }

    /// `elapsed!()` in a state that uses it. It is zero in a state that is being made, and in
    /// the arguments of `initial` or of a history's default.
    pub fn elapsed(&self, state: StateId) -> u64 {
        let is_new = self.clock.entering.contains(&state);
        self.clock.elapsed.get(&state).filter(|_| !is_new).copied().unwrap_or(0)
    }
}
