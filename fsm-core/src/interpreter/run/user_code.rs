//! What a run asks of the user's code, and what it tells and shows it.

use super::clock::Clock;
use crate::chart::{Chart, RuleId, StateId, TimerId};
use crate::interpreter::{Configuration, is_among};
use crate::plan::TransitionId;
use crate::program::CodeId;

/// Answers for the user's code, and hears the trace. Times are in the machine's own unit.
pub trait UserCode {
    type Event: Clone;
    type Error;

    /// All that follows is about this one of the run's [parts](super::Part).
    fn switch_to(&mut self, part: usize);

    /// Whether the rule's pattern matches, whatever its guard says.
    fn matches(&mut self, rule: RuleId, event: &Self::Event) -> bool;

    /// Whether the rule's pattern, if it has one, matches `event`, and its guard is true. If the
    /// rule then fires, it does so with the bindings of the last call that said yes.
    fn is_enabled(&mut self, rule: RuleId, event: Option<&Self::Event>, view: &View) -> bool;

    /// The same for a `catch`.
    fn catches(&mut self, rule: RuleId, error: &Self::Error, view: &View) -> bool;

    /// Whether an enabled `random` or `choose` has an arm that it can take.
    fn has_arm(&mut self, rule: RuleId, view: &View) -> bool;

    /// The arm that it then takes.
    fn draw(&mut self, rule: RuleId, view: &View) -> usize;

    /// The time of a timer that is not a literal. `None` leaves it stopped.
    fn delay(&mut self, rule: RuleId, view: &View) -> Option<u64>;

    /// Runs one block of a piece of code. Only an `entry`, `exit` or `tick` can have several.
    /// The `Let` of a sub-machine's field gives its arguments.
    fn run(
        &mut self,
        code: CodeId,
        block: usize,
        machine: &mut Handle<Self::Event>,
    ) -> Result<(), Self::Error>;

    /// Runs the rest of a block after its [`send!`](Handle::send), unless that has failed.
    fn resume(
        &mut self,
        code: CodeId,
        block: usize,
        outcome: Outcome,
        machine: &mut Handle<Self::Event>,
    ) -> Result<(), Self::Error>;

    fn notice(&mut self, notice: Notice<Self::Event>);

    /// True ends the call after its current step. The run is then of no further use.
    fn gives_up(&self) -> bool {
        false
    }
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
    /// By the rule's first transition.
    Refused(TransitionId),
    Waited(u64),
    Overran(Overrun),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    Ignored,
    Deferred,
    Handled,
    Transitioned,
    Overrun,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overrun {
    QueueFull,
    TooManySteps,
    DeferredFull,
}

/// What the user's code can see of the machine.
pub struct View<'a> {
    chart: &'a Chart,
    configuration: &'a Configuration,
    clock: &'a Clock,
    hides_elapsed: bool,
}

impl<'a> View<'a> {
    pub(super) fn new(
        chart: &'a Chart,
        configuration: &'a Configuration,
        clock: &'a Clock,
    ) -> Self {
        Self { chart, configuration, clock, hides_elapsed: false }
    }

    pub fn is_active(&self, state: StateId) -> bool {
        is_among(&self.configuration.active, state)
    }

    /// One that starts in a final state counts only once it has been entered.
    pub fn is_sub_machine_done(&self, host: StateId) -> bool {
        self.configuration.is_sub_machine_done(host)
    }

    /// `elapsed!()` in a state that uses it. It is zero in a state that is being made, and in
    /// the arguments of `initial` or of a history's default.
    pub fn elapsed(&self, state: StateId) -> u64 {
        let is_zero = self.hides_elapsed || self.clock.prepared.resets.contains(&state);
        self.clock.elapsed.get(&state).filter(|_| !is_zero).copied().unwrap_or(0)
    }

    /// `remaining!(timer)`. A state that is being made shows its new timers, once they are started.
    pub fn remaining(&self, timer: TimerId) -> Option<u64> {
        let timer = &self.chart[timer];
        if self.clock.prepared.states.contains(&timer.state) {
            return self.clock.prepared.timers.get(&timer.rule).copied();
        }
        self.configuration.timers.contains(&timer.rule).then(|| self.clock.left[&timer.rule])
    }
}

/// What a running block can do to the machine.
pub struct Handle<'a, E> {
    pub(super) chart: &'a Chart,
    pub(super) configuration: &'a mut Configuration,
    pub(super) clock: &'a mut Clock,
    pub(super) hides_elapsed: bool,
    pub(super) raised: Vec<E>,
    pub(super) sent: Option<E>,
}

impl<E> Handle<'_, E> {
    pub fn view(&self) -> View<'_> {
        let view = View::new(self.chart, self.configuration, self.clock);
        View { hides_elapsed: self.hides_elapsed, ..view }
    }

    pub fn raise(&mut self, event: E) {
        self.raised.push(event);
    }

    /// `send!`. The block is to return at once, and is [resumed](UserCode::resume) with the outcome.
    pub fn send(&mut self, event: E) {
        self.sent = Some(event);
    }

    /// What this block has raised so far.
    pub fn raised(&self) -> &[E] {
        &self.raised
    }

    pub fn start(&mut self, timer: TimerId, time: u64) {
        let rule = self.chart[timer].rule;
        self.configuration.start_timer(rule);
        self.clock.left.insert(rule, time);
    }

    pub fn stop(&mut self, timer: TimerId) {
        self.configuration.stop_timer(self.chart[timer].rule);
    }
}
