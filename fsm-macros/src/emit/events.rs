//! The type of the events, and the patterns that match it.

use fsm_core::chart::{self, Chart, EventId};
use fsm_core::tokens::{self, is_punct, is_word};
use proc_macro2::{Delimiter, Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};
use syn::Lifetime;

use super::names::named_after;
use super::rust::{generated, near, none, path_token, regroup, some};
use crate::editor;

pub struct Events<'a> {
    chart: &'a Chart,
    /// `None` for a machine without events.
    events: Option<EventType>,
}

struct EventType {
    /// The enum, without generic arguments.
    path: Vec<TokenTree>,
    /// The whole type, with a name for each of its own lifetimes.
    ty: Vec<TokenTree>,
    lifetimes: Vec<Lifetime>,
}

impl EventType {
    fn new(chart: &Chart) -> Option<Self> {
        let written: Vec<_> = match chart.signature.events.as_ref()? {
            chart::EventType::Existing(ty) => ty.clone(),
            chart::EventType::Declared { generics, .. } => {
                let argument = |parameter: &syn::GenericParam| match parameter {
                    syn::GenericParam::Lifetime(_) => quote!('_),
                    syn::GenericParam::Type(parameter) => parameter.ident.to_token_stream(),
                    syn::GenericParam::Const(parameter) => parameter.ident.to_token_stream(),
                };
                let name = named_after(chart, "Event");
                let arguments = generics.params.iter().map(argument);
                if generics.params.is_empty() {
                    quote!(#name)
                } else {
                    quote!(#name<#(#arguments),*>)
                }
                .into_iter()
                .collect()
            }
        };
        let mut path: Vec<_> =
            written.iter().take_while(|token| !is_punct(Some(token), '<')).cloned().collect();
        while is_punct(path.last(), ':') {
            path.pop();
        }
        let mut lifetimes = Vec::new();
        let is_known = |name: &Ident| {
            name == "static"
                || chart.signature.generics.lifetimes().any(|it| it.lifetime.ident == *name)
        };
        let ty = rename_lifetimes(&written, &mut |name| {
            name.is_none_or(|name| !is_known(name)).then(|| {
                lifetimes.push(Lifetime::new(
                    &format!("'__event{}", lifetimes.len()),
                    Span::call_site(),
                ));
                lifetimes[lifetimes.len() - 1].clone()
            })
        });
        Some(Self { path, ty, lifetimes })
    }
}

/// Offers each lifetime for replacement; `None` is the elided one of a `&`.
fn rename_lifetimes(
    ty: &[TokenTree],
    rename: &mut impl FnMut(Option<&Ident>) -> Option<Lifetime>,
) -> Vec<TokenTree> {
    let mut renamed = Vec::new();
    let mut rest = ty;
    while let [token, after @ ..] = rest {
        rest = after;
        match (token, after) {
            (_, [TokenTree::Ident(name), after @ ..]) if is_punct(Some(token), '\'') => {
                match rename(Some(name)) {
                    Some(lifetime) => {
                        renamed.extend(lifetime.into_token_stream());
                        rest = after;
                    }
                    None => renamed.push(token.clone()),
                }
            }
            (TokenTree::Group(group), _) => {
                renamed.push(regroup(group, rename_lifetimes(&tokens::contents(group), rename)))
            }
            _ => {
                renamed.push(token.clone());
                if is_punct(Some(token), '&') && !is_punct(after.first(), '\'') {
                    renamed.extend(rename(None).into_token_stream());
                }
            }
        }
    }
    renamed
}

impl<'a> Events<'a> {
    pub fn new(chart: &'a Chart) -> Self {
        Self { chart, events: EventType::new(chart) }
    }

    /// The event type, for functions that declare [`Self::lifetimes`].
    pub fn ty(&self) -> TokenStream {
        self.events.as_ref().map_or_else(
            || quote!(::core::convert::Infallible),
            |events| events.ty.iter().cloned().collect(),
        )
    }

    /// The event type with one lifetime for all of its own.
    pub fn ty_for(&self, lifetime: &str) -> TokenStream {
        let ty: Vec<_> = self.ty().into_iter().collect();
        let is_own = |name: &Ident| {
            self.events.iter().flat_map(|events| &events.lifetimes).any(|own| own.ident == *name)
        };
        let renamed = rename_lifetimes(&ty, &mut |name| {
            name.is_some_and(is_own).then(|| Lifetime::new(lifetime, Span::call_site()))
        });
        renamed.into_iter().collect()
    }

    pub fn lifetimes(&self) -> &[Lifetime] {
        self.events.as_ref().map_or(&[], |events| &events.lifetimes)
    }

    pub fn path(&self) -> &[TokenTree] {
        self.events.as_ref().map_or(&[], |events| &events.path)
    }

    /// `DroneEvent::Shot`, placed at the variant's name as the user wrote it.
    pub fn variant_path(&self, variant: &Ident) -> TokenStream {
        if editor::is_rust_analyzer() {
            let path = self.path();
            return quote!(#(#path)*::#variant);
        }
        let place = |token| path_token(token, variant.span());
        let path = self.path().iter().map(place);
        let name = generated(variant);
        quote_spanned!(near(variant.span())=> #(#path)*::#name)
    }

    /// Matches a variant, whatever its payload.
    pub fn any_payload(&self, event: EventId) -> TokenStream {
        let name = &self.chart[event].name;
        let path = self.variant_path(name);
        // In the rule's own brackets, a misspelt variant gives rustc the same error, which it drops.
        match self.chart[event].brackets {
            None => path,
            Some(Delimiter::Parenthesis) => quote_spanned!(near(name.span())=> #path(..)),
            Some(_) => quote_spanned!(near(name.span())=> #path { .. }),
        }
    }

    /// Matches these variants, whatever their payloads.
    pub fn any_of(&self, events: &[EventId]) -> TokenStream {
        let variants = events.iter().map(|&event| self.any_payload(event));
        quote!(#(#variants)|*)
    }

    /// The user's pattern, with the enum's name put in.
    pub fn qualify(&self, pattern: &[TokenTree]) -> TokenStream {
        let alternatives = tokens::split(pattern, '|').map(|alternative| {
            let (binder, matcher) = tokens::split_binder(alternative);
            let matcher = match matcher {
                [word] if ["_", "true", "false"].iter().any(|it| is_word(Some(word), it)) => {
                    word.to_token_stream()
                }
                [TokenTree::Group(group)] if tokens::is_grouping(group) => {
                    let inner = self.qualify(&tokens::contents(group));
                    quote_spanned!(near(group.span())=> (#inner))
                }
                [TokenTree::Ident(variant)] => self.variant_path(variant),
                [TokenTree::Ident(variant), TokenTree::Group(payload)] => {
                    let path = self.variant_path(variant);
                    let mut payload = payload.clone();
                    payload.set_span(near(payload.span()));
                    quote!(#path #payload)
                }
                other => other.iter().cloned().collect(),
            };
            quote!(#(#binder)* #matcher)
        });
        quote!(#(#alternatives)|*)
    }

    /// The name of the variant in `__event`, as an observer hears it.
    pub fn name_of_event(&self) -> TokenStream {
        let arms = self.chart.event_ids().map(|event| {
            let pattern = self.any_payload(event);
            let name = some(tokens::plain_name(&self.chart[event].name));
            quote!(#pattern => #name,)
        });
        let none = none();
        quote!(match __event { #(#arms)* _ => #none })
    }
}

/// A pattern whose bindings are not `mut`, for where they are only looked at or passed on.
pub fn without_mut(pattern: TokenStream) -> TokenStream {
    let pattern: Vec<_> = pattern.into_iter().collect();
    let kept = pattern.iter().enumerate().filter_map(|(at, token)| {
        let last = pattern.get(at.wrapping_sub(1));
        match token {
            TokenTree::Group(group) => Some(regroup(group, without_mut(group.stream()))),
            _ if is_word(Some(token), "mut") && !is_word(last, "ref") && !is_punct(last, '&') => {
                None
            }
            _ => Some(token.clone()),
        }
    });
    kept.collect()
}
