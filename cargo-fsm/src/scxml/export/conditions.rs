//! Guards and expressions, in ECMAScript. Rust that can't be translated becomes a variable.

use fsm_core::chart::{Condition, Expression, GuardId, StateId, VarType};
use fsm_core::tokens::print;

use super::Exporter;
use super::script::Script;
use crate::scxml::names::{of_condition, snake};

/// Named guards are written out at each use, and could double in size with each level.
const LONGEST_NAMED_GUARD: usize = 2_000;

impl Exporter<'_> {
    pub(super) fn condition(&mut self, condition: &Condition) -> Script {
        match condition {
            Condition::Constant(value) => Script::Constant(*value),
            Condition::Not(inner) => !self.condition(inner),
            Condition::All(parts) => Script::all(parts.iter().map(|it| self.condition(it))),
            Condition::Any(parts) => Script::any(parts.iter().map(|it| self.condition(it))),
            Condition::Named(guard) => self.named_guard(*guard),
            Condition::Active(state, _) => self.is_active(*state),
            Condition::Let { pattern, value } => {
                self.flag(&format!("let {} = {}", print(pattern), print(&value.tokens)))
            }
            Condition::Opaque(code) => {
                let known = code.value.as_ref().and_then(|value| self.value(value, VarType::Bool));
                known.unwrap_or_else(|| self.flag(&print(&code.tokens)))
            }
        }
    }

    fn named_guard(&mut self, id: GuardId) -> Script {
        if let Some(known) = self.guards.get(&id) {
            return known.clone();
        }
        let named = &self.chart[id];
        let mut is_all_rust = true;
        named.guard.condition.each_atom(&mut |atom| {
            is_all_rust &= match atom {
                Condition::Opaque(code) => code.value.is_none(),
                _ => matches!(atom, Condition::Let { .. }),
            };
        });
        let script = (!is_all_rust).then(|| self.condition(&named.guard.condition));
        let script = script.filter(|it| it.to_string().len() <= LONGEST_NAMED_GUARD);
        let script = script.unwrap_or_else(|| {
            let code = format!("guard {} = {}", named.name, print(&named.guard.tokens));
            Script::Word(self.stand_in(&code, &snake(&named.name, "guard"), "false"))
        });
        self.guards.insert(id, script.clone());
        script
    }

    pub(super) fn flag(&mut self, code: &str) -> Script {
        Script::Word(self.stand_in(code, &of_condition(code), "false"))
    }

    pub(super) fn is_active(&self, state: StateId) -> Script {
        if state == StateId::ROOT {
            return Script::Constant(true);
        }
        Script::Word(format!("In('{}')", self.id(state)))
    }

    pub(super) fn has_finished(&self, state: StateId) -> Script {
        let chart = self.chart;
        let children = chart[state].children.iter().copied();
        if chart[state].sub_machine.is_some() {
            Script::Constant(true)
        } else if chart[state].is_parallel() {
            Script::all(children.map(|region| self.has_finished(region)))
        } else {
            Script::any(children.filter(|&it| chart[it].is_final()).map(|it| self.is_active(it)))
        }
    }

    /// `None` if part of it is Rust that the checks don't follow.
    pub(super) fn value(&self, expression: &Expression, ty: VarType) -> Option<Script> {
        let both = |[left, right]: &[Expression; 2], ty| {
            Some([self.value(left, ty)?, self.value(right, ty)?])
        };
        Some(match expression {
            Expression::Unknown => return None,
            Expression::Constant(value) if ty == VarType::Bool => Script::Constant(*value != 0),
            Expression::Constant(value) => Script::Word(value.to_string()),
            Expression::Var(var) => Script::Word(self.vars[var.0].clone()),
            Expression::Active(state) => self.is_active(*state),
            Expression::Not(inner) => !self.value(inner, VarType::Bool)?,
            Expression::And(parts) => Script::all(both(parts, VarType::Bool)?),
            Expression::Or(parts) => Script::any(both(parts, VarType::Bool)?),
            Expression::Compare(outcomes, parts) => {
                // ECMAScript compares a `bool` with 0 and 1 too.
                let [left, right] = both(parts, VarType::Signed(128))?.map(|it| it.operand());
                let sign = match outcomes {
                    [true, false, false] => "<",
                    [true, true, false] => "<=",
                    [false, true, false] => "==",
                    [true, false, true] => "!=",
                    [false, true, true] => ">=",
                    [false, false, true] => ">",
                    [always, ..] => return Some(Script::Constant(*always)),
                };
                Script::Operation(format!("{left} {sign} {right}"))
            }
            Expression::Arithmetic(operation, parts) => {
                let operation = &self.chart[*operation];
                let [left, right] = both(parts, operation.ty)?.map(|it| it.operand());
                match operation.operator {
                    '/' => Script::Word(format!("Math.trunc({left} / {right})")),
                    sign => Script::Operation(format!("{left} {sign} {right}")),
                }
            }
        })
    }
}
