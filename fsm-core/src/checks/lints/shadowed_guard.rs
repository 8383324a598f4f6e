//! `shadowed_guard`: a guard that can only be true when an earlier one is.
//!
//! Only this lint reasons about bounds. It warns, since `<` may mean anything for a user's type.

use std::collections::BTreeMap;

use proc_macro2::TokenTree;

use crate::chart::{Chart, RuleId, TimeKind, unit_literal};
use crate::checks::model::{ANY_EVENT, Formula, Handler, Logic, Model, TriggerKind, spell};
use crate::diagnostic::Diagnostic;
use crate::hash::Map;
use crate::tokens::pieces::{self, JointKind};
use crate::tokens::{self, print};

/// How many earlier guards one is compared with, and how many bounds on one value count.
const COMPARED: usize = 32;

/// By rule: the earlier rule that is enabled whenever it is.
pub fn shadows(model: &Model, logic: &mut Logic) -> Vec<Option<RuleId>> {
    let chart = model.chart;
    let mut finder = Finder { model, logic, bounds: Map::default() };
    let mut shadows = vec![None; chart.rules.len()];
    for behaviour in &model.states {
        let mut earlier: Map<TriggerKind, Vec<&Handler>> = Map::default();
        let rules = behaviour.handlers.chunk_by(|a, b| a.rule == b.rule);
        for handlers in rules.filter(|handlers| {
            chart[handlers[0].rule].guard.is_some() && !model.can_be_cancelled(handlers[0].trigger)
        }) {
            let mut shadow_of = |later: &Handler| {
                let wildcard = matches!(later.trigger, TriggerKind::Event(_))
                    .then_some(TriggerKind::Event(ANY_EVENT));
                let triggers = [later.trigger].into_iter().chain(wildcard);
                let lists = triggers.filter_map(|trigger| earlier.get(&trigger));
                let mut rivals = lists.flat_map(|list| list.iter().rev().take(COMPARED).rev());
                rivals.find(|it| finder.implies(later.enabled, it.enabled)).map(|it| it.rule)
            };
            let all: Option<Vec<_>> = handlers.iter().map(&mut shadow_of).collect();
            let rule = handlers[0].rule;
            shadows[rule.0] = all.map(|shadows| shadows[0]).filter(|_| !model.outlasts_pause(rule));
            handlers.iter().for_each(|it| earlier.entry(it.trigger).or_default().push(it));
        }
    }
    shadows
}

pub fn describe(chart: &Chart, rule: RuleId, earlier: RuleId) -> Diagnostic {
    let guard = |rule: RuleId| chart[rule].guard.as_ref().map_or(&[][..], |guard| &guard.tokens);
    let (own, other) = (print(guard(rule)), print(guard(earlier)));
    let message = format!("`{own}` is hidden by the earlier guard `{other}`");
    let note = format!("whenever it is true, `{}` is picked first", chart.arm_text(earlier, 0));
    let help =
        if own == other { "change one of the guards" } else { "put the narrower guard first" };
    Diagnostic::error(guard(rule), message).note(note).help(help)
}

struct Finder<'a> {
    model: &'a Model<'a>,
    logic: &'a mut Logic,
    /// By variable.
    bounds: Map<usize, Option<Bound>>,
}

