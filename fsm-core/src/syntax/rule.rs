//! Parses rules and their targets.

use proc_macro2::{Delimiter, TokenTree};

use super::cursor::Cursor;
use super::item::starts_item;
use super::tree::{Argument, Arm, Destination, Rule, Target, Tokens, Trigger};
use super::{Parsed, Parser};
use crate::chart::{Choice, ChoiceKind, Response};
use crate::diagnostic::{Diagnostic, Location};
use crate::{limits, tokens};

impl Parser {
    /// Parses what follows the trigger's keyword, `word`.
    pub(super) fn rule(&mut self, cursor: &mut Cursor, word: &str) -> Parsed<Rule> {
        let start = cursor.position();
        let keyword = cursor.previous_span();
        self.count_rule(cursor);
        let mut on =
            |response| pattern(cursor, "an event", response).map(|it| Trigger::On(it, response));
        let trigger = match word {
            "on" => on(Response::Fire)?,
            "ignore" => on(Response::Ignore)?,
            "defer" => on(Response::Defer)?,
            "forward" => on(Response::Forward)?,
            "catch" => Trigger::Catch(pattern(
                cursor,
                "a pattern for the error, such as `_`",
                Response::Fire,
            )?),
            "timeout" => Trigger::Timeout(timer_name(cursor)?),
            "after" | "every" => {
                let is_optional = cursor.eat("?");
                let trigger = if word == "after" { Trigger::After } else { Trigger::Every };
                trigger(duration(cursor)?, is_optional)
            }
            "when" => Trigger::When,
            "always" => Trigger::Always,
            _ => Trigger::Done,
        };
        let guard = self.guard(cursor, &trigger)?;
        let head = Location::from(keyword).to(cursor.previous_span());
        let mut rule = Rule {
            head,
            trigger,
            guard,
            reenter: None,
            destination: Destination::Stay,
            action: None,
        };
        // A rule that breaks off is kept, so that the editor can complete the guard being typed.
        if let Err(mistake) = self.consequences(cursor, &mut rule) {
            self.diagnostics.push(mistake.harmless_to_code());
            self.skip_item(cursor, start - 1);
            if matches!(rule.destination, Destination::Stay) {
                rule.destination = Destination::Unfinished;
            }
        }
        Ok(rule)
    }

    pub(super) fn count_rule(&mut self, cursor: &Cursor) {
        self.rules += 1;
        if self.rules > limits::RULES {
            let message = format!("a machine has at most {} rules", limits::RULES);
            let mistake = Diagnostic::error(cursor.previous_span(), message);
            self.refusal = Some(mistake.help("split the chart into several machines"));
        }
    }

    fn guard(&mut self, cursor: &mut Cursor, trigger: &Trigger) -> Parsed<Option<Tokens>> {
        if !matches!(trigger, Trigger::When) && !cursor.eat_word("if") {
            if cursor.sees_word("do") || !starts_guard(cursor.rest()) {
                return Ok(None);
            }
            let mistake = cursor.expected("`if`").help("a guard after a trigger starts with `if`");
            self.diagnostics.push(mistake.harmless_to_code());
            if let Some(brackets) = cursor.eat_group(Delimiter::Bracket) {
                return Cursor::inside(&brackets).expression("a condition").map(Some);
            }
            let _ = cursor.eat("&&") || IN_PLACE_OF_IF.iter().any(|word| cursor.eat_word(word));
        }
        let guard = cursor.expression("a condition")?;
        let (at, word, operator) = match cursor.peek() {
            Some(TokenTree::Ident(next)) if next == "and" => (next.span(), "and", "&&"),
            Some(TokenTree::Ident(next)) if next == "or" => (next.span(), "or", "||"),
            Some(TokenTree::Ident(next))
                if next != "do" && tokens::is_word(guard.last(), "not") =>
            {
                (cursor.previous_span(), "not", "!")
            }
            _ => return Ok(Some(guard)),
        };
        let mistake = Diagnostic::error(at, format!("a guard is Rust, which has no `{word}`"));
        Err(mistake.help(format!("write `{operator}`")).into())
    }

