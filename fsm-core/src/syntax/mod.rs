//! Turns tokens into a syntax tree, going on at the next item after each mistake.

mod assertion;
mod brackets;
pub mod conditional;
mod cursor;
mod events;
mod header;
mod hosting;
mod item;
pub(crate) mod meta;
mod rule;
mod rust;
pub mod tree;

use std::collections::BTreeSet;

use proc_macro2::{Span, TokenStream, TokenTree};

use self::cursor::Cursor;
use crate::chart::StateKind;
use crate::diagnostic::{Diagnostic, Diagnostics, Location};
use crate::tokens;

type Parsed<T> = Result<T, Box<Diagnostic>>;

/// Parses one machine.
#[derive(Default)]
struct Parser {
    diagnostics: Diagnostics,
    skipped_names: BTreeSet<String>,
    states: usize,
    /// How many items were written as a struct's fields are.
    stray_fields: usize,
    rules: usize,
    /// Set on passing a limit. The rest of the machine is not read.
    refusal: Option<Diagnostic>,
}

/// Each machine of the input, unless it is past saving, with its mistakes.
pub fn parse(input: TokenStream) -> Vec<(Option<tree::Machine>, Diagnostics)> {
    let mut cursor = match brackets::open(input) {
        Ok(inside) => Cursor::new(inside, Span::call_site()),
        Err(mistake) => return vec![refused(*mistake)],
    };
    if cursor.is_empty() {
        let mistake = Diagnostic::error(Span::call_site(), "expected a machine");
        return vec![refused(mistake.help("write `machine Name { state First; }`"))];
    }
    let mut machines = Vec::new();
    while !cursor.is_empty() {
        let mut parser = Parser::default();
        match (parser.machine(&mut cursor), parser.refusal) {
            (Ok(machine), None) => machines.push((Some(machine), parser.diagnostics)),
            (Ok(_), Some(mistake)) => machines.push(refused(mistake)),
            (Err(mistake), _) => {
                machines.push(refused(*mistake));
                let next = cursor
                    .rest()
                    .iter()
                    .skip(1)
                    .position(|token| tokens::is_word(Some(token), "machine"));
                cursor.skip(next.map_or(cursor.rest().len(), |skipped| skipped + 1));
            }
        }
    }
    machines
}

fn refused(mistake: Diagnostic) -> (Option<tree::Machine>, Diagnostics) {
    let mut diagnostics = Diagnostics::default();
    diagnostics.push(mistake);
    (None, diagnostics)
}

impl Parser {
    fn machine(&mut self, cursor: &mut Cursor) -> Parsed<tree::Machine> {
        let attributes = cursor.attributes()?;
        let start = Location::from(cursor.rest()).first;
        let visibility = cursor.visibility()?;
        let is_async = cursor.eat_word("async");
        if !cursor.eat_word("machine") {
            let mistake =
                cursor.expected("`machine`").help("a chart is written `machine Name { … }`");
            match cursor.rest() {
                [TokenTree::Ident(word), TokenTree::Ident(_), ..] if word != "state" => {
                    cursor.skip(1)
                }
                [TokenTree::Ident(_), TokenTree::Group(_)] => {}
                _ => return Err(mistake.into()),
            }
            self.diagnostics.push(mistake.harmless_to_code());
        }
        let name = cursor.name("the machine's name")?;
        let mut generics = rust::generics(cursor)?;
        let parameters = self.parameters(cursor);
        generics.where_clause = rust::where_clause(cursor)?;
        let body =
            cursor.eat_body().ok_or_else(|| cursor.expected("the machine's body, `{ … }`"))?;
        let root =
            tree::State { kind: StateKind::Plain, name, parameters, items: self.items(body, 0) };
        self.count_items(&root);
        let skipped_names = std::mem::take(&mut self.skipped_names);
        Ok(tree::Machine { attributes, start, visibility, is_async, generics, root, skipped_names })
    }

    fn skip_names(&mut self, skipped: &[TokenTree]) {
        tokens::each_name(skipped.iter().cloned(), &mut |name| {
            self.skipped_names.insert(tokens::plain_name(name));
        });
    }

    /// Ends an item. A missing `;` before the next item is reported, and parsing goes on.
    fn semicolon(&mut self, cursor: &mut Cursor) -> Parsed<()> {
        if cursor.eat(";") {
            return Ok(());
        }
        let mistake = if cursor.eat(",") {
            Diagnostic::error(cursor.previous_span(), "expected `;`, found `,`")
                .help("the items of a chart end with `;`")
        } else if cursor.is_empty() || item::starts_item(cursor.rest()) {
            Diagnostic::error(cursor.previous_span(), "expected `;` after this").help("add `;`")
        } else {
            return Err(cursor.expected("`;`"));
        };
        self.diagnostics.push(mistake.harmless_to_code());
        Ok(())
    }
}
