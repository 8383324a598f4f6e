//! The enum of the events that a machine can store, which is only as wide as they are.

use fsm_core::chart::{Event, EventId};
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote};

use super::Storage;
use crate::emit::events::Events;
use crate::emit::generics;
use crate::emit::rust::{append, generated, none, number, some};

impl Storage<'_> {
    pub fn stored_name(&self) -> Ident {
        format_ident!("__{}Deferred", self.chart.root().name)
    }

    /// The declared variants that a `defer` may store.
    pub fn stored_variants(&self) -> Vec<(EventId, &syn::Variant)> {
        let mut variants = Vec::new();
        for id in self.chart.event_ids() {
            if let Event { declaration: Some(variant), is_deferred: true, .. } = &self.chart[id] {
                variants.push((id, variant));
            }
        }
        variants
    }

    /// The enum takes all of the machine's parameters, as a slot does.
    pub fn stored_type(&self) -> TokenStream {
        let name = self.stored_name();
        let (_, arguments, _) = self.chart.signature.generics.split_for_impl();
        quote!(#name #arguments)
    }

    /// The machine's field.
    pub fn store_member(&self) -> Option<TokenStream> {
        self.has_defer.then(|| {
            let private = &self.names.private;
            let stored = self.stored_type();
            let room = number(self.chart.signature.deferred);
            quote!(__deferred: #private::Deferred<#stored, #room>,)
        })
    }

    /// `{ 0: __field_0, … }`, which binds or gives a whole payload.
    pub fn payload(variant: &syn::Variant) -> TokenStream {
        let mut fields = TokenStream::new();
        for (at, field) in variant.fields.iter().enumerate() {
            let member = field.ident.as_ref().map(|name| generated(name).into_token_stream());
            let member = member.unwrap_or_else(|| number(at).into_token_stream());
            let cfgs = field.attrs.iter().filter(|it| it.path().is_ident("cfg"));
            let name = format_ident!("__field_{at}");
            append(&mut fields, quote!(#(#cfgs)* #member: #name,));
        }
        quote!({ #fields })
    }

    /// The enum, and the functions between it and an event.
    pub fn stored_enum(&self, events: &Events) -> Vec<TokenStream> {
        if !self.has_defer {
            return Vec::new();
        }
        let chart = self.chart;
        let mut variants = TokenStream::new();
        let mut from_event = TokenStream::new();
        let mut into_event = TokenStream::new();
        let mut add = |stored: TokenStream, event: TokenStream| {
            let found = some(&stored);
            append(&mut from_event, quote!(#event => #found,));
            append(&mut into_event, quote!(#stored => #event,));
        };
        for (id, variant) in self.stored_variants() {
            let mut fields = variant.fields.clone();
            fields.iter_mut().for_each(|field| field.attrs.retain(|it| it.path().is_ident("cfg")));
            let name = generated(&variant.ident);
            append(&mut variants, quote!(#name #fields,));
            let path = events.variant_path(&chart[id].name);
            let payload = Self::payload(variant);
            add(
                quote!(Self::#name #payload),
                events.wrap(quote!(#path #payload), chart[id].is_internal),
            );
        }
        if chart.defers_existing() {
            let ty = events.public_type_for("'static");
            append(&mut variants, quote!(__Existing(#ty),));
            add(quote!(Self::__Existing(__event)), events.wrap(quote!(__event), false));
        }
        if let Some(phantom) = generics::phantom(chart) {
            append(&mut variants, quote!(__Generics(#phantom, ::core::convert::Infallible),));
            append(&mut into_event, quote!(Self::__Generics(_, __never) => match __never {},));
        }
        let generics = &chart.signature.generics;
        let (parameters, _, where_clause) = generics.split_for_impl();
        let lints = &chart.root().attributes.rust_lints;
        let name = self.stored_name();
        let stored = self.stored_type();
        let lifetimes = events.lifetimes();
        let event = events.ty();
        let none = none();
        vec![
            quote!(#lints enum #name #generics #where_clause { #variants }),
            quote! {
                #lints impl #parameters #stored #where_clause {
                    #[inline]
                    fn from_event<#(#lifetimes),*>(__event: #event) -> ::core::option::Option<Self> {
                        match __event { #from_event _ => #none }
                    }

                    #[inline]
                    fn into_event<#(#lifetimes),*>(self) -> #event {
                        match self { #into_event }
                    }
                }
            },
        ]
    }
}
