//! Reads a chart's outline.
//!
//! The macro's own parser says whether a chart is valid. This one keeps every token's place, also
//! reads the charts in `macro_rules!`, and passes over an item that it doesn't know.

use std::mem::take;
use std::ops::Range;

use fsm_core::tokens::pieces::{self, JointKind};
use fsm_core::tokens::{angle_brackets_len, as_group, is_punct, is_word, operator};
use proc_macro2::{Delimiter, Group, Ident, TokenTree};

use super::outline::{Brackets, Clause, Item, Link, Part, Role, Syntax};
use super::tokens::{Gap, Tokens, is_doc_comment};
use crate::find::skips_formatting;

/// The machines in a call's brackets.
pub fn machines(tokens: &Tokens, input: &Group) -> Brackets {
    brackets(tokens, input, |reader| reader.item())
}

type Element = fn(&mut Reader) -> Option<()>;

fn brackets(tokens: &Tokens, group: &Group, element: Element) -> Brackets {
    let open = tokens.position(group.span().byte_range().start);
    let items = items(tokens, &contents(tokens, group), element);
    Brackets { open, items, close: tokens.list[open].partner }
}

fn items<'a>(tokens: &'a Tokens, mut rest: &'a [TokenTree], element: Element) -> Vec<Item> {
    let mut items = Vec::new();
    while !rest.is_empty() {
        let whole = rest;
        let mut attributes = Vec::new();
        let mut is_skipped = false;
        while let [hash, TokenTree::Group(inside), _, ..] = rest
            && is_punct(Some(hash), '#')
        {
            is_skipped |= skips_formatting(inside);
            attributes.push(tokens.range(&rest[..2]));
            rest = &rest[2..];
        }
        let start = tokens.range(rest).start;
        let clause = Clause { role: Role::Head, start, parts: Vec::new() };
        let mut reader = Reader { tokens, rest, clauses: Vec::new(), clause };
        let clauses = if element(&mut reader).is_some() {
            rest = reader.rest;
            reader.clauses.push(reader.clause);
            reader.clauses
        } else {
            rest = &rest[unknown_item_len(tokens, rest)..];
            Vec::new()
        };
        let tokens = tokens.range(&whole[..whole.len() - rest.len()]);
        items.push(Item { tokens, attributes, start, clauses, is_skipped });
    }
    items
}

/// An item of unknown form reaches to the next line that is not indented further.
fn unknown_item_len(tokens: &Tokens, trees: &[TokenTree]) -> usize {
    let token = |at: usize| &tokens.list[tokens.range(&trees[at..]).start];
    let margin = token(0).margin;
    (1..trees.len())
        .find(|&at| matches!(token(at).gap, Gap::Lines { indent, .. } if indent <= margin))
        .unwrap_or(trees.len())
}

/// What a group holds, without doc comments, and with each `$name` or `$(…)*` as one name.
fn contents(tokens: &Tokens, group: &Group) -> Vec<TokenTree> {
    let is_code =
        |tree: &TokenTree| !is_doc_comment(&tokens.text[tree.span().byte_range().start..]);
    let written: Vec<_> = group.stream().into_iter().filter(is_code).collect();
    let mut rest = &written[..];
    let mut trees = Vec::new();
    while let Some(first) = rest.first() {
        let len = fragment_len(rest);
        trees.push(match len.and_then(|len| first.span().join(rest[len - 1].span())) {
            Some(span) => Ident::new("Fragment", span).into(),
            None => first.clone(),
        });
        rest = &rest[len.unwrap_or(1)..];
    }
    trees
}

fn fragment_len(trees: &[TokenTree]) -> Option<usize> {
    let repeats = |at: &usize| ['*', '+', '?'].iter().any(|&it| is_punct(trees.get(*at), it));
    match trees {
        _ if !is_punct(trees.first(), '$') => None,
        [_, TokenTree::Ident(_), ..] => Some(2),
        // A separator has up to three characters.
        [_, TokenTree::Group(_), ..] => (2..6).find(repeats).map(|at| at + 1),
        _ => None,
    }
}

