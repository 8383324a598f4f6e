//! The variants of the enum of stored events, for code that goes through their payloads.

use fsm_core::tokens;
use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote};

use super::Storage;
use crate::emit::generics;
use crate::emit::rust::{generated, ident, near, number};

pub struct StoredVariant {
    ident: Ident,
    /// As saves and `Debug` have it.
    pub name: String,
    /// Its one field is a whole event of an existing enum.
    pub is_existing: bool,
    pub has_names: bool,
    pub fields: Vec<PayloadField>,
}

pub struct PayloadField {
    member: TokenStream,
    /// Its name, or its position in the variant.
    pub key: String,
    /// Its position among the fields of all variants.
    pub number: usize,
    pub ty: Vec<TokenTree>,
    pub cfgs: TokenStream,
    /// Where an error about a missing trait belongs.
    pub span: Span,
}

impl PayloadField {
    fn new(name: Option<&Ident>, at: usize, ty: Vec<TokenTree>, cfgs: TokenStream) -> Self {
        Self {
            member: name
                .map_or(number(at).into_token_stream(), |it| generated(it).into_token_stream()),
            key: name.map_or(at.to_string(), tokens::plain_name),
            number: 0,
            span: ty.last().map_or_else(Span::call_site, |token| near(token.span())),
            ty,
            cfgs,
        }
    }

    pub fn variable(&self, prefix: &str) -> Ident {
        format_ident!("__{prefix}_{}", self.number, span = self.span)
    }
}

impl StoredVariant {
    /// The variant, with this for each field.
    pub fn value(&self, of: impl Fn(&PayloadField) -> TokenStream) -> TokenStream {
        let ident = &self.ident;
        let fields = self.fields.iter().map(|field @ PayloadField { cfgs, member, .. }| {
            let value = of(field);
            quote!(#cfgs #member: #value)
        });
        quote!(Self::#ident { #(#fields),* })
    }

    /// Borrows each field as its variable.
    pub fn pattern(&self, prefix: &str) -> TokenStream {
        self.value(|field| {
            let variable = field.variable(prefix);
            quote!(ref #variable)
        })
    }

    pub fn statements(&self, of: impl Fn(&PayloadField) -> TokenStream) -> TokenStream {
        let statement = |field @ PayloadField { cfgs, .. }: &PayloadField| {
            let code = of(field);
            quote!(#cfgs { #code };)
        };
        self.fields.iter().map(statement).collect()
    }
}

impl Storage<'_> {
    pub fn stored(&self) -> Vec<StoredVariant> {
        let declared = |(_, variant): (_, &syn::Variant)| {
            let fields = variant.fields.iter().enumerate().map(|(at, field)| {
                let cfgs = field.attrs.iter().filter(|it| it.path().is_ident("cfg"));
                let ty = Vec::from_iter(field.ty.to_token_stream());
                PayloadField::new(field.ident.as_ref(), at, ty, quote!(#(#cfgs)*))
            });
            StoredVariant {
                ident: generated(&variant.ident),
                name: tokens::plain_name(&variant.ident),
                is_existing: false,
                has_names: matches!(variant.fields, syn::Fields::Named(_)),
                fields: fields.collect(),
            }
        };
        let mut variants: Vec<_> = self.stored_variants().into_iter().map(declared).collect();
        variants.extend(generics::deferred_enum(self.chart).map(|ty| StoredVariant {
            ident: ident("__Existing"),
            // No declared variant can have this name.
            name: "public event".to_owned(),
            is_existing: true,
            has_names: false,
            fields: vec![PayloadField::new(None, 0, ty.to_vec(), TokenStream::new())],
        }));
        for (number, field) in variants.iter_mut().flat_map(|it| &mut it.fields).enumerate() {
            field.number = number;
        }
        variants
    }

    /// A `match` on a stored event in `self`, whose fields are the variables with the prefix `field`.
    pub fn match_stored(&self, arm: impl Fn(&StoredVariant) -> TokenStream) -> TokenStream {
        let arms = self.stored().into_iter().map(|variant| {
            let (pattern, code) = (variant.pattern("field"), arm(&variant));
            quote!(#pattern => { #code })
        });
        let phantom = generics::phantom(self.chart)
            .map(|_| quote!(Self::__Generics(_, __never) => match __never {},));
        quote!(match *self { #(#arms)* #phantom })
    }

    /// The events that `machine` holds, if it can hold any. A fault can leave some in one that is done.
    pub fn waiting(&self, machine: &TokenStream) -> Option<TokenStream> {
        let private = &self.names.private;
        self.has_defer.then(
            || quote!(#private::Deferred::waiting(&#machine.__deferred, Self::is_done(#machine))),
        )
    }
}
