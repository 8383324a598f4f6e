//! Timers: those of `after` and `every`, and those with a name.

use proc_macro2::{Ident, Span};

use super::{Chart, Code, Rule, RuleId, StateId, TimerId};

pub struct Timer {
    pub kind: TimerKind,
    pub delay: Delay,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TimerKind {
    After,
    Every,
    /// `timer name`. It stands among the rules, for its place in a tie, but has no arm of its own.
    Named(TimerId),
}

pub enum Delay {
    /// `count` is in nanoseconds, milliseconds or ticks, as the machine's time type has it.
    Literal {
        count: u64,
        text: String,
    },
    Computed(Code),
    /// After `after?` or `every?`: an `Option` of the time.
    Optional(Code),
    /// A named timer that is stopped at first.
    Unset,
}

impl Delay {
    pub fn literal(&self) -> Option<u64> {
        if let Self::Literal { count, .. } = *self { Some(count) } else { None }
    }

    pub fn code(&self) -> Option<&Code> {
        if let Self::Computed(code) | Self::Optional(code) = self { Some(code) } else { None }
    }
}

pub struct NamedTimer {
    pub ident: Ident,
    pub name: String,
    pub state: StateId,
    /// Its declaration.
    pub rule: RuleId,
    pub has_time: bool,
    /// Whether a `start!` gives it a time of its own, and whether that might be zero.
    pub has_other_times: bool,
    pub may_start_at_zero: bool,
    /// Whether any `remaining!` names it.
    pub is_read: bool,
    /// Whether code that may run while states are being made reads it.
    pub is_read_on_entry: bool,
}

/// A `start!`, `stop!` or `remaining!`.
pub struct TimerUse {
    pub timer: TimerId,
    pub kind: TimerUseKind,
    pub span: Span,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TimerUseKind {
    /// With the declared time.
    Restart,
    /// With a time of its own, which is known if it is a literal.
    Start(Option<u64>),
    Stop,
    /// `remaining!(t).is_some()` or `.is_none()`, which time alone doesn't change.
    IsRunning,
    Remaining,
}

impl TimerUseKind {
    pub fn only_reads(self) -> bool {
        matches!(self, Self::IsRunning | Self::Remaining)
    }
}

impl Rule {
    /// The named timer that this declares.
    pub fn declared_timer(&self) -> Option<TimerId> {
        if let TimerKind::Named(timer) = self.timer()?.kind { Some(timer) } else { None }
    }
}

impl Chart {
    /// The rules that can fire: all but the declarations of timers and sub-machines.
    pub fn firing_rules(&self) -> impl Iterator<Item = RuleId> {
        self.rule_ids().filter(|&rule| !self[rule].arms.is_empty())
    }

    /// Whether a timer might be started with no time to run.
    pub fn may_be_zero(&self, rule: RuleId) -> bool {
        let Some(timer) = self[rule].timer() else { return false };
        let is_started_at_zero =
            matches!(timer.kind, TimerKind::Named(it) if self[it].may_start_at_zero);
        is_started_at_zero
            || !matches!(timer.delay, Delay::Literal { count: 1.., .. } | Delay::Unset)
    }

    /// The time that a named timer is declared with.
    pub fn declared_delay(&self, timer: TimerId) -> &Delay {
        self[self[timer].rule].timer().map_or(&Delay::Unset, |timer| &timer.delay)
    }
}