    fn consequences(&mut self, cursor: &mut Cursor, rule: &mut Rule) -> Parsed<()> {
        if let Trigger::On(_, response) = rule.trigger
            && response != Response::Fire
            && (cursor.sees("=>") || cursor.sees_word("do"))
        {
            let message = format!("`{}` has no target and no action", response.word());
            let help = "to do anything with the event, write `on` in its place";
            return Err(Diagnostic::error(cursor.upcoming(), message).help(help).into());
        }
        let has_arrow = self.arrow(cursor);
        if has_arrow {
            if cursor.sees_word("reenter")
                && matches!(cursor.rest().get(1), Some(TokenTree::Ident(next)) if next != "do")
            {
                rule.reenter = Some(cursor.span());
                cursor.skip(1);
            }
            rule.destination = self.destination(cursor)?;
        }
        if !cursor.eat_word("do") {
            if cursor.is_empty()
                || cursor.sees(";")
                || cursor.sees(",")
                || starts_item(cursor.rest())
            {
                return self.semicolon(cursor);
            }
            let mistake = misplaced(cursor, has_arrow)?;
            self.diagnostics.push(mistake.harmless_to_code());
        }
        if cursor.sees_group(Delimiter::Brace) {
            rule.action = Some(cursor.block()?);
        } else {
            rule.action = Some(cursor.expression("an action")?);
            if !cursor.sees("=>") {
                return self.semicolon(cursor);
            }
        }
        if cursor.sees("=>") {
            let mistake =
                Diagnostic::error(cursor.upcoming(), "a rule's target comes before its action");
            return Err(mistake.help("write `… => Target do action;`").into());
        }
        Ok(())
    }

    /// Takes `=>`, or reports and takes what people write in its place.
    pub(super) fn arrow(&mut self, cursor: &mut Cursor) -> bool {
        if cursor.sees("->") {
            let at = Location::from(&cursor.take(2)[..]);
            let mistake = Diagnostic::error(at, "expected `=>`, found `->`")
                .help("write `=>`, as in a `match`");
            self.diagnostics.push(mistake.harmless_to_code());
            return true;
        }
        cursor.eat("=>")
    }

    fn destination(&mut self, cursor: &mut Cursor) -> Parsed<Destination> {
        refuse_choice(
            cursor,
            "write a guarded rule for each case, and the first that holds fires: `on Event if condition => First; on Event => Second;`",
        )?;
        let arms = tokens::as_group(cursor.rest().get(1), Delimiter::Brace).cloned();
        let kind = ChoiceKind::ALL.into_iter().find(|kind| cursor.sees_word(kind.word()));
        let (Some(kind), Some(arms)) = (kind, arms) else {
            let is_code = cursor.sees_group(Delimiter::Brace)
                || cursor.sees_word("do")
                || matches!(cursor.rest(), [TokenTree::Ident(name), rest @ ..] if tokens::operator(rest) == "." && !tokens::is_capitalised(name));
            if is_code {
                let mistake = Diagnostic::error(
                    cursor.span(),
                    "`=>` is followed by a state, and this is an action",
                );
                return Err(mistake.help("write `=> Target do action;`, or `do action;` with no `=>` to stay in the state").into());
            }
            return targets(cursor).map(Destination::Targets);
        };
        let keyword = cursor.span();
        cursor.skip(2);
        let (weight, first, example) = match kind {
            ChoiceKind::Random => ("a weight", "3 => Run", "random { 3 => Run, 1 => Dodge }"),
            ChoiceKind::Best => {
                ("a score", "fear => Flee", "choose { fear => Flee, hunger => Eat }")
            }
        };
        let parsed = Cursor::list(&arms, |arm| {
            let written = arm.expression(weight)?;
            let guard =
                if arm.eat_word("if") { Some(arm.expression("a condition")?) } else { None };
            if !self.arrow(arm) {
                let help = format!("an arm is {weight} and a target: `{first}`");
                let mistake = arm.expected("`=>`").help(help);
                if !arm.is_empty() {
                    return Err(mistake.into());
                }
                // The last arm may be half typed, and an editor still needs its code.
                self.diagnostics.push(mistake);
                self.skip_names(&tokens::contents(&arms));
                return Ok(Arm { weight: Some(written), guard, targets: Vec::new() });
            }
            Ok(Arm { weight: Some(written), guard, targets: targets(arm)? })
        })?;
        if parsed.is_empty() {
            let message = format!("`{}` needs at least one arm", kind.word());
            return Err(Diagnostic::error(arms.span(), message)
                .help(format!("write `{example}`"))
                .into());
        }
        Ok(Destination::Choice(Choice { kind, keyword }, parsed))
    }
}

