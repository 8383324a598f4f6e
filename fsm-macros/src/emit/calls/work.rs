//! Runs the `tick` blocks.

use fsm_core::program::{CodeId, Op, Stage};
use proc_macro2::TokenStream;
use quote::quote;

use super::{Calls, triggers};
use crate::emit::rust::{append, ident, number};
use crate::emit::signatures::Level;
use crate::emit::step::Operations;

const WORK: &str = "__work";

impl Calls<'_> {
    /// Runs the blocks, and settles if there were any.
    pub(super) fn work(&self, stage: &Stage, stop: Option<TokenStream>) -> TokenStream {
        let Operations { program, signatures, .. } = self.operations;
        let blocks = if program.has_catch() {
            self.resuming_after_errors()
        } else {
            self.tick_blocks(&program.work, false)
        };
        let note = self.outcome.note(&signatures.stepped(false));
        let settle = self.settle_then(stage.settle, stop);
        quote!(let mut __has_worked = false; #blocks if __has_worked { #note #settle })
    }

    /// In a machine with `catch`, the work from the turn `__from` on.
    pub(super) fn add_work(&mut self) {
        let Operations { program, names, signatures, .. } = self.operations;
        if !program.has_catch() || program.work.is_empty() {
            return;
        }
        let time = names.time_type();
        let own = quote!(__dt: #time, __from: &mut ::core::primitive::u16,);
        let head =
            signatures.method(&ident(WORK), &own, Level::Step, &quote!(::core::primitive::bool));
        let blocks = self.tick_blocks(&program.work, false);
        let has_worked = signatures.ok(quote!(__has_worked));
        append(
            &mut self.functions,
            quote!(#[inline] #head { let mut __has_worked = false; #blocks #has_worked }),
        );
    }

    fn resuming_after_errors(&self) -> TokenStream {
        let result = self.operations.signatures.try_call(&ident(WORK), &quote!(__dt, &mut __from,));
        let count = self.outcome.count_step(&triggers::on_error(self.operations));
        quote! {
            let mut __from = 0;
            loop {
                match #result {
                    ::core::result::Result::Ok(__any) => break __has_worked |= __any,
                    ::core::result::Result::Err(__error) => { __has_worked = true; #count }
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
                    Op::UnlessWorked(turn, ref body) => {
                        let next = number(2 * turn.state.0 + usize::from(turn.is_sub_machine) + 1);
                        let body = self.tick_blocks(body, false);
                        quote!(if *__from < #next { *__from = #next; #body })
                    }
                    Op::UnlessPaused(state, ref body) => {
                        storage.unless_paused(state, self.tick_blocks(body, is_noted))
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
