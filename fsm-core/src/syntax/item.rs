//! Parses what a machine or a state holds.

use proc_macro2::{Delimiter, Group, Ident, TokenTree};

use super::cursor::Cursor;
use super::tree::{Field, Header, Item, ItemKind, Rule, State, Trigger};
use super::{Parsed, Parser};
use crate::chart::StateKind;
use crate::diagnostic::Diagnostic;
use crate::{limits, suggest, tokens};

/// The commonest first.
const KEYWORDS: [&str; 33] = [
    "on", "state", "when", "after", "every", "always", "done", "entry", "exit", "tick", "let",
    "guard", "parallel", "final", "history", "deep", "initial", "context", "events", "time",
    "error", "assert", "catch", "timer", "timeout", "ignore", "defer", "internal", "use",
    "forward", "pause", "states", "var",
];

/// Whether these tokens look like the start of an item, and not of Rust code.
pub fn starts_item(rest: &[TokenTree]) -> bool {
    match rest {
        [TokenTree::Ident(word), rest @ ..] => {
            (word == "pub" || KEYWORDS.iter().any(|keyword| word == keyword))
                && !matches!(tokens::operator(rest), "." | "::" | "=" | "," | ";")
        }
        _ => tokens::operator(rest) == "#",
    }
}

impl Parser {
    pub(super) fn items(&mut self, mut cursor: Cursor, depth: usize) -> Vec<Item> {
        let mut items = Vec::new();
        while !cursor.is_empty() && self.refusal.is_none() {
            let start = cursor.position();
            if cursor.eat(";") {
                continue;
            }
            match self.item(&mut cursor, depth) {
                Ok(item) => items.push(item),
                Err(mistake) => {
                    self.diagnostics.push(*mistake);
                    self.skip_item(&mut cursor, start);
                }
            }
        }
        items
    }

    /// Moves on to the item after the one that began at `start`.
    pub(super) fn skip_item(&mut self, cursor: &mut Cursor, start: usize) {
        while !cursor.is_empty() && !cursor.eat(";") {
            let last = cursor.since(start).last();
            if last.is_some() && !tokens::is_punct(last, '.') && starts_item(cursor.rest()) {
                break;
            }
            cursor.skip(1);
        }
        self.skip_names(cursor.since(start));
    }

    fn item(&mut self, cursor: &mut Cursor, depth: usize) -> Parsed<Item> {
        let attributes = cursor.attributes()?;
        let visibility = cursor.visibility()?;
        let Some(TokenTree::Ident(keyword)) = cursor.peek().cloned() else {
            return Err(cursor.expected("a state, a rule or another item").help(ITEMS).into());
        };
        let word = self.keyword(&keyword, cursor)?;
        cursor.skip(1);
        let word = self.after_needless_keyword(cursor, word);
        if !visibility.is_empty() && !matches!(word, "let" | "var" | "use") {
            let mistake =
                Diagnostic::error(&visibility[..], format!("`{word}` takes no visibility"));
            let help = "remove it: states and events are as visible as their machine";
            self.diagnostics.push(mistake.help(help).harmless_to_code());
        }
        let kind = match word {
            "on" | "when" | "after" | "every" | "always" | "done" | "timeout" | "catch"
            | "ignore" | "defer" | "forward" => ItemKind::Rule(self.rule(cursor, word)?),
            "state" => self.state(cursor, StateKind::Plain, depth)?,
            "parallel" | "final" => {
                self.second_word(cursor, word, "state");
                let kind = if word == "final" { StateKind::Final } else { StateKind::Parallel };
                self.state(cursor, kind, depth)?
            }
            "history" => self.history(cursor, false)?,
            "deep" => {
                self.second_word(cursor, word, "history");
                self.history(cursor, true)?
            }
            "initial" => {
                if cursor.eat(":") || cursor.eat("=") || cursor.eat("=>") {
                    let mistake = Diagnostic::error(
                        cursor.previous_span(),
                        "`initial` is followed by the state's name",
                    );
                    self.diagnostics.push(mistake.help("write `initial Name;`").harmless_to_code());
                }
                let targets = super::rule::targets(cursor)?;
                self.semicolon(cursor)?;
                ItemKind::Initial(targets)
            }
            "assert" => {
                let assertion = super::assertion::assertion(cursor)?;
                self.semicolon(cursor)?;
                ItemKind::Assert(assertion)
            }
            "let" | "var" => {
                let field = Field { visibility, is_var: word == "var", ..self.field(cursor)? };
                let form = format!("{word} name: Type = value;");
                let value = self.definition(cursor, "a first value", &form)?;
                ItemKind::Let(field, value)
            }
            "guard" => ItemKind::Guard(
                cursor.name("the guard's name")?,
                self.definition(cursor, "a condition", "guard name = condition;")?,
            ),
            "timer" => self.timer(cursor)?,
            "use" => ItemKind::Use(self.sub_machine(cursor, visibility)?),
            "pause" => self.pause(cursor)?,
            "states" => {
                self.semicolon(cursor).map_err(|mistake| mistake.help(STATES))?;
                ItemKind::Header(Header::States)
            }
            "internal" => {
                self.second_word(cursor, word, "events");
                ItemKind::Header(self.internal_events(cursor)?)
            }
            "entry" => ItemKind::Entry(hook(cursor, word)?),
            "exit" => ItemKind::Exit(hook(cursor, word)?),
            "tick" => ItemKind::Tick(tick_parameter(cursor)?, hook(cursor, word)?),
            _ => ItemKind::Header(self.header(cursor, word)?),
        };
        Ok(Item { attributes, keyword, kind })
    }

