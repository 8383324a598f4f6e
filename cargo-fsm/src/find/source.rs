//! Reads a source file into the tokens that rustc would hand to the macro.

use std::ops::Range;
use std::path::{Path, PathBuf};

use annotate_snippets::Level;
use fsm_core::diagnostic::{Diagnostic, Severity};
use proc_macro2::{Group, Ident, Span, TokenStream, TokenTree};
use unicode_normalization::{UnicodeNormalization, is_nfc};

use crate::report::{Excerpt, Report, warn};

pub struct Source {
    /// As shown to the user.
    pub path: String,
    /// Absolute, with no links in it.
    pub file: PathBuf,
    text: String,
}

impl Source {
    /// A file that can't be read or split into tokens is named in a warning.
    pub fn read(file: &Path, path: String) -> Option<(Self, TokenStream)> {
        let text = std::fs::read_to_string(file)
            .inspect_err(|error| warn(format!("skipped `{path}`, which can't be read: {error}")))
            .ok()?;
        let mut text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        if text.starts_with("#!/") {
            text.replace_range(..2, "//");
        }
        let source = Self { path, file: file.to_owned(), text };
        match source.text.parse::<TokenStream>() {
            Ok(tokens) if is_nfc(&source.text) => Some((source, tokens)),
            Ok(tokens) => Some((source, normalise_names(tokens))),
            Err(error) => {
                let message = format!("skipped `{}`, which does not parse", source.path);
                let why = "a bracket, quote or comment is unmatched, or this is not Rust";
                source.warn(&message, error.span(), why.to_owned());
                None
            }
        }
    }

    /// Only warns: the search needs no more than tokens, and rustc may know syntax that syn doesn't.
    pub fn check_syntax(&self, tokens: &TokenStream) {
        if let Err(error) = syn::parse2::<syn::File>(tokens.clone()) {
            let message = format!("searched `{}`, though it may not be valid Rust", self.path);
            self.warn(&message, error.span(), error.to_string());
        }
    }

    fn warn(&self, message: &str, at: Span, note: String) {
        let excerpt = Some(self.excerpt(at.byte_range()));
        Report { excerpt, notes: &[note], ..Report::new(Level::WARNING, message) }.print();
    }

    pub fn excerpt(&self, marked: Range<usize>) -> Excerpt<'_> {
        Excerpt { path: &self.path, text: &self.text, first_line: 1, marked }
    }

    /// Prints one of the macro's reports. One about the whole input points at `call`.
    pub fn report(&self, mistake: &Diagnostic, call: Span) {
        let first = mistake.at.first.byte_range();
        let last = mistake.at.last.byte_range();
        let marked =
            if first.end == 0 { call.byte_range() } else { first.start..last.end.max(first.end) };
        let level = match mistake.severity {
            Severity::Warning => Level::WARNING,
            Severity::Error => Level::ERROR,
        };
        let excerpt = Some(self.excerpt(marked));
        let help = mistake.help.as_deref();
        Report { level, message: &mistake.message, excerpt, notes: &mistake.notes, help }.print();
    }
}

/// rustc composes the accents in names, and leaves those in literals alone.
fn normalise_names(tokens: TokenStream) -> TokenStream {
    let normalise = |token| match token {
        TokenTree::Ident(name) => {
            let composed: String = name.to_string().nfc().collect();
            match composed.strip_prefix("r#") {
                Some(raw) => Ident::new_raw(raw, name.span()).into(),
                None => Ident::new(&composed, name.span()).into(),
            }
        }
        TokenTree::Group(group) => {
            let mut composed = Group::new(group.delimiter(), normalise_names(group.stream()));
            composed.set_span(group.span());
            composed.into()
        }
        other => other,
    };
    tokens.into_iter().map(normalise).collect()
}
