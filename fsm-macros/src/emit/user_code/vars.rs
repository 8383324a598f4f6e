//! How code that may write to the fields is lent a `var`, and how it reads and sets one.

use fsm_core::chart::{Code, VarId};
use fsm_core::tokens::{self, is_punct, is_word};
use proc_macro2::{Delimiter, Ident, TokenStream, TokenTree};
use quote::{quote, quote_spanned};

use super::UserCode;
use crate::emit::rust::{append, near, number};

/// The standard macros that move or compare a bare argument. Those that format one can have the name.
const TAKE_VALUES: [&str; 7] =
    ["assert_eq", "assert_ne", "debug_assert_eq", "debug_assert_ne", "dbg", "matches", "vec"];

/// The brackets around some tokens.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Around {
    /// Those of a macro that is not ours.
    Macro,
    /// Braces after a name with a capital, which may be a struct's.
    Fields,
    Other,
}

impl Around {
    pub fn of(tokens: &[TokenTree], at: usize, is_macro: bool) -> Self {
        let is_brace = tokens::as_group(tokens.get(at), Delimiter::Brace).is_some();
        match tokens.get(at.wrapping_sub(1)) {
            _ if is_macro
                && TAKE_VALUES.iter().any(|it| is_word(tokens.get(at.wrapping_sub(2)), it)) =>
            {
                Self::Other
            }
            _ if is_macro => Self::Macro,
            Some(TokenTree::Ident(name)) if is_brace && tokens::is_capitalised(name) => {
                Self::Fields
            }
            _ => Self::Other,
        }
    }
}

impl UserCode<'_> {
    /// Statements that turn the `&mut` of each `var` into what the code gets.
    pub(super) fn lend_vars(&self, code: &Code) -> TokenStream {
        let mut lets = TokenStream::new();
        if self.chart.vars.is_empty() {
            return lets;
        }
        let private = &self.names.private;
        let followed = code.followed_vars();
        for field in code.fields.iter().map(|&(field, _)| &self.chart[field]) {
            let name = &field.ident;
            let binding = match field.var {
                Some(var) if code.sets.contains(&var) => {
                    let id = number(var.0);
                    quote!(let mut #name = #private::Var::<_, #id>::new(#name);)
                }
                Some(var) if followed.contains(&var) => {
                    let id = number(var.0);
                    quote!(let #name = #private::Var::<_, #id>::new(#name);)
                }
                Some(_) => quote!(let #name = &*#name;),
                None => continue,
            };
            append(&mut lets, binding);
        }
        lets
    }

    /// The one of `vars` that has this name.
    pub(super) fn var_named(&self, name: &Ident, vars: &[VarId]) -> Option<VarId> {
        vars.iter()
            .copied()
            .find(|&it| self.chart[self.chart[it].field].name == tokens::plain_name(name))
    }

    pub(super) fn set_var(
        &self,
        call: &Ident,
        var: VarId,
        name: &Ident,
        value: &[TokenTree],
    ) -> TokenStream {
        let private = &self.names.private;
        // With the type spelled out, a mismatch points at the value.
        let id = number(var.0);
        let ty = &self.chart[self.chart[var].field].ty;
        quote_spanned!(near(call.span())=> #private::Var::<#(#ty)*, #id>::set(#(#value)*, &mut #name))
    }

    /// A `&` of the value, in place of the name of a followed `var` at `at`. `None` where the name means
    /// something else, or the user's macro may need it as it is.
    pub(super) fn read_var(
        &self,
        code: &[TokenTree],
        at: usize,
        around: Around,
        in_macro: bool,
    ) -> Option<TokenStream> {
        let (name, after) = (&code[at], &code[at + 1..]);
        let before = |steps: usize| code.get(at.wrapping_sub(steps));
        let next = tokens::operator(after);
        let is_member = is_punct(before(1), '.') && !is_punct(before(2), '.');
        let in_path = (is_punct(before(1), ':') && is_punct(before(2), ':')) || next == "::";
        let ends_item = after.is_empty() || next == ",";
        let is_left_to_deref = in_macro && (is_punct(before(1), '*') || next == "." || next == "=");
        if is_member
            || in_path
            || next == ":"
            || is_punct(before(1), '\'')
            || is_left_to_deref
            || (around == Around::Macro && ends_item)
        {
            return None;
        }
        let private = &self.names.private;
        let read = quote_spanned!(near(name.span())=> #private::Var::get(&#name));
        let is_shorthand =
            around == Around::Fields && ends_item && (at == 0 || is_punct(before(1), ','));
        Some(if is_shorthand { quote!(#name: #read) } else { read })
    }
}
