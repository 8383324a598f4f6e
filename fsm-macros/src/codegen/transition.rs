//! The phases of one transition, and the step of a rule that fires alone.

use std::collections::BTreeSet;

use fsm_core::chart::{Argument, FieldId, RuleId, StateId};
use fsm_core::plan::{Change, TransitionId};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote, quote_spanned};

use super::construct::Builder;
use super::{Generator, near, number};
use crate::layout::{Layout, Part, StandIn, Store};

/// A transition's code after its `do`, cut where the phases of a step are.
#[derive(Default)]
pub struct Phases {
    /// Arguments, `let`s and timer expressions: the last things that can fail.
    pub prepare: TokenStream,
    /// What `prepare` leaves for `write`.
    pub variables: Vec<Ident>,
    /// The stores of which `prepare` changes a draft.
    pub drafts: BTreeSet<Store>,
    /// Changes the machine, and runs none of the user's code.
    pub write: TokenStream,
    /// The variable in which `write` puts the old data, to be dropped once all is written.
    pub old: Option<Ident>,
    pub entries: TokenStream,
}

impl Generator<'_> {
    /// The whole step of a rule that has been picked alone. It ends in `return`.
    pub(super) fn fire(&self, id: RuleId) -> TokenStream {
        let rule = &self.chart[id];
        let unpack = self.unpack(&Self::let_carrier(id), &self.let_bindings(rule));
        let draw = self.draw(id).map(|draw| quote!(let __arm = #draw;));
        let exits = self.by_arm(id, |transition| self.exits_of(transition));
        let action = rule.action.as_ref().map(|code| self.action(code, rule));
        let rest = self.by_arm(id, |transition| self.finish_alone(transition));
        let outcome = self.ok(self.stepped(self.has_target(id)));
        quote!(#unpack #draw #exits #action #rest return #outcome;)
    }

    pub(super) fn has_target(&self, rule: RuleId) -> bool {
        self.chart[rule].arms.iter().any(|arm| !arm.targets.is_empty())
    }

    /// The index of the arm that a `random` draws.
    pub(super) fn draw(&self, id: RuleId) -> Option<TokenStream> {
        let rule = &self.chart[id];
        let span = near(rule.random?);
        let weights = rule
            .arms
            .iter()
            .filter_map(|arm| arm.weight.as_ref())
            .map(|code| self.weight(code, rule.source));
        let mut context = self.context.clone()?;
        context.set_span(span);
        let (private, runtime) = (&self.private, self.runtime);
        // With `$crate` in the call, rustc would blame the whole machine for a missing `Random`.
        let below = quote_spanned!(span=> |__sum| {
            use #runtime::Random as __Random;
            __Random::below(#context, __sum)
        });
        Some(quote!(#private::draw([#(#weights),*], #below)))
    }

    fn by_arm(&self, rule: RuleId, code: impl Fn(TransitionId) -> TokenStream) -> TokenStream {
        let mut arms: Vec<_> = self.plan.transitions_of(rule).map(code).collect();
        let last = arms.pop().unwrap_or_default();
        if arms.is_empty() || (last.is_empty() && arms.iter().all(TokenStream::is_empty)) {
            return last;
        }
        let indices = (0..arms.len()).map(number);
        quote!(match __arm { #(#indices => { #arms })* _ => { #last } })
    }

    pub(super) fn exits_of(&self, id: TransitionId) -> TokenStream {
        let transition = &self.plan[id];
        transition
            .change
            .as_ref()
            .map(|change| self.exits(self.chart[transition.rule].source, change.domain))
            .unwrap_or_default()
    }

    fn finish_alone(&self, id: TransitionId) -> TokenStream {
        let Phases { prepare, drafts, write, old, entries, .. } = self.phases(id);
        let (take_drafts, write_drafts) = Self::drafts(&drafts);
        let index = number(id.0);
        let mut written = quote!(#write_drafts #write __observer.fired(self, #index););
        if let Some(old) = old {
            written = quote!({ let #old; #written });
        }
        let done = self.plan[id]
            .change
            .iter()
            .flat_map(|change| self.may_finish(change))
            .map(|state| self.queue_done(state));
        quote!(#take_drafts #prepare #written #entries #(#done)*)
    }

    /// Statements that copy stores into drafts, and statements that copy them back.
    pub(super) fn drafts(stores: &BTreeSet<Store>) -> (TokenStream, TokenStream) {
        let names: Vec<_> = stores.iter().copied().map(Self::store_name).collect();
        (quote!(#(let #names = &mut { self.#names };)*), quote!(#(self.#names = *#names;)*))
    }

    pub(super) fn phases(&self, id: TransitionId) -> Phases {
        let (transition, rule) = (&self.plan[id], &self.chart[self.plan[id].rule]);
        let mut builder = Builder::new(self, Some(TokenStream::new()));
        let keeps_source =
            transition.change.as_ref().is_none_or(|change| change.domain == rule.source);
        if let (true, Some(place)) = (keeps_source, self.layout.memory.spent.of(transition.rule)) {
            builder.assign(Store::Spent, place, &quote!(true));
        }
        let Some(change) = &transition.change else {
            return Phases { write: builder.deferred.unwrap_or_default(), ..Phases::default() };
        };
        let mut moved = Vec::new();
        for (field, argument) in rule.arms[transition.arm]
            .targets
            .iter()
            .flat_map(|&target| self.chart.arguments_of(target))
        {
            match *argument {
                Argument::Value(ref code) => {
                    builder.define(field, &self.argument(code, rule, field))
                }
                Argument::Move(from, span) => {
                    builder.define_as_moved(field, from, span);
                    moved.push(from);
                }
            }
        }
        let mut prepare = std::mem::take(&mut builder.statements);
        if let Some(remember) = self.remember(rule.source, change.domain) {
            builder.needs.drafts.insert(Store::History);
            prepare.extend(remember);
        }
        let value = builder
            .interior(change.domain, &change.entered)
            .pop()
            .map(|(_, value)| value)
            .unwrap_or_default();
        prepare.extend([self.lend_old_fields(&builder.needs.fields), builder.statements]);
        let old = (!self.with_fields.inside(self.chart, change.domain).is_empty())
            .then(|| format_ident!("__left_{}", id.0));
        let mut write = self.write_slot(change, &value, old.as_ref(), &moved);
        write.extend(builder.deferred);
        let entries = self.entries(change.domain, &change.entered);
        Phases {
            prepare,
            variables: builder.variables,
            drafts: builder.needs.drafts,
            write,
            old,
            entries,
        }
    }

    pub(super) fn lend_old_fields(&self, fields: &BTreeSet<FieldId>) -> TokenStream {
        let (mut lets, mut opened) = (TokenStream::new(), Vec::new());
        for &field in fields {
            let (name, member) = (self.old(field), self.member(Part::Field(field)));
            if self.is_machine_field(field) {
                lets.extend(quote!(let #name = &mut self.#member;));
            } else {
                opened.push((Part::Field(field), name));
            }
        }
        lets.extend(self.open(&opened));
        lets
    }

    /// Binds parts of active states as `&mut`.
    fn open(&self, parts: &[(Part, Ident)]) -> Option<TokenStream> {
        (!parts.is_empty()).then(|| {
            let (pattern, impossible) = (self.opening(StateId::ROOT, parts), self.impossible());
            quote!(let #pattern = &mut self.__state else { #impossible };)
        })
    }

    fn write_slot(
        &self,
        change: &Change,
        value: &TokenStream,
        old: Option<&Ident>,
        moved: &[FieldId],
    ) -> TokenStream {
        let slot = self.layout.slot_inside(change.domain);
        let (open, place) = match slot {
            Layout::ROOT => (None, quote!(self.__state)),
            _ => (self.open(&[(Part::Slot(slot), format_ident!("__slot"))]), quote!(*__slot)),
        };
        let Some(old) = old else { return quote!(#open #place = #value;) };
        let stand_in = match self.layout[slot].stand_in.filter(|_| !moved.is_empty()) {
            None => return quote!(#open #old = ::core::mem::replace(&mut #place, #value);),
            Some(StandIn::Variant(state)) => self.variant(slot, state, None),
            Some(StandIn::Vacant) => {
                let name = self.slot_name(slot);
                quote!(#name::__Vacant)
            }
        };
        let moved: Vec<_> =
            moved.iter().map(|&field| (Part::Field(field), self.old(field))).collect();
        let (pattern, impossible) =
            (self.opening(self.layout[slot].owner, &moved), self.impossible());
        quote! {
            #open
            #old = ::core::mem::replace(&mut #place, #stand_in);
            let #pattern = #old else { #impossible };
            #place = #value;
        }
    }
}
