//! What only the user's Rust could tell, and so is asked of the user.

use std::collections::{HashMap, HashSet};

use fsm_core::chart::{
    Alternative, Argument, AssumptionId, Code, Condition, Delay, Expression, Leaving, RuleId,
    StateId, Statement, TimeKind, Trigger, VarId, VarType,
};
use fsm_core::program::CodeId;
use fsm_core::tokens::{self, is_punct, pieces, print};
use proc_macro2::TokenTree;

use super::actions::{self, Sent, TimerEffect};
use super::guards;
use super::parts::Part;
use crate::times;

/// The answer for an `after?` or an `every?` that doesn't run.
pub const NO_TIME: &str = "none";
const MOST_ROUNDS: i128 = 1_000;

#[derive(Clone, PartialEq)]
pub enum Kind {
    Condition,
    Failure,
    Choice(Vec<String>),
    Time { kind: TimeKind, is_optional: bool },
    Value(VarType),
    Rounds,
}

#[derive(Clone)]
pub struct Question {
    pub kind: Kind,
    /// With the part's prefix, and with code in backticks. An answer is kept under this text, so it
    /// outlives edits to the rest of the chart.
    pub text: String,
}

impl Question {
    fn new(part: &Part, kind: Kind, text: String) -> Self {
        let gap = if part.prefix.is_empty() { "" } else { " " };
        Self { kind, text: format!("{}{gap}{text}", part.prefix) }
    }

    /// A leading `!` is left out, so that `!a` and `a` are one question. The flag says if there was one.
    pub fn condition(part: &Part, code: &[TokenTree]) -> (Self, bool) {
        let is_negated = is_punct(code.first(), '!') && pieces::expression(code).joints.is_empty();
        let text = format!("`{}`", print(&code[usize::from(is_negated)..]));
        (Self::new(part, Kind::Condition, text), is_negated)
    }

    pub fn binding(part: &Part, pattern: &[TokenTree], value: &Code) -> Self {
        let text = format!("`let {} = {}`", print(pattern), print(&value.tokens));
        Self::new(part, Kind::Condition, text)
    }

    /// `None` if it matches whatever the event or the error holds.
    pub fn pattern(part: &Part, rule: RuleId, alternative: &Alternative) -> Option<Self> {
        let pattern = match alternative {
            _ if crate::patterns::is_irrefutable(alternative) => return None,
            Alternative::Variant { event, payload: Some(payload) } => {
                print(&[part.chart[*event].name.clone().into(), payload.clone().into()])
            }
            Alternative::Other(pattern) => print(pattern),
            _ => return None,
        };
        let is_catch = matches!(part.chart[rule].trigger, Trigger::Catch(_));
        let subject = if is_catch { "error" } else { "event" };
        Some(Self::new(part, Kind::Condition, format!("the {subject} matches `{pattern}`")))
    }

    /// Its options are the rule's arms, in order.
    pub fn arm(part: &Part, id: RuleId) -> Self {
        let rule = &part.chart[id];
        let mut options = Vec::new();
        for (at, arm) in rule.arms.iter().enumerate() {
            let targets = part.chart.targets_text(&arm.targets);
            let is_taken = options.contains(&targets);
            options.push(if is_taken { format!("{targets} (arm {})", at + 1) } else { targets });
        }
        let word = rule.choice.map_or("", |it| it.kind.word());
        let state = &part.chart[rule.source].name;
        let text = format!("{state}: `{} => {word}`", part.chart.trigger_text(id));
        Self::new(part, Kind::Choice(options), text)
    }

    pub fn event(part: &Part, code: &[TokenTree], names: Vec<String>) -> Self {
        Self::new(part, Kind::Choice(names), format!("the event `{}`", print(code)))
    }

    pub fn time(part: &Part, code: &[TokenTree], is_optional: bool) -> Self {
        let kind = Kind::Time { kind: part.chart.signature.time, is_optional };
        Self::new(part, kind, format!("the time `{}`", print(code)))
    }

    /// `None` unless the timer's time is computed.
    pub fn delay(part: &Part, rule: RuleId) -> Option<Self> {
        let delay = &part.chart[rule].timer()?.delay;
        Some(Self::time(part, &delay.code()?.tokens, matches!(delay, Delay::Optional(_))))
    }

    pub fn value(part: &Part, var: VarId, code: &[TokenTree]) -> Self {
        let name = &part.chart[part.chart[var].field].name;
        Self::new(part, Kind::Value(part.chart[var].ty), format!("`{name} = {}`", print(code)))
    }

    pub fn rounds(part: &Part, about: AssumptionId) -> Self {
        Self::new(part, Kind::Rounds, format!("how often `{}` runs", print(&part.chart[about].0)))
    }

