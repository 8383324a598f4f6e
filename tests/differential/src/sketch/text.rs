//! Writes a sketch as the macro's input.

use std::fmt::{self, Display, Formatter};

use super::{
    Alternative, Argument, Arm, ChoiceKind, Clause, Code, Condition, Delay, ErrorPattern, Family,
    Fault, Field, Kind, Raise, Request, RequestKind, Rule, STOPPED, Sketch, Target, Trigger, Unit,
    Value, Weight,
};

const EVENTS: &str =
    "#[derive(Clone)] events { A, B, C, Next, One(u32), Two(u32, u32), Named { x: u32 } }";
const INTERNAL_EVENTS: &str = "#[derive(Clone)] internal events { Ping, Echo(u32) }";

impl Display for Family {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.write_str(&joined(&self.sketches, "\n"))
    }
}

impl Display for Sketch {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let style = &self.style;
        writeln!(f, "#[allow(fsm::all, unused, unreachable_patterns, clippy::all)]")?;
        writeln!(f, "#[fsm(queue = {})]", style.queue)?;
        if let Some(room) = style.store {
            writeln!(f, "#[fsm(deferred = {room})]")?;
        }
        if style.has_start_in {
            writeln!(f, "#[fsm(start_in)]")?;
        }
        let keyword = if style.is_async { "async machine" } else { "machine" };
        writeln!(f, "{keyword} {}{} {{", style.name, self.parameters(0))?;
        writeln!(f, "    context world: World;")?;
        if style.declares_events {
            writeln!(f, "    {EVENTS}")?;
        } else {
            writeln!(f, "    events: {};", style.event_type)?;
        }
        if style.has_internal {
            writeln!(f, "    {INTERNAL_EVENTS}")?;
        }
        match style.unit {
            _ if style.is_timeless => {}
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
            writeln!(f, "{indent}{keyword} S{child}{} {{", self.parameters(child))?;
            self.body(f, child, depth + 1)?;
            writeln!(f, "{indent}}}")?;
        }
        Ok(())
    }

    fn parameters(&self, id: usize) -> String {
        let parameter = |position| format!("{}: Datum", Field(id, position));
        bracketed((0..self.states[id].parameters).map(parameter))
    }

    /// All that a state holds but its children.
    fn items(&self, id: usize) -> Vec<String> {
        let state = &self.states[id];
        let mut items = Vec::new();
        for (position, code) in state.lets.iter().enumerate() {
            let field = Field(id, state.parameters + position);
            items.push(format!("let {field}: Datum = {};", self.datum(code)));
        }
        if let Some(host) = &state.host {
            let keyword = if host.is_async { "use async" } else { "use" };
            let arguments = bracketed(host.argument.iter().map(|code| self.datum(code)));
            items.push(format!("pub {keyword} m{id}: {}{arguments};", host.style.name));
        }
        items.extend(state.pause.as_ref().map(|it| format!("pause while {};", self.condition(it))));
        items.extend(
            state.guard.as_ref().map(|guard| format!("guard g{id} = {};", self.condition(guard))),
        );
        if !state.initial.is_empty() {
            items.push(format!("initial {};", self.targets(&state.initial)));
        }
        if let Some(history) = &state.history {
            let deep = if history.is_deep { "deep " } else { "" };
            let arrow = if history.has_default { " => " } else { "" };
            items.push(format!("{deep}history H{id}{arrow}{};", self.targets(&history.default)));
        }
        let tick = if self.style.is_timeless { "tick" } else { "tick(dt)" };
        let hooks = [("entry", &state.entry), ("exit", &state.exit), (tick, &state.tick)];
        for (keyword, blocks) in hooks {
            let block = |code| format!("{keyword} {{ {} }}", self.effects(code, id));
            items.extend(blocks.iter().map(block));
        }
        items.extend(state.rules.iter().map(|rule| self.rule(rule, id)));
        items
    }

    fn rule(&self, rule: &Rule, source: usize) -> String {
        let mut text = match &rule.trigger {
            Trigger::On(pattern) => format!("{} {}", rule.response.word(), joined(pattern, " | ")),
            Trigger::After(delay @ Delay::Optional(_)) => format!("after? {}", self.delay(delay)),
            Trigger::Every(delay @ Delay::Optional(_)) => format!("every? {}", self.delay(delay)),
            Trigger::After(delay) => format!("after {}", self.delay(delay)),
            Trigger::Every(delay) => format!("every {}", self.delay(delay)),
            Trigger::Timer(id, Some(delay)) => format!("timer t{id} = {}", self.delay(delay)),
            Trigger::Timer(id, None) => format!("timer t{id}"),
            Trigger::Timeout(id) => format!("timeout t{id}"),
            Trigger::Catch(ErrorPattern::Any) => "catch _".to_owned(),
            Trigger::Catch(ErrorPattern::Below(end)) => format!("catch Failure(..{end})"),
            Trigger::Catch(ErrorPattern::Label) => "catch Failure(x)".to_owned(),
            Trigger::When => "when".to_owned(),
            Trigger::Always => "always".to_owned(),
            Trigger::Done => "done".to_owned(),
        };
        if !rule.guard.is_empty() {
            text += if matches!(rule.trigger, Trigger::When) { " " } else { " if " };
            text += &joined(rule.guard.iter().map(|clause| self.clause(clause)), " && ");
        }
        let arrow = if rule.reenters { "=> reenter" } else { "=>" };
        match &rule.arms[..] {
            [] => {}
            [arm] => text += &format!(" {arrow} {}", self.targets(&arm.targets)),
            arms => {
                let arms = joined(arms.iter().map(|arm| self.arm(arm, rule.choice)), ", ");
                text += &format!(" {arrow} {} {{ {arms} }}", rule.choice.word());
            }
        }
        match &rule.action {
            Some(action) => format!("{text} do {{ {} }}", self.effects(action, source)),
            None => text + ";",
        }
    }

    fn arm(&self, arm: &Arm, choice: ChoiceKind) -> String {
        let weight = match (&arm.weight, choice) {
            (Weight::Literal(weight), ChoiceKind::Random) => weight.to_string(),
            (Weight::Literal(score), ChoiceKind::Best) => format!("{}.0", score - 1),
            (Weight::Computed(value), ChoiceKind::Random) => format!("world.weight({value})"),
            (Weight::Computed(value), ChoiceKind::Best) => format!("world.score({value})"),
        };
        let guard = arm.guard.as_ref().map(|guard| format!(" if {}", self.condition(guard)));
        format!("{weight}{} => {}", guard.unwrap_or_default(), self.targets(&arm.targets))
    }

    fn clause(&self, clause: &Clause) -> String {
        match clause {
            Clause::Let(name, value) => format!("let Some({name}) = world.peek({value})"),
            Clause::Test(condition) => self.condition(condition),
        }
    }

    fn condition(&self, condition: &Condition) -> String {
        let both = |parts: &[Condition], by| joined(parts.iter().map(|it| self.condition(it)), by);
        match *condition {
            Condition::True => "true".to_owned(),
            Condition::Flag(value) => format!("world.flag({value})"),
            Condition::IsEven(value) => format!("({value} % 2 == 0)"),
            Condition::HasLasted(state, time) => format!("({} >= {time})", Value::Elapsed(state)),
            Condition::HasOutlasted(_, time) => format!("(elapsed!() > {})", self.time(time)),
            Condition::IsRunning(id) => format!("remaining!(t{id}).is_some()"),
            Condition::Active(state) => format!("active!(S{state})"),
            Condition::Named(state) => format!("g{state}"),
            Condition::Not(ref inner) => format!("!{}", self.condition(inner)),
            Condition::And(ref parts) => both(&parts[..], " && "),
            Condition::Or(ref parts) => format!("({})", both(&parts[..], " || ")),
        }
    }

    fn delay(&self, delay: &Delay) -> String {
        match *delay {
            Delay::Literal(count) => self.lone_time(count),
            Delay::Computed(ref code) => format!("Time::of({} / 2)", call(code)),
            Delay::Sum(count, ref code) => {
                format!(
                    "{} + {}::of({} / 2)",
                    self.time(count),
                    self.style.unit.type_name(),
                    call(code)
                )
            }
            Delay::Optional(ref code) => format!("optional({}).map(Time::of)", call(code)),
        }
    }

    /// A time inside an expression.
    fn time(&self, count: u32) -> String {
        match self.style.unit {
            Unit::Nanoseconds => format!("{count}ns"),
            Unit::Milliseconds => format!("{count}ms"),
            Unit::Ticks => format!("Ticks({count})"),
        }
    }

    fn lone_time(&self, count: u32) -> String {
        if self.style.unit == Unit::Ticks { count.to_string() } else { self.time(count) }
    }

    fn request(&self, Request { timer, kind, is_certain }: Request, label: u32) -> String {
        let call = match kind {
            RequestKind::Restart => format!("start!(t{timer});"),
            RequestKind::StartLiteral(count) => {
                format!("start!(t{timer}, {});", self.lone_time(count))
            }
            RequestKind::StartComputed => format!("start!(t{timer}, Time::of(n / 2));"),
            RequestKind::Stop => format!("stop!(t{timer});"),
        };
        let call = if is_certain { call } else { format!("if n % 2 == 0 {{ {call} }}") };
        format!(" {call} world.run({label}, &[{}]);", Value::Remaining(timer))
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
            format!("{{ {} Datum(n) }}", self.effects(code, 0))
        } else {
            format!("Datum({})", call(code))
        }
    }

    /// `host` matters only to code that sends.
    fn effects(&self, code: &Code, host: usize) -> String {
        let mut text = format!("let n = {};", call(code));
        if let Some(field) = code.writes {
            text += &format!(" {field}.0 = n;");
        }
        if code.may_return {
            let value = if self.style.fault == Some(Fault::Error) { " Ok(())" } else { "" };
            text += &format!(" if n % 2 == 1 {{ return{value}; }}");
        }
        if let (Some(send), Some(used)) = (code.send, &self.states[host].host) {
            let kind = &used.style.event_type;
            text +=
                &send.text(|it| format!("let o = send!(m{host}, {kind}::{it}); world.sent(o);"));
        }
        for raise in &code.raises {
            text += &raise.text(|event| format!("raise!({event});"));
        }
        for &request in &code.requests {
            text += &self.request(request, code.label);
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

impl Unit {
    pub fn type_name(self) -> &'static str {
        match self {
            Self::Nanoseconds => "Duration",
            Self::Milliseconds => "Millis",
            Self::Ticks => "Ticks",
        }
    }
}

impl Raise {
    /// `statement` gives it, from the event as written.
    fn text(self, statement: impl Fn(String) -> String) -> String {
        let payload = match self.event {
            "One" | "Echo" => "(n)",
            "Two" => "(n, 7 - n)",
            _ => "",
        };
        let call = statement(format!("{}{payload}", self.event));
        if self.is_certain { format!(" {call}") } else { format!(" if n < 3 {{ {call} }}") }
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
            Self::Echo => "Echo(x)",
        })
    }
}

impl Display for Value {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Field(field) => write!(f, "{field}.0"),
            Self::Binding(name) => name.fmt(f),
            Self::Elapsed(_) => write!(f, "Time::count(elapsed!())"),
            Self::Remaining(id) => write!(f, "remaining!(t{id}).map_or({STOPPED}, Time::count)"),
            Self::Active(state) => write!(f, "u32::from(active!(S{state}))"),
            Self::IsDone(host) => write!(f, "u32::from(m{host}.is_done())"),
            Self::Dt => write!(f, "Time::count(dt)"),
        }
    }
}

impl Display for Field {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        write!(f, "d{}_{}", self.0, self.1)
    }
}
