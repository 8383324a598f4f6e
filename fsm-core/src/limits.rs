//! The sizes past which a chart is refused, so that the macro neither hangs nor overflows its stack.

pub const STATES: usize = 10_000;
pub const RULES: usize = 100_000;
/// A state's own fields, its own timers, and its regions. rustc's time grows with the square of each.
pub const IN_ONE_STATE: usize = 2_000;
/// States inside states.
pub const NESTING: usize = 64;
/// Brackets inside brackets, of states and of code together.
pub const BRACKETS: usize = 192;
/// Operators and brackets inside one another in a type.
pub const TYPE_DEPTH: usize = 64;
/// Named guards that use named guards.
pub const GUARD_DEPTH: usize = 64;
/// In one guard. Each nests the generated code a level deeper.
pub const LETS: usize = 64;
/// The states that all rules together name or pass through on the way to their targets.
pub const PLANNED_ENTRIES: usize = 500_000;
/// In one machine. Each is one more nested call of the macro, of which rustc allows 128.
pub const CFG_OPTIONS: usize = 64;
pub const QUEUE: usize = 4_096;
/// Steps and due timers with no time passing, in one call to a machine.
pub const STEPS: usize = 1_000;
/// A large queue raises that limit, so that each event in it can take a few steps.
pub const STEPS_PER_QUEUED_EVENT: usize = 8;
/// Reports for one machine.
pub const DIAGNOSTICS: usize = 100;
/// Reports times the names that each compares with the one that was written.
pub const SUGGESTION_WORK: usize = 20_000;
/// Visits to configurations: for the search for endless loops, and again for the other lints.
pub const LINT_VISITS: usize = 50_000;
/// Visits to configurations, for all of a machine's assertions.
pub const ASSERTION_VISITS: usize = 250_000;
/// What each state and each rule adds to those budgets.
pub const VISITS_PER_ITEM: usize = 10;
