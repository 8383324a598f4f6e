//! Writes the random charts that the test compiles. `FSM_DIFFERENTIAL_SEEDS=100..200` picks others.

#[path = "src/sketch/mod.rs"]
mod sketch;

use std::ops::Range;
use std::path::Path;
use std::{env, fs};

use fsm_core::program::passes::PASSES;
use sketch::{Fault, Sketch};

const DEFAULT_SEEDS: Range<u64> = 0..33;
/// Clippy learns nothing from more charts than these.
const LINTED: usize = 2;

/// The seeds take turns: each pass alone, then all of them, then none for a few.
fn skipped_passes(seed: u64) -> Vec<&'static str> {
    let names = PASSES.map(|pass| pass.name);
    match seed as usize % (names.len() + 4) {
        turn if turn < names.len() => vec![names[turn]],
        turn if turn == names.len() => names.to_vec(),
        _ => Vec::new(),
    }
}

/// An expression that defines the machine, and comes to its `Case`.
fn case(seed: u64) -> String {
    let sketch = Sketch::new(seed);
    let skipped = skipped_passes(seed);
    let prefix = match skipped.join(", ") {
        names if names.is_empty() => names,
        names => format!("__skip_passes({names})"),
    };
    let style = &sketch.style;
    let event = if style.declares_events { "ChartEvent" } else { "ExistingEvent" };
    let time = style.unit.type_name();
    let finish = if style.is_async { "poll" } else { "returned" };
    let check = if style.fault == Some(Fault::Error) { "fallible" } else { "infallible" };
    format!(
        "{{
            fsm_runtime::fsm! {{ {prefix} {sketch} }}
            adapt!({event}, {time}, {finish}, {check});
            Case {{ seed: {seed}, skipped: &{skipped:?}, start }}
        }}"
    )
}

fn main() {
    println!("cargo::rerun-if-env-changed=FSM_DIFFERENTIAL_SEEDS");
    println!("cargo::rustc-check-cfg=cfg(other_seeds)");
    let seeds = env::var("FSM_DIFFERENTIAL_SEEDS").map_or(DEFAULT_SEEDS, |seeds| {
        println!("cargo::rustc-cfg=other_seeds");
        let (first, end) = seeds.split_once("..").expect("seeds are written `first..end`");
        first.parse().unwrap()..end.parse().unwrap()
    });
    assert!(!seeds.is_empty(), "there are no seeds in {seeds:?}");
    let mut code = String::from("pub const CASES: &[Case] = &[\n");
    for (position, seed) in seeds.enumerate() {
        let cfg = if position < LINTED { "" } else { "#[cfg(not(clippy))]" };
        code += &format!("{cfg} {},\n", case(seed));
    }
    code += "];";
    fs::write(Path::new(&env::var_os("OUT_DIR").unwrap()).join("cases.rs"), code).unwrap();
}
