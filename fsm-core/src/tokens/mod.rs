//! Reads the user's Rust without parsing it.
//!
//! Expressions, blocks and patterns stay the tokens that the user wrote, so rustc and the editor
//! report on them in place, even while they are half typed.

pub mod pieces;
mod print;

pub use print::print;
use proc_macro2::{Delimiter, Group, Ident, Spacing, TokenTree};

pub fn is_word(token: Option<&TokenTree>, word: &str) -> bool {
    matches!(token, Some(TokenTree::Ident(ident)) if ident == word)
}

pub fn is_punct(token: Option<&TokenTree>, mark: char) -> bool {
    matches!(token, Some(TokenTree::Punct(punct)) if punct.as_char() == mark)
}

pub fn as_group(token: Option<&TokenTree>, delimiter: Delimiter) -> Option<&Group> {
    match token {
        Some(TokenTree::Group(group)) if group.delimiter() == delimiter => Some(group),
        _ => None,
    }
}

/// A name without its `r#`.
pub fn plain_name(ident: &Ident) -> String {
    let name = ident.to_string();
    if let [b'r', b'#', ..] = name.as_bytes() { name[2..].to_owned() } else { name }
}

pub fn is_capitalised(ident: &Ident) -> bool {
    plain_name(ident).starts_with(char::is_uppercase)
}

/// The longest operator that starts at `tokens[0]`; empty if that is not punctuation.
pub fn operator(tokens: &[TokenTree]) -> &'static str {
    let [TokenTree::Punct(first), rest @ ..] = tokens else { return "" };
    let mut second = ' ';
    let mut third = ' ';
    if let (Spacing::Joint, [TokenTree::Punct(next), rest @ ..]) = (first.spacing(), rest) {
        second = next.as_char();
        if let (Spacing::Joint, [TokenTree::Punct(last), ..]) = (next.spacing(), rest) {
            third = last.as_char();
        }
    }
    // A `match` on characters is quick even unoptimised, which a search in a list is not.
    macro_rules! longest {
        ($($($mark:literal)+,)*) => {
            match [first.as_char(), second, third] {
                $([$($mark,)+ ..] => concat!($($mark),+),)*
                _ => "",
            }
        };
    }
    longest! {
        '<' '<' '=', '>' '>' '=', '.' '.' '=', '.' '.' '.',
        ':' ':', '-' '>', '=' '>', '=' '=', '!' '=', '<' '=', '>' '=', '&' '&', '|' '|', '+' '=',
        '-' '=', '*' '=', '/' '=', '%' '=', '^' '=', '&' '=', '|' '=', '<' '<', '>' '>', '.' '.',
        '=', '<', '>', '!', '~', '+', '-', '*', '/', '%', '^', '&', '|', '@', '.', ',', ';', ':',
        '#', '$', '?', '\'',
    }
}

/// The tokens in a group, with `macro_rules!` fragments of a single token unwrapped.
pub fn contents(group: &Group) -> Vec<TokenTree> {
    unwrap_fragments(group.stream())
}

/// Unwraps the `macro_rules!` fragments whose wrapping means nothing: those of one token or none,
/// visibilities and lifetimes.
pub fn unwrap_fragments(tokens: impl IntoIterator<Item = TokenTree>) -> Vec<TokenTree> {
    let tokens: Vec<_> = tokens.into_iter().collect();
    let mut rest = &tokens[..];
    while let [token, later @ ..] = rest
        && !matches!(token, TokenTree::Group(it) if matches!(it.delimiter(), Delimiter::None))
    {
        rest = later;
    }
    if rest.is_empty() {
        return tokens;
    }
    let mut unwrapped = Vec::new();
    for token in tokens {
        match as_group(Some(&token), Delimiter::None).map(contents) {
            Some(inner)
                if inner.len() <= 1
                    || (inner.len() == 2
                        && (is_word(inner.first(), "pub") || is_punct(inner.first(), '\''))) =>
            {
                unwrapped.extend(inner);
            }
            _ => unwrapped.push(token),
        }
    }
    unwrapped
}

/// The inside of `tokens`, if they are a single `macro_rules!` fragment; else the tokens.
pub fn open_fragment(mut tokens: Vec<TokenTree>) -> Vec<TokenTree> {
    while let (1, Some(fragment)) = (tokens.len(), as_group(tokens.first(), Delimiter::None)) {
        tokens = contents(fragment);
    }
    tokens
}

