//! Parses `use`, which runs another machine inside a state.

use proc_macro2::{Delimiter, TokenTree};

use super::cursor::Cursor;
use super::tree::{Field, Tokens, Use};
use super::{Parsed, Parser, rust};
use crate::diagnostic::Diagnostic;
use crate::tokens;

const FORM: &str = "write `use name: Machine(arguments);`";

impl Parser {
    pub(super) fn sub_machine(&mut self, cursor: &mut Cursor, visibility: Tokens) -> Parsed<Use> {
        self.count_rule(cursor);
        let keyword = cursor.previous_span();
        let is_async = cursor.eat_word("async");
        if tokens::operator(cursor.rest().get(1..).unwrap_or_default()) == "::" || cursor.sees("::")
        {
            let mistake = Diagnostic::error(keyword, "in a chart, `use` runs another machine");
            let help = "put imports outside `fsm!`, or write `use name: path::Machine;` in a state";
            return Err(mistake.help(help).into());
        }
        let name = cursor.name("a name for the sub-machine")?;
        if !cursor.eat(":") {
            let message = "a sub-machine needs a name and a type";
            return Err(Diagnostic::error(&name, message).help(FORM).into());
        }
        let ty = match path_len(cursor.rest()) {
            0 => return Err(cursor.expected("a machine's type").help(FORM).into()),
            len => cursor.take(len),
        };
        rust::parse(&ty, <syn::Type as syn::parse::Parse>::parse)?;
        let arguments = cursor.eat_group(Delimiter::Parenthesis).map(|it| tokens::contents(&it));
        let place =
            if cursor.eat_word("with") { Some(cursor.expression("a place")?) } else { None };
        self.semicolon(cursor)?;
        let field = Field { visibility, name, ty, is_var: false };
        Ok(Use { field, is_async, arguments: arguments.unwrap_or_default(), place })
    }
}

/// How far a path reaches. As a type, `Attack(1)` would be taken for `Fn(u8)`.
fn path_len(tokens: &[TokenTree]) -> usize {
    let mut at = 0;
    let mut needs_name = true;
    while let Some(token) = tokens.get(at) {
        let is_name = matches!(token, TokenTree::Ident(_))
            || tokens::as_group(Some(token), Delimiter::None).is_some();
        let len = match tokens::operator(&tokens[at..]) {
            "::" => 2,
            "<" | "<<" => tokens::angle_brackets_len(&tokens[at..]).unwrap_or(0),
            _ => usize::from(is_name && needs_name),
        };
        if len == 0 {
            break;
        }
        needs_name = tokens::operator(&tokens[at..]) == "::";
        at += len;
    }
    at
}
