//! Cuts text into its tokens and comments. Formatting only chooses the gaps between them.

use std::ops::Range;

use proc_macro2::{LexError, TokenStream, TokenTree};
use unicode_width::UnicodeWidthStr;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// A name, a keyword, a lifetime or a `$name`.
    Word,
    Literal,
    /// One character of punctuation.
    Mark,
    Open,
    Close,
    LineComment,
    BlockComment,
}

/// The white space before a token.
#[derive(Clone, Copy, PartialEq)]
pub enum Gap {
    Spaces(usize),
    Lines { count: usize, indent: usize },
}

impl Gap {
    pub const NONE: Self = Self::Spaces(0);
    pub const SPACE: Self = Self::Spaces(1);

    pub fn line(indent: usize) -> Self {
        Self::Lines { count: 1, indent }
    }

    pub fn breaks_line(self) -> bool {
        matches!(self, Self::Lines { .. })
    }

    /// The gap in a text whose margin has moved from one column to another.
    pub fn moved(self, from: usize, to: usize) -> Self {
        match self {
            Self::Lines { count, indent } => {
                Self::Lines { count, indent: indent.saturating_sub(from) + to }
            }
            spaces => spaces,
        }
    }
}

pub struct Token<'t> {
    pub text: &'t str,
    /// Its first byte.
    pub start: usize,
    pub kind: Kind,
    pub gap: Gap,
    /// The indentation of the line that it is on.
    pub margin: usize,
    /// For an opening bracket, the position of the closing one.
    pub partner: usize,
}

impl Token<'_> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    pub fn is_comment(&self) -> bool {
        matches!(self.kind, Kind::LineComment | Kind::BlockComment)
    }

    pub fn is_doc_comment(&self) -> bool {
        is_doc_comment(self.text)
    }

    /// Whether the two would be read as one operator if they touched. Those that start with `>` are
    /// left out, since Rust takes them apart again at the end of generic arguments.
    pub fn could_join(&self, next: &Self) -> bool {
        matches!(
            (self.text, next.text),
            ("=" | "!" | "<" | "+" | "-" | "*" | "/" | "%" | "^" | "&" | "|" | ".", "=")
                | ("-" | "=", ">")
                | ("/", "/" | "*")
        ) || (self.text == next.text && matches!(self.text, ":" | "&" | "|" | "<" | "."))
    }

    /// A plain comment may be indented anew. All else is compared byte by byte.
    fn is_same(&self, other: &Self) -> bool {
        if self.is_comment() && !self.is_doc_comment() {
            return self.text.lines().map(str::trim).eq(other.text.lines().map(str::trim));
        }
        self.text == other.text
    }
}

pub struct Tokens<'t> {
    pub text: &'t str,
    pub list: Vec<Token<'t>>,
    pub trees: TokenStream,
    /// How many columns a tab takes.
    tab: usize,
}

impl<'t> Tokens<'t> {
    pub fn new(text: &'t str, tab: usize) -> Result<Self, LexError> {
        let mut tokens = Self { text, list: Vec::new(), trees: text.parse()?, tab };
        tokens.add_trees(tokens.trees.clone());
        tokens.add_comments(text.len());
        Ok(tokens)
    }

    /// The positions of the tokens from the first of these trees to the last.
    pub fn range(&self, trees: &[TokenTree]) -> Range<usize> {
        let start = trees.first().map_or(0, |tree| tree.span().byte_range().start);
        let end = trees.last().map_or(0, |tree| tree.span().byte_range().end);
        self.position(start)..self.position(end)
    }

    /// The position of the first token that starts at this byte or later.
    pub fn position(&self, byte: usize) -> usize {
        self.list.partition_point(|token| token.start < byte)
    }

    /// The gap before each of these tokens, once the first one's line is indented to `margin`.
    pub fn written_gaps(&self, range: Range<usize>, margin: usize) -> Vec<Gap> {
        let tokens = &self.list[range];
        tokens.iter().map(|token| token.gap.moved(tokens[0].margin, margin)).collect()
    }

    /// The position of the first token or comment that `other` doesn't have in the same place.
    pub fn first_difference(&self, other: &Tokens) -> Option<usize> {
        let is_joined = |list: &[Token], at: usize| {
            at > 0 && list[at].gap == Gap::NONE && list[at - 1].could_join(&list[at])
        };
        (0..self.list.len().max(other.list.len())).find(|&at| {
            let (Some(one), Some(twin)) = (self.list.get(at), other.list.get(at)) else {
                return true;
            };
            !one.is_same(twin) || is_joined(&self.list, at) != is_joined(&other.list, at)
        })
    }

