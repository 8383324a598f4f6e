//! The things that can be measured, each of which makes one table.

use std::collections::BTreeMap;
use std::str::FromStr;

use anyhow::Result;
use xshell::Shell;

use crate::running::{Profile, Runner};
use crate::table::Table;
use crate::{Options, compiling, firmware};

/// The workloads that are compared with other charts, not with hand-written code.
pub const BOSS: &str = "boss";
pub const LOCK: &str = "lock";

pub type Results = BTreeMap<Section, Table>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Section {
    Instructions,
    Debug,
    Time,
    Size,
    Stack,
    Code,
    Reuse,
    Copies,
    Vars,
    Proofs,
    Check,
    Regions,
    Growth,
    Cold,
    Huge,
}

impl Section {
    pub const ALL: &[Self] = &[
        Self::Instructions,
        Self::Debug,
        Self::Time,
        Self::Size,
        Self::Stack,
        Self::Code,
        Self::Reuse,
        Self::Copies,
        Self::Vars,
        Self::Proofs,
        Self::Check,
        Self::Regions,
        Self::Growth,
        Self::Cold,
        Self::Huge,
    ];

    /// Its name on the command line and in the manual's markers.
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Instructions => "Instructions a call, release build",
            Self::Debug => "Instructions a call, debug build",
            Self::Time => "Nanoseconds a call",
            Self::Size => "Bytes of machine",
            Self::Stack => "Bytes of stack, release build",
            Self::Code => "Bytes of code, opt-level \"s\"",
            Self::Reuse => "Instructions a call with sub-machines, release build",
            Self::Copies => "Bytes of code with sub-machines, opt-level \"s\"",
            Self::Vars => "Instructions a call with `var`s, release build",
            Self::Proofs => "CPU seconds that the checks add to cargo check",
            Self::Check => "CPU seconds of cargo check",
            Self::Regions => "CPU seconds for 128 states, with and without regions",
            Self::Growth => "CPU seconds of cargo check, as a chart grows tenfold",
            Self::Cold => "CPU seconds of a cold build of the dependency",
            Self::Huge => "10,000 states",
        }
    }

    pub fn measure(self, shell: &Shell, options: &Options) -> Result<Table> {
        let is_wanted = |workload: &str| match self {
            Self::Reuse | Self::Copies => workload == BOSS,
            Self::Vars => workload == LOCK,
            _ => ![BOSS, LOCK].contains(&workload),
        };
        let runner = |profile| {
            let runner = Runner::build(shell, options, profile);
            runner.map(|runner| runner.only(is_wanted))
        };
        match self {
            Self::Instructions | Self::Reuse | Self::Vars => {
                runner(Profile::Release)?.instructions()
            }
            Self::Debug => runner(Profile::Debug)?.instructions(),
            Self::Time => runner(Profile::Release)?.nanoseconds(),
            Self::Size => Ok(runner(Profile::Release)?.sizes()),
            Self::Stack => runner(Profile::Release)?.stacks(),
            Self::Code | Self::Copies => {
                firmware::code_sizes(shell, options, &runner(Profile::Release)?.entries)
            }
            Self::Proofs => compiling::proofs(shell),
            Self::Check => compiling::check(shell, options),
            Self::Regions => compiling::regions(shell),
            Self::Growth => compiling::growth(shell),
            Self::Cold => compiling::cold(shell, options),
            Self::Huge => compiling::huge(shell),
        }
    }
}

impl FromStr for Section {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        Self::ALL.iter().copied().find(|section| section.name() == name).ok_or_else(|| {
            let names: Vec<_> = Self::ALL.iter().map(|section| section.name()).collect();
            format!("there is no section `{name}`; choose from {}", names.join(", "))
        })
    }
}
