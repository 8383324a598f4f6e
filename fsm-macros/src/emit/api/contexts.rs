//! Names a machine's context in the header of an `impl`.

use fsm_core::chart::Chart;
use fsm_core::tokens::{self, is_punct, is_word};
use proc_macro2::{TokenStream, TokenTree};
use quote::{format_ident, quote};

use crate::emit::rust::regroup;

/// The context's type as an `impl` header can have it, and the parameters that this takes.
pub fn nameable_context(chart: &Chart) -> (TokenStream, Vec<TokenStream>) {
    let Some(context) = &chart.signature.context else {
        return (quote!(__Context), vec![quote!(__Context: ?::core::marker::Sized)]);
    };
    let mut parameters = Vec::new();
    let ty = name_impls(&tokens::open_fragment(context.ty.clone()), &mut parameters);
    let has_lifetime =
        ty.windows(2).any(|pair| is_punct(pair.first(), '+') && is_punct(pair.last(), '\''));
    let ty = match is_word(ty.first(), "dyn") {
        true if has_lifetime => quote!((#(#ty)*)),
        true => quote!((#(#ty)* + '_)),
        false => quote!(#(#ty)*),
    };
    (ty, parameters)
}

/// Replaces each `impl Trait` with a new type parameter.
fn name_impls(ty: &[TokenTree], parameters: &mut Vec<TokenStream>) -> Vec<TokenTree> {
    let mut named = Vec::new();
    let mut rest = ty;
    while let [token, after @ ..] = rest {
        rest = after;
        match token {
            TokenTree::Group(group) => {
                named.push(regroup(group, name_impls(&tokens::contents(group), parameters)))
            }
            _ if is_word(Some(token), "impl") => {
                let bounds;
                (bounds, rest) = after.split_at(bounds_len(after));
                let bounds = name_impls(bounds, parameters);
                let name = format_ident!("__Context{}", parameters.len());
                parameters.push(quote!(#name: #(#bounds)*));
                named.push(name.into());
            }
            _ => named.push(token.clone()),
        }
    }
    named
}

/// How far the bounds of an `impl` reach: to the `,` or `>` of the list that it stands in.
fn bounds_len(bounds: &[TokenTree]) -> usize {
    let mut at = 0;
    while at < bounds.len() && !is_punct(bounds.get(at), ',') && !is_punct(bounds.get(at), '>') {
        at += match tokens::operator(&bounds[at..]) {
            "->" => 2,
            "<" | "<<" => tokens::angle_brackets_len(&bounds[at..]).unwrap_or(1),
            _ => 1,
        };
    }
    at
}
