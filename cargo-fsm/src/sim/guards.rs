//! Decides patterns, guards and arms, and says why.

use std::cmp::Ordering;
use std::collections::HashMap;

use fsm_core::chart::{
    Alternative, Chart, Code, Condition, GuardId, Pattern, Response, RuleId, StateId, TimerId,
    TimerUseKind, unit_literal,
};
use fsm_core::interpreter::View;
use fsm_core::tokens::print;

use super::parts::Event;
use super::questions::Question;
use super::stand_in::{Oracle, Purpose, StandIn, Verdict};

/// A long guard can have very many.
const MOST_REASONS: usize = 6;

/// A condition's value, and those of the parts that decided it, in words.
type Finding = (bool, Vec<String>);

/// One guard, as it is read.
struct Reading<'v> {
    rule: RuleId,
    view: &'v View<'v>,
    /// Named guards may share others, so each is read once.
    named: HashMap<GuardId, Finding>,
}

/// A condition on time that needs no Rust to evaluate it.
pub enum TimeTest {
    /// `elapsed!()` compared with a literal, and the results of that comparison which make it true.
    Elapsed(u64, &'static [Ordering]),
    IsRunning(TimerId, bool),
}

pub fn time_test(chart: &Chart, code: &Code) -> Option<TimeTest> {
    use Ordering::{Equal, Greater, Less};
    const COMPARISONS: [(&str, &[Ordering]); 6] = [
        (">=", &[Greater, Equal]),
        ("<=", &[Less, Equal]),
        ("==", &[Equal]),
        ("!=", &[Less, Greater]),
        (">", &[Greater]),
        ("<", &[Less]),
    ];
    if !code.uses_elapsed && code.timers.is_empty() {
        return None;
    }
    let text = print(&code.tokens).replace(' ', "");
    if let [used] = &code.timers[..]
        && used.kind == TimerUseKind::IsRunning
    {
        let method = text.strip_prefix(&format!("remaining!({})", chart[used.timer].name))?;
        let is_known = matches!(method, ".is_some()" | ".is_none()");
        return is_known.then(|| TimeTest::IsRunning(used.timer, method == ".is_some()"));
    }
    let rest = text.strip_prefix("elapsed!()")?;
    let (time, results) = COMPARISONS
        .iter()
        .find_map(|&(mark, results)| Some((rest.strip_prefix(mark)?, results)))?;
    let argument = |maker| time.strip_prefix(maker)?.strip_prefix('(')?.strip_suffix(')');
    let with_unit =
        [("Duration::from_secs", "s"), ("Duration::from_millis", "ms"), ("Millis", "ms")]
            .iter()
            .find_map(|&(maker, unit)| Some(format!("{}{unit}", argument(maker)?)));
    let count = match argument("Ticks") {
        Some(count) => count.replace('_', "").parse().ok(),
        None => unit_literal(with_unit.as_deref().unwrap_or(time), chart.signature.time),
    };
    Some(TimeTest::Elapsed(count?, results))
}

/// The alternatives that the event may match, by its name. Without an event, all of them.
pub fn alternatives_for<'p>(
    chart: &'p Chart,
    pattern: &'p Pattern,
    event: Option<&'p Event>,
) -> impl Iterator<Item = &'p Alternative> {
    pattern.alternatives.iter().filter(move |alternative| match (alternative, event) {
        (_, None) => true,
        (Alternative::Variant { event: own, .. }, Some(event)) => Event::of(&chart[*own]) == *event,
        (_, Some(event)) => !event.is_internal,
    })
}

