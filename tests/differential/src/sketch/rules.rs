//! Makes up rules: their triggers, guards and arms.

use super::code::Scope;
use super::{
    Alternative, Arm, Builder, ChoiceKind, Clause, Condition, ErrorPattern, Kind, Response, Rule,
    Shape, Trigger, Value, Weight,
};

impl Builder {
    pub(super) fn add_rules(&mut self, id: usize) {
        let is_leaf = self.states[id].children.is_empty();
        let counts: &[u8] = match self.style.shape {
            Shape::Flat => &[1, 2, 3],
            _ if is_leaf => &[0, 1, 1, 2, 3],
            _ => &[0, 1, 1, 2],
        };
        for _ in 0..self.pick(counts) {
            match self.rng.u8(0..100) {
                0..22 if self.style.store.is_some() => {
                    let trigger = Trigger::On(self.pattern());
                    self.add_passive(id, Response::Defer, trigger);
                }
                22..32 if self.style.has_ignore => {
                    let trigger = Trigger::On(self.pattern());
                    self.add_passive(id, Response::Ignore, trigger);
                }
                _ => {
                    let trigger = self.trigger(id);
                    self.add_rule(id, trigger, None);
                }
            }
        }
        self.add_host_rules(id);
        // Two machines seldom have such rules enabled at once by chance.
        if self.style.is_in_family() && !self.style.is_calm && self.chance(30) {
            let trigger = if self.chance(50) { Trigger::When } else { Trigger::Always };
            self.add_rule(id, trigger, None);
        }
        if self.style.has_choices && self.states[id].kind == Kind::Compound && self.chance(15) {
            self.add_choice_of_child(id);
        }
        if self.states[id].timer.is_some() && self.chance(75) {
            self.add_rule(id, Trigger::Timeout(id), None);
        }
        if self.style.has_catch {
            let counts: &[u8] = if id == 0 { &[0, 1, 1, 2] } else { &[0, 0, 0, 0, 1] };
            for _ in 0..self.pick(counts) {
                let below = ErrorPattern::Below(self.labels + self.rng.u32(1..20));
                let pattern = self.pick(&[ErrorPattern::Any, ErrorPattern::Label, below]);
                self.add_rule(id, Trigger::Catch(pattern), None);
            }
        }
        // Without a way on to the next sibling, most of a random chart is dead.
        let parent = &self.states[self.states[id].parent];
        if id > 0 && parent.kind == Kind::Compound {
            let later = parent.children.iter().find(|&&sibling| sibling > id);
            let next = *later.unwrap_or(&parent.children[0]);
            let event = if is_leaf { "Next" } else { "C" };
            self.add_rule(id, Trigger::On(vec![Alternative::Unit(event)]), Some(next));
        }
        if id > 0 && !self.style.is_calm && self.can_finish(id) {
            let is_region = self.states[self.states[id].parent].kind == Kind::Parallel;
            // A region that starts again on `done` keeps its parallel state from finishing.
            for _ in 0..self.pick(if is_region { &[0, 0, 0, 1] } else { &[0, 1, 1, 2] }) {
                self.add_rule(id, Trigger::Done, None);
            }
        }
    }

    /// A `choose` that often holds.
    fn add_choice_of_child(&mut self, id: usize) {
        let scope = self.scope(id);
        let mut rule = Rule::new(Trigger::When, Response::Fire);
        rule.guard = self.clauses(&mut scope.clone());
        rule.choice = ChoiceKind::Best;
        for child in self.states[id].children.clone() {
            let weight = Weight::Computed(self.value(&scope));
            let targets = self.rule_targets(&scope, Some(child), false);
            rule.arms.push(Arm { weight, guard: None, targets });
        }
        self.states[id].rules.push(rule);
    }

    fn can_finish(&self, id: usize) -> bool {
        let mut children = self.states[id].children.iter();
        match self.states[id].kind {
            Kind::Parallel => children.all(|&region| self.can_finish(region)),
            _ if self.states[id].host.is_some() => true,
            _ => children.any(|&child| self.states[child].kind == Kind::Final),
        }
    }

    fn trigger(&mut self, id: usize) -> Trigger {
        let mut timers = self.scope(id).timers;
        // A `pause` between a timer and its `timeout` is an error.
        let pausing = self.lineage(id).into_iter().find(|&it| self.states[it].pause.is_some());
        timers.retain(|&timer| pausing.is_none_or(|pausing| pausing <= timer));
        match self.rng.u8(0..100) {
            0..17 if self.style.has_timers => Trigger::After(self.rule_delay(id, 0)),
            17..29 if self.style.has_timers => Trigger::Every(self.rule_delay(id, 1)),
            29..43 if self.style.has_when => Trigger::When,
            43..58 if self.style.has_always => Trigger::Always,
            58..70 if !timers.is_empty() => Trigger::Timeout(self.pick(&timers)),
            _ => Trigger::On(self.pattern()),
        }
    }

    fn pattern(&mut self) -> Vec<Alternative> {
        use Alternative::{Any, FirstOfTwo, LargeOne, Named, One, SecondOfTwo, SmallOne, Unit};
        if self.style.has_internal && self.style.has_raises && self.chance(35) {
            let echo = Alternative::Echo;
            let patterns: [&[Alternative]; 4] =
                [&[Unit("Ping")], &[Unit("A"), Unit("Ping")], &[echo], &[echo, One]];
            return self.pick(&patterns).to_vec();
        }
        let patterns: [&[Alternative]; 16] = [
            &[Unit("A")],
            &[Unit("A")],
            &[Unit("A")],
            &[Unit("B")],
            &[Unit("B")],
            &[Unit("A"), Unit("B")],
            &[Any],
            &[SmallOne, Unit("B")],
            &[One],
            &[One],
            &[LargeOne],
            &[Named],
            &[Named, One],
            &[FirstOfTwo, SecondOfTwo],
            &[FirstOfTwo, SecondOfTwo],
            &[SecondOfTwo, LargeOne, FirstOfTwo],
        ];
        self.pick(&patterns).to_vec()
    }

