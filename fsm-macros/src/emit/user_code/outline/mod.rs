//! What an editor gets in place of a machine's function bodies: the user's code in its scope, and no more.
//!
//! To complete a name, rust-analyzer expands the macro with and without a marker at the cursor, and
//! needs the two results to be the same up to there. Real code is not: it depends on every name
//! that is mentioned, and a chart with a mistake has none. So this follows the syntax tree, in
//! written order, looks nothing up, and comes first in the expansion. It is never compiled.

mod built_ins;
#[cfg(test)]
mod tests;

use fsm_core::chart::ChoiceKind;
use fsm_core::syntax::tree::{
    Argument, Arm, Assertion, Destination, Field, ItemKind, Rule, State, Target, Trigger, Use,
};
use fsm_core::tokens::{self, is_punct, is_word};
use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::{format_ident, quote};

use crate::emit::generics;
use crate::emit::signatures::Signatures;
use crate::emit::storage::Access;

struct Outline<'g, 'a> {
    signatures: &'g Signatures<'a>,
    histories: Vec<&'g Ident>,
    /// Those in scope, outermost first.
    fields: Vec<&'g Field>,
    /// The one of them that is the state's sub-machine.
    sub_machine: Option<&'g Field>,
    guards: Vec<&'g Ident>,
    timers: Vec<&'g Ident>,
    /// The enum whose variants are those timers, if there are any.
    timer_enum: Option<Ident>,
    timer_enums: Vec<TokenStream>,
    blocks: Vec<TokenStream>,
}

