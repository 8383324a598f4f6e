//! `var`s, and the expressions over them that the checks can evaluate.

use proc_macro2::TokenTree;

use super::{FieldId, OperationId, StateId, VarId};

/// A field whose value the checks follow.
pub struct Var {
    pub field: FieldId,
    pub ty: VarType,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum VarType {
    Bool,
    Signed(u32),
    Unsigned(u32),
}

impl VarType {
    pub fn named(name: &str) -> Option<Self> {
        let bits = || ["8", "16", "32", "64", "128"].iter().find(|it| name[1..] == ***it);
        match name.as_bytes().first()? {
            b'i' => Some(Self::Signed(bits()?.parse().ok()?)),
            b'u' => Some(Self::Unsigned(bits()?.parse().ok()?)),
            _ => (name == "bool").then_some(Self::Bool),
        }
    }

    pub fn name(self) -> String {
        match self {
            Self::Bool => "bool".to_owned(),
            Self::Signed(bits) => format!("i{bits}"),
            Self::Unsigned(bits) => format!("u{bits}"),
        }
    }

    pub fn text_of(self, value: i128) -> String {
        if self == Self::Bool { (value != 0).to_string() } else { value.to_string() }
    }

    pub fn holds(self, value: i128) -> bool {
        match self {
            Self::Bool => value == 0 || value == 1,
            Self::Signed(bits) => matches!(value >> (bits - 1), 0 | -1),
            Self::Unsigned(bits) => value >= 0 && (bits == 128 || value >> bits == 0),
        }
    }
}

/// A `bool` is 0 or 1.
#[derive(Clone)]
pub enum Expression {
    /// Any other Rust.
    Unknown,
    Constant(i128),
    Var(VarId),
    Active(StateId),
    Not(Box<Self>),
    And(Box<[Self; 2]>),
    Or(Box<[Self; 2]>),
    /// True if the first is less, equal or greater, as the flags have it.
    Compare([bool; 3], Box<[Self; 2]>),
    Arithmetic(OperationId, Box<[Self; 2]>),
}

/// One use of `+`, `-`, `*`, `/` or `%`.
pub struct Operation {
    pub operator: char,
    pub ty: VarType,
    /// With its operands.
    pub tokens: Vec<TokenTree>,
}

impl Operation {
    /// How it can go wrong, in words.
    pub fn failure(&self) -> String {
        match (self.operator, self.ty) {
            ('/' | '%', VarType::Unsigned(_)) => "divides by zero".to_owned(),
            ('/' | '%', ty) => format!("divides by zero or overflows `{}`", ty.name()),
            (_, ty) => format!("overflows `{}`", ty.name()),
        }
    }
}

impl Expression {
    pub const TRUE: Self = Self::Constant(1);

    /// Calls `visit` on it, and on all that it is made of.
    pub fn each_part(&self, visit: &mut dyn FnMut(&Self)) {
        visit(self);
        match self {
            Self::Not(inner) => inner.each_part(visit),
            Self::And(both)
            | Self::Or(both)
            | Self::Compare(_, both)
            | Self::Arithmetic(_, both) => {
                both[0].each_part(visit);
                both[1].each_part(visit);
            }
            Self::Unknown | Self::Constant(_) | Self::Var(_) | Self::Active(_) => {}
        }
    }

    pub fn has_part(&self, test: fn(&Self) -> bool) -> bool {
        let mut is_found = false;
        self.each_part(&mut |part| is_found |= test(part));
        is_found
    }

    pub fn reads_var(&self) -> bool {
        self.has_part(|it| matches!(it, Self::Var(_)))
    }

    /// Adds those that it reads to a sorted list.
    pub fn add_vars(&self, vars: &mut Vec<VarId>) {
        self.each_part(&mut |part| {
            if let Self::Var(var) = *part {
                crate::hash::insert_sorted(vars, var);
            }
        });
    }
}
