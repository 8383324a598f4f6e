//! Finds the places where Rust code uses a part of the chart in a way that it can't.
//!
//! rustc would only say that a name is unknown. Each test here is narrow, so that it never rejects
//! code that compiles, short of a `static` in lower case with the very name of a guard or a field.

use proc_macro2::{Delimiter, Ident, Span, TokenTree};

use super::Resolver;
use super::code::{Role, Scope};
use crate::chart::{Argument, FieldId, Mention, Node, StateId};
use crate::tokens::{self, is_punct, is_word, pieces};

/// The first place where a piece of code has some name, with nothing before it that could bind one.
pub struct FirstUse<'a> {
    pub ident: &'a Ident,
    pub name: &'a str,
    pub before: &'a [TokenTree],
    pub after: &'a [TokenTree],
    pub mention: Mention,
}

impl Resolver<'_> {
    pub(super) fn check_first_use(&mut self, used: &FirstUse, scope: &Scope) {
        let FirstUse { ident, name, after, .. } = *used;
        let is_context = self.context_name.as_deref() == Some(name);
        if is_context || scope.bindings.iter().any(|binding| binding == name) {
            return;
        }
        let arguments = tokens::as_group(after.first(), Delimiter::Parenthesis);
        let (message, help) = if let Some(arguments) = arguments {
            if !self.is_meant_as_macro(name, || tokens::contents(arguments)) {
                return;
            }
            (format!("`{name}!` is a macro"), format!("write `{name}!(…)`"))
        } else if self.field(name, scope).is_some() {
            return;
        } else if name == "dt" && scope.role == Role::Action {
            let help = "name it in the head of a `tick` block: `tick(dt) { … }`";
            ("there is no time step `dt` here".to_owned(), help.to_owned())
        } else if is_tested(used) && self.visible_guard(name, scope.state).is_some() {
            let help = match scope.role {
                Role::Guard => "use it bare, among `!`, `&&`, `||` and parentheses".to_owned(),
                _ => format!("write two rules, one with `if {name}`, or write the condition out"),
            };
            (format!("`{name}` is a named guard, which Rust code can't see"), help)
        } else if let Some(mistake) = self.field_out_of_scope(used, scope) {
            mistake
        } else {
            return;
        };
        if !(self.was_skipped(name) && self.diagnostics.has_errors()) {
            self.error(ident, message, help);
        }
    }

    fn is_meant_as_macro(&self, name: &str, arguments: impl Fn() -> Vec<TokenTree>) -> bool {
        let first = || match arguments().first() {
            Some(TokenTree::Ident(first)) => tokens::plain_name(first),
            _ => String::new(),
        };
        match name {
            "active" => matches!(self.nodes.get(&first()), Some(Node::State(_))),
            "raise" => self.events.contains_key(&first()),
            _ => false,
        }
    }

    fn field_out_of_scope(&self, used: &FirstUse, scope: &Scope) -> Option<(String, String)> {
        let chart = &self.chart;
        let name = used.name;
        let may_be_type = tokens::is_capitalised(used.ident)
            || tokens::as_group(used.after.first(), Delimiter::Brace)
                .is_some_and(pieces::could_hold_fields);
        if used.mention != Mention::Certain || may_be_type {
            return None;
        }
        let owner = *self.field_owners.get(name)?;
        Some(if owner == scope.state {
            let help = "a `let` sees only the fields before it, so move that one up";
            (format!("`{name}` does not exist yet"), help.to_owned())
        } else {
            let shared = &chart[chart.common_ancestor(owner, scope.state)].name;
            (
                format!("`{name}` exists only inside `{}`", chart[owner].name),
                format!("pass it on as a target's argument, or keep it in `{shared}`"),
            )
        })
    }

    /// Finds a field that is given bare for a parameter of its own type, which its `&mut` can't be.
    pub(super) fn check_lent_fields(
        &mut self,
        target: StateId,
        arguments: &[Argument],
    ) -> Option<()> {
        let is_lent = |(parameter, argument): (FieldId, &Argument)| {
            let Argument::Value(code) = argument else { return None };
            let ([TokenTree::Ident(ident)], [(field, _)]) = (&code.tokens[..], &code.fields[..])
            else {
                return None;
            };
            let ty = tokens::print(&self.chart[*field].ty);
            (!ty.starts_with(['&', '*']) && ty == tokens::print(&self.chart[parameter].ty))
                .then(|| ident.clone())
        };
        let lent: Vec<_> =
            self.chart.parameters(target).zip(arguments).filter_map(is_lent).collect();
        for name in &lent {
            let help = format!(
                "write `move {name}` to take it along, or `*{name}` or `{name}.clone()` to copy it"
            );
            self.error(name, format!("the field `{name}` is only lent here"), help);
        }
        lent.is_empty().then_some(())
    }

    /// A `?` that belongs to the piece of code itself.
    pub(super) fn check_question_mark(&mut self, at: Span, scope: &Scope) {
        if matches!(scope.role, Role::Guard | Role::Delay | Role::Weight) {
            let help = "match on the result, as in `let Ok(value) = …`, or use `?` in an action";
            self.error(at, "guards, times and weights can't use `?`", help);
        } else if self.chart.signature.error.is_none()
            && self.chart.names_in_mistakes.insert("error".to_owned())
        {
            let help = "add `error: Type;` to the machine, whose calls then return a `Result`";
            self.error(at, "`?` needs a machine that can fail", help);
        }
    }

    /// `tokens` start a statement.
    pub(super) fn check_statement(&mut self, tokens: &[TokenTree]) {
        if tokens::operator(tokens) == "=>" {
            let help = "write a rule with a guard, or `raise!` an event that a rule takes";
            self.error(&tokens[..2], "only a rule can change the state", help);
        }
    }
}

/// Whether the name is used as a `bool` is.
fn is_tested(FirstUse { before, after, .. }: &FirstUse) -> bool {
    let last = before.iter().rfind(|&token| !is_punct(Some(token), '!'));
    is_word(last, "if") || matches!(tokens::operator(after), "==" | "!=")
}
