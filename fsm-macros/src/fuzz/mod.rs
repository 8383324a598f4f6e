//! Expands seeded mutations of the repository's own machines: the macro must never panic, and
//! must emit Rust that parses wherever the user's own does.
//!
//! `FSM_FUZZ_SEEDS=0..1000000 cargo test -p fsm-macros` runs more of them.

mod rust;

use std::path::Path;
use std::{env, fs, panic};

use fastrand::Rng;
use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use quote::quote;

type Tokens = Vec<TokenTree>;

/// What a mutation may put in, beside the tokens of the machines themselves.
const SNIPPETS: &str = "\
    machine|async|state|parallel state|final state|deep history H;|history|initial|let|guard|entry|\
    exit|tick|on|when|after|every|always|done|do|if|reenter|random|move|assert never|context|\
    var n: u8 = 0;|set!(n, *n + 1)|for at most 1s|for at least|assert|*n|/|%|-|\
    assert recoverable|events|time: Ticks;|error: E;|self|Self|_|r#type|Größe|pub(crate)|where|\
    active!|raise!|elapsed!()|return|.await|=>|->|=|==|<|>|>>|<<|+|&&|!|?|#|#!|@|$|:|::|;|,|.|..|\
    ..=|&|*|'a|()|{}|[]|0s|0|1e400s|0x1f|99999999999999999999999999h|\"{x}\"|b'\\xff'|\
    #[expect(fsm::all)]|#[fsm(queue = 1)]|#[derive(Serialize, Deserialize, Hash, Copy)]|#[doc]";

/// Adds the input of each `fsm!` call in the Rust files under `path`.
pub fn gather(path: &Path, calls: &mut Vec<Tokens>) {
    if let Ok(folder) = fs::read_dir(path) {
        let mut paths: Vec<_> = folder.map(|entry| entry.unwrap().path()).collect();
        paths.sort();
        paths.iter().for_each(|path| gather(path, calls));
    } else if path.extension().is_some_and(|extension| extension == "rs") {
        find_calls(fs::read_to_string(path).unwrap().parse().unwrap(), calls);
    }
}

fn find_calls(code: TokenStream, calls: &mut Vec<Tokens>) {
    let code: Tokens = code.into_iter().collect();
    for (at, token) in code.iter().enumerate() {
        let TokenTree::Group(group) = token else { continue };
        if fsm_core::tokens::is_word(code.get(at.wrapping_sub(2)), "fsm") {
            calls.push(group.stream().into_iter().collect());
        } else {
            find_calls(group.stream(), calls);
        }
    }
}

struct Mutator<'a> {
    rng: Rng,
    calls: &'a [Tokens],
    original: &'a Tokens,
}

impl Mutator<'_> {
    /// Edits these tokens, or those in one of their brackets.
    fn mutate(&mut self, tokens: &mut Tokens) {
        match self.bracket_in(tokens) {
            Some((at, group)) => {
                let mut inner = group.stream().into_iter().collect();
                self.mutate(&mut inner);
                tokens[at] = Group::new(group.delimiter(), inner.into_iter().collect()).into();
            }
            None => self.edit(tokens),
        }
    }

    /// Mostly braces, since those lead to the states.
    fn bracket_in(&mut self, tokens: &Tokens) -> Option<(usize, Group)> {
        let wants_brace = self.rng.u8(..4) > 0;
        let groups = tokens.iter().enumerate().filter_map(|(at, token)| match token {
            TokenTree::Group(it) if (it.delimiter() == Delimiter::Brace) == wants_brace => {
                Some((at, it.clone()))
            }
            _ => None,
        });
        let groups: Vec<_> = groups.collect();
        self.rng.choice(groups).filter(|_| self.rng.u8(..8) > 0)
    }

    fn edit(&mut self, tokens: &mut Tokens) {
        let start = self.rng.usize(..=tokens.len());
        let few = start..tokens.len().min(start + self.rng.usize(..4));
        let (range, new) = match self.rng.u8(..12) {
            0 => (few, Vec::new()),
            1 => (start..tokens.len(), Vec::new()),
            2 | 3 => {
                let snippet = self.rng.choice(SNIPPETS.split('|').collect::<Vec<_>>()).unwrap();
                (few, snippet.parse::<TokenStream>().unwrap().into_iter().collect())
            }
            4 => {
                let all =
                    [Delimiter::None, Delimiter::Brace, Delimiter::Bracket, Delimiter::Parenthesis];
                let inner = tokens[few.clone()].iter().cloned().collect();
                (few, vec![Group::new(self.rng.choice(all).unwrap(), inner).into()])
            }
            5 => {
                let other = &self.calls[self.rng.usize(..self.calls.len())];
                (few, self.item_of(other))
            }
            // The rest often leave a valid chart, so they get past the parser.
            6 => (item_around(tokens, start), Vec::new()),
            7..10 => {
                let before = item_around(tokens, start).start;
                (before..before, self.item_of(self.original))
            }
            _ => {
                let donor = self.item_of(self.original);
                let Some(at) = tokens[start..].iter().position(is_name) else { return };
                let names: Vec<_> = donor.into_iter().filter(is_name).collect();
                let Some(name) = self.rng.choice(names) else { return };
                (start + at..start + at + 1, vec![name])
            }
        };
        tokens.splice(range, new);
    }

    fn item_of(&mut self, tokens: &Tokens) -> Tokens {
        match self.bracket_in(tokens) {
            Some((_, group)) => self.item_of(&group.stream().into_iter().collect()),
            None => tokens[item_around(tokens, self.rng.usize(..=tokens.len()))].to_vec(),
        }
    }
}

