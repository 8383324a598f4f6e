//! Prints a tree of rules.
//!
//! A rule that fires returns, and one that doesn't falls through to the next node, so an inherited
//! rule is written once.

use fsm_core::chart::{Pattern, Response, RuleId, Trigger};
use fsm_core::program::{EventArm, Node, count_rules};
use proc_macro2::TokenStream;
use quote::quote;

use super::split::Arm;
use super::{Operations, alone, gather};
use crate::emit::rust::{append, match_some, number};

pub struct Picker<'a> {
    pub operations: &'a Operations<'a>,
    /// Whether the rules use `__event`.
    pub(super) has_event: bool,
    /// Whether the code around has matched their patterns whole.
    is_matched: bool,
    /// The functions that a large tree is split among.
    pub parts: Vec<TokenStream>,
    /// What the names of those functions start with.
    pub(super) name: &'a str,
}

impl<'a> Picker<'a> {
    pub fn new(operations: &'a Operations, name: &'a str, has_event: bool) -> Self {
        Self { operations, has_event, is_matched: false, parts: Vec::new(), name }
    }

    /// Statements that return if a rule fires.
    pub fn tree(&mut self, tree: &[Node]) -> TokenStream {
        let mut code = TokenStream::new();
        for node in tree {
            append(&mut code, self.node(node));
        }
        code
    }

    fn node(&mut self, node: &Node) -> TokenStream {
        let Operations { chart, storage, .. } = self.operations;
        match node {
            // A `defer` or `forward` needs its event whole, so its bindings may only look at it, as in a region.
            Node::Rules(rules)
                if rules.iter().any(|&rule| {
                    matches!(chart[rule].response, Response::Defer | Response::Forward)
                        && chart[rule].pattern().is_some_and(|it| !it.bindings.is_empty())
                }) =>
            {
                gather::step(self, std::slice::from_ref(node))
            }
            Node::Rules(rules) => {
                storage.unless_done(chart[rules[0]].source, self.fire_first(rules))
            }
            Node::IfActive(branches) => {
                let mut arms = Vec::new();
                for branch in branches {
                    let code = self.tree(&branch.body);
                    arms.push(Arm { state: branch.state, rules: count_rules(&branch.body), code });
                }
                self.if_active(arms)
            }
            Node::IfFailedIn(branches) => {
                let mut code = TokenStream::new();
                for branch in branches {
                    let first = number(branch.state.0);
                    let last = number(chart[branch.state].end.0 - 1);
                    let body = self.tree(&branch.body);
                    append(&mut code, quote!(if let #first..=#last = __recovery.blamed { #body }));
                }
                code
            }
            Node::IfEvent(arms) => self.if_event(arms),
            Node::Gather(tree) => gather::step(self, tree),
            Node::Regions(_) => gather::step(self, std::slice::from_ref(node)),
        }
    }

    fn if_event(&mut self, arms: &[EventArm]) -> TokenStream {
        if let (true, [only]) = (self.is_matched, arms) {
            return self.tree(&only.body);
        }
        let Operations { chart, signatures, .. } = self.operations;
        let mut code = TokenStream::new();
        for arm in arms {
            let written = arm.whole_pattern_of.and_then(|rule| chart[rule].pattern());
            let pattern = match written {
                Some(pattern) => signatures.events.qualify(&pattern.tokens),
                None => signatures.events.any_of(&arm.events),
            };
            self.is_matched = written.is_some();
            let body = self.tree(&arm.body);
            append(&mut code, quote!(#pattern => { #body }));
        }
        self.is_matched = false;
        match_some(&quote!(__event), code)
    }

    /// Fires the first of one state's rules that is enabled.
    pub fn fire_first(&self, rules: &[RuleId]) -> TokenStream {
        let mut code = self.operations.carriers(rules);
        let fire = |rule| alone::fire(self.operations, rule);
        append(&mut code, self.first_enabled(rules, &fire, &|rule, body| self.arm(rule, body)));
        code
    }

    /// What is left to match of a rule's pattern.
    fn open_pattern(&self, rule: RuleId) -> Option<&Pattern> {
        self.operations.chart[rule].pattern().filter(|_| !self.is_matched)
    }

    /// An arm of a `match` on the event, which runs `body` if the rule is enabled.
    pub(super) fn arm(&self, rule: RuleId, body: &TokenStream) -> TokenStream {
        let Operations { chart, signatures, .. } = self.operations;
        let pattern = match (&chart[rule].trigger, self.open_pattern(rule)) {
            (Trigger::Catch(Pattern { tokens, .. }), _) => quote!(#(#tokens)*),
            (_, Some(pattern)) => signatures.events.qualify(&pattern.tokens),
            (_, None) => quote!(()),
        };
        match self.operations.is_enabled(rule) {
            Some(guard) => quote!(#pattern if #guard => { #body }),
            None => quote!(#pattern => { #body }),
        }
    }

    /// Runs `body` for the first of one state's rules that is enabled, unless that rule holds.
    pub(super) fn first_enabled(
        &self,
        rules: &[RuleId],
        body: &dyn Fn(RuleId) -> TokenStream,
        arm: &dyn Fn(RuleId, &TokenStream) -> TokenStream,
    ) -> TokenStream {
        let Operations { chart, code, .. } = self.operations;
        let unless_holding = |rule| {
            let body = body(rule);
            match self.operations.holds(rule) {
                Some(holds) => quote!(if !(#holds) { #body }),
                None => body,
            }
        };
        let mut branches = TokenStream::new();
        let has_pattern = self.open_pattern(rules[0]).is_some();
        let subject = match chart[rules[0]].trigger {
            Trigger::Catch(_) => quote!(__error),
            _ if has_pattern => quote!(__event),
            _ => quote!(()),
        };
        // Lint levels can go on an arm, and not on an `else if`.
        if has_pattern || rules.iter().any(|&rule| !code.lints_of_rule(rule).is_empty()) {
            for &rule in rules {
                let lints = code.lints_of_rule(rule);
                let arm = arm(rule, &unless_holding(rule));
                append(&mut branches, if lints.is_empty() { arm } else { quote!(#lints #arm) });
                append(&mut branches, self.operations.refusal_arm(rule).unwrap_or_default());
            }
            return match_some(&subject, branches);
        }
        // A region's code has its parent's after it, which rustc would call unreachable.
        let is_region =
            chart[chart[rules[0]].source].parent.is_some_and(|it| chart[it].is_parallel());
        for (at, &rule) in rules.iter().enumerate() {
            let body = unless_holding(rule);
            let otherwise = (at > 0).then(|| quote!(else));
            append(
                &mut branches,
                match self.operations.is_enabled(rule) {
                    Some(guard) => quote!(#otherwise if #guard { #body }),
                    None if is_region || at + 1 < rules.len() => {
                        quote!(#otherwise if true { #body })
                    }
                    None if at == 0 => body,
                    None => quote!(else { #body }),
                },
            );
        }
        branches
    }
}
