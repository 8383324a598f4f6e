//! `Serialize` and `Deserialize`. The runtime knows the format; this gives it the chart and the fields.

use std::collections::HashMap;

use fsm_core::chart::{Chart, Delay, Derive, FieldId, RuleId, StateId, TimeKind, TimerKind};
use fsm_core::diagnostic::Diagnostic;
use fsm_core::tokens;
use proc_macro2::{Literal, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};

use super::saving_events;
use crate::emit::generics;
use crate::emit::names::{Names, position};
use crate::emit::rust::{near, none, number, path_token, some};
use crate::emit::storage::{Access, Storage, store_name};
use crate::layout::{Part, SlotId, Store};
use crate::report;

pub struct Saving<'a> {
    chart: &'a Chart,
    names: &'a Names<'a>,
    storage: &'a Storage<'a>,
}

impl<'a> Saving<'a> {
    pub fn new(storage: &'a Storage) -> Self {
        Self { chart: storage.chart, names: storage.names, storage }
    }

    pub fn serialize(&self, derive: &Derive) -> TokenStream {
        self.needing_serde(derive, &self.writing())
    }

    pub fn deserialize(&self, derive: &Derive) -> TokenStream {
        self.needing_serde(derive, &self.reading())
    }

    fn needing_serde(&self, derive: &Derive, items: &TokenStream) -> TokenStream {
        let private = &self.names.private;
        let path = derive.path.clone().into_iter().collect::<Vec<_>>();
        let mistake = Diagnostic::error(
            &path[..],
            "saving a machine needs the feature `serde` of `fsm-runtime`",
        );
        let mistake = report::item(
            &mistake.help("add `features = [\"serde\"]` to the dependency in Cargo.toml"),
        );
        let shape = self.shape();
        // The `use` keeps the user's import of the derive from being reported as unused.
        let path = path.iter().map(|token| path_token(token, token.span()));
        quote! {
            #private::if_serde! {
                { const _: () = { use #(#path)* as _; use #private::save as __save; const __SHAPE: &__save::Shape = &#shape; #items }; }
                else { #mistake }
            }
        }
    }

    /// `Chase.fuse`; the machine's own things have no prefix.
    fn key(&self, state: StateId, name: &str) -> String {
        if state == StateId::ROOT {
            name.to_owned()
        } else {
            format!("{}.{name}", self.chart[state].name)
        }
    }

    /// The start of a timer's key: its state, keyword, and name or targets.
    fn timer_key(&self, id: RuleId, kind: TimerKind) -> String {
        let keyword = match kind {
            TimerKind::After => "after".to_owned(),
            TimerKind::Every => "every".to_owned(),
            TimerKind::Named(timer) => format!("timer {}", self.chart[timer].name),
        };
        let targets = self.chart[id]
            .arms
            .iter()
            .flat_map(|arm| &arm.targets)
            .map(|&target| self.chart.name_of(self.chart[target].node));
        let words: Vec<_> = [keyword.as_str()].into_iter().chain(targets).collect();
        self.key(self.chart[id].source, &words.join(" "))
    }

    fn shape(&self) -> TokenStream {
        let chart = self.chart;
        let memory = &self.storage.layout.memory;
        let option = |value: Option<Literal>| value.map_or_else(none, some);
        let fields = chart.field_ids().map(|id| {
            let field = &chart[id];
            let is_data = chart.sub_machine_in(id).is_none();
            let kind = if is_data { quote!(Field) } else { quote!(SubMachine) };
            (self.key(field.state, &field.name), field.state, kind)
        });
        let mut uses: HashMap<String, usize> = HashMap::new();
        let timers = chart.rule_ids().filter_map(|id| {
            let timer = chart[id].timer()?;
            let place = number(memory.timers.of(id)?);
            let key = self.timer_key(id, timer.kind);
            let nth = *uses.entry(key.clone()).and_modify(|count| *count += 1).or_insert(1);
            let mut key = if nth == 1 { key } else { format!("{key} #{nth}") };
            let start = match &timer.delay {
                Delay::Literal { count, text } => {
                    if chart[id].declared_timer().is_none() {
                        key = format!("{key} ({text})");
                    }
                    quote!(Literal(#count))
                }
                Delay::Computed(_) | Delay::Optional(_) => quote!(Computed),
                Delay::Unset => quote!(Stopped),
            };
            let spent = option(memory.spent.of(id).map(number));
            Some((
                key,
                chart[id].source,
                quote!(Timer { place: #place, spent: #spent, start: __save::Start::#start }),
            ))
        });
        let ages = chart.state_ids().filter_map(|state| {
            let place = number(memory.ages.of(state)?);
            Some((
                if state == StateId::ROOT { "self".to_owned() } else { chart[state].name.clone() },
                state,
                quote!(Elapsed { place: #place }),
            ))
        });
        let histories =
            chart.histories.iter().zip(&memory.histories).map(|(history, (first, lanes))| {
                let first = number(*first);
                let lanes = lanes.iter().copied().map(number);
                let deep = history.deep;
                (
                    history.name.clone(),
                    history.parent,
                    quote!(History { first: #first, lanes: &[#(#lanes),*], deep: #deep }),
                )
            });
        let entries =
            fields.chain(timers).chain(ages).chain(histories).map(|(key, state, kind)| {
                let state = position(state);
                quote!(__save::Entry { key: #key, state: #state, kind: __save::Kind::#kind })
            });
        let unit = match chart.signature.time {
            TimeKind::Duration => "ns",
            TimeKind::Millis => "ms",
            TimeKind::Ticks => "ticks",
        };
        let endings = chart.endings().map(position);
        quote!(__save::Shape { unit: #unit, endings: &[#(#endings),*], entries: &[#(#entries),*] })
    }

    /// `Stores { … }`, with `lend` for each array that the machine has, and `empty` for the others.
    fn stores(
        &self,
        lend: impl Fn(&proc_macro2::Ident) -> TokenStream,
        empty: &TokenStream,
    ) -> TokenStream {
        let [timers, spent, ages, history] =
            [Store::Timers, Store::Spent, Store::Ages, Store::History].map(|store| {
                if self.storage.layout.memory.len(store) > 0 {
                    lend(&store_name(store))
                } else {
                    empty.clone()
                }
            });
        quote!(__save::Stores { timers: #timers, spent: #spent, ages: #ages, history: #history })
    }

    /// A machine that needs nothing of version 2 keeps to 1, which every release reads.
    fn version(&self) -> Option<TokenStream> {
        (self.storage.has_defer
            || !(self.chart.timers.is_empty() && self.chart.sub_machines.is_empty()))
        .then(|| {
            quote!(
                const VERSION: ::core::primitive::u32 = 2;
            )
        })
    }

    fn writing(&self) -> TokenStream {
        let private = &self.names.private;
        let state = &self.names.state_enum;
        let machine = generics::machine_type(self.chart);
        let raw = self.names.raw_time();
        let bounds = generics::data_bounds(self.chart, &quote!(__save::serde::Serialize));
        let fields_header =
            generics::impl_header(self.chart, &[], &quote!(__save::WriteFields), &machine, &bounds);
        let header = generics::impl_header(
            self.chart,
            &[],
            &quote!(__save::serde::Serialize),
            &machine,
            &bounds,
        );
        let arms = self.chart.field_ids().map(|field| {
            let index = number(field.0);
            let value = self.storage.field_of(&quote!(self), field, Access::Read);
            let write = quote_spanned!(near(self.chart[field].ident.span())=> __M::serialize_entry(__map, __key, __value)?);
            let pattern = if self.storage.is_machine_field(field) { quote!(__value) } else { some(quote!(__value)) };
            quote!(#index => if let #pattern = #value { #write },)
        });
        let timers = self.storage.timers_now();
        let lend = |name: &proc_macro2::Ident| {
            if *name == store_name(Store::Timers) { quote!(&#timers) } else { quote!(&self.#name) }
        };
        let stores = self.stores(lend, &quote!(&[]));
        let version = self.version();
        let events = self.storage.has_defer.then(|| saving_events::writing(self.storage, &bounds));
        let deferred = self.storage.waiting(&quote!(self)).map(|events| {
            quote! {
                fn write_deferred<__W: __save::serde::ser::SerializeStruct>(
                    &self, __key: &'static ::core::primitive::str, __parts: &mut __W,
                ) -> ::core::result::Result<(), __W::Error> {
                    __W::serialize_field(__parts, __key, &#events)
                }
            }
        });
        quote! {
            #events

            #[doc(hidden)]
            #fields_header {
                #version
                #deferred

                fn write_field<__M: __save::serde::ser::SerializeMap>(
                    &self, __field: ::core::primitive::usize, __key: &'static ::core::primitive::str, __map: &mut __M,
                ) -> ::core::result::Result<(), __M::Error> {
                    match __field { #(#arms)* _ => {} }
                    ::core::result::Result::Ok(())
                }
            }

            #header {
                fn serialize<__S: __save::serde::Serializer>(&self, __serializer: __S) -> ::core::result::Result<__S::Ok, __S::Error> {
                    let __leaves = <Self as #private::Lanes<#state>>::leaves(self);
                    let __writer = __save::Writer::<_, _, #raw> { shape: __SHAPE, fields: self, leaves: &__leaves, stores: #stores };
                    __save::serde::Serialize::serialize(&__writer, __serializer)
                }
            }
        }
    }

    fn reading(&self) -> TokenStream {
        let chart = self.chart;
        let generics = &self.chart.signature.generics;
        let none = none();
        let mut bounds =
            generics::data_bounds(self.chart, &quote!(__save::serde::Deserialize<'__de>));
        // Only its type knows whether a field borrows from the save: `&str` does, and `Cow` doesn't.
        let may_borrow = |&field: &FieldId| {
            let ty = &chart[field].ty;
            has_lifetime(ty) && !self.holds_machine(ty)
        };
        bounds.extend(chart.field_ids().filter(may_borrow).map(|field| {
            let ty = self.storage.part_type(Part::Field(field));
            let index = number(field.0);
            quote!(#ty: __save::Load<'__de, #index>)
        }));
        for field in self.storage.stored().iter().flat_map(|variant| &variant.fields) {
            if has_lifetime(&field.ty) && !self.holds_machine(&field.ty) && field.cfgs.is_empty() {
                let (ty, load) = (&field.ty, saving_events::load_trait(self.storage, field));
                bounds.push(quote!(#(#ty)*: #load));
            }
        }
        let (_, arguments, where_clause) = generics.split_for_impl();
        let de = [quote!('__de)];
        let fields_header = generics::impl_header(
            self.chart,
            &de,
            &quote!(__save::ReadFields<'__de>),
            &quote!(__Fields #arguments),
            &bounds,
        );
        let header = generics::impl_header(
            self.chart,
            &de,
            &quote!(__save::serde::Deserialize<'__de>),
            &generics::machine_type(self.chart),
            &bounds,
        );
        let members: Vec<_> =
            chart.field_ids().map(|field| self.storage.member(Part::Field(field))).collect();
        let types = chart.field_ids().map(|field| self.storage.part_type(Part::Field(field)));
        let phantom = generics::phantom(self.chart)
            .unwrap_or_else(|| quote!(::core::marker::PhantomData<()>));
        let arms = chart.field_ids().zip(&members).map(|(field, member): (FieldId, _)| {
            let index = number(field.0);
            let span = near(chart[field].ident.span());
            let value = some(if may_borrow(&field) {
                quote_spanned!(span=> __save::Load::<'__de, #index>::load(__map)?)
            } else {
                quote_spanned!(span=> __M::next_value(__map)?)
            });
            quote!(#index => self.#member = #value,)
        });
        let declare_stores = self.storage.empty_stores();
        let stores = self.stores(ToTokens::to_token_stream, &quote!(&mut []));
        let raw = self.names.raw_time();
        let lanes = number(chart.lanes.len());
        let machine = some(self.storage.machine_value(&self.loaded_parts(StateId::ROOT)));
        let private = &self.names.private;
        let version = self.version();
        let store = self.storage.store_member();
        let if_defers = |code: TokenStream| self.storage.has_defer.then_some(code);
        let events = self.storage.has_defer.then(|| saving_events::reading(self.storage, &bounds));
        let deferred = if_defers(quote! {
            fn read_deferred<__D: __save::serde::Deserializer<'__de>>(
                &mut self, __machine: &'static ::core::primitive::str, __deserializer: __D,
            ) -> ::core::result::Result<::core::primitive::usize, __D::Error> {
                __save::read_events(&mut self.__deferred, __machine, __deserializer)
            }
        });
        let lend_store = if_defers(quote!(__deferred,));
        let take_store = if_defers(quote!(__deferred = __fields.__deferred;));
        quote! {
            struct __Fields #generics #where_clause { #(#members: ::core::option::Option<#types>,)* #store __generics: #phantom }

            #events

            #fields_header {
                #version
                #deferred

                fn read_field<__M: __save::serde::de::MapAccess<'__de>>(
                    &mut self, __field: ::core::primitive::usize, __map: &mut __M,
                ) -> ::core::result::Result<(), __M::Error> {
                    match __field { #(#arms)* _ => {} }
                    ::core::result::Result::Ok(())
                }
            }

            #header {
                fn deserialize<__D: __save::serde::Deserializer<'__de>>(__deserializer: __D) -> ::core::result::Result<Self, __D::Error> {
                    #declare_stores
                    let mut __fields: __Fields #arguments = __Fields { #(#members: #none,)* #lend_store __generics: ::core::marker::PhantomData };
                    let __seen = &mut [false; <[__save::Entry]>::len(__SHAPE.entries)];
                    let __reader = __save::Reader::<_, _, #raw, #lanes> { shape: __SHAPE, fields: &mut __fields, seen: __seen, leaves: [#none; #lanes], stores: #stores };
                    let __leaves = __save::Reader::read(__reader, __deserializer)?;
                    #take_store
                    ::core::option::Option::ok_or_else(#private::scoped(|| #machine), || <__D::Error as __save::serde::de::Error>::custom("the save is incomplete"))
                }
            }
        }
    }

    /// A bound on such a type would depend on itself.
    fn holds_machine(&self, ty: &[TokenTree]) -> bool {
        let mut is_named = false;
        tokens::each_name(ty.iter().cloned(), &mut |name| {
            is_named |= *name == self.chart.root().ident
        });
        is_named
    }

    /// A state's parts, taken from `__leaves` and `__fields`, which the runtime has checked.
    fn loaded_parts(&self, state: StateId) -> Vec<(Part, TokenStream)> {
        let value = |part| match part {
            Part::Slot(slot) => self.loaded_slot(slot),
            Part::Field(_) => {
                let member = self.storage.member(part);
                quote!(::core::option::Option::take(&mut __fields.#member)?)
            }
        };
        self.storage.layout.parts(state).into_iter().map(|part| (part, value(part))).collect()
    }

    fn loaded_slot(&self, slot: SlotId) -> TokenStream {
        let lane = number(self.chart[self.storage.layout[slot].owner].lane);
        let private = &self.names.private;
        let none = none();
        if self.storage.layout[slot].is_plain {
            return quote!(__leaves[#lane]?);
        }
        let arms = self.storage.layout[slot].variants.iter().map(|&state| {
            let path = self.names.state_path(state);
            let parts = self.loaded_parts(state);
            let value = self.storage.variant(
                slot,
                state,
                (!parts.is_empty()).then(|| self.storage.members(&parts)),
            );
            quote!(__leaf if #private::contains(#path, __leaf) => #value,)
        });
        quote!(match __leaves[#lane]? { #(#arms)* _ => return #none })
    }
}

fn has_lifetime(ty: &[TokenTree]) -> bool {
    ty.iter().any(|token| match token {
        TokenTree::Group(group) => has_lifetime(&tokens::contents(group)),
        _ => tokens::is_punct(Some(token), '\''),
    })
}