impl<O: Oracle> StandIn<'_, O> {
    pub(super) fn rule_is_enabled(
        &mut self,
        id: RuleId,
        event: Option<&Event>,
        view: &View,
    ) -> bool {
        let rule = &self.part().chart[id];
        self.has_matched = rule.pattern().is_none_or(|it| self.pattern_matches(id, it, event));
        if !self.has_matched {
            return false;
        }
        let holds_in = self.part().machine.program.holds_in(id);
        let holds = holds_in.is_some_and(|targets| targets.iter().all(|&it| view.is_active(it)));
        if holds {
            self.oracle.expect_hold(self.part, id, view, &self.values[self.part]);
        }
        let reading = &mut Reading { rule: id, view, named: HashMap::new() };
        let guard = rule.guard.as_ref();
        let (is_true, reasons) = guard
            .map_or((true, Vec::new()), |it| self.read(&it.condition, rule.source, true, reading));
        if !is_true {
            self.judge(id, Verdict::Disabled(reasons.join(", and ")));
        } else if rule.response == Response::Forward {
            self.forwards.push((self.part, id, false));
        } else {
            self.judge(id, if holds { Verdict::Holds } else { Verdict::Enabled });
        }
        is_true
    }

    fn pattern_matches(&mut self, rule: RuleId, pattern: &Pattern, event: Option<&Event>) -> bool {
        let part = self.part();
        let mut was_asked = false;
        let matches = alternatives_for(part.chart, pattern, event).any(|alternative| {
            was_asked = true;
            let question = Question::pattern(part, rule, alternative);
            question.is_none_or(|it| self.is_so(&it, Purpose::Guard(self.part, rule, true)))
        });
        if was_asked && !matches {
            let subject = if event.is_some() { "the event's payload" } else { "the error" };
            let reason = format!("{subject} doesn't match its pattern");
            self.oracle.judge(self.part, rule, Verdict::Disabled(reason));
        }
        matches
    }

    pub(super) fn find_eligible_arms(&mut self, id: RuleId, view: &View) {
        let rule = &self.part().chart[id];
        let reading = &mut Reading { rule: id, view, named: HashMap::new() };
        let mut eligible: Vec<_> = (0..rule.arms.len()).collect();
        eligible.retain(|&at| {
            let guard = rule.arms[at].guard.as_ref();
            guard.is_none_or(|it| self.read(&it.condition, rule.source, true, reading).0)
        });
        // Literals rule some arms out: a weight of 0, and a score that another beats.
        let literal = |at: usize| {
            let number = print(&rule.arms[at].weight.as_ref()?.tokens).replace('_', "");
            number.parse::<f64>().ok().filter(|it| it.is_finite())
        };
        let is_ruled_out = |at: usize| match literal(at) {
            Some(weight) if rule.is_random() => weight == 0.0,
            Some(score) => eligible.iter().any(|&other| {
                literal(other).is_some_and(|it| it > score || (it == score && other < at))
            }),
            None => false,
        };
        self.eligible = eligible.iter().copied().filter(|&at| !is_ruled_out(at)).collect();
        if self.eligible.is_empty() {
            self.eligible.extend(eligible.first());
        }
        if self.eligible.is_empty() {
            let reason = "the guard of every arm is false".to_owned();
            self.oracle.judge(self.part, id, Verdict::Disabled(reason));
        }
    }

    /// `state` is where it is written. `helps` is the value that works toward enabling the rule.
    fn read(
        &mut self,
        condition: &Condition,
        state: StateId,
        helps: bool,
        reading: &mut Reading,
    ) -> Finding {
        let part = self.part();
        let purpose = Purpose::Guard(self.part, reading.rule, helps);
        let (subject, value) = match condition {
            Condition::Constant(value) => return (*value, vec![format!("it says `{value}`")]),
            Condition::Not(inner) => {
                let (value, reasons) = self.read(inner, state, !helps, reading);
                return (!value, reasons);
            }
            Condition::All(parts) | Condition::Any(parts) => {
                let decisive = matches!(condition, Condition::Any(_));
                let mut all = Vec::new();
                for part in parts {
                    let (value, reasons) = self.read(part, state, helps, reading);
                    if value == decisive {
                        return (value, reasons);
                    }
                    all.extend(reasons);
                }
                all.truncate(MOST_REASONS);
                return (!decisive, all);
            }
            Condition::Named(id) => {
                if !reading.named.contains_key(id) {
                    let named = &part.chart[*id];
                    let finding = self.read(&named.guard.condition, named.state, helps, reading);
                    reading.named.insert(*id, finding);
                }
                return reading.named[id].clone();
            }
            Condition::Active(state, _) => {
                (format!("`active!({})`", part.chart[*state].name), reading.view.is_active(*state))
            }
            Condition::Let { pattern, value } => {
                let question = Question::binding(part, pattern, value);
                let value = self.is_so(&question, purpose);
                (question.text, value)
            }
            Condition::Opaque(code) => {
                let value = self.known_value(code, state, reading.view).unwrap_or_else(|| {
                    let (question, is_negated) = Question::condition(part, &code.tokens);
                    self.is_so(&question, purpose) != is_negated
                });
                (format!("`{}`", print(&code.tokens)), value)
            }
        };
        (value, vec![format!("{subject} is {value}")])
    }

    fn known_value(&mut self, code: &Code, state: StateId, view: &View) -> Option<bool> {
        Some(match time_test(self.part().chart, code) {
            Some(TimeTest::Elapsed(time, results)) => {
                results.contains(&view.elapsed(state).cmp(&time))
            }
            Some(TimeTest::IsRunning(timer, wanted)) => view.remaining(timer).is_some() == wanted,
            None => self.evaluate(code.value.as_ref()?, view)? != 0,
        })
    }
}
