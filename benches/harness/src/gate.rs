//! Stops regressions: ceilings on our figures.

use anyhow::{Context, Result, ensure};

use crate::OURS;
use crate::section::{BOSS, LOCK, Results, Section};
use crate::table::{HAND, WITH_LET, WRITTEN_OUT};

/// The sections that are gated as a ratio to the hand-written code. Code is measured for x86-64.
const RATIOS: [Section; 4] = [Section::Instructions, Section::Debug, Section::Size, Section::Code];

/// For each workload, a ceiling for each of `RATIOS`, and one in bytes for the stack, of which the
/// hand-written code often has none. Each is a little above the current figure.
const CEILINGS: [(&str, [f64; 4], Option<f64>); 13] = [
    ("flat", [1.03, 1.25, 1.0, 1.2], Some(16.0)),
    ("nested", [1.05, 1.45, 1.0, 1.2], Some(16.0)),
    ("regions", [1.31, 1.65, 1.0, 1.45], Some(16.0)),
    ("flashlight", [1.03, 1.35, 1.0, 1.25], Some(16.0)),
    ("drones", [1.14, 1.85, 1.0, 1.2], None),
    ("tank", [1.15, 2.05, 1.0, 2.1], Some(256.0)),
    ("chores", [0.3, 0.2, 1.25, 1.75], Some(128.0)),
    ("bgp", [1.41, 1.75, 1.25, 1.4], Some(128.0)),
    ("bgp_named", [1.43, 2.65, 1.25, 1.7], Some(128.0)),
    ("device", [0.86, 1.75, 1.0, 1.75], Some(128.0)),
    ("device_caught", [0.88, 2.0, 1.25, 2.45], Some(128.0)),
    ("escapes", [1.07, 1.15, 1.0, 1.0], Some(16.0)),
    ("tcp", [0.95, 1.55, 1.5, 1.5], Some(32.0)),
];

struct Limit {
    section: Section,
    workload: &'static str,
    /// The column that our figure is divided by, if any.
    baseline: Option<&'static str>,
    ceiling: f64,
}

fn limits() -> Vec<Limit> {
    let limit =
        |section, workload, baseline, ceiling| Limit { section, workload, baseline, ceiling };
    let mut limits = vec![
        limit(Section::Reuse, BOSS, Some(WRITTEN_OUT), 1.15),
        limit(Section::Copies, BOSS, Some("one_use"), 1.6),
        limit(Section::Vars, LOCK, Some(WITH_LET), 1.0),
    ];
    for (workload, ratios, stack) in CEILINGS {
        let ratios = RATIOS.into_iter().zip(ratios);
        limits.extend(ratios.map(|(section, ratio)| limit(section, workload, Some(HAND), ratio)));
        limits.extend(stack.map(|bytes| limit(Section::Stack, workload, None, bytes)));
    }
    limits
}

pub fn check(results: &Results) -> Result<()> {
    let mut breaches = Vec::new();
    for Limit { section, workload, baseline, ceiling } in limits() {
        let name = section.name();
        let figure = results.get(&section).and_then(|table| match baseline {
            Some(baseline) => table.ratio(workload, baseline),
            None => table.get(workload, OURS),
        });
        let figure = figure.with_context(|| format!("--gate needs `{name}` of {workload}"))?;
        if figure > ceiling {
            let unit = baseline.map_or(" bytes".to_owned(), |it| format!("× {it}"));
            breaches.push(format!("{name} of {workload}: {figure:.3}{unit}, over {ceiling}"));
        }
    }
    ensure!(breaches.is_empty(), "generated code has regressed\n{}", breaches.join("\n"));
    Ok(())
}

#[test]
fn a_figure_above_its_ceiling_fails() {
    let results = |tank: f64| {
        let mut results = Results::new();
        for Limit { section, workload, baseline, .. } in limits() {
            let table = results.entry(section).or_insert_with(|| crate::table::Table::new(1));
            table.add(workload, OURS, if workload == "tank" { tank } else { 1.0 });
            table.add(workload, baseline.unwrap_or(HAND), 10.0);
        }
        results
    };
    assert!(check(&results(10.0)).is_ok());
    let breaches = check(&results(1000.0)).unwrap_err().to_string();
    for section in ["instructions", "code", "stack"] {
        assert!(breaches.contains(&format!("{section} of tank")), "{breaches}");
    }
    assert!(check(&Results::new()).is_err());
}
