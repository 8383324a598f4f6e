//! Takes payload patterns apart, so that `Key('a'..='z', _)` is seen to cover `Key('q', true)`.

use std::ops::Range;

use proc_macro2::{Delimiter, TokenTree};

use crate::chart::Alternative;
use crate::tokens::{self, is_punct};

/// What a pattern asks of one field of an event: that it match any one of `options`.
pub struct Demand {
    /// Equal for the same field of the same variant.
    pub place: String,
    pub options: Vec<Vec<TokenTree>>,
    /// It is only the field's name, which is meant to bind whatever its case.
    pub is_shorthand: bool,
}

/// An alternative matches when its variant does, and all of these are met.
pub fn demands(alternative: &Alternative) -> Vec<Demand> {
    let (event, payload) = match alternative {
        Alternative::Any | Alternative::Variant { payload: None, .. } => return Vec::new(),
        Alternative::Variant { event, payload: Some(payload) } => (event.0, payload),
        Alternative::Other(pattern) => {
            return vec![Demand {
                place: String::new(),
                options: options(pattern),
                is_shorthand: false,
            }];
        }
    };
    let pattern = tokens::contents(payload);
    let fields: Vec<_> = tokens::split(&pattern, ',').collect();
    // `<` may hide a comma, an attribute may remove a field, and `..` shifts those after it.
    let is_unclear = pattern.iter().any(|it| is_punct(Some(it), '<') || is_punct(Some(it), '#'))
        || fields.iter().rev().skip(1).any(|field| may_be_rest(field));
    if is_unclear {
        return vec![Demand {
            place: event.to_string(),
            options: vec![pattern],
            is_shorthand: false,
        }];
    }
    let demand = |(position, field): (usize, &[TokenTree])| {
        let (name, pattern) = match (payload.delimiter(), field) {
            (Delimiter::Brace, [name, colon, pattern @ ..]) if is_punct(Some(colon), ':') => {
                (name.to_string(), pattern)
            }
            (Delimiter::Brace, [TokenTree::Ident(name)]) => (name.to_string(), field),
            (Delimiter::Brace, _) => return None,
            _ => (position.to_string(), field),
        };
        let is_shorthand = payload.delimiter() == Delimiter::Brace && field.len() == 1;
        Some(Demand { place: format!("{event}.{name}"), options: options(pattern), is_shorthand })
    };
    fields.into_iter().enumerate().filter_map(demand).collect()
}

fn may_be_rest(field: &[TokenTree]) -> bool {
    matches!(&tokens::open_fragment(field.to_vec())[..], rest @ [_, _] if tokens::operator(rest) == "..")
        || field.iter().any(|token| is_punct(Some(token), '!'))
}

/// A pattern with its `|`, `@` and parentheses taken apart.
fn options(pattern: &[TokenTree]) -> Vec<Vec<TokenTree>> {
    let open = |option| match tokens::split_binder(option).1 {
        // `()` groups nothing: it is the unit pattern.
        [TokenTree::Group(group)] if tokens::is_grouping(group) && !group.stream().is_empty() => {
            options(&tokens::contents(group))
        }
        matcher => vec![matcher.to_vec()],
    };
    tokens::split(pattern, '|').flat_map(open).collect()
}

/// The values that a literal, or a range of literals, matches. An open end is `i128`'s limit.
pub fn values(pattern: &[TokenTree]) -> Option<Range<i128>> {
    let Some(at) = pattern.iter().position(|token| is_punct(Some(token), '.')) else {
        return match pattern {
            [TokenTree::Ident(word)] if word == "false" => Some(i128::MIN..1),
            [TokenTree::Ident(word)] if word == "true" => Some(1..i128::MAX),
            _ => value(pattern).map(|value| value..value + 1),
        };
    };
    let mark = Some(tokens::operator(&pattern[at..])).filter(|&it| it == ".." || it == "..=")?;
    let (low, high) = (&pattern[..at], &pattern[at + mark.len()..]);
    let start = if low.is_empty() { i128::MIN } else { value(low)? };
    let end = if high.is_empty() { i128::MAX } else { value(high)? + i128::from(mark == "..=") };
    Some(start..end)
}

/// Of an integer, a character or a byte.
fn value(literal: &[TokenTree]) -> Option<i128> {
    match literal {
        [minus, rest @ TokenTree::Literal(_)] if is_punct(Some(minus), '-') => {
            Some(-value(std::slice::from_ref(rest))?)
        }
        [TokenTree::Literal(literal)] => match syn::Lit::new(literal.clone()) {
            syn::Lit::Int(int) if !int.suffix().starts_with('f') => {
                int.base10_parse::<u64>().ok().map(i128::from)
            }
            syn::Lit::Char(character) => Some(u32::from(character.value()).into()),
            syn::Lit::Byte(byte) => Some(byte.value().into()),
            _ => None,
        },
        _ => None,
    }
}
