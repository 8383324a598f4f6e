//! Lets time pass, and fires the timers that come due.

use fsm_core::chart::{Delay, RuleId, StateId};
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

    /// Whether timers alone could fire for ever with no time passing.
    pub(super) fn timers_can_loop(&self) -> bool {
        self.chart
            .rules
            .iter()
            .filter_map(|rule| rule.timer())
            .any(|timer| !matches!(timer.delay, Delay::Literal { count: 1.., .. }))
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

    /// Lets `span` pass, in which no running timer comes due. The other places just wrap round.
    pub(super) fn pass(&self, span: &TokenStream) -> TokenStream {
        let places = |store| (0..self.layout.memory.len(store)).map(number);
        let (timers, ages) = (places(Store::Timers), places(Store::Ages));
        quote! {
            #(self.__timers[#timers] = self.__timers[#timers].wrapping_sub(#span);)*
            #(self.__ages[#ages] = self.__ages[#ages].saturating_add(#span);)*
            __observer.waited(#span);
        }
    }

    /// Whether any place runs out within `__span`. It looks at no state, so a leftover can make it
    /// true once, which costs only a visit to the slow path.
    pub(super) fn may_be_due(&self) -> TokenStream {
        any((0..self.layout.memory.len(Store::Timers))
            .map(number)
            .map(|place| quote!(self.__timers[#place] <= __span)))
    }

    /// Calls the slow path, which goes from deadline to deadline through `__span`. It comes to an
    /// outcome, unless the machine settles and so keeps its score in `__run`.
    pub(super) fn run_timers(&self) -> TokenStream {
        let function = self.shared("__run_timers", |name| {
            let (private, raw, pass, fire) =
                (&self.private, self.raw_time(), self.pass(&quote!(__wait)), self.dispatch_timer());
            let (ignored, outcome) = (self.ignored(), self.outcome_type());
            let count = quote!(if __wait > 0 {
                __run.time_passed();
            });
            let stop = quote!(if __run.is_stopped() {
                break;
            });
            let (returns, start, count, score, result) = if self.settles() {
                let settle = self.settle();
                (quote!(), quote!(), count, quote!(__run.count(#fire); #settle #stop), quote!())
            } else if self.timers_can_loop() {
                (
                    outcome,
                    quote!(let __run = &mut #private::Run::new();),
                    count,
                    quote!(__run.count(#fire); #stop),
                    self.finish_run(),
                )
            } else {
                (
                    outcome,
                    quote!(let mut __outcome = #ignored;),
                    quote!(),
                    quote!(__outcome = #private::merge(__outcome, #fire);),
                    quote!(__outcome),
                )
            };
            let (head, result, slot) = (
                self.method(name, &quote!(mut __span: #raw,), Level::Call, &returns),
                self.ok(result),
                some(quote!(__slot)),
            );
            quote! {
                #[cold]
                #head {
                    #start
                    loop {
                        let (__due, __wait) = #private::next_due(self.__running(), __span);
                        __span = __span.wrapping_sub(__wait);
                        #pass
                        #count
                        let #slot = __due else { break };
                        #score
                    }
                    #result
                }
            }
        });
        self.call(&function, &quote!(__span,), Level::Call)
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
