//! Takes one way through the statements of an action, where the checks take every way.

use fsm_core::chart::{
    Argument, AssumptionId, Chart, Code, Expression, FieldId, Leaving, Raise, Statement,
    TimerUseKind, VarId,
};
use fsm_core::interpreter::{Failed, Handle, View};
use fsm_core::program::CodeId;
use fsm_core::tokens::{self, contents, is_capitalised, is_punct, is_word, plain_name};
use proc_macro2::{Span, TokenTree};

use super::parts::{self, Event, Part};
use super::questions::{Kind, Question};
use super::stand_in::{Oracle, Purpose, StandIn};

/// Why a block stops before its end.
enum Stop {
    Returned,
    Failed,
}

pub enum TimerEffect {
    Stops,
    Starts(u64),
    /// It starts with the answer.
    Asks(Question),
}

/// A `send!`.
pub struct Sent {
    /// Whether it is reached, if that is not certain.
    pub condition: Option<Question>,
    pub event: Result<Event, Question>,
}

/// The event, or the question that tells it.
pub fn raised(part: &Part, raise: &Raise) -> Result<Event, Question> {
    raise.event.map(|it| Event::of(&part.chart[it])).ok_or_else(|| {
        let named = part.chart.events.iter().map(|it| plain_name(&it.name));
        let names = named.chain([parts::OTHER_EVENT.to_owned()]).collect();
        Question::event(part, &contents(&raise.arguments), names)
    })
}

/// `at` is a position in `Code::timers`.
pub fn timer_effect(part: &Part, code: &Code, at: usize) -> TimerEffect {
    let used = &code.timers[at];
    let computed = |time: &[TokenTree]| TimerEffect::Asks(Question::time(part, time, false));
    match used.kind {
        TimerUseKind::Start(Some(time)) => TimerEffect::Starts(time),
        TimerUseKind::Start(None) => computed(&last_argument(code, used.span)),
        TimerUseKind::Restart => {
            let delay = part.chart.declared_delay(used.timer);
            let known = delay.literal().map(TimerEffect::Starts);
            known.or_else(|| Some(computed(&delay.code()?.tokens))).unwrap_or(TimerEffect::Stops)
        }
        _ => TimerEffect::Stops,
    }
}

pub fn sends(parts: &[Part], position: usize, id: CodeId, code: &Code) -> Vec<Sent> {
    let part = &parts[position];
    let host = match id {
        CodeId::Action(rule) => part.chart[rule].source,
        CodeId::Tick(state) => state,
        _ => return Vec::new(),
    };
    let Some(hosted) = part.chart[host].sub_machine else { return Vec::new() };
    let sent = |send: &fsm_core::chart::Send| {
        let event = last_argument(code, send.span);
        let names = || parts::events(parts, part.sub_machines[hosted.0]);
        Sent {
            condition: (!send.is_reached).then(|| Question::is_sent(part, &event)),
            event: variant(&event).ok_or_else(|| Question::event(part, &event, names())),
        }
    };
    code.sends.iter().map(sent).collect()
}

/// Of an expression that is a path and perhaps a payload.
fn variant(expression: &[TokenTree]) -> Option<Event> {
    let path = match expression {
        [path @ .., TokenTree::Group(_)] => path,
        path => path,
    };
    let is_path =
        path.iter().all(|it| matches!(it, TokenTree::Ident(_)) || is_punct(Some(it), ':'));
    let Some(TokenTree::Ident(name)) = path.last() else { return None };
    (is_path && is_capitalised(name)).then(|| Event::public(&plain_name(name)))
}

/// What follows the name in the `start!` or the `send!` at `span`.
fn last_argument(code: &Code, span: Span) -> Vec<TokenTree> {
    let arguments = match &tokens_after(&code.tokens, span).unwrap_or_default()[..] {
        [_, TokenTree::Group(brackets), ..] => contents(brackets),
        _ => Vec::new(),
    };
    tokens::name_and_rest(&arguments).map(|(_, rest)| rest.to_vec()).unwrap_or_default()
}

/// Up to the end of the brackets that the token at `span` is in.
fn tokens_after(tokens: &[TokenTree], span: Span) -> Option<Vec<TokenTree>> {
    tokens.iter().enumerate().find_map(|(at, token)| match token {
        TokenTree::Group(group) => tokens_after(&contents(group), span),
        _ => (token.span().start() == span.start()).then(|| tokens[at + 1..].to_vec()),
    })
}

fn code_of(chart: &Chart, id: CodeId, block: usize) -> Option<&Code> {
    match id {
        CodeId::Entry(state) => Some(&chart[state].entry[block].code),
        CodeId::Exit(state) => Some(&chart[state].exit[block].code),
        CodeId::Tick(state) => Some(&chart[state].tick[block].code),
        CodeId::Action(rule) => chart[rule].action.as_ref(),
        CodeId::Let(field) => chart[field].initialiser.as_ref(),
        CodeId::Argument(target, field) | CodeId::DefaultArgument(target, field) => {
            match chart.argument(target, field) {
                Argument::Value(code) => Some(code),
                Argument::Move(..) => None,
            }
        }
        CodeId::Ask(..) => None,
    }
}

