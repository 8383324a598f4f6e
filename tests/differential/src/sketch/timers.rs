//! Makes up times, named timers, and the code that starts and stops those.

use super::code::Scope;
use super::{Builder, Code, Delay, Request, RequestKind, Response, Rule, Trigger, Value};

impl Builder {
    /// For an `after` or an `every`.
    pub(super) fn rule_delay(&mut self, id: usize, least: u32) -> Delay {
        if !self.style.is_calm && self.chance(25) {
            return Delay::Optional(self.time_code(id));
        }
        self.delay(id, least)
    }

    fn delay(&mut self, id: usize, least: u32) -> Delay {
        match self.rng.u8(0..100) {
            _ if self.style.is_calm => Delay::Literal(self.rng.u32(1..6)),
            0..30 => Delay::Computed(self.time_code(id)),
            30..42 => Delay::Sum(self.rng.u32(1..3), self.time_code(id)),
            _ => Delay::Literal(self.rng.u32(least..6)),
        }
    }

    fn time_code(&mut self, id: usize) -> Code {
        let mut code = self.reader(&self.scope(id));
        if self.chance(50) {
            code.reads.push(Value::Active(self.rng.usize(1..self.states.len())));
        }
        code
    }

    /// Puts the declaration anywhere among the state's rules, since its place decides ties.
    pub(super) fn declare_timer(&mut self, id: usize) {
        let Some(timer) = self.states[id].timer else { return };
        let trigger = Trigger::Timer(id, timer.has_time.then(|| self.delay(id, 1)));
        let rules = &mut self.states[id].rules;
        let declaration = Rule::new(trigger, Response::Fire);
        rules.insert(self.rng.usize(0..=rules.len()), declaration);
    }

    pub(super) fn request(&mut self, scope: &Scope) -> Request {
        let timer = self.pick(&scope.timers);
        let has_time = self.states[timer].timer.is_some_and(|it| it.has_time);
        let kind = match self.rng.u8(0..100) {
            0..25 => RequestKind::Stop,
            25..60 if has_time => RequestKind::Restart,
            25..80 if !self.style.is_calm => RequestKind::StartComputed,
            _ => RequestKind::StartLiteral(self.rng.u32(1..5)),
        };
        Request { timer, kind, is_certain: self.chance(60) }
    }
}
