//! Compares the payloads in patterns and in `raise!` with the declared events.
//!
//! rustc would find these mistakes too, but its mends spell out the enum's name.

use proc_macro2::{Delimiter, Group, Ident, TokenTree};

use super::Resolver;
use crate::chart::EventId;
use crate::diagnostic::Diagnostic;
use crate::{suggest, tokens};

impl Resolver<'_> {
    pub(super) fn check_pattern(&mut self, event: EventId, name: &Ident, payload: Option<&Group>) {
        let Some(fields) = self.declared_fields(event) else { return };
        let mistake = wrong_brackets(name, fields, payload, "..")
            .or_else(|| wrong_fields(name, fields, payload?));
        mistake.into_iter().for_each(|mistake| self.report(mistake));
    }

    pub(super) fn check_raised(&mut self, event: EventId, name: &Ident, payload: Option<&Group>) {
        let mistake =
            self.declared_fields(event).and_then(|it| wrong_brackets(name, it, payload, "…"));
        mistake.into_iter().for_each(|mistake| self.report(mistake));
    }

    fn declared_fields(&self, event: EventId) -> Option<&syn::Fields> {
        self.chart[event].declaration.as_ref().map(|variant| &variant.fields)
    }

    /// Gives a lifetime to each payload that borrows without one.
    pub(super) fn check_borrows(&mut self, generics: &mut syn::Generics, event: &mut syn::Variant) {
        for field in &mut event.fields {
            let syn::Type::Reference(reference @ syn::TypeReference { lifetime: None, .. }) =
                &mut field.ty
            else {
                continue;
            };
            let at = reference.and_token.span;
            let name = &event.ident;
            let help = format!("write `events<'a> {{ … }}`, and `&'a` in `{name}`");
            self.error(at, "an event that borrows needs a lifetime", help);
            let declared = generics.lifetimes().next().map(|it| it.lifetime.clone());
            reference.lifetime = Some(declared.unwrap_or_else(|| {
                let lifetime = syn::Lifetime::new("'event", at);
                let parameter = syn::LifetimeParam::new(lifetime.clone());
                generics.params.insert(0, syn::GenericParam::Lifetime(parameter));
                lifetime
            }));
        }
    }
}

/// Braces fit every variant, as in Rust. `filler` stands for the payload in the mend.
fn wrong_brackets(
    name: &Ident,
    fields: &syn::Fields,
    payload: Option<&Group>,
    filler: &str,
) -> Option<Diagnostic> {
    let (what, spelling) = match (fields, payload.map(Group::delimiter)) {
        (_, Some(Delimiter::Brace | Delimiter::None))
        | (syn::Fields::Unit, None)
        | (syn::Fields::Unnamed(_), Some(Delimiter::Parenthesis)) => return None,
        (syn::Fields::Unit, _) => ("no payload", name.to_string()),
        (syn::Fields::Unnamed(_), _) => ("a payload", format!("{name}({filler})")),
        (syn::Fields::Named(_), _) => ("named fields", format!("{name} {{ {filler} }}")),
    };
    let mistake = Diagnostic::error(name, format!("the event `{name}` has {what}"));
    Some(mistake.help(format!("write `{spelling}`")))
}

fn wrong_fields(name: &Ident, fields: &syn::Fields, payload: &Group) -> Option<Diagnostic> {
    let pattern = tokens::contents(payload);
    // An attribute may configure a field away, and `<` may hide a comma.
    let is_unclear =
        |token: &TokenTree| ['#', '<'].iter().any(|&it| tokens::is_punct(Some(token), it));
    if !matches!(fields, syn::Fields::Named(_)) || pattern.iter().any(is_unclear) {
        return None;
    }
    let name_of = |field: &syn::Field| field.ident.as_ref().map(tokens::plain_name);
    let declared: Vec<_> = fields.iter().filter_map(name_of).collect();
    let mut written = Vec::new();
    for part in tokens::split(&pattern, ',') {
        let is_modifier = |token| ["ref", "mut"].iter().any(|it| tokens::is_word(Some(token), it));
        let TokenTree::Ident(ident) = part.iter().find(|&token| !is_modifier(token))? else {
            return None;
        };
        let field = tokens::plain_name(ident);
        if !declared.contains(&field) {
            let mistake = Diagnostic::error(ident, format!("`{name}` has no field `{field}`"));
            let fields = declared.iter().map(String::as_str);
            return Some(mistake.help(suggest::choices(&field, "fields", fields)));
        }
        written.push(field);
    }
    let is_certain = |field: &&syn::Field| field.attrs.iter().all(|it| it.path().is_ident("doc"));
    let mut certain = fields.iter().filter(is_certain).filter_map(name_of);
    let missing = certain.find(|field| !written.contains(field))?;
    let mistake = Diagnostic::error(payload.span(), format!("this pattern leaves out `{missing}`"));
    Some(
        mistake.help(format!("add `{missing}`, or `..` for the fields that the rule doesn't need")),
    )
}
