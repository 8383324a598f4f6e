//! Stops regressions: ceilings on our figures, as ratios to the hand-written code's.

use anyhow::{Context, Result, ensure};

use crate::section::{Results, Section};
use crate::table::HAND;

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
    ("tank", [1.15, 2.0, 1.0]),
];

pub fn check(results: &Results) -> Result<()> {
    let mut breaches = Vec::new();
    for (workload, ceilings) in CEILINGS {
        for (section, ceiling) in GATED.into_iter().zip(ceilings) {
            let name = section.name();
            let ratio = results.get(&section).and_then(|table| table.ratio(workload, HAND));
            let ratio = ratio.with_context(|| format!("--gate needs `{name}` of {workload}"))?;
            if ratio > ceiling {
                breaches.push(format!("{name} of {workload}: {ratio:.3}× by hand, over {ceiling}"));
            }
        }
    }
    ensure!(breaches.is_empty(), "generated code has regressed\n{}", breaches.join("\n"));
    Ok(())
}

#[test]
fn a_figure_above_its_ceiling_fails() {
    let results = |tank: f64| {
        let table = || {
            let mut table = crate::table::Table::new(1);
            for (workload, _) in CEILINGS {
                table.add(workload, crate::OURS, if workload == "tank" { tank } else { 10.0 });
                table.add(workload, HAND, 10.0);
            }
            table
        };
        Results::from(GATED.map(|section| (section, table())))
    };
    assert!(check(&results(10.0)).is_ok());
    assert!(check(&results(1000.0)).unwrap_err().to_string().contains("instructions of tank"));
    assert!(check(&Results::new()).is_err());
}
