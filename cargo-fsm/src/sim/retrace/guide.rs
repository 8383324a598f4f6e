//! Guesses the answers of one call from the lines that are to come.

use std::cell::Cell;
use std::mem::discriminant;

use fsm_core::chart::{RuleId, VarType};
use fsm_core::interpreter::{Notice, View};
use fsm_core::{Evaluator, Values};

use super::expected::Expected;
use crate::sim::parts::{Event, Part};
use crate::sim::questions::{Kind, NO_TIME, Question};
use crate::sim::script::MOST_WORK;
use crate::sim::stand_in::{Oracle, Purpose};
use crate::times;

/// A question, by its place among those of the call, and the guess to take in place of the first.
pub type Detour = (usize, usize);

pub struct Guide<'a> {
    pub parts: &'a [Part<'a>],
    pub expected: &'a Expected,
    pub detours: &'a [Detour],
    /// How many lines have come about, and the time.
    pub cursor: usize,
    pub now: u128,
    /// The run has left the trace.
    pub is_lost: bool,
    /// Each question so far, its answer, and how many guesses it had.
    pub answers: Vec<(Question, String, usize)>,
    /// The rule being asked, if it should hold, since otherwise a later one is sure to fire.
    pub must_hold: Option<(usize, RuleId)>,
    /// Shared by all the calls of a search.
    pub work: &'a Cell<usize>,
}

impl Guide<'_> {
    /// A counterexample leaves out what changes nothing, so the run may have more of such lines.
    pub fn meet(&mut self, text: &str, is_optional: bool) {
        let next = self.expected.lines.get(self.cursor);
        if !self.is_lost && next.is_some_and(|line| line.time == self.now && line.text == text) {
            self.cursor += 1;
        } else {
            self.is_lost |= !is_optional;
        }
    }

    /// The likeliest comes first.
    fn guesses(&self, question: &Question, purpose: Purpose) -> Vec<String> {
        let next_arm = |part: usize, rule| {
            self.expected.next_arm((self.cursor, self.now), (part, &self.parts[part]), rule)
        };
        let both = |first: bool| vec![first.to_string(), (!first).to_string()];
        match (&question.kind, purpose) {
            (Kind::Condition, Purpose::Guard(part, rule, helps)) => {
                let is_wanted =
                    next_arm(part, rule).is_some() || self.must_hold == Some((part, rule));
                both(is_wanted == helps)
            }
            (Kind::Choice(options), Purpose::Arm(part, rule)) => {
                next_arm(part, rule).map_or(options.clone(), |arm| vec![options[arm].clone()])
            }
            (Kind::Choice(options), _) => options.clone(),
            (&Kind::Time { kind, is_optional }, Purpose::Timer(part, timer)) => {
                let text =
                    |time: u128| times::text(time.min(times::longest(kind).into()) as u64, kind);
                let usual = times::parse(times::usual(kind), kind).unwrap_or(1);
                let after_the_end = (self.expected.end - self.now).saturating_add(usual.into());
                let known = self.expected.delays(part, timer, self.now).into_iter().map(text);
                let never = is_optional.then(|| NO_TIME.to_owned());
                known.chain(never).chain([text(after_the_end)]).collect()
            }
            (&Kind::Value(ty), Purpose::Value(part, var)) if ty != VarType::Bool => {
                self.expected.values(self.cursor, (part, &self.parts[part]), var)
            }
            (Kind::Rounds, _) => {
                [1, 0].into_iter().chain(2..=32).map(|it| it.to_string()).collect()
            }
            _ => both(false),
        }
    }
}

impl Oracle for Guide<'_> {
    fn answer(&mut self, question: &Question, purpose: Purpose) -> String {
        if self.is_lost {
            return question.usual();
        }
        let mut guesses = self.guesses(question, purpose);
        let count = guesses.len();
        if count == 0 {
            return question.usual();
        }
        let detour = self.detours.iter().find(|it| it.0 == self.answers.len());
        let answer = guesses.swap_remove(detour.map_or(0, |it| it.1));
        self.answers.push((question.clone(), answer.clone(), count));
        answer
    }

    fn expect_hold(&mut self, part: usize, id: RuleId, view: &View, values: &Values) {
        let chart = self.parts[part].chart;
        let active: Vec<_> = chart.state_ids().filter(|&it| view.is_active(it)).collect();
        let is_rival = |it: &&RuleId| {
            **it > id && discriminant(&chart[**it].trigger) == discriminant(&chart[id].trigger)
        };
        let mut rivals = chart[chart[id].source].rules.iter().filter(is_rival);
        let is_next = |&rule: &RuleId| {
            self.expected
                .next_arm((self.cursor, self.now), (part, &self.parts[part]), rule)
                .is_some()
        };
        let is_sure = |&rule: &RuleId| {
            let mut evaluator = Evaluator::new(chart, &active, values);
            chart[rule]
                .guard
                .as_ref()
                .is_none_or(|it| evaluator.condition(&it.condition) == Some(true))
        };
        let must_hold = !rivals.clone().any(is_next) && rivals.any(is_sure);
        self.must_hold = must_hold.then_some((part, id));
    }

    fn hear(&mut self, part: usize, notice: &Notice<Event>) {
        self.must_hold = None;
        let part = &self.parts[part];
        match *notice {
            Notice::Waited(time) => {
                self.now += u128::from(time);
                self.is_lost |= self.now > self.expected.time_of(self.cursor);
            }
            Notice::Refused(_) => {}
            Notice::Fired(arm) if part.drawn.is_some() => {
                self.meet(&part.arm_line("fire", arm), false)
            }
            _ => {
                if let Some(line) = part.line(notice) {
                    self.meet(&line, matches!(notice, Notice::Ignored(_) | Notice::Overran(_)));
                }
            }
        }
    }

    fn gives_up(&self) -> bool {
        self.is_lost || self.work.replace(self.work.get() + 1) > MOST_WORK
    }
}
