//! Hands what a sub-machine's observer would hear to the observer of the machine around it.

use core::marker::PhantomData;

use super::ObserverAdapter;
use crate::inside::{InnerRule, Inside, Path};
use crate::{Observer, Overrun, Rule, State, Statechart};

/// A chart's tables, for code that doesn't know its types.
pub struct Shape {
    pub machine: &'static str,
    pub fingerprint: u64,
    pub names: &'static [&'static str],
    pub transitions: super::Transitions,
}

/// The observer of a sub-machine of `M`. Its type is the same for every host, and so is the code.
pub struct Relay<'a, M: Statechart, A> {
    outer: &'a mut A,
    host: M::State,
    machine: PhantomData<fn(&M)>,
}

impl<'a, M: Statechart, A: ObserverAdapter<M>> Relay<'a, M, A> {
    #[inline]
    pub fn new(outer: &'a mut A, host: M::State) -> Self {
        Self { outer, host, machine: PhantomData }
    }

    fn tell<S: State>(&mut self, inner: Option<&Path<'_>>, what: Inside) {
        let hosted = Some(
            const {
                &Shape {
                    machine: S::MACHINE,
                    fingerprint: S::FINGERPRINT,
                    names: S::NAMES,
                    transitions: S::TRANSITIONS,
                }
            },
        );
        self.outer.inside(self.host, Path { name: self.host.name(), hosted, inner }, what);
    }

    fn tell_of<S: State>(&mut self, state: Option<S>, what: Inside) {
        let inner = state.map(|state| Path { name: state.name(), hosted: None, inner: None });
        self.tell::<S>(inner.as_ref(), what);
    }

    fn tell_of_rule<S: State>(&mut self, rule: Rule<S>, what: fn(InnerRule) -> Inside) {
        let inner = InnerRule { text: rule.text(), transition: rule.transition };
        self.tell_of(rule.source(), what(inner));
    }
}

impl<M: Statechart, A: ObserverAdapter<M>, S: State> Observer<S> for Relay<'_, M, A> {
    fn exited(&mut self, state: S) {
        self.tell_of(Some(state), Inside::Exited);
    }

    fn fired(&mut self, rule: Rule<S>) {
        self.tell_of_rule(rule, Inside::Fired);
    }

    fn entered(&mut self, state: S) {
        self.tell_of(Some(state), Inside::Entered);
    }

    fn stepped(&mut self) {
        self.tell::<S>(None, Inside::Stepped);
    }

    fn ignored(&mut self, event: Option<&'static str>) {
        self.tell::<S>(None, Inside::Ignored(event));
    }

    fn overran(&mut self, cause: Overrun) {
        self.outer.overran(cause);
    }

    fn upheld(&mut self, rule: Rule<S>) {
        self.tell_of_rule(rule, Inside::Upheld);
    }

    fn refused(&mut self, rule: Rule<S>) {
        self.tell_of_rule(rule, Inside::Refused);
    }

    fn inside(&mut self, _: S, path: Path<'_>, what: Inside) {
        self.tell::<S>(Some(&path), what);
    }
}
