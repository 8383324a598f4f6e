//! What an item's attributes say about its files. No condition is evaluated.

use fsm_core::tokens::{as_group, contents, is_punct, is_word, split};
use proc_macro2::{Delimiter, Group, TokenTree};

#[derive(Default)]
pub struct Attributes {
    /// Each `path = "…"`, also inside `cfg_attr`.
    pub paths: Vec<String>,
    /// Whether one of them always applies.
    pub has_firm_path: bool,
    /// Whether a `cfg` may switch the item off.
    pub has_cfg: bool,
    /// Whether it has `#[rustfmt::skip]`.
    pub skips_formatting: bool,
}

/// Whether these are the brackets of `#[rustfmt::skip]`, also inside `cfg_attr`.
pub fn skips_formatting(brackets: &Group) -> bool {
    let mut attributes = Attributes::default();
    attributes.read(brackets);
    attributes.skips_formatting
}

impl Attributes {
    /// Adds the inside of one `#[…]`.
    pub fn read(&mut self, brackets: &Group) {
        self.read_meta(&contents(brackets), true);
    }

    /// Adds the `#![…]` with which a module or a block starts.
    pub fn read_inner(&mut self, mut tokens: &[TokenTree]) {
        while let [hash, bang, TokenTree::Group(brackets), rest @ ..] = tokens
            && is_punct(Some(hash), '#')
            && is_punct(Some(bang), '!')
        {
            self.read(brackets);
            tokens = rest;
        }
    }

    fn read_meta(&mut self, meta: &[TokenTree], is_firm: bool) {
        let [TokenTree::Ident(name), rest @ ..] = meta else { return };
        match (name.to_string().as_str(), rest) {
            ("cfg", _) => self.has_cfg = true,
            ("rustfmt", [_, _, word]) => self.skips_formatting |= is_word(Some(word), "skip"),
            ("cfg_attr", [list]) => {
                let list = as_group(Some(list), Delimiter::Parenthesis).map(contents);
                for inner in split(&list.unwrap_or_default(), ',').skip(1) {
                    self.read_meta(inner, false);
                }
            }
            ("path", [_, value @ ..]) => {
                let text = syn::parse2::<syn::LitStr>(value.iter().cloned().collect());
                self.paths.extend(text.map(|text| text.value()));
                self.has_firm_path |= is_firm;
            }
            _ => {}
        }
    }
}
