//! The machine's generic parameters, on the items that repeat them.

use fsm_core::chart::{Chart, EventType};
use fsm_core::tokens;
use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote};

use super::rust::generated;

/// `Drone<T>`
pub fn machine_type(chart: &Chart) -> TokenStream {
    let name = generated(&chart.root().ident);
    let (_, arguments, _) = chart.signature.generics.split_for_impl();
    quote!(#name #arguments)
}

pub fn inherent_impl(chart: &Chart, items: TokenStream) -> TokenStream {
    let (parameters, _, where_clause) = chart.signature.generics.split_for_impl();
    let lints = &chart.root().attributes.rust_lints;
    let machine = machine_type(chart);
    quote!(#lints impl #parameters #machine #where_clause { #items })
}

/// `impl<…> Trait for Type where …`, with `bounds` added to the machine's own.
pub fn impl_header(
    chart: &Chart,
    extra: &[TokenStream],
    name: &TokenStream,
    ty: &TokenStream,
    bounds: &[TokenStream],
) -> TokenStream {
    let generics = &chart.signature.generics;
    let without_default = |parameter: &syn::GenericParam| {
        let mut parameter = parameter.clone();
        match &mut parameter {
            syn::GenericParam::Type(parameter) => parameter.default = None,
            syn::GenericParam::Const(parameter) => parameter.default = None,
            syn::GenericParam::Lifetime(_) => {}
        }
        quote!(#parameter)
    };
    let is_lifetime = |parameter: &TokenStream| {
        tokens::is_punct(parameter.clone().into_iter().next().as_ref(), '\'')
    };
    let (lifetimes, others): (Vec<_>, Vec<_>) = generics
        .params
        .iter()
        .map(without_default)
        .chain(extra.iter().cloned())
        .partition(is_lifetime);
    let parameters = (!lifetimes.is_empty() || !others.is_empty())
        .then(|| quote!(<#(#lifetimes,)* #(#others),*>));
    let own = generics
        .where_clause
        .iter()
        .flat_map(|clause| &clause.predicates)
        .map(|bound| quote!(#bound));
    let bounds: Vec<_> = own.chain(bounds.iter().cloned()).collect();
    let where_clause = (!bounds.is_empty()).then(|| quote!(where #(#bounds),*));
    let lints = &chart.root().attributes.rust_lints;
    quote!(#lints #[automatically_derived] impl #parameters #name for #ty #where_clause)
}

/// A type that uses every parameter and holds none of them, if there are any to use.
pub fn phantom(chart: &Chart) -> Option<TokenStream> {
    let generics = &chart.signature.generics;
    let lifetimes =
        generics.lifetimes().map(|parameter| &parameter.lifetime).map(|name| quote!(&#name ()));
    let types = generics
        .type_params()
        .map(|parameter| &parameter.ident)
        .map(|name| quote!(::core::marker::PhantomData<#name>));
    let used: Vec<_> = lifetimes.chain(types).collect();
    (!used.is_empty()).then(|| quote!(::core::marker::PhantomData<fn() -> (#(#used,)*)>))
}

pub fn mentions_generics(chart: &Chart, ty: &[TokenTree]) -> bool {
    mentions(ty, &parameter_names(&chart.signature.generics))
}

/// The event enum's parameters. One written bare gets those of the machine's bounds that the
/// enum can't do without: `?Sized`, and its traits if a payload names an associated type.
pub fn with_needed_bounds(
    chart: &Chart,
    generics: &syn::Generics,
    payloads: &[TokenTree],
) -> syn::Generics {
    let own = parameter_names(generics);
    let mut foreign = parameter_names(&chart.signature.generics);
    foreign.retain(|name| !own.contains(name));
    let mut generics = generics.clone();
    for parameter in generics.type_params_mut().filter(|it| it.bounds.is_empty()) {
        let needs_traits = is_projected(&parameter.ident, payloads);
        let is_needed = |bound: &&syn::TypeParamBound| {
            let bound: Vec<_> = bound.to_token_stream().into_iter().collect();
            tokens::is_punct(bound.first(), '?') || (needs_traits && !mentions(&bound, &foreign))
        };
        parameter.bounds =
            bounds_of(chart, &parameter.ident).into_iter().filter(is_needed).cloned().collect();
    }
    generics
}

/// The bounds on one of the machine's type parameters, those in its `where` clause included.
fn bounds_of<'c>(chart: &'c Chart, name: &Ident) -> Vec<&'c syn::TypeParamBound> {
    let generics = &chart.signature.generics;
    let inline = generics.type_params().filter(|it| it.ident == *name).map(|it| &it.bounds);
    let predicates = generics.where_clause.iter().flat_map(|clause| &clause.predicates);
    let in_where = predicates.filter_map(|predicate| match predicate {
        syn::WherePredicate::Type(it) if *name == it.bounded_ty.to_token_stream().to_string() => {
            Some(&it.bounds)
        }
        _ => None,
    });
    inline.chain(in_where).flatten().collect()
}

/// The type in `events: Path`, if a `defer` may store its events.
pub fn deferred_enum(chart: &Chart) -> Option<&[TokenTree]> {
    match &chart.signature.events {
        Some(EventType::Existing(ty)) if chart.defers_existing() => Some(ty),
        _ => None,
    }
}

/// What a derive asks of the parameters: `bound` on those that the data or a deferred event holds,
/// and on no other. Only a sub-machine knows which of its own it holds, so it is bounded whole.
pub fn data_bounds(chart: &Chart, bound: &TokenStream) -> Vec<TokenStream> {
    let mut bounded = Vec::new();
    for id in chart.field_ids() {
        let ty = &chart[id].ty;
        let earlier = bounded.len();
        held_parameters(chart, ty, ty, &mut bounded);
        if bounded.len() > earlier && chart.sub_machine_in(id).is_some() {
            bounded.truncate(earlier);
            bounded.push(ty.clone());
        }
    }
    let deferred = chart.events.iter().filter(|event| event.is_deferred);
    for field in deferred.flat_map(|event| &event.declaration).flat_map(|it| &it.fields) {
        let ty = Vec::from_iter(field.ty.to_token_stream());
        held_parameters(chart, &ty, &ty, &mut bounded);
    }
    if let Some(ty) = deferred_enum(chart) {
        held_parameters(chart, ty, ty, &mut bounded);
    }
    let mut seen = std::collections::HashSet::new();
    bounded.retain(|ty| seen.insert(tokens::print(ty)));
    bounded.iter().map(|ty| quote!(#(#ty)*: #bound)).collect()
}

fn held_parameters(
    chart: &Chart,
    whole: &[TokenTree],
    part: &[TokenTree],
    held: &mut Vec<Vec<TokenTree>>,
) {
    for (at, token) in part.iter().enumerate() {
        match (token, &part[at + 1..]) {
            (TokenTree::Group(group), _) => {
                held_parameters(chart, whole, &tokens::contents(group), held)
            }
            (TokenTree::Ident(name), after)
                if chart.signature.generics.type_params().any(|it| it.ident == *name) =>
            {
                let is_plain_projection =
                    tokens::operator(after) == "::" && !tokens::is_punct(after.get(3), '<');
                held.push(match part.get(at..at + 4) {
                    Some(projection) if is_plain_projection => projection.to_vec(),
                    _ if tokens::operator(after) == "::"
                        || tokens::is_word(after.first(), "as") =>
                    {
                        whole.to_vec()
                    }
                    _ => vec![token.clone()],
                });
            }
            _ => {}
        }
    }
}

fn parameter_names(generics: &syn::Generics) -> Vec<Ident> {
    let name_of = |parameter: &syn::GenericParam| match parameter {
        syn::GenericParam::Lifetime(parameter) => parameter.lifetime.ident.clone(),
        syn::GenericParam::Type(parameter) => parameter.ident.clone(),
        syn::GenericParam::Const(parameter) => parameter.ident.clone(),
    };
    generics.params.iter().map(name_of).collect()
}

fn mentions(ty: &[TokenTree], names: &[Ident]) -> bool {
    let mut is_mentioned = false;
    if !names.is_empty() {
        tokens::each_name(ty.iter().cloned(), &mut |name| is_mentioned |= names.contains(name));
    }
    is_mentioned
}

/// Whether the types hold a `T::Item` or a `<T as Trait>::Item`, for the `T` given.
fn is_projected(parameter: &Ident, types: &[TokenTree]) -> bool {
    types.iter().enumerate().any(|(at, token)| match (token, &types[at + 1..]) {
        (TokenTree::Group(group), _) => is_projected(parameter, &tokens::contents(group)),
        (TokenTree::Ident(name), after) if name == parameter => {
            tokens::operator(after) == "::" || tokens::is_word(after.first(), "as")
        }
        _ => false,
    })
}
