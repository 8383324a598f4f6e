//! The values of `var`s, and of expressions over them.

use crate::chart::{Chart, Condition, Expression, Operation, OperationId, StateId, VarId, VarType};
use crate::interpreter::is_among;

/// In order. A `var` that is missing may have any value.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Values(pub Vec<(VarId, i128)>);

impl Values {
    pub fn get(&self, var: VarId) -> Option<i128> {
        Some(self.0[self.position(var).ok()?].1)
    }

    pub fn set(&mut self, var: VarId, value: Option<i128>) {
        match (self.position(var), value) {
            (Ok(at), Some(value)) => self.0[at].1 = value,
            (Ok(at), None) => _ = self.0.remove(at),
            (Err(at), Some(value)) => self.0.insert(at, (var, value)),
            (Err(_), None) => {}
        }
    }

    fn position(&self, var: VarId) -> Result<usize, usize> {
        let mut at = 0;
        while at < self.0.len() && self.0[at].0.0 < var.0 {
            at += 1;
        }
        if at < self.0.len() && self.0[at].0.0 == var.0 { Ok(at) } else { Err(at) }
    }
}

pub struct Evaluator<'a> {
    chart: &'a Chart,
    active: &'a [StateId],
    values: &'a Values,
    /// The first operation that has overflowed or divided by zero.
    pub overflow: Option<OperationId>,
    /// Named guards may share others, so that a walk could take exponential time.
    named_guards_left: usize,
}

impl<'a> Evaluator<'a> {
    pub fn new(chart: &'a Chart, active: &'a [StateId], values: &'a Values) -> Self {
        Self { chart, active, values, overflow: None, named_guards_left: 1_000 }
    }

    pub fn is_true(&mut self, expression: &Expression) -> Option<bool> {
        Some(self.value(expression)? != 0)
    }

    /// `None` if it is not known.
    pub fn value(&mut self, expression: &Expression) -> Option<i128> {
        let truth = match expression {
            Expression::Unknown => return None,
            Expression::Constant(value) => return Some(*value),
            Expression::Var(var) => return self.values.get(*var),
            Expression::Arithmetic(operation, both) => return self.arithmetic(*operation, both),
            Expression::Active(state) => is_among(self.active, *state),
            Expression::Not(inner) => !self.is_true(inner)?,
            Expression::And(both) => lazily(false, 2, &mut |at| self.is_true(&both[at]))?,
            Expression::Or(both) => lazily(true, 2, &mut |at| self.is_true(&both[at]))?,
            Expression::Compare(is_true_if, both) => {
                let [left, right] = [self.value(&both[0]), self.value(&both[1])];
                is_true_if[(left?.cmp(&right?) as isize + 1) as usize]
            }
        };
        Some(truth as i128)
    }

    /// Evaluates the parts of a guard that Rust would.
    pub fn condition(&mut self, condition: &Condition) -> Option<bool> {
        match condition {
            Condition::Constant(value) => Some(*value),
            Condition::Not(inner) => Some(!self.condition(inner)?),
            Condition::All(parts) => {
                lazily(false, parts.len(), &mut |at| self.condition(&parts[at]))
            }
            Condition::Any(parts) => {
                lazily(true, parts.len(), &mut |at| self.condition(&parts[at]))
            }
            Condition::Named(guard) => {
                self.named_guards_left = self.named_guards_left.checked_sub(1)?;
                self.condition(&self.chart[*guard].guard.condition)
            }
            Condition::Active(state, _) => Some(is_among(self.active, *state)),
            Condition::Let { .. } => None,
            Condition::Opaque(code) => self.is_true(code.value.as_ref()?),
        }
    }

    fn arithmetic(&mut self, id: OperationId, both: &[Expression; 2]) -> Option<i128> {
        let Operation { operator, ty, .. } = self.chart[id];
        let [left, right] = [self.value(&both[0]), self.value(&both[1])];
        let result = match (operator, right?) {
            ('/' | '%', 0) => None,
            // The upper half of `u128` is not followed.
            ('+', right) if ty == VarType::Unsigned(128) => Some(left?.checked_add(right)?),
            ('*', right) if ty == VarType::Unsigned(128) => Some(left?.checked_mul(right)?),
            ('+', right) => left?.checked_add(right),
            ('-', right) => left?.checked_sub(right),
            ('*', right) => left?.checked_mul(right),
            ('/', right) => left?.checked_div(right),
            (_, right) => {
                let left = left?;
                left.checked_div(right).filter(|&it| ty.holds(it)).map(|_| left % right)
            }
        };
        let result = result.filter(|&it| ty.holds(it));
        if result.is_none() {
            self.overflow.get_or_insert(id);
        }
        result
    }
}

/// `&&` or `||` of so many parts: the first that is `decisive` ends it.
fn lazily(
    decisive: bool,
    parts: usize,
    part: &mut dyn FnMut(usize) -> Option<bool>,
) -> Option<bool> {
    let mut result = Some(!decisive);
    for at in 0..parts {
        match part(at) {
            Some(value) if value == decisive => return Some(decisive),
            Some(_) => {}
            None => result = None,
        }
    }
    result
}
