//! A chart as the layout sees it. Each position is that of a token in the file's list.

use std::ops::Range;

/// A machine, an item of a state, or an element of a list.
pub struct Item {
    /// From its first attribute to its `;` or `,`.
    pub tokens: Range<usize>,
    pub attributes: Vec<Range<usize>>,
    /// Where it goes on after the attributes.
    pub start: usize,
    /// Empty if its form is not known, as when `macro_rules!` repeats it.
    pub clauses: Vec<Clause>,
    /// It has `#[rustfmt::skip]`.
    pub is_skipped: bool,
}

/// A stretch of an item that may start a line: `on Push`, `if is_free`, `=> Open`, `do chime();`.
pub struct Clause {
    pub role: Role,
    pub start: usize,
    pub parts: Vec<Part>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Head,
    /// `if …`, or an assertion's `for …`.
    Condition,
    /// `=> …`, or a sub-machine's `with …`.
    Target,
    Action,
}

pub enum Part {
    /// A keyword, a name or an operator, with a space before it.
    Word(Range<usize>),
    /// Punctuation with no space before it.
    Mark(Range<usize>),
    Rust(Syntax, Range<usize>),
    /// Operands, of which all but the first start with their operator.
    Chain {
        links: Vec<Link>,
        /// Whether a line takes as many as fit, or one.
        fills_lines: bool,
    },
    /// Events, parameters or arms.
    List(Brackets),
    /// The inside of a state or a machine.
    Body(Brackets),
    /// The position of `where`, and the predicates.
    Where(usize, Vec<Item>),
}

pub struct Link {
    pub start: usize,
    pub parts: Vec<Part>,
}

pub struct Brackets {
    pub open: usize,
    pub items: Vec<Item>,
    pub close: usize,
}

/// What a piece of Rust is.
#[derive(Clone, Copy, PartialEq)]
pub enum Syntax {
    Expression,
    /// An expression after `=`, which may move to the next line.
    Value,
    Block,
    Pattern,
    Type,
    /// With their parentheses.
    Arguments,
    Generics,
    Predicate,
    Variant,
    Attribute,
}

impl Item {
    pub fn has_body(&self) -> bool {
        let mut parts = self.clauses.iter().flat_map(|clause| &clause.parts);
        parts.any(|part| matches!(part, Part::Body(_)))
    }
}
