//! Lets each lane pick a rule. A lane that has picked breaks out of its block.

use fsm_core::chart::{RuleId, StateId};
use fsm_core::program::{Node, rules_of};
use proc_macro2::{Span, TokenStream};
use quote::quote;
use syn::Lifetime;

use super::RegionStep;
use crate::emit::rust::{any, append, number};
use crate::emit::step::Operations;
use crate::emit::user_code::{let_carrier, pack};

impl RegionStep<'_> {
    pub(super) fn picks(&self, tree: &[Node]) -> TokenStream {
        if let [Node::Regions(_)] = tree {
            return self.tree(tree, None);
        }
        let only_state = if let [Node::Rules(rules)] = tree {
            Some(self.operations.chart[rules[0]].source)
        } else {
            None
        };
        self.block(only_state.unwrap_or(StateId::ROOT), tree)
    }

    fn label(&self, state: StateId) -> Lifetime {
        let name = format!("'__region_{}", self.operations.chart[state].lane);
        Lifetime::new(&name, Span::call_site())
    }

    fn block(&self, head: StateId, tree: &[Node]) -> TokenStream {
        let label = self.label(head);
        let picks = self.tree(tree, Some(&label));
        quote!(#label: { #picks })
    }

    /// `label` is that of the block around.
    fn tree(&self, tree: &[Node], label: Option<&Lifetime>) -> TokenStream {
        let Operations { chart, storage, .. } = self.operations;
        let mut code = TokenStream::new();
        for node in tree {
            match node {
                Node::Rules(rules) => {
                    let arm = |rule, body: &TokenStream| self.peeking_arm(rule, body);
                    let picks = self.picker.first_enabled(rules, &|rule| self.record(rule), &arm);
                    append(&mut code, storage.unless_done(chart[rules[0]].source, picks));
                }
                Node::IfActive(branches) => {
                    append(&mut code, storage.if_active(branches, &|tree| self.tree(tree, label)));
                }
                Node::Regions(regions) => {
                    for region in regions {
                        append(&mut code, self.block(region.state, &region.body));
                    }
                    if let Some(label) = label {
                        let has_picked = self.has_picked(&rules_of(std::slice::from_ref(node)));
                        append(&mut code, quote!(if #has_picked { break #label; }));
                    }
                }
                // Each rule matches its own pattern, and all that is inside is gathered already.
                Node::IfEvent(arms) => {
                    for arm in arms {
                        append(&mut code, self.tree(&arm.body, label));
                    }
                }
                Node::Gather(body) => append(&mut code, self.tree(body, label)),
                // A `catch` fires alone.
                Node::IfFailedIn(_) => {}
            }
        }
        code
    }

    /// Whether any lane of these rules has picked.
    pub(super) fn has_picked(&self, rules: &[RuleId]) -> TokenStream {
        let private = &self.operations.names.private;
        let mut tests = Vec::new();
        for &rule in rules {
            let lane = self.lane_of(rule);
            if lane.rules[0] == rule {
                let pick = &lane.pick;
                tests.push(quote!(#pick != #private::NOT_PICKED));
            }
        }
        any(&tests)
    }

    /// Records that a rule is its lane's pick.
    fn record(&self, rule: RuleId) -> TokenStream {
        let Operations { chart, program, code, .. } = self.operations;
        let pick = &self.lane_of(rule).pick;
        let label = self.label(chart[rule].source);
        let first = number(program.arms(rule).start);
        let Some(draw) = code.draw(rule) else { return quote!(#pick = #first; break #label;) };
        // The weights may use the guard's bindings, which the action then needs again.
        let unpack = code.unpack_lets(rule);
        let repack = unpack.as_ref().map(|_| {
            let carrier = let_carrier(rule);
            let packed = pack(&chart.used_let_bindings(rule));
            quote!(#carrier = #packed;)
        });
        quote! {
            #unpack
            #pick = ::core::primitive::u32::wrapping_add(#draw as ::core::primitive::u32, #first);
            #repack
            break #label;
        }
    }
}
