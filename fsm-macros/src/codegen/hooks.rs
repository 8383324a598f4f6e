//! A function for each `entry`, `exit` and `tick` block, and for each value computed on entry.

use fsm_core::chart::{Argument, Code, Delay, FieldId, Hook, RuleId, StateId, TargetId};
use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::{format_ident, quote, quote_spanned};

use super::Generator;
use super::calls::Level;
use super::user_code::{Access, excuse, span_of};
use crate::layout::Part;

#[derive(Clone, Copy)]
pub enum HookKind {
    Entry,
    Exit,
    Tick,
}

/// A value that is computed while a state is being entered, when there is no machine to read from.
pub struct Computed<'a> {
    pub name: Ident,
    pub code: &'a Code,
    /// How it sees fields. It always gets the context as `&mut`.
    pub access: Access,
    /// Whether it may use `?` and `.await`, which a timer's expression may not.
    pub can_fail: bool,
}

impl<'a> Generator<'a> {
    fn is_async(&self, computed: &Computed) -> bool {
        computed.can_fail && self.awaits(computed.code)
    }

    /// How a value's function is lent its fields. A future that held `&T` would need `T: Sync`.
    pub(super) fn lent_as(&self, computed: &Computed) -> Access {
        if self.is_async(computed) { Access::Write } else { computed.access }
    }

    fn hooks(&self, state: StateId, kind: HookKind) -> impl Iterator<Item = (Ident, &'a Hook)> {
        let written = &self.chart[state];
        let (word, hooks) = match kind {
            HookKind::Entry => ("entry", &written.entry),
            HookKind::Exit => ("exit", &written.exit),
            HookKind::Tick => ("tick", &written.tick),
        };
        let name = move |index| match index {
            0 => format_ident!("__{word}_{}", self.stem(state)),
            _ => format_ident!("__{word}{index}_{}", self.stem(state)),
        };
        hooks.iter().enumerate().map(move |(index, hook): (usize, _)| (name(index), hook))
    }

    fn hook_level(hook: &Hook) -> Level {
        if hook.code.raises.is_empty() { Level::Context } else { Level::Action }
    }

