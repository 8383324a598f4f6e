//! Splits the rules of a large chart among several functions.
//!
//! rustc's borrow checker needs time and memory that grow with the square of a function's length.

use fsm_core::chart::StateId;
use proc_macro2::TokenStream;
use quote::quote;

use super::calls::Level;
use super::{Generator, none, some};

const RULES_PER_FUNCTION: usize = 150;

/// Code that returns if one of a state's rules fires.
pub struct Branch {
    pub state: StateId,
    pub rules: usize,
    pub code: TokenStream,
}

impl Generator<'_> {
    /// Runs the branch whose state is active. `has_event` says whether they use `__event`.
    pub(super) fn choose_branch(&self, branches: Vec<Branch>, has_event: bool) -> TokenStream {
        let (mut parts, mut rules) = (vec![Vec::new()], 0);
        for branch in branches {
            if rules >= RULES_PER_FUNCTION {
                parts.push(Vec::new());
                rules = 0;
            }
            rules += branch.rules;
            let last = parts.len() - 1;
            parts[last].push((branch.state, branch.code));
        }
        if parts.len() == 1 {
            return self.choose(parts.into_iter().flatten());
        }
        let arm = |part: Vec<(StateId, TokenStream)>| {
            let states = part.iter().map(|&(state, _)| state).collect();
            (states, self.call_part(&self.choose(part), has_event))
        };
        self.choose_among(parts.into_iter().map(arm))
    }

    /// An event that fires no rule is handed back, for the rules further out.
    fn call_part(&self, body: &TokenStream, has_event: bool) -> TokenStream {
        let name = format!("__part_{}", self.shared.borrow().names.len());
        let (ignored, fired) = (self.ignored(), self.ok(quote!(__outcome)));
        let nothing = self.ok(self.ignored());
        if !has_event {
            let function = self
                .shared(&name, |name| self.step_method(name, &quote!(), &quote!(#body #nothing)));
            let call = self.call(&function, &quote!(), Level::Step);
            return quote!(match #call { #ignored => {} __outcome => return #fired });
        }
        let (ty, held, none) = (self.event_type(), some(quote!(__event)), none());
        let function = self.shared(&name, |name| {
            let taken = some(quote!(mut __event));
            let body = quote! {
                let #taken = __held.take() else { return #nothing };
                #body
                *__held = #held;
                #nothing
            };
            self.step_method(name, &quote!(__held: &mut ::core::option::Option<#ty>,), &body)
        });
        let (call, back) =
            (self.call(&function, &quote!(&mut __held,), Level::Step), some(quote!(__back)));
        quote! {
            let mut __held = #held;
            let __outcome = #call;
            match __held { #back => __event = __back, #none => return #fired }
        }
    }
}
