//! Finds how far an attribute reaches. It goes by punctuation, so a new kind of item needs no case.

use proc_macro2::{Delimiter, Group, Ident, TokenTree};

use crate::tokens::{as_group, is_punct, is_word, operator};

/// A run of elements that `#[cfg]` can switch off one by one.
#[derive(Clone, Copy, PartialEq)]
pub enum List {
    Machines,
    Items,
    Variants,
    Arms,
}

impl List {
    /// How many tokens the first element has, with the `;` or `,` that ends it.
    pub fn first_len(self, tokens: &[TokenTree]) -> usize {
        let mut has_arrow = false;
        for at in 0..tokens.len() {
            let is_last = match (self, &tokens[at]) {
                (Self::Machines | Self::Items, TokenTree::Group(group)) => {
                    group.delimiter() == Delimiter::Brace && starts_afresh(tokens.get(at + 1))
                }
                (Self::Items, TokenTree::Punct(mark)) => mark.as_char() == ';',
                (Self::Variants, TokenTree::Punct(mark)) => mark.as_char() == ',',
                // A comma before the arrow is between generic arguments.
                (Self::Arms, TokenTree::Punct(mark)) => {
                    has_arrow |= operator(&tokens[at..]) == "=>";
                    has_arrow && mark.as_char() == ','
                }
                _ => false,
            };
            if is_last {
                return at + 1;
            }
        }
        tokens.len()
    }

    /// The list inside an element, and the position of its braces. Braces that hold Rust are rustc's.
    pub fn inner_list(self, element: &[TokenTree]) -> Option<(usize, &Group, Self)> {
        let keyword = without_modifiers(element).first();
        let last = element.len().checked_sub(1 + usize::from(is_punct(element.last(), ';')))?;
        let (at, inner) = match self {
            Self::Machines => (last, Self::Items),
            Self::Items if is_word(keyword, "state") => (last, Self::Items),
            Self::Items if is_word(keyword, "events") => (last, Self::Variants),
            Self::Items => (arms_position(element)?, Self::Arms),
            Self::Variants | Self::Arms => return None,
        };
        Some((at, as_group(element.get(at), Delimiter::Brace)?, inner))
    }

    pub fn declared_name(self, element: &[TokenTree]) -> Option<&Ident> {
        match (self, without_modifiers(element)) {
            (Self::Variants, [TokenTree::Ident(name), ..]) => Some(name),
            (Self::Items, [keyword, TokenTree::Ident(name), ..])
                if is_among(Some(keyword), &["state", "history", "guard", "timer"]) =>
            {
                Some(name)
            }
            _ => None,
        }
    }
}

/// Whether the token after a `{ … }` begins an item, and doesn't go on with a pattern or an expression.
fn starts_afresh(next: Option<&TokenTree>) -> bool {
    match next {
        Some(TokenTree::Ident(_)) => !is_among(next, &["as", "do", "else", "for", "if", "in"]),
        _ => is_punct(next, '#'),
    }
}

fn without_modifiers(element: &[TokenTree]) -> &[TokenTree] {
    let has_modifier = is_among(element.first(), &["parallel", "final", "deep", "internal"]);
    &element[usize::from(has_modifier)..]
}

fn arms_position(rule: &[TokenTree]) -> Option<usize> {
    let mut at = 0;
    while at < rule.len() && operator(&rule[at..]) != "=>" {
        at += 1;
    }
    at += 2 + usize::from(is_word(rule.get(at + 2), "reenter"));
    is_among(rule.get(at), &["random", "choose"]).then_some(at + 1)
}

fn is_among(token: Option<&TokenTree>, words: &[&str]) -> bool {
    matches!(token, Some(TokenTree::Ident(word)) if words.contains(&word.to_string().as_str()))
}