    pub fn is_sent(part: &Part, event: &[TokenTree]) -> Self {
        Self::new(part, Kind::Condition, format!("the `send!` of `{}` is reached", print(event)))
    }

    /// For a `return` inside code that is not taken apart.
    pub fn returns(part: &Part, code: CodeId, by: AssumptionId) -> Option<Self> {
        let text = format!("{} returns early", name_of(part, code));
        let is_return = tokens::is_word(part.chart[by].0.first(), "return");
        is_return.then(|| Self::new(part, Kind::Condition, text))
    }

    /// `None` if nothing in the part can fail.
    pub fn failure(part: &Part, code: CodeId) -> Option<Self> {
        part.can_fail.then(|| Self::new(part, Kind::Failure, name_of(part, code)))
    }

    /// The answer until the user gives another.
    pub fn usual(&self) -> String {
        match &self.kind {
            Kind::Condition | Kind::Failure | Kind::Value(VarType::Bool) => "false",
            Kind::Choice(options) => options.first().map_or("", String::as_str),
            Kind::Time { kind, .. } => times::usual(*kind),
            Kind::Value(_) => "0",
            Kind::Rounds => "1",
        }
        .to_owned()
    }

    /// A `bool` is 0 or 1, and a choice is its position. Only [`NO_TIME`] gives `None`.
    pub fn parse(&self, answer: &str) -> Result<Option<i128>, String> {
        let number = answer.trim().replace('_', "").parse::<i128>().ok();
        let (value, wanted) = match &self.kind {
            Kind::Condition | Kind::Failure | Kind::Value(VarType::Bool) => {
                (answer.parse::<bool>().ok().map(i128::from), "`true` or `false`".to_owned())
            }
            Kind::Choice(options) => {
                let position = options.iter().position(|it| it == answer);
                (position.map(|it| it as i128), "one of the choices".to_owned())
            }
            Kind::Time { is_optional: true, .. } if answer.trim().eq_ignore_ascii_case(NO_TIME) => {
                return Ok(None);
            }
            Kind::Time { kind, .. } => return Ok(Some(times::parse(answer, *kind)?.into())),
            Kind::Value(ty) => {
                (number.filter(|&it| ty.holds(it)), format!("a value of `{}`", ty.name()))
            }
            Kind::Rounds => (
                number.filter(|it| (0..=MOST_ROUNDS).contains(it)),
                format!("a count from 0 to {MOST_ROUNDS}"),
            ),
        };
        value.map(Some).ok_or_else(|| format!("`{answer}` is not {wanted}"))
    }
}

fn name_of(part: &Part, code: CodeId) -> String {
    let chart = part.chart;
    match code {
        CodeId::Entry(state) => format!("{}: `entry`", chart[state].name),
        CodeId::Exit(state) => format!("{}: `exit`", chart[state].name),
        CodeId::Tick(state) => format!("{}: `tick`", chart[state].name),
        CodeId::Action(rule) => {
            format!(
                "{}: the `do` of `{}`",
                chart[chart[rule].source].name,
                chart.trigger_text(rule)
            )
        }
        CodeId::Let(field) if chart.sub_machines.iter().any(|it| it.field == field) => {
            format!("{}: making its sub-machine", chart[chart[field].state].name)
        }
        CodeId::Let(field) => {
            format!("{}: the value of `{}`", chart[chart[field].state].name, chart[field].name)
        }
        CodeId::Argument(target, field) | CodeId::DefaultArgument(target, field) => {
            let state = &chart[chart[target].scope].name;
            let target = chart.name_of(chart[target].node);
            format!("{state}: the argument `{}` of {target}", chart[field].name)
        }
        CodeId::Ask(id, _) => format!("{}: its sub-machine", chart[chart[id].host].name),
    }
}

/// A question that a run may ask.
pub struct Listed {
    pub question: Question,
    /// The states whose rules or code ask it.
    pub states: Vec<StateId>,
    /// The named guard that is this condition and no more.
    pub guard: Option<String>,
}

/// All of a part's questions, in written order.
pub fn list(parts: &[Part], part: usize) -> Vec<Listed> {
    let mut lister = Lister {
        parts,
        position: part,
        part: &parts[part],
        state: StateId::ROOT,
        listed: Vec::new(),
        positions: HashMap::new(),
        opened: HashSet::new(),
    };
    for state in parts[part].chart.state_ids() {
        lister.state(state);
    }
    lister.listed
}

