//! Takes guards apart at `!`, `&&` and `||`, and finds the named guards in them.

use proc_macro2::{Delimiter, Ident, TokenTree};

use super::Resolver;
use super::code::{Role, Scope};
use super::patterns::collect_bindings;
use crate::chart::{Binding, Code, Condition, Expression, Guard, GuardId, StateId, VarType};
use crate::tokens::pieces::{self, Joint, JointKind};
use crate::{limits, suggest, tokens};

/// One guard being read.
struct Reading {
    state: StateId,
    is_of_rule: bool,
    /// The event's bindings, and those of the `let`s so far.
    names: Vec<String>,
    bindings: Vec<Binding>,
    lets: usize,
}

impl Reading {
    fn scope(&self) -> Scope<'_> {
        Scope { bindings: &self.names, ..Scope::new(self.state, Role::Guard) }
    }
}

impl Resolver<'_> {
    /// Only a rule's guard has `event_bindings`.
    pub(super) fn guard(
        &mut self,
        tokens: Vec<TokenTree>,
        state: StateId,
        event_bindings: Option<&[String]>,
    ) -> Guard {
        let is_of_rule = event_bindings.is_some();
        let names = event_bindings.unwrap_or(&[]).to_vec();
        let mut reading = Reading { state, is_of_rule, names, bindings: Vec::new(), lets: 0 };
        let condition = self.condition(&tokens, true, &mut reading);
        self.check_bindings_against_vars(&reading.bindings, state);
        Guard { tokens, condition, bindings: reading.bindings }
    }

    fn condition(
        &mut self,
        tokens: &[TokenTree],
        allows_let: bool,
        reading: &mut Reading,
    ) -> Condition {
        let expression = pieces::expression(tokens);
        let is_looser = |joint: &Joint| match joint.kind {
            JointKind::Infix(mark) => {
                mark.starts_with("..")
                    || (mark.ends_with('=') && !["==", "!=", "<=", ">="].contains(&mark))
            }
            kind => kind == JointKind::Swallowing,
        };
        if expression.len < tokens.len() || expression.joints.iter().any(is_looser) {
            if let Some(joint) =
                expression.joints.iter().find(|joint| joint.kind == JointKind::Infix("="))
            {
                let help = match &tokens[..joint.at] {
                    pattern @ [TokenTree::Ident(name), .., TokenTree::Group(_)]
                        if tokens::is_capitalised(name) =>
                    {
                        format!("to match a pattern, write `let {} = …`", tokens::print(pattern))
                    }
                    _ => "to compare, write `==`".to_owned(),
                };
                self.error(tokens[joint.at].span(), "a guard can't assign", help);
            }
            return self.opaque(tokens, reading);
        }
        for (mark, allows_let) in [("||", false), ("&&", allows_let)] {
            let cuts: Vec<_> = expression
                .joints
                .iter()
                .filter(|joint| joint.kind == JointKind::Infix(mark))
                .map(|joint| joint.at)
                .collect();
            let starts = [0].into_iter().chain(cuts.iter().map(|cut| cut + 2));
            let parts: Vec<_> = starts
                .zip(cuts.iter().copied().chain([tokens.len()]))
                .map(|(start, end)| &tokens[start..end])
                .collect();
            if parts.iter().any(|part| part.is_empty()) {
                return self.opaque(tokens, reading);
            }
            if parts.len() > 1 {
                let parts =
                    parts.iter().map(|part| self.condition(part, allows_let, reading)).collect();
                return if mark == "||" { Condition::Any(parts) } else { Condition::All(parts) };
            }
        }
        match expression.joints.first() {
            Some(&Joint { at, kind: JointKind::LetValue }) if at + 1 < tokens.len() => {
                self.let_condition(tokens, at, allows_let, reading)
            }
            Some(_) => self.opaque(tokens, reading),
            None => {
                let nots =
                    tokens.iter().take_while(|token| tokens::is_punct(Some(token), '!')).count();
                match self.operand(&tokens[nots..], reading) {
                    None => self.opaque(tokens, reading),
                    Some(operand) if nots % 2 == 1 => Condition::Not(Box::new(operand)),
                    Some(operand) => operand,
                }
            }
        }
    }

    fn operand(&mut self, tokens: &[TokenTree], reading: &mut Reading) -> Option<Condition> {
        Some(match tokens {
            [] => return None,
            [TokenTree::Ident(word)] if word == "true" || word == "false" => {
                Condition::Constant(word == "true")
            }
            [TokenTree::Ident(name)] => self
                .named_guard(name, reading)
                .map_or_else(|| self.opaque(tokens, reading), Condition::Named),
            [TokenTree::Group(group)]
                if matches!(group.delimiter(), Delimiter::Parenthesis | Delimiter::None) =>
            {
                let inner = tokens::contents(group);
                if inner.is_empty() || pieces::expression(&inner).len < inner.len() {
                    return None;
                }
                self.condition(&inner, false, reading)
            }
            // A named guard may well call a function of its own name.
            [TokenTree::Ident(name), TokenTree::Group(arguments)]
                if reading.is_of_rule
                    && arguments.stream().is_empty()
                    && self.visible_guard(&tokens::plain_name(name), reading.state).is_some() =>
            {
                let message = format!("`{name}` is a named guard, not a function");
                self.error(tokens, message, format!("write `{name}` alone"));
                Condition::Constant(true)
            }
            [TokenTree::Ident(name), _, TokenTree::Group(arguments)]
                if name == "active" && tokens::is_punct(tokens.get(1), '!') =>
            {
                self.active(arguments).map_or(Condition::Constant(true), |state| {
                    Condition::Active(state, arguments.span())
                })
            }
            _ => self.opaque(tokens, reading),
        })
    }

    fn opaque(&mut self, tokens: &[TokenTree], reading: &Reading) -> Condition {
        let mut code = self.code(tokens.to_vec(), &reading.scope());
        if code.fields.iter().any(|&(field, _)| self.chart[field].var.is_some()) && !code.may_fail()
        {
            let value = self.expression(tokens, VarType::Bool, &reading.scope());
            code.value = Some(value).filter(Expression::reads_var);
        }
        Condition::Opaque(code)
    }

    fn let_condition(
        &mut self,
        tokens: &[TokenTree],
        equals: usize,
        is_allowed: bool,
        reading: &mut Reading,
    ) -> Condition {
        if !is_allowed || !tokens::is_word(tokens.first(), "let") {
            let help = "join it to the other conditions with `&&` alone, outside any parentheses; for `||`, write two rules";
            self.error(&tokens[..equals], "a `let` can't stand here in a guard", help);
            return Condition::Constant(true);
        }
        reading.lets += 1;
        if reading.lets > limits::LETS {
            if reading.lets == limits::LETS + 1 {
                let message = format!("a guard has at most {} `let`s", limits::LETS);
                self.error(&tokens[..equals], message, "move some of them into a function");
            }
            return Condition::Constant(true);
        }
        let pattern = tokens[1..equals].to_vec();
        let value = self.code(tokens[equals + 1..].to_vec(), &reading.scope());
        for binding in collect_bindings(&pattern) {
            reading.names.push(binding.name.clone());
            reading.bindings.retain(|earlier| earlier.name != binding.name);
            reading.bindings.push(binding);
        }
        Condition::Let { pattern, value }
    }

    pub(super) fn visible_guard(&self, name: &str, state: StateId) -> Option<GuardId> {
        let mut owners =
            self.chart.lineage(state).filter(|&state| !self.chart[state].guards.is_empty());
        owners.find_map(|state| self.guards.get(&(state, name.to_owned())).copied())
    }

    /// The guard that a bare name means. Any other name is left to rustc, unless it is clearly a slip.
    fn named_guard(&mut self, ident: &Ident, reading: &Reading) -> Option<GuardId> {
        let name = tokens::plain_name(ident);
        if reading.names.contains(&name) {
            return None;
        }
        let guard = self.visible_guard(&name, reading.state);
        let field = self.field(&name, &reading.scope());
        if let Some(field) = field.filter(|&field| {
            guard.is_none_or(|guard| self.chart[guard].state < self.chart[field].state)
        }) {
            if tokens::print(&self.chart[field].ty) == "bool" {
                self.error(
                    ident,
                    format!("a guard sees the field `{name}` as `&bool`"),
                    format!("write `*{name}`"),
                );
            }
            return None;
        }
        let can_suggest = self.diagnostics.can_suggest_among(self.guards.len());
        if guard.is_some() || !can_suggest || self.was_skipped(&name) {
            return guard;
        }
        if let Some(hidden) = self.chart.guards.iter().find(|guard| guard.name == name) {
            let owner = &self.chart[hidden.state].name;
            let message = format!("the guard `{name}` is only known inside `{owner}`");
            let shared = self.chart.common_ancestor(hidden.state, reading.state);
            self.error(ident, message, format!("move it up to `{}`", self.chart[shared].name));
        } else if matches!(self.nodes.get(&name), Some(crate::chart::Node::State(_)))
            && name.chars().any(char::is_lowercase)
        {
            self.error(
                ident,
                format!("`{name}` is a state, not a condition"),
                format!("write `active!({name})`"),
            );
        } else if self.events.contains_key(&name) && name.chars().any(char::is_lowercase) {
            self.error(
                ident,
                format!("`{name}` is an event, not a condition"),
                format!("write `on {name}`"),
            );
        } else if !tokens::is_capitalised(ident) {
            // It may be a `const` or a `static`, so only a near miss is reported.
            let visible =
                self.chart.lineage(reading.state).flat_map(|state| &self.chart[state].guards);
            let meant =
                suggest::nearest(&name, visible.map(|&guard| self.chart[guard].name.as_str()))?
                    .to_owned();
            self.error(
                ident,
                format!("there is no guard `{name}`"),
                format!("did you mean `{meant}`?"),
            );
        }
        None
    }

    /// Reports and cuts the named guards that use themselves, or too long a chain of others.
    pub(super) fn check_guard_depths(&mut self) {
        let mut depths = vec![Depth::Unknown; self.chart.guards.len()];
        for guard in self.chart.guard_ids() {
            self.guard_depth(guard, 0, &mut depths);
        }
    }

    fn guard_depth(&mut self, id: GuardId, above: usize, depths: &mut [Depth]) -> usize {
        let message = match depths[id.0] {
            Depth::Known(depth) => return depth,
            Depth::Measuring => "is defined in terms of itself".to_owned(),
            Depth::Unknown => {
                depths[id.0] = Depth::Measuring;
                let mut depth = above;
                if above <= limits::GUARD_DEPTH {
                    let used = used_guards(&self.chart[id].guard.condition);
                    depth = used
                        .into_iter()
                        .map(|used| self.guard_depth(used, above + 1, depths) + 1)
                        .max()
                        .unwrap_or(0);
                }
                if depth <= limits::GUARD_DEPTH {
                    depths[id.0] = Depth::Known(depth);
                    return depth;
                }
                format!("is in a chain of more than {} named guards", limits::GUARD_DEPTH)
            }
        };
        let ident = self.chart[id].ident.clone();
        self.error(&ident, format!("the guard `{ident}` {message}"), "write its condition out");
        self.chart[id].guard.condition = Condition::Constant(true);
        depths[id.0] = Depth::Known(0);
        0
    }

    /// A guard in which all code `is_allowed`. Any other is reported in these words.
    pub(super) fn formula(
        &mut self,
        tokens: Vec<TokenTree>,
        state: StateId,
        is_allowed: fn(&Code) -> bool,
        [message, help]: [&str; 2],
    ) -> Option<Guard> {
        let had_errors = self.diagnostics.has_errors();
        let formula = self.guard(tokens, state, None);
        let mut seen = crate::hash::Set::default();
        let mut open = vec![&formula.condition];
        let mut is_valid = true;
        while let Some(condition) = open.pop() {
            is_valid &= condition.code().into_iter().all(is_allowed);
            let used = used_guards(condition).into_iter().filter(|&guard| seen.insert(guard));
            open.extend(used.map(|guard| &self.chart[guard].guard.condition));
        }
        if !is_valid && (had_errors || !self.diagnostics.has_errors()) {
            self.error(&formula.tokens[..], message, help);
        }
        is_valid.then_some(formula)
    }
}

#[derive(Clone, Copy)]
enum Depth {
    Unknown,
    Measuring,
    Known(usize),
}

fn used_guards(condition: &Condition) -> Vec<GuardId> {
    let mut used = Vec::new();
    condition.each_atom(&mut |atom| {
        if let Condition::Named(guard) = atom {
            used.push(*guard);
        }
    });
    used
}
