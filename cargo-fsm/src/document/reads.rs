//! Which of the context's fields and methods a state reads.

use std::collections::BTreeSet;

use fsm_core::chart::{Argument, Chart, Code, Condition, GuardId, Mention, StateId};
use fsm_core::tokens::{as_group, contents, is_punct, is_word, operator};
use proc_macro2::{Delimiter, Ident, TokenTree};

/// Those that the state's own code uses for their value, through named guards too, sorted by name.
///
/// There are no types to go by, so a call that is a whole statement of an action counts as a
/// command and not as a read, as does the left side of an assignment.
pub fn reads(chart: &Chart, id: StateId) -> BTreeSet<String> {
    let Some(context) = &chart.signature.context else { return BTreeSet::new() };
    let (names, opened) = Default::default();
    let mut reads = Reads { chart, context: &context.name, names, opened };
    let state = &chart[id];
    let initialisers = state.fields.iter().filter_map(|&field| chart[field].initialiser.as_ref());
    initialisers.for_each(|code| reads.code(code, false));
    let hooks = state.entry.iter().chain(&state.tick).chain(&state.exit);
    hooks.for_each(|hook| reads.code(&hook.code, true));
    let mut targets = state.initial.clone();
    targets.extend(state.histories.iter().flat_map(|&history| &chart[history].default));
    for rule in state.rules.iter().map(|&rule| &chart[rule]) {
        rule.guard.iter().for_each(|guard| reads.condition(&guard.condition));
        rule.action.iter().for_each(|code| reads.code(code, true));
        if let Some(code) = rule.timer().and_then(|timer| timer.delay.code()) {
            reads.code(code, false);
        }
        for arm in &rule.arms {
            arm.weight.iter().for_each(|code| reads.code(code, false));
            arm.guard.iter().for_each(|guard| reads.condition(&guard.condition));
            targets.extend(&arm.targets);
        }
    }
    for argument in targets.iter().flat_map(|&target| &chart[target].arguments) {
        if let Argument::Value(code) = argument {
            reads.code(code, false);
        }
    }
    reads.names
}

struct Reads<'c> {
    chart: &'c Chart,
    context: &'c Ident,
    names: BTreeSet<String>,
    opened: BTreeSet<GuardId>,
}

impl Reads<'_> {
    fn condition(&mut self, condition: &Condition) {
        let mut waiting = vec![condition];
        while let Some(condition) = waiting.pop() {
            condition.code().into_iter().for_each(|code| self.code(code, false));
            condition.each_atom(&mut |atom| match atom {
                &Condition::Named(guard) if self.opened.insert(guard) => {
                    waiting.push(&self.chart[guard].guard.condition);
                }
                _ => {}
            });
        }
    }

    fn code(&mut self, code: &Code, is_action: bool) {
        if code.context.is_some_and(|mention| mention != Mention::Unused) {
            self.tokens(&code.tokens, is_action);
        }
    }

    fn tokens(&mut self, tokens: &[TokenTree], are_statements: bool) {
        let mut starts_statement = true;
        let mut in_value = !are_statements;
        for (at, token) in tokens.iter().enumerate() {
            let follows_dot = at > 0
                && is_punct(tokens.get(at - 1), '.')
                && !is_punct(tokens.get(at.wrapping_sub(2)), '.');
            let is_read = !follows_dot && (in_value || !starts_statement);
            let mut ends_block = false;
            match &tokens[at..] {
                [TokenTree::Group(group), ..] => {
                    ends_block = group.delimiter() == Delimiter::Brace;
                    self.tokens(&contents(group), ends_block && !in_value);
                }
                [TokenTree::Ident(name), dot, TokenTree::Ident(member), rest @ ..]
                    if name == self.context && is_punct(Some(dot), '.') && is_read =>
                {
                    let arguments = as_group(rest.first(), Delimiter::Parenthesis);
                    let is_call = arguments.is_some() || operator(rest) == "::";
                    self.names.insert(format!("{member}{}", if is_call { "()" } else { "" }));
                }
                _ => {}
            }
            let is_arm =
                is_punct(Some(token), '>') && at > 0 && operator(&tokens[at - 1..]) == "=>";
            let is_lone = !matches!(tokens.get(at.wrapping_sub(1)), Some(TokenTree::Punct(_)));
            starts_statement = ends_block || is_arm || is_punct(Some(token), ';');
            if is_punct(Some(token), ';') {
                in_value = !are_statements;
            } else if is_lone && matches!(operator(&tokens[at..]), "=" | "+=" | "-=" | "*=" | "/=")
            {
                in_value |= !is_condition(&tokens[..at]);
            }
        }
    }
}

/// Whether the `=` after `before` belongs to an `if let` or a `while let`.
fn is_condition(before: &[TokenTree]) -> bool {
    let statement = before.rsplit(|token| is_punct(Some(token), ';')).next().unwrap_or_default();
    statement.iter().any(|token| is_word(Some(token), "if") || is_word(Some(token), "while"))
}