struct Lister<'a> {
    parts: &'a [Part<'a>],
    position: usize,
    part: &'a Part<'a>,
    state: StateId,
    listed: Vec<Listed>,
    positions: HashMap<String, usize>,
    /// The named guards that this state has met.
    opened: HashSet<usize>,
}

impl Lister<'_> {
    fn add(&mut self, question: impl Into<Option<Question>>) {
        self.add_named(question.into(), None);
    }

    fn add_named(&mut self, question: Option<Question>, guard: Option<&str>) {
        let Some(question) = question else { return };
        let position = *self.positions.entry(question.text.clone()).or_insert_with(|| {
            self.listed.push(Listed { question, states: Vec::new(), guard: None });
            self.listed.len() - 1
        });
        let listed = &mut self.listed[position];
        listed.states.push(self.state);
        listed.guard = listed.guard.take().or(guard.map(str::to_owned));
    }

    fn state(&mut self, state: StateId) {
        let (part, chart) = (self.part, self.part.chart);
        self.state = state;
        self.opened.clear();
        for &field in &chart[state].fields {
            let Some(code) = &chart[field].initialiser else { continue };
            if let Some(var) = chart[field].var.filter(|_| is_opaque(code.value.as_ref())) {
                self.add(Question::value(part, var, &code.tokens));
            }
            self.code(CodeId::Let(field), code);
        }
        for (id, blocks) in [
            (CodeId::Entry(state), &chart[state].entry),
            (CodeId::Tick(state), &chart[state].tick),
            (CodeId::Exit(state), &chart[state].exit),
        ] {
            blocks.iter().for_each(|block| self.code(id, &block.code));
        }
        for &id in &chart[state].rules {
            let rule = &chart[id];
            for alternative in rule.pattern().iter().flat_map(|it| &it.alternatives) {
                self.add(Question::pattern(part, id, alternative));
            }
            self.add(Question::delay(part, id));
            rule.guards().for_each(|guard| self.condition(&guard.condition, None));
            self.add((rule.arms.len() > 1).then(|| Question::arm(part, id)));
            rule.action.iter().for_each(|code| self.code(CodeId::Action(id), code));
        }
        for target in chart.target_ids().filter(|&it| chart[it].scope == state) {
            for (field, argument) in chart.arguments_of(target) {
                if let Argument::Value(code) = argument {
                    self.code(CodeId::Argument(target, field), code);
                }
            }
        }
    }

    /// `name` is that of the guard which it is all of.
    fn condition(&mut self, condition: &Condition, name: Option<&str>) {
        let part = self.part;
        match condition {
            Condition::Not(inner) => self.condition(inner, None),
            Condition::All(parts) | Condition::Any(parts) => {
                parts.iter().for_each(|it| self.condition(it, None));
            }
            Condition::Named(id) if self.opened.insert(id.0) => {
                let named = &part.chart[*id];
                self.condition(&named.guard.condition, Some(&named.name));
            }
            Condition::Let { pattern, value } => {
                self.add_named(Some(Question::binding(part, pattern, value)), name);
            }
            Condition::Opaque(code)
                if is_opaque(code.value.as_ref())
                    && guards::time_test(part.chart, code).is_none() =>
            {
                self.add_named(Some(Question::condition(part, &code.tokens).0), name);
            }
            _ => {}
        }
    }

    fn code(&mut self, id: CodeId, code: &Code) {
        let (part, chart) = (self.part, self.part.chart);
        self.add(Question::failure(part, id).filter(|_| code.may_fail()));
        Statement::each(&code.statements, &mut |statement| match *statement {
            Statement::Raise(at) => self.add(actions::raised(part, &code.raises[at]).err()),
            Statement::Timer(at) => {
                if let TimerEffect::Asks(question) = actions::timer_effect(part, code, at) {
                    self.add(question);
                }
            }
            Statement::Set(var, ref value, about) if is_opaque(Some(value)) => {
                self.add(Question::value(part, var, &chart[about].0));
            }
            Statement::Leave(Leaving::MayEnd, by) => self.add(Question::returns(part, id, by)),
            Statement::Branch(ref cases) => {
                for case in cases.iter().filter(|it| is_opaque(Some(&it.condition))) {
                    self.add(Question::condition(part, &chart[case.assumption].0).0);
                }
            }
            Statement::Repeat(_, about) => self.add(Question::rounds(part, about)),
            Statement::Set(..) | Statement::Leave(..) => {}
        });
        for Sent { condition, event } in actions::sends(self.parts, self.position, id, code) {
            self.add(condition);
            self.add(event.err());
        }
    }
}

fn is_opaque(value: Option<&Expression>) -> bool {
    value.is_none_or(|it| it.has_part(|part| matches!(part, Expression::Unknown)))
}
