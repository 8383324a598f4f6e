//! Turns guards and patterns into formulas over `active!`s and opaque conditions.

use std::fmt::Write;

use proc_macro2::{Delimiter, TokenTree};

use super::logic::{Formula, Logic};
use crate::chart::{Alternative, Chart, Code, Condition, Guard, GuardId, Mention, Rule, StateId};
use crate::hash::Map;
use crate::tokens;

/// The variables from here on are `active!`s, so a formula asks for them before anything opaque.
pub const FIRST_ACTIVE: usize = 1 << 30;

/// What the variables of the formulas stand for.
#[derive(Default)]
pub struct Variables<'c> {
    /// Code, with what its names mean; `None` for a pattern.
    pub opaque: Vec<Option<(&'c [TokenTree], String)>>,
    pub active: Vec<StateId>,
}

pub struct Translator<'c, 'l> {
    chart: &'c Chart,
    logic: &'l mut Logic,
    pub variables: Variables<'c>,
    by_meaning: Map<String, Formula>,
    by_state: Vec<Option<Formula>>,
    /// The inner `None` is a guard that is too large.
    by_guard: Vec<Option<Option<Formula>>>,
}

/// Where a piece of code stands. Equal text is one condition only if its names mean the same.
struct Scope {
    state: StateId,
    /// The pattern and the `let`s that the bindings come from.
    binders: String,
}

impl<'c, 'l> Translator<'c, 'l> {
    pub fn new(chart: &'c Chart, logic: &'l mut Logic) -> Self {
        Self {
            chart,
            logic,
            variables: Variables::default(),
            by_meaning: Map::default(),
            by_state: vec![None; chart.states.len()],
            by_guard: vec![None; chart.guards.len()],
        }
    }

    /// A rule's guard. One that can't be taken apart becomes a single opaque condition.
    pub fn guard_of(&mut self, rule: &'c Rule) -> Formula {
        let Some(guard) = &rule.guard else { return Formula::TRUE };
        let mut scope = Scope { state: rule.source, binders: String::new() };
        let uses_bindings = || guard.condition.code().iter().any(|code| !code.bindings.is_empty());
        if let Some(pattern) =
            rule.pattern().filter(|it| !it.bindings.is_empty() && uses_bindings())
        {
            spell(&pattern.tokens, &mut scope.binders);
            // Rust tries the guard for each way to match, so a condition may be both true and false.
            let mut variants = pattern.variants().unwrap_or_default();
            variants.sort();
            variants.dedup();
            if scope.binders.matches('|').count() >= variants.len().max(1) {
                return self.fresh(None);
            }
        }
        self.condition(&guard.condition, &mut scope).unwrap_or_else(|| self.fresh(None))
    }

    /// `None` if it is too large.
    pub fn standalone(&mut self, guard: &'c Guard, state: StateId) -> Option<Formula> {
        self.condition(&guard.condition, &mut Scope { state, binders: String::new() })
    }

    /// When an event of the right variant matches `alternative` and passes `guard`.
    pub fn matching(&mut self, alternative: &Alternative, guard: Formula) -> Formula {
        let (mut meaning, pattern) = match alternative {
            Alternative::Any | Alternative::Variant { payload: None, .. } => return guard,
            Alternative::Variant { event, payload: Some(payload) } => {
                (format!("on {} ", event.0), tokens::contents(payload))
            }
            Alternative::Other(pattern) => ("on ".to_owned(), pattern.clone()),
        };
        if is_irrefutable(&pattern) {
            return guard;
        }
        spell(&pattern, &mut meaning);
        let matches = self.opaque(meaning, None);
        self.logic.and(matches, guard).unwrap_or_else(|| self.fresh(None))
    }