impl<O: Oracle> StandIn<'_, O> {
    pub(super) fn run_block(
        &mut self,
        id: CodeId,
        block: usize,
        machine: &mut Handle<Event>,
    ) -> Result<(), Failed> {
        let Some(code) = code_of(self.part().chart, id, block) else { return Ok(()) };
        if code.statements.is_empty() && code.may_fail() && self.fails(id) {
            return Err(Failed);
        }
        if let CodeId::Let(field) = id {
            self.make_var(field, code, &machine.view());
        }
        match self.statements(&code.statements, (id, code), machine) {
            Err(Stop::Failed) => return Err(Failed),
            Err(Stop::Returned) => return Ok(()),
            Ok(()) => {}
        }
        // The statements don't say where a `send!` stands among them.
        self.unsent[self.part].clear();
        for Sent { condition, event } in sends(self.parts, self.part, id, code) {
            if condition.is_none_or(|it| self.is_so(&it, Purpose::Action)) {
                let event = event.unwrap_or_else(|it| Event::public(&self.choose(&it)));
                self.unsent[self.part].push_back(event);
            }
        }
        self.send_next(machine);
        Ok(())
    }

    pub(super) fn send_next(&mut self, machine: &mut Handle<Event>) {
        if let Some(event) = self.unsent[self.part].pop_front() {
            machine.send(event);
        }
    }

    /// A first value is computed from those of the states being made.
    fn make_var(&mut self, field: FieldId, code: &Code, view: &View) {
        let Some(var) = self.part().chart[field].var else { return };
        let old = self.values[self.part].clone();
        for &(part, var, value) in self.first_values.iter().filter(|it| it.0 == self.part) {
            self.values[part].set(var, value);
        }
        let value = code.value.as_ref().unwrap_or(&Expression::Unknown);
        let value = self.new_value(var, value, &code.tokens, view);
        self.values[self.part] = old;
        self.first_values.push((self.part, var, value));
    }

    fn new_value(
        &mut self,
        var: VarId,
        value: &Expression,
        written: &[TokenTree],
        view: &View,
    ) -> Option<i128> {
        self.evaluate(value, view).or_else(|| {
            self.ask(&Question::value(self.part(), var, written), Purpose::Value(self.part, var))
        })
    }

    fn statements(
        &mut self,
        statements: &[Statement],
        within: (CodeId, &Code),
        machine: &mut Handle<Event>,
    ) -> Result<(), Stop> {
        statements.iter().try_for_each(|it| self.statement(it, within, machine))
    }

    fn statement(
        &mut self,
        statement: &Statement,
        (id, code): (CodeId, &Code),
        machine: &mut Handle<Event>,
    ) -> Result<(), Stop> {
        let (part, chart) = (self.part(), self.part().chart);
        let purpose = Purpose::Action;
        match *statement {
            Statement::Raise(at) => {
                let event = raised(part, &code.raises[at]).unwrap_or_else(|question| {
                    let name = self.choose(&question);
                    let named = chart.events.iter().map(Event::of).find(|it| it.name == name);
                    named.unwrap_or_else(|| Event::public(&name))
                });
                machine.raise(event);
            }
            Statement::Timer(at) => {
                let timer = code.timers[at].timer;
                let time = match timer_effect(part, code, at) {
                    TimerEffect::Stops => None,
                    TimerEffect::Starts(time) => Some(time),
                    TimerEffect::Asks(question) => {
                        let time =
                            self.ask(&question, Purpose::Timer(self.part, chart[timer].rule));
                        time.and_then(|it| it.try_into().ok())
                    }
                };
                match time {
                    Some(time) => machine.start(timer, time),
                    None => machine.stop(timer),
                }
            }
            Statement::Set(var, ref value, about) => {
                let value = self.new_value(var, value, &chart[about].0, &machine.view());
                self.values[self.part].set(var, value);
            }
            Statement::Leave(how, by) => return self.leave(how, by, (id, code)),
            Statement::Branch(ref cases) => {
                for case in cases {
                    let known = self.evaluate(&case.condition, &machine.view()).map(|it| it != 0);
                    let is_taken = known.unwrap_or_else(|| {
                        let written = &chart[case.assumption].0;
                        let (question, is_negated) = Question::condition(part, written);
                        self.is_so(&question, purpose) != is_negated
                    });
                    if is_taken {
                        return self.statements(&case.body, (id, code), machine);
                    }
                }
            }
            Statement::Repeat(ref bodies, about) => {
                let rounds = self.ask(&Question::rounds(part, about), purpose).unwrap_or(0);
                for body in (0..rounds).flat_map(|_| bodies) {
                    if self.oracle.gives_up() {
                        break;
                    }
                    // A way out may end only a closure. One that ends the action follows the loop too.
                    _ = self.statements(body, (id, code), machine);
                }
            }
        }
        Ok(())
    }

    fn leave(
        &mut self,
        how: Leaving,
        by: AssumptionId,
        (id, code): (CodeId, &Code),
    ) -> Result<(), Stop> {
        let part = self.part();
        let keyword = part.chart[by].0.first().filter(|_| how == Leaving::Ends);
        let value =
            keyword.and_then(|it| tokens_after(&code.tokens, it.span())).unwrap_or_default();
        let has_failed = match value.first() {
            first if is_word(first, "Err") => part.can_fail,
            first if is_word(first, "Ok") => false,
            _ => self.fails(id),
        };
        if has_failed {
            return Err(Stop::Failed);
        }
        let returns = match how {
            Leaving::MayFail => false,
            Leaving::MayEnd => {
                Question::returns(part, id, by).is_some_and(|it| self.is_so(&it, Purpose::Action))
            }
            Leaving::Ends => true,
        };
        if returns { Err(Stop::Returned) } else { Ok(()) }
    }

    fn fails(&mut self, id: CodeId) -> bool {
        let Some(question) = Question::failure(self.part(), id) else { return false };
        let fails = self.is_so(&question, Purpose::Action);
        if fails {
            self.oracle.remark(format!("{} fails", question.text));
        }
        fails
    }

    fn choose(&mut self, question: &Question) -> String {
        let position = self.ask(question, Purpose::Action);
        match (&question.kind, position) {
            (Kind::Choice(options), Some(position)) => options[position as usize].clone(),
            _ => parts::OTHER_EVENT.to_owned(),
        }
    }
}
