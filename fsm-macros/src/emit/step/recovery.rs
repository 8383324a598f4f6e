//! Prints the operations that keep marks, and those by which a machine goes on after an error.

use fsm_core::program::{CodeId, Op};
use proc_macro2::TokenStream;
use quote::quote;

use super::Operations;
use crate::emit::rust::{none, number, some};
use crate::emit::storage::store_name;
use crate::emit::user_code::OnError;
use crate::layout::Store;

impl Operations<'_> {
    pub(super) fn print_recovery(&self, op: &Op) -> TokenStream {
        let Self { program, names, storage, code, requests, .. } = self;
        let private = &names.private;
        let marks = &requests.marks;
        match *op {
            Op::Blame(state) => {
                let state = number(state.0);
                quote!(__recovery.blamed = #state;)
            }
            Op::Open(state) => marks.set(marks.of_state(state), false),
            Op::Close(state) => marks.set(marks.of_state(state), true),
            Op::IfOpen(state, ref body) | Op::UnlessOpen(state, ref body) => {
                let not = matches!(op, Op::IfOpen(..)).then(|| quote!(!));
                let is_closed = marks.is_set(marks.of_state(state));
                let body = self.print(body);
                quote!(if #not #is_closed { #body })
            }
            Op::Renew(domain) => marks.renew(domain),
            Op::Cancel(rule) | Op::Uncancel(rule) => {
                let is_cancelled = matches!(op, Op::Cancel(_));
                let memory = &storage.layout.memory;
                let places = if program.has_catch() { &memory.spent } else { &memory.timers };
                let Some(place) = places.of(rule) else {
                    return marks.set(marks.of_rule(rule), is_cancelled);
                };
                let timer = if is_cancelled { some(number(place)) } else { none() };
                quote!(#private::Marker::note_unwritten(__recovery, #timer);)
            }
            Op::SpendCancelled => self.spend_cancelled().unwrap_or_default(),
            Op::RunThen(blocks, ref after) => {
                let result = self.result_of(&code.run_blocks(blocks, OnError::Return));
                let after = self.print(after);
                quote!({ let __result = #result; #after __result?; })
            }
            Op::Attempt(CodeId::Action(rule)) => code.action(rule, OnError::Keep),
            Op::Attempt(CodeId::Ask(id, request)) => {
                code.finish_action(&requests.ask(id, request), OnError::Keep)
            }
            Op::Attempt(blocks) => code.run_blocks(blocks, OnError::Keep),
            Op::ReturnKeptError => quote!(#private::Recovery::take_kept(__recovery)?;),
            _ => TokenStream::new(),
        }
    }

    /// Runs statements that may hand an error on, and comes to their `Result`.
    pub fn result_of(&self, statements: &TokenStream) -> TokenStream {
        let ok = self.signatures.ok(quote!());
        let awaits = self.chart.signature.is_async;
        self.signatures.try_enclosed(&quote!(#statements #ok), &quote!(()), awaits)
    }

    /// Spends the `after` that an error has cancelled, if there is one.
    pub fn spend_cancelled(&self) -> Option<TokenStream> {
        let private = &self.names.private;
        let raw = self.names.raw_time();
        let (store, spent) = if self.program.has_catch() {
            (Store::Spent, quote!(true))
        } else {
            // A flag for each `after` would cost bytes in machines that are never sub-machines.
            (Store::Timers, quote!(#raw::MAX))
        };
        let name = store_name(store);
        (self.storage.layout.memory.len(store) > 0)
            .then(|| quote!(#private::Recovery::spend_timer(__recovery, &mut self.#name, #spent);))
    }
}
