//! The chart, read again whenever one of its package's files is saved.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use fsm_core::Machine;
use fsm_core::diagram::Expansion;

use super::parts;
use crate::cli::Packages;
use crate::expand::expand;
use crate::find::{self, Found, Inventory};
use crate::page;
use crate::report::{self, Failure, count, warn};

/// The panel and the log work without Graphviz.
const NO_PICTURE: &str = r#"<svg viewBox="0 0 1 1"></svg>"#;

/// `None` for a file that is missing.
type Stamp = Option<(SystemTime, u64)>;

pub struct Source {
    packages: Packages,
    wanted: Option<String>,
    chart: Chart,
    stamps: BTreeMap<PathBuf, Stamp>,
    /// What `cargo fsm check` would say of the source as it is now.
    pub reports: String,
    /// The source is broken, so the chart is that of an earlier save.
    pub is_stale: bool,
    /// Runs in place of a sub-machine whose inside is not known.
    pub stub: Machine,
}

struct Chart {
    inventory: Inventory,
    position: usize,
    picture: String,
    /// Its sub-machines are sound too.
    is_sound: bool,
}

impl Source {
    pub fn open(packages: Packages, wanted: Option<String>) -> Result<Self, Failure> {
        let (chart, reports) =
            report::capture(|| Chart::new(find::search(&packages, true)?, wanted.as_deref(), None));
        if !reports.is_empty() {
            report::print(reports.trim_end());
        }
        let chart = chart?;
        let files = chart.inventory.files.clone();
        let mut source = Self {
            packages,
            wanted,
            chart,
            stamps: BTreeMap::new(),
            reports,
            is_stale: false,
            stub: parts::stub(),
        };
        source.watch(&files);
        Ok(source)
    }

    pub fn found(&self) -> &Found {
        &self.chart.inventory.machines[self.chart.position]
    }

    pub fn picture(&self) -> &str {
        &self.chart.picture
    }

    pub fn expansion(&self) -> Expansion<'_> {
        // Its warnings are among the reports already.
        report::capture(|| expand(&self.chart.inventory, self.found(), &[])).0
    }

    /// Changes with any of the files, and stays the same from one server to the next.
    pub fn version(&self) -> String {
        let stamps = self.stamps.iter().map(|it| format!("{it:?}"));
        fsm_core::stable_hash(stamps.chain([self.found().path.clone()])).to_string()
    }

    pub fn refresh(&mut self) {
        // The stamps are taken first, so that a save during the search brings another.
        let mut has_changed = false;
        for (file, known) in &mut self.stamps {
            let now = stamp(file);
            has_changed |= std::mem::replace(known, now) != now;
        }
        if !has_changed {
            return;
        }
        let (chart, reports) = report::capture(|| {
            let inventory = find::search(&self.packages, true)?;
            self.watch(&inventory.files);
            Chart::new(inventory, self.wanted.as_deref(), Some(self.found()))
        });
        self.reports = reports;
        self.is_stale = true;
        match chart {
            Ok(chart) if chart.is_sound || !self.chart.is_sound => {
                self.chart = chart;
                self.is_stale = false;
            }
            Ok(_) => {}
            Err(failure) => self.reports += &failure.text(),
        }
    }

    fn watch(&mut self, files: &[PathBuf]) {
        for file in files {
            self.stamps.entry(file.clone()).or_insert_with(|| stamp(file));
        }
    }
}

/// Whether its only errors are findings of the checks. After any other, the chart is a guess at what was meant.
fn is_sound(machine: &Machine) -> bool {
    machine.diagnostics.iter().all(|it| !it.is_fatal() || it.is_finding())
}

fn stamp(file: &Path) -> Stamp {
    let metadata = file.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

impl Chart {
    /// An edit may move the machine off the line that `wanted` names, so the `earlier` one comes first.
    fn new(
        inventory: Inventory,
        wanted: Option<&str>,
        earlier: Option<&Found>,
    ) -> Result<Self, Failure> {
        let is_same =
            |it: &&Found| earlier.is_some_and(|old| old.path == it.path && old.file() == it.file());
        let found = match inventory.machines.iter().find(is_same) {
            Some(found) => found,
            // The machine may be in the part that can't be read, and another is not to take its place.
            None if !inventory.is_whole() && earlier.is_some() => {
                inventory.one(earlier.map(|it| &*it.path))?
            }
            None if wanted.is_none() && inventory.machines.len() > 1 => {
                let message = format!("there are {}", count(inventory.machines.len(), "machine"));
                let help = format!("name one:{}", find::choices(inventory.fitting(None)));
                return Err(Failure::with_help(message, &help));
            }
            None => inventory.one(wanted)?,
        };
        let expansion = expand(&inventory, found, &[]);
        let is_used = |it: &&Found| {
            expansion.parts().iter().any(|part| std::ptr::eq(part.machine, &it.machine))
        };
        for used in inventory.with_libraries().filter(is_used) {
            used.machine.diagnostics.iter().for_each(|mistake| used.call.report(mistake));
        }
        let is_sound = expansion.parts().iter().all(|part| is_sound(part.machine));
        if !found.machine.chart.root().children.is_empty() {
            let picture = page::picture(&expansion.dot_with_ids()).unwrap_or_else(|failure| {
                let reason = failure.text();
                warn(format!("there is no diagram: {}", reason.trim_start_matches("error: ")));
                NO_PICTURE.to_owned()
            });
            let position = found.number;
            return Ok(Self { inventory, position, picture, is_sound });
        }
        Err(Failure::new(format!("`{}` has no state to simulate", found.name())))
    }
}
