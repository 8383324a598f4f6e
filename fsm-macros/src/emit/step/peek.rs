//! Tells what would be picked for an event that is only lent, for `can` and for a host's `forward`.
//!
//! A guard must see its bindings with the types that they have in the rule itself, and nothing may
//! move out of the event. Rust moves a binding only when its arm is entered, so each guard here
//! leaves by `break`, and no arm that binds is ever reached.

use std::cell::RefCell;
use std::mem::take;

use fsm_core::chart::{Binding, EventId, Mention, Pattern, Response, RuleId, StateId};
use fsm_core::program::{Branch, Node, Precedence, count_rules, rules_of};
use fsm_core::tokens::{self, is_punct, is_word};
use proc_macro2::{Span, TokenStream, TokenTree};
use quote::{format_ident, quote};
use syn::Lifetime;

use super::Operations;
use super::enabled::all;
use super::split::in_groups;
use crate::emit::rust::{append, match_some, regroup};
use crate::emit::user_code::mark_used;

/// Comes to the runtime's `Picked` for `__event`, a reference to a public event. It may add `functions`.
pub fn picked(operations: &Operations, functions: &mut TokenStream) -> TokenStream {
    let rules = rules_of(&operations.program.on_event);
    let tree = Precedence::EVENT.tree(operations.chart, StateId::ROOT, &rules);
    let parts = RefCell::default();
    let picked = Peek::new(operations, &parts, StateId::ROOT).body(|it| it.tree(&tree));
    functions.extend(parts.into_inner());
    picked
}

struct Peek<'a> {
    operations: &'a Operations<'a>,
    /// The functions that a large chart is split into.
    parts: &'a RefCell<Vec<TokenStream>>,
    /// That of the lane's block.
    label: Lifetime,
}

/// The arms of one `match`. Patterns that are always picked share an arm, where no arm between has their events.
struct Arms<'a> {
    label: &'a Lifetime,
    done: TokenStream,
    /// The patterns of the next arm.
    plain: Vec<TokenStream>,
    /// The arms after that, and the events that they may match. `None` is any.
    rest: TokenStream,
    events_of_rest: Option<Vec<EventId>>,
}

impl<'a> Arms<'a> {
    fn new(label: &'a Lifetime) -> Self {
        let (done, rest) = Default::default();
        Self { label, done, plain: Vec::new(), rest, events_of_rest: Some(Vec::new()) }
    }

    fn add_plain(&mut self, pattern: TokenStream, events: Option<Vec<EventId>>) {
        let is_apart = match (&events, &self.events_of_rest) {
            (Some(own), Some(others)) => own.iter().all(|it| !others.contains(it)),
            _ => self.rest.is_empty(),
        };
        if !is_apart {
            self.done = self.take();
        }
        self.plain.push(pattern);
    }

    fn add(&mut self, arm: TokenStream, events: Option<Vec<EventId>>) {
        append(&mut self.rest, arm);
        match (&mut self.events_of_rest, events) {
            (Some(all), Some(events)) => all.extend(events),
            (all, _) => *all = None,
        }
    }

