//! Lets time pass, and fires the timers that come due.

use std::collections::{BTreeMap, BTreeSet};

use fsm_core::chart::{RuleId, StateId};
use proc_macro2::TokenStream;
use quote::quote;

use super::calls::Level;
use super::construct::Builder;
use super::parts::Branch;
use super::walk::Visit;
use super::{Generator, any, none, number, some};
use crate::layout::Store;

impl Generator<'_> {
    pub(super) fn has_timers(&self) -> bool {
        self.layout.memory.len(Store::Timers) > 0
    }

    /// Whether any of these states' rules, timers and `tick` apply.
    pub(super) fn is_any_running(&self, states: &[StateId]) -> TokenStream {
        if states.contains(&StateId::ROOT) {
            self.is_running(StateId::ROOT)
        } else {
            self.is_any_active(states.iter().copied())
        }
    }

    /// `fn __running`, which gives the time left on each timer that is running.
    pub(super) fn running_function(&self) -> Option<TokenStream> {
        let memory = &self.layout.memory;
        let timer = |(place, users): (usize, &Vec<RuleId>)| {
            let (outlived, plain): (Vec<RuleId>, Vec<_>) =
                users.iter().partition(|&&rule| memory.spent.of(rule).is_some());
            let plain: Vec<_> = plain.iter().map(|&rule| self.chart[rule].source).collect();
            let outlived = outlived.iter().map(|&rule| {
                let (is_running, spent) =
                    (self.is_running(self.chart[rule].source), memory.spent.of(rule).map(number));
                quote!(#is_running && !self.__spent[#spent])
            });
            let is_running = any((!plain.is_empty())
                .then(|| self.is_any_running(&plain))
                .into_iter()
                .chain(outlived));
            let place = number(place);
            let (left, none) = (some(quote!(self.__timers[#place])), none());
            quote!(if #is_running { #left } else { #none })
        };
        let (timers, raw, len) = (
            memory.timers.users.iter().enumerate().map(timer),
            self.raw_time(),
            number(memory.len(Store::Timers)),
        );
        self.has_timers().then(|| quote!(#[inline] fn __running(&self) -> [::core::option::Option<#raw>; #len] { [#(#timers),*] }))
    }

    /// Whether a rule of an active state is a timer that is due within `span`.
    pub(super) fn is_due_within(&self, rule: RuleId, span: &TokenStream) -> Option<TokenStream> {
        let memory = &self.layout.memory;
        let (place, spent) = (number(memory.timers.of(rule)?), memory.spent.of(rule).map(number));
        let spent = spent.into_iter();
        Some(quote!(#(!self.__spent[#spent] &&)* self.__timers[#place] <= #span))
    }

    /// Takes `span` from these places. Those of idle timers just wrap round.
    pub(super) fn count_down(
        &self,
        places: impl Iterator<Item = usize>,
        span: &TokenStream,
    ) -> TokenStream {
        let places = places.collect::<BTreeSet<_>>().into_iter().map(number);
        quote!(#(self.__timers[#places] = self.__timers[#places].wrapping_sub(#span);)*)
    }

    /// All that the passing of `span` does besides.
    pub(super) fn age(&self, span: &TokenStream) -> TokenStream {
        let (ages, note) =
            ((0..self.layout.memory.len(Store::Ages)).map(number), self.note_time(span));
        quote! {
            #(self.__ages[#ages] = self.__ages[#ages].saturating_add(#span);)*
            __observer.waited(#span);
            #note
        }
    }

    /// Goes from deadline to deadline through `__span`.
    pub(super) fn run_timers(&self) -> TokenStream {
        if !self.has_timers() {
            return self.age(&quote!(__span));
        }
        let (wait, none) = (quote!(__wait), none());
        let timers: Vec<_> =
            self.chart.rule_ids().filter(|&rule| self.chart[rule].timer().is_some()).collect();
        let search = self.find_due(&Self::whole(&timers, &|rule| self.chart[rule].source));
        let pass = |span: &TokenStream| -> TokenStream {
            let places = 0..self.layout.memory.len(Store::Timers);
            [self.count_down(places, span), self.age(span)].into_iter().collect()
        };
        let (until_due, rest) = (pass(&wait), pass(&quote!(__span)));
        let (slot, fire) = (some(quote!(__slot)), self.count(&self.dispatch_timer()));
        let (settle, stop) = (self.settle(), self.return_score_if_overrun());
        quote! {
            loop {
                let (mut __due, mut __wait) = (#none, __span);
                #search
                let #slot = __due else { break };
                __span = __span.wrapping_sub(__wait);
                #until_due
                #fire
                #settle
                #stop
            }
            #rest
        }
    }

    /// Lowers `__wait` to the first deadline. The timer written first is asked last, and wins a tie.
    fn find_due(&self, visit: &Visit<RuleId>) -> TokenStream {
        let inside = if self.chart[visit.state].is_parallel() {
            let regions =
                self.children_with(visit.state, visit.inside, &|rule| self.chart[rule].source);
            regions.iter().rev().map(|region| self.find_due(region)).collect()
        } else {
            self.descend_sharing_arms(visit, |inner| self.find_due(inner))
        };
        let own = visit.own.iter().rev().map(|&rule| {
            let place = self.layout.memory.timers.of(rule).map(number);
            let (is_due, due) = (self.is_due_within(rule, &quote!(__wait)), some(&place));
            quote!(if #is_due { __due = #due; __wait = self.__timers[#place]; })
        });
        let own = self.unless_done(visit.state, own.collect());
        quote!(#inside #own)
    }

    /// Descends to the rules inside a compound state. Leaves that have only timers, in the same places, share
    /// an arm.
    pub(super) fn descend_sharing_arms(
        &self,
        visit: &Visit<RuleId>,
        code: impl Fn(&Visit<RuleId>) -> TokenStream,
    ) -> TokenStream {
        let (memory, source) = (&self.layout.memory, |rule: RuleId| self.chart[rule].source);
        let (mut arms, mut arm_of) = (Vec::new(), BTreeMap::new());
        for inner in self.alternatives(visit.state, visit.inside, &source) {
            let places = |&rule: &RuleId| Some((memory.timers.of(rule)?, memory.spent.of(rule)));
            let shared: Option<Vec<_>> = inner.own.iter().map(places).collect();
            let arm = match shared.filter(|_| inner.inside.is_empty()) {
                Some(places) => *arm_of.entry(places).or_insert(arms.len()),
                None => arms.len(),
            };
            if arm == arms.len() {
                arms.push((Vec::new(), code(&inner)));
            }
            arms[arm].0.push(inner.state);
        }
        match &arms[..] {
            [(states, code)] if *states == self.chart[visit.state].children => code.clone(),
            _ => self.choose_among(arms),
        }
    }

    fn dispatch_timer(&self) -> TokenStream {
        let function = self.shared("__on_timer", |name| {
            let arms = self.layout.memory.timers.users.iter().enumerate().map(|(place, users)| {
                let branch = |&rule: &RuleId| Branch {
                    state: self.chart[rule].source,
                    rules: 1,
                    code: self.fire_timer(rule),
                };
                let fire = match users[..] {
                    [only] => self.fire_timer(only),
                    _ => self.choose_branch(users.iter().map(branch).collect(), false),
                };
                let place = number(place);
                quote!(#place => { #fire })
            });
            let ignored = self.ok(self.ignored());
            self.step_method(
                name,
                &quote!(__slot: ::core::primitive::usize,),
                &quote!(match __slot { #(#arms)* _ => {} } #ignored),
            )
        });
        self.call(&function, &quote!(__slot,), Level::Step)
    }

    fn fire_timer(&self, id: RuleId) -> TokenStream {
        let (rule, memory) = (&self.chart[id], &self.layout.memory);
        let mut code = TokenStream::new();
        if rule.timer().is_some_and(|timer| timer.repeats) {
            let mut builder = Builder::new(self, Some(TokenStream::new()));
            let age = memory.ages.of(rule.source).map(number);
            builder.wind(id, &quote!(self.__ages[#age]));
            code.extend([
                self.lend_old_fields(&builder.needs.fields),
                builder.statements,
                builder.deferred.unwrap_or_default(),
            ]);
        }
        if rule.guard.is_none()
            && rule.attributes.rust_lints.is_empty()
            && self.lints_of(rule.source).is_empty()
        {
            code.extend(self.fire(id));
        } else {
            let spent = memory.spent.of(id).map(number).into_iter();
            code.extend([self.fire_first(&[id]), quote!(#(self.__spent[#spent] = true;)*)]);
        }
        code
    }
}
