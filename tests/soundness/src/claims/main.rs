//! Each verdict on a chart with `var`s and timers is what all the runs of its compiled machine show.

mod claim;
mod runs;

use std::collections::BTreeMap;

use fastrand::Rng;
use fsm_core::Machine;
use fsm_core::counterexample::counterexamples;
use fsm_runtime::Ticks;

use self::claim::{Claim, Kind};
use self::runs::{Alarm, Compiled, Event, Input, Log, Runs, View, hash};

struct Case {
    seed: u64,
    items: &'static str,
    start: fn(&mut Log) -> Option<Box<dyn Compiled>>,
}

include!(concat!(env!("OUT_DIR"), "/claims.rs"));

/// Longer than any timer.
const LONGEST: u32 = 50;

fn review(items: &str, claim: Claim) -> Machine {
    let items = items.replace("rests", "true");
    let head = format!("state S{} {{", claim.place);
    let items = match claim.place {
        0 => format!("{claim} {items}"),
        _ => items.replace(&head, &format!("{head} {claim}")),
    };
    let source = format!("#[allow(fsm::all)] #[fsm(deferred = 1)] machine Chart {{ {items} }}");
    fsm_core::compile(source.parse().unwrap()).machines.remove(0)
}

/// Each kind of claim about one formula, with the times at which the truth changes.
fn variants(claim: Claim, runs: &Runs) -> Vec<Claim> {
    let with = |kind| Claim { kind, ..claim };
    let times = Vec::from_iter(0..LONGEST);
    let most = times.partition_point(|&it| !with(Kind::AtMost(it)).holds(runs)) as u32;
    let least = times.partition_point(|&it| with(Kind::AtLeast(it)).holds(runs)) as u32;
    let mut kinds = vec![Kind::Never, Kind::Reachable, Kind::Recoverable];
    kinds.extend((most.saturating_sub(1)..=most.min(LONGEST - 1)).map(Kind::AtMost));
    kinds.extend((least.saturating_sub(1)..=least.min(LONGEST - 1)).map(Kind::AtLeast));
    kinds.into_iter().map(with).collect()
}

#[test]
fn each_verdict_is_what_the_runs_show() {
    let mut tally = BTreeMap::<_, usize>::new();
    let mut wrong = 0;
    for case in CASES {
        let Some(runs) = Runs::of(case) else { continue };
        let views = runs.views();
        let states = Vec::from_iter((1..32).filter(|&it| views.iter().any(|view| view.has(it))));
        let mut rng = Rng::with_seed(case.seed);
        for claim in (0..4).flat_map(|_| variants(Claim::random(&mut rng, &states), &runs)) {
            let machine = review(case.items, claim);
            let report = machine.diagnostics.first().map(|it| it.text()).unwrap_or_default();
            let (kind, is_universal) = {
                let kind = machine.chart.assertions[0].kind;
                (kind.word(), kind.is_universal())
            };
            let holds = claim.holds(&runs);
            let (verdict, is_right) = if report.is_empty() || report.contains("passes only because")
            {
                ("passes", holds)
            } else if report.contains("this assertion could not be") {
                ("is not decided", true)
            } else {
                let is_excused =
                    claim.kind == Kind::Recoverable && claim.may_be_lost_in_a_tick(&runs);
                let has_trace =
                    || counterexamples(&machine).first().is_some_and(|it| it.steps.is_ok());
                ("fails", (!holds || is_excused) && (!is_universal || has_trace()))
            };
            *tally.entry((verdict, kind)).or_default() += 1;
            if !is_right {
                wrong += 1;
                let Case { seed, items, .. } = case;
                println!(
                    "seed {seed}: `{claim}` in S{} is {holds}, and {verdict}\n{report}\n{items}\n",
                    claim.place
                );
            }
        }
    }
    println!("{tally:#?}");
    assert_eq!(wrong, 0);
    let count = |verdict| tally.iter().filter(move |it| it.0.0 == verdict).map(|it| *it.1);
    assert_eq!(
        [count("passes").count(), count("fails").count()],
        [5, 5],
        "a kind was not compared"
    );
    assert!(
        count("is not decided").sum::<usize>() * 20 < tally.values().sum(),
        "too few were decided"
    );
}

/// The control: the checks see another time or another bound than the machine was compiled with.
#[test]
fn the_verdicts_on_a_slightly_different_chart_are_refuted() {
    let runs = Runs::of(&CONTROL).unwrap();
    let claim = |kind, test| Claim { kind, place: 0, state: 1, is_active: true, test };
    for (claim, [real, seen]) in [
        (claim(Kind::AtMost(2), 0), ["after 3", "after 2"]),
        (claim(Kind::AtLeast(4), 0), ["after 3", "after 4"]),
        (claim(Kind::Never, 3), ["*a < 2", "*a < 1"]),
        (claim(Kind::Recoverable, 2), ["*a < 2", "*a < 1"]),
    ] {
        let passes = |items: &str| review(items, claim).diagnostics.is_empty();
        assert!(!claim.holds(&runs) && !passes(CONTROL.items), "{claim}");
        assert!(passes(&CONTROL.items.replace(real, seen)), "{claim}");
    }
}
