//! Places timers, `elapsed!` counters and histories in arrays beside the states.
//!
//! States that are never active together share places, so each array is as long as the busiest
//! configuration needs. A place whose state is not active holds a leftover that nothing reads.

use std::hash::Hash;

use fsm_core::chart::{Chart, HistoryId, RuleId, StateId};
use fsm_core::hash::Map;
use fsm_core::program::Program;

/// One of the machine's arrays.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Store {
    /// The time left on each timer.
    Timers,
    /// Whether an `after` has been due, for those that their state can outlive.
    Spent,
    /// The time since a state was entered.
    Ages,
    /// The states that histories remember.
    History,
    /// The time to the earliest deadline: now, and when `Timers` was last up to date. Zero if not known.
    Countdown,
}

pub struct Memory {
    /// Among running timers, the order of places is the order in which ties fire.
    pub timers: Places<RuleId>,
    pub spent: Places<RuleId>,
    pub ages: Places<StateId>,
    /// For each history, where its places start and the lanes whose leaves they hold.
    pub histories: Vec<(usize, Vec<usize>)>,
    has_countdown: bool,
}

pub struct Places<K> {
    of: Map<K, usize>,
    /// Who takes turns in each place.
    pub users: Vec<Vec<K>>,
}

impl<K: Copy + Eq + Hash> Places<K> {
    fn new<I: IntoIterator<Item = K>>(chart: &Chart, needs: impl Fn(StateId) -> I) -> Self {
        let mut places = Self { of: Map::default(), users: Vec::new() };
        places.allot(chart, StateId::ROOT, 0, &needs);
        places
    }

    /// Returns the first place after those that `state` and its descendants use.
    fn allot<I: IntoIterator<Item = K>>(
        &mut self,
        chart: &Chart,
        state: StateId,
        mut next: usize,
        needs: &impl Fn(StateId) -> I,
    ) -> usize {
        for user in needs(state) {
            self.of.insert(user, next);
            self.users.resize_with(self.users.len().max(next + 1), Vec::new);
            self.users[next].push(user);
            next += 1;
        }
        chart[state].children.iter().fold(next, |end, &child| {
            end.max(self.allot(
                chart,
                child,
                if chart[state].is_parallel() { end } else { next },
                needs,
            ))
        })
    }

    pub fn of(&self, user: K) -> Option<usize> {
        self.of.get(&user).copied()
    }
}

impl Memory {
    pub fn new(chart: &Chart, program: &Program) -> Self {
        let timers_of = |state: StateId| {
            chart[state].rules.iter().copied().filter(|&rule| chart[rule].timer().is_some())
        };
        let can_be_outlived = |&rule: &RuleId| program.timer(rule).is_some_and(|it| it.can_stop);
        let mut next = 0;
        let place_history = |history| {
            let lanes = remembered_lanes(chart, history);
            next += lanes.len();
            (next - lanes.len(), lanes)
        };
        Self {
            timers: Places::new(chart, timers_of),
            spent: Places::new(chart, |state| timers_of(state).filter(can_be_outlived)),
            ages: Places::new(chart, |state| chart[state].is_timed.then_some(state)),
            histories: chart.history_ids().map(place_history).collect(),
            has_countdown: program.has_countdown,
        }
    }

    pub fn len(&self, store: Store) -> usize {
        match store {
            Store::Timers => self.timers.users.len(),
            Store::Spent => self.spent.users.len(),
            Store::Ages => self.ages.users.len(),
            Store::History => self.histories.last().map_or(0, |(first, lanes)| first + lanes.len()),
            Store::Countdown => 2 * usize::from(self.has_countdown),
        }
    }

    /// The arrays that this machine has.
    pub fn stores(&self) -> impl Iterator<Item = Store> {
        [Store::Timers, Store::Spent, Store::Ages, Store::History, Store::Countdown]
            .into_iter()
            .filter(|&store| self.len(store) > 0)
    }
}

/// A shallow history holds one state of its parent's lane; a deep one, the leaf of every lane.
fn remembered_lanes(chart: &Chart, history: HistoryId) -> Vec<usize> {
    let parent = chart[history].parent;
    let first_inside = chart.lanes.partition_point(|&head| head <= parent);
    let end = if chart[history].deep {
        chart.lanes.partition_point(|&head| head < chart[parent].end)
    } else {
        first_inside
    };
    [chart[parent].lane].into_iter().chain(first_inside..end).collect()
}
