//! Errors and warnings, gathered so that one compile reports them all.

use proc_macro2::{Ident, Span, TokenTree};

use crate::chart::{RuleId, StateId};
use crate::limits;
use crate::lint::{Level, Lint};

/// A stretch of the user's tokens. Stable Rust can't join spans, so both ends are kept.
#[derive(Clone, Copy, Debug)]
pub struct Location {
    pub first: Span,
    pub last: Span,
}

impl Location {
    pub fn to(self, end: impl Into<Self>) -> Self {
        Self { first: self.first, last: end.into().last }
    }
}

impl From<Span> for Location {
    fn from(span: Span) -> Self {
        Self { first: span, last: span }
    }
}

impl From<&Ident> for Location {
    fn from(name: &Ident) -> Self {
        name.span().into()
    }
}

impl From<&[TokenTree]> for Location {
    fn from(tokens: &[TokenTree]) -> Self {
        let span = |token: Option<&TokenTree>| token.map_or_else(Span::call_site, TokenTree::span);
        Self { first: span(tokens.first()), last: span(tokens.last()) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Warning,
    Error,
}

/// The part of a chart that a diagram marks as invalid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    State(StateId),
    Rule(RuleId),
}

#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub severity: Severity,
    pub lint: Option<Lint>,
    pub subject: Option<Subject>,
    pub at: Location,
    pub message: String,
    pub notes: Vec<String>,
    pub help: Option<String>,
    /// It is true only if these names in patterns are all bindings, which only rustc knows.
    pub bindings: Vec<Ident>,
    harmless_to_code: bool,
    is_finding: bool,
}

impl Diagnostic {
    pub fn error(at: impl Into<Location>, message: impl Into<String>) -> Self {
        Self {
            severity: Severity::Error,
            lint: None,
            subject: None,
            at: at.into(),
            message: message.into(),
            notes: Vec::new(),
            help: None,
            bindings: Vec::new(),
            harmless_to_code: false,
            is_finding: false,
        }
    }

    /// A warning that belongs to no lint.
    pub fn warning(at: impl Into<Location>, message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(at, message) }
    }

    pub fn note(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }

    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    /// Marks a mistake that leaves the machine's code fit to generate, so that rustc and the editor
    /// still see it.
    pub fn harmless_to_code(mut self) -> Self {
        self.harmless_to_code = true;
        self
    }

    /// Marks what the checks say of a chart that was understood whole.
    pub fn finding(self) -> Self {
        Self { is_finding: true, ..self.harmless_to_code() }
    }

    pub fn is_finding(&self) -> bool {
        self.is_finding
    }

    /// For a tool that can't ask rustc about the report's `bindings`, and so can only warn.
    pub fn leave_names_unresolved(&mut self) {
        if !self.bindings.is_empty() {
            self.severity = Severity::Warning;
            let note =
                "this takes the lower-case names in patterns for bindings, which a build verifies";
            self.notes.push(note.to_owned());
        }
    }

    /// Whether it fails the build, whatever the names in patterns turn out to be.
    pub fn is_fatal(&self) -> bool {
        self.severity == Severity::Error && self.bindings.is_empty()
    }

    pub fn stops_generation(&self) -> bool {
        self.severity == Severity::Error && !self.harmless_to_code
    }

    /// The message, with the notes and the help on lines of their own.
    pub fn text(&self) -> String {
        let notes = self.notes.iter().map(|note| format!("\nnote: {note}"));
        let help = self.help.iter().map(|help| format!("\nhelp: {help}"));
        self.message.clone() + &notes.chain(help).collect::<String>()
    }
}

/// The reports for one machine.
#[derive(Default)]
pub struct Diagnostics {
    reports: Vec<Diagnostic>,
    /// Stands for all that came when the list was full: the gravest of them.
    overflow: Option<Diagnostic>,
    /// What `--cap-lints` says.
    pub lint_cap: Option<Level>,
}

impl Diagnostics {
    pub fn capped(&self, level: Level) -> Level {
        self.lint_cap.map_or(level, |cap| level.min(cap))
    }

    pub fn push(&mut self, diagnostic: Diagnostic) {
        let gravity =
            |report: &Diagnostic| (report.severity == Severity::Error, report.stops_generation());
        if !self.is_full() {
            self.reports.push(diagnostic);
        } else if self.overflow.as_ref().is_none_or(|kept| gravity(kept) < gravity(&diagnostic)) {
            self.overflow = Some(diagnostic);
        }
    }

    /// Whether further reports will go unread, so that no effort should go into their wording.
    pub fn is_full(&self) -> bool {
        self.reports.len() >= limits::DIAGNOSTICS
    }

    /// Whether the next report is worth a search for what was meant among so many names.
    pub fn can_suggest_among(&self, names: usize) -> bool {
        !self.is_full() && self.reports.len() * names <= limits::SUGGESTION_WORK
    }

    pub fn has_errors(&self) -> bool {
        self.iter().any(|report| report.severity == Severity::Error)
    }

    pub fn iter(&self) -> impl Iterator<Item = &Diagnostic> {
        self.reports.iter().chain(&self.overflow)
    }

    /// Lets `revise` change each report, and drops those for which it is false.
    pub fn revise(&mut self, mut revise: impl FnMut(&mut Diagnostic) -> bool) {
        self.reports.retain_mut(&mut revise);
        self.overflow.take_if(|last| !revise(last));
    }

    pub fn into_vec(mut self) -> Vec<Diagnostic> {
        let note = format!("reports on this machine stop after {}", limits::DIAGNOSTICS);
        // With so many errors, compiling the machine's code would only keep the user waiting.
        let last = self
            .overflow
            .map(|last| Diagnostic { harmless_to_code: !last.bindings.is_empty(), ..last });
        self.reports.extend(last.map(|last| last.note(note)));
        self.reports
    }
}
