//! Builds the value of the states being entered, without touching the machine.

use std::collections::{BTreeMap, BTreeSet};

use fsm_core::chart::{Delay, FieldId, RuleId, StateId};
use fsm_core::plan::{Entry, Interior};
use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};

use super::calls::Level;
use super::hooks::Computed;
use super::user_code::Access;
use super::{Generator, near, number};
use crate::layout::{Part, Store};

/// A default entry of more states than this is written once, as a function.
const INLINE_STATES: usize = 12;

/// The value of each part of a state.
pub type Parts = Vec<(Part, TokenStream)>;

/// What building takes from outside.
#[derive(Clone, Default)]
pub struct Needs {
    /// Fields of the machine as it stands, to be lent as `&mut` under [`Generator::old`]'s names.
    pub fields: BTreeSet<FieldId>,
    /// Stores of which a draft is to be lent, under the store's own name.
    pub drafts: BTreeSet<Store>,
}

pub struct Builder<'g, 'a> {
    pub generator: &'g Generator<'a>,
    /// Everything that can fail.
    pub statements: TokenStream,
    /// Assignments to the machine's stores, to be made with the write. Without the list, they go
    /// to drafts straight away.
    pub deferred: Option<TokenStream>,
    /// The variables that the parts and the deferred assignments use.
    pub variables: Vec<Ident>,
    pub needs: Needs,
    /// The new fields so far: `None` for one in a variable, else the old field that moves into it.
    fields: BTreeMap<FieldId, Option<(FieldId, Span)>>,
}

impl Generator<'_> {
    /// The variable for a part that is being built.
    pub(super) fn new_part(&self, part: Part) -> Ident {
        format_ident!("__new{}", self.member(part).to_string()[1..])
    }

    /// The variable for a field that the machine holds already.
    pub(super) fn old(&self, field: FieldId) -> Ident {
        format_ident!("__old_{}", self.layout.names.fields[field.0])
    }

    /// Whether entering `state` by default takes few enough states to write them out each time.
    pub(super) fn has_small_default(&self, state: StateId) -> bool {
        let (mut open, mut count) = (vec![(state, self.plan.default_of(state))], 0);
        while let Some((state, interior)) = open.pop() {
            match interior {
                Interior::Children(entries) if count + entries.len() > INLINE_STATES => {
                    return false;
                }
                Interior::Children(entries) => {
                    count += entries.len();
                    open.extend(entries.iter().map(|entry| (entry.state, &entry.inside)));
                }
                Interior::Default => open.push((state, self.plan.default_of(state))),
                Interior::History(_) => {}
            }
        }
        true
    }
}

impl<'g, 'a> Builder<'g, 'a> {
    pub fn new(generator: &'g Generator<'a>, deferred: Option<TokenStream>) -> Self {
        Self {
            generator,
            statements: TokenStream::new(),
            deferred,
            variables: Vec::new(),
            needs: Needs::default(),
            fields: BTreeMap::new(),
        }
    }

