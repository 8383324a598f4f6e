//! A chart's table of rules.

use core::ops::Range;

/// The bytes of a row: where its text ends, as a `u32`, and three positions, each a `u16`. All are little-endian.
const ROW: usize = 10;

/// Has a row for each rule, and for each arm of a `random`. It is two literals, since rustc would
/// check the type of every number in an array.
#[derive(Clone, Copy)]
pub struct Transitions {
    pub texts: &'static str,
    pub rows: &'static [u8],
}

impl Transitions {
    pub const fn count(self) -> usize {
        self.rows.len() / ROW
    }

    pub fn text(self, row: usize) -> &'static str {
        let end = |row| self.number(row, 0) | (self.number(row, 2) << 16);
        &self.texts[row.checked_sub(1).map_or(0, end) as usize..end(row) as usize]
    }

    /// The position of the rule's state. For a rule of the machine itself, no state has it.
    #[inline]
    pub fn source(self, row: usize) -> usize {
        self.number(row, 4) as usize
    }

    /// The positions in which it leaves every active state.
    #[inline]
    pub fn left(self, row: usize) -> Range<usize> {
        self.number(row, 6) as usize..self.number(row, 8) as usize
    }

    #[inline]
    fn number(self, row: usize, offset: usize) -> u32 {
        let at = row * ROW + offset;
        u16::from_le_bytes([self.rows[at], self.rows[at + 1]]).into()
    }
}
