//! Turns diagnostics into items that make rustc print them.

use fsm_core::diagnostic::{Diagnostic, Severity};
use fsm_core::lint::Lint;
use proc_macro2::{Ident, Span, TokenStream};
use quote::{quote, quote_spanned};

pub fn conditional_item((condition, diagnostic): &(TokenStream, Diagnostic)) -> TokenStream {
    let item = item(diagnostic);
    quote!(#[cfg(#condition)] #item)
}

pub fn item(diagnostic: &Diagnostic) -> TokenStream {
    if !diagnostic.bindings.is_empty() {
        return crate::bindings::report_if(true, diagnostic);
    }
    let text = diagnostic.text();
    let at = diagnostic.at;
    match diagnostic.severity {
        // rustc underlines from the call's first token to its last.
        Severity::Error => {
            let call = quote_spanned!(at.first=> ::core::compile_error!);
            quote_spanned!(at.last=> #call { #text })
        }
        // A deprecation is the only warning that a macro can cause on stable Rust.
        Severity::Warning => {
            let name = warning_name(diagnostic);
            let declared = Ident::new(name, Span::call_site());
            let used = Ident::new(name, at.first);
            quote! {
                const _: () = {
                    #[deprecated(note = #text)]
                    const #declared: () = ();
                    #used
                };
            }
        }
    }
}

/// The deprecated constant's name, which rustc prints.
pub fn warning_name(diagnostic: &Diagnostic) -> &'static str {
    diagnostic.lint.map_or("fsm", Lint::name)
}
