//! The user's Rust, with what it uses of the machine.

use proc_macro2::{Group, Ident, Span, TokenTree};

use super::{
    EventId, Expression, FieldId, GuardId, Send, StateId, Statement, TimerUse, TimerUseKind, VarId,
};

/// An expression, or the inside of a block.
#[derive(Default)]
pub struct Code {
    pub tokens: Vec<TokenTree>,
    /// The fields in scope that it may use, in order.
    pub fields: Vec<(FieldId, Mention)>,
    /// `None` where there is no context, or a binding or field hides it.
    pub context: Option<Mention>,
    /// The rule's bindings that it may use, by name.
    pub bindings: Vec<String>,
    pub raises: Vec<Raise>,
    /// To the sub-machine of its state, in written order.
    pub sends: Vec<Send>,
    /// The states of its `active!`s, in written order.
    pub actives: Vec<StateId>,
    /// In written order.
    pub timers: Vec<TimerUse>,
    /// Those of its `set!`s, in written order.
    pub sets: Vec<VarId>,
    /// For an action that does more to the machine than fail.
    pub statements: Vec<Statement>,
    /// For a condition that reads a `var`, and for the first value of one.
    pub value: Option<Expression>,
    pub uses_elapsed: bool,
    /// It has a time with a unit, such as `250ms`.
    pub has_unit_literal: bool,
    pub has_return: bool,
    /// It has a `?`, a `break`, a `continue` or a macro, any of which might jump out of it.
    pub may_jump: bool,
    /// It has an `.await`, or a macro that might hide one.
    pub may_await: bool,
}

impl Code {
    /// Whether it might return an error, in a machine that has errors.
    pub fn may_fail(&self) -> bool {
        self.has_return || self.may_jump
    }

    /// The `var`s that an action sets, or that the checks follow its statements by. In order.
    pub fn followed_vars(&self) -> Vec<VarId> {
        let mut vars = Vec::new();
        Statement::each_expression(&self.statements, &mut |it| it.add_vars(&mut vars));
        for &var in &self.sets {
            crate::hash::insert_sorted(&mut vars, var);
        }
        vars
    }

    /// Whether its value can change as time passes.
    pub fn reads_time(&self) -> bool {
        self.uses_elapsed || self.timers.iter().any(|it| it.kind == TimerUseKind::Remaining)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mention {
    /// In scope only so that rustc and the editor can suggest it.
    Unused,
    /// The name appears, but may turn out to mean something else.
    Possible,
    Certain,
}

pub struct Raise {
    /// `None` if the event is not written as a variant.
    pub event: Option<EventId>,
    pub span: Span,
    /// It is a statement of its action, and nothing before it can end that or configure it away.
    pub is_certain: bool,
    /// The event as written, whose payload may still leave the action.
    pub arguments: Group,
}

/// A name that an event pattern or a `let` guard binds.
#[derive(Clone)]
pub struct Binding {
    pub ident: Ident,
    pub name: String,
    pub is_mut: bool,
}

pub struct Guard {
    /// As written.
    pub tokens: Vec<TokenTree>,
    pub condition: Condition,
    /// What its `let`s bind.
    pub bindings: Vec<Binding>,
}

pub enum Condition {
    Constant(bool),
    Not(Box<Condition>),
    All(Vec<Condition>),
    Any(Vec<Condition>),
    Named(GuardId),
    Active(StateId, Span),
    /// Only at the top of a guard, or in its top `All`.
    Let {
        pattern: Vec<TokenTree>,
        value: Code,
    },
    Opaque(Code),
}

impl Condition {
    /// Calls `visit` on each part that is not `Not`, `All` or `Any`. Named guards are not opened.
    pub fn each_atom<'a>(&'a self, visit: &mut impl FnMut(&'a Self)) {
        match self {
            Self::Not(inner) => inner.each_atom(visit),
            Self::All(parts) | Self::Any(parts) => {
                parts.iter().for_each(|part| part.each_atom(visit))
            }
            atom => visit(atom),
        }
    }

    /// The user's own code in it.
    pub fn code(&self) -> Vec<&Code> {
        let mut pieces = Vec::new();
        self.each_atom(&mut |atom| {
            if let Self::Opaque(code) | Self::Let { value: code, .. } = atom {
                pieces.push(code);
            }
        });
        pieces
    }
}
