//! Watching a machine run.

use core::fmt;
use core::marker::PhantomData;
use core::time::Duration;

use crate::{Inside, Overrun, Path, State};

/// Hears what a machine does during `start_with`, `step_with` and `tick_with`.
///
/// A step is reported whole, at the moment its new states are written: after its `exit` and `do`
/// actions and before its `entry` actions. A step that fails earlier is not reported, so an
/// observer's picture of the active states is always the machine's own.
///
/// Every method does nothing by default. A pair of observers is an observer, and so is an `Option`.
///
/// ```
/// use fsm_runtime::{Observer, fsm};
///
/// fsm! {
///     machine Switch {
///         events { Flip }
///         state Off { on Flip => On; }
///         state On { on Flip => Off; }
///     }
/// }
///
/// struct Visits(Vec<SwitchState>);
///
/// impl Observer<SwitchState> for Visits {
///     fn entered(&mut self, state: SwitchState) {
///         self.0.push(state);
///     }
/// }
///
/// let mut visits = Visits(Vec::new());
/// let mut switch = Switch::start_with(&mut visits);
/// switch.step_with(SwitchEvent::Flip, &mut visits);
/// assert_eq!(visits.0, [SwitchState::Off, SwitchState::On]);
/// ```
#[expect(unused_variables, reason = "the names are documentation")]
pub trait Observer<S> {
    /// `state` was left. A step's exits come first, innermost and last-written first.
    fn exited(&mut self, state: S) {}

    /// `rule` fired. A step's rules come after its exits, in written order.
    ///
    /// A `catch` and a `timeout` fire like any rule. So does an `ignore`, and a `defer` when it
    /// stores a new event, unless they are only [`upheld`](Self::upheld).
    fn fired(&mut self, rule: Rule<S>) {}

    /// `state` was entered. A step's entries come last, outermost and first-written first.
    fn entered(&mut self, state: S) {}

    /// The step, or the start, has been reported in full.
    fn stepped(&mut self) {}

    /// No rule took an event: given, raised, or deferred earlier.
    ///
    /// `event` is the variant's name. It is `None` for a variant of an existing enum that the chart
    /// never mentions.
    fn ignored(&mut self, event: Option<&'static str>) {}

    /// Time passed. A tick is cut at each timer, so the pieces add up to the time of every step.
    fn waited(&mut self, time: Elapsed) {}

    /// The call is stopping early, or has dropped an event that it had no room to defer.
    fn overran(&mut self, cause: Overrun) {}

    /// The call is returning an error. This is the last that it reports.
    fn failed(&mut self) {}

    /// `rule` took effect without firing: it is a `defer` that keeps a stored event waiting, or an
    /// `ignore` whose event another region takes. This is no part of a step.
    ///
    /// Stored events are offered whenever the machine settles, so a `defer` is upheld again and again.
    fn upheld(&mut self, rule: Rule<S>) {}

    /// An event or a due timer matched `rule`, and its guard was false or it had no arm to take.
    ///
    /// This is no part of a step. A rule with several arms is told by its first.
    fn refused(&mut self, rule: Rule<S>) {}

    /// Something happened in the sub-machine of `host`, or in one inside that.
    ///
    /// A sub-machine's states are told as entered when it starts, just after its host's `entry`, and as
    /// exited when it is stopped, just before its host's `exit`. So the exits come before the report of
    /// the step that leaves the host, and are told even if that step then fails.
    fn inside(&mut self, host: S, path: Path<'_>, what: Inside) {}
}

/// A stretch of time, whichever type the machine counts in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Elapsed {
    /// From a machine that counts in `Duration` or `Millis`.
    Time(Duration),
    /// From a machine that counts in `Ticks`.
    Ticks(u32),
}

/// One of a machine's rules, as an observer hears of it. It displays as its [`text`](Self::text).
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Rule<S> {
    /// The row of `Tables::TRANSITIONS`, which for `random` also tells the arm.
    pub(crate) transition: usize,
    states: PhantomData<S>,
}

impl<S: State> Rule<S> {
    pub(crate) fn new(transition: usize) -> Self {
        Self { transition, states: PhantomData }
    }

    /// The state that the rule is written in, or `None` for a rule on the machine itself.
    #[must_use]
    pub fn source(self) -> Option<S> {
        S::STATES.get(S::TRANSITIONS.source(self.transition)).copied()
    }

    /// The rule's trigger, guard and targets, such as `after 5s => Explode`.
    ///
    /// For `random` the targets are the ones drawn, and each arm counts as a rule of its own.
    #[must_use]
    pub fn text(self) -> &'static str {
        S::TRANSITIONS.text(self.transition)
    }
}

impl<S: State> fmt::Display for Rule<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.text())
    }
}

impl<S: State> fmt::Debug for Rule<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.source().map_or(S::MACHINE, S::name), self.text())
    }
}

/// Writes the methods of an observer that hands each notice to the observers inside it.
macro_rules! forward {
    (|$this:ident| $($inner:expr),+) => {
        forward!(@each $this [$($inner),+]
            exited(state: S) fired(rule: Rule<S>) entered(state: S) stepped()
            ignored(event: Option<&'static str>) waited(time: Elapsed) overran(cause: Overrun)
            failed() upheld(rule: Rule<S>) refused(rule: Rule<S>)
            inside(host: S, path: Path<'_>, what: Inside));
    };
    (@each $this:ident $inners:tt $($method:ident($($argument:ident: $type:ty),*))*) => {$(
        fn $method(&mut self $(, $argument: $type)*) {
            let $this = self;
            forward!(@call $inners $method($($argument),*));
        }
    )*};
    (@call [$($inner:expr),+] $method:ident $arguments:tt) => {$(
        if let Some(observer) = $inner {
            observer.$method $arguments;
        }
    )+};
}

impl<S, O: Observer<S> + ?Sized> Observer<S> for &mut O {
    forward!(|this| Some(&mut **this));
}

impl<S, O: Observer<S>> Observer<S> for Option<O> {
    forward!(|this| this);
}

impl<S: Copy, A: Observer<S>, B: Observer<S>> Observer<S> for (A, B) {
    forward!(|this| Some(&mut this.0), Some(&mut this.1));
}
