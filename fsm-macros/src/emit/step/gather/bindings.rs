//! Carries a rule's bindings from where it is picked to its action and its arguments.
//!
//! Picking only looks at the event, since later regions must see it too. Once the conflicts are
//! settled, the last rule that binds from the event takes it, and the earlier ones take clones.

use fsm_core::chart::{Alternative, Binding, Mention, Pattern, Response, RuleId};
use fsm_core::tokens;
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote, quote_spanned};

use super::RegionStep;
use crate::emit::events::without_mut;
use crate::emit::rust::{append, near, none, some, take};
use crate::emit::signatures::Body;
use crate::emit::step::Operations;
use crate::emit::user_code::{mark_used, pack};

/// A rule's own copy of the event.
fn event_copy(rule: RuleId) -> Ident {
    format_ident!("__event_{}", rule.0)
}

fn event_carrier(rule: RuleId) -> Ident {
    format_ident!("__bound_{}", rule.0)
}

fn argument_carrier(rule: RuleId) -> Ident {
    format_ident!("__passed_{}", rule.0)
}

fn mark_all_used(pattern: &Pattern) -> TokenStream {
    let uses = pattern.bindings.iter().map(|it| mark_used(&it.ident, Mention::Possible));
    quote!(#(#uses)*)
}

impl RegionStep<'_> {
    /// The bindings of a rule's pattern that its action or its arguments use.
    fn event_bindings(&self, id: RuleId) -> Vec<&Binding> {
        let chart = self.operations.chart;
        let rule = &chart[id];
        let mut used = Vec::new();
        for binding in rule.pattern().map_or(&[][..], |pattern| &pattern.bindings) {
            let mut users = chart.argument_code(id);
            users.extend(&rule.action);
            let lets = rule.guard.as_ref().map_or(&[][..], |guard| &guard.bindings);
            if users.iter().any(|code| code.bindings.contains(&binding.name))
                && lets.iter().all(|hiding| hiding.name != binding.name)
            {
                used.push(binding);
            }
        }
        used
    }

    /// It takes the whole event.
    fn is_forward(&self, rule: RuleId) -> bool {
        self.operations.chart[rule].response == Response::Forward
    }

    fn argument_bindings(&self, rule: RuleId) -> Vec<&Binding> {
        let chart = self.operations.chart;
        let mut bindings = self.event_bindings(rule);
        bindings.append(&mut chart.used_let_bindings(rule));
        bindings.retain(|binding| {
            chart.argument_code(rule).iter().any(|code| code.bindings.contains(&binding.name))
        });
        bindings
    }

    /// Rust tries a guard for each way in which an or-pattern matches. This variable counts the
    /// tries, so that the rule can bind the same way without asking its guard again.
    fn attempt_counter(&self, id: RuleId) -> Option<Ident> {
        let rule = &self.operations.chart[id];
        let has_ways = rule.guard.is_some()
            && !self.event_bindings(id).is_empty()
            && tokens::print(&rule.pattern()?.tokens).contains('|');
        has_ways.then(|| format_ident!("__attempts_{}", id.0))
    }

    pub(super) fn attempt_counters(&self) -> TokenStream {
        let counters = self.rules.iter().filter_map(|&rule| self.attempt_counter(rule));
        quote!(#(let mut #counters = 0_u32;)*)
    }

    /// An arm that runs `body`, which breaks out, without moving from the event.
    ///
    /// Bindings move only when an arm is entered, so the work is done in its guard.
    pub(super) fn peeking_arm(&self, rule: RuleId, body: &TokenStream) -> TokenStream {
        let Operations { chart, signatures, .. } = self.operations;
        let Some(written) = chart[rule].pattern().filter(|it| !it.bindings.is_empty()) else {
            return self.picker.arm(rule, body);
        };
        let pattern = without_mut(signatures.events.qualify(&written.tokens));
        let uses = mark_all_used(written);
        let count = self
            .attempt_counter(rule)
            .map(|counter| quote!(#counter = ::core::primitive::u32::wrapping_add(#counter, 1);));
        let guard = self.operations.is_enabled(rule).unwrap_or_else(|| quote!(true));
        let unreachable = signatures.unreachable(Body::Step);
        quote!(#pattern if { #uses #count if #guard { #body } false } => #unreachable,)
    }

    pub(super) fn bind_event(&self) -> TokenStream {
        let mut binders = self.rules.clone();
        binders.retain(|&rule| self.is_forward(rule) || !self.event_bindings(rule).is_empty());
        if binders.is_empty() {
            return TokenStream::new();
        }
        let mut constants = TokenStream::new();
        let mut binds = TokenStream::new();
        for (at, &rule) in binders.iter().enumerate() {
            let constant = self.copy_of_constant(rule);
            let shares = |is_internal| {
                binders[at + 1..].iter().any(|&it| self.can_fire_together(rule, it, is_internal))
            };
            let has_internal = self.operations.chart.signature.internal_events.is_some();
            let must_share = [shares(false), has_internal && shares(true)];
            append(&mut binds, self.bind(rule, must_share, constant.is_some()));
            append(&mut constants, constant.unwrap_or_default());
        }
        let event = some(quote!(__event));
        quote!(#constants let mut __event = #event; #binds)
    }

    /// A constant may match the event beside a variant of another name, whose rule takes the event
    /// itself. The constant is then a copy that needs no `Clone`.
    fn copy_of_constant(&self, rule: RuleId) -> Option<TokenStream> {
        let Operations { chart, signatures, .. } = self.operations;
        let mut arms = TokenStream::new();
        for alternative in &chart[rule].pattern()?.alternatives {
            if let Alternative::Variant { event, payload: None } = *alternative
                && chart.may_be_constant(event)
            {
                let path = signatures.events.any_payload(event);
                let value = some(&path);
                append(&mut arms, quote!(#path => #value,));
            }
        }
        let copy = event_copy(rule);
        let none = none();
        (!arms.is_empty()).then(|| quote!(let #copy = match __event { #arms _ => #none };))
    }

    /// For a public event, or for an internal one.
    fn can_fire_together(&self, a: RuleId, b: RuleId, is_internal: bool) -> bool {
        let Operations { chart, program, .. } = self.operations;
        let alternatives =
            |rule: RuleId| chart[rule].pattern().map_or(&[][..], |it| &it.alternatives);
        let overlap = |a: &Alternative, b: &Alternative| match (a, b) {
            (&Alternative::Variant { event, .. }, &Alternative::Variant { event: other, .. }) => {
                event == other && chart[event].is_internal == is_internal
            }
            (&Alternative::Variant { event, .. }, _) | (_, &Alternative::Variant { event, .. }) => {
                !is_internal && !chart[event].is_internal
            }
            _ => !is_internal,
        };
        let share_event =
            alternatives(a).iter().any(|a| alternatives(b).iter().any(|b| overlap(a, b)));
        let conflict = |a: usize, b: usize| {
            let domains = self.transition(a).domain.zip(self.transition(b).domain);
            domains.is_some_and(|(a, b)| chart.contains(a, b) || chart.contains(b, a))
        };
        chart.are_orthogonal(chart[a].source, chart[b].source)
            && share_event
            && program.arms(a).any(|a| program.arms(b).any(|b| !conflict(a, b)))
    }

    /// `must_share` is for public events, and for internal ones.
    fn bind(&self, rule: RuleId, must_share: [bool; 2], has_constant: bool) -> TokenStream {
        let Operations { chart, program, names, signatures, .. } = self.operations;
        let Some(written) = chart[rule].pattern() else { return TokenStream::new() };
        let private = &names.private;
        let none = none();
        let copy = event_copy(rule);
        let mut event = take(&format_ident!("__event"));
        let mut shared = TokenStream::new();
        // With `$crate` in the call, rustc would blame the whole machine for a missing `Clone`.
        let span = near(chart[rule].head.first);
        for is_internal in [false, true].into_iter().filter(|&it| must_share[usize::from(it)]) {
            let pattern = some(signatures.events.wrap(quote!(__shared), is_internal));
            let copy = some(
                signatures
                    .events
                    .wrap(quote_spanned!(span=> __Shared::share(__shared)), is_internal),
            );
            append(&mut shared, quote!(#pattern => #copy,));
        }
        if !shared.is_empty() {
            event = quote_spanned!(span=> {
                use #private::SharedByRegions as __Shared;
                match &__event { #shared _ => #event }
            });
        }
        if has_constant {
            event = quote!(match #copy { #none => #event, __constant => __constant });
        }
        let is_picked = self.is_picked(&program.arms(rule).collect::<Vec<_>>());
        let take = quote!(let mut #copy = if #is_picked { #event } else { #none };);
        if self.is_forward(rule) {
            return take;
        }
        let pattern = some(without_mut(signatures.events.qualify(&written.tokens)));
        let same_way = self.attempt_counter(rule).map(|counter| {
            quote!(if { #counter = ::core::primitive::u32::wrapping_sub(#counter, 1); #counter == 0 })
        });
        let uses = mark_all_used(written);
        let carrier = event_carrier(rule);
        let packed = pack(&self.event_bindings(rule));
        quote! {
            #take
            let mut #carrier = match #copy {
                #pattern #same_way => { #uses #packed }
                _ => #none,
            };
        }
    }

    pub(super) fn unpack_for_action(&self, rule: RuleId) -> TokenStream {
        let Operations { code, signatures, .. } = self.operations;
        if self.is_forward(rule) {
            let pattern = some(quote!(__event));
            let taken = take(&event_copy(rule));
            let unreachable = signatures.unreachable(Body::Step);
            return quote!(let #pattern = #taken else { #unreachable };);
        }
        let from_event = code.unpack(&event_carrier(rule), &self.event_bindings(rule));
        let from_guard = code.unpack_lets(rule);
        quote!(#from_event #from_guard)
    }

    /// Hands on what the arguments need, once the action has run.
    pub(super) fn pass_on_to_arguments(&self, rule: RuleId) -> Option<TokenStream> {
        let passed = self.argument_bindings(rule);
        (!passed.is_empty()).then(|| {
            let carrier = argument_carrier(rule);
            let packed = pack(&passed);
            quote!(#carrier = #packed;)
        })
    }

    pub(super) fn argument_carriers(&self) -> TokenStream {
        let mut carriers = TokenStream::new();
        for &rule in &self.rules {
            if !self.argument_bindings(rule).is_empty() {
                let carrier = argument_carrier(rule);
                let none = none();
                append(&mut carriers, quote!(let mut #carrier = #none;));
            }
        }
        carriers
    }

    pub(super) fn unpack_for_arguments(&self, rule: RuleId) -> Option<TokenStream> {
        self.operations.code.unpack(&argument_carrier(rule), &self.argument_bindings(rule))
    }
}
