//! Conditions. `In()` and the logic around it become Rust, and the rest becomes methods.

use super::chart::Kind;
use super::context::Role;
use super::elements::{Element, unindent, value};
use super::source::{Place, attribute};
use super::writer::Writer;
use crate::scxml::names::of_condition;

/// Brackets inside brackets, past which a condition stays whole.
const DEEPEST: usize = 32;

impl Writer<'_> {
    /// A transition's `cond`, if it has one.
    pub(super) fn condition(&mut self, element: Element) -> Option<String> {
        Some(self.formula(value(element, "cond")?, &attribute(element, "cond"), 0))
    }

    fn formula(&mut self, text: &str, at: &Place, depth: usize) -> String {
        let text = text.trim();
        if let Some(state) = self.state_tested_by(text) {
            return format!("active!({})", self.chart.states[state].name);
        }
        if tests_state(text) && depth < DEEPEST {
            for sign in ["||", "&&"] {
                if let Some(parts) = split(text, sign).filter(|parts| parts.len() > 1) {
                    let parts: Vec<_> =
                        parts.iter().map(|it| self.formula(it, at, depth + 1)).collect();
                    return parts.join(&format!(" {sign} "));
                }
            }
            let operand = text.trim_start_matches(['!', ' ']);
            let negations = text[..text.len() - operand.len()].matches('!').count();
            let not = if negations % 2 == 1 { "!" } else { "" };
            if self.state_tested_by(operand).is_some() {
                return format!("{not}{}", self.formula(operand, at, depth + 1));
            }
            let inner = operand.strip_prefix('(').and_then(|it| it.strip_suffix(')'));
            if let Some(inner) = inner.filter(|inner| split(inner, "||").is_some()) {
                let inner = self.formula(inner, at, depth + 1);
                let needs_brackets =
                    inner.contains("||") || (negations > 0 && inner.contains("&&"));
                return if needs_brackets {
                    format!("{not}({inner})")
                } else {
                    format!("{not}{inner}")
                };
            }
        }
        self.test(text, at.clone())
    }

    /// A condition that is not taken apart.
    pub(super) fn test(&mut self, text: &str, at: Place) -> String {
        if text == "true" || text == "false" {
            return text.to_owned();
        }
        self.warn_of_reads(text, at);
        self.context.call(Role::Condition, &of_condition(text), &unindent(text))
    }

    /// The state, if the text is just `In('id')`.
    fn state_tested_by(&self, text: &str) -> Option<usize> {
        let argument =
            text.strip_prefix("In")?.trim_start().strip_prefix('(')?.strip_suffix(')')?;
        let state = *self.chart.ids.get(argument.trim().trim_matches(['\'', '"']))?;
        (!matches!(self.chart.states[state].kind, Kind::History { .. })).then_some(state)
    }

    /// Warns of what code reads that a method of the context is not given.
    pub(super) fn warn_of_reads(&self, code: &str, at: Place) {
        if tests_state(code) {
            let note = "it becomes a method; only a rule's guard can test a state, with `active!`";
            self.source.warn(at.clone(), "this code can no longer use `In()`", note);
        }
        if has_word(code, "_event", "") {
            let note = "give the event a payload in the chart, and pass that to the method";
            self.source.warn(at, "this code can no longer read `_event`", note);
        }
    }
}

fn tests_state(code: &str) -> bool {
    has_word(code, "In", "(")
}

fn has_word(code: &str, word: &str, next: &str) -> bool {
    code.match_indices(word).any(|(at, _)| {
        !code[..at].ends_with(|it: char| it.is_alphanumeric() || it == '_' || it == '.')
            && code[at + word.len()..].trim_start().starts_with(next)
    })
}

/// The parts between the `sign`s that are outside brackets and strings. `None` if the brackets
/// don't pair up, or if something might bind more loosely than `||`.
fn split<'t>(text: &'t str, sign: &str) -> Option<Vec<&'t str>> {
    let mut parts = Vec::new();
    let mut start = 0;
    let mut depth = 0_usize;
    let mut quote = None;
    let mut letters = text.char_indices();
    while let Some((at, letter)) = letters.next() {
        let compares =
            || text[..at].ends_with(['=', '!', '<', '>']) || text[at..].starts_with("==");
        match letter {
            '\\' => _ = letters.next(),
            _ if quote.is_some() => quote = quote.filter(|&it| it != letter),
            '\'' | '"' | '`' => quote = Some(letter),
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth = depth.checked_sub(1)?,
            _ if depth > 0 => {}
            '?' | ',' | ';' => return None,
            '=' if !compares() => return None,
            _ if at >= start && text[at..].starts_with(sign) => {
                parts.push(&text[start..at]);
                start = at + sign.len();
            }
            _ => {}
        }
    }
    parts.push(&text[start..]);
    (depth == 0 && quote.is_none()).then_some(parts)
}
