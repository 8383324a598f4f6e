//! Splits the rules of a large chart among several functions.
//!
//! rustc's borrow checker needs time and memory that grow with the square of a function's length.

use fsm_core::chart::StateId;
use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::{Operations, Picker};
use crate::emit::rust::{append, match_some, none, some};
use crate::emit::signatures::Level;

const RULES_PER_FUNCTION: usize = 150;

/// Cuts `items` into groups of about as many rules as one function should have.
pub fn in_groups<T>(mut items: &[T], rules_in: impl Fn(&T) -> usize) -> Vec<&[T]> {
    let mut groups = Vec::new();
    while !items.is_empty() {
        let (mut count, mut rules) = (0, 0);
        while count < items.len() && rules < RULES_PER_FUNCTION {
            rules += rules_in(&items[count]);
            count += 1;
        }
        groups.push(&items[..count]);
        items = &items[count..];
    }
    groups
}

/// Code that returns if one of a state's rules fires.
pub struct Arm {
    pub state: StateId,
    pub rules: usize,
    pub code: TokenStream,
}

impl Picker<'_> {
    /// Runs the arm whose state is active.
    pub fn if_active(&mut self, arms: Vec<Arm>) -> TokenStream {
        let storage = self.operations.storage;
        let mut calls = TokenStream::new();
        for group in in_groups(&arms, |arm| arm.rules) {
            let mut states = Vec::new();
            let mut body = TokenStream::new();
            for arm in group {
                states.push(arm.state);
                append(&mut body, storage.state_arm(&[arm.state], &arm.code));
            }
            let body = match_some(&quote!(self.__state), body);
            if states.len() == arms.len() {
                return body;
            }
            append(&mut calls, storage.state_arm(&states, &self.call_part(&body)));
        }
        match_some(&quote!(self.__state), calls)
    }

    /// An event that fires no rule is handed back, for the rules further out.
    fn call_part(&mut self, body: &TokenStream) -> TokenStream {
        let Operations { signatures, .. } = self.operations;
        let name = format_ident!("{}_part_{}", self.name, self.parts.len());
        let fired = signatures.ok(quote!(__stepped));
        let nothing = signatures.ok(signatures.ignored());
        if !self.has_event {
            self.parts.push(signatures.step_method(&name, &quote!(), &quote!(#body #nothing)));
            let call = signatures.call(&name, &quote!(), Level::Step);
            let ignored = signatures.ignored();
            return quote!(match #call { #ignored => {} __stepped => return #fired });
        }
        let ty = signatures.events.ty();
        let held = some(quote!(__event));
        let taken = some(quote!(mut __event));
        let parameter = quote!(__held: &mut ::core::option::Option<#ty>,);
        self.parts.push(signatures.step_method(
            &name,
            &parameter,
            &quote! {
                let #taken = ::core::option::Option::take(__held) else { return #nothing };
                #body
                *__held = #held;
                #nothing
            },
        ));
        let call = signatures.call(&name, &quote!(&mut __held,), Level::Step);
        let back = some(quote!(__back));
        let none = none();
        quote! {
            let mut __held = #held;
            let __stepped = #call;
            match __held { #back => __event = __back, #none => return #fired }
        }
    }
}
