//! Tells what would be picked for an event that is only lent, for `can` and for a host's `forward`.
//!
//! A guard must see its bindings with the types that they have in the rule itself, and nothing may
//! move out of the event. Rust moves a binding only when its arm is entered, so each guard here
//! leaves by `break`, and no arm that binds is ever reached.

use fsm_core::chart::{Binding, Mention, Pattern, Response, RuleId, StateId};
use fsm_core::program::{Node, Precedence, rules_of};
use fsm_core::tokens::{self, is_punct, is_word};
use proc_macro2::{Span, TokenStream, TokenTree};
use quote::{format_ident, quote};
use syn::Lifetime;

use super::Operations;
use super::enabled::all;
use crate::emit::rust::{append, match_some, regroup};
use crate::emit::user_code::mark_used;

/// Comes to the runtime's `Picked` for `__event`, a reference to a public event.
pub fn picked(operations: &Operations) -> TokenStream {
    let rules = rules_of(&operations.program.on_event);
    let tree = Precedence::EVENT.tree(operations.chart, StateId::ROOT, &rules);
    Peek::lane(operations, StateId::ROOT, &tree)
}

struct Peek<'a> {
    operations: &'a Operations<'a>,
    /// That of the lane's block.
    label: Lifetime,
}

impl<'a> Peek<'a> {
    fn lane(operations: &'a Operations, head: StateId, tree: &[Node]) -> TokenStream {
        let label = Lifetime::new(&format!("'__lane_{}", head.0), Span::call_site());
        let picks = Self { operations, label: label.clone() }.tree(tree);
        quote!(#label: { #picks __Picked::Nothing })
    }

    fn tree(&self, tree: &[Node]) -> TokenStream {
        let Operations { chart, storage, .. } = self.operations;
        let label = &self.label;
        let mut code = TokenStream::new();
        for node in tree {
            match node {
                Node::Rules(rules) => {
                    append(
                        &mut code,
                        storage.unless_done(chart[rules[0]].source, self.rules(rules)),
                    );
                }
                Node::IfActive(branches) => {
                    append(&mut code, storage.if_active(branches, &|tree| self.tree(tree)));
                }
                Node::Regions(regions) => {
                    let picks =
                        regions.iter().map(|it| Self::lane(self.operations, it.state, &it.body));
                    append(
                        &mut code,
                        quote! {
                            let mut __most = __Picked::Nothing;
                            #(__most = ::core::cmp::Ord::max(__most, #picks);)*
                            if !::core::matches!(__most, __Picked::Nothing) { break #label __most; }
                        },
                    );
                }
                Node::IfEvent(_) | Node::IfFailedIn(_) | Node::Gather(_) => {}
            }
        }
        code
    }

    fn rules(&self, rules: &[RuleId]) -> TokenStream {
        let Operations { chart, code, signatures, .. } = self.operations;
        let label = &self.label;
        let mut matches = TokenStream::new();
        let mut arms = TokenStream::new();
        // The patterns of the last few rules, if they bind nothing and are always picked.
        let mut plain = Vec::new();
        let end_plain = |plain: &mut Vec<TokenStream>, arms: &mut TokenStream| {
            if !plain.is_empty() {
                append(arms, quote!(#(#plain)|* => break #label __Picked::Other,));
                plain.clear();
            }
        };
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
            // Clippy would have patterns with payloads joined in another way.
            let is_flat = !written.tokens.iter().any(|it| matches!(it, TokenTree::Group(_)));
            if is_enabled.is_none()
                && is_flat
                && written.bindings.is_empty()
                && !is_ignore
                && lints.is_empty()
            {
                plain.push(pattern);
                continue;
            }
            end_plain(&mut plain, &mut arms);
            let picked = if is_ignore { quote!(__Picked::Ignore) } else { quote!(__Picked::Other) };
            let is_enabled = is_enabled.into_iter();
            let leave = leave(quote!(#label #picked));
            let test = quote!(#(#is_enabled &&)* #leave);
            let uses = uses(written);
            if may_bind_through_reference(written) {
                append(&mut matches, match_some(&quote!(*__event), std::mem::take(&mut arms)));
                let arm = self.by_reference(rule, written, pattern, &test);
                append(&mut matches, match_some(&quote!(__event), quote!(#lints #arm)));
            } else {
                let pattern = without(pattern, &["mut"]);
                append(&mut arms, quote!(#lints #pattern if { #uses true } && #test => {}));
            }
        }
        end_plain(&mut plain, &mut arms);
        append(&mut matches, match_some(&quote!(*__event), arms));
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