pub fn outline(signatures: &Signatures, root: &State) -> TokenStream {
    let mut outline = Outline {
        signatures,
        histories: histories_in(root),
        fields: Vec::new(),
        sub_machine: None,
        guards: Vec::new(),
        timers: Vec::new(),
        timer_enum: None,
        timer_enums: Vec::new(),
        blocks: Vec::new(),
    };
    outline.state(root);
    let macros = outline.macros();
    let internal_names = outline.internal_names();
    let function = generics::inherent_impl(signatures.chart, outline.function());
    let Outline { histories, timer_enums, .. } = outline;
    let histories = (!histories.is_empty()).then(|| quote!(enum __History { #(#histories),* }));
    quote! {
        const _: () = {
            #macros
            #function
            #histories
            #(#timer_enums)*
            #internal_names
        };
    }
}

fn histories_in(state: &State) -> Vec<&Ident> {
    let names = state.items.iter().flat_map(|item| match &item.kind {
        ItemKind::History { name, .. } => vec![name],
        ItemKind::State(inner) => histories_in(inner),
        _ => Vec::new(),
    });
    names.collect()
}

impl<'g> Outline<'g, '_> {
    fn state(&mut self, state: &'g State) {
        let outer_fields = self.fields.len();
        let outer_guards = self.guards.len();
        let outer_timers = self.timers.len();
        let outer_enum = self.timer_enum.clone();
        let outer_sub_machine = self.sub_machine;
        self.fields.extend(state.parameters.iter().map(|(_, field)| field));
        for item in &state.items {
            match &item.kind {
                ItemKind::Let(field, _) => self.fields.push(field),
                ItemKind::Use(Use { field, .. }) => {
                    self.fields.push(field);
                    self.sub_machine = Some(field);
                }
                ItemKind::Guard(name, _) => self.guards.push(name),
                ItemKind::Timer(name, _) => self.timers.push(name),
                _ => {}
            }
        }
        if self.timers.len() > outer_timers {
            self.declare_timers();
        }
        for item in &state.items {
            if let ItemKind::State(inner) = &item.kind {
                self.state(inner);
            } else if let Some(body) = self.item(&item.kind) {
                self.block(&body);
            }
        }
        self.fields.truncate(outer_fields);
        self.guards.truncate(outer_guards);
        self.timers.truncate(outer_timers);
        self.timer_enum = outer_enum;
        self.sub_machine = outer_sub_machine;
    }

    fn declare_timers(&mut self) {
        let name = format_ident!("__Timers{}", self.timer_enums.len());
        // Of two with one name, the inner one is seen.
        let mut seen = std::collections::HashSet::new();
        let timers = self.timers.iter().rev().filter(|&&timer| seen.insert(timer));
        self.timer_enums.push(quote!(#[allow(non_camel_case_types)] enum #name { #(#timers),* }));
        self.timer_enum = Some(name);
    }

    /// Adds a block in which the context and the fields are `&mut`, and a sub-machine or a `var` is `&`.
    fn block(&mut self, body: &TokenStream) {
        let fields = self.fields.iter().map(|Field { name, ty, .. }| {
            let borrow = self.access_to(name, Access::Write).borrow();
            quote!(let #name: #borrow #(#ty)* = loop {};)
        });
        let block = quote!({ #(#fields)* #body };);
        self.blocks.push(block);
    }

    /// One for all the blocks, since each function is on offer wherever the machine's path is typed.
    fn function(&self) -> TokenStream {
        let signatures = self.signatures;
        let asyncness = signatures.asyncness();
        let context = signatures.context_parameter(self.context().next());
        let returns = signatures.returns(&quote!());
        let blocks = &self.blocks;
        quote!(#asyncness fn __outline(#context) #returns { #(#blocks)* loop {} })
    }

    fn item(&self, item: &ItemKind) -> Option<TokenStream> {
        Some(match item {
            ItemKind::Entry(code) | ItemKind::Exit(code) | ItemKind::Tick(None, code) => {
                let code = self.code(code);
                quote!({ #code; })
            }
            ItemKind::Tick(Some(dt), code) => {
                let time = self.signatures.names.time_type();
                let code = self.code(code);
                quote!(let #dt: #time = loop {}; { #code; })
            }
            ItemKind::Let(Field { ty, .. }, code) => self.initialiser(code, &quote!(#(#ty)*)),
            ItemKind::Guard(_, code)
            | ItemKind::Pause(code)
            | ItemKind::Assert(Assertion { formula: code, .. }) => {
                let scope = self.guard_scope();
                let condition = self.condition(code);
                quote!(#scope match () { _ if #condition => {} _ => {} })
            }
            ItemKind::Initial(targets) | ItemKind::History { default: targets, .. } => {
                self.targets(targets)
            }
            ItemKind::Rule(rule) => self.rule(rule),
            ItemKind::Timer(_, time) => self.delay(time.as_ref()?, false)?,
            ItemKind::Use(written) => self.sub_machine(written),
            ItemKind::Header(_) | ItemKind::State(_) => return None,
        })
    }

    fn sub_machine(&self, Use { field, arguments, place, .. }: &Use) -> TokenStream {
        let ty = &field.ty;
        let call = Vec::from_iter(quote!(<#(#ty)*>::__arguments(#(#arguments)*)));
        let arguments = self.initialiser(&call, &quote!(_));
        let place = place.iter();
        quote!(#arguments #(let _ = &mut #(#place)*;)*)
    }

    fn rule(&self, rule: &Rule) -> TokenStream {
        let signatures = self.signatures;
        let mut timer = None;
        let mut event = quote!(());
        let mut pattern = quote!(_);
        let mut bound = rule.guard.as_deref().map(names_bound_by_lets).unwrap_or_default();
        match &rule.trigger {
            Trigger::On(written, _) => {
                let ty = signatures.events.ty_for("'_");
                event = quote!(::core::convert::identity::<#ty>(loop {}));
                pattern = signatures.events.qualify(written);
            }
            Trigger::Catch(written) => {
                let error = signatures.chart.signature.error.as_ref();
                let ty = error.map_or_else(|| quote!(_), |ty| quote!(#(#ty)*));
                event = quote!(::core::convert::identity::<#ty>(loop {}));
                pattern = quote!(#(#written)*);
            }
            Trigger::After(code, is_optional) | Trigger::Every(code, is_optional) => {
                timer = self.delay(code, *is_optional);
            }
            Trigger::Timeout(name) => timer = self.mention_timer(name),
            Trigger::When | Trigger::Always | Trigger::Done => {}
        }
        if let Trigger::On(written, _) | Trigger::Catch(written) = &rule.trigger {
            tokens::each_name(written.iter().cloned(), &mut |name| bound.push(name.clone()));
        }
        let scope = self.guard_scope();
        let guard = rule.guard.iter().map(|code| self.condition(code));
        let writable = self.lend(self.context().chain(self.field_names()), &bound, Access::Write);
        let destination = match &rule.destination {
            Destination::Stay | Destination::Unfinished => quote!(),
            Destination::Targets(targets) => self.targets(targets),
            Destination::Choice(choice, arms) => {
                let ty = match choice.kind {
                    ChoiceKind::Random => quote!(::core::primitive::u32),
                    ChoiceKind::Best => quote!(_),
                };
                let arm = |Arm { weight, guard, targets }: &Arm| {
                    let names = self.context().chain(self.field_names());
                    let readable = self.lend(names, &bound, Access::Read);
                    let targets = self.targets(targets);
                    let weight = weight.as_ref().map(|it| self.value(it, &ty));
                    let guard = guard.iter().map(|code| self.condition(code));
                    quote!({ #readable #weight #(match () { _ if #guard => {} _ => {} })* } #targets)
                };
                arms.iter().map(arm).collect()
            }
        };
        let action = rule.action.as_ref().map(|code| self.code(code));
        quote! {
            #timer
            #scope
            match #event { #pattern #(if #guard)* => { #writable #destination { #action; } } _ => {} }
        }
    }

    fn targets(&self, targets: &[Target]) -> TokenStream {
        let target = |Target { name, arguments }: &Target| {
            let states = &self.signatures.names.state_enum;
            let owner =
                if self.histories.contains(&name) { quote!(__History) } else { quote!(#states) };
            let arguments = arguments.iter().flatten().map(|argument| match argument {
                Argument::Value(code) => self.value(code, &quote!(_)),
                Argument::Move(field) => quote!(let _ = #field;),
            });
            quote!(let _ = #owner::#name; #(#arguments)*)
        };
        targets.iter().map(target).collect()
    }

    /// Nothing for a lone literal, which with `Ticks` is no expression of the time type.
    fn delay(&self, code: &[TokenTree], is_optional: bool) -> Option<TokenStream> {
        let time = self.signatures.names.time_type();
        let ty = if is_optional { quote!(::core::option::Option<#time>) } else { time };
        (!matches!(code, [TokenTree::Literal(_)])).then(|| self.initialiser(code, &ty))
    }

    fn initialiser(&self, code: &[TokenTree], ty: &TokenStream) -> TokenStream {
        let readable = self.lend(self.field_names(), &[], Access::Read);
        let value = self.value(code, ty);
        quote!({ #readable #value })
    }

    fn value(&self, code: &[TokenTree], ty: &TokenStream) -> TokenStream {
        let value = self.code(code);
        let statement = quote!(let _: #ty = #value;);
        let asyncness = self.signatures.asyncness();
        if has_return(code) {
            quote!(let _ = #asyncness || { #statement loop {} };)
        } else {
            statement
        }
    }

    fn condition(&self, code: &[TokenTree]) -> TokenStream {
        let condition = self.code(code);
        if has_return(code) { quote!((|| #condition)()) } else { condition }
    }

    fn guard_scope(&self) -> TokenStream {
        let readable = self.lend(self.context().chain(self.field_names()), &[], Access::Read);
        // A named guard would hide a field or the context from the action too.
        let is_free =
            |&guard: &&&Ident| self.context().chain(self.field_names()).all(|name| name != *guard);
        let guards = self.guards.iter().filter(is_free);
        quote!(#readable #(let #guards = true;)*)
    }

    /// Borrows again those of `names` that are not `bound`. An editor lets `&` become `&mut` so.
    fn lend<'n>(
        &self,
        names: impl Iterator<Item = &'n Ident>,
        bound: &[Ident],
        access: Access,
    ) -> TokenStream {
        let lend = |name| {
            let borrow = self.access_to(name, access).borrow();
            quote!(let #name = #borrow *#name;)
        };
        names.filter(|name| !bound.contains(name)).map(lend).collect()
    }

    fn access_to(&self, name: &Ident, to_data: Access) -> Access {
        let is_var = self.fields.iter().any(|it| it.is_var && it.name == *name);
        if is_var || self.sub_machine.is_some_and(|it| it.name == *name) {
            Access::Read
        } else {
            to_data
        }
    }

    fn context(&self) -> impl Iterator<Item = &Ident> {
        self.signatures.chart.signature.context.iter().map(|context| &context.name)
    }

    fn field_names(&self) -> impl Iterator<Item = &Ident> {
        self.fields.iter().map(|field| &field.name)
    }
}

fn has_return(code: &[TokenTree]) -> bool {
    let mut is_found = false;
    tokens::each_name(code.iter().cloned(), &mut |name| is_found |= name == "return");
    is_found
}

/// The names between each `let` of a guard and its `=`.
fn names_bound_by_lets(guard: &[TokenTree]) -> Vec<Ident> {
    let mut names = Vec::new();
    for after_let in guard.split(|token| is_word(Some(token), "let")).skip(1) {
        let pattern = after_let.iter().take_while(|token| !is_punct(Some(token), '='));
        tokens::each_name(pattern.cloned(), &mut |name| names.push(name.clone()));
    }
    names
}
