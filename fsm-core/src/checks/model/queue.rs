//! The queue of raised events, as far as a chart shows what is in it.

use super::guesses::{self, Guesses};
use crate::chart::{Certainty, Chart, Code, EventId, StateId};
use crate::tokens;

/// An event's position in the chart, or one past the last for the variants that it never names.
pub type EventKind = usize;
pub const ANY_EVENT: EventKind = usize::MAX;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Queued {
    Event(EventKind),
    Done(StateId),
    /// Any number of these, in any order: what a `raise!` under an `if` or in a loop leaves.
    Perhaps(Vec<EventKind>),
    /// Any number of any events and `done`s.
    Unknown,
    /// The queue has overflowed, so the run is no longer covered.
    Overflow,
}

/// How many uncertain stretches are told apart. They take no room, so nothing else bounds them.
const UNCERTAIN: usize = 4;

/// `ANY_EVENT` for a name that may stand for any variant.
pub fn kind_of(chart: &Chart, event: EventId, guesses: &mut Guesses) -> EventKind {
    if guesses.allow(guesses::variant(chart, event)) { event.0 } else { ANY_EVENT }
}

/// What an action adds to the queue. One that `has_failed` may have ended at any way to fail.
pub fn raised_by(
    chart: &Chart,
    action: &Code,
    has_failed: bool,
    guesses: &mut Guesses,
) -> Vec<Queued> {
    let (mut certain, mut perhaps) = (Vec::new(), Vec::new());
    for raise in &action.raises {
        let kind = raise.event.map_or(ANY_EVENT, |event| kind_of(chart, event, guesses));
        let completes = || guesses::never_returns(&tokens::contents(&raise.arguments), action);
        let is_reached = match raise.certainty {
            Certainty::Certain => true,
            Certainty::UnlessFailed if !has_failed => {
                chart.has_catch() || !guesses.allow(Some(guesses::skipped(raise)))
            }
            _ => false,
        };
        if is_reached && guesses.allow(completes()) {
            certain.push(kind);
        } else {
            perhaps.push(kind);
        }
    }
    perhaps.sort_unstable();
    perhaps.dedup();
    // A closure can raise later than where it is written, so these may come between any two.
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
