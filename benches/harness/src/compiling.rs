//! Times the compiler, in scratch crates that depend on one library each, as a user's would.

use std::path::{Path, PathBuf};

use anyhow::Result;
use xshell::{Shell, cmd};

use crate::running::words;
use crate::table::{HAND, Table};
use crate::{OURS, Options, charts};

const SMALL: &str = "100 states";
const LARGE: &str = "1,000 states";
const PLAIN: &str = "128 plain states";
const REGIONS: &str = "16 regions of 8";
const BUILD: &str = "cargo build";
const CHECK: &str = "cargo check";
const MEGABYTES: &str = "peak MB";
const SECONDS: &str = "CPU seconds";

/// The quickest of this many runs counts.
const RUNS: usize = 3;

/// The lock file decides the versions.
const DEPENDENCIES: [(&str, &str); 6] = [
    (OURS, "fsm-runtime.path = '../../../../fsm-runtime'"),
    ("statig", "statig = '*'"),
    ("smlang", "smlang = '*'"),
    ("rust_fsm", "rust-fsm = '*'"),
    ("sml", "stateforward-sml = '*'"),
    ("hsmc", "hsmc = '*'"),
];

const EXAMPLES: [(&str, &str); 6] = [
    ("flashlight", "machine.rs"),
    ("drone", "machine.rs"),
    ("enemies", "machines/mod.rs"),
    ("tank", "machine.rs"),
    ("boss", "machines/mod.rs"),
    ("mqtt", "machine.rs"),
];

pub fn check(shell: &Shell, options: &Options) -> Result<Table> {
    let writers: [(_, fn(_) -> _); 3] =
        [(OURS, charts::plain), (HAND, charts::by_hand), ("statig", charts::statig)];
    let mut table = Table::new(2);
    let writers = &writers[..if options.quick { 2 } else { 3 }];
    let scratches = writers.iter().map(|(library, _)| Scratch::new(shell, library));
    let scratches = scratches.collect::<Result<Vec<_>>>()?;
    // They take turns, so that a slow spell of the computer doesn't fall on one of them.
    for _ in 0..2 * RUNS {
        for (row, states) in [(SMALL, 100), (LARGE, 1_000)] {
            for ((library, write), scratch) in writers.iter().zip(&scratches) {
                table.add(row, library, scratch.recompile("check", &write(states))?.seconds);
            }
        }
    }
    Ok(table)
}

/// Each example's machines as they are, less the same with no assertion and no lint.
pub fn proofs(shell: &Shell) -> Result<Table> {
    let scratch = Scratch::new(shell, OURS)?;
    let geometry = shell.read_file("../examples/shared/geometry.rs")?;
    let mut table = Table::new(2);
    for (example, file) in EXAMPLES {
        let path = Path::new("../examples").join(example).join(file);
        let mut checked = String::new();
        for line in shell.read_file(&path)?.lines() {
            checked += &match line
                .strip_prefix("pub mod ")
                .or(line.strip_prefix("mod "))
                .and_then(|it| it.strip_suffix(';'))
            {
                Some(name) => {
                    let module = shell.read_file(path.with_file_name(format!("{name}.rs")))?;
                    format!("pub mod {name} {{\n{module}}}\n")
                }
                None => format!("{line}\n"),
            };
        }
        let kept = checked.lines().filter(|line| !line.trim_start().starts_with("assert "));
        let unchecked = kept
            .collect::<Vec<_>>()
            .join("\n")
            .replace("pub machine", "#[allow(fsm::all)] pub machine");
        let mut quickest = [f64::MAX; 2];
        for _ in 0..2 * RUNS {
            for (machines, quickest) in [&checked, &unchecked].into_iter().zip(&mut quickest) {
                let source = format!(
                    "#![allow(unused)] mod geometry {{\n{geometry}}} mod machines {{\n{machines}\n}}"
                );
                *quickest = quickest.min(scratch.recompile("check", &source)?.seconds);
            }
        }
        table.add(example, CHECK, quickest[0]);
        table.add(example, "of which checks", (quickest[0] - quickest[1]).max(0.0));
    }
    Ok(table)
}

