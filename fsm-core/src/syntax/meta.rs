//! Reads attributes, with each `cfg_attr` opened into the attributes that it stands for.

use proc_macro2::{Delimiter, Group, Span, TokenStream, TokenTree};
use quote::{quote, quote_spanned};

use crate::lint::Lint;
use crate::tokens;

/// The inside of `#[…]`.
pub struct Meta {
    pub tokens: Vec<TokenTree>,
    /// Empty for a path of several names.
    pub name: String,
    /// What is between the commas of `name(…)`.
    pub list: Vec<Vec<TokenTree>>,
    /// The predicates of the `cfg_attr`s around it.
    pub conditions: Vec<TokenStream>,
}

impl Meta {
    pub fn all(brackets: &[Group]) -> Vec<Self> {
        let mut all = Vec::new();
        for brackets in brackets {
            Self::new(tokens::contents(brackets), Vec::new()).open_into(&mut all);
        }
        all
    }

    fn new(tokens: Vec<TokenTree>, conditions: Vec<TokenStream>) -> Self {
        let tokens = tokens::open_fragment(tokens);
        let name = match &tokens[..] {
            [TokenTree::Ident(name), rest @ ..] if tokens::operator(rest) != "::" => {
                name.to_string()
            }
            _ => String::new(),
        };
        let inner = tokens::as_group(tokens.get(1), Delimiter::Parenthesis)
            .map(tokens::contents)
            .unwrap_or_default();
        let list =
            tokens::split(&inner, ',').map(|part| tokens::open_fragment(part.to_vec())).collect();
        Self { tokens, name, list, conditions }
    }

    fn open_into(self, all: &mut Vec<Self>) {
        let ("cfg_attr", [condition, inner @ ..]) = (self.name.as_str(), &self.list[..]) else {
            return all.push(self);
        };
        let conditions = [&self.conditions[..], &[quote!(#(#condition)*)]].concat();
        for tokens in inner {
            Self::new(tokens.clone(), conditions.clone()).open_into(all);
        }
    }

    /// The predicate under which it applies, unless it always does.
    pub fn condition(&self) -> Option<TokenStream> {
        match &self.conditions[..] {
            [] => None,
            [condition] => Some(condition.clone()),
            conditions => Some(quote!(all(#(#conditions),*))),
        }
    }

    pub fn attribute(&self) -> TokenStream {
        self.in_its_place(self.tokens.iter().cloned().collect())
    }

    /// The attribute without the `cfg_attr`s around it.
    pub fn unconditional(&self) -> TokenStream {
        let inside = &self.tokens;
        quote_spanned!(self.span()=> #[#(#inside)*])
    }

    /// Whether the chart or its checks depend on a predicate here, which rustc can't be left to apply.
    pub fn shapes_the_chart(&self) -> bool {
        let is_our_lint = |path: &Vec<TokenTree>| match &path[..] {
            [name] => Lint::ALL.iter().any(|lint| tokens::is_word(Some(name), lint.name())),
            _ => tokens::is_word(path.first(), "fsm"),
        };
        match self.name.as_str() {
            "cfg" => true,
            _ if self.conditions.is_empty() => false,
            "allow" | "expect" | "warn" | "deny" | "forbid" => self.list.iter().any(is_our_lint),
            name => name == "fsm",
        }
    }

    /// An attribute that applies when this one does.
    pub fn in_its_place(&self, inside: TokenStream) -> TokenStream {
        match self.condition() {
            None => quote_spanned!(self.span()=> #[#inside]),
            Some(condition) => quote_spanned!(self.span()=> #[cfg_attr(#condition, #inside)]),
        }
    }

    /// Whether it is meant for a tool that reads the source, and so needs no place in the expansion.
    pub fn is_for_tool(&self) -> bool {
        let is_tool = |tool| tokens::is_word(self.tokens.first(), tool);
        self.name.is_empty() && ["clippy", "rust_analyzer", "rustfmt"].into_iter().any(is_tool)
    }

    pub fn span(&self) -> Span {
        self.tokens.first().map_or_else(Span::call_site, TokenTree::span)
    }
}
