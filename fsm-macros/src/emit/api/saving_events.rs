//! `Serialize` and `Deserialize` for the enum of a machine's stored events.

use fsm_core::diagnostic::Diagnostic;
use fsm_core::tokens;
use proc_macro2::{TokenStream, TokenTree};
use quote::{quote, quote_spanned};

use crate::emit::generics;
use crate::emit::rust::{none, number, some};
use crate::emit::storage::{PayloadField, Storage, StoredVariant};
use crate::report;

/// The event of an existing enum, if the machine stores nothing that it must be told from.
fn only_existing(variants: &[StoredVariant]) -> Option<(&StoredVariant, &PayloadField)> {
    match variants {
        [only] if only.is_existing => Some((only, only.fields.first()?)),
        _ => None,
    }
}

fn description(StoredVariant { name, fields, .. }: &StoredVariant) -> TokenStream {
    let keys = fields.iter().map(|PayloadField { cfgs, key, .. }| quote!(#cfgs #key));
    quote!(__save::Variant { name: #name, keys: &[#(#keys),*] })
}

pub fn writing(storage: &Storage, bounds: &[TokenStream]) -> TokenStream {
    let header =
        |name| generics::impl_header(storage.chart, &[], &name, &storage.stored_type(), bounds);
    let serialize = |body: TokenStream| {
        let header = header(quote!(__save::serde::Serialize));
        quote!(#header {
            fn serialize<__S: __save::serde::Serializer>(&self, __serializer: __S) -> ::core::result::Result<__S::Ok, __S::Error> { #body }
        })
    };
    if let Some((_, event)) = only_existing(&storage.stored()) {
        let ours = event.variable("field");
        return serialize(storage.match_stored(
            |_| quote_spanned!(event.span=> __save::serde::Serialize::serialize(#ours, __serializer)),
        ));
    }
    let variant = storage.match_stored(|variant| {
        let description = description(variant);
        quote!(&#description)
    });
    let payload = storage.match_stored(|variant| {
        let entries = variant.statements(|field @ PayloadField { key, .. }| {
            let ours = field.variable("field");
            quote_spanned!(field.span=> __M::serialize_entry(__map, #key, #ours)?;)
        });
        quote!(#entries ::core::result::Result::Ok(()))
    });
    let serialize = serialize(quote!(__save::write_event(self, __serializer)));
    let header = header(quote!(__save::WriteEvent));
    let mistakes = refuse_skips(storage);
    quote! {
        #mistakes
        #serialize
        #header {
            fn variant(&self) -> &'static __save::Variant { #variant }

            fn write_payload<__M: __save::serde::ser::SerializeMap>(&self, __map: &mut __M) -> ::core::result::Result<(), __M::Error> { #payload }
        }
    }
}

/// A save doesn't read `#[serde(…)]`, and must not hold what the user meant to keep out of files.
fn refuse_skips(storage: &Storage) -> TokenStream {
    let mut skips = Vec::new();
    for (id, variant) in storage.stored_variants() {
        let of_variant = &storage.chart[id].attributes.other;
        let of_fields = variant.fields.iter().flat_map(|field| &field.attrs);
        find_skips(&Vec::from_iter(quote!(#of_variant #(#of_fields)*)), false, &mut skips);
    }
    let refuse = |skip: &TokenTree| {
        let mistake = Diagnostic::error(
            std::slice::from_ref(skip),
            "a save can't skip any part of a deferred event",
        );
        report::item(
            &mistake.help("wrap the value in a type of your own, and put the attribute there"),
        )
    };
    skips.iter().map(refuse).collect()
}

fn find_skips(list: &[TokenTree], is_in_serde: bool, skips: &mut Vec<TokenTree>) {
    for (at, token) in list.iter().enumerate() {
        if let TokenTree::Group(group) = token {
            let is_serde = tokens::is_word(list.get(at.wrapping_sub(1)), "serde");
            find_skips(&tokens::contents(group), is_serde, skips);
        } else if is_in_serde
            && ["skip", "skip_serializing"].iter().any(|it| tokens::is_word(Some(token), it))
        {
            skips.push(token.clone());
        }
    }
}

pub fn reading(storage: &Storage, bounds: &[TokenStream]) -> TokenStream {
    let header = |name| {
        generics::impl_header(
            storage.chart,
            &[quote!('__de)],
            &name,
            &storage.stored_type(),
            bounds,
        )
    };
    let deserialize = |body: TokenStream| {
        let header = header(quote!(__save::serde::Deserialize<'__de>));
        quote!(#header {
            fn deserialize<__D: __save::serde::Deserializer<'__de>>(__deserializer: __D) -> ::core::result::Result<Self, __D::Error> { #body }
        })
    };
    let variants = storage.stored();
    if let Some((variant, event)) = only_existing(&variants) {
        let load = loader(storage, event);
        let value =
            variant.value(|_| quote_spanned!(event.span=> #load::load_alone(__deserializer)?));
        return deserialize(quote!(::core::result::Result::Ok(#value)));
    }
    let descriptions = variants.iter().map(description);
    let arms = variants.iter().map(|variant| payload_arm(storage, variant));
    let deserialize = deserialize(quote!(__save::read_event(__deserializer)));
    let header = header(quote!(__save::ReadEvent<'__de>));
    let machine = &storage.chart.root().name;
    let none = none();
    quote! {
        #deserialize
        #header {
            const MACHINE: &'static ::core::primitive::str = #machine;
            const VARIANTS: &'static [__save::Variant] = &[#(#descriptions),*];

            fn read_payload<__M: __save::serde::de::MapAccess<'__de>>(
                __variant: &'static __save::Variant, __map: &mut __M,
            ) -> ::core::result::Result<::core::option::Option<Self>, __M::Error> {
                ::core::result::Result::Ok(match __variant.name { #(#arms)* _ => #none })
            }
        }
    }
}

fn payload_arm(storage: &Storage, variant: &StoredVariant) -> TokenStream {
    let name = &variant.name;
    let none = none();
    let places = variant.fields.iter().map(|field @ PayloadField { cfgs, .. }| {
        let place = field.variable("field");
        quote!(#cfgs let mut #place = #none;)
    });
    let reads = variant.fields.iter().map(|field @ PayloadField { cfgs, key, .. }| {
        let (place, load) = (field.variable("field"), loader(storage, field));
        quote!(#cfgs #key => __save::Variant::keep::<_, __M::Error>(__variant, __key, &mut #place, #load::load(__map)?)?,)
    });
    let found = some(quote!(__value));
    let event = some(variant.value(|field| {
        let (place, load) = (field.variable("field"), loader(storage, field));
        let key = format!("{name}.{}", field.key);
        quote!(match #place { #found => __value, #none => #load::load(&mut __save::Absent::<__M::Error>::new(#key))? })
    }));
    let key = some(quote!(__key));
    quote!(#name => {
        #(#places)*
        while let #key = __save::Variant::next_key(__variant, __map)? { match __key { #(#reads)* _ => {} } }
        #event
    })
}

/// `Load` for one part of a payload. Its number follows those of the machine's fields.
pub fn load_trait(storage: &Storage, field: &PayloadField) -> TokenStream {
    let index = number(storage.chart.fields.len() + field.number);
    quote!(__save::Load<'__de, #index>)
}

fn loader(storage: &Storage, field: &PayloadField) -> TokenStream {
    let (ty, load) = (&field.ty, load_trait(storage, field));
    quote!(<#(#ty)* as #load>)
}
