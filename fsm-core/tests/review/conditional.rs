//! How far a `#[cfg]` reaches, which must not depend on the kind of item.

use fsm_core::syntax::conditional::{configure, everything, machines};
use proc_macro2::TokenStream;

const ITEMS: [&str; 10] = [
    "catch Error::Bus { code } if code > 1 => Fault(code) do { log(code) }",
    "catch Error { .. };",
    "timer retry = if fast { 1s } else { 2s };",
    "timeout retry do match peer { _ => {} };",
    "ignore Key { .. } | Paste { .. };",
    "defer Data { len } if len > 0;",
    "internal events { Up, Retry(u8) }",
    "after? Limits { low: 1 }.first() => random { 1 => A } do {}",
    "pub(crate) let size: u8 = { 1 } as u8;",
    "state A(x: u8) { on B; };",
];

fn tokens(items: &str) -> TokenStream {
    format!("machine M {{ {items} }}").parse().unwrap()
}

#[test]
fn it_takes_one_whole_item_whatever_comes_next() {
    for item in ITEMS {
        for next in ITEMS {
            let machine = tokens(&format!("{next} #[cfg(a)] {item} {next}"));
            let with = |on: &str| configure(&machine, vec![on.to_owned()]).tokens.to_string();
            assert_eq!(with("a"), tokens(&format!("{next} {item} {next}")).to_string());
            assert_eq!(with("b"), tokens(&format!("{next} {next}")).to_string());
        }
    }
}

#[test]
fn it_reaches_internal_events() {
    let machine = tokens("internal events { #[cfg(a)] Up { at: u8 }, Down }");
    let expected = tokens("internal events { Down }");
    assert_eq!(configure(&machine, Vec::new()).tokens.to_string(), expected.to_string());
}

#[test]
fn a_chart_that_lacks_any_run_of_words_still_gives_a_machine_or_a_report() {
    let chart = "# [ cfg ( any ( a , not ( b = \"c\" ) ) ) ] machine M { \
        events { # [ cfg_attr ( a , cfg ( b ) , inline ) ] A , B } \
        # [ cfg ( a ) ] final state S ; state T { on A => random { # [ cfg ( b ) ] 1 => S , 2 => T } ; } }";
    let words: Vec<_> = chart.split(' ').collect();
    for start in 0..words.len() {
        for end in start..=words.len() {
            let text = [&words[..start], &words[end..]].concat().join(" ");
            let Ok(input) = text.parse() else { continue };
            for machine in machines(&input).unwrap_or_default() {
                let build = configure(&machine, Vec::new());
                let mut compilation = fsm_core::compile(build.tokens.clone());
                build.revise(&everything(&machine), &mut compilation);
                assert!(compilation.machines.len() + compilation.diagnostics.len() > 0, "{text}");
            }
        }
    }
}
