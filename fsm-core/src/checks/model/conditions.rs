//! Turns guards and patterns into formulas over `active!`s and opaque conditions.

use std::collections::BTreeSet;
use std::fmt::Write;

use proc_macro2::{Delimiter, TokenTree};

use super::payloads::{self, Demand};
use crate::chart::{Alternative, Chart, Code, Condition, Guard, GuardId, Mention, Rule, StateId};
use crate::hash::Map;
use crate::logic::{Formula, Logic};
use crate::tokens;

/// The variables from here on are `active!`s, so a formula asks for them before anything opaque.
pub const FIRST_ACTIVE: usize = 1 << 30;

/// With more cuts than this in one field, its patterns are compared only by their text.
const FOLLOWED_CUTS: usize = 64;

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
    /// For each field of an event, where the literals and ranges that match it begin and end.
    cuts: Map<String, BTreeSet<i128>>,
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
            cuts: cuts(chart),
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
        let mut meet = |all, demand: &Demand| {
            let met = demand.options.iter().try_fold(Formula::FALSE, |any, option| {
                let matches = self.option(&demand.place, option)?;
                self.logic.or(any, matches)
            })?;
            self.logic.and(all, met)
        };
        let matches = payloads::demands(alternative).iter().try_fold(guard, &mut meet);
        matches.unwrap_or_else(|| self.fresh(None))
    }

    fn option(&mut self, place: &str, pattern: &[TokenTree]) -> Option<Formula> {
        if is_irrefutable(pattern) {
            return Some(Formula::TRUE);
        }
        let is_followed = self.cuts.get(place).is_some_and(|cuts| cuts.len() <= FOLLOWED_CUTS);
        let Some(values) = payloads::values(pattern).filter(|_| is_followed) else {
            let mut meaning = format!("on {place}\n");
            spell(pattern, &mut meaning);
            return Some(self.opaque(meaning, None));
        };
        let (from, beyond) =
            (self.at_least(place, values.start)?, self.at_least(place, values.end)?);
        self.logic.and(from, !beyond)
    }

    /// A value reaches a cut only by passing all lower ones, so no outcome contradicts another.
    fn at_least(&mut self, place: &str, bound: i128) -> Option<Formula> {
        let meaning = match bound {
            i128::MIN => return Some(Formula::TRUE),
            i128::MAX => return Some(Formula::FALSE),
            _ => format!("on {place} from {bound}"),
        };
        if let Some(&known) = self.by_meaning.get(&meaning) {
            return Some(known);
        }
        let lower = self.cuts.get(place)?.range(..bound).next_back().copied();
        let (lower, passes) = (self.at_least(place, lower.unwrap_or(i128::MIN))?, self.fresh(None));
        let formula = self.logic.and(lower, passes)?;
        self.by_meaning.insert(meaning, formula);
        Some(formula)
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

fn cuts(chart: &Chart) -> Map<String, BTreeSet<i128>> {
    let mut cuts: Map<_, BTreeSet<_>> = Map::default();
    let alternatives = chart.rules.iter().filter_map(Rule::pattern).flat_map(|it| &it.alternatives);
    for Demand { place, options } in alternatives.flat_map(payloads::demands) {
        let values = options.iter().filter_map(|option| payloads::values(option));
        let ends = values.flat_map(|values| [values.start, values.end]);
        cuts.entry(place)
            .or_default()
            .extend(ends.filter(|&it| it != i128::MIN && it != i128::MAX));
    }
    cuts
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
