//! Lets time pass, and fires the timers that come due.

use fsm_core::chart::{RuleId, StateId};
use proc_macro2::TokenStream;
use quote::quote;

use super::calls::Level;
use super::construct::Builder;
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

    /// The first phase of a tick.
    ///
    /// Usually no timer is due, which a comparison for each place in use shows. A leftover among
    /// them can seem due once, and that costs only a visit to the slow path.
    pub(super) fn timer_phase(&self) -> TokenStream {
        let span = quote!(__span);
        let aging = self.age(&span);
        if !self.has_timers() {
            return aging;
        }
        let (run, stop) = (self.run_timers(), self.stop_if_overrun());
        let slow = quote!(#run #stop break '__timers;);
        let is_early = |places: usize| {
            let places = (0..places).map(number);
            quote!(#(self.__timers[#places] > __span)&&*)
        };
        let watches = self.layout.memory.timers.watches(self.chart);
        let count_down = if let [(places, states)] = &watches[..]
            && states[..] == [StateId::ROOT]
        {
            let (is_early, count_down) = (is_early(*places), self.count_down(*places, &span));
            quote!(if #is_early { #count_down } else { #slow })
        } else {
            let pattern = |states: &[StateId]| {
                let patterns = states.iter().map(|&state| self.pattern(state, &[]));
                quote!(#(#patterns)|*)
            };
            let timed: Vec<_> = watches.iter().map(|(_, states)| pattern(states)).collect();
            let is_early = watches.iter().map(|&(places, _)| is_early(places));
            let count_down = watches.iter().map(|&(places, _)| self.count_down(places, &span));
            quote! {
                match self.__state {
                    #(#timed if #is_early => { #count_down })*
                    #(#timed)|* => { #slow }
                    _ => {}
                }
            }
        };
        quote!('__timers: { #count_down #aging })
    }

    /// Takes `span` from the first few places. Those of idle timers just wrap round.
    fn count_down(&self, places: usize, span: &TokenStream) -> TokenStream {
        let places = (0..places).map(number);
        quote!(#(self.__timers[#places] = self.__timers[#places].wrapping_sub(#span);)*)
    }

    /// All that the passing of `span` does besides.
    fn age(&self, span: &TokenStream) -> TokenStream {
        let (ages, note) =
            ((0..self.layout.memory.len(Store::Ages)).map(number), self.note_time(span));
        quote! {
            #(self.__ages[#ages] = self.__ages[#ages].saturating_add(#span);)*
            __observer.waited(#span);
            #note
        }
    }

    /// Calls the slow path, which goes from deadline to deadline through `__span`.
    fn run_timers(&self) -> TokenStream {
        let function = self.shared("__run_timers", |name| {
            let (private, raw, wait) = (&self.private, self.raw_time(), quote!(__wait));
            let (count_down, aging) =
                (self.count_down(self.layout.memory.len(Store::Timers), &wait), self.age(&wait));
            let (slot, fire) = (some(quote!(__slot)), self.count(&self.dispatch_timer()));
            let (settle, stop) = (self.settle(), self.if_overrun(&quote!(break;)));
            let body = quote! {
                loop {
                    let (__due, __wait) = #private::next_due(self.__running(), __span);
                    __span = __span.wrapping_sub(__wait);
                    #count_down
                    #aging
                    let #slot = __due else { break };
                    #fire
                    #settle
                    #stop
                }
            };
            self.scoring_method(name, &quote!(mut __span: #raw,), &body)
        });
        self.call_with_score(&function, &quote!(__span,))
    }

    fn dispatch_timer(&self) -> TokenStream {
        let function = self.shared("__on_timer", |name| {
            let arms = self.layout.memory.timers.users.iter().enumerate().map(|(place, users)| {
                let fire = match users[..] {
                    [only] => self.fire_timer(only),
                    _ => self.choose(
                        users.iter().map(|&rule| (self.chart[rule].source, self.fire_timer(rule))),
                    ),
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
