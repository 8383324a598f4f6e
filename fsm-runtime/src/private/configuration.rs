//! Works out the active states from the little that a machine stores.
//!
//! The machine and each region is a *lane*. The active states of a lane form a chain, so the
//! deepest of them, the lane's *leaf*, tells them all.

use core::fmt;

use crate::{State, Statechart};

/// A chart's shape. States go by their position in written order, and the machine by `u16::MAX`.
pub trait Tables: Sized + 'static {
    const MACHINE_NAME: &'static str;
    /// Tells this chart's traces from those of any other chart.
    const FINGERPRINT: u64;
    const STATES: &'static [Self];
    const NAMES: &'static [&'static str];
    const PARENTS: &'static [u16];
    /// For each state, the position just past its last descendant.
    const ENDS: &'static [u16];
    const LANES: &'static [u16];
    const TRANSITIONS: super::Transitions;
    /// Whether the chart has a `use`.
    const HAS_SUB_MACHINES: bool = false;

    fn position(self) -> usize;
}

/// A machine's configuration.
pub trait Lanes<S> {
    type Leaves: AsRef<[Option<S>]> + Copy;

    /// The leaf of each lane; `None` for a lane that is not active.
    fn leaves(&self) -> Self::Leaves;
}

/// Whether `inner` is `state` or lies inside it.
#[inline]
pub fn contains<S: State>(state: S, inner: S) -> bool {
    let position = state.position();
    let inner = inner.position();
    position <= inner && S::ENDS.get(position).is_some_and(|&end| inner < usize::from(end))
}

/// Whether `state` is active in a machine with these leaves.
#[inline]
pub fn is_in<S: State>(state: S, leaves: &[Option<S>]) -> bool {
    let leaf = S::LANES.get(state.position()).and_then(|&lane| *leaves.get(usize::from(lane))?);
    leaf.is_some_and(|leaf| contains(state, leaf))
}

/// Whether the state at `position` is active. The machine itself always is.
#[inline]
pub fn is_at<M: Statechart + ?Sized>(machine: &M, position: u16) -> bool {
    M::State::STATES.get(usize::from(position)).is_none_or(|&state| machine.is_in(state))
}

/// The parent of the state at `position`.
#[inline]
pub const fn parent<S: State>(position: usize) -> Option<S> {
    let parent = S::PARENTS[position] as usize;
    if parent < S::STATES.len() { Some(S::STATES[parent]) } else { None }
}

/// The active states of one lane, from its leaf outwards.
pub(super) fn chain<S: State>(leaf: Option<S>) -> impl Iterator<Item = S> + Clone {
    let lane = |state: S| S::LANES[state.position()];
    core::iter::successors(leaf, move |&state| {
        state.parent().filter(|&parent| lane(parent) == lane(state))
    })
}

/// All active states, in written order.
pub fn active<S: State, L: AsRef<[Option<S>]> + Copy>(
    leaves: L,
) -> impl Iterator<Item = S> + Clone {
    (0..leaves.as_ref().len()).flat_map(move |lane| {
        let chain = chain(leaves.as_ref()[lane]);
        (0..chain.clone().count()).rev().filter_map(move |height| chain.clone().nth(height))
    })
}

/// Formats an iterator as a list.
pub struct List<I>(pub I);

impl<I: Iterator<Item: fmt::Debug> + Clone> fmt::Debug for List<I> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.0.clone()).finish()
    }
}
