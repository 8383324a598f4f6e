//! Prints the operations by which a machine with `catch` rules goes on after an error.

use std::ops::Range;

use fsm_core::chart::{RuleId, StateId};
use fsm_core::program::{CodeId, Op};
use proc_macro2::{Literal, TokenStream};
use quote::quote;

use super::Operations;
use crate::emit::rust::{append, none, number, some};
use crate::emit::user_code::OnError;
use crate::layout::Store;

const BITS: usize = u32::BITS as usize;

impl Operations<'_> {
    pub(super) fn print_recovery(&self, op: &Op) -> TokenStream {
        let Self { chart, names, storage, signatures, code, .. } = self;
        let private = &names.private;
        match *op {
            Op::Blame(state) => {
                let state = number(state.0);
                quote!(__recovery.blamed = #state;)
            }
            Op::Open(state) => self.mark(self.state_marks(state.0..state.0 + 1), false),
            Op::Close(state) => self.mark(self.state_marks(state.0..state.0 + 1), true),
            Op::IfOpen(state, ref body) | Op::UnlessOpen(state, ref body) => {
                let not = matches!(op, Op::IfOpen(..)).then(|| quote!(!));
                let is_closed = self.is_closed(state);
                let body = self.print(body);
                quote!(if #not #is_closed { #body })
            }
            Op::Renew(domain) => {
                let inside = domain.0 + 1..chart[domain].end.0;
                let close = self.mark(self.state_marks(inside.clone()), true);
                let uncancel =
                    self.mark(self.rule_marks(&|rule| chart[rule].source.0, inside), false);
                let transitioned = signatures.stepped(true);
                quote!(#close #uncancel __recovery.written = #transitioned;)
            }
            Op::Cancel(rule) | Op::Uncancel(rule) => {
                let is_cancelled = matches!(op, Op::Cancel(_));
                let Some(place) = storage.layout.memory.spent.of(rule) else {
                    return self.mark(self.rule_mark(rule), is_cancelled);
                };
                let timer = if is_cancelled { some(number(place)) } else { none() };
                quote!(__recovery.unwritten_timer = #timer;)
            }
            Op::SpendCancelled if storage.layout.memory.len(Store::Spent) > 0 => {
                quote!(#private::Recovery::spend_timer(__recovery, &mut self.__spent);)
            }
            Op::RunThen(blocks, ref after) => {
                let result = self.result_of(&code.run_blocks(blocks, OnError::Return));
                let after = self.print(after);
                quote!({ let __result = #result; #after __result?; })
            }
            Op::Attempt(CodeId::Action(rule)) => code.action(rule, OnError::Keep),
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

    /// `None` for a state that is never marked.
    pub(super) fn is_closed(&self, state: StateId) -> Option<TokenStream> {
        self.is_marked(self.state_marks(state.0..state.0 + 1))
    }

    /// A rule's guard, which is false while the rule is cancelled.
    pub fn is_enabled(&self, rule: RuleId) -> Option<TokenStream> {
        let guard = self.code.guard(rule);
        let Some(is_cancelled) = self.is_marked(self.rule_mark(rule)) else { return guard };
        let guard = guard.into_iter();
        Some(quote!(!#is_cancelled #(&& #guard)*))
    }

    fn state_marks(&self, states: Range<usize>) -> Range<usize> {
        let Some(recovery) = &self.program.recovery else { return 0..0 };
        let before = |state| recovery.states.partition_point(|it| it.0 < state);
        before(states.start)..before(states.end)
    }

    /// The rules' marks come after the states'.
    fn rule_marks(&self, key: &dyn Fn(RuleId) -> usize, keys: Range<usize>) -> Range<usize> {
        let Some(recovery) = &self.program.recovery else { return 0..0 };
        let before =
            |end| recovery.states.len() + recovery.rules.partition_point(|&it| key(it) < end);
        before(keys.start)..before(keys.end)
    }

    fn rule_mark(&self, rule: RuleId) -> Range<usize> {
        self.rule_marks(&|rule| rule.0, rule.0..rule.0 + 1)
    }

    fn mark(&self, mut marks: Range<usize>, is_set: bool) -> TokenStream {
        let private = &self.names.private;
        let mut code = TokenStream::new();
        while !marks.is_empty() {
            let count = marks.len().min(BITS - marks.start % BITS);
            let word = number(marks.start / BITS);
            let mask = Literal::u32_unsuffixed(u32::MAX >> (BITS - count) << (marks.start % BITS));
            append(&mut code, quote!(#private::Recovery::mark(__recovery, #word, #mask, #is_set);));
            marks.start += count;
        }
        code
    }

    fn is_marked(&self, mark: Range<usize>) -> Option<TokenStream> {
        if mark.is_empty() {
            return None;
        }
        let private = &self.names.private;
        let word = number(mark.start / BITS);
        let mask = Literal::u32_unsuffixed(1 << (mark.start % BITS));
        Some(quote!(#private::Recovery::is_marked(__recovery, #word, #mask)))
    }
}
