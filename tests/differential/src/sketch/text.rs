//! Writes a sketch as the macro's input.

use std::fmt::{self, Display, Formatter};

use super::{
    Alternative, Argument, Clause, Code, Condition, Delay, Fault, Field, Kind, Rule, Sketch,
    Target, Trigger, Unit, Value, Weight,
};

const EVENTS: &str =
    "#[derive(Clone)] events { A, B, C, Next, One(u32), Two(u32, u32), Named { x: u32 } }";

impl Display for Sketch {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let style = &self.style;
        writeln!(f, "#[allow(fsm::all, unused, unreachable_patterns, clippy::all)]")?;
        writeln!(f, "#[fsm(queue = {})]", style.queue)?;
        writeln!(f, "{}machine Chart {{", if style.is_async { "async " } else { "" })?;
        writeln!(f, "    context world: World;")?;
        writeln!(f, "    {}", if style.declares_events { EVENTS } else { "events: Event;" })?;
        match style.unit {
            Unit::Nanoseconds => {}
            Unit::Milliseconds => writeln!(f, "    time: Millis;")?,
            Unit::Ticks => writeln!(f, "    time: Ticks;")?,
        }
        if style.fault == Some(Fault::Error) {
            writeln!(f, "    error: Failure;")?;
        }
        self.body(f, 0, 1)?;
        write!(f, "}}")
    }
}

impl Sketch {
    fn body(&self, f: &mut Formatter, id: usize, depth: usize) -> fmt::Result {
        let indent = "    ".repeat(depth);
        for item in self.items(id) {
            writeln!(f, "{indent}{item}")?;
        }
        for &child in &self.states[id].children {
            let keyword = match self.states[child].kind {
                Kind::Parallel => "parallel state",
                Kind::Final => "final state",
                Kind::Leaf | Kind::Compound => "state",
            };
            let parameter = |position| format!("{}: Datum", Field(child, position));
            let parameters = bracketed((0..self.states[child].parameters).map(parameter));
            writeln!(f, "{indent}{keyword} S{child}{parameters} {{")?;
            self.body(f, child, depth + 1)?;
            writeln!(f, "{indent}}}")?;
        }
        Ok(())
    }

    /// All that a state holds but its children.
    fn items(&self, id: usize) -> Vec<String> {
        let state = &self.states[id];
        let mut items = Vec::new();
        for (position, code) in state.lets.iter().enumerate() {
            let field = Field(id, state.parameters + position);
            items.push(format!("let {field}: Datum = {};", self.datum(code)));
        }
        items.extend(state.guard.as_ref().map(|guard| format!("guard g{id} = {guard};")));
        if !state.initial.is_empty() {
            items.push(format!("initial {};", self.targets(&state.initial)));
        }
        if let Some(history) = &state.history {
            let deep = if history.is_deep { "deep " } else { "" };
            let arrow = if history.has_default { " => " } else { "" };
            items.push(format!("{deep}history H{id}{arrow}{};", self.targets(&history.default)));
        }
        let hooks = [("entry", &state.entry), ("exit", &state.exit), ("tick(dt)", &state.tick)];
        for (keyword, blocks) in hooks {
            items.extend(blocks.iter().map(|it| format!("{keyword} {{ {} }}", self.effects(it))));
        }
        items.extend(state.rules.iter().map(|rule| self.rule(rule)));
        items
    }

    fn rule(&self, rule: &Rule) -> String {
        let mut text = match &rule.trigger {
            Trigger::On(pattern) => format!("on {}", joined(pattern, " | ")),
            Trigger::After(delay) => format!("after {}", self.delay(delay)),
            Trigger::Every(delay) => format!("every {}", self.delay(delay)),
            Trigger::When => "when".to_owned(),
            Trigger::Always => "always".to_owned(),
            Trigger::Done => "done".to_owned(),
        };
        if !rule.guard.is_empty() {
            text += if matches!(rule.trigger, Trigger::When) { " " } else { " if " };
            text += &joined(&rule.guard, " && ");
        }
        let arrow = if rule.reenters { "=> reenter" } else { "=>" };
        match &rule.arms[..] {
            [] => {}
            [arm] => text += &format!(" {arrow} {}", self.targets(&arm.targets)),
            arms => {
                let arms =
                    arms.iter().map(|it| format!("{} => {}", it.weight, self.targets(&it.targets)));
                text += &format!(" {arrow} random {{ {} }}", joined(arms, ", "));
            }
        }
        match &rule.action {
            Some(action) => format!("{text} do {{ {} }}", self.effects(action)),
            None => text + ";",
        }
    }