    /// The keyword that starts an item. A misspelt one is reported, and read as it was meant.
    fn keyword(&mut self, written: &Ident, cursor: &Cursor) -> Parsed<&'static str> {
        let word = cursor.word();
        let item = cursor.rest();
        let is_misspelt_state = word == "states"
            && matches!(item.get(1), Some(TokenTree::Ident(_)))
            && !starts_item(&item[1..]);
        if let Some(keyword) =
            KEYWORDS.iter().find(|keyword| **keyword == word && !is_misspelt_state)
        {
            return Ok(keyword);
        }
        let mistake = Diagnostic::error(
            written,
            format!("expected a state, a rule or another item, found `{word}`"),
        );
        let meant = match word {
            "choose" | "random" => {
                let help = format!("it is a rule's target: `on Event => {word} {{ 1 => First }};`");
                return Err(mistake.help(help).into());
            }
            "fn" | "impl" | "struct" | "enum" | "const" | "type" => {
                return Err(mistake
                    .help("put Rust items outside `fsm!`: a machine sees the names around it")
                    .into());
            }
            "enter" | "on_entry" | "on_enter" => Some("entry"),
            "on_exit" | "leave" => Some("exit"),
            "update" => Some("tick"),
            "if" => Some("when"),
            "region" | "states" => Some("state"),
            _ if tokens::is_capitalised(written)
                && !matches!(item.get(1), Some(TokenTree::Ident(_))) =>
            {
                return Err(mistake.help(format!("a state is written `state {word} {{ … }}`, and a rule `on {word} => Target;`")).into());
            }
            _ if matches!(tokens::operator(&item[1..]), "." | "::" | "=" | "+=" | "-=") => {
                return Err(mistake
                    .help("code goes in `entry { … }`, `exit { … }`, `tick { … }` or after `do`")
                    .into());
            }
            _ if tokens::operator(&item[1..]) == ":"
                && suggest::nearest(word, KEYWORDS).is_none() =>
            {
                self.stray_fields += 1;
                let help = format!(
                    "a state's data is a parameter, `state Name({word}: Type)`, or a `let {word}: Type = …;`"
                );
                return Err(mistake.help(help).into());
            }
            _ => suggest::nearest(word, KEYWORDS),
        };
        let Some(meant) = meant else { return Err(mistake.help(ITEMS).into()) };
        self.diagnostics.push(mistake.help(format!("did you mean `{meant}`?")));
        Ok(meant)
    }

    /// Reads `on entry { … }` as `entry { … }`, and `initial state Idle` as `state Idle`.
    fn after_needless_keyword(&mut self, cursor: &mut Cursor, word: &'static str) -> &'static str {
        let (meant, message, help) = match (word, cursor.rest()) {
            ("on", [TokenTree::Ident(hook), TokenTree::Group(_), rest @ ..]) => {
                let is_rule = matches!(tokens::operator(rest), "=>" | "|")
                    || ["if", "do"].iter().any(|it| tokens::is_word(rest.first(), it));
                let meant = ["entry", "exit", "tick"].into_iter().find(|it| hook == it);
                let Some(meant) = meant.filter(|_| !is_rule) else { return word };
                (meant, format!("`{meant}` is not an event"), "remove `on`".to_owned())
            }
            ("initial", [state, TokenTree::Ident(name), ..])
                if tokens::is_word(Some(state), "state") =>
            {
                self.skipped_names.insert(tokens::plain_name(name));
                let help = format!("write this state first, or add `initial {name};` beside it");
                ("state", "`initial` is an item of its own".to_owned(), help)
            }
            _ => return word,
        };
        let mistake = Diagnostic::error(cursor.previous_span(), message);
        self.diagnostics.push(mistake.help(help).harmless_to_code());
        cursor.skip(1);
        meant
    }

    fn second_word(&mut self, cursor: &mut Cursor, first: &str, second: &str) {
        if !cursor.eat_word(second) {
            let mistake = cursor
                .expected(&format!("`{second}`"))
                .help(format!("write `{first} {second} Name`"));
            self.diagnostics.push(mistake.harmless_to_code());
        }
    }

    fn state(&mut self, cursor: &mut Cursor, kind: StateKind, depth: usize) -> Parsed<ItemKind> {
        let name = cursor.name("the state's name")?;
        self.count_state(&name, depth);
        let parameters = self.parameters(cursor);
        let stray_fields = self.stray_fields;
        let items = match cursor.eat_body() {
            Some(body) => self.items(body, depth + 1),
            None => self.semicolon(cursor).map(|()| Vec::new()).map_err(|_| {
                cursor.expected("`{` or `;`").help(format!("write `state {name} {{ … }}`"))
            })?,
        };
        if self.stray_fields > stray_fields {
            self.skipped_names.insert(tokens::plain_name(&name));
        }
        let state = State { kind, name, parameters, items };
        self.count_items(&state);
        Ok(ItemKind::State(state))
    }

    pub(super) fn count_items(&mut self, state: &State) {
        let (mut fields, mut timers, mut regions) = (state.parameters.len(), 0, 0);
        for item in &state.items {
            match item.kind {
                ItemKind::Let(..) | ItemKind::Use(_) => fields += 1,
                ItemKind::Timer(..)
                | ItemKind::Rule(Rule {
                    trigger: Trigger::After(..) | Trigger::Every(..), ..
                }) => {
                    timers += 1;
                }
                ItemKind::State(_) if state.kind == StateKind::Parallel => regions += 1,
                _ => {}
            }
        }
        for (count, what, help) in [
            (fields, "fields", "keep them in an array or a struct, as one field"),
            (timers, "timers", "keep the deadlines in a field, and compute one `after` from them"),
            (regions, "regions", "make the region a machine, and keep an array of those"),
        ] {
            if count > limits::IN_ONE_STATE {
                let (most, name) = (limits::IN_ONE_STATE, &state.name);
                let message =
                    format!("a state has at most {most} {what}, and `{name}` has {count}");
                self.refusal = Some(Diagnostic::error(name, message).help(help));
            }
        }
    }

    fn count_state(&mut self, name: &Ident, depth: usize) {
        self.states += 1;
        let message = if self.states > limits::STATES {
            format!("a machine has at most {} states, and `{name}` is one more", limits::STATES)
        } else if depth >= limits::NESTING {
            format!("states nest at most {} deep, and `{name}` is deeper", limits::NESTING)
        } else {
            return;
        };
        self.refusal =
            Some(Diagnostic::error(name, message).help("split the chart into several machines"));
    }

    fn timer(&mut self, cursor: &mut Cursor) -> Parsed<ItemKind> {
        self.count_rule(cursor);
        let name = cursor.name("the timer's name")?;
        if cursor.sees(":") {
            let help =
                format!("write `timer {name} = time;`, or `timer {name};` to start it later");
            return Err(cursor.expected("`=` or `;`").help(help).into());
        }
        let time = if cursor.eat("=") { Some(super::rule::duration(cursor)?) } else { None };
        self.semicolon(cursor)?;
        Ok(ItemKind::Timer(name, time))
    }

    fn pause(&mut self, cursor: &mut Cursor) -> Parsed<ItemKind> {
        if !cursor.eat_word("while") {
            let mistake = cursor.expected("`while`").help("write `pause while active!(State);`");
            if !(cursor.eat_word("if") || cursor.eat_word("when")) {
                return Err(mistake.into());
            }
            self.diagnostics.push(mistake.harmless_to_code());
        }
        let formula = cursor.expression("a formula over `active!(…)`")?;
        self.semicolon(cursor)?;
        Ok(ItemKind::Pause(formula))
    }

    fn history(&mut self, cursor: &mut Cursor, deep: bool) -> Parsed<ItemKind> {
        let name = cursor.name("the history's name")?;
        self.count_state(&name, 0);
        let default = if self.arrow(cursor) { super::rule::targets(cursor)? } else { Vec::new() };
        self.semicolon(cursor)?;
        Ok(ItemKind::History { deep, name, default })
    }

    pub(super) fn parameters(&mut self, cursor: &mut Cursor) -> Vec<(Vec<Group>, Field)> {
        let Some(list) = cursor.eat_group(Delimiter::Parenthesis) else { return Vec::new() };
        let parsed = Cursor::list(&list, |cursor| {
            let attributes = cursor.attributes()?;
            let visibility = cursor.visibility()?;
            Ok((attributes, Field { visibility, ..self.field(cursor)? }))
        });
        parsed.unwrap_or_else(|mistake| {
            self.diagnostics.push(*mistake);
            self.skip_names(cursor.since(cursor.position() - 2));
            Vec::new()
        })
    }

    fn field(&mut self, cursor: &mut Cursor) -> Parsed<Field> {
        if cursor.word() == "var" && matches!(cursor.rest().get(1), Some(TokenTree::Ident(_))) {
            let message = "a parameter can't be a `var`, since the checks don't follow arguments";
            let help = "declare it inside the state: `var name: Type = value;`";
            return Err(Diagnostic::error(&cursor.rest()[..1], message).help(help).into());
        }
        if cursor.eat_word("mut") {
            let mistake =
                Diagnostic::error(cursor.previous_span(), "a state's data needs no `mut`");
            self.diagnostics.push(
                mistake.help("remove it: actions see every field as `&mut T`").harmless_to_code(),
            );
        }
        let name = cursor.name("a field's name")?;
        if !cursor.eat(":") {
            let (lacking, form) = if tokens::is_capitalised(&name) {
                ("a name", format!("name: {name}"))
            } else {
                ("a type", format!("{name}: Type"))
            };
            let message = format!("this needs {lacking}, since it is a field of the machine");
            let help = format!("write it as in a struct: `{form}`");
            return Err(Diagnostic::error(&name, message).help(help).into());
        }
        Ok(Field { visibility: Vec::new(), name, ty: cursor.ty()?, is_var: false })
    }

    /// `= expression;`
    fn definition(
        &mut self,
        cursor: &mut Cursor,
        what: &str,
        form: &str,
    ) -> Parsed<Vec<TokenTree>> {
        if !cursor.eat("=") {
            return Err(cursor
                .expected(&format!("`=` and {what}"))
                .help(format!("write `{form}`"))
                .into());
        }
        let expression = cursor.expression(what)?;
        self.semicolon(cursor)?;
        Ok(expression)
    }
}

