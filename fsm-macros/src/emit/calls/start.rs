//! `start`: makes the machine, then runs its first entries.

use fsm_core::chart::StateId;
use fsm_core::program::Phase;
use proc_macro2::TokenStream;
use quote::quote;

use super::{Calls, triggers};
use crate::emit::rust::{append, none};
use crate::emit::signatures::Level;
use crate::emit::step::{Builder, Operations};
use crate::emit::user_code::Reading;
use crate::layout::Part;

impl Calls<'_> {
    pub(super) fn add_start(&mut self) {
        let Operations { chart, program, storage, signatures, .. } = self.operations;
        let mut builder = Builder::without_machine(self.operations);
        let mut parameters = quote!();
        for field in chart.parameters(StateId::ROOT) {
            let name = storage.old_field(field);
            let ty = storage.part_type(Part::Field(field));
            append(&mut parameters, quote!(#name: #ty,));
            builder.define(field, &quote!(#name));
        }
        let machine = storage.machine_value(&builder.add(&program.initial[Phase::Prepare]));
        let start = self.head("__start", &parameters, &quote!(Self));
        let stores = storage.empty_stores();
        // No state is active yet, and no timer runs.
        let mut statements = TokenStream::new();
        for &reading in &builder.needs.readings {
            let variable = self.operations.code.reading_parameter(reading);
            let value = if let Reading::Active(_) = reading { quote!(false) } else { none() };
            append(&mut statements, quote!(let #variable = #value;));
        }
        append(&mut statements, builder.statements);
        let context = signatures.arguments(Level::Context);
        let finish_call = signatures.finish_call(true);
        let result = signatures.ok(quote!(__machine));
        append(
            &mut self.functions,
            quote! {
                #start {
                    #stores
                    #statements
                    let mut __machine = #machine;
                    __O::started(__observer, &__machine);
                    Self::__enter(&mut __machine, #context __observer) #finish_call;
                    #result
                }
            },
        );

        let enter = self.head("__enter", &quote!(&mut self,), &quote!());
        let mut body = self.operations.print(&program.initial[Phase::Enter]);
        let settle = self.settle(program.start[0].settle);
        if program.recovery.is_some() {
            let marks = self.operations.print(&program.initial[Phase::Write]);
            let result = self.operations.result_of(&body);
            let count = self.outcome.count_step(&triggers::on_error(self.operations));
            body = quote! {
                #marks
                let __entered = #result;
                if let ::core::result::Result::Err(__error) = __entered { #count }
            };
        }
        if !settle.is_empty() || program.recovery.is_some() {
            let begin = self.outcome.begin();
            let report = self.outcome.report_overrun();
            let finish = self.outcome.if_overrun(&quote!(#report;));
            body = quote!(#begin #body #settle #finish);
        }
        let ok = signatures.ok(quote!());
        append(&mut self.functions, quote!(#enter { #body #ok }));
    }
}