    /// What a rule's guard sees.
    fn scope_of_rule(&self, id: usize, trigger: &Trigger) -> Scope {
        let mut scope = self.scope(id);
        if !matches!(trigger, Trigger::Catch(_)) {
            scope.values.extend(self.inner_value(id));
        }
        match trigger {
            Trigger::On(pattern) if pattern[0] < Alternative::One => scope,
            Trigger::On(_) | Trigger::Catch(ErrorPattern::Label) => scope.with(Value::Binding('x')),
            _ => scope,
        }
    }

    /// A rule with neither target nor action.
    pub(super) fn add_passive(&mut self, id: usize, response: Response, trigger: Trigger) {
        let guard = self.guard(&trigger, &mut self.scope_of_rule(id, &trigger));
        self.states[id].rules.push(Rule { guard, ..Rule::new(trigger, response) });
    }

    fn add_rule(&mut self, id: usize, trigger: Trigger, goal: Option<usize>) {
        let mut scope = self.scope_of_rule(id, &trigger);
        let guard = if goal.is_some() { Vec::new() } else { self.guard(&trigger, &mut scope) };
        let count = match trigger {
            _ if goal.is_some() => 1,
            _ if self.style.has_choices && self.chance(25) => self.pick(&[2, 2, 3]),
            Trigger::When => self.pick(&[1, 1, 1, 1, 1, 2]),
            Trigger::Always => self.pick(&[0, 1, 1, 1, 1, 1, 1, 2]),
            Trigger::Catch(_) => self.pick(&[0, 0, 0, 1, 1, 1, 2]),
            _ => self.pick(&[0, 0, 0, 1, 1, 1, 1, 1, 1, 1, 2, 3]),
        };
        let reenters = count > 0 && id > 0 && goal.is_none() && self.chance(15);
        let has_choices = self.style.has_choices && count > 1;
        let choice = if has_choices { self.pick(&ChoiceKind::ALL) } else { ChoiceKind::Random };
        let arm = |_| Arm {
            weight: self.weight(&scope),
            guard: (has_choices && self.chance(60)).then(|| self.condition(&scope, 1)),
            targets: self.rule_targets(&scope, goal, reenters),
        };
        let arms = (0..count).map(arm).collect();
        let acts = count == 0 || self.chance(if goal.is_some() { 30 } else { 75 });
        let mut action = acts.then(|| self.action(&scope));
        if let (Some(action), 0, Some(_)) = (&mut action, count, &self.states[id].host)
            && !matches!(trigger, Trigger::Catch(_))
        {
            action.send = self.chance(60).then(|| self.send());
        }
        let rule = Rule::new(trigger, Response::Fire);
        self.states[id].rules.push(Rule { guard, reenters, arms, choice, action, ..rule });
    }

    fn weight(&mut self, scope: &Scope) -> Weight {
        match self.rng.u8(0..100) {
            0..35 => Weight::Computed(self.value(scope)),
            35..55 => Weight::Computed(Value::Active(self.rng.usize(1..self.states.len()))),
            _ => Weight::Literal(self.rng.u32(1..4)),
        }
    }

    /// Adds what its `let`s bind to the scope.
    fn guard(&mut self, trigger: &Trigger, scope: &mut Scope) -> Vec<Clause> {
        let x = Value::Binding('x');
        match trigger {
            Trigger::On(pattern) if pattern.contains(&Alternative::SecondOfTwo) => {
                if self.chance(25) {
                    scope.values.push(Value::Binding('y'));
                    return vec![Clause::Let('y', x)];
                }
                vec![Clause::Test(Condition::Flag(x))]
            }
            Trigger::When if self.chance(15) => vec![Clause::Test(Condition::True)],
            Trigger::When => self.clauses(scope),
            Trigger::Always => self.always_guard(scope),
            _ if self.chance(40) => self.clauses(scope),
            _ => Vec::new(),
        }
    }

    /// Nearly all have a flag, which ends most loops long before they overrun.
    fn always_guard(&mut self, scope: &mut Scope) -> Vec<Clause> {
        let mut clauses = self.clauses(scope);
        if scope.values.contains(&Value::Elapsed(scope.state)) && self.chance(40) {
            clauses.push(Clause::Test(Condition::HasLasted(scope.state, self.rng.u32(1..6))));
        }
        if self.chance(90) {
            clauses.push(Clause::Test(Condition::Flag(Value::Number(self.rng.u32(0..8)))));
        }
        clauses
    }

    fn clauses(&mut self, scope: &mut Scope) -> Vec<Clause> {
        let mut clauses = Vec::new();
        for name in ['y', 'z'] {
            if !self.chance(if name == 'y' { 25 } else { 50 }) {
                break;
            }
            clauses.push(Clause::Let(name, self.value(scope)));
            scope.values.push(Value::Binding(name));
            if self.chance(40) {
                clauses.push(Clause::Test(self.condition(scope, 0)));
            }
        }
        if clauses.is_empty() {
            clauses.push(Clause::Test(self.condition(scope, 1)));
        }
        clauses
    }
}
