//! Denials, and proofs that let the event loop put timers off, also hold after stalls.

use fsm_core::Machine;
use fsm_core::diagnostic::{Diagnostic, Severity};

use crate::runs::Runs;
use crate::{CASES, Case, Comparison, Formula, RACES, Tally, names_constant, review};

const RULE: &str = "a reported rule never fires";
const NEVER: &str = "a proved `never` holds";
const OVERLAP: Formula = Formula { active: 4, other: 8, is_negated: false };

/// Compares a machine that stalls with each review of its chart, as `edit` leaves it.
fn compare(case: &Case, tally: &mut Tally, edit: fn(&mut Machine)) {
    let tries = if case.is_opaque { 2 } else { 1 };
    let runs = &Runs::with_stalls(case, tries);
    let on_time = &Runs::of(case, tries);
    let mut comparison =
        Comparison { items: case.items, runs, is_exact: false, seed: case.seed, tally };
    let mut machine = review("deny", case.items);
    edit(&mut machine);
    machine.diagnostics.retain(Diagnostic::is_fatal);
    comparison.lints(&machine);

    // Each takes a review of its own. The ones that count are those that only a stall makes true.
    let mut formulas = Formula::some_of(runs, case.seed);
    formulas.truncate(2);
    formulas.extend(Formula::only_in(runs, on_time).into_iter().take(4));
    for formula in formulas {
        let mut machine = review("allow", &format!("{} assert never {formula};", case.items));
        edit(&mut machine);
        let is_proved =
            machine.diagnostics.is_empty() && !machine.provisos.iter().any(names_constant);
        if is_proved && !machine.needs_exact_replay {
            comparison.claim(NEVER, &formula, !formula.happens(runs));
        }
    }
}

#[test]
fn the_checks_agree_with_machines_that_stall() {
    let mut tally = Tally::default();
    for case in CASES.iter().chain(&RACES[..1]) {
        compare(case, &mut tally, |_| {});
    }
    println!("{:#?}", tally.compared);
    tally.refuted.iter().for_each(|(claim, place)| println!("untrue: {claim}: {place}"));
    assert!(tally.refuted.is_empty(), "{} claims are untrue", tally.refuted.len());
    assert!(tally.compared.contains_key(RULE) && tally.compared.contains_key(NEVER));
}

/// The control.
#[test]
fn a_review_that_overlooks_stalls_is_refuted() {
    let mut tally = Tally::default();
    compare(&RACES[0], &mut tally, |machine| {
        machine.needs_exact_replay = false;
        for report in &mut machine.diagnostics {
            report.severity = Severity::Error;
        }
    });
    for claim in [RULE, NEVER] {
        assert!(tally.refuted.iter().any(|(kind, _)| *kind == claim), "{claim}");
    }
}

#[test]
fn a_stall_brings_an_overlap_unless_the_machine_asserts_that_there_is_none() {
    let [plain, proved] = RACES;
    assert!(!OVERLAP.happens(&Runs::of(plain, 1)));
    assert!(OVERLAP.happens(&Runs::with_stalls(plain, 1)));
    assert!(!OVERLAP.happens(&Runs::with_stalls(proved, 1)));
}
