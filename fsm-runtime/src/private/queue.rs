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
    // Small, so that one store clears them all.
    head: u16,
    len: u16,
    events: u16,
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
        if usize::from(if EVENTS == ROOM { self.len } else { self.events }) == EVENTS {
            self.overflowed = true;
        } else {
            self.events += u16::from(EVENTS != ROOM);
            self.push(Queued::Event(event));
        }
    }

    /// One copy for all callers, in a build for size.
    pub fn finish(&mut self, state: u16) {
        self.finish_inline(state);
    }

    #[inline]
    pub fn finish_inline(&mut self, state: u16) {
        if self.len == 0 || !self.has_done(state) {
            self.push(Queued::Done(state));
        }
    }

    #[cold]
    fn has_done(&self, state: u16) -> bool {
        let mut waiting = self.places.iter().flatten().flatten();
        waiting.any(|queued| matches!(queued, Queued::Done(other) if *other == state))
    }

    #[inline]
    pub fn pop(&mut self) -> Option<Queued<E>> {
        if self.len == 0 {
            return None;
        }
        let head = usize::from(self.head);
        let oldest = self.places.as_mut()?[head % ROOM].take()?;
        self.head = ((head + 1) % ROOM) as u16;
        self.len -= 1;
        self.events -= u16::from(EVENTS != ROOM && matches!(oldest, Queued::Event(_)));
        Some(oldest)
    }

    /// Whether anything has been queued. A queue that has overflowed is full.
    #[inline(always)]
    pub fn is_waiting(&self) -> bool {
        self.len > 0
    }

    /// Whether a raised event did not fit.
    #[inline(always)]
    pub fn overflowed(&self) -> bool {
        self.overflowed
    }

    #[inline]
    fn push(&mut self, queued: Queued<E>) {
        let places = self.places.get_or_insert([const { None }; ROOM]);
        places[(usize::from(self.head) + usize::from(self.len)) % ROOM] = Some(queued);
        self.len += 1;
    }
}
