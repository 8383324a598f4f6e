//! Opens every bracket of the input once, and refuses those that are nested too deeply.
//!
//! That comes first and uses no recursion, so that everything after it may recurse.

use proc_macro2::{Delimiter, TokenStream, TokenTree};

use super::Parsed;
use super::tree::Tokens;
use crate::diagnostic::Diagnostic;
use crate::limits;

/// The inside of a bracket. Asking the compiler for it a second time would be slow.
#[derive(Default)]
pub struct Inside {
    pub tokens: Tokens,
    /// The insides of the braces among the tokens, each with its position.
    pub braces: Vec<(usize, Inside)>,
    /// There is a `macro_rules!` fragment among the tokens.
    pub has_fragment: bool,
}

pub fn open(input: TokenStream) -> Parsed<Inside> {
    let inside =
        |stream: TokenStream| Inside { tokens: stream.into_iter().collect(), ..Inside::default() };
    let mut outers = Vec::new();
    let mut current = inside(input);
    let mut at = 0;
    loop {
        let mut rest = &current.tokens[at..];
        while let [TokenTree::Ident(_) | TokenTree::Punct(_) | TokenTree::Literal(_), later @ ..] =
            rest
        {
            (rest, at) = (later, at + 1);
        }
        if let [TokenTree::Group(group), ..] = rest {
            if outers.len() >= limits::BRACKETS {
                let message = format!(
                    "this is nested too deeply: the limits are {} levels of states, and {} of brackets in all",
                    limits::NESTING,
                    limits::BRACKETS
                );
                let help = "flatten the chart, or move deep code into a function";
                return Err(Diagnostic::error(group.span_open(), message).help(help).into());
            }
            let delimiter = group.delimiter();
            let inner = inside(group.stream());
            outers.push((
                std::mem::replace(&mut current, inner),
                std::mem::take(&mut at),
                delimiter,
            ));
        } else if let Some((outer, position, delimiter)) = outers.pop() {
            let inner = std::mem::replace(&mut current, outer);
            match delimiter {
                Delimiter::Brace => current.braces.push((position, inner)),
                Delimiter::None => current.has_fragment = true,
                Delimiter::Parenthesis | Delimiter::Bracket => {}
            }
            at = position + 1;
        } else {
            return Ok(current);
        }
    }
}
