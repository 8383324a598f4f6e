//! What can be told of a pattern without a value to match.

use fsm_core::chart::Alternative;
use fsm_core::tokens::{self, contents, is_capitalised};
use proc_macro2::{Delimiter, TokenTree};

/// Whether it matches any payload of its variant, or any error. A name in lower case is a binding.
pub fn is_irrefutable(alternative: &Alternative) -> bool {
    match alternative {
        Alternative::Any | Alternative::Variant { payload: None, .. } => true,
        Alternative::Variant { payload: Some(payload), .. } => only_binds(&contents(payload)),
        Alternative::Other(pattern) => only_binds(pattern),
    }
}

fn only_binds(pattern: &[TokenTree]) -> bool {
    pattern.iter().enumerate().all(|(at, token)| {
        let rest = &pattern[at + 1..];
        let is_field = tokens::operator(rest) == ":";
        match token {
            TokenTree::Group(group) => {
                group.delimiter() == Delimiter::Parenthesis && only_binds(&contents(group))
            }
            TokenTree::Ident(name) => {
                let is_value = is_capitalised(name) || name == "true" || name == "false";
                is_field || !(is_value || matches!(rest.first(), Some(TokenTree::Group(_))))
            }
            TokenTree::Literal(_) => is_field,
            TokenTree::Punct(_) => {
                matches!(tokens::operator(&pattern[at..]), "," | ":" | "." | ".." | "&" | "@")
            }
        }
    })
}