pub fn regions(shell: &Shell) -> Result<Table> {
    let scratch = Scratch::new(shell, OURS)?;
    let mut table = Table::new(2);
    for (row, command) in [(CHECK, "check"), (BUILD, "build")] {
        for _ in 0..RUNS {
            table.add(row, PLAIN, scratch.recompile(command, &charts::plain(128))?.seconds);
            table.add(row, REGIONS, scratch.recompile(command, &charts::regions(16, 8))?.seconds);
        }
    }
    Ok(table)
}

pub fn growth(shell: &Shell) -> Result<Table> {
    let scratch = Scratch::new(shell, OURS)?;
    let mut table = Table::new(2);
    let writers: [(_, fn(_) -> _); 3] = [
        ("fields, with a rule each", charts::fields),
        ("regions of 2 states", |count| charts::regions(count, 2)),
        ("timers in one state", charts::timers),
    ];
    for (row, write) in writers {
        for (column, count) in [("100", 100), ("1,000", 1_000)] {
            table.add(row, column, scratch.recompile("check", &write(count))?.seconds);
        }
    }
    Ok(table)
}

pub fn cold(shell: &Shell, options: &Options) -> Result<Table> {
    let mut table = Table::new(1);
    // Ours is a path here. Cargo builds one from git or a registry, like the peers, with this off.
    let _incremental = shell.push_env("CARGO_INCREMENTAL", "0");
    for _ in 0..RUNS {
        for (library, _) in &DEPENDENCIES[..if options.quick { 1 } else { DEPENDENCIES.len() }] {
            let scratch = Scratch::new(shell, library)?;
            shell.remove_path(scratch.folder.join("target"))?;
            table.add(BUILD, library, scratch.compile("build", "")?.seconds);
        }
    }
    Ok(table)
}

pub fn huge(shell: &Shell) -> Result<Table> {
    let scratch = Scratch::new(shell, OURS)?;
    let mut table = Table::new(1);
    for (row, command) in [(CHECK, "check"), (BUILD, "build")] {
        let cost = scratch.recompile(command, &charts::plain(10_000))?;
        table.add(row, SECONDS, cost.seconds);
        table.add(row, MEGABYTES, cost.megabytes);
    }
    Ok(table)
}

struct Scratch<'a> {
    shell: &'a Shell,
    folder: PathBuf,
}

struct Cost {
    seconds: f64,
    megabytes: f64,
}

impl<'a> Scratch<'a> {
    fn new(shell: &'a Shell, library: &str) -> Result<Self> {
        let dependency = DEPENDENCIES.iter().find(|(name, _)| *name == library);
        let manifest = format!(
            "[workspace]\n[package]\nname = 'scratch'\nedition = '2024'\n[dependencies]\n{}\n",
            dependency.map_or("", |(_, line)| line)
        );
        let folder = shell.create_dir(format!("target/scratch/{library}"))?;
        shell.write_file(folder.join("Cargo.toml"), manifest)?;
        shell.write_file(folder.join("src/lib.rs"), "")?;
        shell.copy_file("Cargo.lock", &folder)?;
        cmd!(shell, "cargo fetch --quiet --manifest-path {folder}/Cargo.toml").quiet().run()?;
        Ok(Self { shell, folder })
    }

    /// The cost of `source` alone, with the dependency built already.
    fn recompile(&self, command: &str, source: &str) -> Result<Cost> {
        self.compile(command, "")?;
        self.shell.remove_path(self.folder.join("target/debug/incremental"))?;
        self.compile(command, source)
    }

    fn compile(&self, command: &str, source: &str) -> Result<Cost> {
        let Self { shell, folder } = self;
        shell.write_file(folder.join("src/lib.rs"), source)?;
        cmd!(
            shell,
            "time --format '%U %S %M' --output {folder}/cost
             cargo {command} --quiet --manifest-path {folder}/Cargo.toml --target-dir {folder}/target"
        )
        .quiet()
        .run()?;
        let cost = shell.read_file(folder.join("cost"))?;
        let [user, system, kibibytes] = words(&cost)?.map(str::parse::<f64>);
        Ok(Cost { seconds: user? + system?, megabytes: kibibytes? * 1024.0 / 1e6 })
    }
}
