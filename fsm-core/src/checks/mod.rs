//! Reviews a chart's design.
//!
//! The [`model`] abstracts the user's code away. [`obstacles`] and [`reach`] find what the structure
//! alone rules out, and [`liveness`] settles the rest by a [`search`]. The [`lints`] put that into
//! words, and the [`assertions`] run searches of their own. Where the model had to guess what
//! the user's code means, [`doubts`] finds out what rests on that, and [`mishaps`] does the same for
//! the order of timers, for errors that nothing catches, for `start_in` and for what a host can do.

mod assertions;
#[cfg(feature = "inspect")]
pub mod counterexample;
mod doubts;
mod lints;
mod liveness;
mod loops;
mod mishaps;
mod model;
mod obstacles;
mod reach;
mod report;
#[cfg(feature = "inspect")]
pub mod responses;
mod scope;
mod search;
mod story;

use self::assertions::Verdict;
use self::doubts::Doubts;
use self::lints::HostedProofs;
use self::liveness::Liveness;
use self::mishaps::Mishaps;
#[cfg(feature = "inspect")]
pub use self::model::{Evaluator, Values};
use self::model::{Guess, Logic, Model, Trust};
use self::report::Reporter;
use self::search::Explorer;
use crate::chart::Chart;
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::lint::Lint;
use crate::plan::Plan;
use crate::program::Program;

/// What the proofs ask of the generated code.
#[derive(Default)]
pub struct Proofs {
    /// The warnings for when a name that a proof takes for a binding is none.
    pub provisos: Vec<Diagnostic>,
    pub needs_exact_replay: bool,
}

pub fn review(
    chart: &Chart,
    plan: &Plan,
    program: &Program,
    diagnostics: &mut Diagnostics,
) -> Proofs {
    if diagnostics.has_errors() {
        // Parts are missing, so little is certain. An orphan state still is.
        let liveness = Liveness::despite_mistakes(chart, plan);
        lints::unreachable_states(chart, &liveness, &mut Reporter::new(chart, diagnostics));
        return Proofs::default();
    }
    let likely = survey(chart, plan, program, Trust::Likely, Some(diagnostics));
    let has_findings = diagnostics.iter().any(doubts::can_rest_on_guess);
    let lint_cap = diagnostics.lint_cap;
    let again = |trust, findings: &mut Diagnostics| {
        findings.lint_cap = lint_cap;
        survey(chart, plan, program, trust, has_findings.then_some(findings))
    };
    let mut doubts = Doubts::new(&likely, &again);
    let needs_exact_replay = doubts.has_timed_proof() || likely.hosted.rest_on_order;
    if likely.hosted.rest_on_bindings {
        doubts.rely_on_bindings();
    }
    let mishaps = Mishaps::new(chart, plan, program, needs_exact_replay);
    diagnostics.revise(|finding| {
        doubts.weigh_finding(finding);
        mishaps.weigh_finding(finding);
        !report::is_silenced(chart, finding)
    });
    let is_stuck = diagnostics.iter().any(|it| it.lint == Some(Lint::EndlessLoop) && it.is_fatal());
    for (at, verdict) in likely.verdicts.iter().enumerate().filter(|_| !is_stuck) {
        if let Some(report) = doubts.weigh_assertion(at, &chart.assertions[at]) {
            let is_fatal = report.is_fatal();
            diagnostics.push(report.finding());
            if is_fatal && matches!(verdict, Verdict::Undecided(_)) {
                break;
            }
        }
    }
    Proofs { provisos: doubts.provisos, needs_exact_replay }
}

/// What one model of the chart shows.
struct Survey {
    guesses: Vec<Guess>,
    /// By assertion.
    verdicts: Vec<Verdict>,
    hosted: HostedProofs,
    /// Those that its searches made.
    moves: usize,
}

/// The lints are run only if there is a place for their `findings`.
fn survey(
    chart: &Chart,
    plan: &Plan,
    program: &Program,
    trust: Trust,
    findings: Option<&mut Diagnostics>,
) -> Survey {
    let mut logic = Logic::new();
    let model = Model::new(chart, plan, program, trust, &mut logic);
    let shadows = findings.is_some().then(|| lints::shadows(&model, &mut logic));
    let mut liveness = Liveness::by_structure(&model, &mut logic);
    let mut explorer = Explorer::new(&model, logic);
    let mut hosted = HostedProofs::default();
    let verdicts;
    if let (Some(findings), Some(shadows)) = (findings, shadows) {
        let mut reporter = Reporter::new(chart, findings);
        // What lies behind an endless loop is never reached either, but the loop is the one slip.
        let is_stuck = lints::endless_loops(&mut explorer, &liveness, &mut reporter);
        if !is_stuck {
            liveness.search(&mut explorer, &reporter);
        }
        lints::unreachable_states(chart, &liveness, &mut reporter);
        lints::dead_rules(&model, &liveness, &shadows, &mut reporter);
        lints::dead_ends(chart, &liveness, &mut reporter);
        lints::restarts_of_parallel(&model, &liveness, &mut reporter);
        lints::unused_events(&model, &mut reporter);
        lints::unused_guards(chart, &liveness, &mut reporter);
        lints::unused_timers(&model, &liveness, &mut reporter);
        verdicts = assertions::verdicts(&mut explorer, &liveness);
        if !is_stuck {
            lints::endless_raises(&mut explorer, &liveness, &mut reporter);
            lints::var_overflows(&mut explorer, &liveness, &mut reporter);
            lints::spent_timers(&mut explorer, &liveness, &mut reporter);
            lints::never_released(&mut explorer, &liveness, &mut reporter);
            lints::unhandled_events(&mut explorer, &liveness, &mut reporter);
            if trust == Trust::Likely {
                hosted = lints::unproved_as_sub_machine(&model, &verdicts, &mut reporter);
            }
            lints::open_questions(chart, &liveness, &mut reporter);
            reporter.unfulfilled_expectations();
        }
        reporter.overruled_levels();
    } else {
        verdicts = assertions::verdicts(&mut explorer, &liveness);
    }
    let moves = explorer.moves;
    Survey { guesses: model.guesses, verdicts, hosted, moves }
}
