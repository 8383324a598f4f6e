//! Sorts attributes into docs, lint levels, derives and the rest.

use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream, TokenTree};
use quote::{quote, quote_spanned};

use super::{Resolver, last_name};
use crate::chart::{Attributes, Derive, Derived};
use crate::diagnostic::Diagnostic;
use crate::lint::{Level, Lint, Setting};
use crate::{limits, suggest, tokens};

/// The inside of `#[…]`.
struct Meta {
    tokens: Vec<TokenTree>,
    /// Empty for a path of several names.
    name: String,
    /// What is between the commas of `name(…)`.
    list: Vec<Vec<TokenTree>>,
}

impl Meta {
    fn new(tokens: Vec<TokenTree>) -> Self {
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
        Self { tokens, name, list }
    }

    fn attribute(&self) -> TokenStream {
        let tokens = &self.tokens;
        quote_spanned!(self.span()=> #[#(#tokens)*])
    }

    fn span(&self) -> Span {
        self.tokens.first().map_or_else(Span::call_site, TokenTree::span)
    }
}

impl Resolver<'_> {
    pub(super) fn attributes(&mut self, brackets: &[Group]) -> Attributes {
        let mut attributes = Attributes::default();
        for meta in brackets.iter().map(|brackets| Meta::new(tokens::contents(brackets))) {
            match meta.name.as_str() {
                "cfg" => self.fault(
                    &meta.tokens[..],
                    "`#[cfg]` can't be used inside a machine, since the chart is checked as a whole",
                    "guard the rule with `if cfg!(…)`, or put `#[cfg]` on the whole machine and write one for each case",
                ),
                "fsm" => self.fault(&meta.tokens[..], "`#[fsm(…)]` belongs on the machine", "move it before `machine`"),
                _ => self.sort(&meta, &mut attributes),
            }
        }
        attributes
    }

    /// The attributes of an item that has no generated counterpart to hand others on to.
    pub(super) fn docs_and_lints(&mut self, brackets: &[Group]) -> Attributes {
        if brackets.is_empty() {
            return Attributes::default();
        }
        let mut attributes = self.attributes(brackets);
        let other: Vec<_> = std::mem::take(&mut attributes.other).into_iter().collect();
        for brackets in
            other.iter().filter_map(|token| tokens::as_group(Some(token), Delimiter::Bracket))
        {
            let meta = Meta::new(tokens::contents(brackets));
            if meta.name == "cfg_attr" || meta.name.is_empty() {
                attributes.rust_lints.extend(meta.attribute());
            } else {
                self.fault(
                    &meta.tokens[..],
                    "this attribute has no meaning here",
                    "this item takes doc comments and lint levels",
                );
            }
        }
        attributes
    }

    pub(super) fn machine_attributes(&mut self, brackets: &[Group]) -> Attributes {
        let mut attributes = Attributes::default();
        for meta in brackets.iter().map(|brackets| Meta::new(tokens::contents(brackets))) {
            match meta.name.as_str() {
                "cfg" => self.chart.signature.cfgs.extend(meta.attribute()),
                "fsm" => self.options(&meta),
                "derive" | "cfg_attr" => self.derives(&meta, &[], &mut attributes.other),
                _ => self.sort(&meta, &mut attributes),
            }
        }
        attributes
    }

