//! An assertion, and whether a machine's runs keep it.

use std::collections::HashSet;
use std::fmt;

use fastrand::Rng;

use crate::runs::{Runs, View};

type Test = (&'static str, fn(View) -> bool);

const TESTS: [Test; 7] = [
    ("true", |_| true),
    ("true", |_| true),
    ("*a == 1", |it| it.a == 1),
    ("*a > 1", |it| it.a > 1),
    ("*c", |it| it.c),
    ("(*b < 0 || *a == 2)", |it| it.b < 0 || it.a == 2),
    ("*c == (*a == 0)", |it| it.c == (it.a == 0)),
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Never,
    Reachable,
    Recoverable,
    AtMost(u32),
    AtLeast(u32),
}

#[derive(Clone, Copy)]
pub struct Claim {
    pub kind: Kind,
    /// The state that it stands in, or 0.
    pub place: usize,
    pub state: usize,
    pub is_active: bool,
    pub test: usize,
}

impl Claim {
    /// About some of the `states`.
    pub fn random(rng: &mut Rng, states: &[usize]) -> Self {
        let [place, state] = [(); 2].map(|()| states[rng.usize(..states.len())]);
        let place = if rng.u8(..4) == 0 { place } else { 0 };
        Self {
            kind: Kind::Never,
            place,
            state,
            is_active: rng.u8(..3) > 0,
            test: rng.usize(..TESTS.len()),
        }
    }

    fn is_true(self, view: View) -> bool {
        view.has(self.state) == self.is_active && TESTS[self.test].1(view)
    }

    pub fn holds(self, runs: &Runs) -> bool {
        let happens = || runs.views().into_iter().any(|it| it.has(self.place) && self.is_true(it));
        match self.kind {
            Kind::Never => !happens(),
            Kind::Reachable => happens(),
            Kind::Recoverable => self.recovers(runs),
            Kind::AtMost(limit) | Kind::AtLeast(limit) => self.keeps_time(runs, limit),
        }
    }

    /// By situation: whether a run from it comes to the formula.
    fn leading_back(self, runs: &Runs) -> Vec<bool> {
        let mut leads: Vec<_> =
            (0..runs.calls.len()).map(|it| self.is_true(runs.view(it))).collect();
        loop {
            let before = leads.clone();
            for (at, calls) in runs.calls.iter().enumerate().rev() {
                leads[at] |= calls.iter().any(|call| {
                    call.to.is_some_and(|to| leads[to])
                        || call.settled.iter().any(|&it| self.is_true(it))
                });
            }
            if leads == before {
                return leads;
            }
        }
    }

    fn recovers(self, runs: &Runs) -> bool {
        let leads = self.leading_back(runs);
        (0..leads.len()).all(|at| leads[at] || !runs.view(at).has(self.place))
    }

    /// Whether the checks may find it lost in the middle of a tick, which the runs don't show as a situation.
    pub fn may_be_lost_in_a_tick(self, runs: &Runs) -> bool {
        let leads = self.leading_back(runs);
        let lost = runs.calls.iter().flatten().filter(|call| call.to.is_none_or(|to| !leads[to]));
        lost.flat_map(|call| &call.settled).any(|it| it.has(self.place))
    }

    /// Follows each situation with each age that the stretch can have in it.
    fn keeps_time(self, runs: &Runs, limit: u32) -> bool {
        let is_upper = matches!(self.kind, Kind::AtMost(_));
        let mut seen = HashSet::new();
        let mut open: Vec<_> = runs.starts.iter().map(|call| (call, None)).collect();
        while let Some((call, age)) = open.pop() {
            let mut age = age.map(|it: u32| (it + call.time).min(limit + 1));
            if is_upper && age > Some(limit) {
                return false;
            }
            for &view in &call.settled {
                let is_inside = view.has(self.place);
                if !is_upper && is_inside && !self.is_true(view) && age.is_some_and(|it| it < limit)
                {
                    return false;
                }
                age = (is_inside && self.is_true(view)).then(|| age.unwrap_or(0));
            }
            if let Some(to) = call.to.filter(|&to| seen.insert((to, age))) {
                open.extend(runs.calls[to].iter().map(|call| (call, age)));
            }
        }
        true
    }
}

impl fmt::Display for Claim {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let not = if self.is_active { "" } else { "!" };
        let formula = format!("{not}active!(S{}) && {}", self.state, TESTS[self.test].0);
        match self.kind {
            Kind::Never => write!(out, "assert never {formula};"),
            Kind::Reachable => write!(out, "assert reachable {formula};"),
            Kind::Recoverable => write!(out, "assert recoverable {formula};"),
            Kind::AtMost(limit) => write!(out, "assert {formula} for at most {limit};"),
            Kind::AtLeast(limit) => write!(out, "assert {formula} for at least {limit};"),
        }
    }
}
