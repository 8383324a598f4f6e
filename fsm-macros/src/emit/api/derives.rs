//! The standard derives, written out so that they see a machine's meaning and not its layout:
//! leftovers in its stores don't count, and a parameter that only names the context gets no bound.

use fsm_core::chart::{Chart, Derive, Derived, FieldId, StateId};
use proc_macro2::{TokenStream, TokenTree};
use quote::{quote, quote_spanned};

use super::saving::Saving;
use super::stored_derives::stored_derive;
use crate::emit::generics;
use crate::emit::names::Names;
use crate::emit::rust::{near, none, number, some};
use crate::emit::storage::{Access, Storage, store_name};
use crate::layout::{Part, SlotId, Store};

struct Derives<'a> {
    chart: &'a Chart,
    names: &'a Names<'a>,
    storage: &'a Storage<'a>,
}

pub fn derives(storage: &Storage) -> Vec<TokenStream> {
    let derives = Derives { chart: storage.chart, names: storage.names, storage };
    let mut items = Vec::new();
    for derive in &storage.chart.signature.derives {
        let conditions = &derive.conditions;
        for item in derives.derive(derive).into_iter().chain(stored_derive(storage, derive.derived))
        {
            items.push(quote!(#(#[cfg(#conditions)])* #item));
        }
    }
    items
}

/// An unmet bound is reported at its type only if the trait's path stands there too.
fn eq_bound(ty: &[TokenTree]) -> TokenStream {
    let span = ty.last().map_or_else(proc_macro2::Span::call_site, TokenTree::span);
    quote_spanned!(span=> #(#ty)*: ::core::cmp::Eq)
}

impl Derives<'_> {
    fn derive(&self, derive: &Derive) -> Vec<TokenStream> {
        let span = near(
            derive
                .path
                .clone()
                .into_iter()
                .last()
                .map_or_else(proc_macro2::Span::call_site, |name| name.span()),
        );
        let on_machine = |name: TokenStream, extra_bounds: Vec<TokenStream>, items: TokenStream| {
            let header = generics::impl_header(
                self.chart,
                &[],
                &name,
                &generics::machine_type(self.chart),
                &[generics::data_bounds(self.chart, &name), extra_bounds].concat(),
            );
            quote!(#header { #items })
        };
        match derive.derived {
            Derived::Debug => {
                vec![on_machine(quote!(::core::fmt::Debug), Vec::new(), self.debug())]
            }
            Derived::PartialEq => {
                vec![on_machine(quote!(::core::cmp::PartialEq), Vec::new(), self.partial_eq())]
            }
            Derived::Hash => vec![on_machine(quote!(::core::hash::Hash), Vec::new(), self.hash())],
            Derived::Eq => {
                let stored = self.storage.stored();
                let payloads =
                    stored.iter().flat_map(|it| &it.fields).filter(|it| it.cfgs.is_empty());
                let concrete = self
                    .chart
                    .fields
                    .iter()
                    .map(|field| &field.ty)
                    .chain(payloads.map(|field| &field.ty))
                    .filter(|ty| !generics::mentions_generics(self.chart, ty));
                vec![on_machine(
                    quote!(::core::cmp::Eq),
                    concrete.map(|ty| eq_bound(ty)).collect(),
                    quote!(),
                )]
            }
            Derived::Copy => {
                let name = quote_spanned!(span=> ::core::marker::Copy);
                let slots = self
                    .storage
                    .private_slots()
                    .map(|slot| self.on_slot(slot, &name, span, &quote!()));
                slots.chain([on_machine(name.clone(), Vec::new(), quote!())]).collect()
            }
            Derived::Clone => {
                let name = quote!(::core::clone::Clone);
                let slots = self
                    .storage
                    .private_slots()
                    .map(|slot| self.on_slot(slot, &name, span, &self.clone_slot(slot)));
                slots.chain([on_machine(name.clone(), Vec::new(), self.clone_machine())]).collect()
            }
            Derived::Serialize => vec![Saving::new(self.storage).serialize(derive)],
            Derived::Deserialize => vec![Saving::new(self.storage).deserialize(derive)],
        }
    }

    /// A slot whose data lacks `Copy` is reported at its type, so that stands at the derive's `span`.
    fn on_slot(
        &self,
        slot: SlotId,
        name: &TokenStream,
        span: proc_macro2::Span,
        items: &TokenStream,
    ) -> TokenStream {
        let moved = |mut token: TokenTree| {
            token.set_span(token.span().located_at(span));
            token
        };
        let ty: TokenStream =
            self.storage.part_type(Part::Slot(slot)).into_iter().map(moved).collect();
        let header = if self.storage.is_generic(slot) {
            generics::impl_header(
                self.chart,
                &[],
                name,
                &ty,
                &generics::data_bounds(self.chart, name),
            )
        } else {
            quote!(#[automatically_derived] impl #name for #ty)
        };
        quote!(#header { #items })
    }

    /// Where an error about a part's missing trait belongs: at its type.
    fn span_of_part(&self, part: Part) -> proc_macro2::Span {
        match part {
            Part::Field(field) => near(self.chart[field].ident.span()),
            Part::Slot(_) => proc_macro2::Span::call_site(),
        }
    }

    fn clones(&self, state: StateId, prefix: &TokenStream) -> Vec<(Part, TokenStream)> {
        let clone = |part| {
            let mut member = self.storage.member(part);
            let ty = self.storage.part_type(part);
            member.set_span(self.span_of_part(part));
            (part, quote!(<#ty as ::core::clone::Clone>::clone(#prefix #member)))
        };
        self.storage.layout.parts(state).into_iter().map(clone).collect()
    }

    fn clone_slot(&self, slot: SlotId) -> TokenStream {
        let arms = self.storage.layout[slot].variants.iter().map(|&state| {
            let variant = &self.names.variants[state.0];
            let members = self.storage.bind_members(state);
            let clones = self.storage.members(&self.clones(state, &quote!()));
            quote!(Self::#variant { #members } => Self::#variant { #clones },)
        });
        let fillers = self.storage.filler_arms(slot, &quote!(Self::__Vacant));
        quote!(#[inline] fn clone(&self) -> Self { match self { #(#arms)* #fillers } })
    }

    fn clone_machine(&self) -> TokenStream {
        let stores = self.storage.layout.memory.stores().map(store_name);
        let value = self.storage.machine_value(&self.clones(StateId::ROOT, &quote!(&self.)));
        let deferred = (self.storage.has_defer)
            .then(|| quote!(let __deferred = ::core::clone::Clone::clone(&self.__deferred);));
        quote!(#[inline] fn clone(&self) -> Self { #(let #stores = &self.#stores;)* #deferred #value })
    }

    /// Everything that tells one machine's situation from another's, as references into `machine`.
    fn situation(&self, machine: &TokenStream) -> Vec<(proc_macro2::Span, TokenStream)> {
        let private = &self.names.private;
        let state = &self.names.state_enum;
        let memory = &self.storage.layout.memory;
        let mut values = vec![quote!(&<Self as #private::Lanes<#state>>::leaves(#machine))];
        values.extend(self.storage.has_timers().then(|| quote!(&Self::__running(#machine))));
        values.extend((memory.len(Store::History) > 0).then(|| quote!(&#machine.__history)));
        values.extend(self.storage.waiting(machine).map(|events| quote!(&#events)));
        for (place, users) in memory.ages.users.iter().enumerate() {
            let is_active = |&user: &StateId| {
                let path = self.names.state_path(user);
                if user == StateId::ROOT {
                    quote!(true)
                } else {
                    quote!(Self::is_in(#machine, #path))
                }
            };
            let tests = users.iter().map(is_active);
            let place = number(place);
            let age = some(quote!(#machine.__ages[#place]));
            let none = none();
            values.push(
                quote!(&if !Self::is_done(#machine) && (#(#tests)||*) { #age } else { #none }),
            );
        }
        let field = |field: FieldId| {
            let value = self.storage.field_of(machine, field, Access::Read);
            let span = self.span_of_part(Part::Field(field));
            (span, quote_spanned!(span=> &(#value)))
        };
        values
            .into_iter()
            .map(|value| (proc_macro2::Span::call_site(), value))
            .chain(self.chart.field_ids().map(field))
            .collect()
    }

    fn partial_eq(&self) -> TokenStream {
        let pairs = self.situation(&quote!(self)).into_iter().zip(self.situation(&quote!(__other)));
        let tests = pairs.map(|((span, ours), (_, theirs))| quote_spanned!(span=> ::core::cmp::PartialEq::eq(#ours, #theirs)));
        quote!(fn eq(&self, __other: &Self) -> ::core::primitive::bool { #(#tests)&&* })
    }

    fn hash(&self) -> TokenStream {
        let values = self.situation(&quote!(self)).into_iter().map(
            |(span, value)| quote_spanned!(span=> ::core::hash::Hash::hash(#value, __hasher);),
        );
        quote!(fn hash<__H: ::core::hash::Hasher>(&self, __hasher: &mut __H) { #(#values)* })
    }

    fn debug(&self) -> TokenStream {
        let private = &self.names.private;
        let name = &self.chart.root().name;
        let fields = self.chart.field_ids().map(|field| {
            let name = &self.chart[field].name;
            let value = self.storage.field_of(&quote!(self), field, Access::Read);
            let show = quote_spanned!(self.span_of_part(Part::Field(field))=> ::core::fmt::DebugStruct::field(&mut __text, #name, __value););
            let found = some(quote!(__value));
            if self.storage.is_machine_field(field) { quote!(let __value = #value; #show) } else { quote!(if let #found = #value { #show }) }
        });
        let deferred = self.storage.waiting(&quote!(self)).into_iter();
        quote! {
            fn fmt(&self, __formatter: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                let mut __text = ::core::fmt::Formatter::debug_struct(__formatter, #name);
                ::core::fmt::DebugStruct::field(&mut __text, "active", &#private::List(Self::active(self)));
                #(#fields)*
                #(::core::fmt::DebugStruct::field(&mut __text, "deferred", &#deferred);)*
                ::core::fmt::DebugStruct::finish(&mut __text)
            }
        }
    }
}
