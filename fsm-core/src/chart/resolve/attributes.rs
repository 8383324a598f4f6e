//! Sorts attributes into docs, lint levels, derives and the rest.

use proc_macro2::{Group, Ident, TokenStream, TokenTree};
use quote::quote;

use super::{Resolver, last_name};
use crate::chart::{Attributes, Derive, Derived};
use crate::diagnostic::{Diagnostic, Severity};
use crate::lint::{Level, Lint, Setting};
use crate::syntax::meta::Meta;
use crate::{limits, suggest, tokens};

impl Resolver<'_> {
    /// The attributes of a state, a named guard or a block, which hand the rest on to their item.
    pub(super) fn attributes(&mut self, brackets: &[Group]) -> Attributes {
        let mut attributes = Attributes::default();
        for meta in Meta::all(brackets) {
            match meta.name.as_str() {
                "serde" => self.refuse_serde(&meta),
                _ => self.sort_inside(&meta, &mut attributes),
            }
        }
        attributes
    }

    /// The attributes of `events` and of each event, whose derives are the real ones and may read the rest.
    pub(super) fn enum_attributes(&mut self, brackets: &[Group]) -> Attributes {
        let mut attributes = Attributes::default();
        for meta in Meta::all(brackets) {
            self.sort_inside(&meta, &mut attributes);
        }
        attributes
    }

    /// The attributes of `states;`, without the derives that the enum has anyway.
    pub(super) fn state_enum_attributes(&mut self, brackets: &[Group]) -> Attributes {
        const BUILT_IN: [&str; 8] =
            ["Clone", "Copy", "Debug", "PartialEq", "Eq", "PartialOrd", "Ord", "Hash"];
        let mut attributes = Attributes::default();
        for meta in Meta::all(brackets) {
            if meta.name != "derive" {
                self.sort_inside(&meta, &mut attributes);
                continue;
            }
            for path in meta.list.iter().filter(|it| !BUILT_IN.contains(&last_name(it).as_str())) {
                attributes.other.extend(meta.in_its_place(quote!(derive(#(#path)*))));
            }
        }
        attributes
    }

    /// The attributes of an item that has no generated counterpart to hand others on to.
    pub(super) fn docs_and_lints(&mut self, brackets: &[Group]) -> Attributes {
        const HELP: &str = "this item takes doc comments and lint levels";
        let mut attributes = Attributes::default();
        for meta in Meta::all(brackets) {
            match meta.name.as_str() {
                "serde" => self.refuse_serde(&meta),
                "allow" | "expect" | "warn" | "deny" | "forbid" | "doc" | "cfg" | "fsm" => {
                    self.sort_inside(&meta, &mut attributes)
                }
                _ if meta.is_for_tool() => {}
                name if !name.is_empty() && meta.conditions.is_empty() => {
                    self.refuse(&meta, "this attribute has no meaning here", HELP)
                }
                // Charts with these have always compiled, so they only get a warning.
                _ => {
                    let message = "this attribute has no item to go on, and may be ignored";
                    self.report_on(
                        &meta,
                        Diagnostic::warning(&meta.tokens[..], message).help(HELP),
                    );
                    attributes.rust_lints.extend(meta.attribute());
                }
            }
        }
        attributes
    }

    pub(super) fn machine_attributes(&mut self, brackets: &[Group]) -> Attributes {
        let mut attributes = Attributes::default();
        for meta in Meta::all(brackets) {
            match meta.name.as_str() {
                "cfg" => self.chart.signature.cfgs.extend(meta.attribute()),
                "serde" => self.refuse_serde(&meta),
                "derive" => self.derives(&meta, &mut attributes.other),
                "fsm" => self.options(&meta),
                _ => self.sort(&meta, &mut attributes),
            }
        }
        attributes
    }

    fn sort_inside(&mut self, meta: &Meta, attributes: &mut Attributes) {
        match meta.name.as_str() {
            "fsm" => self.refuse(meta, "`#[fsm(…)]` belongs on the machine", "move it before `machine`"),
            // Those on items were applied before parsing.
            _ if meta.shapes_the_chart() => self.refuse(
                meta,
                "only a whole item or event can depend on `cfg`, and a parameter can't",
                "write the state or machine once for each case, each with its `#[cfg]`, or use a `let`",
            ),
            _ => self.sort(meta, attributes),
        }
    }

    fn refuse_serde(&mut self, meta: &Meta) {
        self.refuse(
            meta,
            "`#[serde(…)]` has no effect here: a save holds every field, in a fixed format",
            "to skip or convert a value, wrap it in a type of your own, and put the attribute there",
        );
    }

    fn refuse(&mut self, meta: &Meta, message: &str, help: &str) {
        self.report_on(meta, Diagnostic::error(&meta.tokens[..], message).help(help));
    }

    /// Only rustc knows whether a `cfg_attr` applies, so a report on one is left to it.
    fn report_on(&mut self, meta: &Meta, report: Diagnostic) {
        match meta.condition() {
            None => self.report(report),
            Some(condition) => self.chart.signature.conditional_reports.push((condition, report)),
        }
    }

    fn sort(&mut self, meta: &Meta, attributes: &mut Attributes) {
        let level = match meta.name.as_str() {
            "allow" => Level::Allow,
            "expect" => Level::Expect,
            "warn" => Level::Warn,
            "deny" => Level::Deny,
            "forbid" => Level::Forbid,
            "doc" => {
                if meta.conditions.is_empty() {
                    attributes.docs.extend(doc_lines(&meta.tokens));
                }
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
                    let mistake = Diagnostic::error(name, format!("`{name}` is a lint of `fsm!`"));
                    self.unknown_lint(mistake.help(format!("write `fsm::{name}`")));
                    attributes.settings.extend(self.setting(name, level));
                }
                [TokenTree::Ident(name)] if name == "warnings" && meta.conditions.is_empty() => {
                    attributes.warnings = Some(level);
                    others.push(path);
                }
                [word, ..] if tokens::is_word(Some(word), "reason") => {}
                _ => others.push(path),
            }
        }
        // An item's code is spread over several places, and rustc would expect the lint in each.
        let word =
            Ident::new(if level == Level::Expect { "allow" } else { &meta.name }, meta.span());
        attributes
            .rust_lints
            .extend(others.iter().map(|path| meta.in_its_place(quote!(#word(#(#path)*)))));
    }

    /// To rustc a lint's wrong name is itself a lint, which can't break a dependency's build.
    fn unknown_lint(&mut self, mut mistake: Diagnostic) {
        if self.diagnostics.capped(Level::Deny) != Level::Deny {
            mistake.severity = Severity::Warning;
        }
        self.report(mistake.harmless_to_code());
    }

    fn setting(&mut self, ident: &Ident, level: Level) -> Option<Setting> {
        let name = ident.to_string();
        let mut lint = Lint::ALL.into_iter().find(|lint| lint.name() == name);
        if lint.is_none() && name != "all" {
            let names = Lint::ALL.into_iter().map(Lint::name).chain(["all"]);
            let mistake = Diagnostic::error(ident, format!("there is no lint `fsm::{name}`"));
            self.unknown_lint(mistake.help(suggest::choices(&name, "lints", names.clone())));
            let meant = suggest::nearest(&name, names)?;
            lint = Lint::ALL.into_iter().find(|lint| lint.name() == meant);
        }
        Some(Setting { lint, level, span: ident.span() })
    }

    fn options(&mut self, meta: &Meta) {
        let help = format!("write `#[fsm(queue = N)]`, with N from 1 to {}", limits::QUEUE);
        if meta.list.is_empty() {
            self.error(&meta.tokens[..], "expected an option", &help);
        }
        for option in &meta.list {
            if matches!(&option[..], [name] if tokens::is_word(Some(name), "start_in")) {
                self.chart.signature.has_start_in = true;
                continue;
            }
            let is_store = tokens::is_word(option.first(), "deferred");
            let help = if is_store { help.replace("queue", "deferred") } else { help.clone() };
            let size = match &option[..] {
                [name, equals, size]
                    if (is_store || tokens::is_word(Some(name), "queue"))
                        && tokens::is_punct(Some(equals), '=') =>
                {
                    size
                }
                _ => {
                    return self.error(
                        &option[..],
                        "the options are `queue = N`, `deferred = N` and `start_in`",
                        help,
                    );
                }
            };
            let literal = matches!(size, TokenTree::Literal(_))
                .then(|| syn::parse2::<syn::LitInt>(size.clone().into()));
            match literal.and_then(|size| size.and_then(|size| size.base10_parse()).ok()) {
                Some(size @ 1..=limits::QUEUE) if is_store => self.chart.signature.deferred = size,
                _ if is_store => self.error(
                    size.span(),
                    "there can't be room for this many deferred events",
                    &help,
                ),
                Some(size @ 1..=limits::QUEUE) => self.chart.signature.queue = size,
                _ => self.error(size.span(), "the queue can't have this size", &help),
            }
        }
    }

    /// Takes our own derives out of `meta`, and adds the others to `kept`.
    fn derives(&mut self, meta: &Meta, kept: &mut TokenStream) {
        for path in &meta.list {
            let name = last_name(path);
            match derived(&name) {
                Some(derived) => self.chart.signature.derives.push(Derive {
                    derived,
                    path: quote!(#(#path)*),
                    conditions: meta.conditions.clone(),
                }),
                None if name == "Default" => self.report(
                    Diagnostic::error(
                        &path[..],
                        "a machine can't derive `Default`, which would skip `start`",
                    )
                    .help("call `start`, or write an `impl Default` that calls it")
                    .harmless_to_code(),
                ),
                None => kept.extend(meta.in_its_place(quote!(derive(#(#path)*)))),
            }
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
