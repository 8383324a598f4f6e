//! Sub-machines, and states that pause.

use proc_macro2::{Span, TokenTree};

use super::{Attributes, Chart, Condition, FieldId, Guard, RuleId, StateId};

/// A `use`. The chart knows the other machine only by its type.
pub struct SubMachine {
    pub host: StateId,
    /// Holds it. The field's initialiser is the list of its arguments.
    pub field: FieldId,
    /// Stands last among the host's rules, for the place of its timers in a tie. It has no arm.
    pub rule: RuleId,
    pub is_async: bool,
    /// What follows `with`.
    pub place: Option<Place>,
}

/// A part of the context, such as `*arena.fighters[0]`.
pub struct Place {
    /// The `*`s before the context's name, and what comes after it.
    pub prefix: Vec<TokenTree>,
    pub suffix: Vec<TokenTree>,
    pub tokens: Vec<TokenTree>,
}

/// A `send!`.
pub struct Send {
    pub span: Span,
    /// It is a statement of the action itself, with no way out of the action before it.
    pub is_reached: bool,
}

pub struct Pause {
    pub attributes: Attributes,
    pub keyword: Span,
    /// It has no code, nor have its named guards.
    pub formula: Guard,
}

impl Chart {
    pub fn sub_machine_of(&self, state: StateId) -> Option<&SubMachine> {
        self[state].sub_machine.map(|id| &self[id])
    }

    /// The sub-machine that a field holds.
    pub fn sub_machine_in(&self, field: FieldId) -> Option<&SubMachine> {
        self.sub_machine_of(self[field].state).filter(|it| it.field == field)
    }

    /// The innermost of `state` and its ancestors that has a `pause`.
    pub fn pause_around(&self, state: StateId) -> Option<StateId> {
        self[state].pause_around
    }

    pub fn has_pause(&self) -> bool {
        self.states.iter().any(|state| state.pause.is_some())
    }

    /// Whether `state` stands still, by its own `pause` or one around it.
    pub fn is_paused(&self, state: StateId, is_active: &dyn Fn(StateId) -> bool) -> bool {
        let Some(pausing) = self.pause_around(state) else { return false };
        let named = &mut vec![None; self.guards.len()];
        self.lineage(pausing).any(|state| {
            let pause = self[state].pause.as_ref();
            pause.is_some_and(|it| self.is_true(&it.formula.condition, is_active, named))
        })
    }

    /// `named` has what is known of each named guard.
    fn is_true(
        &self,
        formula: &Condition,
        is_active: &dyn Fn(StateId) -> bool,
        named: &mut [Option<bool>],
    ) -> bool {
        match formula {
            Condition::Constant(value) => *value,
            Condition::Active(state, _) => is_active(*state),
            Condition::Not(inner) => !self.is_true(inner, is_active, named),
            Condition::All(parts) => parts.iter().all(|it| self.is_true(it, is_active, named)),
            Condition::Any(parts) => parts.iter().any(|it| self.is_true(it, is_active, named)),
            Condition::Named(guard) => named[guard.0].unwrap_or_else(|| {
                let value = self.is_true(&self[*guard].guard.condition, is_active, named);
                named[guard.0] = Some(value);
                value
            }),
            Condition::Let { .. } | Condition::Opaque(_) => false,
        }
    }
}
