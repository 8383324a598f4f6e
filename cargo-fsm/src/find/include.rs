//! Works out which file an `include!` names.

use std::path::Path;

use proc_macro2::TokenStream;
use syn::parse::Parser;
use syn::punctuated::Punctuated;
use syn::{Expr, ExprLit, Lit, Token};

/// The path that the macro's input stands for, unless only a build can tell.
pub fn path(input: TokenStream, package: &Path) -> Option<String> {
    text(arguments(input)?.first()?, package)
}

fn text(expression: &Expr, package: &Path) -> Option<String> {
    match expression {
        Expr::Lit(ExprLit { lit: Lit::Str(text), .. }) => Some(text.value()),
        Expr::Lit(ExprLit { lit: Lit::Char(mark), .. }) => Some(mark.value().into()),
        Expr::Lit(ExprLit { lit: Lit::Int(number), .. }) => Some(number.base10_digits().into()),
        Expr::Macro(call) => {
            let arguments = arguments(call.mac.tokens.clone())?;
            let mut texts = arguments.iter().map(|argument| text(argument, package));
            match call.mac.path.segments.last()?.ident.to_string().as_str() {
                "concat" => texts.collect(),
                "env" if texts.next()?? == "CARGO_MANIFEST_DIR" => Some(package.to_str()?.into()),
                _ => None,
            }
        }
        _ => None,
    }
}

fn arguments(input: TokenStream) -> Option<Punctuated<Expr, Token![,]>> {
    Punctuated::parse_terminated.parse2(input).ok()
}
