//! Resolves `var` and `set!`, and refuses every other way to change or hide a `var`.

use proc_macro2::{Ident, TokenTree};

use super::Resolver;
use super::code::{Role, Scope};
use crate::chart::{Binding, FieldId, StateId, Var, VarId, VarType};
use crate::diagnostic::Diagnostic;
use crate::tokens::{self, is_punct, is_word};

impl Resolver<'_> {
    pub(super) fn declare_var(&mut self, field: FieldId) {
        let written = tokens::open_fragment(self.chart[field].ty.clone());
        let Some(ty) = VarType::named(&tokens::print(&written)) else {
            let message = "a `var` is a `bool`, or an integer of fixed width such as `u8` or `i32`";
            let help = "write such a type by its own name, or use `let` for data that the checks need not follow";
            self.note_in_mistake(&self.chart[field].ident.clone());
            return self.error(&written[..], message, help);
        };
        self.chart[field].var = Some(VarId(self.chart.vars.len()));
        self.chart.vars.push(Var { field, ty });
    }

    pub(super) fn visible_var(&self, name: &str, scope: &Scope) -> Option<VarId> {
        if self.chart.vars.is_empty() || scope.bindings.iter().any(|it| it == name) {
            return None;
        }
        self.chart[self.field(name, scope)?].var
    }

    /// The `var` and the value of a `set!`; `None` for any other macro.
    pub(super) fn set_macro<'t>(
        &mut self,
        name: &Ident,
        arguments: &'t [TokenTree],
        scope: &Scope,
    ) -> Option<(VarId, &'t [TokenTree])> {
        if name != "set" {
            return None;
        }
        let Some((first, value)) = tokens::name_and_rest(arguments) else {
            self.refuse_other_form_of_set(arguments, scope);
            return None;
        };
        let Some(var) = self.visible_var(&tokens::plain_name(first), scope) else {
            self.warn_of_near_var(first, scope);
            return None;
        };
        if scope.role != Role::Action {
            let help = "move it to `do`, `entry`, `exit` or `tick`";
            self.error(name, "`set!` can only be used in an action", help);
        } else if value.is_empty() {
            self.error(first, "`set!` needs a value", format!("write `set!({first}, value)`"));
        }
        Some((var, value))
    }

    /// Reports `set!(*n, 1)` and `set!(n = 1)`.
    fn refuse_other_form_of_set(&mut self, arguments: &[TokenTree], scope: &Scope) {
        let at = usize::from(is_punct(arguments.first(), '*'));
        if let Some(TokenTree::Ident(first)) = arguments.get(at)
            && self.visible_var(&tokens::plain_name(first), scope).is_some()
        {
            let message = "`set!` takes the name of a `var`, a comma and a value";
            self.error(arguments, message, format!("write `set!({first}, value)`"));
        }
    }

    /// The macro may be the user's own. If it isn't, rustc would only say that it can't find it.
    fn warn_of_near_var(&mut self, written: &Ident, scope: &Scope) {
        let chart = &self.chart;
        let name = tokens::plain_name(written);
        if chart.vars.is_empty() || self.was_skipped(&name) {
            return;
        }
        let fields = chart.vars.iter().map(|var| &chart[var.field]);
        let visible = fields.clone().filter(|it| chart.contains(it.state, scope.state));
        let (message, help) = if self.field(&name, scope).is_some() {
            (
                format!("`{name}` is no `var`"),
                format!("declare it with `var`, or write `*{name} = …`"),
            )
        } else if let Some(hidden) = fields.clone().find(|it| it.name == name) {
            let shared = &chart[chart.common_ancestor(hidden.state, scope.state)].name;
            let message = format!("`{name}` exists only inside `{}`", chart[hidden.state].name);
            (message, format!("declare it in `{shared}`"))
        } else if let Some(meant) = crate::suggest::nearest(&name, visible.map(|it| &*it.name)) {
            (format!("there is no `var` called `{name}`"), format!("did you mean `{meant}`?"))
        } else {
            return;
        };
        let note = "so this `set!` is taken for your own macro; if it is, call it by a path";
        self.report(Diagnostic::warning(written, message).note(note).help(help));
    }

    /// Reports a name in code that assigns to a `var`, or plainly binds its name anew. Where the
    /// checks rely on the name, the generated code has rustc refuse the other ways.
    pub(super) fn check_var_mention(
        &mut self,
        ident: &Ident,
        before: &[TokenTree],
        after: &[TokenTree],
        scope: &Scope,
    ) {
        if self.visible_var(&tokens::plain_name(ident), scope).is_none() {
            return;
        }
        let last = before.last();
        let mark = tokens::operator(after);
        let is_after = |word| is_word(last, word);
        let is_mutable =
            is_after("mut") && is_word(before.get(before.len().wrapping_sub(2)), "let");
        let is_parameter = is_punct(last, '|') && mark == "|" && before.len() == 1;
        if is_after("let") || is_after("for") || is_mutable || is_parameter {
            self.refuse_name_of_var(ident);
        } else if mark.ends_with('=') && !["==", "!=", "<=", ">=", "..="].contains(&mark) {
            let value = match mark.trim_end_matches('=') {
                "" => "value".to_owned(),
                operator => format!("*{ident} {operator} …"),
            };
            let message = format!("`{ident}` is a `var`, which only `set!` can change");
            self.error(ident, message, format!("write `set!({ident}, {value})`"));
        }
    }

    /// The same for a pattern inside an action.
    pub(super) fn check_pattern_against_vars(&mut self, pattern: &[TokenTree], state: StateId) {
        for (at, token) in pattern.iter().enumerate() {
            let is_path_or_field = is_punct(pattern.get(at + 1), ':')
                || (at > 1 && tokens::operator(&pattern[at - 2..]) == "::");
            match token {
                TokenTree::Ident(name) if !is_path_or_field => {
                    self.check_name_against_vars(name, state)
                }
                TokenTree::Group(group) => {
                    self.check_pattern_against_vars(&tokens::contents(group), state)
                }
                _ => {}
            }
        }
    }

    /// Reports the bindings of a pattern that would hide a `var`.
    pub(super) fn check_bindings_against_vars(&mut self, bindings: &[Binding], state: StateId) {
        for binding in bindings {
            self.check_name_against_vars(&binding.ident, state);
        }
    }

    pub(super) fn check_name_against_vars(&mut self, ident: &Ident, state: StateId) {
        if self.visible_var(&tokens::plain_name(ident), &Scope::new(state, Role::Guard)).is_some() {
            self.refuse_name_of_var(ident);
        }
    }

    /// Reports each field that would hide a `var` of an outer state.
    pub(super) fn check_fields_against_vars(&mut self) {
        for field in self.chart.field_ids() {
            if let Some(parent) = self.chart[self.chart[field].state].parent
                && !self.chart.vars.is_empty()
            {
                self.check_name_against_vars(&self.chart[field].ident.clone(), parent);
            }
        }
    }

    fn refuse_name_of_var(&mut self, ident: &Ident) {
        let message =
            format!("`{ident}` is a `var` here, and nothing in its scope may take its name");
        self.error(ident, message, "choose another name");
    }
}
