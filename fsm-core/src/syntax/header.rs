//! Parses the items that belong to the machine as a whole.

use proc_macro2::{Delimiter, TokenTree};

use super::cursor::Cursor;
use super::tree::Header;
use super::{Parsed, Parser, rust};
use crate::chart::AssertionKind;
use crate::suggest;

impl Parser {
    pub(super) fn header(&mut self, cursor: &mut Cursor, word: &str) -> Parsed<Header> {
        let (parsed, form) = match word {
            "events" if !cursor.sees(":") => return declared_events(cursor),
            "assert" => (Ok(assertion(cursor)?), ""),
            "context" => (context(cursor), "context name: Type;"),
            "events" => (typed(cursor).map(Header::ExistingEvents), "events: Enum;"),
            "time" => (typed(cursor).map(Header::Time), "time: Millis;"),
            _ => (typed(cursor).map(Header::Error), "error: Type;"),
        };
        let header = parsed.map_err(|fault| match fault.help {
            Some(_) => fault,
            None => fault.help(format!("write `{form}`")).into(),
        })?;
        self.semicolon(cursor)?;
        Ok(header)
    }
}

fn typed(cursor: &mut Cursor) -> Parsed<Vec<TokenTree>> {
    cursor.expect(":")?;
    cursor.ty()
}

fn context(cursor: &mut Cursor) -> Parsed<Header> {
    Ok(Header::Context(cursor.name("a name for the context")?, typed(cursor)?))
}

fn declared_events(cursor: &mut Cursor) -> Parsed<Header> {
    let generics = rust::generics(cursor)?;
    let Some(braces) = cursor.eat_group(Delimiter::Brace) else {
        let help = "declare events with `events { First, Second }`, or use an enum of yours with `events: Enum;`";
        return Err(cursor.expected("`{` or `:`").help(help).into());
    };
    Ok(Header::DeclaredEvents(generics, rust::variants(&braces)?))
}

fn assertion(cursor: &mut Cursor) -> Parsed<Header> {
    let Some(kind) = AssertionKind::ALL.into_iter().find(|kind| cursor.eat_word(kind.word()))
    else {
        let written = cursor.peek().map(ToString::to_string).unwrap_or_default();
        let help = match suggest::nearest(&written, AssertionKind::ALL.map(AssertionKind::word)) {
            Some(meant) => format!("did you mean `{meant}`?"),
            None => {
                "write, for example, `assert never active!(Firing) && active!(Stunned);`".to_owned()
            }
        };
        return Err(cursor.expected("`never`, `reachable` or `recoverable`").help(help).into());
    };
    Ok(Header::Assert(kind, cursor.expression("a formula over `active!(…)`")?))
}
