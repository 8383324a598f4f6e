//! Writes a chart's tokens in their order, with the comments between them.

use std::ops::Range;

use super::rustfmt::Style;
use super::tokens::{Gap, Kind, Token, Tokens, width};

pub struct Writer<'a> {
    tokens: &'a Tokens<'a>,
    style: Style,
    line_ending: &'a str,
    text: String,
    /// The position of the next token or comment.
    next: usize,
    /// The gap before that has been written.
    has_gap: bool,
    /// The indentation of the last line.
    pub margin: usize,
    /// The indentation of a line that a comment forces in the middle of an item.
    pub continuation: usize,
}

/// A point to go back to, when a layout turns out not to fit.
#[derive(Clone, Copy)]
pub struct Checkpoint {
    len: usize,
    next: usize,
    has_gap: bool,
    margin: usize,
}

impl<'a> Writer<'a> {
    /// Starts at the token `first`, which stays where it is.
    pub fn new(tokens: &'a Tokens<'a>, first: usize, style: Style) -> Self {
        let Token { start, margin, .. } = tokens.list[first];
        let text = tokens.text;
        let line_end = text[start..].find('\n').map(|at| start + at).or_else(|| text.rfind('\n'));
        let is_crlf = line_end.is_some_and(|at| text[..at].ends_with('\r'));
        Self {
            tokens,
            style,
            line_ending: if is_crlf { "\r\n" } else { "\n" },
            text: String::new(),
            next: first,
            has_gap: true,
            margin,
            continuation: margin,
        }
    }

    pub fn finish(self) -> String {
        self.text
    }

    pub fn checkpoint(&self) -> Checkpoint {
        let Self { next, has_gap, margin, .. } = *self;
        Checkpoint { len: self.text.len(), next, has_gap, margin }
    }

    pub fn restore(&mut self, to: Checkpoint) {
        self.text.truncate(to.len);
        self.next = to.next;
        self.has_gap = to.has_gap;
        self.margin = to.margin;
    }

    pub fn column(&self) -> usize {
        width(self.text.rsplit('\n').next().unwrap_or_default(), self.style.tab)
    }

    pub fn is_on_line_of(&self, earlier: Checkpoint) -> bool {
        !self.text[earlier.len..].contains('\n')
    }

    pub fn breaks_since(&self, earlier: Checkpoint) -> usize {
        self.text[earlier.len..].matches('\n').count()
    }

    /// Whether the line that `earlier` is on stays within the limit.
    pub fn line_fits(&self, earlier: Checkpoint) -> bool {
        let start = self.text[..earlier.len].rfind('\n').map_or(0, |at| at + 1);
        let line = self.text[start..].lines().next().unwrap_or_default();
        width(line, self.style.tab) <= self.style.max_width
    }

    /// Writes all that comes before the token `at`, unless that has been done. For a line break,
    /// `wanted` has the most lines that are kept.
    pub fn lead_to(&mut self, at: usize, wanted: Gap) {
        if self.has_gap {
            return;
        }
        let list = &self.tokens.list;
        let (most, indent) = match wanted {
            Gap::Lines { count, indent } => (count, indent),
            Gap::Spaces(_) => (1, self.continuation),
        };
        let is_closing = list[at].kind == Kind::Close && wanted.breaks_line();
        // No blank line touches the inside of a bracket.
        let line = |at: usize, indent| match list[at].gap {
            _ if list[at - 1].kind == Kind::Open || list[at].kind == Kind::Close => {
                Gap::line(indent)
            }
            Gap::Lines { count, .. } => Gap::Lines { count: count.min(most), indent },
            Gap::Spaces(_) => Gap::line(indent),
        };
        let start = self.checkpoint();
        for (position, comment) in (self.next..).zip(&list[self.next..at]) {
            let starts_line =
                comment.gap.breaks_line() || (comment.is_doc_comment() && wanted.breaks_line());
            let indent = if is_closing { indent + self.style.tab } else { indent };
            self.put(if starts_line { line(position, indent) } else { Gap::SPACE });
        }
        let is_beside_comment = !self.is_on_line_of(start) && !list[at].gap.breaks_line();
        self.gap(match wanted {
            Gap::Lines { .. } if is_beside_comment && !is_closing => Gap::SPACE,
            Gap::Lines { .. } => line(at, indent),
            _ if start.next < at && list[at].kind == Kind::Word => Gap::SPACE,
            spaces => spaces,
        });
    }

    pub fn token(&mut self, at: usize, wanted: Gap) {
        self.lead_to(at, wanted);
        self.put(wanted);
    }

    /// Writes the token that has been led to, and those after it. The first gap is not used.
    pub fn run(&mut self, gaps: &[Gap]) {
        gaps.iter().for_each(|&gap| self.put(gap));
    }

    /// Copies these tokens, the first of which has been led to, and all between them.
    pub fn copy(&mut self, range: Range<usize>) {
        let list = &self.tokens.list;
        self.text += &self.tokens.text[list[range.start].start..list[range.end - 1].end()];
        self.next = range.end;
        self.has_gap = false;
    }

    fn put(&mut self, gap: Gap) {
        if !self.has_gap {
            self.gap(gap);
        }
        let token = &self.tokens.list[self.next];
        if token.kind == Kind::BlockComment && !token.is_doc_comment() {
            self.block_comment(token);
        } else {
            self.text += token.text;
        }
        self.next += 1;
        self.has_gap = false;
    }

    /// Writes this gap, or the nearest one that keeps the tokens on both sides what they are.
    fn gap(&mut self, wanted: Gap) {
        let last = &self.tokens.list[self.next - 1];
        let token = &self.tokens.list[self.next];
        let could_join = last.could_join(token) || (last.text == "/" && token.is_comment());
        match wanted {
            _ if could_join && token.gap == Gap::NONE => {}
            Gap::Lines { count, indent } => self.break_line(count, indent),
            _ if last.kind == Kind::LineComment => self.break_line(1, self.continuation),
            Gap::Spaces(count) => self.text += &" ".repeat(count.max(usize::from(could_join))),
        }
        self.has_gap = true;
    }

    fn break_line(&mut self, count: usize, indent: usize) {
        self.text += &self.line_ending.repeat(count);
        self.indent(indent);
        self.margin = indent;
    }

    fn indent(&mut self, columns: usize) {
        let tabs = if self.style.has_hard_tabs { columns / self.style.tab } else { 0 };
        self.text += &"\t".repeat(tabs);
        self.text += &" ".repeat(columns - tabs * self.style.tab);
    }

    /// Its later lines move with its first.
    fn block_comment(&mut self, comment: &Token) {
        for (number, line) in comment.text.split_inclusive('\n').enumerate() {
            let words = line.trim_start_matches([' ', '\t']);
            if number > 0 && !words.trim().is_empty() {
                let indent = width(&line[..line.len() - words.len()], self.style.tab);
                self.indent((indent + self.margin).saturating_sub(comment.margin));
            }
            self.text += words;
        }
    }
}
