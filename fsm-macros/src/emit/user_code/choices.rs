//! How a `random` or a `choose` takes its arm.

use fsm_core::chart::{Arm, Code, RuleId, StateId};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote, quote_spanned};

use super::UserCode;
use super::scope::span_of;
use crate::emit::rust::{near, none, number, some};
use crate::emit::signatures::Body;
use crate::emit::storage::Access;

/// The variable in which a rule's guard leaves the winner of a `choose`, or the open arms of a `random`.
pub fn choice_carrier(rule: RuleId) -> Ident {
    format_ident!("__choice_{}", rule.0)
}

impl UserCode<'_> {
    pub(super) fn declare_choice(&self, id: RuleId) -> Option<TokenStream> {
        let rule = &self.chart[id];
        rule.may_lack_arm().then(|| {
            let carrier = choice_carrier(id);
            let arms = number(rule.arms.len());
            let nothing = if rule.is_random() { quote!([false; #arms]) } else { quote!(0) };
            quote!(let mut #carrier = #nothing;)
        })
    }

    /// Asks the arms' guards and scores, and is true if there is an arm to take.
    pub(super) fn has_arm(&self, id: RuleId) -> Option<TokenStream> {
        let rule = &self.chart[id];
        let keyword = near(rule.choice.filter(|_| rule.may_lack_arm())?.keyword);
        let carrier = choice_carrier(id);
        let guard = |arm: &Arm| {
            arm.guard
                .as_ref()
                .map(|guard| self.enclosed_condition(&guard.condition, rule.source, None))
        };
        if rule.is_random() {
            let guards = rule.arms.iter().map(|arm| guard(arm).unwrap_or_else(|| quote!(true)));
            return Some(quote!({ #carrier = [#(#guards),*]; <[_]>::contains(&#carrier, &true) }));
        }
        let none = none();
        let scores = rule.arms.iter().map(|arm| {
            let score = arm.weight.as_ref().map(|code| self.score(code, rule.source));
            match guard(arm) {
                Some(guard) => quote!(if #guard { #score } else { #none }),
                None => quote!(#score),
            }
        });
        let private = self.names.private_at(keyword);
        let best = quote_spanned!(keyword=> #private::best([#(#scores),*]));
        let winner = some(quote!(__winner));
        Some(quote!((match #best { #winner => { #carrier = __winner; true } #none => false })))
    }

    /// The index of the arm that a picked rule takes, if it has several.
    pub fn draw(&self, id: RuleId) -> Option<TokenStream> {
        let rule = &self.chart[id];
        let span = near(rule.choice?.keyword);
        let carrier = choice_carrier(id);
        if !rule.is_random() {
            return Some(quote!(#carrier));
        }
        let weights = rule.arms.iter().filter_map(|arm| arm.weight.as_ref());
        let weights = weights.map(|code| {
            self.in_scope(code, rule.source, Access::Read, self.weight(code), Body::Step)
        });
        let mut context = self.names.context.clone()?;
        context.set_span(span);
        let private = &self.names.private;
        let runtime = self.names.runtime;
        // With `$crate` in the call, rustc would blame the whole machine for a missing `Random`.
        let below = quote_spanned!(span=> |__sum| {
            use #runtime::Random as __Random;
            __Random::below(#context, __sum)
        });
        if !rule.may_lack_arm() {
            return Some(quote!(#private::draw([#(#weights),*], #below)));
        }
        let weights = weights.map(some);
        let arms = (0..rule.arms.len()).map(number);
        let none = none();
        Some(
            quote!(#private::draw_among([#(if #carrier[#arms] { #weights } else { #none }),*], #below)),
        )
    }

    fn weight(&self, code: &Code) -> TokenStream {
        let value = self.expression(code);
        let private = &self.names.private;
        if code.has_return { quote!(#private::scoped(|| { #value })) } else { value }
    }

    /// A block that comes to an `Option` of the score.
    fn score(&self, code: &Code, state: StateId) -> TokenStream {
        let context = self.lend_context(code, Access::Read);
        let body = self.with_data(code, state, Access::Read, some(self.weight(code)), &none());
        quote_spanned!(span_of(code)=> { #context #body })
    }
}
