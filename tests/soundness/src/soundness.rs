//! What the checks say of a random chart is what its compiled machine does.

mod errors;
mod hosting;
mod late;
mod runs;
mod stalls;

use std::collections::BTreeMap;
use std::fmt;

use fastrand::Rng;
use fsm_core::Machine;
use fsm_core::chart::{Response, Trigger};
use fsm_core::diagnostic::{Diagnostic, Subject};
use fsm_core::lint::Lint;
use fsm_runtime::Ticks;

use self::runs::{Alarm, Bits, Compiled, Event, Failure, Probe, Returned, Runs, Watched};

struct Case {
    seed: u64,
    is_opaque: bool,
    items: &'static str,
    start: Start,
    /// For a machine that uses this one.
    start_host: Option<Start>,
}

type Start = fn(&mut Probe, &mut Alarm) -> Option<Box<dyn Compiled>>;

// In a pattern, these look like bindings.
#[expect(non_upper_case_globals)]
const zero: u8 = 0;
const 零: u8 = 0;

/// Gives its arguments one type.
fn fits<T>(_: T, _: T) -> bool {
    true
}

include!(concat!(env!("OUT_DIR"), "/cases.rs"));

/// How often each kind of claim was compared with a machine, and where they disagreed.
#[derive(Default)]
struct Tally {
    compared: BTreeMap<&'static str, usize>,
    refuted: Vec<(&'static str, String)>,
}

/// What the checks say of `items`, beside the runs of a machine.
struct Comparison<'a> {
    items: &'a str,
    runs: &'a Runs,
    /// The runs are all that the machine can do, and the checks can know all of it.
    is_exact: bool,
    seed: u64,
    tally: &'a mut Tally,
}

fn review(level: &str, items: &str) -> Machine {
    let source = format!("#[{level}(fsm::all)] #[fsm(deferred = 2)] machine Chart {{ {items} }}");
    fsm_core::compile(source.parse().unwrap()).machines.remove(0)
}

/// Whether a build would make this report, and without saying that it rests on a guess or on a pause's length.
fn is_claim(report: &Diagnostic) -> bool {
    let doubts = ["rests on a guess", "not followed exactly"];
    !names_constant(report) && !doubts.iter().any(|doubt| report.text().contains(doubt))
}

fn names_constant(report: &Diagnostic) -> bool {
    report.bindings.iter().any(|name| name == "zero")
}

fn has(bits: Bits, number: usize) -> bool {
    bits >> number & 1 == 1
}

