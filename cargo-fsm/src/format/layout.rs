//! Chooses where a chart's lines break. It tries each thing on one line, and goes back if it fails.

use std::mem::replace;
use std::ops::Range;

use super::outline::{Brackets, Clause, Item, Link, Part, Role, Syntax};
use super::pieces::{Mistake, Pieces, Place};
use super::rustfmt::Style;
use super::tokens::{Gap, Kind, Tokens};
use super::writer::Writer;

/// The text of a call from its `!`, the token at `bang`, and the first mistake in its Rust.
pub fn call(
    tokens: &Tokens,
    bang: usize,
    machines: &Brackets,
    pieces: &mut Pieces,
) -> (String, Option<Mistake>) {
    let style = pieces.style();
    let out = Writer::new(tokens, bang, style);
    let margin = out.margin;
    let mut layout = Layout { tokens, style, pieces, out, margin, mistake: None };
    layout.out.token(bang, Gap::NONE);
    layout.open(machines, margin);
    (layout.out.finish(), layout.mistake)
}

struct Layout<'a> {
    tokens: &'a Tokens<'a>,
    style: Style,
    pieces: &'a mut Pieces,
    out: Writer<'a>,
    /// The indentation of the item that is being written.
    margin: usize,
    mistake: Option<Mistake>,
}

