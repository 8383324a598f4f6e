//! The user's own code, set in its scope.

mod bindings;
mod blocks;
mod built_ins;
mod choices;
mod guards;
mod inference;
mod outline;
mod scope;
mod sending;
mod timers;
mod values;
mod vars;

use fsm_core::chart::{Chart, RuleId, StateId};
use proc_macro2::TokenStream;
use quote::quote;

pub use self::bindings::{let_carrier, mark_used, pack};
pub use self::choices::choice_carrier;
pub use self::outline::outline;
pub use self::timers::Reading;
pub use self::values::Value;
use super::names::Names;
use super::requests::Requests;
use super::rust::append;
use super::signatures::Signatures;
use super::storage::Storage;

/// What becomes of an error of an action.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OnError {
    Return,
    /// It ends only its block, and `__recovery` keeps the first.
    Keep,
}

pub struct UserCode<'a> {
    pub chart: &'a Chart,
    pub names: &'a Names<'a>,
    pub storage: &'a Storage<'a>,
    pub signatures: &'a Signatures<'a>,
    pub requests: &'a Requests<'a>,
    /// By rule: its guard is asked in two places, so its code goes in a function.
    is_asked_twice: Vec<bool>,
}

impl<'a> UserCode<'a> {
    pub fn new(
        storage: &'a Storage,
        signatures: &'a Signatures,
        requests: &'a Requests,
        is_asked_twice: Vec<bool>,
    ) -> Self {
        Self {
            chart: storage.chart,
            names: storage.names,
            storage,
            signatures,
            requests,
            is_asked_twice,
        }
    }

    /// The functions of the code that does not stand where it runs.
    pub fn functions(&self) -> TokenStream {
        let blocks = self.block_functions();
        let guards = self.guard_functions();
        let values = self.value_functions();
        quote!(#blocks #guards #values)
    }

    /// A statement that deals with an action's result, if it has one.
    pub fn finish_action(&self, result: &TokenStream, on_error: OnError) -> TokenStream {
        let private = &self.names.private;
        let question = self.signatures.finish_call(false);
        match on_error {
            OnError::Return => quote!(#result #question;),
            OnError::Keep => {
                quote!({ let __result = #result; #private::Recover::keep(__recovery, __result); })
            }
        }
    }

    /// The lint levels that the user set around a state's code.
    fn lints_of(&self, state: StateId) -> TokenStream {
        let Some(parent) = self.chart[state].parent else { return TokenStream::new() };
        let mut lints = self.lints_of(parent);
        let own = &self.chart[state].attributes.rust_lints;
        if !own.is_empty() {
            append(&mut lints, own.clone());
        }
        lints
    }

    /// The same, with the rule's own.
    pub fn lints_of_rule(&self, rule: RuleId) -> TokenStream {
        let mut lints = self.lints_of(self.chart[rule].source);
        let own = &self.chart[rule].attributes.rust_lints;
        if !own.is_empty() {
            append(&mut lints, own.clone());
        }
        lints
    }
}
