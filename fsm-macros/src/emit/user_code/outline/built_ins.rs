//! Gives an editor the built-in macros and the times with a unit, in a form that it can type.

use fsm_core::chart;
use fsm_core::tokens::{self, is_punct};
use proc_macro2::{Delimiter, Group, Ident, TokenStream, TokenTree};
use quote::quote;

use super::Outline;
use crate::emit::generics;
use crate::emit::rust::regroup;

impl Outline<'_, '_> {
    /// The macros that need no more than a definition.
    pub(super) fn macros(&self) -> TokenStream {
        let states = &self.signatures.names.state_enum;
        let events = self.signatures.events;
        let raise = |name, path: &[TokenTree]| quote!(macro_rules! #name { ($($event:tt)*) => {{ let _ = #(#path)*::$($event)*; }} });
        let public = raise(quote!(raise), events.path_to_complete(false));
        let internal = events.path(true);
        let internal = (!internal.is_empty()).then(|| raise(quote!(__raise_internal), internal));
        let time = self.any_time();
        quote! {
            macro_rules! active { ($state:ident) => {{ let _ = #states::$state; true }} }
            #public
            #internal
            macro_rules! elapsed { () => { #time } }
        }
    }

    /// A half-typed event is looked up in the public enum. These constants put the internal events
    /// on offer there too.
    pub(super) fn internal_names(&self) -> Option<TokenStream> {
        let chart = self.signatures.chart;
        chart.signature.events.as_ref().and(chart.signature.internal_events.as_ref())?;
        let names = chart.events.iter().filter(|event| event.is_internal).map(|event| {
            let mut name = event.name.clone();
            name.set_span(proc_macro2::Span::call_site());
            name
        });
        let public = self.signatures.events.public_type_for("'_");
        let header = generics::impl_header(chart, &[], &quote!(__InternalEvents), &public, &[]);
        Some(quote! {
            #[allow(non_upper_case_globals)]
            trait __InternalEvents { #(const #names: () = ();)* }
            #header {}
        })
    }

    /// The user's tokens.
    pub(super) fn code(&self, code: &[TokenTree]) -> TokenStream {
        self.rewrite(code, false).into_iter().collect()
    }

    /// Names a timer in scope.
    pub(super) fn mention_timer(&self, name: &Ident) -> Option<TokenStream> {
        self.timer_enum.as_ref().map(|timers| quote!(let _ = #timers::#name;))
    }

    fn any_time(&self) -> TokenStream {
        let time = self.signatures.names.time_type();
        quote!(<#time as ::core::default::Default>::default())
    }

    fn rewrite(&self, code: &[TokenTree], in_macro: bool) -> Vec<TokenTree> {
        let time = self.signatures.chart.signature.time;
        let mut rewritten = Vec::new();
        let mut at = 0;
        while let Some(token) = code.get(at) {
            match token {
                TokenTree::Ident(name)
                    if tokens::macro_arguments(name, &code[at + 1..]).is_some() =>
                {
                    let in_path =
                        at > 1 && code[at - 2..at].iter().all(|it| is_punct(Some(it), ':'));
                    rewritten.extend(self.call(&code[at..at + 3], in_path, in_macro));
                    at += 2;
                }
                TokenTree::Literal(literal)
                    if !in_macro && chart::unit_literal(&literal.to_string(), time).is_some() =>
                {
                    rewritten.extend(self.any_time());
                }
                TokenTree::Group(group) => {
                    rewritten
                        .push(regroup(group, self.rewrite(&tokens::contents(group), in_macro)));
                }
                _ => rewritten.push(token.clone()),
            }
            at += 1;
        }
        rewritten
    }

    /// A macro's name, its `!` and its brackets.
    fn call(&self, call: &[TokenTree], in_path: bool, in_macro: bool) -> TokenStream {
        let [TokenTree::Ident(name), bang, TokenTree::Group(brackets)] = call else {
            return quote!(#(#call)*);
        };
        let arguments = tokens::contents(brackets);
        let is_raise = !in_path && name == "raise";
        let rewritten = regroup(brackets, self.rewrite(&arguments, in_macro || !is_raise));
        if is_raise
            && let Some(TokenTree::Ident(event)) = arguments.first()
            && self.signatures.events.is_internal(event)
        {
            return quote!(__raise_internal #bang #rewritten);
        }
        let foreign = quote!(#name #bang #rewritten);
        if let Some(host) = self.sub_machine.filter(|_| !in_path)
            && let Some((receiver, event)) = tokens::send_arguments(name, &arguments)
        {
            // As for a timer, another name is half typed, or the macro is the user's own.
            let mut value = foreign;
            if *receiver == host.name {
                let ty = &host.ty;
                let event = self.rewrite(event, in_macro);
                let outcome = self.signatures.ignored();
                value = quote!(<#(#ty)*>::__offer_of(#(#event)*); #outcome);
            }
            return in_place_of(brackets, &quote!(let _ = &#receiver; #value));
        }
        let is_set = !in_path && name == "set" && self.fields.iter().any(|field| field.is_var);
        if let Some((first, value)) = tokens::name_and_rest(&arguments).filter(|_| is_set) {
            // As for a timer, another name is half typed, or the macro is the user's own.
            let mut statement = foreign;
            if let Some(var) = self.fields.iter().rfind(|it| it.is_var && it.name == *first) {
                let (ty, value) = (&var.ty, self.rewrite(value, in_macro));
                statement = quote!(let _: #(#ty)* = #(#value)*;);
            }
            return in_place_of(brackets, &quote!(let _ = &#first; #statement));
        }
        let timer = tokens::timer_arguments(name, &arguments).filter(|_| !in_path);
        let Some((timer, time)) = timer else { return foreign };
        // A name that is no timer is half typed, or the macro is the user's own. This serves both.
        let Some(mention) = self.mention_timer(timer) else { return foreign };
        let value = if !self.timers.contains(&timer) {
            foreign
        } else if name == "remaining" {
            let time = self.any_time();
            quote!(::core::option::Option::Some(#time))
        } else if let [] | [TokenTree::Literal(_)] = time {
            quote!()
        } else {
            let ty = self.signatures.names.time_type();
            let time = self.rewrite(time, in_macro);
            quote!(let _: #ty = #(#time)*;)
        };
        in_place_of(brackets, &quote!(#mention #value))
    }
}

/// A block that parses as a macro's call with these brackets would.
fn in_place_of(brackets: &Group, statements: &TokenStream) -> TokenStream {
    match brackets.delimiter() {
        Delimiter::Brace => quote!({ #statements }),
        _ => quote!(({ #statements })),
    }
}
