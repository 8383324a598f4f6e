//! What a call to a machine reports.

use core::fmt;

/// What happened during one `step` or `tick`, settling included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Outcome {
    // The order matters: `merge` keeps the later of the first four.
    /// No rule fired and no `tick` block ran.
    Ignored,
    /// Only rules without a target, or `tick` blocks, ran.
    Handled,
    /// A rule with a target fired.
    Transitioned,
    /// The call stopped early, in a legal configuration, or had no room to defer an event. See
    /// [`Overrun`] for the causes.
    Overrun,
    /// The event was stored by a `defer`, and nothing else ran.
    Deferred,
}

/// Why a call stopped before the machine had settled, or dropped an event.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Overrun {
    /// A `raise!` found the queue full.
    QueueFull,
    /// 1,000 steps and due timers, or more for a large queue, ran with no time passing.
    TooManySteps,
    /// A `defer` found the store full. The new event is dropped, and the call goes on.
    DeferredFull,
}

impl fmt::Display for Overrun {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::QueueFull => {
                "the queue of raised events is full; raise fewer, or enlarge it with `#[fsm(queue = N)]`"
            }
            Self::DeferredFull => {
"the store of deferred events is full; enlarge it with `#[fsm(deferred = N)]`"
}
            Self::TooManySteps => {
                "1,000 steps or more ran with no time passing; look for a loop of `always` rules, raised events or zero timers"
            }
        })
    }
}
