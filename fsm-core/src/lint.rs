//! The lints' names and levels.

use proc_macro2::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Lint {
    UnreachableState,
    DeadRule,
    EndlessLoop,
    ShadowedGuard,
    DeadEnd,
    UnusedEvent,
    UnusedGuard,
    RestartsParallel,
    UnprovedAsSubMachine,
    VarOverflow,
    SpentTimer,
    NeverReleased,
    UnusedTimer,
    UnhandledEvent,
}

impl Lint {
    pub const ALL: [Self; 14] = [
        Self::UnreachableState,
        Self::DeadRule,
        Self::EndlessLoop,
        Self::ShadowedGuard,
        Self::DeadEnd,
        Self::UnusedEvent,
        Self::UnusedGuard,
        Self::RestartsParallel,
        Self::UnprovedAsSubMachine,
        Self::VarOverflow,
        Self::SpentTimer,
        Self::NeverReleased,
        Self::UnusedTimer,
        Self::UnhandledEvent,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::UnreachableState => "unreachable_state",
            Self::DeadRule => "dead_rule",
            Self::EndlessLoop => "endless_loop",
            Self::ShadowedGuard => "shadowed_guard",
            Self::DeadEnd => "dead_end",
            Self::UnusedEvent => "unused_event",
            Self::UnusedGuard => "unused_guard",
            Self::RestartsParallel => "restarts_parallel",
            Self::UnprovedAsSubMachine => "unproved_as_sub_machine",
            Self::VarOverflow => "var_overflow",
            Self::SpentTimer => "spent_timer",
            Self::NeverReleased => "never_released",
            Self::UnusedTimer => "unused_timer",
            Self::UnhandledEvent => "unhandled_event",
        }
    }

    pub fn default_level(self) -> Level {
        match self {
            Self::UnreachableState | Self::DeadRule | Self::EndlessLoop => Level::Deny,
            Self::UnprovedAsSubMachine | Self::UnhandledEvent => Level::Allow,
            _ => Level::Warn,
        }
    }
}

/// From the mildest up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Allow,
    Expect,
    Warn,
    Deny,
    Forbid,
}

/// One `fsm::name` in a lint attribute.
#[derive(Clone, Copy, Debug)]
pub struct Setting {
    /// `None` for `fsm::all`.
    pub lint: Option<Lint>,
    pub level: Level,
    pub span: Span,
}

impl Setting {
    pub fn name(&self) -> &'static str {
        self.lint.map_or("all", Lint::name)
    }

    /// `fsm::all` leaves alone a lint that must be asked for.
    pub fn covers(&self, lint: Lint) -> bool {
        self.lint.map_or(lint.default_level() != Level::Allow, |named| named == lint)
    }
}
