//! The raised events and `done` notices of one call.

pub enum Queued<E> {
    Event(E),
    /// The state at this position has finished.
    Done(u16),
}

/// A ring of `ROOM` places: `EVENTS` for raised events, and one for each state with `done` rules.
pub struct Queue<E, const EVENTS: usize, const ROOM: usize> {
    /// Made at the first push, since most calls queue nothing.
    places: Option<[Option<Queued<E>>; ROOM]>,
    head: usize,
    len: usize,
    events: usize,
    overflowed: bool,
}

impl<E, const EVENTS: usize, const ROOM: usize> Queue<E, EVENTS, ROOM> {
    #[inline(always)]
    #[expect(clippy::new_without_default, reason = "only generated code makes one")]
    pub fn new() -> Self {
        Self { places: None, head: 0, len: 0, events: 0, overflowed: false }
    }

    #[inline]
    pub fn raise(&mut self, event: E) {
        if self.events == EVENTS {
            self.overflowed = true;
        } else {
            self.events += 1;
            self.push(Queued::Event(event));
        }
    }

    pub fn finish(&mut self, state: u16) {
        let mut waiting = self.places.iter().flatten().flatten();
        if !waiting.any(|queued| matches!(queued, Queued::Done(other) if *other == state)) {
            self.push(Queued::Done(state));
        }
    }

    #[inline]
    pub fn pop(&mut self) -> Option<Queued<E>> {
        if self.len == 0 {
            return None;
        }
        let oldest = self.places.as_mut()?[self.head % ROOM].take()?;
        self.head = (self.head + 1) % ROOM;
        self.len -= 1;
        self.events -= usize::from(matches!(oldest, Queued::Event(_)));
        Some(oldest)
    }

    /// Whether anything has been queued, or has failed to fit.
    #[inline(always)]
    pub fn is_waiting(&self) -> bool {
        self.len > 0 || self.overflowed
    }

    /// Whether a raised event did not fit.
    #[inline(always)]
    pub fn overflowed(&self) -> bool {
        self.overflowed
    }

    #[inline]
    fn push(&mut self, queued: Queued<E>) {
        let places = self.places.get_or_insert([const { None }; ROOM]);
        places[(self.head + self.len) % ROOM] = Some(queued);
        self.len += 1;
    }
}
