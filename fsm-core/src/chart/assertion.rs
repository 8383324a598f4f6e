//! The claims that a chart makes about itself.

use proc_macro2::Span;

use super::{Attributes, Guard, StateId};
use crate::diagnostic::Location;
use crate::tokens::print;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AssertionKind {
    Never,
    Reachable,
    Recoverable,
    AtMost,
    AtLeast,
}

impl AssertionKind {
    /// Those whose word comes before the formula.
    pub const UNTIMED: [Self; 3] = [Self::Never, Self::Reachable, Self::Recoverable];

    pub fn word(self) -> &'static str {
        match self {
            Self::Never => "never",
            Self::Reachable => "reachable",
            Self::Recoverable => "recoverable",
            Self::AtMost => "for at most",
            Self::AtLeast => "for at least",
        }
    }

    /// Whether it speaks of every run, so that a pass is a proof whatever the guards say.
    pub fn is_universal(self) -> bool {
        !matches!(self, Self::Reachable | Self::Recoverable)
    }
}

pub struct Assertion {
    pub kind: AssertionKind,
    pub attributes: Attributes,
    pub keyword: Span,
    /// Where it is written.
    pub state: StateId,
    /// All of its code has a `Code::value`, with nothing unknown in it.
    pub formula: Guard,
    /// For `AtMost` and `AtLeast`.
    pub limit: Option<TimeLimit>,
}

pub struct TimeLimit {
    /// In the machine's own unit.
    pub count: u64,
    pub text: String,
    pub span: Span,
}

impl Assertion {
    pub fn location(&self) -> Location {
        let formula = Location::from(self.keyword).to(&self.formula.tokens[..]);
        self.limit.as_ref().map_or(formula, |limit| formula.to(limit.span))
    }

    /// As written, after `assert`.
    pub fn text(&self) -> String {
        let formula = print(&self.formula.tokens);
        match &self.limit {
            Some(limit) => format!("{formula} {} {}", self.kind.word(), limit.text),
            None => format!("{} {formula}", self.kind.word()),
        }
    }
}