    pub fn define(&mut self, field: FieldId, value: &TokenStream) {
        let (name, ty) = (
            self.generator.new_part(Part::Field(field)),
            self.generator.part_type(Part::Field(field)),
        );
        self.statements.extend(quote!(let mut #name: #ty = #value;));
        self.variables.push(name);
        self.fields.insert(field, None);
    }

    pub fn define_as_moved(&mut self, field: FieldId, from: FieldId, written: Span) {
        self.fields.insert(field, Some((from, written)));
    }

    fn lend(&mut self, field: FieldId, access: Access) -> TokenStream {
        let borrow = access.borrow();
        let (old, span) = match self.fields.get(&field) {
            Some(None) => {
                let name = self.generator.new_part(Part::Field(field));
                return quote!(#borrow #name);
            }
            Some(&Some((from, written))) => (from, near(written)),
            None => (field, Span::call_site()),
        };
        self.needs.fields.insert(old);
        let name = format_ident!("{}", self.generator.old(old), span = span);
        match access {
            Access::Read => quote_spanned!(span=> &*#name),
            Access::Write => quote_spanned!(span=> &mut *#name),
        }
    }

    /// Calls a function of the user's code; `age` is what its `elapsed!()` reads.
    pub fn compute(&mut self, computed: &Computed, age: &TokenStream) -> TokenStream {
        let Computed { name, code, can_fail, .. } = computed;
        let access = self.generator.lent_as(computed);
        let fields: Vec<_> =
            code.fields.iter().map(|&(field, _)| self.lend(field, access)).collect();
        let (context, age) =
            (self.generator.arguments(Level::Context), code.uses_elapsed.then_some(age));
        let finish = can_fail.then(|| self.generator.finish_call(code.may_await));
        quote!(Self::#name(#context #(#fields,)* #age) #finish)
    }

    pub fn assign(&mut self, store: Store, place: usize, value: &TokenStream) {
        let (name, place) = (Generator::store_name(store), number(place));
        if let Some(deferred) = &mut self.deferred {
            deferred.extend(quote!(self.#name[#place] = #value;));
        } else {
            self.needs.drafts.insert(store);
            self.statements.extend(quote!(#name[#place] = #value;));
        }
    }

    /// Sets a timer to its full time.
    pub fn wind(&mut self, rule: RuleId, age: &TokenStream) {
        let generator = self.generator;
        let (Some(timer), Some(place)) =
            (generator.chart[rule].timer(), generator.layout.memory.timers.of(rule))
        else {
            return;
        };
        let time = match (&timer.delay, generator.delay(rule)) {
            (Delay::Literal { count, .. }, _) => {
                Literal::u64_unsuffixed(*count).into_token_stream()
            }
            (_, computed) => {
                let (name, private) = (format_ident!("__time_{}", rule.0), &generator.private);
                let delay = computed.map(|computed| self.compute(&computed, age));
                self.statements.extend(quote!(let #name = #private::Count::to_raw(#delay);));
                self.variables.push(name.clone());
                quote!(#name)
            }
        };
        self.assign(Store::Timers, place, &time);
    }

    /// Runs a state's `let`s and starts its timers. Its parameters have been defined.
    pub fn own_parts(&mut self, state: StateId) -> Parts {
        let generator = self.generator;
        let (chart, memory) = (generator.chart, &generator.layout.memory);
        for &field in &chart[state].fields {
            if let Some(code) = &chart[field].initialiser {
                let value = generator
                    .initialiser(field)
                    .map_or_else(|| generator.rewritten(code), |it| self.compute(&it, &quote!(0)));
                self.define(field, &value);
            }
        }
        for &rule in chart[state].rules.iter().filter(|&&rule| chart[rule].timer().is_some()) {
            self.wind(rule, &quote!(0));
            if let Some(place) = memory.spent.of(rule) {
                self.assign(Store::Spent, place, &quote!(false));
            }
        }
        if let Some(place) = memory.ages.of(state) {
            self.assign(Store::Ages, place, &quote!(0));
        }
        let value = |&field: &FieldId| {
            let from = self.fields.get(&field).copied().flatten();
            let moved =
                |(from, written)| format_ident!("{}", generator.old(from), span = near(written));
            let name = from.map_or_else(|| generator.new_part(Part::Field(field)), moved);
            (Part::Field(field), quote!(#name))
        };
        chart[state].fields.iter().map(value).collect()
    }

    /// The parts that the states inside `state` store.
    pub fn interior(&mut self, state: StateId, interior: &Interior) -> Parts {
        let generator = self.generator;
        match interior {
            Interior::Children(entries) => {
                entries.iter().flat_map(|entry| self.entry(entry)).collect()
            }
            Interior::Default if generator.has_small_default(state) => {
                self.interior(state, generator.plan.default_of(state))
            }
            Interior::Default => {
                let name = format!("__default_{}", generator.stem(state));
                self.through_function(&name, state, |builder| {
                    builder.interior(state, generator.plan.default_of(state))
                })
            }
            Interior::History(history) => {
                let name = format!("__restore_{}", generator.layout.names.histories[history.0]);
                self.through_function(&name, state, |builder| builder.restore(*history))
            }
        }
    }

    pub fn entry(&mut self, entry: &Entry) -> Parts {
        for (field, computed) in
            entry.target.into_iter().flat_map(|target| self.generator.default_arguments(target))
        {
            // A rule's own arguments have been defined already, where its bindings are in scope.
            if !self.fields.contains_key(&field) {
                let value = self.compute(&computed, &quote!(0));
                self.define(field, &value);
            }
        }
        self.enter(entry.state, |builder| builder.interior(entry.state, &entry.inside))
    }

    /// What `state` adds to its parent's parts, given the way to build what is inside it.
    pub fn enter(&mut self, state: StateId, inside: impl FnOnce(&mut Self) -> Parts) -> Parts {
        let mut parts = self.own_parts(state);
        parts.extend(inside(self));
        self.generator.within_parent(state, parts)
    }

    /// A block of its own, which comes to a tuple of the parts inside `state`.
    pub fn branch(
        &mut self,
        state: StateId,
        build: impl FnOnce(&mut Self) -> Parts,
    ) -> TokenStream {
        let (outer, fields) = (std::mem::take(&mut self.statements), self.fields.clone());
        let parts: BTreeMap<_, _> = build(self).into_iter().collect();
        let statements = std::mem::replace(&mut self.statements, outer);
        self.fields = fields;
        let values =
            tuple(self.generator.layout.parts_inside(state).iter().map(|part| parts.get(part)));
        quote!({ #statements #values })
    }

    /// Puts the tuple of the parts inside `state` in variables.
    pub fn bind(&mut self, state: StateId, value: &TokenStream) -> Parts {
        let parts = self.generator.layout.parts_inside(state);
        let names: Vec<_> = parts.iter().map(|&part| self.generator.new_part(part)).collect();
        let pattern = tuple(&names);
        self.statements.extend(quote!(let #pattern = #value;));
        self.variables.extend(names.iter().cloned());
        parts.into_iter().zip(names.iter().map(|name| quote!(#name))).collect()
    }

    fn through_function(
        &mut self,
        name: &str,
        state: StateId,
        build: impl FnOnce(&mut Builder) -> Parts,
    ) -> Parts {
        let generator = self.generator;
        let function = generator.shared(name, |ident| {
            let mut builder = Builder::new(generator, None);
            let body = generator.ok(builder.branch(state, build));
            let function = generator.constructor(ident, state, &builder.needs, &body);
            generator.shared.borrow_mut().constructor_needs.insert(name.to_owned(), builder.needs);
            function
        });
        let needs =
            generator.shared.borrow().constructor_needs.get(name).cloned().unwrap_or_default();
        let fields: Vec<_> =
            needs.fields.iter().map(|&field| self.lend(field, Access::Write)).collect();
        let drafts = needs.drafts.iter().copied().map(Generator::store_name);
        let (context, finish) = (generator.arguments(Level::Context), generator.finish_call(true));
        let call = quote!(Self::#function(#context #(#fields,)* #(#drafts,)*) #finish);
        self.needs.drafts.extend(needs.drafts);
        self.bind(state, &call)
    }
}

impl Generator<'_> {
    /// A state's parts as its parent holds them: in a variant, unless it is hollow or a region.
    pub(super) fn within_parent(&self, state: StateId, parts: Parts) -> Parts {
        match self.chart[state].parent {
            Some(parent) if self.chart[parent].is_compound() && !self.layout.is_hollow(state) => {
                let slot = self.layout.slot_inside(parent);
                vec![(
                    Part::Slot(slot),
                    self.variant(
                        slot,
                        state,
                        (!parts.is_empty()).then(|| self.initialisers(&parts)),
                    ),
                )]
            }
            _ => parts,
        }
    }

    fn constructor(
        &self,
        name: &Ident,
        state: StateId,
        needs: &Needs,
        body: &TokenStream,
    ) -> TokenStream {
        let fields = needs.fields.iter().map(|&field| {
            let (name, ty) = (self.old(field), self.part_type(Part::Field(field)));
            quote!(#name: &mut #ty,)
        });
        let drafts = needs.drafts.iter().map(|&store| {
            let (name, ty) = (Self::store_name(store), self.store_type(store));
            quote!(#name: &mut #ty,)
        });
        let returns = self.result_type(&tuple(
            self.layout.parts_inside(state).into_iter().map(|part| self.part_type(part)),
        ));
        let (asyncness, context) = (self.asyncness(), self.context_parameter(None));
        quote!(#[inline] #asyncness fn #name(#context #(#fields)* #(#drafts)*) -> #returns { #body })
    }
}

/// A tuple, except that one element stands alone.
fn tuple<T: ToTokens>(elements: impl IntoIterator<Item = T>) -> TokenStream {
    match &elements.into_iter().collect::<Vec<_>>()[..] {
        [only] => quote!(#only),
        elements => quote!((#(#elements),*)),
    }
}