impl Comparison<'_> {
    fn claim(&mut self, kind: &'static str, subject: impl fmt::Debug, is_true: bool) {
        *self.tally.compared.entry(kind).or_default() += 1;
        if !is_true {
            let (seed, items) = (self.seed, self.items);
            self.tally.refuted.push((kind, format!("seed {seed}, {subject:?}, in:\n{items}")));
        }
    }

    fn lints(&mut self, machine: &Machine) {
        let seen = &self.runs.seen;
        let (chart, reports) = (&machine.chart, &machine.diagnostics);
        self.is_exact &= reports.iter().all(|report| report.lint.is_some());
        let finds = |lint, subject| {
            let mut claims =
                reports.iter().filter(|it| is_claim(it) && !it.message.contains("its arm"));
            claims.any(|it| (it.lint, it.subject) == (Some(lint), Some(subject)))
        };
        let is_dead = |state| {
            chart.lineage(state).any(|it| finds(Lint::UnreachableState, Subject::State(it)))
        };
        for state in chart.state_ids().filter(|_| !self.runs.situations.is_empty()) {
            let is_leaf = chart[state].children.is_empty() && !chart[state].is_final();
            if is_dead(state) {
                self.claim("a reported state is never entered", state, !has(seen.entered, state.0));
            } else if self.is_exact {
                self.claim("any other state is entered", state, has(seen.entered, state.0));
            }
            if finds(Lint::DeadEnd, Subject::State(state)) {
                self.claim("nothing moves in a dead end", state, !has(seen.moved_on, state.0));
            } else if self.is_exact && is_leaf && !is_dead(state) {
                self.claim("any other leaf has a way out", state, has(seen.moved_on, state.0));
            }
        }
        for rule in chart.rule_ids() {
            let is_reported = |lint| finds(lint, Subject::Rule(rule));
            let has_action = chart[rule].response == Response::Fire && !chart[rule].arms.is_empty();
            if is_reported(Lint::DeadRule) || is_reported(Lint::ShadowedGuard) {
                self.claim("a reported rule never fires", rule, !has(seen.fired, rule.0));
            } else if self.is_exact && has_action && !is_dead(chart[rule].source) {
                self.claim("any other rule fires", rule, has(seen.fired, rule.0));
            }
        }
    }

    /// For a chart with no opaque code.
    fn loops(&mut self, machine: &Machine) {
        let has_queue = self.items.contains("raise!")
            || machine.chart.rules.iter().any(|rule| matches!(rule.trigger, Trigger::Done));
        if machine.diagnostics.iter().any(|report| report.lint == Some(Lint::EndlessLoop)) {
            self.claim(
                "a reported loop overruns",
                (),
                self.runs.has_overrun || self.runs.is_cut_short,
            );
        } else if !has_queue {
            self.claim("nothing else overruns without a queue", (), !self.runs.has_overrun);
        }
    }

    fn assertions(&mut self) {
        let (runs, formulas) = (self.runs, Formula::some_of(self.runs, self.seed));
        let happens = |formula: &Formula| formula.happens(runs);
        for (formula, passes) in self.verdicts("never", &formulas, 16) {
            if passes {
                self.claim("a proved `never` holds", formula, !happens(formula));
            } else if self.is_exact {
                self.claim("a failed `never` happens", formula, happens(formula));
            }
        }
        for (formula, passes) in self.verdicts("reachable", &formulas, 3) {
            if !passes {
                self.claim("a failed `reachable` never happens", formula, !happens(formula));
            } else if self.is_exact {
                self.claim("a proved `reachable` happens", formula, happens(formula));
            }
        }
        let wanted = if self.is_exact { 3 } else { 0 };
        for (formula, passes) in self.verdicts("recoverable", &formulas, wanted) {
            let lost = situations_that_never_reach(runs, |it| formula.holds(it));
            if passes {
                let are_done = lost.iter().all(|&at| runs.situations[at].is_done());
                self.claim("a proved `recoverable` recovers", formula, are_done);
            } else {
                // It may settle, lost, in the middle of the tick that ends it.
                self.claim("a failed `recoverable` gets lost", formula, !lost.is_empty());
            }
        }
    }

    /// Whether each of the first few formulas passes as an assertion. Nothing, past the budget or
    /// where the verdict is in doubt.
    fn verdicts<'f>(
        &self,
        kind: &str,
        formulas: &'f [Formula],
        few: usize,
    ) -> Vec<(&'f Formula, bool)> {
        let formulas = formulas.iter().take(few);
        let assertions: String =
            formulas.clone().map(|it| format!("assert {kind} {it};")).collect();
        let machine = review("allow", &format!("{} {assertions}", self.items));
        let (reports, is_void) = (machine.diagnostics, machine.provisos.iter().any(names_constant));
        let verdict = |formula: &'f Formula| {
            let names = [formula.active, formula.other].map(|it| format!("names `S{it}`"));
            let quotes = [&names[..], &[format!("`{formula}`")]].concat();
            let is_about = |it: &&Diagnostic| quotes.iter().any(|quote| it.text().contains(quote));
            let own: Vec<_> = reports.iter().filter(is_about).collect();
            let is_sure = if own.is_empty() { !is_void } else { own.iter().all(|it| is_claim(it)) };
            is_sure.then_some((formula, own.is_empty()))
        };
        let has_budget = reports.iter().all(|it| !it.text().contains("budget"));
        formulas.filter(|_| has_budget).filter_map(verdict).collect()
    }
}

/// One state is active, and another is or is not.
#[derive(Debug, PartialEq)]
struct Formula {
    active: usize,
    other: usize,
    is_negated: bool,
}

impl Formula {
    /// Different ones, about states in which the machine was seen to settle.
    fn some_of(runs: &Runs, seed: u64) -> Vec<Self> {
        let settling = runs.seen.settled.iter().fold(0, |all, active| all | active);
        let states: Vec<_> = (1..128).filter(|&state| has(settling, state)).collect();
        let (mut rng, mut formulas) = (Rng::with_seed(seed), Vec::new());
        for _ in 0..16 {
            let (Some(&active), Some(&other)) = (rng.choice(&states), rng.choice(&states)) else {
                break;
            };
            let formula = Self { active, other, is_negated: rng.u8(..4) == 0 };
            if !formulas.contains(&formula) {
                formulas.push(formula);
            }
        }
        formulas
    }

    /// The pairs of states that were active together in `runs`, and not in the `usual` ones.
    fn only_in(runs: &Runs, usual: &Runs) -> Vec<Self> {
        let mut formulas = Vec::new();
        for &states in runs.seen.settled.difference(&usual.seen.settled) {
            for active in (1..128).filter(|&state| has(states, state)) {
                for other in (active..128).filter(|&state| has(states, state)) {
                    let formula = Self { active, other, is_negated: false };
                    if !formula.happens(usual) && !formulas.contains(&formula) {
                        formulas.push(formula);
                    }
                }
            }
        }
        formulas
    }