/// Reads one item. Each method gives `None` where the item has another form than it expects.
struct Reader<'a> {
    tokens: &'a Tokens<'a>,
    rest: &'a [TokenTree],
    clauses: Vec<Clause>,
    clause: Clause,
}

impl Reader<'_> {
    fn item(&mut self) -> Option<()> {
        self.visibility();
        self.eat_word(&["async", "parallel", "final", "deep", "internal"]);
        let keyword = self.rest.first()?.to_string();
        self.name()?;
        match keyword.as_str() {
            "machine" | "state" => self.state()?,
            "events" if operator(self.rest) != ":" => {
                self.generics();
                self.list(Delimiter::Brace, |reader| reader.up_to_comma(Syntax::Variant))?;
            }
            "entry" | "exit" | "tick" => {
                self.tight_parentheses();
                self.block()?;
            }
            "on" | "ignore" | "defer" | "forward" | "catch" | "timeout" | "after" | "every"
            | "when" | "always" | "done" => self.rule(&keyword)?,
            _ => {
                self.declaration(&keyword)?;
                self.mark(";")?;
            }
        }
        while self.mark(";").is_some() {}
        Some(())
    }

    fn state(&mut self) -> Option<()> {
        self.name()?;
        self.generics();
        self.list(Delimiter::Parenthesis, |reader| reader.parameter());
        if is_word(self.rest.first(), "where") {
            let keyword = self.take(1)?.start;
            let len = self.len_before(|rest| as_group(rest.first(), Delimiter::Brace).is_some());
            let (predicates, rest) = self.rest.split_at(len);
            let predicates = items(self.tokens, predicates, |it| it.up_to_comma(Syntax::Predicate));
            self.clause.parts.push(Part::Where(keyword, predicates));
            self.rest = rest;
        }
        let Some(body) = as_group(self.rest.first(), Delimiter::Brace) else {
            return self.mark(";");
        };
        self.clause.parts.push(Part::Body(brackets(self.tokens, body, |reader| reader.item())));
        self.take(1).map(drop)
    }

    /// What lies between the keyword and the `;`.
    fn declaration(&mut self, keyword: &str) -> Option<()> {
        match keyword {
            "states" => Some(()),
            "events" | "time" | "error" => self.typed(),
            "context" => self.name().and_then(|()| self.typed()),
            "initial" => self.targets(),
            "history" => {
                self.name()?;
                if self.starts_clause("=>", Role::Target) { self.targets() } else { Some(()) }
            }
            "let" | "var" => {
                self.name()?;
                self.typed()?;
                self.value()
            }
            "guard" | "timer" => {
                self.name()?;
                if operator(self.rest) == ";" { Some(()) } else { self.value() }
            }
            "pause" => self.name().and_then(|()| self.condition()),
            "assert" => self.assertion(),
            "use" => self.sub_machine(),
            _ => None,
        }
    }

    fn assertion(&mut self) -> Option<()> {
        let is_timed = is_word(self.rest.get(pieces::expression(self.rest).len), "for");
        if !is_timed {
            self.name()?;
        }
        self.condition()?;
        if self.starts_clause("for", Role::Condition) {
            self.name()?;
            self.name()?;
            self.expression()?;
        }
        Some(())
    }

    fn sub_machine(&mut self) -> Option<()> {
        self.eat_word(&["async"]);
        self.name()?;
        self.mark(":")?;
        let len = self.len_before(|rest| {
            operator(rest) == ";"
                || is_word(rest.first(), "with")
                || as_group(rest.first(), Delimiter::Parenthesis).is_some()
        });
        self.rust(Syntax::Type, len)?;
        self.arguments();
        if self.starts_clause("with", Role::Target) { self.expression() } else { Some(()) }
    }

    fn rule(&mut self, keyword: &str) -> Option<()> {
        match keyword {
            "always" | "done" => {}
            "timeout" => self.name()?,
            "when" => self.condition()?,
            "after" | "every" => {
                self.mark("?");
                self.expression()?;
            }
            _ => self.pattern()?,
        }
        if self.starts_clause("if", Role::Condition) {
            self.condition()?;
        }
        if self.starts_clause("=>", Role::Target) {
            self.destination()?;
        }
        if self.starts_clause("do", Role::Action) {
            if self.block().is_some() {
                return Some(());
            }
            self.expression()?;
        }
        self.mark(";")
    }

    fn destination(&mut self) -> Option<()> {
        if matches!(self.rest.get(1), Some(TokenTree::Ident(next)) if next != "do") {
            self.eat_word(&["reenter"]);
        }
        if as_group(self.rest.get(1), Delimiter::Brace).is_none() {
            return self.targets();
        }
        self.name()?;
        self.list(Delimiter::Brace, |reader| reader.arm())
    }

    fn arm(&mut self) -> Option<()> {
        self.expression()?;
        if self.starts_clause("if", Role::Condition) {
            self.condition()?;
        }
        self.starts_clause("=>", Role::Target).then_some(())?;
        self.targets()?;
        self.comma()
    }

    fn parameter(&mut self) -> Option<()> {
        self.visibility();
        self.name()?;
        self.typed()?;
        self.comma()
    }

    fn up_to_comma(&mut self, syntax: Syntax) -> Option<()> {
        self.rust(syntax, self.len_before(|rest| operator(rest) == ","))?;
        self.comma()
    }

    fn comma(&mut self) -> Option<()> {
        if self.rest.is_empty() { Some(()) } else { self.mark(",") }
    }

    fn targets(&mut self) -> Option<()> {
        self.chain("+", |reader| {
            reader.name()?;
            reader.arguments();
            Some(())
        })
    }

    fn pattern(&mut self) -> Option<()> {
        self.operator("|");
        self.chain("|", |reader| {
            let len = reader.len_before(|rest| {
                matches!(operator(rest), "|" | "=" | "=>" | ";")
                    || ["if", "do"].iter().any(|word| is_word(rest.first(), word))
            });
            reader.rust(Syntax::Pattern, len)
        })
    }

    /// A `let` chain is taken apart here: rustfmt gives each link a line, and only inside an `if`.
    fn condition(&mut self) -> Option<()> {
        let joints = pieces::expression(self.rest).joints;
        if !joints.iter().any(|joint| joint.kind == JointKind::LetValue) {
            return self.expression();
        }
        self.chain("&&", |reader| {
            if reader.eat_word(&["let"]) {
                reader.pattern()?;
                reader.operator("=")?;
            }
            let operand = pieces::expression(reader.rest);
            let end = operand.joints.iter().find(|joint| joint.kind == JointKind::Infix("&&"));
            reader.rust(Syntax::Expression, end.map_or(operand.len, |joint| joint.at))
        })
    }

    fn chain(&mut self, joint: &str, operand: Element) -> Option<()> {
        let before = take(&mut self.clause.parts);
        let mut links = Vec::new();
        while links.is_empty() || operator(self.rest) == joint {
            let start = self.tokens.range(self.rest).start;
            self.operator(joint);
            operand(self)?;
            links.push(Link { start, parts: take(&mut self.clause.parts) });
        }
        self.clause.parts = before;
        self.clause.parts.push(Part::Chain { links, fills_lines: joint != "&&" });
        Some(())
    }

    /// `= value`. A row of conditions starts on the line of its name.
    fn value(&mut self) -> Option<()> {
        self.operator("=")?;
        let value = pieces::expression(self.rest);
        let is_logic = |kind| matches!(kind, JointKind::Infix("&&" | "||") | JointKind::LetValue);
        if value.joints.iter().any(|joint| is_logic(joint.kind)) {
            return self.condition();
        }
        self.rust(Syntax::Value, value.len)
    }

    /// `: Type`.
    fn typed(&mut self) -> Option<()> {
        self.mark(":")?;
        self.rust(Syntax::Type, pieces::type_len(self.rest))
    }

    fn expression(&mut self) -> Option<()> {
        self.rust(Syntax::Expression, pieces::expression(self.rest).len)
    }

    fn block(&mut self) -> Option<()> {
        as_group(self.rest.first(), Delimiter::Brace)?;
        self.rust(Syntax::Block, 1)
    }

    fn arguments(&mut self) {
        if as_group(self.rest.first(), Delimiter::Parenthesis).is_some() {
            self.rust(Syntax::Arguments, 1);
        }
    }

    fn generics(&mut self) {
        if is_punct(self.rest.first(), '<') {
            self.rust(Syntax::Generics, angle_brackets_len(self.rest).unwrap_or(0));
        }
    }

    /// Also takes the fragments that stand for one, or for attributes: `$vis let`.
    fn visibility(&mut self) {
        while let [first, TokenTree::Ident(_), ..] = self.rest
            && self.tokens.text[first.span().byte_range()].starts_with('$')
            && !self.tokens.list[self.tokens.range(&self.rest[1..]).start].gap.breaks_line()
        {
            self.name();
        }
        if self.eat_word(&["pub"]) {
            self.tight_parentheses();
        }
    }

    /// Those of `pub(crate)` and `tick(dt)`.
    fn tight_parentheses(&mut self) {
        if as_group(self.rest.first(), Delimiter::Parenthesis).is_some() {
            self.add(1, Part::Mark);
        }
    }

    fn list(&mut self, delimiter: Delimiter, element: Element) -> Option<()> {
        let list = brackets(self.tokens, as_group(self.rest.first(), delimiter)?, element);
        self.add(1, |_| Part::List(list))
    }

    /// Takes this word or operator, if it is next, as the start of a clause.
    fn starts_clause(&mut self, text: &str, role: Role) -> bool {
        if operator(self.rest) != text && !is_word(self.rest.first(), text) {
            return false;
        }
        let next = Clause { role, start: self.tokens.range(self.rest).start, parts: Vec::new() };
        self.clauses.push(std::mem::replace(&mut self.clause, next));
        self.operator(text).or_else(|| self.name()).is_some()
    }

    fn eat_word(&mut self, words: &[&str]) -> bool {
        words.iter().any(|word| is_word(self.rest.first(), word)) && self.name().is_some()
    }

    fn name(&mut self) -> Option<()> {
        self.add(usize::from(matches!(self.rest.first(), Some(TokenTree::Ident(_)))), Part::Word)
    }

    fn operator(&mut self, text: &str) -> Option<()> {
        self.add(if operator(self.rest) == text { text.len() } else { 0 }, Part::Word)
    }

    fn mark(&mut self, text: &str) -> Option<()> {
        self.add(if operator(self.rest) == text { text.len() } else { 0 }, Part::Mark)
    }

    fn rust(&mut self, syntax: Syntax, len: usize) -> Option<()> {
        self.add(len, |range| Part::Rust(syntax, range))
    }

    fn add(&mut self, len: usize, part: impl FnOnce(Range<usize>) -> Part) -> Option<()> {
        let range = self.take(len)?;
        self.clause.parts.push(part(range));
        Some(())
    }

    fn take(&mut self, len: usize) -> Option<Range<usize>> {
        let (taken, rest) = self.rest.split_at_checked(len).filter(|_| len > 0)?;
        self.rest = rest;
        Some(self.tokens.range(taken))
    }

    /// How many tokens come before `is_end` holds, outside angle brackets.
    fn len_before(&self, is_end: impl Fn(&[TokenTree]) -> bool) -> usize {
        let mut at = 0;
        while at < self.rest.len() && !is_end(&self.rest[at..]) {
            let rest = &self.rest[at..];
            at += match operator(rest) {
                "<" => angle_brackets_len(rest).unwrap_or(1),
                mark => mark.len().max(1),
            };
        }
        at
    }
}
