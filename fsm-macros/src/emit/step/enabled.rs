//! Whether a rule whose pattern matches is enabled, and whether it then holds.

use fsm_core::chart::{Alternative, Pattern, Response, RuleId, StateId, Trigger};
use fsm_core::tokens;
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::Operations;
use crate::emit::rust::{append, number};
use crate::emit::user_code::choice_carrier;

impl Operations<'_> {
    /// `None` for a rule that always is. An observer hears if its guard is false.
    pub fn is_enabled(&self, rule: RuleId) -> Option<TokenStream> {
        let marks = &self.requests.marks;
        let is_cancelled = marks.is_set(marks.of_rule(rule));
        let guard = self.code.guard(rule).map(|guard| self.telling_refusal(rule, guard));
        let is_wanted = self.is_wanted(rule).map(|is_wanted| {
            let public = self.signatures.events.wrap(quote!(__event), false);
            quote!((match &__event { #public => #is_wanted, _ => false }))
        });
        all([is_cancelled.map(|it| quote!(!#it)), self.is_running(rule), guard, is_wanted])
    }

    /// `None` for a rule that is never paused.
    pub fn is_running(&self, rule: RuleId) -> Option<TokenStream> {
        let is_paused = self.storage.is_paused(self.program.rules[rule.0].paused_with?)?;
        Some(quote!(!#is_paused))
    }

    /// For a `forward`: whether the sub-machine would pick a rule for `__event`, a reference to a public event.
    pub(super) fn is_wanted(&self, rule: RuleId) -> Option<TokenStream> {
        let rule = &self.chart[rule];
        let id =
            self.chart[rule.source].sub_machine.filter(|_| rule.response == Response::Forward)?;
        Some(self.requests.wants(id))
    }

    fn telling_refusal(&self, rule: RuleId, guard: TokenStream) -> TokenStream {
        if let Some(flag) = self.refusal_flag(rule) {
            return quote!({ #flag = !#guard; !#flag });
        }
        if !matches!(
            self.chart[rule].trigger,
            Trigger::On(_) | Trigger::Timer(_) | Trigger::Timeout(_)
        ) {
            return guard;
        }
        let refused = self.refused(rule);
        quote!((#guard || #refused))
    }

    fn refused(&self, rule: RuleId) -> TokenStream {
        let position = number(self.program.arms(rule).start);
        quote!(__O::refused(__observer, #position))
    }

    /// Rust tries a guard for each way in which a pattern matches. Where there may be several, this
    /// variable says that the last was false, and an arm of its own tells the observer.
    fn refusal_flag(&self, id: RuleId) -> Option<Ident> {
        let rule = &self.chart[id];
        let Trigger::On(pattern) = &rule.trigger else { return None };
        ((rule.guard.is_some() || rule.may_lack_arm()) && self.may_match_twice(pattern))
            .then(|| format_ident!("__is_refused_{}", id.0))
    }

    fn may_match_twice(&self, pattern: &Pattern) -> bool {
        let mut seen = Vec::new();
        pattern.alternatives.iter().any(|alternative| match alternative {
            Alternative::Variant { event, payload } => {
                !fsm_core::hash::insert_sorted(&mut seen, *event)
                    || (pattern.alternatives.len() > 1 && self.chart.may_be_constant(*event))
                    || payload.as_ref().is_some_and(|it| it.to_string().contains('|'))
            }
            _ => tokens::print(&pattern.tokens).contains('|'),
        })
    }

    /// The arm that follows a rule's own, if it needs one.
    pub(super) fn refusal_arm(&self, rule: RuleId) -> Option<TokenStream> {
        let flag = self.refusal_flag(rule)?;
        let refused = self.refused(rule);
        Some(quote!(_ if #flag && #refused => {}))
    }

    /// Declares the variables that these rules' guards fill.
    pub(super) fn carriers(&self, rules: &[RuleId]) -> TokenStream {
        let mut carriers = self.code.let_carriers(rules);
        for flag in rules.iter().filter_map(|&rule| self.refusal_flag(rule)) {
            append(&mut carriers, quote!(let mut #flag = false;));
        }
        carriers
    }

    /// Whether all of the targets that an enabled rule would enter are active, if it holds then.
    pub fn holds(&self, rule: RuleId) -> Option<TokenStream> {
        let are_active = |targets: &[StateId]| {
            let tests = targets.iter().map(|&target| self.storage.is_any_active(&[target]));
            quote!(#(#tests)&&*)
        };
        if let Some(targets) = self.program.holds_in(rule) {
            return Some(are_active(targets));
        }
        let mut arms = TokenStream::new();
        for (at, transition) in self.program.transitions[self.program.arms(rule)].iter().enumerate()
        {
            if let Some(targets) = &transition.holds_in {
                let at = number(at);
                let holds = are_active(targets);
                append(&mut arms, quote!(#at => #holds,));
            }
        }
        let winner = choice_carrier(rule);
        (!arms.is_empty()).then(|| quote!(match #winner { #arms _ => false }))
    }
}

/// `a && b`, of those that there are.
pub fn all<const N: usize>(conditions: [Option<TokenStream>; N]) -> Option<TokenStream> {
    let conditions: Vec<_> = conditions.into_iter().flatten().collect();
    (!conditions.is_empty()).then(|| quote!(#(#conditions)&&*))
}
