//! ECMAScript expressions, with constants folded and no more brackets than they need.

use std::fmt::{self, Display};
use std::ops::Not;

#[derive(Clone, PartialEq)]
pub enum Script {
    Constant(bool),
    /// A name, a number or a call.
    Word(String),
    /// A comparison, or arithmetic.
    Operation(String),
    Not(Box<Self>),
    All(Vec<Self>),
    Any(Vec<Self>),
}

impl Script {
    pub fn all(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::join(parts, true)
    }

    pub fn any(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::join(parts, false)
    }

    fn join(parts: impl IntoIterator<Item = Self>, is_all: bool) -> Self {
        let mut kept = Vec::new();
        for part in parts {
            match part {
                Self::Constant(value) if value == is_all => {}
                Self::Constant(_) => return part,
                Self::All(inner) if is_all => kept.extend(inner),
                Self::Any(inner) if !is_all => kept.extend(inner),
                _ => kept.push(part),
            }
        }
        match kept.len() {
            0 | 1 => kept.pop().unwrap_or(Self::Constant(is_all)),
            _ if is_all => Self::All(kept),
            _ => Self::Any(kept),
        }
    }

    /// The text, for a place beside any operator.
    pub fn operand(&self) -> String {
        match self {
            Self::Constant(_) | Self::Word(_) | Self::Not(_) => self.to_string(),
            _ => format!("({self})"),
        }
    }
}

impl Not for Script {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Self::Constant(value) => Self::Constant(!value),
            Self::Not(inner) => *inner,
            _ => Self::Not(Box::new(self)),
        }
    }
}

impl Display for Script {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let joined = |parts: &[Self], sign| {
            let text = |part: &Self| match part {
                Self::Operation(text) => text.clone(),
                _ => part.operand(),
            };
            parts.iter().map(text).collect::<Vec<_>>().join(sign)
        };
        match self {
            Self::Constant(value) => write!(out, "{value}"),
            Self::Word(text) | Self::Operation(text) => out.write_str(text),
            Self::Not(inner) => write!(out, "!{}", inner.operand()),
            Self::All(parts) => out.write_str(&joined(parts, " && ")),
            Self::Any(parts) => out.write_str(&joined(parts, " || ")),
        }
    }
}
