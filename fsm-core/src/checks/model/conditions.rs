//! Turns guards and patterns into formulas over `active!`s and opaque conditions.

use std::collections::BTreeSet;
use std::fmt::Write;

use proc_macro2::{Delimiter, Ident, TokenTree};

use super::arms;
use super::guesses::{self, Claim, Guess, Guesses, Trust};
use super::payloads::{self, Demand};
use super::queue::{self, ANY_EVENT, EventKind, Queued};
use crate::chart::{
    Alternative, Chart, Code, Condition, Expression, Guard, GuardId, Mention, Raise, Response,
    Rule, StateId,
};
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
    /// The opaque ones that are a `let`.
    pub lets: Map<usize, &'c Condition>,
    /// The opaque ones that the values of `var`s can decide.
    pub tests: Map<usize, &'c Expression>,
}

/// What decides whether a rule is picked, apart from its trigger and from pauses.
pub struct Conditions {
    /// As written.
    pub guard: Formula,
    /// The guard is true, there is an arm to take, and the sub-machine takes what a `forward` offers.
    pub enabled: Formula,
    /// For a `random` or a `choose`, when each arm can be taken.
    pub arms: Vec<Formula>,
}

pub struct Translator<'c, 'l> {
    chart: &'c Chart,
    logic: &'l mut Logic,
    pub variables: Variables<'c>,
    pub guesses: Guesses,
    pub raises: Map<*const Raise, (EventKind, bool)>,
    /// A `random` in a region draws from the context before the later regions ask their guards.
    draws_in_region: bool,
    by_meaning: Map<String, Known>,
    /// For each field of an event, where the literals and ranges that match it begin and end.
    cuts: Map<String, BTreeSet<i128>>,
    by_state: Vec<Option<Formula>>,
    /// By guard and lane; `None` for one that is too large.
    by_guard: Map<(GuardId, usize), Option<Known>>,
}

/// A condition that has been met before.
#[derive(Clone)]
struct Known {
    formula: Formula,
    lane: usize,
    /// What must be so for it to have the same value elsewhere.
    doubt: Option<Guess>,
}

/// Where a piece of code stands. Equal text is one condition only if its names mean the same.
struct Scope {
    state: StateId,
    /// The pattern and the `let`s that the bindings come from.
    binders: String,
    /// The lone names in those patterns.
    names: Vec<Ident>,
    /// The lane of the rule that asks, or 0 where that makes no difference.
    lane: usize,
    /// About the first condition so far whose value may vary.
    varies: Option<Guess>,
}

impl Scope {
    fn new(state: StateId, lane: usize) -> Self {
        Self { state, binders: String::new(), names: Vec::new(), lane, varies: None }
    }

    /// What must be so for `code` to have the value that its text has elsewhere.
    fn doubt(&mut self, code: &Code) -> Option<Guess> {
        if let Some(guess) = guesses::one_value(code) {
            self.varies.get_or_insert_with(|| guess.clone());
            return Some(guess);
        }
        let mut used = Vec::new();
        if !self.names.is_empty() {
            guesses::lone_names(&code.tokens, &mut used);
        }
        let is_unsure = |name: &&Ident| {
            self.names.contains(name) && !code.bindings.contains(&tokens::plain_name(name))
        };
        Some(Guess::about(used.iter().find(is_unsure)?, Claim::IsConstant, Trust::Likely))
    }
}

impl<'c, 'l> Translator<'c, 'l> {
    pub fn new(chart: &'c Chart, trust: Trust, logic: &'l mut Logic) -> Self {
        let draws = |rule: &Rule| {
            rule.is_random() && rule.timer().is_none() && chart[rule.source].lane != 0
        };
        Self {
            chart,
            logic,
            variables: Variables::default(),
            guesses: Guesses {
                trust,
                met: Vec::new(),
                spares_first_release: chart.may_be_of_first_release(),
            },
            raises: Map::default(),
            draws_in_region: chart.rules.iter().any(draws),
            by_meaning: Map::default(),
            cuts: cuts(chart),
            by_state: vec![None; chart.states.len()],
            by_guard: Map::default(),
        }
    }

