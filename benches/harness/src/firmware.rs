//! Code size on a Cortex-M4, or on this computer.

use anyhow::Result;
use xshell::{Shell, cmd};

use crate::Options;
use crate::running::{Entry, package};
use crate::table::Table;

const TARGET: &str = "thumbv7em-none-eabihf";

/// Compiles all contenders once, then links each alone, so that it keeps only what it calls.
pub fn code_sizes(shell: &Shell, options: &Options, entries: &[Entry]) -> Result<Table> {
    let package = package(options);
    let (target, folder) = match options.host {
        true => (&[][..], "target/firmware".to_owned()),
        false => {
            (&["--target", TARGET, "-Zbuild-std=core"][..], format!("target/{TARGET}/firmware"))
        }
    };
    cmd!(
        shell,
        "cargo rustc {package...} --features firmware --lib --crate-type staticlib
         --profile firmware {target...}"
    )
    .envs((!options.host).then_some(("RUSTC_BOOTSTRAP", "1")))
    .quiet()
    .run()?;

    let host_libraries = cmd!(shell, "rustc --print target-libdir").read()?;
    // On a host, `memcpy` and the like are the C library's.
    let missing = options.host.then_some("--unresolved-symbols=ignore-all");
    let mut table = Table::new(0);
    for Entry { workload, contender, .. } in entries {
        let root = format!("{workload}.{contender}");
        cmd!(
            shell,
            "{host_libraries}/../bin/rust-lld -flavor gnu --fatal-warnings --gc-sections {missing...}
             --entry {root} -o {folder}/{root}.elf {folder}/libfsm_workloads.a"
        )
        .quiet()
        .run()?;

        let mut bytes = 0.0;
        for line in cmd!(shell, "size -A {folder}/{root}.elf").read()?.lines() {
            if let [".text" | ".rodata" | ".data", size, _] =
                line.split_whitespace().collect::<Vec<_>>()[..]
            {
                bytes += size.parse::<f64>()?;
            }
        }
        table.add(workload, contender, bytes);
    }
    Ok(table)
}