    fn delay(&self, delay: &Delay) -> String {
        match (delay, self.style.unit) {
            (Delay::Computed(code), _) => format!("Time::of({} / 2)", call(code)),
            (Delay::Literal(count), Unit::Nanoseconds) => format!("{count}ns"),
            (Delay::Literal(count), Unit::Milliseconds) => format!("{count}ms"),
            (Delay::Literal(count), Unit::Ticks) => count.to_string(),
        }
    }

    fn targets(&self, targets: &[Target]) -> String {
        let argument = |argument: &Argument| match argument {
            Argument::Value(code) => self.datum(code),
            Argument::Move(field) => format!("move {field}"),
        };
        let target = |target: &Target| {
            let letter = if target.is_history { 'H' } else { 'S' };
            format!("{letter}{}{}", target.state, bracketed(target.arguments.iter().map(argument)))
        };
        joined(targets.iter().map(target), " + ")
    }

    fn datum(&self, code: &Code) -> String {
        if code.writes.is_some() || code.suspends || code.may_fail {
            format!("{{ {} Datum(n) }}", self.effects(code))
        } else {
            format!("Datum({})", call(code))
        }
    }

    fn effects(&self, code: &Code) -> String {
        let mut text = format!("let n = {};", call(code));
        if let Some(field) = code.writes {
            text += &format!(" {field}.0 = n;");
        }
        if code.may_return {
            let value = if self.style.fault == Some(Fault::Error) { " Ok(())" } else { "" };
            text += &format!(" if n % 2 == 1 {{ return{value}; }}");
        }
        for raise in &code.raises {
            let payload = match raise.event {
                "One" => "(n)",
                "Two" => "(n, 7 - n)",
                _ => "",
            };
            let call = format!("raise!({}{payload});", raise.event);
            text += &if raise.is_certain {
                format!(" {call}")
            } else {
                format!(" if n < 3 {{ {call} }}")
            };
        }
        if code.suspends {
            text += " world.suspend().await;";
        }
        match self.style.fault.filter(|_| code.may_fail) {
            Some(Fault::Error) => text + &format!(" world.check({})?;", code.label),
            Some(Fault::Panic) => text + &format!(" world.panic_if_failing({});", code.label),
            Some(Fault::Hang) => text + &format!(" world.hang_if_failing({}).await;", code.label),
            None => text,
        }
    }
}

fn call(code: &Code) -> String {
    format!("world.run({}, &[{}])", code.label, joined(&code.reads, ", "))
}

fn joined(parts: impl IntoIterator<Item = impl Display>, separator: &str) -> String {
    parts.into_iter().map(|part| part.to_string()).collect::<Vec<_>>().join(separator)
}

fn bracketed(parts: impl Iterator<Item = String>) -> String {
    let list = joined(parts, ", ");
    if list.is_empty() { list } else { format!("({list})") }
}

impl Display for Alternative {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Any => "_",
            Self::Unit(name) => name,
            Self::SmallOne => "One(0..4)",
            Self::One => "One(x)",
            Self::LargeOne => "One(x @ 4..)",
            Self::FirstOfTwo => "Two(x, _)",
            Self::SecondOfTwo => "Two(_, x)",
            Self::Named => "Named { x }",
        })
    }
}

impl Display for Clause {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Self::Let(name, value) => write!(f, "let Some({name}) = world.peek({value})"),
            Self::Test(condition) => condition.fmt(f),
        }
    }
}

impl Display for Condition {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Self::True => write!(f, "true"),
            Self::Flag(value) => write!(f, "world.flag({value})"),
            Self::IsEven(value) => write!(f, "({value} % 2 == 0)"),
            Self::HasLasted(state, time) => write!(f, "({} >= {time})", Value::Elapsed(*state)),
            Self::Active(state) => write!(f, "active!(S{state})"),
            Self::Named(state) => write!(f, "g{state}"),
            Self::Not(inner) => write!(f, "!{inner}"),
            Self::And(parts) => write!(f, "{} && {}", parts[0], parts[1]),
            Self::Or(parts) => write!(f, "({} || {})", parts[0], parts[1]),
        }
    }
}

impl Display for Weight {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Self::Literal(weight) => weight.fmt(f),
            Self::Computed(value) => write!(f, "world.weight({value})"),
        }
    }
}

impl Display for Value {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Field(field) => write!(f, "{field}.0"),
            Self::Binding(name) => name.fmt(f),
            Self::Elapsed(_) => write!(f, "Time::count(elapsed!())"),
            Self::Dt => write!(f, "Time::count(dt)"),
        }
    }
}

impl Display for Field {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        write!(f, "d{}_{}", self.0, self.1)
    }
}
