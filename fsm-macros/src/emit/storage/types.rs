//! The machine's struct, and the private enums inside it.

use fsm_core::chart::StateId;
use fsm_core::{Machine, diagram};
use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};

use super::{Storage, store_name};
use crate::emit::generics;
use crate::emit::rust::{near, none, number};
use crate::layout::{Part, SlotId, StandIn, Store};

impl Storage<'_> {
    pub fn types(&self, machine: &Machine) -> Vec<TokenStream> {
        let enums =
            self.private_slots().flat_map(|slot| [self.slot_enum(slot), self.slot_leaf(slot)]);
        [self.machine_struct(machine)].into_iter().chain(enums).collect()
    }

    pub fn private_slots(&self) -> impl Iterator<Item = SlotId> {
        (0..self.layout.slots.len()).map(SlotId).filter(|&slot| !self.layout[slot].is_plain)
    }

    fn machine_struct(&self, machine: &Machine) -> TokenStream {
        let root = self.chart.root();
        let signature = &self.chart.signature;
        let name = &root.ident;
        let visibility = &signature.visibility;
        let generics = &signature.generics;
        let docs = &root.attributes.doc_tokens;
        let lints = &root.attributes.rust_lints;
        let other = &root.attributes.other;
        let docs =
            if docs.is_empty() { quote!(#[doc = " A state machine."]) } else { docs.clone() };
        let tables = crate::docs::sequel(&root.attributes, &diagram::rustdoc(machine));
        let where_clause = &generics.where_clause;
        let members = self.typed_members(StateId::ROOT);
        let stores = self.layout.memory.stores().map(|store| {
            let name = store_name(store);
            let ty = self.store_type(store);
            quote!(#name: #ty,)
        });
        let phantom = generics::phantom(self.chart).map(|ty| quote!(__generics: #ty,));
        let deferred = self.store_member();
        let members = quote!(#members #(#stores)* #deferred #phantom);
        // rustc offers a missing `derive` where the item starts.
        let item = quote_spanned!(near(signature.start)=> #visibility struct #name #generics #where_clause { #members });
        quote! {
            #docs
            #lints
            #other
            #tables
            #item
        }
    }

    pub fn store_type(&self, store: Store) -> TokenStream {
        let len = number(self.layout.memory.len(store));
        let state = &self.names.state_enum;
        let element = match store {
            Store::Timers | Store::Ages | Store::Countdown => self.names.raw_time(),
            Store::Spent => quote!(::core::primitive::bool),
            Store::History => quote!(::core::option::Option<#state>),
        };
        quote!([#element; #len])
    }

    /// Declares a draft of each store, in which nothing has started.
    pub fn empty_stores(&self) -> TokenStream {
        let declare = |store| {
            let name = store_name(store);
            let len = number(self.layout.memory.len(store));
            let raw = self.names.raw_time();
            let element = match store {
                Store::Timers => quote!(#raw::MAX),
                Store::Ages | Store::Countdown => quote!(0),
                Store::Spent => quote!(false),
                Store::History => none(),
            };
            quote!(let #name = &mut [#element; #len];)
        };
        let private = &self.names.private;
        let deferred =
            self.has_defer.then(|| quote!(let mut __deferred = #private::Deferred::new();));
        self.layout.memory.stores().map(declare).chain(deferred).collect()
    }

    /// The machine's value, from its parts from references named after its stores, and from `__deferred`.
    pub fn machine_value(&self, parts: &[(Part, TokenStream)]) -> TokenStream {
        let parts = self.members(parts);
        let stores = self.layout.memory.stores().map(store_name);
        let phantom =
            generics::phantom(self.chart).map(|_| quote!(__generics: ::core::marker::PhantomData,));
        let deferred = self.has_defer.then(|| quote!(__deferred,));
        quote!(Self { #parts #(#stores: *#stores,)* #deferred #phantom })
    }

    fn typed_members(&self, state: StateId) -> TokenStream {
        let typed: Vec<_> =
            self.layout.parts(state).into_iter().map(|part| (part, self.part_type(part))).collect();
        self.members(&typed)
    }

    pub fn part_type(&self, part: Part) -> TokenStream {
        match part {
            Part::Field(field) => self.chart[field].ty.iter().cloned().collect(),
            Part::Slot(slot) => {
                let name = self.slot_name(slot);
                let (_, arguments, _) = self.chart.signature.generics.split_for_impl();
                if self.is_generic(slot) { quote!(#name #arguments) } else { quote!(#name) }
            }
        }
    }

    /// A slot takes all of the machine's parameters or none, since their bounds may tie them together.
    pub fn is_generic(&self, slot: SlotId) -> bool {
        !self.chart.signature.generics.params.is_empty()
            && self
                .layout
                .fields_inside(self.layout[slot].owner)
                .any(|field| generics::mentions_generics(self.chart, &self.chart[field].ty))
    }

    fn slot_enum(&self, slot: SlotId) -> TokenStream {
        let variants = self.layout[slot].variants.iter().map(|&state| {
            let name = &self.names.variants[state.0];
            let members = self.typed_members(state);
            if members.is_empty() { quote!(#name,) } else { quote!(#name { #members },) }
        });
        let vacant =
            (self.layout[slot].stand_in == Some(StandIn::Vacant)).then(|| quote!(__Vacant,));
        let generics = self.is_generic(slot).then_some(&self.chart.signature.generics);
        let where_clause = generics.map(|generics| &generics.where_clause);
        let phantom = generics
            .and(generics::phantom(self.chart))
            .map(|ty| quote!(__Generics(#ty, ::core::convert::Infallible),));
        let name = self.slot_name(slot);
        let lints = &self.chart.root().attributes.rust_lints;
        quote!(#lints enum #name #generics #where_clause { #(#variants)* #vacant #phantom })
    }

    /// The arms for a slot's variants that are no state, and that no finished step leaves in it.
    pub fn filler_arms(&self, slot: SlotId, vacant: &TokenStream) -> TokenStream {
        let vacant = (self.layout[slot].stand_in == Some(StandIn::Vacant))
            .then(|| quote!(Self::__Vacant => #vacant,));
        let phantom = (self.is_generic(slot) && generics::phantom(self.chart).is_some())
            .then(|| quote!(Self::__Generics(_, __never) => match *__never {},));
        quote!(#vacant #phantom)
    }

    fn slot_leaf(&self, slot: SlotId) -> TokenStream {
        let variants = &self.layout[slot].variants;
        let arms = variants.iter().map(|&state| {
            let variant = &self.names.variants[state.0];
            if self.chart[state].is_compound() {
                let inner = self.layout.slot_inside(state);
                let member = self.members(&[(Part::Slot(inner), quote!(__inner))]);
                let leaf = self.leaf_of(inner, &quote!(*__inner));
                quote!(Self::#variant { #member .. } => #leaf,)
            } else {
                let path = self.names.state_path(state);
                quote!(Self::#variant { .. } => #path,)
            }
        });
        let fillers = self.filler_arms(slot, &self.names.state_path(variants[0]));
        let (parameters, _, where_clause) = self.chart.signature.generics.split_for_impl();
        let (parameters, where_clause) =
            self.is_generic(slot).then_some((parameters, where_clause)).unzip();
        let ty = self.part_type(Part::Slot(slot));
        let state = &self.names.state_enum;
        quote! {
            impl #parameters #ty #where_clause {
                #[inline]
                fn leaf(&self) -> #state {
                    match self { #(#arms)* #fillers }
                }
            }
        }
    }

    /// The innermost state of its lane that the slot at `place` holds.
    pub fn leaf_of(&self, slot: SlotId, place: &TokenStream) -> TokenStream {
        let name = self.slot_name(slot);
        if self.layout[slot].is_plain { place.clone() } else { quote!(#name::leaf(&#place)) }
    }
}
