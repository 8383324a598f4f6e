//! Prints tokens as a person would space them.
//!
//! `TokenStream::to_string` spaces differently inside and outside the compiler. This printer gives
//! the same text in both, so the macro and `cargo fsm` draw the same diagrams.

use proc_macro2::{Delimiter, Group, TokenTree};

use super::{angle_brackets_len, as_group, contents, is_capitalised, is_punct, operator};

/// The tokens on one line, without their attributes and doc comments.
pub fn print(tokens: &[TokenTree]) -> String {
    let mut text = String::new();
    write(tokens, &mut text);
    text
}

/// What came last, as far as the next space depends on it.
#[derive(Clone, Copy, PartialEq)]
enum Last {
    /// Nothing, or a prefix that sticks to what follows.
    Sticky,
    /// An operator or keyword that a space follows.
    Loose,
    Operand,
}

fn write(tokens: &[TokenTree], text: &mut String) {
    const KEYWORDS: [&str; 16] = [
        "as", "break", "const", "dyn", "else", "for", "if", "impl", "in", "let", "match", "move",
        "mut", "ref", "return", "while",
    ];
    let mut at = 0;
    let mut last = Last::Sticky;
    let mut generics_end = 0;
    let mut in_closure_head = false;
    while let Some(token) = tokens.get(at) {
        let spaced = |text: &mut String, wanted: bool| {
            text.extend((wanted && last != Last::Sticky).then_some(' '))
        };
        let mut len = 1;
        last = match token {
            TokenTree::Ident(word) => {
                let word = word.to_string();
                spaced(text, true);
                text.push_str(&word);
                if KEYWORDS.contains(&word.as_str()) { Last::Loose } else { Last::Operand }
            }
            TokenTree::Literal(literal) => {
                spaced(text, true);
                text.push_str(&literal.to_string());
                Last::Operand
            }
            TokenTree::Group(group) => {
                let is_suffix =
                    matches!(group.delimiter(), Delimiter::Parenthesis | Delimiter::Bracket);
                spaced(text, !(is_suffix && last == Last::Operand));
                write_group(group, text);
                Last::Operand
            }
            TokenTree::Punct(_)
                if is_punct(Some(token), '#')
                    && as_group(tokens.get(at + 1), Delimiter::Bracket).is_some() =>
            {
                len = 2;
                last
            }
            TokenTree::Punct(punct) => {
                let mut mark = operator(&tokens[at..]);
                let follows_type = matches!(tokens.get(at.wrapping_sub(1)), Some(TokenTree::Ident(name)) if is_capitalised(name) && name.to_string().chars().any(char::is_lowercase));
                if punct.as_char() == '<'
                    && at >= generics_end
                    && (last != Last::Operand || follows_type)
                {
                    // Looking only a little way ahead keeps the printer linear.
                    let near = &tokens[at..tokens.len().min(at + 64)];
                    generics_end = angle_brackets_len(near).map_or(0, |len| at + len);
                }
                let in_generics = at < generics_end && matches!(punct.as_char(), '<' | '>');
                if in_generics {
                    mark = &mark[..1];
                }
                len = mark.len().max(1);
                let (space_before, next) = match mark {
                    "<" if in_generics => (last == Last::Loose, Last::Sticky),
                    ">" if in_generics => (false, Last::Operand),
                    "," | ";" | ":" => (false, Last::Loose),
                    "?" => (false, Last::Operand),
                    "." | "::" | ".." | "..=" => (last == Last::Loose, Last::Sticky),
                    "!" if last == Last::Operand => (false, Last::Sticky),
                    "|" if in_closure_head || last != Last::Operand => {
                        in_closure_head = !in_closure_head;
                        if in_closure_head { (true, Last::Sticky) } else { (false, Last::Loose) }
                    }
                    "'" | "$" => (true, Last::Sticky),
                    "!" | "-" | "*" | "&" | "&&" if last != Last::Operand => (true, Last::Sticky),
                    _ => (true, Last::Loose),
                };
                spaced(text, space_before);
                text.push_str(mark);
                next
            }
        };
        at += len;
    }
}

fn write_group(group: &Group, text: &mut String) {
    let mut inner = contents(group);
    if inner.len() > 2 && is_punct(inner.last(), ',') {
        inner.pop();
    }
    let (open, close) = match group.delimiter() {
        Delimiter::Parenthesis => ("(", ")"),
        Delimiter::Bracket => ("[", "]"),
        Delimiter::Brace if inner.is_empty() => ("{", "}"),
        Delimiter::Brace => ("{ ", " }"),
        Delimiter::None => ("", ""),
    };
    text.push_str(open);
    write(&inner, text);
    text.push_str(close);
}

#[cfg(test)]
mod tests {
    use proc_macro2::TokenStream;

    #[test]
    fn prints_tidy_code_as_it_was_written() {
        for code in [
            "body.distance_to_player() < 6.0 && !(a || *b)",
            "let Some(at) = tank.sees() && at.x > -1.0",
            "Shot { damage: 1..=3, .. } | Recall",
            "items.iter().map(|x| x.0 * 2).sum::<Vec<u8>>() >= MAX",
            "raise!(Ping(&mut buffer[..n]))?; x += 1",
            "Option<&'a str>",
            "LIMIT < 3 && x > 2",
        ] {
            let tokens: Vec<_> = code.parse::<TokenStream>().unwrap().into_iter().collect();
            assert_eq!(super::print(&tokens), code);
        }
    }
}
