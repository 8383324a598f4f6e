//! Measures `fsm!` against hand-written code and other libraries, and prints the tables of
//! docs/performance.md.

mod charts;
mod compiling;
mod firmware;
mod gate;
mod manual;
mod running;
mod section;
mod table;

use std::path::Path;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use xshell::Shell;

use section::{Results, Section};

xflags::xflags! {
    /// Measures fsm! against hand-written code and other libraries.
    cmd options {
        /// Any of: instructions, debug, time, size, stack, code, reuse, copies, vars, proofs,
        /// check, regions, growth, cold, huge. Default: all.
        repeated sections: Section
        /// Only this workload, by the name that the tables give it.
        optional -w, --workload workload: String
        /// Only fsm! and the hand-written code, so no other library is built.
        optional -q, --quick
        /// Measure code size for this computer, which needs no rust-src. --gate does so too.
        optional --host
        /// Rewrite these sections' tables in docs/performance.md.
        optional --write
        /// Fail if a ratio is above its ceiling in gate.rs.
        optional --gate
    }
}

/// The contender that the gate is about.
const OURS: &str = "fsm";

fn main() -> ExitCode {
    let Err(error) = run(Options::from_env_or_exit()) else { return ExitCode::SUCCESS };
    eprintln!("error: {error:#}");
    ExitCode::FAILURE
}

fn run(mut options: Options) -> Result<()> {
    options.host |= options.gate;
    ensure!(
        !(options.write && (options.quick || options.host || options.workload.is_some())),
        "--write needs whole tables, so leave out --quick, --host, --gate and --workload"
    );
    let shell = Shell::new()?;
    shell.change_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(".."));
    shell.set_var("CARGO_TARGET_DIR", shell.current_dir().join("target"));

    let sections = if options.sections.is_empty() { Section::ALL } else { &options.sections[..] };
    let mut results = Results::new();
    for &section in sections {
        let table = section.measure(&shell, &options)?;
        println!("{}\n\n{table}", section.title());
        results.insert(section, table);
    }
    if options.write {
        manual::rewrite(&shell, &results)?;
    }
    if options.gate {
        gate::check(&results)?;
    }
    Ok(())
}
