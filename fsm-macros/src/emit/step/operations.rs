//! Prints the operations that work on a machine as it stands: blocks, actions and `done`.

use fsm_core::chart::{Chart, StateId};
use fsm_core::program::{CodeId, Op, Program, Request};
use proc_macro2::TokenStream;
use quote::quote;

use super::prepare::Needs;
use crate::emit::names::Names;
use crate::emit::requests::Requests;
use crate::emit::rust::{append, number};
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
    pub requests: &'a Requests<'a>,
    /// By routine.
    pub(super) needs: Vec<Needs>,
}

impl<'a> Operations<'a> {
    /// Also returns the functions that the printed operations call.
    pub fn new(program: &'a Program, code: &'a UserCode) -> (Self, TokenStream) {
        let UserCode { chart, names, storage, signatures, requests, .. } = *code;
        let needs = Vec::new();
        let mut operations =
            Self { chart, program, names, storage, signatures, code, requests, needs };
        let mut functions = super::routines::functions(&mut operations);
        append(&mut functions, requests.marks.functions(signatures));
        append(&mut functions, requests.functions());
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
            Op::Run(CodeId::Ask(id, Request::Offer)) => self.requests.forward(id),
            Op::Run(CodeId::Ask(id, request)) => {
                self.code.finish_action(&self.requests.ask(id, request), OnError::Return)
            }
            Op::Run(blocks) => self.code.run_blocks(blocks, OnError::Return),
            Op::Call(routine) => {
                let name = super::routines::name(self.storage, &self.program[routine]);
                let call = self.signatures.call(&name, &quote!(), Level::Routine);
                quote!(#call;)
            }
            Op::IfActive(ref branches) => self.storage.if_active(branches, &|ops| self.print(ops)),
            Op::QueueDone(state) => self.queue_done(state),
            Op::StopTimer(rule) => {
                let spent = self.storage.layout.memory.spent.of(rule).map(number).into_iter();
                quote!(#(self.__spent[#spent] = true;)*)
            }
            // Those that make or write states are left to `Builder`.
            _ => self.print_recovery(op),
        }
    }

    /// A compound state has finished wherever its `done` is queued, and a parallel one may not have.
    pub fn queue_done(&self, state: StateId) -> TokenStream {
        let queue = self.signatures.queue_done(state);
        if !self.chart[state].is_parallel() {
            return queue;
        }
        let has_finished = self.requests.marks.has_finished(state);
        quote!(if #has_finished { #queue })
    }
}
