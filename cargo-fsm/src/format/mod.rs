//! `cargo fsm fmt`: lays out the charts in source files.

mod align;
mod calls;
mod charts;
mod layout;
mod outline;
mod pieces;
mod read;
mod replace;
mod rustfmt;
mod snippet;
mod tokens;
mod writer;

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};
use std::io::Read;
use std::path::{Path, PathBuf, absolute};

use clap::Args;
use similar::TextDiff;

use self::rustfmt::Rustfmt;
use crate::cli::Packages;
use crate::find::{self, SourceFile};
use crate::output;
use crate::report::{Failure, Shell, count};

#[derive(Args)]
pub struct Options {
    /// Format only these files. With --stdin, the file that the source is from
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,

    /// Write nothing, show what would change, and exit with 1 if anything would
    #[arg(long)]
    check: bool,

    /// Read source from standard input, and write it to standard output
    #[arg(long)]
    stdin: bool,

    /// Run rustfmt on the code around the charts too
    #[arg(long)]
    rustfmt: bool,
}

pub fn run(options: &Options, packages: &Packages, shell: Shell) -> Result<(), Failure> {
    let mut run = Run {
        options,
        shell,
        aliases: HashSet::new(),
        rustfmts: HashMap::new(),
        changed: 0,
        failed: 0,
    };
    if options.stdin {
        run.standard_input()?;
    } else if options.files.is_empty() {
        run.packages(packages)?;
    } else {
        for file in &options.files {
            run.file(&SourceFile::named(file))?;
        }
    }
    if run.failed > 0 {
        return Err(Failure::new(format!("could not format all of {}", count(run.failed, "file"))));
    }
    if options.check && run.changed > 0 {
        let message = format!("formatting would change {}", count(run.changed, "file"));
        let help = "run the same command without `--check`";
        return Err(Failure::with_help(message, help).out_of_date());
    }
    Ok(())
}

/// Lays out source that another command has made, as `--rustfmt` would once it is saved as `file`.
pub fn generated(text: &str, file: &Path) -> Result<String, Failure> {
    let folder = &folder_of(file);
    let rustfmt = Rustfmt::new(folder, find::edition_in(folder))?;
    if rustfmt.is_disabled() {
        return Ok(text.to_owned());
    }
    let path = file.display().to_string();
    let formatted = charts::format(&rustfmt.file(text)?, &path, &HashSet::new(), &rustfmt)?;
    formatted.mistakes.into_iter().next().map_or(Ok(formatted.text), Err)
}

/// The nearest one that exists, since a file's own may be yet to be made.
fn folder_of(file: &Path) -> PathBuf {
    let file = absolute(file).unwrap_or_default();
    file.ancestors().skip(1).find(|it| it.is_dir()).unwrap_or(Path::new(".")).to_owned()
}

struct Run<'a> {
    options: &'a Options,
    shell: Shell,
    /// The other names that the packages give the macro.
    aliases: HashSet<String>,
    /// By folder and edition.
    rustfmts: HashMap<(PathBuf, Option<&'static str>), Rustfmt>,
    changed: usize,
    failed: usize,
}

impl Run<'_> {
    fn packages(&mut self, packages: &Packages) -> Result<(), Failure> {
        let sources = find::sources(packages)?;
        self.aliases = sources.aliases;
        self.failed += sources.skipped_files;
        sources.files.iter().try_for_each(|file| self.file(file))?;
        if let Some(first) = sources.strays.first() {
            let files = count(sources.strays.len(), "file");
            let message = format!("{files} with a machine that no `mod` names, such as {first}");
            self.shell.status("Left out", message);
        }
        Ok(())
    }

    fn standard_input(&mut self) -> Result<(), Failure> {
        let source = match &self.options.files[..] {
            [] => SourceFile::named(Path::new("<stdin>")),
            [file] => SourceFile::named(file),
            _ => return Err(Failure::usage("`--stdin` reads one source", "name at most one file")),
        };
        let mut bytes = Vec::new();
        let not_read = |error: &dyn std::error::Error| {
            Failure::new(format!("could not read standard input: {error}"))
        };
        std::io::stdin().read_to_end(&mut bytes).map_err(|error| not_read(&error))?;
        let old = str::from_utf8(&bytes).map_err(|error| not_read(&error));
        let new = old.and_then(|old| self.format(&source, old));
        if !self.options.check {
            // An editor may replace its buffer with the output, whatever the exit code.
            output::print(new.as_ref().map_or(&bytes, |new| new.as_bytes()))?;
        }
        new.map(drop)
    }

    fn file(&mut self, source: &SourceFile) -> Result<(), Failure> {
        let path = &source.path;
        let old = match std::fs::read_to_string(&source.file) {
            Ok(old) => old,
            Err(error) => {
                self.fail([Failure::new(format!("could not read `{path}`: {error}"))]);
                return Ok(());
            }
        };
        let new = self.format(source, &old)?;
        if new != old && !self.options.check {
            match replace::replace(&source.file, &old, &new) {
                Ok(()) => self.shell.status("Formatted", path),
                Err(error) => {
                    self.fail([Failure::new(format!("could not write `{path}`: {error}"))])
                }
            }
        }
        Ok(())
    }

    /// Reports what is wrong with the text, and leaves that as it is. It fails if rustfmt can't run.
    fn format(&mut self, source: &SourceFile, old: &str) -> Result<String, Failure> {
        let body = old.trim_start_matches('\u{feff}');
        let names = || self.aliases.iter().map(String::as_str).chain(["fsm"]);
        let formats_all = self.options.rustfmt && !source.is_included;
        if !formats_all && !names().any(|name| body.contains(name)) {
            return Ok(old.to_owned());
        }
        let rustfmt = self.rustfmt(source)?;
        if rustfmt.is_disabled() {
            return Ok(old.to_owned());
        }
        let around = if formats_all { rustfmt.file(body) } else { Ok(body.to_owned()) };
        let around = around.inspect_err(|_| {
            Failure::new(format!("rustfmt could not format `{}`", source.path)).report();
        });
        let formatted =
            around.and_then(|text| charts::format(&text, &source.path, &self.aliases, &rustfmt));
        let new = match formatted {
            Ok(formatted) => {
                self.fail(formatted.mistakes);
                format!("{}{}", &old[..old.len() - body.len()], formatted.text)
            }
            Err(failure) => {
                self.fail([failure]);
                old.to_owned()
            }
        };
        if self.options.check && new != old {
            self.changed += 1;
            let diff = TextDiff::from_lines(old, &new);
            output::print(
                diff.unified_diff().header(&source.path, &source.path).to_string().as_bytes(),
            )?;
        }
        Ok(new)
    }

    fn rustfmt(&mut self, source: &SourceFile) -> Result<Rustfmt, Failure> {
        let folder = &folder_of(&source.file);
        Ok(match self.rustfmts.entry((folder.clone(), source.edition)) {
            Entry::Occupied(known) => known.get().clone(),
            Entry::Vacant(place) => {
                let edition = source.edition.or_else(|| find::edition_in(folder));
                place.insert(Rustfmt::new(folder, edition)?).clone()
            }
        })
    }

    /// Reports the errors of one file.
    fn fail(&mut self, errors: impl IntoIterator<Item = Failure>) {
        let reported = errors.into_iter().map(Failure::report).count();
        self.failed += usize::from(reported > 0);
    }
}
