//! Carries a rule's bindings, in an `Option`, to code outside the scope that bound them.

use fsm_core::chart::{Binding, Mention, RuleId};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::UserCode;
use crate::emit::rust::{append, none, some, take};
use crate::emit::signatures::Body;

/// Keeps rustc from calling a variable unused, since the user never asked for it here.
pub fn mark_used(name: &Ident, mention: Mention) -> Option<TokenStream> {
    (mention != Mention::Certain && !name.to_string().starts_with('_'))
        .then(|| quote!(let _ = #name;))
}

/// A tuple of bindings, as a value.
pub fn pack(bindings: &[&Binding]) -> TokenStream {
    let names = bindings.iter().map(|binding| &binding.ident);
    some(quote!((#(#names,)*)))
}

/// The pattern for what [`pack`] makes, and a use of each variable in it.
pub(super) fn unpacking(bindings: &[&Binding]) -> (TokenStream, TokenStream) {
    let mut names = TokenStream::new();
    let mut uses = TokenStream::new();
    for Binding { ident, is_mut, .. } in bindings {
        append(&mut names, if *is_mut { quote!(mut #ident,) } else { quote!(#ident,) });
        append(&mut uses, mark_used(ident, Mention::Possible).unwrap_or_default());
    }
    (some(quote!((#names))), uses)
}

/// The variable in which a guard's `let`s leave their bindings.
pub fn let_carrier(rule: RuleId) -> Ident {
    format_ident!("__found_{}", rule.0)
}

impl UserCode<'_> {
    /// Declares the carriers that these rules' guards fill.
    pub fn let_carriers(&self, rules: &[RuleId]) -> TokenStream {
        let mut carriers = TokenStream::new();
        for &rule in rules {
            if !self.chart.used_let_bindings(rule).is_empty() {
                let carrier = let_carrier(rule);
                let none = none();
                append(&mut carriers, quote!(let mut #carrier = #none;));
            }
            append(&mut carriers, self.declare_choice(rule).unwrap_or_default());
        }
        carriers
    }

    /// Brings what a rule's `let`s have bound into scope.
    pub fn unpack_lets(&self, rule: RuleId) -> Option<TokenStream> {
        let bindings = self.chart.used_let_bindings(rule);
        (!bindings.is_empty()).then(|| self.unpack(&let_carrier(rule), &bindings))?
    }

    /// Takes bindings back out of their carrier.
    pub fn unpack(&self, carrier: &Ident, bindings: &[&Binding]) -> Option<TokenStream> {
        if bindings.is_empty() {
            return None;
        }
        let (pattern, uses) = unpacking(bindings);
        let taken = take(carrier);
        let unreachable = self.signatures.unreachable(Body::Step);
        Some(quote!(let #pattern = #taken else { #unreachable }; #uses))
    }
}
