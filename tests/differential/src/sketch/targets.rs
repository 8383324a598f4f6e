//! Makes up targets, with arguments for every state that they enter on the way.

use super::code::Scope;
use super::{Argument, Builder, Field, Kind, Target};

impl Builder {
    /// For the `initial` of `state`, or the default of its history.
    pub(super) fn default_targets(&mut self, state: usize, scope: &Scope) -> Vec<Target> {
        let mut targets = self.inside(state);
        for target in &mut targets {
            let history = self.states[target.state].history.as_ref();
            target.is_history &= history.is_some_and(|history| history.has_default);
        }
        self.with_arguments(targets, state, &mut |this| Argument::Value(this.initialiser(scope)))
    }

    pub(super) fn default_target(&mut self, child: usize, scope: &Scope) -> Vec<Target> {
        let parent = self.states[child].parent;
        let argument = &mut |this: &mut Self| Argument::Value(this.initialiser(scope));
        self.with_arguments(vec![plain(child)], parent, argument)
    }

    /// For a rule of the scope's state. It goes to `goal`, if there is one.
    pub(super) fn rule_targets(
        &mut self,
        scope: &Scope,
        goal: Option<usize>,
        reenters: bool,
    ) -> Vec<Target> {
        let targets = match goal {
            Some(goal) => self.way_into(goal),
            None => self.anywhere(scope.state),
        };
        let domain = self.domain(scope.state, &targets, reenters);
        let is_left = |field: &Field| field.0 > domain;
        let mut movable: Vec<_> = scope.fields().into_iter().filter(is_left).collect();
        self.rng.shuffle(&mut movable);
        // Whether a `move` sees what a later argument writes is not promised.
        let moves = self.chance(50);
        self.with_arguments(targets, domain, &mut |this| match movable.pop() {
            Some(field) if moves && this.chance(75) => Argument::Move(field),
            _ => Argument::Value(this.argument(scope, !moves)),
        })
    }

    fn anywhere(&mut self, source: usize) -> Vec<Target> {
        let parent = &self.states[self.states[source].parent];
        let siblings = parent.children.clone();
        let has_siblings = parent.kind == Kind::Compound;
        let goal = match self.rng.u8(0..100) {
            0..40 if !self.states[source].children.is_empty() => return self.inside(source),
            0..70 if has_siblings => self.pick(&siblings),
            _ => self.rng.usize(1..self.states.len()),
        };
        self.way_into(goal)
    }

    fn way_into(&mut self, state: usize) -> Vec<Target> {
        if self.states[state].history.is_some() && self.chance(70) {
            vec![Target { is_history: true, ..plain(state) }]
        } else if !self.states[state].children.is_empty() && self.chance(35) {
            self.inside(state)
        } else {
            vec![plain(state)]
        }
    }

    /// Targets inside `state` that can be active together.
    fn inside(&mut self, state: usize) -> Vec<Target> {
        let mut children = self.states[state].children.clone();
        self.rng.shuffle(&mut children);
        children.truncate(if self.states[state].kind == Kind::Parallel { 2 } else { 1 });
        children.into_iter().flat_map(|child| self.way_into(child)).collect()
    }

    /// The states around a target, innermost first. A history lies inside its state.
    fn around(&self, target: &Target) -> Vec<usize> {
        self.lineage(target.state).split_off(usize::from(!target.is_history))
    }

    /// The state inside which a rule leaves everything.
    fn domain(&self, source: usize, targets: &[Target], reenters: bool) -> usize {
        let is_domain = |state: &usize| {
            self.states[*state].kind == Kind::Compound
                && targets.iter().all(|target| self.around(target).contains(state))
        };
        self.lineage(source).into_iter().skip(reenters.into()).find(is_domain).unwrap_or(0)
    }

    fn with_arguments(
        &mut self,
        mut targets: Vec<Target>,
        domain: usize,
        argument: &mut dyn FnMut(&mut Self) -> Argument,
    ) -> Vec<Target> {
        let mut passed: Vec<_> = targets.iter().flat_map(|target| self.around(target)).collect();
        passed.retain(|&state| state > domain && self.states[state].parameters > 0);
        passed.sort();
        passed.dedup();
        targets.extend(passed.into_iter().map(plain));
        self.rng.shuffle(&mut targets);
        for target in targets.iter_mut().filter(|target| !target.is_history) {
            let count = self.states[target.state].parameters;
            target.arguments = (0..count).map(|_| argument(self)).collect();
        }
        targets
    }
}

fn plain(state: usize) -> Target {
    Target { state, is_history: false, arguments: Vec::new() }
}
