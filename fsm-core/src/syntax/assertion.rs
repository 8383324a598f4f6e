//! Parses what follows `assert`.

use proc_macro2::TokenTree;

use super::Parsed;
use super::cursor::Cursor;
use super::tree::Assertion;
use crate::chart::AssertionKind;
use crate::diagnostic::Diagnostic;
use crate::suggest;
use crate::tokens::{is_word, pieces};

const FORMULA: &str = "a formula over `active!(…)` and `var`s";
const TIMED: &str = "write, for example, `assert active!(Burning) for at most 30min;`";

pub fn assertion(cursor: &mut Cursor) -> Parsed<Assertion> {
    let rest = cursor.rest();
    let len = pieces::expression(rest).len;
    if len > 0 && is_word(rest.get(len), "for") && !is_word(rest.first(), "never") {
        return timed(cursor);
    }
    let words = AssertionKind::UNTIMED.map(AssertionKind::word);
    let Some(kind) = AssertionKind::UNTIMED.into_iter().find(|kind| cursor.eat_word(kind.word()))
    else {
        let written = cursor.peek().map(ToString::to_string).unwrap_or_default();
        let help = match suggest::nearest(&written, words) {
            Some(meant) => format!("did you mean `{meant}`?"),
            None => "write, for example, `assert never active!(Firing) && active!(Stunned);`, or `assert active!(Firing) for at most 2s;`".to_owned(),
        };
        let mistake = cursor.expected("`never`, `reachable` or `recoverable`");
        // Or it would be read as the start of a rule.
        if cursor.eat_word("always") {
            return Err(mistake.help("say what never happens: `assert never !(…);`").into());
        }
        return Err(mistake.help(help).into());
    };
    let formula = cursor.expression(FORMULA)?;
    if cursor.eat_word("for") {
        let message = format!("`{}` takes no time", kind.word());
        return Err(Diagnostic::error(cursor.previous_span(), message).help(TIMED).into());
    }
    Ok(Assertion { kind, formula, limit: None })
}

fn timed(cursor: &mut Cursor) -> Parsed<Assertion> {
    let formula = cursor.expression(FORMULA)?;
    cursor.skip(1);
    let has_at = cursor.eat_word("at");
    let kind = if has_at && cursor.eat_word("most") {
        AssertionKind::AtMost
    } else if has_at && cursor.eat_word("least") {
        AssertionKind::AtLeast
    } else {
        return Err(cursor.expected("`at most` or `at least`").help(TIMED).into());
    };
    let written = super::rule::duration(cursor)?;
    let [TokenTree::Literal(limit)] = &written[..] else {
        let message = "the time of an assertion is a literal, since it is checked at compile time";
        return Err(Diagnostic::error(&written[..], message).help(TIMED).into());
    };
    Ok(Assertion { kind, formula, limit: Some(limit.clone()) })
}
