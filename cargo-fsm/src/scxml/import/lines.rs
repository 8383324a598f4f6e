//! Rust source, in lines that each remember the part of the file that they came from.

use super::source::Place;
use crate::scxml::printable;

const INDENT: &str = "    ";

#[derive(Default)]
pub struct Lines {
    lines: Vec<Line>,
    depth: usize,
    /// Where the next lines come from.
    pub origin: Place,
}

struct Line {
    depth: usize,
    text: String,
    origin: Place,
}

impl Lines {
    pub fn at_depth(depth: usize) -> Self {
        Self { depth, ..Self::default() }
    }

    pub fn push(&mut self, text: impl Into<String>) {
        self.lines.push(Line { depth: self.depth, text: text.into(), origin: self.origin.clone() });
    }

    pub fn append(&mut self, other: Self) {
        self.lines.extend(other.lines);
    }

    /// An empty line, unless a block has just begun.
    pub fn gap(&mut self) {
        if self.lines.last().is_some_and(|it| !(it.text.is_empty() || it.text.ends_with('{'))) {
            self.push("");
        }
    }

    pub fn open(&mut self, head: impl AsRef<str>) {
        self.push(format!("{} {{", head.as_ref()));
        self.depth += 1;
    }

    pub fn close(&mut self) {
        self.depth -= 1;
        self.push("}");
    }

    /// The same, but a block with nothing in it becomes `head;`.
    pub fn close_item(&mut self) {
        let Some(last) = self.lines.last_mut().filter(|it| it.depth < self.depth) else {
            return self.close();
        };
        last.text = format!("{};", last.text.trim_end_matches(" {"));
        self.depth -= 1;
    }

    /// `head { statements }`, on one line if there is only one.
    pub fn block(&mut self, head: &str, statements: &[String]) {
        match statements {
            [] => {}
            [only] => self.push(format!("{head} {{ {} }}", only.trim_end_matches(';'))),
            _ => {
                self.open(head);
                statements.iter().for_each(|statement| self.push(statement));
                self.close();
            }
        }
    }

    pub fn comment(&mut self, text: &str) {
        self.marked("//", text);
    }

    pub fn doc(&mut self, text: &str) {
        self.marked("///", text);
    }

    /// A doc comment in which rustdoc finds no Markdown, and no test to run.
    pub fn quote(&mut self, text: &str) {
        let fence = "`".repeat(longest_backticks(text).max(2) + 1);
        self.doc(&format!("{fence}text\n{text}\n{fence}"));
    }

    fn marked(&mut self, mark: &str, text: &str) {
        for line in printable(text).replace('\t', INDENT).split('\n') {
            self.push(format!("{mark} {line}").trim_end());
        }
    }

    /// Lines count from 1.
    pub fn origin_of(&self, line: usize) -> Place {
        self.lines.get(line.saturating_sub(1)).map(|it| it.origin.clone()).unwrap_or_default()
    }

    pub fn insert_above(&mut self, line: usize, text: String) {
        let Line { depth, ref origin, .. } = self.lines[line - 1];
        self.lines.insert(line - 1, Line { depth, text, origin: origin.clone() });
    }

    pub fn text(&self) -> String {
        let line = |Line { depth, text, .. }: &Line| {
            format!("{}{text}\n", INDENT.repeat(if text.is_empty() { 0 } else { *depth }))
        };
        self.lines.iter().map(line).collect()
    }
}

pub fn indented(statements: Vec<String>) -> impl Iterator<Item = String> {
    statements.into_iter().map(|statement| format!("{INDENT}{statement}"))
}

/// Text as inline code in Markdown.
pub fn code(text: &str) -> String {
    let backticks = longest_backticks(text);
    let fence = "`".repeat(backticks + 1);
    let gap = if backticks > 0 { " " } else { "" };
    format!("{fence}{gap}{}{gap}{fence}", text.replace('\n', " "))
}

fn longest_backticks(text: &str) -> usize {
    text.split(|letter| letter != '`').map(str::len).max().unwrap_or(0)
}
