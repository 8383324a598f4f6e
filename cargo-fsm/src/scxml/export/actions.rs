//! What actions do to the machine: raised events, timers and `var`s. The rest becomes a comment.

use fsm_core::chart::{
    Code, Delay, Expression, RuleId, StateId, Statement, TimeKind, TimerUseKind, VarId, VarType,
};
use fsm_core::diagnostic::Location;
use fsm_core::tokens::print;

use super::Exporter;
use super::xml::{Element, Xml};

impl Exporter<'_> {
    pub(super) fn action(&mut self, code: &Code) -> Vec<Xml> {
        let tokens = &code.tokens[..];
        if code.has_return && Statement::any(&code.statements, Statement::is_effect) {
            let note = "it goes on to the events, timers and `var`s that follow";
            self.warn(tokens, "in SCXML, this action doesn't end at its `return`", note);
        }
        let mut xml = vec![Xml::Comment(print(tokens))];
        xml.extend(self.statements(&code.statements, code));
        xml
    }

    fn statements(&mut self, statements: &[Statement], code: &Code) -> Vec<Xml> {
        statements.iter().flat_map(|statement| self.statement(statement, code)).collect()
    }

    fn statement(&mut self, statement: &Statement, code: &Code) -> Vec<Xml> {
        let chart = self.chart;
        match statement {
            Statement::Raise(at) => {
                let raise = &code.raises[*at];
                let Some(event) = raise.event else {
                    let note = "its event is computed, and not written as a variant";
                    self.warn(raise.span, "the SCXML leaves out this `raise!`", note);
                    return Vec::new();
                };
                vec![Element::new("raise").with("event", &self.events[event.0]).into()]
            }
            Statement::Timer(at) => {
                let used = &code.timers[*at];
                let rule = chart[used.timer].rule;
                let start = match used.kind {
                    TimerUseKind::Restart => self.start_timer(rule),
                    TimerUseKind::Start(count) => Some(self.send(rule, count, used.span.into())),
                    _ => None,
                };
                [self.stop_timer(rule)].into_iter().chain(start).collect()
            }
            Statement::Set(var, value, written) => {
                Vec::from_iter(self.assign(*var, Some(value), chart[*written].0[..].into()))
            }
            Statement::Branch(cases) => {
                let mut first = Element::new("if");
                let mut children = Vec::new();
                for (at, case) in cases.iter().enumerate() {
                    let known = self.value(&case.condition, VarType::Bool);
                    let test =
                        known.unwrap_or_else(|| self.flag(&print(&chart[case.assumption].0)));
                    match test.to_string() {
                        test if at == 0 => first = first.with("cond", test),
                        test if test == "true" && at + 1 == cases.len() => {
                            children.push(Element::new("else").into());
                        }
                        test => children.push(Element::new("elseif").with("cond", test).into()),
                    }
                    children.extend(self.statements(&case.body, code));
                }
                vec![first.holding(children)]
            }
            Statement::Repeat(_, written) => {
                let message = "the SCXML leaves out what this code does to the machine";
                let note = "only plain statements, `if` and `match` are translated";
                self.warn(&chart[*written].0[..], message, note);
                Vec::new()
            }
            Statement::Leave(..) => Vec::new(),
        }
    }

    pub(super) fn declare_vars(&mut self) {
        for var in self.chart.var_ids() {
            let value = self.chart[var].ty.text_of(self.first_constant(var).unwrap_or(0));
            let data = Element::new("data").with("id", &self.vars[var.0]).with("expr", value);
            self.data.push(data.into());
        }
    }

    fn first_constant(&self, var: VarId) -> Option<i128> {
        match self.chart[self.chart[var].field].initialiser.as_ref()?.value {
            Some(Expression::Constant(value)) => Some(value),
            _ => None,
        }
    }

    /// SCXML's data is global, so a state's `var`s are set each time that it is entered.
    pub(super) fn first_values(&mut self, state: StateId) -> Vec<Xml> {
        let chart = self.chart;
        let mut xml = Vec::new();
        for field in chart[state].fields.iter().map(|&field| &chart[field]) {
            let (Some(var), Some(code)) = (field.var, &field.initialiser) else { continue };
            let is_constant = self.first_constant(var).is_some();
            if state == StateId::ROOT && is_constant {
                continue;
            }
            let assignment = self.assign(var, code.value.as_ref(), code.tokens[..].into());
            if assignment.is_some() && !is_constant && state != StateId::ROOT {
                let note = "there, the `entry` of each state around this one has run by then";
                self.warn(&code.tokens[..], "in SCXML, this first value is computed later", note);
            }
            xml.extend(assignment);
        }
        xml
    }

    fn assign(&mut self, var: VarId, value: Option<&Expression>, at: Location) -> Option<Xml> {
        let name = self.vars[var.0].clone();
        let Some(value) = value.and_then(|value| self.value(value, self.chart[var].ty)) else {
            let note = format!("it can't be written in ECMAScript, so `{name}` stays as it is");
            self.warn(at, "the SCXML leaves out this value", note);
            return None;
        };
        Some(Element::new("assign").with("location", name).with("expr", value.to_string()).into())
    }

    /// With the time that the rule declares, if it has one.
    pub(super) fn start_timer(&mut self, rule: RuleId) -> Option<Xml> {
        let delay = &self.chart[rule].timer()?.delay;
        let at = self.chart[rule].head;
        (!matches!(delay, Delay::Unset)).then(|| self.send(rule, delay.literal(), at))
    }

    pub(super) fn stop_timer(&self, rule: RuleId) -> Xml {
        Element::new("cancel").with("sendid", &self.timers[&rule]).into()
    }

    /// `count` is in the machine's own unit, and `None` for a computed time.
    fn send(&mut self, rule: RuleId, count: Option<u64>, at: Location) -> Xml {
        let name = self.timers[&rule].clone();
        let send = Element::new("send").with("id", &name).with("event", &name);
        let Some(count) = count else {
            let what = format!("the time of {name}");
            let variable = self.stand_in(&what, &format!("{name}_time"), "'1s'");
            let note = format!("it uses the variable `{variable}`, which is 1s until you set it");
            self.warn(at, "the SCXML can't compute this time", note);
            return send.with("delayexpr", variable).into();
        };
        let milliseconds = match self.chart.signature.time {
            TimeKind::Millis => count,
            TimeKind::Ticks => {
                let machine = &self.chart.root().ident;
                self.warn(machine, "SCXML has no ticks", "each tick is written as a millisecond");
                count
            }
            TimeKind::Duration => {
                if !count.is_multiple_of(1_000_000) {
                    self.warn(at, "the SCXML rounds this time up", "it has whole milliseconds");
                }
                count.div_ceil(1_000_000)
            }
        };
        let delay = match milliseconds % 1_000 {
            0 => format!("{}s", milliseconds / 1_000),
            _ => format!("{milliseconds}ms"),
        };
        send.with("delay", delay).into()
    }
}
