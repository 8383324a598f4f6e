//! Sets the user's code in its scope: the context, the fields and `elapsed!`.

use fsm_core::chart::{Binding, Code, FieldId, Rule, RuleId, StateId};
use fsm_core::tokens::{self, is_punct};
use proc_macro2::{Delimiter, Punct, Spacing, TokenStream, TokenTree};
use quote::{quote, quote_spanned};

use super::sending::Sending;
use super::{OnError, UserCode, mark_used};
use crate::emit::rust::{near, number};
use crate::emit::signatures::Body;
use crate::emit::storage::Access;
use crate::layout::Part;

/// The bindings of `rule` that `code` may use. A guard's hide the pattern's.
fn bindings_in<'r>(code: &Code, rule: &'r Rule) -> Vec<&'r Binding> {
    let from_pattern = rule.pattern().into_iter().flat_map(|pattern| &pattern.bindings);
    let all = from_pattern.chain(rule.guard.iter().flat_map(|guard| &guard.bindings));
    code.bindings.iter().filter_map(|name| all.clone().rfind(|it| it.name == *name)).collect()
}

impl UserCode<'_> {
    /// Gives the user's name for the context a reborrow of ours.
    pub fn lend_context(&self, code: &Code, access: Access) -> Option<TokenStream> {
        let name = &self.chart.signature.context.as_ref()?.name;
        let mention = code.context?;
        let context = &self.names.context;
        let span = span_of(code);
        let used = mark_used(name, mention);
        let context = context.clone().map(|mut context| {
            context.set_span(context.span().located_at(span));
            context
        });
        // With `&*`, rustc would suggest `&mut` to a guard that mutates, which can't be written.
        // So placed, a conflict of borrows points at the code and not at the whole machine.
        Some(match access {
            Access::Read => quote_spanned!(span=> let ref #name = *#context; #used),
            Access::Write => quote_spanned!(span=> let #name = &mut *#context; #used),
        })
    }

    /// The variable that holds the context where this code stands.
    pub(super) fn context_variable(&self, code: &Code) -> Option<&proc_macro2::Ident> {
        let written = self.chart.signature.context.as_ref().filter(|_| code.context.is_some());
        written.map(|it| &it.name).or(self.names.context.as_ref())
    }

    /// For a function of the user's code alone: its context parameter, and a use of that.
    pub fn own_context(&self, code: &Code) -> (Option<TokenStream>, Option<TokenStream>) {
        let named = self.chart.signature.context.as_ref().zip(code.context);
        (
            self.signatures.context_parameter(named.map(|(context, _)| &context.name)),
            named.and_then(|(context, mention)| mark_used(&context.name, mention)),
        )
    }

    /// Statements that run `body` with the fields and `elapsed!()` of `state` in scope, and come to
    /// its value. `otherwise` is the value for a state that is not active, which can't happen.
    pub fn with_data(
        &self,
        code: &Code,
        state: StateId,
        access: Access,
        body: TokenStream,
        otherwise: &TokenStream,
    ) -> TokenStream {
        let times = self.declared_times(code);
        let sending =
            if access == Access::Write { self.sending(code, state) } else { Sending::default() };
        let mut lets = times.before;
        lets.extend(sending.before);
        let mut opened = Vec::new();
        let borrow = access.borrow();
        if let (true, Some(place)) = (code.uses_elapsed, self.storage.layout.memory.ages.of(state))
        {
            let place = number(place);
            lets.extend(self.bind_elapsed(&quote!(self.__ages[#place])));
        }
        let named = code.fields.iter().map(|&(field, _)| (field, self.chart[field].ident.clone()));
        let hidden = times.fields.iter().map(|&field| (field, self.storage.old_field(field)));
        for (field, name) in named.chain(hidden) {
            let member = self.storage.member(Part::Field(field));
            if self.storage.is_machine_field(field) {
                lets.extend(quote!(let #name = #borrow self.#member;));
            } else {
                opened.push((Part::Field(field), name));
            }
        }
        let uses = code
            .fields
            .iter()
            .map(|&(field, mention)| mark_used(&self.chart[field].ident, mention));
        let macros = times.macros;
        let sending = sending.after;
        let vars = (access == Access::Write).then(|| self.lend_vars(code));
        let body = quote!(#sending #vars #(#uses)* #macros #body);
        if opened.is_empty() {
            return quote!(#lets #body);
        }
        let pattern = self.storage.opening(StateId::ROOT, &opened);
        let otherwise = (!otherwise.is_empty()).then(|| quote!(else { #otherwise }));
        quote!(#lets if let #pattern = #borrow self.__state { #body } #otherwise)
    }

    pub fn bind_elapsed(&self, raw: &TokenStream) -> TokenStream {
        let time = self.as_time(raw);
        quote!(let __elapsed = #time;)
    }

    /// A block that comes to the value that a rule's target gives to `field`.
    pub fn argument(
        &self,
        code: &Code,
        state: StateId,
        field: FieldId,
        around: Body,
    ) -> TokenStream {
        let mut value = self.expression(code);
        if code.has_return {
            let ty = self.storage.part_type(Part::Field(field));
            let result = self.signatures.ok(quote!(__value));
            let body = quote!(let __value: #ty = #value; #result);
            let result = self.enclosed(code, &[], &ty, &body);
            let finish = self.signatures.finish_call(false);
            value = quote!(#result #finish);
        }
        self.in_scope(code, state, Access::Write, value, around)
    }

    pub(super) fn in_scope(
        &self,
        code: &Code,
        state: StateId,
        access: Access,
        value: TokenStream,
        around: Body,
    ) -> TokenStream {
        let context = self.lend_context(code, access);
        let body = self.with_data(code, state, access, value, &self.signatures.unreachable(around));
        quote_spanned!(span_of(code)=> { #context #body })
    }

    /// Runs `body` as a function's body, so that `return` ends only that, and comes to its result.
    fn enclosed(
        &self,
        code: &Code,
        bindings: &[&Binding],
        returns: &TokenStream,
        body: &TokenStream,
    ) -> TokenStream {
        if !self.awaits(code) {
            return self.signatures.try_enclosed(body, returns, false);
        }
        // What the block only reads it would capture as `&T`, which is `Send` only if `T` is `Sync`.
        let context = self.chart.signature.context.iter().filter(|_| code.context.is_some());
        // Without a `send!`, a sub-machine is lent as `&`.
        let is_mutable =
            |field| !code.sends.is_empty() || self.chart.sub_machine_in(field).is_none();
        let fields =
            code.fields.iter().filter(|it| is_mutable(it.0) && self.chart[it.0].var.is_none());
        let fields = fields.map(|&(field, _)| &self.chart[field].ident);
        let references = context.map(|context| &context.name).chain(fields);
        let bindings = bindings.iter().map(|binding| &binding.ident);
        let body = quote!(let __captured = (#(&mut *#references,)* #(&mut #bindings,)*); #body);
        self.signatures.try_enclosed(&body, returns, true)
    }

    pub fn awaits(&self, code: &Code) -> bool {
        self.chart.signature.is_async && code.may_await
    }

    /// An expression, fit to end a block. There `match a { … } == b` would be read as two statements.
    pub fn expression(&self, code: &Code) -> TokenStream {
        let is_block = |token: &TokenTree| {
            [Delimiter::Brace, Delimiter::None]
                .iter()
                .any(|&it| tokens::as_group(Some(token), it).is_some())
        };
        let value = self.rewritten(code);
        let leading = code.tokens.split_last().map(|it| it.1);
        if leading.unwrap_or_default().iter().any(is_block) {
            quote_spanned!(span_of(code)=> (#value))
        } else {
            value
        }
    }

    /// An action's statements, with its value discarded.
    pub fn statements(&self, code: &Code) -> TokenStream {
        let mut statements = self.rewritten(code);
        if let Some(last) = code.tokens.last().filter(|last| !is_punct(Some(last), ';')) {
            let mut semicolon = Punct::new(';', Spacing::Alone);
            semicolon.set_span(near(last.span()));
            statements.extend([TokenTree::from(semicolon)]);
        }
        statements
    }

    /// The body of a function or closure that is an action.
    pub fn action_body(&self, code: &Code, statements: TokenStream) -> TokenStream {
        match &self.chart.signature.error {
            None => statements,
            // Without the `if`, an action that ends in `return` would make rustc warn of our `Ok`.
            Some(error) if code.has_return || code.may_jump => {
                quote!(if true { #statements } ::core::result::Result::<(), #(#error)*>::Ok(()))
            }
            Some(_) => quote!({ #statements } ::core::result::Result::Ok(())),
        }
    }

    /// A rule's `do`. It stays in line unless it might jump, which must not skip the rest of the step.
    pub fn action(&self, id: RuleId, on_error: OnError) -> TokenStream {
        let rule = &self.chart[id];
        let Some(code) = &rule.action else { return TokenStream::new() };
        let mut statements = self.statements(code);
        let mut rebindings = TokenStream::new();
        if code.has_return || code.may_jump {
            let bindings = bindings_in(code, rule);
            if self.awaits(code) {
                let names = bindings.iter().filter(|it| !it.is_mut).map(|it| &it.ident);
                rebindings = quote!(#(let mut #names = #names;)*);
            }
            let returns = quote!(());
            let body = self.action_body(code, statements);
            let call = self.enclosed(code, &bindings, &returns, &body);
            statements = self.finish_action(&call, on_error);
        }
        let context = self.lend_context(code, Access::Write);
        let body = self.with_data(code, rule.source, Access::Write, statements, &quote!());
        quote!(#rebindings { #context #body })
    }
}

pub fn span_of(code: &Code) -> proc_macro2::Span {
    near(code.tokens.first().map_or_else(proc_macro2::Span::call_site, TokenTree::span))
}
