//! A boss fight: sub-machines, `pause`, `choose` and `DynMachine`. Start with `machines/boss.rs`.

mod actors;
mod bot;
mod machines;
mod play;
mod screen;
#[path = "../shared/mod.rs"]
mod shared;
mod story;
mod world;

use shared::geometry;

fn main() -> std::process::ExitCode {
    shared::cli::main(story::tell, Some(play::play))
}
