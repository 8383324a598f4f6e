//! Makes up the chart's own code: actions, values and conditions.

use super::{Builder, Code, Condition, Field, Raise, Value};

/// What a piece of code can see.
#[derive(Clone)]
pub struct Scope {
    pub state: usize,
    pub values: Vec<Value>,
    /// The states whose named guards it can use.
    pub guards: Vec<usize>,
    /// The states whose named timers it can use.
    pub timers: Vec<usize>,
}

impl Scope {
    pub fn with(&self, value: Value) -> Self {
        let mut scope = self.clone();
        scope.values.push(value);
        scope
    }

    pub fn fields(&self) -> Vec<Field> {
        let field = |value: &Value| if let Value::Field(it) = value { Some(*it) } else { None };
        self.values.iter().filter_map(field).collect()
    }
}

impl Builder {
    /// What has been declared so far in `state` and around it.
    pub(super) fn scope(&self, state: usize) -> Scope {
        let mut scope = Scope { state, values: Vec::new(), guards: Vec::new(), timers: Vec::new() };
        for id in self.lineage(state) {
            let outer = &self.states[id];
            let fields = 0..outer.parameters + outer.lets.len();
            scope.values.extend(fields.map(|position| Value::Field(Field(id, position))));
            scope.guards.extend(outer.guard.as_ref().map(|_| id));
            scope.timers.extend(outer.timer.map(|_| id));
        }
        scope.values.extend(scope.timers.iter().copied().map(Value::Remaining));
        if self.style.has_elapsed {
            scope.values.push(Value::Elapsed(state));
        }
        scope
    }

    /// Code that only reads, as a timer's does.
    pub(super) fn reader(&mut self, scope: &Scope) -> Code {
        let mut reads = scope.values.clone();
        reads.retain(|value| match value {
            Value::Elapsed(_) | Value::Remaining(_) => self.chance(20),
            Value::Field(_) => self.chance(50),
            _ => self.chance(85),
        });
        self.labels += 1;
        Code { label: self.labels, reads, ..Code::default() }
    }

    pub(super) fn initialiser(&mut self, scope: &Scope) -> Code {
        let suspends = self.style.is_async && self.chance(35);
        let may_fail = self.style.fault.is_some() && self.chance(40);
        Code { suspends, may_fail, ..self.reader(scope) }
    }

    pub(super) fn argument(&mut self, scope: &Scope, may_write: bool) -> Code {
        let fields = scope.fields();
        let writes = may_write && !fields.is_empty() && self.chance(35);
        Code { writes: writes.then(|| self.pick(&fields)), ..self.initialiser(scope) }
    }

    pub(super) fn action(&mut self, scope: &Scope) -> Code {
        let mut code = self.argument(scope, true);
        if self.style.has_raises && self.chance(12) {
            for _ in 0..self.pick(&[1, 1, 1, 2, 3]) {
                let event = if self.style.has_internal && self.chance(60) {
                    self.pick(&["Ping", "Echo"])
                } else {
                    self.pick(&["A", "B", "Next", "One", "Two"])
                };
                code.raises.push(Raise { event, is_certain: self.chance(35) });
            }
        }
        if !scope.timers.is_empty() && self.chance(25) {
            code.requests = (0..self.pick(&[1, 1, 1, 2])).map(|_| self.request(scope)).collect();
        }
        let has_more = code.may_fail || !code.raises.is_empty() || !code.requests.is_empty();
        code.may_return = has_more && self.chance(20);
        code
    }

    pub(super) fn value(&mut self, scope: &Scope) -> Value {
        if !scope.values.is_empty() && self.chance(40) {
            self.pick(&scope.values)
        } else {
            Value::Number(self.rng.u32(0..8))
        }
    }

    pub(super) fn condition(&mut self, scope: &Scope, depth: usize) -> Condition {
        if depth > 0 && self.chance(25) {
            let parts = Box::new([(); 2].map(|()| self.condition(scope, depth - 1)));
            return if self.chance(50) { Condition::And(parts) } else { Condition::Or(parts) };
        }
        let sees_elapsed = scope.values.contains(&Value::Elapsed(scope.state));
        let atom = match self.rng.u8(0..100) {
            0..15 => Condition::Active(self.rng.usize(1..self.states.len())),
            15..35 if !scope.guards.is_empty() => Condition::Named(self.pick(&scope.guards)),
            35..43 if sees_elapsed => Condition::HasLasted(scope.state, self.rng.u32(1..6)),
            43..50 if sees_elapsed => Condition::HasOutlasted(scope.state, self.rng.u32(0..5)),
            50..60 if !scope.values.is_empty() => Condition::IsEven(self.pick(&scope.values)),
            60..75 if !scope.timers.is_empty() => Condition::IsRunning(self.pick(&scope.timers)),
            _ => Condition::Flag(self.value(scope)),
        };
        if self.chance(25) { Condition::Not(Box::new(atom)) } else { atom }
    }
}
