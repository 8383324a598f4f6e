//! `start` and `start_in`: make the machine, then run its first entries.

use fsm_core::chart::StateId;
use fsm_core::program::{Op, Phase, Request};
use proc_macro2::TokenStream;
use quote::quote;

use super::{Calls, triggers};
use crate::emit::api::serve_alone;
use crate::emit::rust::{append, none, some};
use crate::emit::signatures::Level;
use crate::emit::step::{Builder, Operations};
use crate::emit::user_code::Reading;
use crate::layout::Part;

impl Calls<'_> {
    /// `name: Type,` for each of the machine's parameters, and their names.
    fn parameters(&self) -> (TokenStream, TokenStream) {
        let Operations { chart, storage, .. } = self.operations;
        let mut parameters = TokenStream::new();
        let mut arguments = TokenStream::new();
        for field in chart.parameters(StateId::ROOT) {
            let name = storage.old_field(field);
            let ty = storage.part_type(Part::Field(field));
            append(&mut parameters, quote!(#name: #ty,));
            append(&mut arguments, quote!(#name,));
        }
        (parameters, arguments)
    }

    /// Statements that make `__machine` from its parameters.
    fn make(&self, ops: &[Op]) -> TokenStream {
        let Operations { chart, storage, code, .. } = self.operations;
        let mut builder = Builder::without_machine(self.operations);
        for field in chart.parameters(StateId::ROOT) {
            let name = storage.old_field(field);
            builder.define(field, &quote!(#name));
        }
        let machine = storage.machine_value(&builder.add(ops));
        let mut statements = storage.empty_stores();
        // No state is active yet, and no timer runs.
        for &reading in &builder.needs.readings {
            let variable = code.reading_parameter(reading);
            let value = if let Reading::Active(_) = reading { quote!(false) } else { none() };
            append(&mut statements, quote!(let #variable = #value;));
        }
        append(&mut statements, builder.statements);
        quote!(#statements let mut __machine = #machine;)
    }

    pub(super) fn add_start(&mut self) {
        let Operations { program, signatures, .. } = self.operations;
        let (parameters, arguments) = self.parameters();
        let make = self.make(&program.initial[Phase::Prepare]);
        let asyncness = signatures.asyncness();
        let context = signatures.context_parameter(None);
        let returns = signatures.returns(&quote!(Self));
        let start = self.head("__start", &parameters, &quote!(Self));
        let lent = signatures.arguments(Level::Context);
        let finish_call = signatures.finish_call(true);
        let result = signatures.ok(quote!(__machine));
        append(
            &mut self.functions,
            quote! {
                #[inline]
                #asyncness fn __create(#parameters #context) #returns { #make #result }

                #start {
                    let mut __machine = Self::__create(#arguments #lent) #finish_call;
                    __O::started(__observer, &__machine);
                    Self::__enter(&mut __machine, #lent __observer) #finish_call;
                    #result
                }
            },
        );

        let enter = self.head("__enter", &quote!(&mut self,), &quote!());
        let marks = self.operations.print(&program.initial[Phase::Write]);
        let entries = self.catching(&program.initial[Phase::Enter]);
        let settle = self.settle(program.start[0].settle);
        let begin = (!settle.is_empty() || program.marks.is_some()).then(|| self.outcome.begin());
        let report = self.outcome.report_overrun();
        let finish = begin.as_ref().and(self.outcome.if_overrun(&quote!(#report;)));
        let ok = signatures.ok(quote!());
        append(&mut self.functions, quote!(#enter { #begin #marks #entries #settle #finish #ok }));
    }

    /// Runs entries outside a step, and offers their error to the `catch` rules.
    pub(super) fn catching(&self, entries: &[Op]) -> TokenStream {
        let entries = self.operations.print(entries);
        if !self.operations.program.has_catch() {
            return entries;
        }
        let result = self.operations.result_of(&entries);
        let count = self.outcome.count_step(&triggers::on_error(self.operations));
        quote! {
            let __entered = #result;
            if let ::core::result::Result::Err(__error) = __entered { #count }
        }
    }

    pub(super) fn add_start_in(&mut self) {
        let Operations { chart, program, names, signatures, .. } = self.operations;
        if !chart.signature.has_start_in {
            return;
        }
        let refuse = signatures.ok(none());
        let mut body = refuse.clone();
        if !program.starts.is_empty() {
            let private = &names.private;
            let states = program.starts.iter().map(|&state| names.state_path(state));
            let make = self.make(&program.start_in);
            let enter = serve_alone(program, signatures, Request::Enter);
            let due_timer = super::timers::due_timer(self.operations);
            let started = signatures.ok(some(quote!(__machine)));
            body = quote! {
                if !::core::matches!(__state, #(#states)|*) { return #refuse; }
                #make
                #enter
                if #private::Tally::is_stopped(__tally) {
                    #private::Tally::overrun(__tally, &__machine, &mut #private::Unobserved, ::core::cfg!(debug_assertions), #due_timer);
                }
                #started
            };
        }
        let (parameters, _) = self.parameters();
        let state = &names.state_enum;
        let asyncness = signatures.asyncness();
        let context = signatures.context_parameter(None);
        let returns = signatures.returns(&quote!(::core::option::Option<Self>));
        append(
            &mut self.functions,
            quote!(#[inline] #asyncness fn __start_in(__state: #state, #parameters #context) #returns { #body }),
        );
    }
}
