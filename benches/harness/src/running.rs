//! Builds the workloads' runner, and measures what it runs.

use std::collections::HashMap;
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use xshell::{Shell, cmd};

use crate::Options;
use crate::table::Table;

#[derive(Clone, Copy)]
pub enum Profile {
    Debug,
    Release,
}

/// One contender in one workload.
pub struct Entry {
    pub workload: String,
    pub contender: String,
    bytes: f64,
}

pub struct Runner<'a> {
    shell: &'a Shell,
    /// The profile's folder, which has the program and gets its callgrind profiles.
    folder: PathBuf,
    pub entries: Vec<Entry>,
}

/// The arguments that make cargo build the workloads, with the peers if they are wanted.
pub fn package(options: &Options) -> Vec<&'static str> {
    let peers = (!options.quick).then_some("--features=peers");
    ["--quiet", "--package=fsm-workloads"].into_iter().chain(peers).collect()
}

impl<'a> Runner<'a> {
    pub fn build(shell: &'a Shell, options: &Options, profile: Profile) -> Result<Self> {
        let (profile, folder) = match profile {
            Profile::Debug => ("dev", "target/debug"),
            Profile::Release => ("release", "target/release"),
        };
        let package = package(options);
        cmd!(shell, "cargo build {package...} --profile {profile}").quiet().run()?;

        let folder = shell.current_dir().join(folder);
        let mut entries = Vec::new();
        for line in cmd!(shell, "{folder}/runner list").read()?.lines() {
            let [workload, contender, bytes] = words(line)?;
            if options.workload.as_ref().is_none_or(|wanted| wanted == workload) {
                let (workload, contender) = (workload.into(), contender.into());
                entries.push(Entry { workload, contender, bytes: bytes.parse()? });
            }
        }
        ensure!(!entries.is_empty(), "there is no such workload; the tables name them");
        Ok(Self { shell, folder, entries })
    }

    /// Keeps only the entries of the workloads that are `wanted`.
    pub fn only(mut self, wanted: impl Fn(&str) -> bool) -> Self {
        self.entries.retain(|entry| wanted(&entry.workload));
        self
    }

    pub fn sizes(&self) -> Table {
        let mut table = Table::new(0);
        for entry in &self.entries {
            table.add(&entry.workload, &entry.contender, entry.bytes);
        }
        table
    }

    /// Also checks that all contenders in a workload did the same things in the same order.
    pub fn instructions(&self) -> Result<Table> {
        let Self { shell, folder, .. } = self;
        let mut table = Table::new(1);
        let mut checksums = HashMap::new();
        for Entry { workload, contender, .. } in &self.entries {
            let profile = folder.join(format!("{workload}.{contender}.callgrind"));
            let output = cmd!(
                shell,
                "valgrind --quiet --tool=callgrind --dump-instr=yes --callgrind-out-file={profile}
                 --toggle-collect=*::measured_* {folder}/runner run {workload} {contender}"
            )
            .read()?;
            let [checksum, calls] = words(&output)?;
            let (first, expected) =
                checksums.entry(workload).or_insert_with(|| (contender, checksum.to_owned()));
            ensure!(checksum == expected, "{workload}: {contender} and {first} behave differently");

            let profile = shell.read_file(profile)?;
            let total = profile.lines().find_map(|line| line.strip_prefix("totals: "));
            let total: f64 = total.context("callgrind wrote no total")?.parse()?;
            ensure!(total > 0.0, "{workload}: callgrind counted nothing in {contender}");
            table.add(workload, contender, total / calls.parse::<f64>()?);
        }
        Ok(table)
    }

    pub fn stacks(&self) -> Result<Table> {
        let Self { shell, folder, .. } = self;
        let mut table = Table::new(0);
        for Entry { workload, contender, .. } in &self.entries {
            let bytes = cmd!(shell, "{folder}/runner stack {workload} {contender}").read()?;
            if !bytes.is_empty() {
                table.add(workload, contender, bytes.parse()?);
            }
        }
        Ok(table)
    }

    pub fn nanoseconds(&self) -> Result<Table> {
        let Self { shell, folder, .. } = self;
        let mut table = Table::new(1);
        for entries in self.entries.chunk_by(|a, b| a.workload == b.workload) {
            let workload = &entries[0].workload;
            for line in cmd!(shell, "{folder}/runner time {workload}").read()?.lines() {
                let [contender, nanoseconds] = words(line)?;
                table.add(workload, contender, nanoseconds.parse()?);
            }
        }
        Ok(table)
    }
}

/// Splits a line of a program's output into exactly `N` words.
pub fn words<const N: usize>(line: &str) -> Result<[&str; N]> {
    match line.split_whitespace().collect::<Vec<_>>().try_into() {
        Ok(words) => Ok(words),
        Err(_) => bail!("expected {N} words, found `{line}`"),
    }
}
