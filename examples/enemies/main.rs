//! A shooter's enemies: one context trait, state data and chance. Start with `machines/`.

mod actors;
mod machines;
#[path = "../shared/mod.rs"]
mod shared;
mod story;
mod world;

use shared::geometry;

fn main() -> std::process::ExitCode {
    shared::cli::main(story::tell, None)
}
