//! What the user's Rust seems to mean, where only rustc could tell for sure.

use std::cell::Cell;

use proc_macro2::{Ident, TokenTree};

use crate::chart::{Chart, Code, EventId, Mention, Raise};
use crate::tokens::{self, has_name, is_punct};

/// Which guesses a model relies on. In place of any other, it lets anything happen.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Trust {
    Nothing,
    /// Those that the generated code can have rustc verify.
    Bindings,
    Likely,
    /// Also those that are often wrong. They only spare a chart an error.
    Everything,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Claim {
    IsBinding,
    IsConstant,
    IsVariant,
    HasOneType,
    HasOneValue,
    IgnoresDraw,
    NeverReturns,
    MayRepeat,
}

#[derive(Clone)]
pub struct Guess {
    /// The least trust that relies on it.
    pub needs: Trust,
    pub claim: Claim,
    pub subject: Vec<TokenTree>,
}

impl Guess {
    pub fn about(name: &Ident, claim: Claim, needs: Trust) -> Self {
        Self { needs, claim, subject: vec![name.clone().into()] }
    }

    pub fn text(&self) -> String {
        let claim = match self.claim {
            Claim::IsBinding => "is a binding, not a constant or a variant",
            Claim::IsConstant => "is a constant, not a binding",
            Claim::IsVariant => "doesn't stand for another variant",
            Claim::HasOneType => "has the same type in every rule",
            Claim::HasOneValue => "keeps its value while rules are picked",
            Claim::IgnoresDraw => "is not changed by the draw of another region's `random`",
            Claim::NeverReturns => "doesn't `return`",
            Claim::MayRepeat => {
                "may be raised any number of times, since it stands in a branch, or after a `?`, a `return` or a macro"
            }
        };
        format!("that `{}` {claim}", tokens::print(&self.subject))
    }
}

/// The guesses that one model had a use for.
pub struct Guesses {
    pub trust: Trust,
    pub met: Vec<Guess>,
    /// Whether the first release may have accepted the chart.
    pub spares_first_release: bool,
}

impl Guesses {
    /// Whether the model may rely on `guess`. With nothing to guess, it may.
    pub fn allow(&mut self, guess: Option<Guess>) -> bool {
        let is_trusted = guess.as_ref().is_none_or(|guess| guess.needs <= self.trust);
        self.met.extend(guess);
        is_trusted
    }
}

/// About a lone name in a pattern that doesn't begin with a capital.
pub fn binding(name: &Ident) -> Guess {
    let is_usual = tokens::plain_name(name).starts_with(|it: char| it.is_lowercase() || it == '_');
    Guess::about(name, Claim::IsBinding, if is_usual { Trust::Bindings } else { Trust::Everything })
}

/// About an event's name that could be a constant. `A` and `F1` are as usual as variants get.
pub fn variant(chart: &Chart, event: EventId) -> Option<Guess> {
    let name = &chart[event].name;
    let is_letter = || {
        tokens::is_capitalised(name) && name.to_string().matches(char::is_alphabetic).count() == 1
    };
    let is_unsure = chart.may_be_constant(event) && !is_letter();
    is_unsure.then(|| Guess::about(name, Claim::IsVariant, Trust::Likely))
}

/// About a part of a guard or an action that may leave the `whole` of it.
pub fn never_returns(code: &[TokenTree], whole: &Code) -> Option<Guess> {
    let needs = if has_name(code, &|name, _| name == "return") {
        Trust::Everything
    } else {
        has_name(code, &|name, after| is_unknown_macro(name, after, whole))
            .then_some(Trust::Likely)?
    };
    Some(Guess { needs, claim: Claim::NeverReturns, subject: code.to_vec() })
}

/// About a `raise!` that is not certain. This is seldom so, but charts have compiled by it.
pub fn unsure_raise(raise: &Raise) -> Guess {
    let subject = tokens::contents(&raise.arguments);
    Guess { needs: Trust::Everything, claim: Claim::MayRepeat, subject }
}

