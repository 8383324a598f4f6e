//! Steps through the tokens of one bracket.

use std::cell::OnceCell;

use proc_macro2::{Delimiter, Group, Ident, Span, TokenTree};

use super::brackets::Inside;
use super::item::starts_item;
use super::tree::Tokens;
use super::{Parsed, rust};
use crate::diagnostic::{Diagnostic, Location};
use crate::tokens::{self, pieces};

pub struct Cursor {
    tokens: Tokens,
    braces: Vec<(usize, Inside)>,
    at: usize,
    /// The text of the name at `at`. It is asked for often, and slow to get.
    word: OnceCell<String>,
    /// The closing bracket, for mistakes at the very end.
    end: Span,
}

impl Cursor {
    pub fn new(Inside { mut tokens, mut braces, has_fragment }: Inside, end: Span) -> Self {
        if has_fragment {
            (tokens, braces) = (tokens::unwrap_fragments(tokens), Vec::new());
        }
        Self { tokens, braces, at: 0, word: OnceCell::new(), end }
    }

    pub fn inside(group: &Group) -> Self {
        Self::new(
            Inside { tokens: tokens::contents(group), ..Inside::default() },
            group.span_close(),
        )
    }

    pub fn is_empty(&self) -> bool {
        self.at == self.tokens.len()
    }

    pub fn rest(&self) -> &[TokenTree] {
        &self.tokens[self.at..]
    }

    pub fn position(&self) -> usize {
        self.at
    }

    pub fn since(&self, position: usize) -> &[TokenTree] {
        &self.tokens[position..self.at]
    }

    pub fn peek(&self) -> Option<&TokenTree> {
        self.tokens.get(self.at)
    }

    pub fn span(&self) -> Span {
        self.peek().map_or(self.end, TokenTree::span)
    }

    /// The next token, or all of an operator such as `=>`.
    pub fn upcoming(&self) -> Location {
        match tokens::operator(self.rest()).len() {
            0 => self.span().into(),
            len => self.rest()[..len].into(),
        }
    }

    pub fn previous_span(&self) -> Span {
        match self.tokens[..self.at].last() {
            Some(TokenTree::Group(group)) => group.span_close(),
            other => other.map_or(self.end, TokenTree::span),
        }
    }

    pub fn skip(&mut self, len: usize) {
        self.at += len;
        self.word = OnceCell::new();
    }

    pub fn take(&mut self, len: usize) -> Tokens {
        self.skip(len);
        self.since(self.at - len).to_vec()
    }

    /// The next token's text if it is a name, and else nothing.
    pub fn word(&self) -> &str {
        match self.peek() {
            Some(TokenTree::Ident(word)) => self.word.get_or_init(|| word.to_string()),
            _ => "",
        }
    }

    pub fn sees_word(&self, word: &str) -> bool {
        self.word() == word
    }

    pub fn sees(&self, operator: &str) -> bool {
        tokens::operator(self.rest()) == operator
    }

    pub fn sees_group(&self, delimiter: Delimiter) -> bool {
        tokens::as_group(self.peek(), delimiter).is_some()
    }

    pub fn eat_word(&mut self, word: &str) -> bool {
        let seen = self.sees_word(word);
        if seen {
            self.skip(1);
        }
        seen
    }

    pub fn eat(&mut self, operator: &str) -> bool {
        let seen = self.sees(operator);
        if seen {
            self.skip(operator.len());
        }
        seen
    }

    pub fn eat_group(&mut self, delimiter: Delimiter) -> Option<Group> {
        let group = tokens::as_group(self.peek(), delimiter)?.clone();
        self.skip(1);
        Some(group)
    }

    /// The inside of a machine's or a state's `{ … }`.
    pub fn eat_body(&mut self) -> Option<Self> {
        let opened = self.braces.binary_search_by_key(&self.at, |&(position, _)| position);
        let body = self.eat_group(Delimiter::Brace)?;
        Some(match opened {
            Ok(at) => Self::new(std::mem::take(&mut self.braces[at].1), body.span_close()),
            Err(_) => Self::inside(&body),
        })
    }

