//! Writes out `active!`, `raise!` and `elapsed!` in the user's tokens.

use fsm_core::chart::{Code, StateId};
use fsm_core::tokens::pieces::{self, JointKind};
use fsm_core::tokens::{self, is_punct};
use proc_macro2::{Delimiter, Group, Ident, TokenStream, TokenTree};
use quote::{quote, quote_spanned};

use super::UserCode;
use crate::emit::rust::{near, regroup};

impl UserCode<'_> {
    /// The user's tokens, with `active!`, `raise!` and `elapsed!` written out.
    pub fn rewritten(&self, code: &Code) -> TokenStream {
        let has_built_ins =
            code.uses_elapsed || !code.raises.is_empty() || !code.actives.is_empty();
        let mut actives = code.actives.iter().copied();
        self.rewrite(&code.tokens, has_built_ins, &mut actives).0.into_iter().collect()
    }

    /// Also tells whether a built-in was found. Brackets without one are kept as they came.
    fn rewrite(
        &self,
        code: &[TokenTree],
        is_deep: bool,
        actives: &mut dyn Iterator<Item = StateId>,
    ) -> (Vec<TokenTree>, bool) {
        let mut rewritten = Vec::new();
        let mut has_changed = false;
        let mut at = 0;
        while let Some(token) = code.get(at) {
            let in_path = is_punct(code.get(at.wrapping_sub(1)), ':')
                && is_punct(code.get(at.wrapping_sub(2)), ':');
            at += 1;
            match token {
                TokenTree::Ident(name) if is_deep && !in_path => {
                    let arguments = tokens::macro_arguments(name, &code[at..]);
                    if let Some(expansion) =
                        arguments.and_then(|arguments| self.built_in(name, arguments, actives))
                    {
                        rewritten.extend(expansion);
                        (has_changed, at) = (true, at + 2);
                    } else {
                        rewritten.push(token.clone());
                    }
                }
                TokenTree::Group(group) => {
                    let inner = is_deep
                        .then(|| self.rewrite(&tokens::contents(group), true, actives))
                        .filter(|inner| inner.1);
                    has_changed |= inner.is_some();
                    rewritten.push(keep_precedence(
                        inner.map_or_else(|| token.clone(), |(inner, _)| regroup(group, inner)),
                    ));
                }
                _ => rewritten.push(token.clone()),
            }
        }
        (rewritten, has_changed)
    }

    fn built_in(
        &self,
        name: &Ident,
        arguments: &Group,
        actives: &mut dyn Iterator<Item = StateId>,
    ) -> Option<TokenStream> {
        let span = near(name.span());
        Some(match name.to_string().as_str() {
            "active" => self.storage.is_any_active(actives.next().as_slice()),
            "elapsed" => quote_spanned!(span=> __elapsed),
            "raise" => {
                let (event, _) = self.rewrite(
                    &tokens::open_fragment(tokens::contents(arguments)),
                    true,
                    actives,
                );
                let event = match &event[..] {
                    [TokenTree::Ident(variant), payload @ ..] => {
                        let path = self.signatures.events.variant_path(variant);
                        quote!(#path #(#payload)*)
                    }
                    _ => quote!(#(#event)*),
                };
                let private = &self.names.private;
                let call = quote_spanned!(span=> #private::Queue::raise(__queue, #event));
                // A macro call in braces needs no `;`, and neither does a block.
                if arguments.delimiter() == Delimiter::Brace {
                    quote_spanned!(span=> { #call })
                } else {
                    call
                }
            }
            _ => return None,
        })
    }
}

/// rustc ignores the invisible brackets of a `$e:expr` that comes back from a macro, so one whose
/// operators could bind to its neighbours gets real ones.
fn keep_precedence(token: TokenTree) -> TokenTree {
    let Some(fragment) = tokens::as_group(Some(&token), Delimiter::None) else { return token };
    let inner = tokens::open_fragment(tokens::contents(fragment));
    let expression = pieces::expression(&inner);
    let is_type = pieces::type_len(&inner) == inner.len() && tokens::is_punct(inner.last(), '>');
    let is_statement = expression.len < inner.len()
        || expression.joints.iter().any(|joint| joint.kind == JointKind::LetValue);
    let has_prefix =
        matches!(tokens::operator(&inner), "-" | "!" | "*" | "&" | "&&" | ".." | "..=");
    if is_type || is_statement || (expression.joints.is_empty() && !has_prefix) {
        return token;
    }
    let mut parentheses = Group::new(Delimiter::Parenthesis, fragment.stream());
    parentheses.set_span(near(fragment.span()));
    parentheses.into()
}
