//! Guards, as `bool` expressions.

use fsm_core::chart::{Code, Condition, GuardId, RuleId, StateId};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote, quote_spanned};

use super::scope::span_of;
use super::{UserCode, let_carrier, pack};
use crate::emit::events::without_mut;
use crate::emit::rust::{append, near};
use crate::emit::storage::Access;

impl UserCode<'_> {
    pub(super) fn guard_functions(&self) -> TokenStream {
        let chart = self.chart;
        let context = self.signatures.context_to_read();
        let mut functions = TokenStream::new();
        for id in chart.guard_ids() {
            let guard = &chart[id];
            let name = self.guard_name(id);
            let outer_lints = self.lints_of(guard.state);
            let lints = &guard.attributes.rust_lints;
            let other = &guard.attributes.other;
            let inline = other.is_empty().then(|| inlining(&guard.guard.condition));
            let condition = self.condition(&guard.guard.condition, guard.state, None);
            let returns = quote_spanned!(near(guard.ident.span())=> ::core::primitive::bool);
            append(
                &mut functions,
                quote! {
                    #outer_lints #lints #other #inline
                    fn #name(&self, #context) -> #returns { #condition }
                },
            );
        }
        for id in chart.rule_ids() {
            let Some((name, condition)) = self.shared_guard(id) else { continue };
            let lints = self.lints_of_rule(id);
            let inline = inlining(condition);
            let guard = self.inline_guard(id);
            append(
                &mut functions,
                quote! {
                    #lints #inline
                    fn #name(&self, #context) -> ::core::primitive::bool { #guard }
                },
            );
        }
        functions
    }

    /// The function of a rule's guard, if it has one.
    fn shared_guard(&self, id: RuleId) -> Option<(Ident, &Condition)> {
        let condition = &self.chart[id].guard.as_ref()?.condition;
        (self.is_asked_twice[id.0] && !condition.code().is_empty())
            .then(|| (format_ident!("__is_enabled_{}", id.0), condition))
    }

    /// A rule's guard. If it is true, its `let`s have left their bindings in [`let_carrier`].
    pub fn guard(&self, id: RuleId) -> Option<TokenStream> {
        let Some((name, _)) = self.shared_guard(id) else { return self.inline_guard(id) };
        let context = &self.names.context;
        Some(quote!(Self::#name(self, #context)))
    }

    fn guard_name(&self, guard: GuardId) -> Ident {
        format_ident!("__guard_{}", self.storage.layout.stems.guards[guard.0])
    }

    /// The guard, and its arms' guards and scores.
    fn inline_guard(&self, id: RuleId) -> Option<TokenStream> {
        let rule = &self.chart[id];
        let carried = self.chart.used_let_bindings(id);
        let keep = (!carried.is_empty()).then(|| {
            let carrier = let_carrier(id);
            let packed = pack(&carried);
            quote!({ #carrier = #packed; true })
        });
        let then = all(keep.into_iter().chain(self.has_arm(id)).collect());
        let Some(guard) = &rule.guard else { return then };
        Some(self.enclosed_condition(&guard.condition, rule.source, then))
    }

    /// `condition && then`, out of which the user's code can't jump.
    pub(super) fn enclosed_condition(
        &self,
        condition: &Condition,
        state: StateId,
        then: Option<TokenStream>,
    ) -> TokenStream {
        let guard = self.condition(condition, state, then);
        let can_fail = self.chart.signature.error.is_some();
        let may_escape =
            condition.code().iter().any(|code| code.has_return || (can_fail && code.may_jump));
        let private = &self.names.private;
        if may_escape {
            quote!(#private::scoped(|| -> ::core::primitive::bool { #guard }))
        } else {
            guard
        }
    }

    /// `condition && then`, with `then` in the scope of the condition's `let`s.
    fn condition(
        &self,
        condition: &Condition,
        state: StateId,
        then: Option<TokenStream>,
    ) -> TokenStream {
        let test = match condition {
            Condition::Let { pattern, value } => {
                let pattern = without_mut(quote!(#(#pattern)*));
                let scrutinee = self.rewritten(value);
                let then = then.unwrap_or_else(|| quote!(true));
                let scrutinee = quote_spanned!(span_of(value)=> (#scrutinee));
                return self.reading(
                    value,
                    state,
                    quote!(match #scrutinee { #pattern => #then, _ => false }),
                );
            }
            Condition::All(parts) => {
                // Conditions nest only at a `let`, so a long chain of others stays flat.
                let mut later: Vec<_> = then.into_iter().collect();
                for part in parts.iter().rev() {
                    let then = matches!(part, Condition::Let { .. })
                        .then(|| all(std::mem::take(&mut later)))
                        .flatten();
                    later.push(self.condition(part, state, then));
                }
                return all(later).unwrap_or_else(|| quote!(true));
            }
            Condition::Any(parts) => {
                let parts = parts.iter().map(|part| self.condition(part, state, None));
                quote!((#(#parts)||*))
            }
            Condition::Not(inner) => {
                let inner = self.condition(inner, state, None);
                quote!(!#inner)
            }
            Condition::Constant(value) => quote!(#value),
            Condition::Active(state, _) => self.storage.is_any_active(&[*state]),
            Condition::Named(guard) => {
                let name = self.guard_name(*guard);
                let context = &self.names.context;
                quote!(Self::#name(self, #context))
            }
            Condition::Opaque(code) => self.reading(code, state, self.expression(code)),
        };
        all(then.into_iter().chain([test]).collect()).unwrap_or_default()
    }

    fn reading(&self, code: &Code, state: StateId, test: TokenStream) -> TokenStream {
        let context = self.lend_context(code, Access::Read);
        let body = self.with_data(code, state, Access::Read, test, &quote!(false));
        quote_spanned!(span_of(code)=> { #context #body })
    }
}

/// A call would cost a debug build more than a lone test does.
fn inlining(condition: &Condition) -> TokenStream {
    match condition {
        Condition::Opaque(_) | Condition::Active(..) => quote!(#[inline(always)]),
        _ => quote!(#[inline]),
    }
}

/// Joins conditions that are listed last first.
fn all(mut reversed: Vec<TokenStream>) -> Option<TokenStream> {
    if reversed.len() < 2 {
        return reversed.pop();
    }
    let conditions = reversed.iter().rev();
    Some(quote!((#(#conditions)&&*)))
}
