//! The event enum, and the patterns that match it.

use fsm_core::chart::{self, Chart, EventId, Pattern};
use fsm_core::tokens::{self, is_punct, is_word};
use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};
use syn::Lifetime;

use super::{Generator, named_after, near, none, ours, some};
use crate::editor;

pub struct EventType {
    /// The enum, without generic arguments.
    path: Vec<TokenTree>,
    /// The whole type, with a name for each of its own lifetimes.
    ty: Vec<TokenTree>,
    lifetimes: Vec<Lifetime>,
}

impl EventType {
    pub fn new(chart: &Chart) -> Option<Self> {
        let written: Vec<_> = match chart.signature.events.as_ref()? {
            chart::EventType::Existing(ty) => ty.clone(),
            chart::EventType::Declared { generics, .. } => {
                let argument = |parameter: &syn::GenericParam| match parameter {
                    syn::GenericParam::Lifetime(_) => quote!('_),
                    syn::GenericParam::Type(parameter) => parameter.ident.to_token_stream(),
                    syn::GenericParam::Const(parameter) => parameter.ident.to_token_stream(),
                };
                let (name, arguments) =
                    (named_after(chart, "Event"), generics.params.iter().map(argument));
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
    let (mut renamed, mut rest) = (Vec::new(), ty);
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

/// A token of a path that the user wrote, as generated code that points at `place`.
pub fn path_token(token: &TokenTree, place: Span) -> TokenTree {
    // `$crate` finds its crate through its hygiene.
    let hygiene = if is_word(Some(token), "$crate") { token.span() } else { Span::call_site() };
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

impl Generator<'_> {
    /// The event type, for functions that declare [`Self::event_lifetimes`].
    pub(super) fn event_type(&self) -> TokenStream {
        self.events.as_ref().map_or_else(
            || quote!(::core::convert::Infallible),
            |events| events.ty.iter().cloned().collect(),
        )
    }

    /// The event type with one lifetime for all of its own.
    pub(super) fn event_type_for(&self, lifetime: &str) -> TokenStream {
        let ty: Vec<_> = self.event_type().into_iter().collect();
        let is_own = |name: &Ident| {
            self.events.iter().flat_map(|events| &events.lifetimes).any(|own| own.ident == *name)
        };
        let renamed = rename_lifetimes(&ty, &mut |name| {
            name.is_some_and(is_own).then(|| Lifetime::new(lifetime, Span::call_site()))
        });
        renamed.into_iter().collect()
    }

    pub(super) fn event_lifetimes(&self) -> Option<TokenStream> {
        let lifetimes = &self.events.as_ref()?.lifetimes;
        (!lifetimes.is_empty()).then(|| quote!(<#(#lifetimes),*>))
    }

    pub(super) fn event_enum(&self) -> Option<TokenStream> {
        let Some(chart::EventType::Declared { keyword, attributes, generics, variants }) =
            &self.chart.signature.events
        else {
            return None;
        };
        let payloads: Vec<_> = quote!(#(#variants)*).into_iter().collect();
        let documented = |docs: &TokenStream, default: &str| {
            if docs.is_empty() { quote!(#[doc = #default]) } else { docs.clone() }
        };
        let variants = variants.iter().zip(&self.chart.events).map(|(variant, event)| {
            let mut variant = variant.clone();
            for field in variant
                .fields
                .iter_mut()
                .filter(|field| !field.attrs.iter().any(|it| it.path().is_ident("doc")))
            {
                field.attrs.push(syn::parse_quote!(#[doc = " Part of the payload."]));
            }
            let (docs, lints, other) = (
                documented(&event.attributes.doc_tokens, " An event."),
                &event.attributes.rust_lints,
                &event.attributes.other,
            );
            let cfgs = &event.attributes.cfgs;
            quote!(#docs #cfgs #lints #other #variant,)
        });
        let docs = documented(
            &attributes.doc_tokens,
            &format!(" The events of `{}`.", self.chart.root().name),
        );
        let (outer_lints, lints, other) =
            (&self.chart.root().attributes.rust_lints, &attributes.rust_lints, &attributes.other);
        let (name, visibility) =
            (named_after(self.chart, "Event"), &self.chart.signature.visibility);
        let generics = self.with_needed_bounds(generics, &payloads);
        // rustc offers a missing `derive` where the item starts, and that must be at `events`.
        let visibility = visibility.clone().into_iter().map(|mut token| {
            token.set_span(near(*keyword));
            token
        });
        let item =
            quote_spanned!(near(*keyword)=> #(#visibility)* enum #name #generics { #(#variants)* });
        Some(quote!(#docs #outer_lints #lints #other #item))
    }

    pub(super) fn event_enum_path(&self) -> &[TokenTree] {
        self.events.as_ref().map_or(&[], |events| &events.path)
    }

    /// `DroneEvent::Shot`, placed at the variant's name as the user wrote it.
    pub(super) fn event_path(&self, variant: &Ident) -> TokenStream {
        if editor::is_asking() {
            let path = self.event_enum_path();
            return quote!(#(#path)*::#variant);
        }
        let place = |token| path_token(token, variant.span());
        let (path, name) = (self.event_enum_path().iter().map(place), ours(variant));
        quote_spanned!(near(variant.span())=> #(#path)*::#name)
    }

    /// Matches a variant, whatever its payload.
    pub(super) fn any_payload(&self, event: EventId) -> TokenStream {
        let name = &self.chart[event].name;
        let path = self.event_path(name);
        // In the rule's own brackets, a misspelt variant gives rustc the same error, which it drops.
        match self.chart[event].brackets {
            None => path,
            Some(Delimiter::Parenthesis) => quote_spanned!(near(name.span())=> #path(..)),
            Some(_) => quote_spanned!(near(name.span())=> #path { .. }),
        }
    }

    /// The user's pattern, with the enum's name put in.
    pub(super) fn event_pattern(&self, pattern: &Pattern) -> TokenStream {
        self.qualify(&pattern.tokens)
    }

    pub(super) fn qualify(&self, pattern: &[TokenTree]) -> TokenStream {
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
                [TokenTree::Ident(variant)] => self.event_path(variant),
                [TokenTree::Ident(variant), TokenTree::Group(payload)] => {
                    let (path, mut payload) = (self.event_path(variant), payload.clone());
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
    pub(super) fn event_name(&self) -> TokenStream {
        let arms = self.chart.event_ids().map(|event| {
            let (pattern, name) =
                (self.any_payload(event), some(tokens::plain_name(&self.chart[event].name)));
            let cfgs = &self.chart[event].attributes.cfgs;
            quote!(#cfgs #pattern => #name,)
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
