//! Runs the statements of an action, each way that they can go.

use super::abstraction::Abstraction;
use super::graph::{Outcome, Premise};
use crate::chart::{
    AssumptionId, Case, Code, Expression, Leaving, Statement, TimerUseKind, VarId, VarType,
};
use crate::checks::model::{Evaluator, Queued, Values};
use crate::hash::insert_sorted;
use crate::interpreter::{Configuration, Failed};
use crate::program::CodeId;

/// A loop is followed through so many combinations of values, which is enough to see a `u8` overflow.
const VALUES_IN_LOOP: usize = 300;
/// If it can end with more than these, its `var`s are unknown after it.
const VALUES_AFTER_LOOP: usize = 32;

/// One block or expression, as it runs.
pub struct Action<'r, 'a> {
    pub effects: &'r mut Abstraction<'a>,
    pub machine: &'r mut Configuration,
    pub id: CodeId,
    pub code: &'r Code,
    pub raised: &'r mut Vec<Queued>,
}

#[derive(PartialEq, Eq)]
enum Flow {
    GoesOn,
    Ended,
    Failed,
    /// There were too many ways to follow, so the rest may or may not run.
    Unsure,
}

impl Action<'_, '_> {
    pub fn run(mut self) -> Result<(), Failed> {
        let has_failed = match self.block(&self.code.statements) {
            Flow::Failed => true,
            Flow::Unsure => self.effects.chooses_failure(),
            _ => {
                self.code.statements.is_empty()
                    && self.code.may_fail()
                    && self.effects.chooses_failure()
            }
        };
        if has_failed { Err(Failed) } else { Ok(()) }
    }

    /// The value to give a `var`. An unknown `bool` is taken both ways.
    pub fn new_value(
        &mut self,
        var: VarId,
        value: &Expression,
        about: Option<AssumptionId>,
    ) -> Option<i128> {
        let known = self.evaluate(value);
        let is_bool = self.effects.model.chart[var].ty == VarType::Bool;
        if known.is_some() || !is_bool || self.effects.ways.are_many() {
            let has_overflowed =
                self.effects.premises.iter().any(|it| matches!(it, Premise::Overflows(..)));
            about
                .filter(|_| known.is_none() && !has_overflowed)
                .inspect(|&it| self.assume(it, Outcome::Unknown));
            return known;
        }
        let is_true = self.effects.ways.choose(2) == 1;
        about.inspect(|&about| self.assume(about, Outcome::Is(is_true)));
        Some(is_true.into())
    }

    fn block(&mut self, mut statements: &[Statement]) -> Flow {
        while let [statement, rest @ ..] = statements {
            statements = rest;
            self.effects.work += 1;
            match self.statement(statement) {
                Flow::GoesOn => {}
                Flow::Unsure => {
                    self.sum_up(rest);
                    return Flow::Unsure;
                }
                end => return end,
            }
        }
        Flow::GoesOn
    }

    fn statement(&mut self, statement: &Statement) -> Flow {
        match *statement {
            Statement::Raise(at) => {
                let (kind, completes) = self.effects.model.raised(&self.code.raises[at]);
                if completes || self.effects.ways.choose(2) == 0 {
                    self.raised.push(Queued::Event(kind));
                }
            }
            Statement::Timer(at) => self.set_timer(at),
            Statement::Set(var, ref value, about) if self.effects.slice.has_var(var) => {
                let value = self.new_value(var, value, Some(about));
                self.effects.values.set(var, value);
            }
            Statement::Set(..) => {}
            Statement::Leave(how, by) => return self.leave(how, by),
            Statement::Branch(ref cases) => return self.branch(cases),
            Statement::Repeat(ref bodies, about) => self.repeat(bodies, about),
        }
        Flow::GoesOn
    }

    fn leave(&mut self, how: Leaving, by: AssumptionId) -> Flow {
        if how == Leaving::MayEnd && self.effects.ways.are_many() {
            return Flow::Unsure;
        }
        if self.effects.chooses_failure() {
            self.assume(by, Outcome::Fails);
            Flow::Failed
        } else if how == Leaving::Ends {
            Flow::Ended
        } else if how == Leaving::MayEnd && self.effects.ways.choose(2) == 1 {
            self.assume(by, Outcome::Ends);
            Flow::Ended
        } else {
            Flow::GoesOn
        }
    }

    fn branch(&mut self, cases: &[Case]) -> Flow {
        for (at, case) in cases.iter().enumerate() {
            let is_taken = match self.evaluate(&case.condition) {
                Some(value) => value != 0,
                None if self.effects.ways.are_many() => {
                    let mut flow = Flow::GoesOn;
                    for case in &cases[at..] {
                        self.sum_up(&case.body);
                        if Statement::any(&case.body, |it| matches!(it, Statement::Leave(..))) {
                            flow = Flow::Unsure;
                        }
                    }
                    return flow;
                }
                None => {
                    let is_true = self.effects.ways.choose(2) == 0;
                    self.assume(case.assumption, Outcome::Is(is_true));
                    is_true
                }
            };
            if is_taken {
                return self.block(&case.body);
            }
        }
        Flow::GoesOn
    }

    /// Lets each of the statements' effects happen or not, with any value.
    fn sum_up(&mut self, statements: &[Statement]) {
        if Statement::any(statements, Statement::is_effect) {
            self.effects.premises.push(Premise::SumsUp(self.id));
            self.forget_vars(statements);
            self.raise_and_time_freely(&[statements]);
        }
    }