    fn sort(&mut self, meta: &Meta, attributes: &mut Attributes) {
        let level = match meta.name.as_str() {
            "allow" => Level::Allow,
            "expect" => Level::Expect,
            "warn" => Level::Warn,
            "deny" | "forbid" => Level::Deny,
            "doc" => {
                attributes.docs.extend(doc_lines(&meta.tokens));
                return attributes.doc_tokens.extend(meta.attribute());
            }
            _ => return attributes.other.extend(meta.attribute()),
        };
        let mut others = Vec::new();
        for path in &meta.list {
            match &path[..] {
                [tool, _, _, TokenTree::Ident(name)] if tokens::is_word(Some(tool), "fsm") => {
                    attributes.settings.extend(self.setting(name, level));
                }
                [TokenTree::Ident(name)] if Lint::ALL.iter().any(|lint| name == lint.name()) => {
                    let fault = Diagnostic::error(name, format!("`{name}` is a lint of `fsm!`"));
                    self.report(fault.help(format!("write `fsm::{name}`")).harmless_to_code());
                    attributes.settings.extend(self.setting(name, level));
                }
                [word, ..] if tokens::is_word(Some(word), "reason") => {}
                _ => others.push(path),
            }
        }
        // An item's code is spread over several places, and rustc would expect the lint in each.
        let word =
            Ident::new(if level == Level::Expect { "allow" } else { &meta.name }, meta.span());
        attributes.rust_lints.extend(others.iter().map(|path| quote!(#[#word(#(#path)*)])));
    }

    fn setting(&mut self, ident: &Ident, level: Level) -> Option<Setting> {
        let name = ident.to_string();
        let mut lint = Lint::ALL.into_iter().find(|lint| lint.name() == name);
        if lint.is_none() && name != "all" {
            let names = Lint::ALL.into_iter().map(Lint::name).chain(["all"]);
            let fault = Diagnostic::error(ident, format!("there is no lint `fsm::{name}`"));
            self.report(
                fault.help(suggest::choices(&name, "lints", names.clone())).harmless_to_code(),
            );
            let meant = suggest::nearest(&name, names)?;
            lint = Lint::ALL.into_iter().find(|lint| lint.name() == meant);
        }
        Some(Setting { lint, level, span: ident.span() })
    }

    fn options(&mut self, meta: &Meta) {
        let help = format!("write `#[fsm(queue = N)]`, with N from 1 to {}", limits::QUEUE);
        if meta.list.is_empty() {
            self.fault(&meta.tokens[..], "expected an option", &help);
        }
        for option in &meta.list {
            let size = match &option[..] {
                [name, equals, size]
                    if tokens::is_word(Some(name), "queue")
                        && tokens::is_punct(Some(equals), '=') =>
                {
                    size
                }
                _ => {
                    return self.fault(
                        &option[..],
                        "the only option is `queue`, and it takes a number",
                        help,
                    );
                }
            };
            let literal = matches!(size, TokenTree::Literal(_))
                .then(|| syn::parse2::<syn::LitInt>(size.clone().into()));
            match literal.and_then(|size| size.and_then(|size| size.base10_parse()).ok()) {
                Some(size @ 1..=limits::QUEUE) => self.chart.signature.queue = size,
                _ => self.fault(size.span(), "the queue can't have this size", &help),
            }
        }
    }

    /// Takes our own derives out of `meta`, which stands inside `cfg_attr`s with these `conditions`.
    fn derives(&mut self, meta: &Meta, conditions: &[TokenStream], kept: &mut TokenStream) {
        let mut keep = |attribute: TokenStream| {
            kept.extend(if conditions.is_empty() {
                quote!(#[#attribute])
            } else {
                quote!(#[cfg_attr(all(#(#conditions),*), #attribute)])
            });
        };
        match (meta.name.as_str(), &meta.list[..]) {
            ("derive", paths) => {
                for path in paths {
                    let (name, tokens) = (last_name(path), quote!(#(#path)*));
                    match derived(&name) {
                        Some(derived) => {
                            self.chart.signature.derives.push(Derive {
                                derived,
                                path: tokens,
                                conditions: conditions.to_vec(),
                            });
                        }
                        None if name == "Default" => self.report(
                            Diagnostic::error(
                                &path[..],
                                "a machine can't derive `Default`, which would skip `start`",
                            )
                            .help("call `start`, or write an `impl Default` that calls it")
                            .harmless_to_code(),
                        ),
                        None => keep(quote!(derive(#tokens))),
                    }
                }
            }
            ("cfg_attr", [condition, inner @ ..]) => {
                let conditions = [conditions, &[quote!(#(#condition)*)]].concat();
                for tokens in inner {
                    self.derives(&Meta::new(tokens.clone()), &conditions, kept);
                }
            }
            (name, list)
                if name == "fsm"
                    || list.iter().any(|path| tokens::is_word(path.first(), "fsm")) =>
            {
                self.fault(
                    &meta.tokens[..],
                    "the options and lint levels of `fsm!` can't depend on `cfg_attr`",
                    "write this attribute on its own",
                )
            }
            _ => keep(meta.tokens.iter().cloned().collect()),
        }
    }
}

fn derived(name: &str) -> Option<Derived> {
    Some(match name {
        "Debug" => Derived::Debug,
        "Clone" => Derived::Clone,
        "Copy" => Derived::Copy,
        "PartialEq" => Derived::PartialEq,
        "Eq" => Derived::Eq,
        "Hash" => Derived::Hash,
        "Serialize" => Derived::Serialize,
        "Deserialize" => Derived::Deserialize,
        _ => return None,
    })
}

fn doc_lines(attribute: &[TokenTree]) -> Vec<String> {
    let [_, _, literal @ TokenTree::Literal(_)] = attribute else { return Vec::new() };
    let text = syn::parse2::<syn::LitStr>(literal.clone().into())
        .map(|text| text.value())
        .unwrap_or_default();
    text.split('\n')
        .map(|line| line.strip_prefix(' ').unwrap_or(line).trim_end().to_owned())
        .collect()
}
