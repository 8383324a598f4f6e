//! Everything said on standard error, in the style of cargo and rustc.

use std::cell::RefCell;
use std::fmt::Display;
use std::io::Write;
use std::ops::Range;
use std::process::ExitCode;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use clap::builder::styling::AnsiColor;

/// Some text in a file.
pub struct Excerpt<'a> {
    pub path: &'a str,
    pub text: &'a str,
    /// The number of the first line of `text`.
    pub first_line: usize,
    pub marked: Range<usize>,
}

/// An error, a warning or a note.
pub struct Report<'a> {
    pub level: Level<'a>,
    pub message: &'a str,
    pub excerpt: Option<Excerpt<'a>>,
    pub notes: &'a [String],
    pub help: Option<&'a str>,
}

impl<'a> Report<'a> {
    pub fn new(level: Level<'a>, message: &'a str) -> Self {
        Self { level, message, excerpt: None, notes: &[], help: None }
    }

    pub fn print(self) {
        print(&self.render());
    }

    fn render(self) -> String {
        let gap = if self.excerpt.is_some() { "\n" } else { "" };
        let snippet = self.excerpt.map(|excerpt| {
            Snippet::source(excerpt.text)
                .path(excerpt.path)
                .line_start(excerpt.first_line)
                .annotation(AnnotationKind::Primary.span(excerpt.marked))
        });
        let group = Group::with_title(self.level.primary_title(self.message))
            .elements(snippet)
            .elements(self.notes.iter().map(|note| Level::NOTE.message(note)))
            .elements(self.help.map(|help| Level::HELP.message(help)));
        Renderer::styled().render(&[group]) + gap
    }
}

/// Why a command stops.
#[derive(Debug)]
pub struct Failure {
    rendered: String,
    exit_code: u8,
}

impl Failure {
    /// What cargo exits with when a command fails.
    pub const EXIT_CODE: u8 = 101;

    pub fn new(message: impl Display) -> Self {
        Report::new(Level::ERROR, &message.to_string()).into()
    }

    pub fn with_help(message: impl Display, help: &str) -> Self {
        Report { help: Some(help), ..Report::new(Level::ERROR, &message.to_string()) }.into()
    }

    /// A `--check` that found a difference exits as `cargo fmt --check` does.
    pub fn out_of_date(self) -> Self {
        Self { exit_code: 1, ..self }
    }

    /// Exits as for any other wrong command line.
    pub fn usage(message: impl Display, help: &str) -> Self {
        Self { exit_code: 1, ..Self::with_help(message, help) }
    }

    /// Without colours.
    pub fn text(&self) -> String {
        anstream::adapter::strip_str(&self.rendered).to_string()
    }

    pub fn report(self) -> ExitCode {
        print(&self.rendered);
        self.exit_code.into()
    }
}

impl From<Report<'_>> for Failure {
    fn from(report: Report<'_>) -> Self {
        Self { rendered: report.render(), exit_code: Self::EXIT_CODE }
    }
}

/// Prints progress.
#[derive(Clone, Copy)]
pub struct Shell {
    pub quiet: bool,
}

impl Shell {
    pub fn status(self, verb: &str, message: impl Display) {
        let style = AnsiColor::BrightGreen.on_default().bold();
        if !self.quiet {
            print(&format!("{style}{verb:>12}{style:#} {message}"));
        }
    }
}

pub fn warn(message: impl Display) {
    Report::new(Level::WARNING, &message.to_string()).print();
}

/// `1 state`, `2 states`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// The width of the widest cell, but for any so wide that it would push all rows off the screen.
pub fn column_width(cells: impl Iterator<Item = impl AsRef<str>>) -> usize {
    cells.map(|cell| cell.as_ref().chars().count()).filter(|&width| width <= 48).max().unwrap_or(0)
}

thread_local! {
    static CAPTURED: RefCell<Option<String>> = const { RefCell::new(None) };
}

/// Gives what `work` would have printed, without colours.
pub fn capture<T>(work: impl FnOnce() -> T) -> (T, String) {
    let outer = CAPTURED.replace(Some(String::new()));
    let result = work();
    let said = CAPTURED.replace(outer).unwrap_or_default();
    (result, anstream::adapter::strip_str(&said).to_string())
}

pub fn print(text: &str) {
    if CAPTURED.with_borrow_mut(|it| it.as_mut().map(|it| *it += &format!("{text}\n"))).is_some() {
        return;
    }
    // With standard error closed, there is nowhere left to complain.
    _ = writeln!(anstream::stderr(), "{text}");
}
