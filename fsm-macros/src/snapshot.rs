//! Pins the flashlight's expansion, and the manual's excerpt of it, and how expansions call.

use std::collections::BTreeSet;
use std::path::Path;
use std::{env, fs};

use fsm_core::tokens::is_punct;
use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::quote;

const CHART: &str = "../examples/flashlight/machine.rs";
const SNAPSHOT: &str = "../docs/flashlight-expanded.rs";
const PAGE: &str = "../docs/performance.md";

fn read(path: &str) -> String {
    fs::read_to_string(path).unwrap().replace("\r\n", "\n")
}

#[test]
fn the_flashlight_expands_as_pinned() {
    let items = syn::parse_file(&read(CHART)).unwrap().items;
    let Some(syn::Item::Macro(call)) = items.last() else { panic!("the chart should come last") };
    let machine = &mut fsm_core::compile(call.mac.tokens.clone()).machines[0];
    fsm_core::program::passes::optimise(&machine.chart, &mut machine.program, &[]);
    let items = crate::emit::items(machine, None, &quote!(fsm_runtime));
    let expansion = prettyplease::unparse(&syn::parse2(quote!(#(#items)*)).unwrap());
    if env::var("SNAPSHOT").is_ok_and(|mode| mode == "overwrite") {
        fs::write(SNAPSHOT, &expansion).unwrap();
    }
    assert!(expansion == read(SNAPSHOT), "to see the change, run with SNAPSHOT=overwrite and diff");
}

/// The names after a `.` that are called, in these tokens.
fn method_calls(tokens: TokenStream, names: &mut BTreeSet<String>) {
    let tokens: Vec<_> = tokens.into_iter().collect();
    for (at, token) in tokens.iter().enumerate() {
        let TokenTree::Group(group) = token else { continue };
        if let [.., dot, TokenTree::Ident(name)] = &tokens[..at]
            && is_punct(Some(dot), '.')
            && group.delimiter() == Delimiter::Parenthesis
        {
            names.insert(name.to_string());
        }
        method_calls(group.stream(), names);
    }
}

/// A trait in scope can capture a method call, but not a call by path.
#[test]
fn the_only_method_calls_in_an_expansion_are_the_users_own() {
    let mut calls = Vec::new();
    crate::fuzz::gather(Path::new("../tests/hygiene/src"), &mut calls);
    crate::fuzz::gather(Path::new("../tests/language"), &mut calls);
    assert!(calls.len() > 50);
    for call in calls {
        let mut written = BTreeSet::new();
        method_calls(quote!(#(#call)*), &mut written);
        let mut expanded = BTreeSet::new();
        method_calls(crate::expand(quote!(runtime #(#call)*)), &mut expanded);
        assert_eq!(expanded.difference(&written).next(), None);
    }
}

#[test]
fn the_manual_quotes_the_expansion() {
    let squeezed = |text: &str| text.split_whitespace().collect::<String>();
    let page = read(PAGE);
    let snapshot = squeezed(&read(SNAPSHOT));
    let (_, rest) = page.split_once("```rust\n").unwrap();
    let (excerpt, _) = rest.split_once("```").unwrap();
    for piece in excerpt.split("// …") {
        assert!(snapshot.contains(&squeezed(piece)), "the expansion does not have:\n{piece}");
    }
}
