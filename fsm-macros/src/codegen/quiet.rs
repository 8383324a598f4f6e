//! Tells, in one walk down the active states, that no rule is about to fire.
//!
//! That is so in most calls, which can then stay clear of the code that fires rules.

use fsm_core::chart::{RuleId, Trigger};
use proc_macro2::TokenStream;
use quote::quote;

use super::dispatch::Cause;
use super::guards::inlining;
use super::walk::Visit;
use super::{Generator, number};
use crate::layout::Store;

/// Testing up to this many timers costs less than finding out which of them are running.
const FEW_PLACES: usize = 2;

impl Generator<'_> {
    /// Whether `when` rules can be asked before time has passed, and a second time.
    pub(super) fn foresees_conditions(&self) -> bool {
        let binds = |rule: RuleId| !self.let_bindings(&self.chart[rule]).is_empty();
        *self.foresees_conditions.get_or_init(|| {
            (self.has_always || self.has_timers())
                && !self.chart.states.iter().any(|state| state.is_timed)
                && !self.rules_for(Cause::When).into_iter().any(binds)
        })
    }

    /// Whether a rule's guard is asked here, as well as where the rule fires.
    pub(super) fn is_foreseen(&self, rule: RuleId) -> bool {
        match self.chart[rule].trigger {
            Trigger::Always => self.let_bindings(&self.chart[rule]).is_empty(),
            Trigger::When => self.foresees_conditions(),
            _ => false,
        }
    }

    /// Whether no `always` can fire. It errs toward no for a guard that binds.
    pub(super) fn is_settled(&self) -> TokenStream {
        let function = self.shared("__is_settled", |name| {
            let rules = self.rules_for(Cause::Always);
            let tests = self.tests(&Self::whole(&rules, &|rule| self.chart[rule].source), false);
            let context = self.context_to_read();
            quote! {
                #[inline(always)]
                fn #name(&self, #context) -> ::core::primitive::bool { #tests true }
            }
        });
        let context = &self.context;
        quote!(self.#function(#context))
    }

    /// Takes `__span` from the running timers and is true, unless a rule may fire in that time.
    pub(super) fn pass_quietly(&self) -> TokenStream {
        let function = self.shared("__pass_quietly", |name| {
            let is_asked = |&rule: &RuleId| match self.chart[rule].trigger {
                Trigger::Always => true,
                _ => self.chart[rule].timer().is_some() || self.is_foreseen(rule),
            };
            let rules: Vec<_> = self.chart.rule_ids().filter(is_asked).collect();
            let tests = if self.counts_down_blindly() {
                self.count_down_blindly()
            } else {
                self.tests(&Self::whole(&rules, &|rule| self.chart[rule].source), true)
            };
            let (raw, context) = (self.raw_time(), self.context_to_read());
            quote! {
                #[inline]
                fn #name(&mut self, __span: #raw, #context) -> ::core::primitive::bool { #tests true }
            }
        });
        let context = &self.context;
        quote!(self.#function(__span, #context))
    }

    /// Whether only a few timers can make a tick eventful. They are then counted down without asking
    /// which are running: an idle one that comes due costs one cold call, and wraps round.
    fn counts_down_blindly(&self) -> bool {
        !self.has_always
            && !self.chart.rule_ids().any(|rule| self.is_foreseen(rule))
            && self.layout.memory.len(Store::Timers) <= FEW_PLACES
    }

    /// Takes `__span` from every place, and returns `false` if one ran out.
    fn count_down_blindly(&self) -> TokenStream {
        let places = 0..self.layout.memory.len(Store::Timers);
        let (each, count_down) =
            (places.clone().map(number), self.count_down(places, &quote!(__span)));
        quote! {
            let __is_due = #(self.__timers[#each] <= __span)||*;
            #count_down
            if __is_due { return false; }
        }
    }

    /// Gives back what a tick that was not quiet has taken from the timers.
    pub(super) fn rewind(&self) -> Option<TokenStream> {
        let places = (0..self.layout.memory.len(Store::Timers)).map(number);
        self.counts_down_blindly().then(
            || quote!(#(self.__timers[#places] = self.__timers[#places].wrapping_add(__span);)*),
        )
    }

    /// Returns `false` if one of these rules may fire. A timer is counted down only once every
    /// test has passed, so those in regions wait for the end of their outermost parallel state.
    fn tests(&self, visit: &Visit<RuleId>, counts_down: bool) -> TokenStream {
        let (inside, in_regions) = if self.chart[visit.state].is_parallel() {
            let regions =
                self.children_with(visit.state, visit.inside, &|rule| self.chart[rule].source);
            (regions.iter().map(|region| self.tests(region, false)).collect(), visit.inside)
        } else {
            (self.descend_sharing_arms(visit, |inner| self.tests(inner, counts_down)), &[][..])
        };
        let counted = visit.own.iter().chain(in_regions);
        let places = counted.filter_map(|&rule| self.layout.memory.timers.of(rule));
        let due = visit.own.iter().filter_map(|&rule| self.is_due_within(rule, &quote!(__span)));
        let conditions = [Cause::Always, Cause::When].map(|cause| {
            let rules = visit.own.iter().filter(|&&rule| cause.fires(&self.chart[rule]));
            let branches = rules.map(|&rule| self.test(rule));
            quote!(#(#branches)else*)
        });
        let own = quote!(#(if #due { return false; })* #(#conditions)*);
        let count_down = counts_down.then(|| self.count_down(places, &quote!(__span)));
        let own = self.unless_done(visit.state, own);
        quote!(#own #inside #count_down)
    }

    fn test(&self, rule: RuleId) -> TokenStream {
        if !self.is_foreseen(rule) {
            return quote!(if true {
                return false;
            });
        }
        let guard = self.condition_of(rule).unwrap_or_else(|| quote!(true));
        match self.holds(rule) {
            Some(holds) => quote!(if #guard { if !(#holds) { return false; } }),
            None => quote!(if #guard { return false; }),
        }
    }

    /// `name: &Context`, if there is a context.
    fn context_to_read(&self) -> Option<TokenStream> {
        let (context, ty) = (self.context.as_ref()?, self.context_type());
        Some(quote!(#context: &#ty))
    }

    /// A rule's guard. If it is asked in two places, its code goes in a function.
    pub(super) fn condition_of(&self, id: RuleId) -> Option<TokenStream> {
        let rule = &self.chart[id];
        let condition = &rule.guard.as_ref()?.condition;
        if condition.code().is_empty() || !self.is_foreseen(id) {
            return self.guard(id);
        }
        let function = self.shared(&format!("__is_enabled_{}", id.0), |name| {
            let (outer_lints, lints) = (self.lints_of(rule.source), &rule.attributes.rust_lints);
            let (context, guard) = (self.context_to_read(), self.guard(id));
            let inline = inlining(condition);
            quote! {
                #outer_lints #lints #inline
                fn #name(&self, #context) -> ::core::primitive::bool { #guard }
            }
        });
        let context = &self.context;
        Some(quote!(self.#function(#context)))
    }
}
