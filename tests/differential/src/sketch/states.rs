//! Makes up the tree of states, and what each holds besides its rules.

use super::code::Scope;
use super::{Builder, Code, History, Kind, NamedTimer, Shape, State, Value};

impl Builder {
    pub(super) fn grow(&mut self, kind: Kind, parent: usize, depth: usize) -> usize {
        let id = self.states.len();
        self.states.push(State { kind, parent, ..State::default() });
        if self.style.has_data && self.can_have_parameters(id) {
            self.states[id].parameters = self.pick(&[0, 0, 1, 1, 2]);
        }
        if id == 0 && self.style.has_parameter {
            self.states[id].parameters = 1;
        }
        if matches!(kind, Kind::Leaf | Kind::Final) {
            return id;
        }
        let is_forced = self.style.has_deep_defaults;
        if id > 0 && (is_forced || self.chance(if kind == Kind::Parallel { 20 } else { 35 })) {
            let is_deep = is_forced || kind == Kind::Parallel || self.chance(40);
            let has_default = is_forced || self.chance(if is_deep { 70 } else { 55 });
            self.states[id].history = Some(History { is_deep, has_default, default: Vec::new() });
        }
        let is_flat = self.style.shape == Shape::Flat;
        for position in 0..self.pick(if is_flat { &[3, 4, 5] } else { &[2, 2, 2, 3] }) {
            let child = self.kind_of_child(id, position, depth);
            let child = self.grow(child, id, depth + 1);
            self.states[id].children.push(child);
        }
        id
    }

    /// Neither a history nor a parallel state gives arguments to what it enters.
    fn can_have_parameters(&self, id: usize) -> bool {
        let parent = &self.states[self.states[id].parent];
        let is_deep = |&it: &usize| self.states[it].history.as_ref().is_some_and(|it| it.is_deep);
        id > 0
            && parent.kind == Kind::Compound
            && parent.history.is_none()
            && !self.lineage(id).iter().any(is_deep)
    }

    fn kind_of_child(&mut self, parent: usize, position: usize, depth: usize) -> Kind {
        use Kind::{Compound, Final, Leaf, Parallel};
        let is_region = self.states[parent].kind == Parallel;
        let parallel = if self.style.shape == Shape::Regions { Parallel } else { Compound };
        let is_in_region = self.states[self.states[parent].parent].kind == Parallel && !is_region;
        let is_full = self.states.len() >= self.style.size;
        match depth {
            0 if self.style.is_used() && position == 1 && self.chance(55) => Final,
            _ if self.style.has_hosts && is_region && self.chance(30) => Leaf,
            _ if self.style.regions_finish && is_in_region && position == 1 => Final,
            _ if self.style.regions_finish && is_region && is_full => Compound,
            _ if !is_region && position > 0 && self.chance(if parent == 0 { 7 } else { 35 }) => {
                Final
            }
            _ if self.style.shape == Shape::Flat || is_full => Leaf,
            0 if position == 0 => self.pick(&[parallel, parallel, parallel, Compound]),
            0 => self.pick(&[Leaf, Compound, parallel]),
            1..=2 if is_region => self.pick(&[Compound, Compound, Compound, Compound, Parallel]),
            1..=2 => self.pick(&[Leaf, Leaf, Leaf, Leaf, Compound, parallel]),
            _ if is_region => Compound,
            _ => Leaf,
        }
    }

    /// The states around it have been furnished, so its code can use their data and guards.
    pub(super) fn furnish(&mut self, id: usize) {
        let percent = if self.states[id].children.is_empty() { 12 } else { 40 };
        if self.style.has_named_timers
            && self.states[id].kind != Kind::Final
            && self.chance(percent)
        {
            self.states[id].timer = Some(NamedTimer { has_time: self.chance(70) });
        }
        for _ in 0..if self.style.has_data { self.pick(&[0, 0, 0, 1, 1, 2]) } else { 0 } {
            let code = self.initialiser(&self.scope(id));
            self.states[id].lets.push(code);
        }
        self.add_argument(id);
        let scope = self.scope(id);
        self.states[id].entry = self.blocks(&scope, 70);
        if id > 0 || self.style.has_machine_exit {
            self.states[id].exit = self.blocks(&scope, 65);
        }
        if self.states[id].kind == Kind::Final {
            return;
        }
        if self.style.has_work {
            // A `catch` seldom meets a `tick` block's error by chance.
            let has_catch = self.style.has_catch;
            let scope = if self.style.is_timeless { scope.clone() } else { scope.with(Value::Dt) };
            let mut blocks = self.blocks(&scope, if has_catch { 30 } else { 20 });
            if self.states[id].host.is_some() && self.chance(30) {
                blocks.push(Code { send: Some(self.send()), ..self.action(&scope) });
            }
            blocks.iter_mut().for_each(|block| block.may_fail |= has_catch);
            self.states[id].tick = blocks;
        }
        if self.chance(if id == 0 { 60 } else { 15 }) {
            self.states[id].guard = Some(self.condition(&scope, 1));
        }
        self.add_defaults(id, &scope);
        self.add_pause(id);
        self.add_rules(id);
        self.declare_timer(id);
    }

    fn blocks(&mut self, scope: &Scope, percent: u8) -> Vec<Code> {
        let count = if self.chance(percent) { 1 + usize::from(self.chance(8)) } else { 0 };
        (0..count).map(|_| self.action(scope)).collect()
    }

    fn add_defaults(&mut self, id: usize, scope: &Scope) {
        if self.states[id].kind == Kind::Compound {
            let first = self.states[id].children[0];
            if self.chance(25) {
                self.states[id].initial = self.default_targets(id, scope);
            } else if self.states[first].parameters > 0 {
                self.states[id].initial = self.default_target(first, scope);
            }
        }
        if let Some(History { is_deep, has_default: true, .. }) = self.states[id].history {
            let default = self.default_targets(id, scope);
            self.states[id].history = Some(History { is_deep, has_default: true, default });
        }
    }
}
