//! Finds the machines of a package or a workspace in its source, and picks among them.

mod modules;
mod packages;
mod source;

use std::path::Path;
use std::rc::Rc;

use annotate_snippets::Level;
use fsm_core::diagnostic::Diagnostic;
use fsm_core::{Compilation, Machine};
use proc_macro2::Span;
use unicode_normalization::UnicodeNormalization;

use self::modules::Walker;
use self::source::Source;
use crate::cli::Packages;
use crate::report::{Failure, Report, column_width, count};

#[derive(Default)]
pub struct Inventory {
    pub machines: Vec<Found>,
    /// Faults that left no machine to attach them to.
    pub wrecks: Vec<(Call, Diagnostic)>,
    /// How many files could not be read or parsed.
    pub skipped_files: usize,
    /// The calls inside `macro_rules!`, which only the compiler can expand.
    templates: Vec<Call>,
}

/// One `fsm!` in the source.
#[derive(Clone)]
pub struct Call {
    source: Rc<Source>,
    span: Span,
}

impl Call {
    pub fn report(&self, fault: &Diagnostic) {
        self.source.report(fault, self.span);
    }
}

pub struct Found {
    pub machine: Machine,
    /// `crate::module::function::Name`.
    pub path: String,
    pub call: Call,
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
        let ends_path = |path: &str| Path::new(path).ends_with(wanted.trim_start_matches("./"));
        let composed: String = wanted.replace("r#", "").nfc().collect();
        format!("::{}", self.path).ends_with(&format!("::{composed}"))
            || (wanted.contains(".rs") && (ends_path(&self.place()) || ends_path(self.file())))
    }
}

pub fn search(packages: &Packages) -> Result<Inventory, Failure> {
    let (workspace, crates) = packages::crates(packages)?;
    let mut walker = Walker::new(workspace);
    crates.iter().for_each(|target| walker.walk_crate(target));
    Ok(walker.inventory)
}

impl Inventory {
    fn add(&mut self, call: Call, scope: &[String], compilation: Compilation) {
        for machine in compilation.machines {
            let path = format!("{}::{}", scope.join("::"), machine.chart.root().name);
            self.machines.push(Found { machine, path, call: call.clone() });
        }
        self.wrecks.extend(compilation.diagnostics.into_iter().map(|fault| (call.clone(), fault)));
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
        self.wrecks.iter().for_each(|(call, fault)| call.report(fault));
        self.note_templates();
    }

    pub fn note_templates(&self) {
        for Call { source, span } in &self.templates {
            Report {
                excerpt: Some(source.excerpt(span.byte_range())),
                help: Some("the compiler can draw it: `FSM_DOT_DIR=\"$PWD/diagrams\" cargo check`"),
                ..Report::new(
                    Level::NOTE,
                    "this machine exists only after `macro_rules!` expansion",
                )
            }
            .print();
        }
    }
}

fn choices(machines: Vec<&Found>) -> String {
    let width = column_width(machines.iter().map(|found| &found.path));
    machines.iter().map(|found| format!("\n{:width$}  {}", found.path, found.place())).collect()
}
