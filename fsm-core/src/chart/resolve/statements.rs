//! Reads the order in which an action raises, sets, starts and stops.
//!
//! Only common forms are taken apart. What lies in any other may run any number of times.

use proc_macro2::{Delimiter, Group, Ident, TokenTree};

use super::Resolver;
use super::code::Scope;
use super::shapes::{self, MatchArm, Tokens};
use crate::chart::{
    Assumption, AssumptionId, Case, Code, Expression, Leaving, Statement, VarId, VarType,
};
use crate::tokens::{self, has_name, is_punct, is_word, macro_arguments};

/// It meets the built-in macros in written order, as the lists of `Code` have them.
struct Reader<'a, 'd> {
    resolver: &'a mut Resolver<'d>,
    scope: &'a Scope<'a>,
    code: &'a Code,
    raises: usize,
    timers: usize,
    sets: usize,
}

/// What lies in code that is not taken apart.
#[derive(Default)]
struct Loose {
    bodies: Vec<Vec<Statement>>,
    /// The most that it can do to end the action, and the first token that does so.
    leaving: Option<(Leaving, Vec<TokenTree>)>,
}

impl Loose {
    fn may_leave(&mut self, how: Leaving, by: Tokens) {
        if self.leaving.as_ref().is_none_or(|known| known.0 < how) {
            self.leaving = Some((how, by.to_vec()));
        }
    }
}

impl Resolver<'_> {
    pub(super) fn statements(
        &mut self,
        tokens: Tokens,
        code: &Code,
        scope: &Scope,
    ) -> Vec<Statement> {
        let has_effect =
            !(code.raises.is_empty() && code.sets.is_empty() && code.timers.is_empty());
        let reads_var = code.fields.iter().any(|&(field, _)| self.chart[field].var.is_some());
        let mut reader = Reader { resolver: self, scope, code, raises: 0, timers: 0, sets: 0 };
        let mut statements = Vec::new();
        if !(has_effect || (reads_var && code.may_fail())) {
            return statements;
        }
        // The user's own macro runs where it is called, and no borrow ties it to one stretch.
        if has_name(tokens, &|name, _| name == "macro_rules") {
            let mut loose = Loose::default();
            reader.search(tokens, true, &mut loose);
            loose.may_leave(Leaving::MayEnd, &tokens[..1]);
            reader.add_loose(loose, tokens, &mut statements);
        } else {
            reader.block(tokens, &mut statements);
        }
        // After the last effect, all that matters is whether the action fails.
        let mut failure = None;
        let is_idle = |it: &mut Statement| {
            !(Statement::any(std::slice::from_ref(it), Statement::is_effect) || it.reads_var())
        };
        while let Some(idle) = statements.pop_if(is_idle) {
            Statement::each(&[idle], &mut |it| {
                if let Statement::Leave(_, by) = *it {
                    failure = Some(Statement::Leave(Leaving::MayFail, by));
                }
            });
        }
        statements.extend(failure);
        statements
    }
}

impl Reader<'_, '_> {
    fn block(&mut self, mut tokens: Tokens, into: &mut Vec<Statement>) {
        while !tokens.is_empty() {
            tokens = self.statement(tokens, into);
        }
    }

    fn inside(&mut self, block: &Group) -> Vec<Statement> {
        let mut body = Vec::new();
        self.block(&tokens::contents(block), &mut body);
        body
    }

