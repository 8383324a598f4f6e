//! The standard derives for the enum of a machine's stored events. They ask only the payloads for
//! their traits, and never the event enum.

use fsm_core::chart::Derived;
use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};

use crate::emit::generics;
use crate::emit::storage::{PayloadField, Storage, StoredVariant};

pub fn stored_derive(storage: &Storage, derived: Derived) -> Option<TokenStream> {
    if !storage.has_defer {
        return None;
    }
    let (name, items) = match derived {
        Derived::Copy => (quote!(::core::marker::Copy), quote!()),
        Derived::Clone => {
            let body = storage.match_stored(clone);
            (quote!(::core::clone::Clone), quote!(#[inline] fn clone(&self) -> Self { #body }))
        }
        Derived::PartialEq => {
            let body = storage.match_stored(eq);
            let eq = quote!(fn eq(&self, __other: &Self) -> ::core::primitive::bool { #body });
            (quote!(::core::cmp::PartialEq), eq)
        }
        Derived::Hash => {
            let body = storage.match_stored(hash);
            let hash = quote!(fn hash<__H: ::core::hash::Hasher>(&self, __hasher: &mut __H) {
                ::core::hash::Hash::hash(&::core::mem::discriminant(self), __hasher);
                #body
            });
            (quote!(::core::hash::Hash), hash)
        }
        Derived::Debug => {
            let body = storage.match_stored(debug);
            let fmt = quote! {
                fn fmt(&self, __formatter: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result { #body }
            };
            (quote!(::core::fmt::Debug), fmt)
        }
        Derived::Eq | Derived::Serialize | Derived::Deserialize => return None,
    };
    let bounds = generics::data_bounds(storage.chart, &name);
    let header = generics::impl_header(storage.chart, &[], &name, &storage.stored_type(), &bounds);
    Some(quote!(#header { #items }))
}

fn clone(variant: &StoredVariant) -> TokenStream {
    variant.value(|field| {
        let ours = field.variable("field");
        quote_spanned!(field.span=> ::core::clone::Clone::clone(#ours))
    })
}

fn eq(variant: &StoredVariant) -> TokenStream {
    let pattern = variant.pattern("other");
    let tests = variant.statements(|field| {
        let (ours, theirs) = (field.variable("field"), field.variable("other"));
        quote_spanned!(field.span=> if !::core::cmp::PartialEq::eq(#ours, #theirs) { return false; })
    });
    quote!(match *__other { #pattern => { #tests true } _ => false })
}

fn hash(variant: &StoredVariant) -> TokenStream {
    variant.statements(|field| {
        let ours = field.variable("field");
        quote_spanned!(field.span=> ::core::hash::Hash::hash(#ours, __hasher);)
    })
}

fn debug(variant: &StoredVariant) -> TokenStream {
    if let (true, [event]) = (variant.is_existing, &variant.fields[..]) {
        let ours = event.variable("field");
        return quote_spanned!(event.span=> ::core::fmt::Debug::fmt(#ours, __formatter));
    }
    let name = &variant.name;
    let (begin, builder) = if variant.has_names {
        (quote!(debug_struct), quote!(::core::fmt::DebugStruct))
    } else {
        (quote!(debug_tuple), quote!(::core::fmt::DebugTuple))
    };
    let fields = variant.statements(|field @ PayloadField { key, .. }| {
        let key = variant.has_names.then(|| quote!(#key,));
        let ours = field.variable("field");
        quote_spanned!(field.span=> #builder::field(&mut __text, #key #ours);)
    });
    quote! {
        let mut __text = ::core::fmt::Formatter::#begin(__formatter, #name);
        #fields
        #builder::finish(&mut __text)
    }
}
