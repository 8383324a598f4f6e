//! What `fsm!` aims for, and whether the figures reach it.

use crate::OURS;
use crate::compiling::{BUILD, CHECK, LARGE, MEGABYTES, PLAIN, REGIONS, SMALL};
use crate::section::{BOSS, Results, Section};
use crate::table::{HAND, Table, WRITTEN_OUT, heading, markdown};

/// One figure that a target bounds, and what it is the figure of.
type Figure = (String, Option<f64>);

struct Target {
    text: &'static str,
    section: Section,
    figures: fn(&Table) -> Vec<Figure>,
    meets: fn(f64) -> bool,
}

const TARGETS: &[Target] = &[
    Target {
        text: "Instructions, flat and nested: at most 1.05× by hand",
        section: Section::Instructions,
        figures: |table| against_hand(table, ["flat", "nested"]),
        meets: |ratio| ratio <= 1.05,
    },
    Target {
        text: "Instructions, regions or timers: at most 1.15× by hand",
        section: Section::Instructions,
        figures: |table| against_hand(table, ["regions", "flashlight", "drones", "tank"]),
        meets: |ratio| ratio <= 1.15,
    },
    Target {
        text: "Instructions: at most 1.05× the best peer",
        section: Section::Instructions,
        figures: |table| {
            let best = table.rows().filter_map(|row| Some((row, table.best_peer(row)?)));
            best.map(|(row, peer)| (row.into(), table.ratio(row, peer))).collect()
        },
        meets: |ratio| ratio <= 1.05,
    },
    Target {
        text: "Instructions: 8× fewer than statig",
        section: Section::Instructions,
        figures: |table| vec![("nested".into(), table.ratio("nested", "statig").map(f64::recip))],
        meets: |times_fewer| times_fewer >= 8.0,
    },
    Target {
        text: "Size of a machine: at most 1× by hand",
        section: Section::Size,
        figures: |table| against_hand(table, table.rows()),
        meets: |ratio| ratio <= 1.0,
    },
    Target {
        text: "Code size: at most 1.2× by hand",
        section: Section::Code,
        figures: |table| against_hand(table, table.rows()),
        meets: |ratio| ratio <= 1.2,
    },
    Target {
        text: "Debug build: at most 2× by hand",
        section: Section::Debug,
        figures: |table| against_hand(table, table.rows()),
        meets: |ratio| ratio <= 2.0,
    },
    Target {
        text: "Sub-machines: at most 1.15× the instructions written out",
        section: Section::Reuse,
        figures: |table| vec![(BOSS.into(), table.ratio(BOSS, WRITTEN_OUT))],
        meets: |ratio| ratio <= 1.15,
    },
    Target {
        text: "`cargo check`: at most 1× statig",
        section: Section::Check,
        figures: |table| vec![(LARGE.into(), table.ratio(LARGE, "statig"))],
        meets: |ratio| ratio <= 1.0,
    },
    Target {
        text: "`cargo check`: at most 12× the time of 100 states",
        section: Section::Check,
        figures: |table| vec![(LARGE.into(), quotient(table, (LARGE, OURS), (SMALL, OURS)))],
        meets: |ratio| ratio <= 12.0,
    },
    Target {
        text: "16 regions of 8 states: at most 2× the time of 128 states",
        section: Section::Regions,
        figures: |table| {
            let figure = |row: &str| (row.into(), quotient(table, (row, REGIONS), (row, PLAIN)));
            vec![figure(CHECK), figure(BUILD)]
        },
        meets: |ratio| ratio <= 2.0,
    },
    Target {
        text: "Cold build: at most 1× statig",
        section: Section::Cold,
        figures: |table| cold_against(table, &["statig"]),
        meets: |ratio| ratio <= 1.0,
    },
    Target {
        text: "Cold build, further aims: at most 1× smlang and rust-fsm",
        section: Section::Cold,
        figures: |table| cold_against(table, &["smlang", "rust_fsm"]),
        meets: |ratio| ratio <= 1.0,
    },
    Target {
        text: "10,000 states: compiles in under 2 GB",
        section: Section::Huge,
        figures: |table| vec![(BUILD.into(), table.get(BUILD, MEGABYTES).map(|mb| mb / 1e3))],
        meets: |gigabytes| gigabytes < 2.0,
    },
];

fn against_hand<'a>(table: &Table, rows: impl IntoIterator<Item = &'a str>) -> Vec<Figure> {
    rows.into_iter().map(|row| (row.into(), table.ratio(row, HAND))).collect()
}

fn cold_against(table: &Table, peers: &[&str]) -> Vec<Figure> {
    peers.iter().map(|peer| (heading(peer).into(), table.ratio(BUILD, peer))).collect()
}

fn quotient(table: &Table, above: (&str, &str), below: (&str, &str)) -> Option<f64> {
    Some(table.get(above.0, above.1)? / table.get(below.0, below.1)?)
}

/// A Markdown table with a line for each target that has been measured.
pub fn judge(results: &Results) -> String {
    let mut lines = vec![["Target", "Met", "Missed"].map(String::from).to_vec()];
    for target in TARGETS {
        let Some(table) = results.get(&target.section) else { continue };
        let (mut met, mut missed) = (Vec::new(), Vec::new());
        for (name, figure) in (target.figures)(table) {
            let Some(figure) = figure else { continue };
            let verdict = if (target.meets)(figure) { &mut met } else { &mut missed };
            verdict.push(format!("{name} {figure:.2}"));
        }
        if !(met.is_empty() && missed.is_empty()) {
            lines.push(vec![target.text.into(), met.join(", "), missed.join(", ")]);
        }
    }
    markdown(&lines)
}