    pub fn expected(&self, what: &str) -> Box<Diagnostic> {
        let found = match self.peek() {
            None => {
                return Diagnostic::error(
                    self.previous_span(),
                    format!("expected {what} after this"),
                )
                .into();
            }
            Some(TokenTree::Punct(_)) => tokens::operator(self.rest()).to_owned(),
            Some(TokenTree::Group(group)) => match group.delimiter() {
                Delimiter::Parenthesis => "(".to_owned(),
                Delimiter::Brace => "{".to_owned(),
                Delimiter::Bracket => "[".to_owned(),
                Delimiter::None => tokens::print(&self.rest()[..1]),
            },
            Some(other) => other.to_string(),
        };
        Diagnostic::error(self.upcoming(), format!("expected {what}, found `{found}`")).into()
    }

    pub fn expect(&mut self, operator: &str) -> Parsed<()> {
        if self.eat(operator) { Ok(()) } else { Err(self.expected(&format!("`{operator}`"))) }
    }

    /// A name that the user chooses; `what` describes it.
    pub fn name(&mut self, what: &str) -> Parsed<Ident> {
        let Some(TokenTree::Ident(name)) = self.peek() else { return Err(self.expected(what)) };
        let name = name.clone();
        rust::check_name(&name, self.word(), what)?;
        self.skip(1);
        Ok(name)
    }

    pub fn expression(&mut self, what: &str) -> Parsed<Tokens> {
        match pieces::expression(self.rest()).len {
            0 => Err(self.expected(what)),
            len => Ok(self.take(self.half_typed_len(len).unwrap_or(len))),
        }
    }

    /// Where an expression such as `body.` breaks off, if the next item was taken for its member.
    fn half_typed_len(&self, len: usize) -> Option<usize> {
        let rest = self.rest();
        let after = &self.rest()[len..];
        let ends_well = after.is_empty()
            || matches!(tokens::operator(after), ";" | "," | "=>" | "->")
            || ["do", "if", "and", "or"].iter().any(|word| tokens::is_word(after.first(), word))
            || starts_item(after);
        let is_no_member = |token| {
            tokens::is_punct(token, '#')
                || ["let", "pub"].iter().any(|word| tokens::is_word(token, word))
        };
        (1..len).find(|&at| {
            tokens::is_punct(rest.get(at - 1), '.')
                && (is_no_member(rest.get(at))
                    || (!ends_well && at + 2 >= len && starts_item(&rest[at..])))
        })
    }

    pub fn ty(&mut self) -> Parsed<Tokens> {
        let ty = match pieces::type_len(self.rest()) {
            0 => return Err(self.expected("a type")),
            len => self.take(len),
        };
        rust::parse(&ty, <syn::Type as syn::parse::Parse>::parse)?;
        Ok(ty)
    }

    /// The inside of `{ … }`.
    pub fn block(&mut self) -> Parsed<Tokens> {
        let block =
            self.eat_group(Delimiter::Brace).ok_or_else(|| self.expected("a block, `{ … }`"))?;
        Ok(block.stream().into_iter().collect())
    }

    pub fn attributes(&mut self) -> Parsed<Vec<Group>> {
        let mut attributes = Vec::new();
        while self.eat("#") {
            if self.eat("!") {
                self.eat_group(Delimiter::Bracket);
                let mistake = Diagnostic::error(
                    self.previous_span(),
                    "inner attributes and `//!` comments have no place in a chart",
                );
                return Err(mistake
                    .help("write `#[…]` or `///` before the machine or state")
                    .into());
            }
            attributes
                .push(self.eat_group(Delimiter::Bracket).ok_or_else(|| self.expected("`[`"))?);
        }
        Ok(attributes)
    }

    pub fn visibility(&mut self) -> Parsed<Tokens> {
        let start = self.at;
        if self.eat_word("pub") {
            self.eat_group(Delimiter::Parenthesis);
            rust::parse(self.since(start), <syn::Visibility as syn::parse::Parse>::parse)?;
        }
        Ok(self.since(start).to_vec())
    }

    /// Parses the inside of a bracket as a list with commas.
    pub fn list<T>(
        group: &Group,
        mut element: impl FnMut(&mut Self) -> Parsed<T>,
    ) -> Parsed<Vec<T>> {
        let mut cursor = Self::inside(group);
        let mut elements = Vec::new();
        while !cursor.is_empty() {
            elements.push(element(&mut cursor)?);
            if !cursor.is_empty() {
                cursor.expect(",")?;
            }
        }
        Ok(elements)
    }
}
