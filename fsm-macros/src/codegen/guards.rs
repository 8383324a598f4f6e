//! Guards, as `bool` expressions.

use fsm_core::chart::{Argument, Binding, Code, Condition, GuardId, Rule, RuleId, StateId};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote, quote_spanned};

use super::events::without_mut;
use super::user_code::{Access, pack, span_of};
use super::{Generator, near, none};

impl Generator<'_> {
    pub(super) fn guard_functions(&self) -> TokenStream {
        let function = |id: GuardId| {
            let guard = &self.chart[id];
            let (name, ty) = (self.guard_name(id), self.context_type());
            let context = self.context.as_ref().map(|context| quote!(#context: &#ty));
            let (outer_lints, lints, other) =
                (self.lints_of(guard.state), &guard.attributes.rust_lints, &guard.attributes.other);
            let inline = other.is_empty().then(|| inlining(&guard.guard.condition));
            let condition = self.condition(&guard.guard.condition, guard.state, None);
            let returns = quote_spanned!(near(guard.ident.span())=> ::core::primitive::bool);
            quote!(#outer_lints #lints #other #inline fn #name(&self, #context) -> #returns { #condition })
        };
        self.chart.guard_ids().map(function).collect()
    }

    fn guard_name(&self, guard: GuardId) -> Ident {
        format_ident!("__guard_{}", self.layout.names.guards[guard.0])
    }

    /// A rule's guard. If it holds, its `let`s have left their bindings in [`Self::let_carrier`].
    pub(super) fn guard(&self, id: RuleId) -> Option<TokenStream> {
        let rule = &self.chart[id];
        let condition = &rule.guard.as_ref()?.condition;
        let (carrier, carried) = (Self::let_carrier(id), self.let_bindings(rule));
        let keep = (!carried.is_empty()).then(|| {
            let packed = pack(&carried);
            quote!({ #carrier = #packed; true })
        });
        let guard = self.condition(condition, rule.source, keep);
        let can_fail = self.chart.signature.error.is_some();
        let may_escape =
            condition.code().iter().any(|code| code.has_return || (can_fail && code.may_jump));
        let private = &self.private;
        Some(if may_escape {
            quote!(#private::scoped(|| -> ::core::primitive::bool { #guard }))
        } else {
            guard
        })
    }

    pub(super) fn let_carrier(rule: RuleId) -> Ident {
        format_ident!("__found_{}", rule.0)
    }

    /// Declares the carriers that these rules' guards fill.
    pub(super) fn let_carriers(&self, rules: &[RuleId]) -> TokenStream {
        let carriers = rules
            .iter()
            .filter(|&&rule| !self.let_bindings(&self.chart[rule]).is_empty())
            .map(|&rule| Self::let_carrier(rule));
        let none = none();
        quote!(#(let mut #carriers = #none;)*)
    }

    /// The bindings of a guard's `let`s that the rest of the rule uses.
    pub(super) fn let_bindings<'r>(&'r self, rule: &'r Rule) -> Vec<&'r Binding> {
        let weights = rule.arms.iter().filter_map(|arm| arm.weight.as_ref());
        let users = || weights.clone().chain(&rule.action).chain(self.argument_code(rule));
        let bindings = rule.guard.iter().flat_map(|guard| &guard.bindings);
        bindings
            .filter(|binding| users().any(|code| code.bindings.contains(&binding.name)))
            .collect()
    }

    pub(super) fn argument_code<'r>(&'r self, rule: &'r Rule) -> impl Iterator<Item = &'r Code> {
        let arguments = rule
            .arms
            .iter()
            .flat_map(|arm| &arm.targets)
            .flat_map(|&target| &self.chart[target].arguments);
        arguments.filter_map(|argument| match argument {
            Argument::Value(code) => Some(code),
            Argument::Move(..) => None,
        })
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
                let (scrutinee, then) =
                    (self.rewritten(value), then.unwrap_or_else(|| quote!(true)));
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
            Condition::Active(state, _) => self.is_any_active([*state]),
            Condition::Named(guard) => {
                let (name, context) = (self.guard_name(*guard), &self.context);
                quote!(self.#name(#context))
            }
            Condition::Opaque(code) => self.reading(code, state, self.expression(code)),
        };
        all(then.into_iter().chain([test]).collect()).unwrap_or_default()
    }

    fn reading(&self, code: &Code, state: StateId, test: TokenStream) -> TokenStream {
        let (context, body) = (
            self.lend_context(code, Access::Read),
            self.with_data(code, state, Access::Read, test, &quote!(false)),
        );
        quote_spanned!(span_of(code)=> { #context #body })
    }
}

/// A call would cost a debug build more than a lone test does.
pub fn inlining(condition: &Condition) -> TokenStream {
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