const IN_PLACE_OF_IF: [&str; 4] = ["when", "while", "where", "and"];

/// Whether what follows a trigger is a guard that lacks its `if`.
fn starts_guard(rest: &[TokenTree]) -> bool {
    match rest.first() {
        None => false,
        Some(TokenTree::Group(group)) => group.delimiter() == Delimiter::Bracket,
        Some(TokenTree::Punct(punct)) if !matches!(punct.as_char(), '&' | '!' | '*') => false,
        Some(TokenTree::Ident(word)) if IN_PLACE_OF_IF.iter().any(|it| word == it) => true,
        _ => {
            let len = tokens::pieces::expression(rest).len;
            len > 0 && tokens::operator(&rest[len..]) == "=>"
        }
    }
}

/// Explains what stands where `do` or `;` belongs. It is `Ok` if an action can be read from here.
fn misplaced(cursor: &Cursor, after_targets: bool) -> Parsed<Diagnostic> {
    let rest = cursor.rest();
    let mistake = *cursor.expected(if after_targets { "`do` or `;`" } else { "`=>`, `do` or `;`" });
    let help = match rest.first() {
        Some(TokenTree::Ident(word)) if word == "if" || word == "else" => {
            "a guard comes before the target, and each case is a rule of its own: `on Event if condition => Target;`".to_owned()
        }
        Some(TokenTree::Ident(name)) if tokens::is_capitalised(name) && tokens::operator(&rest[1..]) != "::" => {
            if after_targets { format!("join several targets with `+`: `… + {name}`") } else { format!("put `=>` before the target: `=> {name}`") }
        }
        Some(TokenTree::Punct(punct)) if punct.as_char() != '*' => "a rule is written `trigger if guard => Target do action;`".to_owned(),
        _ => return Ok(mistake.help("put `do` before the action")),
    };
    Err(mistake.help(help).into())
}

fn timer_name(cursor: &mut Cursor) -> Parsed<proc_macro2::Ident> {
    let help = "`timeout` is for a timer declared with `timer name = time;`; for a time since the state was entered, write `after`";
    cursor.name("a timer's name").map_err(|mistake| mistake.help(help).into())
}

fn pattern(cursor: &mut Cursor, what: &str, response: Response) -> Parsed<Tokens> {
    let rest = cursor.rest();
    let follows_operand = |at: usize| {
        let last = rest.get(at.wrapping_sub(1));
        !matches!(last, None | Some(TokenTree::Punct(_)))
            && !tokens::is_word(last, "ref")
            && !tokens::is_word(last, "mut")
    };
    let ends_pattern = |&at: &usize| match &rest[at] {
        TokenTree::Ident(word) => {
            matches!(word.to_string().as_str(), "if" | "do") || follows_operand(at)
        }
        // `on Event [guard]` is UML.
        TokenTree::Group(group) => group.delimiter() == Delimiter::Bracket && follows_operand(at),
        _ => match tokens::operator(&rest[at..]) {
            "&&" => follows_operand(at),
            mark => matches!(mark, "=>" | "->" | ";" | ","),
        },
    };
    let len = (0..rest.len()).find(ends_pattern).unwrap_or(rest.len());
    if len == 0 {
        return Err(cursor.expected(what));
    }
    let pattern = cursor.take(len);
    if cursor.sees(",") && !starts_item(&cursor.rest()[1..]) {
        let (next, word) = match response {
            Response::Fire => ("`=>`", "on"),
            other => ("`;`", other.word()),
        };
        let help = format!("join several events with `|`: `{word} First | Second`");
        return Err(cursor.expected(next).help(help).into());
    }
    Ok(pattern)
}

