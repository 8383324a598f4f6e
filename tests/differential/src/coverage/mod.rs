//! The default seeds must reach every feature at run time, and not only hold it in their text.

mod composition;
mod witness;

use std::collections::BTreeSet;

use fsm_core::program::passes::{PASSES, optimise};

use crate::ROUNDS;
use crate::compiled::CASES;
use crate::sketch::is_composed;
use crate::trial::Trial;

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

const COMPOSED_FEATURES: &str = "
    inner on, inner timer, inner timeout, inner when, inner always, inner done, inner catch,
    inner defer, inner entry, inner exit, inner machine exit, inner tick, inner action, inner data,
    argument of a sub-machine, timeless sub-machine, done of a host, done of regions with a host,
    async in async, sync in async, use async of a sync machine, infallible in fallible,

    failing inner entry, failing inner exit, failing inner machine exit, failing inner tick,
    failing inner action, failing inner data, call abandoned in a sub-machine,
    inner error with no catch anywhere, error caught two machines out,
    caught error of a sub-machine with catch, caught error of a sub-machine without catch,
    sub-machine's error caught with a target, sub-machine's error caught without a target,

    forward, guarded forward, forward with a binding, forward from a sub-machine,
    forward that is not wanted, send! in a tick, send! that is Ignored, send! that is Deferred,
    send! that is Handled, send! that is Transitioned, send! that is Overrun, inner full store,

    paused timer, paused sub-machine, paused tick, elapsed! after a pause,
    guarded random, random with no arm, guarded choose, choose with no arm, tie,
    first score that is NaN, later score that wins, holding choose,

    can, cannot, start_in, start_in that needs arguments, failing start_in,
    exit in shut_down, failing shut_down, async shut_down,
    refusal of on, refusal of ignore, refusal of defer, refusal of forward, refusal of timer,
    refusal of timeout, inner refusal, inner ignored event, notice from two deep";

#[test]
fn the_default_seeds_reach_every_feature() {
    let mut seen = BTreeSet::new();
    for case in CASES {
        let trial = Trial::new(case.seed);
        for inputs in (0..ROUNDS).map(|round| trial.inputs(round)) {
            if is_composed(case.seed) {
                composition::Witness::watch(&trial, &inputs, &mut seen);
            } else {
                witness::Witness::watch(&trial, &inputs, &mut seen);
            }
        }
    }
    let features = FEATURES.split(',').chain(COMPOSED_FEATURES.split(',')).map(str::trim);
    let missing: Vec<_> = features.filter(|&feature| !seen.contains(feature)).collect();
    assert!(missing.is_empty(), "no run has {missing:#?}");
}

#[test]
fn each_pass_matters_to_a_chart_that_runs_it_and_to_one_that_skips_it() {
    for pass in PASSES.map(|pass| pass.name) {
        let matters = |seed| {
            let machine = Trial::new(seed).subjects.swap_remove(0).machine;
            let [with, without] = [&[][..], &[pass.to_owned()]].map(|skipped| {
                let mut program = machine.lower();
                optimise(&machine.chart, &mut program, skipped);
                program.print(&machine.chart)
            });
            with != without
        };
        let has_case = |is_wanted: &dyn Fn(&[&str]) -> bool| {
            CASES.iter().any(|case| is_wanted(case.skipped[0]) && matters(case.seed))
        };
        assert!(has_case(&|skipped| !skipped.contains(&pass)), "{pass} changes no chart");
        assert!(has_case(&|skipped| skipped == [pass]), "skipping {pass} changes no chart");
    }
}
