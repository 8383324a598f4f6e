//! Walks the top level of an expression, to find where it ends and which operators join it.

use proc_macro2::{Delimiter, Group, TokenTree};

use super::{angle_brackets_len, contents, is_capitalised, is_punct, is_word, operator};

/// An operator or keyword at an expression's top level.
pub struct Joint {
    pub at: usize,
    pub kind: JointKind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum JointKind {
    /// A binary operator, or `as`.
    Infix(&'static str),
    /// The `=` of a `let`.
    LetValue,
    /// A closure or a `return`, which takes in everything after it.
    Swallowing,
}

pub struct Expression {
    pub len: usize,
    pub joints: Vec<Joint>,
}

/// Measures the expression at the start of `tokens`.
///
/// It ends at `;`, `,`, `=>`, `->` or `do`, and where one operand follows another, which is how a
/// missing `;` is found.
pub fn expression(tokens: &[TokenTree]) -> Expression {
    let mut walk = Walk {
        tokens,
        at: 0,
        after_operand: false,
        blocks_due: 0,
        in_pattern: false,
        joints: Vec::new(),
    };
    while let Some(len) = walk.next_piece() {
        walk.at += len;
    }
    Expression { len: walk.at.min(tokens.len()), joints: walk.joints }
}

struct Walk<'a> {
    tokens: &'a [TokenTree],
    at: usize,
    after_operand: bool,
    /// How many `if`s, `match`es and loops still wait for their block.
    blocks_due: usize,
    in_pattern: bool,
    joints: Vec<Joint>,
}

impl Walk<'_> {
    fn next_piece(&mut self) -> Option<usize> {
        match self.tokens.get(self.at)? {
            TokenTree::Ident(word) => self.word(&word.to_string()),
            TokenTree::Punct(_) => self.punctuation(),
            TokenTree::Literal(_) => (!self.after_operand).then(|| self.operand(1)),
            TokenTree::Group(group) if self.after_operand => match group.delimiter() {
                Delimiter::Brace => self.block_after_operand(group),
                Delimiter::None => None,
                _ => Some(1),
            },
            TokenTree::Group(_) => Some(self.operand(1)),
        }
    }

    fn operand(&mut self, len: usize) -> usize {
        self.after_operand = true;
        len
    }

    fn joint(&mut self, kind: JointKind) {
        self.after_operand = false;
        if self.blocks_due == 0 && !self.in_pattern {
            self.joints.push(Joint { at: self.at, kind });
        }
    }

    fn word(&mut self, word: &str) -> Option<usize> {
        match (word, self.after_operand) {
            ("do", _) => return None,
            ("as", true) => self.joint(JointKind::Infix("as")),
            ("else" | "const" | "mut", true) => self.after_operand = false,
            ("in", true) => {
                self.after_operand = false;
                self.in_pattern = false;
            }
            (_, true) => return None,
            ("if" | "match" | "while", _) => self.blocks_due += 1,
            ("for", _) => {
                self.blocks_due += 1;
                // `for<'a>` starts a closure or a type, and no pattern.
                self.in_pattern = !is_punct(self.tokens.get(self.at + 1), '<');
            }
            ("let", _) => self.in_pattern = true,
            ("return" | "break", _) => self.joint(JointKind::Swallowing),
            ("loop" | "unsafe" | "async" | "const" | "move" | "mut" | "ref" | "dyn", _) => {}
            _ => self.after_operand = true,
        }
        Some(1)
    }

    fn block_after_operand(&mut self, braces: &Group) -> Option<usize> {
        if self.in_pattern {
            return Some(1);
        }
        if self.blocks_due > 0 {
            self.blocks_due -= 1;
            return Some(1);
        }
        let names_struct = match &self.tokens[self.at - 1] {
            // A type's name may have any case, but `ready { act() }` is a guard that lacks its `do`.
            TokenTree::Ident(name) => {
                let is_member = is_punct(self.tokens.get(self.at.wrapping_sub(2)), '.')
                    && !is_punct(self.tokens.get(self.at.wrapping_sub(3)), '.');
                is_capitalised(name) || (!is_member && could_hold_fields(braces))
            }
            TokenTree::Group(path) => {
                path.delimiter() == Delimiter::None && could_hold_fields(braces)
            }
            other => is_punct(Some(other), '>'),
        };
        names_struct.then_some(1)
    }

