//! The moves in which a deferred event is taken out of the store.

use super::Search;
use super::graph::Cause;
use super::moves::{NO_RULE, Origin};
use crate::chart::Response;
use crate::checks::model::{EventKind, Queued};
use crate::interpreter::{Choice, Exhausted, Position};

/// How many stored events are followed one by one. Those after them may be any number, in any order.
const FOLLOWED: usize = 3;

pub fn store(deferred: &mut Vec<Queued>, kind: EventKind) {
    let is_full = deferred.len() >= FOLLOWED;
    match deferred.last_mut() {
        Some(Queued::Perhaps(kinds)) => _ = crate::hash::insert_sorted(kinds, kind),
        Some(last) if is_full || *last == Queued::Event(kind) => {
            deferred.push(Queued::Perhaps(vec![kind]));
        }
        _ => deferred.push(Queued::Event(kind)),
    }
}

impl Search<'_> {
    /// Says whether all of the events can stay stored.
    pub(super) fn release(&mut self, from: Origin, next: Position) -> Result<bool, Exhausted> {
        for (at, entry) in from.situation.deferred.iter().enumerate() {
            let mut without = from.situation.clone();
            without.deferred.remove(at);
            if let Queued::Event(kind) = *entry {
                if !self.offer_stored(Origin { situation: &without, ..from }, kind, next)? {
                    return Ok(false);
                }
            } else if let Queued::Perhaps(kinds) = entry {
                let mut staying = Vec::new();
                for &kind in kinds {
                    if self.offer_stored(from, kind, next)? {
                        staying.push(kind);
                    }
                }
                if staying.len() < kinds.len() {
                    if !staying.is_empty() {
                        without.deferred.insert(at, Queued::Perhaps(staying));
                    }
                    let emptied = Origin { situation: &without, ..from };
                    self.follow(emptied, Cause::Bookkeeping, vec![NO_RULE], next)?;
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }

    /// Adds the moves in which the event is not deferred again, and says whether it can be.
    fn offer_stored(
        &mut self,
        from: Origin,
        kind: EventKind,
        next: Position,
    ) -> Result<bool, Exhausted> {
        let program = self.model.program;
        let mut choices = self.pick(from.situation, Cause::Released(kind))?.with_nothing();
        let count = choices.len();
        choices.retain(|Choice { picked, .. }| program.response(picked) != Response::Defer);
        let can_stay = choices.len() < count;
        self.follow(from, Cause::Released(kind), choices, next)?;
        Ok(can_stay)
    }
}
