//! A machine with every name looked up: vectors and typed ids, in written order.

mod assertion;
mod attributes;
mod code;
mod composition;
mod ids;
mod label;
mod resolve;
mod rule;
mod statements;
mod timer;
mod uses;
mod vars;

use std::collections::BTreeSet;

use proc_macro2::{Delimiter, Ident, Span, TokenStream, TokenTree};

pub use self::assertion::{Assertion, AssertionKind, TimeLimit};
pub use self::attributes::{Attributes, Derive, Derived};
pub use self::code::{Binding, Code, Condition, Guard, Mention, Raise};
pub use self::composition::{Pause, Place, Send, SubMachine};
pub use self::ids::{
    AssumptionId, EventId, FieldId, GuardId, HistoryId, OperationId, RuleId, StateId, SubMachineId,
    TargetId, TimerId, VarId,
};
pub use self::resolve::unit_literal;
pub(crate) use self::resolve::{resolve, unit_meant_by};
pub use self::rule::{
    Alternative, Argument, Arm, Choice, ChoiceKind, Node, Pattern, Response, Rule, Target, Trigger,
};
pub use self::statements::{Assumption, Case, Leaving, Statement};
pub use self::timer::{Delay, NamedTimer, Timer, TimerKind, TimerUse, TimerUseKind};
pub use self::vars::{Expression, Operation, Var, VarType};
use crate::diagnostic::Diagnostic;

pub struct Chart {
    pub signature: Signature,
    /// The machine itself comes first.
    pub states: Vec<State>,
    pub histories: Vec<History>,
    pub rules: Vec<Rule>,
    pub fields: Vec<Field>,
    pub vars: Vec<Var>,
    pub operations: Vec<Operation>,
    pub assumptions: Vec<Assumption>,
    pub guards: Vec<NamedGuard>,
    pub timers: Vec<NamedTimer>,
    pub sub_machines: Vec<SubMachine>,
    /// The internal events, and the declared variants or, for an existing enum, those that the chart mentions.
    pub events: Vec<Event>,
    pub targets: Vec<Target>,
    pub assertions: Vec<Assertion>,
    /// The machine and every region. The active states of a lane always form one chain.
    pub lanes: Vec<StateId>,
    /// Whether any code has a time with a unit.
    has_unit_literal: bool,
    /// Names in the parts that were left out as invalid. A state named here may have had a way in.
    pub names_in_mistakes: BTreeSet<String>,
}

/// What the machine shows to the Rust around it.
pub struct Signature {
    /// The machine's first token after its attributes.
    pub start: Span,
    pub visibility: TokenStream,
    pub is_async: bool,
    pub generics: syn::Generics,
    pub context: Option<Context>,
    pub events: Option<EventType>,
    /// Never `Existing`.
    pub internal_events: Option<EventType>,
    pub time: TimeKind,
    /// The time type as the user wrote it, if they did.
    pub time_as_written: Option<Vec<TokenTree>>,
    pub error: Option<Vec<TokenTree>>,
    pub queue: usize,
    /// The room for deferred events, if the machine has a `defer`.
    pub deferred: usize,
    /// `#[fsm(start_in)]`
    pub has_start_in: bool,
    /// Those of `states;`, for the state enum.
    pub state_attributes: Option<Box<Attributes>>,
    /// The derives that reach the machine's private parts.
    pub derives: Vec<Derive>,
    /// The machine's `#[cfg]` attributes, which go on every generated item.
    pub cfgs: TokenStream,
    /// Reports on attributes inside `cfg_attr`, each with the predicate under which it is made.
    pub conditional_reports: Vec<(TokenStream, Diagnostic)>,
}

pub struct Context {
    pub name: Ident,
    pub ty: Vec<TokenTree>,
}

pub enum EventType {
    Declared { keyword: Span, attributes: Box<Attributes>, generics: syn::Generics },
    Existing(Vec<TokenTree>),
}

