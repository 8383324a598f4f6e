//! Prints the operations that work on a machine as it stands: blocks, actions and `done`.

use fsm_core::chart::{Chart, RuleId, StateId};
use fsm_core::program::{CodeId, Op, Program};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::prepare::Needs;
use crate::emit::names::{Names, position};
use crate::emit::rust::{any, append};
use crate::emit::signatures::{Level, Signatures};
use crate::emit::storage::Storage;
use crate::emit::user_code::{OnError, UserCode};

pub struct Operations<'a> {
    pub chart: &'a Chart,
    pub program: &'a Program,
    pub names: &'a Names<'a>,
    pub storage: &'a Storage<'a>,
    pub signatures: &'a Signatures<'a>,
    pub code: &'a UserCode<'a>,
    /// By routine.
    pub(super) needs: Vec<Needs>,
}

impl<'a> Operations<'a> {
    /// Also returns the functions that the printed operations call.
    pub fn new(program: &'a Program, code: &'a UserCode) -> (Self, TokenStream) {
        let UserCode { chart, names, storage, signatures, .. } = *code;
        let needs = Vec::new();
        let mut operations = Self { chart, program, names, storage, signatures, code, needs };
        let mut functions = super::routines::functions(&mut operations);
        let mut is_written = vec![false; chart.states.len()];
        for branch in &program.on_done {
            operations.add_has_finished(branch.state, &mut is_written, &mut functions);
        }
        (operations, functions)
    }

    pub fn print(&self, ops: &[Op]) -> TokenStream {
        let mut code = TokenStream::new();
        for op in ops {
            append(&mut code, self.print_one(op));
        }
        code
    }

    pub fn print_one(&self, op: &Op) -> TokenStream {
        match *op {
            Op::Run(CodeId::Action(rule)) => self.code.action(rule, OnError::Return),
            Op::Run(blocks) => self.code.run_blocks(blocks, OnError::Return),
            Op::Call(routine) => {
                let name = super::routines::name(self.storage, &self.program[routine]);
                let call = self.signatures.call(&name, &quote!(), Level::Routine);
                quote!(#call;)
            }
            Op::IfActive(ref branches) => self.storage.if_active(branches, &|ops| self.print(ops)),
            Op::QueueDone(state) => self.queue_done(state),
            // Those that make or write states are left to `Builder`.
            _ => self.print_recovery(op),
        }
    }

    /// A compound state has finished wherever its `done` is queued, and a parallel one may not have.
    pub fn queue_done(&self, state: StateId) -> TokenStream {
        let private = &self.names.private;
        let position = position(state);
        let queue = quote!(#private::Queue::finish(__queue, #position););
        if !self.chart[state].is_parallel() {
            return queue;
        }
        let has_finished = self.has_finished(state);
        quote!(if #has_finished { #queue })
    }

    pub fn has_finished(&self, state: StateId) -> TokenStream {
        if self.chart[state].is_parallel() {
            let function = self.has_finished_function(state);
            let recovery = self.program.recovery.as_ref().map(|_| quote!(__recovery));
            return quote!(Self::#function(self, #recovery));
        }
        let mut finals = self.chart[state].children.clone();
        finals.retain(|&child| self.chart[child].is_final());
        if self.program.recovery.is_none() {
            return self.storage.is_any_active(&finals);
        }
        let mut tests = Vec::new();
        for state in finals {
            let is_active = self.storage.is_any_active(&[state]);
            let is_closed = self.is_closed(state);
            tests.push(quote!(#is_active && !#is_closed));
        }
        let has_finished = any(&tests);
        quote!((#has_finished))
    }

    fn has_finished_function(&self, parallel: StateId) -> Ident {
        format_ident!("__has_finished_{}", self.storage.stem(parallel))
    }

    fn add_has_finished(&self, state: StateId, is_written: &mut [bool], to: &mut TokenStream) {
        if !self.chart[state].is_parallel() || std::mem::replace(&mut is_written[state.0], true) {
            return;
        }
        let mut regions = Vec::new();
        for &region in &self.chart[state].children {
            self.add_has_finished(region, is_written, to);
            regions.push(self.has_finished(region));
        }
        let name = self.has_finished_function(state);
        let recovery = self.signatures.recovery_type().map(|ty| quote!(__recovery: &#ty));
        append(
            to,
            quote!(#[inline] fn #name(&self, #recovery) -> ::core::primitive::bool { #(#regions)&&* }),
        );
    }

    /// Whether all of a rule's targets are active, if it holds then.
    pub fn holds(&self, rule: RuleId) -> Option<TokenStream> {
        let targets = self.program.rules[rule.0].holds_in.as_ref()?;
        let tests = targets.iter().map(|&target| self.storage.is_any_active(&[target]));
        Some(quote!(#(#tests)&&*))
    }
}
