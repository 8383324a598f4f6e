//! What `start!`, `stop!` and `remaining!` do, and what a value's function is told of the machine.

use fsm_core::chart::{Code, FieldId, StateId, TimerId, TimerUseKind};
use fsm_core::hash::insert_sorted;
use proc_macro2::{Ident, Literal, TokenStream};
use quote::{ToTokens, format_ident, quote};

use super::UserCode;
use crate::emit::rust::{append, none, number, some};

/// What a value's function can't look up itself, since it has no machine.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reading {
    Active(StateId),
    Remaining(TimerId),
}

impl Reading {
    pub fn all_of(code: &Code) -> Vec<Self> {
        let mut readings = Vec::new();
        for &state in &code.actives {
            insert_sorted(&mut readings, Self::Active(state));
        }
        for used in &code.timers {
            insert_sorted(&mut readings, Self::Remaining(used.timer));
        }
        readings
    }

    pub fn variable(self) -> Ident {
        match self {
            Self::Active(state) => format_ident!("__is_active_{}", state.0),
            Self::Remaining(timer) => format_ident!("__remaining_{}", timer.0),
        }
    }
}

impl UserCode<'_> {
    pub fn reading_parameter(&self, reading: Reading) -> TokenStream {
        let name = reading.variable();
        let time = self.names.time_type();
        match reading {
            Reading::Active(_) => quote!(#name: ::core::primitive::bool),
            Reading::Remaining(_) => quote!(#name: ::core::option::Option<#time>),
        }
    }

    /// Looks it up in the machine.
    pub fn read(&self, reading: Reading) -> TokenStream {
        let timer = match reading {
            Reading::Active(state) => return self.storage.is_any_active(&[state]),
            Reading::Remaining(timer) => timer,
        };
        let (place, spent) = self.places(timer);
        let left = some(self.as_time(&quote!(self.__timers[#place])));
        let none = none();
        quote!((if self.__spent[#spent] { #none } else { #left }))
    }

    pub fn as_time(&self, raw: &TokenStream) -> TokenStream {
        let time = self.names.time_type();
        let private = &self.names.private;
        quote!(<#time as #private::Count>::from_raw(#raw))
    }

    /// The places of a timer's time, and of whether it is stopped.
    fn places(&self, timer: TimerId) -> (Option<Literal>, Option<Literal>) {
        let memory = &self.storage.layout.memory;
        let rule = self.chart[timer].rule;
        (memory.timers.of(rule).map(number), memory.spent.of(rule).map(number))
    }

    /// A `start!` or `stop!`. `time` is what a `start!` gives.
    pub(super) fn set_timer(
        &self,
        timer: TimerId,
        kind: TimerUseKind,
        time: &TokenStream,
    ) -> TokenStream {
        let (place, spent) = self.places(timer);
        let literal = match kind {
            TimerUseKind::Start(literal) => literal,
            TimerUseKind::Restart => self.chart.declared_delay(timer).literal(),
            _ => return quote!(self.__spent[#spent] = true;),
        };
        let raw = literal.map(|count| Literal::u64_unsuffixed(count).into_token_stream());
        let raw = raw.unwrap_or_else(|| {
            let ty = self.names.time_type();
            let private = &self.names.private;
            let to_raw = quote!(<#ty as #private::Count>::to_raw);
            let Some(first) = time.clone().into_iter().next() else {
                let declared = declared_time(timer);
                return quote!(#to_raw(#declared!()));
            };
            // With a `let`, a mismatch points at the time alone.
            let written = self.names.time_type_at(first.span());
            quote!({ let __time: #written = #time; #to_raw(__time) })
        });
        quote!(self.__timers[#place] = #raw; self.__spent[#spent] = false;)
    }

    /// What lets an action compute the declared times of the timers that it restarts.
    pub(super) fn declared_times(&self, code: &Code) -> DeclaredTimes {
        let mut times = DeclaredTimes::default();
        let mut restarted = Vec::new();
        for used in &code.timers {
            if used.kind == TimerUseKind::Restart && insert_sorted(&mut restarted, used.timer) {
                self.add_declared_time(used.timer, code, &mut times);
            }
        }
        times
    }

    fn add_declared_time(&self, timer: TimerId, action: &Code, times: &mut DeclaredTimes) {
        let chart = self.chart;
        let Some(value) = self.delay(chart[timer].rule) else { return };
        let context = self.context_variable(action).into_iter();
        let mut arguments = quote!(#(#context,)*);
        for &(field, _) in &value.code.fields {
            let name = if action.fields.iter().any(|&(used, _)| used == field) {
                chart[field].ident.clone()
            } else {
                insert_sorted(&mut times.fields, field);
                self.storage.old_field(field)
            };
            append(&mut arguments, quote!(&*#name,));
        }
        for reading in Reading::all_of(value.code) {
            let mut read = self.read(reading);
            // The states don't change during an action, which borrows them.
            if let Reading::Active(_) = reading {
                let variable = reading.variable();
                append(&mut times.before, quote!(let #variable = #read;));
                read = variable.into_token_stream();
            }
            append(&mut arguments, quote!(#read,));
        }
        if value.code.uses_elapsed {
            let place = self.storage.layout.memory.ages.of(chart[timer].state).map(number);
            append(&mut arguments, quote!(self.__ages[#place]));
        }
        // A macro's names keep their meaning, whatever variables the action declares later.
        let name = declared_time(timer);
        let function = &value.name;
        append(
            &mut times.macros,
            quote!(macro_rules! #name { () => { Self::#function(#arguments) } }),
        );
    }
}

#[derive(Default)]
pub struct DeclaredTimes {
    /// The fields that only the times use, to be lent under `Storage::old_field`'s names.
    pub fields: Vec<FieldId>,
    /// Statements for before the fields are lent, and for after.
    pub before: TokenStream,
    pub macros: TokenStream,
}

fn declared_time(timer: TimerId) -> Ident {
    format_ident!("__declared_time_{}", timer.0)
}
