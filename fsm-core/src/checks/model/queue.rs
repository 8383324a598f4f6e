//! The queue of raised events, as far as a chart shows what is in it.

use super::guesses::{self, Guesses};
use crate::chart::{Chart, Code, EventId, Raise, StateId};
use crate::tokens;

/// An event's position in the chart, or one past the last for the variants that it never names.
pub type EventKind = usize;
pub const ANY_EVENT: EventKind = usize::MAX;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Queued {
    Event(EventKind),
    Done(StateId),
    /// Any number of these, in any order: what a `raise!` in a loop leaves.
    Perhaps(Vec<EventKind>),
    /// Any number of any events and `done`s.
    Unknown,
    /// The queue has overflowed, so the run is no longer covered.
    Overflow,
}

impl Queued {
    /// The events that it names.
    pub fn kinds(&self) -> &[EventKind] {
        match self {
            Self::Event(kind) => std::slice::from_ref(kind),
            Self::Perhaps(kinds) => kinds,
            _ => &[],
        }
    }
}

/// How many uncertain stretches are told apart. They take no room, so nothing else bounds them.
const UNCERTAIN: usize = 4;

/// `ANY_EVENT` for a name that may stand for any variant.
pub fn kind_of(chart: &Chart, event: EventId, guesses: &mut Guesses) -> EventKind {
    if guesses.allow(guesses::variant(chart, event)) { event.0 } else { ANY_EVENT }
}

/// The kind of event, and whether the action is sure to get past its payload.
pub fn of_raise(
    chart: &Chart,
    raise: &Raise,
    action: &Code,
    guesses: &mut Guesses,
) -> (EventKind, bool) {
    let kind = raise.event.map_or(ANY_EVENT, |event| kind_of(chart, event, guesses));
    (kind, guesses.allow(guesses::never_returns(&tokens::contents(&raise.arguments), action)))
}

/// All that an action may add to the queue, with only its certain `raise!`s in order.
pub fn raised_by(chart: &Chart, action: &Code, guesses: &mut Guesses) -> Vec<Queued> {
    let (mut certain, mut perhaps) = (Vec::new(), Vec::new());
    for raise in &action.raises {
        let (kind, completes) = of_raise(chart, raise, action, guesses);
        if !raise.is_certain && guesses.spares_first_release {
            guesses.met.push(guesses::unsure_raise(raise));
        }
        if raise.is_certain && completes { certain.push(kind) } else { perhaps.push(kind) }
    }
    perhaps.sort_unstable();
    perhaps.dedup();
    let perhaps = (!perhaps.is_empty()).then_some(Queued::Perhaps(perhaps));
    let mut raised = Vec::from_iter(perhaps.clone());
    for event in certain {
        raised.push(Queued::Event(event));
        raised.extend(perhaps.clone());
    }
    raised
}

pub fn push(queue: &mut Vec<Queued>, entry: &Queued, capacity: usize) {
    let count = |is_kind: fn(&Queued) -> bool| queue.iter().filter(|it| is_kind(it)).count();
    match (queue.last(), entry) {
        (Some(Queued::Overflow | Queued::Unknown), _) => {}
        (_, Queued::Done(_)) if queue.contains(entry) => {}
        (Some(last), Queued::Perhaps(_)) if last == entry => {}
        (_, Queued::Perhaps(_)) if count(|it| matches!(it, Queued::Perhaps(_))) == UNCERTAIN => {
            *queue = vec![Queued::Unknown];
        }
        (_, Queued::Event(_))
            if queue.len() >= capacity
                && count(|it| matches!(it, Queued::Event(_))) == capacity =>
        {
            *queue = vec![Queued::Overflow];
        }
        _ => queue.push(entry.clone()),
    }
}
