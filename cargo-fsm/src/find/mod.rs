//! Finds the machines of a package or a workspace in its source, and picks among them.

mod attributes;
mod calls;
mod conditional;
mod files;
mod gaps;
mod include;
mod modules;
mod names;
mod packages;
mod source;
mod sub_machines;
mod switches;

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use fsm_core::Machine;
use fsm_core::diagnostic::Diagnostic;
use fsm_core::tokens::as_group;
use proc_macro2::{Delimiter, Span};
use unicode_normalization::UnicodeNormalization;

pub use self::attributes::skips_formatting;
use self::calls::MacroCall;
pub use self::calls::{QUOTING, reads_as_machine};
pub use self::files::{SourceFile, edition_in, sources};
use self::gaps::Gap;
use self::names::{Names, ScopeId, Target};
use self::packages::Workspace;
use self::source::Source;
pub use self::sub_machines::Unresolved;
use crate::cli::Packages;
use crate::report::{Failure, column_width, count};

#[derive(Default)]
pub struct Inventory {
    pub machines: Vec<Found>,
    /// Mistakes that left no machine to attach them to.
    pub wrecks: Vec<(Call, Diagnostic)>,
    /// How many files could not be found, read or parsed.
    pub skipped_files: usize,
    /// Each source file that was looked at, and each manifest.
    pub files: Vec<PathBuf>,
    gaps: Vec<Gap>,
    /// Those of packages that were not chosen, and were searched only for sub-machines.
    library_machines: Vec<Found>,
    names: Names,
}

/// One macro call in the source.
#[derive(Clone)]
pub struct Call {
    source: Rc<Source>,
    span: Span,
}

impl Call {
    pub fn report(&self, mistake: &Diagnostic) {
        self.source.report(mistake, self.span);
    }
}

pub struct Found {
    pub machine: Machine,
    /// `crate::module::function::Name`.
    pub path: String,
    pub call: Call,
    /// Tells it from every other machine.
    pub number: usize,
    scope: ScopeId,
    /// Its share of the call's lines.
    lines: RangeInclusive<usize>,
}

impl Found {
    pub fn name(&self) -> &str {
        &self.machine.chart.root().name
    }

    pub fn file(&self) -> &str {
        &self.call.source.path
    }

    pub fn line(&self) -> usize {
        self.machine.chart.root().ident.span().start().line
    }

    /// `src/door.rs:12`.
    pub fn place(&self) -> String {
        format!("{}:{}", self.file(), self.line())
    }

    fn answers_to(&self, wanted: &str) -> bool {
        if wanted.ends_with(".rs") {
            return self.is_in(Path::new(wanted));
        }
        if let Some((stem, position)) = wanted.rsplit_once(".rs:") {
            // A column may follow, as in the compiler's messages.
            let line = position.split(':').next().and_then(|line| line.parse().ok());
            return line.is_some_and(|line| self.lines.contains(&line))
                && self.is_in(Path::new(&format!("{stem}.rs")));
        }
        let composed: String = wanted.replace("r#", "").nfc().collect();
        match composed.strip_prefix("crate::") {
            Some(inside) => self.path.split_once("::").is_some_and(|(_, path)| path == inside),
            None => format!("::{}", self.path).ends_with(&format!("::{composed}")),
        }
    }

    /// `file` is the end of its path in the workspace, or any way to it from the current folder.
    fn is_in(&self, file: &Path) -> bool {
        Path::new(self.file()).ends_with(file.strip_prefix(".").unwrap_or(file))
            || file.canonicalize().is_ok_and(|file| file == self.call.source.file)
    }
}

/// `for_sub_machines` also searches the workspace's libraries that these packages depend on.
pub fn search(packages: &Packages, for_sub_machines: bool) -> Result<Inventory, Failure> {
    let Workspace { folder, chosen, libraries } = packages::crates(packages)?;
    Ok(modules::walk(&folder, &chosen, if for_sub_machines { &libraries } else { &[] }))
}

