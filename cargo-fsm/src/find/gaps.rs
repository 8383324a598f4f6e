//! The places where a machine may be that only the compiler can reach.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use annotate_snippets::Level;
use fsm_core::tokens::{contents, is_punct};
use proc_macro2::TokenTree;
use walkdir::{DirEntry, WalkDir};

use super::Call;
use super::calls::reads_as_machine;
use super::packages::Crate;
use crate::report::Report;

pub enum Gap {
    /// An `fsm!` inside `macro_rules!`.
    Template(Call),
    /// A macro that is not known to be `fsm!`, and is given a machine.
    OtherMacro(Call),
    /// An `include!` or a `#[path]` whose file is not known before a build.
    UnknownFile(Call),
    /// A file with a machine in it, to which no `mod` or `include!` was seen to lead.
    Stray(String),
}

impl Gap {
    pub fn note(&self) {
        let (message, call) = match self {
            Self::Template(call) => {
                ("this machine exists only after `macro_rules!` expansion".into(), Some(call))
            }
            Self::OtherMacro(call) => {
                ("left out this machine, since the macro may not be `fsm!`".into(), Some(call))
            }
            Self::UnknownFile(call) => {
                ("did not search this file, whose path only a build can tell".into(), Some(call))
            }
            Self::Stray(file) => (
                format!("left out the machine in `{file}`: no `mod` names it, unless a macro does"),
                None,
            ),
        };
        Report {
            excerpt: call.map(|call| call.source.excerpt(call.span.byte_range())),
            help: Some("the compiler can check and draw it: `FSM_DOT_DIR=diagrams cargo check`"),
            ..Report::new(Level::NOTE, &message)
        }
        .print();
    }
}

/// The files that hold a machine and were not seen, in the folders of these crates' modules.
pub fn strays(crates: &[Crate], is_seen: impl Fn(&Path) -> bool) -> BTreeSet<PathBuf> {
    let folders: BTreeSet<_> =
        crates.iter().filter(|it| !it.is_build_script).filter_map(|it| it.root.parent()).collect();
    let entries = |folder| WalkDir::new(folder).into_iter().filter_entry(is_own).flatten();
    let files = folders.into_iter().flat_map(entries).map(DirEntry::into_path);
    let sources = files.filter(|file| file.extension().is_some_and(|it| it == "rs"));
    let real = sources.filter_map(|file| file.canonicalize().ok());
    real.filter(|file| !is_seen(file) && holds_machine(file)).collect()
}

/// Leaves out hidden files, other packages, and cargo's target folder.
fn is_own(entry: &DirEntry) -> bool {
    let has = |name| entry.file_type().is_dir() && entry.path().join(name).exists();
    let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
    entry.depth() == 0 || !(is_hidden || has("Cargo.toml") || has("CACHEDIR.TAG"))
}

fn holds_machine(file: &Path) -> bool {
    let text = std::fs::read_to_string(file).unwrap_or_default();
    let tokens = text.contains("machine").then(|| text.parse::<proc_macro2::TokenStream>());
    matches!(tokens, Some(Ok(tokens)) if has_call(&Vec::from_iter(tokens.clone())))
}

fn has_call(tokens: &[TokenTree]) -> bool {
    tokens.windows(2).any(|pair| match pair {
        [before, TokenTree::Group(group)] => {
            (is_punct(Some(before), '!') && reads_as_machine(group)) || has_call(&contents(group))
        }
        _ => false,
    })
}
