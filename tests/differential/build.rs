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
/// Charts that a pass changes, for the passes that their turn misses, with the pass to skip.
const CHOSEN: [(u64, Option<&str>); 8] = [
    (13, Some("narrow_queue")),
    (17, Some("drop_step_limit")),
    (14, Some("event_first")),
    (12, Some("idle_tick")),
    (128, None),
    (400, Some("shorten_queue")),
    (2216, None),
    (2216, Some("one_countdown")),
];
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
fn case(seed: u64, first_skips: Vec<&str>) -> String {
    let Family { sketches } = Family::new(seed);
    // A machine and those that it uses need not have had the same passes.
    let others = (1..sketches.len() as u64).map(|at| skipped_passes(seed + 4 * at));
    let skipped: Vec<_> = [first_skips].into_iter().chain(others).collect();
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
    let in_turn = |seed| (seed, skipped_passes(seed));
    let others = (0..PLAIN_SEEDS).filter(|seed| CHOSEN.iter().all(|chosen| chosen.0 != *seed));
    let chosen = CHOSEN.map(|(seed, skipped)| (seed, Vec::from_iter(skipped)));
    let defaults = others.chain(COMPOSED_SEEDS).map(in_turn).chain(chosen).collect();
    let seeds: Vec<_> = env::var("FSM_DIFFERENTIAL_SEEDS").map_or(defaults, |seeds| {
        println!("cargo::rustc-cfg=other_seeds");
        let (first, end) = seeds.split_once("..").expect("seeds are written `first..end`");
        (first.parse().unwrap()..end.parse().unwrap()).map(in_turn).collect()
    });
    assert!(!seeds.is_empty(), "the range of seeds is empty");
    let mut code = String::from("pub const CASES: &[Case] = &[\n");
    for (position, (seed, skipped)) in seeds.into_iter().enumerate() {
        let cfg = if position < LINTED { "" } else { "#[cfg(not(clippy))]" };
        code += &format!("{cfg} {},\n", case(seed, skipped));
    }
    code += "];";
    fs::write(Path::new(&env::var_os("OUT_DIR").unwrap()).join("cases.rs"), code).unwrap();
}
