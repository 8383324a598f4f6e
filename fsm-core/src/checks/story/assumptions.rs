//! Lists what a run needs of the guards, the conditions and the times that the checks can't evaluate.

use super::caveats::place_of;
use super::{list, rule_in_state};
use crate::chart::Condition;
use crate::checks::model::{Logic, Model, TriggerKind};
use crate::checks::search::{Cause, Edge, Outcome, Premise, Run};
use crate::tokens::{is_punct, print};

const LINES: usize = 12;

/// When, and what is so then.
#[derive(Default)]
pub struct Assumptions(Vec<(String, Vec<String>)>);

impl Assumptions {
    pub fn add(&mut self, when: &str, fact: String) {
        match self.0.last_mut() {
            Some((last, facts)) if last == when => {
                facts.extend((!facts.contains(&fact)).then_some(fact))
            }
            _ => self.0.push((when.to_owned(), vec![fact])),
        }
    }

    pub fn add_edge(&mut self, model: &Model, logic: &Logic, edge: &Edge, when: &str) {
        let variables = &model.variables;
        for (variable, value) in logic.example(edge.assumed) {
            let fact = match (variables.opaque.get(variable), variables.lets.get(&variable)) {
                (Some(Some((code, _))), _) => format!("`{}` is {value}", print(code)),
                (_, Some(Condition::Let { pattern, value: code })) => {
                    let verb = if value { "matches" } else { "doesn't match" };
                    format!("`{}` {verb} `{}`", print(&code.tokens), print(pattern))
                }
                _ => "the rules are picked as shown".to_owned(),
            };
            self.add(when, fact);
        }
        self.add_premises(model, &edge.premises, when);
    }

    pub fn add_premises(&mut self, model: &Model, premises: &[Premise], when: &str) {
        for premise in premises {
            if let Premise::Assumes(code, about, Outcome::Is(value)) = *premise {
                let (written, place) = (&model.chart[about].0, place_of(model.chart, code));
                let fact = match (is_punct(written.first(), '#'), value) {
                    (true, true) => format!("an attribute in {place} keeps its statement"),
                    (true, false) => format!("an attribute in {place} removes its statement"),
                    (false, _) => format!("`{}` in {place} is {value}", print(written)),
                };
                self.add(when, fact);
            }
        }
    }

    /// A machine settles only if no `always` rule is enabled, which takes no step of its own.
    pub fn add_unfired_always(&mut self, model: &Model, logic: &mut Logic, run: &Run) {
        let mut rules = Vec::new();
        for (at, situation) in run.situations.iter().enumerate() {
            let next = run.edges.get(at).map(|edge| edge.cause);
            if matches!(next, Some(Cause::Always | Cause::Error | Cause::Start)) {
                continue;
            }
            let active = &situation.machine.active;
            let handlers = active.iter().flat_map(|state| &model.states[state.0].handlers);
            for handler in handlers.filter(|it| it.trigger == TriggerKind::Always) {
                if !model.given(logic, handler.enabled, active, &situation.values).is_constant() {
                    let rule = rule_in_state(model.chart, handler.rule);
                    rules.extend((!rules.contains(&rule)).then_some(rule));
                }
            }
        }
        if !rules.is_empty() {
            let rules = list(rules.into_iter(), "and");
            self.add("throughout", format!("{rules} can fire only where that is shown"));
        }
    }

    pub fn note(self) -> Option<String> {
        let mut note =
            "this assumes that the guards can turn out so, which your context may rule out:"
                .to_owned();
        let count = self.0.len();
        for (when, facts) in self.0.into_iter().take(LINES) {
            note += &format!("\n  {when}, {}", list(facts.into_iter(), "and"));
        }
        if count > LINES {
            note += "\n  …";
        }
        (count > 0).then_some(note)
    }
}
