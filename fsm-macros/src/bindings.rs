//! Reports that depend on whether a name in a pattern is a binding, which only rustc knows.

use fsm_core::diagnostic::{Diagnostic, Severity};
use proc_macro2::{Ident, Span, TokenStream};
use quote::{quote, quote_spanned};

/// An item that makes the report if whether its names are all bindings is as `expected`.
pub fn report_if(expected: bool, diagnostic: &Diagnostic) -> TokenStream {
    let text = diagnostic.text();
    let at = diagnostic.at;
    let tests = diagnostic.bindings.iter().map(is_binding);
    let report = match diagnostic.severity {
        Severity::Error => {
            let call = quote_spanned!(at.first=> ::core::panic!);
            let arguments = quote!("{}", #text);
            let call = quote_spanned!(at.last=> #call(#arguments));
            quote!(if __APPLIES { #call })
        }
        Severity::Warning => {
            let name = crate::report::warning_name(diagnostic);
            let declared = Ident::new(name, Span::call_site());
            let used = Ident::new(name, at.first);
            quote! {
                struct __Report<const __IS_MADE: ::core::primitive::bool>;
                impl __Report<true> {
                    #[deprecated(note = #text)]
                    const #declared: () = ();
                }
                impl __Report<false> {
                    const #declared: () = ();
                }
                __Report::<__APPLIES>::#used
            }
        }
    };
    quote! {
        const _: () = {
            const fn __is_empty<__T>(_: fn(::core::option::Option<__T>) -> __T) -> ::core::primitive::bool {
                ::core::mem::size_of::<__T>() == 0
            }
            const __APPLIES: ::core::primitive::bool = { let mut __all = true; #(__all &= #tests;)* __all == #expected };
            #report
        };
    }
}

/// A constant gives the closure's value its type. A binding leaves that open, and it falls back
/// to `()` or `!`. A constant of no size matches everything, as a binding does.
fn is_binding(name: &Ident) -> TokenStream {
    // As our own token it draws no lints, and being raw it is no keyword of our edition.
    let name = match fsm_core::tokens::plain_name(name).as_str() {
        "self" | "Self" | "super" | "crate" | "$crate" => return quote!(true),
        plain => Ident::new_raw(plain, Span::call_site()),
    };
    quote! {
        __is_empty(|__value| match __value {
            ::core::option::Option::Some(#name) => #name,
            _ => ::core::unreachable!(),
        })
    }
}
