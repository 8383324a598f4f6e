//! Turns a list of states into the leaves of lanes, and checks that they make a legal configuration.

use serde_core::de::Error;

use super::{Entry, Kind, Shape};
use crate::__private::{contains, is_in};
use crate::State;

/// The state at a position; `None` for the machine.
pub fn state_at<S: State>(position: u16) -> Option<S> {
    S::STATES.get(usize::from(position)).copied()
}

pub fn children<S: State>(state: S) -> impl Iterator<Item = S> + Clone {
    let inside = &S::STATES[state.position() + 1..usize::from(S::ENDS[state.position()])];
    inside.iter().copied().filter(move |child| child.parent() == Some(state))
}

pub fn lane<S: State>(state: S) -> usize {
    S::LANES[state.position()].into()
}

pub fn is_parallel<S: State>(state: S) -> bool {
    children(state).next().is_some_and(|child| lane(child) != lane(state))
}

/// Whether a save with these leaves has a use for the entry.
pub fn applies<S: State>(shape: &Shape, entry: &Entry, leaves: &[Option<S>]) -> bool {
    let is_active = |position| state_at(position).is_none_or(|state| is_in(state, leaves));
    match entry.kind {
        Kind::Field | Kind::SubMachine => is_active(entry.state),
        Kind::Timer { .. } | Kind::Elapsed { .. } => {
            is_active(entry.state) && !shape.endings.iter().copied().any(is_active)
        }
        Kind::History { .. } => true,
    }
}

/// Makes `state` and its ancestors active.
pub fn add<S: State, E: Error>(state: S, leaves: &mut [Option<S>]) -> Result<(), E> {
    for outer in core::iter::successors(Some(state), |state| state.parent()) {
        match &mut leaves[lane(outer)] {
            Some(leaf) if contains(outer, *leaf) => {}
            Some(leaf) if !contains(*leaf, outer) => {
                return Err(E::custom(format_args!(
                    "`{}` can't be in `{leaf}` and `{state}` at once",
                    S::MACHINE
                )));
            }
            leaf => *leaf = Some(outer),
        }
    }
    Ok(())
}

/// Checks that `leaf` needs nothing inside it that `leaves` lacks.
pub fn check_complete<S: State, E: Error>(leaf: S, leaves: &[Option<S>]) -> Result<(), E> {
    match children(leaf).find(|&child| !is_in(child, leaves)) {
        None => Ok(()),
        Some(region) if is_parallel(leaf) => {
            Err(E::custom(format_args!("the save has `{leaf}` without its region `{region}`")))
        }
        Some(_) => Err(E::custom(format_args!(
            "the save has `{leaf}` without any of the states inside it"
        ))),
    }
}