    pub fn conditions_of(&mut self, rule: &'c Rule) -> Conditions {
        let (guard, mut eligible) = self.guards_of(rule);
        let mut is_willing = Formula::TRUE;
        if rule.may_lack_arm() {
            let mut has_arm = Some(Formula::FALSE);
            for (arm, eligible) in rule.arms.iter().zip(&mut eligible) {
                if !rule.is_random() && arms::may_be_nan(arm) {
                    let is_number = self.fresh(None);
                    *eligible = self.logic.and(*eligible, is_number).unwrap_or(is_number);
                }
                has_arm = has_arm.and_then(|any| self.logic.or(any, *eligible));
            }
            is_willing = has_arm.unwrap_or_else(|| self.fresh(None));
            eligible = arms::takeable(rule, &eligible, self.logic);
        } else if rule.response == Response::Forward {
            is_willing = self.fresh(None);
        }
        let enabled = self.logic.and(guard, is_willing).unwrap_or_else(|| self.fresh(None));
        Conditions { guard, enabled, arms: eligible }
    }

    /// A rule's guard, and those of a choice's arms. One that can't be taken apart becomes a single
    /// opaque condition.
    fn guards_of(&mut self, rule: &'c Rule) -> (Formula, Vec<Formula>) {
        let mut by_arm = vec![Formula::TRUE; rule.choice.map_or(0, |_| rule.arms.len())];
        if rule.guards().next().is_none() {
            return (Formula::TRUE, by_arm);
        }
        let lane = if self.draws_in_region { self.chart[rule.source].lane } else { 0 };
        let mut scope = Scope::new(rule.source, lane);
        for alternative in rule.pattern().map_or(&[][..], |it| &it.alternatives) {
            match alternative {
                Alternative::Variant { payload: Some(payload), .. } => {
                    guesses::lone_names(&tokens::contents(payload), &mut scope.names);
                }
                Alternative::Other(pattern) => guesses::lone_names(pattern, &mut scope.names),
                _ => {}
            }
        }
        let mut code = rule.guards().flat_map(|guard| guard.condition.code());
        let mut uses_bindings = || code.any(|code| !code.bindings.is_empty());
        let mut is_followed = true;
        if let Some(pattern) =
            rule.pattern().filter(|it| !it.bindings.is_empty() && uses_bindings())
        {
            spell(&pattern.tokens, &mut scope.binders);
            // Rust tries the guard for each way to match, so a condition may be both true and false.
            let mut variants = pattern.variants().unwrap_or_default();
            variants.sort();
            variants.dedup();
            is_followed = scope.binders.matches('|').count() < variants.len().max(1);
        }
        let mut translate = |guard: &'c Option<Guard>, is_followed: bool| {
            let Some(guard) = guard else { return (Formula::TRUE, is_followed) };
            match is_followed.then(|| self.whole(guard, &mut scope)).flatten() {
                Some(formula) => (formula, true),
                None => (self.fresh(None), false),
            }
        };
        // The arms can tell their bindings apart only if the whole guard was read.
        let (guard, is_followed) = translate(&rule.guard, is_followed);
        for (arm, formula) in rule.arms.iter().zip(&mut by_arm) {
            *formula = translate(&arm.guard, is_followed).0;
        }
        (guard, by_arm)
    }

    /// When a state stands still, given when its parent does.
    pub fn paused(&mut self, state: StateId, by_parent: Formula) -> Formula {
        let Some(pause) = &self.chart[state].pause else { return by_parent };
        let own = self.standalone(&pause.formula, state);
        own.and_then(|own| self.logic.or(by_parent, own)).unwrap_or_else(|| self.fresh(None))
    }

    /// `None` if it is too large.
    pub fn standalone(&mut self, guard: &'c Guard, state: StateId) -> Option<Formula> {
        self.whole(guard, &mut Scope::new(state, 0))
    }

    pub fn raised_by(&mut self, action: &Code) -> Vec<Queued> {
        for raise in &action.raises {
            self.raises
                .insert(raise, queue::of_raise(self.chart, raise, action, &mut self.guesses));
        }
        queue::raised_by(self.chart, action, &mut self.guesses)
    }

    /// The kind of event that `alternative` is for, and when one matches it and passes `guard`.
    pub fn matching(&mut self, alternative: &Alternative, guard: Formula) -> (EventKind, Formula) {
        let (mut kind, mut enabled) = (ANY_EVENT, Some(guard));
        if let Alternative::Variant { event, .. } = alternative {
            kind = queue::kind_of(self.chart, *event, &mut self.guesses);
            if kind == ANY_EVENT {
                let is_equal = self.opaque(format!("on {event:?}"), None, 0, None);
                enabled = self.logic.and(guard, is_equal);
            }
        }
        for demand in payloads::demands(alternative) {
            enabled = enabled.and_then(|all| {
                let met = self.demand(&demand)?;
                self.logic.and(all, met)
            });
        }
        (kind, enabled.unwrap_or_else(|| self.fresh(None)))
    }

    fn demand(&mut self, demand: &Demand) -> Option<Formula> {
        demand.options.iter().try_fold(Formula::FALSE, |any, option| {
            let matches = match &option[..] {
                [TokenTree::Ident(name)] if demand.is_shorthand => {
                    let guess = Guess::about(name, Claim::IsBinding, Trust::Bindings);
                    if self.guesses.allow(Some(guess)) { Formula::TRUE } else { self.fresh(None) }
                }
                _ => self.option(&demand.place, option)?,
            };
            self.logic.or(any, matches)
        })
    }

    fn matches_all(&mut self, pattern: &[TokenTree]) -> bool {
        let mut names = Vec::new();
        // Every guess is noted, whatever becomes of the others.
        is_irrefutable(pattern, &mut names)
            && names.iter().filter(|&it| !self.guesses.allow(Some(guesses::binding(it)))).count()
                == 0
    }

    fn option(&mut self, place: &str, pattern: &[TokenTree]) -> Option<Formula> {
        if self.matches_all(pattern) {
            return Some(Formula::TRUE);
        }
        let is_followed = self.cuts.get(place).is_some_and(|cuts| cuts.len() <= FOLLOWED_CUTS);
        let Some(values) = payloads::values(pattern).filter(|_| is_followed) else {
            let mut meaning = format!("on {place}\n");
            spell(pattern, &mut meaning);
            return Some(self.opaque(meaning, None, 0, None));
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
        if let Some(known) = self.by_meaning.get(&meaning) {
            return Some(known.formula);
        }
        let lower = self.cuts.get(place)?.range(..bound).next_back().copied();
        let (lower, passes) = (self.at_least(place, lower.unwrap_or(i128::MIN))?, self.fresh(None));
        let formula = self.logic.and(lower, passes)?;
        self.by_meaning.insert(meaning, Known { formula, lane: 0, doubt: None });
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
            Condition::Named(guard) => self.named(*guard, scope)?,
            Condition::Active(state, _) => *self.by_state[state.0].get_or_insert_with(|| {
                self.variables.active.push(*state);
                self.logic.variable(FIRST_ACTIVE + self.variables.active.len() - 1)
            }),
            Condition::Let { pattern, value } => {
                let mut meaning = names(value, scope) + "let ";
                spell(pattern, &mut meaning);
                meaning.push('\n');
                spell(&value.tokens, &mut meaning);
                let doubt = scope.doubt(value);
                let bound = scope.names.len();
                guesses::lone_names(pattern, &mut scope.names);
                let inferred =
                    if scope.names.len() > bound { guesses::one_type(value) } else { None };
                let lane = self.lane_of(value, scope, &meaning);
                let formula = self.opaque(meaning, None, lane, inferred.or(doubt));
                self.variables.lets.insert(self.logic.decision(formula).variable, condition);
                let _ = write!(scope.binders, "{formula:?}");
                if self.matches_all(pattern) { Formula::TRUE } else { formula }
            }
            Condition::Opaque(code) => {
                let names = names(code, scope);
                let mut meaning = names.clone();
                spell(&code.tokens, &mut meaning);
                let lane = self.lane_of(code, scope, &meaning);
                let formula =
                    self.opaque(meaning, Some((&code.tokens, names)), lane, scope.doubt(code));
                let variable = self.logic.decision(formula).variable;
                self.variables.tests.extend(code.value.as_ref().map(|value| (variable, value)));
                formula
            }
        })
    }

    /// A `return` gives the whole guard its value, whatever the other conditions are.
    fn whole(&mut self, guard: &'c Guard, scope: &mut Scope) -> Option<Formula> {
        let formula = self.condition(&guard.condition, scope)?;
        let mut is_followed = true;
        if !matches!(guard.condition, Condition::Opaque(_)) {
            for code in guard.condition.code() {
                is_followed &= self.guesses.allow(guesses::never_returns(&code.tokens, code));
            }
        }
        Some(if is_followed { formula } else { self.fresh(None) })
    }

    fn named(&mut self, id: GuardId, user: &mut Scope) -> Option<Formula> {
        let (named, lane) = (&self.chart[id], user.lane);
        let Known { formula, doubt, .. } = match self.by_guard.get(&(id, lane)).cloned() {
            Some(Some(known)) if !self.guesses.allow(known.doubt.clone()) => {
                Known { formula: self.fresh(None), ..known }
            }
            Some(known) => known?,
            None => {
                let mut scope = Scope::new(named.state, lane);
                let formula = self.whole(&named.guard, &mut scope);
                let known = formula.map(|formula| Known { formula, lane, doubt: scope.varies });
                self.by_guard.insert((id, lane), known.clone());
                known?
            }
        };
        user.varies = user.varies.take().or(doubt);
        Some(formula)
    }

    /// The lane within which `code` has one value.
    fn lane_of(&mut self, code: &Code, scope: &Scope, meaning: &str) -> usize {
        let reads_context = code.context.is_some_and(|it| it != Mention::Unused);
        let Some(first) = self.by_meaning.get(meaning).map(|it| it.lane) else { return scope.lane };
        if !reads_context || first == scope.lane {
            return first;
        }
        let subject = code.tokens.clone();
        let guess = Guess { needs: Trust::Likely, claim: Claim::IgnoresDraw, subject };
        if self.guesses.allow(Some(guess)) { first } else { scope.lane }
    }

    fn opaque(
        &mut self,
        meaning: String,
        code: Option<(&'c [TokenTree], String)>,
        lane: usize,
        doubt: Option<Guess>,
    ) -> Formula {
        match self.by_meaning.get(&meaning) {
            Some(known) if known.lane != lane => {
                self.opaque(format!("{lane}\n{meaning}"), code, lane, doubt)
            }
            Some(known) if self.guesses.allow(doubt.clone().or_else(|| known.doubt.clone())) => {
                known.formula
            }
            // With its code, `shadowed_guard` would tie the two together again by their bounds.
            Some(_) => self.fresh(None),
            None => {
                let formula = self.fresh(code);
                self.by_meaning.insert(meaning, Known { formula, lane, doubt });
                formula
            }
        }
    }

    fn fresh(&mut self, code: Option<(&'c [TokenTree], String)>) -> Formula {
        self.variables.opaque.push(code);
        self.logic.variable(self.variables.opaque.len() - 1)
    }
}

fn cuts(chart: &Chart) -> Map<String, BTreeSet<i128>> {
    let mut cuts: Map<_, BTreeSet<_>> = Map::default();
    let alternatives = chart.rules.iter().filter_map(Rule::pattern).flat_map(|it| &it.alternatives);
    for Demand { place, options, .. } in alternatives.flat_map(payloads::demands) {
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
    for used in &code.timers {
        let _ = write!(names, "{:?}", used.timer);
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

/// Whether a pattern is only bindings, `_`, `..`, field names and tuples of these, given that
/// the `names` that this adds are bindings.
fn is_irrefutable(pattern: &[TokenTree], names: &mut Vec<Ident>) -> bool {
    pattern.iter().enumerate().all(|(at, token)| {
        let is_field = tokens::operator(&pattern[at + 1..]) == ":";
        match token {
            TokenTree::Group(group) => {
                matches!(group.delimiter(), Delimiter::Parenthesis | Delimiter::None)
                    && is_irrefutable(&tokens::contents(group), names)
            }
            TokenTree::Ident(name) => {
                let is_constant = tokens::is_capitalised(name) || name == "true" || name == "false";
                let has_payload = matches!(pattern.get(at + 1), Some(TokenTree::Group(_)));
                let before = |steps: usize| pattern.get(at.wrapping_sub(steps));
                let has_mode = tokens::is_word(before(1), "ref")
                    || (tokens::is_word(before(1), "mut") && !tokens::is_punct(before(2), '&'));
                let must_bind = has_mode || tokens::is_punct(pattern.get(at + 1), '@');
                if !(is_field || must_bind || name == "_" || name == "ref" || name == "mut") {
                    names.push(name.clone());
                }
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
