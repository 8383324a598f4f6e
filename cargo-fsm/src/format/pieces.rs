//! Has rustfmt lay out the pieces of Rust in a file's charts, many in one call.
//!
//! A layout asks for each piece, and gets it as written until the answer is known. When the
//! questions have been answered together, the layout is made again.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

use super::align::{self, Aligned};
use super::outline::Syntax;
use super::rustfmt::{Rustfmt, Style};
use super::snippet::Snippet;
use super::tokens::{Gap, Tokens};
use crate::report::Failure;

/// Where a piece starts.
#[derive(Clone, Copy)]
pub struct Place {
    /// The indentation of its line.
    pub margin: usize,
    /// How many columns lie between that and the piece.
    pub offset: usize,
}

impl Place {
    /// The start of a line in a machine: what is not one line there is so nowhere.
    pub fn roomy(style: Style) -> Self {
        Self { margin: 2 * style.tab, offset: 0 }
    }
}

/// Rust that doesn't parse.
pub struct Mistake {
    /// The position of the token at fault.
    pub at: usize,
    pub message: String,
}

enum Answer {
    Formatted(Aligned),
    /// rustfmt failed, or did more than move tokens.
    AsWritten,
    Invalid {
        byte: usize,
        message: String,
    },
}

pub struct Pieces {
    rustfmt: Rustfmt,
    /// By the text of the snippet.
    answers: HashMap<String, Answer>,
    questions: BTreeSet<String>,
}

impl Pieces {
    pub fn new(rustfmt: Rustfmt) -> Self {
        Self { rustfmt, answers: HashMap::new(), questions: BTreeSet::new() }
    }

    pub fn style(&self) -> Style {
        self.rustfmt.style
    }

    /// The gap before each token of a piece.
    pub fn gaps(
        &mut self,
        tokens: &Tokens,
        syntax: Syntax,
        range: Range<usize>,
        place: Place,
    ) -> Result<Vec<Gap>, Mistake> {
        let mut gaps = tokens.written_gaps(range.clone(), place.margin);
        let piece = &tokens.list[range.clone()];
        // No Rust can stand in for `$(…)*`.
        if piece.len() == 1 || piece.iter().any(|token| token.text == "$") {
            return Ok(gaps);
        }
        for holds_open in [false, true] {
            let snippet = Snippet::new(piece, syntax, place, self.style().tab, holds_open);
            match self.answers.get(&snippet.text) {
                Some(Answer::Formatted(aligned)) => {
                    let gap = |&start| aligned.gap_at(start).moved(snippet.margin, place.margin);
                    gaps = snippet.starts.iter().map(gap).collect();
                    if aligned.has_lost_tokens {
                        continue;
                    }
                }
                Some(Answer::Invalid { byte, message }) if !holds_open => {
                    let within = snippet.starts.partition_point(|start| start <= byte);
                    let at = range.start + within.saturating_sub(1);
                    return Err(Mistake { at, message: message.clone() });
                }
                Some(_) => {}
                None => _ = self.questions.insert(snippet.text),
            }
            break;
        }
        Ok(gaps)
    }

    /// Answers the open questions, and tells whether there were any.
    pub fn answer(&mut self) -> Result<bool, Failure> {
        let questions = Vec::from_iter(std::mem::take(&mut self.questions));
        if questions.is_empty() || self.ask(&questions).is_ok() {
            return Ok(!questions.is_empty());
        }
        // One bad piece fails the whole call. So does a rustfmt that can format nothing.
        self.rustfmt.snippets("fn f() {}\n")?;
        let mut valid = Vec::new();
        for question in questions {
            let Err(error) = syn::parse_file(&question) else {
                valid.push(question);
                continue;
            };
            // rustfmt may know syntax that syn doesn't.
            if self.ask(std::slice::from_ref(&question)).is_err() {
                let byte = error.span().byte_range().start;
                self.answers.insert(question, Answer::Invalid { byte, message: error.to_string() });
            }
        }
        self.ask_in_halves(&valid);
        Ok(true)
    }

    fn ask_in_halves(&mut self, questions: &[String]) {
        if questions.is_empty() || self.ask(questions).is_ok() {
            return;
        }
        if let [only] = questions {
            self.answers.insert(only.clone(), Answer::AsWritten);
            return;
        }
        let (first, second) = questions.split_at(questions.len() / 2);
        self.ask_in_halves(first);
        self.ask_in_halves(second);
    }

    fn ask(&mut self, questions: &[String]) -> Result<(), Failure> {
        let tab = self.style().tab;
        let output = self.rustfmt.snippets(&questions.concat())?;
        let output = Tokens::new(&output, tab).map_err(Failure::new)?;
        let mut start = 0;
        for question in questions {
            // Each snippet is `mod m { … }`.
            let end = output.list.get(start + 2).map_or(start, |open| open.partner + 1).max(start);
            let aligned = Tokens::new(question, tab)
                .ok()
                .and_then(|input| align::align(&input.list, &output.list, start..end));
            self.answers
                .insert(question.clone(), aligned.map_or(Answer::AsWritten, Answer::Formatted));
            start = end;
        }
        Ok(())
    }
}
