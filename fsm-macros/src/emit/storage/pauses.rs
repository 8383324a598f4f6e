//! Tells which states stand still.

use fsm_core::chart::{Condition, GuardId, StateId};
use fsm_core::hash::insert_sorted;
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::Storage;
use crate::emit::rust::{any, append};

impl Storage<'_> {
    fn pause_function(&self, pausing: StateId) -> Ident {
        format_ident!("__is_paused_{}", self.stem(pausing))
    }

    /// Whether an active state is paused; `None` if it never is.
    pub fn is_paused(&self, state: StateId) -> Option<TokenStream> {
        let function = self.pause_function(self.chart.pause_around(state)?);
        Some(quote!(Self::#function(self)))
    }

    pub fn unless_paused(&self, state: StateId, code: TokenStream) -> TokenStream {
        match self.is_paused(state) {
            Some(is_paused) => quote!(if !#is_paused { #code }),
            None => code,
        }
    }

    /// Whether any of these states is active and paused; `None` if none ever is.
    pub fn is_any_paused(&self, states: &[StateId]) -> Option<TokenStream> {
        let mut tests = Vec::new();
        let pause_around = |state| self.chart.pause_around(state);
        for states in states.chunk_by(|&a, &b| pause_around(a) == pause_around(b)) {
            if let Some(is_paused) = self.is_paused(states[0]) {
                let is_active = self.is_any_active(states);
                tests.push(quote!(#is_paused && #is_active));
            }
        }
        (!tests.is_empty()).then(|| any(&tests))
    }

    /// A function for each `pause`, and for each named guard in one: those take no context here.
    pub fn pause_functions(&self) -> TokenStream {
        let chart = self.chart;
        let mut functions = TokenStream::new();
        let mut written = Vec::new();
        for state in chart.state_ids() {
            let Some(pause) = &chart[state].pause else { continue };
            let name = self.pause_function(state);
            let own = self.formula(&pause.formula.condition, &mut written, &mut functions);
            let outer = chart[state].parent.and_then(|parent| self.is_paused(parent)).into_iter();
            append(&mut functions, test_function(&name, &quote!(#(#outer ||)* #own)));
        }
        functions
    }

    fn formula(
        &self,
        formula: &Condition,
        written: &mut Vec<GuardId>,
        functions: &mut TokenStream,
    ) -> TokenStream {
        let mut each = |parts: &[Condition]| -> Vec<_> {
            parts.iter().map(|part| self.formula(part, written, functions)).collect()
        };
        match formula {
            Condition::Constant(value) => quote!(#value),
            Condition::Active(state, _) => self.is_any_active(&[*state]),
            Condition::Not(inner) => {
                let inner = self.formula(inner, written, functions);
                quote!(!#inner)
            }
            Condition::All(parts) => {
                let parts = each(parts);
                quote!((#(#parts)&&*))
            }
            Condition::Any(parts) => {
                let parts = each(parts);
                quote!((#(#parts)||*))
            }
            Condition::Named(guard) => {
                let name = format_ident!("__formula_{}", self.layout.stems.guards[guard.0]);
                if insert_sorted(written, *guard) {
                    let body =
                        self.formula(&self.chart[*guard].guard.condition, written, functions);
                    append(functions, test_function(&name, &body));
                }
                quote!(Self::#name(self))
            }
            Condition::Let { .. } | Condition::Opaque(_) => quote!(false),
        }
    }
}

fn test_function(name: &Ident, body: &TokenStream) -> TokenStream {
    quote!(#[inline] fn #name(&self) -> ::core::primitive::bool { #body })
}
