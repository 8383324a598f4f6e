//! Wraps a piece of a chart in Rust that gives it the same indentation, and as much room.

use super::outline::Syntax;
use super::pieces::Place;
use super::tokens::{Gap, Kind, Token};

pub struct Snippet {
    /// One module.
    pub text: String,
    /// The byte at which each token of the piece starts.
    pub starts: Vec<usize>,
    /// The indentation of the piece's first line.
    pub margin: usize,
}

struct Wrapper {
    /// The line that opens the level around the piece.
    header: &'static str,
    before: String,
    after: &'static str,
    footer: &'static str,
}

impl Snippet {
    /// `holds_open` is for a piece from which rustfmt would take a comma or braces, by joining its
    /// lines. It puts a comment there, which keeps the lines apart.
    pub fn new(
        piece: &[Token],
        syntax: Syntax,
        place: Place,
        tab: usize,
        holds_open: bool,
    ) -> Self {
        let wrapper = Wrapper::new(syntax, place.offset, piece[0].text);
        let least = if wrapper.header == "mod m {" { 1 } else { 2 };
        let depth = place.margin.div_ceil(tab).max(least);
        let mut snippet = Self { text: String::new(), starts: Vec::new(), margin: depth * tab };
        for level in 1..=depth {
            snippet.text += if level == depth { wrapper.header } else { "mod m {" };
            snippet.add_gap(Gap::line(level * tab));
        }
        snippet.text += &wrapper.before;
        for (at, token) in piece.iter().enumerate() {
            if at > 0 {
                let gap = token.gap.moved(piece[0].margin, snippet.margin);
                if holds_open && gap.breaks_line() && would_be_joined(&piece[..=at]) {
                    snippet.add_gap(gap);
                    snippet.text += "// open";
                }
                snippet.add_gap(gap);
            }
            snippet.add_token(token, &piece[at + 1..]);
        }
        snippet.text += wrapper.after;
        for level in (0..depth).rev() {
            snippet.add_gap(Gap::line(level * tab));
            snippet.text += if level + 1 == depth { wrapper.footer } else { "}" };
        }
        snippet.text.push('\n');
        snippet
    }

    fn add_gap(&mut self, gap: Gap) {
        self.text += &match gap {
            Gap::Spaces(count) => " ".repeat(count),
            Gap::Lines { count, indent } => "\n".repeat(count) + &" ".repeat(indent),
        };
    }

    /// What is not Rust gets a stand-in of the same width.
    fn add_token(&mut self, token: &Token, later: &[Token]) {
        self.starts.push(self.text.len());
        let next = || later.iter().find(|next| !next.is_comment());
        if token.text == "move" && next().is_some_and(|next| next.kind == Kind::Word) {
            self.text += "&mut";
        } else if token.text.starts_with('$') {
            self.text += &token.text.replace(['$', '#'], "_");
        } else {
            self.text += &token.text.replace("\r\n", "\n");
        }
    }
}

/// Whether the last token closes a list after its last comma, or starts an arm's or a closure's block.
fn would_be_joined(tokens: &[Token]) -> bool {
    match tokens {
        [.., comma, close] if comma.text == "," => close.kind == Kind::Close || close.text == ">",
        [.., before, open, _] => open.text == "{" && matches!(before.text, ">" | "|"),
        _ => false,
    }
}

impl Wrapper {
    fn new(syntax: Syntax, offset: usize, first: &str) -> Self {
        let padded = |start: &str, end: &str| {
            let name = "x".repeat(offset.saturating_sub(start.len() + end.len()).max(1));
            format!("{start}{name}{end}")
        };
        let statement = |before| Self { header: "fn f() {", before, after: ";", footer: "}" };
        let item = |before, after| Self { header: "mod m {", before, after, footer: "}" };
        match syntax {
            Syntax::Expression if first == "let" => statement(String::new()),
            // rustfmt never breaks a line after a unary operator.
            Syntax::Expression => statement("!".repeat(offset.max(1))),
            Syntax::Value => statement(padded("", " = ")),
            Syntax::Pattern => statement("let ".to_owned()),
            Syntax::Type => statement(padded("let ", ": ")),
            Syntax::Arguments => statement(padded("", "")),
            Syntax::Block => item("fn f() ".to_owned(), ""),
            Syntax::Generics => item(padded("fn ", ""), "() {}"),
            Syntax::Attribute => item(String::new(), " fn f() {}"),
            Syntax::Variant => Self { header: "enum E {", ..item(String::new(), "") },
            Syntax::Predicate => {
                Self { header: "fn f() where", footer: "{}", ..item(String::new(), "") }
            }
        }
    }
}
