//! Tells whether the user's own Rust in a chart parses. The macro passes it on without looking.

use fsm_core::chart::{Argument, Attributes, Chart, Code, Condition, EventType, Guard};
use proc_macro2::{TokenStream, TokenTree};
use quote::quote;

pub fn parses_in(chart: &Chart) -> bool {
    let mut items = Items::default();
    let signature = &chart.signature;
    signature.context.iter().for_each(|context| items.ty(&context.ty));
    signature.error.iter().chain(&signature.time_as_written).for_each(|ty| items.ty(ty));
    items.attribute_tokens(&signature.cfgs);
    items.visibility(&signature.visibility);
    match &signature.events {
        Some(EventType::Existing(ty)) => items.ty(ty),
        Some(EventType::Declared { attributes, .. }) => items.attributes(attributes),
        None => {}
    }
    for derive in &signature.derives {
        let path = &derive.path;
        items.0.extend(quote!(use #path;));
    }
    chart.events.iter().for_each(|event| items.attributes(&event.attributes));
    for state in &chart.states {
        items.attributes(&state.attributes);
        for block in state.entry.iter().chain(&state.exit).chain(&state.tick) {
            items.attributes(&block.attributes);
        }
    }
    for field in &chart.fields {
        items.attributes(&field.attributes);
        items.visibility(&field.visibility);
        items.ty(&field.ty);
        field.initialiser.iter().for_each(|code| items.expression(code));
    }
    for guard in &chart.guards {
        items.attributes(&guard.attributes);
        items.guard(&guard.guard);
    }
    for rule in &chart.rules {
        rule.pattern().iter().for_each(|pattern| items.pattern(&pattern.tokens));
        rule.guard.iter().for_each(|guard| items.guard(guard));
        rule.arms.iter().flat_map(|arm| &arm.weight).for_each(|code| items.expression(code));
        if let Some(code) = rule.timer().and_then(|timer| timer.delay.code()) {
            items.expression(code);
        }
    }
    for argument in chart.targets.iter().flat_map(|target| &target.arguments) {
        if let Argument::Value(code) = argument {
            items.expression(code);
        }
    }
    for code in chart.actions() {
        let statements = with_built_ins_as_calls(&code.tokens);
        items.0.extend(quote!(fn action() { #statements; }));
    }
    syn::parse2::<syn::File>(items.0).is_ok()
}

/// An item around each piece.
#[derive(Default)]
struct Items(TokenStream);

impl Items {
    fn ty(&mut self, ty: &[TokenTree]) {
        self.0.extend(quote!(type Alias = #(#ty)*;));
    }

    fn visibility(&mut self, visibility: &TokenStream) {
        self.0.extend(quote!(#visibility struct Unit;));
    }

    fn attributes(&mut self, Attributes { doc_tokens, rust_lints, other, .. }: &Attributes) {
        self.attribute_tokens(&quote!(#doc_tokens #rust_lints #other));
    }

    fn attribute_tokens(&mut self, attributes: &TokenStream) {
        self.0.extend(quote!(#attributes struct Unit;));
    }

    fn pattern(&mut self, pattern: &[TokenTree]) {
        self.0.extend(quote!(fn pattern() { let (#(#pattern)*) = value; }));
    }

    fn expression(&mut self, code: &Code) {
        let value = with_built_ins_as_calls(&code.tokens);
        self.0.extend(quote!(const VALUE: () = #value;));
    }

    fn guard(&mut self, guard: &Guard) {
        guard.condition.each_atom(&mut |atom| {
            if let Condition::Let { pattern, .. } = atom {
                self.pattern(pattern);
            }
        });
        guard.condition.code().into_iter().for_each(|code| self.expression(code));
    }
}

/// syn doesn't look inside a macro call, but the event in a `raise!` ends up outside one.
fn with_built_ins_as_calls(code: &[TokenTree]) -> TokenStream {
    let mut tokens = TokenStream::new();
    for (at, token) in code.iter().enumerate() {
        match token {
            TokenTree::Group(group) => {
                let inner = with_built_ins_as_calls(&Vec::from_iter(group.stream()));
                let is_raised = fsm_core::tokens::is_word(code.get(at.wrapping_sub(2)), "raise");
                let delimiter =
                    if is_raised { proc_macro2::Delimiter::Parenthesis } else { group.delimiter() };
                tokens.extend([TokenTree::from(proc_macro2::Group::new(delimiter, inner))]);
            }
            TokenTree::Punct(bang)
                if bang.as_char() == '!'
                    && fsm_core::tokens::is_word(code.get(at.wrapping_sub(1)), "raise") => {}
            _ => tokens.extend([token.clone()]),
        }
    }
    tokens
}
