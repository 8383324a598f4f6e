//! Pins the flashlight's expansion, and the manual's excerpt of it.

use std::{env, fs};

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

#[test]
fn the_manual_quotes_the_expansion() {
    let squeezed = |text: &str| text.split_whitespace().collect::<String>();
    let (page, snapshot) = (read(PAGE), squeezed(&read(SNAPSHOT)));
    let (_, rest) = page.split_once("```rust\n").unwrap();
    let (excerpt, _) = rest.split_once("```").unwrap();
    for piece in excerpt.split("// …") {
        assert!(snapshot.contains(&squeezed(piece)), "the expansion does not have:\n{piece}");
    }
}
