//! Guesses the number that a `var` was given, from what the trace goes on to do with it.

use std::cmp::Reverse;
use std::collections::HashMap;

use fsm_core::chart::{Chart, Code, Expression, RuleId, Statement, Trigger, VarId};
use fsm_core::interpreter::Notice;
use fsm_core::{Evaluator, Values};

use super::expected::Line;
use crate::sim::parts::Part;

/// How many lines ahead it looks.
const HORIZON: usize = 20_000;
/// How many of the guards ahead give numbers to try.
const GUARDS: usize = 4;

/// Something that the trace does with the `var`.
enum Use<'c> {
    Set(&'c Expression),
    /// A rule fires whose guard reads it.
    Guard(RuleId),
}

/// The likeliest comes first. `lines` begin within the step that sets it.
pub fn likely(lines: &[Line], (position, part): (usize, &Part), var: VarId) -> Vec<String> {
    let var = Var { chart: part.chart, id: var, telling: telling_numbers(part.chart) };
    let uses = var.uses(lines, position, part);
    let mut numbers = var.telling.clone();
    for change in var.changes(&uses) {
        numbers.extend(var.telling.iter().map(|it| it.saturating_sub(change)));
    }
    numbers.retain(|&it| part.chart[var.id].ty.holds(it));
    numbers.sort();
    numbers.dedup();
    numbers.sort_by_cached_key(|&it| (Reverse(var.fit(it, &uses)), it.unsigned_abs()));
    numbers.iter().map(i128::to_string).collect()
}

struct Var<'c> {
    chart: &'c Chart,
    id: VarId,
    telling: Vec<i128>,
}

impl<'c> Var<'c> {
    /// In order, up to where it gets a value that has nothing to do with this one.
    fn uses(&self, lines: &[Line], position: usize, part: &Part) -> Vec<Use<'c>> {
        let chart = self.chart;
        let mut hooks = HashMap::new();
        for state in chart.state_ids() {
            hooks.insert(part.line(&Notice::Entered(state)), &chart[state].entry);
            hooks.insert(part.line(&Notice::Exited(state)), &chart[state].exit);
        }
        let end = part.line(&Notice::Exited(chart[chart[self.id].field].state));
        let own_step = lines.iter().take_while(|it| !it.text.starts_with("step")).count();
        let mut uses = Vec::new();
        for (at, line) in lines.iter().take(HORIZON).enumerate() {
            let text = Some(line.text.clone());
            let mut codes: Vec<&Code> =
                hooks.get(&text).iter().flat_map(|it| it.iter().map(|hook| &hook.code)).collect();
            if let Some((_, arm)) = line.fired.filter(|it| it.0 == position) {
                let rule = part.machine.plan[arm].rule;
                uses.extend((at > own_step && self.is_read_by(rule)).then_some(Use::Guard(rule)));
                codes.extend(&chart[rule].action);
            }
            for value in codes.into_iter().flat_map(|code| self.sets(code)) {
                let mut reads_itself = false;
                value.each_part(&mut |it| {
                    reads_itself |= matches!(it, Expression::Var(var) if *var == self.id);
                });
                if reads_itself {
                    uses.push(Use::Set(value));
                } else if at > own_step {
                    return uses;
                }
            }
            if at > own_step && text == end {
                // The rule that leaves its state is still to come.
                let step = lines[at..].iter().take_while(|it| !it.text.starts_with("step"));
                let fired = step.filter_map(|it| it.fired).filter(|it| it.0 == position);
                let rules = fired.map(|it| part.machine.plan[it.1].rule);
                uses.extend(rules.filter(|&it| self.is_read_by(it)).map(Use::Guard));
                break;
            }
        }
        uses
    }

    fn sets(&self, code: &'c Code) -> Vec<&'c Expression> {
        let mut values = Vec::new();
        Statement::each(&code.statements, &mut |statement| match statement {
            Statement::Set(var, value, _) if *var == self.id => values.push(value),
            _ => {}
        });
        values
    }

    /// Whether some value of it makes the rule's guard false.
    fn is_read_by(&self, rule: RuleId) -> bool {
        let ty = self.chart[self.id].ty;
        self.guard(rule, None).is_none()
            && self
                .telling
                .iter()
                .copied()
                .any(|it| ty.holds(it) && self.guard(rule, Some(it)) == Some(false))
    }

    fn evaluate<T>(&self, value: Option<i128>, read: impl FnOnce(&mut Evaluator) -> T) -> T {
        let mut values = Values::default();
        values.set(self.id, value);
        read(&mut Evaluator::new(self.chart, &[], &values))
    }

    fn guard(&self, rule: RuleId, value: Option<i128>) -> Option<bool> {
        let Some(guard) = &self.chart[rule].guard else { return Some(true) };
        self.evaluate(value, |it| it.condition(&guard.condition))
    }

    /// By how much it has changed at each of the first guards, and in all, if each `set!` adds a constant.
    fn changes(&self, uses: &[Use]) -> Vec<i128> {
        let (mut changes, mut sum) = (Vec::new(), 0_i128);
        for used in uses {
            match *used {
                Use::Set(value) => {
                    // From any number at which it doesn't overflow.
                    let change =
                        |from| Some(self.evaluate(Some(from), |it| it.value(value))? - from);
                    let mut starts = [0].into_iter().chain((1..64).map(|bits| (1 << bits) - 1));
                    sum = sum.saturating_add(starts.find_map(change).unwrap_or(0));
                }
                Use::Guard(_) if changes.len() < GUARDS => changes.push(sum),
                Use::Guard(_) => {}
            }
        }
        changes.push(sum);
        changes
    }

    /// How many of the uses a number gets through, and at how many it has just enabled a rule that fires at once.
    fn fit(&self, number: i128, uses: &[Use]) -> (usize, usize) {
        let (mut value, mut before, mut on_time) = (number, None, 0);
        for (passed, used) in uses.iter().enumerate() {
            match *used {
                Use::Set(new) => match self.evaluate(Some(value), |it| it.value(new)) {
                    Some(new) => before = Some(std::mem::replace(&mut value, new)),
                    None => return (passed, on_time),
                },
                Use::Guard(rule) if self.guard(rule, Some(value)) == Some(false) => {
                    return (passed, on_time);
                }
                Use::Guard(rule) => {
                    let is_prompt =
                        matches!(self.chart[rule].trigger, Trigger::Always | Trigger::When);
                    on_time += usize::from(is_prompt && self.guard(rule, before) == Some(false));
                }
            }
        }
        (uses.len(), on_time)
    }
}

/// Zero, and the numbers at and beside those that the chart's conditions on `var`s have.
fn telling_numbers(chart: &Chart) -> Vec<i128> {
    let mut numbers = vec![0];
    let mut add = |expression: &Expression| {
        expression.each_part(&mut |part| {
            if let Expression::Constant(number) = *part {
                numbers.extend([number, number.saturating_add(1), number.saturating_sub(1)]);
            }
        });
    };
    let guards = chart.rules.iter().flat_map(|rule| rule.guards());
    for guard in guards.chain(chart.guards.iter().map(|it| &it.guard)) {
        guard.condition.code().iter().flat_map(|code| &code.value).for_each(&mut add);
    }
    chart.actions().for_each(|code| Statement::each_expression(&code.statements, &mut add));
    numbers.sort();
    numbers.dedup();
    numbers
}
