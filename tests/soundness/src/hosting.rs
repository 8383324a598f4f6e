//! Sub-machines for the random charts to use, and what the checks say of a chart that is itself used.

use fsm_core::diagnostic::Diagnostic;
use fsm_runtime::Ticks;

use crate::runs::{Event, Failure, Probe, Runs};
use crate::{
    CASES, COMPOSED, Case, Comparison, Formula, Tally, UPSET_BY_HOST, compare, names_constant,
    review,
};

// They take every chance to finish, to change the context and to fail.
fsm_runtime::fsm! {
    #[derive(Clone, PartialEq, Eq, Hash)]
    pub machine Job {
        context probe: Probe;
        events: Event;
        time: Ticks;
        state Busy {
            entry { probe.shake() }
            exit { probe.shake() }
            always if probe.level() == 0 && probe.flag(2) => Over;
            on A if probe.flag(3) => Over;
            on A | C if probe.flag(4) do probe.shake();
            every 2 if probe.flag(4) => Over;
            when probe.level() == 1 && probe.flag(2) => Over;
            tick { probe.shake() }
        }
        final state Over { entry { probe.shake() } }
    }

    #[derive(Clone, PartialEq, Eq, Hash)]
    pub machine RiskyJob {
        context probe: Probe;
        events: Event;
        time: Ticks;
        error: Failure;
        state Busy {
            entry { probe.risk()? }
            exit { probe.risk()? }
            use job: Job;
            forward A;
            on B if probe.flag(3) do probe.risk()?;
            after 1 do probe.risk()?;
            done => Over;
        }
        final state Over {
            entry { probe.risk()? }
            exit { probe.risk()? }
        }
    }
}

const RULE: &str = "a reported rule never fires";
const NEVER: &str = "a proved `never` holds";

/// Each with its tries. They have few situations, in each of which a host upsets them only by luck.
fn upset_by_host() -> impl Iterator<Item = (&'static Case, usize)> {
    UPSET_BY_HOST.iter().map(|case| (case, 40))
}

/// Compares a chart in a host with its denials, and with its proofs under `attribute`.
fn compare_in_host(
    (case, tries): (&Case, usize),
    tally: &mut Tally,
    attribute: &str,
    is_denial: fn(&Diagnostic) -> bool,
) {
    let Some(start) = case.start_host else { return };
    let host = Case { is_opaque: true, start, ..*case };
    let mut machine = review("deny", case.items);
    machine.diagnostics.retain(is_denial);
    let runs = &Runs::past_errors(&host, tries);
    let mut comparison =
        Comparison { items: case.items, runs, is_exact: false, seed: case.seed, tally };
    comparison.lints(&machine);

    // The formulas that count are those that only a host makes true.
    let (runs, alone) = (&Runs::in_host(&host, tries), &Runs::of(case, 2));
    let mut formulas = Formula::some_of(runs, case.seed);
    formulas.truncate(3);
    formulas.extend(Formula::only_in(runs, alone).into_iter().take(3));
    for formula in formulas {
        let items = format!("{} {attribute} assert never {formula};", case.items);
        let machine = review("allow", &items);
        if machine.diagnostics.is_empty() && !machine.provisos.iter().any(names_constant) {
            comparison.claim(NEVER, &formula, !formula.happens(runs));
        }
    }
}

#[test]
fn the_checks_agree_with_machines_that_are_used_by_another() {
    let mut tally = Tally::default();
    for case in CASES.iter().map(|case| (case, 3)).chain(upset_by_host()) {
        compare_in_host(
            case,
            &mut tally,
            "#[deny(fsm::unproved_as_sub_machine)]",
            Diagnostic::is_fatal,
        );
    }
    println!("{:#?}", tally.compared);
    tally.refuted.iter().for_each(|(claim, place)| println!("untrue: {claim}: {place}"));
    assert!(tally.refuted.is_empty(), "{} claims are untrue", tally.refuted.len());
    assert!(tally.compared.contains_key(RULE) && tally.compared.contains_key(NEVER));
}

/// The control.
#[test]
fn a_review_that_overlooks_the_host_is_refuted() {
    for (case, tries) in upset_by_host() {
        let mut tally = Tally::default();
        compare_in_host((case, tries), &mut tally, "", |_| true);
        for claim in [RULE, NEVER] {
            assert!(
                tally.refuted.iter().any(|(kind, _)| *kind == claim),
                "{claim}: {}",
                case.items
            );
        }
    }
}

/// The controls: the checks are kept from seeing one way into a state.
#[test]
fn a_review_that_overlooks_a_sub_machine_a_pause_or_a_nan_is_refuted() {
    assert_eq!(compare(COMPOSED, str::to_owned).refuted, []);
    let edits = [
        ("done =>", "done if false =>"),
        ("forward C", "ignore C"),
        ("pause while active!(S5);", ""),
        ("probe.score(0)", "1.0"),
    ];
    for (real, seen) in edits {
        let tally = compare(COMPOSED, |items| items.replace(real, seen));
        for claim in ["a reported state is never entered", RULE] {
            assert!(tally.refuted.iter().any(|(kind, _)| *kind == claim), "{real}: {claim}");
        }
    }
}
