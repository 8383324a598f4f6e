//! The enums of the events that a machine declares.

use fsm_core::chart::{Chart, EventType};
use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};

use crate::emit::events::internal_enum;
use crate::emit::generics;
use crate::emit::names::named_after;
use crate::emit::rust::near;

pub fn event_enums(chart: &Chart) -> impl Iterator<Item = TokenStream> {
    [false, true].into_iter().filter_map(|is_internal| event_enum(chart, is_internal))
}

fn event_enum(chart: &Chart, is_internal: bool) -> Option<TokenStream> {
    let signature = &chart.signature;
    let declared = if is_internal { &signature.internal_events } else { &signature.events };
    let Some(EventType::Declared { keyword, attributes, generics }) = declared else { return None };
    let events = chart.events.iter().filter(|event| event.is_internal == is_internal);
    let variants = events.clone().filter_map(|event| event.declaration.as_ref());
    let payloads = variants.clone();
    let payloads: Vec<_> = quote!(#(#payloads)*).into_iter().collect();
    let documented = |docs: &TokenStream, default: &str| {
        if docs.is_empty() { quote!(#[doc = #default]) } else { docs.clone() }
    };
    let variants = variants.zip(events).map(|(variant, event)| {
        let mut variant = variant.clone();
        for field in variant
            .fields
            .iter_mut()
            .filter(|field| !field.attrs.iter().any(|it| it.path().is_ident("doc")))
        {
            field.attrs.push(syn::parse_quote!(#[doc = " Part of the payload."]));
        }
        let docs = documented(&event.attributes.doc_tokens, " An event.");
        let lints = &event.attributes.rust_lints;
        let other = &event.attributes.other;
        quote!(#docs #lints #other #variant,)
    });
    let docs =
        documented(&attributes.doc_tokens, &format!(" The events of `{}`.", chart.root().name));
    let outer_lints = &chart.root().attributes.rust_lints;
    let lints = &attributes.rust_lints;
    let other = &attributes.other;
    let name = if is_internal { internal_enum(chart) } else { named_after(chart, "Event") };
    let visibility = if is_internal { TokenStream::new() } else { signature.visibility.clone() };
    let generics = generics::with_needed_bounds(chart, generics, &payloads);
    // rustc offers a missing `derive` where the item starts, and that must be at `events`.
    let visibility = visibility.into_iter().map(|mut token| {
        token.set_span(near(*keyword));
        token
    });
    let item =
        quote_spanned!(near(*keyword)=> #(#visibility)* enum #name #generics { #(#variants)* });
    Some(quote!(#docs #outer_lints #lints #other #item))
}
