//! Carries a rule's bindings from where it is picked to its action and its arguments.
//!
//! Picking only looks at the event, since later regions must see it too. Once the conflicts are
//! settled, the last rule that binds from the event takes it, and the earlier ones take clones.

use fsm_core::chart::{Binding, Mention, RuleId};
use fsm_core::tokens;
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote, quote_spanned};

use super::Together;
use crate::codegen::events::without_mut;
use crate::codegen::user_code::{excuse, pack};
use crate::codegen::{Generator, near, none, some};

fn event_carrier(rule: RuleId) -> Ident {
    format_ident!("__bound_{}", rule.0)
}

fn argument_carrier(rule: RuleId) -> Ident {
    format_ident!("__passed_{}", rule.0)
}

impl Together<'_, '_> {
    /// The bindings of a rule's pattern that its action or its arguments use.
    fn event_bindings(&self, id: RuleId) -> Vec<&Binding> {
        let rule = &self.generator.chart[id];
        let is_hidden = |binding: &Binding| {
            rule.guard.iter().flat_map(|guard| &guard.bindings).any(|it| it.name == binding.name)
        };
        let is_used = |binding: &Binding| {
            rule.action
                .iter()
                .chain(self.generator.argument_code(rule))
                .any(|code| code.bindings.contains(&binding.name))
        };
        rule.pattern()
            .iter()
            .flat_map(|pattern| &pattern.bindings)
            .filter(|binding| is_used(binding) && !is_hidden(binding))
            .collect()
    }

    fn argument_bindings(&self, id: RuleId) -> Vec<&Binding> {
        let rule = &self.generator.chart[id];
        let bindings = self.event_bindings(id).into_iter().chain(self.generator.let_bindings(rule));
        bindings
            .filter(|binding| {
                self.generator.argument_code(rule).any(|code| code.bindings.contains(&binding.name))
            })
            .collect()
    }

    /// An arm that runs `body`, which breaks out, without moving from the event.
    ///
    /// Bindings move only when an arm is entered, so the work is done in its guard.
    pub(super) fn peeking_arm(&self, rule: RuleId, body: &TokenStream) -> TokenStream {
        let generator = self.generator;
        let Some(written) =
            generator.chart[rule].pattern().filter(|pattern| !pattern.bindings.is_empty())
        else {
            return generator.event_arm(rule, body);
        };
        let (pattern, guard) = (
            without_mut(generator.event_pattern(written)),
            generator.guard(rule).unwrap_or_else(|| quote!(true)),
        );
        let (excuses, impossible) = (
            written.bindings.iter().map(|binding| excuse(&binding.ident, Mention::Possible)),
            generator.impossible(),
        );
        quote!(#pattern if { #(#excuses)* if #guard { #body } false } => #impossible,)
    }

    pub(super) fn bind_event(&self) -> TokenStream {
        let binders: Vec<_> = self
            .rules
            .iter()
            .copied()
            .filter(|&rule| !self.event_bindings(rule).is_empty())
            .collect();
        let binds = binders.iter().enumerate().map(|(index, &rule)| {
            self.bind(
                rule,
                binders[index + 1..].iter().any(|&later| self.can_fire_together(rule, later)),
            )
        });
        let event = some(quote!(__event));
        if binders.is_empty() { quote!() } else { quote!(let mut __event = #event; #(#binds)*) }
    }

    fn can_fire_together(&self, a: RuleId, b: RuleId) -> bool {
        let (chart, plan) = (self.generator.chart, self.generator.plan);
        let variants = |rule: RuleId| chart[rule].pattern()?.variants();
        let share_event = variants(a)
            .zip(variants(b))
            .is_none_or(|(a, b)| a.iter().any(|event| b.contains(event)));
        let can_agree = || {
            plan.transitions_of(a)
                .any(|a| plan.transitions_of(b).any(|b| !plan.conflict(chart, a, b)))
        };
        chart.are_orthogonal(chart[a].source, chart[b].source) && share_event && can_agree()
    }

    fn bind(&self, rule: RuleId, must_share: bool) -> TokenStream {
        let (generator, private) = (self.generator, &self.generator.private);
        let Some(written) = generator.chart[rule].pattern() else { return TokenStream::new() };
        let event = if must_share {
            // With `$crate` in the call, rustc would blame the whole machine for a missing `Clone`.
            quote_spanned!(near(generator.chart[rule].head.first)=> {
                use #private::SharedByRegions as __Shared;
                __event.as_ref().map(__Shared::share)
            })
        } else {
            quote!(__event.take())
        };
        // With `|`, it may have been the guard that decided which alternative binds.
        let guard = tokens::print(&written.tokens)
            .contains('|')
            .then(|| generator.guard(rule))
            .flatten()
            .map(|guard| quote!(if #guard));
        let pattern = some(without_mut(generator.event_pattern(written)));
        let excuses =
            written.bindings.iter().map(|binding| excuse(&binding.ident, Mention::Possible));
        let (own, carrier, packed) = (
            format_ident!("__event_{}", rule.0),
            event_carrier(rule),
            pack(&self.event_bindings(rule)),
        );
        let (is_picked, none) = (self.is_picked(generator.plan.transitions_of(rule)), none());
        quote! {
            let mut #own = if #is_picked { #event } else { #none };
            let mut #carrier = match #own {
                #pattern #guard => { #(#excuses)* #packed }
                _ => #none,
            };
        }
    }

    /// What brings the bindings into an action's scope, and what hands them on to the arguments.
    pub(super) fn around_action(&self, rule: RuleId) -> (TokenStream, Option<TokenStream>) {
        let generator = self.generator;
        let from_event = generator.unpack(&event_carrier(rule), &self.event_bindings(rule));
        let from_guard = generator
            .unpack(&Generator::let_carrier(rule), &generator.let_bindings(&generator.chart[rule]));
        let (carrier, passed) = (argument_carrier(rule), self.argument_bindings(rule));
        let pass_on =
            (!passed.is_empty()).then(|| pack(&passed)).map(|packed| quote!(#carrier = #packed;));
        (quote!(#from_event #from_guard), pass_on)
    }

    pub(super) fn argument_carriers(&self) -> TokenStream {
        let carriers = self
            .rules
            .iter()
            .filter(|&&rule| !self.argument_bindings(rule).is_empty())
            .map(|&rule| argument_carrier(rule));
        let none = none();
        quote!(#(let mut #carriers = #none;)*)
    }

    pub(super) fn before_arguments(&self, rule: RuleId) -> Option<TokenStream> {
        self.generator.unpack(&argument_carrier(rule), &self.argument_bindings(rule))
    }
}
