//! Sends what a command made to standard output, a file or a folder, or compares it with what is there.

use std::collections::{BTreeSet, HashMap};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf, is_separator};

use crate::cli::Export;
use crate::document;
use crate::find::{Found, Inventory};
use crate::report::{Failure, Shell, count, warn};

impl Export {
    /// Makes a file for each machine that was asked for.
    pub fn run(
        &self,
        inventory: &Inventory,
        extension: &str,
        shell: Shell,
        make: impl Fn(&Found) -> Result<Vec<u8>, Failure>,
    ) -> Result<(), Failure> {
        let wanted = self.machine.as_deref();
        let Some(out) = self.destination() else {
            if self.check {
                let help = "give `--out` a file or a folder";
                return Err(Failure::usage("`--check` can't read standard output", help));
            }
            return print(&make(inventory.one(wanted)?)?);
        };
        let files = match self.folder() {
            None => vec![(inventory.one(wanted)?, out.to_owned())],
            Some(folder) => {
                let mut files = files_in(folder, inventory, extension);
                if wanted.is_some() || files.is_empty() {
                    let only = inventory.one(wanted)?;
                    files.retain(|(found, _)| std::ptr::eq(*found, only));
                } else {
                    inventory.report_unreadable();
                }
                files
            }
        };
        let mut stale = Vec::new();
        for (found, file) in &files {
            let made = make(found)?;
            if !self.check {
                write(file, &made, shell)?;
            } else if let Some(difference) = compare(file, &made) {
                stale.push(format!("`{}` {difference}", file.display()));
            }
        }
        let every_machine = self.folder().filter(|_| wanted.is_none());
        // What was skipped may have held more machines, which were asked for too.
        if (every_machine.is_some() || (self.check && wanted.is_none())) && !inventory.is_whole() {
            if every_machine.is_none() {
                inventory.report_unreadable();
            }
            return Err(Failure::new("not every machine could be read"));
        }
        if let Some(folder) = every_machine {
            warn_of_leftovers(folder, extension, &files);
        }
        if !stale.is_empty() {
            let help = "run the same command without `--check`";
            return Err(Failure::with_help(stale.join("\n"), help).out_of_date());
        }
        if self.check {
            shell.status("Checked", format!("{}: up to date", count(files.len(), "file")));
        }
        Ok(())
    }

    pub fn destination(&self) -> Option<&Path> {
        destination(self.out.as_deref())
    }

    /// `--out`, if it names a file.
    pub fn file(&self) -> Option<&Path> {
        self.destination().filter(|_| self.folder().is_none())
    }

    /// `--out`, if it names a folder: one that exists, ends in a slash, or is to hold every machine.
    fn folder(&self) -> Option<&Path> {
        self.destination().filter(|out| {
            out.is_dir()
                || out.to_string_lossy().ends_with(is_separator)
                || (self.machine.is_none() && out.extension().is_none() && !out.exists())
        })
    }
}

/// `--out`, unless it means standard output.
pub fn destination(out: Option<&Path>) -> Option<&Path> {
    out.filter(|out| out.as_os_str() != "-")
}

/// Names the files that may be left from machines that have gone. They may also be the user's own,
/// or another package's, so they stay.
fn warn_of_leftovers(folder: &Path, extension: &str, files: &[(&Found, PathBuf)]) {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let mut others: BTreeSet<_> = entries.map(|entry| entry.path()).collect();
    for (_, file) in files {
        others.remove(file);
    }
    for file in others.iter().filter(|file| file.extension().is_some_and(|it| it == extension)) {
        let is_ours =
            || std::fs::read_to_string(file).is_ok_and(|it| it.contains(document::BYLINE));
        if extension != "md" || is_ours() {
            warn(format!(
                "`{}` belongs to no machine: delete it if its machine has gone",
                file.display()
            ));
        }
    }
}

/// A file for each machine, under the shortest of its names that no other machine has.
fn files_in<'i>(
    folder: &Path,
    inventory: &'i Inventory,
    extension: &str,
) -> Vec<(&'i Found, PathBuf)> {
    let names = |found: &Found| [found.name().to_owned(), found.path.replace("::", ".")];
    // Some file systems ignore case.
    let mut uses = HashMap::<_, usize>::new();
    for name in inventory.machines.iter().flat_map(names) {
        *uses.entry(name.to_lowercase()).or_default() += 1;
    }
    let mut numbered = HashMap::<_, usize>::new();
    let file = |found| {
        let name = match names(found) {
            [short, _] if uses[&short.to_lowercase()] == 1 => short,
            [_, long] if uses[&long.to_lowercase()] == 1 => long,
            [_, long] => {
                let number = numbered.entry(long.to_lowercase()).or_default();
                *number += 1;
                format!("{long}.{number}")
            }
        };
        (found, folder.join(format!("{name}.{extension}")))
    };
    inventory.machines.iter().map(file).collect()
}

/// How `file` differs from `made`. Git may have changed the line endings of text.
fn compare(file: &Path, made: &[u8]) -> Option<String> {
    let kept = match std::fs::read(file) {
        Ok(kept) => kept,
        Err(error) if error.kind() == ErrorKind::NotFound => return Some("is missing".to_owned()),
        Err(error) => return Some(format!("can't be read: {error}")),
    };
    let (Ok(kept_text), Ok(made_text)) = (str::from_utf8(&kept), str::from_utf8(made)) else {
        return (kept != made).then(|| "is out of date".to_owned());
    };
    let kept = kept_text.trim_start_matches('\u{feff}').lines();
    let made = made_text.lines();
    let same = kept.clone().zip(made.clone()).take_while(|(kept, made)| kept == made).count();
    kept.ne(made).then(|| format!("is out of date from line {}", same + 1))
}

pub fn write(file: &Path, bytes: &[u8], shell: Shell) -> Result<(), Failure> {
    if file.is_file() && std::fs::read(file).is_ok_and(|kept| kept == bytes) {
        shell.status("Fresh", file.display());
        return Ok(());
    }
    file.parent()
        .map_or(Ok(()), std::fs::create_dir_all)
        .and_then(|()| std::fs::write(file, bytes))
        .map_err(|error| Failure::new(format!("could not write `{}`: {error}", file.display())))?;
    shell.status("Wrote", file.display());
    Ok(())
}

/// A reader that has had enough, such as `head`, is no failure.
pub fn print(bytes: &[u8]) -> Result<(), Failure> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(bytes).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Failure::new(format!("could not write to standard output: {error}")))
        }
        _ => Ok(()),
    }
}