    /// Reads the first statement, and returns the rest.
    fn statement<'t>(&mut self, tokens: Tokens<'t>, into: &mut Vec<Statement>) -> Tokens<'t> {
        let mut attributes = 0;
        while is_punct(tokens.get(attributes), '#')
            && tokens::as_group(tokens.get(attributes + 1), Delimiter::Bracket).is_some()
        {
            attributes += 2;
        }
        if attributes > 0 {
            let mut body = Vec::new();
            let rest = self.statement(&tokens[attributes..], &mut body);
            self.add_optional(body, &tokens[..attributes], into);
            return rest;
        }
        if is_punct(tokens.first(), '#') {
            // An inner attribute may configure the whole block away.
            self.unusual(tokens, into);
            return &[];
        }
        if let Some(rest) = self.block_like(tokens, false, into) {
            return rest;
        }
        let (statement, rest) = shapes::first_statement(tokens);
        self.simple(statement, into);
        rest
    }

    /// Reads a block, an `if`, a `match`, a loop or a macro in braces, and returns the rest. With
    /// `is_whole`, only if there is no rest.
    fn block_like<'t>(
        &mut self,
        tokens: Tokens<'t>,
        is_whole: bool,
        into: &mut Vec<Statement>,
    ) -> Option<Tokens<'t>> {
        let fits = |rest: Tokens<'t>| (!is_whole || rest.is_empty()).then_some(rest);
        match tokens {
            [TokenTree::Group(block), rest @ ..]
                if matches!(block.delimiter(), Delimiter::Brace | Delimiter::None) =>
            {
                fits(rest).inspect(|_| self.block(&tokens::contents(block), into))
            }
            [TokenTree::Ident(word), ..] if word == "if" => {
                let (cases, rest) = shapes::if_chain(tokens)?;
                let is_plain = !cases.iter().any(|(condition, _)| may_have_effect(condition));
                fits(rest).filter(|_| is_plain).inspect(|_| self.if_chain(&cases, into))
            }
            [TokenTree::Ident(word), ..] if word == "match" => {
                let (value, block, rest) = shapes::head_and_block(tokens)?;
                let arms = tokens::contents(block);
                let arms = shapes::match_arms(&arms)?;
                let is_plain =
                    !may_have_effect(value) && !arms.iter().any(|it| may_have_effect(it.head));
                fits(rest).filter(|_| is_plain).inspect(|_| self.match_arms(value, &arms, into))
            }
            [TokenTree::Ident(word), ..] if word == "for" || word == "while" || word == "loop" => {
                let (head, block, rest) = shapes::head_and_block(tokens)?;
                fits(rest)
                    .filter(|_| !may_have_effect(head))
                    .inspect(|_| self.repetition(word, head, block, into))
            }
            [TokenTree::Ident(name), after @ ..]
                if macro_arguments(name, after)?.delimiter() == Delimiter::Brace =>
            {
                fits(&tokens[3..]).inspect(|_| self.simple(&tokens[..3], into))
            }
            _ => None,
        }
    }

    /// A statement without its `;`.
    fn simple(&mut self, tokens: Tokens, into: &mut Vec<Statement>) {
        if let [TokenTree::Ident(name), after @ ..] = tokens
            && let Some(arguments) = macro_arguments(name, after).filter(|_| after.len() == 2)
            && self.effect(name, arguments, false, into)
        {
            return;
        }
        if is_word(tokens.first(), "return") {
            self.unusual(&tokens[1..], into);
            return into.push(Statement::Leave(Leaving::Ends, self.assumption(&tokens[..1])));
        }
        let equals = tokens.iter().position(|it| is_punct(Some(it), '='));
        if let Some(at) = equals.filter(|&at| is_let_or_place(&tokens[..at])) {
            let value = &tokens[at + 1..];
            if self.block_like(value, true, into).is_some() {
                return;
            }
            if let [value @ .., last, keyword, TokenTree::Group(block)] = value
                && is_word(Some(keyword), "else")
                && tokens::as_group(Some(last), Delimiter::Brace).is_none()
            {
                self.unusual(&tokens[at + 1..at + 2 + value.len()], into);
                let body = self.inside(block);
                return self.add_optional(body, &tokens[..tokens.len() - 1], into);
            }
        }
        self.unusual(tokens, into);
    }

    fn if_chain(&mut self, chain: &[(Tokens, &Group)], into: &mut Vec<Statement>) {
        let mut cases = Vec::new();
        for &(written, block) in chain {
            self.unusual(written, into);
            for after_let in written.split(|it| is_word(Some(it), "let")).skip(1) {
                let end =
                    (0..after_let.len()).find(|&at| tokens::operator(&after_let[at..]) == "=");
                self.resolver
                    .check_pattern_against_vars(&after_let[..end.unwrap_or(0)], self.scope.state);
            }
            let condition = match written {
                [] => Expression::TRUE,
                _ => self.resolver.expression(written, VarType::Bool, self.scope),
            };
            cases.push(Case {
                condition,
                assumption: self.assumption(written),
                body: self.inside(block),
            });
        }
        add_branch(cases, into);
    }

    fn match_arms(&mut self, value: Tokens, arms: &[MatchArm], into: &mut Vec<Statement>) {
        self.unusual(value, into);
        let mut cases = Vec::new();
        for (at, arm) in arms.iter().enumerate() {
            self.unusual(arm.head, into);
            let (pattern, guard) = arm.pattern_and_guard();
            self.resolver.check_pattern_against_vars(pattern, self.scope.state);
            let mut condition = self.resolver.pattern_test(value, pattern, self.scope);
            if let Some(guard) = guard {
                let guard = self.resolver.expression(guard, VarType::Bool, self.scope);
                condition = Expression::And(Box::new([condition, guard]));
            }
            if is_punct(pattern.first(), '#') {
                condition = Expression::Unknown;
            } else if at + 1 == arms.len() {
                condition = Expression::TRUE;
            }
            let mut body = Vec::new();
            self.block(arm.body, &mut body);
            let written: Vec<_> =
                quote::quote!(matches!(#(#value)*, #(#pattern)*)).into_iter().collect();
            let assumption = self.assumption(if guard.is_some() { arm.head } else { &written });
            cases.push(Case { condition, assumption, body });
        }
        add_branch(cases, into);
    }

    fn repetition(
        &mut self,
        keyword: &Ident,
        head: Tokens,
        block: &Group,
        into: &mut Vec<Statement>,
    ) {
        let mut body = Vec::new();
        if keyword == "while" {
            self.if_chain(&[(head, block)], &mut body);
        } else {
            self.unusual(head, &mut body);
            body.append(&mut self.inside(block));
        }
        let mut written = vec![keyword.clone().into()];
        written.extend_from_slice(head);
        let mut loose = Loose::default();
        self.add_body(body, &mut loose);
        self.add_loose(loose, &written, into);
    }

    /// Reads a `raise!`, `set!`, `start!` or `stop!`; false for any other macro. One `in_macro` has
    /// arguments that the user's macro may have changed.
    fn effect(
        &mut self,
        name: &Ident,
        brackets: &Group,
        in_macro: bool,
        into: &mut Vec<Statement>,
    ) -> bool {
        let arguments = tokens::contents(brackets);
        if name == "raise" && self.raises < self.code.raises.len() {
            let raise = Statement::Raise(self.raises);
            self.raises += 1;
            let mut payload = Loose::default();
            self.search(&arguments, in_macro, &mut payload);
            // Whether the payload can end the action without an error is a guess, which the model makes.
            let later = payload.leaving.clone().filter(|it| it.0 > Leaving::MayFail);
            payload.leaving.iter_mut().for_each(|it| it.0 = Leaving::MayFail);
            self.add_loose(payload, &arguments, into);
            into.push(raise);
            into.extend(later.map(|(how, by)| Statement::Leave(how, self.assumption(&by))));
            return true;
        }
        let Some((first, rest)) = tokens::name_and_rest(&arguments) else { return false };
        let first = tokens::plain_name(first);
        let statement = if let Some(var) = self.next_set(name, &first) {
            let ty = self.resolver.chart[var].ty;
            let is_known = !in_macro && !may_have_effect(rest);
            let value = if is_known {
                self.resolver.expression(rest, ty, self.scope)
            } else {
                Expression::Unknown
            };
            Some(Statement::Set(var, value, self.assumption(rest)))
        } else if let Some(used) = self.code.timers.get(self.timers)
            && tokens::timer_arguments(name, &arguments).is_some()
            && self.resolver.chart[used.timer].name == first
        {
            self.timers += 1;
            (!used.kind.only_reads()).then_some(Statement::Timer(self.timers - 1))
        } else {
            return false;
        };
        let mut loose = Loose::default();
        self.search(rest, in_macro, &mut loose);
        self.add_loose(loose, rest, into);
        into.extend(statement);
        true
    }

    fn next_set(&mut self, name: &Ident, first: &str) -> Option<VarId> {
        let chart = &self.resolver.chart;
        let var = *self.code.sets.get(self.sets)?;
        let is_it = name == "set" && chart[chart[var].field].name == first;
        self.sets += usize::from(is_it);
        is_it.then_some(var)
    }

    /// Code that is not taken apart.
    fn unusual(&mut self, tokens: Tokens, into: &mut Vec<Statement>) {
        let mut loose = Loose::default();
        self.search(tokens, false, &mut loose);
        self.add_loose(loose, tokens, into);
    }

    fn search(&mut self, tokens: Tokens, in_macro: bool, loose: &mut Loose) {
        let mut at = 0;
        while let Some(token) = tokens.get(at) {
            let start = at;
            at += 1;
            match token {
                TokenTree::Group(block) if block.delimiter() == Delimiter::Brace && !in_macro => {
                    let body = self.inside(block);
                    self.add_body(body, loose);
                }
                TokenTree::Group(group) => self.search(&tokens::contents(group), in_macro, loose),
                TokenTree::Punct(mark) if mark.as_char() == '?' => {
                    loose.may_leave(Leaving::MayFail, &tokens[start..at]);
                }
                TokenTree::Punct(mark) if mark.as_char() == '\'' => at += 1,
                TokenTree::Ident(word) if word == "return" => {
                    loose.may_leave(Leaving::MayEnd, &tokens[start..at]);
                }
                TokenTree::Ident(name) => {
                    let Some(arguments) = macro_arguments(name, &tokens[at..]) else { continue };
                    at += 2;
                    let in_path = start > 1 && tokens::operator(&tokens[start - 2..]) == "::";
                    let mut body = Vec::new();
                    if !in_path && self.effect(name, arguments, in_macro, &mut body) {
                        self.add_body(body, loose);
                    } else if in_path || (name != "elapsed" && name != "active") {
                        let is_send = !in_path && self.is_send(name, arguments);
                        let how = if is_send { Leaving::MayFail } else { Leaving::MayEnd };
                        loose.may_leave(how, &tokens[start..start + 2]);
                        self.search(&tokens::contents(arguments), in_macro || !is_send, loose);
                    }
                }
                _ => {}
            }
        }
    }

    fn is_send(&self, name: &Ident, brackets: &Group) -> bool {
        let chart = &self.resolver.chart;
        let arguments = tokens::contents(brackets);
        let receiver = tokens::send_arguments(name, &arguments).map(|it| tokens::plain_name(it.0));
        let own = chart[self.scope.state].sub_machine.map(|it| &chart[chart[it].field].name);
        receiver.is_some() && receiver.as_ref() == own
    }

    fn add_body(&self, body: Vec<Statement>, loose: &mut Loose) {
        Statement::each(&body, &mut |statement| {
            if let Statement::Leave(how, by) = *statement {
                loose.may_leave(how.min(Leaving::MayEnd), &self.resolver.chart[by].0);
            }
        });
        if Statement::any(&body, Statement::is_effect) {
            loose.bodies.push(body);
        }
    }

    fn add_loose(&mut self, loose: Loose, written: Tokens, into: &mut Vec<Statement>) {
        let Loose { bodies, leaving } = loose;
        if !bodies.is_empty() {
            into.push(Statement::Repeat(bodies, self.assumption(written)));
        }
        match (leaving, into.last()) {
            (Some((how, _)), Some(&Statement::Leave(earlier, _))) if how <= earlier => {}
            (Some((how, by)), _) => into.push(Statement::Leave(how, self.assumption(&by))),
            (None, _) => {}
        }
    }

    fn add_optional(&mut self, body: Vec<Statement>, written: Tokens, into: &mut Vec<Statement>) {
        let assumption = self.assumption(written);
        add_branch(vec![Case { condition: Expression::Unknown, assumption, body }], into);
    }

    fn assumption(&mut self, written: Tokens) -> AssumptionId {
        let assumptions = &mut self.resolver.chart.assumptions;
        assumptions.push(Assumption(written.to_vec()));
        AssumptionId(assumptions.len() - 1)
    }
}

/// A branch that makes no difference is left out.
fn add_branch(mut cases: Vec<Case>, into: &mut Vec<Statement>) {
    while cases.pop_if(|it| it.body.is_empty() && !it.condition.reads_var()).is_some() {}
    if !cases.is_empty() {
        into.push(Statement::Branch(cases));
    }
}

fn may_have_effect(code: Tokens) -> bool {
    has_name(code, &|name, after| {
        macro_arguments(name, after).is_some()
            && ["raise", "set", "start", "stop"].iter().any(|it| name == it)
    })
}

/// Whether these can only be the left side of a `let` or an assignment, in which nothing runs.
fn is_let_or_place(tokens: Tokens) -> bool {
    let is_of_place = |(at, token): (usize, &TokenTree)| match token {
        TokenTree::Ident(_) => at == 0 || matches!(tokens[at - 1], TokenTree::Punct(_)),
        token => is_punct(Some(token), '.') || is_punct(Some(token), '*'),
    };
    let has_macro = || has_name(tokens, &|name, after| macro_arguments(name, after).is_some());
    (is_word(tokens.first(), "let") && !has_macro()) || tokens.iter().enumerate().all(is_of_place)
}