    fn take(&mut self) -> TokenStream {
        let mut arms = take(&mut self.done);
        let (label, plain) = (self.label, take(&mut self.plain));
        if !plain.is_empty() {
            append(&mut arms, quote!(#(#plain)|* => break #label __Picked::Other,));
        }
        append(&mut arms, take(&mut self.rest));
        self.events_of_rest = Some(Vec::new());
        arms
    }
}

impl<'a> Peek<'a> {
    fn new(
        operations: &'a Operations,
        parts: &'a RefCell<Vec<TokenStream>>,
        head: StateId,
    ) -> Self {
        let label = Lifetime::new(&format!("'__lane_{}", head.0), Span::call_site());
        Self { operations, parts, label }
    }

    /// Comes to what `picks` picks.
    fn block(&self, picks: impl FnOnce(&Self) -> TokenStream) -> TokenStream {
        let (label, picks) = (&self.label, picks(self));
        quote!(#label: { #picks __Picked::Nothing })
    }

    /// The same, as all of a function.
    fn body(&self, picks: impl FnOnce(&Self) -> TokenStream) -> TokenStream {
        let (private, block) = (&self.operations.names.private, self.block(picks));
        quote!(use #private::Picked as __Picked; #block)
    }

    /// The same, by a call of a new function.
    fn part(&self, picks: impl FnOnce(&Self) -> TokenStream) -> TokenStream {
        let Operations { names, signatures, .. } = self.operations;
        let body = self.body(picks);
        let mut parts = self.parts.borrow_mut();
        let name = format_ident!("__pick_part_{}", parts.len());
        let (event, to_read) =
            (signatures.events.public_type_for("'_"), signatures.context_to_read());
        let (private, context) = (&names.private, &names.context);
        parts.push(quote!(#[inline] fn #name(&self, __event: &#event, #to_read) -> #private::Picked { #body }));
        quote!(Self::#name(self, __event, #context))
    }

    fn if_active(&self, branches: &[Branch<Node>]) -> TokenStream {
        let pick = |branches| self.operations.storage.if_active(branches, &|it| self.tree(it));
        let groups = in_groups(branches, |it| count_rules(&it.body));
        if groups.len() == 1 {
            return pick(branches);
        }
        let label = &self.label;
        let parts = groups.into_iter().map(|group| self.part(|_| pick(group)));
        quote!(#(match #parts { __Picked::Nothing => {} __picked => break #label __picked })*)
    }

    fn regions(&self, regions: &[Branch<Node>]) -> TokenStream {
        let lanes = |regions: &[Branch<Node>]| {
            let lane = |it: &Branch<Node>| {
                Self::new(self.operations, self.parts, it.state).block(|peek| peek.tree(&it.body))
            };
            self.weightiest(&Vec::from_iter(regions.iter().map(lane)))
        };
        let groups = in_groups(regions, |it| count_rules(&it.body));
        if groups.len() == 1 {
            return lanes(regions);
        }
        self.weightiest(&Vec::from_iter(
            groups.into_iter().map(|group| self.part(|_| lanes(group))),
        ))
    }

    /// Leaves with the greatest of these picks, if there is any.
    fn weightiest(&self, picks: &[TokenStream]) -> TokenStream {
        let label = &self.label;
        quote! {
            let mut __most = __Picked::Nothing;
            #(__most = ::core::cmp::Ord::max(__most, #picks);)*
            if !::core::matches!(__most, __Picked::Nothing) { break #label __most; }
        }
    }

    fn tree(&self, tree: &[Node]) -> TokenStream {
        let Operations { chart, storage, .. } = self.operations;
        let mut code = TokenStream::new();
        for node in tree {
            match node {
                Node::Rules(rules) => {
                    append(
                        &mut code,
                        storage.unless_done(chart[rules[0]].source, self.rules(rules)),
                    );
                }
                Node::IfActive(branches) => append(&mut code, self.if_active(branches)),
                Node::Regions(regions) => append(&mut code, self.regions(regions)),
                Node::IfEvent(_) | Node::IfFailedIn(_) | Node::Gather(_) => {}
            }
        }
        code
    }

    fn rules(&self, rules: &[RuleId]) -> TokenStream {
        let Operations { chart, code, signatures, .. } = self.operations;
        let label = &self.label;
        let mut matches = TokenStream::new();
        let mut arms = Arms::new(label);
        for &rule in rules {
            let Some(written) = chart[rule].pattern() else { continue };
            let Some(pattern) = signatures.events.qualify_public(&written.tokens) else { continue };
            let is_enabled = all([
                self.operations.is_running(rule),
                self.guard(rule, written, &pattern),
                self.operations.is_wanted(rule),
            ]);
            let is_ignore = chart[rule].response == Response::Ignore;
            let lints = code.lints_of_rule(rule);
            let events =
                written.variants().filter(|all| !all.iter().any(|&it| chart.may_be_constant(it)));
            // Clippy would have patterns with payloads joined in another way.
            let is_flat = !written.tokens.iter().any(|it| matches!(it, TokenTree::Group(_)));
            if is_enabled.is_none()
                && is_flat
                && written.bindings.is_empty()
                && !is_ignore
                && lints.is_empty()
            {
                arms.add_plain(pattern, events);
                continue;
            }
            let picked = if is_ignore { quote!(__Picked::Ignore) } else { quote!(__Picked::Other) };
            if let Some(is_enabled) = is_enabled.as_ref().filter(|_| written.bindings.is_empty()) {
                arms.add(quote!(#lints #pattern if #is_enabled => break #label #picked,), events);
                continue;
            }
            let is_enabled = is_enabled.into_iter();
            let leave = leave(quote!(#label #picked));
            let test = quote!(#(#is_enabled &&)* #leave);
            if may_bind_through_reference(written) {
                append(&mut matches, match_some(&quote!(*__event), arms.take()));
                let arm = self.by_reference(rule, written, pattern, &test);
                append(&mut matches, match_some(&quote!(__event), quote!(#lints #arm)));
            } else {
                let (pattern, uses) = (without(pattern, &["mut"]), uses(written));
                arms.add(quote!(#lints #pattern if { #uses true } && #test => {}), events);
            }
        }
        append(&mut matches, match_some(&quote!(*__event), arms.take()));
        matches
    }

    /// A rule's guard, which leaves nothing behind.
    fn guard(&self, rule: RuleId, written: &Pattern, pattern: &TokenStream) -> Option<TokenStream> {
        let Operations { code, names, .. } = self.operations;
        let guard = code.guard(rule)?;
        let carriers = code.let_carriers(&[rule]);
        let Some(inference) = code.infer_lets(rule) else {
            return Some(if carriers.is_empty() { guard } else { quote!({ #carriers #guard }) });
        };
        let private = &names.private;
        let uses = uses(written);
        let inference = match_some(
            &quote!(#private::unreached(__event)),
            quote!(#pattern => { #uses #inference }),
        );
        let leave = leave(quote!('__inferred));
        Some(quote!({
            #carriers
            let __is_enabled = #guard;
            '__inferred: { if true && #leave { #inference } }
            __is_enabled
        }))
    }

    /// An arm for a pattern that may reach through a `&mut` in the event, which can't be done behind a
    /// `&`. It binds by reference, and then shows each binding as the rule's own pattern would have it.
    fn by_reference(
        &self,
        rule: RuleId,
        written: &Pattern,
        pattern: TokenStream,
        test: &TokenStream,
    ) -> TokenStream {
        let Operations { chart, names, .. } = self.operations;
        let private = &names.private;
        let mut asked = chart.picking_code(rule);
        asked.retain(|code| !code.bindings.is_empty());
        let mut shown: Vec<&Binding> = Vec::new();
        for binding in &written.bindings {
            if asked.iter().any(|code| code.bindings.contains(&binding.name))
                && !has_ref(&written.tokens, binding)
                && shown.iter().all(|other| other.name != binding.name)
            {
                shown.push(binding);
            }
        }
        let uses = uses(written);
        let by_reference = without(pattern.clone(), &["mut", "ref"]);
        if shown.is_empty() {
            return quote!(#by_reference if { #uses true } && #test => {});
        }
        let names: Vec<_> = shown.iter().map(|binding| &binding.ident).collect();
        let types: Vec<_> = (0..shown.len()).map(|at| format_ident!("__type_{at}")).collect();
        let mut body = quote!(if #test {});
        let leave = leave(quote!('__shown));
        for (name, ty) in names.iter().zip(&types) {
            let used = mark_used(name, Mention::Possible);
            body = quote!(match *#private::ShownAs::show(&#name, #ty) {
                #name if { #used #body true } && #leave => {}
                _ => {}
            });
        }
        let unknown = shown.iter().map(|_| quote!(::core::marker::PhantomData));
        let own = crate::emit::events::without_mut(pattern);
        quote!(#by_reference if {
            #uses
            let (#(#types,)*) = if true { (#(#unknown,)*) } else {
                match #private::unreached(__event) {
                    #own => { #uses (#(#private::type_of(&#names),)*) }
                    _ => loop {},
                }
            };
            '__shown: { #body }
            false
        } => {})
    }
}

/// A `break` as an operand of `&&`. Clippy reports one that stands alone in its block.
fn leave(to: TokenStream) -> TokenStream {
    quote!({ let __leaving: (); break #to })
}

fn uses(pattern: &Pattern) -> TokenStream {
    pattern.bindings.iter().filter_map(|it| mark_used(&it.ident, Mention::Possible)).collect()
}

/// Whether it is bound by `ref`, and so is a reference either way.
fn has_ref(pattern: &[TokenTree], binding: &Binding) -> bool {
    pattern.iter().enumerate().any(|(at, token)| match token {
        TokenTree::Group(group) => has_ref(&tokens::contents(group), binding),
        TokenTree::Ident(name) if *name == binding.ident => {
            let mut before = pattern[..at].iter().rev().skip_while(|it| is_word(Some(it), "mut"));
            is_word(before.next(), "ref")
        }
        _ => false,
    })
}

/// Whether a binding lies in a pattern inside a payload. One with a `&` has said where its references are.
fn may_bind_through_reference(pattern: &Pattern) -> bool {
    fn is_deep(tokens: &[TokenTree], depth: usize, pattern: &Pattern) -> bool {
        tokens.iter().enumerate().any(|(at, token)| match token {
            TokenTree::Group(group) => {
                let is_named = matches!(tokens.get(at.wrapping_sub(1)), Some(TokenTree::Ident(_)));
                let is_level = is_named || !tokens::is_grouping(group);
                is_deep(&tokens::contents(group), depth + usize::from(is_level), pattern)
            }
            TokenTree::Ident(name) => {
                depth > 1 && pattern.bindings.iter().any(|it| it.ident == *name)
            }
            _ => false,
        })
    }

    !pattern.bindings.is_empty()
        && is_deep(&pattern.tokens, 0, pattern)
        && !tokens::print(&pattern.tokens).contains('&')
}

/// A pattern without these words before its bindings.
fn without(pattern: TokenStream, words: &[&str]) -> TokenStream {
    let pattern = Vec::from_iter(pattern);
    let kept = pattern.iter().enumerate().filter_map(|(at, token)| match token {
        TokenTree::Group(group) => Some(regroup(group, without(group.stream(), words))),
        _ if is_punct(pattern.get(at.wrapping_sub(1)), '&') => Some(token.clone()),
        _ => (!words.iter().any(|word| is_word(Some(token), word))).then(|| token.clone()),
    });
    kept.collect()
}
