//! Reads and counts down the machine's timers.

use fsm_core::chart::RuleId;
use proc_macro2::TokenStream;
use quote::quote;

use super::Storage;
use crate::emit::rust::{any, append, none, number, some};
use crate::layout::Store;

/// More are updated in a loop.
const FEW_PLACES: usize = 4;

impl Storage<'_> {
    pub fn has_timers(&self) -> bool {
        self.layout.memory.len(Store::Timers) > 0
    }

    fn has_countdown(&self) -> bool {
        self.layout.memory.len(Store::Countdown) > 0
    }

    /// The array of the times that are left, for code that can't [catch up](Self::catch_up).
    pub fn timers_now(&self) -> TokenStream {
        let private = &self.names.private;
        match self.has_countdown() {
            true => quote!(#private::counted_down(self.__timers, self.__countdown)),
            false => quote!(self.__timers),
        }
    }

    /// Takes from the timers what only the countdown has lost.
    pub fn catch_up(&self) -> Option<TokenStream> {
        let now = self.timers_now();
        self.has_countdown().then(|| {
            quote!(if self.__countdown[1] != 0 { self.__timers = #now; self.__countdown = [0; 2]; })
        })
    }

    /// `fn __running`, which gives the time left on each timer that is running.
    pub fn running_function(&self) -> Option<TokenStream> {
        if !self.has_timers() {
            return None;
        }
        let memory = &self.layout.memory;
        let mut now = self.timers_now();
        let catch_up = self.has_countdown().then(|| {
            let now = std::mem::replace(&mut now, quote!(__timers));
            quote!(let __timers = #now;)
        });
        let mut timers = Vec::new();
        for (place, users) in memory.timers.users.iter().enumerate() {
            let mut unstoppable = Vec::new();
            let mut tests = Vec::new();
            for &rule in users {
                let source = self.chart[rule].source;
                let Some(spent) = memory.spent.of(rule).map(number) else {
                    unstoppable.push(source);
                    continue;
                };
                let is_running = self.is_any_running(&[source]);
                tests.push(quote!(#is_running && !self.__spent[#spent]));
            }
            if !unstoppable.is_empty() {
                tests.insert(0, self.is_any_running(&unstoppable));
            }
            let is_running = any(&tests);
            let place = number(place);
            let left = some(quote!(#now[#place]));
            let none = none();
            timers.push(quote!(if #is_running { #left } else { #none }));
        }
        let raw = self.names.raw_time();
        let len = number(timers.len());
        Some(quote! {
            #[inline]
            fn __running(&self) -> [::core::option::Option<#raw>; #len] { #catch_up [#(#timers),*] }
        })
    }

    /// Whether a rule of an active state is a timer that is due within `span`.
    pub fn is_due_within(&self, rule: RuleId, span: &TokenStream) -> Option<TokenStream> {
        let memory = &self.layout.memory;
        let place = number(memory.timers.of(rule)?);
        let spent = memory.spent.of(rule).map(number).into_iter();
        let is_paused = self.is_paused(self.chart[rule].source).into_iter();
        Some(quote!(#(!self.__spent[#spent] &&)* self.__timers[#place] <= #span #(&& !#is_paused)*))
    }

    /// For each place, an `Option` of its time in `__running`, unless it stands still.
    pub fn counting_down(&self, skips_longest: bool) -> Vec<TokenStream> {
        let raw = self.names.raw_time();
        let none = none();
        let mut times = Vec::new();
        for place in self.all_places(Store::Timers) {
            let mut stands_still = Vec::from_iter(self.is_place_paused(Store::Timers, place));
            let place = number(place);
            stands_still.extend(skips_longest.then(|| quote!(self.__timers[#place] == #raw::MAX)));
            let time = quote!(__running[#place]);
            let test = any(&stands_still);
            times.push(if stands_still.is_empty() {
                time
            } else {
                quote!(if #test { #none } else { #time })
            });
        }
        times
    }

    /// An `Option` of the time left on the earliest timer that is counting down, in sub-machines too.
    /// With `skips_longest`, a timer at the longest time is not.
    pub fn due(&self, skips_longest: bool) -> TokenStream {
        let raw = self.names.raw_time();
        let mut times = self.counting_down(skips_longest);
        times.extend(self.chart.sub_machine_ids().map(|id| self.sub_machine_due(id)));
        let count = number(times.len());
        let running = self.has_timers().then(|| quote!(let __running = Self::__running(self);));
        let private = &self.names.private;
        quote!({ #running #private::least::<#raw, #count>([#(#times),*]) })
    }

    /// Whether the state that has this place now is paused; `None` if none ever is.
    fn is_place_paused(&self, store: Store, place: usize) -> Option<TokenStream> {
        let memory = &self.layout.memory;
        let users: Vec<_> = match store {
            Store::Ages => memory.ages.users[place].clone(),
            _ => memory.timers.users[place].iter().map(|&rule| self.chart[rule].source).collect(),
        };
        self.is_any_paused(&users)
    }

    /// Adds `span` to each `elapsed!`.
    pub fn grow_older(&self, span: &TokenStream) -> TokenStream {
        self.update(Store::Ages, &self.all_places(Store::Ages), &quote!(saturating_add), span)
    }

    /// Takes `span` from these places. Those of idle timers just wrap round.
    pub fn count_down(&self, places: &[usize], span: &TokenStream) -> TokenStream {
        self.update(Store::Timers, places, &quote!(wrapping_sub), span)
    }

    pub fn all_places(&self, store: Store) -> Vec<usize> {
        (0..self.layout.memory.len(store)).collect()
    }

    /// Applies a method of the raw time type to each of these places, unless its state is paused.
    pub fn update(
        &self,
        store: Store,
        places: &[usize],
        method: &TokenStream,
        operand: &TokenStream,
    ) -> TokenStream {
        let is_whole = places.len() > FEW_PLACES && places.len() == self.layout.memory.len(store);
        if is_whole && !self.chart.has_pause() {
            let (store, raw) = (super::store_name(store), self.names.raw_time());
            return quote!(for __place in &mut self.#store { *__place = #raw::#method(*__place, #operand); });
        }
        let mut code = TokenStream::new();
        for &place in places {
            let is_paused = self.is_place_paused(store, place);
            let store = super::store_name(store);
            let raw = self.names.raw_time();
            let place = number(place);
            let update =
                quote!(self.#store[#place] = #raw::#method(self.#store[#place], #operand););
            append(
                &mut code,
                match is_paused {
                    Some(is_paused) => quote!(if !(#is_paused) { #update }),
                    None => update,
                },
            );
        }
        code
    }
}
