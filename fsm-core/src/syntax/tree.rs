//! What was written, before any name is looked up.

use std::collections::BTreeSet;

use proc_macro2::{Group, Ident, Literal, Span, TokenTree};

use crate::chart::{AssertionKind, Choice, Response, StateKind};
use crate::diagnostic::Location;

pub type Tokens = Vec<TokenTree>;

pub struct Machine {
    /// The brackets of each attribute.
    pub attributes: Vec<Group>,
    /// Its first token after those.
    pub start: Span,
    pub visibility: Tokens,
    pub is_async: bool,
    pub generics: syn::Generics,
    pub root: State,
    /// The names in items that did not parse. What they may have declared or used is not reported.
    pub skipped_names: BTreeSet<String>,
}

pub struct State {
    pub kind: StateKind,
    pub name: Ident,
    pub parameters: Vec<(Vec<Group>, Field)>,
    pub items: Vec<Item>,
}

pub struct Field {
    pub visibility: Tokens,
    pub name: Ident,
    pub ty: Tokens,
    pub is_var: bool,
}

pub struct Item {
    pub attributes: Vec<Group>,
    pub keyword: Ident,
    pub kind: ItemKind,
}

pub enum ItemKind {
    Header(Header),
    State(State),
    History { deep: bool, name: Ident, default: Vec<Target> },
    Initial(Vec<Target>),
    Let(Field, Tokens),
    Guard(Ident, Tokens),
    Entry(Tokens),
    Exit(Tokens),
    Tick(Option<Ident>, Tokens),
    Timer(Ident, Option<Tokens>),
    Rule(Rule),
    Use(Use),
    Pause(Tokens),
    Assert(Assertion),
}

pub struct Assertion {
    pub kind: AssertionKind,
    pub formula: Tokens,
    pub limit: Option<Literal>,
}

pub struct Use {
    pub field: Field,
    pub is_async: bool,
    /// With their commas.
    pub arguments: Tokens,
    /// What follows `with`.
    pub place: Option<Tokens>,
}

pub enum Header {
    Context(Ident, Tokens),
    DeclaredEvents(syn::Generics, Vec<syn::Variant>),
    InternalEvents(syn::Generics, Vec<syn::Variant>),
    ExistingEvents(Tokens),
    Time(Tokens),
    Error(Tokens),
    /// `states;`, which only carries attributes.
    States,
}

pub struct Rule {
    /// From the keyword to the end of the guard.
    pub head: Location,
    pub trigger: Trigger,
    pub guard: Option<Tokens>,
    pub reenter: Option<Span>,
    pub destination: Destination,
    pub action: Option<Tokens>,
}

pub enum Trigger {
    /// `on`, `ignore`, `defer` or `forward`.
    On(Tokens, Response),
    /// The time, and whether a `?` came before it.
    After(Tokens, bool),
    Every(Tokens, bool),
    Timeout(Ident),
    Catch(Tokens),
    When,
    Always,
    Done,
}

pub enum Destination {
    Stay,
    /// The rule broke off before its targets, which has been reported.
    Unfinished,
    Targets(Vec<Target>),
    Choice(Choice, Vec<Arm>),
}

pub struct Arm {
    /// For `choose`, the score.
    pub weight: Option<Tokens>,
    pub guard: Option<Tokens>,
    pub targets: Vec<Target>,
}

pub struct Target {
    pub name: Ident,
    pub arguments: Option<Vec<Argument>>,
}

pub enum Argument {
    Value(Tokens),
    Move(Ident),
}