/// A state's, an event's or a type's.
fn is_name(token: &TokenTree) -> bool {
    matches!(token, TokenTree::Ident(name) if fsm_core::tokens::is_capitalised(name))
}

fn item_around(tokens: &Tokens, at: usize) -> std::ops::Range<usize> {
    let ends_item = |token: &TokenTree| {
        fsm_core::tokens::is_punct(Some(token), ';')
            || fsm_core::tokens::as_group(Some(token), Delimiter::Brace).is_some()
    };
    let start = tokens[..at].iter().rposition(ends_item).map_or(0, |end| end + 1);
    start..tokens[at..].iter().position(ends_item).map_or(tokens.len(), |end| at + end + 1)
}

#[test]
fn mutated_machines_expand_to_rust_without_a_panic() {
    let mut calls = Vec::new();
    for folder in ["../examples", "../tests"] {
        gather(&Path::new(env!("CARGO_MANIFEST_DIR")).join(folder), &mut calls);
    }
    let seeds = env::var("FSM_FUZZ_SEEDS").unwrap_or_else(|_| "0..400".to_owned());
    let (first, end) = seeds.split_once("..").expect("seeds are written `first..end`");
    let mut accepted = 0;
    let mut refused = 0;
    let mut parsed = 0;
    let mut failed = Vec::new();
    for seed in first.parse().unwrap()..end.parse().unwrap() {
        let mut rng = Rng::with_seed(seed);
        let original = &calls[rng.usize(..calls.len())];
        let edits = rng.usize(1..5);
        let mut mutator = Mutator { rng, calls: &calls, original };
        let mut tokens = original.clone();
        (0..edits).for_each(|_| mutator.mutate(&mut tokens));
        let input = quote!(runtime #(#tokens)*);
        let expanded =
            panic::catch_unwind(panic::AssertUnwindSafe(|| crate::expand(input.clone())));
        let Ok(output) = expanded else {
            println!("seed {seed} panics on: {input}\n");
            failed.push(seed);
            continue;
        };
        if output.clone().into_iter().any(|it| is_error(&it)) {
            refused += 1;
        } else {
            accepted += 1;
        }
        let machines = fsm_core::compile(quote!(#(#tokens)*)).machines;
        match syn::parse2::<syn::File>(output) {
            Ok(_) => parsed += 1,
            Err(_) if !machines.iter().all(|it| rust::parses_in(&it.chart)) => {}
            Err(error) => {
                println!("seed {seed} expands to what is not Rust ({error}), from: {input}\n");
                failed.push(seed);
            }
        }
    }
    println!("{accepted} accepted, {refused} refused, {parsed} parsed");
    assert_eq!(failed, [0_u64; 0]);
    assert!(accepted > 0 && refused > 0, "the mutations should reach both outcomes");
    assert!(parsed > (accepted + refused) * 3 / 4, "few mutations should spoil the user's Rust");
}

fn is_error(token: &TokenTree) -> bool {
    fsm_core::tokens::is_word(Some(token), "compile_error")
}
