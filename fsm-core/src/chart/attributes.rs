//! An item's attributes, sorted by who reads them.

use proc_macro2::TokenStream;

use crate::lint::{Level, Setting};

#[derive(Default)]
pub struct Attributes {
    /// The text of the doc comments, a line each, without the space after `///`.
    pub docs: Vec<String>,
    /// The `#[doc]` attributes as written.
    pub doc_tokens: TokenStream,
    /// Levels for our own lints.
    pub settings: Vec<Setting>,
    /// The level given to `warnings`, which rustc is told too.
    pub warnings: Option<Level>,
    /// Levels for rustc's and clippy's lints, which go on the item's code.
    pub rust_lints: TokenStream,
    /// The rest, for the generated item that stands for this one.
    pub other: TokenStream,
}

impl Attributes {
    /// The doc comment's first paragraph, on one line.
    pub fn summary(&self) -> String {
        let lines = self.docs.iter().map(|line| line.trim()).skip_while(|line| line.is_empty());
        lines.take_while(|line| !line.is_empty()).collect::<Vec<_>>().join(" ")
    }
}

pub struct Derive {
    pub derived: Derived,
    /// The path as written.
    pub path: TokenStream,
    /// The predicates of the `cfg_attr`s around it.
    pub conditions: Vec<TokenStream>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Derived {
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    Hash,
    Serialize,
    Deserialize,
}
