//! Sets the user's code in its scope: the context, the fields, and the three built-in macros.

use fsm_core::chart::{Binding, Code, FieldId, Mention, Rule, StateId};
use fsm_core::tokens::pieces::{self, JointKind};
use fsm_core::tokens::{self, is_punct};
use proc_macro2::{Delimiter, Group, Ident, Punct, Spacing, TokenStream, TokenTree};
use quote::{quote, quote_spanned};

use super::events::regroup;
use super::{Generator, near, number};
use crate::layout::Part;

/// How a piece of code sees the context and the fields.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Read,
    Write,
}

impl Access {
    pub fn borrow(self) -> TokenStream {
        if self == Self::Write { quote!(&mut) } else { quote!(&) }
    }
}

/// Keeps rustc from calling a variable unused, since the user never asked for it here.
pub fn excuse(name: &Ident, mention: Mention) -> Option<TokenStream> {
    (mention != Mention::Certain && !name.to_string().starts_with('_'))
        .then(|| quote!(let _ = #name;))
}

/// A tuple of bindings, as a value.
pub fn pack(bindings: &[&Binding]) -> TokenStream {
    let names = bindings.iter().map(|binding| &binding.ident);
    super::some(quote!((#(#names,)*)))
}

/// The bindings of `rule` that `code` may use. A guard's hide the pattern's.
fn bindings_in<'r>(code: &Code, rule: &'r Rule) -> Vec<&'r Binding> {
    let from_pattern = rule.pattern().into_iter().flat_map(|pattern| &pattern.bindings);
    let all = from_pattern.chain(rule.guard.iter().flat_map(|guard| &guard.bindings));
    code.bindings.iter().filter_map(|name| all.clone().rfind(|it| it.name == *name)).collect()
}

impl Generator<'_> {
    /// Takes bindings back out of the `Option` in which they were carried here.
    pub(super) fn unpack(&self, carrier: &Ident, bindings: &[&Binding]) -> Option<TokenStream> {
        if bindings.is_empty() {
            return None;
        }
        let names = bindings.iter().map(
            |Binding { ident, is_mut, .. }| {
                if *is_mut { quote!(mut #ident) } else { quote!(#ident) }
            },
        );
        let excuses = bindings.iter().map(|binding| excuse(&binding.ident, Mention::Possible));
        let (pattern, impossible) = (super::some(quote!((#(#names,)*))), self.impossible());
        Some(quote!(let #pattern = #carrier.take() else { #impossible }; #(#excuses)*))
    }

    /// `ty`, to follow a `&` in a private signature. Clippy would ask the user for `&[T]` in place
    /// of our `&Vec<T>`, and so on, but it does not look through an alias.
    pub(super) fn borrowed(&self, ty: TokenStream) -> TokenStream {
        let (written, private) =
            (tokens::open_fragment(ty.clone().into_iter().collect()), &self.private);
        let name = written.iter().take_while(|token| !is_punct(Some(token), '<')).last();
        let is_remarked = ["Cow", "Option", "PathBuf", "String", "Vec"]
            .iter()
            .any(|it| tokens::is_word(name, it));
        if is_remarked { quote!(#private::Same<#ty>) } else { ty }
    }

    /// Gives the user's name for the context a reborrow of ours.
    pub(super) fn lend_context(&self, code: &Code, access: Access) -> Option<TokenStream> {
        let (name, mention, context) =
            (&self.chart.signature.context.as_ref()?.name, code.context?, &self.context);
        let (span, excuse) = (span_of(code), excuse(name, mention));
        let context = context.clone().map(|mut context| {
            context.set_span(context.span().located_at(span));
            context
        });
        // So placed, a conflict of borrows points at the code and not at the whole machine.
        Some(match access {
            Access::Read => quote_spanned!(span=> let #name = &*#context; #excuse),
            Access::Write => quote_spanned!(span=> let #name = &mut *#context; #excuse),
        })
    }

    /// For a function of the user's code alone: the name of its context parameter, and its excuse.
    pub(super) fn own_context(&self, code: &Code) -> (Option<&Ident>, Option<TokenStream>) {
        let named = self.chart.signature.context.as_ref().zip(code.context);
        (
            named.map(|(context, _)| &context.name),
            named.and_then(|(context, mention)| excuse(&context.name, mention)),
        )
    }

    /// Statements that run `body` with the fields and `elapsed!()` of `state` in scope, and come to
    /// its value. `otherwise` is the value for a state that is not active, which can't happen.
    pub(super) fn with_data(
        &self,
        code: &Code,
        state: StateId,
        access: Access,
        body: TokenStream,
        otherwise: &TokenStream,
    ) -> TokenStream {
        let (mut lets, mut opened, borrow) = (TokenStream::new(), Vec::new(), access.borrow());
        if let (true, Some(place)) = (code.uses_elapsed, self.layout.memory.ages.of(state)) {
            let place = number(place);
            lets.extend(self.bind_elapsed(&quote!(self.__ages[#place])));
        }
        for &(field, _) in &code.fields {
            let (name, member) = (&self.chart[field].ident, self.member(Part::Field(field)));
            if self.is_machine_field(field) {
                lets.extend(quote!(let #name = #borrow self.#member;));
            } else {
                opened.push((Part::Field(field), name.clone()));
            }
        }
        let excuses =
            code.fields.iter().map(|&(field, mention)| excuse(&self.chart[field].ident, mention));
        let body = quote!(#(#excuses)* #body);
        if opened.is_empty() {
            return quote!(#lets #body);
        }
        let pattern = self.opening(StateId::ROOT, &opened);
        let otherwise = (!otherwise.is_empty()).then(|| quote!(else { #otherwise }));
        quote!(#lets if let #pattern = #borrow self.__state { #body } #otherwise)
    }

    pub(super) fn bind_elapsed(&self, raw: &TokenStream) -> TokenStream {
        let (time, private) = (self.time_type(), &self.private);
        quote!(let __elapsed = <#time as #private::Count>::from_raw(#raw);)
    }

    /// A block that comes to the value of a weight.
    pub(super) fn weight(&self, code: &Code, state: StateId) -> TokenStream {
        let (mut value, private) = (self.expression(code), &self.private);
        if code.has_return {
            value = quote!(#private::scoped(|| { #value }));
        }
        self.in_scope(code, state, Access::Read, value)
    }

    /// A block that comes to the value that a rule's target gives to `field`.
    pub(super) fn argument(&self, code: &Code, rule: &Rule, field: FieldId) -> TokenStream {
        let mut value = self.expression(code);
        if code.has_return {
            let (ty, result) = (self.part_type(Part::Field(field)), self.ok(quote!(__value)));
            let body = quote!(let __value: #ty = #value; #result);
            value = self.enclosed(code, &[], &self.result_type(&ty), &body);
        }
        self.in_scope(code, rule.source, Access::Write, value)
    }

    fn in_scope(
        &self,
        code: &Code,
        state: StateId,
        access: Access,
        value: TokenStream,
    ) -> TokenStream {
        let (context, body) = (
            self.lend_context(code, access),
            self.with_data(code, state, access, value, &self.impossible()),
        );
        quote_spanned!(span_of(code)=> { #context #body })
    }

    /// Runs `body` as a function's body, so that `return` ends only that, and hands an error on.
    fn enclosed(
        &self,
        code: &Code,
        bindings: &[&Binding],
        returns: &TokenStream,
        body: &TokenStream,
    ) -> TokenStream {
        let (private, finish) = (&self.private, self.finish_call(code.may_await));
        if !self.awaits(code) {
            return quote!(#private::scoped(|| -> #returns { #body }) #finish);
        }
        // What the block only reads it would capture as `&T`, which is `Send` only if `T` is `Sync`.
        let context = self.chart.signature.context.iter().filter(|_| code.context.is_some());
        let fields = code.fields.iter().map(|&(field, _)| &self.chart[field].ident);
        let references = context.map(|context| &context.name).chain(fields);
        let bindings = bindings.iter().map(|binding| &binding.ident);
        quote! {
            #private::returning::<#returns, _>(async {
                let __captured = (#(&mut *#references,)* #(&mut #bindings,)*);
                #body
            }) #finish
        }
    }

    pub(super) fn awaits(&self, code: &Code) -> bool {
        self.chart.signature.is_async && code.may_await
    }

    /// An expression, fit to end a block. There `match a { … } == b` would be read as two statements.
    pub(super) fn expression(&self, code: &Code) -> TokenStream {
        let is_block = |token: &TokenTree| {
            [Delimiter::Brace, Delimiter::None]
                .iter()
                .any(|&it| tokens::as_group(Some(token), it).is_some())
        };
        let (value, leading) = (self.rewritten(code), code.tokens.split_last().map(|it| it.1));
        if leading.unwrap_or_default().iter().any(is_block) {
            quote_spanned!(span_of(code)=> (#value))
        } else {
            value
        }
    }

    /// An action's statements, with its value discarded.
    pub(super) fn statements(&self, code: &Code) -> TokenStream {
        let mut statements = self.rewritten(code);
        if let Some(last) = code.tokens.last().filter(|last| !is_punct(Some(last), ';')) {
            let mut semicolon = Punct::new(';', Spacing::Alone);
            semicolon.set_span(near(last.span()));
            statements.extend([TokenTree::from(semicolon)]);
        }
        statements
    }

    /// The body of a function or closure that is an action.
    pub(super) fn action_body(&self, code: &Code, statements: TokenStream) -> TokenStream {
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
    pub(super) fn action(&self, code: &Code, rule: &Rule) -> TokenStream {
        let (mut statements, mut rebindings) = (self.statements(code), TokenStream::new());
        if code.has_return || code.may_jump {
            let bindings = bindings_in(code, rule);
            if self.awaits(code) {
                let names = bindings.iter().filter(|it| !it.is_mut).map(|it| &it.ident);
                rebindings = quote!(#(let mut #names = #names;)*);
            }
            let (returns, body) =
                (self.result_type(&quote!(())), self.action_body(code, statements));
            let call = self.enclosed(code, &bindings, &returns, &body);
            statements = quote!(#call;);
        }
        let (context, body) = (
            self.lend_context(code, Access::Write),
            self.with_data(code, rule.source, Access::Write, statements, &quote!()),
        );
        quote!(#rebindings { #context #body })
    }

    /// The user's tokens, with `active!`, `raise!` and `elapsed!` written out.
    pub(super) fn rewritten(&self, code: &Code) -> TokenStream {
        let has_built_ins =
            code.uses_elapsed || !code.raises.is_empty() || !code.actives.is_empty();
        let mut actives = code.actives.iter().copied();
        self.rewrite(&code.tokens, has_built_ins, &mut actives).0.into_iter().collect()
    }

    /// Also tells whether a built-in was found. Brackets without one are kept as they came.
    fn rewrite(
        &self,
        code: &[TokenTree],
        is_deep: bool,
        actives: &mut dyn Iterator<Item = StateId>,
    ) -> (Vec<TokenTree>, bool) {
        let (mut rewritten, mut has_changed, mut at) = (Vec::new(), false, 0);
        while let Some(token) = code.get(at) {
            let in_path = is_punct(code.get(at.wrapping_sub(1)), ':')
                && is_punct(code.get(at.wrapping_sub(2)), ':');
            at += 1;
            match token {
                TokenTree::Ident(name) if is_deep && !in_path => {
                    let arguments = tokens::macro_arguments(name, &code[at..]);
                    if let Some(expansion) =
                        arguments.and_then(|arguments| self.built_in(name, arguments, actives))
                    {
                        rewritten.extend(expansion);
                        (has_changed, at) = (true, at + 2);
                    } else {
                        rewritten.push(token.clone());
                    }
                }
                TokenTree::Group(group) => {
                    let inner = is_deep
                        .then(|| self.rewrite(&tokens::contents(group), true, actives))
                        .filter(|inner| inner.1);
                    has_changed |= inner.is_some();
                    rewritten.push(keep_precedence(
                        inner.map_or_else(|| token.clone(), |(inner, _)| regroup(group, inner)),
                    ));
                }
                _ => rewritten.push(token.clone()),
            }
        }
        (rewritten, has_changed)
    }

    fn built_in(
        &self,
        name: &Ident,
        arguments: &Group,
        actives: &mut dyn Iterator<Item = StateId>,
    ) -> Option<TokenStream> {
        let span = near(name.span());
        Some(match name.to_string().as_str() {
            "active" => self.is_any_active(actives.next()),
            "elapsed" => quote_spanned!(span=> __elapsed),
            "raise" => {
                let (event, _) = self.rewrite(
                    &tokens::open_fragment(tokens::contents(arguments)),
                    true,
                    actives,
                );
                let event = match &event[..] {
                    [TokenTree::Ident(variant), payload @ ..] => {
                        let path = self.event_path(variant);
                        quote!(#path #(#payload)*)
                    }
                    _ => quote!(#(#event)*),
                };
                let call = quote_spanned!(span=> __queue.raise(#event));
                // A macro call in braces needs no `;`, and neither does a block.
                if arguments.delimiter() == Delimiter::Brace {
                    quote_spanned!(span=> { #call })
                } else {
                    call
                }
            }
            _ => return None,
        })
    }
}

pub fn span_of(code: &Code) -> proc_macro2::Span {
    near(code.tokens.first().map_or_else(proc_macro2::Span::call_site, TokenTree::span))
}

/// rustc ignores the invisible brackets of a `$e:expr` that comes back from a macro, so one whose
/// operators could bind to its neighbours gets real ones.
fn keep_precedence(token: TokenTree) -> TokenTree {
    let Some(fragment) = tokens::as_group(Some(&token), Delimiter::None) else { return token };
    let inner = tokens::open_fragment(tokens::contents(fragment));
    let expression = pieces::expression(&inner);
    let is_type = pieces::type_len(&inner) == inner.len() && tokens::is_punct(inner.last(), '>');
    let is_statement = expression.len < inner.len()
        || expression.joints.iter().any(|joint| joint.kind == JointKind::LetValue);
    let has_prefix =
        matches!(tokens::operator(&inner), "-" | "!" | "*" | "&" | "&&" | ".." | "..=");
    if is_type || is_statement || (expression.joints.is_empty() && !has_prefix) {
        return token;
    }
    let mut parentheses = Group::new(Delimiter::Parenthesis, fragment.stream());
    parentheses.set_span(near(fragment.span()));
    parentheses.into()
}
