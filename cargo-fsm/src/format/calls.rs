//! Finds the calls of `fsm!` in one file.

use std::collections::HashSet;

use fsm_core::diagnostic::{Diagnostic, Severity};
use fsm_core::syntax::{self, conditional};
use fsm_core::tokens::{as_group, contents, is_punct, is_word, plain_name};
use proc_macro2::{Delimiter, Group, Punct, TokenStream, TokenTree};

use crate::find::{QUOTING, reads_as_machine, skips_formatting};

pub struct Call {
    pub bang: Punct,
    pub input: Group,
    /// It is inside another macro and has a `$`, so it is not yet a chart.
    pub is_template: bool,
}

impl Call {
    /// What the macro's parser finds wrong, whatever `#[cfg]` switches off.
    pub fn mistakes(&self) -> Vec<Diagnostic> {
        if self.is_template {
            return Vec::new();
        }
        let input = self.input.stream();
        let machines = match conditional::machines(&input) {
            Some(machines) => {
                machines.iter().map(|it| conditional::everything(it).tokens).collect()
            }
            None => input,
        };
        let reports = syntax::parse(machines).into_iter().flat_map(|(_, it)| it.into_vec());
        reports.filter(|report| report.severity == Severity::Error).collect()
    }
}

/// The calls in written order, without those under `#[rustfmt::skip]`. `aliases` are the names that
/// other files give the macro.
pub fn find(file: &TokenStream, aliases: &HashSet<String>) -> Vec<Call> {
    let trees = Vec::from_iter(file.clone());
    let mut names = HashSet::from(["fsm".to_owned()]);
    while add_renames(&trees, &mut names) {}
    let mut finder = Finder { names, aliases, calls: Vec::new() };
    finder.search(&trees, false);
    finder.calls
}

/// Adds the `new` of each `known as new`, and tells whether there was one to add.
fn add_renames(trees: &[TokenTree], names: &mut HashSet<String>) -> bool {
    let mut has_added = false;
    for at in 0..trees.len() {
        has_added |= match &trees[at..] {
            [TokenTree::Group(group), ..] => add_renames(&contents(group), names),
            [TokenTree::Ident(old), word, TokenTree::Ident(new), ..]
                if is_word(Some(word), "as") =>
            {
                names.contains(&plain_name(old)) && names.insert(plain_name(new))
            }
            _ => false,
        };
    }
    has_added
}

struct Finder<'a> {
    names: HashSet<String>,
    aliases: &'a HashSet<String>,
    calls: Vec<Call>,
}

impl Finder<'_> {
    fn search(&mut self, trees: &[TokenTree], in_macro: bool) {
        let mut is_skipped = false;
        for (at, tree) in trees.iter().enumerate() {
            if let TokenTree::Group(group) = tree {
                match &trees[..at] {
                    [.., hash] if is_punct(Some(hash), '#') => {
                        is_skipped |= skips_formatting(group)
                    }
                    [.., hash, bang] if is_punct(Some(hash), '#') && is_punct(Some(bang), '!') => {
                        if skips_formatting(group) {
                            return;
                        }
                    }
                    _ if is_skipped => {}
                    [.., TokenTree::Ident(name), TokenTree::Punct(bang)]
                        if bang.as_char() == '!' =>
                    {
                        self.macro_call(&plain_name(name), bang, group, in_macro);
                    }
                    [.., word, _, _] if is_word(Some(word), "macro_rules") => {
                        self.search(&contents(group), true);
                    }
                    _ => self.search(&contents(group), in_macro),
                }
            }
            if is_punct(Some(tree), ';') || as_group(Some(tree), Delimiter::Brace).is_some() {
                is_skipped = false;
            }
        }
    }

    fn macro_call(&mut self, name: &str, bang: &Punct, input: &Group, in_macro: bool) {
        if self.names.contains(name) || (self.aliases.contains(name) && reads_as_machine(input)) {
            let is_template = in_macro && has_dollar(input);
            self.calls.push(Call { bang: bang.clone(), input: input.clone(), is_template });
        } else if !QUOTING.contains(&name) {
            self.search(&contents(input), true);
        }
    }
}

fn has_dollar(group: &Group) -> bool {
    group.stream().into_iter().any(|tree| match &tree {
        TokenTree::Group(inner) => has_dollar(inner),
        other => is_punct(Some(other), '$'),
    })
}
