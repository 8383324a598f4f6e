//! Carries the gaps of rustfmt's output over to the tokens of its input.
//!
//! rustfmt adds and removes commas, semicolons and braces. A chart keeps exactly its own.

use std::ops::Range;

use super::tokens::{Gap, Kind, Token};

pub struct Aligned {
    /// The first byte of each token of the input, and the gap that it gets.
    gaps: Vec<(usize, Gap)>,
    /// rustfmt took a comma or a brace away.
    pub has_lost_tokens: bool,
}

impl Aligned {
    pub fn gap_at(&self, byte: usize) -> Gap {
        let found = self.gaps.binary_search_by_key(&byte, |&(start, _)| start);
        found.map_or(Gap::SPACE, |at| self.gaps[at].1)
    }
}

/// Gives `None` if the tokens in `range` of the output differ from the input in any other way.
pub fn align(input: &[Token], output: &[Token], range: Range<usize>) -> Option<Aligned> {
    let mut aligned = Aligned { gaps: Vec::new(), has_lost_tokens: false };
    // The closing braces whose opening ones only one side has.
    let mut lost_braces = Vec::new();
    let mut added_braces = Vec::new();
    // The gap that the next token gets in place of its own.
    let mut inherited = None;
    let mut next = range.start;
    while let Some(old) = input.get(aligned.gaps.len()) {
        let new = output[..range.end].get(next)?;
        let gap = if lost_braces.pop_if(|at| *at == aligned.gaps.len()).is_some() {
            Gap::SPACE
        } else if added_braces.pop_if(|at| *at == next).is_some() {
            inherited = (old.text == ")").then_some(new.gap);
            next += 1;
            continue;
        } else if corresponds(old, new) {
            next += 1;
            inherited.take().unwrap_or(new.gap)
        } else if matches!(new.text, "," | ";") {
            next += 1;
            continue;
        } else if matches!(old.text, "," | ";") {
            aligned.has_lost_tokens |= old.text == ",";
            Gap::NONE
        } else if new.text == "{" {
            added_braces.push(new.partner);
            next += 1;
            continue;
        } else if old.text == "{" {
            lost_braces.push(old.partner);
            aligned.has_lost_tokens = true;
            inherited.replace(Gap::SPACE).unwrap_or(new.gap)
        } else {
            return None;
        };
        aligned.gaps.push((old.start, gap));
    }
    (next == range.end).then_some(aligned)
}

/// rustfmt may spell a literal or a comment in another way.
fn corresponds(old: &Token, new: &Token) -> bool {
    old.kind == new.kind && (old.text == new.text || old.kind == Kind::Literal || old.is_comment())
}