    fn condition(&mut self, condition: &'c Condition, scope: &mut Scope) -> Option<Formula> {
        Some(match condition {
            Condition::Constant(true) => Formula::TRUE,
            Condition::Constant(false) => Formula::FALSE,
            Condition::Not(inner) => !self.condition(inner, scope)?,
            Condition::All(parts) => parts.iter().try_fold(Formula::TRUE, |all, part| {
                let part = self.condition(part, scope)?;
                self.logic.and(all, part)
            })?,
            Condition::Any(parts) => parts.iter().try_fold(Formula::FALSE, |any, part| {
                let part = self.condition(part, scope)?;
                self.logic.or(any, part)
            })?,
            Condition::Named(guard) => self.named(*guard)?,
            Condition::Active(state, _) => *self.by_state[state.0].get_or_insert_with(|| {
                self.variables.active.push(*state);
                self.logic.variable(FIRST_ACTIVE + self.variables.active.len() - 1)
            }),
            Condition::Let { pattern, value } => {
                let mut meaning = names(value, scope) + "let ";
                spell(pattern, &mut meaning);
                meaning.push('\n');
                spell(&value.tokens, &mut meaning);
                let formula = self.opaque(meaning, None);
                let _ = write!(scope.binders, "{formula:?}");
                if is_irrefutable(pattern) { Formula::TRUE } else { formula }
            }
            Condition::Opaque(code) => {
                let names = names(code, scope);
                let mut meaning = names.clone();
                spell(&code.tokens, &mut meaning);
                self.opaque(meaning, Some((&code.tokens, names)))
            }
        })
    }

    fn named(&mut self, id: GuardId) -> Option<Formula> {
        if let Some(known) = self.by_guard[id.0] {
            return known;
        }
        let named = &self.chart[id];
        let formula = self.standalone(&named.guard, named.state);
        self.by_guard[id.0] = Some(formula);
        formula
    }

    fn opaque(&mut self, meaning: String, code: Option<(&'c [TokenTree], String)>) -> Formula {
        if let Some(&known) = self.by_meaning.get(&meaning) {
            return known;
        }
        let formula = self.fresh(code);
        self.by_meaning.insert(meaning, formula);
        formula
    }

    fn fresh(&mut self, code: Option<(&'c [TokenTree], String)>) -> Formula {
        self.variables.opaque.push(code);
        self.logic.variable(self.variables.opaque.len() - 1)
    }
}

/// What the names in `code` refer to.
fn names(code: &Code, scope: &Scope) -> String {
    let mut names = String::new();
    for (field, _) in code.fields.iter().filter(|(_, mention)| *mention != Mention::Unused) {
        let _ = write!(names, "{field:?}");
    }
    if code.uses_elapsed {
        let _ = write!(names, "{:?}", scope.state);
    }
    if !code.bindings.is_empty() {
        names += &scope.binders;
    }
    names + "\n"
}

/// Appends text that is equal only for equal tokens. Unlike a label, it shows invisible groups.
pub fn spell(tokens: &[TokenTree], text: &mut String) {
    for token in tokens {
        match token {
            TokenTree::Group(group) => {
                let _ = write!(text, "«{:?} ", group.delimiter());
                spell(&tokens::contents(group), text);
                text.push('»');
            }
            TokenTree::Punct(punct) => text.push(punct.as_char()),
            word => {
                let _ = write!(text, "{word} ");
            }
        }
    }
}

/// Whether a pattern is only bindings, `_`, `..`, field names and tuples of these.
fn is_irrefutable(pattern: &[TokenTree]) -> bool {
    pattern.iter().enumerate().all(|(at, token)| {
        let is_field = tokens::operator(&pattern[at + 1..]) == ":";
        match token {
            TokenTree::Group(group) => {
                matches!(group.delimiter(), Delimiter::Parenthesis | Delimiter::None)
                    && is_irrefutable(&tokens::contents(group))
            }
            TokenTree::Ident(name) => {
                let is_constant = tokens::is_capitalised(name) || name == "true" || name == "false";
                let has_payload = matches!(pattern.get(at + 1), Some(TokenTree::Group(_)));
                is_field || !(is_constant || has_payload)
            }
            TokenTree::Literal(_) => is_field,
            TokenTree::Punct(_) => match tokens::operator(&pattern[at..]) {
                ".." => pattern.get(at + 2).is_none_or(|next| tokens::is_punct(Some(next), ',')),
                mark => matches!(mark, "," | ":" | "." | "&" | "@"),
            },
        }
    })
}
