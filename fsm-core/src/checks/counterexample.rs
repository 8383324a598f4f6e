//! The run that breaks an assertion, with all that the whole machine does in it.

use super::assertions::{self, Failure, Verdict};
use super::liveness::Liveness;
use super::model::{Logic, Model, Trust};
pub use super::search::whole::{NoWholeRun, STEPS, WholeStep};
use super::search::{Explorer, Mode, Query};
use crate::Machine;

pub struct Counterexample {
    /// A position in `Chart::assertions`.
    pub assertion: usize,
    pub steps: Result<Vec<WholeStep>, NoWholeRun>,
}

/// For each assertion that a run breaks, in order. The machine must be fit to generate.
pub fn counterexamples(machine: &Machine) -> Vec<Counterexample> {
    let chart = &machine.chart;
    let mut logic = Logic::new();
    let model = Model::new(chart, &machine.plan, &machine.program, Trust::Likely, &mut logic);
    let liveness = Liveness::by_structure(&model, &mut logic);
    let mut explorer = Explorer::new(&model, logic);
    let followed = liveness.effective_timers(&model);
    let all_timers = vec![true; chart.rules.len()];
    let whole = explorer.slice(&chart.lanes, &chart.var_ids().collect::<Vec<_>>());
    let mut found = Vec::new();
    for (assertion, verdict) in
        assertions::verdicts(&mut explorer, &liveness).into_iter().enumerate()
    {
        if let Verdict::Failed(Failure { run: Some((run, slice)), .. }) = verdict {
            explorer.begin_assertions();
            let search = explorer.search(Query::new(&whole, &all_timers, Mode::Timed));
            let steps = search
                .map_err(|_| NoWholeRun::NotFound)
                .and_then(|mut it| it.whole_run(&run, &slice, &followed));
            found.push(Counterexample { assertion, steps });
        }
    }
    found
}
