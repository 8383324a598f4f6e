//! The queue of raised events, as far as a chart shows what is in it.

use crate::chart::{Code, StateId};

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

/// What an action adds to the queue.
pub fn raised_by(action: &Code) -> Vec<Queued> {
    let (certain, uncertain): (Vec<_>, Vec<_>) =
        action.raises.iter().partition(|raise| raise.is_certain);
    let kind = |raise: &&crate::chart::Raise| raise.event.map_or(ANY_EVENT, |event| event.0);
    let mut perhaps: Vec<_> = uncertain.iter().map(kind).collect();
    perhaps.sort_unstable();
    perhaps.dedup();
    // A closure can raise later than where it is written, so these may come between any two.
    let perhaps = (!perhaps.is_empty()).then_some(Queued::Perhaps(perhaps));
    let mut raised = Vec::from_iter(perhaps.clone());
    for event in certain.iter().map(kind) {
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
