//! Stops regressions: ceilings on our figures, as ratios to those of a baseline.

use anyhow::{Context, Result, ensure};

use crate::section::{BOSS, LOCK, Results, Section};
use crate::table::{HAND, WITH_LET, WRITTEN_OUT};

/// The sections whose figures are the same in every run.
const GATED: [Section; 3] = [Section::Instructions, Section::Debug, Section::Size];

/// For each workload, a ceiling for each of `GATED`: the target, or just above the current figure
/// where that misses it.
const CEILINGS: [(&str, [f64; 3]); 6] = [
    ("flat", [1.05, 2.0, 1.0]),
    ("nested", [1.05, 2.0, 1.0]),
    ("regions", [1.31, 2.0, 1.0]),
    ("flashlight", [1.15, 2.0, 1.0]),
    ("drones", [1.15, 2.0, 1.0]),
    ("tank", [1.15, 2.05, 1.0]),
];

/// Each gated figure: its section, its workload, the column that it is divided by, and its ceiling.
fn limits() -> impl Iterator<Item = (Section, &'static str, &'static str, f64)> {
    let against_hand = CEILINGS.into_iter().flat_map(|(workload, ceilings)| {
        let sections = GATED.into_iter().zip(ceilings);
        sections.map(move |(section, ceiling)| (section, workload, HAND, ceiling))
    });
    against_hand
        .chain([(Section::Reuse, BOSS, WRITTEN_OUT, 1.15), (Section::Vars, LOCK, WITH_LET, 1.0)])
}

pub fn check(results: &Results) -> Result<()> {
    let mut breaches = Vec::new();
    for (section, workload, baseline, ceiling) in limits() {
        let name = section.name();
        let ratio = results.get(&section).and_then(|table| table.ratio(workload, baseline));
        let ratio = ratio.with_context(|| format!("--gate needs `{name}` of {workload}"))?;
        if ratio > ceiling {
            breaches.push(format!("{name} of {workload}: {ratio:.3}× {baseline}, over {ceiling}"));
        }
    }
    ensure!(breaches.is_empty(), "generated code has regressed\n{}", breaches.join("\n"));
    Ok(())
}

#[test]
fn a_figure_above_its_ceiling_fails() {
    let results = |tank: f64| {
        let mut results = Results::new();
        for (section, workload, baseline, _) in limits() {
            let table = results.entry(section).or_insert_with(|| crate::table::Table::new(1));
            table.add(workload, crate::OURS, if workload == "tank" { tank } else { 10.0 });
            table.add(workload, baseline, 10.0);
        }
        results
    };
    assert!(check(&results(10.0)).is_ok());
    assert!(check(&results(1000.0)).unwrap_err().to_string().contains("instructions of tank"));
    assert!(check(&Results::new()).is_err());
}
