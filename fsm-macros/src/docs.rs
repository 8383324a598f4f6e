//! Adds to the user's doc comments without changing how rustdoc reads them.

use fsm_core::chart::Attributes;
use fsm_core::tokens;
use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::quote;

/// Doc attributes that go on from the item's own with a new paragraph.
pub fn sequel(attributes: &Attributes, text: &str) -> TokenStream {
    let margin = " ".repeat(margin(attributes));
    let mut indented = String::with_capacity(2 * text.len());
    for line in text.split_inclusive('\n') {
        indented.push_str(&margin);
        indented.push_str(line);
    }
    quote!(#[doc = ""] #[doc = #indented])
}

/// The item's docs for a second item, in which rustdoc won't find the same doctests again.
pub fn copy(attributes: &Attributes) -> TokenStream {
    let metas = insides(&attributes.doc_tokens);
    metas.map(|meta| quote!(#[cfg_attr(not(doctest), #(#meta)*)])).collect()
}

/// The indentation that all lines share. rustdoc removes it, and takes four more spaces for code.
/// So a sequel with less would turn the user's prose into code, and one with more could become code.
fn margin(attributes: &Attributes) -> usize {
    const USUAL: usize = 1;
    // The lines of an `include_str!`, or of a `cfg_attr`, are known only to rustdoc.
    let is_unknown = |meta: Vec<TokenTree>| {
        tokens::is_word(meta.first(), "cfg_attr")
            || (tokens::is_punct(meta.get(1), '=') && !matches!(meta[2..], [TokenTree::Literal(_)]))
    };
    if insides(&attributes.doc_tokens).any(is_unknown) {
        return USUAL;
    }
    let lines = attributes.docs.iter().filter(|line| !line.is_empty());
    USUAL
        + lines
            .map(|line| line.len() - line.trim_start_matches([' ', '\t']).len())
            .min()
            .unwrap_or(0)
}

/// What is inside each `#[…]`.
fn insides(attributes: &TokenStream) -> impl Iterator<Item = Vec<TokenTree>> {
    let inside = |token| tokens::as_group(Some(&token), Delimiter::Bracket).map(tokens::contents);
    attributes.clone().into_iter().filter_map(inside)
}
