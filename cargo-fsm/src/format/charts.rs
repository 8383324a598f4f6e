//! Formats the charts in a file's text, and makes sure that only white space has changed.

use std::collections::HashSet;
use std::ops::Range;

use annotate_snippets::Level;
use fsm_core::diagnostic::Diagnostic;

use super::calls::{self, Call};
use super::outline::Brackets;
use super::pieces::Pieces;
use super::rustfmt::Rustfmt;
use super::tokens::Tokens;
use super::{layout, read};
use crate::report::{Excerpt, Failure, Report};

/// A layout follows some of the author's line breaks, so its own may lead to another. The second
/// round nearly always changes nothing.
const ROUNDS: usize = 5;

const OUR_FAULT: &str =
    "this is a bug in `cargo fsm fmt`: put `#[rustfmt::skip]` on the machine to format the rest";

pub struct Formatted {
    pub text: String,
    /// The errors of the charts that were left as they are.
    pub mistakes: Vec<Failure>,
}

/// `path` names the text in errors, and `aliases` are the names that other files give the macro.
pub fn format(
    text: &str,
    path: &str,
    aliases: &HashSet<String>,
    rustfmt: &Rustfmt,
) -> Result<Formatted, Failure> {
    let (shebang, text) = text.split_at(shebang_len(text));
    let mut file = File { path, aliases, pieces: Pieces::new(rustfmt.clone()) };
    let original = file.tokens(text)?;
    let Formatted { text: mut latest, mistakes } = file.round(&original)?;
    let mut is_settled = latest == text;
    for _ in 1..ROUNDS {
        if is_settled {
            break;
        }
        let tokens = file.verified(&original, &latest)?;
        let next = file.round(&tokens)?.text;
        is_settled = next == latest;
        latest = next;
    }
    if !is_settled {
        let message = format!("left `{path}` as it is, since its layout changes with each run");
        return Err(Failure::with_help(message, OUR_FAULT));
    }
    Ok(Formatted { text: format!("{shebang}{latest}"), mistakes })
}

fn shebang_len(text: &str) -> usize {
    if text.starts_with("#!/") { text.lines().next().map_or(0, str::len) } else { 0 }
}

struct File<'a> {
    path: &'a str,
    aliases: &'a HashSet<String>,
    pieces: Pieces,
}

struct Chart {
    call: Call,
    /// The position of the call's `!`.
    bang: usize,
    machines: Brackets,
}

impl File<'_> {
    fn tokens<'t>(&self, text: &'t str) -> Result<Tokens<'t>, Failure> {
        Tokens::new(text, self.pieces.style().tab).map_err(|error| {
            let message = "a bracket, quote or comment is unmatched, or this is not Rust";
            self.error(text, error.span().byte_range(), message, &[], None)
        })
    }

    /// The tokens of `text`, if they are those of the original.
    fn verified<'t>(&self, original: &Tokens, text: &'t str) -> Result<Tokens<'t>, Failure> {
        let at = match self.tokens(text) {
            Ok(tokens) => match original.first_difference(&tokens) {
                None => return Ok(tokens),
                difference => difference,
            },
            Err(_) => None,
        };
        let bytes = at.and_then(|at| original.list.get(at)).map_or(0..0, |it| it.start..it.end());
        let message = "left this file as it is, since formatting would change a token";
        Err(self.error(original.text, bytes, message, &[], Some(OUR_FAULT)))
    }

    fn round(&mut self, tokens: &Tokens) -> Result<Formatted, Failure> {
        let mut mistakes = Vec::new();
        let mut charts = Vec::new();
        for call in calls::find(&tokens.trees, self.aliases) {
            let bang = tokens.position(call.bang.span().byte_range().start);
            let chart = Chart { machines: read::machines(tokens, &call.input), bang, call };
            let errors = self.syntax_errors(tokens, &chart);
            let machines = &chart.machines.items;
            if errors.is_empty() && machines.iter().any(|it| it.has_body() && !it.is_skipped) {
                charts.push(chart);
            }
            mistakes.extend(errors);
        }
        loop {
            let mut formatted = self.lay_out(tokens, &charts);
            if !self.pieces.answer()? {
                formatted.mistakes.splice(..0, mistakes);
                return Ok(formatted);
            }
        }
    }

    fn lay_out(&mut self, tokens: &Tokens, charts: &[Chart]) -> Formatted {
        let mut formatted = Formatted { text: String::new(), mistakes: Vec::new() };
        let mut copied = 0;
        for Chart { call, bang, machines } in charts {
            let (text, mistake) = layout::call(tokens, *bang, machines, &mut self.pieces);
            // A fragment may stand for what no name can, such as an item or a lifetime.
            if let Some(mistake) = mistake.filter(|_| !call.is_template) {
                let token = &tokens.list[mistake.at];
                let bytes = token.start..token.end();
                formatted.mistakes.push(self.error(
                    tokens.text,
                    bytes,
                    &mistake.message,
                    &[],
                    None,
                ));
                continue;
            }
            let before = &tokens.text[copied..tokens.list[*bang].start];
            let is_beside_name = !tokens.list[*bang].gap.breaks_line();
            formatted.text += if is_beside_name { before.trim_end() } else { before };
            formatted.text += &text;
            copied = tokens.list[machines.close].end();
        }
        formatted.text += &tokens.text[copied..];
        formatted
    }

    fn syntax_errors(&self, tokens: &Tokens, chart: &Chart) -> Vec<Failure> {
        let error = |mistake: &Diagnostic| {
            let first = mistake.at.first.byte_range();
            let end = mistake.at.last.byte_range().end.max(first.end);
            // One about the whole input has no place of its own.
            let bytes =
                if end == 0 { chart.call.input.span().byte_range() } else { first.start..end };
            let at = tokens.position(bytes.start);
            if chart.machines.items.iter().any(|it| it.is_skipped && it.tokens.contains(&at)) {
                return None;
            }
            let help = mistake.help.as_deref();
            Some(self.error(tokens.text, bytes, &mistake.message, &mistake.notes, help))
        };
        chart.call.mistakes().iter().filter_map(error).collect()
    }

    fn error(
        &self,
        text: &str,
        marked: Range<usize>,
        message: &str,
        notes: &[String],
        help: Option<&str>,
    ) -> Failure {
        let excerpt = Some(Excerpt { path: self.path, text, first_line: 1, marked });
        Report { level: Level::ERROR, message, excerpt, notes, help }.into()
    }
}