impl Inventory {
    fn add(&mut self, MacroCall { call, input, path, scope, switches, .. }: MacroCall) {
        let compilation = conditional::compile(input.stream(), switches.as_deref());
        let body_ends: Vec<_> = (input.stream().into_iter())
            .filter_map(|token| Some(as_group(Some(&token), Delimiter::Brace)?.span().end()))
            .collect();
        let name_at = |machine: &Machine| machine.chart.root().ident.span().start();
        let mut first = call.span.start().line;
        let mut machines = compilation.machines.into_iter().peekable();
        while let Some(mut machine) = machines.next() {
            machine.diagnostics.iter_mut().for_each(Diagnostic::leave_names_unresolved);
            let next = machines.peek().map(name_at);
            let body_end = next.and_then(|next| body_ends.iter().copied().rfind(|&end| end < next));
            let last = body_end.unwrap_or(input.span().end()).line;
            let lines = first.min(name_at(&machine).line)..=last;
            first = last + 1;
            let name = &machine.chart.root().name;
            let path = format!("{}::{name}", path.join("::"));
            let number = self.machines.len();
            let is_public = !machine.chart.signature.visibility.is_empty();
            self.names.declare(scope, name.clone(), Target::Machine(number), is_public);
            self.machines.push(Found { machine, path, call: call.clone(), number, scope, lines });
        }
        self.wrecks
            .extend(compilation.diagnostics.into_iter().map(|mistake| (call.clone(), mistake)));
    }

    /// Whether every file, and every machine in them, could be read.
    pub fn is_whole(&self) -> bool {
        self.skipped_files == 0 && self.wrecks.is_empty()
    }

    /// The machines that `wanted` could name, or all.
    pub fn fitting(&self, wanted: Option<&str>) -> Vec<&Found> {
        let fits = |found: &&Found| wanted.is_none_or(|wanted| found.answers_to(wanted));
        self.machines.iter().filter(fits).collect()
    }

    /// The machine that `wanted` names, or the only one.
    pub fn one(&self, wanted: Option<&str>) -> Result<&Found, Failure> {
        let fitting = self.fitting(wanted);
        match (&fitting[..], wanted) {
            ([only], _) => Ok(only),
            ([], _) => Err(self.not_found(wanted)),
            (_, Some(wanted)) => Err(Failure::with_help(
                format!("`{wanted}` could mean {}", count(fitting.len(), "machine")),
                &format!("name one by its path or its place:{}", choices(fitting)),
            )),
            (_, None) => Err(Failure::with_help(
                format!("there are {}", count(fitting.len(), "machine")),
                &format!("name one, or write them all with `--out FOLDER/`:{}", choices(fitting)),
            )),
        }
    }

    fn not_found(&self, wanted: Option<&str>) -> Failure {
        self.report_unreadable();
        let message = wanted.map_or_else(
            || "found no machine".to_owned(),
            |wanted| format!("found no machine `{wanted}`"),
        );
        let help = if self.machines.is_empty() {
            "to search other packages, add `--workspace` or `-p NAME`".to_owned()
        } else {
            format!("the machines are:{}", choices(self.machines.iter().collect()))
        };
        Failure::with_help(message, &help)
    }

    /// Points out the `fsm!` calls that gave no machine.
    pub fn report_unreadable(&self) {
        self.wrecks.iter().for_each(|(call, mistake)| call.report(mistake));
        self.note_gaps();
    }

    /// Points out where machines may have been missed.
    pub fn note_gaps(&self) {
        self.gaps.iter().for_each(Gap::note);
    }

    pub fn gap_count(&self) -> usize {
        self.gaps.len()
    }
}

pub fn choices(machines: Vec<&Found>) -> String {
    let width = column_width(machines.iter().map(|found| &found.path));
    machines.iter().map(|found| format!("\n{:width$}  {}", found.path, found.place())).collect()
}