    fn end(&self) -> usize {
        self.list.last().map_or(0, Token::end)
    }

    fn add_trees(&mut self, trees: TokenStream) {
        for tree in trees {
            let bytes = tree.span().byte_range();
            // The lexer gives a doc comment as an attribute.
            if is_doc_comment(&self.text[bytes.start..]) {
                continue;
            }
            self.add_comments(bytes.start);
            match tree {
                TokenTree::Group(group) => {
                    let open = self.list.len();
                    self.add(bytes.start..bytes.start + 1, Kind::Open);
                    self.add_trees(group.stream());
                    self.add_comments(bytes.end - 1);
                    self.list[open].partner = self.list.len();
                    self.add(bytes.end - 1..bytes.end, Kind::Close);
                }
                TokenTree::Ident(_) => {
                    let is_prefix = |last: &mut Token| {
                        matches!(last.text, "'" | "$") && last.end() == bytes.start
                    };
                    let start = self.list.pop_if(is_prefix).map_or(bytes.start, |it| it.start);
                    self.add(start..bytes.end, Kind::Word);
                }
                TokenTree::Punct(_) => self.add(bytes, Kind::Mark),
                TokenTree::Literal(_) => self.add(bytes, Kind::Literal),
            }
        }
    }

    /// Between two tokens there are only comments and white space.
    fn add_comments(&mut self, end: usize) {
        while let Some(offset) = self.text[self.end()..end].find('/') {
            let start = self.end() + offset;
            let rest = &self.text[start..end];
            if rest.starts_with("//") {
                let line = rest.lines().next().unwrap_or(rest);
                let comment = if is_doc_comment(line) { line } else { line.trim_end() };
                self.add(start..start + comment.len(), Kind::LineComment);
            } else {
                self.add(start..start + block_comment_len(rest), Kind::BlockComment);
            }
        }
    }

    fn add(&mut self, bytes: Range<usize>, kind: Kind) {
        let space = &self.text[self.end()..bytes.start];
        let columns = width(space.rsplit('\n').next().unwrap_or(space), self.tab);
        let (gap, margin) = match space.matches('\n').count() {
            0 => (Gap::Spaces(columns), self.list.last().map_or(columns, |last| last.margin)),
            count => (Gap::Lines { count, indent: columns }, columns),
        };
        let start = bytes.start;
        self.list.push(Token { text: &self.text[bytes], start, kind, gap, margin, partner: 0 });
    }
}

/// How many columns a line takes.
pub fn width(line: &str, tab: usize) -> usize {
    let columns = |part: &str| if part.is_ascii() { part.len() } else { part.width() };
    line.split('\t').map(|part| columns(part) + tab).sum::<usize>() - tab
}

pub fn is_doc_comment(text: &str) -> bool {
    match text.as_bytes() {
        [b'/', b'/', b'/', b'/', ..] | [b'/', b'*', b'*', b'*' | b'/', ..] => false,
        [b'/', b'/', b'/' | b'!', ..] | [b'/', b'*', b'*' | b'!', ..] => true,
        _ => false,
    }
}

fn block_comment_len(text: &str) -> usize {
    let mut depth = 0_usize;
    let mut at = 0;
    while let Some(pair) = text.as_bytes().get(at..at + 2) {
        match pair {
            b"*/" if depth <= 1 => return at + 2,
            b"*/" => depth -= 1,
            b"/*" => depth += 1,
            _ => {
                at += 1;
                continue;
            }
        }
        at += 2;
    }
    text.len()
}

#[cfg(test)]
mod tests {
    use super::Tokens;

    fn difference(one: &str, other: &str) -> Option<usize> {
        Tokens::new(one, 4).unwrap().first_difference(&Tokens::new(other, 4).unwrap())
    }

    #[test]
    fn only_white_space_may_differ() {
        assert_eq!(difference("f(a,-1)/* b\n c */", "f( a, - 1 ) /* b\n\t\tc */\n"), None);
        assert_eq!(difference("f(a)", "f(a,)"), Some(3));
        assert_eq!(difference("a && b", "a & & b"), Some(2));
        assert_eq!(difference("a // b\nc", "a // b c"), Some(1));
        assert_eq!(difference("a /* b */", "a"), Some(1));
        assert_eq!(difference("/** a\n b */ c", "/** a\n  b */ c"), Some(0));
        assert_eq!(difference("\"a\n b\"", "\"a\n  b\""), Some(0));
    }
}
