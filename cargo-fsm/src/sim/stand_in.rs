//! Answers the interpreter in place of the user's code. What the chart doesn't tell, an oracle does.

use std::collections::VecDeque;

use fsm_core::chart::{Expression, RuleId, StateId, VarId};
use fsm_core::interpreter::{Failed, Handle, Notice, Outcome, UserCode, View};
use fsm_core::program::CodeId;
use fsm_core::tokens::print;
use fsm_core::{Evaluator, Values};

use super::parts::{Event, Part};
use super::questions::Question;

pub trait Oracle {
    fn answer(&mut self, question: &Question, purpose: Purpose) -> String;

    fn hear(&mut self, part: usize, notice: &Notice<Event>);

    /// The guard of a `when` or an `always` whose targets are active is about to be asked.
    fn expect_hold(&mut self, _part: usize, _rule: RuleId, _view: &View, _values: &Values) {}

    /// A rule was asked.
    fn judge(&mut self, _part: usize, _rule: RuleId, _verdict: Verdict) {}

    /// A block of code has failed.
    fn hear_of_failure(&mut self) {}

    /// The user should know this, though no trace has a line for it.
    fn remark(&mut self, _remark: String) {}

    fn gives_up(&self) -> bool;
}

/// What an answer will decide, with the position of the part.
#[derive(Clone, Copy)]
pub enum Purpose {
    /// The rule is the more likely to be enabled if the answer is this.
    Guard(usize, RuleId, bool),
    Arm(usize, RuleId),
    Timer(usize, RuleId),
    Value(usize, VarId),
    Action,
}

pub enum Verdict {
    Enabled,
    /// Its guard is true, and its targets are active already.
    Holds,
    /// With why not, in words.
    Disabled(String),
}

pub struct StandIn<'a, O> {
    pub parts: &'a [Part<'a>],
    pub oracle: O,
    /// By part. A `var` keeps its last value after its state is left, when nothing can read it.
    pub values: Vec<Values>,
    pub(super) part: usize,
    /// Those of the states being made, which take effect with the step's write.
    pub(super) first_values: Vec<(usize, VarId, Option<i128>)>,
    /// Whether the pattern of the rule that was last asked matched.
    pub(super) has_matched: bool,
    /// The `forward`s whose sub-machines are being asked, each with its part and whether a rule there is enabled.
    pub(super) forwards: Vec<(usize, RuleId, bool)>,
    /// The arms that the last `random` or `choose` can take.
    pub(super) eligible: Vec<usize>,
    /// By part, what its running block has yet to `send!`.
    pub(super) unsent: Vec<VecDeque<Event>>,
}

impl<'a, O: Oracle> StandIn<'a, O> {
    pub fn new(parts: &'a [Part<'a>], oracle: O) -> Self {
        Self {
            parts,
            oracle,
            values: vec![Values::default(); parts.len()],
            part: 0,
            first_values: Vec::new(),
            has_matched: false,
            forwards: Vec::new(),
            eligible: Vec::new(),
            unsent: vec![VecDeque::new(); parts.len()],
        }
    }

    pub(super) fn part(&self) -> &'a Part<'a> {
        &self.parts[self.part]
    }

    /// An answer that doesn't fit its question counts as the usual one.
    pub(super) fn ask(&mut self, question: &Question, purpose: Purpose) -> Option<i128> {
        let answer = self.oracle.answer(question, purpose);
        question.parse(&answer).or_else(|_| question.parse(&question.usual())).unwrap_or(None)
    }

    pub(super) fn is_so(&mut self, question: &Question, purpose: Purpose) -> bool {
        self.ask(question, purpose) == Some(1)
    }

    pub(super) fn judge(&mut self, rule: RuleId, verdict: Verdict) {
        if let Some((_, _, is_wanted)) = self.forwards.last_mut() {
            *is_wanted |= matches!(verdict, Verdict::Enabled);
        }
        self.oracle.judge(self.part, rule, verdict);
    }

    /// By the checks' own evaluator. `None` if it is opaque, or overflows.
    pub(super) fn evaluate(&mut self, expression: &Expression, view: &View) -> Option<i128> {
        let chart = self.part().chart;
        let mut active: Vec<StateId> = Vec::new();
        expression.each_part(&mut |part| match *part {
            Expression::Active(state) if view.is_active(state) => active.push(state),
            _ => {}
        });
        active.sort();
        let mut evaluator = Evaluator::new(chart, &active, &self.values[self.part]);
        let value = evaluator.value(expression);
        if let Some(operation) = evaluator.overflow.map(|it| &chart[it]) {
            let (code, failure) = (print(&operation.tokens), operation.failure());
            self.oracle.remark(format!("`{code}` {failure}, which panics in a debug build"));
        }
        value
    }
}

impl<O: Oracle> UserCode for StandIn<'_, O> {
    type Event = Event;
    type Error = Failed;

    fn switch_to(&mut self, part: usize) {
        self.part = part;
        if let Some((_, rule, is_wanted)) = self.forwards.pop_if(|it| it.0 == part) {
            let refusal = Verdict::Disabled("the sub-machine has no rule for the event".to_owned());
            self.judge(rule, if is_wanted { Verdict::Enabled } else { refusal });
        }
    }

    /// This follows an `is_enabled` that said no, and the oracle is not to be asked twice.
    fn matches(&mut self, _: RuleId, _: &Event) -> bool {
        self.has_matched
    }

    fn is_enabled(&mut self, rule: RuleId, event: Option<&Event>, view: &View) -> bool {
        self.rule_is_enabled(rule, event, view)
    }

    fn catches(&mut self, rule: RuleId, _: &Failed, view: &View) -> bool {
        self.rule_is_enabled(rule, None, view)
    }

    fn has_arm(&mut self, rule: RuleId, view: &View) -> bool {
        self.find_eligible_arms(rule, view);
        !self.eligible.is_empty()
    }

    fn draw(&mut self, rule: RuleId, _: &View) -> usize {
        if let [only] = self.eligible[..] {
            return only;
        }
        let wanted = self.ask(&Question::arm(self.part(), rule), Purpose::Arm(self.part, rule));
        let mut eligible = self.eligible.iter().copied();
        eligible.find(|&arm| Some(arm as i128) == wanted).unwrap_or(self.eligible[0])
    }

    fn delay(&mut self, rule: RuleId, _: &View) -> Option<u64> {
        let question = Question::delay(self.part(), rule)?;
        self.ask(&question, Purpose::Timer(self.part, rule))?.try_into().ok()
    }

    fn run(
        &mut self,
        code: CodeId,
        block: usize,
        machine: &mut Handle<Event>,
    ) -> Result<(), Failed> {
        let result = self.run_block(code, block, machine);
        result.inspect_err(|Failed| {
            self.first_values.clear();
            self.oracle.hear_of_failure();
        })
    }

    fn resume(
        &mut self,
        _: CodeId,
        _: usize,
        _: Outcome,
        machine: &mut Handle<Event>,
    ) -> Result<(), Failed> {
        self.send_next(machine);
        Ok(())
    }

    fn notice(&mut self, notice: Notice<Event>) {
        if matches!(notice, Notice::Stepped) {
            for (part, var, value) in self.first_values.drain(..) {
                self.values[part].set(var, value);
            }
        }
        self.oracle.hear(self.part, &notice);
    }

    fn gives_up(&self) -> bool {
        self.oracle.gives_up()
    }
}
