//! The file's text, and reports that point into it.

use std::cell::RefCell;
use std::ops::Range;
use std::path::Path;

use annotate_snippets::Level;
use encoding_rs::{Encoding, UTF_8};
use roxmltree::{Document, Error, Node, ParsingOptions};

use crate::report::{Excerpt, Failure, Report};

/// Bytes of the text.
pub type Place = Range<usize>;

pub struct Source {
    path: String,
    text: String,
    line_starts: Vec<usize>,
    warnings: RefCell<Vec<Warning>>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Warning {
    start: usize,
    end: usize,
    message: String,
    note: String,
}

impl Source {
    pub fn read(file: &Path) -> Result<Self, Failure> {
        let path = file.display().to_string();
        let bytes = std::fs::read(file)
            .map_err(|error| Failure::new(format!("could not read `{path}`: {error}")))?;
        // A BOM overrules the declaration.
        let (text, encoding, has_errors) =
            declared_encoding(&bytes).unwrap_or(UTF_8).decode(&bytes);
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let later_starts = text.match_indices('\n').map(|(at, _)| at + 1);
        let line_starts = [0].into_iter().chain(later_starts).collect();
        let source = Self { path, text, line_starts, warnings: RefCell::default() };
        if has_errors {
            let at = source.text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0);
            let help = "save the file as UTF-8, or name its encoding in `<?xml encoding=\"…\"?>`";
            return Err(source.error(at..at, &format!("this is not {}", encoding.name()), help));
        }
        Ok(source)
    }

    pub fn parse(&self) -> Result<Document<'_>, Failure> {
        let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
        Document::parse_with_options(&self.text, options).map_err(|error| {
            let position = error.pos();
            let at = if matches!(error, Error::UnclosedRootNode | Error::UnexpectedEndOfStream) {
                self.text.trim_end().len()
            } else {
                let start = self.line_starts.get(position.row as usize - 1).map_or(0, |it| *it);
                let column = self.text[start..].char_indices().nth(position.col as usize - 1);
                column.map_or(self.text.len(), |(offset, _)| start + offset)
            };
            let reason = error.to_string().replace(&format!(" at {position}"), "");
            let help = "mend the XML, or save the chart again from its editor";
            self.error(at..at, &format!("this is not well-formed XML: {reason}"), help)
        })
    }

    pub fn error(&self, at: Place, message: &str, help: &str) -> Failure {
        let excerpt = Some(self.excerpt(at));
        Report { excerpt, help: Some(help), ..Report::new(Level::ERROR, message) }.into()
    }

    pub fn warn(&self, at: Place, message: impl Into<String>, note: impl Into<String>) {
        let Range { start, end } = at;
        let warning = Warning { start, end, message: message.into(), note: note.into() };
        self.warnings.borrow_mut().push(warning);
    }

    /// Prints them in the order of the file, and says how many there were.
    pub fn print_warnings(&self) -> usize {
        let mut warnings = self.warnings.take();
        warnings.sort();
        warnings.dedup();
        for Warning { start, end, message, note } in &warnings {
            let excerpt = Some(self.excerpt(*start..*end));
            let notes = if note.is_empty() { &[] } else { std::slice::from_ref(note) };
            Report { excerpt, notes, ..Report::new(Level::WARNING, message) }.print();
        }
        warnings.len()
    }

    /// The line on which `at` starts.
    fn excerpt(&self, at: Place) -> Excerpt<'_> {
        let first_line = self.line_starts.partition_point(|&start| start <= at.start);
        let start = self.line_starts[first_line - 1];
        let end = self.line_starts.get(first_line).map_or(self.text.len(), |next| next - 1);
        let marked = at.start - start..at.end.clamp(at.start, end) - start;
        Excerpt { path: &self.path, text: &self.text[start..end], first_line, marked }
    }
}

/// An element's start tag.
pub fn tag(element: Node) -> Place {
    let Range { start, end } = element.range();
    start..element.first_child().map_or(end, |child| child.range().start.clamp(start, end))
}

/// An attribute, or else its element's start tag.
pub fn attribute(element: Node, name: &str) -> Place {
    element.attribute_node(name).map_or_else(|| tag(element), |it| it.range())
}

fn declared_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    let declaration = bytes.strip_prefix(b"<?xml")?.split(|&byte| byte == b'>').next()?;
    let (_, rest) = str::from_utf8(declaration).ok()?.split_once("encoding")?;
    // A declaration that could be read as ASCII is not in UTF-16, whatever it says.
    Encoding::for_label(rest.split(['"', '\'']).nth(1)?.as_bytes()).map(Encoding::output_encoding)
}
