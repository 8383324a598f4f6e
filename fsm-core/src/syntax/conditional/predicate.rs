//! Works out whether a predicate holds, and gathers the options that it tests.

use proc_macro2::{Delimiter, TokenStream, TokenTree};

use super::Configured;
use crate::diagnostic::Diagnostic;
use crate::syntax::meta::Meta;
use crate::{limits, tokens};

/// A configuration option, which a build has on or off.
pub struct Switch {
    /// `unix` or `feature="radio"`.
    pub name: String,
    pub tokens: TokenStream,
}

const FORMS: &str =
    "write `name` or `name = \"value\"`, and combine them with `all(…)`, `any(…)` and `not(…)`";

impl Configured {
    pub(super) fn cfg_holds(&mut self, meta: &Meta) -> bool {
        if let ([_, _], [predicate]) = (&meta.tokens[..], &meta.list[..]) {
            return self.holds(predicate);
        }
        let help = "write `#[cfg(feature = \"name\")]`, and join several with `all(…)` or `any(…)`";
        self.mistake(&meta.tokens, "`cfg` takes one predicate", help)
    }

    pub(super) fn holds(&mut self, predicate: &[TokenTree]) -> bool {
        let mistakes = self.mistakes.len();
        // An item with a mistake in its predicate stays, so that what names it gets no error.
        self.value(predicate) || self.on.is_none() || self.mistakes.len() > mistakes
    }

    fn value(&mut self, written: &[TokenTree]) -> bool {
        let predicate = &tokens::open_fragment(written.to_vec())[..];
        match predicate {
            [TokenTree::Ident(word)] if word == "true" || word == "false" => word == "true",
            [TokenTree::Ident(name)] => self.is_on(tokens::plain_name(name), predicate),
            [TokenTree::Ident(name), equals, value] if tokens::is_punct(Some(equals), '=') => {
                let name = tokens::plain_name(name);
                match syn::parse2::<syn::LitStr>(value.clone().into()) {
                    Ok(text) => self.is_on(format!("{name}=\"{}\"", text.value()), predicate),
                    Err(_) => {
                        let help =
                            format!("write `{name} = \"{}\"`", tokens::print(&predicate[2..]));
                        self.mistake(&predicate[2..], "the value of an option is a string", &help)
                    }
                }
            }
            [TokenTree::Ident(word), TokenTree::Group(list)]
                if list.delimiter() == Delimiter::Parenthesis =>
            {
                let mut count = 0;
                let mut holding = 0;
                for operand in tokens::split(&tokens::contents(list), ',') {
                    count += 1;
                    holding += usize::from(self.value(operand));
                }
                match word.to_string().as_str() {
                    "all" => holding == count,
                    "any" => holding > 0,
                    "not" if count == 1 => holding == 0,
                    "not" => self.mistake(
                        predicate,
                        "`not` takes one predicate",
                        "write `not(any(…))` or `not(all(…))`",
                    ),
                    word => self.mistake(
                        predicate,
                        &format!("there is no predicate `{word}(…)`"),
                        FORMS,
                    ),
                }
            }
            _ => self.mistake(predicate, "this is not a predicate of `cfg`", FORMS),
        }
    }

    fn is_on(&mut self, name: String, written: &[TokenTree]) -> bool {
        if let Some(on) = &self.on {
            return on.contains(&name);
        }
        if self.refusal.is_none() && !self.switches.iter().any(|known| known.name == name) {
            if self.switches.len() == limits::CFG_OPTIONS {
                let message = format!(
                    "a machine tests at most {} `cfg` options, and this is one more",
                    limits::CFG_OPTIONS
                );
                let help =
                    "let one feature stand for several, or split the chart into several machines";
                self.refusal = Some(Diagnostic::error(written, message).help(help));
            }
            self.switches.push(Switch { name, tokens: written.iter().cloned().collect() });
        }
        true
    }

    fn mistake(&mut self, at: &[TokenTree], message: &str, help: &str) -> bool {
        self.mistakes.push(Diagnostic::error(at, message).help(help).harmless_to_code());
        true
    }
}