/// About a condition that seems to read a clock, an atomic, a pin or dice, or that hides its code.
pub fn one_value(code: &Code) -> Option<Guess> {
    const CALLS: [&str; 7] =
        ["now", "elapsed", "load", "read_volatile", "is_high", "is_low", "random"];
    let varies = |name: &Ident, after: &[TokenTree]| {
        let is_call =
            matches!(after.first(), Some(TokenTree::Group(_))) || tokens::operator(after) == "::";
        (is_call && is_among(name, &CALLS)) || is_unknown_macro(name, after, code)
    };
    let guess =
        || Guess { needs: Trust::Likely, claim: Claim::HasOneValue, subject: code.tokens.clone() };
    has_name(&code.tokens, &varies).then(guess)
}

/// About the value of a `let` that binds. How the rule uses a binding can decide the value's type,
/// unless the value is a place such as `context.field`.
pub fn one_type(value: &Code) -> Option<Guess> {
    const GENERIC: [&str; 4] = ["parse", "into", "try_into", "collect"];
    let is_of_place = |token: &TokenTree| match token {
        TokenTree::Punct(mark) => matches!(mark.as_char(), '.' | '*' | '&'),
        token => !matches!(token, TokenTree::Group(_)),
    };
    let has_known_root = value.context.is_some_and(|it| it != Mention::Unused)
        || value.fields.iter().any(|&(_, mention)| mention != Mention::Unused)
        || !value.bindings.is_empty();
    if has_known_root && value.tokens.iter().all(is_of_place) {
        return None;
    }
    let is_inferred = |name: &Ident, after: &[TokenTree]| {
        is_among(name, &GENERIC) && matches!(after.first(), Some(TokenTree::Group(_)))
    };
    let needs =
        if has_name(&value.tokens, &is_inferred) { Trust::Everything } else { Trust::Likely };
    Some(Guess { needs, claim: Claim::HasOneType, subject: value.tokens.clone() })
}

/// Adds the names that stand alone in a pattern or an expression, and so may be variables.
pub fn lone_names(code: &[TokenTree], names: &mut Vec<Ident>) {
    for (at, token) in code.iter().enumerate() {
        let (last, after) = (code.get(at.wrapping_sub(1)), &code[at + 1..]);
        let is_member = is_punct(last, '.') && !is_punct(code.get(at.wrapping_sub(2)), '.');
        let ends_path = at > 1 && tokens::operator(&code[at - 2..]) == "::";
        match token {
            TokenTree::Group(group) => lone_names(&tokens::contents(group), names),
            TokenTree::Ident(name) => {
                let names_item = matches!(tokens::operator(after), "::" | ":" | "!")
                    || tokens::as_group(after.first(), proc_macro2::Delimiter::Parenthesis)
                        .is_some();
                let is_known = is_among(name, &["_", "ref", "mut", "true", "false", "None"]);
                if !(is_member || ends_path || names_item || is_known) {
                    names.push(name.clone());
                }
            }
            _ => {}
        }
    }
}

fn is_unknown_macro(name: &Ident, after: &[TokenTree], whole: &Code) -> bool {
    const KNOWN: [&str; 10] = [
        "active",
        "elapsed",
        "raise",
        "matches",
        "cfg",
        "format",
        "vec",
        "panic",
        "todo",
        "unreachable",
    ];
    tokens::macro_arguments(name, after).is_some()
        && !is_among(name, &KNOWN)
        && !(name == "remaining" && reads_only_timers(whole))
}

/// Whether each `remaining!` names a timer. Any other is the user's own macro.
fn reads_only_timers(code: &Code) -> bool {
    let calls = Cell::new(0);
    has_name(&code.tokens, &|name, after| {
        let is_call = name == "remaining" && tokens::macro_arguments(name, after).is_some();
        calls.set(calls.get() + usize::from(is_call));
        false
    });
    calls.get() == code.timers.iter().filter(|it| it.kind.only_reads()).count()
}

fn is_among(name: &Ident, words: &[&str]) -> bool {
    words.contains(&name.to_string().as_str())
}
