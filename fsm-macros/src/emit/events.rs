//! The type of the events, and the patterns that match it.

use std::collections::HashSet;

use fsm_core::chart::{self, Chart, EventId};
use fsm_core::tokens::{self, is_punct, is_word};
use proc_macro2::{Delimiter, Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::Lifetime;

use super::names::{Names, named_after};
use super::rust::{generated, near, none, path_token, regroup, some};
use crate::editor;

pub struct Events<'a> {
    chart: &'a Chart,
    private: &'a TokenStream,
    public: Option<EventType>,
    internal: Option<EventType>,
    internal_names: HashSet<String>,
    /// Those of both types.
    lifetimes: Vec<Lifetime>,
    /// How many of them are the public type's, which come first.
    public_lifetimes: usize,
}

struct EventType {
    /// The enum, without generic arguments.
    path: Vec<TokenTree>,
    /// The whole type, with a name for each of its own lifetimes.
    ty: Vec<TokenTree>,
}

impl EventType {
    fn new(
        chart: &Chart,
        written: &chart::EventType,
        name: &Ident,
        lifetimes: &mut Vec<Lifetime>,
    ) -> Self {
        let written: Vec<_> = match written {
            chart::EventType::Existing(ty) => ty.clone(),
            chart::EventType::Declared { generics, .. } => {
                let argument = |parameter: &syn::GenericParam| match parameter {
                    syn::GenericParam::Lifetime(_) => quote!('_),
                    syn::GenericParam::Type(parameter) => parameter.ident.to_token_stream(),
                    syn::GenericParam::Const(parameter) => parameter.ident.to_token_stream(),
                };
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
        Self { path, ty }
    }
}

pub fn internal_enum(chart: &Chart) -> Ident {
    format_ident!("__{}Internal", chart.root().name)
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
    pub fn new(Names { chart, private, .. }: &'a Names) -> Self {
        let mut lifetimes = Vec::new();
        let event_type =
            |written: &Option<chart::EventType>, name: Ident, lifetimes: &mut Vec<_>| {
                written.as_ref().map(|written| EventType::new(chart, written, &name, lifetimes))
            };
        let public =
            event_type(&chart.signature.events, named_after(chart, "Event"), &mut lifetimes);
        let public_lifetimes = lifetimes.len();
        let internal =
            event_type(&chart.signature.internal_events, internal_enum(chart), &mut lifetimes);
        let mut internal_names = HashSet::new();
        for event in chart.events.iter().filter(|event| event.is_internal) {
            internal_names.insert(tokens::plain_name(&event.name));
        }
        Self { chart, private, public, internal, internal_names, lifetimes, public_lifetimes }
    }

    /// For functions that declare [`Self::public_lifetimes`].
    pub fn public_type(&self) -> TokenStream {
        self.public.as_ref().map_or_else(
            || quote!(::core::convert::Infallible),
            |events| events.ty.iter().cloned().collect(),
        )
    }

    /// The type of all events, public or internal, for functions that declare [`Self::lifetimes`].
    pub fn ty(&self) -> TokenStream {
        let public = self.public_type();
        let Some(EventType { ty, .. }) = &self.internal else { return public };
        let private = self.private;
        quote!(#private::Event<#public, #(#ty)*>)
    }

    pub fn internal_type(&self) -> TokenStream {
        self.internal.iter().flat_map(|events| &events.ty).cloned().collect()
    }

    /// [`Self::ty`], with one lifetime for all of its own.
    pub fn ty_for(&self, lifetime: &str) -> TokenStream {
        self.with_lifetime(self.ty(), lifetime)
    }

    pub fn public_type_for(&self, lifetime: &str) -> TokenStream {
        self.with_lifetime(self.public_type(), lifetime)
    }

    pub fn with_lifetime(&self, ty: TokenStream, lifetime: &str) -> TokenStream {
        if self.lifetimes.is_empty() {
            return ty;
        }
        let is_own = |name: &Ident| self.lifetimes.iter().any(|own| own.ident == *name);
        let renamed = rename_lifetimes(&Vec::from_iter(ty), &mut |name| {
            name.is_some_and(is_own).then(|| Lifetime::new(lifetime, Span::call_site()))
        });
        renamed.into_iter().collect()
    }

    pub fn lifetimes(&self) -> &[Lifetime] {
        &self.lifetimes
    }

    pub fn public_lifetimes(&self) -> &[Lifetime] {
        &self.lifetimes[..self.public_lifetimes]
    }

    /// The public enum, or the internal one.
    pub fn path(&self, is_internal: bool) -> &[TokenTree] {
        let events = if is_internal { &self.internal } else { &self.public };
        events.as_ref().map_or(&[], |events| &events.path)
    }

    /// The same, but the internal enum in a machine that has no other.
    pub fn path_to_complete(&self, is_internal: bool) -> &[TokenTree] {
        self.path(is_internal || self.public.is_none())
    }

    pub fn is_internal(&self, variant: &Ident) -> bool {
        self.internal.is_some() && self.internal_names.contains(&tokens::plain_name(variant))
    }

    /// A public or an internal event, or a pattern for one, as [`Self::ty`].
    pub fn wrap(&self, event: TokenStream, is_internal: bool) -> TokenStream {
        let private = self.private;
        match (&self.internal, is_internal) {
            (None, _) => event,
            (Some(_), true) => quote!(#private::Event::Internal(#event)),
            (Some(_), false) => quote!(#private::Event::Public(#event)),
        }
    }

    /// `DroneEvent::Shot`, placed at the variant's name as the user wrote it.
    pub fn variant_path(&self, variant: &Ident) -> TokenStream {
        let path = self.path_to_complete(self.is_internal(variant));
        if editor::is_rust_analyzer() {
            return quote!(#(#path)*::#variant);
        }
        let place = |token| path_token(token, variant.span());
        let path = path.iter().map(place);
        let name = generated(variant);
        quote_spanned!(near(variant.span())=> #(#path)*::#name)
    }

    /// Matches a variant, whatever its payload.
    pub fn any_payload(&self, event: EventId) -> TokenStream {
        let name = &self.chart[event].name;
        let path = self.variant_path(name);
        // In the rule's own brackets, a misspelt variant gives rustc the same error, which it drops.
        let pattern = match self.chart[event].brackets {
            None => path,
            Some(Delimiter::Parenthesis) => quote_spanned!(near(name.span())=> #path(..)),
            Some(_) => quote_spanned!(near(name.span())=> #path { .. }),
        };
        self.wrap(pattern, self.chart[event].is_internal)
    }

    /// Matches these variants, whatever their payloads.
    pub fn any_of(&self, events: &[EventId]) -> TokenStream {
        let variants = events.iter().map(|&event| self.any_payload(event));
        quote!(#(#variants)|*)
    }

    /// The user's pattern, with the enum's name put in.
    pub fn qualify(&self, pattern: &[TokenTree]) -> TokenStream {
        if self.internal.is_none() {
            return self.qualify_unwrapped(pattern);
        }
        let mut alternatives = Vec::new();
        for alternative in tokens::split(pattern, '|') {
            alternatives.push(match alternative {
                [TokenTree::Group(group)] if tokens::is_grouping(group) => {
                    self.qualify(&tokens::contents(group))
                }
                _ => self
                    .wrap(self.qualify_unwrapped(alternative), self.starts_internal(alternative)),
            });
        }
        quote!(#(#alternatives)|*)
    }

    /// The same for the public enum alone; `None` if it names only internal events.
    pub fn qualify_public(&self, pattern: &[TokenTree]) -> Option<TokenStream> {
        if self.internal.is_none() {
            return Some(self.qualify_unwrapped(pattern));
        }
        let mut alternatives = Vec::new();
        for alternative in tokens::split(pattern, '|') {
            alternatives.extend(match alternative {
                [TokenTree::Group(group)] if tokens::is_grouping(group) => {
                    self.qualify_public(&tokens::contents(group))
                }
                _ => (!self.starts_internal(alternative))
                    .then(|| self.qualify_unwrapped(alternative)),
            });
        }
        (!alternatives.is_empty()).then(|| quote!(#(#alternatives)|*))
    }

    /// Whether the first variant that a pattern names is internal.
    fn starts_internal(&self, pattern: &[TokenTree]) -> bool {
        match tokens::split(pattern, '|').next().map(|first| tokens::split_binder(first).1) {
            Some([TokenTree::Group(group)]) => self.starts_internal(&tokens::contents(group)),
            Some([TokenTree::Ident(variant), ..]) => self.is_internal(variant),
            _ => false,
        }
    }

    fn qualify_unwrapped(&self, pattern: &[TokenTree]) -> TokenStream {
        let alternatives = tokens::split(pattern, '|').map(|alternative| {
            let (binder, matcher) = tokens::split_binder(alternative);
            let matcher = match matcher {
                [word] if ["_", "true", "false"].iter().any(|it| is_word(Some(word), it)) => {
                    word.to_token_stream()
                }
                [TokenTree::Group(group)] if tokens::is_grouping(group) => {
                    let inner = self.qualify_unwrapped(&tokens::contents(group));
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