pub fn duration(cursor: &mut Cursor) -> Parsed<Tokens> {
    let duration = cursor.expression("a time, such as `500ms`")?;
    if let ([TokenTree::Literal(number)], Some(TokenTree::Ident(unit))) =
        (&duration[..], cursor.peek())
        && let Some(meant) = crate::chart::unit_meant_by(&unit.to_string())
    {
        let mistake = Diagnostic::error(
            Location::from(number.span()).to(unit),
            "a time has no space before its unit",
        );
        return Err(mistake.help(format!("write `{number}{meant}`")).into());
    }
    Ok(duration)
}

pub fn targets(cursor: &mut Cursor) -> Parsed<Vec<Target>> {
    let mut targets = vec![target(cursor)?];
    while cursor.eat("+") {
        targets.push(target(cursor)?);
    }
    Ok(targets)
}

/// Refuses an `if` or a `match`, bare or in parentheses, where a target belongs.
fn refuse_choice(cursor: &Cursor, help: &str) -> Parsed<()> {
    let first = match tokens::as_group(cursor.peek(), Delimiter::Parenthesis) {
        Some(parentheses) => tokens::contents(parentheses).into_iter().next(),
        None => cursor.peek().cloned(),
    };
    match first {
        Some(TokenTree::Ident(word)) if word == "if" || word == "match" => {
            let message = format!("a target is a state's name, and `{word}` can't choose it");
            Err(Diagnostic::error(&word, message).help(help).into())
        }
        _ => Ok(()),
    }
}

fn target(cursor: &mut Cursor) -> Parsed<Target> {
    refuse_choice(
        cursor,
        "go to a state that chooses with guarded rules: `state Choosing { always if condition => First; always => Second; }`",
    )?;
    if cursor.sees_word("self") || cursor.sees_word("Self") {
        let help = "name the state to restart it, or leave out `=>` to stay in it";
        return Err(cursor.expected("a state's name").help(help).into());
    }
    let name = cursor.name("a state's name")?;
    if cursor.sees("::") || cursor.sees(".") {
        let mistake = Diagnostic::error(
            Location::from(&name).to(cursor.upcoming()),
            "a target is a state's name alone, with no path",
        );
        return Err(mistake
            .help("state names are unique in a machine, so write only the last name")
            .into());
    }
    if let Some(braces) = tokens::as_group(cursor.peek(), Delimiter::Brace)
        && let [TokenTree::Ident(_), rest @ ..] = &tokens::contents(braces)[..]
        && (rest.is_empty() || matches!(tokens::operator(rest), ":" | ","))
    {
        let mistake =
            Diagnostic::error(braces.span(), "a state takes its arguments as a function does");
        return Err(mistake.help(format!("write `{name}(…)`, with the values in order")).into());
    }
    let arguments =
        cursor.eat_group(Delimiter::Parenthesis).map(|list| Cursor::list(&list, argument));
    Ok(Target { name, arguments: arguments.transpose()? })
}

fn argument(cursor: &mut Cursor) -> Parsed<Argument> {
    if !matches!(cursor.rest(), [word, TokenTree::Ident(_), ..] if tokens::is_word(Some(word), "move"))
    {
        return cursor.expression("an argument").map(Argument::Value);
    }
    cursor.skip(1);
    let name = cursor.name("a field's name")?;
    if !cursor.is_empty() && !cursor.sees(",") {
        return Err(cursor
            .expected("`,` or `)`")
            .help("`move` takes a whole field, by its name alone")
            .into());
    }
    Ok(Argument::Move(name))
}
