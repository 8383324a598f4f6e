//! An enemy tank: parallel regions, named guards and proved assertions. Start with `machine.rs`.

mod machine;
mod play;
mod screen;
#[path = "../shared/mod.rs"]
mod shared;
mod story;
mod vehicle;
mod world;

use shared::geometry;

fn main() -> std::process::ExitCode {
    shared::cli::main(story::tell, Some(play::play))
}
