//! Runs the `tick` blocks.

use fsm_core::program::{CodeId, Op, Stage};
use proc_macro2::TokenStream;
use quote::quote;

use super::{Calls, triggers};
use crate::emit::rust::{append, ident, number};
use crate::emit::signatures::Level;
use crate::emit::step::Operations;

impl Calls<'_> {
    /// Runs the blocks, and settles if there were any.
    pub(super) fn work(&mut self, stage: &Stage, stop: Option<TokenStream>) -> TokenStream {
        let Operations { program, signatures, .. } = self.operations;
        let mut blocks = self.tick_blocks(&program.work, false);
        if program.recovery.is_some() {
            blocks = self.resuming_after_errors(&blocks);
        }
        let note = self.outcome.note(&signatures.stepped(false));
        let settle = self.settle_then(stage.settle, stop);
        quote!(let mut __has_worked = false; #blocks if __has_worked { #note #settle })
    }

    fn resuming_after_errors(&mut self, blocks: &TokenStream) -> TokenStream {
        let Operations { names, signatures, .. } = self.operations;
        let name = ident("__work");
        let time = names.time_type();
        let own = quote!(__dt: #time, __from: ::core::primitive::u16,);
        let head = signatures.method(&name, &own, Level::Step, &quote!(::core::primitive::bool));
        let has_worked = signatures.ok(quote!(__has_worked));
        append(
            &mut self.functions,
            quote!(#[inline] #head { let mut __has_worked = false; #blocks #has_worked }),
        );

        let result = signatures.try_call(&name, &quote!(__dt, __from,));
        let count = self.outcome.count_step(&triggers::on_error(self.operations));
        quote! {
            let mut __from = 0;
            loop {
                match #result {
                    ::core::result::Result::Ok(__any) => break __has_worked |= __any,
                    ::core::result::Result::Err(__error) => {
                        __has_worked = true;
                        __from = ::core::primitive::u16::wrapping_add(__recovery.blamed, 1);
                        #count
                    }
                }
            }
        }
    }

    /// `is_noted` says that `__has_worked` is true already.
    fn tick_blocks(&self, ops: &[Op], mut is_noted: bool) -> TokenStream {
        let storage = self.operations.storage;
        let mut code = TokenStream::new();
        for op in ops {
            append(
                &mut code,
                match *op {
                    Op::IfActive(ref branches) => {
                        storage.if_active(branches, &|ops| self.tick_blocks(ops, is_noted))
                    }
                    Op::UnlessWorked(state, ref body) => {
                        let state = number(state.0);
                        let body = self.tick_blocks(body, false);
                        quote!(if __from <= #state { #body })
                    }
                    Op::Run(CodeId::Tick(state)) => {
                        let blocks = self.operations.print_one(op);
                        let note = (!is_noted).then(|| quote!(__has_worked = true;));
                        is_noted = true;
                        storage.unless_done(state, quote!(#blocks #note))
                    }
                    _ => self.operations.print_one(op),
                },
            );
        }
        code
    }
}