    fn repeat(&mut self, bodies: &[Vec<Statement>], about: AssumptionId) {
        self.assume(about, Outcome::Repeats);
        self.raise_and_time_freely(&bodies.iter().map(Vec::as_slice).collect::<Vec<_>>());
        let mut reached = vec![self.effects.values.clone()];
        if self.code.sets.is_empty() {
            return;
        }
        self.reach_by_repeating(bodies, &mut reached);
        if reached.len() > VALUES_AFTER_LOOP || self.effects.ways.are_many() {
            bodies.iter().for_each(|body| self.forget_vars(body));
        } else {
            self.effects.values = reached.swap_remove(self.effects.ways.choose(reached.len()));
        }
    }

    /// Adds all that the bodies can make of the values in `reached`, up to a limit.
    fn reach_by_repeating(&mut self, bodies: &[Vec<Statement>], reached: &mut Vec<Values>) {
        let mut at = 0;
        while at < reached.len() && reached.len() <= VALUES_IN_LOOP {
            for body in bodies {
                self.reach(body, vec![reached[at].clone()], reached);
            }
            at += 1;
        }
    }

    /// The values with which the statements can end, from any of `now`. It adds all on the way to `reached`.
    fn reach(
        &mut self,
        statements: &[Statement],
        mut now: Vec<Values>,
        reached: &mut Vec<Values>,
    ) -> Vec<Values> {
        for statement in statements {
            let mut next = Vec::new();
            for mut values in now {
                self.effects.work += 1 + reached.len() / 8;
                if reached.len() > VALUES_IN_LOOP {
                    return Vec::new();
                }
                let mut ends = Vec::new();
                match statement {
                    Statement::Set(var, value, _) if self.effects.slice.has_var(*var) => {
                        self.effects.values.clone_from(&values);
                        values.set(*var, self.evaluate(value));
                        ends.push(values);
                    }
                    Statement::Branch(cases) => {
                        let mut is_past = false;
                        for case in cases {
                            self.effects.values.clone_from(&values);
                            let truth = self.evaluate(&case.condition);
                            if truth != Some(0) {
                                ends.append(&mut self.reach(
                                    &case.body,
                                    vec![values.clone()],
                                    reached,
                                ));
                            }
                            is_past = truth == Some(1);
                            if is_past {
                                break;
                            }
                        }
                        ends.extend((!is_past).then_some(values));
                    }
                    Statement::Repeat(bodies, _) => {
                        ends.push(values);
                        self.reach_by_repeating(bodies, &mut ends);
                    }
                    Statement::Leave(Leaving::Ends, _) => {}
                    _ => ends.push(values),
                }
                for end in ends {
                    add_new(reached, &end);
                    add_new(&mut next, &end);
                }
            }
            now = next;
        }
        now
    }

    fn forget_vars(&mut self, statements: &[Statement]) {
        Statement::each(statements, &mut |statement| {
            if let Statement::Set(var, ..) = *statement {
                self.effects.values.set(var, None);
            }
        });
    }

    /// Lets the bodies raise any of their events, and leave each timer as any of them would.
    fn raise_and_time_freely(&mut self, bodies: &[&[Statement]]) {
        let mut kinds = Vec::new();
        let mut uses = Vec::new();
        for body in bodies {
            Statement::each(body, &mut |statement| match *statement {
                Statement::Raise(at) => {
                    insert_sorted(&mut kinds, self.effects.model.raised(&self.code.raises[at]).0);
                }
                Statement::Timer(at) => uses.push(at),
                _ => {}
            });
        }
        self.raised.extend((!kinds.is_empty()).then_some(Queued::Perhaps(kinds)));
        while let Some(timer) = uses.first().map(|&first| self.code.timers[first].timer) {
            let own: Vec<_> =
                uses.extract_if(.., |at| self.code.timers[*at].timer == timer).collect();
            if let Some(&last) = own.get(self.effects.ways.choose(own.len() + 1)) {
                self.set_timer(last);
            }
        }
    }

    fn set_timer(&mut self, at: usize) {
        let chart = self.effects.model.chart;
        let used = &self.code.timers[at];
        let time = match used.kind {
            TimerUseKind::Restart => chart.declared_delay(used.timer).literal(),
            TimerUseKind::Start(time) => time,
            _ => return self.machine.stop_timer(chart[used.timer].rule),
        };
        self.effects.restart(chart[used.timer].rule, time, self.machine);
    }

    fn evaluate(&mut self, expression: &Expression) -> Option<i128> {
        let effects = &mut *self.effects;
        let mut evaluator = Evaluator::new(effects.model.chart, &[], &effects.values);
        let value = evaluator.value(expression);
        let overflow = evaluator.overflow.map(|operation| Premise::Overflows(self.id, operation));
        effects.premises.extend(overflow.filter(|it| !effects.premises.contains(it)));
        value
    }

    fn assume(&mut self, about: AssumptionId, outcome: Outcome) {
        self.effects.premises.push(Premise::Assumes(self.id, about, outcome));
    }
}

fn add_new(list: &mut Vec<Values>, values: &Values) {
    if !list.contains(values) {
        list.push(values.clone());
    }
}
