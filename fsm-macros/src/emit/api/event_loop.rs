//! The hidden items of `Statechart` that `EventLoop` uses. Each is left out where its default will do.

use std::collections::BTreeMap;

use fsm_core::chart::{Chart, Response, RuleId, StateId, SubMachineId, Trigger};
use proc_macro2::TokenStream;
use quote::quote;

use crate::emit::names::position;
use crate::emit::rust::{any, append, number};
use crate::emit::storage::Storage;
use crate::layout::Store;

pub fn items(storage: &Storage, needs_exact_replay: bool) -> TokenStream {
    let bool = quote!(::core::primitive::bool);
    let mut items = backlog(storage).unwrap_or_default();
    if storage.chart.signature.error.is_some() {
        append(&mut items, quote!(const __CAN_FAIL: #bool = true;));
    }
    if needs_exact_replay {
        append(&mut items, quote!(#[inline] fn __needs_replay(&self) -> #bool { true }));
    } else if storage.has_timers() || !storage.chart.sub_machines.is_empty() {
        append(&mut items, visit_timers(storage));
        items.extend(needs_replay(storage));
        items.extend(has_guarded_always(storage));
    }
    items
}

fn visit_timers(storage: &Storage) -> TokenStream {
    let chart = storage.chart;
    let private = &storage.names.private;
    let raw = storage.names.raw_time();
    let usize = quote!(::core::primitive::usize);
    let own = number(storage.layout.memory.len(Store::Timers));
    let mut places = quote!(#own);
    let mut body = TokenStream::new();
    if storage.has_timers() {
        let mut counting = quote!(Self::__running(self));
        if chart.has_pause() {
            let times = storage.counting_down(false);
            counting = quote!({ let __running = #counting; [#(#times),*] });
        }
        let catch_up = storage.catch_up();
        body = quote!(#catch_up #private::visit_timers(#counting, &mut self.__timers, __first, __visit););
    }
    // Hosts in one lane are never active together, so they share places.
    let mut lanes: BTreeMap<usize, Vec<SubMachineId>> = BTreeMap::new();
    for id in chart.sub_machine_ids() {
        lanes.entry(chart[chart[id].host].lane).or_default().push(id);
    }
    let mut last = places.clone();
    for ids in lanes.values() {
        append(&mut body, quote!(let __first = #usize::wrapping_add(__first, #last);));
        for &id in ids {
            let pattern = storage.sub_machine_pattern(id);
            let clock = storage.sub_machine_clock(id);
            let visit = quote!(if let #pattern = &mut self.__state { #clock::visit_timers(__inner, __first, __visit); });
            append(&mut body, storage.unless_paused(chart[id].host, visit));
        }
        let sub_machines = ids.iter().map(|&id| storage.as_sub_machine(id));
        last = quote!(#private::most(&[#(#sub_machines::PLACES),*]));
        append(&mut places, quote!(+ #last));
    }
    quote! {
        const __PLACES: #usize = #places;

        #[inline]
        fn __visit_timers(&mut self, __first: #usize, __visit: &mut impl #private::VisitTimer<#raw>) { #body }
    }
}

/// `SubMachine`'s method of this name for each sub-machine, or `otherwise` if it is not running.
fn ask_each(storage: &Storage, method: &TokenStream, otherwise: &TokenStream) -> Vec<TokenStream> {
    let ask = |id| {
        let sub_machine = storage.as_sub_machine(id);
        storage.with_running_sub_machine(id, &quote!(#sub_machine::#method(__inner)), otherwise)
    };
    storage.chart.sub_machine_ids().map(ask).collect()
}

fn needs_replay(storage: &Storage) -> Option<TokenStream> {
    let tests = ask_each(storage, &quote!(needs_replay), &quote!(false));
    let needs = any(&tests);
    (!tests.is_empty())
        .then(|| quote!(#[inline] fn __needs_replay(&self) -> ::core::primitive::bool { #needs }))
}

fn has_guarded_always(storage: &Storage) -> Option<TokenStream> {
    let chart = storage.chart;
    let sub_machines = chart.sub_machine_ids().map(|id| storage.as_sub_machine(id));
    let mut tests: Vec<_> = sub_machines.map(|it| quote!(#it::SETTLES)).collect();
    if may_fire_as_a_tick_begins(chart) {
        tests = vec![quote!(true)];
    }
    let has = any(&tests);
    (!tests.is_empty()).then(|| quote!(const __HAS_GUARDED_ALWAYS: ::core::primitive::bool = #has;))
}

/// Whether a machine that has settled can have more to do once its context has changed.
fn may_fire_as_a_tick_begins(chart: &Chart) -> bool {
    let has_catch = chart.has_catch();
    let has_defer = chart.has_defer();
    let asks_context = |rule: RuleId| {
        let rule = &chart[rule];
        rule.guard.is_some() || rule.may_lack_arm() || rule.response == Response::Forward
    };
    chart.rule_ids().any(|rule| match chart[rule].trigger {
        // One that a `catch` has cancelled is asked again in the next call.
        Trigger::Always => asks_context(rule) || has_catch,
        _ => has_defer && asks_context(rule) && chart.decides_deferral(rule),
    })
}

/// A machine that can't fail needs this too, since one that uses it may.
fn backlog(storage: &Storage) -> Option<TokenStream> {
    let chart = storage.chart;
    let private = &storage.names.private;
    let has_always = |&state: &StateId| {
        chart[state].rules.iter().any(|&rule| matches!(chart[rule].trigger, Trigger::Always))
    };
    let row = |state| {
        let is_running = storage.is_any_running(&[state]);
        let is_paused = storage.is_paused(state).into_iter();
        let position = position(state);
        quote!((#position, #is_running #(&& !#is_paused)*))
    };
    let states: Vec<_> = chart.state_ids().filter(has_always).map(row).collect();
    let inner = ask_each(storage, &quote!(backlog), &quote!(::core::default::Default::default()));
    let events = if storage.has_defer { quote!(Self::deferred(self)) } else { quote!(0) };
    (storage.has_defer || !states.is_empty() || !inner.is_empty()).then(|| {
        quote! {
            #[inline]
            fn __backlog(&self) -> #private::Backlog {
                #private::Backlog::new(#events, &[#(#states),*], &[#(#inner),*])
            }
        }
    })
}
