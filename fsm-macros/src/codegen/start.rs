//! `start`: builds the first states, then runs their entries.

use fsm_core::chart::{FieldId, StateId};
use fsm_core::plan::Interior;
use proc_macro2::TokenStream;
use quote::quote;

use super::calls::Level;
use super::construct::Builder;
use super::hooks::HookKind;
use super::{Generator, ours};
use crate::layout::Part;

impl Generator<'_> {
    /// `name: Type,` for each of the machine's parameters, and their names.
    pub(super) fn start_parameters(&self) -> (TokenStream, TokenStream) {
        let fields: Vec<_> = self.chart.parameters(StateId::ROOT).collect();
        let name = |&field: &FieldId| {
            let name = ours(&self.chart[field].ident);
            if Some(&name) == self.context.as_ref() { self.old(field) } else { name }
        };
        let (names, types): (Vec<_>, _) = (
            fields.iter().map(name).collect(),
            fields.iter().map(|&field| self.part_type(Part::Field(field))),
        );
        (quote!(#(#names: #types,)*), quote!(#(#names,)*))
    }

    pub(super) fn start_function(&self) -> TokenStream {
        let mut builder = Builder::new(self, None);
        let mut parameters = TokenStream::new();
        for field in self.chart.parameters(StateId::ROOT) {
            let (name, ty) = (self.old(field), self.part_type(Part::Field(field)));
            parameters.extend(quote!(#name: #ty,));
            builder.define(field, &quote!(#name));
        }
        let parts = builder.enter(StateId::ROOT, |builder| {
            builder.interior(StateId::ROOT, self.plan.default_of(StateId::ROOT))
        });
        let stores = self.empty_stores();
        let (statements, machine) = (builder.statements, self.machine_value(&parts));
        let (entry, entries) = (
            self.run_hooks(StateId::ROOT, HookKind::Entry),
            self.entries(StateId::ROOT, &Interior::Default),
        );
        let (begin, settle) = (self.settles().then(|| self.begin_call()), self.settle());
        let overrun = self.overrun();
        let finish = self.settles().then(|| self.if_overrun(&quote!(#overrun;)));
        let (start, enter) = (
            self.call_method("__start", &parameters, &quote!(Self)),
            self.call_method("__enter", &quote!(&mut self,), &quote!()),
        );
        let (context, finish_call) = (self.arguments(Level::Context), self.finish_call(true));
        let (started, entered) = (self.ok(quote!(__machine)), self.ok(quote!()));
        quote! {
            #[inline]
            #start {
                #stores
                #statements
                let mut __machine = #machine;
                __observer.started(&__machine);
                __machine.__enter(#context __observer) #finish_call;
                #started
            }

            #[inline]
            #enter { #begin #entry #entries #settle #finish #entered }
        }
    }
}
