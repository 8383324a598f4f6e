//! The parts of a chart that are Rust's own grammar, which syn parses.

use proc_macro2::{Delimiter, Ident, TokenTree};
use syn::parse::{Parse, Parser};
use syn::punctuated::Punctuated;

use super::Parsed;
use super::cursor::Cursor;
use crate::diagnostic::{Diagnostic, Location};
use crate::{limits, tokens};

pub fn parse<P: Parser>(input: &[TokenTree], parser: P) -> Parsed<P::Output> {
    if depth(input) > limits::TYPE_DEPTH {
        let mistake = Diagnostic::error(
            input,
            format!("a type here is nested more than {} deep", limits::TYPE_DEPTH),
        );
        return Err(mistake.help("give it a name with `type`, outside the machine").into());
    }
    parser.parse2(input.iter().cloned().collect()).map_err(|error| {
        let message = error.to_string();
        let at = if message.starts_with("unexpected end") {
            Location::from(input)
        } else {
            error.span().into()
        };
        Diagnostic::error(at, message).into()
    })
}

/// An upper bound on how deeply syn would recurse.
fn depth(input: &[TokenTree]) -> usize {
    let mut deepest = 0;
    let mut run = 0;
    let mut angles = 0_usize;
    for (at, token) in input.iter().enumerate() {
        match token {
            TokenTree::Group(group) => {
                deepest = deepest.max(run + 1 + depth(&tokens::contents(group)))
            }
            TokenTree::Punct(punct) => match punct.as_char() {
                ',' if angles == 0 => run = 0,
                ',' | ':' | '#' | '\'' => {}
                '>' if tokens::is_punct(input.get(at.wrapping_sub(1)), '-') => {}
                '>' => angles = angles.saturating_sub(1),
                mark => {
                    angles += usize::from(mark == '<');
                    run += 1;
                }
            },
            _ => {}
        }
        deepest = deepest.max(run);
    }
    deepest
}

pub fn check_name(name: &Ident, word: &str, what: &str) -> Parsed<()> {
    const KEYWORDS: [&str; 46] = [
        "abstract", "as", "async", "await", "become", "box", "break", "const", "continue", "do",
        "dyn", "else", "enum", "extern", "false", "final", "fn", "for", "if", "impl", "in", "let",
        "loop", "macro", "match", "mod", "move", "mut", "override", "priv", "pub", "ref", "return",
        "static", "struct", "trait", "true", "try", "type", "typeof", "unsafe", "unsized", "use",
        "virtual", "where", "while",
    ];
    if matches!(word.as_bytes(), [b'A'..=b'Z', ..]) && word != "Self" {
        return Ok(());
    }
    let help = match word {
        "self" | "Self" | "super" | "crate" | "$crate" | "_" => "choose another name".to_owned(),
        word if word == "yield" || KEYWORDS.contains(&word) => {
            format!("to use it as a name, write `r#{word}`")
        }
        _ => return Ok(()),
    };
    Err(Diagnostic::error(name, format!("expected {what}, found the keyword `{word}`"))
        .help(help)
        .into())
}

pub fn generics(cursor: &mut Cursor) -> Parsed<syn::Generics> {
    if !tokens::is_punct(cursor.peek(), '<') {
        return Ok(syn::Generics::default());
    }
    let Some(len) = tokens::angle_brackets_len(cursor.rest()) else {
        return Err(Diagnostic::error(cursor.span(), "this `<` has no `>`").into());
    };
    let generics = cursor.take(len);
    // Each parameter is measured alone, so that a long list does not count as a deep one.
    let parameters = parse(&generics[1..len - 1], Punctuated::parse_terminated)?;
    Ok(syn::Generics {
        lt_token: Some(Default::default()),
        params: parameters,
        gt_token: Some(Default::default()),
        where_clause: None,
    })
}

pub fn where_clause(cursor: &mut Cursor) -> Parsed<Option<syn::WhereClause>> {
    if !cursor.sees_word("where") {
        return Ok(None);
    }
    let rest = cursor.rest();
    let is_body = |at: &usize| {
        tokens::as_group(rest.get(*at), Delimiter::Brace).is_some()
            && !tokens::is_punct(rest.get(at + 1), '>')
    };
    let len = (0..rest.len()).find(is_body).unwrap_or(rest.len());
    parse(&cursor.take(len), syn::WhereClause::parse).map(Some)
}
