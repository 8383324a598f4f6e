//! Cuts an `if`, a `match` or a loop into its parts. Anything unusual gives `None`.

use proc_macro2::{Delimiter, Group, TokenTree};

use crate::tokens::{self, is_punct, is_word, pieces};

pub type Tokens<'t> = &'t [TokenTree];

/// What follows the keyword at the start, up to its block; that block; and the rest.
pub fn head_and_block(tokens: Tokens<'_>) -> Option<(Tokens<'_>, &Group, Tokens<'_>)> {
    const WITH_BLOCK: [&str; 8] =
        ["if", "match", "while", "for", "loop", "unsafe", "async", "const"];
    let mut in_pattern = is_word(tokens.first(), "for");
    let mut at = 1;
    while let Some(token) = tokens.get(at) {
        let mark = tokens::operator(&tokens[at..]);
        match token {
            TokenTree::Ident(word) if word == "let" => in_pattern = true,
            TokenTree::Ident(word) if word == "in" => in_pattern = false,
            TokenTree::Ident(word) if WITH_BLOCK.iter().any(|it| word == it) => return None,
            TokenTree::Punct(_) if mark == "=" => in_pattern = false,
            TokenTree::Punct(_) if mark == ";" || mark == "=>" => return None,
            TokenTree::Group(block) if block.delimiter() == Delimiter::Brace && !in_pattern => {
                let follows_operand = match &tokens[at - 1] {
                    TokenTree::Punct(last) => last.as_char() == '?',
                    TokenTree::Ident(word) if word == "loop" => true,
                    TokenTree::Ident(word) => {
                        at > 1 && !["in", "mut", "return"].iter().any(|it| word == it)
                    }
                    _ => true,
                };
                return follows_operand.then(|| (&tokens[1..at], block, &tokens[at + 1..]));
            }
            _ => {}
        }
        at += mark.len().max(1);
    }
    None
}

/// Each condition with its block, where that of a last `else` is empty; and the rest.
pub fn if_chain(mut tokens: Tokens<'_>) -> Option<(Vec<(Tokens<'_>, &Group)>, Tokens<'_>)> {
    let mut cases = Vec::new();
    loop {
        let (condition, block, rest) = head_and_block(tokens)?;
        cases.push((condition, block));
        if !is_word(rest.first(), "else") {
            return Some((cases, rest));
        }
        tokens = &rest[1..];
        if !is_word(tokens.first(), "if") {
            cases.push((&[], tokens::as_group(tokens.first(), Delimiter::Brace)?));
            return Some((cases, &tokens[1..]));
        }
    }
}

pub struct MatchArm<'t> {
    /// From its attributes to its guard.
    pub head: Tokens<'t>,
    pub body: Tokens<'t>,
}

impl<'t> MatchArm<'t> {
    pub fn pattern_and_guard(&self) -> (Tokens<'t>, Option<Tokens<'t>>) {
        match self.head.iter().position(|it| is_word(Some(it), "if")) {
            Some(at) => (&self.head[..at], Some(&self.head[at + 1..])),
            None => (self.head, None),
        }
    }
}

pub fn match_arms(mut tokens: Tokens<'_>) -> Option<Vec<MatchArm<'_>>> {
    let mut arms = Vec::new();
    while !tokens.is_empty() {
        let arrow = (0..tokens.len()).find(|&at| tokens::operator(&tokens[at..]) == "=>")?;
        let rest = &tokens[arrow + 2..];
        let is_block = tokens::as_group(rest.first(), Delimiter::Brace).is_some()
            && !matches!(tokens::operator(&rest[1..]), "." | "?");
        let len = if is_block { 1 } else { pieces::expression(rest).len };
        let has_comma = is_punct(rest.get(len), ',');
        if !(is_block || has_comma || len == rest.len()) {
            return None;
        }
        arms.push(MatchArm { head: &tokens[..arrow], body: &rest[..len] });
        tokens = &rest[len + usize::from(has_comma)..];
    }
    Some(arms)
}

/// The tokens up to the next `;`, or to a block that no expression goes on from; and the rest.
pub fn first_statement(tokens: Tokens<'_>) -> (Tokens<'_>, Tokens<'_>) {
    for (at, token) in tokens.iter().enumerate() {
        if is_punct(Some(token), ';') {
            return (&tokens[..at], &tokens[at + 1..]);
        }
        if tokens::as_group(Some(token), Delimiter::Brace).is_some()
            && let Some(TokenTree::Ident(next)) = tokens.get(at + 1)
            && !["else", "as", "in"].iter().any(|it| next == it)
        {
            return tokens.split_at(at + 1);
        }
    }
    (tokens, &[])
}