impl Layout<'_> {
    /// Keeps what `write` writes, if that stays on the line and leaves `reserve` columns.
    fn try_flat(&mut self, reserve: usize, write: impl FnOnce(&mut Self) -> bool) -> bool {
        let start = self.out.checkpoint();
        let fits = write(self)
            && self.out.is_on_line_of(start)
            && self.out.column() + reserve <= self.style.max_width;
        if !fits {
            self.out.restore(start);
        }
        fits
    }

    fn flat_parts(&mut self, parts: &[Part]) -> bool {
        parts.iter().all(|part| self.flat_part(part))
    }

    fn flat_part(&mut self, part: &Part) -> bool {
        match part {
            Part::Word(range) => self.words(range, Gap::SPACE),
            Part::Mark(range) => self.words(range, Gap::NONE),
            Part::Rust(Syntax::Block, range) => return self.flat_block(range),
            Part::Rust(syntax, range) => {
                self.out.lead_to(range.start, gap_before(*syntax));
                let gaps = self.rust_gaps(*syntax, range, Place::roomy(self.style));
                self.out.run(&gaps);
            }
            Part::Chain { links, .. } => return links.iter().all(|it| self.flat_parts(&it.parts)),
            Part::List(list) => return self.flat_brackets(list),
            Part::Body(body) => {
                let is_short = match &body.items[..] {
                    [] => true,
                    [only] => only.attributes.is_empty() && !only.has_body(),
                    _ => false,
                };
                return is_short && self.flat_brackets(body);
            }
            Part::Where(keyword, predicates) => {
                self.out.token(*keyword, Gap::SPACE);
                return !self.starts_line(*keyword) && self.flat_items(predicates, Gap::SPACE);
            }
        }
        true
    }

    fn flat_brackets(&mut self, brackets: &Brackets) -> bool {
        let Brackets { open, items, close } = brackets;
        if !items.is_empty() && self.starts_line(open + 1) {
            return false;
        }
        let outside = self.gap_before_bracket(*open);
        let inside = if open + 1 == *close { Gap::NONE } else { outside };
        self.out.token(*open, outside);
        let is_flat = self.flat_items(items, inside);
        if is_flat {
            self.out.token(*close, inside);
        }
        is_flat
    }

    fn flat_items(&mut self, items: &[Item], first_gap: Gap) -> bool {
        let ends_in_comma = |last: &Item| self.tokens.list[last.tokens.end - 1].text == ",";
        !items.last().is_some_and(ends_in_comma)
            && items.iter().enumerate().all(|(number, item)| {
                self.out
                    .lead_to(item.tokens.start, if number == 0 { first_gap } else { Gap::SPACE });
                self.flat_item(item)
            })
    }

    fn flat_item(&mut self, item: &Item) -> bool {
        if item.is_skipped || item.clauses.is_empty() {
            self.out.copy(item.tokens.clone());
            return true;
        }
        for attribute in &item.attributes {
            self.flat_part(&Part::Rust(Syntax::Attribute, attribute.clone()));
        }
        item.clauses.iter().all(|clause| self.flat_parts(&clause.parts))
    }

    /// A block of one statement.
    fn flat_block(&mut self, range: &Range<usize>) -> bool {
        let is_empty = range.len() == 2;
        if !is_empty && self.starts_line(range.start + 1) {
            return false;
        }
        self.out.lead_to(range.start, Gap::SPACE);
        let mut gaps = self.rust_gaps(Syntax::Block, range, self.place());
        let inside = if is_empty { Gap::NONE } else { Gap::SPACE };
        gaps[1] = inside;
        gaps[range.len() - 1] = inside;
        self.out.run(&gaps);
        true
    }

    /// Writes each item on lines of its own, and the closing bracket at `margin`.
    fn open(&mut self, brackets: &Brackets, margin: usize) {
        self.out.token(brackets.open, self.gap_before_bracket(brackets.open));
        self.items(&brackets.items, margin + self.style.tab);
        self.out.token(brackets.close, self.next_item(margin));
    }

    fn items(&mut self, items: &[Item], margin: usize) {
        let outer = replace(&mut self.margin, margin);
        let continuation = replace(&mut self.out.continuation, margin + self.style.tab);
        for item in items {
            self.out.lead_to(item.tokens.start, self.next_item(margin));
            self.item(item);
        }
        self.margin = outer;
        self.out.continuation = continuation;
    }

    fn item(&mut self, item: &Item) {
        if item.is_skipped {
            return self.out.copy(item.tokens.clone());
        }
        for attribute in &item.attributes {
            self.out.lead_to(attribute.start, self.next_item(self.margin));
            self.parts(&[Part::Rust(Syntax::Attribute, attribute.clone())]);
        }
        self.out.lead_to(item.start, self.next_item(self.margin));
        let Some((head, later)) = item.clauses.split_first() else {
            return self
                .out
                .run(&self.tokens.written_gaps(item.start..item.tokens.end, self.margin));
        };
        self.parts(&head.parts);
        let mut follows_target = false;
        for clause in later {
            self.clause(clause, follows_target || self.out.margin == self.margin);
            follows_target = clause.role == Role::Target;
        }
    }

    /// Whole on this line, or else whole on the next, or else broken into the fewest lines.
    fn clause(&mut self, clause: &Clause, may_share_line: bool) {
        let flat = |this: &mut Self| this.flat_parts(&clause.parts);
        if may_share_line && self.try_flat(0, flat) {
            return;
        }
        let start = self.out.checkpoint();
        let next_line = Gap::line(self.margin + self.style.tab);
        let has_block =
            clause.parts.iter().any(|part| matches!(part, Part::Rust(Syntax::Block, _)));
        if !has_block {
            self.out.lead_to(clause.start, next_line);
            if self.try_flat(0, flat) {
                return;
            }
            self.out.restore(start);
        }
        let mut breaks_from_here = None;
        if may_share_line && clause.role != Role::Condition {
            self.parts(&clause.parts);
            if has_block && self.out.line_fits(start) {
                return;
            }
            breaks_from_here = self.out.line_fits(start).then(|| self.out.breaks_since(start));
            self.out.restore(start);
        }
        self.out.lead_to(clause.start, next_line);
        self.parts(&clause.parts);
        if breaks_from_here.is_some_and(|breaks| breaks <= self.out.breaks_since(start)) {
            self.out.restore(start);
            self.parts(&clause.parts);
        }
    }

    /// Breaks only those parts that don't fit.
    fn parts(&mut self, parts: &[Part]) {
        for (number, part) in parts.iter().enumerate() {
            let reserve = match parts.get(number + 1) {
                Some(Part::Mark(_)) => ";".len(),
                Some(Part::Body(_)) => " {".len(),
                _ => 0,
            };
            if !self.try_flat(reserve, |this| this.flat_part(part)) {
                self.broken_part(part, parts.get(number + 1));
            }
        }
    }

    fn broken_part(&mut self, part: &Part, next: Option<&Part>) {
        match part {
            Part::Word(range) => self.words(range, Gap::SPACE),
            Part::Mark(range) => self.words(range, Gap::NONE),
            Part::Rust(syntax, range) => self.broken_rust(*syntax, range),
            Part::Chain { links, fills_lines } => self.broken_chain(links, *fills_lines),
            Part::List(list) => self.open(list, self.out.margin),
            Part::Body(body) => self.open(body, self.margin),
            Part::Where(keyword, predicates) => {
                self.out.token(*keyword, Gap::line(self.margin));
                self.items(predicates, self.margin + self.style.tab);
                if let Some(Part::Body(body)) = next {
                    self.out.lead_to(body.open, Gap::line(self.margin));
                }
            }
        }
    }

    fn broken_chain(&mut self, links: &[Link], fills_lines: bool) {
        let next_line = Gap::line(self.out.margin + self.style.tab);
        for (number, link) in links.iter().enumerate() {
            if number > 0 {
                if fills_lines && self.try_flat(";".len(), |this| this.flat_parts(&link.parts)) {
                    continue;
                }
                self.out.lead_to(link.start, next_line);
            }
            self.parts(&link.parts);
        }
    }

    fn broken_rust(&mut self, syntax: Syntax, range: &Range<usize>) {
        let start = self.out.checkpoint();
        self.out.lead_to(range.start, gap_before(syntax));
        let gaps = self.rust_gaps(syntax, range, self.place());
        if syntax == Syntax::Value && gaps[0].breaks_line() && self.out.is_on_line_of(start) {
            self.out.restore(start);
            self.out.lead_to(range.start, gaps[0]);
        }
        self.out.run(&gaps);
    }

    fn rust_gaps(&mut self, syntax: Syntax, range: &Range<usize>, place: Place) -> Vec<Gap> {
        self.pieces.gaps(self.tokens, syntax, range.clone(), place).unwrap_or_else(|mistake| {
            self.mistake.get_or_insert(mistake);
            self.tokens.written_gaps(range.clone(), place.margin)
        })
    }

    /// A word, an operator, or the likes of `(in crate::doors)`.
    fn words(&mut self, range: &Range<usize>, gap: Gap) {
        let list = &self.tokens.list;
        self.out.lead_to(range.start, gap);
        if list[range.start].text == "$" {
            return self.out.run(&self.tokens.written_gaps(range.clone(), self.out.margin));
        }
        for at in range.clone().filter(|&at| !list[at].is_comment()) {
            let is_apart = list[at].kind == Kind::Word && list[at - 1].kind == Kind::Word;
            self.out.token(at, if is_apart { Gap::SPACE } else { Gap::NONE });
        }
    }

    fn place(&self) -> Place {
        let margin = self.out.margin;
        Place { margin, offset: self.out.column().saturating_sub(margin) }
    }

    fn next_item(&self, indent: usize) -> Gap {
        Gap::Lines { count: self.style.blank_lines + 1, indent }
    }

    fn gap_before_bracket(&self, at: usize) -> Gap {
        if self.tokens.list[at].text == "{" { Gap::SPACE } else { Gap::NONE }
    }

    /// Whether the author broke the line before this token.
    fn starts_line(&self, at: usize) -> bool {
        self.tokens.list[at].gap.breaks_line()
    }
}

fn gap_before(syntax: Syntax) -> Gap {
    if matches!(syntax, Syntax::Arguments | Syntax::Generics) { Gap::NONE } else { Gap::SPACE }
}
