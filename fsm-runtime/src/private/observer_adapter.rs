//! Turns a machine's bare "this fired" into an observer's exits, rules and entries.
//!
//! Generated code is generic over [`ObserverAdapter`], and the plain calls pass [`Unobserved`].

use super::configuration::{active, chain};
use super::{Count, Tables};
use crate::{Inside, Observer, Overrun, Path, Rule, Statechart};

/// The pick of a region that has picked no rule.
pub const NOT_PICKED: u32 = u32::MAX;

#[expect(unused_variables, reason = "the names are documentation")]
pub trait ObserverAdapter<M: Statechart> {
    const IS_OBSERVED: bool = false;

    /// The first states have been written, or a sub-machine is starting.
    #[inline(always)]
    fn started(&mut self, machine: &M) {}

    /// One transition has written its states.
    #[inline(always)]
    fn fired(&mut self, machine: &M, transition: u32) {}

    /// The picks of several regions have written their states.
    #[inline(always)]
    fn fired_together(&mut self, machine: &M, picks: &[u32]) {}

    #[inline(always)]
    fn ignored(&mut self, event: impl FnOnce() -> Option<&'static str>) {}

    #[inline(always)]
    fn waited(&mut self, time: <M::Time as Count>::Raw) {}

    #[inline(always)]
    fn overran(&mut self, cause: Overrun) {}

    /// These picks, each an `ignore` or a `defer`, took effect without a step.
    #[inline(always)]
    fn upheld(&mut self, picks: &[u32]) {}

    /// Is false, to stand in a guard.
    #[inline(always)]
    fn refused(&mut self, transition: u32) -> bool {
        false
    }

    /// A sub-machine's exits have run.
    #[inline(always)]
    fn stopped(&mut self) {}

    #[inline(always)]
    fn inside(&mut self, host: M::State, path: Path<'_>, what: Inside) {}
}

/// Tells of a machine's active states as of a start, and then of those of its sub-machines.
pub fn tell_active<M: Statechart>(machine: &M, observer: &mut (impl Observer<M::State> + ?Sized)) {
    let observed = &mut Observed::new(observer, machine.leaves());
    observed.started(machine);
    machine.__tell_inside(observed);
}

pub struct Unobserved;

impl<M: Statechart> ObserverAdapter<M> for Unobserved {}

pub struct Observed<'o, O: ?Sized, Leaves> {
    observer: &'o mut O,
    /// The configuration that the observer last heard of.
    leaves: Leaves,
}

impl<'o, O: ?Sized, Leaves> Observed<'o, O, Leaves> {
    #[inline]
    pub fn new(observer: &'o mut O, leaves: Leaves) -> Self {
        Self { observer, leaves }
    }

    /// Passes on what a call returns.
    #[inline]
    pub fn returned<S, T, E>(&mut self, result: Result<T, E>) -> Result<T, E>
    where
        O: Observer<S>,
    {
        result.inspect_err(|_| self.observer.failed())
    }
}

impl<M: Statechart, O: Observer<M::State> + ?Sized> ObserverAdapter<M>
    for Observed<'_, O, M::Leaves>
{
    const IS_OBSERVED: bool = true;

    fn started(&mut self, machine: &M) {
        self.leaves = machine.leaves();
        active(self.leaves).for_each(|state| self.observer.entered(state));
        self.observer.stepped();
    }

    fn fired(&mut self, machine: &M, transition: u32) {
        self.fired_together(machine, &[transition]);
    }

    fn fired_together(&mut self, machine: &M, picks: &[u32]) {
        let fired = picks.iter().filter(|&&pick| pick != NOT_PICKED).map(|&pick| pick as usize);
        let changes = |state: &M::State| {
            fired.clone().any(|it| M::State::TRANSITIONS.left(it).contains(&state.position()))
        };
        let before = core::mem::replace(&mut self.leaves, machine.leaves());
        let left = before.as_ref().iter().rev().flat_map(|&leaf| chain(leaf));
        left.filter(changes).for_each(|state| self.observer.exited(state));
        fired.clone().for_each(|transition| self.observer.fired(Rule::new(transition)));
        active(self.leaves).filter(changes).for_each(|state| self.observer.entered(state));
        self.observer.stepped();
    }

    fn ignored(&mut self, event: impl FnOnce() -> Option<&'static str>) {
        self.observer.ignored(event());
    }

    fn waited(&mut self, time: <M::Time as Count>::Raw) {
        let time = M::Time::from_raw(time);
        if time != M::Time::default() {
            self.observer.waited(time.to_elapsed());
        }
    }

    fn overran(&mut self, cause: Overrun) {
        self.observer.overran(cause);
    }

    fn upheld(&mut self, picks: &[u32]) {
        for &pick in picks.iter().filter(|&&pick| pick != NOT_PICKED) {
            self.observer.upheld(Rule::new(pick as usize));
        }
    }

    fn refused(&mut self, transition: u32) -> bool {
        self.observer.refused(Rule::new(transition as usize));
        false
    }

    fn stopped(&mut self) {
        let left = self.leaves.as_ref().iter().rev().flat_map(|&leaf| chain(leaf));
        left.for_each(|state| self.observer.exited(state));
        self.observer.stepped();
    }

    fn inside(&mut self, host: M::State, path: Path<'_>, what: Inside) {
        self.observer.inside(host, path, what);
    }
}
