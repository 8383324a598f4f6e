//! Small pieces of Rust, and the spans that they get.

use proc_macro2::{Group, Ident, Literal, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};

use crate::editor;

/// A span that points at the user's tokens, with the macro's hygiene. Lints pass over it.
pub fn near(span: Span) -> Span {
    // An editor would offer the whole `fsm!` call as a second definition of such a name.
    if editor::is_rust_analyzer() { span } else { Span::call_site().located_at(span) }
}

/// The user's name, as generated code.
pub fn generated(ident: &Ident) -> Ident {
    let mut copy = ident.clone();
    copy.set_span(near(ident.span()));
    copy
}

pub fn ident(name: &str) -> Ident {
    Ident::new(name, Span::call_site())
}

/// A token of a path that the user wrote, as generated code that points at `place`.
pub fn path_token(token: &TokenTree, place: Span) -> TokenTree {
    // `$crate` finds its crate through its hygiene.
    let is_crate = fsm_core::tokens::is_word(Some(token), "$crate");
    let hygiene = if is_crate { token.span() } else { Span::call_site() };
    let mut token = token.clone();
    token.set_span(hygiene.located_at(place));
    token
}

/// The same brackets around other tokens.
pub fn regroup(group: &Group, inner: impl IntoIterator<Item = TokenTree>) -> TokenTree {
    let mut copy = Group::new(group.delimiter(), inner.into_iter().collect());
    copy.set_span(group.span());
    copy.into()
}

pub fn number(value: usize) -> Literal {
    Literal::usize_unsuffixed(value)
}

pub fn some(value: impl ToTokens) -> TokenStream {
    let mut inner = TokenStream::new();
    value.to_tokens(&mut inner);
    wrap_in_some(&inner)
}

fn wrap_in_some(value: &TokenStream) -> TokenStream {
    quote!(::core::option::Option::Some(#value))
}

pub fn none() -> TokenStream {
    quote!(::core::option::Option::None)
}

/// Takes the value out of an `Option` in a variable.
pub fn take(variable: &Ident) -> TokenStream {
    quote!(::core::option::Option::take(&mut #variable))
}

/// `a || b`, or `false` for no conditions.
pub fn any(conditions: &[TokenStream]) -> TokenStream {
    if conditions.is_empty() { quote!(false) } else { quote!(#(#conditions)||*) }
}

/// A tuple, except that one element stands alone.
pub fn tuple(elements: &[TokenStream]) -> TokenStream {
    match elements {
        [only] => only.clone(),
        _ => quote!((#(#elements),*)),
    }
}

/// A `match` that does nothing for other values; nothing if there are no arms.
pub fn match_some(value: &TokenStream, arms: TokenStream) -> TokenStream {
    if arms.is_empty() { arms } else { quote!(match #value { #arms _ => {} }) }
}

/// Adds to a stream. Unlike `extend`, this is compiled once for all callers.
pub fn append(stream: &mut TokenStream, more: TokenStream) {
    stream.extend([more]);
}
