//! What a rule's code uses of its guard's bindings, and of time.

use super::{Argument, Binding, Chart, Code, Condition, Rule, RuleId};

impl Chart {
    /// The code of the arguments that a rule gives to its targets.
    pub fn argument_code(&self, rule: RuleId) -> Vec<&Code> {
        let mut pieces = Vec::new();
        for arm in &self[rule].arms {
            for &target in &arm.targets {
                for argument in &self[target].arguments {
                    if let Argument::Value(code) = argument {
                        pieces.push(code);
                    }
                }
            }
        }
        pieces
    }

    /// The code that is asked to tell whether a rule is enabled: its guards, and the scores of a `choose`.
    pub fn picking_code(&self, rule: RuleId) -> Vec<&Code> {
        let rule = &self[rule];
        let mut pieces = Vec::new();
        for guard in rule.guard.iter().chain(rule.arms.iter().flat_map(|arm| &arm.guard)) {
            pieces.append(&mut guard.condition.code());
        }
        pieces.extend(rule.arms.iter().flat_map(|arm| &arm.weight).filter(|_| !rule.is_random()));
        pieces
    }

    /// The bindings of a guard's `let`s that the rest of the rule uses.
    pub fn used_let_bindings(&self, id: RuleId) -> Vec<&Binding> {
        let rule = &self[id];
        let mut used = Vec::new();
        if let Some(guard) = &rule.guard
            && !guard.bindings.is_empty()
        {
            let mut users = self.argument_code(id);
            users.extend(&rule.action);
            for arm in &rule.arms {
                users.extend(arm.weight.as_ref().filter(|_| rule.is_random()));
            }
            for binding in &guard.bindings {
                if users.iter().any(|code| code.bindings.contains(&binding.name)) {
                    used.push(binding);
                }
            }
        }
        used
    }

    /// By rule: whether its guards or scores read `elapsed!()` or a timer's time, if only through named guards.
    pub fn guards_reading_elapsed(&self) -> Vec<bool> {
        let mut reads = vec![false; self.rules.len()];
        if !self.timers.is_empty() || self.states.iter().any(|state| state.is_timed) {
            let mut named = vec![None; self.guards.len()];
            for rule in self.rule_ids() {
                let Rule { guard, arms, .. } = &self[rule];
                let mut guards = guard.iter().chain(arms.iter().flat_map(|arm| &arm.guard));
                let mut scores = arms.iter().flat_map(|arm| &arm.weight);
                reads[rule.0] = guards.any(|it| self.reads_elapsed(&it.condition, &mut named))
                    || (!self[rule].is_random() && scores.any(Code::reads_time));
            }
        }
        reads
    }

    /// `named` has what is known of each named guard.
    fn reads_elapsed(&self, condition: &Condition, named: &mut [Option<bool>]) -> bool {
        match condition {
            Condition::Not(inner) => self.reads_elapsed(inner, named),
            Condition::All(parts) | Condition::Any(parts) => {
                parts.iter().any(|part| self.reads_elapsed(part, named))
            }
            Condition::Named(guard) => named[guard.0].unwrap_or_else(|| {
                let reads = self.reads_elapsed(&self[*guard].guard.condition, named);
                named[guard.0] = Some(reads);
                reads
            }),
            Condition::Opaque(code) | Condition::Let { value: code, .. } => code.reads_time(),
            Condition::Constant(_) | Condition::Active(..) => false,
        }
    }
}
