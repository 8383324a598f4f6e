//! Resolves the events that patterns and `raise!` name, and finds what patterns bind.

use proc_macro2::{Group, Ident, TokenTree};

use super::Resolver;
use crate::chart::{Alternative, Attributes, Binding, Event, EventId, EventType, Pattern};
use crate::diagnostic::{Diagnostic, Location};
use crate::suggest;
use crate::tokens::{self, is_punct, is_word};

impl Resolver<'_> {
    pub(super) fn pattern(&mut self, tokens: Vec<TokenTree>) -> Option<Pattern> {
        let mut pattern =
            Pattern { tokens: Vec::new(), alternatives: Vec::new(), bindings: Vec::new() };
        self.check_has_events(Location::from(&tokens[..]), "`on`")?;
        self.alternatives(&tokens, &mut pattern)?;
        if pattern.bindings.len() > 1 {
            let mut seen = std::collections::BTreeSet::new();
            pattern.bindings.retain(|binding| seen.insert(binding.name.clone()));
        }
        Some(Pattern { tokens, ..pattern })
    }

    fn alternatives(&mut self, tokens: &[TokenTree], pattern: &mut Pattern) -> Option<()> {
        let mut is_whole = true;
        for alternative in tokens::split(tokens, '|') {
            let (binder, alternative) = tokens::split_binder(alternative);
            pattern.bindings.extend(collect_bindings(binder));
            let first = pattern.alternatives.len();
            is_whole &= self.alternative(alternative, tokens, pattern).is_some();
            if !binder.is_empty() {
                self.check_one_type(binder, &pattern.alternatives[first..]);
            }
        }
        if pattern.alternatives.is_empty() && is_whole {
            self.error(
                tokens,
                "expected an event",
                "name a variant of the machine's events, or write `_`",
            );
            return None;
        }
        is_whole.then_some(())
    }

    /// A name can't stand for both an internal event and a public one.
    fn check_one_type(&mut self, binder: &[TokenTree], bound: &[Alternative]) {
        let is_internal = |it: &&Alternative| matches!(**it, Alternative::Variant { event, .. } if self.chart[event].is_internal);
        if (1..bound.len()).contains(&bound.iter().filter(is_internal).count()) {
            let message =
                "internal and public events have different types, so one name can't bind both";
            self.error(binder, message, "write a rule for each kind");
        }
    }

    /// The pattern of a `catch`, which is plain Rust.
    pub(super) fn error_pattern(&mut self, tokens: Vec<TokenTree>) -> Option<Pattern> {
        if self.chart.signature.error.is_none() {
            if self.chart.names_in_mistakes.insert("error".to_owned()) {
                let help = "add `error: Type;` to the machine, whose actions may then use `?`";
                self.error(&tokens[..], "`catch` needs a machine that can fail", help);
            }
            return None;
        }
        let mut bindings: Vec<Binding> = Vec::new();
        for binding in collect_bindings(&tokens) {
            if bindings.iter().all(|earlier| earlier.name != binding.name) {
                bindings.push(binding);
            }
        }
        Some(Pattern { alternatives: vec![Alternative::Other(tokens.clone())], bindings, tokens })
    }

    fn alternative(
        &mut self,
        tokens: &[TokenTree],
        whole: &[TokenTree],
        pattern: &mut Pattern,
    ) -> Option<()> {
        let is_declared = !matches!(self.chart.signature.events, Some(EventType::Existing(_)));
        let word =
            if let [TokenTree::Ident(word)] = tokens { word.to_string() } else { String::new() };
        let alternative = match tokens {
            _ if word == "_" => Alternative::Any,
            [TokenTree::Group(group)] if tokens::is_grouping(group) => {
                return self.alternatives(&tokens::contents(group), pattern);
            }
            [TokenTree::Ident(name)] if word != "true" && word != "false" => {
                let event = self.event(name, None)?;
                self.check_pattern(event, name, None);
                Alternative::Variant { event, payload: None }
            }
            [TokenTree::Ident(name), TokenTree::Group(payload)] => {
                pattern.bindings.extend(collect_bindings(&tokens::contents(payload)));
                let event = self.event(name, Some(payload))?;
                self.check_pattern(event, name, Some(payload));
                Alternative::Variant { event, payload: Some(payload.clone()) }
            }
            [TokenTree::Ident(_), rest @ ..] if tokens::operator(rest) == "::" => {
                return self.path_mistake(tokens);
            }
            _ if is_declared || tokens.is_empty() => {
                let at = if tokens.is_empty() { whole } else { tokens };
                self.error(
                    at,
                    "expected an event",
                    "a rule is written `on Event if guard => Target do action;`",
                );
                return None;
            }
            _ => {
                pattern.bindings.extend(collect_bindings(tokens));
                Alternative::Other(tokens.to_vec())
            }
        };
        pattern.alternatives.push(alternative);
        Some(())
    }

    fn path_mistake<T>(&mut self, tokens: &[TokenTree]) -> Option<T> {
        let variant =
            tokens.iter().rposition(|token| is_punct(Some(token), ':')).map_or(0, |at| at + 1);
        self.error(
            &tokens[..variant],
            "events are written without their enum's name",
            format!("write `{}`", tokens::print(&tokens[variant..])),
        );
        None
    }

    fn check_has_events(&mut self, at: Location, user: &str) -> Option<()> {
        if self.chart.signature.events.is_some() || self.chart.signature.internal_events.is_some() {
            return Some(());
        }
        if self.chart.names_in_mistakes.insert("events".to_owned()) {
            let message =
                format!("{user} needs events, and `{}` declares none", self.chart.root().name);
            self.error(at, message, "add `events { First, Second }` to the machine, or `events: Enum;` for an enum of yours");
        }
        None
    }

    fn event(&mut self, ident: &Ident, payload: Option<&Group>) -> Option<EventId> {
        let name = tokens::plain_name(ident);
        if let Some(&event) = self.events.get(&name) {
            return Some(event);
        }
        if matches!(self.chart.signature.events, Some(EventType::Existing(_))) {
            let id = EventId(self.chart.events.len());
            self.chart.events.push(Event {
                name: ident.clone(),
                brackets: payload.map(Group::delimiter),
                declaration: None,
                is_internal: false,
                is_deferred: false,
                attributes: Attributes::default(),
            });
            self.events.insert(name, id);
            return Some(id);
        }
        if self.was_skipped(&name) && self.diagnostics.has_errors() {
            return None;
        }
        let mut mistake = Diagnostic::error(
            ident,
            format!("there is no event `{name}` in `{}`", self.chart.root().name),
        );
        if self.diagnostics.can_suggest_among(self.events.len()) {
            let names: Vec<_> =
                self.chart.events.iter().map(|event| tokens::plain_name(&event.name)).collect();
            let names = names.iter().map(String::as_str);
            mistake = mistake.help(match suggest::nearest(&name, names.clone()) {
                Some(meant) => format!("did you mean `{meant}`?"),
                None if self.chart.guards.iter().any(|guard| guard.name == name) => {
                    format!("`{name}` is a guard: write `when {name}`")
                }
                None if name.starts_with(char::is_lowercase) => {
                    format!("to bind any event, write `{name} @ _`")
                }
                None => format!("add it to `events`; {}", suggest::choices(&name, "events", names)),
            });
        }
        self.report(mistake);
        None
    }

    pub(super) fn raises_unknown_event(&self, arguments: &Group) -> bool {
        let Some(TokenTree::Ident(name)) = arguments.stream().into_iter().next() else {
            return false;
        };
        matches!(self.chart.signature.events, Some(EventType::Declared { .. }))
            && !self.events.contains_key(&tokens::plain_name(&name))
    }

    /// The variant in `raise!(…)`; `None` after a mistake, or if the event is any other expression.
    pub(super) fn raised_event(&mut self, keyword: &Ident, arguments: &Group) -> Option<EventId> {
        self.check_has_events(keyword.into(), "`raise!`")?;
        let written = tokens::open_fragment(tokens::contents(arguments));
        match &written[..] {
            [TokenTree::Ident(name)] | [TokenTree::Ident(name), TokenTree::Group(_)] => {
                let payload =
                    if let [_, TokenTree::Group(it)] = &written[..] { Some(it) } else { None };
                let event = self.event(name, payload)?;
                self.check_raised(event, name, payload);
                Some(event)
            }
            [TokenTree::Ident(_), rest @ ..] if tokens::operator(rest) == "::" => {
                self.path_mistake(&written)
            }
            [TokenTree::Literal(_)]
                if matches!(self.chart.signature.events, Some(EventType::Existing(_))) =>
            {
                None
            }
            _ => {
                self.error(
                    arguments.span(),
                    "`raise!` takes one event",
                    "write `raise!(Event)` or `raise!(Event(payload))`",
                );
                None
            }
        }
    }
}

