//! Parses the items that belong to the machine as a whole.

use proc_macro2::{Delimiter, Ident, TokenTree};

use super::cursor::Cursor;
use super::tree::Header;
use super::{Parsed, Parser};
use crate::diagnostic::Diagnostic;
use crate::tokens;

impl Parser {
    pub(super) fn header(&mut self, cursor: &mut Cursor, word: &str) -> Parsed<Header> {
        let (parsed, form) = match word {
            "events"
                if !cursor.sees(":")
                    || tokens::as_group(cursor.rest().get(1), Delimiter::Brace).is_some() =>
            {
                return self.declared_events(cursor);
            }
            "context" => (self.context(cursor), "context name: Type;"),
            "events" => (typed(cursor).map(Header::ExistingEvents), "events: Enum;"),
            "time" => (typed(cursor).map(Header::Time), "time: Millis;"),
            _ => (typed(cursor).map(Header::Error), "error: Type;"),
        };
        let header = parsed.map_err(|mistake| match mistake.help {
            Some(_) => mistake,
            None => mistake.help(format!("write `{form}`")).into(),
        })?;
        self.semicolon(cursor)?;
        Ok(header)
    }

    /// An invalid one keeps its type if it can, so that the machine's methods still take a context.
    fn context(&mut self, cursor: &mut Cursor) -> Parsed<Header> {
        let keyword = cursor.previous_span();
        let has_name = matches!(cursor.rest(), [TokenTree::Ident(name), rest @ ..]
            if tokens::operator(rest) == ":" || !(tokens::is_capitalised(name) || name == "impl" || name == "dyn" || tokens::operator(rest) == "::"));
        let (name, mistake) = if has_name {
            let name = cursor.name("a name for the context")?;
            (name, (!cursor.sees(":")).then(|| *cursor.expected("`:`")))
        } else {
            let mistake = Diagnostic::error(
                keyword,
                "the context needs a name, for guards and actions to use",
            );
            (Ident::new("context", keyword), Some(mistake))
        };
        let _ = cursor.eat(":") || cursor.eat("=");
        let ty = cursor.ty()?;
        if let Some(mistake) = mistake {
            self.diagnostics
                .push(mistake.help(format!("write `context name: {};`", tokens::print(&ty))));
        }
        Ok(Header::Context(name, ty))
    }
}

fn typed(cursor: &mut Cursor) -> Parsed<Vec<TokenTree>> {
    cursor.expect(":")?;
    cursor.ty()
}
