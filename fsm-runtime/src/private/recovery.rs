//! What a machine keeps during a call, so that it or a machine around it can go on after an error.

use crate::Outcome;

/// Sets and reads marks. The defaults are for a call in which nothing can catch an error.
pub trait Marker {
    /// Sets or clears the marks of one word that are in `mask`.
    #[inline(always)]
    fn mark(&mut self, _word: usize, _mask: u32, _is_set: bool) {}

    #[inline(always)]
    fn is_marked(&self, _word: usize, _mask: u32) -> bool {
        false
    }

    /// A step has written its states.
    #[inline(always)]
    fn note_written(&mut self) {}

    /// Names the place of the `after` whose step has not written yet.
    #[inline(always)]
    fn note_unwritten(&mut self, _timer: Option<u32>) {}
}

/// Keeps the first error of several blocks that all run.
pub trait Recover<E>: Marker {
    #[inline(always)]
    fn keep(&mut self, _result: Result<(), E>) {}
}

/// What a machine without `catch` keeps when it runs on its own.
pub struct Unmarked;

impl Marker for Unmarked {}

impl<E> Recover<E> for Unmarked {}

/// What a host that can't fail keeps: which of its sub-machines are not open.
pub struct OnlyMarks<const WORDS: usize>([u32; WORDS]);

impl<const WORDS: usize> OnlyMarks<WORDS> {
    #[inline(always)]
    #[expect(clippy::new_without_default, reason = "only generated code makes one")]
    pub fn new() -> Self {
        Self([0; WORDS])
    }
}

impl<const WORDS: usize> Marker for OnlyMarks<WORDS> {
    #[inline(always)]
    fn mark(&mut self, word: usize, mask: u32, is_set: bool) {
        mark(&mut self.0, word, mask, is_set);
    }

    #[inline(always)]
    fn is_marked(&self, word: usize, mask: u32) -> bool {
        is_marked(&self.0, word, mask)
    }
}

pub struct Recovery<E, const WORDS: usize> {
    /// A bit for each state and sub-machine that is not open, and for each rule that is cancelled.
    pub marks: [u32; WORDS],
    /// The state whose code runs, or has failed.
    pub blamed: u16,
    unwritten_timer: Option<u32>,
    /// What the steps that have written come to, even if they failed afterwards.
    pub written: Outcome,
    kept: Option<E>,
}

impl<E, const WORDS: usize> Recovery<E, WORDS> {
    #[inline(always)]
    #[expect(clippy::new_without_default, reason = "only generated code makes one")]
    pub fn new() -> Self {
        Self::resume([0; WORDS])
    }

    #[inline(always)]
    pub fn resume(marks: [u32; WORDS]) -> Self {
        Self { marks, blamed: 0, unwritten_timer: None, written: Outcome::Ignored, kept: None }
    }

    /// Spends the unwritten `after`, by putting `spent` in its place.
    #[inline]
    pub fn spend_timer<T>(&mut self, places: &mut [T], spent: T) {
        if let Some(place) = self.unwritten_timer.take().and_then(|at| places.get_mut(at as usize))
        {
            *place = spent;
        }
    }

    #[inline]
    pub fn take_kept(&mut self) -> Result<(), E> {
        self.kept.take().map_or(Ok(()), Err)
    }
}

impl<E, const WORDS: usize> Marker for Recovery<E, WORDS> {
    #[inline(always)]
    fn mark(&mut self, word: usize, mask: u32, is_set: bool) {
        mark(&mut self.marks, word, mask, is_set);
    }

    #[inline(always)]
    fn is_marked(&self, word: usize, mask: u32) -> bool {
        is_marked(&self.marks, word, mask)
    }

    #[inline(always)]
    fn note_written(&mut self) {
        self.written = Outcome::Transitioned;
    }

    #[inline(always)]
    fn note_unwritten(&mut self, timer: Option<u32>) {
        self.unwritten_timer = timer;
    }
}

impl<E, const WORDS: usize> Recover<E> for Recovery<E, WORDS> {
    #[inline]
    fn keep(&mut self, result: Result<(), E>) {
        if self.kept.is_none() {
            self.kept = result.err();
        }
    }
}

#[inline(always)]
fn mark(words: &mut [u32], word: usize, mask: u32, is_set: bool) {
    if let Some(marks) = words.get_mut(word) {
        *marks = if is_set { *marks | mask } else { *marks & !mask };
    }
}

#[inline(always)]
fn is_marked(words: &[u32], word: usize, mask: u32) -> bool {
    matches!(words.get(word), Some(marks) if marks & mask != 0)
}