impl Finder<'_> {
    fn implies(&mut self, later: Formula, earlier: Formula) -> bool {
        let Some(gap) = self.logic.and(later, !earlier) else { return false };
        if later == Formula::FALSE || gap == Formula::FALSE {
            return later != Formula::FALSE;
        }
        let Some(possible) = self.what_bounds_allow(gap) else { return false };
        self.logic.excludes(gap, possible) && !self.logic.excludes(later, possible)
    }

    /// The outcomes that the comparisons in `formula` can have together.
    fn what_bounds_allow(&mut self, formula: Formula) -> Option<Formula> {
        let variables = self.logic.variables(formula, 0);
        for &variable in &variables {
            let code = self.model.variables.opaque.get(variable).and_then(Option::as_ref);
            let parse = || code.and_then(|(tokens, names)| Bound::parse(tokens, names));
            self.bounds.entry(variable).or_insert_with(parse);
        }
        let mut by_value: BTreeMap<&str, Vec<(usize, &Bound)>> = BTreeMap::new();
        for variable in variables {
            if let Some(bound) = &self.bounds[&variable] {
                by_value.entry(&bound.value).or_default().push((variable, bound));
            }
        }
        let mut possible = Formula::TRUE;
        for bounds in by_value.values().filter(|bounds| (2..=COMPARED).contains(&bounds.len())) {
            let mut outcomes = Formula::FALSE;
            // Every outcome shows at a limit, or just beside one.
            for sample in bounds.iter().flat_map(|(_, bound)| bound.samples()) {
                let outcome = bounds.iter().try_fold(Formula::TRUE, |all, (variable, bound)| {
                    let variable = self.logic.variable(*variable);
                    self.logic.and(all, if bound.admits(sample) { variable } else { !variable })
                })?;
                outcomes = self.logic.or(outcomes, outcome)?;
            }
            possible = self.logic.and(possible, outcomes)?;
        }
        Some(possible)
    }
}

/// A comparison of a value with a number.
struct Bound {
    value: String,
    limit: f64,
    is_integer: bool,
    /// Whether it is true below, at and above the limit.
    truth: [bool; 3],
}

impl Bound {
    fn parse(code: &[TokenTree], names: &str) -> Option<Self> {
        let joints = pieces::expression(code).joints;
        let mut comparisons = joints.iter().filter_map(|joint| {
            let JointKind::Infix(mark) = joint.kind else { return None };
            let truth = match mark {
                "<" | "<=" | "==" | ">=" | ">" => ['<', '=', '>'].map(|part| mark.contains(part)),
                "!=" => [true, false, true],
                _ => return None,
            };
            Some((&code[..joint.at], &code[joint.at + mark.len()..], truth))
        });
        let (mut left, mut right, mut truth) = comparisons.next()?;
        if number(right).is_none() {
            (left, right) = (right, left);
            truth.reverse();
        }
        let (limit, is_integer) = number(right).filter(|_| comparisons.next().is_none())?;
        let mut value = names.to_owned();
        spell(left, &mut value);
        Some(Self { value, limit, is_integer, truth })
    }

    fn samples(&self) -> [f64; 3] {
        if self.is_integer {
            [self.limit - 1.0, self.limit, self.limit + 1.0]
        } else {
            [self.limit.next_down(), self.limit, self.limit.next_up()]
        }
    }

    fn admits(&self, sample: f64) -> bool {
        self.truth[usize::from(sample >= self.limit) + usize::from(sample > self.limit)]
    }
}

/// A literal's value, and whether it is an integer.
fn number(code: &[TokenTree]) -> Option<(f64, bool)> {
    /// Past this, an `f64` can't tell neighbouring integers apart.
    const EXACT: f64 = (1_u64 << 52) as f64;
    let (sign, literal) = match code {
        [TokenTree::Literal(literal)] => (1.0, literal),
        [minus, TokenTree::Literal(literal)] if tokens::is_punct(Some(minus), '-') => {
            (-1.0, literal)
        }
        _ => return None,
    };
    let nanoseconds = unit_literal(&literal.to_string(), TimeKind::Duration);
    let (value, is_integer) = match syn::Lit::new(literal.clone()) {
        // A time may lie between any two counts, whatever the unit that it is written in.
        _ if nanoseconds.is_some() => (Ok(nanoseconds? as f64), false),
        syn::Lit::Int(int) => (int.base10_parse::<f64>(), !int.suffix().starts_with('f')),
        syn::Lit::Float(float) => (float.base10_parse(), false),
        _ => return None,
    };
    value.ok().filter(|&value| value < EXACT).map(|value| (sign * value, is_integer))
}