    pub(super) fn run_hooks(&self, state: StateId, kind: HookKind) -> TokenStream {
        let call = |(name, hook): (Ident, &Hook)| {
            let dt = hook.parameter.as_ref().map(|_| quote!(__dt,));
            let (arguments, finish) =
                (self.arguments(Self::hook_level(hook)), self.finish_call(hook.code.may_await));
            quote!(self.#name(#dt #arguments) #finish;)
        };
        self.hooks(state, kind).map(call).collect()
    }

    pub(super) fn hook_functions(&self) -> TokenStream {
        let kinds = [HookKind::Entry, HookKind::Exit, HookKind::Tick];
        let of_state = |state| {
            kinds
                .into_iter()
                .flat_map(move |kind| self.hooks(state, kind))
                .map(move |(name, hook)| self.hook_function(state, &name, hook))
        };
        self.chart.state_ids().flat_map(of_state).collect()
    }

    fn hook_function(&self, state: StateId, name: &Ident, hook: &Hook) -> TokenStream {
        let (code, time) = (&hook.code, self.time_type());
        let (outer_lints, lints, other) =
            (self.lints_of(state), &hook.attributes.rust_lints, &hook.attributes.other);
        let inline = other.is_empty().then(|| quote!(#[inline]));
        let asyncness = self.asyncness().filter(|_| code.may_await);
        let lifetimes = self.event_lifetimes().filter(|_| !code.raises.is_empty());
        let dt = hook.parameter.as_ref().map(|dt| quote!(#dt: #time,));
        let (context, excuse) = self.own_context(code);
        let (context, lent) =
            (self.context_parameter(context), self.lent_parameters(Self::hook_level(hook)));
        let body = self.action_body(
            code,
            self.with_data(code, state, Access::Write, self.statements(code), &quote!()),
        );
        let returns = self.returns(&quote!());
        quote! {
            #outer_lints #lints #other #inline
            #asyncness fn #name #lifetimes(&mut self, #dt #context #lent) #returns { #excuse #body }
        }
    }

    /// A `let`'s function; `None` for a parameter, or a literal, which is written in place.
    pub(super) fn initialiser(&self, field: FieldId) -> Option<Computed<'a>> {
        let code = self.chart[field].initialiser.as_ref().filter(|code| !is_literal(code))?;
        let name = format_ident!("__let_{}", self.layout.names.fields[field.0]);
        Some(Computed { name, code, access: Access::Read, can_fail: true })
    }

    pub(super) fn delay(&self, rule: RuleId) -> Option<Computed<'a>> {
        let Delay::Computed(code) = &self.chart[rule].timer()?.delay else { return None };
        Some(Computed {
            name: format_ident!("__delay_{}", rule.0),
            code,
            access: Access::Read,
            can_fail: false,
        })
    }

    /// The arguments of a target of `initial`, or of a history's default.
    pub(super) fn default_arguments(
        &self,
        target: TargetId,
    ) -> impl Iterator<Item = (FieldId, Computed<'a>)> + use<'a> {
        let chart = self.chart;
        chart.arguments_of(target).filter_map(move |(field, argument)| {
            let Argument::Value(code) = argument else { return None };
            let name = format_ident!("__argument_{}_{}", target.0, field.0);
            Some((field, Computed { name, code, access: Access::Write, can_fail: true }))
        })
    }

    pub(super) fn value_functions(&self) -> TokenStream {
        let chart = self.chart;
        let lets = chart.field_ids().filter_map(|id| {
            let (field, ty) = (&chart[id], self.part_type(Part::Field(id)));
            Some(self.value_function(
                &self.initialiser(id)?,
                field.state,
                &field.attributes.rust_lints,
                &ty,
            ))
        });
        let delays = chart.rule_ids().filter_map(|id| {
            Some(self.value_function(
                &self.delay(id)?,
                chart[id].source,
                &chart[id].attributes.rust_lints,
                &self.time_type_at(chart[id].head.first),
            ))
        });
        let defaults = chart
            .states
            .iter()
            .map(|state| (&state.initial, &state.initial_attributes))
            .chain(chart.histories.iter().map(|history| (&history.default, &history.attributes)))
            .flat_map(|(targets, it)| targets.iter().map(|&target| (target, &it.rust_lints)));
        let arguments = defaults.flat_map(|(target, lints)| {
            self.default_arguments(target).map(move |(field, it)| {
                self.value_function(
                    &it,
                    chart[target].scope,
                    lints,
                    &self.part_type(Part::Field(field)),
                )
            })
        });
        lets.chain(delays).chain(arguments).collect()
    }

    fn value_function(
        &self,
        computed: &Computed,
        state: StateId,
        lints: &TokenStream,
        ty: &TokenStream,
    ) -> TokenStream {
        let Computed { name, code, access, can_fail } = computed;
        let (context, context_excuse) = self.own_context(code);
        let (context, borrow, raw) =
            (self.context_parameter(context), self.lent_as(computed).borrow(), self.raw_time());
        let fields = code.fields.iter().map(|&(field, _)| {
            let (name, ty) = (&self.chart[field].ident, self.part_type(Part::Field(field)));
            let ty = self.borrowed(ty);
            quote!(#name: #borrow #ty,)
        });
        let excuses = code.fields.iter().map(|&(field, mention)| {
            let name = &self.chart[field].ident;
            let shared = (self.lent_as(computed) != *access).then(|| quote!(let #name = &*#name;));
            let excuse = excuse(name, mention);
            quote!(#shared #excuse)
        });
        let (age, elapsed) = code
            .uses_elapsed
            .then(|| (quote!(__age: #raw,), self.bind_elapsed(&quote!(__age))))
            .unzip();
        let asyncness = self.asyncness().filter(|_| self.is_async(computed));
        let value = self.rewritten(code);
        // A typed `let` makes a mismatch point at the user's expression and type, not at a function.
        let typed = quote_spanned!(span_of(code)=> let __value: #ty = #value;);
        let (returns, result) = if *can_fail {
            (self.result_type(ty), self.ok(quote!(__value)))
        } else {
            (ty.clone(), quote!(__value))
        };
        let outer_lints = self.lints_of(state);
        quote! {
            #outer_lints #lints #[inline]
            #asyncness fn #name(#context #(#fields)* #age) -> #returns { #context_excuse #(#excuses)* #elapsed #typed #result }
        }
    }
}

fn is_literal(code: &Code) -> bool {
    match &code.tokens[..] {
        [TokenTree::Ident(word)] => word == "true" || word == "false",
        tokens => matches!(tokens, [TokenTree::Literal(_)]),
    }
}