    fn punctuation(&mut self) -> Option<usize> {
        let rest = &self.tokens[self.at..];
        let mark = operator(rest);
        match (mark, self.after_operand) {
            (";" | "," | "=>" | "", _) | ("->" | "#", true) => return None,
            ("->", false) if !is_punct(self.tokens.get(self.at.wrapping_sub(1)), '|') => {
                return None;
            }
            ("->", false) => self.blocks_due += 1,
            ("'", _) => return Some(2),
            ("?", _) => {}
            ("." | "::" | "!", true) => self.after_operand = false,
            ("<" | "<<", false) if !self.follows_dot() => {
                return Some(self.operand(angle_brackets_len(rest)?));
            }
            ("=", _) if self.in_pattern => {
                self.in_pattern = false;
                self.joint(JointKind::LetValue);
            }
            ("||", false) if !self.follows_dot() => self.joint(JointKind::Swallowing),
            ("|", false) if !self.in_pattern => {
                self.joint(JointKind::Swallowing);
                let ends =
                    |token: &TokenTree| is_punct(Some(token), '|') || is_punct(Some(token), ';');
                let last = rest[1..].iter().position(ends)? + 1;
                return is_punct(rest.get(last), '|').then_some(last + 1);
            }
            (_, true) => self.joint(JointKind::Infix(mark)),
            (_, false) => {}
        }
        Some(mark.len())
    }

    fn follows_dot(&self) -> bool {
        is_punct(self.tokens.get(self.at.wrapping_sub(1)), '.')
    }
}

/// Whether these braces could be those of a struct literal.
pub fn could_hold_fields(braces: &Group) -> bool {
    let inside = contents(braces);
    match &inside[..] {
        [] | [TokenTree::Ident(_)] => true,
        [TokenTree::Ident(_) | TokenTree::Literal(_), rest @ ..] => {
            matches!(operator(rest), ":" | ",")
        }
        _ => matches!(operator(&inside), ".." | "#"),
    }
}

/// Measures the type at the start of `tokens`.
pub fn type_len(tokens: &[TokenTree]) -> usize {
    const PREFIXES: [&str; 7] = ["dyn", "impl", "mut", "const", "unsafe", "extern", "for"];
    let mut at = 0;
    let mut complete = false;
    let mut is_unclosed = false;
    while let Some(token) = tokens.get(at) {
        let mark = operator(&tokens[at..]);
        let after_binder = at > 0 && is_word(tokens.get(at - 1), "for");
        let (len, completes) = match token {
            TokenTree::Ident(_) if complete => break,
            TokenTree::Ident(word) => (1, !PREFIXES.iter().any(|prefix| word == prefix)),
            TokenTree::Group(group) if group.delimiter() == Delimiter::Brace => break,
            TokenTree::Group(_) => (1, true),
            TokenTree::Literal(_) => (1, false),
            TokenTree::Punct(_) => match mark {
                ";" | "," | "=" | "=>" | "#" | "" => break,
                // Looking for the `>` of each in a row of `<`s would take quadratic time.
                "<" | "<<" if !is_unclosed => {
                    let len = angle_brackets_len(&tokens[at..]);
                    is_unclosed = len.is_none();
                    len.map_or((1, false), |len| (len, !after_binder))
                }
                "'" => (2, !is_punct(tokens.get(at.wrapping_sub(1)), '&')),
                _ => (mark.len(), false),
            },
        };
        at += len;
        complete = completes;
    }
    at.min(tokens.len())
}