const ITEMS: &str = "an item starts with `state`, `on`, `when`, `after`, `every`, `always`, `done`, `timeout`, `catch`, `ignore`, `defer`, `forward`, `use`, `pause`, `entry`, `exit`, `tick`, `let`, `var`, `timer`, `guard`, `assert`, `initial` or `history`";

const STATES: &str =
    "`states;` only carries attributes for the state enum: write each state as `state Name;`";

fn hook(cursor: &mut Cursor, word: &str) -> Parsed<Vec<TokenTree>> {
    cursor.block().map_err(|mistake| mistake.help(format!("write `{word} {{ … }}`")).into())
}

fn tick_parameter(cursor: &mut Cursor) -> Parsed<Option<Ident>> {
    let Some(brackets) = cursor.eat_group(Delimiter::Parenthesis) else { return Ok(None) };
    let mut inner = Cursor::inside(&brackets);
    if inner.is_empty() || (inner.eat_word("_") && inner.is_empty()) {
        return Ok(None);
    }
    let name = inner.name("a name for the time step")?;
    if !inner.is_empty() {
        let help = format!(
            "write `tick({name})`: it has the machine's time type, and the context is in scope already"
        );
        return Err(Diagnostic::error(inner.rest(), "`tick` takes a name alone").help(help).into());
    }
    Ok(Some(name))
}
