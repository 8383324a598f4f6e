//! Rules, their triggers and their targets.

use proc_macro2::{Group, Ident, Span, TokenTree};

use super::{
    Attributes, Binding, Code, EventId, FieldId, Guard, HistoryId, StateId, SubMachineId, TargetId,
    Timer, TimerId,
};
use crate::diagnostic::Location;

pub struct Rule {
    pub attributes: Attributes,
    /// From the keyword to the end of the guard.
    pub head: Location,
    pub source: StateId,
    pub trigger: Trigger,
    pub response: Response,
    /// For `when`, the condition.
    pub guard: Option<Guard>,
    pub reenter: bool,
    /// One arm, or one for each arm of a `random` or `choose`. A named timer and a `use` have none.
    pub arms: Vec<Arm>,
    pub choice: Option<Choice>,
    pub action: Option<Code>,
}

impl Rule {
    /// One that does nothing yet.
    pub fn new(attributes: Attributes, head: Location, source: StateId, trigger: Trigger) -> Self {
        Self {
            attributes,
            head,
            source,
            trigger,
            response: Response::Fire,
            guard: None,
            reenter: false,
            arms: Vec::new(),
            choice: None,
            action: None,
        }
    }

    pub fn has_target(&self) -> bool {
        self.arms.first().is_some_and(|arm| !arm.targets.is_empty())
    }

    pub fn is_random(&self) -> bool {
        self.choice.is_some_and(|choice| choice.kind == ChoiceKind::Random)
    }

    /// Whether it can be left with no arm to take, and so not be enabled though its guard is true.
    pub fn may_lack_arm(&self) -> bool {
        self.choice.is_some_and(|choice| choice.kind == ChoiceKind::Best)
            || self.arms.iter().any(|arm| arm.guard.is_some())
    }

    /// Its own, and those of its arms.
    pub fn guards(&self) -> impl Iterator<Item = &Guard> {
        self.guard.iter().chain(self.arms.iter().flat_map(|arm| &arm.guard))
    }

    /// Whether it stands still while its state is paused.
    pub fn can_pause(&self) -> bool {
        !matches!(self.trigger, Trigger::Catch(_) | Trigger::Done)
            && self.response != Response::Defer
    }

    /// For the event, or for the error.
    pub fn pattern(&self) -> Option<&Pattern> {
        match &self.trigger {
            Trigger::On(pattern) | Trigger::Catch(pattern) => Some(pattern),
            _ => None,
        }
    }

    pub fn timer(&self) -> Option<&Timer> {
        match &self.trigger {
            Trigger::Timer(timer) => Some(timer),
            _ => None,
        }
    }
}

#[expect(clippy::large_enum_variant, reason = "there are few, and the large variant is common")]
pub enum Trigger {
    On(Pattern),
    Timer(Timer),
    Timeout(TimerId),
    /// The pattern is plain Rust, for the error.
    Catch(Pattern),
    When,
    Always,
    Done,
    /// Never fires: see [`SubMachine::rule`](super::SubMachine::rule).
    Use(SubMachineId),
}

/// What a picked `on` rule does with its event.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Response {
    Fire,
    Ignore,
    Defer,
    /// Fires, and gives it to the sub-machine. It is enabled only if that would pick a rule.
    Forward,
}

impl Response {
    pub fn word(self) -> &'static str {
        match self {
            Self::Fire => "on",
            Self::Ignore => "ignore",
            Self::Defer => "defer",
            Self::Forward => "forward",
        }
    }
}

pub struct Pattern {
    /// As written.
    pub tokens: Vec<TokenTree>,
    /// What the top level matches, with `|`, `@` and parentheses taken apart.
    pub alternatives: Vec<Alternative>,
    pub bindings: Vec<Binding>,
}

impl Pattern {
    /// The variants that it can match; `None` if it is not tied to particular ones.
    pub fn variants(&self) -> Option<Vec<EventId>> {
        let variant = |alternative: &Alternative| match alternative {
            Alternative::Variant { event, .. } => Some(*event),
            _ => None,
        };
        self.alternatives.iter().map(variant).collect()
    }
}

pub enum Alternative {
    /// `_`
    Any,
    /// `payload` is the `( … )` or `{ … }` after the name.
    Variant { event: EventId, payload: Option<Group> },
    /// A literal, a range or the like, for an error or an event type that is not an enum.
    Other(Vec<TokenTree>),
}

/// How a rule with several arms takes one.
#[derive(Clone, Copy)]
pub struct Choice {
    pub kind: ChoiceKind,
    pub keyword: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ChoiceKind {
    Random,
    /// `choose`
    Best,
}

impl ChoiceKind {
    pub const ALL: [Self; 2] = [Self::Random, Self::Best];

    pub fn word(self) -> &'static str {
        match self {
            Self::Random => "random",
            Self::Best => "choose",
        }
    }
}

pub struct Arm {
    /// For `choose`, the score.
    pub weight: Option<Code>,
    /// It binds nothing.
    pub guard: Option<Guard>,
    /// Empty for a rule that leaves nothing.
    pub targets: Vec<TargetId>,
}

pub struct Target {
    pub ident: Ident,
    pub node: Node,
    /// One for each parameter, or none if the target was written without arguments.
    pub arguments: Vec<Argument>,
    /// The state whose rule, `initial` or history this target is written in.
    pub scope: StateId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Node {
    State(StateId),
    History(HistoryId),
}

#[expect(clippy::large_enum_variant, reason = "there are few, and the large variant is common")]
pub enum Argument {
    Value(Code),
    Move(FieldId, Span),
}
