//! Parses, checks and draws `fsm!` charts. It serves `fsm-macros` and `cargo-fsm`, does no I/O,
//! and has no stable API: depend on `fsm-runtime`.
//!
//! Data flows one way: tokens, syntax tree, [`chart`], [`plan`], [`program`]. The checks run the
//! program on the [`interpreter`], and the [`diagram`]s draw the chart.
#![expect(missing_docs, reason = "an internal API, with comments where the names are not enough")]

pub mod chart;
mod checks;
pub mod diagnostic;
pub mod diagram;
pub mod hash;
pub mod interpreter;
mod limits;
pub mod lint;
mod logic;
pub mod plan;
pub mod program;
mod suggest;
pub mod syntax;
pub mod tokens;

use proc_macro2::TokenStream;

use crate::chart::Chart;
#[cfg(feature = "inspect")]
pub use crate::checks::{Evaluator, Values, counterexample, responses};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::lint::Level;
use crate::plan::Plan;
use crate::program::Program;

/// One machine, understood as far as its mistakes allow. The chart and the plan are always legal.
pub struct Machine {
    pub chart: Chart,
    pub plan: Plan,
    /// As lowered: the macro runs the passes.
    pub program: Program,
    pub diagnostics: Vec<Diagnostic>,
    /// Warnings that a proof fails, each for when its `bindings` turn out to be something else.
    pub provisos: Vec<Diagnostic>,
    /// A proof rests on the order of its timers, so the event loop must not put them off.
    pub needs_exact_replay: bool,
}

impl Machine {
    /// Whether the user's code can be compiled without the mistakes causing further errors.
    pub fn can_be_generated(&self) -> bool {
        !self.diagnostics.iter().any(Diagnostic::stops_generation)
    }
}

/// What one `fsm!` call holds.
pub struct Compilation {
    pub machines: Vec<Machine>,
    /// Mistakes that left no machine to attach them to.
    pub diagnostics: Vec<Diagnostic>,
}

/// Parses, resolves, plans and checks the input of one `fsm!` call.
pub fn compile(input: TokenStream) -> Compilation {
    compile_capped(input, Level::Forbid)
}

/// The same, with no lint above the level `cap`.
pub fn compile_capped(input: TokenStream, cap: Level) -> Compilation {
    compile_parsed(syntax::parse(input), cap)
}

/// The same, from what [`syntax::parse`] gives.
pub fn compile_parsed(
    parsed: Vec<(Option<syntax::tree::Machine>, Diagnostics)>,
    cap: Level,
) -> Compilation {
    let mut compilation = Compilation { machines: Vec::new(), diagnostics: Vec::new() };
    for (tree, mut diagnostics) in parsed {
        diagnostics.lint_cap = Some(cap);
        let planned = tree.and_then(|tree| {
            let chart = chart::resolve(tree, &mut diagnostics);
            Plan::new(&chart, &mut diagnostics).map(|plan| (chart, plan))
        });
        match planned {
            Some((chart, plan)) => compilation.machines.push(review(chart, plan, diagnostics)),
            None => compilation.diagnostics.extend(diagnostics.into_vec()),
        }
    }
    compilation
}

fn review(chart: Chart, plan: Plan, mut diagnostics: Diagnostics) -> Machine {
    let program = program::lower(&chart, &plan);
    let checks::Proofs { provisos, needs_exact_replay } =
        checks::review(&chart, &plan, &program, &mut diagnostics);
    Machine {
        chart,
        plan,
        program,
        diagnostics: diagnostics.into_vec(),
        provisos,
        needs_exact_replay,
    }
}

/// FNV-1a of the pieces, since the standard hasher may change between Rust versions.
pub fn stable_hash(pieces: impl IntoIterator<Item = impl AsRef<str>>) -> u64 {
    let mut hash = 0xcbf2_9ce4_8422_2325_u64;
    for piece in pieces {
        let mut rest = piece.as_ref().as_bytes();
        while let [byte, later @ ..] = rest {
            (hash, rest) = ((hash ^ *byte as u64).wrapping_mul(0x0100_0000_01b3), later);
        }
    }
    hash
}
