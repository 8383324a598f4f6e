//! The default seeds must reach every feature at run time, and not only hold it in their text.

mod witness;

use std::collections::BTreeSet;

use fsm_core::program::passes::{PASSES, optimise};

use self::witness::Witness;
use crate::ROUNDS;
use crate::compiled::CASES;
use crate::interpreted::Subject;

const FEATURES: &str = "
    flat chart, nested state, regions in regions, rules that fire together, several targets,
    shallow history, deep history, shallow default, deep default, history without a default,
    done, done of regions, finished machine, reenter, holding when, holding always,
    on, when, always, after, every, refused after, refused every, after zero,
    computed after, computed every, computed zero, raise, raised payload, full queue, endless loop,
    active! in a guard, named guard, elapsed! in a guard, elapsed! in code, let chain,
    payload in an action, payload in an argument, let binding in an action,
    let binding in an argument, guard that decides the binding,
    entry, exit, tick, action, argument, default argument, let, move, written field,
    failing entry, failing exit, failing tick, failing action, failing argument,
    failing default argument, failing let, failure after a move,
    random, computed weight, draw that changes a guard,
    error, panic, dropped call, failed start, suspension, plain call, observed call,
    declared events, existing events, unnamed event, nanoseconds, milliseconds, ticks,
    binding that a region's guard would no longer give, always after a wait, event after an error,

    sync catch with a target, async catch with a target,
    sync catch without a target, async catch without a target, refused catch,
    catch with a target after entry, catch with a target after exit,
    catch with a target after action, catch with a target after tick,
    catch with a target after argument, catch with a target after let,
    catch without a target after entry, catch without a target after exit,
    catch without a target after action, catch without a target after tick,
    catch without a target after argument, catch without a target after let,
    failing exit in a catch, failing action in a catch, failing let in a catch,

    sync timeout, async timeout, refused timeout, timeout of an outer timer,
    restart, computed restart, literal start!, computed start!, start! of a timer without a time,
    stop!, remaining! in a guard, remaining! in action, remaining! in argument, remaining! in let,
    after?, every?, time that is None, sum of times, unit literal in a guard,
    active! in a weight, active! in a time,

    internal event, unhandled internal event, sync ignore, async ignore, guarded ignore,
    sync defer, async defer, guarded defer, deferred outcome, several stored events,
    released event, full store";

#[test]
fn the_default_seeds_reach_every_feature() {
    let mut seen = BTreeSet::new();
    for case in CASES {
        let subject = Subject::new(case.seed);
        for round in 0..ROUNDS {
            Witness::watch(&subject, &subject.inputs(round), &mut seen);
        }
    }
    let features = FEATURES.split(',').map(str::trim);
    let missing: Vec<_> = features.filter(|&feature| !seen.contains(feature)).collect();
    assert!(missing.is_empty(), "no run has {missing:#?}");
}

#[test]
fn each_pass_matters_to_a_chart_that_runs_it_and_to_one_that_skips_it() {
    for pass in PASSES.map(|pass| pass.name) {
        let matters = |seed| {
            let machine = Subject::new(seed).machine;
            let [with, without] = [&[][..], &[pass.to_owned()]].map(|skipped| {
                let mut program = machine.lower();
                optimise(&machine.chart, &mut program, skipped);
                program.print(&machine.chart)
            });
            with != without
        };
        let has_case = |is_wanted: &dyn Fn(&[&str]) -> bool| {
            CASES.iter().any(|case| is_wanted(case.skipped) && matters(case.seed))
        };
        assert!(has_case(&|skipped| !skipped.contains(&pass)), "{pass} changes no chart");
        assert!(has_case(&|skipped| skipped == [pass]), "skipping {pass} changes no chart");
    }
}
