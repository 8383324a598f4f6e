//! No pass changes a trace, whichever others have run. This needs no compiler, so it takes more charts.

use fsm_core::program::passes::{PASSES, optimise};

use crate::compiled::CASES;
use crate::difference::{assert_none, difference};
use crate::trial::Trial;

/// How many charts, for each one that is compiled.
const FACTOR: usize = 7;

fn report(seed: u64) -> Option<String> {
    let trial = Trial::new(seed);
    let inputs = trial.inputs(seed % 2);
    let lowered = trial.trace(&trial.lowered(), &inputs);
    let each_alone = PASSES.map(|pass| vec![pass.name.to_owned()]);
    [Vec::new()].into_iter().chain(each_alone).find_map(|skipped| {
        let programs = trial.programs(|it, program| optimise(&it.machine.chart, program, &skipped));
        let name = format!("optimised, skipping {skipped:?}");
        let optimised = trial.trace(&programs, &inputs);
        difference(&trial, &inputs, [("as lowered", &lowered), (&name, &optimised)])
    })
}

#[test]
fn the_passes_leave_traces_the_same() {
    let seeds = (CASES[0].seed..).take(FACTOR * CASES.len());
    assert_none(&seeds.filter_map(report).collect::<Vec<_>>());
}
