//! An MQTT client: caught errors, named timers and deferred events. Start with `machine.rs`.

mod machine;
#[path = "../shared/mod.rs"]
mod shared;
mod story;
mod world;

fn main() -> std::process::ExitCode {
    shared::cli::main(story::tell, None)
}
