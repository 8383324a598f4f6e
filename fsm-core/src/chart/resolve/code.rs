//! Finds what a piece of the user's code uses of the machine.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use proc_macro2::{Delimiter, Group, Ident, Literal, TokenTree};

use super::misuses::FirstUse;
use super::{Resolver, delay};
use crate::chart::{Code, FieldId, Mention, Node, Raise, Send, StateId, TimerUse, TimerUseKind};
use crate::tokens::{self, is_punct, macro_arguments};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Guard,
    Action,
    Initialiser,
    Argument,
    Delay,
    Weight,
}

#[derive(Clone, Copy)]
pub struct Scope<'a> {
    pub state: StateId,
    pub role: Role,
    /// Names that hide fields and the context.
    pub bindings: &'a [String],
    /// For a `let`: the field itself, which like the later ones does not exist yet.
    pub before: Option<FieldId>,
    /// Whether the state's sub-machine, if it has one, runs beside this code.
    pub may_send: bool,
}

impl Scope<'_> {
    pub fn new(state: StateId, role: Role) -> Self {
        Self { state, role, bindings: &[], before: None, may_send: false }
    }
}

#[derive(Default)]
struct Scan {
    code: Code,
    /// How sure it is that each name's first mention is a use of an outer variable.
    names: BTreeMap<String, Mention>,
    /// After an attribute, any code may be configured away.
    has_attributes: bool,
    /// After `fn` or `impl`, `self`, `?` and `.await` may belong to an inner item.
    has_items: bool,
    /// After a `|`, `?` may belong to a closure.
    has_bars: bool,
    /// After `let`, `for` or `match`, a name may be a new one.
    has_patterns: bool,
}

#[derive(Clone, Copy)]
struct Place {
    is_top: bool,
    in_macro: bool,
}