pub struct Event {
    pub name: Ident,
    /// Those of its payload: as declared, or as the chart first writes them.
    pub brackets: Option<Delimiter>,
    /// Without its attributes. `None` for a variant of an existing enum.
    pub declaration: Option<syn::Variant>,
    pub is_internal: bool,
    /// Whether it is declared, and a `defer` may store it.
    pub is_deferred: bool,
    pub attributes: Attributes,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TimeKind {
    Duration,
    Millis,
    Ticks,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StateKind {
    /// A leaf, or a compound state with one active child.
    Plain,
    Parallel,
    Final,
}

pub struct State {
    pub ident: Ident,
    /// The name without `r#`.
    pub name: String,
    pub kind: StateKind,
    pub attributes: Attributes,
    pub parent: Option<StateId>,
    pub children: Vec<StateId>,
    /// The id just past the last descendant.
    pub end: StateId,
    /// A position in `Chart::lanes`.
    pub lane: usize,
    pub histories: Vec<HistoryId>,
    /// Empty for a state that starts in its first child.
    pub initial: Vec<TargetId>,
    pub initial_attributes: Attributes,
    /// The parameters, then the `let`s.
    pub fields: Vec<FieldId>,
    pub guards: Vec<GuardId>,
    pub rules: Vec<RuleId>,
    pub entry: Vec<Hook>,
    pub exit: Vec<Hook>,
    pub tick: Vec<Hook>,
    /// Whether any code of this state uses `elapsed!()`.
    pub is_timed: bool,
    pub sub_machine: Option<SubMachineId>,
    pub pause: Option<Pause>,
    pause_around: Option<StateId>,
}

impl State {
    /// Whether exactly one of its children is active at a time.
    pub fn is_compound(&self) -> bool {
        self.kind == StateKind::Plain && !self.children.is_empty()
    }

    pub fn is_parallel(&self) -> bool {
        self.kind == StateKind::Parallel
    }

    pub fn is_final(&self) -> bool {
        self.kind == StateKind::Final
    }
}

/// An `entry`, `exit` or `tick` block.
pub struct Hook {
    pub attributes: Attributes,
    /// The name in `tick(dt)`.
    pub parameter: Option<Ident>,
    pub code: Code,
}

pub struct History {
    pub ident: Ident,
    pub name: String,
    pub attributes: Attributes,
    pub parent: StateId,
    pub deep: bool,
    pub default: Vec<TargetId>,
}

pub struct Field {
    pub ident: Ident,
    pub name: String,
    pub attributes: Attributes,
    /// Not empty for a field that gets accessors.
    pub visibility: TokenStream,
    pub ty: Vec<TokenTree>,
    pub state: StateId,
    /// `None` for a parameter.
    pub initialiser: Option<Code>,
    pub var: Option<VarId>,
}

pub struct NamedGuard {
    pub ident: Ident,
    pub name: String,
    pub attributes: Attributes,
    pub state: StateId,
    pub guard: Guard,
}

impl Chart {
    pub fn root(&self) -> &State {
        &self[StateId::ROOT]
    }

    /// `state`, its parent, and so on up to the machine.
    pub fn lineage(&self, state: StateId) -> impl Iterator<Item = StateId> + Clone {
        std::iter::successors(Some(state), |&state| self[state].parent)
    }

    /// `state` and its descendants.
    pub fn subtree(
        &self,
        state: StateId,
    ) -> impl DoubleEndedIterator<Item = StateId> + Clone + use<> {
        (state.0..self[state].end.0).map(StateId)
    }

    /// Whether `inner` is `outer` or lies inside it.
    pub fn contains(&self, outer: StateId, inner: StateId) -> bool {
        outer <= inner && inner < self[outer].end
    }

    /// The state that a state or history is written in.
    pub fn parent_of(&self, node: Node) -> Option<StateId> {
        match node {
            Node::State(state) => self[state].parent,
            Node::History(history) => Some(self[history].parent),
        }
    }

    /// Whether `node` lies strictly inside `outer`.
    pub fn is_inside(&self, node: Node, outer: StateId) -> bool {
        self.parent_of(node).is_some_and(|parent| self.contains(outer, parent))
    }

    /// The innermost state that contains both.
    pub fn common_ancestor(&self, a: StateId, b: StateId) -> StateId {
        self.lineage(a).find(|&outer| self.contains(outer, b)).unwrap_or(StateId::ROOT)
    }

    /// Whether the two lie in different regions of one parallel state.
    pub fn are_orthogonal(&self, a: StateId, b: StateId) -> bool {
        let common = self.common_ancestor(a, b);
        common != a && common != b && self[common].is_parallel()
    }

    /// Whether one contains the other, or they are orthogonal.
    pub fn can_be_active_together(&self, a: StateId, b: StateId) -> bool {
        let common = self.common_ancestor(a, b);
        common == a || common == b || self[common].is_parallel()
    }

    /// The child of `outer` that contains `inner`, which lies strictly inside it.
    pub fn child_toward(&self, outer: StateId, mut inner: StateId) -> StateId {
        while let Some(parent) = self[inner].parent
            && parent.0 != outer.0
        {
            inner = parent;
        }
        inner
    }

    /// Whether an event's name could be a constant of an existing enum, which may stand for any
    /// variant. A constant has no brackets, and rustc warns unless its name is in capitals.
    pub fn may_be_constant(&self, event: EventId) -> bool {
        if self[event].declaration.is_some() {
            return false;
        }
        let name = crate::tokens::plain_name(&self[event].name);
        let is_camel_case =
            name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase);
        self[event].brackets.is_none() && !is_camel_case
    }

    pub fn parameters(&self, state: StateId) -> impl Iterator<Item = FieldId> + Clone {
        self[state].fields.iter().copied().take_while(|&field| self[field].initialiser.is_none())
    }

    /// A target's arguments, each with the parameter that it is for.
    pub fn arguments_of(&self, target: TargetId) -> impl Iterator<Item = (FieldId, &Argument)> {
        let fields = match self[target].node {
            Node::State(state) => &self[state].fields[..],
            Node::History(_) => &[],
        };
        fields.iter().copied().zip(&self[target].arguments)
    }

    /// What a target that has arguments gives to one parameter.
    pub fn argument(&self, target: TargetId, field: FieldId) -> &Argument {
        let fields = &self[self[field].state].fields;
        &self[target].arguments[fields.partition_point(|other| other.0 < field.0)]
    }

    pub fn has_catch(&self) -> bool {
        self.rules.iter().any(|rule| matches!(rule.trigger, Trigger::Catch(_)))
    }

    pub fn has_defer(&self) -> bool {
        self.rules.iter().any(|rule| rule.response == Response::Defer)
    }

    /// Whether the rule has a say in when a stored event is taken out: it is a `defer`, or may
    /// match an event that one matches.
    pub fn decides_deferral(&self, rule: RuleId) -> bool {
        let Trigger::On(pattern) = &self[rule].trigger else { return false };
        let own = pattern.variants();
        let defers = self.rules.iter().filter(|other| other.response == Response::Defer);
        defers.filter_map(Rule::pattern).any(|deferred| match (&own, deferred.variants()) {
            (Some(own), Some(deferred)) => own.iter().any(|event| deferred.contains(event)),
            _ => true,
        })
    }

    /// Whether a `defer` may store events of an existing enum.
    pub fn defers_existing(&self) -> bool {
        let is_public = |it: &Alternative| !matches!(*it, Alternative::Variant { event, .. } if self[event].is_internal);
        let defers_public = |rule: &Rule| {
            rule.response == Response::Defer
                && rule.pattern().is_some_and(|it| it.alternatives.iter().any(is_public))
        };
        matches!(self.signature.events, Some(EventType::Existing(_)))
            && self.rules.iter().any(defers_public)
    }

    /// Whether it can be a sub-machine of a machine with any time type.
    pub fn is_timeless(&self) -> bool {
        let has_dt = |state: &State| state.tick.iter().any(|block| block.parameter.is_some());
        self.signature.time_as_written.is_none()
            && !self.has_unit_literal
            && self.sub_machines.is_empty()
            && self.rules.iter().all(|rule| rule.timer().is_none())
            && !self.states.iter().any(|state| state.is_timed || has_dt(state))
    }

    /// Whether the first release may have accepted it, so that a sharper check can only warn.
    pub fn may_be_of_first_release(&self) -> bool {
        let is_new = |it: &Assertion| it.limit.is_some() || it.state != StateId::ROOT;
        self.vars.is_empty()
            && self.timers.is_empty()
            && self.sub_machines.is_empty()
            && self.signature.internal_events.is_none()
            && !(self.has_catch() || self.has_defer() || self.assertions.iter().any(is_new))
    }

    /// The top-level final states, which end the machine.
    pub fn endings(&self) -> impl Iterator<Item = StateId> + Clone {
        self.root().children.iter().copied().filter(|&child| self[child].is_final())
    }

    /// The code of a state's `entry`, `exit` and `tick` blocks, and of its rules' `do`s.
    pub fn actions_of(&self, state: StateId) -> impl Iterator<Item = &Code> {
        let State { entry, exit, tick, rules, .. } = &self[state];
        let hooks = entry.iter().chain(exit).chain(tick).map(|hook| &hook.code);
        hooks.chain(rules.iter().filter_map(|&rule| self[rule].action.as_ref()))
    }

    /// The code of every `entry`, `exit`, `tick` and `do`.
    pub fn actions(&self) -> impl Iterator<Item = &Code> {
        self.state_ids().flat_map(|state| self.actions_of(state))
    }
}
