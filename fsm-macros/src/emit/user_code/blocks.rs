//! A function for each `entry`, `exit` and `tick` block.

use fsm_core::chart::{Hook, StateId};
use fsm_core::program::CodeId;
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::{OnError, UserCode};
use crate::emit::rust::append;
use crate::emit::signatures::Level;
use crate::emit::storage::Access;

fn level(block: &Hook) -> Level {
    match (block.code.sends.is_empty(), block.code.raises.is_empty()) {
        (false, _) => Level::Routine,
        (true, false) => Level::Action,
        (true, true) => Level::Context,
    }
}

impl UserCode<'_> {
    /// Each of the blocks, with the name of its function.
    fn blocks(&self, id: CodeId) -> Vec<(Ident, &Hook)> {
        let chart = self.chart;
        let (word, state, blocks) = match id {
            CodeId::Entry(state) => ("entry", state, &chart[state].entry),
            CodeId::Exit(state) => ("exit", state, &chart[state].exit),
            CodeId::Tick(state) => ("tick", state, &chart[state].tick),
            _ => return Vec::new(),
        };
        let mut named = Vec::new();
        for block in blocks {
            let stem = self.storage.stem(state);
            let name = match named.len() {
                0 => format_ident!("__{word}_{stem}"),
                index => format_ident!("__{word}{index}_{stem}"),
            };
            named.push((name, block));
        }
        named
    }

    /// Runs a state's blocks of one kind.
    pub fn run_blocks(&self, id: CodeId, on_error: OnError) -> TokenStream {
        let mut calls = TokenStream::new();
        for (name, block) in self.blocks(id) {
            let dt = block.parameter.as_ref().map(|_| quote!(__dt,));
            let arguments = self.signatures.arguments(level(block));
            let awaiting = self.signatures.awaiting().filter(|_| block.code.may_await);
            append(
                &mut calls,
                self.finish_action(&quote!(Self::#name(self, #dt #arguments) #awaiting), on_error),
            );
        }
        calls
    }

    pub(super) fn block_functions(&self) -> TokenStream {
        let mut functions = TokenStream::new();
        for state in self.chart.state_ids() {
            for id in [CodeId::Entry(state), CodeId::Exit(state), CodeId::Tick(state)] {
                for (name, block) in self.blocks(id) {
                    append(&mut functions, self.block_function(state, &name, block));
                }
            }
        }
        functions
    }

    fn block_function(&self, state: StateId, name: &Ident, block: &Hook) -> TokenStream {
        let signatures = self.signatures;
        let Hook { code, attributes, parameter } = block;
        let outer_lints = self.lints_of(state);
        let lints = &attributes.rust_lints;
        let other = &attributes.other;
        let inline = other.is_empty().then(|| quote!(#[inline]));
        let asyncness = signatures.asyncness().filter(|_| code.may_await);
        let lifetimes = signatures.events.lifetimes();
        let observer = signatures.has_observer(level(block)).then(|| signatures.observer_type());
        let lifetimes =
            (level(block) > Level::Context).then(|| quote!(<#(#lifetimes,)* #observer>));
        let time = self.names.time_type();
        let dt = parameter.as_ref().map(|dt| quote!(#dt: #time,));
        let (context, use_context) = self.own_context(code);
        let lent = signatures.lent_parameters(level(block));
        let statements =
            self.with_data(code, state, Access::Write, self.statements(code), &quote!());
        let body = self.action_body(code, statements);
        let returns = signatures.returns(&quote!());
        quote! {
            #outer_lints #lints #other #inline
            #asyncness fn #name #lifetimes(&mut self, #dt #context #lent) #returns { #use_context #body }
        }
    }
}