impl Resolver<'_> {
    pub(super) fn code(&mut self, tokens: Vec<TokenTree>, scope: &Scope) -> Code {
        let mut scan = Scan::default();
        self.scan(&tokens, scope, Place { is_top: true, in_macro: false }, &mut scan);
        let Scan { mut code, names, .. } = scan;
        let is_hidden =
            |name: &&String| scope.bindings.contains(name) || self.field(name, scope).is_some();
        code.context = self
            .context_name
            .as_ref()
            .filter(|name| !is_hidden(name))
            .map(|name| names.get(name).copied().unwrap_or(Mention::Unused));
        for (name, &mention) in &names {
            if scope.bindings.contains(name) {
                code.bindings.push(name.clone());
            } else if let Some(field) = self.field(name, scope) {
                code.fields.push((field, mention));
            }
        }
        self.offer_similar_fields(&names, scope, &mut code);
        code.fields.sort();
        if scope.role == Role::Action {
            code.statements = self.statements(&tokens, &code, scope);
        }
        code.tokens = tokens;
        self.chart.has_unit_literal |= code.has_unit_literal;
        self.chart[scope.state].is_timed |= code.uses_elapsed;
        code
    }

    /// The innermost field of this name that the scope can see.
    pub(super) fn field(&self, name: &str, scope: &Scope) -> Option<FieldId> {
        let mut owners =
            self.chart.lineage(scope.state).filter(|&state| !self.chart[state].fields.is_empty());
        owners.find_map(|state| {
            let field = *self.fields.get(&(state, name.to_owned()))?;
            (state != scope.state || scope.before.is_none_or(|before| field < before))
                .then_some(field)
        })
    }

    /// Brings in the fields that a half-typed or misspelt name may stand for.
    fn offer_similar_fields(
        &self,
        names: &BTreeMap<String, Mention>,
        scope: &Scope,
        code: &mut Code,
    ) {
        const CONSIDERED: usize = 32;
        let nearby = self
            .chart
            .lineage(scope.state)
            .flat_map(|state| &self.chart[state].fields)
            .take(CONSIDERED);
        let is_known = |name: &String| {
            scope.bindings.contains(name)
                || self.context_name.as_ref() == Some(name)
                || self.field(name, scope).is_some()
        };
        let mut unknown = None;
        for &field in nearby {
            let name = &self.chart[field].name;
            let unknown = unknown.get_or_insert_with(|| {
                names.keys().filter(|name| !is_known(name)).take(CONSIDERED).collect::<Vec<_>>()
            });
            let resembles = |written: &&String| {
                (written.len() > 1 && name.starts_with(*written))
                    || (written.len() > 3
                        && crate::suggest::nearest(written, [name.as_str()]).is_some())
            };
            let is_visible =
                !scope.bindings.contains(name) && self.field(name, scope) == Some(field);
            if is_visible && !names.contains_key(name) && unknown.iter().any(resembles) {
                code.fields.push((field, Mention::Unused));
            }
        }
    }

    fn scan(&mut self, tokens: &[TokenTree], scope: &Scope, place: Place, scan: &mut Scan) {
        let mut at = 0;
        while let Some(token) = tokens.get(at) {
            let before = &tokens[..at];
            let after = &tokens[at + 1..];
            at += 1;
            match token {
                TokenTree::Group(group) => {
                    self.scan(
                        &tokens::contents(group),
                        scope,
                        Place { is_top: false, ..place },
                        scan,
                    );
                }
                TokenTree::Literal(literal) => self.literal(literal, place, scan),
                TokenTree::Punct(punct) => match punct.as_char() {
                    '#' => scan.has_attributes = true,
                    '|' => scan.has_bars = true,
                    '?' => {
                        scan.code.may_jump = true;
                        if !(scan.has_bars
                            || scan.has_items
                            || scan.has_attributes
                            || place.in_macro)
                        {
                            self.check_question_mark(punct.span(), scope);
                        }
                    }
                    '=' if !place.in_macro
                        && (before.is_empty() || is_punct(before.last(), ';')) =>
                    {
                        self.check_statement(&tokens[at - 1..]);
                    }
                    '\'' => at += 1,
                    _ => {}
                },
                TokenTree::Ident(name) => match macro_arguments(name, after) {
                    Some(arguments) => {
                        at += 2;
                        let starts_statement = before.is_empty()
                            || is_punct(before.last(), ';')
                            || tokens::as_group(before.last(), Delimiter::Brace).is_some();
                        let in_path = before.len() > 1
                            && tokens::operator(&before[before.len() - 2..]) == "::";
                        let is_statement = place.is_top && starts_statement;
                        if !in_path && !self.chart.timers.is_empty() {
                            let inside = Place { is_top: false, ..place };
                            if self.timer_use(&tokens[at - 3..], scope, inside, scan) {
                                continue;
                            }
                        }
                        if !in_path && self.set(name, arguments, scope, place, scan) {
                            continue;
                        }
                        if !in_path && self.send(name, arguments, is_statement, scope, place, scan)
                        {
                            continue;
                        }
                        let is_ours =
                            !in_path && self.intrinsic(name, arguments, scope, is_statement, scan);
                        if !is_ours {
                            scan.code.may_jump = true;
                            scan.code.may_await = true;
                        }
                        if !is_ours || name == "raise" {
                            let inside =
                                Place { is_top: false, in_macro: place.in_macro || !is_ours };
                            self.scan(&tokens::contents(arguments), scope, inside, scan);
                        }
                    }
                    None => self.name(name, before, after, scope, place, scan),
                },
            }
        }
    }

    fn name(
        &mut self,
        ident: &Ident,
        before: &[TokenTree],
        after: &[TokenTree],
        scope: &Scope,
        place: Place,
        scan: &mut Scan,
    ) {
        let last = before.last();
        let second_last = before.len().checked_sub(2).map(|at| &before[at]);
        let is_member = is_punct(last, '.') && !is_punct(second_last, '.');
        let in_path =
            (is_punct(last, ':') && is_punct(second_last, ':')) || tokens::operator(after) == "::";
        match ident.to_string().as_str() {
            word @ ("return" | "break" | "continue" | "loop") => {
                scan.code.has_return |= word == "return";
                scan.code.may_jump |= word != "return";
            }
            "fn" | "impl" | "trait" | "async" | "macro_rules" | "struct" | "static" => {
                scan.has_items = true
            }
            "let" | "for" | "match" => scan.has_patterns = true,
            "await" => {
                scan.code.may_await = true;
                if !scan.has_items && !place.in_macro {
                    self.check_await(ident, scope);
                }
            }
            "self" if !in_path && !scan.has_items => {
                let help = match &self.chart.signature.context {
                    Some(context) => format!("reach your own data through the context, `{}`; a state's fields go by their names", context.name),
                    None => "declare a context, `context name: Type;`, and use its name; a state's fields go by their names".to_owned(),
                };
                self.error(ident, "there is no `self` in a machine", help);
            }
            _ if is_member || in_path || tokens::operator(after) == ":" => {}
            _ => {
                if !(self.chart.vars.is_empty() || place.in_macro || scan.has_items) {
                    self.check_var_mention(ident, before, after, scope);
                }
                let looks_used = tokens::operator(after) == "." || is_punct(last, '*');
                let is_certain =
                    looks_used && !place.in_macro && !scan.has_attributes && !scan.has_items;
                let mention = if is_certain { Mention::Certain } else { Mention::Possible };
                let Entry::Vacant(first) = scan.names.entry(tokens::plain_name(ident)) else {
                    return;
                };
                let may_bind = scan.has_patterns || scan.has_bars || scan.has_items;
                if !(may_bind || place.in_macro || scan.has_attributes) {
                    let name = first.key();
                    self.check_first_use(&FirstUse { ident, name, before, after, mention }, scope);
                }
                first.insert(mention);
            }
        }
    }

    fn check_await(&mut self, keyword: &Ident, scope: &Scope) {
        if matches!(scope.role, Role::Guard | Role::Delay | Role::Weight) {
            let help =
                "await it in an action, and keep the result in the context or a state's data";
            self.error(keyword, "guards, times and weights can't `.await`", help);
        } else if !self.chart.signature.is_async {
            self.error(
                keyword,
                "`.await` needs an async machine",
                format!("write `async machine {}`", self.chart.root().name),
            );
            self.chart.signature.is_async = true;
        }
    }

    fn literal(&mut self, literal: &Literal, place: Place, scan: &mut Scan) {
        let text = literal.to_string();
        if place.in_macro {
            // A format string may capture `{name}`, or `{:name$}` for a width.
            for placeholder in text.split('{').skip(1).filter_map(|rest| rest.split('}').next()) {
                for name in
                    placeholder.split(|letter: char| !letter.is_alphanumeric() && letter != '_')
                {
                    scan.names.entry(name.to_owned()).or_insert(Mention::Possible);
                }
            }
        } else if delay::has_unit(&text) {
            self.count(literal);
            scan.code.has_unit_literal = true;
        }
    }

    /// Takes in the `start!`, `stop!` or `remaining!` that `call` starts with; false for any other macro.
    fn timer_use(
        &mut self,
        call: &[TokenTree],
        scope: &Scope,
        inside: Place,
        scan: &mut Scan,
    ) -> bool {
        let [TokenTree::Ident(name), _, TokenTree::Group(brackets), after @ ..] = call else {
            return false;
        };
        let arguments = tokens::contents(brackets);
        let Some((timer, kind)) = self.timer_macro(name, &arguments, after, scope) else {
            return false;
        };
        scan.code.timers.push(TimerUse { timer, kind, span: name.span() });
        if kind == TimerUseKind::Start(None) {
            self.scan(&arguments[1..], scope, inside, scan);
        }
        true
    }

    /// Takes in a `set!`; false for any other macro.
    fn set(
        &mut self,
        name: &Ident,
        brackets: &Group,
        scope: &Scope,
        place: Place,
        scan: &mut Scan,
    ) -> bool {
        let arguments = tokens::contents(brackets);
        let Some((var, value)) = self.set_macro(name, &arguments, scope) else { return false };
        scan.code.sets.push(var);
        scan.names.insert(self.chart[self.chart[var].field].name.clone(), Mention::Possible);
        self.scan(value, scope, Place { is_top: false, ..place }, scan);
        true
    }

    /// Takes in a `send!`; false for any other macro.
    fn send(
        &mut self,
        name: &Ident,
        brackets: &Group,
        is_statement: bool,
        scope: &Scope,
        place: Place,
        scan: &mut Scan,
    ) -> bool {
        if self.chart.sub_machines.is_empty() {
            return false;
        }
        let arguments = tokens::contents(brackets);
        let Some(event) = self.sent_event(name, &arguments, scope) else { return false };
        let Some(id) = self.chart[scope.state].sub_machine else { return false };
        self.scan(event, scope, Place { is_top: false, ..place }, scan);
        let is_reached = is_statement && !scan.code.may_fail() && !scan.has_attributes;
        scan.code.sends.push(Send { span: name.span(), is_reached });
        let field = self.chart[self.chart[id].field].name.clone();
        scan.names.insert(field, Mention::Possible);
        scan.code.may_jump |= self.chart.signature.error.is_some();
        scan.code.may_await |= self.chart[id].is_async;
        true
    }

    /// Takes in `active!`, `raise!` or `elapsed!`; false for any other macro.
    fn intrinsic(
        &mut self,
        name: &Ident,
        arguments: &Group,
        scope: &Scope,
        is_statement: bool,
        scan: &mut Scan,
    ) -> bool {
        match name.to_string().as_str() {
            "active" if matches!(scope.role, Role::Guard | Role::Weight | Role::Delay) => scan.code.actives.extend(self.active(arguments)),
            "active" => self.error(
                name,
                "`active!` can only be used in a guard, a weight or a time",
                "while actions run, the states are changing: write two rules, one of them with `if active!(…)`",
            ),
            "raise" if scope.role == Role::Action => {
                // Under a `#[cfg]`, only rustc knows whether the event has to exist.
                let is_left_to_rustc = scan.has_attributes && self.raises_unknown_event(arguments);
                let event = if is_left_to_rustc { None } else { self.raised_event(name, arguments) };
                let is_certain = is_statement && !scan.code.may_fail() && !scan.has_attributes;
                scan.code.raises.push(Raise { event, span: name.span(), is_certain, arguments: arguments.clone() });
            }
            "raise" => self.error(name, "`raise!` can only be used in an action", "move it to `do`, `entry`, `exit` or `tick`"),
            "elapsed" if arguments.stream().is_empty() => scan.code.uses_elapsed = true,
            "elapsed" => self.error(
                arguments.span(),
                "`elapsed!()` takes no arguments: it is the time in the state where it is written",
                "for an outer state's time, declare a guard in that state and use it here",
            ),
            _ => return false,
        }
        true
    }

    /// The state named in `active!(…)`.
    pub(super) fn active(&mut self, arguments: &Group) -> Option<StateId> {
        let [TokenTree::Ident(name)] = &tokens::contents(arguments)[..] else {
            self.error(
                arguments.span(),
                "`active!` takes one state's name",
                "for several states, write `active!(A) || active!(B)`",
            );
            return None;
        };
        match self.node(name)? {
            Node::State(state) => Some(state),
            Node::History(history) => {
                let help = format!(
                    "name `{}`, or a state inside it",
                    self.chart[self.chart[history].parent].name
                );
                self.error(name, format!("`{name}` is a history, which is never active"), help);
                None
            }
        }
    }
}