/// Cuts at each `mark`, and leaves out empty parts.
pub fn split(tokens: &[TokenTree], mark: char) -> impl Iterator<Item = &[TokenTree]> {
    tokens.split(move |token| is_punct(Some(token), mark)).filter(|part| !part.is_empty())
}

/// Calls `visit` with every name in `tokens`, at any depth.
pub fn each_name(tokens: impl IntoIterator<Item = TokenTree>, visit: &mut impl FnMut(&Ident)) {
    for token in tokens {
        match token {
            TokenTree::Ident(name) => visit(&name),
            TokenTree::Group(group) => each_name(group.stream(), visit),
            _ => {}
        }
    }
}

/// How many tokens reach from the `<` at `tokens[0]` to its `>`, both included.
pub fn angle_brackets_len(tokens: &[TokenTree]) -> Option<usize> {
    let mut depth = 0_usize;
    let mut at = 0;
    while at < tokens.len() {
        match operator(&tokens[at..]) {
            "->" => at += 1,
            ";" | "=>" => return None,
            _ if is_punct(tokens.get(at), '<') => depth += 1,
            _ if is_punct(tokens.get(at), '>') => depth = depth.checked_sub(1)?,
            _ => {}
        }
        at += 1;
        if depth == 0 {
            return Some(at);
        }
    }
    None
}

/// The brackets of a macro call, if `name` and the tokens after it are one.
pub fn macro_arguments<'a>(name: &Ident, after: &'a [TokenTree]) -> Option<&'a Group> {
    const BEFORE_NOT: [&str; 6] = ["if", "while", "match", "return", "in", "break"];
    let [bang, TokenTree::Group(arguments), ..] = after else { return None };
    (is_punct(Some(bang), '!') && !BEFORE_NOT.iter().any(|word| name == word)).then_some(arguments)
}

/// The timer's name and the time in `start!`, `stop!` or `remaining!`, if the call has that form.
pub fn timer_arguments<'a>(
    name: &Ident,
    arguments: &'a [TokenTree],
) -> Option<(&'a Ident, &'a [TokenTree])> {
    if !["start", "stop", "remaining"].iter().any(|word| name == word) {
        return None;
    }
    name_and_rest(arguments)
}

/// The name and the event in what may be a `send!`.
pub fn send_arguments<'a>(
    name: &Ident,
    arguments: &'a [TokenTree],
) -> Option<(&'a Ident, &'a [TokenTree])> {
    (name == "send").then(|| name_and_rest(arguments))?
}

/// The arguments of a macro that takes a name, and perhaps more after a comma.
pub fn name_and_rest(arguments: &[TokenTree]) -> Option<(&Ident, &[TokenTree])> {
    let arguments =
        if is_punct(arguments.last(), ',') { &arguments[..arguments.len() - 1] } else { arguments };
    match arguments {
        [TokenTree::Ident(name)] => Some((name, &[])),
        [TokenTree::Ident(name), comma, rest @ ..] if is_punct(Some(comma), ',') => {
            Some((name, rest))
        }
        _ => None,
    }
}

/// Whether these brackets only group a pattern, and make no tuple.
pub fn is_grouping(group: &Group) -> bool {
    matches!(group.delimiter(), Delimiter::Parenthesis | Delimiter::None)
        && !group.stream().into_iter().any(|token| is_punct(Some(&token), ','))
}

/// Cuts one alternative of a pattern into its `name @`s, if any, and what it matches.
pub fn split_binder(alternative: &[TokenTree]) -> (&[TokenTree], &[TokenTree]) {
    let last_at = alternative.iter().rposition(|token| is_punct(Some(token), '@'));
    alternative.split_at(last_at.map_or(0, |at| at + 1))
}

/// Whether a name at any depth passes `test`, which also gets the tokens after it.
pub fn has_name(code: &[TokenTree], test: &dyn Fn(&Ident, &[TokenTree]) -> bool) -> bool {
    code.iter().enumerate().any(|(at, token)| match token {
        TokenTree::Ident(name) => test(name, &code[at + 1..]),
        TokenTree::Group(group) => has_name(&contents(group), test),
        _ => false,
    })
}
