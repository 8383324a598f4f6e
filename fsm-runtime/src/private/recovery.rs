//! What a machine with `catch` rules keeps during a call, to go on after an error.

use crate::Outcome;

pub struct Recovery<E, const WORDS: usize> {
    /// A bit for each state that is not open, and for each rule that is cancelled.
    marks: [u32; WORDS],
    /// The state whose code runs, or has failed.
    pub blamed: u16,
    /// The `after` whose step has not written yet, by its place among those that can be spent.
    pub unwritten_timer: Option<u32>,
    /// What the steps that have written come to, even if they failed afterwards.
    pub written: Outcome,
    /// The first error in a catch's own step.
    kept: Option<E>,
}

impl<E, const WORDS: usize> Recovery<E, WORDS> {
    #[inline(always)]
    #[expect(clippy::new_without_default, reason = "only generated code makes one")]
    pub fn new() -> Self {
        Self {
            marks: [0; WORDS],
            blamed: 0,
            unwritten_timer: None,
            written: Outcome::Ignored,
            kept: None,
        }
    }

    /// Sets or clears the marks of one word that are in `mask`.
    #[inline(always)]
    pub fn mark(&mut self, word: usize, mask: u32, is_set: bool) {
        if let Some(marks) = self.marks.get_mut(word) {
            *marks = if is_set { *marks | mask } else { *marks & !mask };
        }
    }

    #[inline(always)]
    pub fn is_marked(&self, word: usize, mask: u32) -> bool {
        matches!(self.marks.get(word), Some(marks) if marks & mask != 0)
    }

    #[inline]
    pub fn spend_timer(&mut self, spent: &mut [bool]) {
        if let Some(is_spent) =
            self.unwritten_timer.take().and_then(|at| spent.get_mut(at as usize))
        {
            *is_spent = true;
        }
    }

    #[inline]
    pub fn keep(&mut self, result: Result<(), E>) {
        if self.kept.is_none() {
            self.kept = result.err();
        }
    }

    #[inline]
    pub fn take_kept(&mut self) -> Result<(), E> {
        self.kept.take().map_or(Ok(()), Err)
    }
}
