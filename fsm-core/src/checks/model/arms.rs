//! When each arm of a `random` or a `choose` can be taken.

use proc_macro2::TokenTree;

use crate::chart::{Arm, Rule};
use crate::logic::{Formula, Logic};
use crate::tokens;

/// By arm, given when each is `eligible`. The formulas overlap, since scores and draws are unknown.
pub fn takeable(rule: &Rule, eligible: &[Formula], logic: &mut Logic) -> Vec<Formula> {
    let mut takeable = eligible.to_vec();
    if rule.is_random() {
        return takeable;
    }
    let scores = rule.arms.iter().enumerate();
    let mut literals: Vec<_> =
        scores.filter_map(|(at, it)| Some((at, literal_score(it)?))).collect();
    // The sort is stable, and the first wins a tie.
    literals.sort_by_key(|&(_, score)| std::cmp::Reverse(score));
    let mut is_unbeaten = Formula::TRUE;
    for (at, _) in literals {
        takeable[at] = logic.and(eligible[at], is_unbeaten).unwrap_or(eligible[at]);
        is_unbeaten = logic.and(is_unbeaten, !eligible[at]).unwrap_or(is_unbeaten);
    }
    takeable
}

/// Any score may be, unless it is a literal.
pub fn may_be_nan(arm: &Arm) -> bool {
    literal(arm).is_none()
}

/// Whether it is negative, and the rest of it.
fn literal(arm: &Arm) -> Option<(bool, syn::Lit)> {
    match &tokens::open_fragment(arm.weight.as_ref()?.tokens.clone())[..] {
        [TokenTree::Literal(literal)] => Some((false, syn::Lit::new(literal.clone()))),
        [minus, TokenTree::Literal(literal)] if tokens::is_punct(Some(minus), '-') => {
            Some((true, syn::Lit::new(literal.clone())))
        }
        _ => None,
    }
}

/// In thousandths. Only for a number that an `f32` and an `f64` both keep apart from the next.
fn literal_score(arm: &Arm) -> Option<i64> {
    let (is_negative, literal) = literal(arm)?;
    let (value, suffix): (f64, _) = match &literal {
        syn::Lit::Int(int) => (int.base10_parse().ok()?, int.suffix()),
        syn::Lit::Float(float) => (float.base10_parse().ok()?, float.suffix()),
        _ => return None,
    };
    let thousandths = (value * 1000.0).round();
    let is_number = suffix.is_empty()
        || (suffix.starts_with(['i', 'u', 'f']) && suffix.len() > 1 && suffix != "us");
    let is_kept = value <= 4096.0 && thousandths / 1000.0 == value;
    (is_number && is_kept).then_some(thousandths as i64 * if is_negative { -1 } else { 1 })
}
