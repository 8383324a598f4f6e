//! Denials also hold for a machine that is used again after a call has returned an error.

use fsm_core::diagnostic::Diagnostic;

use crate::runs::Runs;
use crate::{CASES, Case, Comparison, PROTOCOL, Tally, review};

const RULE: &str = "a reported rule never fires";

fn compare(case: &Case, tally: &mut Tally, is_denial: fn(&Diagnostic) -> bool) {
    let runs = &Runs::past_errors(case, 3);
    let mut machine = review("deny", case.items);
    machine.diagnostics.retain(is_denial);
    Comparison { items: case.items, runs, is_exact: false, seed: case.seed, tally }.lints(&machine);
}

#[test]
fn the_checks_agree_with_machines_that_go_on_after_errors() {
    let mut tally = Tally::default();
    for case in CASES.iter().chain(PROTOCOL).filter(|case| case.items.contains("error:")) {
        compare(case, &mut tally, Diagnostic::is_fatal);
    }
    println!("{:#?}", tally.compared);
    tally.refuted.iter().for_each(|(claim, place)| println!("untrue: {claim}: {place}"));
    assert!(tally.refuted.is_empty(), "{} claims are untrue", tally.refuted.len());
    assert!(tally.compared.contains_key(RULE));
}

/// The control.
#[test]
fn a_review_that_overlooks_uncaught_errors_is_refuted() {
    let mut tally = Tally::default();
    compare(&PROTOCOL[0], &mut tally, |_| true);
    assert!(tally.refuted.iter().any(|(kind, _)| *kind == RULE));
}
