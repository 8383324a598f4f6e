//! The events that a machine has deferred.

use core::fmt;
use core::hash::{Hash, Hasher};

use crate::Outcome;

/// Room for `ROOM` events, oldest first. One that is taken out leaves a gap, to go back into if it is
/// deferred again.
#[derive(Clone, Copy)]
pub struct Deferred<E, const ROOM: usize> {
    places: [Option<E>; ROOM],
    count: u16,
}

impl<E, const ROOM: usize> Deferred<E, ROOM> {
    #[inline]
    #[expect(clippy::new_without_default, reason = "only generated code makes one")]
    pub fn new() -> Self {
        Self { places: [const { None }; ROOM], count: 0 }
    }

    #[inline(always)]
    pub fn count(&self) -> usize {
        self.count.into()
    }

    #[inline]
    pub fn waiting(&self, is_done: bool) -> Waiting<'_, E> {
        Waiting(if is_done { &[] } else { &self.places })
    }

    #[inline]
    pub fn clear(&mut self) {
        *self = Self::new();
    }

    /// False if there is no room, and the event is dropped.
    pub fn push(&mut self, event: E) -> bool {
        let mut end = 0;
        for at in 0..ROOM {
            if let Some(kept) = self.places.get_mut(at).and_then(Option::take) {
                self.count = self.count.wrapping_sub(1);
                self.put(end, kept);
                end = end.wrapping_add(1);
            }
        }
        self.put(end, event)
    }

    /// Takes out the first event at `place` or after it, and moves `place` to where it was.
    #[inline]
    pub fn take_from(&mut self, place: &mut usize) -> Option<E> {
        while self.count > 0 {
            if let Some(event) = self.places.get_mut(*place)?.take() {
                self.count = self.count.wrapping_sub(1);
                return Some(event);
            }
            *place = place.wrapping_add(1);
        }
        None
    }

    #[inline]
    fn put(&mut self, place: usize, event: E) -> bool {
        let Some(place) = self.places.get_mut(place) else { return false };
        *place = Some(event);
        self.count = self.count.wrapping_add(1);
        true
    }
}

/// A store's events as derives and saves see them: in order, wherever the gaps are.
pub struct Waiting<'a, E>(&'a [Option<E>]);

impl<E> Waiting<'_, E> {
    pub(super) fn events(&self) -> impl Iterator<Item = &E> {
        self.0.iter().flatten()
    }
}

impl<E: PartialEq> PartialEq for Waiting<'_, E> {
    fn eq(&self, other: &Self) -> bool {
        self.events().eq(other.events())
    }
}

impl<E: Hash> Hash for Waiting<'_, E> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.events().count().hash(hasher);
        self.events().for_each(|event| event.hash(hasher));
    }
}

impl<E: fmt::Debug> fmt::Debug for Waiting<'_, E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.events()).finish()
    }
}

/// What one call has done with the store.
pub struct Deferral {
    /// The place of the stored event that is being offered.
    offered: Option<usize>,
    has_stored: bool,
    has_dropped: bool,
}

/// What became of an event that was deferred.
pub enum Stored {
    New,
    Again,
    Dropped,
}

impl Deferral {
    pub const NEW: Self = Self { offered: None, has_stored: false, has_dropped: false };

    #[inline]
    pub fn store<E, const ROOM: usize>(
        &mut self,
        store: &mut Deferred<E, ROOM>,
        event: E,
    ) -> Stored {
        if let Some(place) = self.offered.take() {
            store.put(place, event);
            Stored::Again
        } else if store.push(event) {
            self.has_stored = true;
            Stored::New
        } else {
            self.has_dropped = true;
            Stored::Dropped
        }
    }

    #[inline(always)]
    pub fn begin_offer(&mut self, place: usize) {
        self.offered = Some(place);
    }

    /// Whether the event that was offered has left the store for good.
    #[inline(always)]
    pub fn end_offer(&mut self) -> bool {
        self.offered.take().is_some()
    }

    #[inline(always)]
    pub fn has_dropped(&self) -> bool {
        self.has_dropped
    }

    /// The call's outcome, given that of its steps.
    #[inline]
    pub fn outcome(&self, of_steps: Outcome) -> Outcome {
        match of_steps {
            _ if self.has_dropped => Outcome::Overrun,
            Outcome::Ignored if self.has_stored => Outcome::Deferred,
            other => other,
        }
    }
}
