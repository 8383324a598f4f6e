//! Parses the declaration of a machine's events.

use proc_macro2::{Delimiter, Punct, Spacing, TokenTree};
use syn::punctuated::Punctuated;

use super::cursor::Cursor;
use super::tree::Header;
use super::{Parsed, Parser, rust};
use crate::diagnostic::Diagnostic;
use crate::tokens::{self, is_punct};

impl Parser {
    /// Parses what follows `events`, unless that is `: Type`.
    pub(super) fn declared_events(&mut self, cursor: &mut Cursor) -> Parsed<Header> {
        let (generics, variants) = self.event_enum(cursor)?;
        Ok(Header::DeclaredEvents(generics, variants))
    }

    pub(super) fn internal_events(&mut self, cursor: &mut Cursor) -> Parsed<Header> {
        if cursor.sees(":") {
            let help =
                "the machine declares its internal events: `internal events { First, Second }`";
            return Err(cursor.expected("`{`").help(help).into());
        }
        let (generics, variants) = self.event_enum(cursor)?;
        Ok(Header::InternalEvents(generics, variants))
    }

    fn event_enum(&mut self, cursor: &mut Cursor) -> Parsed<(syn::Generics, Vec<syn::Variant>)> {
        let generics = rust::generics(cursor)?;
        if !cursor.sees_group(Delimiter::Brace) {
            let help = "declare events with `events { First, Second }`, or use an enum of yours with `events: Enum;`";
            let mistake = cursor.expected("`{`").help(help);
            if tokens::as_group(cursor.rest().get(1), Delimiter::Brace).is_none() {
                return Err(mistake.into());
            }
            self.diagnostics.push(mistake.harmless_to_code());
            cursor.skip(1);
        }
        let written = tokens::unwrap_fragments(cursor.block()?);
        let variants = variants(&written).or_else(|mistake| {
            // The enum is still defined, so that the code around the machine gets no errors.
            let variants = variants(&with_commas(&written)).map_err(|_| mistake.clone())?;
            let help = "events are separated by commas, as in an `enum`";
            self.diagnostics.push(mistake.help(help).harmless_to_code());
            Ok::<_, Box<Diagnostic>>(variants)
        })?;
        Ok((generics, variants))
    }
}

fn variants(written: &[TokenTree]) -> Parsed<Vec<syn::Variant>> {
    let variants = rust::parse(written, Punctuated::<_, syn::Token![,]>::parse_terminated)?;
    Ok(variants.into_iter().collect())
}

/// Puts a comma for each `;`, and between variants that have nothing between them.
fn with_commas(written: &[TokenTree]) -> Vec<TokenTree> {
    let comma = || TokenTree::from(Punct::new(',', Spacing::Alone));
    let mut mended = Vec::new();
    let mut has_name = false;
    for token in written {
        let is_name = matches!(token, TokenTree::Ident(_));
        if has_name && (is_name || is_punct(Some(token), '#')) {
            mended.push(comma());
        }
        has_name = is_name || (has_name && matches!(token, TokenTree::Group(_)));
        mended.push(if is_punct(Some(token), ';') { comma() } else { token.clone() });
    }
    mended
}
