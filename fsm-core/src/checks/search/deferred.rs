//! The moves in which an event is put into the store of deferred events, or taken out.

use super::Search;
use super::graph::Cause;
use super::moves::{NO_RULE, Origin};
use crate::chart::Response;
use crate::checks::model::{EventKind, Model, Queued};
use crate::interpreter::{Exhausted, Position};

/// How much of the store the search tells apart.
#[derive(Clone, Copy)]
pub struct Store {
    room: usize,
    /// How many events are followed one by one. Those after them may be any number, in any order.
    followed: usize,
}

impl Store {
    pub fn new(model: &Model) -> Self {
        let (chart, room) = (model.chart, model.program.deferred);
        let mut triggers = Vec::new();
        for rule in chart.rule_ids().filter(|&it| chart[it].response == Response::Defer) {
            triggers.extend(model.handlers_of(rule).iter().map(|handler| handler.trigger));
        }
        let is_deferred =
            |&kind: &EventKind| triggers.iter().any(|it| it.covers(model.trigger_of(kind)));
        // The orders to tell apart are the kinds to the power of this.
        let followed = match (0..model.event_kinds).filter(is_deferred).count() {
            0..=3 => 3,
            4..=6 => 2,
            _ => 1,
        };
        Self { room, followed }
    }

    pub fn blur(&mut self) {
        self.followed = 0;
    }

    /// A full store drops the new event.
    pub fn add(self, deferred: &mut Vec<Queued>, kind: EventKind) {
        let count = deferred.len();
        match deferred.last_mut() {
            Some(Queued::Perhaps(kinds)) => _ = crate::hash::insert_sorted(kinds, kind),
            _ if count >= self.room => {}
            _ if count >= self.followed => deferred.push(Queued::Perhaps(vec![kind])),
            _ => deferred.push(Queued::Event(kind)),
        }
    }

    fn follows_another(self, deferred: &[Queued]) -> bool {
        deferred.len() < self.followed && !matches!(deferred.last(), Some(Queued::Perhaps(_)))
    }
}

impl Search<'_> {
    /// Adds the moves for the caller's events, in a machine that defers some.
    pub(super) fn offer_or_store(
        &mut self,
        from: Origin,
        kinds: Vec<EventKind>,
        next: Position,
    ) -> Result<(), Exhausted> {
        let (program, store) = (self.model.program, self.stepper.store);
        let is_followed = store.follows_another(&from.situation.deferred);
        // Past those that are followed, the caller may as well send all that would be stored here.
        // That spares the search every subset of them.
        let (mut filled, mut stored) = (from.situation.clone(), Vec::new());
        for kind in kinds {
            let choices = self.pick(from, Cause::Event(kind))?.choices;
            let (storing, others): (Vec<_>, _) = choices
                .into_iter()
                .partition(|it| !is_followed && program.response(&it.picked) == Response::Defer);
            self.follow(from, Cause::Event(kind), others, next)?;
            if !storing.is_empty() {
                store.add(&mut filled.deferred, kind);
                stored.push((kind, storing));
            }
        }
        for (kind, choices) in stored {
            self.follow(Origin { situation: &filled, ..from }, Cause::Event(kind), choices, next)?;
        }
        Ok(())
    }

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
        let choices = self.pick(from, Cause::Released(kind))?.with_nothing();
        let (keeping, choices): (Vec<_>, _) =
            choices.into_iter().partition(|it| program.response(&it.picked) == Response::Defer);
        let can_stay = !keeping.is_empty();
        if self.listed.is_none() {
            self.graph.nodes[from.node]
                .keeping
                .extend(keeping.into_iter().flat_map(|it| it.picked));
        }
        self.follow(from, Cause::Released(kind), choices, next)?;
        Ok(can_stay)
    }
}
