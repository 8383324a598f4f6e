"""Runs `cargo fsm`, and builds and runs machines, all in one program."""

import json
import os
import shutil
import subprocess
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[4]
TARGET = CHECKOUT / os.environ.get("CARGO_TARGET_DIR", "target")

MAIN = """
#![allow(warnings)]
use std::panic::{catch_unwind, set_hook};

#[derive(Default)]
pub struct Flags { g0: bool, g1: bool }

/// A machine that loops for ever panics, which ends its run. An SCXML engine would hang there.
macro_rules! run {
    ($machine:ident, $time:expr, $events:expr, $runs:expr) => { for inputs in $runs {
        print!("\\n");
        _ = catch_unwind(|| {
            let cx = &mut Flags::default();
            let mut machine = $machine::start(cx);
            for input in inputs.split(',').map(|it| it.split_once(' ').unwrap()) {
                match input {
                    ("start", _) => {}
                    ("flip", "g0") => cx.g0 ^= true,
                    ("flip", _) => cx.g1 ^= true,
                    ("wait", time) => _ = machine.tick($time(time.parse().unwrap()), cx),
                    (_, name) => _ = machine.step($events(name), cx),
                }
                machine.active().for_each(|state| print!("{state} "));
                print!(",");
            }
        });
    }};
}
"""


def run(command, folder, **options):
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stderr[-4000:]
    return result


def cargo_fsm(folder, *arguments):
    return run([TARGET / "debug/cargo-fsm", *arguments], folder)


def call(module, machine, time, events, runs):
    """`events` gives the variant for each name among the inputs."""
    arms = "".join(f'"{name}" => {machine}Event::{variant},' for name, variant in events.items())
    scripts = json.dumps([",".join(f"{kind} {value}" for kind, value in inputs) for inputs in runs])
    return f'{{ use {module}::*; run!({machine}, {time}, |name| match name {{ {arms} _ => unreachable!() }}, {scripts}); }}'


def write_package(folder, items, calls):
    (folder / "Cargo.toml").write_text(
        "package = { name = 'scxml-runs', edition = '2024' }\n"
        "bin = [{ name = 'scxml-runs', path = 'main.rs' }]\n"
        f"dependencies.fsm-runtime.path = '{CHECKOUT / 'fsm-runtime'}'\n[workspace]\n"
    )
    shutil.copy(CHECKOUT / "Cargo.lock", folder)
    main = "fn main() {\nset_hook(Box::new(|_| {}));\n" + "\n".join(calls) + "\n}\n"
    (folder / "main.rs").write_text(MAIN + "\n".join(items) + main)


def traces(folder):
    """For each run, the active states at the start and after each input."""
    # The folder and the settings of the other tests that build, so that the macro is built once.
    settings = {"CARGO_TARGET_DIR": str(TARGET / "tmp/cli"), "CARGO_INCREMENTAL": "0", "CARGO_PROFILE_DEV_DEBUG": "false"}
    output = run(["cargo", "run", "--offline"], folder, env=os.environ | settings).stdout
    return [[set(states.split()) for states in line.split(",")[:-1]] for line in output.split("\n")[1:]]
