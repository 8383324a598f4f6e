//! `unproved_as_sub_machine`.

use crate::chart::AssertionKind;
use crate::checks::assertions::{self, Failure, Verdict};
use crate::checks::liveness::Liveness;
use crate::checks::model::{Logic, Model, Trust};
use crate::checks::report::{Place, Reporter};
use crate::checks::search::Explorer;
use crate::diagnostic::Diagnostic;
use crate::lint::{Level, Lint};

const LINT: Lint = Lint::UnprovedAsSubMachine;

/// What the proofs for a sub-machine need of the generated code.
#[derive(Default)]
pub struct HostedProofs {
    pub rest_on_order: bool,
    pub rest_on_bindings: bool,
}

/// Proves each `never` that has passed again, with all that a host can do. It relies only on the
/// guesses that rustc verifies.
pub fn unproved_as_sub_machine(
    alone: &Model,
    verdicts: &[Verdict],
    reporter: &mut Reporter,
) -> HostedProofs {
    let is_asked = |&at: &usize| {
        alone.chart.assertions[at].kind == AssertionKind::Never
            && matches!(verdicts[at], Verdict::Passed { .. })
            && reporter.level(LINT, Place::Assertion(at)) != Level::Allow
    };
    let mut open: Vec<_> = (0..verdicts.len()).filter(is_asked).collect();
    let mut proofs = HostedProofs::default();
    for trust in [Trust::Nothing, Trust::Bindings] {
        let verdicts = hosted_verdicts(alone, trust, &open);
        for (at, verdict) in std::mem::take(&mut open).into_iter().zip(verdicts) {
            match verdict {
                Verdict::Passed { rests_on_order } => {
                    proofs.rest_on_order |= rests_on_order;
                    proofs.rest_on_bindings |= trust == Trust::Bindings;
                }
                _ if trust == Trust::Nothing => open.push(at),
                Verdict::Failed(Failure { mistake: failure, .. }) | Verdict::Undecided(failure) => {
                    reporter.report(LINT, Place::Assertion(at), || describe(failure));
                }
            }
        }
    }
    proofs
}

fn hosted_verdicts(alone: &Model, trust: Trust, positions: &[usize]) -> Vec<Verdict> {
    if positions.is_empty() {
        return Vec::new();
    }
    let mut logic = Logic::new();
    let mut model = Model::new(alone.chart, alone.plan, alone.program, trust, &mut logic);
    model.is_hosted = true;
    let liveness = Liveness::by_structure(&model, &mut logic);
    assertions::verdicts_on(positions, &mut Explorer::new(&model, logic), &liveness)
}

fn describe(failure: Diagnostic) -> Diagnostic {
    let message = "this assertion is proved for the machine on its own, but not as a sub-machine";
    let mut finding = Diagnostic::error(failure.at, message)
        .note("a host can give it an event in the middle of a tick, and can have its `exit`s and `entry`s run again")
        .note(format!("with that, {}", failure.message));
    finding.notes.extend(failure.notes);
    finding.help = failure.help;
    finding
}
