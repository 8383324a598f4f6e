//! A function for each value that is computed while a state is being made: there is no machine to
//! read from then, so it is lent the fields that it uses.

use std::convert::identity;

use fsm_core::chart::{Argument, Code, Delay, FieldId, RuleId, StateId, TargetId};
use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::{format_ident, quote, quote_spanned};

use super::scope::span_of;
use super::{Reading, UserCode, mark_used};
use crate::emit::rust::{append, near};
use crate::emit::storage::Access;
use crate::layout::Part;

pub struct Value<'a> {
    pub name: Ident,
    pub code: &'a Code,
    /// How it sees fields. It always gets the context as `&mut`.
    access: Access,
    /// Whether it may use `?` and `.await`, which a timer's expression may not.
    pub can_fail: bool,
    pub awaits: bool,
}

impl Value<'_> {
    /// How its function is lent its fields. A future that held `&T` would need `T: Sync`.
    pub fn lent_as(&self) -> Access {
        if self.awaits { Access::Write } else { self.access }
    }
}

impl<'a> UserCode<'a> {
    /// `None` for a parameter, or a literal, which is written in place.
    pub fn initialiser(&self, field: FieldId) -> Option<Value<'a>> {
        let code = self.chart[field].initialiser.as_ref()?;
        if is_literal(code) && self.chart.sub_machine_in(field).is_none() {
            return None;
        }
        let name = format_ident!("__let_{}", self.storage.layout.stems.fields[field.0]);
        Some(Value { name, code, access: Access::Read, can_fail: true, awaits: self.awaits(code) })
    }

    pub fn delay(&self, rule: RuleId) -> Option<Value<'a>> {
        let code = self.chart[rule].timer()?.delay.code()?;
        let name = format_ident!("__delay_{}", rule.0);
        Some(Value { name, code, access: Access::Read, can_fail: false, awaits: false })
    }

    /// An argument of a target of `initial`, or of a history's default.
    pub fn default_argument(&self, target: TargetId, field: FieldId) -> Option<Value<'a>> {
        let Argument::Value(code) = self.chart.argument(target, field) else { return None };
        let name = format_ident!("__argument_{}_{}", target.0, field.0);
        Some(Value { name, code, access: Access::Write, can_fail: true, awaits: self.awaits(code) })
    }

    pub(super) fn value_functions(&self) -> TokenStream {
        let chart = self.chart;
        let mut functions = TokenStream::new();
        for id in chart.field_ids() {
            let Some(value) = self.initialiser(id) else { continue };
            let lints = &chart[id].attributes.rust_lints;
            let ty = self.storage.part_type(Part::Field(id));
            let make = |arguments| match chart[chart[id].state].sub_machine {
                Some(made) if chart[made].field == id => {
                    self.requests.make(made, &arguments, self.context_variable(value.code))
                }
                _ => arguments,
            };
            append(&mut functions, self.value_function(&value, chart[id].state, lints, &ty, &make));
        }
        for id in chart.rule_ids() {
            let Some(value) = self.delay(id) else { continue };
            let lints = &chart[id].attributes.rust_lints;
            let mut ty = self.names.time_type_at(chart[id].head.first);
            if chart[id].timer().is_some_and(|timer| matches!(timer.delay, Delay::Optional(_))) {
                ty = quote_spanned!(near(chart[id].head.first)=> ::core::option::Option<#ty>);
            }
            append(
                &mut functions,
                self.value_function(&value, chart[id].source, lints, &ty, &identity),
            );
        }
        for state in &chart.states {
            let lints = &state.initial_attributes.rust_lints;
            self.add_default_arguments(&state.initial, lints, &mut functions);
        }
        for history in &chart.histories {
            let lints = &history.attributes.rust_lints;
            self.add_default_arguments(&history.default, lints, &mut functions);
        }
        functions
    }

    fn add_default_arguments(
        &self,
        targets: &[TargetId],
        lints: &TokenStream,
        functions: &mut TokenStream,
    ) {
        for &target in targets {
            for (field, _) in self.chart.arguments_of(target) {
                let Some(value) = self.default_argument(target, field) else { continue };
                let ty = self.storage.part_type(Part::Field(field));
                append(
                    functions,
                    self.value_function(&value, self.chart[target].scope, lints, &ty, &identity),
                );
            }
        }
    }

    fn value_function(
        &self,
        value: &Value,
        state: StateId,
        lints: &TokenStream,
        ty: &TokenStream,
        from_code: &dyn Fn(TokenStream) -> TokenStream,
    ) -> TokenStream {
        let signatures = self.signatures;
        let Value { name, code, .. } = value;
        let (context, use_context) = self.own_context(code);
        let mut parameters = context.unwrap_or_default();
        let mut scope = use_context.unwrap_or_default();
        for &(field, mention) in &code.fields {
            let name = &self.chart[field].ident;
            let borrow = value.lent_as().borrow();
            let ty = signatures.borrowed(self.storage.part_type(Part::Field(field)));
            append(&mut parameters, quote!(#name: #borrow #ty,));
            let may_write = value.access == Access::Write && self.chart[field].var.is_none();
            let shared = (value.lent_as() == Access::Write && !may_write)
                .then(|| quote!(let #name = &*#name;));
            let used = mark_used(name, mention);
            append(&mut scope, quote!(#shared #used));
        }
        for reading in Reading::all_of(code) {
            let parameter = self.reading_parameter(reading);
            append(&mut parameters, quote!(#parameter,));
        }
        if code.uses_elapsed {
            let raw = self.names.raw_time();
            append(&mut parameters, quote!(__age: #raw,));
            append(&mut scope, self.bind_elapsed(&quote!(__age)));
        }
        let asyncness = signatures.asyncness().filter(|_| value.awaits);
        let expression = from_code(self.rewritten_for(code, true));
        // A typed `let` makes a mismatch point at the user's expression and type, not at a function.
        let typed = quote_spanned!(span_of(code)=> let __value: #ty = #expression;);
        let returns = if value.can_fail { signatures.result_type(ty) } else { ty.clone() };
        let result = if value.can_fail { signatures.ok(quote!(__value)) } else { quote!(__value) };
        let outer_lints = self.lints_of(state);
        quote! {
            #outer_lints #lints #[inline]
            #asyncness fn #name(#parameters) -> #returns { #scope #typed #result }
        }
    }
}

fn is_literal(code: &Code) -> bool {
    match &code.tokens[..] {
        [TokenTree::Ident(word)] => word == "true" || word == "false",
        tokens => matches!(tokens, [TokenTree::Literal(_)]),
    }
}
