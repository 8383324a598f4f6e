//! An action, cut down to what it does to the machine and to what decides whether it gets there.

use super::{AssumptionId, Expression, VarId};

pub enum Statement {
    /// By its position in `Code::raises`.
    Raise(usize),
    /// A `start!` or a `stop!`, by its position in `Code::timers`.
    Timer(usize),
    /// The assumption is about the value, for when that is not known.
    Set(VarId, Expression, AssumptionId),
    Leave(Leaving, AssumptionId),
    /// Runs the first case whose condition is true, if any.
    Branch(Vec<Case>),
    /// Runs these bodies any number of times, in any order, and each up to any point. A closure may
    /// as well run where it is written: until its last call, it has borrowed all that it could affect.
    Repeat(Vec<Vec<Statement>>, AssumptionId),
}

pub struct Case {
    pub condition: Expression,
    pub assumption: AssumptionId,
    pub body: Vec<Statement>,
}

/// How a statement can end its action.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Leaving {
    /// As a `?` does.
    MayFail,
    /// As a macro may, with an error or without.
    MayEnd,
    /// As a `return` does, with an error or without.
    Ends,
}

impl Statement {
    /// Calls `visit` on each of the statements, and on all that lie inside them.
    pub fn each<'a>(statements: &'a [Self], visit: &mut dyn FnMut(&'a Self)) {
        for statement in statements {
            visit(statement);
            match statement {
                Self::Branch(cases) => cases.iter().for_each(|it| Self::each(&it.body, visit)),
                Self::Repeat(bodies, _) => bodies.iter().for_each(|it| Self::each(it, visit)),
                _ => {}
            }
        }
    }

    pub fn any(statements: &[Self], test: fn(&Self) -> bool) -> bool {
        let mut is_found = false;
        Self::each(statements, &mut |it| is_found |= test(it));
        is_found
    }

    pub fn is_effect(&self) -> bool {
        matches!(self, Self::Raise(_) | Self::Timer(_) | Self::Set(..))
    }

    pub fn reads_var(&self) -> bool {
        let mut is_found = false;
        Self::each_expression(std::slice::from_ref(self), &mut |it| is_found |= it.reads_var());
        is_found
    }

    /// Calls `visit` on each condition and each value in the statements.
    pub fn each_expression(statements: &[Self], visit: &mut dyn FnMut(&Expression)) {
        Self::each(statements, &mut |statement| match statement {
            Self::Set(_, value, _) => visit(value),
            Self::Branch(cases) => cases.iter().for_each(|it| visit(&it.condition)),
            _ => {}
        });
    }
}

/// A piece of an action whose outcome the checks can't know, so that a counterexample must name it.
pub struct Assumption(pub Vec<proc_macro2::TokenTree>);
