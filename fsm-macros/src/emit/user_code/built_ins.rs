//! Writes out the built-in macros and the times with a unit in the user's tokens.

use std::slice::Iter;

use fsm_core::chart::{self, Code, EventId, StateId, TimeKind, TimerUse, VarId};
use fsm_core::program::Queueing;
use fsm_core::tokens::pieces::{self, JointKind};
use fsm_core::tokens::{self, is_punct};
use proc_macro2::{Delimiter, Group, Ident, Literal, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};

use super::vars::Around;
use super::{Reading, UserCode};
use crate::emit::rust::{near, number, regroup};

struct Rewriter<'a> {
    code: &'a UserCode<'a>,
    /// Whether there is anything to find inside brackets.
    is_deep: bool,
    /// Whether the code stands in a value's function, which is told what it would look up.
    is_value: bool,
    actives: Iter<'a, StateId>,
    timers: Iter<'a, TimerUse>,
    /// Those that it sets, and all that it is lent as a `Var`.
    sets: &'a [VarId],
    vars: Vec<VarId>,
    /// The name of the sub-machine that the code sends to.
    receiver: Option<&'a str>,
}

impl UserCode<'_> {
    /// The user's tokens, for a place where `self` is the machine.
    pub fn rewritten(&self, code: &Code) -> TokenStream {
        self.rewritten_for(code, false)
    }

    pub(super) fn rewritten_for(&self, code: &Code, is_value: bool) -> TokenStream {
        let vars = if self.chart.vars.is_empty() { Vec::new() } else { code.followed_vars() };
        let is_deep = code.uses_elapsed
            || !vars.is_empty()
            || code.has_unit_literal
            || !code.sends.is_empty()
            || !(code.raises.is_empty() && code.actives.is_empty() && code.timers.is_empty());
        let actives = code.actives.iter();
        let timers = code.timers.iter();
        let mut fields =
            code.fields.iter().map(|&(field, _)| field).filter(|_| !code.sends.is_empty());
        let receiver = fields.find(|&it| self.chart.sub_machine_in(it).is_some());
        let receiver = receiver.map(|field| self.chart[field].name.as_str());
        let mut rewriter = Rewriter {
            code: self,
            is_deep,
            is_value,
            actives,
            timers,
            sets: &code.sets,
            vars,
            receiver,
        };
        rewriter.rewrite(&code.tokens, false).0.into_iter().collect()
    }
}