    fn happens(&self, runs: &Runs) -> bool {
        runs.seen.settled.iter().any(|it| self.holds(it))
    }

    fn holds(&self, &active: &Bits) -> bool {
        has(active, self.active) && has(active, self.other) != self.is_negated
    }
}

impl fmt::Display for Formula {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let not = if self.is_negated { "!" } else { "" };
        write!(out, "active!(S{}) && {not}active!(S{})", self.active, self.other)
    }
}

fn situations_that_never_reach(runs: &Runs, holds: impl Fn(&Bits) -> bool) -> Vec<usize> {
    let mut reaches: Vec<_> = runs.situations.iter().map(|it| holds(&it.active)).collect();
    loop {
        let lost: Vec<_> = (0..reaches.len()).filter(|&at| !reaches[at]).collect();
        for &at in lost.iter().rev() {
            let mut calls = runs.situations[at].calls.iter();
            reaches[at] = calls.any(|(to, settled)| reaches[*to] || settled.iter().any(&holds));
        }
        if lost.iter().all(|&at| !reaches[at]) {
            return lost;
        }
    }
}

/// Compares each machine with the review of its chart, as `edit` leaves it.
fn compare(cases: &[Case], edit: impl Fn(&str) -> String) -> Tally {
    let mut tally = Tally::default();
    for case in cases {
        let (runs, items) =
            (&Runs::of(case, if case.is_opaque { 2 } else { 1 }), &edit(case.items));
        let is_exact = !(case.is_opaque || runs.has_overrun || runs.is_cut_short);
        let mut comparison =
            Comparison { items, runs, is_exact, seed: case.seed, tally: &mut tally };
        let machine = review("warn", items);
        comparison.lints(&machine);
        comparison.assertions();
        if !case.is_opaque {
            comparison.loops(&machine);
        }
    }
    tally
}

#[test]
fn the_checks_agree_with_the_compiled_machines() {
    let tally = compare(CASES, str::to_owned);
    println!("{:#?}", tally.compared);
    tally.refuted.iter().for_each(|(claim, place)| println!("untrue: {claim}: {place}"));
    assert!(tally.refuted.is_empty(), "{} claims are untrue", tally.refuted.len());
    let words = [
        "catch",
        "risk",
        "timeout",
        "start!",
        "stop!",
        "remaining!",
        "after?",
        "every?",
        "on I",
        "ignore",
        "defer",
        "use job",
        "forward",
        "send!",
        "pause",
        "choose",
    ];
    for word in words {
        assert!(CASES.iter().any(|case| case.items.contains(word)), "no chart has `{word}`");
    }
    assert!(tally.compared.len() >= 12, "too few kinds of claim were compared");
}

/// The control: the checks see other events than the machines were compiled with.
#[test]
fn the_review_of_a_slightly_different_chart_is_refuted() {
    let tally = compare(CONTROL, |items| items.replace("on B", "on A").replace("on C", "on A"));
    for claim in [
        "a reported state is never entered",
        "a reported rule never fires",
        "a proved `never` holds",
    ] {
        assert!(tally.refuted.iter().any(|(kind, _)| *kind == claim), "{claim}");
    }
}

/// The controls: the checks are kept from seeing one way into a state.
#[test]
fn a_review_that_overlooks_an_error_a_timer_or_a_deferral_is_refuted() {
    assert_eq!(compare(PROTOCOL, str::to_owned).refuted, []);
    for (real, seen) in [("risk()?", "risk()"), ("start!(t, 2)", "stop!(t)"), ("defer", "ignore")] {
        let tally = compare(PROTOCOL, |items| items.replace(real, seen));
        for claim in ["a reported state is never entered", "a reported rule never fires"] {
            assert!(tally.refuted.iter().any(|(kind, _)| *kind == claim), "{real}: {claim}");
        }
    }
}

#[test]
fn misleading_rust_gets_no_proof_and_its_honest_twin_does() {
    let formula = Formula { active: 3, other: 7, is_negated: false };
    for [trap, twin] in TRAPS {
        for (case, is_honest) in [(trap, false), (twin, true)] {
            let happens = Runs::of(case, 8).seen.settled.iter().any(|it| formula.holds(it));
            let machine = review("allow", &format!("{} assert never {formula};", case.items));
            let is_proved =
                machine.diagnostics.is_empty() && !machine.provisos.iter().any(names_constant);
            assert_eq!((happens, is_proved), (!is_honest, is_honest), "{}", case.items);
            // Each trap has compiled, and must go on doing so.
            assert!(!machine.diagnostics.iter().any(Diagnostic::is_fatal), "{}", case.items);
        }
    }
}
