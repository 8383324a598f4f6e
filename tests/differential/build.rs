//! Writes the random charts that the test compiles. `FSM_DIFFERENTIAL_SEEDS=100..200` picks others.

#[path = "src/sketch/mod.rs"]
mod sketch;

use std::path::Path;
use std::{env, fs};

use fsm_core::program::passes::PASSES;
use sketch::{Family, Fault, PLAIN_SEEDS, Sketch};

/// A family takes long to compile, so these are a few that together reach every feature and notice
/// every planted mistake. A change to the sketches may call for others.
const COMPOSED_SEEDS: [u64; 6] = [36, 38, 55, 143, 170, 198];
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

/// Defines the machine, and how it tells its status.
fn machine(sketch: &Sketch, skipped: &[&str]) -> String {
    let prefix = match skipped.join(", ") {
        names if names.is_empty() => names,
        names => format!("__skip_passes({names})"),
    };
    let states = sketch.states.iter().enumerate();
    let hosts: String =
        states.filter_map(|(id, it)| it.host.as_ref().map(|_| format!(", m{id}"))).collect();
    format!("fsm_runtime::fsm! {{ {prefix} {sketch} }} describe!({}{hosts});", sketch.style.name)
}

/// An expression that defines the machines, and comes to their `Case`.
fn case(seed: u64) -> String {
    let Family { sketches } = Family::new(seed);
    // A machine and those that it uses need not have had the same passes.
    let skipped: Vec<_> =
        (0..sketches.len() as u64).map(|at| skipped_passes(seed + 4 * at)).collect();
    let machines: String =
        sketches.iter().zip(&skipped).map(|(it, skipped)| machine(it, skipped)).collect();
    let skipped: String = skipped.iter().map(|names| format!("&{names:?},")).collect();
    let style = &sketches[0].style;
    let event = &style.event_type;
    let time = style.unit.type_name();
    let finish = if style.is_async { "poll" } else { "returned" };
    let check = if style.fault == Some(Fault::Error) { "fallible" } else { "infallible" };
    let start_in = if style.has_start_in { ", start_in" } else { "" };
    format!(
        "{{
            {machines}
            adapt!({event}, {time}, {finish}, {check}{start_in});
            Case {{ seed: {seed}, skipped: &[{skipped}], start }}
        }}"
    )
}

fn main() {
    println!("cargo::rerun-if-env-changed=FSM_DIFFERENTIAL_SEEDS");
    println!("cargo::rustc-check-cfg=cfg(other_seeds)");
    let default_seeds = (0..PLAIN_SEEDS).chain(COMPOSED_SEEDS).collect();
    let seeds: Vec<_> = env::var("FSM_DIFFERENTIAL_SEEDS").map_or(default_seeds, |seeds| {
        println!("cargo::rustc-cfg=other_seeds");
        let (first, end) = seeds.split_once("..").expect("seeds are written `first..end`");
        (first.parse().unwrap()..end.parse().unwrap()).collect()
    });
    assert!(!seeds.is_empty(), "the range of seeds is empty");
    let mut code = String::from("pub const CASES: &[Case] = &[\n");
    for (position, seed) in seeds.into_iter().enumerate() {
        let cfg = if position < LINTED { "" } else { "#[cfg(not(clippy))]" };
        code += &format!("{cfg} {},\n", case(seed));
    }
    code += "];";
    fs::write(Path::new(&env::var_os("OUT_DIR").unwrap()).join("cases.rs"), code).unwrap();
}
