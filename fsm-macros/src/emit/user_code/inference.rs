//! Repeats the code that uses a guard's `let`s, for a place where only the guard runs.
//!
//! In `if let Ok(n) = text.parse() => Dosing(n)`, it is the target that gives `n` its type.

use fsm_core::chart::{Argument, Code, Node, RuleId, StateId};
use proc_macro2::TokenStream;
use quote::quote;

use super::UserCode;
use super::bindings::{let_carrier, unpacking};
use crate::emit::rust::append;
use crate::emit::storage::Access;
use crate::layout::Part;

impl UserCode<'_> {
    /// Statements that give the rule's [`let_carrier`] its type. Control must not reach them: they
    /// borrow what is only lent to read, and rustc checks the types of dead code but not its borrows.
    pub fn infer_lets(&self, id: RuleId) -> Option<TokenStream> {
        let chart = self.chart;
        let rule = &chart[id];
        let bindings = chart.used_let_bindings(id);
        if bindings.is_empty() {
            return None;
        }
        let is_user = |code: &&Code| bindings.iter().any(|it| code.bindings.contains(&it.name));
        let mut users = TokenStream::new();
        let weights = rule.arms.iter().flat_map(|arm| &arm.weight).filter(is_user);
        for code in weights.filter(|code| rule.is_random() && !code.has_return) {
            let ty = quote!(::core::primitive::u32);
            append(&mut users, self.repeat_value(code, rule.source, &ty));
        }
        if let Some(code) = rule.action.as_ref().filter(is_user) {
            let body = self.action_body(code, self.statements(code));
            append(&mut users, self.repeat(code, rule.source, &quote!(()), &body));
        }
        for target in rule.arms.iter().flat_map(|arm| &arm.targets).map(|&it| &chart[it]) {
            let Node::State(state) = target.node else { continue };
            for (field, argument) in chart.parameters(state).zip(&target.arguments) {
                if let Argument::Value(code) = argument
                    && is_user(&code)
                {
                    let ty = self.storage.part_type(Part::Field(field));
                    append(&mut users, self.repeat_value(code, target.scope, &ty));
                }
            }
        }
        let carrier = let_carrier(id);
        let (pattern, uses) = unpacking(&bindings);
        Some(quote!(if let #pattern = #carrier { #uses #users }))
    }

    fn repeat_value(&self, code: &Code, state: StateId, ty: &TokenStream) -> TokenStream {
        let value = self.expression(code);
        let result = self.signatures.ok(quote!(__value));
        self.repeat(code, state, ty, &quote!(let __value: #ty = #value; #result))
    }

    /// `body` is that of a function which `returns` this, in a `Result` if the machine can fail.
    fn repeat(
        &self,
        code: &Code,
        state: StateId,
        returns: &TokenStream,
        body: &TokenStream,
    ) -> TokenStream {
        let awaits = self.awaits(code);
        let may_leave = code.has_return || code.may_jump || awaits;
        // A closure's borrows are checked even here, so none can write to the machine.
        let sets_timer = code.timers.iter().any(|used| !used.kind.only_reads());
        if !code.sends.is_empty() || (may_leave && sets_timer) {
            return TokenStream::new();
        }
        let private = &self.names.private;
        let result = self.signatures.result_type(returns);
        let body = if awaits {
            quote!(let _ = #private::returning::<#result, _>(async { #body });)
        } else if may_leave {
            quote!(let _ = || -> #result { #body };)
        } else {
            quote!(let _: #result = { #body };)
        };
        let queue = (!code.raises.is_empty()).then(|| {
            let ty = self.signatures.queue_type(Some("'_"));
            quote!(let __queue: &mut #ty;)
        });
        let context = self.lend_context(code, Access::Write);
        let body = self.with_data(code, state, Access::Write, body, &quote!());
        quote!({ #queue #context #body })
    }
}