/// The names that a pattern binds. A capitalised name is taken for a constant.
pub fn collect_bindings(pattern: &[TokenTree]) -> Vec<Binding> {
    let mut bindings: Vec<Binding> = Vec::new();
    for (at, token) in pattern.iter().enumerate() {
        let last = pattern.get(at.wrapping_sub(1));
        let after = &pattern[at + 1..];
        let second_last = pattern.get(at.wrapping_sub(2));
        match token {
            TokenTree::Group(_) if is_punct(last, '!') => {}
            TokenTree::Group(group) => bindings.extend(collect_bindings(&tokens::contents(group))),
            TokenTree::Ident(ident) => {
                let next = tokens::operator(after);
                let is_keyword =
                    ["_", "ref", "mut", "true", "false"].iter().any(|word| ident == word);
                let names_item = matches!(next, "::" | ":" | "!")
                    || matches!(after.first(), Some(TokenTree::Group(_)))
                    || (is_punct(last, ':') && is_punct(second_last, ':'))
                    || (tokens::is_capitalised(ident) && next != "@");
                if !is_keyword && !names_item {
                    let is_mut = is_word(last, "mut")
                        && !is_word(second_last, "ref")
                        && !is_punct(second_last, '&');
                    bindings.push(Binding {
                        ident: ident.clone(),
                        name: tokens::plain_name(ident),
                        is_mut,
                    });
                }
            }
            _ => {}
        }
    }
    bindings
}