impl Rewriter<'_> {
    /// Also tells whether anything was found. Brackets with nothing are kept as they came.
    fn rewrite(&mut self, code: &[TokenTree], in_macro: bool) -> (Vec<TokenTree>, bool) {
        self.rewrite_in(code, Around::Other, in_macro)
    }

    fn rewrite_in(
        &mut self,
        code: &[TokenTree],
        around: Around,
        in_macro: bool,
    ) -> (Vec<TokenTree>, bool) {
        let mut rewritten = Vec::new();
        let mut has_changed = false;
        // The brackets of a macro that is not ours.
        let mut foreign = None;
        let mut at = 0;
        while let Some(token) = code.get(at) {
            let mut expansion = None;
            match token {
                TokenTree::Ident(name) if self.is_deep => {
                    if let Some(arguments) = tokens::macro_arguments(name, &code[at + 1..]) {
                        let in_path = is_punct(code.get(at.wrapping_sub(1)), ':')
                            && is_punct(code.get(at.wrapping_sub(2)), ':');
                        expansion =
                            (!in_path).then(|| self.built_in(name, arguments, in_macro)).flatten();
                        foreign = Some(at + 2);
                        at += if expansion.is_some() { 2 } else { 0 };
                    } else if self.code.var_named(name, &self.vars).is_some() {
                        expansion = self.code.read_var(code, at, around, in_macro);
                    }
                }
                TokenTree::Literal(literal) if self.is_deep && !in_macro => {
                    expansion = self.time(literal)
                }
                TokenTree::Group(group) => {
                    let in_macro = in_macro || foreign == Some(at);
                    let inner = self.is_deep.then(|| {
                        let around = Around::of(code, at, foreign == Some(at));
                        self.rewrite_in(&tokens::contents(group), around, in_macro)
                    });
                    let changed =
                        inner.filter(|inner| inner.1).map(|(inner, _)| regroup(group, inner));
                    has_changed |= changed.is_some();
                    rewritten.push(keep_precedence(changed.unwrap_or_else(|| token.clone())));
                    at += 1;
                    continue;
                }
                _ => {}
            }
            has_changed |= expansion.is_some();
            match expansion {
                Some(expansion) => rewritten.extend(expansion),
                None => rewritten.push(token.clone()),
            }
            at += 1;
        }
        (rewritten, has_changed)
    }

    fn time(&self, literal: &Literal) -> Option<TokenStream> {
        let names = self.code.names;
        let kind = names.chart.signature.time;
        let count = Literal::u64_unsuffixed(chart::unit_literal(&literal.to_string(), kind)?);
        let ty = names.time_type_at(literal.span());
        Some(match kind {
            TimeKind::Duration => quote_spanned!(near(literal.span())=> #ty::from_nanos(#count)),
            TimeKind::Millis | TimeKind::Ticks => {
                quote_spanned!(near(literal.span())=> #ty(#count))
            }
        })
    }

    fn read(&self, reading: Reading) -> TokenStream {
        if self.is_value { reading.variable().into_token_stream() } else { self.code.read(reading) }
    }

    fn built_in(&mut self, name: &Ident, arguments: &Group, in_macro: bool) -> Option<TokenStream> {
        let span = near(name.span());
        match name.to_string().as_str() {
            "active" => self.actives.next().map(|&state| self.read(Reading::Active(state))),
            "elapsed" => Some(quote_spanned!(span=> __elapsed)),
            "raise" => Some(self.raise(name, arguments, in_macro)),
            "set" => {
                let contents = tokens::contents(arguments);
                let (first, value) = tokens::name_and_rest(&contents)?;
                let var = self.code.var_named(first, self.sets)?;
                let call = self.code.set_var(name, var, first, &self.rewrite(value, in_macro).0);
                Some(in_place_of_macro(call, arguments, span))
            }
            "send" => {
                let arguments = tokens::contents(arguments);
                let (first, event) = tokens::send_arguments(name, &arguments)?;
                (self.receiver? == tokens::plain_name(first)).then(|| {
                    let (event, _) = self.rewrite(event, in_macro);
                    quote_spanned!(span=> __send! { #(#event)* })
                })
            }
            _ => {
                let arguments = tokens::contents(arguments);
                let (first, time) = tokens::timer_arguments(name, &arguments)?;
                let used = self.timers.as_slice().first()?;
                if self.code.chart[used.timer].name != tokens::plain_name(first) {
                    return None;
                }
                self.timers.next();
                if used.kind.only_reads() {
                    return Some(self.read(Reading::Remaining(used.timer)));
                }
                let time = self.rewrite(time, in_macro).0.into_iter().collect();
                let statements = self.code.set_timer(used.timer, used.kind, &time);
                Some(quote_spanned!(span=> { #statements }))
            }
        }
    }

    fn raise(&mut self, name: &Ident, arguments: &Group, in_macro: bool) -> TokenStream {
        let events = self.code.signatures.events;
        let span = near(name.span());
        let (event, _) =
            self.rewrite(&tokens::open_fragment(tokens::contents(arguments)), in_macro);
        let event = match (&event[..], &self.code.signatures.program.queueing) {
            ([TokenTree::Ident(variant)], Queueing::Numbers(raised)) => {
                let is_named = |&id: &EventId| {
                    tokens::plain_name(&self.code.chart[id].name) == tokens::plain_name(variant)
                };
                let position = raised.iter().position(is_named).map(number);
                quote!(#position)
            }
            ([TokenTree::Ident(variant), payload @ ..], queueing) => {
                let path = events.variant_path(variant);
                let event = quote!(#path #(#payload)*);
                match queueing {
                    Queueing::Internal => event,
                    _ => events.wrap(event, events.is_internal(variant)),
                }
            }
            _ => events.wrap(quote!(#(#event)*), false),
        };
        let private = &self.code.names.private;
        let call = quote_spanned!(span=> #private::Queue::raise(__queue, #event));
        in_place_of_macro(call, arguments, span)
    }
}

/// A macro call in braces needs no `;`, and neither does a block.
fn in_place_of_macro(call: TokenStream, brackets: &Group, span: Span) -> TokenStream {
    if brackets.delimiter() == Delimiter::Brace { quote_spanned!(span=> { #call }) } else { call }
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
